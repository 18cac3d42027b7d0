// Factory styles: their names, and a model as the bytes of a style file.
//
// A file holds statistics and what several pieces share, never a piece. Its body is private to the
// build, so the files are made anew whenever the engine comes to learn differently.

#ifndef CQ_MEMORY_STYLES_STYLE_H
#define CQ_MEMORY_STYLES_STYLE_H

#include "consequent/event.h"
#include "memory/model.h"

#define CQ_STYLE_SUFFIX ".style"

enum {
  CQ_FACTORY_STYLES = 11,
  CQ_LARGEST_STYLE = 1000000, // Bytes of a file
};

// In the order of the `style` port, from CQ_STYLE_FIRST_FACTORY. Each names a file and a preset.
extern const char* const cq_style_names[CQ_FACTORY_STYLES];

// Appends a file to `bytes`.
cq_status cq_style_write(const cq_model* model, cq_bytes* bytes);

// Takes any bytes at all. Gives a new model, or NULL after a failure.
cq_status cq_style_read(const void* data, size_t size, cq_model** model);

// The same in two steps, for checking what lies within the checksum. `body` starts zeroed, and
// either way the caller frees it.
cq_status cq_style_unpack(const void* data, size_t size, cq_bytes* body);
cq_status cq_style_read_body(const void* data, size_t size, cq_model** model);

// One short step of the second. `model` starts as NULL, and a failure leaves it so.
cq_status cq_style_read_on(cq_reader* body, cq_model_reading* reading, cq_model** model);

#endif
