// Sets an exercise in one of Fux's species: its mode, its rhythm, and the pitches open to each
// note.

#ifndef CQ_COUNTERPOINT_SPECIES_H
#define CQ_COUNTERPOINT_SPECIES_H

#include "counterpoint/fux.h"
#include "counterpoint/line_problem.h"

enum {
  CQ_MOST_SPECIES_NOTES = 5
};

// The church mode on the last note that holds most of the others.
cq_key cq_cantus_mode(const uint8_t* cantus, size_t bars);

// Writes the notes of the bars, and returns how many. Only the fifth species draws on `random`.
size_t cq_species_rhythm(cq_species species, const uint8_t* cantus, size_t bars, cq_random* random,
                         cq_fux_note* notes);

// For a cantus firmus, each note's `cantus` is the final.
cq_pitch_choices cq_species_choices(const cq_exercise* exercise, size_t note);

#endif
