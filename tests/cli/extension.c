#include "midi/addition.h"
#include "tests/support/command.h"
#include "tests/support/smf_text.h"
#include "tests/support/test.h"

#include <stdlib.h>

// Extends a file by one note of `length` on channel 1, and compares every byte of the result.
static void expect_extension(uint8_t format, uint16_t division, const char* tracks, cq_ticks length,
                             uint16_t new_division, const char* new_tracks)
{
  cq_write_smf_text("in.mid", format, division, tracks);
  cq_write_smf_text("expected.mid", 1, new_division, new_tracks);
  cq_midi_file input;
  assert_null(cq_midi_file_read("in.mid", &input));
  cq_continuation continuation = {.start = input.end, .end = input.end + CQ_QUARTER};
  cq_messages_add(&continuation.messages, input.end, CQ_SMF_NOTE_ON, 0x3E, 0x40);
  cq_messages_add(&continuation.messages, input.end + length, CQ_SMF_NOTE_OFF, 0x3E, 0);
  cq_addition addition;
  assert_true(cq_continue_parts(&input, &continuation, &addition));
  assert_null(cq_write_extension("out.mid", &input, &addition));
  cq_addition_free(&addition);
  cq_expect(0, "", "cmp expected.mid out.mid >&2");
  free(continuation.messages.items);
  cq_midi_file_free(&input);
}

// A track's name, "Consequent", and the text "Made by Consequent".
#define CONSEQUENT "43 6F 6E 73 65 71 75 65 6E 74 "
#define NAME "00 FF 03 0A " CONSEQUENT "00 FF 01 12 4D 61 64 65 20 62 79 20 " CONSEQUENT
#define END "FF 2F 00"

TEST(format_0_keeps_its_events_and_gains_a_track)
{
#define TRACK "00 F0 02 7E F7 00 FF 05 01 41 00 90 3C 40 30 90 3C 00 30 " END
  expect_extension(0, 96, TRACK, CQ_QUARTER / 2, 96,
                   TRACK "|" NAME "60 90 3E 40 30 80 3E 00 30 " END);
}

TEST(the_tracks_of_format_2_are_laid_end_to_end)
{
  expect_extension(2, 8, "08 " END "| 00 91 3C 40 08 " END, CQ_QUARTER, 8,
                   "08 " END "| 08 91 3C 40 08 " END "|" NAME "10 90 3E 40 08 80 3E 00 00 " END);
}

TEST(a_division_too_coarse_for_the_new_notes_is_multiplied)
{
  expect_extension(0, 1, "01 " END, CQ_QUARTER / 3, 96,
                   "60 " END "|" NAME "60 90 3E 40 20 80 3E 00 40 " END);
}

TEST(a_smpte_division_stays)
{
  expect_extension(0, 0xE704, "64 " END, CQ_QUARTER, 0xE704,
                   "64 " END "|" NAME "64 90 3E 40 32 80 3E 00 00 " END);
}

TEST(the_new_track_has_the_last_program_with_the_pedal_up_and_the_wheel_centred)
{
#define TRACKS "04 C0 05 00 B0 40 7F 00 E0 00 50 00 C1 09 04 " END "| 00 B0 00 01 00 C0 03 00 " END
  expect_extension(1, 8, TRACKS, CQ_QUARTER, 8,
                   TRACKS
                   "|" NAME
                   "08 B0 00 01 00 C0 05 00 B0 40 00 00 E0 00 40 00 90 3E 40 08 80 3E 00 00 " END);
}

TEST(a_fade_is_undone_and_a_steady_level_is_left_alone)
{
#define FADE "00 B0 07 50 00 B0 0B 00 04 B0 07 28 04 B0 07 00 00 " END
  expect_extension(0, 8, FADE, CQ_QUARTER, 8,
                   FADE "|" NAME "08 B0 0B 7F 00 B0 07 50 00 90 3E 40 08 80 3E 00 00 " END);
#define STEADY "00 B0 07 50 04 B0 07 40 00 B0 0B 10 04 " END
  expect_extension(0, 8, STEADY, CQ_QUARTER, 8, STEADY "|" NAME "08 90 3E 40 08 80 3E 00 00 " END);
}

// A note at the start, one of 8 ticks to a quarter, and then what a case adds.
#define NOTE "00 90 3C 40 04 90 3C 00 "
#define NEW_NOTE "00 90 3E 40 08 80 3E 00 00 " END

TEST(a_fade_by_master_volume_is_undone_in_gm_gs_and_xg)
{
#define GM(value) "F0 07 7F 7F 04 01 00 " value " F7 "
#define GS(value, sum) "F0 0A 41 10 42 12 40 00 04 " value " " sum " F7 "
#define XG(value) "F0 08 43 10 4C 00 00 04 " value " F7 "
#define GM_FADE NOTE "02 " GM("20") "02 " GM("00") "00 " END
#define GS_FADE "00 " GS("60", "5C") NOTE "04 " GS("00", "3C") "00 " END
#define XG_FADE NOTE "04 " XG("50") "00 " END
  expect_extension(0, 8, GM_FADE, CQ_QUARTER, 8, GM_FADE "|" NAME "08 " GM("7F") NEW_NOTE);
  expect_extension(0, 8, GS_FADE, CQ_QUARTER, 8, GS_FADE "|" NAME "08 " GS("60", "5C") NEW_NOTE);
  expect_extension(0, 8, XG_FADE, CQ_QUARTER, 8, XG_FADE "|" NAME "08 " XG("7F") NEW_NOTE);
}

TEST(the_sound_of_the_last_note_outlasts_a_reset_and_a_mute)
{
#define RESET "00 C0 49 00 B0 0A 10 " NOTE "02 F0 05 7E 7F 09 01 F7 02 B0 07 00 00 " END
  expect_extension(0, 8, RESET, CQ_QUARTER, 8,
                   RESET "|" NAME "08 C0 49 00 B0 0A 10 00 B0 07 64 " NEW_NOTE);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(format_0_keeps_its_events_and_gains_a_track),
      cmocka_unit_test(the_tracks_of_format_2_are_laid_end_to_end),
      cmocka_unit_test(a_division_too_coarse_for_the_new_notes_is_multiplied),
      cmocka_unit_test(a_smpte_division_stays),
      cmocka_unit_test(the_new_track_has_the_last_program_with_the_pedal_up_and_the_wheel_centred),
      cmocka_unit_test(a_fade_is_undone_and_a_steady_level_is_left_alone),
      cmocka_unit_test(a_fade_by_master_volume_is_undone_in_gm_gs_and_xg),
      cmocka_unit_test(the_sound_of_the_last_note_outlasts_a_reset_and_a_mute),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
