// Runs a command within the test's own process, where its calls can be made to fail.

#ifndef CQ_TESTS_FAULTS_SUPPORT_INVOKE_H
#define CQ_TESTS_FAULTS_SUPPORT_INVOKE_H

// As cq_enter_scratch, and makes a.mid, the folder `in` with two copies of it, and its preset
// a.lv2.
int invoke_set_up(void** state);

// Words are parted by one space. Allocations are watched. The caller frees what was printed.
int invoke(const char* line, char** out, char** err);

// Invokes a command without each of its allocations in turn, and without all from there on. It must
// give its usual result, or say that memory ran out and leave the earlier file, and leak nothing.
// `written` is a file that it writes, or NULL.
void invoke_failing_each(const char* line, const char* written);

#endif
