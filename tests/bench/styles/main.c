#include "tests/bench/styles/bench.h"

#include "consequent/base.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double styles_bits(cq_predictor* predictor, const cq_note* note, int* likeliest)
{
  float odds[CQ_PITCHES];
  cq_predictor_expect(predictor, note->onset, note->in_bar, note->metre, odds);
  if (cq_predictor_hear(predictor, note) != CQ_OK) {
    abort();
  }
  for (int pitch = 0; likeliest && pitch < CQ_PITCHES; ++pitch) {
    *likeliest = !pitch || odds[pitch] > odds[*likeliest] ? pitch : *likeliest;
  }
  return -log2((double)odds[note->pitch]);
}

int main(int argc, char** argv)
{
  static const struct {
    const char* name;
    void (*run)(style_set styles);
  } tasks[] = {{"predict", styles_predict}, {"answer", styles_answer}, {"recover", styles_recover}};
  size_t chosen = 0;
  while (argc == 2 && chosen < CQ_COUNT(tasks) && strcmp(argv[1], tasks[chosen].name) != 0) {
    ++chosen;
  }
  if (argc != 2 || chosen == CQ_COUNT(tasks)) {
    fputs("usage: styles predict|answer|recover\n", stderr);
    return 2;
  }
  style_set styles;
  for (int style = 0; style < FACTORY_LEARNT_STYLES; ++style) {
    const cq_bytes file = factory_make(style, false);
    if (cq_style_read(file.data, file.size, &styles[style]) != CQ_OK) {
      abort();
    }
    free(file.data);
  }
  tasks[chosen].run(styles);
  for (int style = 0; style < FACTORY_LEARNT_STYLES; ++style) {
    cq_model_free(styles[style]);
  }
  return 0;
}
