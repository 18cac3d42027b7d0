#include "ui/pages/sketchpad.h"

#include "consequent/base.h"
#include "ui/spelling.h"
#include "ui/toolkit/text.h"

enum {
  BARS = 4,
  LANE = 14, // In pixels, about
  FIRST_MIDDLE = 67,
  FIRST_STEPS = 4,
};

void cq_sketchpad_init(cq_sketchpad* pad)
{
  *pad = (cq_sketchpad){.steps = FIRST_STEPS, .middle = FIRST_MIDDLE};
}

static int step_count(const cq_sketchpad* pad)
{
  return (int)(pad->roll.end / CQ_SKETCH_STEP);
}

// The major key that holds most of them, and of those the one with the fewest sharps or flats.
static cq_key key_of_notes(const cq_placed_notes* sketch)
{
  static const uint8_t tonics[] = {0, 7, 5, 2, 10, 9, 3, 4, 8, 11, 1, 6};
  cq_key best = cq_key_numbered(0);
  int most = 0;
  for (size_t i = 0; i < CQ_COUNT(tonics); ++i) {
    const cq_key key = cq_key_numbered(tonics[i]);
    int held = 0;
    for (size_t j = 0; j < sketch->count; ++j) {
      held += cq_key_holds(key, sketch->notes[j].pitch);
    }
    best = held > most ? key : best;
    most = CQ_MAX(most, held);
  }
  return best;
}

void cq_sketchpad_lay(cq_sketchpad* pad, cq_box box, cq_metre metre, cq_key key, double pixel)
{
  const int half = CQ_MIN((int)(box.height - CQ_ROLL_BAND) / LANE, CQ_PITCHES - 1) / 2;
  pad->middle = CQ_CLAMP(pad->middle, half, CQ_PITCHES - 1 - half);
  pad->box = box;
  pad->metre = metre;
  pad->key = key.confidence > 0 ? key : key_of_notes(&pad->sketch);
  cq_ticks end = BARS * cq_metre_bar(metre);
  // Notes that were placed in a longer metre stay in reach.
  for (size_t i = 0; i < pad->sketch.count; ++i) {
    const cq_placed_note note = pad->sketch.notes[i];
    end = CQ_MAX(end, cq_ceil_to((note.step + note.steps) * CQ_SKETCH_STEP, cq_metre_bar(metre)));
  }
  pad->roll = (cq_roll_view){.end = CQ_MIN(end, UINT8_MAX * CQ_SKETCH_STEP),
                             .lowest = pad->middle - half,
                             .highest = pad->middle + half,
                             .width = box.width,
                             .height = box.height,
                             .pixel = pixel};
}

static int step_at(const cq_sketchpad* pad, double x)
{
  const int step = (int)(cq_roll_ticks_at(&pad->roll, x - pad->box.x) / CQ_SKETCH_STEP);
  return CQ_CLAMP(step, 0, step_count(pad) - 1);
}

// The sketch's count if there is none.
static size_t note_at(const cq_sketchpad* pad, int step, int pitch)
{
  const cq_placed_note* notes = pad->sketch.notes;
  size_t i = 0;
  while (i < pad->sketch.count && (notes[i].pitch != pitch || step < notes[i].step ||
                                   step >= notes[i].step + notes[i].steps)) {
    ++i;
  }
  return i;
}

static bool is_free(const cq_sketchpad* pad, int step, int pitch)
{
  return step < step_count(pad) && note_at(pad, step, pitch) == pad->sketch.count;
}

static void lengthen(const cq_sketchpad* pad, cq_placed_note* note, int steps)
{
  note->steps = 1;
  while (note->steps < steps && is_free(pad, note->step + note->steps, note->pitch)) {
    ++note->steps;
  }
}

static bool is_on_lanes(const cq_sketchpad* pad, double x, double y)
{
  return x >= pad->box.x + CQ_ROLL_GUTTER && x < pad->box.x + pad->box.width &&
         y >= pad->box.y + CQ_ROLL_BAND && y < pad->box.y + pad->box.height;
}

void cq_sketchpad_hover(cq_sketchpad* pad, double x, double y)
{
  const int step = step_at(pad, x);
  const int pitch = cq_roll_pitch_at(&pad->roll, y - pad->box.y);
  cq_placed_note ghost = {(uint8_t)step, 0, (uint8_t)pitch};
  if (is_on_lanes(pad, x, y) && is_free(pad, step, pitch) &&
      pad->sketch.count < CQ_MOST_PLACED_NOTES) {
    // Long notes start on any beat.
    while (ghost.step % CQ_MIN(pad->steps, FIRST_STEPS) && is_free(pad, ghost.step - 1, pitch)) {
      --ghost.step;
    }
    lengthen(pad, &ghost, pad->steps);
  }
  pad->ghost = ghost.steps ? ghost : (cq_placed_note){0};
}

int cq_sketchpad_key_at(const cq_sketchpad* pad, double x, double y)
{
  return x < pad->box.x + CQ_ROLL_GUTTER && y >= pad->box.y + CQ_ROLL_BAND
             ? cq_roll_pitch_at(&pad->roll, y - pad->box.y)
             : -1;
}

bool cq_sketchpad_click(cq_sketchpad* pad, double x, double y)
{
  cq_placed_notes* sketch = &pad->sketch;
  cq_sketchpad_hover(pad, x, y);
  if (pad->ghost.steps) {
    sketch->notes[sketch->count++] = pad->ghost;
    return true;
  }
  const size_t found = note_at(pad, step_at(pad, x), cq_roll_pitch_at(&pad->roll, y - pad->box.y));
  if (found < sketch->count && is_on_lanes(pad, x, y)) {
    sketch->notes[found] = sketch->notes[--sketch->count];
  }
  return false;
}

void cq_sketchpad_stretch(cq_sketchpad* pad, double x)
{
  cq_placed_note* note = &pad->sketch.notes[pad->sketch.count - 1];
  lengthen(pad, note,
           (int)cq_ceil_to(step_at(pad, x) + 1 - note->step, CQ_MIN(pad->steps, FIRST_STEPS)));
}

static uint64_t with_note(uint64_t stamp, cq_placed_note note)
{
  return cq_mix(stamp, (uint64_t)note.step << 16U | (uint64_t)note.steps << 8U | note.pitch);
}

uint64_t cq_sketchpad_stamp(const cq_sketchpad* pad)
{
  uint64_t stamp = cq_mix((uint64_t)pad->roll.end, (uint64_t)pad->middle << 8U | pad->metre.count);
  for (size_t i = 0; i < pad->sketch.count; ++i) {
    stamp = with_note(stamp, pad->sketch.notes[i]);
  }
  return with_note(cq_mix(stamp, (uint64_t)pad->key.tonic << 8U | pad->key.mode), pad->ghost);
}

static void draw_note(const cq_sketchpad* pad, cairo_t* cairo, cq_placed_note placed, bool ghost)
{
  const cq_note note = {.onset = placed.step * CQ_SKETCH_STEP,
                        .length = placed.steps * CQ_SKETCH_STEP,
                        .pitch = placed.pitch};
  if (!placed.steps || placed.pitch < pad->roll.lowest || placed.pitch > pad->roll.highest) {
    return;
  }
  cq_box box = cq_roll_note_box(&pad->roll, &note);
  cq_set_colour(cairo, cq_voice_colour(0), ghost ? 0.3 : 1);
  cq_trace_box(cairo, box, 3);
  cairo_fill(cairo);
  const cq_string name = cq_pitch_string(placed.pitch, pad->key);
  box = cq_inset(box, 3, 0);
  if (cq_text_width(cairo, CQ_FONT_CAPTION, name.text) <= box.width) {
    cq_draw_text(cairo, CQ_FONT_CAPTION, ghost ? CQ_INK_TEXT : CQ_INK_GROUND, CQ_ALIGN_LEFT, box,
                 name.text);
  }
}

// Each key is as wide as its lane, and the one under the pointer is lit.
static void draw_keyboard(const cq_sketchpad* pad, cairo_t* cairo)
{
  const cq_roll_view* roll = &pad->roll;
  const cq_key white_keys = cq_key_numbered(0);
  const double width = CQ_ROLL_GUTTER - 1;
  for (int pitch = roll->lowest; pitch <= roll->highest; ++pitch) {
    const double top = round(cq_roll_y(roll, pitch + 0.5));
    const cq_box box = {0, top, width, round(cq_roll_y(roll, pitch - 0.5)) - top};
    const bool white = cq_key_holds(white_keys, pitch);
    const bool lit = pad->ghost.steps && pad->ghost.pitch == pitch;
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

void cq_sketchpad_draw(const cq_sketchpad* pad, cairo_t* cairo)
{
  const cq_roll_view* roll = &pad->roll;
  const cq_ticks bar = cq_metre_bar(pad->metre);
  cairo_save(cairo);
  cairo_translate(cairo, pad->box.x, pad->box.y);
  cq_roll_draw_lanes(cairo, roll);
  draw_keyboard(pad, cairo);
  cq_roll_clip(cairo, roll);
  cq_roll_draw_bars(cairo, roll, pad->metre, 0, 0, roll->end);
  for (cq_ticks line = 0; line < roll->end && roll->end <= 4 * BARS * bar; line += bar) {
    cq_draw_text(cairo, CQ_FONT_SMALL, CQ_INK_FAINT, CQ_ALIGN_LEFT,
                 (cq_box){cq_roll_x(roll, line) + 3, 0, roll->width, CQ_ROLL_BAND - 2},
                 cq_count_string(line / bar + 1, "").text);
  }
  for (size_t i = 0; i < pad->sketch.count; ++i) {
    draw_note(pad, cairo, pad->sketch.notes[i], false);
  }
  draw_note(pad, cairo, pad->ghost, true);
  cairo_restore(cairo);
}
