// The tune of any music: its top voice.

#ifndef CQ_MUSIC_TOP_LINE_H
#define CQ_MUSIC_TOP_LINE_H

#include "consequent/music.h"

#include <stddef.h>

// Of notes by onset, writes those that no higher one sounds over, each ending by the next, and
// returns how many. Drums are left out. `line` may be `notes`.
size_t cq_top_line(const cq_heard* notes, size_t count, cq_heard* line);

#endif
