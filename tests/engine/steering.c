#include "consequent/base.h"
#include "tests/support/composing.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

enum {
  SEEDS = 12,
  BAR = 4 * CQ_QUARTER
};

static const cq_metre common = {4, 4};

typedef double (*measure)(const lesson* l);

static double mean(measure of, cq_steering steering)
{
  lesson* l = lesson_new(QUESTION, common);
  l->request.steering = steering;
  double sum = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    lesson_compose(l, seed);
    sum += of(l);
  }
  lesson_free(l);
  return sum / SEEDS;
}

static int interval(const cq_heard* notes, size_t i)
{
  return notes[i].note.pitch - notes[i - 1].note.pitch;
}

static double unheard_triples(const lesson* l)
{
  const cq_heard* notes = l->phrase.notes;
  int unheard = 0;
  for (size_t i = 3; i < l->phrase.count; ++i) {
    bool heard = false;
    for (size_t j = 3; j < l->count; ++j) {
      heard = heard || (interval(notes, i) == interval(l->context, j) &&
                        interval(notes, i - 1) == interval(l->context, j - 1) &&
                        interval(notes, i - 2) == interval(l->context, j - 2));
    }
    unheard += !heard;
  }
  return unheard / (double)(l->phrase.count - 3);
}

static double note_count(const lesson* l)
{
  return (double)l->phrase.count;
}

static double closeness(const lesson* l)
{
  return shared_notes(l->context, l->count, l->phrase.notes, l->phrase.count, 4 * BAR);
}

static double in_f_major_triad(const lesson* l)
{
  int inside = 0;
  for (size_t i = 0; i < l->phrase.count; ++i) {
    const int pitch = l->phrase.notes[i].note.pitch % 12;
    inside += pitch == 5 || pitch == 9 || pitch == 0;
  }
  return inside / (double)l->phrase.count;
}

static double same_contour(const lesson* l)
{
  const size_t count = CQ_MIN(l->count, l->phrase.count);
  int same = 0;
  for (size_t i = 1; i < count; ++i) {
    same += interval(l->context, i) * interval(l->phrase.notes, i) > 0;
  }
  return same / (double)(count - 1);
}

static double same_rhythm(const lesson* l)
{
  bool same = l->count == l->phrase.count;
  for (size_t i = 0; same && i < l->count; ++i) {
    same = l->context[i].note.onset + 4 * BAR == l->phrase.notes[i].note.onset;
  }
  return same;
}

static double off_the_gesture(const lesson* l)
{
  double sum = 0;
  for (size_t i = 0; i < l->phrase.count; ++i) {
    const cq_note* note = &l->phrase.notes[i].note;
    sum += abs(note->pitch - l->request.steering.gesture
                                 .pitches[(note->onset - 4 * BAR) * CQ_GESTURE_POINTS / (4 * BAR)]);
  }
  return sum / (double)l->phrase.count;
}

TEST(surprise_brings_intervals_that_were_never_heard)
{
  const double usual = mean(unheard_triples, (cq_steering){0});
  assert_true(mean(unheard_triples, (cq_steering){.surprise = 1}) > usual + 0.2);
  assert_true(mean(unheard_triples, (cq_steering){.surprise = -1}) < usual - 0.05);
}

TEST(density_halves_and_doubles_the_notes)
{
  const double usual = mean(note_count, (cq_steering){0});
  for (int half_steps = -2; half_steps <= 2; half_steps += half_steps == -1 ? 2 : 1) {
    const float density = (float)half_steps / 2;
    assert_float_equal(log2(mean(note_count, (cq_steering){.density = density}) / usual), density,
                       0.2);
  }
}

TEST(fidelity_keeps_to_the_phrase_or_leaves_it)
{
  const double usual = mean(closeness, (cq_steering){0});
  assert_true(mean(closeness, (cq_steering){.fidelity = 1}) > usual + 0.1);
  assert_true(mean(closeness, (cq_steering){.fidelity = -1}) < usual - 0.1);
}

TEST(the_range_and_a_fixed_scale_bind_every_voice)
{
  lesson* l = lesson_new(QUESTION, common);
  lesson_add(l, BROKEN_CHORDS, 0);
  l->request.steering =
      (cq_steering){.lowest = 40, .headroom = 127 - 66, .key = cq_key_of_mode(3, CQ_DORIAN)};
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    const cq_heard* last = &phrase->notes[phrase->count - 1];
    while (last->role != CQ_ROLE_MELODY) {
      --last;
    }
    assert_int_equal(last->note.pitch % 12, 3);
    for (size_t i = 0; i < phrase->count; ++i) {
      assert_in_range(phrase->notes[i].note.pitch, 40, 66);
      assert_true(cq_key_holds(l->request.steering.key, phrase->notes[i].note.pitch));
    }
  }
  lesson_free(l);
}

TEST(the_line_follows_a_gesture)
{
  cq_steering steering = {0};
  for (int i = 0; i < CQ_GESTURE_POINTS; ++i) {
    steering.gesture.pitches[i] = (uint8_t)(48 + abs(i - 16) * 3 / 2);
  }
  assert_true(mean(off_the_gesture, steering) < 2);
}

TEST(a_held_chord_draws_the_line_and_a_grid_locks_it)
{
  const cq_chord chord = cq_chord_of(5, CQ_CHORD_MAJ);
  const double drawn = mean(in_f_major_triad, (cq_steering){.chord = chord});
  assert_true(drawn > mean(in_f_major_triad, (cq_steering){0}) + 0.2 && drawn < 1);
  assert_true(
      mean(in_f_major_triad, (cq_steering){.chord = chord, .pitch_link = CQ_PITCH_LINK_GRID}) == 1);

  lesson* l = lesson_new("", common);
  l->request.steering.chord = chord;
  lesson_compose(l, 0);
  assert_true(in_f_major_triad(l) > 0.6);
  lesson_free(l);
}

TEST(links_take_the_contour_or_the_rhythm_of_the_players_phrase)
{
  assert_true(mean(same_contour, (cq_steering){.pitch_link = CQ_PITCH_LINK_CONTOUR}) > 0.95);
  assert_true(mean(same_rhythm, (cq_steering){.rhythm_link = CQ_RHYTHM_LINK_GRID}) == 1);
}

TEST(a_rhythmic_contour_keeps_long_and_short_at_any_density)
{
  lesson* l = lesson_new(
      "C5*1.5 D5/2 E5*1.5 F5/2 | G5*1.5 E5/2 F5*1.5 D5/2 | E5*1.5 C5/2 D5*1.5 B4/2 | G4*4", common);
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    l->request.steering = (cq_steering){
        .density = seed % 2 ? 0.9F : 0, .fidelity = -1, .rhythm_link = CQ_RHYTHM_LINK_CONTOUR};
    const cq_heard* notes = lesson_compose(l, seed)->notes;
    assert_true(l->phrase.count > (seed % 2 ? 16 : 9));
    for (size_t i = 1; i + 2 < l->phrase.count; ++i) {
      const cq_ticks change =
          notes[i + 1].note.onset - 2 * notes[i].note.onset + notes[i - 1].note.onset;
      assert_true(i % 2 ? change < 0 : change > 0);
    }
  }
  lesson_free(l);
}

TEST(what_was_rejected_grows_rarer)
{
  static cq_phrase disliked;
  cq_note notes[64];
  lesson* l = lesson_new(QUESTION, common);
  // The likeliest answer, which would otherwise keep coming back.
  l->request.steering = (cq_steering){.surprise = -1, .fidelity = 1};
  disliked = *lesson_compose(l, SEEDS);
  l->request.steering = (cq_steering){0};
  for (size_t i = 0; i < disliked.count; ++i) {
    notes[i] = disliked.notes[i].note;
  }
  // Older rejections, however long, do not crowd the latest out.
  static const cq_note older[4096];
  const cq_take takes[] = {{.notes = notes, .count = disliked.count},
                           {.notes = older, .count = CQ_COUNT(older)}};
  int shared[2] = {0};
  l->request.steering.rejected = takes;
  for (uint64_t i = 0; i < 2 * SEEDS; ++i) {
    l->request.steering.rejected_count = i % 2 * CQ_COUNT(takes);
    const cq_phrase* phrase = lesson_compose(l, i / 2);
    for (size_t n = 0; n + 3 <= phrase->count; ++n) {
      shared[i % 2] += shared_notes(disliked.notes, disliked.count, phrase->notes + n, 3, 0) *
                           (double)(disliked.count + 3) >
                       5;
    }
  }
  assert_true(shared[0] > SEEDS && 3 * shared[1] < shared[0]);
  lesson_free(l);
}

TEST(alternatives_really_differ_and_the_first_is_the_phrase)
{
  static cq_alternatives found;
  lesson* l = lesson_new(QUESTION, common);
  const cq_phrase* best = lesson_compose(l, 3);
  assert_int_equal(cq_compose_alternatives(l->composer, &l->request, &found), CQ_OK);
  assert_int_equal(found.count, CQ_MOST_ALTERNATIVES);
  assert_true(shared_notes(best->notes, best->count, found.phrases[0].notes, found.phrases[0].count,
                           0) == 1);
  for (const cq_phrase* a = found.phrases; a < found.phrases + found.count; ++a) {
    for (const cq_phrase* b = found.phrases; b < a; ++b) {
      assert_true(shared_notes(a->notes, a->count, b->notes, b->count, 0) < 0.61);
    }
  }
  lesson_free(l);
}

// Counts the notes whose pitch or onset a revision from the second bar has changed.
static void revise(lesson* l, cq_revision revision, size_t* pitches, size_t* onsets)
{
  static cq_phrase revised;
  assert_int_equal(cq_revise(l->composer, &l->request, &l->phrase, revision, 5 * BAR, &revised),
                   CQ_OK);
  assert_int_equal(revised.count, l->phrase.count);
  *pitches = *onsets = 0;
  for (size_t i = 0; i < revised.count; ++i) {
    const cq_note* old = &l->phrase.notes[i].note;
    const cq_note* note = &revised.notes[i].note;
    *pitches += note->pitch != old->pitch;
    *onsets += note->onset != old->onset;
    assert_true(old->onset >= 5 * BAR ? note->pitch <= cq_highest_pitch(&l->request.steering)
                                      : *pitches + *onsets == 0);
  }
}

TEST(a_revision_changes_only_what_is_asked)
{
  lesson* l = lesson_new(QUESTION, common);
  for (uint64_t seed = 0; seed < SEEDS / 2; ++seed) {
    size_t pitches = 0;
    size_t onsets = 0;
    l->request.steering.headroom = 0;
    const cq_phrase* phrase = lesson_compose(l, seed);
    revise(l, CQ_REVISE_PITCHES, &pitches, &onsets);
    assert_true(pitches > 3 && !onsets);
    revise(l, CQ_REVISE_RHYTHM, &pitches, &onsets);
    assert_true(!pitches && onsets > 3);
    revise(l, CQ_REVISE_TO_FIT, &pitches, &onsets);
    assert_true(!pitches && !onsets);

    size_t too_high = 0;
    for (size_t i = 0; i < phrase->count; ++i) {
      too_high += phrase->notes[i].note.onset >= 5 * BAR && phrase->notes[i].note.pitch > 76;
    }
    l->request.steering.headroom = 127 - 76;
    revise(l, CQ_REVISE_TO_FIT, &pitches, &onsets);
    assert_true(pitches == too_high && !onsets);
  }
  lesson_free(l);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(surprise_brings_intervals_that_were_never_heard),
      cmocka_unit_test(density_halves_and_doubles_the_notes),
      cmocka_unit_test(fidelity_keeps_to_the_phrase_or_leaves_it),
      cmocka_unit_test(the_range_and_a_fixed_scale_bind_every_voice),
      cmocka_unit_test(the_line_follows_a_gesture),
      cmocka_unit_test(a_held_chord_draws_the_line_and_a_grid_locks_it),
      cmocka_unit_test(links_take_the_contour_or_the_rhythm_of_the_players_phrase),
      cmocka_unit_test(a_rhythmic_contour_keeps_long_and_short_at_any_density),
      cmocka_unit_test(what_was_rejected_grows_rarer),
      cmocka_unit_test(alternatives_really_differ_and_the_first_is_the_phrase),
      cmocka_unit_test(a_revision_changes_only_what_is_asked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
