#include "music/top_line.h"

#include "consequent/base.h"

enum {
  LEGATO = CQ_QUARTER / 3, // A legato note overlaps the next by no more than this
  THIRD = 4,
  FIFTH = 7,
  OCTAVE = 12,
};

bool cq_top_finder_press(cq_top_finder* self, const cq_note* note, bool starts_attack)
{
  if (starts_attack) {
    self->last_attack = self->attack;
    self->attack = (cq_attack){0};
  }
  ++self->attack.keys;
  self->held[note->pitch] |= (uint16_t)(1U << note->channel);
  const bool is_highest = !self->has_struck || note->pitch >= self->struck.pitch;
  if (is_highest) {
    self->struck = *note;
    self->has_struck = true;
  }
  return is_highest;
}

void cq_top_finder_release(cq_top_finder* self, uint8_t channel, uint8_t pitch)
{
  self->held[pitch] &= (uint16_t) ~(1U << channel);
}

int cq_top_finder_held_count(const cq_top_finder* self)
{
  int count = 0;
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    count += self->held[pitch] != 0;
  }
  return count;
}

// Whether the tune's last note goes on sounding over one that is no higher. While the keys are
// still down, their pitches are all that there is to judge by.
static bool is_covered(const cq_top_finder* self, const cq_note* note)
{
  const cq_note* tune = &self->tune;
  if (note->length) {
    const cq_ticks overlap = cq_note_end(tune) - cq_note_start(note);
    return overlap > LEGATO || 2 * overlap >= CQ_MIN(tune->length, note->length);
  }
  const int fall = tune->pitch - note->pitch;
  const bool after_chord = self->last_attack.keys > 1 && self->last_attack.tune;
  if (!self->held[tune->pitch]) {
    // Where the player strikes chords, a key far under the tune is the next chord's bass.
    return after_chord && fall > FIFTH && self->attack.keys <= 2;
  }
  // A key is taken for a legato step of the tune only if no other held key is as near to it.
  for (int other = CQ_MAX(note->pitch - fall, 0); other < tune->pitch; ++other) {
    if (self->held[other] && other != note->pitch) {
      return true;
    }
  }
  return fall > (after_chord || cq_top_finder_held_count(self) > 2 ? THIRD : OCTAVE);
}

cq_tune_news cq_top_finder_decide(cq_top_finder* self)
{
  const cq_note* note = &self->struck;
  const bool has_struck = self->has_struck;
  self->has_struck = false;
  // A note that was written on a later beat may have been played sooner than the tune's last.
  if (!has_struck || (self->tune.length && cq_note_start(note) <= cq_note_start(&self->tune))) {
    return CQ_TUNE_STAYS;
  }
  const bool is_higher = !self->tune.pitch || note->pitch > self->tune.pitch;
  const bool replaces = self->attack.tune;
  if (!is_higher && (replaces || is_covered(self, note))) {
    return CQ_TUNE_STAYS;
  }
  self->tune = *note;
  self->attack.tune = note->pitch;
  return replaces ? CQ_TUNE_IS_HIGHER : CQ_TUNE_MOVES;
}

size_t cq_top_line(const cq_heard* notes, size_t count, cq_heard* line)
{
  cq_top_finder finder = {0};
  size_t written = 0;
  for (size_t i = 0; i < count;) {
    size_t top = i;
    for (const cq_ticks onset = notes[i].note.onset; i < count && notes[i].note.onset == onset;
         ++i) {
      const cq_note* note = &notes[i].note;
      if (!cq_note_is_drum(note) && cq_top_finder_press(&finder, note, !finder.has_struck)) {
        top = i;
      }
    }
    if (cq_top_finder_decide(&finder) == CQ_TUNE_MOVES) {
      if (written) {
        cq_note* last = &line[written - 1].note;
        const cq_ticks room = cq_note_start(&notes[top].note) - cq_note_start(last);
        last->length = (int32_t)CQ_MIN(last->length, room);
      }
      line[written++] = notes[top];
    }
  }
  return written;
}
