#include "tests/support/segments.h"

#include "consequent/base.h"
#include "memory/cueing/cueing_graph.h"
#include "midi/transcribe.h"
#include "perception/listener.h"
#include "tests/support/melody.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_TYPED = 256
};

static segmented_piece with_room(size_t count)
{
  const segmented_piece piece = {calloc(count + 1, sizeof(cq_heard)), 0};
  if (!piece.notes) {
    abort();
  }
  return piece;
}

segmented_piece segments_read(const char* text, cq_key key)
{
  segmented_piece piece = with_room(MOST_TYPED);
  char typed[8 * MOST_TYPED] = "";
  cq_note notes[MOST_TYPED];
  for (size_t i = 0; i <= strlen(text) && i + 1 < sizeof typed; ++i) {
    if (text[i] && text[i] != ',') {
      typed[i] = text[i];
      continue;
    }
    const size_t count = melody_read(typed, (cq_metre){4, 4}, notes, MOST_TYPED);
    bool starts = true;
    for (; piece.count < count; ++piece.count) {
      const cq_note* note = &notes[piece.count];
      const bool under = piece.count + 1 < count && note[1].onset == note->onset;
      piece.notes[piece.count] = (cq_heard){.note = *note,
                                            .key = key,
                                            .voice_start = piece.count == 0,
                                            .under_chord = under,
                                            .segment_start = starts && !under};
      starts = starts && under;
    }
    typed[i] = ' ';
  }
  return piece;
}

segmented_piece segments_of_mozart(void)
{
  return segments_read("r*3 Eb5/2 D5/2 D5, Eb5/2 D5/2 D5, Eb5/2 D5/2 D5 Bb5 r,"
                       "Bb5/2 A5/2 G5, G5/2 F5/2 Eb5, Eb5/2 D5/2 C5 C5 r,"
                       "D5/2 C5/2 C5, D5/2 C5/2 C5, D5/2 C5/2 C5 A5 r,"
                       "A5/2 G5/2 F#5, F#5/2 Eb5/2 D5, D5/2 C5/2 Bb4 Bb4",
                       cq_key_of_mode(7, CQ_AEOLIAN));
}

segmented_piece segments_hear(const cq_corpus* corpus, size_t index)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_played* played = cq_transcribe(&file);
  cq_listener* listener = cq_listener_new();
  if (!played || !listener) {
    abort();
  }
  segmented_piece piece = with_room(file.note_count);
  for (size_t i = 0; i <= file.note_count; ++i) {
    if (i < file.note_count) {
      cq_listener_hear(listener, &played[i].note, played[i].tag, NULL);
    } else {
      cq_listener_flush(listener, NULL);
    }
    while (cq_listener_next(listener, &piece.notes[piece.count])) {
      ++piece.count;
    }
  }
  cq_listener_free(listener);
  free(played);
  cq_midi_file_free(&file);
  return piece;
}

segmented_piece segments_jumble(uint64_t seed, size_t count)
{
  static const cq_ticks waits[] = {0, 0, 240, 480, 480, 960, 320, 1, 100 * CQ_QUARTER};
  static const cq_metre metres[] = {{4, 4}, {6, 8}, {3, 2}, {6, 1}, {1, 64}};
  cq_random random = {cq_mix(seed, 0)};
  segmented_piece piece = with_room(count);
  const cq_metre metre = metres[seed % 5];
  const size_t range = seed % 2 ? CQ_PITCHES : 5;
  for (cq_ticks onset = 0; piece.count < count; onset += waits[cq_random_below(&random, 9)]) {
    const uint8_t voice = (uint8_t)cq_random_below(&random, seed % 3 ? 3 : CQ_MOST_VOICES);
    const size_t kind = cq_random_below(&random, 40);
    piece.notes[piece.count++] = (cq_heard){
        .note = {.onset = onset,
                 .length = 1,
                 .in_bar = (int32_t)(onset % cq_metre_bar(metre)),
                 .tempo = seed % 4 ? CQ_DEFAULT_TEMPO : CQ_FASTEST_TEMPO,
                 .metre = metre,
                 .channel = voice == 2 ? CQ_DRUM_CHANNEL : 0,
                 .kind = voice == 2 ? CQ_NOTE_DRUM : CQ_NOTE_PITCHED,
                 .pitch = (uint8_t)cq_random_below(&random, range),
                 .velocity = 80},
        .key = kind % 7 ? cq_key_of_mode((uint8_t)(seed % 12), CQ_DORIAN) : (cq_key){0},
        .voice = voice,
        .voice_start = kind == 0,
        .phrase_start = kind < 2,
        .segment_start = kind<9, .under_chord = kind> 33,
    };
  }
  return piece;
}

void segments_learn(cq_cueing* cueing, segmented_piece piece)
{
  for (size_t i = 0; i < piece.count; ++i) {
    if (cq_cueing_learn(cueing, &piece.notes[i])) {
      abort();
    }
  }
  if (cq_cueing_end_piece(cueing)) {
    abort();
  }
}

unsigned segments_converge(cq_cueing* cueing, segmented_piece piece, unsigned most)
{
  const cq_graph* graph = cq_cueing_graph(cueing);
  unsigned passes = 0;
  for (; passes < most; ++passes) {
    const size_t size = graph->node_count + graph->arc_count;
    segments_learn(cueing, piece);
    if (graph->node_count + graph->arc_count == size) {
      break;
    }
  }
  return passes;
}
