#include "tests/support/rendition_parts.h"

#include "midi/transcribe.h"
#include "tests/support/heard_piece.h"

#include <math.h>

static int by_onset_and_pitch(const void* a, const void* b)
{
  const cq_midi_note* one = a;
  const cq_midi_note* other = b;
  if (one->onset != other->onset) {
    return one->onset < other->onset ? -1 : 1;
  }
  return one->pitch != other->pitch ? one->pitch - other->pitch
                                    : (int)(one->length - other->length);
}

// The second eighth of each quarter comes late by a share of the quarter.
static double swung(cq_ticks time, double swing)
{
  const double within = (double)(time % CQ_QUARTER) / CQ_QUARTER;
  return (double)time + CQ_QUARTER * swing * 2 * CQ_MIN(within, 1 - within);
}

// Adds swing, and the errors of each hand and of each finger.
static void loosen(rendition_score* score, double tempo, double swing)
{
  const double error = any_from(score, 4, 20) / 1000.0 / cq_seconds_per_tick(tempo);
  double of_hand = 0;
  for (size_t i = 0, group = 0; i < score->count; ++i) {
    cq_midi_note* note = &score->notes[i];
    if (i == 0 || note->onset != score->notes[group].file_onset) {
      group = i;
      of_hand = error * cq_random_normal(&score->random);
    }
    note->file_onset = note->onset;
    const double start =
        swung(note->onset, swing) + of_hand + 0.6 * error * cq_random_normal(&score->random);
    const double end =
        swung(note->onset + note->length, swing) + 1.5 * error * cq_random_normal(&score->random);
    note->onset = CQ_MAX(llround(start), 0);
    note->length = CQ_MAX(llround(end) - note->onset, CQ_QUARTER / 16);
    note->velocity = (uint8_t)any_from(score, 55, 95);
  }
}

// A key that is struck again comes up first, and two hands on one key strike it once.
static void share_keys(rendition_score* score)
{
  cq_midi_note* last[CQ_PITCHES] = {0};
  size_t kept = 0;
  for (size_t i = 0; i < score->count; ++i) {
    const cq_midi_note note = score->notes[i];
    cq_midi_note* before = last[note.pitch];
    if (before && note.onset - before->onset < CQ_QUARTER / 8) {
      continue;
    }
    if (before) {
      before->length = CQ_MIN(before->length, note.onset - before->onset - 1);
    }
    last[note.pitch] = &score->notes[kept];
    score->notes[kept++] = note;
  }
  score->count = kept;
}

static rendition write_down(rendition_score* score, double tempo)
{
  cq_midi_timing timing = {.tempo = tempo, .metre = score->sheet->metre};
  const cq_midi_file file = {.notes = score->notes,
                             .note_count = score->count,
                             .timings = &timing,
                             .timing_count = 1,
                             .end = score->end};
  cq_played* played = cq_transcribe(&file);
  require_memory(played);
  const rendition made = {heard_allocate(score->count, sizeof(cq_note)), score->count};
  for (size_t i = 0; i < made.count; ++i) {
    made.notes[i] = played[i].note;
  }
  free(played);
  return made;
}

// The pedal is changed with each chord and each bar.
static void add_pedal(const rendition_score* score, rendition made)
{
  for (cq_note* note = made.notes; note < made.notes + made.count; ++note) {
    const cq_ticks end = cq_note_end(note);
    const sheet_chord* chord = sheet_at(score->sheet, end);
    const cq_ticks lifted = CQ_MIN(chord ? chord->end : end, cq_ceil_to(end, score->bar));
    note->sustain = chord && chord->start <= note->onset ? (uint16_t)(lifted - end) : 0;
  }
}

rendition rendition_play(const chord_sheet* sheet, rendition_texture texture, bool with_tune,
                         uint64_t seed)
{
  rendition_score score = {.sheet = sheet,
                           .random = {cq_mix(seed, texture)},
                           .step = cq_metre_chord_step(sheet->metre),
                           .bar = cq_metre_bar(sheet->metre),
                           .end = sheet->chords[sheet->count - 1].end};
  const bool broken = texture == TEXTURE_ARPEGGIO || texture == TEXTURE_RIFF;
  const double tempo = any_from(&score, 60, broken ? 150 : 200);
  const double swing = score.step == CQ_QUARTER && !broken && by_chance(&score, 0.6)
                           ? any_from(&score, 8, 18) / 100.0
                           : 0.0;
  const int above = texture == TEXTURE_NONE ? any_from(&score, 52, 66)
                                            : rendition_add_accompaniment(&score, texture);
  if (with_tune) {
    rendition_add_tune(&score, above);
  }
  if (score.count == 0) {
    return (rendition){0};
  }
  qsort(score.notes, score.count, sizeof *score.notes, by_onset_and_pitch);
  loosen(&score, tempo, swing);
  qsort(score.notes, score.count, sizeof *score.notes, by_onset_and_pitch);
  share_keys(&score);
  const rendition made = write_down(&score, tempo);
  if (texture <= TEXTURE_ARPEGGIO && by_chance(&score, 0.25)) {
    add_pedal(&score, made);
  }
  free(score.notes);
  return made;
}
