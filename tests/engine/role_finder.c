#include "consequent/base.h"
#include "tests/support/listening.h"
#include "tests/support/test.h"

// The parts are told apart by velocities that differ too little to be a cue.
enum {
  TUNE = 80,
  BASS,
  CHORDS,
};

static const char* const tune = "E5/2 D5/2 C5 D5/2 E5/2 G5 | D5*1.5 C5/2 B4*2 | "
                                "C5/2 B4/2 A4 B4/2 C5/2 E5 | A4*1.5 G4/2 F4 r";
static const char* const low_tune = "E4/2 D4/2 C4 D4/2 E4/2 G3 | B3*1.5 A3/2 G3*2 | "
                                    "C4/2 B3/2 A3 B3/2 C4/2 E4 | A3*1.5 G3/2 F3 r";
static const char* const roots = "C2*4 | G2*4 | A2*4 | F2*4";
static const char* const walking = "C2 E2 G2 F#2 | G2 B2 A2 G#2 | A2 G2 E2 C2 | F2 A2 G2 D2";
static const char* const funk = "E2/2 r/4 E2/4 r/2 E3/4 r/4 D3/4 B2/4 r/4 A2/4 G2/2 F#2/2 | "
                                "E2/2 r/4 E2/4 G2/2 A2/4 r/4 r/2 A#2/4 B2/4 D2/2 D#2/2";
static const char* const blocks = "E3+G3+C4*4 | D3+G3+B3*4 | E3+A3+C4*4 | F3+A3+C4*4";
static const char* const high_chords =
    "G4+C5+E5 G4+C5+E5 G4+C5+E5 G4+C5+E5 | G4+B4+D5 G4+B4+D5 G4+B4+D5 G4+B4+D5 | "
    "A4+C5+E5 A4+C5+E5 A4+C5+E5 A4+C5+E5 | A4+C5+F5 A4+C5+F5 A4+C5+F5 A4+C5+F5";
static const char* const arpeggiator =
    "C4/4 E4/4 G4/4 C5/4 C4/4 E4/4 G4/4 C5/4 C4/4 E4/4 G4/4 C5/4 C4/4 E4/4 G4/4 C5/4 | "
    "A3/4 C4/4 E4/4 A4/4 A3/4 C4/4 E4/4 A4/4 A3/4 C4/4 E4/4 A4/4 A3/4 C4/4 E4/4 A4/4";
static const char* const broken_chords =
    "C3/2 G3/2 C4/2 G3/2 E4/2 G3/2 C4/2 G3/2 | G2/2 D3/2 G3/2 D3/2 B3/2 D3/2 G3/2 D3/2 | "
    "A2/2 E3/2 A3/2 E3/2 C4/2 E3/2 A3/2 E3/2 | F2/2 C3/2 F3/2 C3/2 A3/2 C3/2 F3/2 C3/2";

static music piece;

// Adds a part that is played twice. The bar lines in it are only for the reader.
static void add(uint8_t part, uint8_t channel, const char* bars)
{
  char text[1024];
  size_t size = 0;
  for (int time = 0; time < 2; ++time) {
    for (const char* letter = bars; *letter; ++letter) {
      letter += *letter == '|' ? 2 : 0;
      text[size++] = *letter;
    }
    text[size++] = ' ';
  }
  text[size - 1] = '\0';
  music_add(&piece, part, channel, text);
}

static void hear(const char* melody, const char* bass, const char* chords)
{
  const char* const parts[] = {melody, bass, chords};
  piece.count = 0;
  for (size_t i = 0; i < CQ_COUNT(parts); ++i) {
    if (parts[i]) {
      add((uint8_t)(TUNE + i), 0, parts[i]);
    }
  }
  music_hear(&piece, NULL);
}

// The percentage of a part's notes that have a role.
static int percent(uint8_t part, cq_role role)
{
  int notes = 0;
  int with_role = 0;
  for (size_t i = 0; i < piece.count; ++i) {
    notes += piece.heard[i].note.velocity == part;
    with_role += piece.heard[i].note.velocity == part && piece.heard[i].role == role;
  }
  return notes ? 100 * with_role / notes : -1;
}

TEST(a_tune_alone_is_the_melody_high_or_low)
{
  hear(tune, NULL, NULL);
  assert_int_equal(percent(TUNE, CQ_ROLE_MELODY), 100);
  hear(low_tune, NULL, NULL);
  assert_int_equal(percent(TUNE, CQ_ROLE_MELODY), 100);
}

TEST(a_tune_a_bass_and_chords_each_get_their_role)
{
  const char* const basses[] = {roots, walking};
  for (size_t i = 0; i < CQ_COUNT(basses); ++i) {
    hear(tune, basses[i], blocks);
    assert_int_equal(percent(TUNE, CQ_ROLE_MELODY), 100);
    assert_int_equal(percent(BASS, CQ_ROLE_BASS), 100);
    assert_int_equal(percent(CHORDS, CQ_ROLE_ACCOMPANIMENT), 100);
  }
}

TEST(a_broken_chord_has_its_bass_on_the_bar_line)
{
  hear(tune, NULL, broken_chords);
  assert_int_equal(percent(TUNE, CQ_ROLE_MELODY), 100);
  for (const cq_heard* heard = piece.heard; heard < piece.heard + piece.count; ++heard) {
    if (heard->note.velocity == CHORDS) {
      assert_int_equal(heard->role, heard->note.in_bar ? CQ_ROLE_ACCOMPANIMENT : CQ_ROLE_BASS);
    }
  }
}

TEST(a_tune_is_found_under_its_chords)
{
  hear(low_tune, roots, high_chords);
  assert_in_range(percent(TUNE, CQ_ROLE_MELODY), 90, 100);
  assert_in_range(percent(CHORDS, CQ_ROLE_ACCOMPANIMENT), 95, 100);
}

TEST(a_bass_line_or_an_arpeggiator_alone_is_no_tune)
{
  hear(NULL, walking, NULL);
  assert_int_equal(percent(BASS, CQ_ROLE_BASS), 100);
  hear(NULL, funk, NULL);
  assert_int_equal(percent(BASS, CQ_ROLE_BASS), 100);
  hear(NULL, NULL, arpeggiator);
  assert_int_equal(percent(CHORDS, CQ_ROLE_ACCOMPANIMENT), 100);
}

TEST(drums_leave_the_other_roles_as_they_are)
{
  piece.count = 0;
  add(TUNE, 0, tune);
  add(CHORDS, CQ_DRUM_CHANNEL, "C2 D2 C2 D2 | C2 D2 C2 D2 | C2 D2 C2 D2 | C2 D2 C2 D2");
  music_hear(&piece, NULL);
  assert_int_equal(percent(TUNE, CQ_ROLE_MELODY), 100);
  assert_int_equal(percent(CHORDS, CQ_ROLE_DRUMS), 100);
}

TEST(of_notes_that_are_struck_together_one_at_most_is_melody_and_one_bass)
{
  cq_random random = {1};
  piece.count = 0;
  for (cq_ticks onset = 0; piece.count + 64 < MOST_NOTES; onset += CQ_QUARTER / 2) {
    const size_t apart = onset % (20 * CQ_QUARTER) ? 40 : 2;
    for (size_t pitch = 21; pitch < 109; pitch += 1 + cq_random_below(&random, apart)) {
      piece.notes[piece.count++] =
          (cq_note){.onset = onset,
                    .length = CQ_QUARTER / 4 + (int32_t)cq_random_below(&random, CQ_QUARTER),
                    .tempo = CQ_DEFAULT_TEMPO,
                    .metre = {4, 4},
                    .in_bar = (int32_t)(onset % (4 * CQ_QUARTER)),
                    .pitch = (uint8_t)pitch,
                    .velocity = (uint8_t)(1 + cq_random_below(&random, 127))};
    }
  }
  music_hear(&piece, NULL);
  for (size_t i = 0; i < piece.count; ++i) {
    const cq_heard* heard = &piece.heard[i];
    assert_in_range(heard->role, CQ_ROLE_MELODY, CQ_ROLE_ACCOMPANIMENT);
    for (size_t j = i + 1; j < piece.count && piece.notes[j].onset == heard->note.onset; ++j) {
      assert_true(heard->role == CQ_ROLE_ACCOMPANIMENT || heard->role != piece.heard[j].role);
    }
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_tune_alone_is_the_melody_high_or_low),
      cmocka_unit_test(a_tune_a_bass_and_chords_each_get_their_role),
      cmocka_unit_test(a_broken_chord_has_its_bass_on_the_bar_line),
      cmocka_unit_test(a_tune_is_found_under_its_chords),
      cmocka_unit_test(a_bass_line_or_an_arpeggiator_alone_is_no_tune),
      cmocka_unit_test(drums_leave_the_other_roles_as_they_are),
      cmocka_unit_test(of_notes_that_are_struck_together_one_at_most_is_melody_and_one_bass),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
