#include "counterpoint/chord_model.h"

#include "consequent/base.h"
#include "counterpoint/dyads.h"

#include <math.h>

// A row of counts is smoothed with a coarser estimate, which weighs as much as this many counts.
static const float backing = 8;

// A share of the counts is spread over the mode's chords, so that any note can be harmonised in any
// mode.
static const float imagined_in_scale = 0.01F;
static const float imagined_elsewhere = 0.0001F;

// The factors overlap, so the lesser ones count in part.
static const float spacing_weight = 0.6F;
static const float motion_weight = 0.7F;
static const float closing_weight = 0.7F;
static const float dyad_weight = 0.4F;

static uint8_t cost_of_nats(float nats)
{
  return (uint8_t)CQ_CLAMP(nats * CQ_NAT + 0.5F, 0, UINT8_MAX);
}

static float sum_of(const float* counts, size_t size)
{
  float sum = 0;
  for (size_t i = 0; i < size; ++i) {
    sum += counts[i];
  }
  return sum;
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
                        uint8_t* costs)
{
  float probabilities[CQ_SONORITIES];
  estimate(counts, guess, size, probabilities);
  for (size_t i = 0; i < size; ++i) {
    costs[i] = cost_of_nats(-weight * logf(probabilities[i]));
  }
}

static void write_in_key(const float* counts, const float* guess, float weight, cq_key key,
                         uint8_t costs[CQ_SONORITIES])
{
  uint8_t from_tonic[CQ_SONORITIES];
  write_costs(counts, guess, CQ_SONORITIES, weight, from_tonic);
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    costs[cq_sonority_moved(sonority, key.tonic)] = from_tonic[sonority];
  }
}

static void estimate_sonorities(const cq_voicing_tables* counts, cq_key key,
                                float shares[CQ_SONORITIES])
{
  float seen[CQ_SONORITIES];
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    seen[sonority] = sum_of(counts->bass[key.minor][sonority], CQ_MEMBERS);
  }
  const float total = sum_of(seen, CQ_SONORITIES) + 1;
  const unsigned scale = cq_key_of_mode(0, (cq_church_mode)key.mode).scale;
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    const bool plain = sonority / 12 <= CQ_MINOR_TRIAD && !(cq_sonority_classes(sonority) & ~scale);
    seen[sonority] += total * (plain ? imagined_in_scale : imagined_elsewhere);
  }
  estimate(seen, NULL, CQ_SONORITIES, shares);
}

// Where a sonority was seldom left, its root's degree says where it goes.
static void write_progressions(cq_chord_model* model, const cq_voicing_tables* counts, cq_key key)
{
  float shares[CQ_SONORITIES];
  estimate_sonorities(counts, key, shares);
  int degrees[12];
  float of_degree[7] = {0};
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    degrees[sonority % 12] = cq_root_degree(sonority);
    of_degree[degrees[sonority % 12]] += shares[sonority];
    model->leading.follows[CQ_NO_SONORITY][cq_sonority_moved(sonority, key.tonic)] =
        cost_of_nats(-logf(shares[sonority]));
  }
  for (int root = 0; root < 12; ++root) {
    float roots[7];
    estimate(counts->roots[degrees[root]], of_degree, 7, roots);
    float guess[CQ_SONORITIES];
    for (int next = 0; next < CQ_SONORITIES; ++next) {
      guess[next] = roots[degrees[next % 12]] * shares[next] / of_degree[degrees[next % 12]];
    }
    for (int last = root; last < CQ_SONORITIES; last += 12) {
      write_in_key(counts->follows[key.minor][last], guess, 1, key,
                   model->leading.follows[cq_sonority_moved(last, key.tonic)]);
    }

    // How a close on this root is approached.
    float approaches[7];
    for (int degree = 0; degree < 7; ++degree) {
      approaches[degree] = counts->cadences[degree][degrees[root]];
    }
    uint8_t costs[7];
    write_costs(approaches, of_degree, 7, 1, costs);
    for (int last = 0; last < 12; ++last) {
      model->cadences[(last + key.tonic) % 12][(root + key.tonic) % 12] = costs[degrees[last]];
    }
  }
  write_in_key(counts->closes[key.minor], shares, closing_weight, key, model->closes);
}

static void write_members(const float counts[CQ_SONORITIES][CQ_MEMBERS], cq_key key,
                          uint8_t costs[CQ_SONORITIES][CQ_MEMBERS])
{
  float overall[CQ_MEMBERS] = {0};
  for (int i = 0; i < CQ_SONORITIES * CQ_MEMBERS; ++i) {
    overall[i % CQ_MEMBERS] += counts[i / CQ_MEMBERS][i % CQ_MEMBERS];
  }
  float guess[CQ_MEMBERS];
  estimate(overall, NULL, CQ_MEMBERS, guess);
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    write_costs(counts[sonority], guess, CQ_MEMBERS, 1,
                costs[cq_sonority_moved(sonority, key.tonic)]);
  }
}

void cq_chord_model_make(cq_chord_model* model, const cq_voicing_tables* counts, cq_key key)
{
  model->leading.key = key;
  write_progressions(model, counts, key);
  write_members(counts->tune[key.minor], key, model->tune);
  write_members(counts->bass[key.minor], key, model->bass);
  write_costs(counts->closing_bass, NULL, CQ_MEMBERS, 1, model->closing_bass);
  write_costs(counts->doubled, NULL, CQ_MEMBERS, 1, model->doubled);
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    write_costs(counts->spacing[voice], NULL, CQ_SPACINGS, spacing_weight, model->spacing[voice]);
    write_costs(counts->motion[voice], NULL, CQ_MOTIONS, motion_weight,
                model->leading.motion[voice]);
  }
  cq_dyad_model dyads;
  cq_dyad_model_make(&dyads, counts);
  for (int step = 0; step < 12 * 12 * 12; ++step) {
    model->leading.dyads[step / 144][step / 12 % 12][step % 12] =
        cost_of_nats(dyad_weight * dyads.nats[step / 144][step / 12 % 12][step % 12]);
  }
}
