// A whole piece as a page of piano roll, broken into lines as a score is.

#ifndef CQ_CLI_ROLL_PAGE_H
#define CQ_CLI_ROLL_PAGE_H

#include "engine/music/note.h"

#include <stddef.h>

// Writes SVG, whole or not at all. Returns NULL, or the cause of failure for people to read.
const char* cq_roll_page_write(const char* path, const char* title, const cq_heard* notes,
                               size_t count);

#endif
