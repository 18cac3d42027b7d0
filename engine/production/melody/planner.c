#include "production/melody/planner.h"

#include "memory/working/working_memory.h"
#include "production/melody/plans.h"

enum {
  MOST_MOTIFS = 64 // That are tried for one proposal
};

// A segment as its moves, free of any key and any bar.
typedef struct {
  size_t count;
  int phase; // Of its boundary, in the beat
  int steps[CQ_MOST_SEGMENT_NOTES - 1];
  int beds[CQ_MOST_SEGMENT_NOTES - 1];
} motif;

typedef struct {
  const cq_plan_request* request;
  const cq_graph* graph;
  cq_random* random;
  cq_proposal* proposal;
  int motifs;       // Tried so far
  int32_t earliest; // For the next boundary
  int height;       // Of the last tone above the last boundary, in steps
} planner;

static bool is_done(const planner* self)
{
  return self->motifs == MOST_MOTIFS || self->earliest >= self->request->end;
}

// Draws a segment of working memory by its salience.
static motif reuse_motif(const cq_stream* stream, cq_random* random)
{
  float saliences[CQ_MOST_HELD_SEGMENTS];
  const size_t held = stream->end - stream->oldest;
  for (size_t i = 0; i < held; ++i) {
    saliences[i] = cq_stream_salience(stream, stream->oldest + i);
  }
  const size_t chosen = cq_random_choose(random, saliences, held);
  if (chosen == held) {
    return (motif){0};
  }
  const cq_held_segment* segment = cq_stream_segment(stream, stream->oldest + chosen);
  motif reused = {.count = segment->count - 1, .phase = segment->tones->phase};
  for (size_t i = 0; i < reused.count; ++i) {
    reused.steps[i] = cq_steps_between(&segment->tones[i], &segment->tones[i + 1]);
    reused.beds[i] = cq_bed_encode(&segment->tones[i], &segment->tones[i + 1]);
  }
  return reused;
}

// Section 4.2.5: the pitches come first, and a rhythm is found for them by association.
static motif add_rhythm(const planner* self, const cq_path* pitches)
{
  const cq_graph* graph = self->graph;
  const cq_node_id terminal = pitches->count ? pitches->nodes[pitches->count - 1] : 0;
  const cq_arc* association =
      cq_choose_association(graph, terminal, self->request->beat, self->random);
  if (!association) {
    return (motif){0};
  }
  const cq_path rhythm = cq_plan_from_terminal(graph, association->to, self->random);
  motif made = {.count = CQ_MIN(rhythm.count, pitches->count), .phase = association->detail};
  for (size_t i = 0; i < made.count; ++i) {
    made.steps[i] = graph->nodes[pitches->nodes[i]].value;
    made.beds[i] = graph->nodes[rhythm.nodes[i]].value;
  }
  return made;
}

static void add_tone(planner* self, cq_ticks at, int steps)
{
  cq_proposal* proposal = self->proposal;
  if (at < self->request->end && proposal->count < CQ_MOST_PROPOSED_TONES) {
    proposal->tones[proposal->count++] = (cq_proposed_tone){(int32_t)at, steps};
  }
}

// A motif enters at the place in the beat where it was learnt, so that no syncopation arises that
// the music did not have. Its boundary lies `rise` steps above the one before.
static void add_motif(planner* self, const motif* next, int rise)
{
  const int32_t beat = self->request->beat;
  cq_tone tone = {.onset = self->earliest + cq_floor_mod(next->phase - self->earliest, beat),
                  .beat = (int16_t)beat};
  add_tone(self, tone.onset, rise - self->height);
  self->height = 0;
  for (size_t i = 0; i < next->count; ++i) {
    const cq_ticks before = tone.onset;
    tone.phase = (int16_t)(before % beat);
    tone.onset = cq_bed_decode(&tone, next->beds[i]);
    add_tone(self, tone.onset, next->steps[i]);
    self->height += next->steps[i];
    // The last note lasts about as long as the one before it, or longer.
    self->earliest = (int32_t)(tone.onset + CQ_MIN(tone.onset - before, beat));
  }
}

// Writes out the group at `level` that a boundary of the level above opens. Where that boundary is
// 0 or has no link, any group will do.
static void unwind(planner* self, unsigned level, cq_node_id boundary, cq_node_id goal)
{
  const cq_graph* graph = self->graph;
  const cq_node_id terminal = cq_choose_terminal(graph, boundary, goal, self->random);
  cq_path path = cq_plan_from_terminal(graph, terminal, self->random);
  if (!path.count) {
    path = cq_forward_plan(graph, level, self->random);
  }
  if (level > 0) {
    path.count = CQ_MAX(path.count, 1);
    for (size_t i = 0; i < path.count && !is_done(self); ++i) {
      unwind(self, level - 1, path.nodes[i], i + 1 < path.count ? path.nodes[i + 1] : 0);
    }
    return;
  }
  const motif next = cq_random_unit(self->random) < self->request->reuse
                         ? reuse_motif(self->request->working_memory, self->random)
                         : add_rhythm(self, &path);
  if (next.count) {
    add_motif(self, &next, graph->nodes[boundary].value);
  }
  ++self->motifs;
}

void cq_propose(const cq_plan_request* request, cq_random* random, cq_proposal* proposal)
{
  planner self = {request, cq_cueing_graph(request->model), random, proposal,
                  .earliest = request->start};
  proposal->count = 0;
  while (!is_done(&self)) {
    unwind(&self, CQ_LEVELS - 1, 0, 0);
  }
}
