// The single lines of a rendition: the tune and the bass.

#include "tests/support/rendition_parts.h"

unsigned rendition_scale(const chord_sheet* sheet, const sheet_chord* chord)
{
  // The major scale that holds most of this chord and its neighbours, bent to this chord's tones.
  const unsigned tones = cq_chord_classes(chord->chord);
  const sheet_chord* first = chord - CQ_MIN(chord - sheet->chords, 2);
  const sheet_chord* end = CQ_MIN(chord + 3, sheet->chords + sheet->count);
  unsigned best = 0;
  int most = -1;
  for (int tonic = 0; tonic < 12; ++tonic) {
    const unsigned scale = cq_key_numbered((chord->chord.root + tonic) % 12).scale;
    int held = 2 * __builtin_popcount(scale & tones);
    for (const sheet_chord* each = first; each < end; ++each) {
      held += __builtin_popcount(scale & cq_chord_classes(each->chord));
    }
    best = held > most ? scale : best;
    most = CQ_MAX(most, held);
  }
  const unsigned foreign = tones & ~best;
  return tones | (best & ~cq_classes_moved(foreign, 11));
}

// The next pitch of a set, going up or down.
static int next_of(unsigned classes, int pitch, int direction)
{
  do {
    pitch += direction;
  } while (!cq_has_class(classes, pitch));
  return pitch;
}

typedef struct {
  int lowest;
  int pitch;
  double on_chord; // The chance that a long or accented note is a tone of the chord
  double leaps;
  double chromatic;
  double rests;

} tune;

static int next_tune_pitch(rendition_score* score, tune* line, const sheet_chord* chord,
                           bool weighty)
{
  enum {
    RANGE = 19
  };
  const int direction = any_from(score, -4, RANGE + 4) > line->pitch - line->lowest ? 1 : -1;
  int pitch = line->pitch + direction * (by_chance(score, line->leaps) ? any_from(score, 2, 7)
                                                                       : -by_chance(score, 0.15));
  pitch = CQ_CLAMP(pitch, line->lowest, line->lowest + RANGE);
  if (by_chance(score, weighty ? line->on_chord : line->on_chord / 3)) {
    return next_of(cq_chord_classes(chord->chord), pitch, direction);
  }
  if (by_chance(score, weighty ? line->chromatic / 2 : line->chromatic)) {
    return pitch + direction;
  }
  return next_of(rendition_scale(score->sheet, chord), pitch, direction);
}

void rendition_add_tune(rendition_score* score, int lowest)
{
  static const int32_t in_sixteenths[][4] = {{2, 2, 2, 4}, {2, 4, 4, 8}, {4, 4, 8, 12},
                                             {1, 2, 2, 6}, {2, 2, 4, 6}, {4, 4, 4, 4},
                                             {2, 2, 2, 2}};
  tune line = {.lowest = lowest, .pitch = lowest + 7};
  line.on_chord = any_from(score, 45, 100) / 100.0;
  line.leaps = any_from(score, 10, 70) / 100.0;
  line.chromatic = CQ_MAX(any_from(score, -15, 30), 0) / 100.0;
  line.rests = any_from(score, 0, 25) / 100.0;
  const int32_t* lengths = in_sixteenths[any_from(score, 0, CQ_COUNT(in_sixteenths) - 1)];
  const double held = any_from(score, 70, 102) / 100.0;
  for (cq_ticks onset = 0, length = 0; onset < score->end; onset += length) {
    length = lengths[any_from(score, 0, 3)] * (CQ_QUARTER / 4);
    // Most notes find their way back to the beat, and the rest are syncopated.
    const cq_ticks to_beat = cq_ceil_to(onset + 1, score->step) - onset;
    if (onset % (CQ_QUARTER / 2) || (onset % score->step && by_chance(score, 0.6))) {
      length = CQ_MIN(length, to_beat);
    }
    length =
        by_chance(score, 0.8) ? CQ_MIN(length, cq_ceil_to(onset + 1, score->bar) - onset) : length;
    const sheet_chord* chord =
        sheet_at(score->sheet, onset + (length > to_beat && to_beat < score->step ? to_beat : 0));
    if (chord && chord->chord.quality != CQ_NO_CHORD && !by_chance(score, line.rests)) {
      const bool weighty = length > score->step || onset % ((cq_ticks)2 * score->step) == 0;
      line.pitch = next_tune_pitch(score, &line, chord, weighty);
      strike(score, onset, (cq_ticks)(held * (double)length), line.pitch);
    }
  }
}

// A tone of the chord other than its bass: mostly the fifth.
static int other_bass(cq_chord chord)
{
  return chord.bass != chord.root ? chord.bass
                                  : next_of(cq_chord_classes(chord), chord.root + 5, 1);
}

// The note of a walking bass on one beat. It starts a chord on the bass, and leads to the next.
static int walk(rendition_score* score, const sheet_chord* chord, cq_ticks onset, int floor,
                int last)
{
  const sheet_chord* next = sheet_at(score->sheet, onset + score->step);
  if (onset == chord->start || (onset % score->bar == 0 && by_chance(score, 0.6))) {
    return pitch_from(floor, chord->chord.bass);
  }
  if (next && next != chord && by_chance(score, 0.75)) {
    static const int approaches[] = {-1, -1, 1, 1, 2, -2, 7};
    return pitch_from(floor, next->chord.bass) +
           approaches[any_from(score, 0, CQ_COUNT(approaches) - 1)];
  }
  if (by_chance(score, 0.12)) {
    return last + (last > floor + 6 ? -1 : 1);
  }
  const int direction = any_from(score, 0, 18) > last - floor ? 1 : -1;
  return next_of(by_chance(score, 0.65) ? cq_chord_classes(chord->chord)
                                        : rendition_scale(score->sheet, chord),
                 last, direction);
}

// One bar of sixteenths, as steps of the chord above its bass, played over every chord.
static void add_riff(rendition_score* score, int floor)
{
  enum {
    PLACES = 16,
    REST = -1
  };
  static const int heights[] = {0, 0, 0, 12, 12, 6, 6, 9, 9, 3, 3, 5, -3, 1};
  int riff[PLACES] = {0};
  for (int i = 1; i < PLACES; ++i) {
    riff[i] = by_chance(score, i % 2 ? 0.2 : 0.7)
                  ? heights[any_from(score, 0, CQ_COUNT(heights) - 1)]
                  : REST;
  }
  const int32_t sixteenth = CQ_QUARTER / 4;
  for (cq_ticks onset = 0; onset < score->end; onset += sixteenth) {
    const sheet_chord* chord = sheet_at(score->sheet, onset);
    const int height =
        chord && onset == chord->start ? 0 : riff[onset % score->bar / sixteenth % PLACES];
    if (chord && chord->chord.quality != CQ_NO_CHORD && height != REST) {
      const unsigned classes = height % 3
                                   ? rendition_scale(score->sheet, chord)
                                   : cq_chord_classes(chord->chord) | 1U << chord->chord.bass;
      strike(score, onset, sixteenth,
             next_of(classes, pitch_from(floor, chord->chord.bass) + height - 1, 1));
    }
  }
}

void rendition_add_bass(rendition_score* score, rendition_bass kind)
{
  const int floor = any_from(score, 28, kind == BASS_HELD ? 42 : 38);
  const bool in_octaves = kind == BASS_HELD && floor < 36 && by_chance(score, 0.5);
  const double held = any_from(score, kind == BASS_HELD ? 35 : 70, 120) / 100.0;
  if (kind == BASS_RIFF) {
    add_riff(score, floor);
    return;
  }
  const int32_t half = score->bar % (2 * score->step) ? score->bar : score->bar / 2;
  const int32_t every = kind == BASS_WALKING  ? score->step
                        : kind == BASS_IN_TWO ? half
                                              : score->bar;
  int pitch = floor;
  for (const sheet_chord* chord = score->sheet->chords;
       kind != BASS_NONE && chord < score->sheet->chords + score->sheet->count; ++chord) {
    for (cq_ticks onset = chord->start, end = 0;
         chord->chord.quality != CQ_NO_CHORD && onset < chord->end; onset = end) {
      end = CQ_MIN(cq_ceil_to(onset + 1, every), chord->end);
      const bool first = onset == chord->start || onset % score->bar == 0;
      pitch = kind == BASS_WALKING
                  ? walk(score, chord, onset, floor, pitch)
                  : pitch_from(floor, first ? chord->chord.bass : other_bass(chord->chord));
      const cq_ticks length = (cq_ticks)(CQ_MIN(held, 0.97) * (double)(end - onset));
      strike(score, onset, length, pitch);
      if (in_octaves) {
        strike(score, onset, length, pitch + 12);
      }
    }
  }
}
