// Writes a factory style's file. consequent/memory.h has the functions that read one.

#ifndef CQ_MEMORY_STYLES_STYLE_H
#define CQ_MEMORY_STYLES_STYLE_H

#include "consequent/event.h"
#include "memory/model.h"
#include "support/envelope.h"

// Appends a file to `bytes`.
cq_status cq_style_write(const cq_model* model, cq_bytes* bytes);

// The file's body: statistics, with a passage kept only if `least_pieces` pieces have it.
void cq_model_write(const cq_model* model, unsigned least_pieces, cq_bytes* bytes);

extern const cq_envelope cq_style_envelope;

#endif
