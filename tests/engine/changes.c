// What a player must find when the composer takes over their chords and their groove.

#include "consequent/base.h"
#include "music/figure.h"
#include "tests/support/chord_sheet.h"
#include "tests/support/composing.h"
#include "tests/support/hearing.h"
#include "tests/support/test.h"
#include "tests/support/two_hands.h"

#include <stdlib.h>
#include <string.h>

#define LOOP "Fmaj9 | Em7 | Dm7 G7 | C/E |"
#define POP "C | G | Am | F |"
#define BLUES "F7 | Bb7 | F7 | F7 | Bb7 | Bb7 | F7 | D7 | Gm7 | C7 | F7 | C7 |"
#define VERSE "C | Em | F | C | Dm | Am | F | G |"
#define CHORUS "F | G | E7 | Am | Bb | F | G | G |"
#define GROOVE "C2+F#2/2 F#2/4 D2/4 D2+F#2/2 F#2/2 C2+F#2/2 C2+F#2/2 D2+F#2/2 F#2/2 "
#define FILL "C2+F#2/2 F#2/2 D2+F#2/2 F#2/2 D3/4 D3/4 B2/4 B2/4 G2/4 G2/4 F2/2 "

static const cq_metre common = {4, 4};

TEST(a_loop_keeps_its_chords_and_its_groove_however_long_it_runs)
{
  chord_sheet sheet = sheet_typed(LOOP, common);
  lesson* l = having_played(&sheet, 8);
  for (uint64_t phrase = 0; phrase < 40; ++phrase) {
    lesson_compose(l, phrase);
    assert_int_equal(wrong_halves(l, &sheet, 0), 0);
    go_on(l);
  }
  lesson_free(l);
  sheet_free(&sheet);
}

TEST(thirty_two_bars_state_vary_build_and_return)
{
  chord_sheet sheet = sheet_typed(POP, common);
  double restated[4] = {0};
  int loudest[4] = {0};
  for (uint64_t seed = 0; seed < 12; ++seed) {
    lesson* l = having_played(&sheet, 8);
    for (uint64_t part = 0; part < 4; ++part) {
      const cq_phrase* phrase = lesson_compose(l, 4 * seed + part);
      restated[part] += tune_restated(l, l->context, l->count, 4) / 12;
      for (size_t i = 0; i < phrase->count; ++i) {
        loudest[part] = CQ_MAX(loudest[part], phrase->notes[i].note.velocity);
      }
      go_on(l);
    }
    lesson_free(l);
  }
  assert_true(restated[0] < 0.85 && restated[1] < restated[0] && restated[2] < restated[0] - 0.1);
  assert_true(restated[3] > restated[2] + 0.1);
  assert_true(loudest[2] > loudest[1] + 8 && loudest[3] == loudest[0]);
  sheet_free(&sheet);
}

TEST(an_answer_comes_in_at_its_place_in_a_blues_and_does_not_close)
{
  chord_sheet sheet = sheet_typed(BLUES, common);
  lesson* l = having_played(&sheet, 28);
  l->request.purpose = CQ_PURPOSE_ANSWER;
  l->request.ending = CQ_ENDING_CLOSED;
  l->request.length = 4 * BAR;
  for (int bar = 28; bar < 40; ++bar) {
    l->request.start = l->request.latest_entry = (cq_ticks)bar * BAR;
    lesson_compose(l, (uint64_t)bar);
    assert_int_equal(wrong_halves(l, &sheet, 0), 0);
    assert_true(tune_restated(l, l->context, l->count, 12) < 0.9);
  }
  lesson_free(l);
  sheet_free(&sheet);
}

TEST(a_section_that_comes_back_a_tone_higher_goes_on_there)
{
  chord_sheet sheet = sheet_typed(VERSE, common);
  lesson* l = lesson_new("", common);
  play_bars(l, &sheet, 0, 16, 0);
  play_bars(l, &sheet, 16, 20, 2);
  ask_to_continue(l, 20, 8);
  lesson_compose(l, 0);
  assert_int_equal(wrong_halves(l, &sheet, 2), 0);
  lesson_free(l);
  sheet_free(&sheet);
}

TEST(it_closes_on_the_tonic_when_it_is_asked_to)
{
  chord_sheet sheet = sheet_typed(POP, common);
  lesson* l = having_played(&sheet, 8);
  l->request.ending = CQ_ENDING_CLOSED;
  for (uint64_t seed = 0; seed < 6; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    int bass = 0;
    classes_under_tune(phrase, 15 * BAR - BAR / 2, &bass);
    assert_int_equal(bass % 12, 7);
    const cq_heard* last = &phrase->notes[phrase->count - 1];
    assert_true(last->note.onset == 15 * BAR && last->note.pitch % 12 == 0);
    classes_under_tune(phrase, 15 * BAR, &bass);
    assert_int_equal(bass % 12, 0);
  }
  lesson_free(l);
  sheet_free(&sheet);
}

TEST(a_held_chord_governs_every_voice_of_a_new_phrase_or_one_that_sounds)
{
  static cq_phrase original;
  chord_sheet sheet = sheet_typed(POP, common);
  chord_sheet held = sheet_typed("Bbm/Db |", common);
  lesson* l = having_played(&sheet, 8);
  original = *lesson_compose(l, 0);
  l->request.steering.chord = held.chords->chord;
  lesson_compose(l, 0);
  assert_int_equal(wrong_halves(l, &held, 0), 0);

  assert_int_equal(
      cq_revise(l->composer, &l->request, &original, CQ_REVISE_TO_FIT, 10 * BAR, &l->phrase),
      CQ_OK);
  assert_int_equal(wrong_halves(l, &held, 0), 4);
  assert_int_equal(wrong_halves(l, &sheet, 0), 12);
  const unsigned scale = cq_chord_scale(held.chords->chord, cq_key_numbered(0));
  for (const cq_heard* heard = l->phrase.notes; heard < l->phrase.notes + l->phrase.count;
       ++heard) {
    assert_true(heard->note.onset < 10 * BAR || cq_has_class(scale, heard->note.pitch));
  }
  lesson_free(l);
  sheet_free(&held);
  sheet_free(&sheet);
}

TEST(a_riff_keeps_its_figure_and_its_range_and_moves_with_typed_chords)
{
#define RIFF "E1*0.75 E1*0.75 E2/2 D2/2 E2/2 B1/2 G1/2 |"
  lesson* l = lesson_new(RIFF RIFF RIFF RIFF, common);
  ask_to_continue(l, 4, 4);
  const cq_chord_span typed = {6 * BAR, 8 * BAR, cq_chord_of(9, CQ_CHORD_MIN7)};
  l->request.chords = &typed;
  l->request.chord_count = 1;
  const cq_phrase* phrase = lesson_compose(l, 0);
  assert_int_equal(phrase->count, l->count);
  for (size_t i = 0; i < phrase->count; ++i) {
    assert_int_equal(phrase->notes[i].note.onset, l->played[i].onset + 4 * BAR);
    assert_int_equal(phrase->notes[i].note.pitch, l->played[i].pitch + (2 * i < l->count ? 0 : 5));
  }
  lesson_free(l);
}

TEST(a_groove_is_whole_although_its_last_note_was_yet_to_come)
{
  lesson* l = lesson_new(RIFF RIFF RIFF RIFF, common);
  const size_t whole = l->count--;
  ask_to_continue(l, 4, 4);
  for (uint64_t seed = 0; seed < 4; ++seed) {
    assert_int_equal(lesson_compose(l, seed)->count, whole);
  }
  lesson_free(l);
}

TEST(changes_vary_some_chords_or_go_away_and_lead_back)
{
  chord_sheet sheet = sheet_typed(POP, common);
  for (uint64_t seed = 0; seed < 6; ++seed) {
    lesson* l = having_played(&sheet, 8);
    l->request.lasting_seed = seed;
    l->request.steering.changes = CQ_CHANGES_VARY;
    assert_int_equal(lesson_compose(l, seed)->notes->note.pitch % 12, 0);
    assert_in_range(wrong_halves(l, &sheet, 0), 3, 8);

    l->request.steering.changes = CQ_CHANGES_NEW_SECTION;
    int bass = 0;
    assert_int_not_equal(lesson_compose(l, seed)->notes->note.pitch % 12, 0);
    assert_true(wrong_halves(l, &sheet, 0) >= 8);
    classes_under_tune(&l->phrase, 15 * BAR, &bass);
    assert_int_equal(bass % 12, 7);
    go_on(l);
    lesson_compose(l, seed);
    assert_int_equal(wrong_halves(l, &sheet, 0), 0);
    lesson_free(l);
  }
  sheet_free(&sheet);
}

TEST(a_remembered_song_goes_on_with_its_chords_and_its_tune_only_at_high_fidelity)
{
  chord_sheet sheet = sheet_typed(VERSE CHORUS, common);
  lesson* song = having_played(&sheet, 16);
  cq_model* memory = cq_model_new();
  learn_piece(memory, song->context, song->count);
  lesson* l = lesson_new("", common);
  play_bars(l, &sheet, 4, 8, 0);
  ask_to_continue(l, 8, 4);
  l->request.layers.memory = memory;
  lesson_compose(l, 0);
  assert_int_equal(wrong_halves(l, &sheet, 0), 0);
  assert_true(tune_restated(l, song->context, song->count, 16) < 0.6);
  l->request.steering.fidelity = 1;
  lesson_compose(l, 0);
  assert_true(tune_restated(l, song->context, song->count, 16) > 0.9);
  cq_model_free(memory);
  lesson_free(l);
  lesson_free(song);
  sheet_free(&sheet);
}

static lesson* with_a_bass_player(const chord_sheet* sheet, int from, int until)
{
  lesson* l = lesson_new("", common);
  play_bars(l, sheet, from, until, 0);
  for (size_t i = 0; i < l->count; ++i) {
    l->played[i].channel = l->played[i].pitch < 48;
  }
  ask_to_continue(l, until, 4);
  return l;
}

TEST(the_parts_of_a_remembered_song_keep_their_channels)
{
  chord_sheet sheet = sheet_typed(VERSE CHORUS, common);
  lesson* song = with_a_bass_player(&sheet, 0, 16);
  cq_model* memory = cq_model_new();
  learn_piece(memory, song->context, song->count);
  lesson* l = with_a_bass_player(&sheet, 4, 8);
  l->request.layers.memory = memory;
  lesson_compose(l, 0);
  assert_int_equal(wrong_halves(l, &sheet, 0), 0);
  for (size_t i = 0; i < l->phrase.count; ++i) {
    assert_int_equal(l->phrase.notes[i].note.channel, l->phrase.notes[i].role == CQ_ROLE_BASS);
  }
  cq_model_free(memory);
  lesson_free(l);
  lesson_free(song);
  sheet_free(&sheet);
}

// Asks for four bars in the middle of the music, with or without what was there.
static void open_gap(lesson* l, int bar, bool varies)
{
  size_t before = 0;
  size_t after = 0;
  for (size_t i = 0; i < l->count; ++i) {
    before += l->played[i].onset < (cq_ticks)bar * BAR;
    after += l->played[i].onset < (cq_ticks)(bar + 4) * BAR;
  }
  ask_to_continue(l, bar, 4);
  l->request.ending = CQ_ENDING_CLOSED;
  l->request.context_count = before;
  l->request.varies = varies;
  l->request.ahead = l->context + (varies ? before : after);
  l->request.ahead_count = l->count - (varies ? before : after);
}

TEST(a_gap_is_filled_from_what_comes_only_later_in_the_song)
{
  chord_sheet sheet = sheet_typed(VERSE CHORUS, common);
  lesson* l = having_played(&sheet, 32);
  open_gap(l, 10, false);
  for (uint64_t seed = 0; seed < 4; ++seed) {
    lesson_compose(l, seed);
    assert_int_equal(wrong_halves(l, &sheet, 0), 0);
  }
  lesson_free(l);
  sheet_free(&sheet);
}

TEST(a_variation_keeps_the_chords_and_departs_as_far_as_fidelity_lets_it)
{
  chord_sheet sheet = sheet_typed(VERSE CHORUS, common);
  lesson* l = having_played(&sheet, 16);
  open_gap(l, 8, true);
  double restated[3] = {0};
  for (uint64_t i = 0; i < 18; ++i) {
    l->request.steering.fidelity = (float)(i % 3) - 1;
    lesson_compose(l, i / 3);
    assert_int_equal(wrong_halves(l, &sheet, 0), 0);
    restated[i % 3] += tune_restated(l, l->context, l->count, 16) / 6;
  }
  assert_true(restated[0] < restated[1] && restated[1] + 0.15 < restated[2] && restated[2] < 0.95);
  lesson_free(l);
  sheet_free(&sheet);
}

TEST(a_variation_of_a_riff_is_not_the_riff)
{
  lesson* l = lesson_new(RIFF RIFF RIFF RIFF RIFF RIFF RIFF RIFF, common);
  open_gap(l, 4, true);
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    const double shared =
        shared_notes(l->request.ahead, l->request.ahead_count, phrase->notes, phrase->count, 0);
    assert_true(shared > 0.4 && shared < 1);
  }
  lesson_free(l);
}

TEST(a_gesture_past_the_end_lengthens_the_answer_and_is_followed_to_the_last_note)
{
  lesson* l = lesson_new(QUESTION, common);
  l->request.steering.gesture_length = 7 * BAR;
  for (int i = 0; i < CQ_GESTURE_POINTS; ++i) {
    l->request.steering.gesture.pitches[i] = (uint8_t)(64 + i * 20 / (CQ_GESTURE_POINTS - 1));
  }
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    assert_int_equal(phrase->end, 11 * BAR);
    assert_in_range(phrase->notes[0].note.pitch, 61, 67);
    assert_in_range(phrase->notes[phrase->count - 1].note.pitch, 80, 86);
  }
  lesson_free(l);
}

TEST(drums_keep_ghost_notes_on_their_drum_and_end_with_the_players_fill)
{
  lesson* l = lesson_new("", common);
  lesson_add(l, GROOVE GROOVE FILL GROOVE GROOVE GROOVE GROOVE GROOVE, CQ_DRUM_CHANNEL);
  for (cq_note* note = l->played; note < l->played + l->count; ++note) {
    note->velocity = note->pitch == 38 && note->in_bar % BEAT ? 25 : 100;
  }
  ask_to_continue(l, 8, 8);
  for (uint64_t seed = 0; seed < 6; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    int ghosts = 0;
    unsigned toms = 0;
    for (const cq_heard* heard = phrase->notes; heard < phrase->notes + phrase->count; ++heard) {
      ghosts += heard->note.velocity < 50;
      assert_true(heard->note.velocity > 50 || heard->note.pitch == 38);
      toms |= heard->note.onset >= 16 * BAR - BAR / 2 ? 1U << (heard->note.pitch - 36U) : 0;
    }
    assert_true(ghosts >= 6);
    assert_int_equal(toms, 1U << 14U | 1U << 11U | 1U << 7U | 1U << 5U);
  }
  lesson_free(l);
}

TEST(bars_of_rest_count_in_a_remembered_song_that_goes_round)
{
  chord_sheet sheet = sheet_typed("C | G | C | G |" VERSE, common);
  lesson* song = having_played(&sheet, 12);
  cq_model* memory = cq_model_new();
  learn_piece(memory, song->context, song->count);
  lesson* l = having_played(&sheet, 4);
  for (int bar = 4; bar < 7; ++bar) {
    ask_to_continue(l, bar, 4);
    l->request.layers.memory = memory;
    lesson_compose(l, 0);
    assert_int_equal(wrong_halves(l, &sheet, 0), 0);
  }
  cq_model_free(memory);
  lesson_free(l);
  lesson_free(song);
  sheet_free(&sheet);
}

TEST(a_riff_of_two_bars_keeps_them_in_order)
{
#define PAIR RIFF "E1*0.75 E1*0.75 E2/2 D2/2 B1/4 A1/4 G1/2 D2/2 |"
  lesson* l = lesson_new(PAIR PAIR PAIR PAIR, common);
  ask_to_continue(l, 8, 8);
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    for (size_t i = 0; i < phrase->count; ++i) {
      const cq_note* note = &phrase->notes[i].note;
      if (note->in_bar == BAR - BEAT / 2) {
        assert_int_equal(note->pitch, note->onset / BAR % 2 ? 38 : 31);
      }
    }
    go_on(l);
  }
  lesson_free(l);
}

TEST(a_broken_triad_gains_the_seventh_or_the_colours_of_a_given_chord)
{
  static const char* const given[] = {"A7 |", "Dm7 |", "Ebmaj7 |", "F6 |"};
  lesson* l = lesson_new(QUESTION, common);
#define SPREAD "C3/2 G3/2 C4/2 E4/2 C4/2 G3/2 C4/2 G3/2 |"
  lesson_add(l, SPREAD SPREAD SPREAD SPREAD, 0);
  ask_to_continue(l, 4, 4);
  for (size_t i = 0; i < CQ_COUNT(given); ++i) {
    chord_sheet held = sheet_typed(given[i], common);
    l->request.steering.chord = held.chords->chord;
    lesson_compose(l, i);
    int lowest = 0;
    assert_int_equal(classes_under_tune(&l->phrase, 4 * BAR, &lowest),
                     cq_chord_tones(held.chords->chord));
    sheet_free(&held);
  }
  lesson_free(l);
}

TEST(the_players_tune_never_comes_back_whole_over_chords_that_go_round)
{
  static cq_phrase whole;
  chord_sheet sheet = sheet_typed(VERSE, common);
  lesson* l = having_played(&sheet, 16);
  for (uint64_t seed = 0; seed < 8; ++seed) {
    whole = *lesson_compose(l, seed);
    int running = 0;
    for (size_t i = 0; i < whole.count;) {
      const cq_ticks bar = whole.notes[i].note.onset / BAR;
      for (l->phrase.count = 0; i < whole.count && whole.notes[i].note.onset / BAR == bar; ++i) {
        l->phrase.notes[l->phrase.count++] = whole.notes[i];
      }
      running = tune_restated(l, l->context, l->count, 8) == 1 ? running + 1 : 0;
      assert_true(running < 4);
    }
  }
  lesson_free(l);
  sheet_free(&sheet);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_loop_keeps_its_chords_and_its_groove_however_long_it_runs),
      cmocka_unit_test(thirty_two_bars_state_vary_build_and_return),
      cmocka_unit_test(an_answer_comes_in_at_its_place_in_a_blues_and_does_not_close),
      cmocka_unit_test(a_section_that_comes_back_a_tone_higher_goes_on_there),
      cmocka_unit_test(it_closes_on_the_tonic_when_it_is_asked_to),
      cmocka_unit_test(a_held_chord_governs_every_voice_of_a_new_phrase_or_one_that_sounds),
      cmocka_unit_test(a_riff_keeps_its_figure_and_its_range_and_moves_with_typed_chords),
      cmocka_unit_test(a_groove_is_whole_although_its_last_note_was_yet_to_come),
      cmocka_unit_test(a_variation_of_a_riff_is_not_the_riff),
      cmocka_unit_test(changes_vary_some_chords_or_go_away_and_lead_back),
      cmocka_unit_test(
          a_remembered_song_goes_on_with_its_chords_and_its_tune_only_at_high_fidelity),
      cmocka_unit_test(the_parts_of_a_remembered_song_keep_their_channels),
      cmocka_unit_test(a_gap_is_filled_from_what_comes_only_later_in_the_song),
      cmocka_unit_test(a_variation_keeps_the_chords_and_departs_as_far_as_fidelity_lets_it),
      cmocka_unit_test(
          a_gesture_past_the_end_lengthens_the_answer_and_is_followed_to_the_last_note),
      cmocka_unit_test(drums_keep_ghost_notes_on_their_drum_and_end_with_the_players_fill),
      cmocka_unit_test(bars_of_rest_count_in_a_remembered_song_that_goes_round),
      cmocka_unit_test(a_riff_of_two_bars_keeps_them_in_order),
      cmocka_unit_test(a_broken_triad_gains_the_seventh_or_the_colours_of_a_given_chord),
      cmocka_unit_test(the_players_tune_never_comes_back_whole_over_chords_that_go_round),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
