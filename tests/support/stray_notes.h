// Random notes of every kind that a stage of the listener may be given, for property tests.

#ifndef CQ_TESTS_SUPPORT_STRAY_NOTES_H
#define CQ_TESTS_SUPPORT_STRAY_NOTES_H

#include "consequent/music.h"

#include <stddef.h>

// In order of onset, tagged with their index. Even seeds give music too dense for any queue.
void stray_notes(uint64_t seed, cq_heard* notes, size_t count);

#endif
