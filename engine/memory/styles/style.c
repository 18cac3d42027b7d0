#include "memory/styles/style.h"

#include "support/envelope.h"

#include <stdlib.h>

enum {
  // Two would let a tune through that a collection has in two settings.
  LEAST_PIECES = 3,
};

static const cq_envelope envelope = {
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

cq_status cq_style_write(const cq_model* model, cq_bytes* bytes)
{
  cq_bytes body = {0};
  cq_model_write(model, LEAST_PIECES, &body);
  const cq_status status = cq_envelope_seal(&envelope, &body, bytes);
  free(body.data);
  return status;
}

cq_status cq_style_unpack(const void* data, size_t size, cq_bytes* body)
{
  return cq_envelope_open(&envelope, data, size, body);
}

struct cq_style_reader {
  cq_bytes body;
  cq_reader rest; // Of the body
  cq_model_reading reading;
  cq_model* model; // As far as it has been read
};

cq_status cq_style_reader_open(const void* data, size_t size, cq_style_reader** reader)
{
  *reader = calloc(1, sizeof(cq_style_reader));
  const cq_status status = *reader ? cq_style_unpack(data, size, &(*reader)->body) : CQ_NO_MEMORY;
  if (status == CQ_OK) {
    (*reader)->rest = (cq_reader){(*reader)->body.data, (*reader)->body.size, false};
  } else {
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

cq_status cq_style_reader_step(cq_style_reader* reader, cq_model** model)
{
  *model = NULL;
  reader->model = reader->model ? reader->model : cq_model_new();
  const cq_status status = reader->model
                               ? cq_model_read_on(reader->model, &reader->rest, &reader->reading)
                               : CQ_NO_MEMORY;
  if (status == CQ_OK && reader->reading.part == CQ_READ_ALL) {
    *model = reader->model;
    reader->model = NULL;
  }
  return status;
}

cq_status cq_style_read_body(const void* data, size_t size, cq_model** model)
{
  cq_style_reader reader = {.rest = {data, size, false}};
  cq_status status = CQ_OK;
  for (*model = NULL; status == CQ_OK && !*model;) {
    status = cq_style_reader_step(&reader, model);
  }
  cq_model_free(reader.model);
  return status;
}

cq_status cq_style_read(const void* data, size_t size, cq_model** model)
{
  cq_bytes body = {0};
  cq_status status = cq_style_unpack(data, size, &body);
  *model = NULL;
  if (status == CQ_OK) {
    status = cq_style_read_body(body.data, body.size, model);
  }
  free(body.data);
  return status;
}
