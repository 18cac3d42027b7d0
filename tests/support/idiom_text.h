// Reads the progressions, figures and tunes that we wrote for a style, from presets/idioms/.
// Each function ends the program with a message if the text is wrong.

#ifndef CQ_TESTS_SUPPORT_IDIOM_TEXT_H
#define CQ_TESTS_SUPPORT_IDIOM_TEXT_H

#include "memory/model.h"

// Adds the tunes, each over its chords and in as many keys as a style needs to keep it.
void idiom_add_tunes(const char* name, cq_journal* journal);

// Adds the progressions and figures to a style's.
void idiom_add_bars(const char* name, cq_model* style);

#endif
