#include "memory/expectation/forecast.h"

#include "memory/expectation/principles.h"
#include "memory/expectation/viewpoints.h"

#include <math.h>

// Songs repeat themselves, so counts overstate the evidence, and escapes are far above PPM's.
static const float escape_each = 3;
static const float escape_always = 12;

// This is added to both probabilities in a view's opinion, so that a change in a tiny one counts
// for little.
static const float negligible = .004F;

// A style holds how far each weight has moved from its start, in steps of this size.
static const float weight_step = 1.F / 256;
static const float furthest_moved = 64;

const cq_forecast_weights cq_starting_weights = {{
#include "memory/expectation/starting_weights.generated.inc"
}};

void cq_forecast_weights_write(const cq_forecast_weights* weights, cq_bytes* bytes)
{
  for (size_t n = 0; n < CQ_COUNT(weights->all); n++) {
    const float moved = weights->all[n] - cq_starting_weights.all[n];
    cq_put_signed(bytes, lrintf(CQ_CLAMP(moved, -furthest_moved, furthest_moved) / weight_step));
  }
}

void cq_forecast_weights_read(cq_forecast_weights* weights, cq_reader* reader)
{
  const int64_t most = (int64_t)(furthest_moved / weight_step);
  for (size_t n = 0; n < CQ_COUNT(weights->all); n++) {
    weights->all[n] =
        cq_starting_weights.all[n] + weight_step * (float)cq_get_signed(reader, -most, most);
  }
  cq_repetition_bound(&weights->repetition);
}

// Each view's counts are smoothed by its parent's prediction, as in interpolated PPM with escape
// method C. Its opinion is what it adds to its parent's.
static void consult_views(const cq_question* question, const cq_views* views, const cq_row* prior,
                          cq_evidence* evidence)
{
  cq_row predictions[CQ_VIEWS];
  bool known[CQ_VIEWS];
  for (int view = 0; view < views->count; view++) {
    const int parent = views->parents[view];
    const cq_row* backoff = parent == CQ_NO_PARENT ? prior : &predictions[parent];
    cq_row* opinion = &evidence->opinions[evidence->expert_count++];
    cq_row counts = {0};
    int total = 0;
    int followers = 0;
    const bool sought = views->keys[view] && (parent == CQ_NO_PARENT || known[parent]);
    for (int layer = 0; sought && layer < 2; layer++) {
      const cq_contexts* table = question->counts[layer];
      if (table && table->used) {
        const uint32_t key = views->keys[view];
        const cq_context* context = cq_shard_find(&table->shards[cq_shard_of(key)], key);
        for (int n = 0; n < context->followers; n++) {
          counts.at[context->symbol[n]] += (float)context->count[n];
          total += context->count[n];
        }
        followers = CQ_MAX(followers, context->followers);
      }
    }
    known[view] = total;
    cq_evidence_amount(evidence, total ? cq_log2((float)(1 + total)) / 8 : 0);
    if (!total) {
      *opinion = (cq_row){0};
      continue;
    }
    const float escape = escape_each * (float)followers + escape_always;
    const float scale = 1 / ((float)total + escape);
    CQ_EACH_PART(p)
    {
      const cq_vector prediction = (counts.parts[p] + escape * backoff->parts[p]) * scale;
      predictions[view].parts[p] = prediction;
      opinion->parts[p] =
          cq_vector_log2((prediction + negligible) / (backoff->parts[p] + negligible));
    }
  }
}

typedef struct {
  cq_evidence evidence;
  cq_ballots ballots;
  cq_mixture mixture;
} forecast;

CQ_WIDE static void make_forecast(const cq_question* question, forecast* made)
{
  const cq_history* line = question->line;
  const cq_situation* place = question->place;
  cq_views views;
  cq_viewpoints_link(line, place, &views);
  for (int layer = 0; layer < 2; layer++) {
    if (question->counts[layer]) {
      cq_contexts_prefetch(question->counts[layer], views.keys, views.count);
    }
  }

  cq_evidence* evidence = &made->evidence;
  evidence->expert_count = evidence->clue_count = evidence->kinds = 0;
  cq_row prior;
  cq_principles_consult(line, place, evidence, &prior);
  cq_viewpoints_describe(line, place, evidence);
  cq_repetition_consult(&question->weights->repetition, line, place, &made->ballots, evidence);
  consult_views(question, &views, &prior, evidence);
  cq_mixer_mix(&question->weights->mixer, evidence, &made->mixture);
}

cq_row cq_forecast(const cq_question* question)
{
  forecast made;
  make_forecast(question, &made);
  return made.mixture.probabilities;
}

void cq_forecast_adapt(cq_forecast_weights* weights, const cq_question* question, int move,
                       float rate)
{
  forecast made;
  make_forecast(question, &made);
  cq_row error = {0};
  error.at[move] = 1;
  cq_row_add(&error, &made.mixture.probabilities, -1);
  cq_repetition_adapt(&weights->repetition, question->line, &made.ballots, &made.mixture, &error,
                      rate);
  cq_mixer_adapt(&weights->mixer, &made.evidence, &made.mixture, &error, rate);
}
