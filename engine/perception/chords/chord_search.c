#include "perception/chords/chord_search.h"

#include "consequent/base.h"

static const cq_chord_weights fitted_weights = {
#include "perception/chords/chord_weights.generated.inc"
};

// A path or a chord that scores this far below the best is dropped, since it hardly ever recovers.
static const float hopeless = 4.0F;

int cq_label_family(int label)
{
  static const uint8_t families[CQ_QUALITIES] = {
      [CQ_CHORD_MAJ] = 0,  [CQ_CHORD_MIN] = 1,  [CQ_CHORD_MIN6] = 1,  [CQ_CHORD_MINMAJ7] = 1,
      [CQ_CHORD_7] = 2,    [CQ_CHORD_AUG7] = 2, [CQ_CHORD_AUG] = 2,   [CQ_CHORD_MAJ7] = 3,
      [CQ_CHORD_6] = 3,    [CQ_CHORD_MIN7] = 4, [CQ_CHORD_HDIM7] = 5, [CQ_CHORD_DIM] = 6,
      [CQ_CHORD_DIM7] = 6, [CQ_CHORD_SUS2] = 7, [CQ_CHORD_SUS4] = 7,  [CQ_CHORD_5] = 7};
  return families[1 + label % CQ_SPAN_QUALITIES];
}

void cq_span_of_steps(cq_span* span, const cq_steps* steps, uint32_t first, uint32_t end)
{
  const cq_step* pooled[CQ_KEPT_STEPS];
  for (uint32_t i = first; i != end; ++i) {
    pooled[i - first] = cq_steps_at(steps, i);
  }
  cq_span_pool(span, first ? cq_steps_at(steps, first - 1) : NULL, pooled, (int)(end - first));
}

static float change_weight(int from, int to, bool at_bar_line)
{
  const int up = cq_pitch_class(to / CQ_SPAN_QUALITIES - from / CQ_SPAN_QUALITIES);
  const float change = fitted_weights.changes[cq_label_family(from)][up][cq_label_family(to)];
  return from == to ? CQ_MAX(change, fitted_weights.holds[at_bar_line]) : change;
}

// The best way into a chord from the paths of a column.
static cq_chord_path arrive(const cq_chord_column* from, int label, bool at_bar_line)
{
  cq_chord_path path = {.score = from->count ? -INFINITY : 0, .label = (uint8_t)label};
  for (uint8_t i = 0; i < from->count && from->paths[i].score > from->paths[0].score - hopeless;
       ++i) {
    const float score =
        from->paths[i].score + change_weight(from->paths[i].label, label, at_bar_line);
    path.before = score > path.score ? i : path.before;
    path.score = CQ_MAX(score, path.score);
  }
  return path;
}

static void offer(cq_chord_column* column, cq_chord_path path)
{
  int place = 0;
  while (place < column->count && column->paths[place].label != path.label) {
    ++place;
  }
  if (place < column->count && column->paths[place].score >= path.score) {
    return;
  }
  column->count += place == column->count && place < CQ_CHORD_PATHS;
  for (; place && column->paths[place - 1].score < path.score; --place) {
    column->paths[place] = column->paths[place - 1];
  }
  column->paths[place] = path;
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

CQ_WIDE static void try_span(cq_chord_search* search, const cq_steps* steps, uint32_t first,
                             uint32_t end)
{
  cq_span span;
  cq_hidden_layer hidden[12];
  float scores[CQ_CHORD_LABELS];
  cq_span_of_steps(&span, steps, first, end);
  cq_span_score(&span, fitted_weights.network, hidden, scores);
  const float least = highest(scores) - hopeless;
  for (int label = 0; label < CQ_CHORD_LABELS; ++label) {
    if (scores[label] > least) {
      cq_chord_path path = arrive(&search->columns[first % CQ_KEPT_STEPS], label,
                                  cq_steps_at(steps, first)->starts_bar);
      path.score += scores[label];
      path.steps = (uint8_t)(end - first);
      offer(&search->columns[end % CQ_KEPT_STEPS], path);
    }
  }
}

void cq_chord_search_extend(cq_chord_search* search, const cq_steps* steps, uint32_t end)
{
  cq_chord_column* column = &search->columns[end % CQ_KEPT_STEPS];
  column->count = 0;
  for (uint32_t first = end; first != search->decided && end - first < CQ_LONGEST_SPAN;) {
    const cq_step* step = cq_steps_at(steps, --first);
    if (step->may_change || first == search->decided) {
      try_span(search, steps, first, end);
    }
    if (step->starts_bar) {
      break;
    }
  }
  // No span reaches back over a bar line, so the scores can start from zero again there.
  for (int i = column->count; cq_steps_at(steps, end)->starts_bar && i--;) {
    column->paths[i].score -= column->paths[0].score;
  }
  search->reached = end;
}

int cq_chord_search_decide(cq_chord_search* search, const cq_steps* steps, uint32_t end,
                           cq_labelled_span spans[CQ_KEPT_STEPS])
{
  int count = 0;
  for (uint32_t step = search->reached, index = 0; step > search->decided;) {
    const cq_chord_path path = search->columns[step % CQ_KEPT_STEPS].paths[index];
    const uint32_t first = CQ_MAX(step - path.steps, search->decided);
    if (count && path.label == spans[count - 1].label && !cq_steps_at(steps, step)->starts_bar) {
      spans[count - 1].first = first;
    } else if (step <= end) {
      spans[count++] = (cq_labelled_span){first, step, path.label};
    }
    step = first;
    index = path.before;
  }
  search->decided = end;
  return count;
}
