// Beats of expressive performances and of pop songs, and the rhythms of simple tunes played without
// a click.

#include "consequent/base.h"
#include "midi/transcribe.h"
#include "tests/bench/hearing/hearing.h"
#include "tests/support/beat_score.h"
#include "tests/support/corpus.h"
#include "tests/support/performer.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
  TUNE_NOTES = 24,
  TUNE_TAKES = 5
};

static double microseconds_since(clock_t start)
{
  return 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC;
}

static double steady_f_measure(const cq_tap* truth, size_t count)
{
  const size_t tap_count = (size_t)(2.0 * truth[count - 1].seconds) + 1;
  cq_tap* taps = calloc(tap_count, sizeof *taps);
  if (!taps) {
    abort();
  }
  for (size_t i = 0; i < tap_count; ++i) {
    taps[i].seconds = (double)i / 2.0;
  }
  const double measure = beat_f_measure(taps, tap_count, truth, count, false);
  free(taps);
  return measure;
}

static void print_measures(const char* data, beat_measures sums, double pieces)
{
  hearing_row("beats", data, "tracker", "F-measure", sums.beats / pieces);
  hearing_row("beats", data, "tracker", "downbeat F-measure", sums.downbeats / pieces);
}

static void add_measures(beat_measures* sums, const beat_piece* piece)
{
  const beat_measures measures = beat_measure(piece, NULL);
  sums->beats += measures.beats;
  sums->downbeats += measures.downbeats;
}

static void performances(void)
{
  cq_corpus corpus = cq_corpus_open("performed");
  beat_measures sums[2] = {0};
  double pieces[2] = {0};
  double steady = 0.0;
  double notes = 0.0;
  double following = 0.0;
  double quantising = 0.0;
  for (size_t i = 0; i < corpus.count; ++i) {
    const bool held_out = cq_corpus_is_test(&corpus, i);
    beat_piece piece = beat_performance(&corpus, i);
    clock_t start = clock();
    add_measures(&sums[held_out], &piece);
    following += microseconds_since(start);
    start = clock();
    free(cq_transcribe(&piece.file));
    quantising += microseconds_since(start);
    notes += (double)piece.file.note_count;
    ++pieces[held_out];
    steady += held_out ? steady_f_measure(piece.truth, piece.truth_count) : 0.0;
    beat_piece_free(&piece);
  }
  hearing_row("beats", "performed", "steady 120", "F-measure", steady / pieces[1]);
  print_measures("performed", sums[1], pieces[1]);
  print_measures("performed, tuned on", sums[0], pieces[0]);
  hearing_row("beats", "performed, all", "tracker", "microseconds a note", following / notes);
  hearing_row("beats", "performed, all", "host's grid", "microseconds a note", quantising / notes);
  cq_corpus_free(&corpus);
}

static void songs(void)
{
  cq_corpus corpus = cq_corpus_open("songs");
  beat_measures sums = {0};
  double pieces = 0.0;
  double steady = 0.0;
  for (size_t i = 0; i < corpus.count; ++i) {
    if (cq_corpus_is_test(&corpus, i)) {
      beat_piece piece = beat_song(&corpus, i);
      add_measures(&sums, &piece);
      steady += steady_f_measure(piece.truth, piece.truth_count);
      ++pieces;
      beat_piece_free(&piece);
    }
  }
  hearing_row("beats", "songs", "steady 120", "F-measure", steady / pieces);
  print_measures("songs", sums, pieces);
  cq_corpus_free(&corpus);
}

typedef struct {
  double takes;
  double rhythms;
  double values;
  double locked;
  double bars;
} tally;

// Plays the first notes, and gives the scale of the rhythm that was heard.
static double play(const cq_note* notes, size_t count, const performer* player, cq_random random,
                   cq_played* played)
{
  performer_key keys[2 * TUNE_NOTES];
  performer_play(player, notes, count, &random, keys);
  cq_transcriber* transcriber = performer_follower();
  performer_transcribe(transcriber, keys, 2 * count, played);
  cq_transcriber_free(transcriber);
  return performer_rhythm_scale(notes, played, count);
}

static void take(const cq_note* notes, size_t count, cq_random* random, tally* sums)
{
  const cq_metre metre = notes[0].metre;
  cq_ticks shortest = CQ_QUARTER;
  size_t two_bars = 0;
  for (size_t i = 1; i < count; ++i) {
    shortest = CQ_MIN(shortest, notes[i].onset - notes[i - 1].onset);
    two_bars = notes[i].onset - notes[0].onset <= 2 * cq_metre_bar(metre) ? i + 1 : two_bars;
  }
  performer player = {.tempo = 60.0 * pow(3.0, cq_random_unit(random)),
                      .start = 1.0 + cq_random_unit(random),
                      .jitter = 0.025,
                      .drift = cq_random_unit(random) < 0.5 ? 0.1 : -0.1,
                      .detach = 0.1};
  // With more than seven notes a second, it is no simple tune.
  if (two_bars < 3 || (double)shortest * cq_seconds_per_tick(player.tempo) < 1.0 / 7.0) {
    return;
  }
  cq_played played[TUNE_NOTES];
  const cq_random own = {cq_random_next(random)};
  const double scale = play(notes, count, &player, own, played);
  const cq_note* last = &played[count - 1].note;
  ++sums->takes;
  sums->rhythms += scale > 0.0;
  sums->values += scale == 1.0;
  sums->bars += scale > 0.0 &&
                (llrint(last->in_bar / scale) - notes[count - 1].in_bar) % cq_metre_bar(metre) == 0;
  player.drift *= (double)two_bars / (double)count;
  sums->locked += play(notes, two_bars, &player, own, played) > 0.0;
}

static void tunes(void)
{
  cq_corpus corpus = cq_corpus_open("kinder");
  cq_random random = {0};
  tally sums = {0};
  for (size_t i = 0; i < corpus.count; ++i) {
    cq_midi_file file = cq_corpus_read(&corpus, i);
    cq_played* written = cq_transcribe(&file);
    cq_note notes[TUNE_NOTES];
    size_t count = 0;
    for (; written && count < TUNE_NOTES && count < file.note_count; ++count) {
      notes[count] = written[count].note;
    }
    for (size_t t = 0; t < TUNE_TAKES && count > 0 && cq_corpus_is_test(&corpus, i); ++t) {
      take(notes, count, &random, &sums);
    }
    free(written);
    cq_midi_file_free(&file);
  }
  const char* data = "kinder, 25 ms jitter, 10% drift";
  hearing_row("beats", data, "tracker", "every interval right after two bars",
              sums.locked / sums.takes);
  hearing_row("beats", data, "tracker", "every interval right in 24 notes",
              sums.rhythms / sums.takes);
  hearing_row("beats", data, "tracker", "also neither halved nor doubled",
              sums.values / sums.takes);
  hearing_row("beats", data, "tracker", "also on a right bar line", sums.bars / sums.takes);
  cq_corpus_free(&corpus);
}

void hearing_beats(void)
{
  performances();
  songs();
  tunes();
}
