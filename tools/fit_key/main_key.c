// Fits the weights of the cues for a piece's main key.

#include "tools/fit_key/fit.h"

#include "perception/key/main_key.h"
#include "tests/support/hearing.h"
#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <stdlib.h>

enum {
  MOST_PIECES = 1000
};

typedef struct {
  float amounts[CQ_KEYS][CQ_MAIN_CUES];
  int key;
} tallied;

static tallied tally(const cq_heard* notes, size_t count, int true_key)
{
  tallied result = {.key = true_key};
  cq_main_key_cues(notes, count, result.amounts);
  return result;
}

static size_t keep_top_voice(heard_piece* piece)
{
  cq_note* tune = heard_allocate(piece->count, sizeof *tune);
  size_t count = 0;
  for (size_t i = 0; i < piece->count; ++i) {
    if (piece->truth[i].voice == 1) {
      tune[count++] = piece->notes[i].note;
    }
  }
  hear_notes(tune, count, piece->notes);
  free(tune);
  return count;
}

// Each piece and its top voice, whole and cut short, as music is while it is being played.
static size_t gather_tallies(tallied* all)
{
  static const char* const sets[] = {"chorales", "fugues", "inventions"};
  size_t count = 0;
  for (size_t set = 0; set < CQ_COUNT(sets); ++set) {
    cq_corpus corpus = cq_corpus_open(sets[set]);
    for (size_t i = 0; i < corpus.count && count + 3 <= MOST_PIECES; ++i) {
      if (!cq_corpus_is_test(&corpus, i)) {
        heard_piece piece = heard_piece_read(&corpus, i, true, TOUCH_AS_WRITTEN);
        const int key = heard_key_named(piece.truth[0].key);
        all[count++] = tally(piece.notes, piece.count, key);
        if (i % 3 == 0) {
          all[count++] = tally(piece.notes, piece.count * 2 / 3, key);
        }
        all[count++] = tally(piece.notes, keep_top_voice(&piece) / (1 + i % 3), key);
        heard_piece_free(&piece);
      }
    }
    cq_corpus_free(&corpus);
  }
  return count;
}

void fit_main_key(void)
{
  enum {
    STEPS = 600
  };
  tallied* all = heard_allocate(MOST_PIECES, sizeof(tallied));
  const size_t count = gather_tallies(all);
  trainer fit = trainer_new(CQ_MAIN_CUES, TRAINER_ADAGRAD, 0.3F);
  for (int step = 0; step < STEPS; ++step) {
    for (const tallied* piece = all; piece < all + count; ++piece) {
      float chances[CQ_KEYS] = {0};
      for (int key = 0; key < CQ_KEYS; ++key) {
        for (int cue = 0; cue < CQ_MAIN_CUES; ++cue) {
          chances[key] += fit.weights[cue] * piece->amounts[key][cue];
        }
      }
      cq_softmax(chances, CQ_KEYS);
      for (int key = 0; key < CQ_KEYS; ++key) {
        for (int cue = 0; cue < CQ_MAIN_CUES; ++cue) {
          fit.gradient[cue] +=
              ((float)(key == piece->key) - chances[key]) * piece->amounts[key][cue];
        }
      }
    }
    trainer_step(&fit, 1.0F);
  }
  table_write("perception/key/main_key_weights", "fit_key main", fit.weights, fit.count, 2);
  trainer_free(&fit);
  free(all);
}
