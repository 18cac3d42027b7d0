// The names of pitches and chords as a key spells them, with real sharps and flats.

#ifndef CQ_UI_SPELLING_H
#define CQ_UI_SPELLING_H

#include "consequent/music.h"
#include "ui/roll/text.h"

cq_string cq_chord_string(cq_chord chord, cq_key key);

// As the root of a chord.
cq_string cq_class_string(int pitch, cq_key key);

// With its octave, as in "B♭4".
cq_string cq_pitch_string(int pitch, cq_key key);

#endif
