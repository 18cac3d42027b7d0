#include "tools/fit_beat/fit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void* fit_allocate(size_t count, size_t size)
{
  void* memory = calloc(count, size);
  if (!memory) {
    fputs("fit_beat: out of memory\n", stderr);
    exit(1);
  }
  return memory;
}

int main(int argc, char** argv)
{
  if (argc == 2 && strcmp(argv[1], "learn") == 0) {
    fit_learn();
  } else if (argc == 2 && strcmp(argv[1], "tune") == 0) {
    fit_tune();
  } else {
    fputs("usage: fit_beat learn|tune\n", stderr);
    return 2;
  }
  return 0;
}
