#include "ui/pages/shelf.h"

#include <string.h>

// A card becomes a file once it is dragged this many pixels.
static const double drag_distance = 8;

enum {
  CARDS = CQ_MOST_SHOWN_ALTERNATIVES
};

// The card that is lit, from 1. Among recent answers it is the one that was clicked, or the latest.
static int lit_card(const cq_shelf* self, const cq_view* view)
{
  for (size_t i = 0; self->first_answer && i < view->answer_count; ++i) {
    if (view->answers[i].id == self->picked) {
      return (int)i + 1;
    }
  }
  return self->first_answer || !view->alternative_count ? 1 : (int)view->chosen + 1;
}

// The phrase on a card, from 1, or NULL.
static const cq_shown_phrase* phrase_on(const cq_shelf* self, const cq_view* view, int card)
{
  const cq_shown_phrase* phrase = NULL;
  if (self->first_answer) {
    phrase = (size_t)card <= view->answer_count ? &view->answers[card - 1] : NULL;
  } else if (card == lit_card(self, view)) {
    // The chosen alternative may have been revised since.
    phrase = &view->offer;
  } else if ((size_t)card <= view->alternative_count) {
    phrase = &view->alternatives[card - 1];
  }
  return phrase && phrase->count ? phrase : NULL;
}

// Returns whether it wrote the file, and otherwise says why not.
static bool save(cq_gui* gui, const cq_shown_phrase* phrase, cq_file_path folder,
                 cq_file_path* path)
{
  const int fault = cq_save_phrase(phrase, folder, path);
  if (fault) {
    // Unlike strerror, this is in English like the rest, and so certain to be UTF-8.
    cq_notify(gui, true, cq_stringf("Could not write the MIDI file: %s", strerrordesc_np(fault)));
  }
  return !fault;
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

static void lay_out_card(cq_gui* gui, cq_connection* plugin, cq_box box, cq_shelf* self, int number)
{
  const cq_shown_phrase* phrase = phrase_on(self, &plugin->view, number);
  if (!phrase) {
    cq_add(gui, box, cq_card(NULL, 0));
    return;
  }
  cq_widget card = cq_card(phrase->notes, phrase->count);
  card.id = number;
  card.label = card_name(self, number, phrase);
  card.on = number == lit_card(self, &plugin->view);
  card.hint = "Click to hear it. Drag it onto a track to have it as MIDI.";
  const cq_use use = cq_add(gui, box, card);
  const cq_pointer pointer = cq_gui_pointer(gui);
  if (self->dragging) {
    return;
  }
  if (use.held && hypot(pointer.x - pointer.press_x, pointer.y - pointer.press_y) > drag_distance) {
    self->dragging = true;
    save(gui, phrase, cq_drag_folder(), &self->dragged);
  } else if (use.clicked && self->first_answer) {
    self->picked = phrase->id;
    cq_connection_command(plugin, "again", number);
  } else if (use.clicked) {
    cq_connection_command(plugin, card.on ? "again" : "choose",
                          card.on ? CQ_PRESENT_ANSWER : number);
  }
}

// Adds a tab or an arrow, which shows the cards from `first` on.
static void add_turner(cq_gui* gui, cq_box* row, double gap, cq_widget widget, cq_shelf* self,
                       int first)
{
  self->first_answer = cq_add_left(gui, row, gap, widget).clicked ? first : self->first_answer;
}

static void lay_out_tabs(cq_gui* gui, cq_box* row, cq_shelf* self, int answer_count)
{
  const int first = self->first_answer;
  const cq_widget alternatives = {CQ_WIDGET_ITEM, .label = {"Alternatives"}, .on = !first,
                                  .hint = "Other ways that the present phrase could go."};
  const cq_widget recent = {CQ_WIDGET_ITEM, .label = {"Recent"}, .on = first,
                            .hint = "The last 16 phrases that it played."};
  add_turner(gui, row, 2, alternatives, self, 0);
  add_turner(gui, row, CQ_GAP, recent, self, 1);
  if (first && answer_count > CARDS) {
    const cq_widget later = cq_unless(cq_button("", CQ_ICON_LEFT, "Later phrases."), first <= CARDS,
                                      "These are the latest.");
    const cq_widget earlier =
        cq_unless(cq_button("", CQ_ICON_RIGHT, "Earlier phrases."), first + CARDS > answer_count,
                  "These are the earliest that it keeps.");
    add_turner(gui, row, 2, later, self, first - CARDS);
    add_turner(gui, row, 0, earlier, self, first + CARDS);
  }
}

// These buttons mean the phrase on the lit card.
static void lay_out_buttons(cq_gui* gui, cq_connection* plugin, cq_box row, cq_shelf* self,
                            const cq_shown_phrase* phrase)
{
  static const char no_phrase[] = "There is no phrase yet.";
  const cq_widget folder =
      cq_button("", CQ_ICON_FOLDER, "Choose the folder that Save MIDI writes to.");
  if (cq_add_right(gui, &row, 2, folder).clicked) {
    cq_folder_chooser_open(&self->chooser, gui);
  }
  const cq_widget saver = cq_button("Save MIDI", CQ_ICON_SAVE, "Save this phrase as a MIDI file.");
  cq_file_path path;
  if (cq_add_right(gui, &row, CQ_GAP, cq_unless(saver, !phrase, no_phrase)).clicked &&
      save(gui, phrase, cq_save_folder(), &path)) {
    cq_notify(gui, false, cq_stringf("Saved as %s", cq_path_string(path.text).text));
  }
  cq_widget hold = cq_port_control(plugin, CQ_PORT_HOLD);
  hold.kind = CQ_WIDGET_BUTTON;
  hold.label = cq_stringf("Hold");
  hold.icon = CQ_ICON_LOOP;
  cq_add_port(gui, plugin, cq_cut_right(&row, cq_widget_width(gui, hold)), hold);
  cq_cut_right(&row, CQ_GAP);
  const cq_widget verdicts[] = {
      cq_button("Reject", CQ_ICON_CROSS, "Make what is like this phrase rarer."),
      cq_unless(cq_button("Keep", CQ_ICON_TICK, "Learn this phrase, as if you had played it."),
                phrase && phrase->judged, "This phrase is among the takes already.")};
  for (size_t i = 0; i < CQ_COUNT(verdicts); ++i) {
    const cq_widget verdict =
        cq_unless(cq_unless(verdicts[i], !phrase, no_phrase),
                  !cq_connection_is_on(plugin, CQ_PORT_LEARN), "Switch Learn on first.");
    if (cq_add_right(gui, &row, 4, verdict).clicked) {
      cq_connection_command(plugin, i ? "keep" : "reject",
                            self->first_answer ? lit_card(self, &plugin->view) : CQ_PRESENT_ANSWER);
    }
  }
}

void cq_lay_out_shelf(cq_gui* gui, cq_connection* plugin, cq_box box, cq_shelf* self)
{
  const cq_shown_phrase* lit = phrase_on(self, &plugin->view, lit_card(self, &plugin->view));
  cq_box row = cq_cut_top(&box, CQ_BUTTON_HEIGHT);
  cq_cut_top(&box, CQ_GAP + 2);
  lay_out_tabs(gui, &row, self, (int)plugin->view.answer_count);
  for (int i = 0; lit && i < CARDS; ++i) {
    lay_out_card(gui, plugin, cq_column(box, (size_t)i, CARDS, CQ_GAP), self,
                 i + CQ_MAX(self->first_answer, 1));
  }
  if (!lit) {
    cq_widget empty = cq_card(NULL, 0);
    empty.label = cq_stringf("%s will appear here, to hear again and to drag onto a track.",
                             self->first_answer ? "What it plays" : "Each phrase's alternatives");
    cq_add(gui, box, empty);
  }
  lay_out_buttons(gui, plugin, row, self, lit);
  if (!cq_gui_pointer(gui).down) {
    self->dragging = false;
    self->dragged.text[0] = '\0';
  }
}
