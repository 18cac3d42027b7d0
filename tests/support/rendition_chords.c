// The accompaniment of a rendition: how its chords are voiced, and in what rhythm.

#include "tests/support/rendition_parts.h"

typedef enum {
  VOICING_STACKED,  // In thirds from the root
  VOICING_CLOSE,    // Every tone, in whichever inversion lies in the hand
  VOICING_OPEN,     // That, with its second note an octave higher
  VOICING_UPPER,    // A seventh chord without its root
  VOICING_ROOTLESS, // That, with a ninth, and on a dominant perhaps a thirteenth for the fifth
  VOICING_SHELL,    // A seventh chord without its root or a perfect fifth
} voicing_kind;

enum {
  MOST_KEYS = 8
};

typedef struct {
  int keys[MOST_KEYS]; // Rising
  int count;
} voicing;

typedef struct {
  rendition_score* score;
  voicing_kind kind;
  int floor;
  double held;    // The share of its time that a key is down
  double colours; // The chance of a ninth
  bool own_bass;  // No other part plays the bass, so it goes under each chord
  int highest;    // Of all keys so far
} hand;

static unsigned colour(rendition_score* score, cq_chord chord, unsigned classes)
{
  const unsigned ninth = 1U << (chord.root + 2U) % 12;
  if (chord.quality == CQ_CHORD_7) {
    static const unsigned ninths[] = {2, 2, 2, 2, 1, 1, 3};
    classes |= 1U << (chord.root + ninths[any_from(score, 0, CQ_COUNT(ninths) - 1)]) % 12;
    return by_chance(score, 0.5)
               ? (classes & ~(1U << (chord.root + 7U) % 12)) | 1U << (chord.root + 9U) % 12
               : classes;
  }
  const bool takes_ninth = chord.quality == CQ_CHORD_MAJ7 || chord.quality == CQ_CHORD_MIN7 ||
                           chord.quality == CQ_CHORD_6 || chord.quality == CQ_CHORD_MIN6 ||
                           chord.quality == CQ_CHORD_MINMAJ7 ||
                           (chord.quality <= CQ_CHORD_MIN && by_chance(score, 0.3));
  return takes_ninth ? classes | ninth : classes;
}

static voicing voice(hand* left, cq_chord chord)
{
  const unsigned root = 1U << chord.root;
  unsigned classes = cq_chord_classes(chord) | (chord.tones & ~(1U << chord.bass));
  const bool seventh = __builtin_popcount(classes) > 3;
  if (seventh && left->kind >= VOICING_UPPER && chord.bass == chord.root) {
    classes &= ~root & (left->kind == VOICING_SHELL ? ~cq_classes_moved(root, 7) : ~0U);
  }
  const unsigned plain = classes;
  if (left->kind == VOICING_ROOTLESS ? seventh : by_chance(left->score, left->colours)) {
    classes = colour(left->score, chord, classes);
  }
  const bool stacked = left->kind == VOICING_STACKED;
  const int floor = stacked ? pitch_from(left->floor - 4, chord.root) : left->floor;
  voicing made = {0};
  for (int pitch = floor; pitch < floor + 24; ++pitch) {
    // Stacked in thirds, a ninth lies above the octave.
    const bool raised = stacked && !cq_has_class(plain, pitch) && (pitch - floor) % 12 < 6;
    if (cq_has_class(classes, pitch) && raised == (pitch >= floor + 12)) {
      made.keys[made.count++] = pitch;
    }
  }
  if (left->kind == VOICING_OPEN && made.count > 2) {
    const int second = made.keys[1];
    for (int i = 2; i < made.count; ++i) {
      made.keys[i - 1] = made.keys[i];
    }
    made.keys[made.count - 1] = second + 12;
  }
  return made;
}

static void press(hand* left, cq_ticks onset, cq_ticks length, int pitch)
{
  strike(left->score, onset, (cq_ticks)(left->held * (double)length), pitch);
  left->highest = CQ_MAX(left->highest, pitch);
}

static void press_chord(hand* left, cq_chord chord, const voicing* keys, cq_ticks onset,
                        cq_ticks length)
{
  for (int i = 0; i < keys->count; ++i) {
    press(left, onset, length, keys->keys[i]);
  }
  if (left->own_bass && keys->keys[0] % 12 != chord.bass) {
    press(left, onset, length, pitch_from(keys->keys[0] - 12, chord.bass));
  }
}

// Bit n of a rhythm is a chord on eighth n of the bar.
static bool on_eighth(const rendition_score* score, unsigned rhythm, cq_ticks onset)
{
  return rhythm >> (unsigned)(onset % score->bar / (CQ_QUARTER / 2) % 8) & 1U;
}

// The next place in a rhythm after `onset`, or `end`.
static cq_ticks next_in(const rendition_score* score, unsigned rhythm, cq_ticks onset, cq_ticks end)
{
  do {
    onset += CQ_QUARTER / 2;
  } while (onset < end && !on_eighth(score, rhythm, onset));
  return CQ_MIN(onset, end);
}

static void play_block(hand* left, const sheet_chord* chord, unsigned rhythm)
{
  const voicing keys = voice(left, chord->chord);
  for (cq_ticks onset = chord->start, end = 0; onset < chord->end; onset = end) {
    end = next_in(left->score, rhythm, onset, chord->end);
    press_chord(left, chord->chord, &keys, onset, end - onset);
  }
}

static void play_stride(hand* left, const sheet_chord* chord, int bass_floor, bool alternates,
                        int32_t pulse)
{
  const rendition_score* score = left->score;
  const voicing keys = voice(left, chord->chord);
  const int fifth = chord->chord.root +
                    (cq_has_class(cq_chord_classes(chord->chord), chord->chord.root + 7)   ? 7
                     : cq_has_class(cq_chord_classes(chord->chord), chord->chord.root + 6) ? 6
                                                                                           : 8);
  const int32_t cycle = pulse * (score->bar / pulse % 3 ? 2 : 3);
  for (cq_ticks onset = chord->start; onset < chord->end; onset += pulse) {
    const bool first = onset == chord->start || onset % score->bar == 0;
    const bool low = first || onset % score->bar % cycle == 0;
    if (low) {
      press(left, onset, pulse,
            pitch_from(bass_floor, first || !alternates ? chord->chord.bass : fifth));
    }
    if (!low || (onset == chord->start && chord->end <= cq_ceil_to(onset + 1, pulse)) ||
        (first && onset % cycle && onset % score->bar)) {
      press_chord(left, chord->chord, &keys, onset, pulse);
    }
  }
}

typedef struct {
  const char* order; // Places in the voicing, from '0'. They go on into the octaves above
  int32_t pulse;
  bool spread; // The bass and its fifth come first, and the voicing lies above them
  bool rings;  // Keys are held until the chord changes
} figure;

static void play_arpeggio(hand* left, const sheet_chord* chord, figure broken)
{
  const voicing keys = voice(left, chord->chord);
  int ladder[2 * MOST_KEYS] = {0};
  int count = 0;
  if (broken.spread || (left->own_bass && keys.keys[0] % 12 != chord->chord.bass)) {
    ladder[count++] = pitch_from(keys.keys[0] - (broken.spread ? 19 : 12), chord->chord.bass);
  }
  if (broken.spread && cq_chord_holds(chord->chord, ladder[0] + 7) &&
      ladder[0] + 7 < keys.keys[0]) {
    ladder[count++] = ladder[0] + 7;
  }
  for (int i = 0; i < MOST_KEYS; ++i) {
    ladder[count + i] = i < keys.count ? keys.keys[i] : ladder[count + i - keys.count] + 12;
  }
  const int tones = count + keys.count;
  // A short chord is played faster, or it would not be heard.
  const bool hurried = (chord->end - chord->start) / broken.pulse < 3;
  const int32_t pulse = hurried ? broken.pulse / 2 : broken.pulse;
  const char* next = broken.order;
  for (cq_ticks onset = chord->start; onset < chord->end; onset += pulse, ++next) {
    next = *next && onset % left->score->bar ? next : broken.order;
    const int place = *next == 't' ? tones - 1 : *next == 'u' ? tones - 2 : *next - '0';
    const cq_ticks rings = CQ_MIN(chord->end, cq_ceil_to(onset + 1, left->score->bar)) - onset;
    press(left, onset, broken.rings ? rings : pulse, ladder[place]);
  }
}

// Each chord is heard at least once. A chord on the last eighth before a change is the next one.
static void play_comping(hand* left, const sheet_chord* chord, unsigned rhythm, bool sustains,
                         cq_ticks* last)
{
  rendition_score* score = left->score;
  const int32_t eighth = CQ_QUARTER / 2;
  const voicing keys = voice(left, chord->chord);
  const cq_ticks end = chord->end - eighth;
  cq_ticks onset = next_in(score, rhythm, CQ_MAX(chord->start - 2 * eighth, *last), end);
  if (onset >= end || onset > chord->start + 3 * eighth) {
    onset = chord->start + (chord->start + eighth < end && by_chance(score, 0.5) ? eighth : 0);
  }
  while (onset < end) {
    const cq_ticks next = next_in(score, rhythm, onset, end);
    press_chord(left, chord->chord, &keys, onset,
                sustains ? next - onset : CQ_MIN(next - onset, eighth * any_from(score, 1, 2)));
    *last = onset;
    onset = next;
  }
}

static figure any_figure(rendition_score* score)
{
  static const char* const orders[] = {"0123",     "0123", "01234321", "012321", "01234567", "0t1u",
                                       "0t1t0tut", "0213", "0t21",     "0123u1", "012tu1t2"};
  static const int32_t pulses[] = {CQ_QUARTER / 2, CQ_QUARTER / 2, CQ_QUARTER / 2,
                                   CQ_QUARTER / 4, CQ_QUARTER / 3, CQ_QUARTER};
  figure broken = {.order = orders[any_from(score, 0, CQ_COUNT(orders) - 1)]};
  broken.pulse =
      score->step == CQ_QUARTER ? pulses[any_from(score, 0, CQ_COUNT(pulses) - 1)] : CQ_QUARTER / 2;
  broken.spread = broken.pulse < CQ_QUARTER / 2 && by_chance(score, 0.4);
  broken.order = broken.spread ? "012345t3" : broken.order;
  broken.rings = by_chance(score, 0.25);
  return broken;
}

// Chooses the voicing and the bass part that go with a texture, and plays the bass.
static hand any_hand(rendition_score* score, rendition_texture texture)
{
  hand left = {.score = score,
               .kind = (voicing_kind)any_from(score, VOICING_STACKED, VOICING_SHELL)};
  left.floor = any_from(score, 48, 60);
  left.held = any_from(score, texture == TEXTURE_STRIDE ? 40 : 65, 100) / 100.0;
  left.colours = texture != TEXTURE_ARPEGGIO && by_chance(score, 0.25) ? 0.6 : 0.0;
  rendition_bass bass = BASS_NONE;
  if (texture == TEXTURE_ARPEGGIO) {
    const bool over_bass = by_chance(score, 0.3);
    left.kind = (voicing_kind)any_from(score, VOICING_STACKED,
                                       over_bass ? VOICING_UPPER : by_chance(score, 0.5));
    left.floor -= over_bass || left.kind != VOICING_STACKED ? 0 : any_from(score, -4, 9);
    left.own_bass = !over_bass;
    bass = over_bass ? BASS_HELD : BASS_NONE;
  } else if (texture == TEXTURE_ROOTLESS) {
    left.kind = VOICING_ROOTLESS;
  } else if (texture == TEXTURE_BLOCK) {
    left.own_bass = by_chance(score, 0.55);
    bass = left.own_bass ? BASS_NONE : BASS_HELD;
  } else if (texture == TEXTURE_COMPING) {
    bass = by_chance(score, 0.2) ? BASS_WALKING
                                 : (rendition_bass)any_from(score, BASS_NONE, BASS_WALKING);
    left.own_bass = bass == BASS_NONE;
  } else if (texture != TEXTURE_STRIDE) {
    bass = texture == TEXTURE_RIFF ? BASS_RIFF : BASS_WALKING;
  }
  rendition_add_bass(score, bass);
  return left;
}

int rendition_add_accompaniment(rendition_score* score, rendition_texture texture)
{
  static const unsigned block_rhythms[] = {0x00, 0x01, 0x01, 0x11, 0x11, 0x55, 0x49, 0x09, 0xFF};
  static const unsigned comping_rhythms[] = {0x09, 0x88, 0x22, 0x48, 0x12, 0x89,
                                             0xAA, 0x44, 0x28, 0x82, 0x0A, 0x8A};
  hand left = any_hand(score, texture);
  const unsigned block = block_rhythms[any_from(score, 0, CQ_COUNT(block_rhythms) - 1)];
  const figure broken = any_figure(score);
  const int bass_floor = any_from(score, 31, 41);
  const bool alternates = by_chance(score, 0.75);
  const int32_t pulse =
      score->step > CQ_QUARTER || by_chance(score, 0.15) ? CQ_QUARTER / 2 : score->step;
  const bool in_blocks =
      texture == TEXTURE_BLOCK || (texture == TEXTURE_ROOTLESS && by_chance(score, 0.5));
  const bool sustains = by_chance(score, 0.4);
  const double restless = by_chance(score, 0.5) ? 0.7 : 0.0;
  unsigned comping = comping_rhythms[any_from(score, 0, CQ_COUNT(comping_rhythms) - 1)];
  cq_ticks last = -CQ_QUARTER / 2;
  for (const sheet_chord* chord = score->sheet->chords;
       chord < score->sheet->chords + score->sheet->count; ++chord) {
    if (chord->chord.quality == CQ_NO_CHORD) {
      continue;
    }
    if (in_blocks) {
      play_block(&left, chord, block);
    } else if (texture == TEXTURE_STRIDE) {
      play_stride(&left, chord, bass_floor, alternates, pulse);
    } else if (texture == TEXTURE_ARPEGGIO) {
      play_arpeggio(&left, chord, broken);
    } else if (texture == TEXTURE_COMPING || texture == TEXTURE_ROOTLESS) {
      comping = by_chance(score, restless)
                    ? comping_rhythms[any_from(score, 0, CQ_COUNT(comping_rhythms) - 1)]
                    : comping;
      play_comping(&left, chord, comping, sustains, &last);
    }
  }
  // The hands may cross a little.
  return CQ_CLAMP(left.highest + any_from(score, -8, 3), 60, 76);
}
