// Measures voices that sound together, as a teacher of harmony would mark them.

#ifndef CQ_TESTS_SUPPORT_PART_WRITING_H
#define CQ_TESTS_SUPPORT_PART_WRITING_H

#include "counterpoint/melody.h"
#include "midi/midi_file.h"

// Starts zeroed, and adds up over pieces.
typedef struct {
  size_t notes;
  size_t out_of_range; // Of the three lower voices of four
  size_t beats;        // On which the tune sounds
  size_t full_beats; // With every note of a triad, or a seventh chord's but its fifth, and no other
  size_t chords;     // Onsets in any voice
  size_t parallels;  // Fifths and octaves, for each pair of voices; by contrary motion too
  size_t contrary;   // Of the tune's moves, those that the lowest voice moves against
  size_t tune_moves;
  size_t struck_beats;    // The tune's notes on a beat
  size_t consonant_beats; // Consonant with the lowest voice, and clashing with none
} part_marks;

// Each note's `track` is its voice, from 0 for the tune up to 3. They are in order of onset.
void mark_parts(const cq_midi_note* notes, size_t count, cq_metre metre, part_marks* marks);

// The same, for a melody and the parts that were added to it.
void mark_accompaniment(const cq_melody* melody, const cq_parts* parts, part_marks* marks);

// The same, for the chorale that a file is given.
void mark_chorale(const cq_midi_file* file, const uint64_t* seed, part_marks* marks);

// In ticks, over all the added notes. Starts zeroed, and adds up over pieces.
typedef struct {
  cq_ticks sounding;
  // With a pitch class that the input does not sound then, and a second, seventh or tritone from
  // one that it does
  cq_ticks clashing;
} clash_marks;

void mark_clashes(const cq_midi_file* input, const cq_parts* parts, clash_marks* marks);

#endif
