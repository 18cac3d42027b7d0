#include "tests/support/tasks.h"

#include <stdio.h>
#include <string.h>

int run_named_task(const char* program, const bench_task* tasks, size_t count, int argc,
                   char** argv)
{
  for (size_t i = 0; argc == 2 && i < count; ++i) {
    if (!strcmp(argv[1], tasks[i].name)) {
      tasks[i].run();
      return 0;
    }
  }
  fprintf(stderr, "Usage: %s", program);
  for (size_t i = 0; i < count; ++i) {
    fprintf(stderr, "%c%s", i ? '|' : ' ', tasks[i].name);
  }
  fputc('\n', stderr);
  return 2;
}
