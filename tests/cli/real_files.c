// MIDI files as people have them: with stray ends, pickups, ports, shared channels and effects.

#include "midi/addition.h"
#include "midi/midi_file.h"
#include "tests/support/command.h"
#include "tests/support/smf_text.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// At 32 ticks to a quarter: a bar of the tune, and one of a bass, each after the status of a
// note-on.
#define TUNE_BAR "48 50 20 48 00 00 4C 50 10 4C 00 00 4A 50 10 4A 00 00 4F 50 40 4F 00 "
#define BASS_BAR "24 50 40 24 00 00 2B 50 40 2B 00 "
#define KIT_BAR "24 50 20 24 00 00 26 50 20 26 00 00 24 50 20 24 00 00 26 50 20 26 00 "
#define FOUR(bar) bar "00 " bar "00 " bar "00 " bar
#define TUNE "00 90 " FOUR(TUNE_BAR)
#define END "FF 2F 00 "
#define PICKUP "87 68 " END "| 00 90 43 50 20 43 00 00 " FOUR(TUNE_BAR)
#define CHORD_BAR "30 50 00 34 50 00 37 50 7E 30 00 00 34 00 00 37 00 02 37 00 "

static cq_midi_file read_file(const char* path)
{
  cq_midi_file file;
  assert_null(cq_midi_file_read(path, &file));
  return file;
}

static cq_midi_file run(const char* command, const char* tracks, const char* said)
{
  cq_write_smf_text("in.mid", 1, 32, tracks);
  const cq_outcome outcome = cq_shell("consequent %s in.mid -o out.mid", command);
  assert_int_equal(outcome.status, 0);
  assert_true(*said ? strstr(outcome.err, said) != NULL : !*outcome.err);
  return read_file("out.mid");
}

static int setting(const cq_midi_file* file, const cq_midi_part* part, unsigned id)
{
  const cq_sound sound = cq_part_sound(file, part, file->end);
  return cq_sound_value(&sound, id);
}

// No new note may sound on a key with another, nor end on the tick at which an old one begins.
static void expect_no_collision(const cq_midi_file* file, size_t old_tracks)
{
  const cq_midi_note* end = file->notes + file->note_count;
  for (const cq_midi_note* a = file->notes; a < end; ++a) {
    for (const cq_midi_note* b = a + 1; b < end && b->onset <= a->onset + a->length; ++b) {
      const cq_midi_part* first = &file->parts[a->part];
      const cq_midi_part* second = &file->parts[b->part];
      const bool follows = b->onset == a->onset + a->length && b->track >= a->track;
      assert_true(follows || CQ_MAX(a->track, b->track) < old_tracks || a->pitch != b->pitch ||
                  first->port != second->port || first->channel != second->channel);
    }
  }
}

TEST(the_continuation_starts_where_a_musician_would_count_on)
{
  static const struct {
    const char* tracks;
    double quarters;
  } cases[] = {
      {TUNE "01 " END, 16},                                    // The end is a tick late
      {TUNE "00 " END "| 87 68 " END, 16},                     // Or far away, in another track
      {TUNE "81 00 " END, 20},                                 // It marks a bar's rest
      {TUNE "00 48 50 20 48 00 00 " END, 17},                  // A clip is cut in mid-phrase
      {TUNE "00 48 50 48 48 00 00 " END, 20},                  // A loop ends in a rest
      {TUNE "00 48 50 82 0C 48 00 00 " END, 24},               // A last note rings over a bar line
      {TUNE "00 48 50 A0 00 " END, 20},                        // It has no note-off
      {TUNE "00 FF 58 04 03 02 18 08 00 48 50 28 48 00 ", 19}, // The metre has changed
      {"00 90 43 50 10 43 00 00 " FOUR(TUNE_BAR), 16.5},       // An eighth's pickup is unmarked
      {"00 90 43 50 10 43 00 00 " FOUR(TUNE_BAR) "| 00 91 " FOUR(BASS_BAR), 16}, // Syncopation
      {TUNE "00 48 50 A0 00 48 00 ", 20}, // A note hangs until the sequencer was stopped
      {TUNE "A0 00 48 50 10 48 00 ", 16}, // One stray note comes 32 bars later
      {TUNE "A0 00 48 50 00 4C 50 10 48 00 00 4C 00 ", 148}, // But a last chord counts
      {PICKUP "| 20 91 " FOUR(CHORD_BAR), 17},               // A whole beat's pickup is unmarked
      {PICKUP "| 20 91 " FOUR(CHORD_BAR) "| 00 92 " FOUR("24 50 10 24 00 70 24 00 "),
       20}, // Bass first
  };
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    cq_write_smf_text("in.mid", 1, 32, cases[i].tracks);
    cq_midi_file file = read_file("in.mid");
    assert_int_equal(cq_continuation_start(&file), (cq_ticks)(cases[i].quarters * CQ_QUARTER));
    cq_midi_file_free(&file);
  }
}

TEST(after_an_unmarked_pickup_it_keeps_the_beat_of_the_tune)
{
  cq_midi_file file = run("continue --bars 4", "00 90 43 50 10 43 00 00 " FOUR(TUNE_BAR), "");
  size_t counts[2] = {0};
  for (const cq_midi_note* note = file.notes; note < file.notes + file.note_count; ++note) {
    counts[note->onset % CQ_QUARTER == CQ_QUARTER / 2] += note->track;
  }
  assert_true(counts[1] > 2 * counts[0]);
  assert_int_equal(file.end, 65 * CQ_QUARTER / 2);
  cq_midi_file_free(&file);
  cq_expect(0, "", "consequent train in.mid -o p.lv2 && consequent export p.lv2 -o back.mid");
  file = read_file("back.mid");
  assert_int_equal(file.notes[1].onset % (4 * CQ_QUARTER), 0);
  cq_midi_file_free(&file);
}

TEST(a_swung_tune_goes_on_without_straight_eighths)
{
#define SWUNG "43 50 20 43 00 00 47 50 10 47 00 00 48 50 20 48 00 00 4A 50 10 4A 00 "
  cq_write_smf_text("in.mid", 1, 48, "00 90 " FOUR(FOUR(SWUNG)));
  for (int seed = 0; seed < 6; ++seed) {
    assert_int_equal(
        cq_shell("consequent continue --bars 8 --seed %d in.mid -o out.mid", seed).status, 0);
    cq_midi_file file = read_file("out.mid");
    for (const cq_midi_note* note = file.notes; note < file.notes + file.note_count; ++note) {
      assert_int_not_equal(note->onset % CQ_QUARTER, CQ_QUARTER / 2);
    }
    cq_midi_file_free(&file);
  }
}

TEST(a_mend_is_told_on_standard_error)
{
  cq_midi_file file = run("continue --bars 1", "00 B0 07 FF " TUNE, "in.mid: mended: a value");
  assert_false(file.smf.mended[CQ_SMF_LARGE_VALUE]);
  cq_midi_file_free(&file);
  cq_expect(0, "in.mid: mended: a value", "consequent motifs in.mid");
}

TEST(each_part_goes_on_with_its_own_track_name_port_bank_and_program)
{
#define LEAD "00 FF 03 01 4C 00 B0 00 08 00 C0 49 " TUNE "| 00 FF 03 01 42 "
  static const struct {
    const char* tracks;
    int port;
    int bank;
    int program;
  } basses[] = {{LEAD "00 B0 00 01 00 C0 21 00 90 " FOUR(BASS_BAR), 0, 1, 0x21},
                {LEAD "00 FF 21 01 03 00 C0 2B 00 90 " FOUR(BASS_BAR), 3, 0, 0x2B},
                {LEAD "00 90 " FOUR(BASS_BAR), 0, 8, 0x49}}; // The other hand of one instrument
  for (size_t i = 0; i < CQ_COUNT(basses); ++i) {
    cq_midi_file file = run("continue --bars 4", basses[i].tracks, "");
    assert_int_equal(file.part_count, 4);
    const cq_midi_part* lead = &file.parts[2];
    const cq_midi_part* bass = &file.parts[3];
    assert_true(lead->name.data[0] == 'L' && !lead->port && !lead->channel && lead->lowest > 55);
    assert_true(lead->program == 0x49 && setting(&file, lead, CQ_SETTING_BANK) == 8);
    assert_true(bass->name.data[0] == 'B' && bass->port == basses[i].port && !bass->channel);
    assert_true(bass->highest < 60 && bass->program == basses[i].program);
    assert_int_equal(setting(&file, bass, CQ_SETTING_BANK), basses[i].bank);
    cq_midi_file_free(&file);
  }
}

// The tune, and then basses on all the other pitched channels, port after port.
static void write_band(char* text, size_t size, int parts)
{
  size_t used = (size_t)snprintf(text, size, "00 C0 49 " TUNE);
  for (int i = 1; i < parts; ++i) {
    const int channel = i % 15 + (i % 15 >= CQ_DRUM_CHANNEL);
    used += (size_t)snprintf(text + used, size - used,
                             "| 00 FF 21 01 %02X 00 C%X %02X 00 9%X " FOUR(BASS_BAR), i / 15,
                             channel, i, channel);
  }
}

TEST(more_than_sixteen_parts_all_go_on)
{
  enum {
    PARTS = 24
  };
  char tracks[8192];
  write_band(tracks, sizeof(tracks), PARTS);
  cq_midi_file file = run("continue --bars 2", tracks, "");
  assert_int_equal(file.part_count, 2 * PARTS);
  for (const cq_midi_part* part = file.parts; part < file.parts + PARTS; ++part) {
    assert_true(part[PARTS].port == part->port && part[PARTS].channel == part->channel);
    assert_int_equal(part[PARTS].program, part->program);
  }
  cq_midi_file_free(&file);
}

TEST(drums_that_gs_or_xg_declares_stay_drums_and_are_not_harmonised)
{
#define KIT "00 91 " FOUR(KIT_BAR)
  static const char* const kits[] = {"00 F0 0A 41 10 42 12 40 12 15 01 18 F7 " KIT,
                                     "00 B1 00 7F 00 C1 00 " KIT};
  for (size_t i = 0; i < CQ_COUNT(kits); ++i) {
    char tracks[1024];
    snprintf(tracks, sizeof(tracks), TUNE "| %s", kits[i]);
    cq_midi_file file = run("continue --bars 4", tracks, "");
    assert_true(file.part_count == 4 && file.parts[3].drums && file.parts[3].channel == 1);
    assert_true(file.parts[3].lowest == 0x24 && file.parts[3].highest == 0x26);
    cq_midi_file_free(&file);
    assert_string_equal(
        cq_expect(0, "", "consequent analyze in.mid | cut -f 8,10 | grep ^2 | uniq"), "2\tdrums\n");
    cq_write_smf_text("in.mid", 1, 32, kits[i]);
    cq_expect(1, "no pitched notes", "consequent accompany --as chorale in.mid -o out.mid");
  }
}

TEST(what_the_file_does_after_its_notes_silences_nothing)
{
  // A last note hangs over the bar line, and then come a mute and a reset.
  cq_midi_file file =
      run("continue --bars 4",
          "00 C0 49 " TUNE "00 48 50 81 08 48 00 20 B0 07 00 81 00 F0 05 7E 7F 09 01 F7 88 00 " END,
          "");
  assert_true(file.parts[1].note_count > 4);
  for (const cq_midi_note* note = file.notes; note < file.notes + file.note_count; ++note) {
    const cq_sound sound = cq_channel_sound(&file, 0, 0, note->onset);
    assert_true(cq_sound_value(&sound, CQ_VOLUME) == 100 &&
                sound.values[CQ_SETTING_PROGRAM] == 0x49);
  }
  expect_no_collision(&file, 1);
  cq_midi_file_free(&file);
}

TEST(a_part_that_gs_or_xg_has_turned_down_comes_back_alone)
{
  static const char* const fades[] = {"0A 41 10 42 12 40 11 19 00 16 F7",
                                      "08 43 10 4C 08 00 0B 00 F7"};
  for (size_t i = 0; i < CQ_COUNT(fades); ++i) {
    char tracks[1000];
    snprintf(tracks, sizeof(tracks), TUNE "00 F0 %s", fades[i]);
    cq_midi_file file = run("continue --bars 1", tracks, "");
    assert_int_equal(cq_channel_sound(&file, 0, 0, file.end).values[CQ_VOLUME], 100);
    assert_int_equal(cq_channel_sound(&file, 0, 1, file.end).values[CQ_VOLUME], CQ_UNSET);
    cq_midi_file_free(&file);
  }
}

TEST(new_voices_have_the_sound_of_the_tune_or_else_one_that_suits_them)
{
  static const struct {
    const char* tracks;
    int bank;
    int program;
  } cases[] = {
      {"00 C1 7A 00 91 70 50 84 00 70 00 | 00 B0 00 08 00 C0 49 " TUNE, 8,
       0x49},                                                    // Under a seashore
      {"00 C0 7F 00 90 30 50 20 30 00 60 C0 28 " TUNE, 0, 0x28}, // After a gunshot
      {"00 B0 00 08 00 C0 37 " TUNE, 0, 48},                     // Orchestra hits
  };
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    cq_midi_file file = run("accompany --as chorale", cases[i].tracks, "");
    for (const cq_midi_part* part = file.parts + file.part_count - 3;
         part < file.parts + file.part_count; ++part) {
      assert_int_equal(part->program, cases[i].program);
      assert_int_equal(setting(&file, part, CQ_SETTING_BANK), cases[i].bank);
    }
    cq_midi_file_free(&file);
  }
}

TEST(with_no_channel_free_it_says_so_and_collides_with_nothing)
{
  for (int parts = 14; parts <= 15; ++parts) {
    char tracks[8192];
    write_band(tracks, sizeof(tracks), parts);
    cq_midi_file file = run("accompany --as chorale", tracks, "no channel is free for Tenor");
    assert_int_equal(file.part_count, parts + 3);
    assert_int_equal(file.parts[parts + 2].program, -1);
    expect_no_collision(&file, (size_t)parts);
    cq_midi_file_free(&file);
  }
}

TEST(a_new_note_gives_way_to_those_of_the_file)
{
  cq_write_smf_text("in.mid", 0, 1, "00 90 3C 40 01 3C 00 03 3C 40 04 3C 00");
  cq_midi_file file = read_file("in.mid");
  cq_addition addition = {0};
  cq_messages* messages = &cq_addition_add(&addition, file.parts, 0)->messages;
  cq_messages_add(messages, 0, CQ_SMF_NOTE_ON, 0x3C, 64);
  cq_messages_add(messages, 5 * CQ_QUARTER, CQ_SMF_NOTE_OFF, 0x3C, 0);
  cq_messages_add(messages, 6 * CQ_QUARTER, CQ_SMF_NOTE_ON, 0x3C, 64);
  cq_messages_add(messages, 9 * CQ_QUARTER, CQ_SMF_NOTE_OFF, 0x3C, 0);
  assert_true(cq_addition_give_way(&addition, &file));
  assert_int_equal(messages->count, 2);
  assert_int_equal(messages->items[0].tick, CQ_QUARTER);
  assert_in_range(messages->items[1].tick, 4 * CQ_QUARTER - 20, 4 * CQ_QUARTER - 1);
  cq_addition_free(&addition);
  cq_midi_file_free(&file);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_continuation_starts_where_a_musician_would_count_on),
      cmocka_unit_test(after_an_unmarked_pickup_it_keeps_the_beat_of_the_tune),
      cmocka_unit_test(a_swung_tune_goes_on_without_straight_eighths),
      cmocka_unit_test(a_mend_is_told_on_standard_error),
      cmocka_unit_test(each_part_goes_on_with_its_own_track_name_port_bank_and_program),
      cmocka_unit_test(more_than_sixteen_parts_all_go_on),
      cmocka_unit_test(drums_that_gs_or_xg_declares_stay_drums_and_are_not_harmonised),
      cmocka_unit_test(what_the_file_does_after_its_notes_silences_nothing),
      cmocka_unit_test(a_part_that_gs_or_xg_has_turned_down_comes_back_alone),
      cmocka_unit_test(new_voices_have_the_sound_of_the_tune_or_else_one_that_suits_them),
      cmocka_unit_test(with_no_channel_free_it_says_so_and_collides_with_nothing),
      cmocka_unit_test(a_new_note_gives_way_to_those_of_the_file),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
