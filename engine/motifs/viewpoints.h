// The eleven viewpoints, and the sequential view comparators. Madsen and Jørgensen, sections 4.3.1,
// 4.3.2 and 5.3.

#ifndef CQ_MOTIFS_VIEWPOINTS_H
#define CQ_MOTIFS_VIEWPOINTS_H

#include "motifs/music_graph.h"

typedef enum {
  CQ_VIEW_AP,  // Absolute pitch
  CQ_VIEW_PS,  // Pitch class
  CQ_VIEW_DAP, // Diatonic absolute pitch
  CQ_VIEW_PI,  // Pitch interval
  CQ_VIEW_PC,  // Pitch contour
  CQ_VIEW_DI,  // Diatonic interval
  CQ_VIEW_DFI, // Diatonic forward interval
  CQ_VIEW_DII, // Diatonic inversion interval
  CQ_VIEW_AL,  // Absolute length
  CQ_VIEW_LI,  // Length interval
  CQ_VIEW_LC,  // Length contour
  CQ_VIEWPOINTS
} cq_viewpoint;

// How the second of two subgraphs is looked at.
typedef struct {
  bool inverse;  // Upside down
  bool reversed; // From its end to its start
} cq_mirror;

// Whether it sees one vertex, rather than the change from one to the next.
static inline bool cq_is_absolute(cq_viewpoint viewpoint)
{
  return viewpoint <= CQ_VIEW_DAP || viewpoint == CQ_VIEW_AL;
}

// The view of a vertex, or of the change from it to `next`, which may be the earlier of the two.
// Rests, changes to and from rests, and each non-terminal have values that no note has. Lengths are
// in quarter notes, and DAP is 128 times the step, plus the pitch.
double cq_view(const cq_music_graph* graph, cq_viewpoint viewpoint, uint32_t vertex, uint32_t next,
               bool inverse);

// The same folded into a hash, of both vertices if the viewpoint is absolute.
uint64_t cq_view_hash(const cq_music_graph* graph, cq_viewpoint viewpoint, uint32_t vertex,
                      uint32_t next, bool inverse);

// The difference count of two paths of one size. Under DII the first is seen by DI, since to negate
// both would change nothing. Even to a pitch interval, unlike non-terminals are a difference.
uint32_t cq_difference_count(const cq_music_graph* graph, cq_viewpoint viewpoint,
                             const cq_subgraph paths[2], cq_mirror mirror);

// The viewpoint for the first of two subgraphs.
static inline cq_viewpoint cq_upright(cq_viewpoint viewpoint)
{
  return viewpoint == CQ_VIEW_DII ? CQ_VIEW_DI : viewpoint;
}

#endif
