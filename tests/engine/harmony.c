// What is learnt of voices, and the chorales and live voicings that are made from it.

#include "consequent/band.h"
#include "consequent/base.h"
#include "counterpoint/chorale.h"
#include "counterpoint/dyads.h"
#include "memory/model.h"
#include "music/top_line.h"
#include "tests/support/corpus.h"
#include "tests/support/melody.h"
#include "tests/support/part_writing.h"
#include "tests/support/test.h"

#include <math.h>
#include <string.h>

// Two phrases in C major, the first ending on a half close.
#define HYMN                                                                                       \
  "E4 E4 F4 G4 | A4 G4/2 F4/2 E4 C5 | B4 A4 G4 E4 | D4*4 | E4 F4 G4 C5 | A4 F4 E4 D4 | C4*4"

enum {
  MOST_NOTES = 64,
  SECOND_PHRASE = 14,
  G_MAJOR_TRIAD = 7,
};

static const cq_voicing_limits choir = {CQ_THREE_PARTS, 0, 127, {0}};

static size_t type_notes(const char* text, cq_heard* heard)
{
  cq_note notes[MOST_NOTES];
  const size_t count = melody_read(text, (cq_metre){4, 4}, notes, MOST_NOTES);
  for (size_t i = 0; i < count; ++i) {
    heard[i] = (cq_heard){.note = notes[i],
                          .key = cq_key_of_mode(0, CQ_IONIAN),
                          .segment_start = !i,
                          .phrase_start = !i,
                          .voice_start = !i};
  }
  return count;
}

static cq_model* model_that_heard(const char* text, int times)
{
  cq_model* model = cq_model_new();
  cq_heard heard[MOST_NOTES];
  const size_t count = type_notes(text, heard);
  for (int time = 0; time < times; ++time) {
    for (size_t i = 0; i < count; ++i) {
      assert_int_equal(cq_voicings_learn(model->voicings, &heard[i]), CQ_OK);
    }
    assert_int_equal(cq_voicings_end_piece(model->voicings), CQ_OK);
  }
  return model;
}

TEST(sonorities_are_known_by_their_notes)
{
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    assert_int_equal(cq_sonority_of(cq_sonority_classes(sonority), 5), sonority);
  }
  assert_int_equal(cq_sonority_of(0x8A0, 7), 12 * CQ_DOMINANT_SEVENTH + 7); // G B F
  assert_int_equal(cq_sonority_of(0x085, 0), CQ_NO_SONORITY);               // C D G
  assert_int_equal(cq_sonority_member(G_MAJOR_TRIAD, 62), CQ_FIFTH);
}

TEST(the_first_step_in_the_slides_has_the_features_5_2_3)
{
  cq_model* model = model_that_heard("C3+C4 D3+F4", 50);
  const cq_voicing_tables* counts = &cq_voicings_counts(model->voicings)->of;
  assert_float_equal(counts->dyads[5][2][3], 50, 0);
  cq_dyad_model dyads;
  cq_dyad_model_make(&dyads, counts);
  assert_true(cq_dyad_nats(&dyads, 67, 55, 72, 57) < 0.2);
  for (int before = 0; before < 12; ++before) {
    float sum = 0;
    for (int step = 0; step < 144; ++step) {
      sum += expf(-cq_dyad_nats(&dyads, 60 + before, 48, 60 + step / 12, 48 + step % 12));
    }
    assert_float_equal(sum, 1, 1e-4);
  }
  cq_model_free(model);
}

TEST(chords_are_counted_and_read_back_and_a_melody_takes_no_room)
{
  cq_model* model = model_that_heard("B2+G3+D4+G4 C3+G3+E4+C5", 3);
  const cq_voicing_counts* counts = cq_voicings_counts(model->voicings);
  assert_float_equal(counts->of.follows[0][G_MAJOR_TRIAD][0], 3, 0);
  assert_float_equal(counts->of.bass[0][G_MAJOR_TRIAD][CQ_THIRD], 3, 0);
  assert_float_equal(counts->of.motion[CQ_ALTO][CQ_WIDEST_MOTION + 2], 3, 0);
  assert_float_equal(counts->of.cadences[4][0], 3, 0);

  cq_model* other = model_that_heard(HYMN, 1);
  assert_null(cq_voicings_counts(other->voicings));
  cq_bytes bytes = {0};
  cq_voicings_write(model->voicings, &bytes);
  assert_int_equal(cq_voicings_read(other->voicings, &(cq_reader){bytes.data, bytes.size, false}),
                   CQ_OK);
  assert_memory_equal(cq_voicings_counts(other->voicings), counts, sizeof(*counts));
  assert_int_equal(
      cq_voicings_read(other->voicings, &(cq_reader){bytes.data, bytes.size - 1, false}),
      CQ_DAMAGED);
  free(bytes.data);
  cq_model_free(other);
  cq_model_free(model);
}

TEST(the_top_line_passes_over_chords_inner_voices_and_drums)
{
  cq_heard heard[MOST_NOTES];
  const size_t count = type_notes("C3+E4+G4 F4 E4 C5 D4", heard);
  heard[2].note.length *= 2;              // G holds over F
  heard[4].note.length += CQ_QUARTER / 8; // E only overlaps
  cq_note_set_gm_channel(&heard[5].note, CQ_DRUM_CHANNEL);
  heard[5].note.length += CQ_QUARTER;
  assert_int_equal(cq_top_line(heard, count, heard), 3);
  assert_true(heard[0].note.pitch == 67 && heard[1].note.pitch == 64 && heard[2].note.pitch == 62);
}

static cq_tune_news play_key(cq_top_finder* finder, uint8_t pitch, bool starts_attack)
{
  cq_top_finder_press(finder, &(cq_note){.pitch = pitch}, starts_attack);
  return cq_top_finder_decide(finder);
}

TEST(the_top_line_of_live_keys_is_found_before_their_lengths_are_known)
{
  cq_top_finder finder = {0};
  assert_int_equal(play_key(&finder, 48, true), CQ_TUNE_MOVES);
  assert_int_equal(play_key(&finder, 76, false), CQ_TUNE_IS_HIGHER);
  assert_int_equal(play_key(&finder, 55, false), CQ_TUNE_STAYS);
  assert_int_equal(play_key(&finder, 57, true), CQ_TUNE_STAYS); // An inner voice
  assert_int_equal(play_key(&finder, 74, true), CQ_TUNE_MOVES); // A legato step
  assert_int_equal(cq_top_finder_decide(&finder), CQ_TUNE_STAYS);
  assert_int_equal(finder.tune.pitch, 74);
}

static cq_parts harmonise(const char* text, cq_chorale_task task, part_marks* marks)
{
  cq_heard tune[MOST_NOTES] = {0};
  task.tune = tune;
  task.count = type_notes(text, tune);
  task.closes = tune[SECOND_PHRASE].phrase_start = true;
  cq_parts parts;
  assert_int_equal(cq_harmonise(&task, &parts), CQ_OK);
  if (marks) {
    mark_accompaniment(&(cq_melody){.notes = tune, .count = task.count}, &parts, marks);
  }
  return parts;
}

static int bass_at(const cq_parts* parts, int beat)
{
  for (size_t i = 0; i < parts->count; ++i) {
    if (parts->notes[i].voice == CQ_BASS && parts->notes[i].note.onset == beat * CQ_QUARTER) {
      return parts->notes[i].note.pitch % 12;
    }
  }
  return -1;
}

TEST(phrases_end_with_cadences_in_four_clean_parts_and_some_notes_pass)
{
  size_t passing = 0;
  int likeliest[24];
  int changes = 0;
  for (uint64_t seed = 0; seed < 6; ++seed) {
    part_marks marks = {0};
    cq_parts parts =
        harmonise(HYMN, (cq_chorale_task){.limits = choir, .sampled = seed, .seed = seed}, &marks);
    assert_int_equal(marks.parallels + marks.out_of_range, 0);
    assert_true(marks.full_beats >= marks.beats * 8 / 10);
    assert_true(bass_at(&parts, 12) == 7 && bass_at(&parts, 24) == 0);
    assert_true(seed || bass_at(&parts, 23) == 7);
    for (size_t i = 0; i < parts.count; ++i) {
      const cq_part_note* part = &parts.notes[i];
      assert_true(!i || part[-1].note.onset <= part->note.onset);
      passing += part->note.onset % CQ_QUARTER != 0;
    }
    for (int beat = 0; beat < 24; ++beat) {
      likeliest[beat] = seed ? likeliest[beat] : bass_at(&parts, beat);
      changes += likeliest[beat] != bass_at(&parts, beat);
    }
    free(parts.notes);
  }
  assert_true(passing >= 3);
  assert_in_range(changes, 10, 70);
}

TEST(the_chords_that_the_player_plays_come_back)
{
  const char* tune = "C5 C5 G4 G4 C5 C5 G4 G4 C5*4";
  cq_model* model =
      model_that_heard("C3+G3+E4+C5 Ab2+Ab3+Eb4+C5 Eb3+Bb3+Eb4+G4 G2+B3+D4+G4 C3+G3+E4+C5", 20);
  for (int learnt = 0; learnt < 2; ++learnt) {
    cq_parts parts = harmonise(
        tune, (cq_chorale_task){.layers.memory = learnt ? model : NULL, .limits = choir}, NULL);
    size_t flats = 0;
    for (size_t i = 0; i < parts.count; ++i) {
      flats += parts.notes[i].note.pitch % 12 == 3;
    }
    assert_true(learnt ? flats >= 4 : flats == 0);
    free(parts.notes);
  }
  cq_model_free(model);
}

TEST(any_range_and_scale_are_kept)
{
  cq_random random = {0};
  size_t notes = 0;
  for (int turn = 0; turn < 40; ++turn) {
    cq_voicing_limits limits = {(cq_accompaniment)(turn % 2),
                                (uint8_t)cq_random_below(&random, 128), 0,
                                cq_key_of_mode((uint8_t)(turn % 12), (cq_church_mode)(turn % 7))};
    limits.highest = (uint8_t)(limits.lowest + cq_random_below(&random, 128U - limits.lowest));
    limits.key.scale &= (uint16_t)(turn % 3 ? 0xFFF : cq_random_next(&random));
    cq_parts parts = harmonise("C0 E4 F#4/2 G9/2 C2 Bb6",
                               (cq_chorale_task){.limits = limits, .sampled = true}, NULL);
    for (size_t i = 0; i < parts.count; ++i, ++notes) {
      assert_true(cq_limits_allow(&limits, parts.notes[i].note.pitch) &&
                  parts.notes[i].note.length > 0);
    }
    free(parts.notes);
  }
  assert_true(notes > 200);
}

TEST(under_bachs_sopranos_the_chords_are_full_and_the_parallels_few)
{
  NEED_CORPORA();
  cq_corpus corpus = cq_corpus_open("chorales-satb");
  part_marks marks = {0};
  for (size_t index = 0; index < corpus.count; index += 50) {
    cq_midi_file file = cq_corpus_read(&corpus, index);
    mark_chorale(&file, NULL, &marks);
    cq_midi_file_free(&file);
  }
  assert_int_equal(marks.out_of_range, 0);
  assert_true(marks.beats > 200 && marks.full_beats >= marks.beats * 8 / 10);
  assert_true(marks.parallels <= marks.chords / 50);
  cq_corpus_free(&corpus);
}

TEST(the_marks_count_a_students_faults)
{
  const cq_midi_note fifths[] = {
      {.onset = 0, .length = CQ_QUARTER, .track = 0, .pitch = 67},
      {.onset = 0, .length = CQ_QUARTER, .track = 3, .pitch = 36},
      {.onset = CQ_QUARTER, .length = CQ_QUARTER, .track = 0, .pitch = 69},
      {.onset = CQ_QUARTER, .length = CQ_QUARTER, .track = 1, .pitch = 65},
      {.onset = CQ_QUARTER, .length = CQ_QUARTER, .track = 3, .pitch = 50},
  };
  part_marks marks = {0};
  mark_parts(fifths, CQ_COUNT(fifths), (cq_metre){4, 4}, &marks);
  assert_true(marks.parallels == 1 && marks.out_of_range == 1);
  assert_true(marks.beats == 2 && marks.full_beats == 1 && marks.consonant_beats == 2);
}

// The reply to a first note, with no learnt costs, on the major chord of which it is the root.
static cq_voices_reply first_reply(cq_accompaniment kind, uint8_t pitch)
{
  static const cq_voice_costs none;
  const cq_live_setting setting = {
      cq_chord_follower_new(), &none, {kind, 0, 127, {0}}, .tempo = 120};
  cq_live_voices* voices = cq_live_voices_new();
  const cq_event chord = {.type = CQ_EVENT_CHORD,
                          .chord = {.classes = cq_chord_of(pitch, CQ_CHORD_MAJ).tones,
                                    .lowest = (uint8_t)(36 + pitch % 12)}};
  cq_chord_follower_hear(setting.follower, &chord);
  cq_live_voices_hear(voices, &(cq_event){.type = CQ_EVENT_KEY_DOWN, .key.pitch = pitch});
  const cq_voices_reply reply = cq_live_voices_reply(voices, &setting);
  cq_live_voices_free(voices);
  cq_chord_follower_free(setting.follower);
  return reply;
}

TEST(the_rules_alone_meet_every_pitch_with_a_consonance)
{
  for (int turn = 0; turn < 2 * CQ_PITCHES; ++turn) {
    const uint8_t pitch = (uint8_t)(turn / 2);
    const cq_voices_reply reply = first_reply((cq_accompaniment)(turn % 2), pitch);
    assert_true(reply.pitches[CQ_BASS] && (turn % 2 == 0) == (reply.pitches[CQ_ALTO] == 0));
    for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
      assert_false(reply.pitches[voice] && cq_is_clash(pitch - reply.pitches[voice]));
      assert_false(pitch >= 48 && reply.pitches[voice] == pitch);
    }
    assert_true(pitch < 48 || cq_is_consonant(pitch - reply.pitches[CQ_BASS]));
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sonorities_are_known_by_their_notes),
      cmocka_unit_test(the_first_step_in_the_slides_has_the_features_5_2_3),
      cmocka_unit_test(chords_are_counted_and_read_back_and_a_melody_takes_no_room),
      cmocka_unit_test(the_top_line_passes_over_chords_inner_voices_and_drums),
      cmocka_unit_test(the_top_line_of_live_keys_is_found_before_their_lengths_are_known),
      cmocka_unit_test(phrases_end_with_cadences_in_four_clean_parts_and_some_notes_pass),
      cmocka_unit_test(the_chords_that_the_player_plays_come_back),
      cmocka_unit_test(any_range_and_scale_are_kept),
      cmocka_unit_test(under_bachs_sopranos_the_chords_are_full_and_the_parallels_few),
      cmocka_unit_test(the_marks_count_a_students_faults),
      cmocka_unit_test(the_rules_alone_meet_every_pitch_with_a_consonance),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
