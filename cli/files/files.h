// Whole files in and out. A `const char*` result is NULL, or the cause of failure.

#ifndef CQ_FILES_FILES_H
#define CQ_FILES_FILES_H

#include "consequent/midi.h"
#include "files/names.h"

#include <signal.h>

static inline const char* cq_cause_of(cq_status status)
{
  return status == CQ_OK ? NULL : cq_status_text(status);
}

// Whether the cause, which may be NULL, is a lack of memory and so no fault of the file's.
bool cq_is_out_of_memory(const char* cause);

// Appends a file of at most 32 MB to `bytes`, which the caller frees even on failure.
const char* cq_read_file(const char* path, cq_bytes* bytes);

// Writes a file whole or not at all: a full disk or a kill leaves the earlier one as it was.
// A link is followed, and a pipe or device is simply written to. Nothing but MIDI replaces MIDI,
// and nothing replaces an input (see inputs.h).
const char* cq_write_file(const char* path, const void* data, size_t size);

// The same for bytes that have been gathered, unless memory ran out on the way. Frees them.
const char* cq_write_bytes(const char* path, cq_bytes* bytes);

// Makes a folder and those above it, unless they exist.
const char* cq_make_folder(const char* path);

// Signals such as Ctrl-C are held back between these two calls, so that no draft is left behind.
sigset_t cq_hold_signals(void);
void cq_release_signals(const sigset_t* before);

// As asprintf, but returns the text, which the caller frees, or NULL if memory runs out.
__attribute__((format(printf, 1, 2))) char* cq_format(const char* format, ...);

#endif
