#include "engine/style.h"

#include "engine/support/envelope.h"

#include <stdlib.h>

enum {
  // Two would let a tune through that a collection has in two settings.
  LEAST_PIECES = 3,
};

static const cq_envelope envelope = {{'C', 'Q', 'S', 'T'}, 1, (size_t)4 * CQ_LARGEST_STYLE};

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

cq_status cq_style_read_body(const void* data, size_t size, cq_model** model)
{
  cq_reader reader = {data, size, false};
  *model = cq_model_new();
  cq_status status = *model ? cq_model_read(*model, &reader) : CQ_NO_MEMORY;
  status = cq_first_fault(status, reader.left ? CQ_DAMAGED : CQ_OK);
  if (status != CQ_OK) {
    cq_model_free(*model);
    *model = NULL;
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
