// How voices sound together and move together: the counts that engine/counterpoint/ makes its
// models from. They are Allan and Williams's chords and transitions, and Herremans, Sörensen and
// Conklin's vertical viewpoint.

#ifndef CQ_MEMORY_VOICINGS_H
#define CQ_MEMORY_VOICINGS_H

#include "consequent/base.h"
#include "consequent/event.h"
#include "music/sonority.h"

typedef struct cq_voicings cq_voicings;

// Sonorities have their roots counted from the tonic. A first index of 2 is major or minor.
typedef struct {
  float tune[2][CQ_SONORITIES][CQ_MEMBERS]; // Which member is on top
  float bass[2][CQ_SONORITIES][CQ_MEMBERS];
  float follows[2][CQ_SONORITIES][CQ_SONORITIES];
  float closes[2][CQ_SONORITIES]; // As a phrase's last chord
  float closing_bass[CQ_MEMBERS];
  float roots[7][7];    // From one root's degree to the next, in either mode
  float cadences[7][7]; // The same, into a phrase's last chord
  float doubled[CQ_MEMBERS];
  float spacing[CQ_LOWER_VOICES][CQ_SPACINGS]; // Semitones below the voice above
  float motion[CQ_LOWER_VOICES][CQ_MOTIONS];   // Semitones, from an octave down
  float dyads[12][12][12]; // The upper voice's interval, the lower's, and the one between them
} cq_voicing_tables;

enum {
  CQ_VOICING_COUNTS = sizeof(cq_voicing_tables) / sizeof(float)
};

typedef union {
  cq_voicing_tables of;
  float all[CQ_VOICING_COUNTS];
} cq_voicing_counts;

// These work as those of every part of a model do: see model.h.
cq_voicings* cq_voicings_new(void);
void cq_voicings_free(cq_voicings* voicings);
cq_status cq_voicings_learn(cq_voicings* voicings, const cq_heard* heard);
cq_status cq_voicings_end_piece(cq_voicings* voicings);
void cq_voicings_write(const cq_voicings* voicings, cq_bytes* bytes);
cq_status cq_voicings_read(cq_voicings* voicings, cq_reader* reader);

// May be NULL while no two notes have sounded together.
const cq_voicing_counts* cq_voicings_counts(const cq_voicings* voicings);

// The degree of a sonority's root, from 0 to 6, for a root counted from the tonic.
static inline int cq_root_degree(int sonority)
{
  return cq_key_step((cq_key){0}, sonority % 12) % 7;
}

#endif
