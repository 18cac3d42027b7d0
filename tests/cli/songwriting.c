// `fill`, `vary` and `--chords`, on a song with a track for each hand.

#include "files/files.h"
#include "midi/midi_file.h"
#include "midi/sound.h"
#include "tests/support/command.h"
#include "tests/support/smf_text.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
  BAR = 4 * CQ_QUARTER,
  EIGHTH = CQ_QUARTER / 2,
  BARS = 24,
  TUNE = 0,
  LEFT_HAND = 1,
};

// Four bars each of a verse, a chorus, a verse, a bridge, a verse and a chorus.
static const char form[] = "C G Am F Dm E Am D C G Am F Bb Eb Ab G C G Am F Dm E Am D";

static cq_chord chord_in(const char* chords, int bar)
{
  cq_progression read;
  assert_true(cq_progression_read(chords, (cq_metre){4, 4}, &read));
  return read.chords[bar % read.bars].chord;
}

static void add_note(cq_smf_writer* writer, int channel, cq_ticks onset, cq_ticks length, int pitch)
{
  cq_smf_put_note(writer, onset, length, (uint8_t)channel, (uint8_t)pitch, 80);
}

// The bars from `from` to `to`, counted from 1, are left empty.
static void write_song(int from, int to)
{
  cq_smf_writer* writer = cq_smf_writer_new(CQ_QUARTER);
  for (int bar = 0; bar < BARS; ++bar) {
    const cq_chord chord = chord_in(form, bar);
    const int third = chord.quality == CQ_CHORD_MIN ? 3 : 4;
    const int root = 43 + cq_pitch_class(chord.root - 43);
    const int figure[] = {0, 7, 12, 7, 12 + third, 7, 12, 7};
    const int tune[] = {third, 2, 0, 7};
    for (int i = 0; i < 8 && (bar + 1 < from || bar >= to); ++i) {
      add_note(writer, LEFT_HAND, bar * BAR + i * EIGHTH, EIGHTH - 40, root + figure[i]);
      if (i % 2 == 0) {
        add_note(writer, TUNE, bar * BAR + i * EIGHTH, CQ_QUARTER - 40, root + 24 + tune[i / 2]);
      }
    }
    // The pedal is changed just after each bar line.
    cq_smf_put_message(writer, bar * BAR + 20, CQ_SMF_CONTROLLER + LEFT_HAND, 64, 0);
    cq_smf_put_message(writer, bar * BAR + 160, CQ_SMF_CONTROLLER + LEFT_HAND, 64, 127);
    cq_smf_put_message(writer, bar * BAR, CQ_SMF_CONTROLLER + TUNE, 10, (uint8_t)bar);
  }
  cq_bytes bytes = cq_smf_finish_channels(writer, "Song", BARS * BAR);
  assert_null(cq_write_bytes("in.mid", &bytes));
}

static cq_midi_file read_file(const char* path)
{
  cq_midi_file file;
  assert_null(cq_midi_file_read(path, &file));
  return file;
}

static bool next_outside(cq_smf_track* track, cq_smf_event* event, int from, int to)
{
  while (cq_smf_next(track, event)) {
    const bool is_pan = event->status == CQ_SMF_CONTROLLER + TUNE && event->data[0] == 10;
    if (is_pan || event->tick < (from - 1) * BAR || event->tick >= to * BAR) {
      return true;
    }
  }
  return false;
}

// Runs it on in.mid, and checks that nothing has changed outside those bars, or in a track that
// stays.
static cq_midi_file rewrite(const char* command, int from, int to, int kept_track)
{
  const cq_outcome run =
      cq_shell("consequent %s --from %d --to %d in.mid -o out.mid", command, from, to);
  assert_string_equal(run.err, "");
  cq_midi_file old = read_file("in.mid");
  cq_midi_file file = read_file("out.mid");
  assert_true(file.smf.track_count == old.smf.track_count && file.end == old.end);
  for (int i = 0; i < (int)old.smf.track_count; ++i) {
    cq_smf_track tracks[] = {old.smf.tracks[i], file.smf.tracks[i]};
    const int last = i == kept_track ? 0 : to;
    cq_smf_event a;
    cq_smf_event b;
    while (next_outside(&tracks[0], &a, from, last)) {
      assert_true(next_outside(&tracks[1], &b, from, last));
      assert_true(a.tick == b.tick && a.status == b.status && !memcmp(a.data, b.data, a.size));
    }
    assert_false(next_outside(&tracks[1], &b, from, last));
  }
  assert_int_equal(cq_channel_sound(&file, 0, LEFT_HAND, to * BAR).values[CQ_SUSTAIN], 127);
  cq_midi_file_free(&old);
  return file;
}

// Each bar has a tune, and a left hand of its chord's tones that begins on its bass.
static void expect_chords(const cq_midi_file* file, int from, int to, const char* chords)
{
  for (int bar = from - 1; bar < to; ++bar) {
    const cq_chord chord = chord_in(chords, bar - from + 1);
    int counts[2] = {0};
    int held = 0;
    int bass = CQ_PITCHES;
    for (const cq_midi_note* note = file->notes; note < file->notes + file->note_count; ++note) {
      if ((note->onset + 60) / BAR == bar) {
        ++counts[note->channel];
        held += note->channel == LEFT_HAND && cq_chord_holds(chord, note->pitch);
        bass = note->onset < bar * BAR + 60 ? CQ_MIN(bass, note->pitch) : bass;
      }
    }
    assert_true(counts[TUNE] && counts[LEFT_HAND] && 4 * held >= 3 * counts[LEFT_HAND]);
    assert_int_equal(bass % 12, chord.bass);
  }
}

static int notes_kept(const cq_midi_file* file, int from, int to)
{
  cq_midi_file old = read_file("in.mid");
  int kept = 0;
  for (const cq_midi_note* a = old.notes; a < old.notes + old.note_count; ++a) {
    for (const cq_midi_note* b = file->notes;
         a->onset >= (from - 1) * BAR && a->onset < to * BAR && b < file->notes + file->note_count;
         ++b) {
      kept += a->pitch == b->pitch && llabs(a->onset - b->onset) < 60;
    }
  }
  cq_midi_file_free(&old);
  return kept;
}

TEST(a_gap_gets_the_chords_that_only_a_later_chorus_tells)
{
  write_song(6, 7);
  cq_midi_file file = rewrite("fill", 6, 7, -1);
  expect_chords(&file, 6, 7, "E Am");
  cq_midi_file_free(&file);
}

TEST(any_bars_can_be_filled_and_what_they_held_has_no_say)
{
  static const int spans[][2] = {{1, 2}, {13, 16}, {23, 24}, {3, 20}};
  for (size_t i = 0; i < CQ_COUNT(spans); ++i) {
    write_song(0, 0);
    cq_midi_file file = rewrite("fill --chords 'Fm7 | Db/F | A-7'", spans[i][0], spans[i][1], -1);
    expect_chords(&file, spans[i][0], spans[i][1], "Fm7 Db/F Am7");
    cq_midi_file_free(&file);
    write_song(spans[i][0], spans[i][1]);
    assert_int_equal(cq_shell("consequent fill --chords 'Fm7|Db/F|Amin7' --from %d --to %d in.mid "
                              "-o /dev/stdout | cmp - out.mid",
                              spans[i][0], spans[i][1])
                         .status,
                     0);
  }
}

TEST(a_variation_keeps_the_chords_and_departs_as_far_as_fidelity_lets_it)
{
  write_song(0, 0);
  int kept[2] = {0};
  for (int fidelity = 0; fidelity < 2; ++fidelity) {
    cq_midi_file file =
        rewrite(fidelity ? "vary --set fidelity=1" : "vary --set fidelity=0", 13, 16, -1);
    expect_chords(&file, 13, 16, "Bb Eb Ab G");
    kept[fidelity] = notes_kept(&file, 13, 16);
    cq_midi_file_free(&file);
  }
  assert_true(kept[0] < kept[1] && kept[0] < 4 * 11);
}

TEST(one_track_is_written_against_the_other)
{
  write_song(0, 0);
  static const char* const commands[] = {"fill --track 1", "vary --track 1 --set fidelity=0"};
  for (size_t i = 0; i < CQ_COUNT(commands); ++i) {
    cq_midi_file file = rewrite(commands[i], 13, 16, LEFT_HAND);
    int fit = 0;
    for (const cq_midi_note* note = file.notes; note < file.notes + file.note_count; ++note) {
      const int bar = (int)((note->onset + 60) / BAR);
      fit += note->track != TUNE || bar < 12 || bar >= 16       ? 0
             : cq_chord_holds(chord_in(form, bar), note->pitch) ? 1
                                                                : -1;
    }
    assert_true(fit > 0 && notes_kept(&file, 13, 16) < 4 * 12);
    cq_midi_file_free(&file);
  }
}

TEST(a_bands_bass_is_filled_with_a_bass_line)
{
  enum {
    BASS = 2
  };
  assert_int_equal(cq_shell("consequent accompany --as band --style pop '%s' -o band.mid && "
                            "consequent fill --from 5 --to 6 --track %d band.mid -o out.mid",
                            CQ_SOURCE_DIR "/examples/ballad.mid", BASS + 1)
                       .status,
                   0);
  cq_midi_file file = read_file("out.mid");
  int filled = 0;
  for (const cq_midi_note* note = file.notes; note < file.notes + file.note_count; ++note) {
    if (note->track == BASS && note->onset >= 4 * BAR && note->onset < 6 * BAR) {
      assert_in_range(note->pitch, 24, 55);
      ++filled;
    }
  }
  assert_in_range(filled, 2, 16);
  cq_midi_file_free(&file);
}

TEST(a_bands_keys_and_bass_can_each_be_varied)
{
  assert_int_equal(cq_shell("consequent accompany --as band --style pop '%s' -o in.mid",
                            CQ_SOURCE_DIR "/examples/ballad.mid")
                       .status,
                   0);
  cq_midi_file band = read_file("in.mid");
  const int whole = notes_kept(&band, 5, 8);
  for (int track = 2; track <= 3; ++track) {
    assert_int_equal(
        cq_shell("consequent vary --from 5 --to 8 --track %d in.mid -o out.mid", track).status, 0);
    cq_midi_file file = read_file("out.mid");
    assert_true(notes_kept(&file, 5, 8) < whole || file.note_count > band.note_count);
    cq_midi_file_free(&file);
  }
  cq_midi_file_free(&band);
}

TEST(a_gap_in_a_song_that_changes_every_bar_is_not_one_held_chord)
{
  assert_int_equal(cq_shell("consequent fill --from 5 --to 6 '%s' -o out.mid",
                            CQ_SOURCE_DIR "/examples/ballad.mid")
                       .status,
                   0);
  cq_midi_file file = read_file("out.mid");
  int basses[] = {CQ_PITCHES, CQ_PITCHES, CQ_PITCHES};
  for (const cq_midi_note* note = file.notes; note < file.notes + file.note_count; ++note) {
    const cq_ticks bar = (note->onset + EIGHTH / 2) / BAR - 3;
    if (bar >= 0 && bar < 3) {
      basses[bar] = CQ_MIN(basses[bar], note->pitch);
    }
  }
  assert_int_not_equal(basses[1] % 12, basses[0] % 12);
  assert_int_not_equal(basses[2] % 12, basses[1] % 12);
  cq_midi_file_free(&file);
}

TEST(typed_chords_set_the_length_of_a_continuation_or_go_round)
{
  write_song(0, 0);
  static const char chords[] = "F#ø | B7(b9) | E-7";
  for (int bars = 3; bars <= 14; bars += 11) {
    assert_int_equal(cq_shell("consequent continue --chords '%s' %s in.mid -o out.mid", chords,
                              bars > 3 ? "--bars 14" : "")
                         .status,
                     0);
    cq_midi_file file = read_file("out.mid");
    assert_int_equal(file.end, (BARS + bars) * BAR);
    expect_chords(&file, BARS + 1, BARS + bars, chords);
    cq_midi_file_free(&file);
  }
}

TEST(mistakes_are_named_and_nothing_is_written)
{
  static const struct {
    int status;
    const char* said;
    const char* line;
  } cases[] = {{2, "'H7' is no chord", "continue --chords 'C | H7' in.mid"},
               {2, "'Cx' is no chord", "vary --from 1 --to 2 --chords Cx in.mid"},
               {2, "needs --from", "fill --to 2 in.mid"},
               {2, "--to must be", "fill --from 4 --to 3 in.mid"},
               {2, "--to must be", "fill --from 1 --to 33 in.mid"},
               {1, "ends before that bar", "fill --from 24 --to 25 in.mid"},
               {1, "that track has no notes", "fill --from 1 --to 2 --track 3 in.mid"},
               {1, "no notes to vary", "vary --from 6 --to 7 in.mid"},
               {1, "the metre changes", "fill --from 1 --to 2 waltz.mid"}};
  write_song(6, 7);
  cq_write_smf_text("waltz.mid", 0, 1,
                    "00 90 3C 40 04 3C 00 00 FF 58 04 03 02 18 08 00 3E 40 06 3E 00");
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    assert_int_equal(setenv("LINE", cases[i].line, 1), 0);
    cq_expect(cases[i].status, cases[i].said, "eval \"consequent $LINE -o never\"");
  }
  cq_expect(1, "", "test -e never");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_gap_gets_the_chords_that_only_a_later_chorus_tells),
      cmocka_unit_test(any_bars_can_be_filled_and_what_they_held_has_no_say),
      cmocka_unit_test(a_variation_keeps_the_chords_and_departs_as_far_as_fidelity_lets_it),
      cmocka_unit_test(one_track_is_written_against_the_other),
      cmocka_unit_test(a_bands_bass_is_filled_with_a_bass_line),
      cmocka_unit_test(a_bands_keys_and_bass_can_each_be_varied),
      cmocka_unit_test(a_gap_in_a_song_that_changes_every_bar_is_not_one_held_chord),
      cmocka_unit_test(typed_chords_set_the_length_of_a_continuation_or_go_round),
      cmocka_unit_test(mistakes_are_named_and_nothing_is_written),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
