// Reads from a span how its chord was played: over which bass, with which tones, or only implied.

#include "perception/chords/span.h"

// The pitch classes that have more than some amount of a sound.
static unsigned classes_over(const cq_span* span, int sound, float amount)
{
  unsigned classes = 0;
  for (unsigned class = 0; class < 12; ++class) {
    classes |= (unsigned)(span->sounds[sound][class] > amount) << class;
  }
  return classes;
}

static unsigned classes_played(const cq_span* span)
{
  // Legato notes and a late pedal spill a little into the next chord.
  static const float spilt = 0.2F;
  return classes_over(span, CQ_SOUND_COVERED, 0) | classes_over(span, CQ_SOUND_EXPOSED, 0) |
         classes_over(span, CQ_SOUND_TOP, 0) | classes_over(span, CQ_SPAN_PUSHED_IN, 0) |
         classes_over(span, CQ_SOUND_UNDER_HELD, spilt) |
         classes_over(span, CQ_SOUND_TOP_HELD, spilt);
}

// Other tones count as the chord's if they are struck with it, or dwelt on under the top line.
static unsigned colours_of(const cq_span* span)
{
  static const float one_note = 0.5F; // A little less than one note comes to in a span
  static const float two_notes = 0.75F;
  const unsigned passing = classes_over(span, CQ_SOUND_PASSING, 0);
  const unsigned under =
      classes_over(span, CQ_SOUND_COVERED, one_note) | classes_over(span, CQ_SOUND_EXPOSED, 0.4F);
  const unsigned in_chord = classes_over(span, CQ_SOUND_IN_CHORD, one_note) &
                            classes_over(span, CQ_SOUND_UNDER_HELD, 0) &
                            (~passing | classes_over(span, CQ_SOUND_UNDER_HELD, 0.4F) |
                             classes_over(span, CQ_SOUND_IN_CHORD, two_notes));
  const unsigned dwelt_on = under & ~passing &
                            (classes_over(span, CQ_SOUND_UNDER_HELD, 0.5F) |
                             classes_over(span, CQ_SOUND_COVERED, two_notes) |
                             classes_over(span, CQ_SOUND_EXPOSED, two_notes));
  return in_chord | dwelt_on | (classes_over(span, CQ_SPAN_PUSHED_IN, 0) & ~passing);
}

// The first bass note, unless the root comes as low or lower, or no one is playing a bass at all.
static uint8_t bass_of(cq_chord chord, const cq_span* span, unsigned played)
{
  enum {
    HIGHEST_BASS = 67,
    LOWEST_ROOTLESS = 48, // Below this a left hand's lowest note is heard as a bass
  };
  const int bass = span->lowest + 7 < span->bass ? span->lowest : span->bass;
  // The tune may have the root of a rootless voicing, which has a ninth or a thirteenth instead.
  const bool coloured =
      chord.quality >= CQ_CHORD_6 && (colours_of(span) & ~cq_chord_classes(chord));
  const bool root_in_reach = span->sounds[CQ_SOUND_DEPTH][chord.root] >= cq_depth_of(bass + 12) &&
                             span->sounds[CQ_SOUND_DEPTH][chord.root] > 0;
  const bool rootless =
      !cq_has_class(played, chord.root) || (coloured && bass >= LOWEST_ROOTLESS && !root_in_reach);
  if (bass > HIGHEST_BASS || span->lowest % 12 == chord.root || rootless) {
    return chord.root;
  }
  const bool dwelt_on = span->sounds[CQ_SOUND_UNDER_HELD][bass % 12] > 0.4F;
  return cq_has_class(cq_chord_classes(chord), bass) || dwelt_on ? (uint8_t)(bass % 12)
                                                                 : chord.root;
}

// The songs that the network learnt from call most sevenths triads, so it often does too, and the
// seventh is then only a colour. But a minor seventh under the tune makes a major chord a dominant.
static bool is_dominant(cq_chord chord, const cq_span* span)
{
  const unsigned on_beat =
      classes_over(span, CQ_SOUND_COVERED, 0) & classes_over(span, CQ_SOUND_ON_BEAT, 0);
  return chord.quality == CQ_CHORD_MAJ && cq_has_class(chord.tones | on_beat, chord.root + 10);
}

cq_chord cq_chord_as_played(cq_chord chord, const cq_span* span)
{
  const unsigned played = classes_played(span);
  const unsigned own = cq_chord_classes(chord);
  // An arpeggio is a single line too, but it spells its chords out, and seldom moves by step.
  const bool single_line =
      span->traits[CQ_SPAN_POLYPHONY] > 0.7F && !classes_over(span, CQ_SOUND_COVERED, 0);
  const bool spelt_out = played == own && span->traits[CQ_SPAN_STEPWISE] < 0.3F;
  chord.implied = single_line && !spelt_out;
  chord.tones = (uint16_t)(played & own);
  if (!chord.implied) {
    chord.bass = bass_of(chord, span, played);
    chord.tones |= (uint16_t)colours_of(span);
    if (is_dominant(chord, span)) {
      chord.quality = CQ_CHORD_7;
      chord.tones |= (uint16_t)(1U << (chord.root + 10U) % 12);
    }
    chord.tones |= (uint16_t)(played & 1U << chord.bass);
  }
  return chord;
}
