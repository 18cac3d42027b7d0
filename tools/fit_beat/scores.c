// Excerpts of scores, played in many tempos and manners.

#include "consequent/base.h"
#include "midi/transcribe.h"
#include "tests/support/corpus.h"
#include "tools/fit_beat/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
  WHOLE,  // Near its written tempo
  TUNE,   // Its top line, at any tempo from 60 to 180 that can be played
  GROOVE, // Played already
} use;

static const struct {
  const char* set;
  use as;
  float share;
} sources[] = {
    {"styles/string-quartets", WHOLE, 20},
    {"styles/lieder", WHOLE, 14},
    {"styles/baroque-keyboard", WHOLE, 12},
    {"styles/romantic-piano", WHOLE, 9},
    {"styles/guitar", WHOLE, 4},
    {"styles/ragtime-march", WHOLE, 2},
    {"styles/hymns", WHOLE, 2},
    {"styles/swedish-dance", WHOLE, 1},
    {"ensemble", WHOLE, 6},
    {"styles/drums", GROOVE, 5},
    {"styles/hymns", TUNE, 11},
    {"styles/lieder", TUNE, 14},
    {"styles/guitar", TUNE, 1},
    {"styles/japanese", TUNE, 2},
};

typedef struct {
  cq_note* notes;
  size_t count;
} piece;

struct scores {
  piece* pieces[CQ_COUNT(sources)];
  size_t counts[CQ_COUNT(sources)];
};

// Doubled notes are struck once, as on a keyboard.
static piece read_piece(const cq_corpus* corpus, size_t index, use as)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_played* played = cq_transcribe(&file);
  piece result = {fit_allocate(file.note_count, sizeof(cq_note)), 0};
  uint16_t top_track = UINT16_MAX;
  for (size_t i = 0; i < file.note_count; ++i) {
    top_track = CQ_MIN(top_track, file.notes[i].track);
  }
  for (size_t i = 0; played && i < file.note_count; ++i) {
    const cq_note* note = &played[i].note;
    if ((as == TUNE && file.notes[played[i].tag].track != top_track) ||
        cq_note_is_drum(note) != (as == GROOVE)) {
      continue;
    }
    const cq_note* last = result.count ? &result.notes[result.count - 1] : NULL;
    result.count -=
        last && last->onset == note->onset && (as == TUNE || last->pitch == note->pitch);
    result.notes[result.count++] = *note;
  }
  free(played);
  cq_midi_file_free(&file);
  return result;
}

scores* scores_read(void)
{
  scores* all = fit_allocate(1, sizeof *all);
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    cq_corpus corpus = cq_corpus_open(sources[s].set);
    all->counts[s] = corpus.count;
    all->pieces[s] = fit_allocate(corpus.count, sizeof(piece));
    for (size_t i = 0; i < corpus.count; ++i) {
      all->pieces[s][i] = read_piece(&corpus, i, sources[s].as);
    }
    cq_corpus_free(&corpus);
  }
  return all;
}

void scores_free(scores* all)
{
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    for (size_t i = 0; i < all->counts[s]; ++i) {
      free(all->pieces[s][i].notes);
    }
    free(all->pieces[s]);
  }
  free(all);
}

static double between(cq_random* random, double low, double high)
{
  return low + (high - low) * cq_random_unit(random);
}

typedef struct {
  size_t onsets;
  size_t offbeats; // On the second eighth of a quarter
  size_t finer;    // On no eighth
  cq_ticks shortest;
} census;

static census cut(const piece* from, use as, cq_random* random, excerpt* drawn)
{
  const size_t most = as == TUNE ? 40 : 100;
  size_t first = cq_random_unit(random) < 0.2 ? 0 : cq_random_below(random, from->count);
  while (first > 0 && from->notes[first - 1].onset == from->notes[first].onset) {
    --first;
  }
  census seen = {.shortest = CQ_QUARTER};
  drawn->count = 0;
  for (size_t i = first; i < from->count && drawn->count < EXCERPT_NOTES; ++i) {
    const cq_note* note = &from->notes[i];
    const cq_ticks gap = i > first ? note->onset - note[-1].onset : CQ_QUARTER;
    if (!cq_metre_equals(note->metre, from->notes[first].metre) || gap > 6 * CQ_QUARTER ||
        (gap > 0 && seen.onsets == most)) {
      break;
    }
    if (gap > 0) {
      ++seen.onsets;
      seen.offbeats += note->in_bar % CQ_QUARTER == CQ_QUARTER / 2;
      seen.finer += note->in_bar % (CQ_QUARTER / 2) != 0;
      seen.shortest = CQ_MIN(seen.shortest, gap);
    }
    drawn->notes[drawn->count++] = *note;
  }
  return seen;
}

// Tunes in these scores have few triplets, so some pairs of eighths get a passing note.
static void add_triplets(excerpt* drawn, cq_random* random)
{
  const int32_t third = CQ_QUARTER / 3;
  for (cq_note* note = drawn->notes; note + 2 < drawn->notes + drawn->count; ++note) {
    if (note->in_bar % CQ_QUARTER == 0 && note[1].onset - note->onset == CQ_QUARTER / 2 &&
        note[2].onset - note->onset == CQ_QUARTER && cq_random_unit(random) < 0.4) {
      memmove(note + 1, note, (drawn->count++ - (size_t)(note - drawn->notes)) * sizeof *note);
      note[1].pitch = (uint8_t)((note[0].pitch + note[2].pitch) / 2);
      for (int32_t i = 0; i < 3; ++i) {
        note[i].onset = note->onset + i * third;
        note[i].in_bar = note->in_bar + i * third;
        note[i].length = third;
      }
    }
  }
}

static bool try_draw(const piece* from, use as, cq_random* random, excerpt* drawn)
{
  const census seen = from->count ? cut(from, as, random, drawn) : (census){0};
  if (seen.onsets < 12) {
    return false;
  }
  const cq_metre metre = drawn->notes[0].metre;
  // Mutopia writes 60 where a score names no tempo.
  const double written =
      drawn->notes[0].tempo == 60.0F && as == WHOLE ? 88.0 : drawn->notes[0].tempo;
  performer manner = {
      .tempo = written * exp(0.05 + 0.15 * cq_random_normal(random)),
      .jitter = between(random, 0.003, 0.015),
      .spread = between(random, 0.002, 0.009),
      .rubato = between(random, 0.01, 0.12),
      .detach = between(random, -0.1, 0.55),
      .touch = cq_random_unit(random) < 0.15 ? 0.0 : between(random, 3.0, 11.0),
  };
  // A quick 3/8 has one beat in a bar.
  const bool compound =
      cq_metre_is_compound(metre) || (metre.count == 3 && metre.unit == 8 && manner.tempo > 90.0);
  drawn->beat = (compound ? 3 : 1) * 4 * CQ_QUARTER / metre.unit;
  if (as == TUNE) {
    manner.tempo =
        57.0 * pow(3.4, cq_random_unit(random)) * drawn->beat / CQ_QUARTER * (compound ? 0.7 : 1.0);
    manner.jitter = between(random, 0.0, 0.03);
    manner.rubato /= 3.0;
  } else if (as == GROOVE) {
    manner = (performer){.tempo = manner.tempo, .touch = 2.0};
  }
  const double tick = cq_seconds_per_tick(manner.tempo);
  const double period = tick * drawn->beat;
  const bool swings = drawn->beat == CQ_QUARTER && seen.finer == 0 &&
                      5 * seen.offbeats > seen.onsets && as != GROOVE &&
                      cq_random_unit(random) < (as == TUNE ? 0.42 : 0.08);
  drawn->feel = compound ? CQ_FEEL_COMPOUND : swings ? CQ_FEEL_SWUNG : CQ_FEEL_STRAIGHT;
  manner.swing = swings ? between(random, 0.09, 0.18) : 0.0;
  if (period < 0.26 || period > 1.9 || (as == TUNE && tick * (double)seen.shortest < 0.1)) {
    return false;
  }
  if (as == TUNE && drawn->beat == CQ_QUARTER && tick * CQ_QUARTER > 0.4 &&
      cq_random_unit(random) < 0.2) {
    add_triplets(drawn, random);
  }
  performer_play(&manner, drawn->notes, drawn->count, random, drawn->keys);
  return true;
}

void scores_draw(const scores* all, cq_random* random, excerpt* drawn)
{
  float shares[CQ_COUNT(sources)];
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    shares[s] = sources[s].share;
  }
  const size_t s = cq_random_choose(random, shares, CQ_COUNT(sources));
  while (!try_draw(&all->pieces[s][cq_random_below(random, all->counts[s])], sources[s].as, random,
                   drawn)) {
  }
}
