// The weights are fitted on sets that may ship, and must serve an empty memory as well as a full
// one. So many learners share them, taking turns note by note, and each learns excerpts of one set
// and forgets after a few or after all.

#include "tests/support/expectation_fit.h"

#include "consequent/base.h"
#include "memory/expectation/principles.h"
#include "tests/support/corpus.h"
#include "tests/support/hearing.h"
#include "tests/support/require.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  NOTES = 750000,    // More do not help: the melodies would be learnt by heart
  LEARNERS = 8,      // For each source
  AGAIN_ONE_IN = 10, // Excerpts are played again, as players do
  PIECE_NOTES = 800,
  MELODY_NOTES = 64, // An excerpt ends at the first phrase start after this many
  TEXTURE_NOTES = 400,
  MOST_EXCERPTS = 2048,
};

static const float first_rate = .02F;

typedef enum {
  TOP_LINE, // Of the first track, heard alone
  TUNE,     // The notes that are heard as the tune, over the chords that are heard
  ALL_VOICES,
} texture;

typedef struct {
  const char* set;
  texture texture;
  float share;
} source;

static const source sources[] = {
    {"styles/lieder", TOP_LINE, 8},
    {"styles/hymns", TOP_LINE, 2},
    {"styles/swedish-dance", TOP_LINE, 2},
    {"styles/japanese", TOP_LINE, 1},
    {"styles/renaissance", TOP_LINE, .7F},
    {"styles/guitar", TOP_LINE, 1},
    {"styles/baroque-keyboard", TOP_LINE, 1},
    {"styles/string-quartets", TOP_LINE, 3},
    {"styles/ragtime-march", TOP_LINE, .5F},
    {"styles/romantic-piano", TOP_LINE, 1},
    {"ensemble", TOP_LINE, 1},
    {"styles/lieder", TUNE, 4},
    {"styles/hymns", TUNE, 1},
    {"styles/ragtime-march", TUNE, .7F},
    {"styles/swedish-dance", TUNE, .7F},
    {"band", TUNE, 1.5F},
    {"styles/hymns", ALL_VOICES, 1.5F},
    {"styles/baroque-keyboard", ALL_VOICES, 1.5F},
    {"styles/lieder", ALL_VOICES, 1.5F},
    {"styles/romantic-piano", ALL_VOICES, .7F},
    {"styles/guitar", ALL_VOICES, .5F},
    {"styles/string-quartets", ALL_VOICES, 1},
    {"styles/drums", ALL_VOICES, 1.5F},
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
  if (from->texture == TOP_LINE) {
    keep_melody(file);
  }
  const bool one_line = from->texture != ALL_VOICES;
  file->note_count = CQ_MIN(file->note_count, (from->texture == TUNE ? 3U : 1U) * PIECE_NOTES);
  const size_t first = to->bounds[to->count];
  cq_heard* heard = hear_midi(file);
  to->notes = cq_grow(to->notes, &to->capacity, first + file->note_count + 1, sizeof *heard);
  require_memory(to->notes);
  size_t count = 0;
  for (size_t n = 0; n < file->note_count; n++) {
    if (one_line) {
      heard[n].voice = 0;
      heard[n].voice_start = false;
    }
    if (from->texture != TUNE || (heard[n].role == CQ_ROLE_MELODY && !heard[n].under_chord)) {
      heard[count] = to->notes[first + count] = heard[n];
      count++;
    }
  }
  const size_t least = one_line ? MELODY_NOTES : TEXTURE_NOTES;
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

static void randomise(cq_forecast_weights* weights, cq_random* random)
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

void expectation_mute(cq_forecast_weights* weights, expectation_part off)
{
  static const int first_expert[PARTS] = {
      [PART_REPETITION] = CQ_PRINCIPLES, [PART_VIEWPOINTS] = CQ_PRINCIPLES + CQ_BALLOTS};
  static const int end_expert[PARTS] = {[PART_PRINCIPLES] = CQ_PRINCIPLES,
                                        [PART_REPETITION] = CQ_PRINCIPLES + CQ_BALLOTS,
                                        [PART_VIEWPOINTS] = CQ_EXPERTS};
  cq_mixer* mixer = &weights->mixer;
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

void expectation_fit(cq_forecast_weights* weights, expectation_part off)
{
  static shelf shelves[CQ_COUNT(sources)]; // Kept for the next fit
  static cq_forecast_weights first;
  learner learners[CQ_COUNT(sources)][LEARNERS] = {0};
  float shares[CQ_COUNT(sources)];
  cq_random random = {1ULL << 40U};
  for (size_t s = 0; s < CQ_COUNT(sources); s++) {
    if (!shelves[s].notes) {
      shelve(&sources[s], &shelves[s]);
    }
    shares[s] = sources[s].share;
    for (size_t n = 0; n < LEARNERS; n++) {
      require_memory((learners[s][n].expectation = cq_expectation_new()));
      start_excerpt(&learners[s][n], &shelves[s], &random);
    }
  }
  randomise(&first, &random);
  *weights = first;

  for (int n = 0; n < NOTES; n++) {
    const size_t s = cq_random_choose(&random, shares, CQ_COUNT(shares));
    learner* one = &learners[s][cq_random_below(&random, LEARNERS)];
    const float rate = first_rate * (1 - (float)n / NOTES);
    require_memory(
        !cq_expectation_fit(one->expectation, &shelves[s].notes[one->note++], weights, rate));
    if (one->note == shelves[s].bounds[one->excerpt + 1]) {
      cq_expectation_end_piece(one->expectation);
      start_excerpt(one, &shelves[s], &random);
    }
    expectation_mute(weights, off);
  }

  drop_unused(&weights->mixer, &first.mixer);
  for (size_t n = 0; n < CQ_COUNT(sources) * LEARNERS; n++) {
    cq_expectation_free(learners[n / LEARNERS][n % LEARNERS].expectation);
  }
}
