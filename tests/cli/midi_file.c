#include "midi/midi_file.h"
#include "consequent/base.h"
#include "files/files.h"
#include "midi/transcribe.h"
#include "tests/support/corpus.h"
#include "tests/support/smf_text.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* const rich =
    "00 FF 51 03 0F 42 40 00 FF 58 04 03 02 18 08 60 FF 51 03 07 A1 20 |"
    "00 C0 05 00 90 3C 40 30 40 50 00 F0 02 01 F7 30 3C 00 60 80 40 00 00 FF 2F 00";

// Compares notes as "pitch@onset+length", in 8ths of a quarter note. Frees the bytes.
static void expect_notes(cq_bytes bytes, const char* expected)
{
  cq_midi_file file;
  const char* fault = cq_midi_file_parse(bytes.data, bytes.size, &file);
  char text[256] = "";
  for (size_t i = 0; i < file.note_count; ++i) {
    const cq_midi_note* note = &file.notes[i];
    snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s%d@%g+%g", i ? " " : "",
             note->pitch, 8.0 * (double)note->onset / CQ_QUARTER,
             8.0 * (double)note->length / CQ_QUARTER);
  }
  assert_string_equal(fault ? fault : text, expected);
  cq_midi_file_free(&file);
  free(bytes.data);
}

static void expect_track(const char* track, const char* expected)
{
  expect_notes(cq_smf_of_text(0, 8, track), expected);
}

TEST(running_status_carries_across_meta_sysex_and_stray_messages)
{
  expect_track(
      "00 90 3C 40 08 FF 01 01 41 00 3C 00 00 F0 01 F7 00 3E 40 04 F2 01 02 00 F8 04 3E 00",
      "60@0+8 62@8+8");
}

TEST(overlapping_notes_end_in_the_order_that_they_began)
{
  expect_track("00 90 3C 40 06 3C 40 02 3C 00 06 3C 00", "60@0+8 60@6+8");
  expect_track("00 90 3C 40 08 3C 40 00 3C 00 08 3C 00", "60@0+8 60@8+8");
}

TEST(a_missing_note_off_does_not_lengthen_later_notes)
{
  expect_track("00 90 3C 40 08 3C 40 02 3C 00 06 3C 40 02 3C 00 40 FF 2F 00",
               "60@0+8 60@8+2 60@16+2");
}

TEST(an_unended_note_lasts_to_the_end_of_its_track_and_an_orphan_off_is_ignored)
{
  expect_track("00 80 3C 40 00 90 3C 40 10 FF 2F 00", "60@0+16");
}

TEST(the_tracks_of_format_2_follow_one_another)
{
  const char* tracks = "00 90 3C 40 04 3C 00 04 FF 2F 00 | 00 90 3E 40 04 3E 00";
  expect_notes(cq_smf_of_text(1, 8, tracks), "60@0+4 62@0+4");
  expect_notes(cq_smf_of_text(2, 8, tracks), "60@0+4 62@8+4");
}

TEST(smpte_time_becomes_beats_through_the_tempo_map)
{
  // 100 ticks a second: a second at 120, and then a second at 60.
  expect_notes(
      cq_smf_of_text(0, 0xE704, "00 90 3C 40 64 FF 51 03 0F 42 40 00 3C 00 00 3E 40 64 3E 00"),
      "60@0+16 62@16+8");
}

TEST(tempo_and_metre_come_from_any_track)
{
  const cq_bytes bytes = cq_smf_of_text(
      1, 1,
      "05 FF 51 03 0F 42 40 00 FF 51 03 00 00 00 | 01 FF 58 04 06 03 18 08 09 FF 58 02 00 02");
  cq_midi_file file;
  assert_null(cq_midi_file_parse(bytes.data, bytes.size, &file));
  const cq_midi_timing* timing = cq_midi_file_timing(&file, 10 * CQ_QUARTER);
  assert_true(cq_metre_equals(timing->metre, (cq_metre){6, 8}));
  assert_int_equal(timing->bar_line, 4 * CQ_QUARTER);
  assert_float_equal(timing->tempo, 60, 0);
  assert_float_equal(cq_midi_file_seconds(&file, file.end), 7.5, 1e-6);
  cq_midi_file_free(&file);
  free(bytes.data);
}

TEST(riff_wrapping_and_unknown_chunks_change_nothing)
{
  const cq_bytes plain = cq_smf_of_text(0, 8, "00 90 3C 40 08 3C 00");
  cq_bytes wrapped = {0};
  cq_put(&wrapped, "RIFF\0\0\0\0RMIDLIST\1\0\0\0x\0data", 26);
  cq_put(&wrapped, (const uint8_t[]){(uint8_t)(plain.size + 10), 0, 0, 0}, 4);
  cq_put(&wrapped, plain.data, 14);
  cq_put(&wrapped, "XFIH\0\0\0\2ab", 10);
  cq_put(&wrapped, plain.data + 14, plain.size - 14);
  free(plain.data);
  expect_notes(wrapped, "60@0+8");
}

TEST(a_file_that_is_cut_short_is_refused_unless_no_music_can_be_missing)
{
  const cq_bytes bytes = cq_smf_of_text(1, 96, rich);
  const size_t first_track_end = 14 + 8 + 22; // To all appearances it counts a track too many
  for (size_t size = 4; size < bytes.size; ++size) {
    cq_midi_file file;
    const char* fault = cq_midi_file_parse(bytes.data, size, &file);
    if (size == first_track_end || size + 4 >= bytes.size) {
      assert_true(file.smf.mended[size == first_track_end ? CQ_SMF_TRACK_COUNT : CQ_SMF_LAST_BYTE]);
    } else {
      assert_string_equal(fault, "the file is truncated");
    }
    cq_midi_file_free(&file);
  }
  free(bytes.data);
}

static cq_bytes duet(void)
{
  return cq_smf_of_text(1, 8,
                        "00 90 3C 40 08 3C 00 00 FF 2F 00 | 00 91 3E 40 08 3E 00 00 FF 2F 00");
}

static void expect_mend(cq_bytes bytes, cq_smf_mend expected)
{
  cq_midi_file file;
  assert_null(cq_midi_file_parse(bytes.data, bytes.size, &file));
  for (cq_smf_mend mend = 0; mend < CQ_SMF_MENDS; ++mend) {
    assert_int_equal(file.smf.mended[mend], mend == expected);
  }
  cq_midi_file_free(&file);
  expect_notes(bytes, "60@0+8 62@0+8");
}

TEST(slight_faults_are_mended_and_named)
{
  enum {
    COUNT = 11,
    FIRST_LENGTH = 21,
    FIRST_END = 32,
    VELOCITY = 25,
    LAST_LENGTH = 40
  };
  static const struct {
    size_t place;
    uint8_t value;
    cq_smf_mend mend;
  } faults[] = {{COUNT, 9, CQ_SMF_TRACK_COUNT},          {FIRST_LENGTH, 12, CQ_SMF_TRACK_LENGTH},
                {FIRST_LENGTH, 30, CQ_SMF_TRACK_LENGTH}, {FIRST_LENGTH - 3, 1, CQ_SMF_TRACK_LENGTH},
                {FIRST_LENGTH, 5, CQ_SMF_TRACK_LENGTH},  {LAST_LENGTH, 99, CQ_SMF_TRACK_LENGTH},
                {LAST_LENGTH, 7, CQ_SMF_TRACK_LENGTH},   {VELOCITY, 200, CQ_SMF_LARGE_VALUE}};
  for (size_t i = 0; i < CQ_COUNT(faults); ++i) {
    const cq_bytes bytes = duet();
    bytes.data[faults[i].place] = faults[i].value;
    expect_mend(bytes, faults[i].mend);
  }
  cq_bytes bytes = duet();
  memmove(bytes.data + FIRST_END, bytes.data + FIRST_END + 1, --bytes.size - FIRST_END);
  expect_mend(bytes, CQ_SMF_LAST_BYTE);
  expect_mend(cq_smf_of_text(0, 8, "00 B0 07 FF 00 90 3C 40 00 3E 40 08 3C 00 00 3E 00"),
              CQ_SMF_LARGE_VALUE);
  expect_mend(cq_smf_of_text(0, 8, "00 C0 FF 00 90 3C 40 00 3E 40 08 3C 00 00 3E 00"),
              CQ_SMF_LARGE_NUMBER);

  bytes = duet();
  cq_bytes wrapped = {0};
  cq_put(&wrapped, (const uint8_t[128]){0, 1, 'a', [65] = 'M', 'i', 'd', 'i'}, 128);
  cq_put(&wrapped, bytes.data, bytes.size);
  cq_put(&wrapped, (const uint8_t[70]){0}, 70);
  expect_mend(wrapped, CQ_SMF_MAC_HEADER);
  bytes.data[FIRST_END + 1] = 'X';
  expect_notes(bytes, "a track is damaged: it has no header");
}

TEST(damage_is_named)
{
  expect_track("00 3C 40", "a track is damaged: an event has no status");
  expect_track("00 90 BC 40", "a track is damaged: a pitch is above 127");
  expect_track("80 80 80 80 00 90 3C 40", "a track is damaged: a number is longer than four bytes");
  expect_track("00 FF 01 FF FF FF 7F", "a track is truncated in the middle of an event");
  expect_notes(cq_smf_of_text(0, 0, "00 FF 2F 00"), "the header is damaged: its division is zero");
  expect_notes(cq_smf_of_text(3, 8, "00 FF 2F 00"), "its MIDI file format is not 0, 1 or 2");
}

static cq_bytes repeated(const cq_smf_event* event, size_t count, size_t tracks)
{
  cq_smf_writer* writer = cq_smf_writer_new(CQ_QUARTER);
  for (size_t track = 0; track < tracks; ++track) {
    for (size_t i = 0; i < count; ++i) {
      cq_smf_put(writer, track, event);
    }
    cq_smf_end_track(writer, track, 0);
  }
  return cq_smf_finish(writer);
}

TEST(files_past_a_limit_are_refused)
{
  const uint8_t data[] = {60, 64, 0};
  const cq_smf_event note = {.data = data, .size = 2, .status = CQ_SMF_NOTE_ON};
  const cq_smf_event tempo = {0, data, 3, CQ_SMF_META, CQ_SMF_TEMPO};
  expect_notes(repeated(&note, 1000001, 1), "more than 1,000,000 notes");
  expect_notes(repeated(&tempo, 250001, 1), "more than 250,000 changes of tempo and metre");
  expect_notes(repeated(&note, 0, 4096), "");
  expect_notes(repeated(&note, 0, 4097), "more than 4,096 tracks");
  expect_notes(cq_smf_of_text(0, 1, "BD 84 40 FF 2F 00"), "");
  expect_notes(cq_smf_of_text(0, 1, "BD 84 41 FF 2F 00"), "longer than 1,000,000 quarter notes");
  cq_midi_file file;
  assert_string_equal(cq_midi_file_read("/dev/zero", &file), "larger than 32 MB");
}

TEST(a_wait_too_long_for_one_number_is_written_and_read_back)
{
  const cq_smf_event late = {900000 * CQ_QUARTER, (const uint8_t[]){60, 64}, 2, CQ_SMF_NOTE_ON, 0};
  const cq_bytes bytes = repeated(&late, 1, 1);
  cq_midi_file file;
  assert_null(cq_midi_file_parse(bytes.data, bytes.size, &file));
  assert_int_equal(file.notes[0].onset, late.tick);
  cq_midi_file_free(&file);
  free(bytes.data);
}

static void expect_each_note_transcribed_once(const cq_midi_file* file)
{
  cq_played* played = cq_transcribe(file);
  bool seen[64] = {0};
  assert_in_range(file->note_count, 0, CQ_COUNT(seen));
  for (size_t i = 0; i < file->note_count; ++i) {
    const cq_midi_note* note = &file->notes[i];
    assert_true(note->length > 0 && note->onset + note->length <= file->end + 1);
    assert_true(note->pitch < CQ_PITCHES && note->velocity > 0);
    assert_true(i == 0 || note[-1].onset <= note->onset);
    assert_false(seen[played[i].tag]);
    seen[played[i].tag] = true;
    assert_int_equal(played[i].note.pitch, file->notes[played[i].tag].pitch);
  }
  free(played);
}

TEST(a_mutated_file_is_refused_or_read_soundly)
{
  const cq_bytes original = cq_smf_of_text(1, 96, rich);
  cq_random random = {1};
  size_t read = 0;
  const size_t trials = 10000;
  for (size_t trial = 0; trial < trials; ++trial) {
    uint8_t* data = malloc(original.size); // Exactly, so that a sanitizer sees any read past it
    memcpy(data, original.data, original.size);
    for (size_t left = 1 + cq_random_below(&random, 4); left; --left) {
      data[cq_random_below(&random, original.size)] = (uint8_t)cq_random_next(&random);
    }
    cq_midi_file file;
    if (!cq_midi_file_parse(data, original.size, &file)) {
      expect_each_note_transcribed_once(&file);
      ++read;
    }
    cq_midi_file_free(&file);
    free(data);
  }
  assert_in_range(read, trials / 20, trials / 2);
  free(original.data);
}

TEST(the_conformance_files_have_their_expected_notes)
{
  NEED_CORPORA();
  FILE* table = fopen(CQ_CORPORA "/smf-conformance/expected.tsv", "r");
  assert_non_null(table);
  size_t checked = 0;
  for (char name[128], count[16]; fscanf(table, "%127s %15s", name, count) == 2;) {
    char* path = cq_format("%s/smf-conformance/%s", CQ_CORPORA, name);
    cq_midi_file file;
    const char* fault = cq_midi_file_read(path, &file);
    long expected = 0;
    if (cq_parse_integer(count, 0, INT32_MAX, &expected)) {
      assert_null(fault);
      assert_int_equal(file.note_count, expected);
      ++checked;
    } else { // The other reader refused it. Those that are playable at all hold a scale
      assert_int_equal(file.note_count, fault ? 0 : 8);
    }
    cq_midi_file_free(&file);
    free(path);
  }
  fclose(table);
  assert_int_equal(checked, 62);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(running_status_carries_across_meta_sysex_and_stray_messages),
      cmocka_unit_test(overlapping_notes_end_in_the_order_that_they_began),
      cmocka_unit_test(a_missing_note_off_does_not_lengthen_later_notes),
      cmocka_unit_test(an_unended_note_lasts_to_the_end_of_its_track_and_an_orphan_off_is_ignored),
      cmocka_unit_test(the_tracks_of_format_2_follow_one_another),
      cmocka_unit_test(smpte_time_becomes_beats_through_the_tempo_map),
      cmocka_unit_test(tempo_and_metre_come_from_any_track),
      cmocka_unit_test(riff_wrapping_and_unknown_chunks_change_nothing),
      cmocka_unit_test(a_file_that_is_cut_short_is_refused_unless_no_music_can_be_missing),
      cmocka_unit_test(slight_faults_are_mended_and_named),
      cmocka_unit_test(damage_is_named),
      cmocka_unit_test(files_past_a_limit_are_refused),
      cmocka_unit_test(a_wait_too_long_for_one_number_is_written_and_read_back),
      cmocka_unit_test(a_mutated_file_is_refused_or_read_soundly),
      cmocka_unit_test(the_conformance_files_have_their_expected_notes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
