#include "consequent/base.h"
#include "midi/midi_file.h"
#include "tests/support/command.h"
#include "tests/support/smf_text.h"
#include "tests/support/test.h"

#include <stdio.h>

// Six notes of 24 ticks each.
#define FIGURE                                                                                     \
  "00 90 3C 50 18 3C 00 00 3E 50 18 3E 00 00 40 50 18 40 00 00 43 50 18 43 00 00 41 50 18 41 00 "  \
  "00 3E 50 18 3E 00 "
#define PHRASE FIGURE FIGURE FIGURE FIGURE

static void expect_paired_notes(cq_smf_track track)
{
  bool down[CQ_PITCHES] = {0};
  for (cq_smf_event event; cq_smf_next(&track, &event);) {
    if (event.status == CQ_SMF_NOTE_ON || event.status == CQ_SMF_NOTE_OFF) {
      assert_int_equal(down[event.data[0]], event.status == CQ_SMF_NOTE_OFF);
      down[event.data[0]] = event.status == CQ_SMF_NOTE_ON;
    }
  }
  assert_memory_equal(down, (const bool[CQ_PITCHES]){0}, sizeof(down));
}

// Continues in.mid. The input's notes must be there as they were, and the new ones must fill the
// time from `start` to `end`, in quarter notes.
static void expect_continuation(int bars, double start, double end)
{
  assert_int_equal(cq_shell("consequent continue --bars %d in.mid -o out.mid", bars).status, 0);
  cq_midi_file input;
  cq_midi_file output;
  assert_null(cq_midi_file_read("in.mid", &input));
  assert_null(cq_midi_file_read("out.mid", &output));
  assert_true(output.note_count >= input.note_count + (size_t)bars);
  const cq_ticks from = (cq_ticks)(start * CQ_QUARTER);
  const cq_ticks to = (cq_ticks)(end * CQ_QUARTER);
  const cq_ticks bar = (to - from) / bars;
  for (size_t i = 0; i < output.note_count; ++i) {
    const cq_midi_note* note = &output.notes[i];
    if (i < input.note_count) {
      assert_int_equal(note->onset, input.notes[i].onset);
      assert_int_equal(note->length, input.notes[i].length);
      assert_int_equal(note->pitch, input.notes[i].pitch);
      assert_int_equal(note->track, input.notes[i].track);
    } else {
      assert_true(note->track >= input.smf.track_count);
      assert_in_range(note->onset, from, i == input.note_count ? from + bar - 1 : to - 1);
    }
  }
  const cq_midi_note* last = &output.notes[output.note_count - 1];
  assert_in_range(last->onset + last->length, to - bar, to);
  assert_int_equal(output.end, to);
  expect_paired_notes(output.smf.tracks[output.smf.track_count - 1]);
  cq_midi_file_free(&input);
  cq_midi_file_free(&output);
}

TEST(it_fills_the_bars_after_the_example_tune)
{
  cq_expect(0, "", "cp \"$TUNE\" in.mid");
  expect_continuation(8, 32, 64);
  expect_continuation(32, 32, 160);
}

TEST(it_goes_on_in_the_last_metre_and_tempo)
{
  cq_write_smf_text("in.mid", 0, 48,
                    PHRASE "00 FF 58 04 06 03 18 08 00 FF 51 03 03 0D 40 " FIGURE "01 FF 2F 00");
  expect_continuation(4, 15, 27);
}

TEST(a_rest_at_the_end_brings_no_answer_ahead_of_the_continuation)
{
  cq_write_smf_text("in.mid", 0, 24,
                    "00 FF 51 03 09 27 C0 " PHRASE
                    "00 3C 50 81 40 3C 00 0C 3E 50 18 3E 00 0C FF 2F 00");
  cq_expect(0, "", "consequent continue --bars 4 --set pause=8 in.mid -o patient.mid");
  expect_continuation(4, 34, 50);
  cq_expect(0, "", "cmp patient.mid out.mid");
}

TEST(it_continues_format_2_and_smpte_time)
{
  cq_write_smf_text("in.mid", 2, 24, PHRASE "|" PHRASE);
  expect_continuation(4, 48, 64);
  cq_write_smf_text("in.mid", 0, 0xE804, PHRASE);
  expect_continuation(4, 12, 28);
}

TEST(days_of_silence_are_passed_over)
{
  cq_write_smf_text("in.mid", 0, 24, "8A 8C 80 00 B0 07 64 " PHRASE);
  expect_continuation(4, 882032, 882048);
}

TEST(the_notes_depend_on_the_seed_and_on_nothing_else)
{
  cq_expect(0, "",
            "c() { consequent continue --bars 8 \"$TUNE\" \"$@\"; }; c --seed 7 -o a && "
            "c --set seed=7 -o b && c --seed 8 -o c && cmp a b && ! cmp a c");
}

TEST(no_file_affects_another_and_a_bad_one_stops_no_others)
{
  cq_write_smf_text("a.mid", 0, 24, "00 FF 58 04 03 02 18 08 " PHRASE);
  cq_expect(1, "cut.mid: the file is truncated",
            "head -c 99 a.mid >cut.mid && consequent train a.mid -o p.lv2 && "
            "consequent continue --preset p.lv2 a.mid cut.mid \"$TUNE\" -o all/new");
  cq_expect(0, "",
            "[ ! -e all/new/cut.mid ] && for f in a.mid \"$TUNE\"; do "
            "consequent continue --preset p.lv2 \"$f\" -o one.mid && "
            "cmp one.mid \"all/new/${f##*/}\" || exit; done");
}

TEST(a_preset_brings_its_style_which_can_be_switched_off_by_name)
{
  cq_write_smf_text("rest.mid", 0, 24, "60 FF 2F 00");
  cq_expect(0, "",
            "consequent train \"$TUNE\" -o p.lv2 && consequent continue --preset p.lv2 rest.mid -o "
            "out.mid");
  cq_write_smf_text("a.mid", 0, 96, PHRASE PHRASE PHRASE PHRASE);
  cq_expect(0, "",
            "c() { consequent continue --bars 32 \"$TUNE\" \"$@\"; }; "
            "consequent train a.mid -o a.lv2 && c -o plain && c --preset a.lv2 -o styled && "
            "c --preset a.lv2 --style none -o off && ! cmp plain styled && cmp plain off");
  cq_expect(1, "no notes", "consequent continue --preset p.lv2 --style NONE rest.mid -o out.mid");
}

TEST(any_control_can_be_set)
{
  cq_expect(0, "",
            "consequent continue --set channel=5 --set texture=as-played --set learn=off \"$TUNE\" "
            "-o out.mid");
  cq_midi_file output;
  assert_null(cq_midi_file_read("out.mid", &output));
  assert_int_equal(output.notes[output.note_count - 1].channel, 4);
  cq_midi_file_free(&output);
}

TEST(hold_does_not_carry_it_past_its_bars)
{
  cq_expect(0, "hold: ignored",
            "c() { consequent continue --bars 2 \"$TUNE\" \"$@\"; }; "
            "c -o plain && c --set hold=1 -o held && cmp plain held");
}

TEST(a_wrong_control_is_answered_with_the_choices)
{
  static const char* const cases[][2] = {{"--bars 33", "a whole number from 0 to 32"},
                                         {"--bars 1.5", "bars cannot be '1.5'"},
                                         {"--seed -1", "from 0 to 9999"},
                                         {"--set pause=nan", "a number from 0.25 to 8"},
                                         {"--style polka", "None (0)"},
                                         {"--style own", "needs its --preset"},
                                         {"--set status=1", "there are enabled, learn"},
                                         {"--set bars", "SYMBOL=VALUE"},
                                         {"other/tune.mid", "both be written as tune.mid"}};
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    char line[128];
    snprintf(line, sizeof(line), "consequent continue %s \"$TUNE\" -o never", cases[i][0]);
    cq_expect(2, cases[i][1], line);
  }
  cq_expect(1, "", "test -e never");
}

TEST(bad_input_is_named_with_its_cause)
{
  cq_write_smf_text("silent.mid", 0, 24, "60 FF 2F 00");
  cq_expect(1, "silent.mid: it has no notes", "consequent continue silent.mid -o never");
  cq_expect(1, "text: not a MIDI file", "echo hello >text; consequent continue text -o never");
  cq_expect(1, "network cannot be played", "consequent continue --network text \"$TUNE\" -o never");
  cq_expect(1, "gone: No such file", "consequent continue gone -o never");
  cq_expect(1, "would overwrite it", "cp \"$TUNE\" mine.mid; consequent continue mine.mid -o .");
  cq_expect(1, "", "test -e never");
}

TEST(a_failed_write_leaves_the_earlier_file_and_no_litter)
{
  cq_write_smf_text("long.mid", 0, 24, PHRASE PHRASE PHRASE PHRASE);
  cq_expect(1, "kept/out.mid: File too large",
            "mkdir kept; echo earlier >kept/out.mid; ulimit -f 1; "
            "consequent continue long.mid -o kept/out.mid");
  assert_string_equal(cq_expect(0, "", "ls -A kept; cat kept/out.mid"), "out.mid\nearlier\n");
}

TEST(it_writes_through_a_link_and_into_a_pipe)
{
  cq_expect(
      0, "",
      "touch target; ln -s target link; consequent continue \"$TUNE\" -o link && test -L link && "
      "consequent continue \"$TUNE\" -o /dev/stdout | cmp - target");
}

TEST(a_short_note_that_is_doubled_on_its_key_holds_nothing_up)
{
  cq_write_smf_text("in.mid", 0, 48, PHRASE "00 3D 50 00 3D 50 02 3D 00 00 3D 00 2E FF 2F 00");
  expect_continuation(2, 13, 21);
}

TEST(it_continues_every_file_of_a_real_band)
{
  NEED_CORPORA();
  cq_expect(0, "", "consequent continue --bars 1 " CQ_CORPORA "/band/*.mid -o band/");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_fills_the_bars_after_the_example_tune),
      cmocka_unit_test(it_goes_on_in_the_last_metre_and_tempo),
      cmocka_unit_test(a_rest_at_the_end_brings_no_answer_ahead_of_the_continuation),
      cmocka_unit_test(it_continues_format_2_and_smpte_time),
      cmocka_unit_test(days_of_silence_are_passed_over),
      cmocka_unit_test(the_notes_depend_on_the_seed_and_on_nothing_else),
      cmocka_unit_test(no_file_affects_another_and_a_bad_one_stops_no_others),
      cmocka_unit_test(a_preset_brings_its_style_which_can_be_switched_off_by_name),
      cmocka_unit_test(any_control_can_be_set),
      cmocka_unit_test(hold_does_not_carry_it_past_its_bars),
      cmocka_unit_test(a_wrong_control_is_answered_with_the_choices),
      cmocka_unit_test(bad_input_is_named_with_its_cause),
      cmocka_unit_test(a_failed_write_leaves_the_earlier_file_and_no_litter),
      cmocka_unit_test(it_writes_through_a_link_and_into_a_pipe),
      cmocka_unit_test(a_short_note_that_is_doubled_on_its_key_holds_nothing_up),
      cmocka_unit_test(it_continues_every_file_of_a_real_band),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
