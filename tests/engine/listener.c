#include "perception/listener.h"

#include "consequent/analysis.h"
#include "consequent/base.h"
#include "midi/transcribe.h"
#include "perception/phrases/segment_finder.h"
#include "perception/voices/voice_finder.h"
#include "tests/support/corpus.h"
#include "tests/support/listening.h"
#include "tests/support/melody.h"
#include "tests/support/mozart.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

static int count_starts(const music* piece)
{
  int starts = 0;
  for (size_t i = 0; i < piece->count; ++i) {
    starts += piece->heard[i].voice_start;
  }
  return starts;
}

static void assert_own_voice(const music* piece, uint8_t part)
{
  size_t first = 0;
  while (piece->notes[first].velocity != part) {
    ++first;
  }
  for (size_t i = 0; i < piece->count; ++i) {
    assert_int_equal(piece->heard[i].voice == piece->heard[first].voice,
                     piece->notes[i].velocity == part);
  }
}

static void articulate(music* piece, int percent)
{
  for (size_t i = 0; i < piece->count; ++i) {
    const int32_t length = piece->notes[i].length;
    piece->notes[i].length = CQ_MIN(length * percent / 100, length + 100 * MILLISECOND);
  }
}

TEST(a_melody_is_one_voice_however_it_leaps_rests_or_is_touched)
{
  for (int percent = 20; percent <= 140; percent += 20) {
    static music piece;
    piece.count = 0;
    music_add(&piece, 1, 0, "C4 G5 E3/2 F3/2 A5 r*3 C6/4 C3/4 D6/4 D3/4 r*80 G2*2 B5 r/2 C4/2");
    articulate(&piece, percent);
    music_hear(&piece, NULL);
    assert_own_voice(&piece, 1);
    assert_int_equal(count_starts(&piece), 1);
    assert_null(strchr(music_marks(&piece, ".._"), '_'));
  }
}

TEST(a_grace_note_on_the_beat_is_no_second_voice)
{
  static music piece;
  music_add(&piece, 1, 0, "C4 D4+E4 F4");
  piece.notes[1].deviation = -60 * MILLISECOND;
  piece.notes[1].length = 60 * MILLISECOND;
  music_hear(&piece, NULL);
  assert_own_voice(&piece, 1);
}

TEST(a_late_note_is_no_second_voice)
{
  static music piece;
  music_add(&piece, 1, 0, "C4/8 D4/8 E4/8 F4/8");
  piece.notes[1].deviation = piece.notes[2].deviation = 28 * MILLISECOND;
  piece.notes[2].length /= 2;
  music_hear(&piece, NULL);
  assert_own_voice(&piece, 1);
}

TEST(block_chords_stay_chords_even_when_rolled)
{
  for (int roll = 0; roll <= 30 * MILLISECOND; roll += 15 * MILLISECOND) {
    static music piece;
    piece.count = 0;
    music_add(&piece, 1, 0, "C4+E4+G4*2 C4+F4+A4*2 B3+D4+F4+G4*2 C4+E4+G4+C5 E4+G4+C5 C4+E4+G4*2");
    for (size_t i = 1, late = 0; i < piece.count; ++i) {
      cq_note* note = &piece.notes[i];
      late = note->pitch > note[-1].pitch ? late + (size_t)roll : 0;
      note->onset += (cq_ticks)late;
      note->length -= (int32_t)late;
    }
    music_hear(&piece, NULL);
    assert_string_equal(music_marks(&piece, ".._"), "__.__.___.___.__.__.");
    assert_own_voice(&piece, 1);
    assert_int_equal(count_starts(&piece), 1);
  }
}

TEST(a_melody_stays_whole_over_any_accompaniment)
{
  static const char* const accompaniments[] = {
      "C3+E3+G3*4 C3+F3+A3*4 B2+D3+G3*2 B2+F3+G3*2 C3+E3+G3*4",
      "C3 E3+G3+C4 G2 E3+G3+C4 F2 F3+A3+C4 C3 F3+A3+C4 G2 F3+G3+B3 D3 F3+G3+B3 C3+G3*4",
      ("C3/2 G3/2 E3/2 G3/2 C3/2 G3/2 E3/2 G3/2 C3/2 A3/2 F3/2 A3/2 C3/2 A3/2 F3/2 A3/2 "
       "B2/2 G3/2 D3/2 G3/2 B2/2 G3/2 F3/2 G3/2 C3*4"),
  };
  for (size_t i = 0; i < CQ_COUNT(accompaniments); ++i) {
    for (int percent = 50; percent <= 110; percent += 10) {
      static music piece;
      piece.count = 0;
      music_add(&piece, 1, 0, "E4 G4 C5*1.5 B4/2 A4 F5 r A4 G4*2 F4/2 E4/2 D4 E4*4");
      music_add(&piece, 2, 0, accompaniments[i]);
      articulate(&piece, percent);
      music_hear(&piece, NULL);
      assert_own_voice(&piece, 1);
    }
  }
}

TEST(a_chorale_has_four_voices)
{
  static music piece;
  music_add(&piece, 1, 0, "E5 D5 C5 D5 E5 F5/2 E5/2 D5 C5");
  music_add(&piece, 2, 0, "G4 G4/2 F4/2 E4 G4 G4 A4 G4/2 F4/2 E4");
  music_add(&piece, 3, 0, "C4 B3 C4 B3 C4 C4 B3 G3");
  music_add(&piece, 4, 0, "C3 G2 A2 G2 C3 F2 G2 C3");
  music_hear(&piece, NULL);
  for (uint8_t part = 1; part <= 4; ++part) {
    assert_own_voice(&piece, part);
  }
}

TEST(channels_are_players_and_drums_are_one_voice)
{
  static music piece;
  music_add(&piece, 1, 0, "C4 D4 E4 F4 G4 A4 r C4");
  music_add(&piece, 2, 1, "A4 G4 F4 E4 E4 C4 A4 r");
  music_add(&piece, 3, CQ_DRUM_CHANNEL, "C2+F#2+C#3*4 D2/2 F#2/2 C2+A5 D2");
  piece.notes[piece.count - 6].length *= 2; // A cymbal rings on
  music_hear(&piece, NULL);
  for (uint8_t part = 1; part <= 3; ++part) {
    assert_own_voice(&piece, part);
  }
}

TEST(held_keys_make_no_more_voices_than_fingers)
{
  static music piece;
  for (; piece.count < 200; ++piece.count) {
    cq_note* note = &piece.notes[piece.count];
    melody_read("C2*16", (cq_metre){4, 4}, note, 1);
    note->onset = (cq_ticks)piece.count * CQ_QUARTER / 4;
    note->pitch += (uint8_t)(piece.count * 5 % 64);
  }
  music_hear(&piece, NULL);
  assert_in_range(count_starts(&piece), 1, 10);
}

// Whether the subject starts at a note, give or take a semitone, and is then heard in one voice.
static bool is_entry(const cq_heard* first, const cq_heard* end, bool* whole)
{
  static const int subject[] = {0, 2, 4, 5, 7, 5, 4, 9, 2, 7, 9, 7, 5, 4};
  size_t matched = 0;
  *whole = true;
  for (const cq_heard* next = first; next < end && matched < CQ_COUNT(subject); ++next) {
    if (next->note.velocity == first->note.velocity) {
      if (abs(next->note.pitch - first->note.pitch - subject[matched++]) > 1) {
        return false;
      }
      *whole = *whole && next->voice == first->voice;
    }
  }
  return matched == CQ_COUNT(subject);
}

TEST(each_entry_of_the_subject_of_bwv_846_stays_in_one_voice)
{
  NEED_CORPORA();
  cq_corpus fugues = cq_corpus_open("fugues");
  assert_non_null(strstr(fugues.paths[0], "wtc1f01"));
  cq_midi_file file = cq_corpus_read(&fugues, 0);
  cq_truth* truth = cq_corpus_truth(&fugues, 0, &file);
  cq_played* played = cq_transcribe(&file);
  static music piece;
  for (; piece.count < file.note_count; ++piece.count) {
    piece.notes[piece.count] = played[piece.count].note;
    piece.notes[piece.count].velocity = (uint8_t)truth[played[piece.count].tag].voice;
  }
  music_hear(&piece, NULL);
  int entries = 0;
  int broken = 0;
  for (const cq_heard* first = piece.heard; first < piece.heard + piece.count; ++first) {
    bool whole = false;
    if (is_entry(first, piece.heard + piece.count, &whole)) {
      ++entries;
      broken += !whole;
      if (!whole) {
        print_message("Broken in bar %d\n", (int)(first->note.onset / CQ_QUARTER / 4 + 1));
      }
    }
  }
  assert_in_range(entries, 10, 24);
  assert_int_equal(broken, 0);
  free(played);
  free(truth);
  cq_midi_file_free(&file);
  cq_corpus_free(&fugues);
}

// Anything from a sparse line to clusters of hundreds, at any tempo, on up to all channels.
static void scatter(music* piece, uint64_t seed)
{
  cq_random random = {seed};
  const size_t channels = seed % 3 ? 1 + seed % 2 : CQ_CHANNELS;
  const size_t crowd = 1U << cq_random_below(&random, 9);
  static const float tempos[] = {CQ_SLOWEST_TEMPO, 60, 120, 200, CQ_FASTEST_TEMPO};
  const float tempo = tempos[seed % CQ_COUNT(tempos)];
  cq_ticks onset = -CQ_QUARTER;
  for (piece->count = 0; piece->count < 400; ++piece->count) {
    if (!cq_random_below(&random, crowd)) {
      onset += (cq_ticks)1 << cq_random_below(&random, piece->count % 97 ? 12 : 36);
    }
    cq_note* note = &piece->notes[piece->count];
    *note = (cq_note){.onset = onset, .tempo = tempo, .metre = {4, 4}, .velocity = 1};
    note->in_bar = (int32_t)(onset - cq_floor_to(onset, 4 * CQ_QUARTER));
    note->deviation = (int32_t)cq_random_below(&random, 100) - 50;
    note->length = 1 << cq_random_below(&random, 18);
    cq_note_set_gm_channel(note, (uint8_t)cq_random_below(&random, channels));
    note->pitch = (uint8_t)cq_random_below(&random, CQ_PITCHES);
  }
}

TEST(any_notes_come_out_in_order_and_well_formed)
{
  for (uint64_t seed = 0; seed < 30; ++seed) {
    static music piece;
    scatter(&piece, seed);
    music_hear(&piece, NULL);
    int channels[CQ_MOST_VOICES];
    int lengths[CQ_MOST_VOICES] = {0};
    memset(channels, -1, sizeof channels);
    for (const cq_heard* heard = piece.heard; heard < piece.heard + piece.count; ++heard) {
      assert_in_range(heard->voice, 0, CQ_MOST_VOICES - 1);
      if (heard->under_chord) {
        assert_false(heard->segment_start || heard->voice_start);
        continue;
      }
      if (heard->voice_start) {
        assert_true(heard->segment_start);
        channels[heard->voice] = heard->note.channel;
      }
      assert_int_equal(channels[heard->voice], heard->note.channel);
      lengths[heard->voice] = heard->segment_start ? 1 : lengths[heard->voice] + 1;
      assert_in_range(lengths[heard->voice], 1, CQ_LONGEST_SEGMENT);
    }
  }
}

TEST(one_player_never_has_more_than_ten_voices)
{
  static music piece;
  cq_random random = {1};
  for (cq_ticks onset = 0; piece.count + 5 <= MOST_NOTES; onset += CQ_QUARTER) {
    size_t pitch = 40 + cq_random_below(&random, 30);
    for (size_t left = 1 + cq_random_below(&random, 5); left; --left) {
      cq_note* note = &piece.notes[piece.count++];
      melody_read("C4", (cq_metre){4, 4}, note, 1);
      note->onset = onset;
      note->pitch = (uint8_t)(pitch += 2 + cq_random_below(&random, 4));
    }
  }
  music_hear(&piece, NULL);
  for (size_t i = 0; i < piece.count; ++i) {
    assert_in_range(piece.heard[i].voice, 0, CQ_STRANDS - 1);
  }
}

TEST(a_copy_and_a_reset_listener_hear_as_the_first)
{
  static music piece;
  static music again;
  scatter(&piece, 7);
  music_hear(&piece, NULL);
  scatter(&again, 3);
  music_hear(&again, NULL);
  cq_listener* listener = cq_listener_new();
  cq_listener* copy = cq_listener_new();
  music_play(listener, &again, 0, 300, 0, NULL);
  music_play(copy, &again, 0, 200, 0, NULL);
  cq_listener_reset(listener);
  memcpy(again.notes, piece.notes, sizeof again.notes);
  const size_t taken = music_play(listener, &again, 0, 150, 0, NULL);
  cq_listener_copy(copy, listener);
  cq_listener_free(listener);
  assert_int_equal(music_play(copy, &again, 150, again.count + 1, taken, NULL), piece.count);
  cq_listener_free(copy);
  for (size_t i = 0; i < piece.count; ++i) {
    assert_int_equal(again.heard[i].voice, piece.heard[i].voice);
    assert_int_equal(again.heard[i].segment_start, piece.heard[i].segment_start);
  }
}

TEST(voices_are_settled_within_two_seconds)
{
  static music piece;
  static cq_voice_finder finder;
  music_add(&piece, 1, 0, MOZART_40);
  music_add(&piece, 2, 0, "r C5*3 Bb4 G4+Bb4+D5*3 r F5 A4*5 C5 r Eb5*2 D4+F4*6 r A4 G5*9");
  music_sort(&piece);
  finder = (cq_voice_finder){0};
  size_t taken = 0;
  for (size_t i = 0; i < piece.count; ++i) {
    cq_voice_finder_hear(&finder, &(cq_heard){.note = piece.notes[i]});
    for (cq_heard heard; cq_heard_queue_next(&finder.queue, &heard);) {
      ++taken;
    }
    assert_true(piece.notes[i].onset - piece.notes[taken].onset < 4 * CQ_QUARTER);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_melody_is_one_voice_however_it_leaps_rests_or_is_touched),
      cmocka_unit_test(a_grace_note_on_the_beat_is_no_second_voice),
      cmocka_unit_test(a_late_note_is_no_second_voice),
      cmocka_unit_test(block_chords_stay_chords_even_when_rolled),
      cmocka_unit_test(a_melody_stays_whole_over_any_accompaniment),
      cmocka_unit_test(a_chorale_has_four_voices),
      cmocka_unit_test(channels_are_players_and_drums_are_one_voice),
      cmocka_unit_test(held_keys_make_no_more_voices_than_fingers),
      cmocka_unit_test(each_entry_of_the_subject_of_bwv_846_stays_in_one_voice),
      cmocka_unit_test(any_notes_come_out_in_order_and_well_formed),
      cmocka_unit_test(one_player_never_has_more_than_ten_voices),
      cmocka_unit_test(a_copy_and_a_reset_listener_hear_as_the_first),
      cmocka_unit_test(voices_are_settled_within_two_seconds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
