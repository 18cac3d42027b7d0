// Trains the network, counts rhythms, and writes both.

#include "perception/beat/model.h"
#include "tests/support/heard_piece.h"
#include "tools/fit_beat/fit.h"
#include "tools/fit_beat/training.h"
#include "tools/support/table.h"

#include <stdlib.h>

enum {
  COUNTED_EXCERPTS = 20000
};

// A move that repeats the last one from its place counts less, or ostinatos would swamp the rest.
static void count_rhythm(cq_beat_model* model, const excerpt* drawn)
{
  const bool compound = drawn->feel == CQ_FEEL_COMPOUND;
  cq_ticks last_gaps[CQ_ATTACK_PLACES] = {0};
  const cq_note* before = drawn->notes;
  for (const cq_note* note = before + 1; note < drawn->notes + drawn->count; ++note) {
    const cq_ticks gap = note->onset - before->onset;
    if (gap == 0) {
      continue;
    }
    int beat = 0;
    const int from = training_place(drawn, before, &beat);
    const int to = training_place(drawn, note, &beat);
    const cq_ticks beats = (before->in_bar % drawn->beat + gap) / drawn->beat;
    if (beats < CQ_RHYTHM_BEATS) {
      model->rhythm[compound][from][beats * CQ_ATTACK_PLACES + to] +=
          (gap == last_gaps[from] ? 0.25F : 1.0F) / (float)drawn->count;
      last_gaps[from] = gap;
    }
    before = note;
  }
}

static void share_out(float* counts, size_t count, float least)
{
  float total = 1.0F;
  for (size_t i = 0; i < count; ++i) {
    total += counts[i];
  }
  for (size_t i = 0; i < count; ++i) {
    counts[i] = counts[i] / total + least;
  }
}

static void count_rhythms(const score_library* all, cq_beat_model* model)
{
  excerpt* drawn = heard_allocate(1, sizeof *drawn);
  cq_random random = {0};
  for (size_t i = 0; i < COUNTED_EXCERPTS; ++i) {
    scores_draw(all, &random, drawn);
    count_rhythm(model, drawn);
  }
  for (size_t i = 0; i < (size_t)2 * CQ_ATTACK_PLACES; ++i) {
    share_out(model->rhythm[i / CQ_ATTACK_PLACES][i % CQ_ATTACK_PLACES],
              CQ_COUNT(model->rhythm[0][0]), 1e-4F);
  }
  free(drawn);
}

static void write_field(FILE* table, const char* name, const float* numbers, size_t count,
                        int decimals)
{
  fprintf(table, ".%s = {\n", name);
  table_add(table, numbers, count, decimals);
  fputs("},\n", table);
}

#define WRITE_FIELD(name, decimals)                                                                \
  write_field(table, #name, model->name, CQ_COUNT(model->name), decimals)

static void write_model(const cq_beat_model* model)
{
  FILE* table = table_create("perception/beat/learnt", "fit_beat learn|refine");
  WRITE_FIELD(network.cues, 2);
  WRITE_FIELD(network.gates, 2);
  WRITE_FIELD(network.gate_biases, 2);
  WRITE_FIELD(network.recurrent, 2);
  WRITE_FIELD(network.scores, 2);
  WRITE_FIELD(network.score_biases, 2);
  for (int compound = 0; compound < 2; ++compound) {
    for (int place = 0; place < CQ_ATTACK_PLACES; ++place) {
      char name[32];
      snprintf(name, sizeof name, "rhythm[%d][%d]", compound, place);
      write_field(table, name, model->rhythm[compound][place], CQ_COUNT(model->rhythm[0][0]), 6);
    }
  }
  table_close(table);
}

void fit_learn(bool afresh)
{
  score_library* all = scores_read();
  cq_beat_model* model = heard_allocate(1, sizeof *model);
  count_rhythms(all, model);
  model->network = cq_beat_learnt.network;
  training_run(all, afresh, &model->network);
  write_model(model);
  free(model);
  scores_free(all);
}
