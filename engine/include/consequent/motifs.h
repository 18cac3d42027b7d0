// Finds what repeats in a piece, by S. T. Madsen and M. E. Jørgensen's SimFinder and SimSegmenter
// ("Automatic Discovery of Parallelism and Hierarchy in Music"). docs/internals/motifs.md describes
// them.
//
// Write the piece down as a score (part 1). Then rank its motifs (2), segment it into a graph
// grammar (3), or compare each of its notes with every other (4). These allocate and search, so
// none is for the audio thread. A score's notes must outlive all that is made from it, and a
// function that makes an object gives NULL on failure.

#ifndef CQ_MOTIFS_H
#define CQ_MOTIFS_H

#include "consequent/base.h"
#include "consequent/music.h"

// 1. Scores: notes with voices, written lengths, spelling and fermatas. From MIDI all four are
// estimated.

typedef struct {
  cq_ticks onset;
  int32_t deviation; // As played
  int32_t length;    // Above 0
  uint32_t tag;      // The caller's own
  uint32_t depth;    // How many notes of its voice are struck with it, above it
  int16_t step;      // Its line or space: 7 to an octave, middle C being 35
  uint8_t pitch;
  uint8_t voice; // Below CQ_MOST_VOICES
  bool fermata;
} cq_written;

typedef struct {
  const cq_written* notes; // By onset, then pitch
  size_t count;
} cq_score;

// Writes down all but the drums, into room for `count` notes. The last note of a phrase gets a
// fermata, and a silence too short to be a rest counts toward the note before it.
cq_score cq_score_of_heard(const cq_heard* heard, size_t count, cq_written* notes);

// Sorts notes that are written down already, and sets their depths.
cq_score cq_score_of_written(cq_written* notes, size_t count);

// Called now and then in a long search with the steps done, which never fall, out of their total.
typedef void cq_progress(size_t done, size_t total);

// 2. Motifs, the most salient first

typedef struct cq_motifs cq_motifs;

typedef struct {
  size_t most;   // Or 0 for those that matter: 12 at most
  uint32_t runs; // Of the SimFinder, for paths and for chords each
  uint64_t seed;
  cq_progress* progress; // May be NULL
} cq_ranking;

enum {
  CQ_USUAL_RUNS = 2
};

cq_status cq_motifs_rank(const cq_score* score, const cq_ranking* settings, cq_motifs** motifs);
void cq_motifs_free(cq_motifs* motifs);

typedef enum {
  CQ_PATTERN_LINE,    // A melody, in one voice or across several
  CQ_PATTERN_CHORDS,  // Some of the notes of a few chords
  CQ_PATTERN_SECTION, // All that is played for a while
} cq_pattern_kind;

typedef struct {
  cq_pattern_kind kind;
  float salience;
  size_t occurrences; // The original, and then the others by time
} cq_found_motif;

size_t cq_motif_count(const cq_motifs* motifs);
cq_found_motif cq_motif_at(const cq_motifs* motifs, size_t motif);

enum {
  CQ_OCCURRENCE_NAME_SIZE = 48
};

typedef struct {
  const uint32_t* notes; // Places in the score, rising
  size_t count;
  bool reshaped; // Inverted, reversed, augmented or diminished
  // "original", a transformation such as "varied inversion, augmented", or a grammar's measure
  char name[CQ_OCCURRENCE_NAME_SIZE];
} cq_found_occurrence;

cq_found_occurrence cq_motif_occurrence(const cq_motifs* motifs, size_t motif, size_t occurrence);

// 3. The graph grammar. Its vertices are notes, rests, and productions, which group other vertices.
// The productions of one non-terminal are the occurrences of one motif.

typedef struct cq_motif_grammar cq_motif_grammar;

enum {
  CQ_MOST_MEASURES = 16
};

// As the thesis segments its fugue.
#define CQ_USUAL_GAMMA 0.97

typedef struct {
  const char* measures[CQ_MOST_MEASURES]; // By name, the strongest first
  uint32_t measure_count;                 // Or 0 for seqDC with DAP, PI, DI, DII and DFI
  double gamma; // Above 0 and up to 1. The lower, the more grouping counts
  bool across_voices;
  bool genetic;         // Even where exact search is possible
  uint32_t generations; // Of each run of the SimFinder, or 0 for as many as the thesis runs
  uint64_t seed;
  cq_progress* progress; // May be NULL
} cq_grammar_request;

// Whether the thesis has a similarity measure of this name, such as "seqDC_DIALGrp".
bool cq_is_measure(const char* name);

cq_status cq_motif_grammar_find(const cq_score* score, const cq_grammar_request* request,
                                cq_motif_grammar** grammar);
void cq_motif_grammar_free(cq_motif_grammar* grammar);

// Lists the non-terminals, the one that saves most notes first: up to `most`, or with 0 all. The
// grammar must outlive the list.
cq_status cq_motifs_of_grammar(const cq_motif_grammar* grammar, size_t most, cq_motifs** motifs);

typedef struct {
  const uint32_t* numbers;
  size_t count;
} cq_vertex_list;

typedef struct {
  const cq_written* note; // NULL for a rest or a production
  bool outermost;         // It is a member of the start production
  uint32_t production;    // From 1, or 0 if it is none. The rest is about a production
  uint32_t nonterminal;   // From 1
  cq_vertex_list members;
  cq_vertex_list context;                // The vertices that it touched when it was made
  char measure[CQ_OCCURRENCE_NAME_SIZE]; // Under which it matches the non-terminal's first
} cq_grammar_vertex;

uint32_t cq_grammar_vertex_count(const cq_motif_grammar* grammar);
cq_grammar_vertex cq_grammar_vertex_at(const cq_motif_grammar* grammar, uint32_t number);

// 4. Self-similarity: the score's notes and rests, in order of time

typedef struct cq_similarity cq_similarity;

cq_similarity* cq_similarity_new(const cq_score* score);
void cq_similarity_free(cq_similarity* similarity);
uint32_t cq_similarity_size(const cq_similarity* similarity);

// How two of them differ, with their surroundings, by the thesis's measure PLIOS: from 0 to 1.
double cq_similarity_difference(const cq_similarity* similarity, uint32_t a, uint32_t b);

// 5. The player's main motifs, which the partner finds by itself as it listens

typedef struct cq_catalogue cq_catalogue;

// What a note is in a theme that recurs.
typedef struct {
  uint8_t motif; // 1 for the most salient theme, 2 for the next; 0 for a note in none
  bool first;    // Begins an occurrence, which goes on in this note's voice
  bool inverted;
} cq_motif_mark;

#endif
