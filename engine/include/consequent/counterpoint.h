// Adds voices to a melody: counterpoint by Fux's rules, or harmony by Allan and Williams's model of
// chorales. docs/internals/counterpoint.md describes both.
//
// For a whole piece, find its melody with cq_melody_find, and pass that to cq_accompany_chorale or
// cq_accompany_species. These allocate and search.
//
// For live playing, the partner sends tables of replies (see partner.h), and the audio thread looks
// each note up in the latest one with cq_replies_look_up.

#ifndef CQ_COUNTERPOINT_H
#define CQ_COUNTERPOINT_H

#include "consequent/base.h"
#include "consequent/event.h"
#include "consequent/memory.h"

#include <stdlib.h>

// 1. Whole pieces

// A piece's top line, with its keys and phrases, and the other notes that sound with it.
typedef struct cq_melody cq_melody;

// Listens to a piece. No two notes may have the same tag. `melody` is NULL on failure.
cq_status cq_melody_find(const cq_played* notes, size_t count, cq_melody** melody);
void cq_melody_free(cq_melody* melody);

// Puts typed chords in place of the piece's other notes, from the first whole bar of a melody that
// has notes. They are repeated as needed.
cq_status cq_melody_set_chords(cq_melody* melody, const cq_progression* typed);

// How many notes it has: none if the piece has only drums.
size_t cq_melody_count(const cq_melody* melody);

typedef struct {
  cq_note note;  // It has the melody's channel and velocity
  uint8_t voice; // Among the added voices, from 0 for the highest
} cq_part_note;

// The added notes, by onset. The caller frees `notes`, even after a failure.
typedef struct {
  cq_part_note* notes;
  size_t count;
} cq_parts;

// Writes alto, tenor and bass, which keep to the chords of the piece's other notes. The harmony is
// that of the hymns, blended with what `layers` have learnt. With a NULL seed it is the likeliest.
cq_status cq_accompany_chorale(const cq_melody* melody, cq_layers layers, const uint64_t* seed,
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
  CQ_SIDE_WITH_ROOM, // Above a low melody, and below a high one
  CQ_SIDE_ABOVE,
  CQ_SIDE_BELOW
} cq_side;

typedef struct {
  cq_species species; // From the first to the fifth
  cq_side side;
  uint64_t seed;
  // If not NULL, it takes the legal line that is likeliest under the hymns and these layers.
  const cq_layers* learnt;
} cq_species_request;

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

// In the order of the notes. The caller frees `items`, even after a failure.
typedef struct {
  cq_broken_rule* items;
  size_t count;
} cq_broken_rules;

// Writes one voice against a melody of at least one note. Each of the melody's notes is a bar of
// the exercise. If no legal line exists, it writes the best that it finds.
cq_status cq_accompany_species(const cq_melody* melody, const cq_species_request* request,
                               cq_parts* parts, cq_broken_rules* broken);

// Writes a line to practise on, one pitch for each of at least 3 bars. `final` is its last pitch,
// from 12 to 115.
cq_status cq_compose_cantus(uint8_t final, cq_church_mode mode, size_t bars, uint64_t seed,
                            uint8_t* pitches, cq_broken_rules* broken);

// 2. Live replies. All of this is for the audio thread: it is quick, and allocates nothing.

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

// The pitches that sound with one note of the tune. A counter-melody is a bass alone.
typedef struct {
  uint8_t pitches[CQ_LOWER_VOICES]; // 0 for a voice that is silent
  uint8_t sonority;                 // The engine's number for the chord
  uint16_t cost;                    // The engine's measure of how unlikely it is
} cq_voiced_chord;

cq_voiced_chord cq_silent_voicing(void);

// Whether a note of the tune would be a dissonance over a voicing, or take one of its keys.
bool cq_voicing_clashes(const cq_voiced_chord* voicing, int tune);

// How the tune moves from one voicing to the next.
typedef struct {
  uint8_t from;    // Its pitch when the present voicing was struck
  uint8_t through; // Its last pitch before `to`
  uint8_t to;
  bool accented; // A new harmony is due
} cq_tune_move;

// What the player is doing when a reply is wanted. In a set of classes, bit n is pitch class n.
typedef struct {
  cq_voicing_limits limits; // They may be newer than the table
  cq_tune_move tune;
  cq_voiced_chord present; // Our last reply
  cq_voiced_chord earlier; // The one before that
  uint16_t played_classes; // All that the player has used
  uint16_t held_classes;   // The chord that the player holds, with the tune's note, or 0
  cq_chord chord;          // The reply keeps to this, unless it is none
  bool held[CQ_PITCHES];   // The keys that are down
} cq_reply_context;

enum {
  CQ_REPLY_TABLE_BYTES = 45 << 10
};

// For each pitch that the player may strike, the voicings that could meet it. It holds no pointers,
// so it may be copied through a ring buffer. All zeros is a table that knows no key, and replies
// with plain consonances.
typedef struct {
  double made_seconds; // As with a cue, it comes into force CQ_LEAD_SECONDS later
  cq_chord_forecast forecast;
  unsigned char table[CQ_REPLY_TABLE_BYTES]; // Only the engine reads this
} cq_replies;

// Goes back to plain consonances.
void cq_replies_clear(cq_replies* replies);

// The best voicing for the tune's new note, `context->tune.to`.
cq_voiced_chord cq_replies_look_up(const cq_replies* replies, const cq_reply_context* context);

#endif
