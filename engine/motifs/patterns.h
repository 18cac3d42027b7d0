// Motifs and their occurrences, as the analyst gets them.

#ifndef CQ_MOTIFS_PATTERNS_H
#define CQ_MOTIFS_PATTERNS_H

#include "motifs/grammar.h"
#include "motifs/viewpoints.h"

typedef enum {
  CQ_SAME_PITCHES,
  CQ_SAME_INTERVALS,
  CQ_SAME_STEPS,
} cq_likeness;

typedef enum {
  CQ_SAME_PACE,
  CQ_AUGMENTED, // Twice as long
  CQ_DIMINISHED,
  CQ_PACES
} cq_pace;

// How an occurrence is made from its motif's first.
typedef struct {
  cq_likeness likeness;
  cq_mirror mirror;
  cq_pace pace;
  bool varied; // Some note is altered, missing or added, as in a fugue's tonal answer
} cq_transformation;

// Writes a name such as "varied inversion, augmented" and returns it.
const char* cq_transformation_name(cq_transformation how, char name[CQ_OCCURRENCE_NAME_SIZE]);

typedef struct {
  cq_range notes;
  uint32_t first; // Its first note
  cq_transformation how;
  uint32_t measure; // If it comes from a grammar, in place of `how`
  float bits;       // What is saved by naming the motif instead of writing these notes
} cq_occurrence;

typedef struct {
  cq_pattern_kind kind;
  cq_range occurrences; // The original, and then the others by time
  float weight;         // Of its bits: above 1 if it stands out
  float salience;
} cq_pattern;

// All zeros is empty. After a failure nothing more is added.
typedef struct {
  cq_pattern* patterns;
  cq_occurrence* occurrences;
  uint32_t* notes; // Places in the score, rising within each occurrence
  size_t count;
  size_t occurrence_count;
  size_t note_count;
  size_t capacities[3];
  cq_status status;
} cq_patterns;

void cq_patterns_free(cq_patterns* list);

// A pattern is built from its notes up: each of these takes what was added since its last call.
void cq_patterns_add_note(cq_patterns* list, uint32_t note);
void cq_patterns_end_occurrence(cq_patterns* list, cq_occurrence occurrence);
// The first occurrence is the original. A pattern that does not recur is dropped.
void cq_patterns_end_pattern(cq_patterns* list, cq_pattern_kind kind, float weight);

// Adds each non-terminal, with its productions as occurrences, the one that saves most notes first.
void cq_patterns_of_grammar(cq_patterns* list, const cq_grammar* grammar, const cq_score* score);

#endif
