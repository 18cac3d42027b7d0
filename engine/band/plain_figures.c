#include "band/plain_figures.h"

// Figures are written on C major, and the voicer moves them.
enum {
  ROOT = 36,
  FIFTH = 43,
};

// These two values of Density divide the figures into sparse, usual and busy ones.
static const float sparse = 0.3F;
static const float busy = 0.72F;

typedef struct {
  cq_bar_notes* figure;
  cq_metre metre;
  int32_t beat;
  int beats;
  int middle;       // The second strong beat, or `beats` if the bar has none
  int32_t off_beat; // From a beat to the last eighth of it
  bool swings;
  float density;
  uint64_t bar; // Its number chooses among a pattern's variants
} writing;

static void add(const writing* work, cq_role role, int32_t in_bar, int32_t length, int pitch,
                int velocity)
{
  cq_bar_notes* figure = work->figure;
  if (figure->count == CQ_MOST_BAR_NOTES) {
    return;
  }
  size_t place = figure->count++;
  for (; place && figure->notes[place - 1].note.in_bar > in_bar; --place) {
    figure->notes[place] = figure->notes[place - 1];
  }
  figure->notes[place] =
      (cq_heard){.note = {.onset = in_bar,
                          .length = length - length / 12,
                          .in_bar = in_bar,
                          .metre = work->metre,
                          .pitch = (uint8_t)pitch,
                          .velocity = (uint8_t)velocity,
                          .kind = role == CQ_ROLE_DRUMS ? CQ_NOTE_DRUM : CQ_NOTE_PITCHED},
                 .key = cq_key_numbered(0),
                 .chord = cq_chord_of(0, CQ_CHORD_MAJ),
                 .in_chord = in_bar,
                 .role = (uint8_t)role};
}

static void add_bass(const writing* work, int32_t from, int32_t until, int pitch)
{
  add(work, CQ_ROLE_BASS, from, until - from, pitch, from == 0 ? 90 : from % work->beat ? 72 : 82);
}

// A walking bass. Each line ends a step away from C, so the voicer takes its last note for an
// approach note, and aims it at whatever root comes next.
static void walk(const writing* work)
{
  static const int lines[][4] = {{0, 4, 7, 2}, {0, 2, 4, -1}, {0, 7, 4, 1}, {0, 4, -5, -1}};
  const int* line = lines[work->bar % CQ_COUNT(lines)];
  for (int i = 0; i < work->beats; ++i) {
    const int step = i && i == work->beats - 1 ? line[3] : line[i % 3];
    add_bass(work, i * work->beat, (i + 1) * work->beat, ROOT + step);
  }
}

static void write_bass(const writing* work)
{
  const int32_t bar = work->beats * work->beat;
  const int32_t middle = work->middle * work->beat;
  const int32_t last = bar - work->beat;
  if (work->density < sparse) {
    add_bass(work, 0, work->swings ? middle : bar, ROOT);
    if (work->swings && middle < bar) {
      add_bass(work, middle, bar, FIFTH);
    }
  } else if (work->swings) {
    walk(work);
  } else if (work->density >= busy) {
    for (int32_t at = 0; at < bar; at += work->beat) {
      add_bass(work, at, at + work->off_beat, ROOT);
      add_bass(work, at + work->off_beat, at + work->beat, at == last ? ROOT + 2 : ROOT);
    }
  } else if (middle < last) {
    // The strong beats, each with an eighth that leads to the next.
    const int32_t pickup = middle - work->beat + work->off_beat;
    add_bass(work, 0, pickup, ROOT);
    add_bass(work, pickup, middle, ROOT);
    add_bass(work, middle, last + work->off_beat, work->bar % 2 ? FIFTH : ROOT);
    add_bass(work, last + work->off_beat, bar, ROOT + (work->bar % 2 ? 2 : -1));
  } else {
    add_bass(work, 0, last ? last : bar, ROOT);
    if (last) {
      add_bass(work, last, bar, work->bar % 2 ? ROOT + 2 : FIFTH);
    }
  }
}

static void add_chord(const writing* work, int32_t from, int32_t until, int velocity)
{
  static const int pitches[] = {55, 60, 64};
  for (size_t i = 0; i < CQ_COUNT(pitches); ++i) {
    add(work, CQ_ROLE_ACCOMPANIMENT, from, until - from, pitches[i], velocity);
  }
}

static void write_chords(const writing* work)
{
  const int32_t beat = work->beat;
  const int32_t bar = work->beats * beat;
  const int32_t middle = CQ_MIN(work->middle, work->beats - 1) * beat;
  const int32_t push = middle - beat + work->off_beat;
  if (work->density < sparse || work->beats == 1) {
    add_chord(work, 0, bar, 66);
  } else if (work->density >= busy || work->beats == 3) {
    // A waltz leaves its first beat to the bass.
    for (int i = work->beats == 3 && work->density < busy; i < work->beats; ++i) {
      add_chord(work, i * beat, (i + 1) * beat - (work->swings ? beat / 3 : 0),
                i % 2 == work->swings ? 70 : 60);
    }
  } else if (work->swings) {
    // The Charleston, and every other bar the same a beat later.
    const int32_t late = work->bar % 2 && push + beat < bar - beat ? beat : 0;
    add_chord(work, late, late + work->off_beat, 64);
    add_chord(work, late + push, CQ_MIN(late + push + beat, bar), 70);
  } else {
    const int32_t second = work->bar % 2 ? push : middle;
    add_chord(work, 0, second, 68);
    add_chord(work, second, bar, 62);
  }
}

static void hit(const writing* work, int32_t at, int drum, int velocity)
{
  add(work, CQ_ROLE_DRUMS, at, CQ_QUARTER / 4, drum, velocity);
}

static void write_beat_of_groove(const writing* work, int index)
{
  const int32_t at = index * work->beat;
  const bool strong = index == 0 || index == work->middle;
  const bool back = !strong && (index == work->beats - 1 || index == work->middle - 1);
  const int parts = cq_metre_is_compound(work->metre) ? 3 : 2;
  if (strong) {
    hit(work, at, CQ_KICK, (work->swings ? 56 : 88) - (index ? 8 : 0));
  } else if (back) {
    hit(work, at,
        work->swings             ? CQ_PEDAL_HAT
        : work->density < sparse ? CQ_SIDE_STICK
                                 : CQ_SNARE,
        work->swings ? 68 : 82);
  }
  const int cymbal = work->swings ? CQ_RIDE : CQ_CLOSED_HAT;
  hit(work, at, cymbal, back ? 72 : 66);
  for (int part = 1; part < parts && work->density >= sparse && (back || !work->swings); ++part) {
    hit(work, at + (part + 1 == parts ? work->off_beat : work->beat / 3), cymbal, 48);
  }
  if (index == work->middle - 1 && work->density >= (work->bar % 2 ? sparse : busy)) {
    hit(work, at + work->off_beat, work->swings ? CQ_SNARE : CQ_KICK, work->swings ? 44 : 68);
  }
}

// A fill goes from the snare down the toms. It takes the last beat, or from the usual Density up
// the last two.
static void write_drums(const writing* work, bool fills)
{
  static const int round_the_kit[] = {CQ_SNARE, CQ_HIGH_TOM, CQ_LOW_TOM, CQ_FLOOR_TOM};
  const int filled = !fills ? 0 : CQ_MIN(work->density >= 0.5F ? 2 : 1, work->beats - 1);
  for (int i = 0; i < work->beats - filled; ++i) {
    write_beat_of_groove(work, i);
  }
  const int parts = work->swings || cq_metre_is_compound(work->metre) ? 3
                    : work->density < sparse                          ? 2
                                                                      : 4;
  for (int i = 0; i < filled * parts; ++i) {
    hit(work, (work->beats - filled) * work->beat + i * work->beat / parts,
        round_the_kit[i * 4 / (filled * parts)], (i % parts ? 62 : 76) + 16 * i / (filled * parts));
  }
}

void cq_plain_figure(const cq_figure_request* request, cq_bar_notes* figure)
{
  const cq_metre metre = request->metre;
  const bool compound = cq_metre_is_compound(metre);
  // Two-two is played as four-four.
  const int32_t beat = cq_metre_chord_step(metre);
  const int beats = cq_metre_bar(metre) / beat;
  const bool swings = cq_swings(request->swing) && !compound;
  const writing work = {.figure = figure,
                        .metre = metre,
                        .beat = beat,
                        .beats = beats,
                        .middle = beats > 3 ? (beats + 1) / 2 : beats,
                        .off_beat = swings || compound ? 2 * beat / 3 : beat / 2,
                        .swings = swings,
                        .density = request->density,
                        .bar = request->bar + request->seed % 4};
  figure->count = 0;
  figure->next = cq_chord_of(0, CQ_CHORD_MAJ);
  if (request->kind == CQ_FIGURE_OF_BASS) {
    write_bass(&work);
  } else if (request->kind == CQ_FIGURE_OF_CHORDS) {
    write_chords(&work);
  } else {
    write_drums(&work, request->kind == CQ_FIGURE_OF_FILL);
  }
}
