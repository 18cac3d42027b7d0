#include "consequent/base.h"
#include "tests/support/composing.h"
#include "tests/support/hearing.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  SEEDS = 12,
  BAR = 4 * CQ_QUARTER
};

static const cq_metre common = {4, 4};

static const cq_note* last_note(const cq_phrase* phrase)
{
  return &phrase->notes[phrase->count - 1].note;
}

TEST(an_answer_is_as_long_as_its_question_in_its_key_and_closes_on_the_tonic)
{
  lesson* l = lesson_new(QUESTION, common);
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* answer = lesson_compose(l, seed);
    assert_int_equal(answer->notes[0].note.onset, 4 * BAR);
    assert_int_equal(answer->end, 8 * BAR);
    assert_int_equal(last_note(answer)->pitch % 12, 0);
    assert_true(last_note(answer)->onset >= 7 * BAR && last_note(answer)->length >= CQ_QUARTER);
    assert_true(answer->notes[0].phrase_start);
    for (size_t i = 0; i < answer->count; ++i) {
      assert_true(cq_key_holds(cq_key_of_mode(0, CQ_IONIAN), answer->notes[i].note.pitch));
    }
  }
  lesson_free(l);
}

TEST(an_answer_takes_up_its_question_but_is_never_an_echo)
{
  const char* const questions[] = {
      QUESTION, "C4", "E4 D4", "G4 G4 G4 G4", "C4 D4 E4 F4 G4 A4 B4 C5", "E4 D4 C4*2"};
  for (size_t q = 0; q < CQ_COUNT(questions); ++q) {
    lesson* l = lesson_new(questions[q], common);
    double sum = 0;
    for (uint64_t seed = 0; seed < SEEDS; ++seed) {
      const cq_phrase* answer = lesson_compose(l, seed);
      const double shared =
          shared_notes(l->context, l->count, answer->notes, answer->count, l->request.start);
      assert_true(shared < 0.8 && answer->count > 1);
      sum += shared;
    }
    assert_true(q || sum / SEEDS > 0.25);
    lesson_free(l);
  }
}

TEST(an_answer_enters_with_the_players_pickup_and_leaves_room_for_the_next)
{
  lesson* l = lesson_new("r*2 D4 | G4 G4 A4 | B4*2 G4 | A4 G4 F#4 | D4*2", (cq_metre){3, 4});
  const cq_phrase* answer = lesson_compose(l, 0);
  assert_int_equal(answer->notes[0].note.onset, 17 * CQ_QUARTER);
  assert_int_equal(answer->end, 29 * CQ_QUARTER);
  lesson_free(l);
}

TEST(the_phrase_depends_on_the_request_alone)
{
  lesson* l = lesson_new(QUESTION, common);
  lesson_add(l, BROKEN_CHORDS, 0);
  static cq_phrase first;
  first = *lesson_compose(l, 1);
  const cq_phrase* other = lesson_compose(l, 2);
  assert_true(shared_notes(first.notes, first.count, other->notes, other->count, 0) < 1);
  const cq_phrase* again = lesson_compose(l, 1);
  assert_true(shared_notes(first.notes, first.count, again->notes, again->count, 0) == 1);
  lesson_free(l);
}

TEST(even_sixteenths_stay_even)
{
  lesson* l = lesson_new(
      "A4/4 C5/4 E5/4 C5/4 A5/4 G#5/4 A5/4 E5/4 F5/4 E5/4 D5/4 C5/4 B4/4 D5/4 G#4/4 B4/4 "
      "A4/4 C5/4 E5/4 A5/4 F5/4 D5/4 B4/4 A4/4 G#4/4 B4/4 E5/4 D5/4 C5/4 B4/4 A4/4 G#4/4",
      common);
  l->request.purpose = CQ_PURPOSE_CONTINUE;
  l->request.length = 4 * BAR;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    assert_true(phrase->count > 48);
    for (size_t i = 1; i < phrase->count; ++i) {
      assert_int_equal(phrase->notes[i].note.onset - phrase->notes[i - 1].note.onset,
                       CQ_QUARTER / 4);
    }
  }
  lesson_free(l);
}

TEST(a_player_who_never_syncopates_has_every_downbeat_struck)
{
  lesson* l = lesson_new("C5*1.5 D5/2 E5/2 F5/2 G5 | A5*0.75 G5/4 F5/2 E5/2 D5*1.5 E5/2 | "
                         "F5/2 E5/4 D5/4 C5 B4*0.75 C5/4 D5 | E5/2 G5/2 F5/2 E5/2 D5*2",
                         common);
  for (uint64_t seed = 0; seed < 4 * SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    for (size_t i = 1; i < phrase->count; ++i) {
      const cq_ticks next_bar = (phrase->notes[i - 1].note.onset / BAR + 1) * BAR;
      assert_true(phrase->notes[i].note.onset <= next_bar);
    }
  }
  lesson_free(l);
}

TEST(tuplets_stay_whole)
{
  lesson* l = lesson_new(
      "C5/1.5 D5/1.5 E5/1.5 G5 E5 | F5/1.5 E5/1.5 D5/1.5 C5/2 D5/2 E5 | G5/1.5 F5/1.5 E5/1.5 D5*2",
      common);
  int tuplets = 0;
  for (uint64_t seed = 0; seed < 2 * SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    for (size_t i = 0; i < phrase->count; ++i) {
      const cq_ticks onset = phrase->notes[i].note.onset;
      if (onset % (CQ_QUARTER / 8)) {
        // The note is the second or third of three even ones that begin on the grid.
        const cq_ticks gap = onset - phrase->notes[i - 1].note.onset;
        const bool second = (onset - gap) % (CQ_QUARTER / 2) == 0;
        const size_t first = second ? i - 1 : i - 2;
        ++tuplets;
        assert_true(first <= i && first + 2 < phrase->count);
        assert_int_equal(phrase->notes[first].note.onset % (CQ_QUARTER / 2), 0);
        assert_int_equal(phrase->notes[first + 2].note.onset - phrase->notes[first].note.onset,
                         2 * gap);
      }
    }
  }
  assert_true(tuplets > SEEDS);
  lesson_free(l);
}

// Appends the phrase to the context, in place of our oldest notes if there is no room.
static void go_on(lesson* l)
{
  const size_t most = 200;
  const size_t dropped = l->request.context_count + l->phrase.count > most
                             ? l->request.context_count + l->phrase.count - most
                             : 0;
  const size_t kept = l->request.context_count - dropped;
  memmove(l->context + l->count, l->context + l->count + dropped,
          (kept - l->count) * sizeof(cq_heard));
  memcpy(l->context + kept, l->phrase.notes, l->phrase.count * sizeof(cq_heard));
  l->request.context_count = kept + l->phrase.count;
  l->request.start = l->request.latest_entry = l->phrase.end;
}

// Two bars of quarters and eighths, or of chords, that stop on any beat.
static lesson* plain_lesson(cq_random* random, bool chords)
{
  static const char* const beats[] = {"C4 ", "E4 ", "G4 ", "D4 ", "F4/2 E4/2 ", "A4/2 G4/2 "};
  static const char* const triads[] = {"C4+E4+G4 ", "C4+F4+A4 ", "B3+D4+G4 "};
  char text[256] = "";
  for (size_t left = 5 + cq_random_below(random, 8), used = 0; left; --left) {
    used += (size_t)snprintf(text + used, sizeof text - used, "%s",
                             chords ? triads[cq_random_below(random, CQ_COUNT(triads))]
                                    : beats[cq_random_below(random, CQ_COUNT(beats))]);
  }
  lesson* l = lesson_new(text, common);
  l->request.start = cq_ceil_to(l->played[l->count - 1].onset + 1, CQ_QUARTER) +
                     CQ_QUARTER * (cq_ticks)(1 + cq_random_below(random, 3));
  l->request.latest_entry = l->request.start;
  l->request.in_bar = (int32_t)(l->request.start % BAR);
  return l;
}

TEST(answers_keep_to_note_values_that_were_played_or_learnt_wherever_they_enter)
{
  static cq_alternatives answers;
  lesson* runs = lesson_new("C4/4 D4/4 E4/4 F4/4 G4 A4/4 G4/4 F4/4 E4/4 D4 | C4*4", common);
  cq_model* memory = cq_model_new();
  learn_piece(memory, runs->context, runs->count);
  cq_random random = {0};
  for (uint64_t seed = 0; seed < 90; ++seed) {
    lesson* l = plain_lesson(&random, seed % 3 == 0);
    l->request.seed = seed;
    l->request.tempo = (float)(80 + cq_random_below(&random, 120));
    l->request.layers.memory = seed % 2 ? memory : NULL;
    l->request.steering.surprise = (float)cq_random_below(&random, 2);
    const bool sixteenths = l->request.layers.memory && l->request.tempo <= 150;
    assert_int_equal(cq_compose_alternatives(l->composer, &l->request, &answers), CQ_OK);
    for (const cq_phrase* phrase = answers.phrases; phrase < answers.phrases + answers.count;
         ++phrase) {
      for (size_t i = 0; i < phrase->count; ++i) {
        assert_int_equal(phrase->notes[i].note.onset % (CQ_QUARTER / (sixteenths ? 4 : 2)), 0);
      }
    }
    lesson_free(l);
  }
  cq_model_free(memory);
  lesson_free(runs);
}

TEST(a_closed_continuation_ends_on_the_tonic_that_the_player_closed_on)
{
  lesson* l = lesson_new("A4 C5 E5 C5 | D5 B4 C5*2 | E5 G5 E5 C5 | B4 G#4 A4*2 |"
                         "C5 E5 G5 E5 | F5 D5 C5*2 | C5 A4 F5 E5 | B4 G#4 A4*2",
                         common);
  l->request.purpose = CQ_PURPOSE_CONTINUE;
  l->request.latest_entry = l->request.start;
  for (uint64_t seed = 0; seed < 3 * SEEDS; ++seed) {
    assert_int_equal(last_note(lesson_compose(l, seed))->pitch % 12, 9);
  }
  lesson_free(l);
}

TEST(a_range_that_is_well_established_is_kept_to)
{
  lesson* l = lesson_new(QUESTION "|" QUESTION "|" QUESTION, common);
  l->request.purpose = CQ_PURPOSE_CONTINUE;
  l->request.steering.surprise = 1;
  for (uint64_t seed = 0; seed < 3 * SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    for (size_t i = 0; i < phrase->count; ++i) {
      assert_in_range(phrase->notes[i].note.pitch, 72 - 3, 81 + 3);
    }
  }
  lesson_free(l);
}

TEST(ten_minutes_of_continuing_build_periods_and_neither_drift_nor_loop)
{
  enum {
    PHRASES = 75
  };
  static cq_phrase before[2];
  lesson* l = lesson_new(QUESTION, common);
  l->request.purpose = CQ_PURPOSE_CONTINUE;
  l->request.ending = CQ_ENDING_FREE;
  l->request.latest_entry = l->request.start;
  int late_returns = 0;
  for (int i = 0; i < PHRASES; ++i) {
    const cq_ticks start = l->request.start;
    const cq_phrase* phrase = lesson_compose(l, (uint64_t)i);
    assert_int_equal(phrase->end, start + 4 * BAR);
    assert_int_equal(last_note(phrase)->pitch % 12 == 0, i % 2 == 0);
    assert_in_range(phrase->count, 8, 32);
    size_t sum = 0;
    for (size_t n = 0; n < phrase->count; ++n) {
      sum += phrase->notes[n].note.pitch;
    }
    assert_in_range(sum, (76 - 6) * phrase->count, (76 + 6) * phrase->count);
    for (int back = 1; back <= CQ_MIN(i, 2); ++back) {
      const cq_phrase* old = &before[(i - back) % 2];
      assert_true(shared_notes(old->notes, old->count, phrase->notes, phrase->count,
                               back * 4 * BAR) < 0.85);
    }
    late_returns += 2 * i > PHRASES && shared_notes(l->context, 5, phrase->notes, 5, start) == 1;
    before[i % 2] = *phrase;
    go_on(l);
  }
  assert_in_range(late_returns, 4, PHRASES / 2 - 8);
  lesson_free(l);
}

TEST(one_take_of_running_notes_as_the_style_runs_on_without_holes)
{
  lesson* l =
      lesson_new("C4/4 D4/4 E4/4 F4/4 G4/4 F4/4 E4/4 D4/4 E4/4 F4/4 G4/4 A4/4 B4/4 A4/4 G4/4 F4/4 "
                 "G4/4 A4/4 B4/4 C5/4 G4/4 E4/4 D4/4 C4/4",
                 common);
  cq_model* style = cq_model_new();
  learn_piece(style, l->context, l->count);
  l->request.layers = (cq_layers){style, NULL, 1};
  l->request.purpose = CQ_PURPOSE_CONTINUE;
  l->request.ending = CQ_ENDING_FREE;
  l->request.latest_entry = l->request.start;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    for (size_t i = 1; i < phrase->count; ++i) {
      assert_int_equal(phrase->notes[i].note.onset - phrase->notes[i - 1].note.onset,
                       CQ_QUARTER / 4);
    }
    assert_true(phrase->end - last_note(phrase)->onset <= BAR);
    go_on(l);
  }
  cq_model_free(style);
  lesson_free(l);
}

TEST(a_memory_of_one_tune_is_developed_rather_than_replayed)
{
  lesson* l = lesson_new(QUESTION, common);
  cq_model* memory = cq_model_new();
  learn_piece(memory, l->context, l->count);
  l->request.layers.memory = memory;
  l->request.purpose = CQ_PURPOSE_CONTINUE;
  l->request.ending = CQ_ENDING_FREE;
  l->request.latest_entry = l->request.start;
  double sum = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    const double shared =
        shared_notes(l->context, l->count, phrase->notes, phrase->count, l->request.start);
    assert_true(shared < 0.8);
    sum += shared;
    go_on(l);
  }
  assert_true(sum / SEEDS < 0.55);
  cq_model_free(memory);
  lesson_free(l);
}

TEST(with_no_context_it_starts_from_the_layers_or_is_silent)
{
  lesson* l = lesson_new("", common);
  assert_int_equal(cq_compose(l->composer, &l->request, &l->phrase), CQ_OK);
  assert_int_equal(l->phrase.count, 0);

  lesson* piece = lesson_new("", common);
  lesson_add(piece, "D3 F#3 A3 F#3 | G3 E3 C#3 E3 | D3 F#3 A3 B3 | A3 C#3 D3*2", 5);
  cq_model* style = cq_model_new();
  learn_piece(style, piece->context, piece->count);
  l->request.layers.style = style;
  const cq_phrase* phrase = lesson_compose(l, 0);
  assert_true(phrase->count > 5);
  assert_int_equal(last_note(phrase)->pitch % 12, 2);
  for (size_t i = 0; i < phrase->count; ++i) {
    assert_int_equal(phrase->notes[i].note.channel, 5);
    assert_in_range(phrase->notes[i].note.pitch, 43, 67);
  }
  cq_model_free(style);
  lesson_free(piece);
  lesson_free(l);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(answers_keep_to_note_values_that_were_played_or_learnt_wherever_they_enter),
      cmocka_unit_test(an_answer_is_as_long_as_its_question_in_its_key_and_closes_on_the_tonic),
      cmocka_unit_test(an_answer_takes_up_its_question_but_is_never_an_echo),
      cmocka_unit_test(an_answer_enters_with_the_players_pickup_and_leaves_room_for_the_next),
      cmocka_unit_test(the_phrase_depends_on_the_request_alone),
      cmocka_unit_test(even_sixteenths_stay_even),
      cmocka_unit_test(a_player_who_never_syncopates_has_every_downbeat_struck),
      cmocka_unit_test(tuplets_stay_whole),
      cmocka_unit_test(a_closed_continuation_ends_on_the_tonic_that_the_player_closed_on),
      cmocka_unit_test(a_range_that_is_well_established_is_kept_to),
      cmocka_unit_test(ten_minutes_of_continuing_build_periods_and_neither_drift_nor_loop),
      cmocka_unit_test(one_take_of_running_notes_as_the_style_runs_on_without_holes),
      cmocka_unit_test(a_memory_of_one_tune_is_developed_rather_than_replayed),
      cmocka_unit_test(with_no_context_it_starts_from_the_layers_or_is_silent),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
