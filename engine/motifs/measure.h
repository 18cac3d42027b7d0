// Similarity measures, by the names that Madsen and Jørgensen give them in sections 4.3.3 and 4.4.

#ifndef CQ_MOTIFS_MEASURE_H
#define CQ_MOTIFS_MEASURE_H

#include "motifs/viewpoints.h"

typedef enum {
  CQ_SEQ_DC,
  CQ_SEQ_MD,
  CQ_NON_SEQ_VERTEX,
  CQ_NON_SEQ_EDGE,
  CQ_NON_SEQ_BAG_IR,
  CQ_FAMILIES
} cq_family;

typedef struct {
  cq_family family;
  cq_viewpoint pitch;
  cq_viewpoint length;
  cq_mirror mirror; // For sequential measures
  bool grouping;    // For seqDC and BagIR
} cq_measure;

static inline bool cq_measure_is_sequential(const cq_measure* measure)
{
  return measure->family <= CQ_SEQ_MD;
}

// Reads a name such as seqDC_DIALGrp, seqMD_PILI, nonSeqVertex_PLIOS, nonSeqEdge_PIAL or
// nonSeqBagIR_DI_Grp. A sequential one may end in _Inv (with an interval viewpoint) and _Rev, for
// the inverse and reversed comparators.
bool cq_measure_read(const char* name, cq_measure* measure);

enum {
  CQ_MEASURE_NAME_SIZE = 32
};
const char* cq_measure_name(const cq_measure* measure, char name[CQ_MEASURE_NAME_SIZE]);

// The SimSegmenter accepts no fitness above this.
double cq_measure_limit(const cq_measure* measure);

// The size modifier of seqMD, applied: a good value gets better with size, and a bad one hardly.
double cq_modified_for_size(double value, double size);

#endif
