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
