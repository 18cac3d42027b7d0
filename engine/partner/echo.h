// Finds where a phrase came from, by matching its melody against each of the player's voices.

#ifndef CQ_PARTNER_ECHO_H
#define CQ_PARTNER_ECHO_H

#include "consequent/view.h"

// The best stretch of like intervals and rhythm, at any pitch. Of equals, the latest played.
// Only the player's notes before the phrase count. There are at most CQ_MOST_SHOWN_HEARD.
cq_echo cq_find_echo(const cq_heard* heard, size_t count, const cq_shown_phrase* phrase);

#endif
