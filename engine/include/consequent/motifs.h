// Motifs for the analyst: a score from what was heard, its motifs by salience, its segmentation
// into a graph grammar, and the self-similarity of its notes.

#ifndef CQ_MOTIFS_H
#define CQ_MOTIFS_H

#include "motifs/ranking.h"
#include "motifs/segmenter.h"

#endif
