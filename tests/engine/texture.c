#include "consequent/base.h"
#include "tests/support/composing.h"
#include "tests/support/hearing.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum {
  SEEDS = 12,
  BAR = 4 * CQ_QUARTER
};

static const cq_metre common = {4, 4};

#define GROOVE_BAR "C2+F#2/2 F#2/2 D2+F#2/2 F#2/2 C2+F#2/2 C2+F#2/2 D2+F#2/2 F#2/2 "

// The share of the notes struck together on a beat that are a second, a seventh or a tritone apart.
static double dissonance(const cq_phrase* phrase)
{
  int pairs = 0;
  int rough = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    const cq_note* low = &phrase->notes[i].note;
    for (size_t j = i + 1; j < phrase->count && phrase->notes[j].note.onset == low->onset &&
                           low->onset % CQ_QUARTER == 0;
         ++j) {
      const int interval = (phrase->notes[j].note.pitch - low->pitch) % 12;
      ++pairs;
      rough += interval == 1 || interval == 2 || interval == 6 || interval >= 10;
    }
  }
  assert_true(pairs > 3);
  return (double)rough / pairs;
}

static int sounding_at(const cq_phrase* phrase, cq_ticks time)
{
  int count = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    count += phrase->notes[i].note.onset <= time && time < cq_note_end(&phrase->notes[i].note);
  }
  return count;
}

TEST(chords_are_answered_with_chords_and_a_cadence)
{
  lesson* l = lesson_new(
      "C3+E4+G4+C5 F3+F4+A4+C5 G3+D4+G4+B4 C3+E4+G4+C5 | A2+E4+A4+C5 D3+F4+A4+D5 G2+G4+B4+D5*2",
      common);
  double rough = 0;
  int dominants = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    for (size_t i = 0; i < phrase->count; ++i) {
      assert_int_equal(sounding_at(phrase, phrase->notes[i].note.onset), 4);
    }
    assert_int_equal(phrase->notes[phrase->count - 4].note.pitch % 12, 0);
    dominants += phrase->notes[phrase->count - 8].note.pitch % 12 == 7;
    rough += dissonance(phrase);
  }
  assert_true(rough / SEEDS < 0.06);
  assert_true(2 * dominants > SEEDS);
  lesson_free(l);
}

TEST(an_accompaniment_keeps_its_figure_and_channel_and_fits_the_new_melody)
{
  lesson* l = lesson_new(QUESTION, common);
  lesson_add(l, BROKEN_CHORDS, 3);
  double rough = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    cq_ticks next = 4 * BAR;
    for (size_t i = 0; i < phrase->count; ++i) {
      const cq_note* note = &phrase->notes[i].note;
      assert_int_equal(note->channel, note->pitch < 63 ? 3 : 0);
      if (note->channel) {
        assert_int_equal(note->onset, next);
        next += CQ_QUARTER / 2;
      }
    }
    assert_true(next > 7 * BAR);
    rough += dissonance(phrase);
  }
  assert_true(rough / SEEDS < 0.12);
  lesson_free(l);
}

TEST(two_voices_are_answered_with_two)
{
  lesson* l = lesson_new(QUESTION, common);
  lesson_add(l, "C4*1.5 D4/2 E4 C4 | D4 F4 E4 B3 | C4*1.5 D4/2 E4 C4 | A3 F3 G3*2", 0);
  double rough = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    for (size_t i = 0; i < phrase->count; ++i) {
      assert_int_equal(sounding_at(phrase, phrase->notes[i].note.onset), 2);
    }
    rough += dissonance(phrase);
  }
  assert_true(rough / SEEDS < 0.08);
  lesson_free(l);
}

TEST(melody_gives_the_top_line_alone)
{
  lesson* l = lesson_new(QUESTION, common);
  lesson_add(l, BROKEN_CHORDS, 0);
  lesson_add(l, GROOVE_BAR GROOVE_BAR, CQ_DRUM_CHANNEL);
  l->request.texture = CQ_TEXTURE_MELODY;
  const cq_phrase* phrase = lesson_compose(l, 0);
  for (size_t i = 0; i < phrase->count; ++i) {
    assert_true(phrase->notes[i].note.pitch > 62 && phrase->notes[i].note.channel == 0);
  }
  lesson_free(l);
}

static void assert_drums(const cq_phrase* phrase)
{
  int backbeats = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    const cq_note* note = &phrase->notes[i].note;
    assert_true(cq_note_is_drum(note) &&
                (note->pitch == 36 || note->pitch == 38 || note->pitch == 42));
    backbeats += note->pitch == 38 && note->in_bar % (2 * CQ_QUARTER) == CQ_QUARTER;
  }
  assert_true(backbeats >= 2);
}

TEST(drums_are_answered_with_the_same_drums_whatever_the_key_and_range)
{
  lesson* l = lesson_new("", common);
  lesson_add(l, GROOVE_BAR GROOVE_BAR, CQ_DRUM_CHANNEL);
  l->request.steering = (cq_steering){.lowest = 60, .key = cq_key_of_mode(1, CQ_IONIAN)};
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    assert_drums(phrase);
    assert_true(shared_notes(l->context, l->count, phrase->notes, phrase->count, 2 * BAR) < 0.95);
  }
  lesson_free(l);
}

TEST(a_style_alone_plays_in_its_own_texture)
{
  lesson* l = lesson_new("", common);
  cq_model* style = cq_model_new();
  lesson_add(l, GROOVE_BAR GROOVE_BAR, CQ_DRUM_CHANNEL);
  learn_piece(style, l->context, l->count);
  l->request.layers.style = style;
  l->request.context_count = 0;
  assert_drums(lesson_compose(l, 0));

  l->count = 0;
  lesson_add(l, "C3+E4+G4+C5 F3+F4+A4+C5 G3+D4+G4+B4 C3+E4+G4+C5", 0);
  cq_model_free(style);
  style = cq_model_new();
  learn_piece(style, l->context, l->count);
  l->request.layers.style = style;
  l->request.context_count = 0;
  const cq_phrase* phrase = lesson_compose(l, 0);
  assert_true(sounding_at(phrase, phrase->notes[0].note.onset) >= 4);
  cq_model_free(style);
  lesson_free(l);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(chords_are_answered_with_chords_and_a_cadence),
      cmocka_unit_test(an_accompaniment_keeps_its_figure_and_channel_and_fits_the_new_melody),
      cmocka_unit_test(two_voices_are_answered_with_two),
      cmocka_unit_test(melody_gives_the_top_line_alone),
      cmocka_unit_test(drums_are_answered_with_the_same_drums_whatever_the_key_and_range),
      cmocka_unit_test(a_style_alone_plays_in_its_own_texture),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
