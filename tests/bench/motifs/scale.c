// How time grows with the notes, in the three kinds of music that cost the search most.

#include "tests/bench/motifs/motifs.h"

#include "tests/support/heard_piece.h"
#include "tests/support/require.h"

#include <time.h>

typedef enum {
  DENSE,    // Four pitches at random on each sixteenth, so that almost any line can be traced
  CLUSTERS, // Of a thousand notes
  VAMP,     // With a slip now and then, so that every bar is nearly every other
  KINDS
} kind;

static cq_midi_note note_of(kind music, size_t index, cq_random* random)
{
  static const int triad[] = {48, 55, 64};
  static const int roots[] = {0, 0, 5, 5, 7, 7, 2, 0};
  cq_midi_note note = {.length = CQ_QUARTER / 2, .velocity = 80};
  if (music == VAMP) {
    note.onset = (cq_ticks)(index / 3) * CQ_QUARTER / 2;
    note.pitch = (uint8_t)(triad[index % 3] + roots[index / 3 % 8] + !cq_random_below(random, 32));
  } else {
    note.onset = music == DENSE ? (cq_ticks)(index / 4) * CQ_QUARTER / 4
                                : (cq_ticks)(index / 1000) * CQ_QUARTER;
    note.pitch = (uint8_t)(36 + cq_random_below(random, 60));
    note.channel = (uint8_t)(music == DENSE ? 0 : index % CQ_DRUM_CHANNEL);
  }
  return note;
}

void bench_scale(void)
{
  static const char* const names[KINDS] = {"dense", "clusters", "vamp"};
  puts("music\tnotes\tseconds to hear and rank\tseconds to segment");
  for (kind music = 0; music < KINDS; ++music) {
    for (size_t count = 20000; count <= 80000; count *= 4) {
      cq_random random = {0};
      cq_midi_timing timing = {.tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};
      const cq_midi_file file = {.notes = heard_allocate(count, sizeof(cq_midi_note)),
                                 .note_count = count,
                                 .timings = &timing,
                                 .timing_count = 1};
      for (size_t i = 0; i < count; ++i) {
        file.notes[i] = note_of(music, i, &random);
      }
      ranked_piece piece = rank_piece(&file);
      const clock_t start = clock();
      cq_music_graph* graph = cq_music_graph_new(&piece.heard.score, true, CQ_USUAL_GAMMA);
      require_memory(graph && cq_segment(graph, &(cq_motif_search){0}) == CQ_OK);
      printf("%s\t%zu\t%.1f\t%.1f\n", names[music], count, piece.seconds,
             (double)(clock() - start) / CLOCKS_PER_SEC);
      cq_music_graph_free(graph);
      ranked_piece_free(&piece);
      free(file.notes);
    }
  }
}
