#include "tools/fit_roles/variations.h"

#include <math.h>
#include <stdlib.h>

enum {
  SIXTEENTH = CQ_QUARTER / 4,
  LONGEST_FIGURE = 16,
};

// A bar of a stock accompaniment, a character for each sixteenth. B is the bass's root, F its fifth
// and O its octave; W walks. A digit is a member of the chord, and c is all of it. A dash holds.
static const char* const bass_figures[] = {
    "B---------------", "B-------F-------", "B-----B-B-------", "B---W---W---W---",
    "B---W---W---W-W-", "B-B-B-B-B-B-B-B-", "B-O-B-O-B-O-B-O-", "B..B..O.F.W..B.W",
    "B-.BO.F..BW.W.F.", "B-----F-O-----F-", "B...    F...    ", "B-.W-.W-B.B.F-W-",
    "B-2-3-2-4-2-3-2-", "B-2-3-4-5-4-3-2-", "B-2-1-2-B-2-1-2-", "B-2-3-2-B-2-3-2-",
};
static const char* const chord_figures[] = {
    "c---------------", "c-------c-------", "c---c---c---c---", "    c-      c-  ",
    "c-----c-        ", "  c-  c-  c-  c-", "c-c-c-c-c-c-c-c-", "      c-      c-",
    "0-2-1-2-0-2-1-2-", "0212021202120212", "  0-1-2-3-2-1-0-", "0123012301230123",
    "0123432101234321", "0123456701234567", "3210321032103210", "0-1-2-3-0-1-2-3-",
    "0123210123210123", "0120120120120120", "0-1-2-3-4-3-2-1-", "0213243102132431",
};

static void keep_only(excerpt* music, unsigned roles)
{
  size_t kept = 0;
  for (size_t i = 0; i < music->count; ++i) {
    if (!(music->notes[i].roles & ~roles)) {
      music->notes[kept++] = music->notes[i];
    }
  }
  music->count = kept;
}

static void transpose(excerpt* music, unsigned roles, int semitones)
{
  for (labelled_note* each = music->notes; each < music->notes + music->count; ++each) {
    if (!(each->roles & ~roles)) {
      each->note.pitch = (uint8_t)CQ_CLAMP(each->note.pitch + semitones, 12, 120);
    }
  }
}

// The mean pitch and velocity of the notes that have none but these roles.
static cq_note mean_of(const excerpt* music, unsigned roles)
{
  int pitches = 64;
  int velocities = 80;
  int count = 1;
  for (const labelled_note* each = music->notes; each < music->notes + music->count; ++each) {
    if (!(each->roles & ~roles)) {
      pitches += each->note.pitch;
      velocities += each->note.velocity;
      ++count;
    }
  }
  return (cq_note){.pitch = (uint8_t)(pitches / count), .velocity = (uint8_t)(velocities / count)};
}

static void move_tune(cq_random* random, excerpt* music, int lowest_mean, int highest_mean)
{
  transpose(music, MELODY,
            (int)random_between(random, lowest_mean, highest_mean) - mean_of(music, MELODY).pitch);
}

static void add(excerpt* music, cq_note note, int pitch, unsigned roles)
{
  if (music->count < EXCERPT_NOTES) {
    note.pitch = (uint8_t)CQ_CLAMP(pitch, 12, 120);
    music->notes[music->count++] = (labelled_note){note, roles};
  }
}

// Adds one bar of a figure, on a chord whose root is `root`. `bar` has the time of its bar line.
static void add_figure(cq_random* random, excerpt* music, const char* figure, cq_note bar, int root)
{
  const int third = 3 + random_chance(random, 0.5);
  const int members[] = {0, third, 7, 10 + random_chance(random, 0.3)};
  const int member_count = 3 + random_chance(random, 0.4);
  int walked = root;
  for (int step = 0; step < LONGEST_FIGURE && step * SIXTEENTH < cq_metre_bar(bar.metre); ++step) {
    cq_note note = bar;
    note.in_bar = step * SIXTEENTH;
    note.onset += note.in_bar;
    note.length = SIXTEENTH;
    for (int held = step + 1; figure[held] == '-'; ++held) {
      note.length += SIXTEENTH;
    }
    const char sign = figure[step];
    if (sign == 'B' || sign == 'F' || sign == 'O') {
      add(music, note, walked = root + (sign == 'F' ? 7 : sign == 'O' ? 12 : 0), BASS);
    } else if (sign == 'W') {
      add(music, note, walked += (int)cq_random_below(random, 9) - 4, BASS);
    } else if (sign >= '0' && sign <= '9') {
      const int member = sign - '0';
      const int pitch = root + members[member % member_count] + 12 * (member / member_count);
      add(music, note, pitch, !member && pitch < 55 ? BASS | ACCOMPANIMENT : ACCOMPANIMENT);
    }
    for (int member = 0; sign == 'c' && member < member_count; ++member) {
      add(music, note, root + members[member],
          !member && root < 60 ? BASS | ACCOMPANIMENT : ACCOMPANIMENT);
    }
  }
}

// Puts a stock bass, stock chords or both in place of the accompaniment, on chords drawn at random.
static void accompany_anew(cq_random* random, excerpt* music, bool with_tune)
{
  cq_note bar = music->notes[0].note;
  const cq_ticks end = music->notes[music->count - 1].note.onset;
  keep_only(music, with_tune ? MELODY : 0);
  const char* bass = bass_figures[cq_random_below(random, CQ_COUNT(bass_figures))];
  const char* chords = chord_figures[cq_random_below(random, CQ_COUNT(chord_figures))];
  const double parts = cq_random_unit(random);
  const int lowest_bass = (int)random_between(random, 28, 46);
  const bool chords_above = with_tune && random_chance(random, 0.3);
  const int lowest_chord =
      (int)random_between(random, chords_above ? 60 : 45, with_tune && !chords_above ? 56 : 72);
  if (chords_above) {
    move_tune(random, music, 54, 66);
  }
  bar.velocity = (uint8_t)random_between(random, 55, 100);
  bar.deviation = 0;
  for (bar.onset -= bar.in_bar; bar.onset <= end; bar.onset += cq_metre_bar(bar.metre)) {
    const int root = (int)cq_random_below(random, 10);
    if (parts < 0.6) {
      add_figure(random, music, bass, bar, lowest_bass + root);
    }
    if (parts > 0.3) {
      add_figure(random, music, chords, bar, lowest_chord + root);
    }
  }
}

static void vary_parts(cq_random* random, excerpt* music)
{
  enum {
    AS_WRITTEN,
    TUNE_ALONE,
    BASS_ALONE,
    NO_TUNE,
    TUNE_IN_THE_TENOR,
    STOCK_ACCOMPANIMENT,
    STOCK_ALONE
  };
  static const float shares[] = {58, 13, 4, 2, 7, 11, 5};
  const size_t way = cq_random_choose(random, shares, CQ_COUNT(shares));
  if (way == TUNE_ALONE) {
    keep_only(music, MELODY);
    move_tune(random, music, 52, 82);
  } else if (way == BASS_ALONE) {
    keep_only(music, BASS);
    transpose(music, BASS,
              CQ_MIN(0, (int)random_between(random, 36, 46) - mean_of(music, BASS).pitch));
  } else if (way == NO_TUNE) {
    keep_only(music, BASS | ACCOMPANIMENT);
  } else if (way == TUNE_IN_THE_TENOR) {
    move_tune(random, music, 53, 62);
    transpose(music, ACCOMPANIMENT, random_chance(random, 0.7) ? 12 : 0);
  } else if (way != AS_WRITTEN) {
    accompany_anew(random, music, way == STOCK_ACCOMPANIMENT);
  }
  transpose(music, MELODY | BASS | ACCOMPANIMENT, (int)cq_random_below(random, 7) - 3);
}

static void vary_touch(cq_random* random, excerpt* music)
{
  const bool flat = random_chance(random, 0.17);
  const bool one_channel = random_chance(random, 0.75);
  const int tune_louder =
      mean_of(music, MELODY).velocity - mean_of(music, BASS | ACCOMPANIMENT).velocity;
  const double levelled =
      random_chance(random, 0.2) ? random_between(random, -15, 0) + tune_louder : 0;
  const double uneven = !flat && random_chance(random, 0.3) ? random_between(random, 0, 10) : 0;
  const double legato = random_chance(random, 0.35) ? random_between(random, 0.55, 1.15) : 1;
  const double pace = exp(random_between(random, -0.25, 0.25));
  const int32_t bar_slip =
      random_chance(random, 0.15) * (int32_t)random_between(random, 1, 4) * CQ_QUARTER;
  for (labelled_note* each = music->notes; each < music->notes + music->count; ++each) {
    cq_note* note = &each->note;
    const double velocity =
        note->velocity - (each->roles == MELODY) * levelled + uneven * cq_random_normal(random);
    note->velocity = flat ? 80 : (uint8_t)CQ_CLAMP(velocity, 1, 127);
    note->length =
        1 + (int32_t)(note->length * legato * (1 - random_between(random, 0, uneven / 40)));
    note->tempo *= (float)pace;
    note->in_bar = (note->in_bar + bar_slip) % cq_metre_bar(note->metre);
    note->channel = one_channel ? 0 : note->channel;
  }
}

static int by_onset_and_pitch(const void* first, const void* second)
{
  const labelled_note* a = first;
  const labelled_note* b = second;
  if (a->note.onset != b->note.onset) {
    return a->note.onset < b->note.onset ? -1 : 1;
  }
  return a->note.pitch != b->note.pitch ? a->note.pitch - b->note.pitch
                                        : (int)a->roles - (int)b->roles;
}

void vary_excerpt(cq_random* random, excerpt* music)
{
  if (music->count) {
    vary_parts(random, music);
  }
  vary_touch(random, music);
  qsort(music->notes, music->count, sizeof(labelled_note), by_onset_and_pitch);

  // Two parts that strike one key together make one note, as they would on a keyboard.
  size_t kept = 0;
  for (size_t i = 0; i < music->count; ++i) {
    const cq_note* last = kept ? &music->notes[kept - 1].note : NULL;
    const cq_note* note = &music->notes[i].note;
    if (!last || last->onset != note->onset || last->pitch != note->pitch) {
      music->notes[kept++] = music->notes[i];
    }
  }
  music->count = kept;
}
