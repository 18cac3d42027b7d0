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
    "renaissance", "baroque", "hymns",         "string-quartets", "lieder", "romantic-piano",
    "guitar",      "ragtime", "swedish-dance", "japanese",        "drums",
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

cq_status cq_style_read_on(cq_reader* body, cq_model_reading* reading, cq_model** model)
{
  *model = *model ? *model : cq_model_new();
  const cq_status status = *model ? cq_model_read_on(*model, body, reading) : CQ_NO_MEMORY;
  if (status != CQ_OK) {
    cq_model_free(*model);
    *model = NULL;
  }
  return status;
}

cq_status cq_style_read_body(const void* data, size_t size, cq_model** model)
{
  cq_reader body = {data, size, false};
  cq_model_reading reading = {0};
  cq_status status = CQ_OK;
  for (*model = NULL; status == CQ_OK && reading.part != CQ_READ_ALL;) {
    status = cq_style_read_on(&body, &reading, model);
  }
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
