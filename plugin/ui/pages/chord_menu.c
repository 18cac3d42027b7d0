#include "ui/pages/chord_menu.h"

#include "ui/spelling.h"

enum {
  WIDTH = 480,
  HEADING_HEIGHT = 24,
  ROW_HEIGHT = CQ_BUTTON_HEIGHT + 4,
  QUALITIES_IN_ROW = 4,
  QUALITY_ROWS = (CQ_QUALITIES - 1) / QUALITIES_IN_ROW,
  HEIGHT = 2 * HEADING_HEIGHT + (3 + QUALITY_ROWS) * ROW_HEIGHT + 2 * CQ_GAP,
  ROUNDING = CQ_QUARTER / 48, // The host's position is a few ticks off the notes' grid
  CANDIDATES = 14,
};

typedef struct {
  uint8_t root;  // Above the tonic
  uint8_t triad; // A cq_quality
  uint8_t seventh;
  float rarity;
} candidate;

// The key's own chords come first, and then secondary dominants and borrowed chords.
static const candidate in_major[CANDIDATES] = {
    {0, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0},        {2, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0},
    {4, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0.1F},     {5, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0},
    {7, CQ_CHORD_MAJ, CQ_CHORD_7, 0},           {9, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0},
    {11, CQ_CHORD_HDIM7, CQ_CHORD_HDIM7, 0.6F}, {0, CQ_CHORD_7, CQ_CHORD_7, 0.6F},
    {2, CQ_CHORD_7, CQ_CHORD_7, 0.6F},          {4, CQ_CHORD_7, CQ_CHORD_7, 0.6F},
    {9, CQ_CHORD_7, CQ_CHORD_7, 0.6F},          {5, CQ_CHORD_MIN, CQ_CHORD_MIN6, 0.5F},
    {8, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0.5F},     {10, CQ_CHORD_MAJ, CQ_CHORD_7, 0.4F},
};
static const candidate in_minor[CANDIDATES] = {
    {0, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0},    {2, CQ_CHORD_HDIM7, CQ_CHORD_HDIM7, 0.4F},
    {3, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0},    {5, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0},
    {7, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0.1F}, {7, CQ_CHORD_MAJ, CQ_CHORD_7, 0.1F},
    {8, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0},    {10, CQ_CHORD_MAJ, CQ_CHORD_7, 0},
    {0, CQ_CHORD_7, CQ_CHORD_7, 0.6F},      {2, CQ_CHORD_7, CQ_CHORD_7, 0.6F},
    {3, CQ_CHORD_7, CQ_CHORD_7, 0.6F},      {5, CQ_CHORD_MAJ, CQ_CHORD_7, 0.4F},
    {1, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0.6F}, {11, CQ_CHORD_DIM7, CQ_CHORD_DIM7, 0.6F},
};

// A chord that holds every note of the tune is worth 1. These are added for each tone in common
// with the present chord, and for a root that falls a fifth to the next.
static const float common_tone_worth = 0.1F;
static const float falling_fifth_worth = 0.35F;

// From -1 to 1. A note of the tune counts for a chord that holds it, and against one with a tone a
// semitone below it, where it clashes.
static float fit_to_tune(const cq_view* view, const cq_sheet_chord* present, cq_chord chord)
{
  float fit = 0;
  float total = 0;
  for (size_t i = 0; view->fresh && i < view->offer.count; ++i) {
    const cq_heard* heard = &view->offer.notes[i];
    const cq_ticks common = CQ_MIN(heard->note.onset + heard->note.length, present->end) -
                            CQ_MAX(heard->note.onset, present->start);
    if (common > 0 && heard->role == CQ_ROLE_MELODY && !heard->under_chord) {
      const int pitch = heard->note.pitch;
      fit += (float)common * (cq_chord_holds(chord, pitch)       ? 1.0F
                              : cq_chord_holds(chord, pitch - 1) ? -1.0F
                                                                 : 0.0F);
      total += (float)common;
    }
  }
  return total > 0 ? fit / total : 0;
}

// Chooses the chords that best fit the offered tune and the next chord, the best first.
static void rank_chords(const cq_view* view, const cq_sheet_chord* present,
                        cq_chord choices[CQ_FITTING_CHORDS])
{
  cq_chord next = {0};
  for (size_t i = 0; i < view->chord_count; ++i) {
    next = view->chords[i].start == present->end ? view->chords[i].chord : next;
  }
  const unsigned tones = cq_chord_classes(present->chord);
  const bool sevenths = __builtin_popcount(tones) > 3;
  cq_chord chords[CANDIDATES];
  float worths[CANDIDATES];
  for (size_t i = 0; i < CANDIDATES; ++i) {
    const candidate* each = present->key.minor ? &in_minor[i] : &in_major[i];
    const cq_chord chord = chords[i] =
        cq_chord_of(present->key.tonic + each->root, sevenths ? each->seventh : each->triad);
    const bool leads = next.quality && cq_pitch_class(chord.root - next.root) == 7;
    const bool is_present =
        chord.root == present->chord.root && chord.quality == present->chord.quality;
    worths[i] =
        is_present
            ? -INFINITY
            : fit_to_tune(view, present, chord) - each->rarity + (leads ? falling_fifth_worth : 0) +
                  common_tone_worth * (float)__builtin_popcount(tones & cq_chord_classes(chord));
  }
  for (size_t place = 0; place < CQ_FITTING_CHORDS; ++place) {
    size_t best = 0;
    for (size_t i = 0; i < CANDIDATES; ++i) {
      best = worths[i] > worths[best] ? i : best;
    }
    choices[place] = chords[best];
    worths[best] = -INFINITY;
  }
}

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

// Sends a choice and closes the menu. A phrase that is over is played again, so that the change is
// heard.
static void send(cq_gui* gui, cq_connection* plugin, cq_chosen_chord chosen)
{
  const cq_view* view = &plugin->view;
  cq_connection_send_chord(plugin, chosen);
  if (view->fresh && !view->cued && view->song_origin == CQ_NOWHERE && !chosen.clears) {
    cq_connection_command(plugin, "again", CQ_PRESENT_ANSWER);
  }
  cq_close_popup(gui);
}

static void add_chord(cq_gui* gui, cq_chord_menu* self, cq_box box, cq_widget_kind kind,
                      cq_chord chord)
{
  const cq_chord present = self->present.chord;
  const cq_widget button = {
      kind, .id = chord.quality, .label = cq_chord_string(chord, self->present.key),
      .colour = CQ_INK_TEXT, .on = chord.root == present.root && chord.quality == present.quality};
  if (cq_add(gui, box, button).clicked) {
    self->place.chord = chord;
    send(gui, self->plugin, self->place);
  }
}

static cq_box next_row(cq_box* box)
{
  return cq_inset(cq_cut_top(box, ROW_HEIGHT), 0, 2);
}

static void lay_out_clearing(cq_gui* gui, cq_chord_menu* self, cq_box row)
{
  const cq_widget all =
      cq_unless(cq_button("Clear all", CQ_ICON_NONE, "Let it choose every chord again."),
                !self->plugin->view.chosen_chords.count, "No chord is chosen.");
  const cq_widget one =
      cq_unless(cq_button("Clear", CQ_ICON_NONE, "Let it choose this chord again."),
                !self->chosen.length, "This chord is not one that you chose.");
  if (cq_add_right(gui, &row, 4, all).clicked) {
    send(gui, self->plugin, (cq_chosen_chord){INT32_MIN / 8, INT32_MAX, .clears = true});
    send(gui, self->plugin,
         (cq_chosen_chord){INT32_MIN / 8, INT32_MAX, .in_song = true, .clears = true});
  }
  if (cq_add_right(gui, &row, CQ_GAP, one).clicked) {
    self->chosen.clears = true;
    send(gui, self->plugin, self->chosen);
  }
  cq_add(gui, row,
         cq_text(CQ_FONT_SMALL, CQ_INK_FAINT, "It stays at this place in %s.",
                 self->place.in_song ? "the song" : "every phrase"));
}

static void lay_out(cq_gui* gui, void* owner, const cq_widget* opener)
{
  cq_chord_menu* self = owner;
  cq_box box = cq_inset(cq_add_menu(gui, opener->box, WIDTH, HEIGHT), CQ_GAP, 4);
  cq_add(gui, cq_cut_top(&box, HEADING_HEIGHT),
         cq_text(CQ_FONT_SMALL, CQ_INK_FAINT, "Chords that fit"));
  cq_box row = next_row(&box);
  for (size_t i = 0; i < CQ_FITTING_CHORDS; ++i) {
    add_chord(gui, self, cq_column(row, i, CQ_FITTING_CHORDS, 4), CQ_WIDGET_BUTTON,
              self->fitting[i]);
  }
  cq_add(gui, cq_cut_top(&box, HEADING_HEIGHT), cq_text(CQ_FONT_SMALL, CQ_INK_FAINT, "All chords"));
  row = next_row(&box);
  for (int root = 0; root < 12; ++root) {
    const cq_widget button = {CQ_WIDGET_BUTTON, .label = cq_class_string(root, self->present.key),
                              .on = root == self->root};
    self->root =
        cq_add(gui, cq_column(row, (size_t)root, 12, 2), button).clicked ? root : self->root;
  }
  for (size_t i = 0; i + 1 < CQ_QUALITIES; ++i) {
    row = i % QUALITIES_IN_ROW ? row : next_row(&box);
    add_chord(gui, self, cq_column(row, i % QUALITIES_IN_ROW, QUALITIES_IN_ROW, 4), CQ_WIDGET_ITEM,
              cq_chord_of(self->root, (cq_quality)(i + 1)));
  }
  cq_cut_bottom(&box, 2);
  lay_out_clearing(gui, self, cq_cut_bottom(&box, CQ_BUTTON_HEIGHT));
}

void cq_chord_menu_prepare(cq_chord_menu* self, cq_sheet_chord present, cq_box box)
{
  const cq_view* view = &self->plugin->view;
  const bool in_song = view->song_origin != CQ_NOWHERE;
  const cq_ticks start = present.start - (in_song ? view->song_origin : view->offer_bar_line);
  const cq_chosen_chord* chosen = cq_chosen_chord_at(view, present.start);
  self->by = box;
  self->present = present;
  self->place = (cq_chosen_chord){cq_floor_to(start + ROUNDING / 2, ROUNDING),
                                  (int32_t)(present.end - present.start), .in_song = in_song};
  self->chosen = chosen ? *chosen : (cq_chosen_chord){0};
  self->root = present.chord.quality ? present.chord.root : present.key.tonic;
  rank_chords(view, &present, self->fitting);
}

void cq_chord_menu_open(cq_chord_menu* self, cq_gui* gui)
{
  if (self->by.width > 0) {
    cq_open_popup(gui, lay_out, self, (cq_widget){.box = self->by});
  }
}
