// Makes a factory style's file, and opens one up for the tests. consequent/memory.h reads them.

#ifndef CQ_MEMORY_STYLES_STYLE_H
#define CQ_MEMORY_STYLES_STYLE_H

#include "consequent/event.h"
#include "memory/model.h"

// Appends a file to `bytes`.
cq_status cq_style_write(const cq_model* model, cq_bytes* bytes);

// cq_style_read in two steps, for checking what lies within the checksum. `body` starts zeroed, and
// either way the caller frees it.
cq_status cq_style_unpack(const void* data, size_t size, cq_bytes* body);
cq_status cq_style_read_body(const void* data, size_t size, cq_model** model);

#endif
