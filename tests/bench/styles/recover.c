// How much of a piece a style gives back. It is told a few notes of a voice and the rhythm of what
// follows, and must name each next pitch until it errs. Pieces that it never heard show what mere
// knowledge of the idiom is worth, and the unpruned model shows what holding a piece looks like.

#include "tests/bench/styles/bench.h"

#include "tests/support/hearing.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  PROMPT = 8,
  STRIDE = 16,
  MOST_LINE_NOTES = 256,
  LONG_RUN = 12,
  LEAST_PITCHES = 5, // A run with fewer is a trill or an ostinato, which the prompt gives away
};

typedef struct {
  int tries;
  int notes;
  int long_runs;
  int longest;
} recovery;

static int run_from(cq_predictor* predictor, const cq_note* line, int count)
{
  bool used[CQ_PITCHES] = {false};
  int pitches = 0;
  int n = 0;
  cq_predictor_restart(predictor);
  for (; n < count; ++n) {
    int likeliest = 0;
    styles_bits(predictor, &line[n], &likeliest);
    if (n >= PROMPT && likeliest != line[n].pitch) {
      break;
    }
    pitches += n >= PROMPT && !used[line[n].pitch];
    used[line[n].pitch] = used[line[n].pitch] || n >= PROMPT;
  }
  return n - PROMPT < LONG_RUN || pitches >= LEAST_PITCHES ? n - PROMPT : 0;
}

static void recover(const cq_model* model, const cq_note* line, int count, recovery* found)
{
  cq_predictor* predictor = cq_predictor_new((cq_layers){.style = model});
  for (int first = 0; first + PROMPT + LONG_RUN <= count; first += STRIDE) {
    const int run = run_from(predictor, line + first, count - first);
    ++found->tries;
    found->notes += run;
    found->long_runs += run >= LONG_RUN;
    found->longest = run > found->longest ? run : found->longest;
  }
  cq_predictor_free(predictor);
}

// The notes of the voice that the first onset's highest note is in, for as long as it lasts.
static int top_voice(const char* path, cq_note line[MOST_LINE_NOTES])
{
  size_t count = 0;
  cq_heard* heard = hear_file(path, &count, NULL);
  size_t top = 0;
  while (top + 1 < count && heard[top + 1].note.onset == heard[0].note.onset) {
    ++top;
  }
  int length = 0;
  for (size_t i = top; i < count && length < MOST_LINE_NOTES; ++i) {
    if (heard[i].voice == heard[top].voice && !heard[i].under_chord) {
      if (heard[i].voice_start && length) {
        break;
      }
      line[length++] = heard[i].note;
    }
  }
  free(heard);
  return length;
}

void styles_recover(style_set styles)
{
  static const char* const kinds[] = {"learnt", "never heard", "learnt, unpruned"};
  puts("style\tpieces\ttries\tmean run\tshare of 12 or more\tlongest");
  for (int style = 0; style < FACTORY_LEARNT_STYLES; ++style) {
    cq_corpus corpus = factory_corpus(style);
    cq_memory* unpruned = factory_learn(style, false);
    recovery found[3] = {{0}};
    for (size_t i = 0; i < corpus.count; ++i) {
      cq_note line[MOST_LINE_NOTES];
      const int count = top_voice(corpus.paths[i], line);
      const bool held_out = cq_corpus_is_test(&corpus, i);
      recover(styles[style], line, count, &found[held_out]);
      if (!held_out) {
        recover(cq_memory_model(unpruned), line, count, &found[2]);
      }
    }
    for (int kind = 0; kind < 3; ++kind) {
      const recovery* it = &found[kind];
      printf("%s\t%s\t%d\t%.1f\t%.3f\t%d\n", cq_style_names[style], kinds[kind], it->tries,
             (double)it->notes / it->tries, (double)it->long_runs / it->tries, it->longest);
    }
    cq_memory_free(unpruned);
    cq_corpus_free(&corpus);
  }
}
