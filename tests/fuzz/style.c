// The input is a style file, or else the body of one. What is accepted must also play.

#include "memory/styles/style.h"
#include "production/composer.h"
#include "tests/fuzz/support/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  cq_model* style = NULL;
  if (cq_style_read(data, size, &style) != CQ_OK) {
    cq_bytes body = {0};
    cq_bytes sealed = {0};
    cq_put(&body, data, size);
    if (cq_envelope_seal(&cq_style_envelope, &body, &sealed) == CQ_OK) {
      cq_style_read(sealed.data, sealed.size, &style);
    }
    free(body.data);
    free(sealed.data);
  }
  if (!style) {
    return 0;
  }
  static cq_alternatives alternatives;
  const cq_phrase* phrase = alternatives.phrases;
  const cq_request request = {.layers = {.style = style, .blend = 1},
                              .purpose = CQ_PURPOSE_CONTINUE,
                              .metre = size % 2 ? (cq_metre){6, 8} : (cq_metre){4, 4},
                              .tempo = CQ_DEFAULT_TEMPO,
                              .seed = size,
                              .lasting_seed = size};
  cq_composer* composer = cq_composer_new();
  REQUIRE(composer);
  cq_status status = CQ_OK;
  cq_begin_alternatives(composer, &request, &alternatives);
  while (cq_composer_step(composer, &status)) {
  }
  REQUIRE(status == CQ_OK);
  for (size_t i = 0; i < phrase->count; ++i) {
    const cq_note* note = &phrase->notes[i].note;
    REQUIRE(note->pitch < CQ_PITCHES && note->velocity > 0 && note->velocity < 128);
    REQUIRE(note->length > 0 && cq_note_end(note) <= phrase->end);
  }
  cq_composer_free(composer);
  cq_model_free(style);
  return 0;
}
