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
  *model = (cq_model){cq_cueing_new(),
                      cq_bars_new(),
                      cq_figure_table_new(),
                      cq_expectation_new(),
                      cq_habits_new(),
                      cq_voicings_new(),
                      false,
                      0};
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
  cq_status status = cq_expectation_end_piece(model->expectation);
  status = cq_first_fault(status, cq_cueing_end_piece(model->cueing));
  status = cq_first_fault(status, cq_bars_end_piece(model->bars));
  cq_figure_table_learn(model->figures, model->bars);
  status = cq_first_fault(status, cq_voicings_end_piece(model->voicings));
  return cq_first_fault(status, cq_habits_end_piece(model->habits));
}

void cq_model_write(const cq_model* model, unsigned least_pieces, cq_bytes* bytes)
{
  cq_cueing_write(model->cueing, least_pieces, bytes);
  cq_expectation_write(model->expectation, least_pieces, bytes);
  cq_bars_write(model->bars, bytes);
  cq_put_unsigned(bytes, model->notes);
  cq_figure_table_write(model->figures, bytes);
  cq_voicings_write(model->voicings, bytes);
  cq_habits_write(model->habits, bytes);
}

static cq_status read_part(cq_model* model, cq_reader* reader, cq_model_reading* reading)
{
  if (reading->part == CQ_READING_CUEING) {
    return cq_cueing_read(model->cueing, reader, &reading->bookmark);
  }
  if (reading->part == CQ_READING_EXPECTATION) {
    return cq_expectation_read(model->expectation, reader, &reading->bookmark);
  }
  if (reading->part == CQ_READING_BARS) {
    return cq_bars_read(model->bars, reader, &reading->bookmark);
  }
  model->factory = true;
  model->notes = (size_t)cq_get_unsigned(reader, UINT32_MAX);
  cq_figure_table_read(model->figures, model->bars, reader);
  cq_status status = cq_voicings_read(model->voicings, reader);
  status = status == CQ_OK ? cq_habits_read(model->habits, reader) : status;
  return cq_first_fault(status, reader->left ? CQ_DAMAGED : CQ_OK);
}

cq_status cq_model_read_on(cq_model* model, cq_reader* reader, cq_model_reading* reading)
{
  const cq_status status = read_part(model, reader, reading);
  reading->part += !reading->bookmark;
  return status;
}
