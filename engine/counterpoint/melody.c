#include "counterpoint/melody.h"

#include "consequent/analysis.h"
#include "music/top_line.h"

#include <stdlib.h>

// A minor key has its raised sixth and seventh too.
static bool belongs(cq_key key, int pitch)
{
  const int degree = cq_pitch_class(pitch - key.tonic);
  return cq_key_holds(cq_key_of_mode(key.tonic, (cq_church_mode)key.mode), pitch) ||
         (key.minor && (degree == 9 || degree == 11));
}

// The listener hears a change of key only after it has begun. Here a phrase has one key throughout.
static void settle_keys(cq_melody* melody, cq_key main_key)
{
  cq_heard* notes = melody->notes;
  for (size_t first = 0, end = 1; first < melody->count; first = end++) {
    while (end < melody->count && !notes[end].phrase_start) {
      ++end;
    }
    const cq_key heard = notes[end - 1].key;
    int lead = 0;
    for (size_t i = first; i < end; ++i) {
      lead += belongs(heard, notes[i].note.pitch) - belongs(main_key, notes[i].note.pitch);
    }
    const bool rests_on_heard =
        notes[end - 1].note.pitch % 12 == heard.tonic && heard.tonic != main_key.tonic;
    for (size_t i = first; i < end; ++i) {
      notes[i].key = lead + rests_on_heard > 0 ? heard : main_key;
    }
  }
}

// `others` holds all the piece's notes, and is left with the pitched ones that are not the
// melody's.
static void keep_others(cq_melody* melody, size_t count)
{
  const cq_heard* top = melody->notes;
  for (const cq_heard* heard = melody->others; heard < melody->others + count; ++heard) {
    if (top < melody->notes + melody->count && heard->tag == top->tag) {
      ++top;
    } else if (!cq_note_is_drum(&heard->note)) {
      melody->others[melody->other_count++] = *heard;
    }
  }
}

static cq_status find(const cq_played* notes, size_t count, cq_melody* melody)
{
  *melody = (cq_melody){.notes = calloc(count + 1, sizeof(cq_heard)),
                        .others = calloc(count + 1, sizeof(cq_heard))};
  cq_key main_key;
  const cq_status status = melody->notes && melody->others
                               ? cq_analyze(notes, count, melody->others, &main_key)
                               : CQ_NO_MEMORY;
  if (status != CQ_OK) {
    return status;
  }
  melody->count = cq_top_line(melody->others, count, melody->notes);
  settle_keys(melody, main_key);
  keep_others(melody, count);
  return cq_other_parts_make(melody->others, melody->other_count, &melody->other_parts);
}

cq_status cq_melody_find(const cq_played* notes, size_t count, cq_melody** melody)
{
  *melody = malloc(sizeof **melody);
  const cq_status status = *melody ? find(notes, count, *melody) : CQ_NO_MEMORY;
  if (status != CQ_OK) {
    cq_melody_free(*melody);
    *melody = NULL;
  }
  return status;
}

static bool is_pickup(const cq_note* first)
{
  return 8 * first->in_bar >= 3 * cq_metre_bar(first->metre);
}

// Adds a typed chord's tones to the other notes, for a bar that is like a note's.
static bool add_chord(cq_melody* melody, size_t* capacity, const cq_heard* model, cq_ticks bar_line,
                      const cq_typed_chord* typed, int32_t end)
{
  for (int pitch = 48; pitch < 60 && end > typed->in_bar; ++pitch) {
    if (typed->chord.quality != CQ_NO_CHORD && cq_chord_holds(typed->chord, pitch)) {
      cq_heard* others =
          cq_grow(melody->others, capacity, melody->other_count + 1, sizeof(cq_heard));
      if (!others) {
        return false;
      }
      melody->others = others;
      others[melody->other_count++] = (cq_heard){.note = {.onset = bar_line + typed->in_bar,
                                                          .length = end - typed->in_bar,
                                                          .in_bar = typed->in_bar,
                                                          .tempo = model->note.tempo,
                                                          .metre = model->note.metre,
                                                          .pitch = (uint8_t)pitch},
                                                 .key = model->key};
    }
  }
  return true;
}

cq_status cq_melody_set_chords(cq_melody* melody, const cq_progression* typed)
{
  size_t capacity = melody->other_count;
  melody->other_count = 0;
  cq_ticks bar_line = INT64_MIN;
  int64_t number = -is_pickup(&melody->notes[0].note);
  // Only the bars in which the melody sounds need their chords.
  for (const cq_heard* heard = melody->notes; heard < melody->notes + melody->count; ++heard) {
    const int32_t bar = cq_metre_bar(heard->note.metre);
    for (cq_ticks line = heard->note.onset - heard->note.in_bar; line < cq_note_end(&heard->note);
         line += bar) {
      if (line <= bar_line) {
        continue;
      }
      number += bar_line == INT64_MIN ? 0 : CQ_MAX((line - bar_line) / bar, 1);
      bar_line = line;
      for (const cq_typed_chord* chord = typed->chords; chord < typed->chords + typed->count;
           ++chord) {
        const bool is_last =
            chord + 1 == typed->chords + typed->count || chord[1].bar != chord->bar;
        if (number >= 0 && chord->bar == number % typed->bars &&
            !add_chord(melody, &capacity, heard, line, chord,
                       is_last ? bar : CQ_MIN(chord[1].in_bar, bar))) {
          return CQ_NO_MEMORY;
        }
      }
    }
  }
  free(melody->other_parts.changes);
  return cq_other_parts_make(melody->others, melody->other_count, &melody->other_parts);
}

size_t cq_melody_count(const cq_melody* melody)
{
  return melody->count;
}

void cq_melody_free(cq_melody* melody)
{
  if (!melody) {
    return;
  }
  free(melody->other_parts.changes);
  free(melody->others);
  free(melody->notes);
  free(melody);
}
