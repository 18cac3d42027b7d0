#include "consequent/base.h"
#include "counterpoint/melody.h"
#include "midi/added_voices.h"
#include "music/sonority.h"
#include "tests/support/command.h"
#include "tests/support/smf_text.h"
#include "tests/support/test.h"

#include <string.h>

static cq_midi_file read_file(const char* path)
{
  cq_midi_file file;
  assert_null(cq_midi_file_read(path, &file));
  return file;
}

static size_t notes_on(const cq_midi_file* file, size_t track, cq_midi_note* notes)
{
  size_t count = 0;
  for (size_t i = 0; i < file->note_count; ++i) {
    if (file->notes[i].track == track) {
      notes[count++] = file->notes[i];
    }
  }
  return count;
}

TEST(a_cantus_firmus_gets_one_more_track_in_each_species)
{
  static const char* const kinds[] = {"first", "second", "third", "fourth", "fifth"};
  static const cq_ticks first_onsets[] = {0, 2, 0, 2, 2};
  cq_expect(0, "", "consequent accompany --as cantus-firmus --mode phrygian --bars 8 -o c.mid");
  for (size_t i = 0; i < 5; ++i) {
    const cq_outcome run = cq_shell("consequent accompany --as %s-species %s c.mid -o out.mid",
                                    kinds[i], i % 2 ? "--below" : "--above");
    assert_int_equal(run.status, 0);
    assert_string_equal(run.err, "");
    cq_midi_file file = read_file("out.mid");
    cq_midi_note cantus[8];
    cq_midi_note line[40];
    assert_int_equal(file.smf.track_count, 2);
    assert_int_equal(notes_on(&file, 0, cantus), 8);
    const size_t count = notes_on(&file, 1, line);
    assert_int_equal(line[0].onset, first_onsets[i] * CQ_QUARTER);
    assert_int_equal(line[count - 1].onset, cantus[7].onset);
    assert_int_equal(line[count - 1].pitch % 12, 4);
    assert_true(i % 2 ? line[1].pitch <= cantus[1].pitch : line[1].pitch >= cantus[0].pitch);
    for (size_t note = 1; note < count; ++note) {
      assert_int_equal(line[note - 1].onset + line[note - 1].length, line[note].onset);
    }
    assert_true(i != 3 || line[count - 3].length == 4 * CQ_QUARTER);
    cq_midi_file_free(&file);
  }
}

// On a flute, at 1 tick a quarter: E4 over C3, D4 and C4, with a drum.
#define DUET                                                                                       \
  "00 C0 49 00 90 30 40 00 90 40 40 00 99 50 40 01 80 40 40 00 90 3E 40 01 80 3E 40 00 90 3C 40 "  \
  "02 80 3C 40 00 80 30 40 00 89 50 40"

TEST(a_chorale_has_three_tracks_under_the_top_voice_on_its_instrument)
{
  cq_write_smf_text("in.mid", 0, 1, DUET);
  cq_expect(0, "", "consequent accompany --as chorale in.mid -o out.mid");
  cq_midi_file file = read_file("out.mid");
  assert_int_equal(file.smf.track_count, 4);
  int above = 60;
  for (size_t track = 1; track < 4; ++track) {
    cq_midi_note notes[6] = {0};
    const size_t count = notes_on(&file, track, notes);
    const cq_midi_note* last = &notes[count ? count - 1 : 0];
    assert_true(last->onset == 2 * CQ_QUARTER && last->length == 2 * CQ_QUARTER);
    assert_true(last->channel == track && last->pitch < above);
    assert_true(cq_sonority_member(0, above = last->pitch) != CQ_MEMBERS);
    cq_smf_track events = file.smf.tracks[track];
    cq_smf_event event;
    while (cq_smf_next(&events, &event) && event.status == CQ_SMF_META) {
    }
    assert_true(event.status == CQ_SMF_PROGRAM + track && event.data[0] == 0x49);
  }
  cq_midi_file_free(&file);
}

// C5 held for two bars over F minor, A flat and C major, a half note each and then a whole.
#define BORROWED_CHORDS                                                                            \
  "00 90 48 40 00 35 40 00 38 40 00 3C 40 02 35 00 00 38 00 00 3C 00 00 38 40 00 3C 40 00 3F 40 "  \
  "02 38 00 00 3C 00 00 3F 00 00 30 40 00 34 40 00 37 40 04 30 00 00 34 00 00 37 00 00 48 00"

// Each new note, for as long as it lasts, must have a pitch class that the first track sounds.
// Returns how many there are.
static size_t expect_doublings(const char* path)
{
  cq_midi_file file = read_file(path);
  size_t added = 0;
  for (const cq_midi_note* note = file.notes; note < file.notes + file.note_count; ++note) {
    added += note->track > 0;
    for (cq_ticks at = note->onset; at < note->onset + note->length; at += CQ_QUARTER / 2) {
      bool doubles = false;
      for (const cq_midi_note* own = file.notes; own < file.notes + file.note_count; ++own) {
        doubles |= !own->track && own->onset <= at && at < own->onset + own->length &&
                   own->pitch % 12 == note->pitch % 12;
      }
      assert_true(doubles);
    }
  }
  cq_midi_file_free(&file);
  return added;
}

TEST(a_chorale_keeps_to_the_chords_of_the_file_even_under_a_held_note)
{
  cq_write_smf_text("in.mid", 0, 1, BORROWED_CHORDS);
  cq_expect(0, "", "consequent accompany --as chorale in.mid -o out.mid");
  assert_int_equal(expect_doublings("out.mid"), 9);
  cq_expect(0, "", "consequent accompany --as chorale --seed 1 in.mid -o out.mid");
  assert_int_equal(expect_doublings("out.mid"), 9);
}

TEST(counterpoint_keeps_to_the_chords_of_the_file_where_the_rules_allow)
{
  // C5 E5 F5 E5 D5 C5, over C, C, F, A minor, G and C.
  cq_write_smf_text("in.mid", 0, 1,
                    "00 90 48 40 00 30 40 00 34 40 00 37 40 04 48 00 00 4C 40 04 4C 00 00 30 00 "
                    "00 34 00 00 37 00 00 4D 40 00 35 40 00 39 40 00 3C 40 04 4D 00 00 35 00 "
                    "00 4C 40 00 34 40 04 4C 00 00 34 00 00 39 00 00 3C 00 00 4A 40 00 37 40 "
                    "00 3B 40 04 4A 00 00 3B 00 00 48 40 00 30 40 04 48 00 00 30 00 00 37 00");
  for (int seed = 0; seed < 6; ++seed) {
    assert_int_equal(
        cq_shell("consequent accompany --as first-species --seed %d in.mid -o out.mid", seed)
            .status,
        0);
    assert_int_equal(expect_doublings("out.mid"), 6);
  }
}

TEST(under_any_playing_each_voice_of_a_chorale_sings_one_note_at_a_time)
{
  enum {
    NOTES = 60
  };
  for (uint64_t seed = 0; seed < 30; ++seed) {
    cq_random random = {seed};
    cq_midi_note notes[NOTES];
    cq_midi_timing timing = {.tempo = CQ_DEFAULT_TEMPO, .metre = {6, seed % 2 ? 4 : 8}};
    const cq_ticks grid = seed % 3 ? 1 : CQ_QUARTER / 2;
    cq_ticks onset = 0;
    for (size_t i = 0; i < NOTES; ++i) {
      onset += cq_floor_to((cq_ticks)cq_random_below(&random, i % 3 ? 60 : CQ_QUARTER), grid);
      notes[i] = (cq_midi_note){.onset = onset,
                                .length = 1 + (cq_ticks)cq_random_below(&random, 4 * CQ_QUARTER),
                                .pitch = (uint8_t)(30 + cq_random_below(&random, 60)),
                                .velocity = 80};
    }
    const cq_midi_file file = {
        .notes = notes, .note_count = NOTES, .timings = &timing, .timing_count = 1};
    cq_heard_piece piece;
    cq_melody melody;
    cq_parts parts;
    assert_null(cq_hear_piece(&file, &piece));
    assert_int_equal(cq_melody_find(&piece, &melody), CQ_OK);
    assert_int_equal(melody.count + melody.others.count, NOTES);
    assert_int_equal(cq_accompany_chorale(&piece, (cq_layers){0}, &seed, &parts), CQ_OK);
    cq_ticks free_from[CQ_LOWER_VOICES] = {0};
    for (const cq_part_note* part = parts.notes; part < parts.notes + parts.count; ++part) {
      assert_true(part->note.length > 0 && cq_note_start(&part->note) >= free_from[part->voice]);
      free_from[part->voice] = cq_note_end(&part->note);
    }
    assert_int_equal(free_from[CQ_BASS], cq_note_end(&melody.notes[melody.count - 1].note));
    free(parts.notes);
    cq_melody_free(&melody);
    free(piece.notes);
  }
}

TEST(a_seed_samples_the_same_chorale_each_time)
{
  cq_expect(0, "",
            "a='consequent accompany --as chorale' && $a --seed 1 \"$TUNE\" -o 1.mid && "
            "$a --seed 1 \"$TUNE\" -o again.mid && $a --seed 2 \"$TUNE\" -o 2.mid && "
            "cmp 1.mid again.mid && ! cmp -s 1.mid 2.mid");
}

TEST(a_line_with_no_legal_solution_gets_the_best_and_the_rule_is_named)
{
  cq_write_smf_text("in.mid", 0, 1, "00 90 3C 40 04 3C 00 00 43 40 04 43 00 00 3C 40 04 3C 00");
  const char* table = cq_expect(
      0, "breaks cadence at note 3",
      "consequent accompany --as first-species --explain in.mid -o o.mid && test -s o.mid");
  assert_non_null(strstr(table, "bar\teighth\tpitch\trule\tkind\tasks\n"));
  assert_non_null(strstr(table, "\tcadence\tstrict\tclose by contrary steps"));
}

TEST(a_preset_teaches_it_its_voices)
{
  cq_expect(
      0, "",
      "a='consequent accompany' && $a --as cantus-firmus -o c.mid && mkdir duets && "
      "for n in 1 2 3 4 5 6; do $a --as first-species --seed $n c.mid -o duets/$n.mid; done && "
      "consequent train duets -o duets.lv2 && "
      "$a --as first-species --learnt c.mid -o hymns.mid && "
      "$a --as first-species --preset duets.lv2 c.mid -o own.mid && ! cmp -s hymns.mid own.mid");
}

TEST(bad_input_and_bad_usage_are_told_apart)
{
  cq_write_smf_text("drums.mid", 0, 96, "00 99 24 40 60 24 00");
  cq_expect(1, "drums.mid: no pitched notes",
            "consequent accompany --as chorale drums.mid -o x.mid");
  cq_expect(1, "none.mid: No such file", "consequent accompany --as chorale none.mid -o x.mid");
  cq_expect(2, "--as takes", "consequent accompany --as sixth-species drums.mid -o x.mid");
  cq_expect(2, "needs --as", "consequent accompany drums.mid -o x.mid");
  cq_expect(2, "needs one MIDI file", "consequent accompany --as chorale -o x.mid");
  cq_expect(2, "for the species", "consequent accompany --as chorale --below drums.mid -o x.mid");
  cq_expect(2, "--bars takes", "consequent accompany --as cantus-firmus --bars 2 -o x.mid");
  cq_expect(0, "", "test ! -e x.mid");
}

// The pitch class of the lowest note that a track strikes at a time, or -1.
static int lowest_at(const cq_midi_file* file, size_t track, cq_ticks time)
{
  for (size_t i = 0; i < file->note_count; ++i) {
    if (file->notes[i].track == track && file->notes[i].onset == time) {
      return file->notes[i].pitch % 12;
    }
  }
  return -1;
}

// At 1 tick a quarter: a bar each of C, A flat, F and G major, under a held G or C.
#define FOUR_CHORDS                                                                                \
  "00 90 30 40 00 90 34 40 00 90 4F 40 04 80 30 40 00 80 34 40 00 80 4F 40 "                       \
  "00 90 2C 40 00 90 33 40 00 90 48 40 04 80 2C 40 00 80 33 40 00 80 48 40 "                       \
  "00 90 29 40 00 90 39 40 00 90 48 40 04 80 29 40 00 80 39 40 00 80 48 40 "                       \
  "00 90 2B 40 00 90 3B 40 00 90 4A 40 04 80 2B 40 00 80 3B 40 00 80 4A 40"

TEST(keys_bass_and_band_have_a_track_for_each_part_on_the_files_chords)
{
  static const char* const kinds[] = {"keys", "bass", "band", "band --style jazz"};
  static const int roots[] = {0, 8, 5, 7};
  cq_write_smf_text("in.mid", 0, 1, FOUR_CHORDS);
  for (size_t i = 0; i < CQ_COUNT(kinds); ++i) {
    assert_int_equal(cq_shell("consequent accompany --as %s in.mid -o out.mid", kinds[i]).status,
                     0);
    cq_midi_file file = read_file("out.mid");
    assert_int_equal(file.smf.track_count, i < 2 ? 2 : 4);
    for (cq_ticks bar = 0; bar < 4; ++bar) {
      assert_int_equal(lowest_at(&file, i < 2 ? 1 : 2, bar * 4 * CQ_QUARTER), roots[bar]);
    }
    for (size_t note = 0; note < file.note_count; ++note) {
      assert_int_equal(file.notes[note].channel == CQ_DRUM_CHANNEL, file.notes[note].track == 3);
    }
    cq_midi_file_free(&file);
  }
}

TEST(typed_chords_go_round_and_one_that_cannot_be_read_is_named)
{
  static const int basses[] = {4, 9, 4, 9};
  cq_write_smf_text("in.mid", 0, 1, FOUR_CHORDS);
  cq_expect(0, "", "consequent accompany --as bass --chords 'C/E | Am7' in.mid -o bass.mid");
  cq_expect(0, "", "consequent accompany --as chorale --chords 'Eb | Fm' in.mid -o chorale.mid");
  cq_midi_file bass = read_file("bass.mid");
  cq_midi_file chorale = read_file("chorale.mid");
  for (cq_ticks bar = 0; bar < 4; ++bar) {
    assert_int_equal(lowest_at(&bass, 1, bar * 4 * CQ_QUARTER), basses[bar]);
  }
  for (size_t track = 1; track < 4; ++track) {
    assert_true(cq_chord_holds(cq_chord_of(3, CQ_CHORD_MAJ), lowest_at(&chorale, track, 0)));
    assert_true(cq_chord_holds(cq_chord_of(5, CQ_CHORD_MIN),
                               lowest_at(&chorale, track, 4 * (cq_ticks)CQ_QUARTER)));
  }
  cq_midi_file_free(&bass);
  cq_midi_file_free(&chorale);
  cq_expect(2, "'Hm'", "consequent accompany --as band --chords 'C Hm' in.mid -o out.mid");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_cantus_firmus_gets_one_more_track_in_each_species),
      cmocka_unit_test(a_chorale_has_three_tracks_under_the_top_voice_on_its_instrument),
      cmocka_unit_test(a_chorale_keeps_to_the_chords_of_the_file_even_under_a_held_note),
      cmocka_unit_test(counterpoint_keeps_to_the_chords_of_the_file_where_the_rules_allow),
      cmocka_unit_test(under_any_playing_each_voice_of_a_chorale_sings_one_note_at_a_time),
      cmocka_unit_test(a_seed_samples_the_same_chorale_each_time),
      cmocka_unit_test(a_line_with_no_legal_solution_gets_the_best_and_the_rule_is_named),
      cmocka_unit_test(a_preset_teaches_it_its_voices),
      cmocka_unit_test(bad_input_and_bad_usage_are_told_apart),
      cmocka_unit_test(keys_bass_and_band_have_a_track_for_each_part_on_the_files_chords),
      cmocka_unit_test(typed_chords_go_round_and_one_that_cannot_be_read_is_named),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
