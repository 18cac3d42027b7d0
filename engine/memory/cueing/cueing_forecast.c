// What the Cueing Model expects next. Each note may have begun a segment, so a forecast sums over
// those readings, each weighed by how well its paths and links explain the notes since.

#include "consequent/base.h"
#include "memory/cueing/cueing.h"
#include "memory/cueing/cueing_graph.h"

#include <string.h>

// A fan is trusted in proportion to its weight against this much for each of its arcs.
#define DOUBT 2.0F

// The chance of a move that nothing learnt explains, and the share below which a reading is
// dropped.
#define UNEXPLAINED 0.02F
#define NEGLIGIBLE 0.02F

// No ending, and no going on, is taken as certain.
#define LEAST_CHANCE 0.03F

// Of the belief in a move, the share that goes to the key's own note rather than the exact
// interval.
#define DIATONIC 0.85F

enum {
  MOST_MOVES = 2 * CQ_PITCHES // From 127 semitones down to 127 up
};

typedef struct {
  cq_position positions[CQ_ASPECTS];
  size_t moves; // Since its boundary
  float weight;
} reading;

typedef struct {
  const cq_graph* graph;
  reading readings[CQ_FORECAST_NOTES];
  size_t count;
  cq_tone last;
  // For the reading in which the last note is a boundary: the likeliest terminal, and the entry.
  cq_node_id cues[CQ_ASPECTS];
  int entries[CQ_ASPECTS];
} belief;

static float trust(cq_fan fan, float weight)
{
  return fan.count ? weight / (weight + DOUBT * (float)fan.count) : 0.0F;
}

static float ending(const cq_graph* graph, const reading* read)
{
  const float mean = (cq_graph_ending(graph, cq_position_node(read->positions[CQ_PITCH])) +
                      cq_graph_ending(graph, cq_position_node(read->positions[CQ_RHYTHM]))) /
                     CQ_ASPECTS;
  return CQ_CLAMP(mean, LEAST_CHANCE, 1.0F - LEAST_CHANCE);
}

// The arcs that count as a move: those to a node, or if that is 0 those with a detail in a range.
typedef struct {
  cq_node_id to;
  int least;
  int most;
} target;

// An interval's major and minor forms count as one.
static target entry_target(cq_aspect aspect, const cq_tone* from, const cq_tone* to)
{
  const int entry = cq_entry_of(aspect, from, to);
  const bool interval = aspect == CQ_PITCH && !to->drum;
  return (target){0, entry - (interval && cq_usual_steps(entry - 1) == cq_usual_steps(entry)),
                  entry + (interval && cq_usual_steps(entry + 1) == cq_usual_steps(entry))};
}

// The chance of a move in a fan, leaning on a broader estimate.
static float chance(cq_fan fan, target move, float broader)
{
  uint32_t all = 0;
  uint32_t matching = 0;
  for (size_t i = 0; i < fan.count; ++i) {
    const cq_arc* arc = &fan.arcs[i];
    const bool matches =
        move.to ? arc->to == move.to : arc->detail >= move.least && arc->detail <= move.most;
    all += arc->weight;
    matching += matches ? arc->weight : 0;
  }
  const float doubt = DOUBT * (float)fan.count;
  return fan.count ? ((float)matching + doubt * broader) / ((float)all + doubt) : broader;
}

static float move_chance(const cq_graph* graph, cq_position from, cq_position to)
{
  const target contour = {.to = to.tiers[CQ_SCHEMA]};
  const target value = {.to = to.tiers[CQ_INVARIANCE]};
  if (!value.to) {
    return contour.to ? UNEXPLAINED / 2 : 0.0F;
  }
  const float broader =
      chance(cq_graph_fan(graph, from.tiers[CQ_SCHEMA], CQ_EDGES), contour, 0.0F) *
      chance(cq_graph_fan(graph, contour.to, CQ_CONTENTS), value, 0.0F);
  return chance(cq_graph_fan(graph, from.tiers[CQ_INVARIANCE], CQ_EDGES), value, broader);
}

// The openings that have followed the entry just heard, after this terminal or, if `any`, after
// all.
static cq_fan openings(const belief* now, cq_aspect aspect, bool any, cq_arc arcs[CQ_MOST_ARCS])
{
  const cq_node_id cue = now->cues[aspect];
  return cq_graph_openings(now->graph,
                           any && cue ? cq_graph_any_terminal(now->last.drum, aspect) : cue,
                           now->entries[aspect], arcs);
}

static float opening_chance(const belief* now, cq_aspect aspect, cq_position to, float broader)
{
  const target value = {.to = to.tiers[CQ_INVARIANCE]};
  cq_arc arcs[CQ_MOST_ARCS];
  if (!value.to) {
    return broader;
  }
  broader = chance(openings(now, aspect, true, arcs), value, broader);
  return chance(openings(now, aspect, false, arcs), value, broader);
}

static void follow(belief* now, const cq_tone* before, const cq_tone* tone)
{
  const cq_graph* graph = now->graph;
  reading fresh = {.weight = 0.0F};
  cq_descriptor moves[2][CQ_ASPECTS]; // As the first move of a segment, and as a later one
  target entries[CQ_ASPECTS];
  float usual[CQ_ASPECTS];
  for (cq_aspect aspect = 0; aspect < CQ_ASPECTS; ++aspect) {
    fresh.positions[aspect] = cq_graph_root(tone->drum, aspect, 0);
    moves[0][aspect] = cq_describe(aspect, NULL, &now->last, tone);
    moves[1][aspect] = cq_describe(aspect, before, &now->last, tone);
    entries[aspect] = entry_target(aspect, &now->last, tone);
    usual[aspect] =
        chance(cq_graph_fan(graph, cq_graph_any_terminal(tone->drum, aspect), CQ_ENTRIES),
               entries[aspect], UNEXPLAINED);
  }
  float total = 0.0F;
  float best = 0.0F;
  cq_node_id cues[CQ_ASPECTS] = {0};
  for (size_t i = 0; i < now->count; ++i) {
    reading* read = &now->readings[i];
    float cued = read->weight * ending(graph, read);
    read->weight -= cued;
    const reading ended = *read;
    for (cq_aspect aspect = 0; aspect < CQ_ASPECTS; ++aspect) {
      const cq_position from = read->positions[aspect];
      cued *= chance(cq_graph_fan(graph, cq_position_node(from), CQ_ENTRIES), entries[aspect],
                     usual[aspect]);
      read->positions[aspect] = cq_graph_infer(graph, from, &moves[read->moves > 0][aspect]);
      const float onward = move_chance(graph, from, read->positions[aspect]);
      read->weight *=
          read->moves ? onward : opening_chance(now, aspect, read->positions[aspect], onward);
    }
    for (cq_aspect aspect = 0; aspect < CQ_ASPECTS && cued > best; ++aspect) {
      cues[aspect] = cq_position_node(ended.positions[aspect]);
    }
    best = CQ_MAX(best, cued);
    ++read->moves;
    fresh.weight += cued;
    total += cued + read->weight;
  }
  now->readings[now->count++] = fresh;
  size_t kept = 0;
  for (size_t i = 0; i < now->count; ++i) {
    now->readings[kept] = now->readings[i];
    now->readings[kept].weight /= total;
    kept += now->readings[kept].weight > NEGLIGIBLE;
  }
  now->count = kept;
  for (cq_aspect aspect = 0; aspect < CQ_ASPECTS; ++aspect) {
    now->cues[aspect] = cues[aspect] ? cues[aspect] : fresh.positions[aspect].tiers[CQ_SCHEMA];
    now->entries[aspect] = cq_entry_kind(aspect, &now->last, tone);
  }
  now->last = *tone;
}

static belief believe(const cq_cueing* cueing, const cq_note* notes, size_t count, cq_key key)
{
  const size_t first = count - CQ_MIN(count, CQ_FORECAST_NOTES);
  belief now = {
      .graph = cq_cueing_graph(cueing), .count = 1, .last = cq_tone_of(&notes[first], key)};
  now.readings[0] = (reading){
      {cq_graph_root(now.last.drum, CQ_PITCH, 0), cq_graph_root(now.last.drum, CQ_RHYTHM, 0)},
      0,
      1.0F};
  cq_tone before = now.last;
  for (size_t i = first + 1; i < count; ++i) {
    const cq_tone tone = cq_tone_of(&notes[i], key);
    const cq_tone last = now.last;
    follow(&now, &before, &tone);
    before = last;
  }
  return now;
}

// Where a forecast is summed: by semitones from the last note, or by drum.
typedef struct {
  const belief* now;
  float moves[MOST_MOVES];
} tally;

static void count_outcome(tally* sums, int outcome, float probability)
{
  if (outcome > -CQ_PITCHES && outcome < CQ_PITCHES) {
    sums->moves[outcome + CQ_PITCHES] += probability;
  }
}

// Spreads as much of `share` over a fan as it deserves, and returns the rest.
static float spread_fan(tally* sums, cq_fan fan, cq_fan_kind kind, float share)
{
  const cq_node* nodes = sums->now->graph->nodes;
  const float weight = cq_fan_weight(fan);
  const float spent = share * trust(fan, weight);
  const bool interval = !sums->now->last.drum;
  for (size_t i = 0; i < fan.count; ++i) {
    const cq_arc* arc = &fan.arcs[i];
    int outcome = arc->detail;
    if (kind != CQ_ENTRIES && !interval) {
      outcome = nodes[arc->to].value;
    } else if (kind != CQ_ENTRIES && kind != CQ_EDGES) {
      outcome = cq_node_semitones(sums->now->graph, arc->to);
    }
    count_outcome(sums, outcome, spent * (float)arc->weight / weight);
  }
  return share - spent;
}

static float spread(tally* sums, cq_node_id node, cq_fan_kind kind, float share)
{
  return spread_fan(sums, cq_graph_fan(sums->now->graph, node, kind), kind, share);
}

static void forecast(tally* sums)
{
  const belief* now = sums->now;
  float uncued = 0.0F;
  for (size_t i = 0; i < now->count; ++i) {
    const reading* read = &now->readings[i];
    const cq_node_id* tiers = read->positions[CQ_PITCH].tiers;
    const float cued = read->weight * ending(now->graph, read);
    uncued += spread(sums, tiers[CQ_SCHEMA], CQ_ENTRIES,
                     spread(sums, tiers[CQ_INVARIANCE], CQ_ENTRIES, cued));

    float share = read->weight - cued;
    if (!read->moves) {
      cq_arc arcs[CQ_MOST_ARCS];
      share = spread_fan(sums, openings(now, CQ_PITCH, false, arcs), CQ_OPENINGS, share);
      share = spread_fan(sums, openings(now, CQ_PITCH, true, arcs), CQ_OPENINGS, share);
    } else if (!now->last.drum) {
      share = spread(sums, tiers[CQ_IDENTITY], CQ_EDGES, share);
    }
    share = spread(sums, tiers[CQ_INVARIANCE], CQ_EDGES, share);
    const cq_fan contours = cq_graph_fan(now->graph, tiers[CQ_SCHEMA], CQ_EDGES);
    const float weight = cq_fan_weight(contours);
    for (size_t j = 0; j < contours.count; ++j) {
      spread(sums, contours.arcs[j].to, CQ_CONTENTS,
             share * trust(contours, weight) * (float)contours.arcs[j].weight / weight);
    }
  }
  spread(sums, cq_graph_any_terminal(now->last.drum, CQ_PITCH), CQ_ENTRIES, uncued);
}

static float add_pitch(float probabilities[CQ_PITCHES], int pitch, float probability)
{
  if (pitch < 0 || pitch >= CQ_PITCHES) {
    return 0.0F;
  }
  probabilities[pitch] += probability;
  return probability;
}

float cq_cueing_next_pitch(const cq_cueing* cueing, const cq_note* notes, size_t count, cq_key key,
                           float probabilities[CQ_PITCHES])
{
  memset(probabilities, 0, CQ_PITCHES * sizeof(float));
  if (!count) {
    return 0.0F;
  }
  const belief now = believe(cueing, notes, count, key);
  tally sums = {.now = &now};
  forecast(&sums);
  float share = 0.0F;
  for (int move = 1 - CQ_PITCHES; move < CQ_PITCHES; ++move) {
    const float probability = sums.moves[move + CQ_PITCHES];
    if (probability > 0.0F && now.last.drum) {
      share += add_pitch(probabilities, move, probability);
    } else if (probability > 0.0F) {
      const int in_key = cq_pitch_after(key, now.last.pitch, cq_usual_steps(move), move);
      share += add_pitch(probabilities, in_key, DIATONIC * probability);
      share += add_pitch(probabilities, now.last.pitch + move, (1.0F - DIATONIC) * probability);
    }
  }
  return share;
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
  cq_position positions[CQ_ASPECTS] = {cq_graph_root(last.drum, CQ_PITCH, 0),
                                       cq_graph_root(last.drum, CQ_RHYTHM, 0)};
  for (size_t i = first + 1; i < count; ++i) {
    const cq_tone tone = cq_tone_of(&segment[i], (cq_key){0});
    for (cq_aspect aspect = 0; aspect < CQ_ASPECTS; ++aspect) {
      const cq_descriptor move = cq_describe(aspect, i > first + 1 ? &before : NULL, &last, &tone);
      positions[aspect] = cq_graph_infer(cq_cueing_graph(cueing), positions[aspect], &move);
    }
    before = last;
    last = tone;
  }
  return (cq_position_predictability(positions[CQ_PITCH]) +
          cq_position_predictability(positions[CQ_RHYTHM])) /
         CQ_ASPECTS;
}
