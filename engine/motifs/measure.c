#include "motifs/measure.h"

#include <stdio.h>
#include <string.h>

static const double FLATTENING = 40; // The thesis's phi

static const struct {
  const char* prefix;
  double limit;
} FAMILIES[CQ_FAMILIES] = {{"seqDC_", 2.0},
                           {"seqMD_", 0.0001},
                           {"nonSeqVertex_PLIOS", 0.05},
                           {"nonSeqEdge_", 0.06},
                           {"nonSeqBagIR_", 1.7}};

static const char* const VIEWPOINTS[CQ_VIEWPOINTS] = {"AP",  "PS",  "DAP", "PI", "PC", "DI",
                                                      "DFI", "DII", "AL",  "LI", "LC"};

const char* cq_measure_name(const cq_measure* measure, char name[CQ_MEASURE_NAME_SIZE])
{
  const bool vertex = measure->family == CQ_NON_SEQ_VERTEX;
  const bool bags = measure->family == CQ_NON_SEQ_BAG_IR;
  const char* grouping = bags ? "_Grp" : "Grp";
  snprintf(name, CQ_MEASURE_NAME_SIZE, "%s%s%s%s%s%s", FAMILIES[measure->family].prefix,
           vertex ? "" : VIEWPOINTS[measure->pitch],
           vertex || bags ? "" : VIEWPOINTS[measure->length], measure->grouping ? grouping : "",
           measure->mirror.inverse ? "_Inv" : "", measure->mirror.reversed ? "_Rev" : "");
  return name;
}

static bool makes_sense(const cq_measure* measure)
{
  const bool mirrored = measure->mirror.inverse || measure->mirror.reversed;
  return (cq_measure_is_sequential(measure) || !mirrored) &&
         !(measure->mirror.inverse && cq_is_absolute(measure->pitch)) &&
         (!measure->grouping || measure->family == CQ_SEQ_DC ||
          measure->family == CQ_NON_SEQ_BAG_IR);
}

// There are few enough measures to name them all.
bool cq_measure_read(const char* name, cq_measure* measure)
{
  for (cq_family family = 0; family < CQ_FAMILIES; ++family) {
    for (cq_viewpoint pitch = 0; pitch < CQ_VIEW_AL; ++pitch) {
      for (cq_viewpoint length = CQ_VIEW_AL; length < CQ_VIEWPOINTS; ++length) {
        for (unsigned flags = 0; flags < 8; ++flags) {
          char own[CQ_MEASURE_NAME_SIZE];
          *measure = (cq_measure){family, pitch, length, {flags & 1U, flags & 2U}, flags & 4U};
          if (makes_sense(measure) && !strcmp(cq_measure_name(measure, own), name)) {
            return true;
          }
        }
      }
    }
  }
  return false;
}

double cq_measure_limit(const cq_measure* measure)
{
  return FAMILIES[measure->family].limit;
}

double cq_modified_for_size(double value, double size)
{
  return value * (value + (1 - value) * FLATTENING / (size + FLATTENING - 1));
}
