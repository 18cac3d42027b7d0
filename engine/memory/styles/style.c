#include "memory/styles/style.h"

#include "memory/figures/figures.h"
#include "memory/habits/habits.h"
#include "memory/voicings.h"

#include <stdlib.h>

enum {
  // A passage is kept if so many pieces have it. Two would let a tune through that a collection has
  // in two settings.
  LEAST_PIECES = 3,
};

const cq_envelope cq_style_envelope = {
    .mark = {'C', 'Q', 'S', 'T'},
    .version = 1,
    .largest_body = CQ_LARGEST_STYLE,
    .oldest_version = 1,
    .stored = true,
};

const char* const cq_style_names[CQ_FACTORY_STYLES] = {
    "renaissance",    "baroque", "hymns",   "string-quartets", "lieder",
    "romantic-piano", "guitar",  "ragtime", "swedish-dance",   "japanese",
    "drums",          "pop",     "jazz",    "blues",           "rock",
};

void cq_model_write(const cq_model* model, unsigned least_pieces, cq_bytes* bytes)
{
  const cq_scoring scoring = model->bars->scoring;
  cq_expectation_write(model->expectation, least_pieces, bytes);
  cq_bars_write(model->bars, bytes);
  cq_put_unsigned(bytes, model->notes);
  cq_put_unsigned(bytes, scoring.bars);
  cq_put_unsigned(bytes, scoring.tune);
  cq_put_unsigned(bytes, scoring.accompaniment);
  cq_put_unsigned(bytes, scoring.drums);
  cq_figure_table_write(model->figures, bytes);
  cq_voicings_write(model->voicings, bytes);
  cq_habits_write(model->habits, bytes);
}

cq_status cq_style_write(const cq_model* model, cq_bytes* bytes)
{
  cq_bytes body = {0};
  cq_model_write(model, LEAST_PIECES, &body);
  const cq_status status = cq_envelope_seal(&cq_style_envelope, &body, bytes);
  free(body.data);
  return status;
}

struct cq_style_reader {
  cq_bytes body;
  cq_reader rest;  // Of the body
  cq_model* model; // As far as it has been read
  enum {
    EXPECTATION,
    BARS,
    SHORT_PARTS,
    DONE
  } part;
  size_t bookmark; // A long part's own. It is 0 before the part's first step, and after its last
};

cq_status cq_style_reader_open(const void* data, size_t size, cq_style_reader** reader)
{
  *reader = calloc(1, sizeof(cq_style_reader));
  cq_status status = CQ_NO_MEMORY;
  if (*reader && ((*reader)->model = cq_model_new())) {
    status = cq_envelope_open(&cq_style_envelope, data, size, &(*reader)->body);
    (*reader)->rest = (cq_reader){(*reader)->body.data, (*reader)->body.size, false};
  }
  if (status != CQ_OK) {
    cq_style_reader_free(*reader);
    *reader = NULL;
  }
  return status;
}

void cq_style_reader_free(cq_style_reader* reader)
{
  if (reader) {
    cq_model_free(reader->model);
    free(reader->body.data);
    free(reader);
  }
}

static cq_status read_short_parts(cq_model* model, cq_reader* rest)
{
  cq_scoring* scoring = &model->bars->scoring;
  model->factory = true;
  model->notes = (size_t)cq_get_unsigned(rest, UINT32_MAX);
  scoring->bars = (uint32_t)cq_get_unsigned(rest, UINT32_MAX);
  scoring->tune = (uint32_t)cq_get_unsigned(rest, scoring->bars);
  scoring->accompaniment = (uint32_t)cq_get_unsigned(rest, scoring->bars);
  scoring->drums = (uint32_t)cq_get_unsigned(rest, scoring->bars);
  cq_figure_table_read(model->figures, model->bars, rest);
  cq_status status = cq_voicings_read(model->voicings, rest);
  status = status == CQ_OK ? cq_habits_read(model->habits, rest) : status;
  return cq_first_fault(status, rest->left ? CQ_DAMAGED : CQ_OK);
}

static cq_status read_part(cq_style_reader* reader)
{
  switch (reader->part) {
  case EXPECTATION:
    return cq_expectation_read(reader->model->expectation, &reader->rest, &reader->bookmark);
  case BARS:
    return cq_bars_read(reader->model->bars, &reader->rest, &reader->bookmark);
  default:
    return read_short_parts(reader->model, &reader->rest);
  }
}

cq_status cq_style_reader_step(cq_style_reader* reader, cq_model** model)
{
  const cq_status status = read_part(reader);
  reader->part += !reader->bookmark;
  *model = status == CQ_OK && reader->part == DONE ? reader->model : NULL;
  reader->model = *model ? NULL : reader->model;
  return status;
}

cq_status cq_style_read(const void* data, size_t size, cq_model** model)
{
  cq_style_reader* reader = NULL;
  cq_status status = cq_style_reader_open(data, size, &reader);
  for (*model = NULL; status == CQ_OK && !*model;) {
    status = cq_style_reader_step(reader, model);
  }
  cq_style_reader_free(reader);
  return status;
}
