#include "production/chords/vocabulary.h"

enum {
  DEGREES = 7,
  LATEST_BARS = 32,
};

static bool is_minor(cq_chord chord)
{
  return cq_has_class(cq_chord_classes(chord), chord.root + 3);
}

static bool is_diatonic(cq_key key, cq_chord chord)
{
  return !(cq_chord_classes(chord) & ~(unsigned)cq_key_of_mode(key.tonic, key.mode).scale);
}

cq_vocabulary cq_vocabulary_of(const cq_chart* chart, int32_t end, cq_key key)
{
  int chords = 0;
  int sevenths = 0;
  int borrowed = 0;
  end = CQ_MIN(end, chart->count);
  for (int32_t number = CQ_MAX(cq_chart_first(chart), end - LATEST_BARS); number < end; ++number) {
    const cq_chord chord = cq_chart_bar_at(chart, number)->chords->chord;
    chords += cq_is_chord(chord);
    sevenths += chord.quality >= CQ_CHORD_7;
    borrowed += !is_diatonic(key, chord);
  }
  return (cq_vocabulary){key, 2 * sevenths > chords, borrowed > 0, 1};
}

cq_chord cq_diatonic_chord(const cq_vocabulary* vocabulary, int degree)
{
  const int step = 2 * DEGREES + degree % DEGREES;
  unsigned classes = 0;
  for (int member = 0; member < 3 + vocabulary->sevenths; ++member) {
    classes |= cq_class_bit(cq_key_pitch(vocabulary->key, step + 2 * member));
  }
  const int root = cq_key_pitch(vocabulary->key, step);
  cq_quality quality = CQ_CHORD_MAJ;
  while (quality + 1 < CQ_QUALITIES && cq_chord_of(root, quality).tones != classes) {
    ++quality;
  }
  return cq_chord_of(root, quality);
}

cq_chord cq_dominant_of(const cq_vocabulary* vocabulary, cq_chord chord)
{
  return cq_chord_of(chord.root + 7, vocabulary->sevenths ? CQ_CHORD_7 : CQ_CHORD_MAJ);
}

// Whether it has a perfect fifth, and so can be rested on.
static bool is_stable(cq_chord chord)
{
  return cq_has_class(cq_chord_classes(chord), chord.root + 7);
}

cq_chord cq_substitute_chord(const cq_vocabulary* vocabulary, cq_chord chord, cq_chord next,
                             cq_random* random)
{
  const cq_key key = vocabulary->key;
  const int degree = cq_key_step(key, chord.root + 12) % DEGREES;
  const bool resolves = cq_is_chord(next) && cq_pitch_class(chord.root - next.root) == 7;
  const bool diatonic = is_diatonic(key, chord);
  const float borrowing = vocabulary->chromatic ? 1.0F : 0.0F;
  const struct {
    cq_chord chord;
    float odds;
  } options[] = {
      // The chords a third below and above share two of its notes.
      {cq_diatonic_chord(vocabulary, degree + 5), diatonic ? (is_minor(chord) ? 1.0F : 2.0F) : 0},
      {cq_diatonic_chord(vocabulary, degree + 2), diatonic ? 1.0F : 0},
      // A secondary dominant, a tritone substitute, the second of a two-five, the minor fourth.
      {cq_chord_of(next.root + 7, CQ_CHORD_7),
       cq_is_chord(next) && is_stable(next) ? 0.5F + borrowing : 0},
      {cq_chord_of(chord.root + 6, CQ_CHORD_7),
       resolves && chord.quality == CQ_CHORD_7 && vocabulary->sevenths ? 3.0F : 0},
      {cq_chord_of(chord.root + 7, CQ_CHORD_MIN7), chord.quality == CQ_CHORD_7 ? 1.0F : 0},
      {cq_chord_of(chord.root, vocabulary->sevenths ? CQ_CHORD_MIN7 : CQ_CHORD_MIN),
       degree == 3 && !is_minor(chord) && next.root == key.tonic ? 2 * borrowing : 0},
  };
  float odds[CQ_COUNT(options)];
  for (size_t i = 0; i < CQ_COUNT(options); ++i) {
    const cq_chord option = options[i].chord;
    const bool differs = !cq_chord_equals(option, chord) && option.root != next.root;
    odds[i] = differs && is_stable(option) ? options[i].odds : 0;
    odds[i] *= is_diatonic(key, option) ? 1 : vocabulary->adventure;
  }
  const size_t drawn = cq_random_choose(random, odds, CQ_COUNT(odds));
  return drawn < CQ_COUNT(odds) ? options[drawn].chord : chord;
}

void cq_invent_progression(const cq_vocabulary* vocabulary, bool contrasting, cq_chord goal,
                           cq_random* random, cq_chord* chords, int count)
{
  // Roots move best up a fourth, up a second or down a third.
  static const float by_rise[DEGREES] = {0, 1.5F, 0.3F, 2.5F, 0.8F, 1.2F, 0.6F};
  static const float by_degree[DEGREES] = {2, 1, 0.6F, 1.6F, 1.4F, 1.3F, 0.8F};
  const cq_chord tonic = cq_diatonic_chord(vocabulary, 0);
  const cq_chord last = cq_dominant_of(vocabulary, !cq_is_chord(goal) ? tonic : goal);
  int degree = 0;
  for (int bar = 0; bar < count; ++bar) {
    float odds[DEGREES];
    for (int next = 0; next < DEGREES; ++next) {
      const cq_chord chord = cq_diatonic_chord(vocabulary, next);
      const bool home = !next || (cq_is_chord(goal) && chord.root == goal.root);
      odds[next] = by_rise[(next + DEGREES - degree) % DEGREES] * by_degree[next];
      odds[next] *= contrasting && home ? (bar ? 0.15F : 0) : 1;
      odds[next] *= is_stable(chord) && (bar + 2 != count || chord.root != last.root) ? 1 : 0;
    }
    degree = bar || contrasting ? (int)(cq_random_choose(random, odds, DEGREES) % DEGREES) : 0;
    // The second four bars open as the first did, so that the section is heard as one.
    const bool restates = bar / 2 == 2 && bar + 2 < count;
    chords[bar] = restates ? chords[bar - 4] : cq_diatonic_chord(vocabulary, degree);
    degree = cq_key_step(vocabulary->key, chords[bar].root + 12) % DEGREES;
  }
  if (count > 1) {
    chords[count - 1] = last;
  }
}
