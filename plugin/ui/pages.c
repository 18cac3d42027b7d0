// The pages of music: the live roll with its shelf, the sketchpad, and the takes.

#include "plugin/ui/parts.h"

#include "engine/support/array.h"
#include "engine/support/random.h"

enum {
  CARDS = CQ_MOST_ALTERNATIVES,
  LEGEND_HEIGHT = 32,
  TAKE_HEIGHT = 56,
};

static const char* const needs_generate = "Switch Generate on first.";

static cq_widget button(const char* label, cq_icon icon, cq_deed deed, const char* hint)
{
  return (cq_widget){.kind = CQ_WIDGET_BUTTON,
                     .label = cq_say("%s", label),
                     .icon = icon,
                     .deed = deed,
                     .hint = hint};
}

static cq_widget commanding(cq_widget widget, const char* command, int number)
{
  widget.command = command;
  widget.argument = number;
  return widget;
}

// Disables it if need be, and has its hint say why.
static cq_widget unless(cq_widget widget, bool hindered, const char* reason)
{
  widget.hint = hindered && !widget.disabled && reason ? reason : widget.hint;
  widget.disabled |= hindered;
  return widget;
}

static cq_widget card(cq_box box, const cq_heard* notes, size_t count)
{
  cq_widget widget = {.kind = CQ_WIDGET_CARD,
                      .box = box,
                      .font = CQ_FONT_SMALL,
                      .notes = notes,
                      .note_count = count};
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    widget.stamp = cq_mix(widget.stamp, (uint64_t)(note->onset - notes[0].note.onset));
    widget.stamp = cq_mix(widget.stamp, (uint64_t)note->length << 16U |
                                            (uint64_t)note->channel << 8U | note->pitch);
  }
  return widget;
}

// One line in the middle of a box, on a plate that hides the grid.
static void lay_out_advice(cq_widgets* list, cq_box box, const char* text)
{
  const double width = cq_text_width(list->ruler, CQ_FONT_BODY, text) + 2 * CQ_MARGIN;
  const double height = 44;
  const cq_box plate = {round(box.x + (box.width - width) / 2),
                        round(box.y + (box.height - height) / 2), width, height};
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_POPUP, .box = plate, .colour = CQ_INK_HOVER});
  cq_add_text(list, cq_inset(plate, CQ_MARGIN, 0), CQ_FONT_BODY, CQ_INK_TEXT, text);
}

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
    cq_widget widget = card(cq_column(box, (size_t)i, CARDS, CQ_GAP), phrase ? phrase->notes : NULL,
                            phrase ? phrase->count : 0);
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
    cq_widget later = button("", CQ_ICON_LEFT, CQ_DO_SHOW_SHELF, "Later phrases.");
    cq_widget earlier = button("", CQ_ICON_RIGHT, CQ_DO_SHOW_SHELF, "Earlier phrases.");
    later.argument = shelf - CARDS;
    earlier.argument = shelf + CARDS;
    cq_add_left(list, row, 2, unless(later, later.argument < 1, NULL));
    cq_add_left(list, row, 0, unless(earlier, earlier.argument > count, NULL));
  }
}

static void lay_out_shelf(cq_window* window, cq_box box)
{
  static const char* const needs_phrase = "There is no phrase yet.";
  cq_widgets* list = window->widgets;
  const cq_shown_phrase* phrase = cq_shelf_phrase(window, 0);
  const int number = window->shelf ? picked_answer(window) : CQ_PRESENT_ANSWER;
  cq_box row = cq_cut_top(&box, CQ_BUTTON_HEIGHT);
  cq_cut_top(&box, CQ_GAP + 2);
  lay_out_shelf_tabs(window, &row);
  lay_out_cards(window, box);

  cq_widget hold = button("Hold", CQ_ICON_LOOP, CQ_DO_FLIP, cq_faces[CQ_PORT_HOLD].comment);
  hold.argument = CQ_PORT_HOLD;
  hold.on = cq_window_is_on(window, CQ_PORT_HOLD);
  cq_add_right(list, &row, CQ_GAP,
               unless(button("Save MIDI", CQ_ICON_SAVE, CQ_DO_SAVE,
                             "Save this phrase as a MIDI file, in ~/" CQ_SAVED_CLIPS "."),
                      !phrase, needs_phrase));
  cq_add_right(list, &row, CQ_GAP, hold);
  const cq_widget verdicts[] = {
      commanding(
          button("Reject", CQ_ICON_CROSS, CQ_DO_COMMAND, "Make what is like this phrase rarer."),
          "reject", number),
      unless(commanding(button("Keep", CQ_ICON_TICK, CQ_DO_COMMAND,
                               "Learn this phrase, as if you had played it."),
                        "keep", number),
             phrase && phrase->judged, "This phrase is among the takes already."),
  };
  for (size_t i = 0; i < CQ_COUNT(verdicts); ++i) {
    cq_add_right(list, &row, 4,
                 unless(unless(verdicts[i], !phrase, needs_phrase),
                        !cq_window_is_on(window, CQ_PORT_LEARN), "Switch Learn on first."));
  }
}

static void lay_out_legend(cq_window* window, cq_box row)
{
  static const struct {
    cq_icon icon;
    const char* name;
    const char* hint;
  } marks[] = {
      {CQ_ICON_VOICES, "You",
       "Each of your voices has a colour. A white edge starts a segment, and a thread joins its "
       "notes."},
      {CQ_ICON_SOUNDED, "Consequent", "Notes that it has played."},
      {CQ_ICON_COMING, "Coming",
       "Notes that it is about to play. Source frames the passage of yours that they follow most "
       "closely."},
      {CQ_ICON_FLAG, "Phrase", "Where it hears a new phrase begin."},
      {CQ_ICON_MOTIF, "Motif",
       "A band and a letter mark each occurrence of your three main motifs."},
  };
  cq_widgets* list = window->widgets;
  for (size_t i = 0; i < CQ_COUNT(marks); ++i) {
    cq_add_left(list, &row, 12,
                (cq_widget){.label = cq_say("%s", marks[i].name),
                            .font = CQ_FONT_SMALL,
                            .icon = marks[i].icon,
                            .colour = CQ_INK_FAINT,
                            .hint = marks[i].hint});
  }
  row = cq_inset(row, 0, 4);
  if (cq_live_roll_has_gesture(&window->live)) {
    cq_widget clear = button("Clear line", CQ_ICON_CROSS, CQ_DO_CLEAR_GESTURE,
                             "Every phrase follows your line until you clear it.");
    clear.font = CQ_FONT_SMALL;
    clear.colour = cq_voice_colour(0);
    cq_add_right(list, &row, 0, clear);
  } else {
    cq_add_right(
        list, &row, 0,
        (cq_widget){.label = {"Draw ahead to steer it"},
                    .font = CQ_FONT_SMALL,
                    .colour = CQ_INK_FAINT,
                    .hint =
                        "Draw a line over the right half of the roll, and the melody follows it."});
  }
}

static bool has_material(const cq_window* window)
{
  const cq_view* view = &window->line.view;
  return view->heard_count || view->take_count || cq_window_is_on(window, CQ_PORT_STYLE);
}

static void lay_out_live_tools(cq_window* window, cq_box tools)
{
  cq_widgets* list = window->widgets;
  const cq_view* view = &window->line.view;
  const bool silenced = !cq_window_is_on(window, CQ_PORT_GENERATE);
  cq_widget play = view->cued ? commanding(button("Stop", CQ_ICON_STOP, CQ_DO_COMMAND,
                                                  "Silence it until your next note."),
                                           "interrupt", 0)
                              : commanding(button("Play", CQ_ICON_PLAY, CQ_DO_COMMAND,
                                                  "Have it play a new phrase from the next beat."),
                                           "trigger", 0);
  play.box = cq_cut_right(&tools, 76);
  cq_cut_right(&tools, CQ_GAP);
  cq_add(list, unless(unless(play, silenced, needs_generate), !view->cued && !has_material(window),
                      "Play something first, or choose a style."));
  static const struct {
    cq_port port;
    const char* command;
  } revisions[] = {{CQ_PORT_NEW_RHYTHM, "new-rhythm"}, {CQ_PORT_NEW_PITCHES, "new-pitches"}};
  for (size_t i = 0; i < CQ_COUNT(revisions); ++i) {
    const cq_face* face = &cq_faces[revisions[i].port];
    cq_add_right(list, &tools, 4,
                 unless(commanding(button(face->name, CQ_ICON_NONE, CQ_DO_COMMAND, face->comment),
                                   revisions[i].command, 0),
                        !view->offer.count, NULL));
  }
}

void cq_lay_out_live(cq_window* window, cq_box box, cq_box tools)
{
  cq_widgets* list = window->widgets;
  const cq_view* view = &window->line.view;
  lay_out_live_tools(window, tools);
  const cq_box shelf = cq_cut_bottom(&box, CQ_CLAMP(round(box.height * 0.28), 148, 200));
  cq_add_panel(list, cq_cut_bottom(&box, 1), CQ_INK_RAISED);
  lay_out_shelf(window, cq_inset(shelf, CQ_MARGIN, 14));
  lay_out_legend(window, cq_inset(cq_cut_bottom(&box, LEGEND_HEIGHT), CQ_MARGIN, 0));
  cq_cut_top(&box, 4);

  cq_live_roll* live = &window->live;
  // On whole pixels, since it is copied there with nothing drawn behind it.
  const double pixel = live->roll.pixel;
  box = (cq_box){ceil(box.x / pixel) * pixel, round(box.y / pixel) * pixel,
                 floor(box.width / pixel) * pixel, round(box.height / pixel) * pixel};
  live->box = box;
  live->roll.width = box.width;
  live->roll.height = box.height;
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_ROLL, .box = box, .deed = CQ_DO_DRAW_GESTURE});
  if (window->line.connected && !view->heard_count && !view->fresh && !live->drawing) {
    lay_out_advice(list, box,
                   has_material(window)
                       ? "Play a few bars and pause, or press Play to hear what it knows."
                       : "Play a few bars and pause, or place some notes under Sketch.");
  }
}

void cq_lay_out_sketch(cq_window* window, cq_box box, cq_box tools)
{
  static const struct {
    const char* name;
    int steps;
  } lengths[] = {{"1/2", 8}, {"1/4", 4}, {"1/8", 2}, {"1/16", 1}};
  cq_widgets* list = window->widgets;
  cq_sketchpad* pad = &window->pad;
  const bool empty = !pad->sketch.count;
  cq_widget play = commanding(
      button("Play and continue", CQ_ICON_PLAY, CQ_DO_COMMAND,
             "Plays these notes from the next bar, and goes on from them. They are not learnt."),
      "play-sketch", 0);
  play.on = true;
  cq_add_right(list, &tools, CQ_GAP,
               unless(unless(play, empty, "Place some notes first."),
                      !cq_window_is_on(window, CQ_PORT_GENERATE), needs_generate));
  cq_add_right(list, &tools, CQ_GAP,
               unless(button("Clear", CQ_ICON_NONE, CQ_DO_CLEAR_SKETCH, "Remove all these notes."),
                      empty, NULL));

  cq_box row = cq_inset(cq_cut_bottom(&box, 52), CQ_MARGIN, 12);
  cq_add_left(list, &row, CQ_GAP, (cq_widget){.label = {"Length"}, .colour = CQ_INK_FAINT});
  for (size_t i = 0; i < CQ_COUNT(lengths); ++i) {
    cq_widget length = button(lengths[i].name, CQ_ICON_NONE, CQ_DO_CHOOSE_LENGTH,
                              "The length of the next note. Drag to make one longer.");
    length.argument = lengths[i].steps;
    length.on = pad->steps == lengths[i].steps;
    cq_add_left(list, &row, 4, length);
  }
  cq_add_right(
      list, &row, 0,
      (cq_widget){.label = cq_say("%s", pad->sketch.count < CQ_MOST_PLACED_NOTES
                                            ? "Click a note to remove it. The wheel scrolls."
                                            : "The sketch is full. Click a note to remove it."),
                  .font = CQ_FONT_SMALL,
                  .colour = CQ_INK_FAINT});
  cq_cut_top(&box, 4);
  cq_sketchpad_lay(pad, box, window->line.view.grid.metre, 1 / window->scale);
  cq_sketchpad_hover(pad, window->mouse.down || window->popup.deed ? -1 : window->mouse.x,
                     window->mouse.y);
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_SKETCHPAD,
                           .box = box,
                           .stamp = cq_sketchpad_stamp(pad),
                           .deed = CQ_DO_PLACE_NOTE});
  if (empty && !pad->ghost.steps) {
    lay_out_advice(list, box, "Click to place the notes of a phrase.");
  }
}

static void lay_out_take(cq_widgets* list, cq_box box, int number, const cq_shown_take* take)
{
  static const char* const origins[] = {
      [CQ_ORIGIN_PLAYED] = "Played", [CQ_ORIGIN_KEPT] = "Kept", [CQ_ORIGIN_REJECTED] = "Rejected"};
  cq_widget forget = button("Forget", CQ_ICON_NONE, CQ_DO_ASK, "Take this out of the memory.");
  forget.argument = number;
  forget.box = cq_inset(cq_cut_right(&box, 72), 0, (box.height - CQ_BUTTON_HEIGHT) / 2);
  cq_add(list, forget);
  cq_cut_right(&box, CQ_MARGIN);

  cq_box words = cq_inset(cq_cut_left(&box, 280), 0, 5);
  cq_add_text(list, cq_cut_top(&words, 20), CQ_FONT_STRONG, CQ_INK_TEXT,
              cq_say("Take %d", number).text);
  const cq_words place =
      take->song_bar ? cq_say(" at bar %lld", (long long)take->song_bar) : cq_say("%s", "");
  cq_add_text(list, words, CQ_FONT_SMALL, CQ_INK_FAINT,
              cq_say("%s%s · %s · %s", origins[take->origin], place.text,
                     cq_say_count(take->bars, "bar").text,
                     cq_say_count((long long)take->notes, "note").text)
                  .text);
  cq_widget glimpse = card(box, take->glimpse, take->count);
  const uint32_t colours[] = {[CQ_ORIGIN_PLAYED] = cq_voice_colour(0),
                              [CQ_ORIGIN_KEPT] = CQ_INK_OWN,
                              [CQ_ORIGIN_REJECTED] = CQ_INK_DISABLED};
  glimpse.colour = colours[take->origin];
  cq_add(list, glimpse);
}

void cq_lay_out_takes(cq_window* window, cq_box box, cq_box tools)
{
  cq_widgets* list = window->widgets;
  const cq_view* view = &window->line.view;
  cq_widget forget =
      button("Forget all", CQ_ICON_NONE, CQ_DO_ASK, "Empty the memory. Your own style stays.");
  forget.colour = CQ_INK_ALERT;
  cq_add_right(list, &tools, CQ_GAP, unless(forget, !view->take_count, NULL));
  cq_add_right(
      list, &tools, CQ_GAP,
      unless(
          commanding(
              button(
                  "Undo", CQ_ICON_UNDO, CQ_DO_COMMAND,
                  "Bring back what was last forgotten, or replaced by a preset or by Make style."),
              "undo", 0),
          !view->can_undo, "There is nothing to undo."));
  if (!view->take_count) {
    lay_out_advice(list, box, "What you play with Learn on is listed here, take by take.");
  }
  box = cq_inset(box, CQ_MARGIN, 12);
  const int fitting = CQ_MIN((int)(box.height / TAKE_HEIGHT), CQ_MOST_SHOWN_TAKES);
  cq_lay_out_scrollbar(window, box, (int)view->take_count, fitting);
  // The view may lag a moment behind the scrollbar.
  for (size_t i = 0; i < CQ_MIN(cq_view_shown_takes(view), (size_t)fitting); ++i) {
    lay_out_take(list, cq_inset(cq_cut_top(&box, TAKE_HEIGHT), 0, 4),
                 (int)(view->take_count - view->skipped_takes - i), &view->takes[i]);
  }
}
