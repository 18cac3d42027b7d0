// Faults that users have reported of other MIDI plugins. Each test names the report.

#include "lv2/names.h"
#include "memory/journal/journal.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <locale.h>
#include <stdlib.h>

// Checks that the memory is the tune and no more, with each note on its own beat.
static void assert_learnt_tune(host* h)
{
  snapshot saved = snapshot_save(h);
  const cq_bytes* bytes = snapshot_find(&saved, CQ_MEMORY_URI);
  cq_journal* journal = NULL;
  assert_int_equal(cq_journal_read(bytes->data, bytes->size, &journal), CQ_OK);
  assert_int_equal(cq_journal_note_count(journal), TUNE_NOTES);
  const cq_take take = cq_journal_take(journal, 0);
  cq_note tune[TUNE_NOTES];
  assert_int_equal(take.count, melody_read(TUNE, h->transport.metre, tune, TUNE_NOTES));
  for (size_t i = 0; i < TUNE_NOTES; ++i) {
    assert_int_equal(take.notes[i].pitch, tune[i].pitch);
    assert_int_equal(take.notes[i].onset, tune[i].onset);
  }
  cq_journal_free(journal);
  snapshot_free(&saved);
}

// emuse/qmidiarp#2
TEST(learns_the_note_at_time_zero)
{
  for (int positions_last = 0; positions_last < 2; ++positions_last) {
    host* h = host_new((host_options){.positions_last = positions_last});
    host_roll(h, 1);
    host_run_to(h, host_melody(h, 0, TUNE));
    assert_learnt_tune(h);
    host_free(h);
  }
}

// emuse/qmidiarp#7
TEST(plays_with_a_full_position_a_partial_one_or_none)
{
  for (host_kind kind = 0; kind < HOST_KIND_COUNT; ++kind) {
    for (int speed = 0; speed < 2; ++speed) {
      host* h = host_new((host_options){.kind = kind, .block = 1024});
      host_roll(h, speed);
      host_run_to(h, host_melody(h, 0, TUNE) + 6);
      assert_true(notes_between(h, TUNE_SECONDS, TUNE_SECONDS + 6).count >= 4);
      host_free(h);
    }
  }
}

// sjaehn/BSchaffl#13
TEST(passes_and_hears_a_note_just_before_a_loop_jumps)
{
  for (int frames_early = 0; frames_early < 2; ++frames_early) {
    host* h = host_new((host_options){.positions_last = true});
    host_set(h, "generate", 0);
    host_roll(h, 1);
    h->transport.loop_end = 4;
    host_note(h, 2 - frames_early / h->options.rate, 0.25, 60);
    host_run_to(h, 12);
    notes_assert_output(h, "2 90 3c 50, 2.25 80 3c 00");
    assert_int_equal(host_get(h, "notes_learnt"), 1);
    host_free(h);
  }
}

// sjaehn/BSchaffl#21
TEST(hears_notes_a_little_early_or_late_as_on_the_beat)
{
  host* h = host_new((host_options){0});
  host_roll(h, 1);
  cq_note tune[TUNE_NOTES];
  melody_read(TUNE, h->transport.metre, tune, TUNE_NOTES);
  for (size_t i = 0; i < TUNE_NOTES; ++i) {
    static const double errors[] = {-0.012, 0.00002, 0.012, -0.00002};
    const double onset = 2 + (double)tune[i].onset * cq_seconds_per_tick(CQ_DEFAULT_TEMPO);
    host_note(h, onset + errors[i % 4], 0.2, tune[i].pitch);
  }
  host_run_to(h, 2 + TUNE_SECONDS);
  assert_learnt_tune(h);
  host_free(h);
}

// falkTX/Carla#207, rncbc/qtractor#385
TEST(sends_real_note_offs_for_passed_notes_at_a_stop_and_on_all_notes_off)
{
  host* h = host_new((host_options){.kind = HOST_CARLA});
  host_set(h, "generate", 0);
  host_roll(h, 1);
  host_midi(h, 0, 0x90, 60, 80);
  host_midi(h, 0.5, 0xB0, 123, 0);
  host_midi(h, 0.6, 0x90, 62, 80);
  host_run_to(h, 1);
  host_roll(h, 0);
  host_run_to(h, 2);
  notes_assert_output(h, "0 90 3c 50, 0.5 b0 7b 00, 0.5 80 3c 40, 0.6 90 3e 50, 1 80 3e 40");
  host_free(h);
}

// mtytel/helm#238, falkTX/Carla#795
TEST(stays_on_the_beat_after_a_new_tempo_and_six_eight)
{
  for (host_kind kind = 0; kind <= HOST_SPARE; ++kind) {
    host* h = host_new((host_options){.kind = kind, .block = 1024});
    host_set(h, "mode", 1);
    host_roll(h, 1);
    host_melody(h, 0, TUNE);
    host_run_to(h, 12);
    transport_set_tempo(&h->transport, 93);
    const double six_eight = 12 + 8 * 60 / 93.0;
    host_run_to(h, six_eight);
    transport_set_metre(&h->transport, (cq_metre){6, 8});
    host_run_to(h, 30);
    const own_notes slower = notes_between(h, 12, six_eight);
    const own_notes compound = notes_between(h, six_eight + 2, 30);
    notes_assert_on_grid(h, &slower, 12);
    notes_assert_on_grid(h, &compound, 12);
    host_free(h);
  }
}

// LMMS/lmms#6552
TEST(exports_what_playback_played)
{
  own_notes passes[2];
  host* h = host_new((host_options){0});
  host_set(h, "learn", 0);
  for (int pass = 0; pass < 2; ++pass) {
    h->options.exporting = pass;
    host_run_to(h, host_seconds(h) + 1.2345);
    const int64_t first_frame = h->frame;
    const double start = host_seconds(h);
    host_roll(h, 1);
    host_run_to(h, host_melody(h, start, TUNE) + 12);
    passes[pass] = notes_between(h, start, host_seconds(h));
    for (size_t i = 0; i < passes[pass].count; ++i) {
      passes[pass].items[i].on -= first_frame;
      passes[pass].items[i].off -= first_frame;
    }
    host_roll(h, 0);
    host_locate(h, 0);
  }
  notes_assert_equal(&passes[1], &passes[0]);
  host_free(h);
}

// surge-synthesizer/surge#1900, sfztools/sfizz-ui#67. The state is saved as text, with no folder
// to refer to, where a comma is the decimal point, and restored where it is not.
TEST(the_state_depends_on_neither_the_locale_nor_a_file)
{
  assert_int_equal(setenv("LOCPATH", CQ_BINARY_DIR "/tests/hosts/locales", 1), 0);
  assert_non_null(setlocale(LC_NUMERIC, "comma"));
  assert_string_equal(localeconv()->decimal_point, ",");
  host* h = host_new((host_options){0});
  host_roll(h, 1);
  transport_set_tempo(&h->transport, 97.5);
  host_run_to(h, host_melody(h, 0, TUNE));
  LilvState* saved = lilv_state_new_from_instance(h->plugin, h->instance, &h->map, NULL, NULL, NULL,
                                                  NULL, NULL, NULL, 0, NULL);
  char* text = lilv_state_to_string(h->world, &h->map, &h->unmap, saved, "urn:test", NULL);
  lilv_state_free(saved);
  host_free(h);

  assert_non_null(setlocale(LC_NUMERIC, "C"));
  h = host_new((host_options){0});
  saved = lilv_state_new_from_string(h->world, &h->map, text);
  lilv_state_restore(saved, h->instance, NULL, NULL, 0, NULL);
  assert_learnt_tune(h);
  lilv_state_free(saved);
  lilv_free(text);
  host_free(h);
}

// mod-audio/mod-duo-issues#15
TEST(holds_no_key_that_came_up_during_bypass)
{
  for (int deactivated = 0; deactivated < 2; ++deactivated) {
    host* h = host_new((host_options){0});
    host_roll(h, 1);
    host_set(h, "generate", 0);
    host_midi(h, 0, 0x90, 50, 80);
    host_run_to(h, 1);
    if (deactivated) {
      host_reactivate(h);
    } else {
      host_set(h, "enabled", 0);
      host_midi(h, 1.5, 0x80, 50, 0);
    }
    host_run_to(h, 2);
    assert_int_equal(notes_sounding(h), 0);
    host_set(h, "enabled", 1);
    host_set(h, "generate", 1);
    host_run_to(h, host_melody(h, 2, TUNE) + 4);
    assert_true(notes_between(h, 2 + TUNE_SECONDS, host_seconds(h)).count > 0);
    host_free(h);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(learns_the_note_at_time_zero),
      cmocka_unit_test(plays_with_a_full_position_a_partial_one_or_none),
      cmocka_unit_test(passes_and_hears_a_note_just_before_a_loop_jumps),
      cmocka_unit_test(hears_notes_a_little_early_or_late_as_on_the_beat),
      cmocka_unit_test(sends_real_note_offs_for_passed_notes_at_a_stop_and_on_all_notes_off),
      cmocka_unit_test(stays_on_the_beat_after_a_new_tempo_and_six_eight),
      cmocka_unit_test(exports_what_playback_played),
      cmocka_unit_test(the_state_depends_on_neither_the_locale_nor_a_file),
      cmocka_unit_test(holds_no_key_that_came_up_during_bypass),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
