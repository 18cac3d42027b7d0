// Music typed as text, for tests.

#ifndef CQ_TESTS_SUPPORT_MELODY_H
#define CQ_TESTS_SUPPORT_MELODY_H

#include "consequent/music.h"

#include <stddef.h>

// Reads words such as "C4 Eb4/2 D4*1.5 r G3+B3+D4*2": a quarter note, unless multiplied or divided;
// `r` is a rest, and `+` makes a chord, lowest first. It starts on a bar line at 0, at 120 quarters
// a minute, legato, on channel 1 with velocity 80. Returns how many notes it wrote.
size_t melody_read(const char* text, cq_metre metre, cq_note* notes, size_t most);

#endif
