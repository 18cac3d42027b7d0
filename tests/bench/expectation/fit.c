// Fits the weights that expectation starts with, on sets that may ship.
//
// They must serve an empty memory as well as a full one. So many learners share them, taking turns
// note by note, and each learns excerpts of one set and forgets after a few or after all.

#include "consequent/base.h"
#include "memory/expectation/principles.h"
#include "tests/bench/expectation/bench.h"
#include "tests/support/corpus.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  NOTES = 600000,    // More do not help: the melodies would be learnt by heart
  LEARNERS = 8,      // For each source
  AGAIN_ONE_IN = 10, // Excerpts are played again, as players do
  PIECE_NOTES = 800,
  MELODY_NOTES = 64, // An excerpt ends at the first phrase start after this many
  TEXTURE_NOTES = 400,
  MOST_EXCERPTS = 2048,
};

static const float first_rate = .02F;

typedef struct {
  const char* set;
  bool melody; // The top line of the first track, or else everything
  float share;
} source;

static const source sources[] = {
    {"styles/lieder", true, 8},
    {"styles/hymns", true, 2},
    {"styles/swedish-dance", true, 2},
    {"styles/japanese", true, 1},
    {"styles/renaissance", true, .7F},
    {"styles/guitar", true, 1},
    {"styles/baroque-keyboard", true, 1},
    {"styles/string-quartets", true, 3},
    {"styles/ragtime-march", true, .5F},
    {"styles/romantic-piano", true, 1},
    {"ensemble", true, 1},
    {"styles/hymns", false, 1.5F},
    {"styles/baroque-keyboard", false, 1.5F},
    {"styles/lieder", false, 1.5F},
    {"styles/romantic-piano", false, .7F},
    {"styles/guitar", false, .5F},
    {"styles/string-quartets", false, 1},
    {"styles/drums", false, 1.5F},
};

// The excerpts of one source.
typedef struct {
  cq_heard* notes;
  size_t capacity;
  size_t bounds[MOST_EXCERPTS + 1]; // Excerpt n runs from bound n to bound n + 1
  size_t count;
} shelf;

typedef struct {
  cq_expectation* expectation;
  size_t excerpt;
  size_t note; // In the shelf
  size_t left; // Excerpts until it forgets
} learner;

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
    const bool covered =
        last && last->onset + last->length > note.onset && last->pitch > note.pitch;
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

static void shelve_piece(const source* from, cq_midi_file* file, shelf* to)
{
  if (from->melody) {
    keep_melody(file);
  }
  const size_t count = file->note_count = CQ_MIN(file->note_count, PIECE_NOTES);
  const size_t first = to->bounds[to->count];
  cq_heard* heard = hear_file(file);
  to->notes = cq_grow(to->notes, &to->capacity, first + count + 1, sizeof *heard);
  need(to->notes);
  for (size_t n = 0; n < count; n++) {
    if (from->melody) {
      heard[n].voice = 0;
      heard[n].voice_start = false;
    }
    to->notes[first + n] = heard[n];
  }
  const size_t least = from->melody ? MELODY_NOTES : TEXTURE_NOTES;
  for (size_t end = 0; end < count && to->count < MOST_EXCERPTS;) {
    end += least;
    while (end < count && !heard[end].phrase_start) {
      end++;
    }
    end = end + least / 3 > count ? count : end;
    to->bounds[++to->count] = first + end;
  }
  free(heard);
}

static void shelve(const source* from, shelf* to)
{
  cq_corpus corpus = cq_corpus_open(from->set);
  for (size_t piece = 0; piece < corpus.count; piece++) {
    cq_midi_file file = cq_corpus_read(&corpus, piece);
    shelve_piece(from, &file, to);
    cq_midi_file_free(&file);
  }
  cq_corpus_free(&corpus);
}

static void start_excerpt(learner* one, const shelf* from, cq_random* random)
{
  if (!one->left) {
    cq_expectation_clear(one->expectation);
    one->excerpt = cq_random_below(random, from->count);
    const double span = cq_random_unit(random);
    one->left = (size_t)pow((double)from->count, CQ_MIN(1.5 * span * span, 1));
  }
  one->left--;
  one->excerpt = (one->excerpt + (cq_random_below(random, AGAIN_ONE_IN) > 0)) % from->count;
  one->note = from->bounds[one->excerpt];
}

static void scatter(cq_row* row, double spread, cq_random* random)
{
  for (int n = 0; n < CQ_SYMBOLS; n++) {
    row->at[n] = (float)(spread * cq_random_normal(random));
  }
}

static void randomise(cq_target_weights* weights, cq_random* random)
{
  for (int n = 0; n < CQ_FACTORS; n++) {
    for (int b = 0; b < CQ_BALLOTS; b++) {
      weights->repetition.factors[n][b] = (float)(.7 + .2 * cq_random_unit(random));
    }
  }
  cq_mixer* mixer = &weights->mixer;
  for (int n = 0; n < CQ_EXPERTS; n++) {
    mixer->always.trust.at[n] = .3F / CQ_TRUST_SCALE;
    mixer->always.symbols.at[n] = 0;
  }
  for (int kind = 0; kind < CQ_CLUE_KINDS; kind++) {
    scatter(&mixer->clues[kind], .03, random);
  }
  for (int unit = 0; unit < CQ_UNITS; unit++) {
    scatter(&mixer->votes[unit].trust, .1, random);
    scatter(&mixer->votes[unit].symbols, .1, random);
  }
}

// Clues that never came up would be mere noise.
static void drop_unused(cq_mixer* fitted, const cq_mixer* first)
{
  for (int kind = 0; kind < CQ_CLUE_KINDS; kind++) {
    cq_row moved = fitted->clues[kind];
    cq_row_add(&moved, &first->clues[kind], -1);
    cq_sums squares = {0};
    cq_row_multiply(&moved, &moved, &squares);
    if (cq_sums_total(&squares) == 0) {
      fitted->clues[kind] = moved;
    }
  }
}

void mute(cq_all_weights* weights, part off)
{
  static const int first_expert[PARTS] = {
      [PART_REPETITION] = CQ_PRINCIPLES, [PART_VIEWPOINTS] = CQ_PRINCIPLES + CQ_BALLOTS};
  static const int end_expert[PARTS] = {[PART_PRINCIPLES] = CQ_PRINCIPLES,
                                        [PART_REPETITION] = CQ_PRINCIPLES + CQ_BALLOTS,
                                        [PART_VIEWPOINTS] = CQ_EXPERTS};
  cq_mixer* mixer = &weights->of[CQ_FOR_PITCH].mixer;
  for (int expert = first_expert[off]; expert < end_expert[off]; expert++) {
    mixer->always.trust.at[expert] = 0;
    for (int unit = 0; unit < CQ_UNITS; unit++) {
      mixer->votes[unit].trust.at[expert] = 0;
    }
  }
  if (off == PART_SITUATION) {
    memset(mixer->votes, 0, sizeof mixer->votes);
  }
}

void fit(cq_all_weights* weights, part off)
{
  static shelf shelves[CQ_COUNT(sources)]; // Kept for the next fit
  static cq_all_weights first;
  learner learners[CQ_COUNT(sources)][LEARNERS] = {0};
  float shares[CQ_COUNT(sources)];
  cq_random random = {1};
  for (size_t s = 0; s < CQ_COUNT(sources); s++) {
    if (!shelves[s].notes) {
      shelve(&sources[s], &shelves[s]);
    }
    shares[s] = sources[s].share;
    for (size_t n = 0; n < LEARNERS; n++) {
      need((learners[s][n].expectation = cq_expectation_new()));
      start_excerpt(&learners[s][n], &shelves[s], &random);
    }
  }
  for (int target = 0; target < CQ_TARGETS; target++) {
    randomise(&first.of[target], &random);
  }
  *weights = first;

  for (int n = 0; n < NOTES; n++) {
    const size_t s = cq_random_choose(&random, shares, CQ_COUNT(shares));
    learner* one = &learners[s][cq_random_below(&random, LEARNERS)];
    const float rate = first_rate * (1 - (float)n / NOTES);
    need(!cq_expectation_fit(one->expectation, &shelves[s].notes[one->note++], weights, rate));
    if (one->note == shelves[s].bounds[one->excerpt + 1]) {
      need(!cq_expectation_fit(one->expectation, NULL, weights, rate));
      start_excerpt(one, &shelves[s], &random);
    }
    mute(weights, off);
  }

  for (int target = 0; target < CQ_TARGETS; target++) {
    drop_unused(&weights->of[target].mixer, &first.of[target].mixer);
  }
  for (size_t n = 0; n < CQ_COUNT(sources) * LEARNERS; n++) {
    cq_expectation_free(learners[n / LEARNERS][n % LEARNERS].expectation);
  }
}
