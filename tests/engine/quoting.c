// What the partner makes of the player's motifs.

#include "consequent/base.h"
#include "tests/support/melody.h"
#include "tests/support/session.h"
#include "tests/support/test.h"

#include <stdlib.h>

#define MOTIF "C4 E4/2 D4/2 G4 F4/2 A4/2 | D4 B3/2 F4/2 E4*2"

static const cq_metre common = {4, 4};

// Plays from the next bar line, waits out the answer, and returns it.
static const cq_cue* answer_to(session* s, const char* text)
{
  s->cue_count = 0;
  session_play(s, text, 0.9);
  session_wait_until(s, cq_ceil_to(s->now, BAR) + 8 * BAR);
  assert_true(s->cue_count > 0);
  return &s->cues[s->cue_count - 1];
}

static session* knowing_the_motif(int seed)
{
  session* s = session_rolling();
  session_set(s, CQ_CONTROL_SEED, (float)seed);
  answer_to(s, MOTIF);
  answer_to(s, MOTIF);
  return s;
}

static bool opens_with(const cq_cue* cue, const char* text)
{
  cq_note notes[32];
  const size_t count = melody_read(text, common, notes, CQ_COUNT(notes));
  bool same = cue->count >= count;
  for (size_t i = 0; same && i < count; ++i) {
    same = cue->notes[i].pitch == notes[i].pitch &&
           cue->notes[i].onset - cue->notes->onset == notes[i].onset - notes->onset;
  }
  return same;
}

TEST(a_motif_that_is_begun_is_completed_at_the_new_pitch_and_in_key)
{
  static const char* const cases[][2] = {
      {"C4 E4/2 D4/2 G4", "F4/2 A4/2 D4 B3/2 F4/2 E4"},
      {"D4 F4/2 E4/2 A4", "G4/2 B4/2 E4 C4/2 G4/2 F4"},               // A step up
      {"G4 B4/2 A4/2 D5", "C5/2 E5/2 A4 F4/2 C5/2 B4"},               // Still in C, with no F sharp
      {"Eb4 G4/2 F4/2 Bb4", "Ab4/2 C5/2 F4 D4/2 Ab4/2 G4"},           // In another key
      {"G4 E4/2 F4/2 C4", "D4/2 B3/2 F4 A4/2 D4/2 E4"},               // Inverted
      {"C4*2 E4 D4 G4*2", "F4 A4 D4*2 B3 F4 E4"},                     // Augmented
      {"C5 E5/2 D5/2", "G5 F5/2 A5/2 D5 B4/2 F5/2 E5"},               // Only three notes
      {"F4 A4/2 G4/2 C5 B4/2", "D5/2 G4 E4/2 B4/2 A4"},               // Left between two beats
      {"A4 G4 F4 D4 | C4 E4/2 D4/2 G4", "F4/2 A4/2 D4 B3/2 F4/2 E4"}, // After something else
  };
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    session* s = knowing_the_motif((int)i);
    if (!opens_with(answer_to(s, cases[i][0]), cases[i][1])) {
      fail_msg("%s was not completed", cases[i][0]);
    }
    session_free(s);
  }
}

TEST(a_completion_at_a_new_pitch_closes_where_it_is)
{
  for (int seed = 0; seed < 6; ++seed) {
    session* s = knowing_the_motif(seed);
    const cq_cue* cue = answer_to(s, "G4 B4/2 A4/2 D5");
    assert_true(abs(cue->notes[cue->count - 1].pitch - cue->notes[cue->count - 2].pitch) <= 9);
    session_free(s);
  }
}

TEST(the_completion_keeps_its_place_in_the_bar)
{
  session* s = knowing_the_motif(0);
  assert_int_equal(answer_to(s, "C4 E4/2 D4/2 G4")->notes->onset % (BAR / 2), BEAT);
  session_free(s);
}

TEST(a_phrase_heard_once_is_known_by_four_notes_but_not_by_three)
{
  for (int notes = 3; notes <= 4; ++notes) {
    session* s = session_rolling();
    answer_to(s, MOTIF);
    const cq_cue* cue = answer_to(s, notes == 3 ? "D4 F4/2 E4/2" : "D4 F4/2 E4/2 A4");
    assert_int_equal(opens_with(cue, notes == 3 ? "A4 G4/2 B4/2 E4 C4/2" : "G4/2 B4/2 E4 C4/2"),
                     notes == 4);
    session_free(s);
  }
}

// More notes than a request's context holds, with figures of their own that recur.
static void wander(session* s)
{
  cq_random random = {1};
  for (int i = 0; i < 700; ++i) {
    const uint8_t pitch =
        (uint8_t)cq_key_pitch(cq_key_of_mode(0, CQ_IONIAN), 42 + (int)cq_random_below(&random, 6));
    session_key(s, pitch, 80);
    session_wait_until(s, s->now + BEAT / 2);
    session_key(s, pitch, 0);
  }
  session_wait_until(s, cq_ceil_to(s->now, BAR) + 12 * BAR);
}

TEST(a_motif_is_known_minutes_later_and_in_the_reopened_session_until_it_is_forgotten)
{
  const char* const begun = "D4 F4/2 E4/2 A4";
  const char* const rest = "G4/2 B4/2 E4 C4/2 G4/2 F4";
  session* s = knowing_the_motif(0);
  wander(s);
  cq_bytes saved = session_save(s);
  assert_true(opens_with(answer_to(s, begun), rest));
  session_free(s);
  for (int forgets = 0; forgets < 2; ++forgets) {
    s = session_rolling();
    session_restore(s, &saved);
    if (forgets) {
      session_command(s, CQ_COMMAND_FORGET, 0);
    }
    assert_int_equal(opens_with(answer_to(s, begun), rest), !forgets);
    session_free(s);
  }
  free(saved.data);
}

TEST(the_range_moves_a_completion_whole_and_the_next_alternative_is_another_idea)
{
  session* s = knowing_the_motif(0);
  session_set(s, CQ_CONTROL_LOWEST, 70);
  assert_true(opens_with(answer_to(s, "C4 E4/2 D4/2 G4"), "F5/2 A5/2 D5 B4/2 F5/2 E5"));
  session_command(s, CQ_COMMAND_NEXT, 0);
  session_wait_until(s, s->now + 4 * BAR);
  assert_true(s->cue_count > 1);
  assert_false(opens_with(&s->cues[s->cue_count - 1], "F5/2 A5/2 D5 B4/2 F5/2 E5"));
  session_free(s);
}

// Whether the answer opens with this, moved by any steps of C major.
static bool opens_like(const cq_cue* cue, const char* text)
{
  const cq_key key = cq_key_of_mode(0, CQ_IONIAN);
  cq_note notes[32];
  const size_t count = melody_read(text, common, notes, CQ_COUNT(notes));
  const int shift = cq_key_step(key, cue->notes->pitch) - cq_key_step(key, notes->pitch);
  bool same = cue->count >= count;
  for (size_t i = 0; same && i < count; ++i) {
    same = cue->notes[i].pitch == cq_key_pitch(key, cq_key_step(key, notes[i].pitch) + shift) &&
           cue->notes[i].onset - cue->notes->onset == notes[i].onset;
  }
  return same;
}

enum {
  SEQUENCE,
  INVERSION,
  RETROGRADE,
  AUGMENTATION,
  DIMINUTION,
  EXCHANGE,
  DEVICES,
  ANSWERS = 40
};

// Counts the answers that develop a figure by each device, and returns their sum.
static int count_devices(float development, int counts[DEVICES])
{
  static const struct {
    int device;
    const char* text;
  } forms[] = {
      {SEQUENCE, "C4 E4/2 D4/2 G4*1.5 F4/2 | B3 D4/2 C4/2 F4*1.5 E4/2"},
      {SEQUENCE, "C4 E4/2 D4/2 G4*1.5 F4/2 | D4 F4/2 E4/2 A4*1.5 G4/2"},
      {INVERSION, "G4 E4/2 F4/2 C4*1.5 D4/2"},
      {RETROGRADE, "F4/2 G4*1.5 D4/2 E4/2 C4"},
      {AUGMENTATION, "C4*2 E4 D4 G4*3 F4"},
      {DIMINUTION, "C4/2 E4/4 D4/4 G4*0.75 F4/4"},
  };
  int sum = 0;
  for (int seed = 0; seed < ANSWERS; ++seed) {
    session* s = session_rolling();
    session_set(s, CQ_CONTROL_SEED, (float)seed);
    session_set(s, CQ_CONTROL_DEVELOPMENT, development);
    const cq_cue* cue = answer_to(s, "C4 E4/2 D4/2 G4*1.5 F4/2 | B4/2 C5/2 A4 B3*2 | "
                                     "F4 A4/2 G4/2 C5*1.5 B4/2 | E4 E4 D4*2");
    for (size_t i = 0; i < CQ_COUNT(forms); ++i) {
      counts[forms[i].device] += opens_like(cue, forms[i].text);
    }

    // The figure's other production, in the phrase as it was
    counts[EXCHANGE] +=
        opens_with(cue, "F4 A4/2 G4/2 C5*1.5 B4/2 | B4/2 C5/2 A4 B3*2 | C4 E4/2 D4/2");
    session_free(s);
  }
  for (int device = 0; device < DEVICES; ++device) {
    sum += counts[device];
  }
  return sum;
}

TEST(development_has_that_share_of_answers_take_up_the_main_motif_by_every_device)
{
  int counts[3][DEVICES] = {0};
  assert_in_range(count_devices(0, counts[0]), 0, ANSWERS / 10);
  assert_in_range(count_devices(0.5F, counts[1]), ANSWERS * 3 / 10, ANSWERS * 7 / 10);
  assert_int_equal(count_devices(1, counts[2]), ANSWERS);
  for (int device = 0; device < DEVICES; ++device) {
    assert_true(counts[2][device] >= 2);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_motif_that_is_begun_is_completed_at_the_new_pitch_and_in_key),
      cmocka_unit_test(a_completion_at_a_new_pitch_closes_where_it_is),
      cmocka_unit_test(the_completion_keeps_its_place_in_the_bar),
      cmocka_unit_test(a_phrase_heard_once_is_known_by_four_notes_but_not_by_three),
      cmocka_unit_test(
          a_motif_is_known_minutes_later_and_in_the_reopened_session_until_it_is_forgotten),
      cmocka_unit_test(the_range_moves_a_completion_whole_and_the_next_alternative_is_another_idea),
      cmocka_unit_test(
          development_has_that_share_of_answers_take_up_the_main_motif_by_every_device),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
