// What the Cueing Model brings back of progressions, sections and tunes, and which figures.

#include "memory/recall.h"
#include "memory/memory.h"
#include "tests/support/chord_sheet.h"
#include "tests/support/factory.h"
#include "tests/support/hearing.h"
#include "tests/support/idiom_text.h"
#include "tests/support/melody.h"
#include "tests/support/rendition.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
  BAR = 4 * CQ_QUARTER,
  CRASH = 49,
  RAGTIME = 7,
  POP = 11,
  JAZZ,
  BLUES,
  ROCK,
};

static const cq_metre common = {4, 4};

// The songs open with the same chords, so only their notes tell them apart.
static const char* const songs[] = {
    "C | G | Am | F | Dm | E | Am | D | F | G | C | C",
    "C | G | Am | F | Bb | F | C | G | Ab | Bb | C | C",
    "C | G | Am | F | Em | A | Dm | G | C | F | G | C",
};

static rendition play(size_t song)
{
  chord_sheet sheet = sheet_typed(songs[song], common);
  const rendition played = rendition_play(&sheet, TEXTURE_ARPEGGIO, true, song + 1);
  sheet_free(&sheet);
  return played;
}

static cq_memory* learn_songs(void)
{
  cq_journal* journal = cq_journal_new();
  for (size_t song = 0; song < CQ_COUNT(songs); ++song) {
    const rendition played = play(song);
    assert_int_equal(cq_journal_add_take(journal, played.notes, played.count, CQ_ORIGIN_PLAYED),
                     CQ_OK);
    free(played.notes);
  }
  return cq_memory_new(journal);
}

static cq_recall_request cue_with(const cq_model* model, size_t song, int shift, cq_chart* chart)
{
  const rendition played = play(song);
  size_t count = 0;
  for (; played.notes[count].onset < 4 * BAR; ++count) {
    played.notes[count].pitch = (uint8_t)(played.notes[count].pitch + shift);
  }
  cq_heard* heard = calloc(count + 1, sizeof(cq_heard));
  hear_notes(played.notes, count, heard);
  memset(chart, 0, sizeof(cq_chart));
  for (size_t i = 0; i < count; ++i) {
    cq_chart_hear(chart, &heard[i]);
  }
  const cq_key key = heard[count - 1].key;
  free(heard);
  free(played.notes);
  return (cq_recall_request){.layers = {.memory = model},
                             .chart = chart,
                             .end = 4,
                             .must_be_familiar = true,
                             .key = key,
                             .metre = common,
                             .bars = 4};
}

TEST(four_bars_of_a_known_song_bring_back_the_next_four_in_any_key)
{
  static cq_chart chart;
  static cq_recalled recalled;
  static cq_bar_notes notes;
  cq_memory* memory = learn_songs();
  for (size_t song = 0; song < CQ_COUNT(songs); ++song) {
    chord_sheet sheet = sheet_typed(songs[song], common);
    const rendition played = play(song);
    for (int shift = -5; shift <= 6; ++shift) {
      const cq_recall_request request = cue_with(cq_memory_model(memory), song, shift, &chart);
      assert_true(cq_recall_bars(&request, &recalled));
      assert_true(recalled.familiarity > 0.9F);
      for (int bar = 0; bar < 4; ++bar) {
        assert_int_equal(cq_chart_bar_chord(&recalled.bars[bar].bar, CQ_QUARTER).root,
                         cq_pitch_class(sheet.chords[4 + bar].chord.root + shift));
        assert_int_equal(recalled.bars[bar].bar.start, (4 + bar) * BAR);
      }
      cq_bars_notes(recalled.bars->model->bars, recalled.bars->number, recalled.bars->shift,
                    &notes);
      const cq_note* real = played.notes;
      while (real->onset < 4 * BAR) {
        ++real;
      }
      for (size_t i = 0; i < notes.count; ++i) {
        assert_int_equal(notes.notes[i].note.pitch, real[i].pitch + shift);
        assert_int_equal(notes.notes[i].note.onset, real[i].in_bar);
      }
      assert_true(real[notes.count].onset >= 5 * BAR);
    }
    free(played.notes);
    sheet_free(&sheet);
  }
  cq_memory_free(memory);
}

TEST(similar_songs_outvote_a_guess_at_the_next_chord)
{
  static cq_chart chart;
  chord_sheet sheet = sheet_typed("D | A | Bm", common);
  sheet_chart(&sheet, &chart);
  cq_memory* memory = learn_songs();
  const cq_recall_request request = {.layers = {.memory = cq_memory_model(memory)},
                                     .chart = &chart,
                                     .end = 3,
                                     .must_be_familiar = true,
                                     .key = cq_key_numbered(2),
                                     .metre = common,
                                     .bars = 4};
  const cq_chord coloured = cq_chord_of(7, CQ_CHORD_7);
  cq_chord chords[CQ_VOTED_HALVES] = {cq_chord_of(2, CQ_CHORD_MAJ), coloured};
  cq_vote_on_chords(&request, chords);
  assert_true(cq_chord_equals(chords[0], cq_chord_of(7, CQ_CHORD_MAJ)));
  assert_true(cq_chord_equals(chords[1], coloured));
  cq_memory_free(memory);
  sheet_free(&sheet);
}

TEST(no_style_takes_a_loop_from_the_player)
{
  static cq_chart chart;
  static cq_recalled recalled;
  chord_sheet sheet = sheet_typed("Dm7 | G7 | Cmaj7 | F | Dm7 | G7 | Cmaj7 | F", common);
  sheet_chart(&sheet, &chart);
  for (int style = POP; style <= ROCK; ++style) {
    cq_model* model = factory_style(style);
    const cq_recall_request request = {.layers = {.style = model},
                                       .chart = &chart,
                                       .end = 8,
                                       .must_be_familiar = true,
                                       .key = cq_key_numbered(0),
                                       .metre = common,
                                       .bars = 4};
    assert_false(cq_recall_bars(&request, &recalled));
    cq_model_free(model);
  }
  sheet_free(&sheet);
}

TEST(a_new_section_contrasts_with_the_one_before)
{
  static cq_chart chart;
  static cq_recalled recalled;
  chord_sheet sheet = sheet_typed("C | G | Am | F | C | G | Am | F", common);
  sheet_chart(&sheet, &chart);
  cq_model* model = factory_style(POP);
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const cq_recall_request request = {.layers = {.style = model},
                                       .chart = &chart,
                                       .end = 8,
                                       .key = cq_key_numbered(0),
                                       .metre = common,
                                       .bars = 8,
                                       .new_section = true,
                                       .seed = seed};
    assert_true(cq_recall_bars(&request, &recalled));
    assert_int_equal(model->bars->bars[recalled.bars[0].number].in_section, 0);
    int same = 0;
    for (int bar = 0; bar < 4; ++bar) {
      same += recalled.bars[bar].bar.chords[0].chord.root == sheet.chords[bar].chord.root;
    }
    assert_in_range(same, 0, 2);
  }
  cq_model_free(model);
  sheet_free(&sheet);
}

TEST(a_blues_from_a_cold_start_has_twelve_bars_in_any_key)
{
  static cq_recalled recalled;
  cq_model* model = factory_style(BLUES);
  for (int key = 0; key < 24; ++key) {
    const cq_recall_request request = {.layers = {.style = model},
                                       .key = cq_key_numbered(key),
                                       .metre = common,
                                       .bars = 13,
                                       .seed = (uint64_t)key};
    assert_true(cq_recall_bars(&request, &recalled));
    static const int degrees[][2] = {{0, 0}, {2, 0}, {4, 5}, {6, 0}, {10, 0}, {12, 0}};
    for (size_t i = 0; i < CQ_COUNT(degrees); ++i) {
      assert_int_equal(recalled.bars[degrees[i][0]].bar.chords[0].chord.root,
                       (key + degrees[i][1]) % 12);
    }
  }
  cq_model_free(model);
}

TEST(a_figure_is_learnt_from_the_player_free_of_its_chord)
{
  static cq_bar_notes figure;
  cq_note notes[256];
  const size_t count = melody_read("C3+E5/2 G3/2 E3/2 G3/2 C3+G5/2 G3/2 E3/2 G3/2 | F3+A5/2 C4/2 "
                                   "A3/2 C4/2 F3+F5/2 C4/2 A3/2 C4/2 |"
                                   "G3+D5/2 D4/2 B3/2 D4/2 G3+B5/2 D4/2 B3/2 D4/2 | C3+C6/2 G3/2 "
                                   "E3/2 G3/2 C3+G5/2 G3/2 E3/2 G3/2",
                                   common, notes, CQ_COUNT(notes));
  cq_journal* journal = cq_journal_new();
  assert_int_equal(cq_journal_add_take(journal, notes, count, CQ_ORIGIN_PLAYED), CQ_OK);
  cq_memory* memory = cq_memory_new(journal);
  cq_figure_request request = {
      .layers = {.memory = cq_memory_model(memory)}, .metre = common, .density = 0.5F, .chords = 1};
  assert_true(cq_recall_figure(&request, &figure));
  assert_int_equal(figure.count, 8);
  for (size_t i = 0; i < figure.count; ++i) {
    static const int alberti[] = {0, 7, 4, 7};
    assert_int_equal(figure.notes[i].note.onset, i * CQ_QUARTER / 2);
    assert_int_equal(cq_pitch_class(figure.notes[i].note.pitch - figure.notes[i].chord.root),
                     alberti[i % 4]);
  }
  request.kind = CQ_FIGURE_OF_GROOVE;
  assert_false(cq_recall_figure(&request, &figure));
  cq_memory_free(memory);
}

static void assert_fits(const cq_figure_request* request, const cq_bar_notes* figure)
{
  const bool compound = cq_metre_is_compound(request->metre);
  for (size_t i = 0; i < figure->count; ++i) {
    const cq_note* note = &figure->notes[i].note;
    assert_in_range(note->onset, i ? figure->notes[i - 1].note.onset : 0,
                    cq_metre_bar(request->metre) - 1);
    assert_true(note->length > 0 && note->velocity > 0);
    assert_true(cq_figure_has_role(request->kind, figure->notes[i].role));
    assert_false(request->kind == CQ_FIGURE_OF_BASS && i &&
                 note->onset == figure->notes[i - 1].note.onset);
    assert_false(request->kind == CQ_FIGURE_OF_GROOVE && note->pitch == CRASH);
    if (!compound) {
      assert_int_equal(note->in_bar % (CQ_QUARTER / (request->swing > 0.6F ? 3 : 4)), 0);
    }
  }
}

TEST(each_new_style_has_a_whole_band_in_the_players_metre_and_subdivision)
{
  static const cq_metre metres[] = {{4, 4},  {3, 4}, {2, 4}, {6, 8},
                                    {12, 8}, {5, 4}, {2, 2}, {7, 8}};
  static cq_bar_notes figure;
  cq_random random = {1};
  for (int style = POP; style <= ROCK; ++style) {
    cq_model* model = factory_style(style);
    for (int round = 0; round < 400; ++round) {
      const cq_figure_request request = {.layers = {.style = model},
                                         .kind = (cq_figure_role)(round % CQ_FIGURE_KINDS),
                                         .metre =
                                             metres[cq_random_below(&random, CQ_COUNT(metres))],
                                         .tempo = 50.0F + (float)cq_random_below(&random, 150),
                                         .swing = round % 2 ? 0.5F : 0.66F,
                                         .density = (float)cq_random_unit(&random),
                                         .chords = 1 + round / 2 % 2,
                                         .seed = cq_random_next(&random),
                                         .bar = cq_random_below(&random, 4)};
      assert_true(cq_recall_figure(&request, &figure));
      assert_fits(&request, &figure);
    }
    cq_model_free(model);
  }
}

TEST(a_written_figure_has_as_many_chords_as_its_bar)
{
  static const char* const idioms[] = {"pop", "jazz", "blues", "rock"};
  static cq_bar_notes figure;
  for (size_t n = 0; n < CQ_COUNT(idioms); ++n) {
    cq_model* model = cq_model_new();
    idiom_add_bars(idioms[n], model);
    for (uint64_t seed = 0; seed < 20; ++seed) {
      const cq_figure_request request = {.layers = {.style = model},
                                         .kind = CQ_FIGURE_OF_BASS,
                                         .metre = common,
                                         .density = 0.5F,
                                         .chords = seed % 2 ? 2 : 1,
                                         .seed = seed,
                                         .bar = seed};
      assert_true(cq_recall_figure(&request, &figure));
      const bool changes =
          !cq_chord_equals(figure.notes[0].chord, figure.notes[figure.count - 1].chord);
      assert_int_equal(1 + changes, request.chords);
    }
    cq_model_free(model);
  }
}

TEST(density_thins_and_fills_and_ragtime_has_its_bass_on_the_beat)
{
  static cq_bar_notes figure;
  cq_model* model = factory_style(RAGTIME);
  size_t notes[3] = {0};
  size_t basses[2] = {0};
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const cq_figure_request request = {.layers = {.style = model},
                                       .metre = {2, 4},
                                       .density = 0.5F * (float)(seed % 3),
                                       .chords = 1,
                                       .seed = seed / 3};
    assert_true(cq_recall_figure(&request, &figure));
    assert_int_equal(figure.notes[0].note.onset, 0);
    notes[seed % 3] += figure.count;
    for (size_t i = 0; i < figure.count && seed % 3 == 1; ++i) {
      basses[figure.notes[i].note.onset % CQ_QUARTER != 0] += figure.notes[i].role == CQ_ROLE_BASS;
    }
  }
  assert_true(notes[0] < notes[1] && notes[1] <= notes[2]);
  assert_true(basses[0] > 5 * basses[1]);
  cq_model_free(model);
}

TEST(swing_is_told_from_straight_eighths_and_sixteenths)
{
  static const struct {
    const char* text;
    int percent;
  } cases[] = {{"C4/2 D4/2 E4/2 F4/2 G4/2 A4/2", 50},
               {"C4*0.75 D4/4 E4*0.75 F4/4 G4", 50},
               {"C4/3 r/3 D4/3 E4/3 r/3 F4/3 G4", 66},
               {"C4 D4 E4 F4", 0}};
  for (size_t n = 0; n < CQ_COUNT(cases); ++n) {
    cq_note notes[8];
    cq_heard heard[8];
    const size_t count = melody_read(cases[n].text, common, notes, CQ_COUNT(notes));
    for (size_t i = 0; i < count; ++i) {
      heard[i] = (cq_heard){.note = notes[i]};
    }
    assert_int_equal((int)(100 * cq_swing_of(heard, count)), cases[n].percent);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(four_bars_of_a_known_song_bring_back_the_next_four_in_any_key),
      cmocka_unit_test(similar_songs_outvote_a_guess_at_the_next_chord),
      cmocka_unit_test(no_style_takes_a_loop_from_the_player),
      cmocka_unit_test(a_new_section_contrasts_with_the_one_before),
      cmocka_unit_test(a_blues_from_a_cold_start_has_twelve_bars_in_any_key),
      cmocka_unit_test(a_figure_is_learnt_from_the_player_free_of_its_chord),
      cmocka_unit_test(each_new_style_has_a_whole_band_in_the_players_metre_and_subdivision),
      cmocka_unit_test(a_written_figure_has_as_many_chords_as_its_bar),
      cmocka_unit_test(density_thins_and_fills_and_ragtime_has_its_bass_on_the_beat),
      cmocka_unit_test(swing_is_told_from_straight_eighths_and_sixteenths),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
