// A piece's motifs, the most salient first. The thesis leaves them unranked; this is our own.
//
// Candidates come from exact search, for melodies (lines.h) and for sections (sections.h), and from
// the SimFinder, for paths across voices and for chords. The most salient is the one whose
// occurrences save the most bits. Its repeats then count as explained, and so on with the rest.

#ifndef CQ_MOTIFS_RANKING_H
#define CQ_MOTIFS_RANKING_H

#include "motifs/patterns.h"
#include "motifs/progress.h"

// The list is to be freed even on failure.
cq_status cq_rank_motifs(const cq_score* score, const cq_ranking* settings, cq_patterns* list);

#endif
