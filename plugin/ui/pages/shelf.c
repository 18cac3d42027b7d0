#include "ui/pages/shelf.h"

#include "consequent/base.h"
#include "ui/clip.h"
#include "ui/pages/folder_chooser.h"

#include <stdlib.h>
#include <string.h>

// A card becomes a file once it is dragged this many pixels.
static const double drag_distance = 8;

enum {
  CARDS = CQ_MOST_SHOWN_ALTERNATIVES
};

struct cq_shelf {
  cq_connection* plugin;
  cq_popups* popups;
  cq_port_widgets* ports;
  int first_answer; // On the first card, from 1, or 0 while the alternatives are shown
  uint64_t picked;  // The id of a recent answer
  cq_folder_chooser* chooser;
  bool dragging;
  cq_clip dragged; // With an empty path unless one is
};

static void choose_folder(void* owner, const char* folder)
{
  cq_shelf* self = owner;
  const int fault = cq_choose_save_folder(folder);
  cq_popups_notify(self->popups, fault,
                   fault ? cq_stringf("Could not remember the folder: %s", strerrordesc_np(fault))
                         : cq_stringf("Save MIDI now writes to %s", cq_path_string(folder).text));
}

cq_shelf* cq_shelf_new(cq_connection* plugin, cq_popups* popups, cq_port_widgets* ports)
{
  cq_shelf* self = calloc(1, sizeof(*self));
  if (self) {
    self->plugin = plugin;
    self->popups = popups;
    self->ports = ports;
    self->chooser = cq_folder_chooser_new(popups, choose_folder, self);
  }
  if (self && !self->chooser) {
    free(self);
    return NULL;
  }
  return self;
}

void cq_shelf_free(cq_shelf* self)
{
  if (self) {
    cq_folder_chooser_free(self->chooser);
    free(self);
  }
}

// The recent answer that was clicked, or else the latest. From 1.
static int picked_answer(const cq_shelf* self)
{
  const cq_view* view = &self->plugin->view;
  for (size_t i = 0; i < view->answer_count; ++i) {
    if (view->answers[i].id == self->picked) {
      return (int)i + 1;
    }
  }
  return 1;
}

// The phrase on a card, from 1, or for 0 the one that the buttons mean. May be NULL.
static const cq_shown_phrase* phrase_on(const cq_shelf* self, int card)
{
  const cq_view* view = &self->plugin->view;
  const cq_shown_phrase* phrase = NULL;
  if (self->first_answer) {
    const size_t index = (size_t)(card ? card : picked_answer(self)) - 1;
    phrase = index < view->answer_count ? &view->answers[index] : NULL;
  } else if (!card || (size_t)card - 1 == (view->alternative_count ? view->chosen : 0)) {
    // The chosen one may have been revised since.
    phrase = &view->offer;
  } else if ((size_t)card <= view->alternative_count) {
    phrase = &view->alternatives[card - 1];
  }
  return phrase && phrase->count ? phrase : NULL;
}

static void show_cards(const cq_widget* widget)
{
  ((cq_shelf*)widget->owner)->first_answer = widget->argument;
}

static void pick(const cq_widget* card)
{
  cq_shelf* self = card->owner;
  const cq_shown_phrase* phrase = phrase_on(self, card->argument);
  if (self->first_answer) {
    self->picked = phrase->id;
    cq_connection_command(self->plugin, "again", card->argument);
  } else if (phrase == &self->plugin->view.offer) {
    cq_connection_command(self->plugin, "again", CQ_PRESENT_ANSWER);
  } else {
    cq_connection_command(self->plugin, "choose", card->argument);
  }
}

static void notify_of_fault(cq_shelf* self, int fault)
{
  // In English like the rest, and so certain to be UTF-8.
  cq_popups_notify(self->popups, true,
                   cq_stringf("Could not write the MIDI file: %s", strerrordesc_np(fault)));
}

static void save(const cq_widget* button)
{
  cq_shelf* self = button->owner;
  cq_clip clip;
  const int fault = cq_clip_save(&clip, cq_save_folder().text, phrase_on(self, 0));
  if (fault) {
    notify_of_fault(self, fault);
  } else {
    cq_popups_notify(self->popups, false,
                     cq_stringf("Saved as %s", cq_path_string(clip.path).text));
  }
}

static void open_chooser(const cq_widget* button)
{
  cq_folder_chooser_open(((cq_shelf*)button->owner)->chooser, cq_save_folder());
}

static void drag_card(const cq_widget* card, cq_pointer pointer)
{
  cq_shelf* self = card->owner;
  if (self->dragging ||
      hypot(pointer.x - pointer.press_x, pointer.y - pointer.press_y) <= drag_distance) {
    return;
  }
  const cq_shown_phrase* phrase = phrase_on(self, card->argument);
  const int fault = phrase ? cq_clip_save_for_drag(&self->dragged, phrase) : 0;
  self->dragging = true;
  if (fault) {
    self->dragged.path[0] = '\0';
    notify_of_fault(self, fault);
  }
}

static bool drop_card(const cq_widget* card)
{
  cq_shelf* self = card->owner;
  const bool dragged = self->dragging;
  self->dragging = false;
  self->dragged.path[0] = '\0';
  return dragged;
}

const char* cq_shelf_dragged_file(const cq_shelf* self)
{
  return self->dragged.path[0] ? self->dragged.path : NULL;
}

static cq_string card_name(const cq_shelf* self, int number, const cq_shown_phrase* phrase)
{
  if (self->first_answer) {
    return number > 1 ? cq_stringf("%d back", number - 1) : cq_stringf("Latest");
  }
  const cq_ticks bar = cq_metre_bar(phrase->notes[0].note.metre);
  const cq_ticks bars = (phrase->end - phrase->notes[0].note.onset + bar / 2) / bar;
  return cq_stringf("%d  ·  %s", number, cq_count_string(CQ_MAX(bars, 1), "bar").text);
}

static void lay_out_cards(cq_shelf* self, cq_widgets* list, cq_box box)
{
  if (!phrase_on(self, 0)) {
    cq_add(list,
           (cq_widget){.kind = CQ_WIDGET_CARD,
                       .box = box,
                       .label = cq_stringf(
                           "%s will appear here, to hear again and to drag onto a track.",
                           self->first_answer ? "What it plays" : "Each phrase's alternatives"),
                       .font = CQ_FONT_SMALL});
    return;
  }
  for (int i = 0; i < CARDS; ++i) {
    const int number = i + CQ_MAX(self->first_answer, 1);
    const cq_shown_phrase* phrase = phrase_on(self, number);
    cq_widget widget = cq_card(cq_column(box, (size_t)i, CARDS, CQ_GAP),
                               phrase ? phrase->notes : NULL, phrase ? phrase->count : 0);
    if (phrase) {
      widget.label = card_name(self, number, phrase);
      widget.on = phrase == phrase_on(self, 0);
      widget.handlers = (cq_handlers){.click = pick, .drag = drag_card, .release = drop_card};
      widget.owner = self;
      widget.argument = number;
      widget.hint = "Click to hear it. Drag it onto a track to have it as MIDI.";
    }
    cq_add(list, widget);
  }
}

static void lay_out_shelf_tabs(cq_shelf* self, cq_widgets* list, cq_box* row)
{
  const int shelf = self->first_answer;
  cq_add_left(list, row, 2,
              (cq_widget){.kind = CQ_WIDGET_ITEM,
                          .label = {"Alternatives"},
                          .on = !shelf,
                          .handlers.click = show_cards,
                          .owner = self,
                          .hint = "Other ways that the present phrase could go."});
  cq_add_left(list, row, CQ_GAP,
              (cq_widget){.kind = CQ_WIDGET_ITEM,
                          .label = {"Recent"},
                          .on = shelf,
                          .handlers.click = show_cards,
                          .owner = self,
                          .argument = 1,
                          .hint = "The last 16 phrases that it played."});
  const int count = (int)self->plugin->view.answer_count;
  if (shelf && count > CARDS) {
    cq_widget later = cq_button("", CQ_ICON_LEFT, "Later phrases.");
    cq_widget earlier = cq_button("", CQ_ICON_RIGHT, "Earlier phrases.");
    later = cq_on_click(later, show_cards, self, shelf - CARDS);
    earlier = cq_on_click(earlier, show_cards, self, shelf + CARDS);
    cq_add_left(list, row, 2, cq_unless(later, later.argument < 1, "These are the latest."));
    cq_add_left(
        list, row, 0,
        cq_unless(earlier, earlier.argument > count, "These are the earliest that it keeps."));
  }
}

void cq_shelf_lay_out(cq_shelf* self, cq_widgets* list, cq_box box)
{
  const cq_shown_phrase* phrase = phrase_on(self, 0);
  const int number = self->first_answer ? picked_answer(self) : CQ_PRESENT_ANSWER;
  cq_box row = cq_cut_top(&box, CQ_BUTTON_HEIGHT);
  cq_cut_top(&box, CQ_GAP + 2);
  lay_out_shelf_tabs(self, list, &row);
  lay_out_cards(self, list, box);

  cq_widget hold = cq_port_control(self->ports, CQ_PORT_HOLD, row);
  hold.kind = CQ_WIDGET_BUTTON;
  hold.label = cq_stringf("Hold");
  hold.icon = CQ_ICON_LOOP;
  cq_add_right(
      list, &row, 2,
      cq_on_click(cq_button("", CQ_ICON_FOLDER, "Choose the folder that Save MIDI writes to."),
                  open_chooser, self, 0));
  cq_add_right(list, &row, CQ_GAP,
               cq_unless(cq_on_click(cq_button("Save MIDI", CQ_ICON_SAVE,
                                               "Save this phrase as a MIDI file."),
                                     save, self, 0),
                         !phrase, CQ_NEEDS_PHRASE));
  cq_add_right(list, &row, CQ_GAP, hold);
  const cq_widget verdicts[] = {
      cq_commanding(cq_button("Reject", CQ_ICON_CROSS, "Make what is like this phrase rarer."),
                    self->plugin, "reject", number),
      cq_unless(cq_commanding(
                    cq_button("Keep", CQ_ICON_TICK, "Learn this phrase, as if you had played it."),
                    self->plugin, "keep", number),
                phrase && phrase->judged, "This phrase is among the takes already."),
  };
  for (size_t i = 0; i < CQ_COUNT(verdicts); ++i) {
    cq_add_right(list, &row, 4,
                 cq_unless(cq_unless(verdicts[i], !phrase, CQ_NEEDS_PHRASE),
                           !cq_connection_is_on(self->plugin, CQ_PORT_LEARN),
                           "Switch Learn on first."));
  }
}
