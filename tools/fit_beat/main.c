#include "tools/fit_beat/fit.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char** argv)
{
  if (argc == 2 && strcmp(argv[1], "learn") == 0) {
    fit_learn(true);
  } else if (argc == 2 && strcmp(argv[1], "refine") == 0) {
    fit_learn(false);
  } else if (argc == 2 && strcmp(argv[1], "tune") == 0) {
    fit_tune();
  } else {
    fputs("usage: fit_beat learn|refine|tune\n", stderr);
    return 2;
  }
  return 0;
}
