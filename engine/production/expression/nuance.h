// The last step of composing: pedal, bends, breath, keyswitches and the channels of MPE.
//
// A note may descend from one in another chord, of another length or on another instrument. So its
// curves and its keyswitch are taken from the player's note that is most like it now, which for a
// note that is restated is its own source.

#ifndef CQ_PRODUCTION_EXPRESSION_NUANCE_H
#define CQ_PRODUCTION_EXPRESSION_NUANCE_H

#include "consequent/music.h"

// `past` is the music so far, ours too. `notes` are by onset, and have their chords and their final
// timing. Nothing sounds after `end`.
void cq_add_expression(const cq_heard* past, size_t past_count, cq_heard* notes, size_t count,
                       cq_ticks end);

#endif
