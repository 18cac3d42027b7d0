#include "counterpoint/chord_model.h"

#include "counterpoint/dyads.h"
#include "memory/model.h"

#include <string.h>

// Pairs: a place in cq_voicing_counts, and its count.
static const uint16_t hymns[] = {
#include "counterpoint/hymns.generated.inc"
};

// A learnt chord outweighs a hymn's, so that a minute of playing shows. But a layer never weighs
// more than a few times all the hymns, since keyboard chords tell little about voice leading.
static const float learnt_weight = 60;
static const float most_times_hymns = 4;

// A row of counts is smoothed with a coarser estimate, which weighs as much as this many counts.
static const float backing = 8;

// These shares of the counts are added to each of the mode's triads and to every other chord, so
// that any note can be harmonised in any mode.
static const float imagined_in_scale = 0.01F;
static const float imagined_elsewhere = 0.0001F;

// The factors overlap, so the lesser ones count in part.
static const float spacing_weight = 0.6F;
static const float motion_weight = 0.7F;
static const float closing_weight = 0.7F;

static float sum_of(const float* counts, size_t size)
{
  float sum = 0;
  for (size_t i = 0; i < size; ++i) {
    sum += counts[i];
  }
  return sum;
}

static void add_layer(cq_voicing_counts* counts, const cq_model* layer, float share, float most)
{
  const cq_voicing_counts* learnt = layer ? cq_voicings_counts(layer->voicings) : NULL;
  if (learnt) {
    const float total = sum_of(learnt->all, CQ_VOICING_COUNTS);
    const float weight = share * (learnt_weight * total > most ? most / total : learnt_weight);
    for (size_t i = 0; i < CQ_VOICING_COUNTS; ++i) {
      counts->all[i] += weight * learnt->all[i];
    }
  }
}

void cq_blend_voicings(cq_layers layers, cq_voicing_counts* counts)
{
  memset(counts, 0, sizeof(*counts));
  for (size_t i = 0; i < CQ_COUNT(hymns); i += 2) {
    counts->all[hymns[i]] = hymns[i + 1];
  }
  const float most = most_times_hymns * sum_of(counts->all, CQ_VOICING_COUNTS);
  add_layer(counts, layers.style, layers.memory ? layers.blend : 1, most);
  add_layer(counts, layers.memory, layers.style ? 1 - layers.blend : 1, most);
}

// `guess` sums to 1, or is NULL for an even one.
static void estimate(const float* counts, const float* guess, size_t size, float* probabilities)
{
  const float total = sum_of(counts, size) + backing;
  for (size_t i = 0; i < size; ++i) {
    probabilities[i] = (counts[i] + backing * (guess ? guess[i] : 1 / (float)size)) / total;
  }
}

static void write_costs(const float* counts, const float* guess, size_t size, float weight,
                        float* costs)
{
  estimate(counts, guess, size, costs);
  for (size_t i = 0; i < size; ++i) {
    costs[i] = -weight * logf(costs[i]);
  }
}

void cq_voice_costs_make(cq_voice_costs* costs, const cq_voicing_tables* counts)
{
  write_costs(counts->doubled, NULL, CQ_MEMBERS, 1, costs->doubled);
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    write_costs(counts->spacing[voice], NULL, CQ_SPACINGS, spacing_weight, costs->spacing[voice]);
    write_costs(counts->motion[voice], NULL, CQ_MOTIONS, motion_weight, costs->motion[voice]);
  }
  cq_dyad_model_make(&costs->dyads, counts);
}

static void estimate_sonorities(const cq_voicing_tables* counts, cq_key key,
                                float shares[CQ_SONORITIES])
{
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    shares[sonority] = sum_of(counts->bass[key.minor][sonority], CQ_MEMBERS);
  }
  const float total = sum_of(shares, CQ_SONORITIES) + 1;
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    const bool plain =
        sonority / 12 <= CQ_MINOR_TRIAD && !(cq_sonority_classes(sonority) & ~(unsigned)key.scale);
    shares[sonority] += total * (plain ? imagined_in_scale : imagined_elsewhere);
  }
  estimate(shares, NULL, CQ_SONORITIES, shares);
}

// Where a sonority was seldom left, its root's degree says where it goes.
static void write_progressions(cq_chord_model* model, const cq_voicing_tables* counts, cq_key key)
{
  float shares[CQ_SONORITIES];
  estimate_sonorities(counts, key, shares);
  write_costs(counts->closes[key.minor], shares, CQ_SONORITIES, closing_weight, model->closes);
  float of_degree[7] = {0};
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    of_degree[cq_root_degree(sonority)] += shares[sonority];
    model->rarity[sonority] = -logf(shares[sonority]);
  }
  for (int last = 0; last < CQ_SONORITIES; ++last) {
    float roots[7];
    estimate(counts->roots[cq_root_degree(last)], of_degree, 7, roots);
    float guess[CQ_SONORITIES];
    for (int next = 0; next < CQ_SONORITIES; ++next) {
      const int degree = cq_root_degree(next);
      guess[next] = roots[degree] * shares[next] / of_degree[degree];
    }
    write_costs(counts->follows[key.minor][last], guess, CQ_SONORITIES, 1, model->follows[last]);
  }
  for (int to = 0; to < 7; ++to) {
    for (int from = 0; from < 7; ++from) {
      model->approaches[to][from] = counts->cadences[from][to];
    }
    write_costs(model->approaches[to], of_degree, 7, 1, model->approaches[to]);
  }
}

// Where a sonority was seldom heard, the members are used as in all the others.
static void write_members(const float counts[CQ_SONORITIES][CQ_MEMBERS],
                          float costs[CQ_SONORITIES][CQ_MEMBERS])
{
  float overall[CQ_MEMBERS] = {0};
  for (int i = 0; i < CQ_SONORITIES * CQ_MEMBERS; ++i) {
    overall[i % CQ_MEMBERS] += counts[i / CQ_MEMBERS][i % CQ_MEMBERS];
  }
  estimate(overall, NULL, CQ_MEMBERS, overall);
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    write_costs(counts[sonority], overall, CQ_MEMBERS, 1, costs[sonority]);
  }
}

void cq_chord_model_make(cq_chord_model* model, const cq_voicing_tables* counts,
                         cq_church_mode mode)
{
  const cq_key key = cq_key_of_mode(0, mode);
  write_progressions(model, counts, key);
  write_members(counts->tune[key.minor], model->tune);
  write_members(counts->bass[key.minor], model->bass);
  write_costs(counts->closing_bass, NULL, CQ_MEMBERS, 1, model->closing_bass);
}
