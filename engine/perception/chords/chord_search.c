#include "perception/chords/chord_search.h"

#include "consequent/base.h"

#include <math.h>

static const cq_chord_weights fitted_weights = {
#include "perception/chords/chord_weights.generated.inc"
};

int cq_label_family(int label)
{
  static const uint8_t families[CQ_QUALITIES] = {
      [CQ_CHORD_MAJ] = 0,  [CQ_CHORD_MIN] = 1,  [CQ_CHORD_MIN6] = 1,  [CQ_CHORD_MINMAJ7] = 1,
      [CQ_CHORD_7] = 2,    [CQ_CHORD_AUG7] = 2, [CQ_CHORD_AUG] = 2,   [CQ_CHORD_MAJ7] = 3,
      [CQ_CHORD_6] = 3,    [CQ_CHORD_MIN7] = 4, [CQ_CHORD_HDIM7] = 5, [CQ_CHORD_DIM] = 6,
      [CQ_CHORD_DIM7] = 6, [CQ_CHORD_SUS2] = 7, [CQ_CHORD_SUS4] = 7,  [CQ_CHORD_5] = 7};
  return families[1 + label % CQ_SPAN_QUALITIES];
}

static cq_chord_column* column_at(cq_chord_search* search, uint32_t step)
{
  return &search->columns[step % CQ_KEPT_STEPS];
}

static int best_label(const float scores[CQ_CHORD_LABELS])
{
  int best = 0;
  for (int label = 1; label < CQ_CHORD_LABELS; ++label) {
    best = scores[label] > scores[best] ? label : best;
  }
  return best;
}

void cq_span_of_steps(cq_span* span, const cq_steps* steps, uint32_t first, uint32_t end)
{
  const cq_step* pooled[CQ_KEPT_STEPS];
  for (uint32_t i = first; i != end; ++i) {
    pooled[i - first] = cq_steps_at(steps, i);
  }
  cq_span_pool(span, first ? cq_steps_at(steps, first - 1) : NULL, pooled, (int)(end - first));
}

// Fills in a column's `starting` from its `ending`, of which `best` is the highest.
static void change_chord(cq_chord_column* column, bool at_bar_line, float best)
{
  enum {
    OCTAVE = 12 * CQ_CHORD_FAMILIES
  };
  // Hardly any change makes up for lagging so far behind.
  static const float hopeless = 4.0F;
  const cq_chord_weights* weights = &fitted_weights;
  // Two octaves of roots, so that those above any one root lie in a row.
  float arriving[2 * OCTAVE];
  for (int i = 0; i < 2 * OCTAVE; ++i) {
    arriving[i] = -INFINITY;
  }
  for (int root = 0; root < 12; ++root) {
    // Only the best chord of each family can be the best one to come from.
    float leaving[CQ_CHORD_FAMILIES];
    for (int family = 0; family < CQ_CHORD_FAMILIES; ++family) {
      leaving[family] = -INFINITY;
    }
#pragma GCC unroll 16
    for (int quality = 0; quality < CQ_SPAN_QUALITIES; ++quality) {
      float* most = &leaving[cq_label_family(quality)];
      *most = CQ_MAX(*most, column->ending[root * CQ_SPAN_QUALITIES + quality]);
    }
    cq_vector* to = (cq_vector*)&arriving[(ptrdiff_t)root * CQ_CHORD_FAMILIES];
    for (int family = 0; family < CQ_CHORD_FAMILIES; ++family) {
      if (leaving[family] >= best - hopeless) {
        const cq_vector* change = (const cq_vector*)weights->changes[family];
        CQ_EACH_VECTOR(v, OCTAVE)
        {
          to[v] = cq_vector_max(to[v], leaving[family] + change[v]);
        }
      }
    }
  }
  for (int root = 0; root < 12; ++root) {
#pragma GCC unroll 16
    for (int quality = 0; quality < CQ_SPAN_QUALITIES; ++quality) {
      const int to = root * CQ_SPAN_QUALITIES + quality;
      const int place = root * CQ_CHORD_FAMILIES + cq_label_family(quality);
      const float changed = CQ_MAX(arriving[place], arriving[OCTAVE + place]);
      column->starting[to] = CQ_MAX(changed, column->ending[to] + weights->holds[at_bar_line]);
    }
  }
}

static float highest(const float scores[CQ_CHORD_LABELS])
{
  cq_vector most = cq_vector_of(-INFINITY);
  CQ_EACH_VECTOR(v, CQ_CHORD_LABELS)
  {
    most = cq_vector_max(most, ((const cq_vector*)scores)[v]);
  }
  return cq_vector_greatest(most);
}

CQ_WIDE void cq_chord_search_extend(cq_chord_search* search, const cq_steps* steps, uint32_t end)
{
  cq_chord_column* column = column_at(search, end);
  for (int label = 0; label < CQ_CHORD_LABELS; ++label) {
    column->ending[label] = -INFINITY;
  }
  for (uint32_t first = end; first != search->decided && end - first < CQ_LONGEST_SPAN;) {
    const cq_step* step = cq_steps_at(steps, --first);
    if (step->may_change || first == search->decided) {
      cq_span span;
      cq_hidden_layer hidden[12];
      float scores[CQ_CHORD_LABELS];
      cq_span_of_steps(&span, steps, first, end);
      cq_span_score(&span, fitted_weights.network, hidden, scores);
      const float* starting = column_at(search, first)->starting;
      for (int label = 0; label < CQ_CHORD_LABELS; ++label) {
        const float score = starting[label] + scores[label];
        column->steps[label] =
            score > column->ending[label] ? (uint8_t)(end - first) : column->steps[label];
        column->ending[label] = CQ_MAX(column->ending[label], score);
      }
    }
    if (step->starts_bar) {
      break;
    }
  }
  const bool at_bar_line = cq_steps_at(steps, end)->starts_bar;
  const float best = highest(column->ending);
  // No span reaches back over a bar line, so the scores can start from zero again there.
  for (int label = 0; at_bar_line && label < CQ_CHORD_LABELS; ++label) {
    column->ending[label] -= best;
  }
  change_chord(column, at_bar_line, at_bar_line ? 0.0F : best);
  search->reached = end;
}

// The chord before `label` on the best way through a column.
static int label_before(const cq_chord_column* column, bool at_bar_line, int label)
{
  const cq_chord_weights* weights = &fitted_weights;
  int best = label;
  float most = column->ending[label] + weights->holds[at_bar_line];
  const int family = cq_label_family(label);
  for (int root = 0; root < 12; ++root) {
    const int up = cq_pitch_class(label / CQ_SPAN_QUALITIES - root);
#pragma GCC unroll 16
    for (int quality = 0; quality < CQ_SPAN_QUALITIES; ++quality) {
      const int from = root * CQ_SPAN_QUALITIES + quality;
      const float score =
          column->ending[from] + weights->changes[cq_label_family(quality)][up][family];
      if (score > most) {
        best = from;
        most = score;
      }
    }
  }
  return best;
}

int cq_chord_search_decide(cq_chord_search* search, const cq_steps* steps, uint32_t end,
                           cq_labelled_span spans[CQ_KEPT_STEPS])
{
  cq_labelled_span backwards[CQ_KEPT_STEPS];
  int found = 0;
  int label = best_label(column_at(search, search->reached)->ending);
  for (uint32_t step = search->reached; step > search->decided;) {
    const uint32_t first = CQ_MAX(step - column_at(search, step)->steps[label], search->decided);
    backwards[found] = (cq_labelled_span){first, step, label};
    found += step <= end;
    step = first;
    if (step > search->decided) {
      label = label_before(column_at(search, step), cq_steps_at(steps, step)->starts_bar, label);
    }
  }
  int count = 0;
  while (found-- > 0) {
    const cq_labelled_span span = backwards[found];
    if (count > 0 && span.label == spans[count - 1].label &&
        !cq_steps_at(steps, span.first)->starts_bar) {
      spans[count - 1].end = span.end;
    } else {
      spans[count++] = span;
    }
  }
  search->decided = end;
  return count;
}
