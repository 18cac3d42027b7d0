#include "motifs/viewpoints.h"

#include <math.h>
#include <string.h>

enum {
  NOTE_TO_REST = 1 << 20,
  REST_TO_NOTE,
  REST, // The non-terminals follow
};

static double length_view(cq_viewpoint viewpoint, cq_ticks length, cq_ticks next)
{
  if (viewpoint == CQ_VIEW_AL) {
    return (double)length / CQ_QUARTER;
  }
  return viewpoint == CQ_VIEW_LI ? log2((double)next / (double)length) : CQ_SIGN(next, length);
}

static int pitch_view(cq_viewpoint viewpoint, const cq_vertex* vertex)
{
  const cq_written* note = vertex->note;
  if (!note) {
    return REST + (int)vertex->nonterminal;
  }
  if (viewpoint == CQ_VIEW_DAP) {
    return note->step * CQ_PITCHES + note->pitch;
  }
  return viewpoint == CQ_VIEW_PS ? note->pitch % 12 : note->pitch;
}

static int interval_view(cq_viewpoint viewpoint, const cq_written* from, const cq_written* to,
                         int sign)
{
  if (!from || !to) {
    return from ? NOTE_TO_REST : to ? REST_TO_NOTE : REST;
  }
  const int semitones = sign * (to->pitch - from->pitch);
  const int steps = sign * (to->step - from->step);
  switch (viewpoint) {
  case CQ_VIEW_PI:
    return semitones;
  case CQ_VIEW_PC:
    return CQ_SIGN(semitones, 0);
  case CQ_VIEW_DFI:
    return (steps % 7 + 7) % 7;
  case CQ_VIEW_DII:
    return -steps;
  default:
    return steps;
  }
}

double cq_view(const cq_music_graph* graph, cq_viewpoint viewpoint, uint32_t vertex, uint32_t next,
               bool inverse)
{
  const cq_vertex* a = &graph->vertices[vertex];
  const cq_vertex* b = &graph->vertices[next];
  if (viewpoint >= CQ_VIEW_AL) {
    return length_view(viewpoint, a->end - a->start, b->end - b->start);
  }
  if (cq_is_absolute(viewpoint)) {
    return pitch_view(viewpoint, a);
  }
  const bool forward = a->start <= b->start;
  return interval_view(viewpoint, graph->vertices[forward ? a->last : a->first].note,
                       graph->vertices[forward ? b->first : b->last].note, inverse ? -1 : 1);
}

static uint64_t bits_of(double value)
{
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

uint64_t cq_view_hash(const cq_music_graph* graph, cq_viewpoint viewpoint, uint32_t vertex,
                      uint32_t next, bool inverse)
{
  const uint64_t hash = cq_mix(0, bits_of(cq_view(graph, viewpoint, vertex, next, inverse)));
  return cq_is_absolute(viewpoint)
             ? cq_mix(hash, bits_of(cq_view(graph, viewpoint, next, next, inverse)))
             : hash;
}

uint32_t cq_difference_count(const cq_music_graph* graph, cq_viewpoint viewpoint,
                             const cq_subgraph paths[2], cq_mirror mirror)
{
  const uint32_t reach = !cq_is_absolute(viewpoint);
  const uint32_t last = paths->count - 1;
  const cq_vertex* vertices = graph->vertices;
  uint32_t differences = 0;
  for (uint32_t i = 0; i + reach <= last; ++i) {
    const uint32_t ours[] = {paths[0].vertices[i], paths[0].vertices[i + reach]};
    const uint32_t theirs[] = {paths[1].vertices[mirror.reversed ? last - i : i],
                               paths[1].vertices[mirror.reversed ? last - i - reach : i + reach]};
    const bool unlike = vertices[ours[0]].nonterminal != vertices[theirs[0]].nonterminal ||
                        vertices[ours[1]].nonterminal != vertices[theirs[1]].nonterminal;
    differences += (unlike && viewpoint < CQ_VIEW_AL) ||
                   cq_view(graph, cq_upright(viewpoint), ours[0], ours[1], false) !=
                       cq_view(graph, viewpoint, theirs[0], theirs[1], mirror.inverse);
  }
  return differences;
}
