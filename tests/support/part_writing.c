#include "tests/support/part_writing.h"

#include "consequent/base.h"
#include "midi/added_voices.h"
#include "music/sonority.h"
#include "tests/support/heard_piece.h"

#include <string.h>

enum {
  VOICES = 4
};

static bool is_full(const int pitches[VOICES])
{
  unsigned classes = 0;
  for (size_t voice = 0; voice < VOICES; ++voice) {
    classes |= pitches[voice] ? 1U << (unsigned)(pitches[voice] % 12) : 0;
  }
  const bool diminished_seventh = classes == 0x249 || classes == 0x492 || classes == 0x924;
  return diminished_seventh ||
         (__builtin_popcount(classes) > 2 && cq_sonority_of(classes, 0) != CQ_NO_SONORITY);
}

static size_t lowest_voice(const int pitches[VOICES])
{
  size_t voice = VOICES - 1;
  while (voice && !pitches[voice]) {
    --voice;
  }
  return voice;
}

static bool is_consonant(const int pitches[VOICES])
{
  const size_t lowest = lowest_voice(pitches);
  bool consonant = lowest && cq_is_consonant(pitches[0] - pitches[lowest]);
  for (size_t voice = 1; voice < lowest; ++voice) {
    consonant &= !pitches[voice] || !cq_is_clash(pitches[0] - pitches[voice]);
  }
  return consonant;
}

static void mark_motion(const int last[VOICES], const int now[VOICES], part_marks* marks)
{
  ++marks->chords;
  for (size_t a = 0; a < VOICES; ++a) {
    for (size_t b = a + 1; b < VOICES; ++b) {
      marks->parallels += last[a] && last[b] && now[a] && now[b] &&
                          cq_are_consecutive(last[a], last[b], now[a], now[b]);
    }
  }
  const size_t lowest = lowest_voice(now);
  if (last[0] && now[0] && last[0] != now[0] && last[lowest]) {
    ++marks->tune_moves;
    marks->contrary += (now[0] - last[0]) * (now[lowest] - last[lowest]) < 0;
  }
}

void mark_parts(const cq_midi_note* notes, size_t count, cq_metre metre, part_marks* marks)
{
  // F3 to D5, C3 to A4, and D2 to D4.
  static const int ranges[VOICES][2] = {{0, 127}, {53, 74}, {48, 69}, {38, 62}};
  const cq_ticks beat = cq_metre_beat(metre);
  cq_midi_note held[VOICES] = {0};
  int last[VOICES] = {0};
  size_t next = 0;
  for (cq_ticks now = 0; next < count || held[0].onset + held[0].length > now;) {
    const size_t first = next;
    for (; next < count && notes[next].onset == now; ++next) {
      const cq_midi_note* note = &notes[next];
      held[note->track] = *note;
      marks->notes += note->track > 0;
      marks->out_of_range +=
          note->pitch < ranges[note->track][0] || note->pitch > ranges[note->track][1];
    }
    int pitches[VOICES];
    for (size_t voice = 0; voice < VOICES; ++voice) {
      pitches[voice] = held[voice].onset + held[voice].length > now ? held[voice].pitch : 0;
    }
    if (next > first) {
      mark_motion(last, pitches, marks);
      memcpy(last, pitches, sizeof(last));
    }
    if (now % beat == 0 && pitches[0]) {
      ++marks->beats;
      marks->full_beats += is_full(pitches);
      marks->struck_beats += held[0].onset == now;
      marks->consonant_beats += held[0].onset == now && is_consonant(pitches);
    }
    now = CQ_MIN(cq_floor_to(now, beat) + beat, next < count ? notes[next].onset : INT64_MAX);
  }
}

void mark_accompaniment(const cq_melody* melody, const cq_parts* parts, part_marks* marks)
{
  cq_midi_note* notes = heard_allocate(melody->count + parts->count, sizeof(cq_midi_note));
  for (size_t i = 0, j = 0; i < melody->count || j < parts->count;) {
    cq_midi_note* merged = &notes[i + j];
    const bool tune = j == parts->count || (i < melody->count && melody->notes[i].note.onset <=
                                                                     parts->notes[j].note.onset);
    const uint16_t voice = tune ? 0 : parts->notes[j].voice + 1U;
    const cq_note* note = tune ? &melody->notes[i++].note : &parts->notes[j++].note;
    *merged = (cq_midi_note){
        .onset = note->onset, .length = note->length, .track = voice, .pitch = note->pitch};
  }
  mark_parts(notes, melody->count + parts->count, melody->notes[0].note.metre, marks);
  free(notes);
}

void mark_chorale(const cq_midi_file* file, const uint64_t* seed, part_marks* marks)
{
  cq_heard_piece piece;
  cq_melody melody;
  cq_parts parts;
  if (cq_hear_piece(file, &piece) || cq_melody_find(&piece, &melody) ||
      cq_accompany_chorale(&piece, (cq_layers){0}, seed, &parts)) {
    exit(1);
  }
  mark_accompaniment(&melody, &parts, marks);
  free(parts.notes);
  cq_melody_free(&melody);
  free(piece.notes);
}

void mark_clashes(const cq_midi_file* input, const cq_parts* parts, clash_marks* marks)
{
  const cq_ticks step = CQ_QUARTER / 24;
  const cq_ticks steps = input->end / step + 1;
  uint16_t* classes = heard_allocate((size_t)steps, sizeof *classes);
  for (const cq_midi_note* note = input->notes; note < input->notes + input->note_count; ++note) {
    for (cq_ticks at = note->onset / step;
         note->channel != CQ_DRUM_CHANNEL && at < (note->onset + note->length) / step; ++at) {
      classes[at] |= (uint16_t)(1U << note->pitch % 12U);
    }
  }
  for (size_t i = 0; i < parts->count; ++i) {
    const cq_note* note = &parts->notes[i].note;
    for (cq_ticks at = cq_note_start(note) / step; at < CQ_MIN(cq_note_end(note) / step, steps);
         ++at) {
      bool clashes = false;
      for (int interval = 1; interval < 12; ++interval) {
        clashes |= cq_is_clash(interval) && cq_has_class(classes[at], note->pitch + interval);
      }
      marks->sounding += step;
      marks->clashing += clashes && !cq_has_class(classes[at], note->pitch) ? step : 0;
    }
  }
  free(classes);
}
