#include "tests/bench/hearing/hearing.h"

#include "consequent/base.h"

#include <stdio.h>
#include <string.h>

void hearing_row(const char* task, const char* data, const char* method, const char* measure,
                 double value)
{
  printf("%s\t%s\t%s\t%s\t%.*f\n", task, data, method, measure, value < 1000 ? 3 : 0, value);
  fflush(stdout);
}

int main(int argc, char** argv)
{
  static const struct {
    const char* name;
    void (*run)(void);
  } tasks[] = {
      {"voices", hearing_voices}, {"roles", hearing_roles}, {"phrases", hearing_phrases},
      {"chords", hearing_chords}, {"key", hearing_key},     {"form", hearing_form},
      {"beats", hearing_beats},
  };
  size_t chosen = 0;
  while (argc > 1 && chosen < CQ_COUNT(tasks) && strcmp(argv[1], tasks[chosen].name) != 0) {
    ++chosen;
  }
  if (argc > 2 || chosen == CQ_COUNT(tasks)) {
    fputs("usage: hearing [voices|roles|phrases|chords|key|form|beats]\n", stderr);
    return 2;
  }
  if (!CQ_CORPORA[0]) {
    fputs("hearing: configure the build with -DCONSEQUENT_CORPORA=FOLDER\n", stderr);
    return 1;
  }
  puts("task\tdata\tmethod\tmeasure\tvalue");
  for (size_t i = 0; i < CQ_COUNT(tasks); ++i) {
    if (argc == 1 || i == chosen) {
      tasks[i].run();
    }
  }
  return 0;
}
