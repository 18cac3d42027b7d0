#include "memory/cueing/cueing.h"

#include "consequent/base.h"
#include "memory/working/working_memory.h"

#include <stdlib.h>
#include <string.h>

struct cq_cueing {
  cq_graph graph;
  cq_tunes tunes;
  cq_stream* streams[CQ_MOST_VOICES]; // Made when first needed, and then kept
  uint32_t voices;                    // Bit n: this piece has had voice n
  bool ended;                         // The next note starts a piece
};

cq_cueing* cq_cueing_new(void)
{
  cq_cueing* cueing = calloc(1, sizeof(cq_cueing));
  if (cueing && cq_graph_clear(&cueing->graph)) {
    free(cueing);
    return NULL;
  }
  return cueing;
}

void cq_cueing_free(cq_cueing* cueing)
{
  if (cueing) {
    for (unsigned voice = 0; voice < CQ_MOST_VOICES; ++voice) {
      free(cueing->streams[voice]);
    }
    cq_graph_release(&cueing->graph);
    free(cueing->tunes.moves);
    free(cueing);
  }
}

void cq_cueing_clear(cq_cueing* cueing)
{
  cq_graph_clear(&cueing->graph);
  cueing->tunes.count = cueing->tunes.finished = 0;
  cueing->voices = 0;
  cueing->ended = false;
}

cq_tune_sequel cq_cueing_recall(const cq_cueing* cueing, const cq_tone* line, size_t count,
                                size_t most)
{
  return cq_tunes_recall(&cueing->tunes, &cueing->graph, line, count, most);
}

const cq_graph* cq_cueing_graph(const cq_cueing* cueing)
{
  return &cueing->graph;
}

const cq_stream* cq_cueing_stream(const cq_cueing* cueing, unsigned voice)
{
  return voice < CQ_MOST_VOICES && (cueing->voices >> voice) & 1U ? cueing->streams[voice] : NULL;
}

static cq_node_id invariance(cq_position position)
{
  return position.tiers[CQ_INVARIANCE];
}

static cq_position start_path(cq_graph* graph, cq_aspect aspect, unsigned level)
{
  const cq_position root = cq_graph_root(aspect, level);
  for (unsigned tier = 0; tier < CQ_TIERS; ++tier) {
    cq_graph_visit(graph, root.tiers[tier]);
  }
  return root;
}

// Algorithm 4.8: learns the first `count` members as a path at `level`, and returns its terminal.
// Links are made at every hearing.
static cq_position process_contiguous_chunks(cq_graph* graph, const cq_grouping* grouping,
                                             size_t count, unsigned level)
{
  const cq_member* members = grouping->members;
  const cq_member* previous = grouping->follows ? &grouping->last : NULL;
  cq_position position = start_path(graph, CQ_PITCH, level);
  for (size_t i = 0; i < count; previous = &members[i++]) {
    // With no context the first move is from the boundary to itself: no change.
    const cq_descriptor move =
        cq_describe(CQ_PITCH, NULL, previous ? &previous->boundary : &members[i].boundary,
                    &members[i].boundary);
    float predictability = 0.0F;
    position = cq_graph_learn(graph, position, &move, &predictability);
    const cq_node_id boundary = invariance(position);
    const cq_node_id terminal = invariance(members[i].terminals[CQ_PITCH]);
    if (boundary && terminal) {
      cq_graph_connect(graph, boundary, CQ_LINKS_DOWN, terminal, 0);
    }
    if (boundary && previous) {
      cq_graph_connect(graph, invariance(previous->terminals[CQ_PITCH]), CQ_LINKS_UP, boundary, 0);
    }
  }
  cq_graph_end(graph, position);
  return position;
}

static void add_member(cq_graph* graph, cq_stream* stream, unsigned level, const cq_member* member);

// Makes a chunk of the first `count` members that wait at `level`. Segment `end` follows them all.
static void close_group(cq_graph* graph, cq_stream* stream, unsigned level, size_t count,
                        size_t end)
{
  cq_grouping* grouping = &stream->groupings[level - 1];
  if (!count) {
    return;
  }
  cq_member group = grouping->members[0]; // Its rhythm is that of its first segment
  group.length = count;
  group.terminals[CQ_PITCH] = process_contiguous_chunks(graph, grouping, count, level);
  cq_stream_chunk(stream, group.first,
                  count < grouping->count ? grouping->members[count].first : end, level);
  grouping->last = grouping->members[count - 1];
  grouping->follows = true;
  grouping->count -= count;
  memmove(grouping->members, grouping->members + count, grouping->count * sizeof(cq_member));
  if (level + 1 < CQ_LEVELS) {
    add_member(graph, stream, level + 1, &group);
  }
}

// A member that restates an earlier one opens a group, and the earlier one opened the group before.
static void add_member(cq_graph* graph, cq_stream* stream, unsigned level, const cq_member* member)
{
  cq_grouping* grouping = &stream->groupings[level - 1];
  const size_t restated = cq_chunk_parallelism(grouping, member);
  const bool parallel = restated < grouping->count;
  if (parallel && restated > 1) {
    close_group(graph, stream, level, restated, member->first);
  }
  if (parallel || grouping->count == CQ_MOST_MEMBERS) {
    close_group(graph, stream, level, grouping->count, member->first);
  }
  grouping->members[grouping->count++] = *member;
}

// Closes the open segment, and the groups above it up to `level`.
static void close_levels(cq_cueing* cueing, cq_stream* stream, unsigned level)
{
  cq_graph* graph = &cueing->graph;
  if (stream->open) {
    const cq_held_segment* segment = cq_stream_newest(stream);
    const cq_position* terminals = segment->member.terminals;
    cq_graph_end(graph, terminals[CQ_PITCH]);
    cq_graph_end(graph, terminals[CQ_RHYTHM]);
    for (unsigned tier = 0; tier < CQ_IDENTITY && invariance(terminals[CQ_RHYTHM]); ++tier) {
      cq_graph_connect(graph, terminals[CQ_PITCH].tiers[tier], CQ_ASSOCIATIONS,
                       invariance(terminals[CQ_RHYTHM]), segment->member.boundary.phase);
    }
    if (invariance(terminals[CQ_PITCH]) >= CQ_ROOTS && segment->place) {
      cq_node* terminal = &graph->nodes[invariance(terminals[CQ_PITCH])];
      cueing->tunes.moves[segment->place].link = terminal->place;
      terminal->place = segment->place;
    }
    stream->open = false;
    add_member(graph, stream, 1, &segment->member);
  }
  for (unsigned above = 1; above <= level; ++above) {
    close_group(graph, stream, above, stream->groupings[above - 1].count, stream->end);
  }
}

// Ends a voice, though its segments stay in working memory.
static void close_stream(cq_cueing* cueing, cq_stream* stream)
{
  close_levels(cueing, stream, CQ_LEVELS - 1);
  for (unsigned level = 1; level < CQ_LEVELS; ++level) {
    stream->groupings[level - 1].follows = false;
  }
}

// Algorithm 4.7, one note at a time.
static void process_event(cq_graph* graph, cq_stream* stream, const cq_tone* tone)
{
  cq_held_segment* segment = cq_stream_newest(stream);
  const cq_tone* last = &segment->tones[segment->count - 1];
  float sum = 0.0F;
  bool known = true;
  for (cq_aspect aspect = 0; aspect < CQ_ASPECTS; ++aspect) {
    const cq_descriptor move =
        cq_describe(aspect, segment->count > 1 ? last - 1 : NULL, last, tone);
    cq_position* position = &segment->member.terminals[aspect];
    float predictability = 0.0F;
    *position = cq_graph_learn(graph, *position, &move, &predictability);
    sum += predictability;
    known = known && position->tiers[CQ_IDENTITY]; // Only made under an Invariance that was known
  }
  segment->predictability += (sum / CQ_ASPECTS - segment->predictability) / (float)segment->count;
  segment->recognised = segment->recognised && known;
}

static void learn_note(cq_cueing* cueing, cq_stream* stream, const cq_heard* heard)
{
  cq_graph* graph = &cueing->graph;
  const cq_tone tone = cq_tone_of(&heard->note, heard->key);
  if (heard->voice_start) {
    close_stream(cueing, stream);
  }
  if (heard->under_chord) {
    return;
  }
  if (stream->open && !heard->segment_start && !heard->phrase_start &&
      cq_stream_newest(stream)->count < CQ_MOST_SEGMENT_NOTES) {
    process_event(graph, stream, &tone);
  } else {
    close_levels(cueing, stream, heard->phrase_start);
    cq_held_segment* segment = cq_stream_open(stream);
    segment->member.boundary = tone;
    segment->recognised = true;
    for (cq_aspect aspect = 0; aspect < CQ_ASPECTS; ++aspect) {
      segment->member.terminals[aspect] = start_path(graph, aspect, 0);
    }
  }
  cq_stream_add(stream, &tone);
  const bool added = cq_tunes_add(&cueing->tunes, &tone);
  cq_stream_newest(stream)->place = added ? (uint32_t)cueing->tunes.count - 1 : 0;
  graph->failed |= !added;
}

static cq_status take_status(cq_graph* graph)
{
  const bool failed = graph->failed;
  graph->failed = false;
  return failed ? CQ_NO_MEMORY : CQ_OK;
}

cq_status cq_cueing_learn(cq_cueing* cueing, const cq_heard* heard)
{
  if (cq_note_is_drum(&heard->note)) {
    return CQ_OK;
  }
  if (cueing->ended) {
    cueing->voices = 0;
    cueing->ended = false;
  }
  cq_stream** stream = &cueing->streams[heard->voice];
  if (!cq_cueing_stream(cueing, heard->voice)) {
    if (!*stream) {
      *stream = malloc(sizeof(cq_stream));
    }
    if (!*stream) {
      return CQ_NO_MEMORY;
    }
    cq_stream_reset(*stream);
    cueing->voices |= 1U << heard->voice;
  }
  learn_note(cueing, *stream, heard);
  return take_status(&cueing->graph);
}

cq_status cq_cueing_end_piece(cq_cueing* cueing)
{
  if (cueing->ended || !cueing->voices) {
    return CQ_OK;
  }
  for (unsigned voice = 0; voice < CQ_MOST_VOICES; ++voice) {
    if (cq_cueing_stream(cueing, voice)) {
      close_stream(cueing, cueing->streams[voice]);
    }
  }
  cueing->ended = true;
  cueing->tunes.finished = cueing->tunes.count;
  return take_status(&cueing->graph);
}

float cq_cueing_predictability(const cq_cueing* cueing, const cq_note* segment, size_t count)
{
  if (count < 2) {
    return 0.0F;
  }
  // Learning cuts a long segment in the same places.
  const size_t first = (count - 2) / CQ_MOST_SEGMENT_NOTES * CQ_MOST_SEGMENT_NOTES;
  cq_tone before = cq_tone_of(&segment[first], (cq_key){0});
  cq_tone last = before;
  cq_position positions[CQ_ASPECTS] = {cq_graph_root(CQ_PITCH, 0), cq_graph_root(CQ_RHYTHM, 0)};
  for (size_t i = first + 1; i < count; ++i) {
    const cq_tone tone = cq_tone_of(&segment[i], (cq_key){0});
    for (cq_aspect aspect = 0; aspect < CQ_ASPECTS; ++aspect) {
      const cq_descriptor move = cq_describe(aspect, i > first + 1 ? &before : NULL, &last, &tone);
      positions[aspect] = cq_graph_infer(&cueing->graph, positions[aspect], &move);
    }
    before = last;
    last = tone;
  }
  return (cq_position_predictability(positions[CQ_PITCH]) +
          cq_position_predictability(positions[CQ_RHYTHM])) /
         CQ_ASPECTS;
}
