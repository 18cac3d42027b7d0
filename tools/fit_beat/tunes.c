#include "tools/fit_beat/tunes.h"

#include <string.h>

// Notes that lie on no multiple of `step` give their time to the note before, by `chance`.
static void simplify(excerpt* tune, int32_t step, double chance, cq_random* random)
{
  size_t kept = 1;
  for (size_t i = 1; i < tune->count; ++i) {
    const cq_note note = tune->notes[i];
    if (note.in_bar % step != 0 && random_chance(random, chance)) {
      tune->notes[kept - 1].length += note.length;
    } else {
      tune->notes[kept++] = note;
    }
  }
  tune->count = kept;
}

// Divides beats that hold one or two notes into equal parts, by `chance`.
static void divide_beats(excerpt* tune, int32_t parts, double chance, cq_random* random)
{
  for (size_t i = 0; i + 2 < tune->count; ++i) {
    cq_note* note = &tune->notes[i];
    const size_t held = note[1].onset - note->onset < tune->beat ? 2 : 1;
    if (note->in_bar % tune->beat != 0 || note[held].onset - note->onset != tune->beat ||
        !random_chance(random, chance)) {
      continue;
    }
    const cq_note first = *note;
    const int rise = note[held].pitch - first.pitch;
    memmove(note + parts, note + held, (tune->count - i - held) * sizeof *note);
    tune->count += (size_t)parts - held;
    for (int32_t part = 0; part < parts; ++part) {
      note[part] = first;
      note[part].onset += part * tune->beat / parts;
      note[part].in_bar += part * tune->beat / parts;
      note[part].length = tune->beat / parts;
      note[part].pitch = (uint8_t)(first.pitch + rise * part / parts);
    }
  }
}

static void move_pitches(excerpt* tune, cq_random* random)
{
  const double chance = random_between(random, 0.0, 0.25);
  const bool flat = random_chance(random, 0.7);
  cq_note* notes = tune->notes;
  // A note takes the pitch of one nearby, so that it stays in the scale.
  for (size_t i = 0; i + 3 < tune->count; ++i) {
    if (random_chance(random, chance)) {
      notes[i].pitch = notes[i + 1 + cq_random_below(random, 3)].pitch;
    }
  }
  for (size_t i = 0; i < tune->count; ++i) {
    notes[i].velocity = flat ? 80 : notes[i].velocity;
  }
}

void tunes_vary(excerpt* tune, double seconds_per_tick, cq_random* random)
{
  const int32_t parts = tune->feel == CQ_FEEL_COMPOUND ? 3 : 2;
  if (random_chance(random, 0.4)) {
    simplify(tune, tune->beat / parts, 1.0, random);
  }
  if (random_chance(random, 0.25)) {
    simplify(tune, tune->beat, random_between(random, 0.2, 0.8), random);
  }
  if (random_chance(random, 0.4)) {
    divide_beats(tune, parts, random_between(random, 0.1, 0.6), random);
  }
  if (parts == 2 && seconds_per_tick * tune->beat > 0.38 && random_chance(random, 0.33)) {
    divide_beats(tune, 3, 0.3, random);
  }
  move_pitches(tune, random);
}
