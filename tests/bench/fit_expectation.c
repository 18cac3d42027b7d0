// Fits the weights that expectation starts with, on the sets that may ship:
//
//   build/bench/fit_expectation > engine/memory/expectation/starting_weights.inc
//
// The weights must serve an empty memory as well as a full one. So many learners share them, taking
// turns note by note, and each learns pieces of one set and forgets after few or after many.

#include "cli/transcribe.h"
#include "engine/analysis.h"
#include "engine/memory/expectation/tune.h"
#include "engine/memory/expectation/weights.h"
#include "engine/support/array.h"
#include "engine/support/random.h"
#include "tests/support/corpus.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  LEARNERS = 32,
  MOST_EXCERPTS = 8192,
  MELODY_NOTES = 64, // An excerpt ends at the first phrase start after this many
  TEXTURE_NOTES = 400
};

typedef struct {
  const char* set;
  bool melody; // The top line of the first track, or else everything
  float share;
} source;

static const source sources[] = {
    {"styles/lieder", true, 8},        {"styles/hymns", true, 2},
    {"styles/swedish-dance", true, 2}, {"styles/japanese", true, 1},
    {"styles/renaissance", true, .7F}, {"styles/guitar", true, 1},
    {"styles/baroque-keyboard", true, 1},  {"styles/string-quartets", true, 3},
    {"styles/ragtime-march", true, .5F}, {"styles/romantic-piano", true, 1},
    {"styles/hymns", false, 1.5F},         {"styles/baroque-keyboard", false, 1.5F},
    {"styles/lieder", false, 1.5F}, {"styles/drums", false, 1},
};

typedef struct {
  const cq_heard* notes;
  size_t count;
} excerpt;

typedef struct {
  excerpt excerpts[MOST_EXCERPTS];
  size_t count;
} shelf;

typedef struct {
  cq_expectation* expectation;
  const shelf* shelf;
  size_t next;   // Excerpt
  size_t left;   // Excerpts until it forgets
  excerpt now;
} learner;

static void need(bool met)
{
  if (!met) {
    fputs("out of memory\n", stderr);
    exit(1);
  }
}

// Keeps the notes of the first track that nothing higher covers.
static void keep_melody(cq_midi_file* file)
{
  uint16_t track = UINT16_MAX;
  for (size_t n = 0; n < file->note_count; n++) {
    track = CQ_MIN(track, file->notes[n].track);
  }
  size_t kept = 0;
  for (size_t n = 0; n < file->note_count; n++) {
    const cq_midi_note note = file->notes[n];
    cq_midi_note* last = kept ? &file->notes[kept - 1] : NULL;
    const bool covered = last && last->onset + last->length > note.onset && last->pitch > note.pitch;
    if (note.track == track && !covered) {
      if (last && last->onset == note.onset) {
        kept--;
      } else if (last) {
        last->length = CQ_MIN(last->length, note.onset - last->onset);
      }
      file->notes[kept++] = note;
    }
  }
  file->note_count = kept;
}

static void shelve(const source* from, shelf* to)
{
  cq_corpus corpus = cq_corpus_open(from->set);
  for (size_t piece = 0; piece < corpus.count; piece++) {
    cq_midi_file file = cq_corpus_read(&corpus, piece);
    if (from->melody) {
      keep_melody(&file);
    }
    const size_t count = CQ_MIN(file.note_count, 2 * (size_t)TEXTURE_NOTES);
    file.note_count = count;
    cq_played* played = cq_transcribe(&file);
    cq_heard* heard = calloc(count + 1, sizeof *heard); // Kept until the program ends
    cq_key key;
    need(played && heard && !cq_analyze(played, count, heard, &key));
    for (size_t n = 0; from->melody && n < count; n++) {
      heard[n].voice = 0;
      heard[n].voice_start = false;
    }
    const size_t least = from->melody ? MELODY_NOTES : TEXTURE_NOTES;
    for (size_t start = 0, end = 0; start < count && to->count < MOST_EXCERPTS; start = end) {
      for (end = start + least; end < count && !heard[end].phrase_start;) {
        end++;
      }
      end = end + least / 3 > count ? count : end;
      to->excerpts[to->count++] = (excerpt){heard + start, end - start};
    }
    free(played);
    cq_midi_file_free(&file);
  }
  cq_corpus_free(&corpus);
}

static void start_excerpt(learner* one, cq_random* random)
{
  if (!one->left) {
    cq_expectation_clear(one->expectation);
    one->next = cq_random_below(random, one->shelf->count);
    const double span = cq_random_unit(random);
    one->left = (size_t)pow((double)one->shelf->count, CQ_MIN(span * span * TUNE(30, 2), 1));
  }
  one->left--;
  one->next = (one->next + 1) % one->shelf->count;
  one->now = one->shelf->excerpts[one->next];
}

static void randomise(cq_target_weights* weights, cq_random* random)
{
  for (int n = 0; n < CQ_FACTORS; n++) {
    for (int b = 0; b < CQ_BALLOTS; b++) {
      weights->repetition.factors[n][b] = (float)(.7 + .2 * cq_random_unit(random));
    }
  }
  for (int n = 0; n < CQ_EXPERTS; n++) {
    weights->mixer.always.trust.at[n] = .3F / TUNE(0, .2F);
  }
  for (int kind = 0; kind < CQ_CLUE_KINDS; kind++) {
    for (int unit = 0; unit < CQ_UNITS; unit++) {
      weights->mixer.clues[kind][unit / CQ_SYMBOLS].at[unit % CQ_SYMBOLS] =
          (float)(TUNE(33, .03F) * cq_random_normal(random));
    }
  }
  for (int unit = 0; unit < CQ_UNITS; unit++) {
    for (int n = 0; n < CQ_SYMBOLS; n++) {
      weights->mixer.votes[unit].trust.at[n] = (float)(.1 * cq_random_normal(random));
      weights->mixer.votes[unit].symbols.at[n] = (float)(.1 * cq_random_normal(random));
    }
  }
}

int main(void)
{
  static shelf shelves[CQ_COUNT(sources)];
  static cq_all_weights weights;
  cq_random random = {1};
  learner learners[CQ_COUNT(sources)][LEARNERS / 4] = {0};
  float shares[CQ_COUNT(sources)];
  for (size_t s = 0; s < CQ_COUNT(sources); s++) {
    shelve(&sources[s], &shelves[s]);
    fprintf(stderr, "%zu ", shelves[s].count);
    shares[s] = sources[s].share;
    for (size_t n = 0; n < CQ_COUNT(learners[s]); n++) {
      learners[s][n] = (learner){.expectation = cq_expectation_new(), .shelf = &shelves[s]};
      need(learners[s][n].expectation);
    }
  }
  for (int target = 0; target < CQ_TARGETS; target++) {
    randomise(&weights.of[target], &random);
  }

  const size_t notes = (size_t)TUNE(31, 500000);
  for (size_t n = 0; n < notes; n++) {
    const size_t s = cq_random_choose(&random, shares, CQ_COUNT(shares));
    learner* one = &learners[s][cq_random_below(&random, CQ_COUNT(learners[s]))];
    if (!one->now.count) {
      start_excerpt(one, &random);
    }
    const float rate = TUNE(32, .02F) * (1 - (float)n / (float)notes);
    need(!cq_expectation_fit(one->expectation, one->now.notes++, &weights, rate));
    if (!--one->now.count) {
      need(!cq_expectation_fit(one->expectation, NULL, &weights, rate));
    }
  }

  puts("// Written by tests/bench/fit_expectation.c.");
  for (size_t n = 0; n < CQ_COUNT(weights.all); n++) {
    const double weight = round(weights.all[n] * 1000.) / 1000;
    printf(weight ? "%.3fF," : "%.0f,", weight + 0.);
    fputs(n % CQ_SYMBOLS == CQ_SYMBOLS - 1 ? "\n" : "", stdout);
  }
  return 0;
}
