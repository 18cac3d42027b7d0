#include "tests/support/heard_piece.h"

#include "consequent/analysis.h"
#include "consequent/base.h"
#include "midi/transcribe.h"
#include "tests/support/require.h"

#include <stdlib.h>
#include <string.h>

void* heard_allocate(size_t count, size_t size)
{
  void* items = calloc(count + 1, size);
  require_memory(items);
  return items;
}

static void perform(cq_played* notes, size_t count, heard_touch touch, uint64_t seed)
{
  static const struct {
    float shortest;
    float longest;
    float tempo;
  } touches[TOUCHES] = {{1, 1, 1},           {0.35F, 0.6F, 1}, {1, 1.15F, 1}, {0.7F, 1.05F, 0.65F},
                        {0.7F, 1.05F, 1.6F}, {1, 1, 1}};
  cq_random random = {seed};
  for (size_t i = 0; i < count; ++i) {
    cq_note* note = &notes[i].note;
    const float range = touches[touch].longest - touches[touch].shortest;
    const float share = touches[touch].shortest + range * (float)cq_random_unit(&random);
    if (touch == TOUCH_LEGATO && i + 1 < count) {
      const cq_ticks rest = notes[i + 1].note.onset - cq_note_end(note);
      note->length += rest > 0 && rest <= CQ_QUARTER / 2 ? (int32_t)rest : 0;
    }
    note->length = 1 + (int32_t)((float)(note->length - 1) * share);
    note->tempo *= touches[touch].tempo;
    notes[i].seconds /= touches[touch].tempo;
    if (touch == TOUCH_SLOW || touch == TOUCH_FAST) {
      note->deviation +=
          (int32_t)(0.025 * cq_random_normal(&random) / cq_seconds_per_tick(note->tempo));
    } else if (touch == TOUCH_WRONG_BARS) {
      note->metre = (cq_metre){4, 4};
      note->in_bar = (int32_t)((note->onset + (cq_ticks)(cq_mix(0, seed) % 4) * CQ_QUARTER) %
                               cq_metre_bar(note->metre));
    }
  }
}

heard_piece heard_piece_read(const cq_corpus* corpus, size_t index, bool with_truth,
                             heard_touch touch)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_played* played = cq_transcribe(&file);
  require_memory(played);
  for (size_t i = 0; touch == TOUCH_NO_PEDAL && i < file.note_count; ++i) {
    played[i].note.sustain = 0;
  }
  perform(played, file.note_count, touch == TOUCH_NO_PEDAL ? TOUCH_AS_WRITTEN : touch, index);
  heard_piece piece = {.notes = heard_allocate(file.note_count, sizeof(cq_heard)),
                       .count = file.note_count};
  require_memory(cq_analyze(played, piece.count, piece.notes, &piece.main_key) == CQ_OK);
  if (with_truth) {
    cq_truth* truth = cq_corpus_truth(corpus, index, &file);
    piece.truth = heard_allocate(piece.count, sizeof(cq_truth));
    for (size_t i = 0; i < piece.count; ++i) {
      piece.truth[i] = truth[piece.notes[i].tag];
    }
    free(truth);
  }
  free(played);
  cq_midi_file_free(&file);
  return piece;
}

void heard_piece_free(heard_piece* piece)
{
  free(piece->notes);
  free(piece->truth);
}

void heard_change_mode(cq_heard* notes, size_t count, int tonic, cq_church_mode mode)
{
  const cq_key key = cq_key_of_mode((uint8_t)tonic, mode);
  for (size_t i = 0; i < count; ++i) {
    notes[i].note.pitch = (uint8_t)cq_key_pitch(key, cq_key_step(key, notes[i].note.pitch));
    notes[i].chord = (cq_chord){0};
  }
}

int heard_key_number(cq_key key)
{
  return key.tonic + 12 * key.minor;
}

int heard_key_named(const char* name)
{
  static const char letters[] = "C D EF G A B";
  const char* letter = name[0] >= 'A' ? strchr(letters, name[0]) : NULL;
  if (!letter) {
    return -1;
  }
  const int tonic = (int)(letter - letters) + 12 + (name[1] == '#') - (name[1] == 'b');
  return tonic % 12 + (strstr(name, "minor") ? 12 : 0);
}
