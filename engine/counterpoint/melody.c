#include "counterpoint/melody.h"

#include "music/top_line.h"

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

static bool add_other_notes(const cq_heard_piece* piece, cq_melody* melody)
{
  const cq_heard* top = melody->notes;
  for (const cq_heard* heard = piece->notes; heard < piece->notes + piece->count; ++heard) {
    if (top < melody->notes + melody->count && heard->tag == top->tag) {
      ++top;
    } else if (!cq_note_is_drum(&heard->note) &&
               !cq_other_parts_add_note(&melody->others, &heard->note)) {
      return false;
    }
  }
  return true;
}

static bool add_typed_bar(const cq_progression* typed, int64_t number, cq_ticks line,
                          cq_metre metre, cq_other_parts* others)
{
  for (const cq_typed_chord* chord = typed->chords; chord < typed->chords + typed->count; ++chord) {
    const cq_note place = {.onset = line + chord->in_bar,
                           .length = cq_metre_bar(metre) - chord->in_bar,
                           .in_bar = chord->in_bar,
                           .metre = metre};
    if (number >= 0 && chord->bar == number % typed->bars && place.length > 0 &&
        !cq_other_parts_add_chord(others, &place, chord->chord)) {
      return false;
    }
  }
  return true;
}

// Only the bars in which the melody sounds need their chords.
static bool add_typed_chords(const cq_progression* typed, cq_melody* melody)
{
  const cq_note* first = &melody->notes[0].note;
  int64_t number = cq_is_pickup(first) ? -2 : -1; // Of the last bar that has been added
  cq_ticks last_line = first->onset - first->in_bar - 1;
  for (const cq_heard* heard = melody->notes; heard < melody->notes + melody->count; ++heard) {
    const cq_note* note = &heard->note;
    const int32_t bar = cq_metre_bar(note->metre);
    for (cq_ticks line = note->onset - note->in_bar; line < cq_note_end(note); line += bar) {
      if (line > last_line) {
        number += CQ_MAX((line - last_line) / bar, 1);
        last_line = line;
        if (!add_typed_bar(typed, number, line, note->metre, &melody->others)) {
          return false;
        }
      }
    }
  }
  return true;
}

cq_status cq_melody_find(const cq_heard_piece* piece, cq_melody* melody)
{
  *melody = (cq_melody){.notes = calloc(piece->count, sizeof(cq_heard))};
  if (!melody->notes) {
    return CQ_NO_MEMORY;
  }
  melody->count = cq_top_line(piece->notes, piece->count, melody->notes);
  settle_keys(melody, piece->main_key);
  const bool added =
      piece->typed ? add_typed_chords(piece->typed, melody) : add_other_notes(piece, melody);
  return added ? CQ_OK : CQ_NO_MEMORY;
}

void cq_melody_free(cq_melody* melody)
{
  free(melody->others.entries);
  free(melody->notes);
}
