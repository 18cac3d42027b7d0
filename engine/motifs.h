// Motifs for the analyst: a score from what was heard, its motifs by salience, its segmentation
// into a graph grammar, and the self-similarity of its notes.

#ifndef CQ_MOTIFS_H
#define CQ_MOTIFS_H

#include "engine/motifs/ranking.h"
#include "engine/motifs/segmenter.h"

#endif
