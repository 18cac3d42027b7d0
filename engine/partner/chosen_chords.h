// Keeps the chords that were chosen in the window or typed, and places them in a turn.

#ifndef CQ_PARTNER_CHOSEN_CHORDS_H
#define CQ_PARTNER_CHOSEN_CHORDS_H

#include "consequent/base.h"
#include "consequent/music.h"

// Adds a chord in place of those that it overlaps, and returns whether anything has changed. An
// invalid chord is ignored. If the list is full, the oldest chord goes.
bool cq_chosen_chords_hear(cq_chosen_chords* list, cq_chosen_chord chosen);

// Moves them onto the notes' timeline, given a turn's first bar line and where the song would have
// begun, or CQ_NOWHERE. Those that are left do not overlap, and come in order.
void cq_chosen_chords_place(const cq_chosen_chords* list, cq_ticks bar_line, cq_ticks song_origin,
                            cq_chosen_chords* placed);

void cq_chosen_chords_write(const cq_chosen_chords* list, cq_bytes* bytes);

// Reads them from the front of a reader. On failure the list stays as it was.
cq_status cq_chosen_chords_read(cq_chosen_chords* list, cq_reader* reader);

#endif
