// Fits the key finder's constants: first `lines` and `harmony`, and after building with those,
// `main`.

#include "tools/fit_key/fit.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char** argv)
{
  if (argc == 2 && strcmp(argv[1], "lines") == 0) {
    fit_lines();
  } else if (argc == 2 && strcmp(argv[1], "harmony") == 0) {
    fit_harmony();
  } else if (argc == 2 && strcmp(argv[1], "main") == 0) {
    fit_main_key();
  } else {
    fputs("usage: fit_key lines|harmony|main\n", stderr);
    return 2;
  }
  return 0;
}
