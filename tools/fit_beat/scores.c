#include "tools/fit_beat/scores.h"

#include "midi/transcribe.h"
#include "tests/support/heard_piece.h"
#include "tests/support/rendition.h"
#include "tools/fit_beat/nursery.h"
#include "tools/fit_beat/pianist.h"
#include "tools/fit_beat/tunes.h"

#include <stdlib.h>

typedef enum {
  SCORE,         // All its parts, as a pianist would play them, near the written tempo
  TUNE,          // Its top line, at any tempo from 60 to 180 that can be played
  GROOVE,        // Its drums, which are played already
  CHART,         // Its chords, as our own program plays them: often swung, and off the beat
  SONG,          // As it is played, with the pedal
  ACCOMPANIMENT, // Of a song
  SONG_TUNE,
} use;

static const struct {
  const char* set; // NULL for invented tunes
  use as;
  float share;
} sources[] = {
    {"styles/string-quartets", SCORE, 18},
    {"styles/lieder", SCORE, 11},
    {"styles/baroque-keyboard", SCORE, 9},
    {"styles/romantic-piano", SCORE, 7},
    {"styles/guitar", SCORE, 2},
    {"styles/ragtime-march", SCORE, 1.5F},
    {"styles/hymns", SCORE, 1},
    {"styles/swedish-dance", SCORE, 1},
    {"ensemble", SCORE, 8},
    {"styles/drums", GROOVE, 5},
    {"charts", CHART, 9},
    {"songs", SONG, 14},
    {"songs", ACCOMPANIMENT, 3},
    {"songs", SONG_TUNE, 2},
    {NULL, TUNE, 14},
    {"styles/hymns", TUNE, 4},
    {"styles/lieder", TUNE, 9},
    {"styles/string-quartets", TUNE, 3},
    {"styles/guitar", TUNE, 0.5F},
    {"styles/japanese", TUNE, 1},
};

typedef struct {
  cq_note* notes;
  size_t count;
} piece;

struct score_library {
  piece* pieces[CQ_COUNT(sources)];
  size_t counts[CQ_COUNT(sources)];
};

static bool is_tune(use as)
{
  return as == TUNE || as == SONG_TUNE;
}

static bool is_sustain(const cq_midi_control* control)
{
  return (control->status & 0xF0U) == CQ_SMF_CONTROLLER && control->data[0] == 64;
}

// The first move of the sustain pedal from `control` on, or `end`.
static const cq_midi_control* next_pedal(const cq_midi_control* control, const cq_midi_control* end)
{
  while (control < end && !is_sustain(control)) {
    ++control;
  }
  return control;
}

// Adds the presses of the pedal from control `*next` on that come before `until`.
static void add_pedals(piece* to, const cq_midi_file* file, size_t* next, cq_ticks until)
{
  const cq_midi_control* end = file->controls + file->control_count;
  for (; *next < file->control_count && file->controls[*next].onset < until; ++*next) {
    const cq_midi_control* press = &file->controls[*next];
    const cq_midi_control* lift = next_pedal(press + 1, end);
    if (to->count > 0 && lift < end && is_sustain(press) && press->data[1] >= CQ_PEDAL_DOWN) {
      cq_note* note = &to->notes[to->count++];
      *note = note[-1];
      note->pitch = EXCERPT_PEDAL;
      note->deviation = (int32_t)(press->onset - note->onset);
      note->length = (int32_t)CQ_MAX(lift->onset - press->onset - 1, 1);
    }
  }
}

// Doubled notes are struck once, as on a keyboard.
static piece read_piece(const cq_corpus* corpus, size_t index, use as)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_played* played = cq_transcribe(&file);
  const int voice = as == SONG_TUNE ? 1 : as == ACCOMPANIMENT ? 3 : 0;
  cq_truth* truth = voice ? cq_corpus_truth(corpus, index, &file) : NULL;
  piece result = {heard_allocate(file.note_count + file.control_count, sizeof(cq_note)), 0};
  uint16_t top_track = UINT16_MAX;
  for (size_t i = 0; i < file.note_count; ++i) {
    top_track = CQ_MIN(top_track, file.notes[i].track);
  }
  for (size_t i = 0, next_control = 0; played && i < file.note_count; ++i) {
    const cq_note* note = &played[i].note;
    if ((as == TUNE && file.notes[played[i].tag].track != top_track) ||
        (truth && truth[played[i].tag].voice != voice) || cq_note_is_drum(note) != (as == GROOVE)) {
      continue;
    }
    if (as == SONG || as == ACCOMPANIMENT) {
      add_pedals(&result, &file, &next_control, note->onset);
    }
    const cq_note* last = result.count ? &result.notes[result.count - 1] : NULL;
    result.count -=
        last && last->onset == note->onset && (is_tune(as) || last->pitch == note->pitch);
    result.notes[result.count++] = *note;
  }
  free(truth);
  free(played);
  cq_midi_file_free(&file);
  return result;
}

static void invent_tunes(score_library* all, size_t source)
{
  const size_t count = 20000;
  cq_random random = {0};
  all->pieces[source] = heard_allocate(count, sizeof(piece));
  all->counts[source] = count;
  for (piece* tune = all->pieces[source]; tune < all->pieces[source] + count; ++tune) {
    tune->notes = heard_allocate(NURSERY_NOTES, sizeof *tune->notes);
    tune->count = nursery_invent(tune->notes, &random);
  }
}

static void play_charts(score_library* all, size_t source)
{
  static const rendition_texture textures[] = {TEXTURE_COMPING, TEXTURE_COMPING, TEXTURE_COMPING,
                                               TEXTURE_COMPING, TEXTURE_BLOCK,   TEXTURE_STRIDE,
                                               TEXTURE_WALKING, TEXTURE_RIFF};
  sheet_book book = sheet_book_read("pop");
  all->counts[source] = book.count * CQ_COUNT(textures);
  all->pieces[source] = heard_allocate(all->counts[source], sizeof(piece));
  for (size_t i = 0; i < all->counts[source]; ++i) {
    const rendition played =
        rendition_play(&book.sheets[i % book.count], textures[i / book.count], i % 5 > 0, i);
    all->pieces[source][i] = (piece){played.notes, played.count};
  }
  sheet_book_free(&book);
}

score_library* scores_read(void)
{
  score_library* all = heard_allocate(1, sizeof *all);
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    if (!sources[s].set || sources[s].as == CHART) {
      (sources[s].set ? play_charts : invent_tunes)(all, s);
      continue;
    }
    cq_corpus corpus = cq_corpus_open(sources[s].set);
    all->pieces[s] = heard_allocate(corpus.count, sizeof(piece));
    for (size_t i = 0; i < corpus.count; ++i) {
      if (sources[s].as < SONG || !cq_corpus_is_test(&corpus, i)) {
        all->pieces[s][all->counts[s]++] = read_piece(&corpus, i, sources[s].as);
      }
    }
    cq_corpus_free(&corpus);
  }
  return all;
}

void scores_free(score_library* all)
{
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    for (size_t i = 0; i < all->counts[s]; ++i) {
      free(all->pieces[s][i].notes);
    }
    free(all->pieces[s]);
  }
  free(all);
}

// Players mostly start where the piece, a bar or a phrase does, but the tracker may start anywhere.
static size_t choose_start(const piece* from, cq_random* random)
{
  const double way = cq_random_unit(random);
  size_t first = way < 0.12 ? 0 : cq_random_below(random, from->count);
  for (; first > 0; --first) {
    const cq_note* note = &from->notes[first];
    const cq_ticks gap = note->onset - note[-1].onset;
    if (gap > 0 && (way < 0.55 ? note->in_bar == 0 : way > 0.8 || gap > CQ_QUARTER)) {
      break;
    }
  }
  return first;
}

// Scores are few, so each is also heard without some of its parts, and in other registers.
static void cut(const piece* from, use as, cq_random* random, excerpt* drawn)
{
  const size_t most_onsets = is_tune(as) ? 44 : as == GROOVE ? 64 : 150;
  const uint64_t some = cq_random_next(random);
  const uint64_t silent_channels =
      as == SCORE && random_chance(random, 0.5) ? some & some >> 16U : 0;
  const int shift = as == GROOVE  ? 0
                    : is_tune(as) ? (int)cq_random_below(random, 31) - 20
                                  : (int)cq_random_below(random, 13) - 6;
  const size_t room = EXCERPT_NOTES * 2 / 3; // The rest is for ornaments and the pedal
  const size_t first = choose_start(from, random);
  size_t onsets = 0;
  drawn->count = 0;
  for (size_t i = first; i < from->count && drawn->count < room; ++i) {
    cq_note note = from->notes[i];
    if (i > first && (silent_channels >> note.channel & 1U)) {
      continue;
    }
    const cq_ticks gap = i > first ? note.onset - drawn->notes[drawn->count - 1].onset : CQ_QUARTER;
    onsets += gap > 0;
    if (!cq_metre_equals(note.metre, from->notes[first].metre) || gap > 6 * CQ_QUARTER ||
        onsets > most_onsets) {
      break;
    }
    if (note.pitch != EXCERPT_PEDAL) {
      note.pitch = (uint8_t)CQ_CLAMP(note.pitch + shift, 0, CQ_PITCHES - 1);
    }
    drawn->notes[drawn->count++] = note;
  }
}

// Cuts one bar short, as songs and players do, so that the network learns to find the bars again.
static void shorten_bar(excerpt* drawn, cq_random* random)
{
  const cq_note at = drawn->notes[cq_random_below(random, drawn->count)];
  const int32_t bar = cq_metre_bar(at.metre);
  const int32_t lost = bar == 4 * drawn->beat && random_chance(random, 0.8) ? bar / 2 : drawn->beat;
  const cq_ticks end = at.onset - at.in_bar + bar;
  size_t kept = 1;
  for (size_t i = 1; i < drawn->count; ++i) {
    cq_note note = drawn->notes[i];
    if (note.onset < end - lost || note.onset >= end) {
      note.onset -= note.onset >= end && end - lost > drawn->notes[0].onset ? lost : 0;
      drawn->notes[kept++] = note;
    }
  }
  drawn->count = kept;
}

typedef struct {
  size_t onsets;
  size_t offbeats; // On the second eighth of a quarter
  size_t finer;    // On no eighth
  cq_ticks shortest;
  cq_ticks lateness; // Of the offbeats together
} onset_counts;

static onset_counts count_onsets(const excerpt* drawn)
{
  onset_counts counts = {.shortest = CQ_QUARTER};
  for (size_t i = 0; i < drawn->count; ++i) {
    const cq_note* note = &drawn->notes[i];
    const cq_ticks gap = i > 0 ? note->onset - note[-1].onset : CQ_QUARTER;
    if (gap > 0) {
      ++counts.onsets;
      const bool offbeat = note->in_bar % CQ_QUARTER == CQ_QUARTER / 2;
      counts.offbeats += offbeat;
      counts.lateness += offbeat ? note->deviation : 0;
      counts.finer += note->in_bar % (CQ_QUARTER / 2) != 0;
      counts.shortest = CQ_MIN(counts.shortest, gap);
    }
  }
  return counts;
}

static double choose_tempo(const excerpt* drawn, use as, cq_random* random)
{
  const double written = drawn->notes[0].tempo;
  if (as == SCORE) {
    // Mutopia writes 60 where a score names no tempo.
    return (written == 60.0 ? 84.0 : written) * exp(0.04 + 0.17 * cq_random_normal(random));
  }
  // Most of the songs are ballads, but players also play such figures briskly.
  const bool brisk = as == ACCOMPANIMENT && random_chance(random, 0.4);
  return written *
         (brisk ? random_between(random, 1.2, 1.7) : exp(0.08 * cq_random_normal(random)));
}

// Sets the excerpt's beat and bar, and returns the tempo.
static double choose_beat(excerpt* drawn, use as, cq_random* random)
{
  const cq_metre metre = drawn->notes[0].metre;
  const double tempo = choose_tempo(drawn, as, random);
  // A quick 3/8 has one beat in a bar.
  const bool compound =
      cq_metre_is_compound(metre) || (metre.count == 3 && metre.unit == 8 && tempo > 115.0);
  drawn->feel = compound ? CQ_FEEL_COMPOUND : CQ_FEEL_STRAIGHT;
  drawn->beat = (compound ? 3 : 1) * 4 * CQ_QUARTER / metre.unit;
  // A tune alone does not tell 2/4 from 4/4.
  const int beats = cq_metre_bar(metre) / drawn->beat;
  drawn->bar_beats = beats >= (is_tune(as) && !compound ? 3 : 2) && beats <= 4 ? beats : 0;
  if (as != TUNE) {
    return tempo;
  }
  return 57.0 * pow(3.65, cq_random_unit(random)) * drawn->beat / CQ_QUARTER * (compound ? 0.7 : 1);
}

static performer choose_player(use as, double tempo, cq_random* random)
{
  performer player = {.tempo = tempo};
  if (as == CHART) {
    player.rubato = random_between(random, 0.0, 0.02);
  } else if (as == GROOVE) {
    player.touch = 2.0;
    player.jitter = random_between(random, 0.0, 0.012);
  } else if (!random_chance(random, as == SONG || as == ACCOMPANIMENT ? 0.35
                                    : as == SCORE                     ? 0.06
                                                                      : 0.15)) {
    player.jitter = random_between(random, 0.002, as == SCORE ? 0.013 : 0.03);
    player.spread = random_between(random, 0.003, 0.011);
    player.rubato = random_between(random, 0.005, as == SCORE ? 0.11 : 0.04);
  }
  if (is_tune(as)) {
    player.detach = random_between(random, -0.1, 0.5);
    player.touch = random_chance(random, 0.4) ? 0.0 : random_between(random, 3.0, 11.0);
  }
  return player;
}

static bool try_draw(const piece* from, use as, cq_random* random, excerpt* drawn)
{
  if (from->count == 0) {
    return false;
  }
  cut(from, as, random, drawn);
  performer player = choose_player(as, choose_beat(drawn, as, random), random);
  const double tick = cq_seconds_per_tick(player.tempo);
  if (is_tune(as)) {
    tunes_vary(drawn, tick, random);
  } else if (as != GROOVE && drawn->count > 0 && random_chance(random, as < SONG ? 0.08 : 0.35)) {
    shorten_bar(drawn, random);
  }
  const onset_counts counts = count_onsets(drawn);
  const double period = tick * drawn->beat;
  if (counts.onsets < 12 || period < 0.25 || period > 2.1 ||
      (is_tune(as) && tick * (double)counts.shortest < 0.1)) {
    return false;
  }
  // A tune in slow sixteenths sounds just like one in quick eighths, which players more often mean.
  if (counts.onsets == drawn->count && as != ACCOMPANIMENT && drawn->feel == CQ_FEEL_STRAIGHT &&
      20 * counts.finer > counts.onsets && tick * CQ_QUARTER / 4 > 0.135 &&
      counts.shortest >= CQ_QUARTER / 6) {
    return false;
  }
  if (as == CHART) {
    const bool swung = counts.lateness > (cq_ticks)counts.offbeats * CQ_QUARTER / 16;
    drawn->feel = swung && drawn->beat == CQ_QUARTER ? CQ_FEEL_SWUNG : drawn->feel;
  } else if (drawn->beat == CQ_QUARTER && counts.finer == 0 &&
             5 * counts.offbeats > counts.onsets && as != GROOVE &&
             random_chance(random, as == SCORE ? 0.08 : 0.4)) {
    drawn->feel = CQ_FEEL_SWUNG;
    player.swing = random_between(random, 0.09, 0.18);
  }
  if (as == SCORE) {
    pianist_play(drawn, &player, random);
  } else if (as == SONG || as == ACCOMPANIMENT) {
    pianist_replay(drawn, &player, random);
  } else {
    performer_play(&player, drawn->notes, drawn->count, random, drawn->keys);
  }
  return true;
}

void scores_draw(const score_library* all, cq_random* random, excerpt* drawn)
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
