#include "engine/style.h"

#include "engine/support/envelope.h"

#include <stdlib.h>

enum {
  // Two would let a tune through that a collection has in two settings.
  LEAST_PIECES = 3,
};

static const cq_envelope envelope = {
    .mark = {'C', 'Q', 'S', 'T'},
    .version = 1,
    .largest_body = (size_t)4 * CQ_LARGEST_STYLE,
    .oldest_version = 1,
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

static cq_status keep_if_sound(cq_status status, cq_model** model)
{
  if (status != CQ_OK) {
    cq_model_free(*model);
    *model = NULL;
  }
  return status;
}

cq_status cq_style_begin_body(cq_reader* body, cq_model** model)
{
  *model = cq_model_new();
  return keep_if_sound(*model ? cq_model_read_cueing(*model, body) : CQ_NO_MEMORY, model);
}

cq_status cq_style_finish_body(cq_reader* body, cq_model** model)
{
  const cq_status status = cq_model_read_rest(*model, body);
  return keep_if_sound(cq_first_fault(status, body->left ? CQ_DAMAGED : CQ_OK), model);
}

cq_status cq_style_read_body(const void* data, size_t size, cq_model** model)
{
  cq_reader body = {data, size, false};
  const cq_status status = cq_style_begin_body(&body, model);
  return status == CQ_OK ? cq_style_finish_body(&body, model) : status;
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
