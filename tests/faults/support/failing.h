// Makes allocations fail, and finds those that are never freed. Only those made while it watches
// count. A failure that lasts takes every later allocation with it. Allocations inside other
// libraries, such as lilv and cairo, are never failed.

#ifndef CQ_TESTS_FAULTS_SUPPORT_FAILING_H
#define CQ_TESTS_FAULTS_SUPPORT_FAILING_H

#include <stdbool.h>
#include <stddef.h>

// Defines what the linker's --wrap calls in place of a function. That one is then `real_NAME`.
#define WRAP(type, name, ...)                                                                      \
  type real_##name(__VA_ARGS__) __asm__("__real_" #name);                                          \
  type wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                          \
  type wrap_##name(__VA_ARGS__)

// Returns whether it watched before.
bool failing_watch(bool on);

// Fails one allocation, counting from 1, or with 0 none. Ends an earlier failure.
void failing_plan(size_t number, bool lasting);

// While this is on, the process forks a trial at each allocation, in which it fails, and at some
// another in which the failure lasts. The test waits and then goes on, so no trial repeats what
// came before it. Turning it off ends a failure too.
void failing_fork(bool on);

// Whether an allocation has failed since the last plan. In a trial one has.
bool failing_happened(void);

// Fails the test if an allocation has not been freed. Ends the process if it is a trial.
void failing_finish(void);

// How many allocations were tried since the last call. Fails the test if a trial failed.
size_t failing_take_count(void);

#endif
