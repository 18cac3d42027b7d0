// Continues tunes by four bars with the composer alone, with one of its parts switched off, or
// "nothing". It also tells the processor time.
// tests/bench/judge.py runs it, and scores the table that it prints.
//
//   build/bench/continuations LEARNT PRIMES PART

#include "consequent/base.h"
#include "files/files.h"
#include "memory/habits/habits.h"
#include "production/composer.h"
#include "tests/support/composing.h"
#include "tests/support/hearing.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static glob_t list(const char* folder)
{
  glob_t found = {0};
  char* pattern = cq_format("%s/*.mid", folder);
  if (!pattern || glob(pattern, 0, NULL, &found) == GLOB_ABORTED) {
    fprintf(stderr, "%s: cannot be read\n", folder);
    exit(1);
  }
  free(pattern);
  return found;
}

static bool switch_off(const char* part, cq_model* memory, cq_term_weights* term_weights)
{
  if (!strcmp(part, "learnt habits")) {
    cq_habits_clear(memory->habits);
  } else if (!strcmp(part, "restating")) {
    term_weights->restating = -1000;
  } else if (!strcmp(part, "Cueing Model")) {
    term_weights->motifs = 0;
  } else if (!strcmp(part, "agreement")) {
    term_weights->agreement = 0;
  } else if (!strcmp(part, "critic")) {
    term_weights->surprise = term_weights->outliers = 0;
  } else {
    return !strcmp(part, "nothing");
  }
  return true;
}

int main(int argc, char** argv)
{
  static cq_alternatives found;
  const cq_phrase* phrase = found.phrases;
  if (argc != 4) {
    fprintf(stderr, "usage: continuations LEARNT PRIMES PART\n");
    return 2;
  }
  cq_model* memory = cq_model_new();
  cq_composer* composer = cq_composer_new();
  glob_t learnt = list(argv[1]);
  glob_t primes = list(argv[2]);
  for (size_t i = 0; memory && i < learnt.gl_pathc; ++i) {
    size_t count = 0;
    cq_heard* notes = hear_file(learnt.gl_pathv[i], &count, NULL);
    learn_piece(memory, notes, count);
    free(notes);
  }
  cq_term_weights term_weights = cq_usual_term_weights;
  if (!memory || !composer || !switch_off(argv[3], memory, &term_weights)) {
    fprintf(stderr, "%s: no such part, or no memory\n", argv[3]);
    return 2;
  }
  clock_t total = 0;
  clock_t longest = 0;
  size_t made = 0;
  printf("file\tonset\tpitch\tlength\n");
  for (size_t i = 0; i < primes.gl_pathc; ++i) {
    cq_request request = {.layers = {.memory = memory},
                          .purpose = CQ_PURPOSE_CONTINUE,
                          .ending = CQ_ENDING_CLOSED,
                          .seed = i,
                          .term_weights = &term_weights};
    cq_heard* notes = hear_file(primes.gl_pathv[i], &request.context_count, &request.start);
    const cq_note* last = &notes[request.context_count - 1].note;
    request.context = notes;
    request.metre = last->metre;
    request.tempo = last->tempo;
    request.in_bar =
        (int32_t)((last->in_bar + request.start - last->onset) % cq_metre_bar(last->metre));
    request.latest_entry = request.start;
    request.length = (cq_ticks)4 * cq_metre_bar(last->metre);
    const clock_t before = clock();
    cq_compose_alternatives(composer, &request, &found);
    const clock_t spent = clock() - before;
    total += spent;
    longest = CQ_MAX(longest, spent);
    made += phrase->count;
    for (const cq_heard* heard = phrase->notes; heard < phrase->notes + phrase->count; ++heard) {
      printf("%s\t%ld\t%d\t%d\n", cq_base_name(primes.gl_pathv[i]), (long)heard->note.onset,
             heard->note.pitch, heard->note.length);
    }
    free(notes);
  }
  const double each = 1000.0 / CLOCKS_PER_SEC;
  fprintf(stderr, "  %.0f notes and %.1f ms a phrase, %.1f ms at most\n",
          (double)made / (double)primes.gl_pathc, (double)total * each / (double)primes.gl_pathc,
          (double)longest * each);
  globfree(&learnt);
  globfree(&primes);
  cq_composer_free(composer);
  cq_model_free(memory);
  return 0;
}
