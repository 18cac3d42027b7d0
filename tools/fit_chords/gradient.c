// The gradient of the random field, by the forward-backward algorithm. It is the difference of two
// expectations: over the paths that agree with the true labels, and over all paths.

#include "tools/fit_chords/fit.h"

#include "tools/support/trainer.h"

#include <math.h>
#include <string.h>

enum {
  LABELS = CQ_CHORD_LABELS,
  FAMILIES = CQ_CHORD_FAMILIES,
  MOST_SPANS = PASSAGE_STEPS * CQ_LONGEST_SPAN,
  NO_LABEL = -2,
};

typedef struct {
  int first;
  int end;
  int truth; // The label of all its steps, ANY_LABEL or NO_LABEL
  cq_span cues;
  cq_hidden_layer hidden[12];
  double odds[LABELS]; // e to the power of the network's scores
  float slopes[LABELS];
} scored_span;

typedef struct {
  const cq_step* steps;
  int count;
  scored_span spans[MOST_SPANS]; // By their ends
  int span_count;
  double changes[FAMILIES][12][FAMILIES]; // As odds
  double holds[2];
  int families[CQ_SPAN_QUALITIES];
} lattice;

// Sums over all paths through the start of each step, with a chord ending or starting there.
typedef struct {
  double ending[PASSAGE_STEPS + 1][LABELS];
  double starting[PASSAGE_STEPS + 1][LABELS];
} path_sums;

static int truth_of(const int* labels, int first, int end)
{
  int truth = ANY_LABEL;
  for (int i = first; i < end; ++i) {
    truth = truth == ANY_LABEL                             ? labels[i]
            : labels[i] == truth || labels[i] == ANY_LABEL ? truth
                                                           : NO_LABEL;
  }
  return truth;
}

static void add_span(lattice* paths, const int* labels, int first, int end, const float* network)
{
  // Below this a score makes no difference, and its exponential is not worth the time.
  static const float negligible = -14.0F;
  scored_span* span = &paths->spans[paths->span_count++];
  const cq_step* pooled[CQ_LONGEST_SPAN];
  for (int i = first; i < end; ++i) {
    pooled[i - first] = &paths->steps[i];
  }
  span->first = first;
  span->end = end;
  span->truth = truth_of(labels, first, end);
  cq_span_pool(&span->cues, pooled[0] - 1, pooled, end - first);
  float scores[LABELS];
  cq_span_score(&span->cues, network, span->hidden, scores);
  // No score comes near this limit, which only keeps the odds of a passage within a double.
  const double most = 27.0 * (end - first);
  float best = scores[0];
  for (int label = 0; label < LABELS; ++label) {
    best = CQ_MAX(best, scores[label]);
  }
  for (int label = 0; label < LABELS; ++label) {
    const bool counts = scores[label] > best + negligible || label == span->truth;
    span->odds[label] = counts ? exp(CQ_CLAMP((double)scores[label], -most, most)) : 0.0;
    span->slopes[label] = 0.0F;
  }
}

static void build(lattice* paths, const int* labels, const cq_chord_weights* weights)
{
  paths->span_count = 0;
  for (int end = 1; end <= paths->count; ++end) {
    const bool may_end = end == paths->count || paths->steps[end].may_change;
    for (int first = end - 1; may_end && first >= CQ_MAX(end - CQ_LONGEST_SPAN, 0); --first) {
      if (paths->steps[first].may_change) {
        add_span(paths, labels, first, end, weights->network);
      }
      if (paths->steps[first].starts_bar) {
        break;
      }
    }
  }
  for (int i = 0; i < FAMILIES * 12 * FAMILIES; ++i) {
    const int from = i / (12 * FAMILIES);
    const int up = i / FAMILIES % 12;
    paths->changes[from][up][i % FAMILIES] = expf(weights->changes[from][up][i % FAMILIES]);
  }
  for (int i = 0; i < 2; ++i) {
    paths->holds[i] = expf(weights->holds[i]);
  }
  for (int quality = 0; quality < CQ_SPAN_QUALITIES; ++quality) {
    paths->families[quality] = cq_label_family(quality);
  }
}

static void sum_families(const lattice* paths, const double labels[LABELS],
                         double sums[12][FAMILIES])
{
  memset(sums, 0, sizeof(double[12][FAMILIES]));
  for (int label = 0; label < LABELS; ++label) {
    sums[label / CQ_SPAN_QUALITIES][paths->families[label % CQ_SPAN_QUALITIES]] += labels[label];
  }
}

// Carries the sums over a change of chord at a step, forwards or backwards.
static void change(const lattice* paths, int step, bool forwards, const double from[LABELS],
                   double to[LABELS])
{
  double sums[12][FAMILIES];
  double carried[12][FAMILIES] = {{0}};
  sum_families(paths, from, sums);
  for (int root = 0; root < 12; ++root) {
    for (int family = 0; family < FAMILIES; ++family) {
      for (int up = 0; up < 12 && sums[root][family] > 0; ++up) {
        double* other = carried[(root + (forwards ? up : 12 - up)) % 12];
        for (int i = 0; i < FAMILIES; ++i) {
          other[i] += sums[root][family] *
                      (forwards ? paths->changes[family][up][i] : paths->changes[i][up][family]);
        }
      }
    }
  }
  const double holds = paths->holds[paths->steps[step].starts_bar];
  for (int label = 0; label < LABELS; ++label) {
    to[label] = carried[label / CQ_SPAN_QUALITIES][paths->families[label % CQ_SPAN_QUALITIES]] +
                holds * from[label];
  }
}

// Adds to `to` the paths in `from` that go on through a span.
static void cross(const scored_span* span, bool only_true, const double from[LABELS],
                  double to[LABELS])
{
  if (!only_true || span->truth == ANY_LABEL) {
    for (int label = 0; label < LABELS; ++label) {
      to[label] += from[label] * span->odds[label];
    }
  } else if (span->truth != NO_LABEL) {
    to[span->truth] += from[span->truth] * span->odds[span->truth];
  }
}

// Returns the sum over all paths. A passage is short enough for doubles to hold it unscaled.
static double sum_paths(const lattice* paths, bool only_true, path_sums* before, path_sums* after)
{
  memset(before, 0, sizeof *before);
  memset(after, 0, sizeof *after);
  for (int label = 0; label < LABELS; ++label) {
    before->starting[0][label] = after->ending[paths->count][label] = 1.0;
  }
  const scored_span* end = paths->spans + paths->span_count;
  for (const scored_span* span = paths->spans; span < end; ++span) {
    cross(span, only_true, before->starting[span->first], before->ending[span->end]);
    if (span + 1 < end && span[1].end != span->end) {
      change(paths, span->end, true, before->ending[span->end], before->starting[span->end]);
    }
  }
  for (const scored_span* span = end; span-- > paths->spans;) {
    if (span + 1 < end && span[1].end != span->end) {
      change(paths, span->end, false, after->starting[span->end], after->ending[span->end]);
    }
    cross(span, only_true, after->ending[span->end], after->starting[span->first]);
  }
  double total = 0.0;
  for (int label = 0; label < LABELS; ++label) {
    total += before->ending[paths->count][label];
  }
  return total;
}

// Adds `share` of the paths that take each change of chord at a step.
static void count_changes(const lattice* paths, int step, const double* ending,
                          const double* starting, double share, cq_chord_weights* gradient)
{
  double from[12][FAMILIES];
  double to[12][FAMILIES];
  sum_families(paths, ending, from);
  sum_families(paths, starting, to);
  for (int root = 0; root < 12; ++root) {
    for (int family = 0; family < FAMILIES; ++family) {
      for (int up = 0; up < 12 && from[root][family] > 0; ++up) {
        for (int i = 0; i < FAMILIES; ++i) {
          gradient->changes[family][up][i] +=
              (float)(share * from[root][family] * paths->changes[family][up][i] *
                      to[(root + up) % 12][i]);
        }
      }
    }
  }
  const bool at_bar_line = paths->steps[step].starts_bar;
  double held = 0.0;
  for (int label = 0; label < LABELS; ++label) {
    held += ending[label] * starting[label];
  }
  gradient->holds[at_bar_line] += (float)(share * held * paths->holds[at_bar_line]);
}

// Adds one of the two expectations, and returns the logarithm of its sum over paths.
static float expect(lattice* paths, bool only_true, cq_chord_weights* gradient)
{
  static path_sums before;
  static path_sums after;
  const double total = sum_paths(paths, only_true, &before, &after);
  const double share = (only_true ? 1.0 : -1.0) / total;
  for (scored_span* span = paths->spans; span < paths->spans + paths->span_count; ++span) {
    double through[LABELS] = {0};
    cross(span, only_true, before.starting[span->first], through);
    for (int label = 0; label < LABELS; ++label) {
      span->slopes[label] += (float)(share * through[label] * after.ending[span->end][label]);
    }
  }
  for (int step = 1; step < paths->count; ++step) {
    count_changes(paths, step, before.ending[step], after.starting[step], share, gradient);
  }
  return (float)log(total);
}

static void backpropagate(const scored_span* span, const float* network, float* gradient)
{
  static const float negligible = 0.004F;
  for (int root = 0; root < 12; ++root) {
    const float* slopes = &span->slopes[(ptrdiff_t)root * CQ_SPAN_QUALITIES];
    float size = 0.0F;
    for (int quality = 0; quality < CQ_SPAN_QUALITIES; ++quality) {
      size += fabsf(slopes[quality]);
    }
    if (size > negligible) {
      float inputs[CQ_SPAN_INPUTS];
      memcpy(inputs, span->cues.traits, sizeof span->cues.traits);
      for (int sound = 0; sound < CQ_SPAN_SOUNDS; ++sound) {
        for (int above = 0; above < 12; ++above) {
          inputs[cq_span_input(sound, above)] =
              span->cues.sounds[sound][root + above - (root + above < 12 ? 0 : 12)];
        }
      }
      trainer_backpropagate(cq_span_network(network), inputs, &span->hidden[root], slopes,
                            gradient);
    }
  }
}

CQ_WIDE float add_gradient(const cq_step* steps, const int* labels, int count,
                           const cq_chord_weights* weights, cq_chord_weights* gradient)
{
  static lattice paths;
  paths.steps = steps;
  paths.count = count;
  build(&paths, labels, weights);
  const float of_truth = expect(&paths, true, gradient);
  const float of_all = expect(&paths, false, gradient);
  for (int i = 0; i < paths.span_count; ++i) {
    backpropagate(&paths.spans[i], weights->network, gradient->network);
  }
  return of_truth - of_all;
}
