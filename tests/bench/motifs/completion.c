// How often the partner completes a motif. The first phrase of a held-out folk song is played
// twice, unevenly, and then only its first four notes, at another pitch of its key.

#include "tests/bench/motifs/motifs.h"

#include "consequent/base.h"
#include "motifs/catalogue.h"
#include "tests/support/heard_piece.h"
#include "tests/support/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
  OPENING = 4,
  SHORTEST_PHRASE = 7,
  JITTER = 40, // In ticks: about 20 ms
  EVERY = 4,   // Of the songs
};

typedef struct {
  const heard_piece* song;
  size_t count; // Of its first phrase
  int sign;
  int steps;
} version;

static int pitch_of(const version* played, size_t index)
{
  const cq_key key = played->song->main_key;
  const int first = cq_key_step(key, played->song->notes->note.pitch);
  const int own = cq_key_step(key, played->song->notes[index].note.pitch);
  return cq_key_pitch(key, first + played->steps + played->sign * (own - first));
}

static void play(session* s, const version* played, size_t count, cq_random* random)
{
  const cq_heard* notes = played->song->notes;
  const cq_ticks bar = cq_metre_bar(notes->note.metre);
  const cq_ticks origin = cq_ceil_to(s->now + 1, bar) + notes->note.in_bar - notes->note.onset;
  s->cue_count = 0;
  for (size_t i = 0; i < count; ++i) {
    const cq_ticks onset =
        origin + notes[i].note.onset + (cq_ticks)cq_random_below(random, 2 * JITTER) - JITTER;
    session_wait_until(s, CQ_MAX(onset, s->now));
    session_key(s, (uint8_t)pitch_of(played, i), 80);
    session_wait_until(s, s->now + notes[i].note.length *
                                       (cq_ticks)(70 + cq_random_below(random, 25)) / 100);
    session_key(s, (uint8_t)pitch_of(played, i), 0);
  }
  session_wait_until(s, s->now + 10 * bar);
}

static bool is_completed(const version* changed, bool rolling, uint64_t seed)
{
  const version first = {changed->song, changed->count, 1, 0};
  cq_random random = {cq_mix(0, seed)};
  session* s = session_new();
  if (rolling) {
    session_transport(s, CQ_TRANSPORT_LOCATE, 0, changed->song->notes->note.metre);
  }
  play(s, &first, first.count, &random);
  play(s, &first, first.count, &random);
  play(s, changed, OPENING, &random);
  const cq_cue* cue = s->cue_count ? &s->cues[s->cue_count - 1] : NULL;
  bool same = cue && cue->count >= changed->count - OPENING;
  for (size_t i = OPENING; same && i < changed->count; ++i) {
    same = cue->notes[i - OPENING].pitch == pitch_of(changed, i);
  }
  session_free(s);
  return same;
}

static void time_mining(void)
{
  cq_corpus corpus = cq_corpus_open("inventions");
  clock_t longest = 0;
  for (size_t i = 0; i < corpus.count; ++i) {
    static cq_motif_mark marks[CQ_MOST_MINED_NOTES];
    heard_piece piece = heard_piece_read(&corpus, i, false, TOUCH_AS_WRITTEN);
    const clock_t start = clock();
    cq_mark_motifs(piece.notes, CQ_MIN(piece.count, CQ_MOST_MINED_NOTES), marks);
    const clock_t spent = clock() - start;
    longest = CQ_MAX(longest, spent);
    heard_piece_free(&piece);
  }
  printf("mining 512 notes of an invention: %.2f ms at most\n",
         1000.0 * (double)longest / CLOCKS_PER_SEC);
  cq_corpus_free(&corpus);
}

void bench_completion(void)
{
  cq_corpus corpus = cq_corpus_open("essen");
  double completed[2][2] = {0};
  int songs = 0;
  for (size_t i = 0; i < corpus.count; i += EVERY) {
    heard_piece song = heard_piece_read(&corpus, i, true, TOUCH_AS_WRITTEN);
    size_t count = 1;
    while (count < song.count && song.truth[count].phrase_start != 1) {
      ++count;
    }
    const bool tried = cq_corpus_is_test(&corpus, i) && count >= SHORTEST_PHRASE;
    songs += tried;
    for (int way = 0; tried && way < 4; ++way) {
      const version changed = {&song, count, way % 2 ? -1 : 1, (int)(cq_mix(0, i) % 4) + 1};
      completed[way / 2][way % 2] += is_completed(&changed, way < 2, i);
    }
    heard_piece_free(&song);
  }
  puts("clock\tsongs\ttransposed\tinverted");
  for (int row = 0; row < 2; ++row) {
    printf("%s\t%d\t%.2f\t%.2f\n", row ? "player's" : "host's", songs, completed[row][0] / songs,
           completed[row][1] / songs);
  }
  cq_corpus_free(&corpus);
  time_mining();
}
