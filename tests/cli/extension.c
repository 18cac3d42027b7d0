#include "midi/extension.h"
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
  assert_null(cq_write_extension("out.mid", &input, &continuation));
  cq_expect(0, "", "cmp expected.mid out.mid >&2");
  free(continuation.messages.items);
  cq_midi_file_free(&input);
}

#define NAME "00 FF 03 0A 43 6F 6E 73 65 71 75 65 6E 74 "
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
                   FADE "|" NAME "08 B0 07 50 00 B0 0B 7F 00 90 3E 40 08 80 3E 00 00 " END);
#define STEADY "00 B0 07 50 04 B0 07 40 00 B0 0B 10 04 " END
  expect_extension(0, 8, STEADY, CQ_QUARTER, 8, STEADY "|" NAME "08 90 3E 40 08 80 3E 00 00 " END);
}

TEST(voices_that_play_along_leave_the_program_of_a_shared_channel_alone)
{
#define PROGRAMS "00 C0 05 04 C0 06 04 " END
  cq_write_smf_text("in.mid", 0, 8, PROGRAMS);
  cq_write_smf_text("expected.mid", 1, 8, PROGRAMS "|" NAME "00 90 3E 40 08 80 3E 00 00 " END);
  cq_midi_file input;
  assert_null(cq_midi_file_read("in.mid", &input));
  cq_continuation along = {.end = input.end};
  cq_messages_add(&along.messages, 0, CQ_SMF_NOTE_ON, 0x3E, 0x40);
  cq_messages_add(&along.messages, CQ_QUARTER, CQ_SMF_NOTE_OFF, 0x3E, 0);
  assert_null(cq_write_extension("out.mid", &input, &along));
  cq_expect(0, "", "cmp expected.mid out.mid >&2");
  free(along.messages.items);
  cq_midi_file_free(&input);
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
      cmocka_unit_test(voices_that_play_along_leave_the_program_of_a_shared_channel_alone),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
