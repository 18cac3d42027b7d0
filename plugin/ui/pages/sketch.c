#include "ui/pages/pages.h"

#include "consequent/cues.h"
#include "ui/roll/roll.h"
#include "ui/spelling.h"

#include <stdlib.h>

enum {
  BARS = 4,
  LANE = 14, // In pixels, about
  FIRST_MIDDLE = 67,
  BEAT_STEPS = 4,
};

struct cq_sketch_page {
  cq_placed_notes sketch;
  bool edited;     // Until this is set, it shows the sketch that the plugin has kept
  bool stretching; // The last note was just placed, and the button is still down
  int steps;       // The length of a new note
  int middle;      // The pitch in the middle of the roll
  cq_box box;
  cq_roll_view roll;
  cq_metre metre;
  cq_key key;           // For the names of the notes
  cq_placed_note ghost; // What a click would place. It has no steps if that is nothing
};

cq_sketch_page* cq_sketch_page_new(void)
{
  cq_sketch_page* self = malloc(sizeof(*self));
  if (self) {
    *self = (cq_sketch_page){.steps = BEAT_STEPS, .middle = FIRST_MIDDLE};
  }
  return self;
}

static int count_held(const cq_placed_notes* sketch, cq_key key)
{
  int held = 0;
  for (size_t i = 0; i < sketch->count; ++i) {
    held += cq_key_holds(key, sketch->notes[i].pitch);
  }
  return held;
}

// The key in which to name the notes: the one that is set, or else the one that was heard. If the
// sketch strays from that, it is the major key that holds most of its notes, with the fewest sharps
// or flats.
static cq_key spelling_key(const cq_placed_notes* sketch, const cq_connection* plugin)
{
  static const uint8_t tonics[] = {0, 7, 5, 2, 10, 9, 3, 4, 8, 11, 1, 6};
  const cq_key set = cq_controls_key(
      (const float[CQ_CONTROL_COUNT]){[CQ_CONTROL_KEY] = plugin->values[CQ_PORT_KEY],
                                      [CQ_CONTROL_SCALE] = plugin->values[CQ_PORT_SCALE]});
  const cq_key heard = plugin->view.key;
  if (set.scale || (heard.confidence > 0 && 4 * count_held(sketch, heard) >= 3 * sketch->count)) {
    return set.scale ? set : heard;
  }
  cq_key best = cq_key_numbered(0);
  for (size_t i = 0; i < CQ_COUNT(tonics); ++i) {
    const cq_key key = cq_key_numbered(tonics[i]);
    best = count_held(sketch, key) > count_held(sketch, best) ? key : best;
  }
  return best;
}

static void fit_roll(cq_sketch_page* self, double pixel)
{
  const cq_box box = self->box;
  const int half = CQ_MIN((int)(box.height - CQ_ROLL_BAND) / LANE, CQ_PITCHES - 1) / 2;
  const cq_ticks bar = cq_metre_bar(self->metre);
  self->middle = CQ_CLAMP(self->middle, half, CQ_PITCHES - 1 - half);
  cq_ticks end = BARS * bar;
  // Notes that were placed in a longer metre stay in reach.
  for (size_t i = 0; i < self->sketch.count; ++i) {
    const cq_placed_note note = self->sketch.notes[i];
    end = CQ_MAX(end, cq_ceil_to((note.step + note.steps) * CQ_SKETCH_STEP, bar));
  }
  self->roll = (cq_roll_view){.end = CQ_MIN(end, UINT8_MAX * CQ_SKETCH_STEP),
                              .lowest = self->middle - half,
                              .highest = self->middle + half,
                              .width = box.width,
                              .height = box.height,
                              .pixel = pixel};
}

// Returns the sketch's count if there is none.
static size_t note_at(const cq_placed_notes* sketch, int step, int pitch)
{
  const cq_placed_note* notes = sketch->notes;
  size_t i = 0;
  while (i < sketch->count && (notes[i].pitch != pitch || step < notes[i].step ||
                               step >= notes[i].step + notes[i].steps)) {
    ++i;
  }
  return i;
}

static bool is_free(const cq_sketch_page* self, int step, int pitch)
{
  return step < self->roll.end / CQ_SKETCH_STEP &&
         note_at(&self->sketch, step, pitch) == self->sketch.count;
}

static void lengthen(const cq_sketch_page* self, cq_placed_note* note, int steps)
{
  note->steps = 1;
  while (note->steps < steps && is_free(self, note->step + note->steps, note->pitch)) {
    ++note->steps;
  }
}

// The note that a click on a step would place. Notes of a beat or more start on a beat.
static cq_placed_note ghost_at(const cq_sketch_page* self, int step, int pitch)
{
  if (!is_free(self, step, pitch) || self->sketch.count == CQ_MOST_PLACED_NOTES) {
    return (cq_placed_note){0};
  }
  while (step % CQ_MIN(self->steps, BEAT_STEPS) && is_free(self, step - 1, pitch)) {
    --step;
  }
  cq_placed_note ghost = {(uint8_t)step, 0, (uint8_t)pitch};
  lengthen(self, &ghost, self->steps);
  return ghost;
}

static void draw_note(const cq_sketch_page* self, cairo_t* cairo, cq_placed_note placed, bool ghost)
{
  const cq_note note = {.onset = placed.step * CQ_SKETCH_STEP,
                        .length = placed.steps * CQ_SKETCH_STEP,
                        .pitch = placed.pitch};
  if (!placed.steps || placed.pitch < self->roll.lowest || placed.pitch > self->roll.highest) {
    return;
  }
  const cq_box box = cq_roll_note_box(&self->roll, &note);
  const cq_string name = cq_pitch_string(placed.pitch, self->key);
  cq_tint(cairo, box, 3, cq_voice_colour(0), ghost ? 0.3 : 1);
  if (cq_text_width(cairo, CQ_FONT_CAPTION, name.text) <= box.width - 6) {
    cq_draw_text(cairo, CQ_FONT_CAPTION, ghost ? CQ_INK_TEXT : CQ_INK_GROUND, CQ_ALIGN_LEFT,
                 cq_inset(box, 3, 0), name.text);
  }
}

// Each key is as wide as its lane, and the one under the pointer is lit.
static void draw_keyboard(const cq_sketch_page* self, cairo_t* cairo)
{
  const cq_roll_view* roll = &self->roll;
  const cq_key white_keys = cq_key_numbered(0);
  const double width = CQ_ROLL_GUTTER - 1;
  for (int pitch = roll->lowest; pitch <= roll->highest; ++pitch) {
    const double top = round(cq_roll_y(roll, pitch + 0.5));
    const cq_box box = {0, top, width, round(cq_roll_y(roll, pitch - 0.5)) - top};
    const bool white = cq_key_holds(white_keys, pitch);
    const bool lit = self->ghost.steps && self->ghost.pitch == pitch;
    cq_fill_box(cairo, lit && white ? cq_voice_colour(0) : CQ_INK_TEXT, 0, top, width, box.height);
    if (!white) {
      cq_fill_box(cairo, CQ_INK_FAINT, 0, top + floor(box.height / 2), width, 1);
      cq_fill_box(cairo, lit ? cq_voice_colour(0) : CQ_INK_GROUND, 0, top, round(0.62 * width),
                  box.height);
    } else if (cq_key_holds(white_keys, pitch + 1)) {
      cq_fill_box(cairo, CQ_INK_FAINT, 0, top, width, 1);
    }
    if (pitch % 12 == 0) {
      cq_draw_text(cairo, CQ_FONT_CAPTION, CQ_INK_GROUND, CQ_ALIGN_RIGHT, cq_inset(box, 2, 0),
                   cq_pitch_string(pitch, white_keys).text);
    }
  }
}

static void draw(void* owner, cairo_t* cairo)
{
  const cq_sketch_page* self = owner;
  const cq_roll_view* roll = &self->roll;
  const cq_ticks bar = cq_metre_bar(self->metre);
  cairo_save(cairo);
  cairo_translate(cairo, self->box.x, self->box.y);
  cq_roll_draw_lanes(cairo, roll);
  draw_keyboard(self, cairo);
  cq_roll_clip(cairo, roll);
  cq_roll_draw_bars(cairo, roll, self->metre, 0, 0, roll->end);
  for (cq_ticks line = 0; line < roll->end && roll->end <= 4 * BARS * bar; line += bar) {
    cq_draw_text(cairo, CQ_FONT_SMALL, CQ_INK_FAINT, CQ_ALIGN_LEFT,
                 (cq_box){cq_roll_x(roll, line) + 3, 0, roll->width, CQ_ROLL_BAND - 2},
                 cq_count_string(line / bar + 1, "").text);
  }
  for (size_t i = 0; i < self->sketch.count; ++i) {
    draw_note(self, cairo, self->sketch.notes[i], false);
  }
  draw_note(self, cairo, self->ghost, true);
  cairo_restore(cairo);
}

static uint64_t with_note(uint64_t stamp, cq_placed_note note)
{
  return cq_mix(stamp, (uint64_t)note.step << 16U | (uint64_t)note.steps << 8U | note.pitch);
}

static uint64_t stamp_of(const cq_sketch_page* self)
{
  uint64_t stamp =
      cq_mix((uint64_t)self->roll.end, (uint64_t)self->middle << 8U | self->metre.count);
  for (size_t i = 0; i < self->sketch.count; ++i) {
    stamp = with_note(stamp, self->sketch.notes[i]);
  }
  return with_note(cq_mix(stamp, (uint64_t)self->key.tonic << 8U | self->key.mode), self->ghost);
}

// A press places a note or removes one, and a drag then lengthens the new one. The keyboard down
// the side only sounds.
static void lay_out_roll(cq_gui* gui, cq_connection* plugin, cq_sketch_page* self)
{
  cq_placed_notes* sketch = &self->sketch;
  const cq_pointer pointer = cq_gui_pointer(gui);
  const double x = pointer.x - self->box.x;
  const double y = pointer.y - self->box.y;
  const int step =
      (int)(CQ_CLAMP(cq_roll_ticks_at(&self->roll, x), 0, self->roll.end - 1) / CQ_SKETCH_STEP);
  const int pitch = cq_roll_pitch_at(&self->roll, y);
  const bool on_lanes =
      cq_box_holds(self->box, pointer.x, pointer.y) && x >= CQ_ROLL_GUTTER && y >= CQ_ROLL_BAND;
  const cq_placed_note ghost = on_lanes ? ghost_at(self, step, pitch) : (cq_placed_note){0};
  self->ghost = pointer.down || cq_has_popup(gui) ? (cq_placed_note){0} : ghost;
  const cq_use use = cq_add(gui, self->box,
                            (cq_widget){CQ_WIDGET_CANVAS, .takes_wheel = true, .draw = draw,
                                        .owner = self, .stamp = stamp_of(self)});
  self->middle += 2 * use.wheel;
  self->edited |= use.pressed && on_lanes;
  const size_t found = note_at(sketch, step, pitch);
  if (use.pressed && (ghost.steps || (x < CQ_ROLL_GUTTER && y >= CQ_ROLL_BAND))) {
    cq_connection_command(plugin, "sound", pitch);
  }
  if (use.pressed && ghost.steps) {
    sketch->notes[sketch->count++] = ghost;
    self->stretching = true;
  } else if (use.pressed && on_lanes && found < sketch->count) {
    sketch->notes[found] = sketch->notes[--sketch->count];
    cq_connection_send_sketch(plugin, sketch);
  } else if (self->stretching && use.held && pointer.dragged) {
    cq_placed_note* note = &sketch->notes[sketch->count - 1];
    lengthen(self, note, (int)cq_ceil_to(step + 1 - note->step, CQ_MIN(self->steps, BEAT_STEPS)));
  } else if (self->stretching && !pointer.down) {
    self->stretching = false;
    cq_connection_send_sketch(plugin, sketch);
  }
}

static void lay_out_lengths(cq_gui* gui, cq_box row, cq_sketch_page* self)
{
  cq_add_left(gui, &row, CQ_GAP, cq_text(CQ_FONT_BODY, CQ_INK_FAINT, "Length"));
  for (int steps = 2 * BEAT_STEPS; steps; steps /= 2) {
    const cq_widget length = {CQ_WIDGET_BUTTON, .label = cq_stringf("1/%d", 4 * BEAT_STEPS / steps),
                              .on = self->steps == steps,
                              .hint = "The length of the next note. Drag to make one longer."};
    self->steps = cq_add_left(gui, &row, 4, length).clicked ? steps : self->steps;
  }
  cq_add_right(gui, &row, 0,
               cq_text(CQ_FONT_SMALL, CQ_INK_FAINT,
                       self->sketch.count < CQ_MOST_PLACED_NOTES
                           ? "Click a note to remove it. The wheel scrolls."
                           : "The sketch is full. Click a note to remove it."));
}

bool cq_lay_out_sketch(cq_gui* gui, cq_connection* plugin, cq_box box, cq_box tools,
                       cq_sketch_page* self)
{
  self->sketch = self->edited ? self->sketch : plugin->view.sketch;
  const bool empty = !self->sketch.count;
  cq_widget play =
      cq_button("Play and continue", CQ_ICON_PLAY,
                "Plays these notes from the next bar, and goes on from them. They are not learnt.");
  play.on = true;
  play = cq_unless(play, empty, "Place some notes first.");
  play =
      cq_unless(play, !cq_connection_is_on(plugin, CQ_PORT_GENERATE), "Switch Generate on first.");
  const bool played = cq_add_right(gui, &tools, CQ_GAP, play).clicked;
  if (played) {
    cq_connection_send_sketch(plugin, &self->sketch);
    cq_connection_command(plugin, "play-sketch", 0);
  }
  const cq_widget clear = cq_unless(cq_button("Clear", CQ_ICON_NONE, "Remove all these notes."),
                                    empty, "There are no notes to remove.");
  if (cq_add_right(gui, &tools, CQ_GAP, clear).clicked) {
    self->sketch.count = 0;
    self->edited = true;
    cq_connection_send_sketch(plugin, &self->sketch);
  }
  lay_out_lengths(gui, cq_inset(cq_cut_bottom(&box, 52), CQ_MARGIN, 12), self);
  cq_cut_top(&box, 4);
  self->box = cq_on_pixels(gui, box);
  self->metre = plugin->view.grid.metre;
  self->key = spelling_key(&self->sketch, plugin);
  fit_roll(self, cq_gui_pixel(gui));
  lay_out_roll(gui, plugin, self);
  if (empty && !self->ghost.steps) {
    cq_add_advice(gui, self->box, "Click to place the notes of a phrase.");
  }
  return played;
}
