// What a style does to an answer.

#include "consequent/base.h"
#include "tests/support/composing.h"
#include "tests/support/factory.h"
#include "tests/support/hearing.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
  SEEDS = 6,
  MANY_SEEDS = 30, // For shares that lie close together
};

static const cq_metre common_time = {4, 4};

static cq_model* style_named(const char* name)
{
  int style = 0;
  while (strcmp(cq_style_names[style], name) != 0) {
    ++style;
  }
  return factory_style(style);
}

// Over some seeds.
typedef struct {
  double notes;
  double onsets;
  double drums;
  double off_beat; // Onsets
  unsigned channels;
} tally;

static tally tally_answers(lesson* l, const char* name, float blend, uint64_t seeds)
{
  cq_model* style = style_named(name);
  tally sum = {0};
  l->request.layers = (cq_layers){.style = style, .blend = blend};
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    l->request.lasting_seed = seed;
    const cq_phrase* phrase = lesson_compose(l, seed);
    for (size_t i = 0; i < phrase->count; ++i) {
      const cq_note* note = &phrase->notes[i].note;
      const bool first = !i || note->onset != phrase->notes[i - 1].note.onset;
      ++sum.notes;
      sum.onsets += first;
      sum.off_beat += first && note->in_bar % CQ_QUARTER;
      sum.drums += cq_note_is_drum(note);
      sum.channels |= 1U << note->channel;
    }
  }
  l->request.layers.style = NULL;
  cq_model_free(style);
  return sum;
}

static tally answers(lesson* l, const char* name, float blend)
{
  return tally_answers(l, name, blend, SEEDS);
}

TEST(hymns_answer_a_line_in_parts_unless_a_melody_is_asked_for)
{
  lesson* l = lesson_new(QUESTION, common_time);
  const tally hymn = answers(l, "hymns", 0.5F);
  assert_true(hymn.notes > 2.5 * hymn.onsets && hymn.channels == 1);
  const tally faint = answers(l, "hymns", 0.4F);
  assert_true(faint.notes == faint.onsets);
  l->request.texture = CQ_TEXTURE_MELODY;
  const tally melody = answers(l, "hymns", 1);
  assert_true(melody.notes == melody.onsets);
  lesson_free(l);
}

TEST(a_style_of_single_lines_drops_the_players_accompaniment)
{
  lesson* l = lesson_new(QUESTION, common_time);
  lesson_add(l, BROKEN_CHORDS, 0);
  const tally kept = answers(l, "japanese", 0.2F);
  const tally dropped = answers(l, "japanese", 1);
  assert_true(kept.notes > kept.onsets && dropped.notes == dropped.onsets);
  lesson_free(l);
}

TEST(the_drummer_answers_a_tune_in_any_metre)
{
  static const cq_metre metres[] = {{4, 4}, {3, 4}, {6, 8}, {7, 8}, {2, 2}, {1, 4}};
  for (size_t i = 0; i < CQ_COUNT(metres); ++i) {
    lesson* l = lesson_new(QUESTION, metres[i]);
    const tally drummed = answers(l, "drums", 0.5F);
    assert_true(drummed.drums == drummed.notes && drummed.notes > 8 * SEEDS);
    assert_true(answers(l, "drums", 0).drums == 0);
    lesson_free(l);
  }
}

TEST(a_pitched_style_answers_drums_with_drums_alone_or_under_a_tune)
{
  static const char beat[] = "C2 D2 C2 D2 | C2 D2 C2/2 C2/2 D2 | C2 D2 C2 D2 | C2 D2 C2 D2";
  lesson* drummer = lesson_new(beat, common_time);
  for (size_t i = 0; i < drummer->count; ++i) {
    cq_note_set_gm_channel(&drummer->played[i], CQ_DRUM_CHANNEL);
  }
  lesson_hear(drummer);
  lesson* band = lesson_new(QUESTION, common_time);
  lesson_add(band, beat, CQ_DRUM_CHANNEL);
  for (int blend = 1; blend <= 2; ++blend) {
    const tally solo = answers(drummer, "lieder", (float)blend / 2);
    assert_true(solo.notes > 8 * SEEDS && solo.drums == solo.notes);
    const tally both = answers(band, "lieder", (float)blend / 2);
    assert_true(both.drums > 8 * SEEDS && both.notes - both.drums > 8 * SEEDS);
  }
  lesson_free(drummer);
  lesson_free(band);
}

TEST(blend_moves_the_rhythm_from_the_players_to_the_styles)
{
  static const struct {
    const char* question;
    const char* style;
    double sign;
  } cases[] = {
      {"C5 D5 E5 G5 | F5 E5 D5 E5 | C5 D5 E5 A5 | G5 E5 D5*2", "swedish-dance", 1},
      {"C5/4 D5/4 E5/4 F5/4 G5/4 E5/4 D5/4 C5/4 A5/4 G5/4 F5/4 E5/4 F5/4 E5/4 D5/4 C5/4 | "
       "B4/4 C5/4 D5/4 E5/4 F5/4 D5/4 C5/4 B4/4 G5/4 F5/4 E5/4 C5/4 D5",
       "hymns", -1},
  };
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    lesson* l = lesson_new(cases[i].question, common_time);
    l->request.texture = CQ_TEXTURE_MELODY;
    double shares[3];
    for (int step = 0; step < 3; ++step) {
      const tally sum = tally_answers(l, cases[i].style, (float[]){0, 0.35F, 1}[step], MANY_SEEDS);
      shares[step] = cases[i].sign * sum.off_beat / sum.onsets;
    }
    assert_true(shares[0] <= shares[1] && shares[1] <= shares[2] && shares[2] > shares[0] + 0.3);
    lesson_free(l);
  }
}

TEST(every_style_plays_from_nothing_within_the_range)
{
  lesson* l = lesson_new(QUESTION, (cq_metre){3, 4});
  l->request.context_count = 0;
  l->request.purpose = CQ_PURPOSE_CONTINUE;
  l->request.steering.lowest = 55;
  l->request.steering.headroom = 127 - 79;
  for (int style = 0; style < CQ_FACTORY_STYLES; ++style) {
    cq_model* model = factory_style(style);
    l->request.layers = (cq_layers){.style = model, .blend = 0.9F};
    l->request.lasting_seed = (uint64_t)style;
    const cq_phrase* phrase = lesson_compose(l, 1);
    assert_true(phrase->count >= 6);
    for (const cq_heard* heard = phrase->notes; heard < phrase->notes + phrase->count; ++heard) {
      assert_true(cq_note_is_drum(&heard->note) ||
                  (!heard->note.channel && heard->note.pitch >= 55 && heard->note.pitch <= 79));
    }
    cq_model_free(model);
  }
  lesson_free(l);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(hymns_answer_a_line_in_parts_unless_a_melody_is_asked_for),
      cmocka_unit_test(a_style_of_single_lines_drops_the_players_accompaniment),
      cmocka_unit_test(the_drummer_answers_a_tune_in_any_metre),
      cmocka_unit_test(a_pitched_style_answers_drums_with_drums_alone_or_under_a_tune),
      cmocka_unit_test(blend_moves_the_rhythm_from_the_players_to_the_styles),
      cmocka_unit_test(every_style_plays_from_nothing_within_the_range),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
