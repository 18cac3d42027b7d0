#include "engine/perception/listener.h"

#include "cli/transcribe.h"
#include "engine/analysis.h"
#include "engine/perception/segment_finder.h"
#include "engine/perception/voice_finder.h"
#include "engine/support/array.h"
#include "engine/support/random.h"
#include "tests/support/corpus.h"
#include "tests/support/melody.h"
#include "tests/support/mozart.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_NOTES = 1000,
  MILLISECOND = 2 // In ticks, near enough, at the default tempo
};

typedef struct {
  cq_note notes[MOST_NOTES];
  cq_heard heard[MOST_NOTES];
  size_t count;
} music;

static int by_onset_and_pitch(const void* left, const void* right)
{
  const cq_note* a = left;
  const cq_note* b = right;
  if (a->onset != b->onset) {
    return a->onset < b->onset ? -1 : 1;
  }
  return a->pitch != b->pitch ? a->pitch - b->pitch : a->channel - b->channel;
}

// A part is known again by its velocity.
static void add(music* piece, uint8_t part, uint8_t channel, const char* text)
{
  cq_note* notes = piece->notes + piece->count;
  const size_t count = melody_read(text, (cq_metre){4, 4}, notes, MOST_NOTES - piece->count);
  for (size_t i = 0; i < count; ++i) {
    notes[i].velocity = part;
    notes[i].channel = channel;
  }
  piece->count += count;
}

// Plays the notes from `from` until `to`, where one past the last is the flush.
static size_t play(cq_listener* listener, music* piece, size_t from, size_t to, size_t taken,
                   const cq_predictability* memory)
{
  for (size_t i = from; i < to; ++i) {
    if (i < piece->count) {
      cq_listener_hear(listener, &piece->notes[i], (uint32_t)i, memory);
    } else {
      cq_listener_flush(listener, memory);
    }
    for (cq_heard heard; cq_listener_next(listener, &heard); ++taken) {
      assert_int_equal(heard.tag, taken);
      piece->heard[taken] = heard;
    }
  }
  return taken;
}

static void hear(music* piece, const cq_predictability* memory)
{
  qsort(piece->notes, piece->count, sizeof *piece->notes, by_onset_and_pitch);
  cq_listener* listener = cq_listener_new();
  assert_int_equal(play(listener, piece, 0, piece->count + 1, 0, memory), piece->count);
  cq_listener_free(listener);
}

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

// One of three signs for each note: plain, the start of a segment, or under a chord.
static const char* marks(const music* piece, const char* signs)
{
  static char text[MOST_NOTES + 1];
  for (size_t i = 0; i < piece->count; ++i) {
    text[i] = signs[piece->heard[i].under_chord ? 2 : piece->heard[i].segment_start];
  }
  text[piece->count] = 0;
  return text;
}

static void articulate(music* piece, int percent)
{
  for (size_t i = 0; i < piece->count; ++i) {
    const int32_t length = piece->notes[i].length;
    piece->notes[i].length = CQ_MIN(length * percent / 100, length + 100 * MILLISECOND);
  }
}

// The segment stage alone, since the start of a phrase also starts a segment.
static const char* segments(music* piece, const cq_predictability* memory)
{
  static cq_segment_finder finder;
  cq_segment_finder_init(&finder);
  cq_heard* next = piece->heard;
  for (size_t i = 0; i <= piece->count; ++i) {
    if (i < piece->count) {
      cq_segment_finder_hear(&finder, &(cq_heard){.note = piece->notes[i], .voice_start = !i},
                             memory);
    } else {
      cq_segment_finder_flush(&finder);
    }
    while (cq_segment_finder_next(&finder, next)) {
      ++next;
    }
  }
  return marks(piece, ".S_");
}

TEST(mozart_40_falls_into_the_segments_of_the_thesis)
{
  static const char expected[] = "S..S..S...S..S..S...S..S..S...S..S..S...";
  static const float tempos[] = {80, 120, 160, 220};
  static music piece;
  add(&piece, 1, 0, MOZART_40);
  hear(&piece, NULL);
  assert_string_equal(marks(&piece, ".S_"), expected);
  static cq_played played[MOST_NOTES];
  for (size_t i = 0; i < piece.count; ++i) {
    played[i].note = piece.notes[i];
  }
  cq_key key;
  assert_int_equal(cq_analyze(played, piece.count, piece.heard, &key), CQ_OK);
  assert_string_equal(marks(&piece, ".S_"), expected);
  for (size_t t = 0; t < CQ_COUNT(tempos); ++t) {
    for (size_t i = 0; i < piece.count; ++i) {
      piece.notes[i].tempo = tempos[t];
    }
    assert_string_equal(segments(&piece, NULL), expected);
  }
}

TEST(an_uneven_touch_does_not_move_the_segments)
{
  static music clean;
  static music played;
  add(&clean, 1, 0, "C4/2 D4/2 E4/2 F#4/2 G#4/2 A#4/2 C5*2 C5/2 A#4/2 G#4/2 F#4/2 E4/2 D4/2 C4");
  cq_random random = {5};
  for (int take = 0; take < 20; ++take) {
    played = clean;
    for (size_t i = 0; i < played.count; ++i) {
      cq_note* note = &played.notes[i];
      note->length = (int32_t)(note->length * (0.55 + 0.5 * cq_random_unit(&random)));
      note->deviation = (int32_t)(15 * MILLISECOND * cq_random_normal(&random));
    }
    assert_string_equal(segments(&played, NULL), "S......S......");
  }
}

static float knows_groups_of_four(const void* memory, const cq_note* segment, size_t count)
{
  (void)memory;
  return segment[count - 1].onset % (4 * CQ_QUARTER) ? 1 : 0;
}

TEST(an_even_line_is_cut_at_sixteen_notes_or_where_memory_is_surprised)
{
  static music piece;
  add(&piece, 1, 0, "C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4");
  assert_string_equal(segments(&piece, NULL), "S...............S...");
  const cq_predictability memory = {.of = knows_groups_of_four};
  assert_string_equal(segments(&piece, &memory), "S...S...S...S...S...");
  hear(&piece, &memory);
  assert_true(piece.heard[4].segment_start && piece.heard[12].segment_start);
}

TEST(cohesion_falls_with_leaps_rests_and_crossings)
{
  cq_note notes[3];
  melody_read("C4 D4 E4", (cq_metre){4, 4}, notes, 3);
  cq_line line = cq_line_start(&notes[0]);
  cq_line_extend(&line, &notes[1]);
  const float step = cq_melodic_cohesion(&line, &notes[2], 0, 0);
  assert_true(cq_melodic_cohesion(&line, &notes[2], 1, 0) > step);
  assert_true(cq_melodic_cohesion(&line, &notes[2], 0, 1) < step);
  cq_note leap = notes[2];
  leap.pitch += 12;
  assert_true(cq_melodic_cohesion(&line, &leap, 0, 0) < step);
  notes[2].onset += 4 * CQ_QUARTER;
  assert_float_equal(cq_melodic_cohesion(&line, &notes[2], 0, 0), 0, 1e-6);
  assert_float_equal(cq_desain_expectancy(1, 1), 1, 1e-6);
  assert_float_equal(cq_desain_expectancy(1, 2), 0.25, 0.01);
  assert_true(cq_desain_expectancy(1, 1.5F) < 0.05F);
}

TEST(a_melody_is_one_voice_however_it_leaps_rests_or_is_touched)
{
  for (int percent = 20; percent <= 140; percent += 20) {
    static music piece;
    piece.count = 0;
    add(&piece, 1, 0, "C4 G5 E3/2 F3/2 A5 r*3 C6/4 C3/4 D6/4 D3/4 r*80 G2*2 B5 r/2 C4/2");
    articulate(&piece, percent);
    hear(&piece, NULL);
    assert_own_voice(&piece, 1);
    assert_int_equal(count_starts(&piece), 1);
    assert_null(strchr(marks(&piece, ".._"), '_'));
  }
}

TEST(a_grace_note_on_the_beat_is_no_second_voice)
{
  static music piece;
  add(&piece, 1, 0, "C4 D4+E4 F4");
  piece.notes[1].deviation = -60 * MILLISECOND;
  piece.notes[1].length = 60 * MILLISECOND;
  hear(&piece, NULL);
  assert_own_voice(&piece, 1);
}

TEST(a_late_note_is_no_second_voice)
{
  static music piece;
  add(&piece, 1, 0, "C4/8 D4/8 E4/8 F4/8");
  piece.notes[1].deviation = piece.notes[2].deviation = 28 * MILLISECOND;
  piece.notes[2].length /= 2;
  hear(&piece, NULL);
  assert_own_voice(&piece, 1);
}

TEST(block_chords_stay_chords_even_when_rolled)
{
  for (int roll = 0; roll <= 30 * MILLISECOND; roll += 15 * MILLISECOND) {
    static music piece;
    piece.count = 0;
    add(&piece, 1, 0, "C4+E4+G4*2 C4+F4+A4*2 B3+D4+F4+G4*2 C4+E4+G4+C5 E4+G4+C5 C4+E4+G4*2");
    for (size_t i = 1, late = 0; i < piece.count; ++i) {
      cq_note* note = &piece.notes[i];
      late = note->pitch > note[-1].pitch ? late + (size_t)roll : 0;
      note->onset += (cq_ticks)late;
      note->length -= (int32_t)late;
    }
    hear(&piece, NULL);
    assert_string_equal(marks(&piece, ".._"), "__.__.___.___.__.__.");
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
      add(&piece, 1, 0, "E4 G4 C5*1.5 B4/2 A4 F5 r A4 G4*2 F4/2 E4/2 D4 E4*4");
      add(&piece, 2, 0, accompaniments[i]);
      articulate(&piece, percent);
      hear(&piece, NULL);
      assert_own_voice(&piece, 1);
    }
  }
}

TEST(a_chorale_has_four_voices)
{
  static music piece;
  add(&piece, 1, 0, "E5 D5 C5 D5 E5 F5/2 E5/2 D5 C5");
  add(&piece, 2, 0, "G4 G4/2 F4/2 E4 G4 G4 A4 G4/2 F4/2 E4");
  add(&piece, 3, 0, "C4 B3 C4 B3 C4 C4 B3 G3");
  add(&piece, 4, 0, "C3 G2 A2 G2 C3 F2 G2 C3");
  hear(&piece, NULL);
  for (uint8_t part = 1; part <= 4; ++part) {
    assert_own_voice(&piece, part);
  }
}

TEST(channels_are_players_and_drums_are_one_voice)
{
  static music piece;
  add(&piece, 1, 0, "C4 D4 E4 F4 G4 A4 r C4");
  add(&piece, 2, 1, "A4 G4 F4 E4 E4 C4 A4 r");
  add(&piece, 3, CQ_DRUM_CHANNEL, "C2+F#2+C#3*4 D2/2 F#2/2 C2+A5 D2");
  piece.notes[piece.count - 6].length *= 2; // A cymbal rings on
  hear(&piece, NULL);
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
  hear(&piece, NULL);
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
  hear(&piece, NULL);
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
    note->channel = (uint8_t)cq_random_below(&random, channels);
    note->pitch = (uint8_t)cq_random_below(&random, CQ_PITCHES);
  }
}

TEST(any_notes_come_out_in_order_and_well_formed)
{
  for (uint64_t seed = 0; seed < 30; ++seed) {
    static music piece;
    scatter(&piece, seed);
    hear(&piece, NULL);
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
  hear(&piece, NULL);
  for (size_t i = 0; i < piece.count; ++i) {
    assert_in_range(piece.heard[i].voice, 0, CQ_STRANDS - 1);
  }
}

TEST(a_copy_and_a_reset_listener_hear_as_the_first)
{
  static music piece;
  static music again;
  scatter(&piece, 7);
  hear(&piece, NULL);
  scatter(&again, 3);
  hear(&again, NULL);
  cq_listener* listener = cq_listener_new();
  cq_listener* copy = cq_listener_new();
  play(listener, &again, 0, 300, 0, NULL);
  play(copy, &again, 0, 200, 0, NULL);
  cq_listener_reset(listener);
  memcpy(again.notes, piece.notes, sizeof again.notes);
  const size_t taken = play(listener, &again, 0, 150, 0, NULL);
  cq_listener_copy(copy, listener);
  cq_listener_free(listener);
  assert_int_equal(play(copy, &again, 150, again.count + 1, taken, NULL), piece.count);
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
  add(&piece, 1, 0, MOZART_40);
  add(&piece, 2, 0, "r C5*3 Bb4 G4+Bb4+D5*3 r F5 A4*5 C5 r Eb5*2 D4+F4*6 r A4 G5*9");
  qsort(piece.notes, piece.count, sizeof *piece.notes, by_onset_and_pitch);
  cq_voice_finder_init(&finder);
  size_t taken = 0;
  for (size_t i = 0; i < piece.count; ++i) {
    cq_voice_finder_hear(&finder, &(cq_heard){.note = piece.notes[i]});
    for (cq_heard heard; cq_voice_finder_next(&finder, &heard);) {
      ++taken;
    }
    assert_true(piece.notes[i].onset - piece.notes[taken].onset < 4 * CQ_QUARTER);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(mozart_40_falls_into_the_segments_of_the_thesis),
      cmocka_unit_test(an_uneven_touch_does_not_move_the_segments),
      cmocka_unit_test(an_even_line_is_cut_at_sixteen_notes_or_where_memory_is_surprised),
      cmocka_unit_test(cohesion_falls_with_leaps_rests_and_crossings),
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
