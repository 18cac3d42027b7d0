#include "tests/support/footprint.h"

#include "tests/support/test.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

double resident_bytes(void)
{
  char line[128] = "";
  FILE* file = fopen("/proc/self/statm", "r");
  assert_true(file && fgets(line, sizeof(line), file));
  fclose(file);
  char* rest = NULL;
  strtol(line, &rest, 10);
  return (double)(strtol(rest, NULL, 10) * sysconf(_SC_PAGESIZE));
}

double allocated_bytes(void)
{
  const struct mallinfo2 info = mallinfo2();
  return (double)(info.uordblks + info.hblkhd);
}
