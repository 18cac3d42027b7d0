#include "tests/faults/support/invoke.h"

#include "cli/command.h"
#include "cli/files.h"
#include "tests/faults/support/failing.h"
#include "tests/support/command.h"
#include "tests/support/smf_text.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_WORDS = 16
};

bool invoke_reads_as(const char* path, const cq_bytes* wanted)
{
  cq_bytes bytes = {0};
  const bool same = !cq_read_file(path, &bytes) && bytes.size == wanted->size &&
                    (!bytes.size || !memcmp(bytes.data, wanted->data, bytes.size));
  free(bytes.data);
  return same;
}

int invoke(const char* line, char** out, char** err)
{
  char text[256];
  char* words[MOST_WORDS] = {NULL};
  int count = 0;
  snprintf(text, sizeof(text), "%s", line);
  for (char* rest = text; rest; ++count) {
    words[count] = strsep(&rest, " ");
  }
  const cq_command* const* command = cq_commands;
  while (strcmp((*command)->name, words[0]) != 0) {
    ++command;
  }
  FILE* const streams[] = {stdout, stderr};
  size_t sizes[2];
  stdout = open_memstream(out, &sizes[0]);
  stderr = open_memstream(err, &sizes[1]);
  optind = 0;
  failing_watch(true);
  const int status = (*command)->run(count, words);
  failing_watch(false);
  fclose(stdout);
  fclose(stderr);
  stdout = streams[0];
  stderr = streams[1];
  return status;
}

#define FIGURE "00 90 3C 50 18 3C 00 00 3E 50 18 3E 00 00 40 50 18 40 00 00 43 50 18 43 00 "

int invoke_set_up(void** state)
{
  const int status = cq_enter_scratch(state);
  cq_write_smf_text("a.mid", 0, 24, FIGURE FIGURE);
  cq_expect(0, "", "mkdir in && cp a.mid in && cp a.mid in/b.mid && consequent train in -o a.lv2");
  return status;
}
