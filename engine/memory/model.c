#include "memory/model.h"

#include "memory/cueing/bars.h"
#include "memory/cueing/cueing.h"
#include "memory/expectation/expectation.h"
#include "memory/figures/figures.h"
#include "memory/habits/habits.h"
#include "memory/voicings.h"

#include <stdlib.h>

cq_model* cq_model_new(void)
{
  cq_model* model = malloc(sizeof(cq_model));
  if (!model) {
    return NULL;
  }
  *model = (cq_model){.cueing = cq_cueing_new(),
                      .bars = cq_bars_new(false),
                      .figures = cq_figure_table_new(),
                      .expectation = cq_expectation_new(),
                      .habits = cq_habits_new(),
                      .voicings = cq_voicings_new()};
  if (!model->cueing || !model->bars || !model->figures || !model->expectation || !model->habits ||
      !model->voicings) {
    cq_model_free(model);
    return NULL;
  }
  return model;
}

void cq_model_free(cq_model* model)
{
  if (model) {
    cq_cueing_free(model->cueing);
    cq_bars_free(model->bars);
    cq_figure_table_free(model->figures);
    cq_expectation_free(model->expectation);
    cq_habits_free(model->habits);
    cq_voicings_free(model->voicings);
    free(model);
  }
}

size_t cq_model_note_count(const cq_model* model)
{
  return model->notes;
}

cq_status cq_model_learn(cq_model* model, const cq_heard* notes, size_t count)
{
  cq_status status = CQ_OK;
  model->notes += count;
  for (size_t i = 0; i < count; ++i) {
    status = cq_first_fault(status, cq_expectation_learn(model->expectation, &notes[i]));
  }
  for (size_t i = 0; i < count; ++i) {
    status = cq_first_fault(status, cq_bars_learn(model->bars, &notes[i]));
  }
  cq_figure_table_learn(model->figures, model->bars);
  for (size_t i = 0; i < count; ++i) {
    status = cq_first_fault(status, cq_voicings_learn(model->voicings, &notes[i]));
    status = cq_first_fault(status, cq_habits_learn(model->habits, &notes[i]));
  }
  return status;
}

cq_status cq_model_end_piece(cq_model* model)
{
  cq_expectation_end_piece(model->expectation);
  cq_status status = cq_cueing_end_piece(model->cueing);
  status = cq_first_fault(status, cq_bars_end_piece(model->bars));
  cq_figure_table_learn(model->figures, model->bars);
  cq_habits_end_piece(model->habits);
  return cq_first_fault(status, cq_voicings_end_piece(model->voicings));
}
