// The command line of a benchmark that runs one of several tasks.

#ifndef CQ_TESTS_SUPPORT_TASKS_H
#define CQ_TESTS_SUPPORT_TASKS_H

#include <stddef.h>

typedef struct {
  const char* name;
  void (*run)(void);
} bench_task;

// Runs the task that the one argument names, or else lists them. Returns the exit status.
int run_named_task(const char* program, const bench_task* tasks, size_t count, int argc,
                   char** argv);

#endif
