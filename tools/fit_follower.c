// fit_follower [check]: fits the two networks of the band's chord follower, and writes their
// tables. With `check` it only measures those that are built in, on the held-out pieces.
//
// It learns from the training half of `songs`, with both hands and as a tune alone, and from the
// lead sheets that may ship, as a tune alone and as a pianist might play their chords. In each
// round the follower plays every piece with the weights so far, so that it learns to go on from its
// own mistakes.

#include "band/follower.h"
#include "band/outlook.h"
#include "consequent/analysis.h"
#include "midi/transcribe.h"
#include "tests/support/lead_sheets.h"
#include "tests/support/rendition.h"
#include "tests/support/require.h"
#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <stdlib.h>
#include <string.h>

enum {
  ROUNDS = 5,
  BATCH = 32,
  MOST_BEATS = 200, // Of a song, since the rest of it repeats those
};

typedef struct {
  cq_follower_cues cues;
  int root;
  int quality;  // Its place in cq_followed_qualities
  float weight; // The chance that it is learnt from when it is drawn
} example;

typedef struct {
  example* items;
  size_t count;
  size_t capacity;
} examples;

// A piece, with the forecast that the engine makes just before each of its bars.
typedef struct {
  given_piece given;
  given_kind kind;
  bool held_out;
  cq_chord_forecast* forecasts; // One for each bar
  size_t bars;
} piece;

typedef struct {
  piece* items;
  size_t count;
  size_t capacity;
} pieces;

// A follower on its way through a piece.
typedef struct {
  const piece* piece;
  cq_chord_follower* follower;
  examples* taken; // May be NULL
  cq_ticks beat;
  size_t next; // Note
} playing;

static int quality_index(cq_quality quality)
{
  static const cq_quality plainer[CQ_QUALITIES] = {[CQ_CHORD_MIN6] = CQ_CHORD_MIN,
                                                   [CQ_CHORD_MINMAJ7] = CQ_CHORD_MIN,
                                                   [CQ_CHORD_DIM7] = CQ_CHORD_DIM,
                                                   [CQ_CHORD_AUG7] = CQ_CHORD_7};
  int index = CQ_FOLLOW_QUALITIES - 1;
  while (index && cq_followed_qualities[index] != (plainer[quality] ? plainer[quality] : quality)) {
    --index;
  }
  return index;
}

// Chords seldom change on weak beats, so there is less to learn from those. Under a tune alone the
// changes matter most, and a song's tune less than a lead sheet's, of which there are fewer.
static float weight_of(const playing* self, const cq_follower_cues* cues, cq_chord chord)
{
  const float* shared = cues->shared;
  if (!cues->alone) {
    return 0.3F + 0.7F * shared[CQ_FOLLOW_DOWNBEAT] + 0.4F * shared[CQ_FOLLOW_HALF_BAR];
  }
  const sheet_chord* last = sheet_at(&self->piece->given.sheet, self->beat - CQ_QUARTER / 2);
  const bool changes = !last || last->chord.root != chord.root;
  const float weight = changes || shared[CQ_FOLLOW_DOWNBEAT] > 0 ? 1
                       : shared[CQ_FOLLOW_HALF_BAR] > 0          ? 0.3F
                                                                 : 0.2F;
  return self->piece->kind == GIVEN_SONG_TUNE ? 0.3F * weight : weight;
}

// `weights` are the two networks', or NULL for those that are built in.
static playing start_playing(const piece* given, const float* const* weights, examples* taken)
{
  const playing run = {given, cq_chord_follower_new(), .taken = taken};
  require_memory(run.follower);
  if (weights) {
    cq_follower_use_weights(run.follower, weights[0], weights[1]);
  }
  return run;
}

static void play_beat(playing* self)
{
  const cq_midi_file* file = &self->piece->given.file;
  const cq_metre metre = file->timings[0].metre;
  cq_chord_follower* follower = self->follower;
  // The follower looks at a key's end only once that has passed, so it may be told at once.
  for (; self->next < file->note_count && file->notes[self->next].onset <= self->beat + CQ_ROUNDING;
       ++self->next) {
    const cq_midi_note* note = &file->notes[self->next];
    cq_follower_press(follower,
                      (cq_recent_key){note->onset, note->onset + note->length, 0, note->pitch});
  }
  if (self->beat % cq_metre_bar(metre) < cq_metre_chord_step(metre)) {
    const size_t bar = CQ_MIN((size_t)(self->beat / cq_metre_bar(metre)), self->piece->bars - 1);
    cq_chord_follower_expect(follower, self->beat, &self->piece->forecasts[bar]);
  }
  cq_chord_follower_chord(follower, self->beat);
  const sheet_chord* truth = sheet_at(&self->piece->given.sheet, self->beat);
  examples* taken = self->taken;
  if (taken && self->next && truth && truth->chord.quality != CQ_NO_CHORD) {
    taken->items = cq_grow(taken->items, &taken->capacity, taken->count + 1, sizeof(example));
    require_memory(taken->items);
    const cq_follower_cues cues = cq_follower_present_cues(follower);
    taken->items[taken->count++] =
        (example){cues, truth->chord.root, quality_index((cq_quality)truth->chord.quality),
                  weight_of(self, &cues, truth->chord)};
  }
  self->beat += cq_metre_chord_step(metre);
}

// A bass_source.
static int bass_at(void* handle, cq_ticks time)
{
  playing* self = handle;
  while (self->beat <= time) {
    play_beat(self);
  }
  const cq_chord chord = cq_chord_follower_chord(self->follower, time);
  return chord.quality == CQ_NO_CHORD ? -1 : chord.bass;
}

static void take_examples(const piece* given, const float* const* weights, examples* taken)
{
  playing run = start_playing(given, weights, taken);
  for (size_t first = taken->count;
       run.next < given->given.file.note_count && taken->count < first + MOST_BEATS;) {
    play_beat(&run);
  }
  cq_chord_follower_free(run.follower);
}

static void add_piece(pieces* all, piece added)
{
  static cq_chart chart;
  const cq_midi_file* file = &added.given.file;
  const cq_grid grid = {0, 0, 1, (float)file->timings[0].tempo, file->timings[0].metre};
  const cq_ticks bar = cq_metre_bar(grid.metre);
  added.bars = (size_t)(file->notes[file->note_count - 1].onset / bar) + 1;
  added.forecasts = calloc(added.bars, sizeof(cq_chord_forecast));
  cq_played* played = cq_transcribe(file);
  cq_heard* heard = calloc(file->note_count, sizeof(cq_heard));
  all->items = cq_grow(all->items, &all->capacity, all->count + 1, sizeof(piece));
  require_memory(added.forecasts && played && heard && all->items &&
                 cq_analyze(played, file->note_count, heard, NULL) == CQ_OK);
  chart = (cq_chart){0};
  for (size_t number = 0, next = 0; number < added.bars; ++number) {
    const cq_ticks start = (cq_ticks)number * bar;
    for (; next < file->note_count && heard[next].note.onset < start - CQ_QUARTER / 3; ++next) {
      cq_chart_hear(&chart, &heard[next]);
    }
    const cq_outlook_request request = {
        .chart = &chart, .grid = grid, .first_note = file->notes[0].onset, .start = start};
    added.forecasts[number] = cq_outlook_at(&request).forecast;
  }
  all->items[all->count++] = added;
  free(played);
  free(heard);
}

static void render(given_piece* given, cq_random* random)
{
  const rendition played =
      rendition_play(&given->sheet, (rendition_texture)cq_random_below(random, TEXTURE_NONE),
                     cq_random_below(random, 3) > 0, cq_random_next(random));
  cq_midi_file* file = &given->file;
  free(file->notes);
  file->notes = calloc(played.count + 1, sizeof(cq_midi_note));
  require_memory(file->notes);
  file->note_count = played.count;
  for (size_t i = 0; i < played.count; ++i) {
    const cq_note* note = &played.notes[i];
    file->notes[i] = (cq_midi_note){.onset = note->onset,
                                    .length = note->length,
                                    .pitch = note->pitch,
                                    .velocity = note->velocity};
  }
  free(played.notes);
}

// Leaves out the few pieces that change their metre or tempo.
static pieces read_pieces(cq_random* random)
{
  pieces all = {0};
  for (given_kind kind = 0; kind <= GIVEN_SONG_TUNE; ++kind) {
    cq_corpus corpus = given_corpus(kind);
    for (size_t i = 0; i < corpus.count; ++i) {
      const bool held_out = given_is_test(&corpus, kind, i);
      for (int rendered = 0; rendered <= (kind == GIVEN_SHEET_TUNE && !held_out); ++rendered) {
        given_piece given = given_read(&corpus, kind, i);
        if (rendered) {
          render(&given, random);
        }
        if (given.file.timing_count == 1 && given.file.note_count) {
          add_piece(&all, (piece){.given = given, .kind = kind, .held_out = held_out});
        } else {
          given_free(&given);
        }
      }
    }
    cq_corpus_free(&corpus);
  }
  return all;
}

CQ_WIDE static void learn(trainer* fit, const example* given)
{
  const cq_perceptron net = cq_follower_network(fit->weights);
  float inputs[12][CQ_FOLLOW_INPUTS];
  cq_hidden_layer hidden[12];
  float scores[12][CQ_FOLLOW_OUTPUTS];
  float roots[12];
  for (int root = 0; root < 12; ++root) {
    roots[root] = cq_follower_inputs(&given->cues, root, inputs[root]);
    cq_perceptron_run(net, inputs[root], &hidden[root], scores[root]);
    roots[root] += scores[root][0];
  }
  cq_softmax(roots, 12);
  float* qualities = scores[given->root] + 1;
  cq_softmax(qualities, CQ_FOLLOW_QUALITIES);
  for (int root = 0; root < 12; ++root) {
    float slopes[CQ_FOLLOW_OUTPUTS] = {(root == given->root ? 1.0F : 0.0F) - roots[root]};
    for (int i = 0; i < CQ_FOLLOW_QUALITIES && root == given->root; ++i) {
      slopes[1 + i] = ((i == given->quality ? 1.0F : 0.0F) - qualities[i]) / 2;
    }
    trainer_backpropagate(net, inputs[root], &hidden[root], slopes, fit->gradient);
  }
}

static void report(const pieces* all, const float* const* weights)
{
  static const char* const names[] = {"a lead sheet's tune", "two hands", "a song's tune"};
  for (given_kind kind = 0; kind <= GIVEN_SONG_TUNE; ++kind) {
    bass_score score = {0};
    for (const piece* each = all->items; each < all->items + all->count; ++each) {
      if (each->kind == kind && each->held_out) {
        playing run = start_playing(each, weights, NULL);
        given_score_bass(&each->given, bass_at, &run, &score);
        cq_chord_follower_free(run.follower);
      }
    }
    printf("%s: bass right %.3f, different roots against the sheet %.2f\n", names[kind],
           score.right / score.places, score.bass_roots / score.sheet_roots);
  }
}

static const example* draw(const examples* taken, bool alone, cq_random* random)
{
  for (;;) {
    const example* drawn = &taken->items[cq_random_below(random, taken->count)];
    if (drawn->cues.alone == alone && cq_random_unit(random) < drawn->weight) {
      return drawn;
    }
  }
}

static void fit(const pieces* all, cq_random* random)
{
  // There are few lead sheets, so the network for a tune alone would soon know them by heart.
  static const float decays[] = {0.1F, 0.35F};
  static const int draws[] = {120000, 60000};
  trainer work[2];
  for (int alone = 0; alone < 2; ++alone) {
    work[alone] = trainer_new(CQ_FOLLOW_WEIGHTS, TRAINER_ADAM, decays[alone]);
    trainer_randomise(work[alone].weights, CQ_FOLLOW_WEIGHTS, 0.1F, random);
  }
  examples taken = {0};
  for (int round = 0; round < ROUNDS; ++round) {
    taken.count = 0;
    for (const piece* each = all->items; each < all->items + all->count; ++each) {
      if (!each->held_out) {
        take_examples(each, (const float*[]){work[0].weights, work[1].weights}, &taken);
      }
    }
    require(taken.count > 0, "the corpora", "they have nothing to learn from");
    for (int alone = 0; alone < 2; ++alone) {
      for (int i = 1; i <= draws[alone]; ++i) {
        learn(&work[alone], draw(&taken, alone, random));
        if (i % BATCH == 0) {
          trainer_step(&work[alone], 0.0035F * (float)(ROUNDS - round) / ROUNDS);
        }
      }
    }
  }
  table_write("band/follower_weights", "fit_follower", work[0].average, CQ_FOLLOW_WEIGHTS, 3);
  table_write("band/follower_tune_weights", "fit_follower", work[1].average, CQ_FOLLOW_WEIGHTS, 3);
  report(all, (const float*[]){work[0].average, work[1].average});
  free(taken.items);
  trainer_free(&work[0]);
  trainer_free(&work[1]);
}

int main(int argc, char** argv)
{
  cq_random random = {1};
  pieces all = read_pieces(&random);
  if (argc > 1 && !strcmp(argv[1], "check")) {
    report(&all, NULL);
  } else {
    fit(&all, &random);
  }
  for (size_t i = 0; i < all.count; ++i) {
    given_free(&all.items[i].given);
    free(all.items[i].forecasts);
  }
  free(all.items);
  return 0;
}
