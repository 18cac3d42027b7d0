// Finds what repeats in a piece, by S. T. Madsen and M. E. Jørgensen's SimFinder and SimSegmenter
// ("Automatic Discovery of Parallelism and Hierarchy in Music"). docs/internals/motifs.md describes
// them.
//
// Write the piece down as a score (part 1). Then rank its motifs (2), or build its graph and
// segment that into a grammar (3). These allocate and search, so none is for the audio thread. A
// score's notes must outlive all that is made from it.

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

// 2. Motifs, the most salient first

typedef struct {
  uint32_t* notes; // Places in the score, rising
  uint32_t count;
  float bits;    // What is saved by naming the motif instead of writing these notes
  bool reshaped; // Inverted, reversed, augmented or diminished
  // "original", a transformation such as "varied inversion, augmented", or a grammar's measure
  char name[48];
} cq_occurrence;

typedef enum {
  CQ_MOTIF_LINE,    // A melody, in one voice or across several
  CQ_MOTIF_CHORDS,  // Some of the notes of a few chords
  CQ_MOTIF_SECTION, // All that is played for a while
} cq_motif_kind;

typedef struct {
  cq_motif_kind kind;
  float prominence; // Above 1 if it opens the piece or follows a rest
  float salience;
  cq_occurrence* occurrences; // The original, and then the others by time
  size_t count;
  size_t capacity;
} cq_found_motif;

// Starts zeroed, and is to be freed even after a failure.
typedef struct {
  cq_found_motif* motifs;
  size_t count;
  size_t capacity;
  bool failed; // Memory ran out
} cq_motif_list;

void cq_motif_list_free(cq_motif_list* list);

enum {
  CQ_USUAL_RUNS = 2,
  CQ_MOST_MEASURES = 16
};

// How to search. Each field may be zero.
typedef struct {
  uint32_t seed;
  // Called now and then with the steps done, which never fall, out of their total
  void (*progress)(size_t done, size_t total);

  // For ranking
  uint32_t most; // Or 0 for the motifs that matter: 12 at most
  uint32_t runs; // Of the SimFinder, for paths and for chords each

  // For segmenting. The measures are names that cq_is_measure accepts, the strongest first, and
  // they must outlive the graph. With none they are seqDC with DAP, PI, DI, DII and DFI
  const char* measures[CQ_MOST_MEASURES + 1];
  bool genetic;         // Even where exact search is possible
  uint32_t generations; // Of each run of the SimFinder, or 0 for as many as the thesis runs
} cq_motif_search;

cq_status cq_rank_motifs(const cq_score* score, const cq_motif_search* search, cq_motif_list* list);

// 3. The music graph. Its vertices are notes and rests. Segmenting adds productions, which group
// other vertices, and so makes it a grammar. The productions of one non-terminal are the
// occurrences of one motif.

typedef struct cq_music_graph cq_music_graph;

// As the thesis segments its fugue.
#define CQ_USUAL_GAMMA 0.97

// In a partwise graph no edge joins two voices. In any other the notes and rests are numbered in
// order of time. `gamma` is above 0 and up to 1: the lower, the more phrase boundaries count.
// NULL if memory runs out.
cq_music_graph* cq_music_graph_new(const cq_score* score, bool partwise, double gamma);
void cq_music_graph_free(cq_music_graph* graph);

uint32_t cq_vertex_count(const cq_music_graph* graph);

// How two notes or rests differ, with their surroundings, by the measure PLIOS: from 0 to 1.
double cq_vertex_difference(const cq_music_graph* graph, uint32_t a, uint32_t b);

// Whether the thesis has a similarity measure of this name, such as "seqDC_DIALGrp".
bool cq_is_measure(const char* name);

// The SimSegmenter: finds a pattern twice, then its other occurrences from the strongest measure to
// the weakest, substitutes them all, and starts over (section 5.4.1).
cq_status cq_segment(cq_music_graph* graph, const cq_motif_search* search);

// Lists the non-terminals, the one that saves most notes first: up to `most`, or with 0 all.
cq_status cq_list_nonterminals(const cq_music_graph* graph, size_t most, cq_motif_list* list);

typedef struct {
  const cq_written* note; // NULL for a rest or a production
  bool outermost;         // It is a member of the start production
  uint32_t production;    // From 1, or 0 if it is none. The rest is about a production
  uint32_t nonterminal;   // From 1
  const char* measure;    // The strongest under which it matches the non-terminal's first
  const uint32_t* members;
  size_t member_count;
  const uint32_t* context; // The vertices that it touched when it was made, some repeatedly
  size_t context_count;
} cq_grammar_vertex;

cq_grammar_vertex cq_grammar_vertex_at(const cq_music_graph* graph, uint32_t number);

// 4. The player's main motifs, which the partner finds by itself as it listens

typedef struct cq_catalogue cq_catalogue;

// What a note is in a theme that recurs.
typedef struct {
  uint8_t motif; // 1 for the most salient theme, 2 for the next; 0 for a note in none
  bool first;    // Begins an occurrence, which goes on in this note's voice
  bool inverted;
} cq_motif_mark;

#endif
