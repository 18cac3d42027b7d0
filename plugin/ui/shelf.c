// The shelf under the roll: the alternatives or the recent answers, and what is done with them.

#include "ui/parts.h"

#include "consequent/base.h"

enum {
  CARDS = CQ_MOST_ALTERNATIVES
};

// The recent answer that was clicked, or else the latest. From 1.
static int picked_answer(const cq_window* window)
{
  const cq_view* view = &window->line.view;
  for (size_t i = 0; i < view->answer_count; ++i) {
    if (view->answers[i].id == window->picked) {
      return (int)i + 1;
    }
  }
  return 1;
}

const cq_shown_phrase* cq_shelf_phrase(const cq_window* window, int card)
{
  const cq_view* view = &window->line.view;
  const cq_shown_phrase* phrase = NULL;
  if (window->shelf) {
    const size_t index = (size_t)(card ? card : picked_answer(window)) - 1;
    phrase = index < view->answer_count ? &view->answers[index] : NULL;
  } else if (!card || (size_t)card - 1 == (view->alternative_count ? view->chosen : 0)) {
    // The chosen one may have been revised since.
    phrase = &view->offer;
  } else if ((size_t)card <= view->alternative_count) {
    phrase = &view->alternatives[card - 1];
  }
  return phrase && phrase->count ? phrase : NULL;
}

static cq_words card_name(const cq_window* window, int number, const cq_shown_phrase* phrase)
{
  if (window->shelf) {
    return number > 1 ? cq_say("%d back", number - 1) : cq_say("Latest");
  }
  const cq_ticks bar = cq_metre_bar(phrase->notes[0].note.metre);
  const cq_ticks bars = (phrase->end - phrase->notes[0].note.onset + bar / 2) / bar;
  return cq_say("%d  ·  %s", number, cq_say_count(CQ_MAX(bars, 1), "bar").text);
}

static void lay_out_cards(cq_window* window, cq_box box)
{
  if (!cq_shelf_phrase(window, 0)) {
    cq_add(
        window->widgets,
        (cq_widget){.kind = CQ_WIDGET_CARD,
                    .box = box,
                    .label = cq_say("%s will appear here, to hear again and to drag onto a track.",
                                    window->shelf ? "What it plays" : "Each phrase's alternatives"),
                    .font = CQ_FONT_SMALL});
    return;
  }
  for (int i = 0; i < CARDS; ++i) {
    const int number = i + CQ_MAX(window->shelf, 1);
    const cq_shown_phrase* phrase = cq_shelf_phrase(window, number);
    cq_widget widget = cq_card(cq_column(box, (size_t)i, CARDS, CQ_GAP),
                               phrase ? phrase->notes : NULL, phrase ? phrase->count : 0);
    if (phrase) {
      widget.label = card_name(window, number, phrase);
      widget.on = phrase == cq_shelf_phrase(window, 0);
      widget.deed = CQ_DO_PICK;
      widget.argument = number;
      widget.hint = "Click to hear it. Drag it onto a track to have it as MIDI.";
    }
    cq_add(window->widgets, widget);
  }
}

static void lay_out_shelf_tabs(cq_window* window, cq_box* row)
{
  cq_widgets* list = window->widgets;
  const int shelf = window->shelf;
  cq_add_left(list, row, 2,
              (cq_widget){.kind = CQ_WIDGET_ITEM,
                          .label = {"Alternatives"},
                          .on = !shelf,
                          .deed = CQ_DO_SHOW_SHELF,
                          .hint = "Other ways that the present phrase could go."});
  cq_add_left(list, row, CQ_GAP,
              (cq_widget){.kind = CQ_WIDGET_ITEM,
                          .label = {"Recent"},
                          .on = shelf,
                          .deed = CQ_DO_SHOW_SHELF,
                          .argument = 1,
                          .hint = "The last 16 phrases that it played."});
  const int count = (int)window->line.view.answer_count;
  if (shelf && count > CARDS) {
    cq_widget later = cq_button("", CQ_ICON_LEFT, CQ_DO_SHOW_SHELF, "Later phrases.");
    cq_widget earlier = cq_button("", CQ_ICON_RIGHT, CQ_DO_SHOW_SHELF, "Earlier phrases.");
    later.argument = shelf - CARDS;
    earlier.argument = shelf + CARDS;
    cq_add_left(list, row, 2, cq_unless(later, later.argument < 1, "These are the latest."));
    cq_add_left(
        list, row, 0,
        cq_unless(earlier, earlier.argument > count, "These are the earliest that it keeps."));
  }
}

void cq_lay_out_shelf(cq_window* window, cq_box box)
{
  cq_widgets* list = window->widgets;
  const cq_shown_phrase* phrase = cq_shelf_phrase(window, 0);
  const int number = window->shelf ? picked_answer(window) : CQ_PRESENT_ANSWER;
  cq_box row = cq_cut_top(&box, CQ_BUTTON_HEIGHT);
  cq_cut_top(&box, CQ_GAP + 2);
  lay_out_shelf_tabs(window, &row);
  lay_out_cards(window, box);

  cq_widget hold = cq_button("Hold", CQ_ICON_LOOP, CQ_DO_FLIP, cq_faces[CQ_PORT_HOLD].comment);
  hold.argument = CQ_PORT_HOLD;
  hold.on = cq_window_is_on(window, CQ_PORT_HOLD);
  cq_add_right(list, &row, CQ_GAP,
               cq_unless(cq_button("Save MIDI", CQ_ICON_SAVE, CQ_DO_SAVE,
                                   "Save this phrase as a MIDI file, in ~/" CQ_SAVED_CLIPS "."),
                         !phrase, CQ_NEEDS_PHRASE));
  cq_add_right(list, &row, CQ_GAP, hold);
  const cq_widget verdicts[] = {
      cq_commanding(
          cq_button("Reject", CQ_ICON_CROSS, CQ_DO_COMMAND, "Make what is like this phrase rarer."),
          "reject", number),
      cq_unless(cq_commanding(cq_button("Keep", CQ_ICON_TICK, CQ_DO_COMMAND,
                                        "Learn this phrase, as if you had played it."),
                              "keep", number),
                phrase && phrase->judged, "This phrase is among the takes already."),
  };
  for (size_t i = 0; i < CQ_COUNT(verdicts); ++i) {
    cq_add_right(list, &row, 4,
                 cq_unless(cq_unless(verdicts[i], !phrase, CQ_NEEDS_PHRASE),
                           !cq_window_is_on(window, CQ_PORT_LEARN), "Switch Learn on first."));
  }
}
