#include "perception/key/key_finder.h"
#include "consequent/base.h"
#include "perception/key/main_key.h"
#include "tests/support/hearing.h"
#include "tests/support/melody.h"
#include "tests/support/mozart.h"
#include "tests/support/rendition.h"
#include "tests/support/stray_notes.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum {
  MOST = 600
};

typedef struct {
  cq_heard notes[MOST];
  size_t count;
  cq_key main_key;
} piece;

#define IN_C "C4 E4 G4 E4 F4 D4 B3 G3 C4 D4 E4 F4 G4 B3 C4*2 "
#define IN_E "E4 G#4 B4 G#4 A4 F#4 D#4 B3 E4 F#4 G#4 A4 B4 D#4 E4*2 "
#define IN_G "G4 B4 D5 B4 C5 A4 F#4 D4 G4 A4 B4 C5 D5 F#4 G4*2 "

static piece typed(const char* text)
{
  cq_note notes[MOST];
  piece result = {.count = melody_read(text, (cq_metre){4, 4}, notes, MOST)};
  for (size_t i = 0; i < result.count; ++i) {
    result.notes[i] = (cq_heard){.note = notes[i], .voice_start = i == 0};
  }
  return result;
}

static piece found_in(piece music)
{
  cq_key_finder finder = {0};
  size_t out = 0;
  for (size_t i = 0; i < music.count; ++i) {
    const cq_note note = music.notes[i].note;
    cq_key_finder_hear(&finder, &music.notes[i]);
    while (cq_heard_queue_next(&finder.queue, &music.notes[out])) {
      ++out;
    }
    const double waited =
        (double)(note.onset - music.notes[out].note.onset) * cq_seconds_per_tick(note.tempo);
    assert_true(waited < (out == 0 && music.notes[0].role != CQ_ROLE_MELODY ? 7 : 3));
  }
  cq_key_finder_flush(&finder);
  while (cq_heard_queue_next(&finder.queue, &music.notes[out])) {
    ++out;
  }
  assert_int_equal(out, music.count);
  music.main_key = cq_main_key(music.notes, music.count);
  return music;
}

static cq_key last_key(const char* text)
{
  const piece music = found_in(typed(text));
  return music.notes[music.count - 1].key;
}

static void assert_key(cq_key key, const char* expected)
{
  char name[CQ_KEY_NAME_SIZE];
  assert_string_equal(cq_key_name(key, name), expected);
}

static void assert_scale(cq_key key, const char* expected)
{
  const piece scale = typed(expected);
  unsigned set = 0;
  for (size_t i = 0; i < scale.count; ++i) {
    set |= 1U << (scale.notes[i].note.pitch % 12U);
  }
  assert_int_equal(key.scale, set);
}

TEST(mozart_40_is_in_g_minor_with_its_leading_note)
{
  const piece music = found_in(typed(MOZART_40));
  assert_key(music.main_key, "G:minor");
  assert_key(music.notes[music.count - 1].key, "G:minor");
  assert_int_equal(music.main_key.mode, CQ_AEOLIAN);
  assert_scale(music.notes[music.count - 1].key, "G4 A4 Bb4 C5 D5 Eb5 F5 F#5");
}

TEST(a_first_phrase_is_enough_in_any_transposition)
{
  static const struct {
    const char* text;
    int tonic;
    bool minor;
  } phrases[] = {
      {"C4 C4 G4 G4 A4 A4 G4*2", 0, false},
      {"E4 E4 F4 G4 G4 F4 E4 D4 C4 C4 D4 E4", 0, false},
      {"E4 D4 C4 D4 E4 E4 E4*2", 0, false},
      {"r*3 G3 C4*1.5 C4/2 C4 E4 D4*1.5 C4/2 D4", 0, false},
      {"C4 D4 E4 F4 G4*2 G4*2", 0, false},
      {"A3 B3 C4 D4 E4*2 C4 B3 A3*4", 9, true},
      {"r*3 E4 A4 B4 C5 B4 A4 G#4 A4*2", 9, true},
      {"E5 B4/2 C5/2 D5 C5/2 B4/2 A4 A4/2 C5/2 E5", 9, true},
  };
  for (size_t i = 0; i < 12 * CQ_COUNT(phrases); ++i) {
    piece music = typed(phrases[i / 12].text);
    for (size_t n = 0; n < music.count; ++n) {
      music.notes[n].note.pitch += (uint8_t)(i % 12);
    }
    const cq_key key = found_in(music).notes[music.count - 1].key;
    assert_int_equal(key.tonic, (phrases[i / 12].tonic + (int)(i % 12)) % 12);
    assert_int_equal(key.minor, phrases[i / 12].minor);
  }
}

TEST(a_half_cadence_is_no_modulation)
{
  const cq_key key =
      last_key("G4 A4/2 B4/2 D5 B4 C5 B4/2 A4/2 F#4 D4 E4 G4/2 F#4/2 G4 B4 A4 F#4 D4*2");
  assert_key(key, "G:major");
  assert_scale(key, "G4 A4 B4 C5 D5 E5 F#5");
}

TEST(a_modulation_is_followed_with_one_change)
{
  static const char* const texts[][2] = {{IN_C IN_C IN_E IN_E, "E:major"},
                                         {IN_C IN_C IN_G IN_G, "G:major"}};
  for (size_t i = 0; i < CQ_COUNT(texts); ++i) {
    const piece music = found_in(typed(texts[i][0]));
    size_t change = 0;
    while (change < music.count && music.notes[change].key.tonic == 0) {
      assert_key(music.notes[change++].key, "C:major");
    }
    assert_in_range(change, 29, 44); // Within the new key's first phrase
    for (; change < music.count; ++change) {
      assert_key(music.notes[change].key, texts[i][1]);
    }
  }
  assert_scale(last_key(IN_C IN_C IN_G IN_G), "G4 A4 B4 C5 D5 E5 F#5");
}

TEST(a_chromatic_neighbour_changes_neither_key_nor_scale)
{
  const piece music = found_in(typed(IN_C "G4 F#4 G4 E4 " IN_C));
  for (size_t i = 0; i < music.count; ++i) {
    assert_key(music.notes[i].key, "C:major");
    assert_scale(music.notes[i].key, "C4 D4 E4 F4 G4 A4 B4");
  }
}

TEST(a_phrase_after_a_pause_may_be_in_a_new_key)
{
  assert_key(last_key(IN_C IN_C "r*8 D4 E4 F#4 G4 A4*2 F#4 D4"), "D:major");
  assert_key(last_key(IN_C IN_C "r*8 G4 A4 G4 E4 D4*2 G4*2"), "C:major");
}

TEST(the_main_key_outlasts_an_episode_and_a_picardy_third)
{
  assert_key(found_in(typed(IN_C IN_G IN_G IN_C)).main_key, "C:major");
  assert_key(found_in(typed("A2+C4+E4 D3+D4+F4 E3+B3+G#4 A2+C4+A4 F3+C4+A4 D3+B3+F4 E3+C4+E4 "
                            "E3+B3+G#4 A2+C#4+A4*4"))
                 .main_key,
             "A:minor");
}

TEST(a_chromatic_passage_has_little_confidence_and_twelve_notes)
{
  const cq_key key = last_key("C4 C#4 D4 Eb4 E4 F4 F#4 G4 Ab4 A4 Bb4 B4 C5");
  assert_true(key.confidence < 0.2F);
  assert_int_equal(key.scale, 0xFFF);
  assert_true(last_key(IN_C).confidence > 0.7F);
}

TEST(gapped_scales_keep_their_gaps)
{
  assert_scale(last_key("C4 D4 E4 G4 A4 G4 E4 D4 C4 A3 G3 A3 C4*4"), "C4 D4 E4 G4 A4");
  assert_scale(last_key("E4 F4 A4 B4 C5 B4 A4 F4 E4 F4 A4 F4 E4*4"), "E4 F4 A4 B4 C5");
  assert_scale(last_key("A3 C4 D4 Eb4 E4 G4 A4*2 A4 G4 E4 Eb4 D4 C4 A3*2 A3 C4 D4 Eb4 E4 G4 E4 D4 "
                        "C4 A3 G3 C4 A3*4"),
               "A3 C4 D4 Eb4 E4 G4");
  assert_scale(last_key("C4 D4 E4 F4 G4 F4 E4 D4 C4 E4 G4 E4 C4*4"), "C4 D4 E4 F4 G4 A4 B4");
}

TEST(church_modes_are_named)
{
  const cq_key dorian =
      last_key("D4*2 A4 A4 A4 E4 F4 E4 D4*3 A4 C5 D5 C5 A4 B4 G4 A4*2 D4 F4 E4 C4 D4*4");
  assert_key(dorian, "D:minor");
  assert_int_equal(dorian.mode, CQ_DORIAN);
  const cq_key mixolydian =
      last_key("G4*2 B4 D5 G4*2 F4 F4 G4 B4 D5 B4 G4 F4 G4*2 D4 G4 B4 A4 G4*4");
  assert_key(mixolydian, "G:major");
  assert_int_equal(mixolydian.mode, CQ_MIXOLYDIAN);
}

// Plays some bars of a loop, round and round, to the whole listener.
static piece heard_loop(const char* chords, size_t bars, rendition_texture texture)
{
  chord_sheet once = sheet_typed(chords, (cq_metre){4, 4});
  chord_sheet sheet = sheet_repeated(&once, 4);
  sheet.count = bars;
  const rendition played = rendition_play(&sheet, texture, false, 1);
  piece music = {.count = played.count};
  assert_in_range(played.count, 1, MOST - 1);
  hear_notes(played.notes, played.count, music.notes);
  free(played.notes);
  sheet_free(&sheet);
  sheet_free(&once);
  return found_in(music);
}

static void assert_loop_key(const char* chords, size_t bars, const char* expected)
{
  for (rendition_texture texture = TEXTURE_BLOCK; texture <= TEXTURE_COMPING; ++texture) {
    const piece music = heard_loop(chords, bars, texture);
    assert_key(music.main_key, expected);
    for (size_t i = 0; i < music.count; ++i) {
      assert_key(music.notes[i].key, expected);
    }
  }
}

TEST(a_loop_has_one_key_on_whichever_chord_it_stops)
{
  for (size_t bars = 8; bars < 12; ++bars) {
    assert_loop_key("C G Am F", bars, "C:major");
    assert_loop_key("G Em C D", bars, "G:major");
    assert_loop_key("Fm7 Bb7 Ebmaj7 C7", bars, "Eb:major");
    assert_loop_key("Dm C Bb A", bars, "D:minor");
  }
}

TEST(a_blues_is_in_its_tonic)
{
  assert_loop_key("A7 A7 A7 A7 D7 D7 A7 A7 E7 D7 A7 E7", 18, "A:major");
  assert_loop_key("F7 Bb7 F7 F7 Bb7 Bb7 F7 D7 Gm7 C7 F7 C7", 17, "F:major");
  assert_loop_key("Gm7 Cm7 Gm7 Gm7 Cm7 Cm7 Gm7 Gm7 Eb7 D7 Gm7 D7", 18, "G:minor");
}

TEST(drums_have_no_key_and_disturb_none)
{
  const piece alone = found_in(typed(IN_E IN_G));
  piece band = {.count = 2 * alone.count};
  for (size_t i = 0; i < alone.count; ++i) {
    band.notes[2 * i] = band.notes[2 * i + 1] = alone.notes[i];
    cq_note_set_gm_channel(&band.notes[2 * i + 1].note, CQ_DRUM_CHANNEL);
    band.notes[2 * i + 1].note.pitch = 82;
    band.notes[2 * i + 1].voice = 1;
  }
  band = found_in(band);
  for (size_t i = 0; i < alone.count; ++i) {
    assert_int_equal(band.notes[2 * i].key.tonic, alone.notes[i].key.tonic);
    assert_int_equal(band.notes[2 * i].key.scale, alone.notes[i].key.scale);
    assert_true(band.notes[2 * i + 1].key.confidence == 0);
  }
  assert_true(found_in((piece){.notes = {band.notes[1]}, .count = 1}).main_key.confidence == 0);
}

TEST(any_notes_come_out_in_order_with_a_sound_key)
{
  for (uint64_t seed = 0; seed < 40; ++seed) {
    piece music = {.count = MOST - 1};
    stray_notes(seed, music.notes, music.count);
    music = found_in(music);
    cq_key_belief belief;
    cq_key_belief_init(&belief);
    for (size_t i = 0; i < music.count; ++i) {
      const cq_key key = music.notes[i].key;
      assert_int_equal(music.notes[i].tag, i);
      assert_true(key.confidence >= 0 && key.confidence <= 1 && cq_key_holds(key, key.tonic));
      assert_in_range(__builtin_popcount(key.scale), 5, 12);
      assert_int_equal(key.minor, cq_key_of_mode(key.tonic, (cq_church_mode)key.mode).minor);
      cq_key_belief_hear(&belief, &music.notes[i]);
    }
    float sum = 0;
    for (int key = 0; key < CQ_KEYS; ++key) {
      sum += belief.of[key];
    }
    assert_true(sum > 0.999F && sum < 1.001F);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(mozart_40_is_in_g_minor_with_its_leading_note),
      cmocka_unit_test(a_first_phrase_is_enough_in_any_transposition),
      cmocka_unit_test(a_half_cadence_is_no_modulation),
      cmocka_unit_test(a_modulation_is_followed_with_one_change),
      cmocka_unit_test(a_chromatic_neighbour_changes_neither_key_nor_scale),
      cmocka_unit_test(a_phrase_after_a_pause_may_be_in_a_new_key),
      cmocka_unit_test(the_main_key_outlasts_an_episode_and_a_picardy_third),
      cmocka_unit_test(a_chromatic_passage_has_little_confidence_and_twelve_notes),
      cmocka_unit_test(gapped_scales_keep_their_gaps),
      cmocka_unit_test(church_modes_are_named),
      cmocka_unit_test(a_loop_has_one_key_on_whichever_chord_it_stops),
      cmocka_unit_test(a_blues_is_in_its_tonic),
      cmocka_unit_test(drums_have_no_key_and_disturb_none),
      cmocka_unit_test(any_notes_come_out_in_order_with_a_sound_key),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
