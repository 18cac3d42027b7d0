// The trainer of the factory styles. Each function ends the program with a message if it fails.

#ifndef CQ_TESTS_SUPPORT_FACTORY_H
#define CQ_TESTS_SUPPORT_FACTORY_H

#include "memory/memory.h"
#include "memory/styles/style.h"
#include "tests/support/corpus.h"

#define FACTORY_FINGERPRINT "fingerprint.txt"
#define FACTORY_REBUILD "cmake --build build --target styles"

// Styles count from 0 here, as in cq_style_names.
cq_corpus factory_corpus(int style);

// Learns a set as `consequent train` and the plugin would: all of it, or what is not held out.
cq_memory* factory_learn(int style, bool whole);

// The style file of a memory. The caller frees it.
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
