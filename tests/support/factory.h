// The trainer of the factory styles. Each function ends the program with a message if it fails.

#ifndef CQ_TESTS_SUPPORT_FACTORY_H
#define CQ_TESTS_SUPPORT_FACTORY_H

#include "memory/memory.h"
#include "memory/styles/style.h"
#include "tests/support/corpus.h"

#define FACTORY_FINGERPRINT "fingerprint.txt"
#define FACTORY_REBUILD "cmake --build build --target styles"

// Styles count from 0 here, as in cq_style_names. The first so many are each learnt from one set.
enum {
  FACTORY_LEARNT_STYLES = 11
};

cq_corpus factory_corpus(int style);

// Learns a style's tunes as `consequent train` and the plugin would: all of it, or what is not held
// out.
cq_memory* factory_learn(int style, bool whole);

// The file of a style, made anew, and of any memory. The caller frees them.
cq_bytes factory_make(int number, bool whole);
cq_bytes factory_pack(const cq_memory* memory);

// A checksum, as a line of text, of what the engine learns from a few typed pieces. When it
// changes, the styles are stale. The caller frees it.
char* factory_fingerprint(void);

// The memory of those pieces.
cq_memory* factory_learn_typed(void);

// Reads one of the files in presets/.
cq_bytes factory_file(int style);
cq_model* factory_style(int style);

#endif
