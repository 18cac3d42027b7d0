// The Cueing Model's graph as a style: its recurring Schema and Invariance nodes and their arcs.
// Identity is left out, as it belongs to one key and tempo; parents are rebuilt from the edges.

#include "consequent/base.h"
#include "memory/cueing/cueing_graph.h"

#include <stdlib.h>

enum {
  // Some 7 bytes each. A corpus that has more keeps those that the most pieces share.
  MOST_ARCS_WRITTEN = 45000,
  MOST_PIECES_ASKED = 255,
  BYTES_AT_A_TIME = 32768,
};

static bool is_kept(const cq_graph* graph, cq_fan_kind kind, const cq_arc* arc, unsigned least)
{
  return kind != CQ_PARENTS && arc->pieces >= least && graph->nodes[arc->to].tier != CQ_IDENTITY;
}

static unsigned pieces_needed(const cq_graph* graph, unsigned least)
{
  size_t arcs_with[MOST_PIECES_ASKED + 1] = {0};
  size_t total = 0;
  for (cq_node_id node = 1; node < graph->node_count; ++node) {
    for (cq_fan_kind kind = 0; kind < CQ_FANS; ++kind) {
      const cq_fan fan = cq_graph_fan(graph, node, kind);
      for (size_t i = 0; i < fan.count; ++i) {
        const bool kept = is_kept(graph, kind, &fan.arcs[i], least);
        arcs_with[CQ_MIN(fan.arcs[i].pieces, MOST_PIECES_ASKED)] += kept;
        total += kept;
      }
    }
  }
  while (total > MOST_ARCS_WRITTEN && least < MOST_PIECES_ASKED) {
    total -= arcs_with[least++];
  }
  return least;
}

// Gives a new number to each node at either end of a kept arc, and returns how many there are.
static cq_node_id renumber(const cq_graph* graph, unsigned least, cq_node_id* numbers)
{
  for (cq_node_id node = 1; node < graph->node_count; ++node) {
    for (cq_fan_kind kind = 0; kind < CQ_FANS; ++kind) {
      const cq_fan fan = cq_graph_fan(graph, node, kind);
      for (size_t i = 0; i < fan.count; ++i) {
        if (is_kept(graph, kind, &fan.arcs[i], least)) {
          numbers[node] = numbers[fan.arcs[i].to] = 1;
          numbers[graph->nodes[node].container] = 1;
          numbers[graph->nodes[fan.arcs[i].to].container] = 1;
        }
      }
    }
  }
  cq_node_id count = 0;
  for (cq_node_id node = 0; node < graph->node_count; ++node) {
    numbers[node] = node < CQ_ROOTS || numbers[node] ? count++ : 0;
  }
  return count;
}

static void write_fans(const cq_graph* graph, cq_node_id node, unsigned least,
                       const cq_node_id* numbers, cq_bytes* bytes)
{
  size_t counts[CQ_FANS] = {0};
  unsigned present = 0;
  for (cq_fan_kind kind = 0; kind < CQ_FANS; ++kind) {
    const cq_fan fan = cq_graph_fan(graph, node, kind);
    for (size_t i = 0; i < fan.count; ++i) {
      counts[kind] += is_kept(graph, kind, &fan.arcs[i], least);
    }
    present |= (counts[kind] ? 1U : 0U) << kind;
  }
  cq_put_unsigned(bytes, graph->nodes[node].visits);
  cq_put_unsigned(bytes, graph->nodes[node].ends);
  cq_put_unsigned(bytes, present);
  for (cq_fan_kind kind = 0; kind < CQ_FANS; ++kind) {
    const cq_fan fan = cq_graph_fan(graph, node, kind);
    if (counts[kind]) {
      cq_put_unsigned(bytes, counts[kind]);
    }
    for (size_t i = 0; i < fan.count; ++i) {
      if (is_kept(graph, kind, &fan.arcs[i], least)) {
        cq_put_unsigned(bytes, numbers[fan.arcs[i].to]);
        cq_put_unsigned(bytes, fan.arcs[i].weight);
        cq_put_signed(bytes, fan.arcs[i].detail);
      }
    }
  }
}

void cq_graph_write(const cq_graph* graph, unsigned least_pieces, cq_bytes* bytes)
{
  cq_node_id* numbers = calloc(graph->node_count, sizeof(cq_node_id));
  if (!numbers) {
    bytes->failed = true;
    return;
  }
  const unsigned least = pieces_needed(graph, least_pieces);
  cq_put_unsigned(bytes, renumber(graph, least, numbers) - CQ_ROOTS);
  for (cq_node_id id = CQ_ROOTS; id < graph->node_count; ++id) {
    const cq_node* node = &graph->nodes[id];
    if (numbers[id]) {
      cq_put_unsigned(bytes, numbers[node->container]);
      cq_put_signed(bytes, node->value);
      if (!node->container) {
        const int place = (node->depth * CQ_LEVELS + node->level) * CQ_ASPECTS + node->aspect;
        cq_put_unsigned(bytes, (uint64_t)place);
      } else if (node->container < CQ_ROOTS) {
        cq_put_unsigned(bytes, node->tier);
      }
    }
  }
  for (cq_node_id id = 1; id < graph->node_count; ++id) {
    if (numbers[id]) {
      write_fans(graph, id, least, numbers, bytes);
    }
  }
  free(numbers);
}

static void read_node(cq_graph* graph, cq_reader* reader)
{
  const cq_node_id container = (cq_node_id)cq_get_unsigned(reader, graph->node_count - 1);
  const cq_node* outer = &graph->nodes[container];
  cq_node node = {.container = container,
                  .value = (int16_t)cq_get_signed(reader, -CQ_LONGEST_BED, CQ_LONGEST_BED),
                  .tier = CQ_INVARIANCE,
                  .level = outer->level,
                  .aspect = outer->aspect,
                  .depth = outer->depth};
  if (!container) {
    const uint64_t place =
        cq_get_unsigned(reader, CQ_MOST_SEGMENT_NOTES * CQ_LEVELS * CQ_ASPECTS - 1);
    node.tier = CQ_SCHEMA;
    node.aspect = place % CQ_ASPECTS;
    node.level = place / CQ_ASPECTS % CQ_LEVELS;
    node.depth = (uint8_t)(place / CQ_ASPECTS / CQ_LEVELS);
  } else if (container < CQ_ROOTS && cq_get_unsigned(reader, CQ_INVARIANCE) == CQ_SCHEMA) {
    node.tier = CQ_SCHEMA;
    node.depth = 1;
  }
  const bool is_bed = node.aspect == CQ_RHYTHM && node.tier == CQ_INVARIANCE;
  reader->failed |= outer->tier != CQ_SCHEMA || (is_bed && node.value < 0);
  cq_graph_add_node(graph, node);
}

// Whether an arc keeps the order that those who walk the graph rely on.
static bool is_sound(const cq_graph* graph, cq_node_id from, cq_fan_kind kind, const cq_arc* arc)
{
  const cq_node* a = &graph->nodes[from];
  const cq_node* b = &graph->nodes[arc->to];
  const bool same_aspect = arc->to && a->aspect == b->aspect;
  const bool same_level = same_aspect && a->level == b->level;
  switch (kind) {
  case CQ_CONTENTS:
    return same_level && arc->detail == b->value &&
           (b->tier == CQ_SCHEMA ? from < CQ_ROOTS && b->depth == 2 : b->container == from);
  case CQ_EDGES:
    return same_level && a->tier == b->tier && b->depth == a->depth + 1;
  case CQ_LINKS_DOWN:
    return same_aspect && b->tier == CQ_INVARIANCE && a->level == b->level + 1;
  case CQ_LINKS_UP:
    return same_aspect && b->tier == CQ_INVARIANCE && b->level == a->level + 1;
  case CQ_ENTRIES:
    return !arc->to && (a->aspect == CQ_PITCH || arc->detail >= 0);
  case CQ_OPENINGS:
    return same_aspect && b->tier == CQ_INVARIANCE && b->level == 0 && b->depth == 1;
  case CQ_ASPECT:
    return b->aspect == CQ_RHYTHM && b->tier == CQ_INVARIANCE && b->level == 0 &&
           a->depth == b->depth;
  default:
    return false;
  }
}

static void read_fans(cq_graph* graph, cq_node_id node, cq_reader* reader)
{
  graph->nodes[node].visits = (uint16_t)cq_get_unsigned(reader, UINT16_MAX);
  graph->nodes[node].ends = (uint16_t)cq_get_unsigned(reader, graph->nodes[node].visits);
  const uint64_t present = cq_get_unsigned(reader, (1U << CQ_FANS) - 1);
  for (cq_fan_kind kind = 0; kind < CQ_FANS; ++kind) {
    const uint64_t count = (present >> kind) & 1U ? cq_get_unsigned(reader, CQ_MOST_ARCS) : 0;
    for (uint64_t i = 0; i < count && !reader->failed; ++i) {
      cq_arc arc = {.pieces = UINT16_MAX};
      arc.to = (cq_node_id)cq_get_unsigned(reader, graph->node_count - 1);
      arc.weight = (uint16_t)cq_get_unsigned(reader, UINT16_MAX);
      arc.detail = (int16_t)cq_get_signed(reader, -INT16_MAX, INT16_MAX);
      reader->failed |= !arc.weight || !is_sound(graph, node, kind, &arc);
      cq_graph_add_arc(graph, node, kind, arc);
      if (kind == CQ_EDGES) {
        const cq_node_id child = arc.to;
        arc.to = node;
        cq_graph_add_arc(graph, child, CQ_PARENTS, arc);
      }
    }
  }
}

cq_status cq_graph_read(cq_graph* graph, cq_reader* reader, size_t* bookmark)
{
  if (!*bookmark) {
    const uint64_t count = cq_get_unsigned(reader, reader->left);
    for (uint64_t i = 0; i < count && !reader->failed && !graph->failed; ++i) {
      read_node(graph, reader);
    }
    *bookmark = 1;
  }
  const size_t pause = reader->left - CQ_MIN(reader->left, BYTES_AT_A_TIME);
  while (*bookmark < graph->node_count && reader->left >= pause && !reader->failed &&
         !graph->failed) {
    read_fans(graph, (cq_node_id)(*bookmark)++, reader);
  }
  *bookmark %= graph->node_count;
  if (graph->failed) {
    return CQ_NO_MEMORY;
  }
  return reader->failed ? CQ_DAMAGED : CQ_OK;
}
