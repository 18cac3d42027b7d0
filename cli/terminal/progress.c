#include "terminal/progress.h"

#include <stdio.h>
#include <unistd.h>

static void show(size_t done, size_t total, const char* unit)
{
  static const char bar[] = "##############################";
  const size_t width = sizeof(bar) - 1;
  if (total > 1 && isatty(STDERR_FILENO)) {
    fprintf(stderr, "\r[%-*.*s] %zu of %zu %s\r", (int)width, (int)(width * done / total), bar,
            done, total, unit);
  }
}

void cq_show_progress(size_t done, size_t total)
{
  show(done, total, "files");
}

void cq_show_steps(size_t done, size_t total)
{
  show(done, total, "steps");
}

void cq_hide_progress(void)
{
  if (isatty(STDERR_FILENO)) {
    fputs("\033[K", stderr);
  }
}
