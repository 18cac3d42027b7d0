// Runs a command within the test's own process, where its calls can be made to fail.

#ifndef CQ_TESTS_INVOKE_H
#define CQ_TESTS_INVOKE_H

#include "engine/support/bytes.h"

// As cq_enter_scratch, and makes a.mid, the folder `in` with two copies of it, and its preset
// a.lv2.
int invoke_set_up(void** state);

// Words are parted by one space. Allocations are watched. The caller frees what was printed.
int invoke(const char* line, char** out, char** err);

bool invoke_reads_as(const char* path, const cq_bytes* wanted);

#endif
