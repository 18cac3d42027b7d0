#include "ui/pages/chord_menu.h"

#include "consequent/base.h"
#include "ui/spelling.h"

enum {
  WIDTH = 480,
  HEADING_HEIGHT = 24,
  ROW_HEIGHT = CQ_BUTTON_HEIGHT + 4,
  QUALITIES_IN_ROW = 4,
  QUALITY_ROWS = (CQ_QUALITIES - 1) / QUALITIES_IN_ROW,
  HEIGHT = 2 * HEADING_HEIGHT + (3 + QUALITY_ROWS) * ROW_HEIGHT + 2 * CQ_GAP,
  ROUNDING = CQ_QUARTER / 48, // The host's position is a few ticks off the notes' grid
};

const cq_chosen_chord* cq_chosen_chord_at(const cq_view* view, cq_ticks ticks)
{
  const cq_chosen_chord* found = NULL;
  const cq_chosen_chords* list = &view->chosen_chords;
  for (const cq_chosen_chord* each = list->chords; each < list->chords + list->count; ++each) {
    const bool counts = each->in_song
                            ? view->song_origin != CQ_NOWHERE
                            : view->fresh && ticks >= view->offer.start && ticks < view->offer.end;
    const cq_ticks since = counts ? ticks + ROUNDING - each->start -
                                        (each->in_song ? view->song_origin : view->offer_bar_line)
                                  : -1;
    found = since >= 0 && since < each->length && (!found || each->in_song) ? each : found;
  }
  return found;
}

// A phrase that is over is played again, to let the change be heard.
static void send(cq_chord_menu* self, cq_chosen_chord chosen)
{
  const cq_view* view = &self->plugin->view;
  cq_connection_send_chord(self->plugin, chosen);
  if (view->fresh && !view->cued && view->song_origin == CQ_NOWHERE && !chosen.clears) {
    cq_connection_command(self->plugin, "again", CQ_PRESENT_ANSWER);
  }
  cq_popups_close(self->popups);
}

// Its argument is a cq_quality, or below 0 one of the choices.
static cq_chord chord_of(const cq_chord_menu* self, int argument)
{
  return argument < 0 ? self->choices[-1 - argument]
                      : cq_chord_of(self->root, (cq_quality)argument);
}

static void choose(const cq_widget* button)
{
  cq_chord_menu* self = button->owner;
  self->place.chord = chord_of(self, button->argument);
  send(self, self->place);
}

static void choose_root(const cq_widget* button)
{
  ((cq_chord_menu*)button->owner)->root = button->argument;
}

static void clear(const cq_widget* button)
{
  cq_chord_menu* self = button->owner;
  self->chosen.clears = true;
  send(self, self->chosen);
}

static void clear_all(const cq_widget* button)
{
  cq_chord_menu* self = button->owner;
  for (int in_song = 0; in_song < 2; ++in_song) {
    send(self, (cq_chosen_chord){INT32_MIN / 8, INT32_MAX, .in_song = in_song, .clears = true});
  }
}

static void add_chord(cq_chord_menu* self, cq_widgets* list, cq_box box, int argument)
{
  const cq_chord chord = chord_of(self, argument);
  cq_widget button = cq_button(cq_chord_string(chord, self->present.key).text, CQ_ICON_NONE, NULL);
  button.kind = argument < 0 ? CQ_WIDGET_BUTTON : CQ_WIDGET_ITEM;
  button.box = box;
  button.colour = CQ_INK_TEXT;
  button.on = argument > 0 && chord.root == self->present.chord.root &&
              chord.quality == self->present.chord.quality;
  cq_add(list, cq_on_click(button, choose, self, argument));
}

static cq_box next_row(cq_box* box)
{
  return cq_inset(cq_cut_top(box, ROW_HEIGHT), 0, 2);
}

static void lay_out(cq_widgets* list, const cq_widget* opener)
{
  cq_chord_menu* self = opener->owner;
  cq_box box =
      cq_inset(cq_popups_add_menu(self->popups, list, opener->box, WIDTH, HEIGHT), CQ_GAP, 4);
  cq_add_text(list, cq_cut_top(&box, HEADING_HEIGHT), CQ_FONT_SMALL, CQ_INK_FAINT,
              "Chords that fit");
  cq_box row = next_row(&box);
  for (size_t i = 0; i < CQ_CHORD_CHOICES; ++i) {
    add_chord(self, list, cq_column(row, i, CQ_CHORD_CHOICES, 4), -1 - (int)i);
  }
  cq_add_text(list, cq_cut_top(&box, HEADING_HEIGHT), CQ_FONT_SMALL, CQ_INK_FAINT, "All chords");
  row = next_row(&box);
  for (int root = 0; root < 12; ++root) {
    cq_widget button = cq_button(cq_class_string(root, self->present.key).text, CQ_ICON_NONE, NULL);
    button.box = cq_column(row, (size_t)root, 12, 2);
    button.on = root == self->root;
    cq_add(list, cq_on_click(button, choose_root, self, root));
  }
  for (size_t i = 0; i + 1 < CQ_QUALITIES; ++i) {
    row = i % QUALITIES_IN_ROW ? row : next_row(&box);
    add_chord(self, list, cq_column(row, i % QUALITIES_IN_ROW, QUALITIES_IN_ROW, 4), (int)i + 1);
  }
  row = cq_cut_bottom(&box, CQ_BUTTON_HEIGHT + 2);
  row.height = CQ_BUTTON_HEIGHT;
  const cq_widget all = cq_button("Clear all", CQ_ICON_NONE, "Let it choose every chord again.");
  const cq_widget one = cq_button("Clear", CQ_ICON_NONE, "Let it choose this chord again.");
  cq_add_right(list, &row, 4,
               cq_unless(cq_on_click(all, clear_all, self, 0),
                         !self->plugin->view.chosen_chords.count, "No chord is chosen."));
  cq_add_right(list, &row, CQ_GAP,
               cq_unless(cq_on_click(one, clear, self, 0), !self->chosen.length,
                         "This chord is not one that you chose."));
  cq_add_text(list, row, CQ_FONT_SMALL, CQ_INK_FAINT,
              self->place.in_song ? "It stays at this place in the song."
                                  : "It stays at this place in every phrase.");
}

void cq_chord_menu_open(cq_chord_menu* self, cq_sheet_chord present, cq_box box)
{
  const cq_view* view = &self->plugin->view;
  const bool in_song = view->song_origin != CQ_NOWHERE;
  const cq_ticks start = present.start - (in_song ? view->song_origin : view->offer_bar_line);
  const cq_chosen_chord* chosen = cq_chosen_chord_at(view, present.start);
  self->present = present;
  self->place = (cq_chosen_chord){cq_floor_to(start + ROUNDING / 2, ROUNDING),
                                  (int32_t)(present.end - present.start), .in_song = in_song};
  self->chosen = chosen ? *chosen : (cq_chosen_chord){0};
  self->root = present.chord.quality ? present.chord.root : present.key.tonic;
  cq_rank_chord_choices(view, &present, self->choices);
  cq_popups_open(self->popups, &(cq_widget){.box = box, .owner = self}, lay_out);
}
