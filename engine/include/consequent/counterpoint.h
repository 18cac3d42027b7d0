// Adds voices to a tune: harmony by Allan and Williams's model of chorales, or counterpoint by
// Fux's rules. docs/internals/counterpoint.md describes them. band.h has the voices for a live
// player.

#ifndef CQ_COUNTERPOINT_H
#define CQ_COUNTERPOINT_H

#include "consequent/base.h"
#include "consequent/event.h"
#include "consequent/memory.h"

#include <stdlib.h>

// 1. Whole pieces. These functions allocate and search.

typedef struct {
  cq_heard* notes; // From cq_analyze, with tags that all differ. At least one is pitched
  size_t count;
  cq_key main_key;
  // Unless NULL, these replace the piece's own chords from its first whole bar, and go round.
  const cq_progression* typed;
} cq_heard_piece;

typedef struct {
  cq_note note;  // It has the tune's channel
  uint8_t voice; // Among the added voices, from 0
} cq_part_note;

// The added notes, by onset. The caller frees `notes`, even after a failure.
typedef struct {
  cq_part_note* notes;
  size_t count;
} cq_parts;

// Writes alto, tenor and bass under the top line, keeping to the chords of the other notes. The
// harmony is the hymns', blended with what `layers` have learnt. A NULL seed gives the likeliest.
cq_status cq_accompany_chorale(const cq_heard_piece* piece, cq_layers layers, const uint64_t* seed,
                               cq_parts* parts);

typedef enum {
  CQ_CANTUS_FIRMUS, // A line by itself
  CQ_FIRST_SPECIES,
  CQ_SECOND_SPECIES,
  CQ_THIRD_SPECIES,
  CQ_FOURTH_SPECIES,
  CQ_FIFTH_SPECIES,
} cq_species;

typedef enum {
  CQ_SIDE_WITH_ROOM, // Above a low tune, and below a high one
  CQ_SIDE_ABOVE,
  CQ_SIDE_BELOW
} cq_side;

// One of Fux's rules, at a note that breaks it.
typedef struct {
  size_t bar;     // From 0
  uint8_t eighth; // Of that bar, from 0
  uint8_t pitch;
  bool strict;      // The line is not legal. Any other rule is a preference
  bool first;       // No earlier note breaks this rule
  const char* name; // Such as "parallel-fifths"
  const char* text; // What the rule asks for, in lower case with no full stop
} cq_broken_rule;

typedef struct {
  cq_species species;
  cq_side side;
  uint64_t seed;
  // Unless NULL, it takes the legal line that is likeliest under the hymns and these layers.
  const cq_layers* learnt;
  // Unless NULL, this is told each rule that the finished line breaks, in the order of the notes.
  void (*report)(const void* handle, const cq_broken_rule* rule);
  const void* handle;
} cq_species_request;

// Writes one voice against the top line, each note of which is a bar of the exercise. If no legal
// line exists, it writes the best that it finds.
cq_status cq_accompany_species(const cq_heard_piece* piece, const cq_species_request* request,
                               cq_parts* parts);

// Writes a line to practise on: a pitch for each of at least 3 bars. `final` is from 12 to 115.
cq_status cq_compose_cantus(uint8_t final, cq_church_mode mode, size_t bars,
                            const cq_species_request* request, uint8_t* pitches);

// 2. What the controls allow

typedef enum {
  CQ_COUNTER_MELODY,
  CQ_THREE_PARTS
} cq_accompaniment;

// No added note lies outside the range, or outside the key's scale.
typedef struct {
  cq_accompaniment kind;
  uint8_t lowest;
  uint8_t highest;
  cq_key key; // If it has no scale, the key is as heard and chromatic notes are allowed
} cq_voicing_limits;

static inline bool cq_limits_allow(const cq_voicing_limits* limits, int pitch)
{
  return pitch > 0 && pitch >= limits->lowest && pitch <= limits->highest &&
         (!limits->key.scale || cq_key_holds(limits->key, pitch));
}

#endif
