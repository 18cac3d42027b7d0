#include "consequent/analysis.h"
#include "consequent/base.h"
#include "midi/transcribe.h"
#include "tests/bench/expectation/bench.h"
#include "tests/support/tasks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void need(bool met)
{
  if (!met) {
    fputs("out of memory\n", stderr);
    exit(1);
  }
}

cq_heard* hear_file(const cq_midi_file* file)
{
  cq_played* played = cq_transcribe(file);
  cq_heard* heard = calloc(file->note_count + 1, sizeof *heard);
  cq_key key;
  need(played && heard && cq_analyze(played, file->note_count, heard, &key) == CQ_OK);
  free(played);
  return heard;
}

static void print_starting_weights(void)
{
  static cq_all_weights weights;
  fit(&weights, PART_NONE);
  puts("// Printed by `bench/expectation fit`.");
  for (size_t n = 0; n < CQ_COUNT(weights.all); n++) {
    const long thousandths = lroundf(weights.all[n] * 1000);
    if (thousandths) {
      printf("%.3fF,", (double)thousandths / 1000);
    } else {
      fputs("0,", stdout);
    }
    fputs(n % CQ_SYMBOLS == CQ_SYMBOLS - 1 ? "\n" : "", stdout);
  }
}

int main(int argc, char** argv)
{
  static const bench_task tasks[] = {
      {"bits", measure_bits}, {"parts", measure_parts}, {"fit", print_starting_weights}};
  return run_named_task("expectation", tasks, CQ_COUNT(tasks), argc, argv);
}
