// Fits the key finder's constants: first `profiles`, and after building with those, `main`.

#include "consequent/base.h"
#include "perception/key/main_key.h"
#include "tests/support/heard_piece.h"
#include "tests/support/key_models.h"
#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  EXCERPT_NOTES = 24,
  MOST_EXCERPTS = 20000,
  EXCERPTS_OF_A_PIECE = 12,
  MOST_PIECES = 1000,
};

typedef struct {
  float amounts[EXCERPT_NOTES][CQ_KEY_CUES];
  uint8_t pitches[EXCERPT_NOTES];
  int key;
  float weight;
} excerpt;

typedef struct {
  excerpt* items;
  size_t count;
} excerpts;

// Only sets whose licences let what is learnt from them be shipped. None holds a piece of the sets
// that the benchmark measures.
static const char* const open_sets[] = {"styles/hymns",           "styles/lieder",
                                        "styles/swedish-dance",   "styles/guitar",
                                        "styles/string-quartets", "styles/ragtime-march"};

// These sets name no keys. A piece is labelled only if it closes on the tonic of the key that
// Temperley's model finds in all of it. Otherwise -1.
static int model_label(const heard_piece* piece)
{
  const cq_ticks last = piece->notes[piece->count - 1].note.onset;
  int bass = CQ_PITCHES;
  for (size_t i = 0; i < piece->count; ++i) {
    const cq_note* note = &piece->notes[i].note;
    bass = cq_note_end(note) > last && note->pitch < bass ? note->pitch : bass;
  }
  const int key = key_by_likelihood(piece->notes, piece->count);
  return key % 12 == bass % 12 ? key : -1;
}

// Whether the whole texture is in a key from one time to another.
static bool stays_in(const heard_piece* piece, cq_ticks from, cq_ticks to, int key)
{
  size_t first = 0;
  while (piece->notes[first].note.onset < from) {
    ++first;
  }
  size_t end = first;
  while (end < piece->count && piece->notes[end].note.onset <= to) {
    ++end;
  }
  return key_by_likelihood(piece->notes + first, end - first) == key;
}

static void add_excerpt(excerpts* all, const cq_heard* notes, int key, float weight)
{
  if (all->count == MOST_EXCERPTS) {
    return;
  }
  excerpt* added = &all->items[all->count++];
  cq_key_context context = {0};
  bool begun[CQ_MOST_VOICES] = {0};
  for (size_t i = 0; i < EXCERPT_NOTES; ++i) {
    cq_heard heard = notes[i];
    heard.voice_start |= !begun[heard.voice];
    begun[heard.voice] |= !heard.under_chord;
    cq_key_cues(&context, &heard, added->amounts[i]);
    added->pitches[i] = heard.note.pitch;
  }
  added->key = key;
  added->weight = weight;
}

// The opening, and passages in the main key that follow a long note or a rest.
static void add_excerpts(excerpts* all, const heard_piece* piece, const cq_heard* notes,
                         size_t count, int key, int label)
{
  size_t added = 0;
  for (size_t i = 0; i + EXCERPT_NOTES <= count && added < EXCERPTS_OF_A_PIECE; ++i) {
    const cq_ticks from = notes[i].note.onset;
    const cq_ticks to = notes[i + EXCERPT_NOTES - 1].note.onset;
    const cq_ticks gap = i ? from - notes[i - 1].note.onset : 0;
    if (i == 0 || (gap * EXCERPT_NOTES >= 2 * (to - from) && stays_in(piece, from, to, key))) {
      add_excerpt(all, notes + i, label, i ? 0.6F : 4.0F);
      ++added;
      i += EXCERPT_NOTES / 3;
    }
  }
}

// The top line of the first channel.
static size_t take_tune(const heard_piece* piece, cq_heard* tune)
{
  size_t count = 0;
  for (size_t i = 0; i < piece->count; ++i) {
    const cq_note* note = &piece->notes[i].note;
    const cq_note* last = count ? &tune[count - 1].note : NULL;
    if (note->channel != 0 ||
        (last && note->pitch < last->pitch && cq_note_end(last) > note->onset)) {
      continue;
    }
    count -= last && last->onset == note->onset;
    tune[count++] = (cq_heard){.note = *note};
  }
  return count;
}

static void make_pentatonic(cq_heard* tune, size_t count, int key)
{
  const int major = key < 12 ? key : cq_key_relative(key);
  cq_key gapped = cq_key_of_mode((uint8_t)major, CQ_IONIAN);
  gapped.scale &= (uint16_t) ~(1U << (major + 5) % 12 | 1U << (major + 11) % 12);
  for (size_t i = 0; i < count; ++i) {
    tune[i].note.pitch = (uint8_t)cq_key_fit(gapped, tune[i].note.pitch, -1);
  }
}

// These sets have few modal or pentatonic tunes, though players improvise many, so some are recast.
static void add_piece(excerpts* all, const heard_piece* piece, int key, size_t index)
{
  static const cq_church_mode modes[] = {CQ_AEOLIAN,    CQ_DORIAN,  CQ_AEOLIAN,
                                         CQ_MIXOLYDIAN, CQ_AEOLIAN, CQ_DORIAN};
  cq_heard* tune = heard_allocate(piece->count, sizeof(cq_heard));
  const size_t count = take_tune(piece, tune);
  add_excerpts(all, piece, piece->notes, piece->count, key, key);
  add_excerpts(all, piece, tune, count, key, key);
  if (key < 12 && index % 3 == 0) {
    const cq_church_mode mode = modes[index / 3 % CQ_COUNT(modes)];
    heard_change_mode(tune, count, key, mode);
    add_excerpts(all, piece, tune, count, key,
                 heard_key_number(cq_key_of_mode((uint8_t)key, mode)));
  } else if (index % 3 == 1) {
    make_pentatonic(tune, count, key);
    add_excerpts(all, piece, tune, count, key, key);
  }
  free(tune);
}

static excerpts gather_excerpts(void)
{
  excerpts all = {heard_allocate(MOST_EXCERPTS, sizeof(excerpt)), 0};
  for (size_t set = 0; set < CQ_COUNT(open_sets); ++set) {
    cq_corpus corpus = cq_corpus_open(open_sets[set]);
    for (size_t i = 0; i < corpus.count; ++i) {
      heard_piece piece = heard_piece_read(&corpus, i, false, TOUCH_AS_WRITTEN);
      const int key = model_label(&piece);
      if (key >= 0) {
        add_piece(&all, &piece, key, i);
      }
      heard_piece_free(&piece);
    }
    cq_corpus_free(&corpus);
  }
  return all;
}

// The gradient of the mean, over the notes, of the log belief in the true key after each.
static void add_gradient(const excerpt* sample, const float* profiles, float* gradient)
{
  float scores[CQ_KEYS] = {0};
  float beliefs[EXCERPT_NOTES][CQ_KEYS];
  for (int i = 0; i < EXCERPT_NOTES; ++i) {
    for (int key = 0; key < CQ_KEYS; ++key) {
      const int place = key_profile_index(key, sample->pitches[i]);
      for (int cue = 0; cue < CQ_KEY_CUES; ++cue) {
        scores[key] += sample->amounts[i][cue] * profiles[cue * CQ_KEYS + place];
      }
    }
    memcpy(beliefs[i], scores, sizeof scores);
    cq_softmax(beliefs[i], CQ_KEYS);
  }
  float errors[CQ_KEYS] = {0};
  for (int i = EXCERPT_NOTES - 1; i >= 0; --i) {
    for (int key = 0; key < CQ_KEYS; ++key) {
      errors[key] +=
          sample->weight * ((float)(key == sample->key) - beliefs[i][key]) / EXCERPT_NOTES;
      const int place = key_profile_index(key, sample->pitches[i]);
      for (int cue = 0; cue < CQ_KEY_CUES; ++cue) {
        gradient[cue * CQ_KEYS + place] += errors[key] * sample->amounts[i][cue];
      }
    }
  }
}

static void fit_profiles(void)
{
  enum {
    WEIGHTS = CQ_KEY_CUES * CQ_KEYS,
    STEPS = 100000
  };
  excerpts all = gather_excerpts();
  trainer profiles = trainer_new(WEIGHTS, TRAINER_ADAGRAD, 0.002F);
  cq_random random = {1};
  for (int step = 0; step < STEPS; ++step) {
    add_gradient(&all.items[cq_random_below(&random, all.count)], profiles.weights,
                 profiles.gradient);
    trainer_step(&profiles, 0.2F * (1.0F - (float)step / STEPS));
  }
  FILE* table = table_create("perception/key/key_profiles", "fit_key profiles");
  for (size_t cue = 0; cue < CQ_KEY_CUES; ++cue) {
    fputs("{\n", table);
    table_add(table, profiles.weights + cue * CQ_KEYS, CQ_KEYS, 2);
    fputs("},\n", table);
  }
  table_close(table);
  trainer_free(&profiles);
  free(all.items);
}

typedef struct {
  float amounts[CQ_KEYS][CQ_MAIN_CUES];
  int key;
} tallied;

static tallied tally(const cq_heard* notes, size_t count, int true_key)
{
  cq_key_belief belief;
  cq_key_belief_init(&belief);
  cq_main_key main_key = {0};
  for (size_t i = 0; i < count; ++i) {
    cq_key_belief_hear(&belief, &notes[i]);
    cq_main_key_hear(&main_key, &belief, &notes[i].note);
  }
  tallied result = {.key = true_key};
  for (int key = 0; key < CQ_KEYS; ++key) {
    cq_main_key_cues(&main_key, &belief, key, result.amounts[key]);
  }
  return result;
}

static size_t keep_top_voice(heard_piece* piece)
{
  size_t count = 0;
  for (size_t i = 0; i < piece->count; ++i) {
    if (piece->truth[i].voice == 1) {
      piece->notes[count] = (cq_heard){.note = piece->notes[i].note, .voice_start = count == 0};
      ++count;
    }
  }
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

static void fit_main_key(void)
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

int main(int argc, char** argv)
{
  if (argc == 2 && strcmp(argv[1], "profiles") == 0) {
    fit_profiles();
  } else if (argc == 2 && strcmp(argv[1], "main") == 0) {
    fit_main_key();
  } else {
    fputs("usage: fit_key profiles|main\n", stderr);
    return 2;
  }
  return 0;
}
