// Scores for tests of motifs, and the thesis's measures by name.
// Each function ends the program with a message if it fails.

#ifndef CQ_TESTS_SUPPORT_MOTIF_SCORES_H
#define CQ_TESTS_SUPPORT_MOTIF_SCORES_H

#include "motifs/simfinder.h"
#include "tests/support/corpus.h"

#include <math.h>

// The notes are tagged with their places in the file. The caller frees them.
typedef struct {
  cq_written* notes;
  cq_score score;
} owned_score;

// As the command makes it, from the notes alone.
owned_score score_as_heard(const cq_midi_file* file);

// With a corpus's true voices and, for fermatas, its phrase ends. The spelling is still our own.
owned_score score_as_printed(const cq_corpus* corpus, size_t index);

// The same of the chorale "Jesu, meine Freude", BWV 358, with its repeat written out.
owned_score score_of_bwv_358(void);

// From melody_read's texts in 4/4, one for each voice and then NULL.
owned_score score_of_voices(const char* const* voices);
#define VOICES(...) score_of_voices((const char*[]){__VA_ARGS__, NULL})

// The place in a corpus of the piece whose file has this in its name.
size_t piece_named(const cq_corpus* corpus, const char* name);

// A score with its graph. The two are freed together.
typedef struct {
  owned_score owned;
  cq_music_graph* graph;
} graphed_score;

graphed_score* graph_of(owned_score owned, bool partwise, double gamma);
void graphed_score_free(graphed_score* graphed);

// The path of a partwise graph's simple vertices that begins with `first`.
cq_subgraph path_from(uint32_t first, uint32_t count);

// Some voices that wander over a few pitches and lengths, with rests and chords, and so repeat
// themselves by chance.
owned_score score_by_chance(uint64_t seed, uint8_t voices, uint32_t notes);

cq_measure measure_named(const char* name);

// As the thesis tunes the SimFinder: under seqMD_APAL.
double mean_best_size(const graphed_score* graphed, const cq_evolution* evolution, unsigned runs);

#define assert_near(value, expected, slack) assert_true(fabs((value) - (expected)) <= (slack))

#endif
