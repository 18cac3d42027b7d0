// The Ensemble texture, its controls and its network file, through the whole plugin.

#include "consequent/base.h"
#include "ensemble/network.h"
#include "files/files.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  SEEDS = 4
};

static host* ensemble_host(host_options options)
{
  host* h = host_new(options);
  host_set(h, "texture", 2);
  host_roll(h, 1);
  return h;
}

// The answer to the tune. The host stays.
static own_notes answer(host* h)
{
  host_run_to(h, host_melody(h, 0, TUNE) + 14);
  return notes_all(h);
}

static own_notes answer_with(const char* symbol, float value)
{
  host* h = ensemble_host((host_options){.block = 1024});
  host_set(h, symbol, value);
  const own_notes notes = answer(h);
  host_free(h);
  return notes;
}

// Of the first's notes, the share that the second has at the same frames.
static double shared(const own_notes* a, const own_notes* b)
{
  size_t found = 0;
  for (size_t i = 0; i < a->count; ++i) {
    size_t j = 0;
    while (j < b->count &&
           (b->items[j].on != a->items[i].on || b->items[j].pitch != a->items[i].pitch)) {
      ++j;
    }
    found += j < b->count;
  }
  assert_true(a->count && b->count);
  return (double)found / (double)a->count;
}

// A bar of so many chords, on channels 4, 6, 7 and 12 from the top.
static void play_chords(host* h, int bar, int count)
{
  static const uint8_t channels[] = {3, 5, 6, 11};
  static const uint8_t chords[][4] = {
      {72, 64, 55, 48}, {71, 62, 55, 43}, {72, 64, 57, 45}, {74, 65, 57, 50}};
  for (int i = 0; i < 4 * count; ++i) {
    const int chord = i / 4;
    const uint8_t pitch = chords[chord % 4][i % 4];
    host_midi(h, 2.0 * (bar + (double)chord / count), 0x90 | channels[i % 4], pitch, 80);
    host_midi(h, 2.0 * (bar + (chord + 0.95) / count), 0x80 | channels[i % 4], pitch, 64);
  }
  host_run_to(h, 2.0 * (bar + 1) - 0.01);
}

// For each channel, the last program that was sent, from 1.
static size_t programs_sent(const host* h, int programs[CQ_CHANNELS])
{
  size_t count = 0;
  for (size_t i = 0; i < h->output.count; ++i) {
    const uint8_t* bytes = h->output.items[i].bytes;
    if ((bytes[0] & 0xF0) == 0xC0) {
      programs[bytes[0] & 0x0F] = bytes[1] + 1;
      ++count;
    }
  }
  return count;
}

TEST(a_melody_is_answered_by_a_quartet_the_same_live_as_in_an_export)
{
  const own_notes live = answer_with("seed", 0);
  assert_int_equal(notes_channels(&live), 0xF);
  assert_true(notes_share(&live, TUNE) > 0.88);
  host* h = ensemble_host((host_options){.block = 333, .exporting = true});
  const own_notes exported = answer(h);
  notes_assert_equal(&live, &exported);
  assert_int_equal(notes_sounding(h), 0);
  assert_int_equal(host_get(h, "status"), CQ_OK);
  host_free(h);
  const own_notes merged = answer_with("channel", 6);
  assert_int_equal(notes_channels(&merged), 1U << 5U);
}

TEST(the_inputs_channels_are_kept_and_programs_are_sent_only_when_asked_for)
{
  for (int band = 0; band < 2; ++band) {
    host* h = ensemble_host((host_options){.block = 1024});
    host_set(h, "instruments", (float)band);
    play_chords(h, 0, 4);
    play_chords(h, 1, 4);
    host_run_to(h, 14);
    const own_notes notes = notes_all(h);
    assert_int_equal(notes_channels(&notes), 0x868);
    int programs[CQ_CHANNELS] = {0};
    assert_int_equal(programs_sent(h, programs), 4 * band);
    const int strings[CQ_CHANNELS] = {
        [3] = 41 * band, [5] = 41 * band, [6] = 42 * band, [11] = 43 * band};
    assert_memory_equal(programs, strings, sizeof(strings));
    host_free(h);
  }
}

TEST(the_melody_leads_unless_that_is_switched_off)
{
  const own_notes melody = answer_with("texture", 0);
  const own_notes led = answer_with("melody_leads", 1);
  const own_notes unled = answer_with("melody_leads", 0);
  assert_true(shared(&melody, &led) > 0.9);
  assert_true(shared(&melody, &unled) < 0.6);
}

TEST(range_and_key_hold_in_every_part)
{
  host* h = ensemble_host((host_options){.block = 1024});
  host_set(h, "lowest", 50);
  host_set(h, "highest", 76);
  host_set(h, "key", 4);
  const own_notes notes = answer(h);
  assert_true(notes_share(&notes, "Eb4 F4 G4 Ab4 Bb4 C5 D5") >= 1.0);
  for (size_t i = 0; i < notes.count; ++i) {
    assert_in_range(notes.items[i].pitch, 50, 76);
  }
  host_free(h);
}

typedef struct {
  int seed;
  bool captures;
  bool uses;
  float morph;
  float variation;
} audition;

// The answer to a bar of one chord, a bar of eight, and two bars of four.
static own_notes answer_to_chords(audition wanted)
{
  host* h = ensemble_host((host_options){.block = 1024});
  host_set(h, "seed", (float)wanted.seed);
  host_set(h, "melody_leads", 0);
  host_set(h, "bars", 4);
  host_set(h, "use_captures", wanted.uses);
  host_set(h, "morph", wanted.morph);
  host_set(h, "variation", wanted.variation);
  static const int chords[] = {1, 8, 4, 4};
  for (int bar = 0; bar < 4; ++bar) {
    play_chords(h, bar, chords[bar]);
    if (wanted.captures && bar < 2) {
      host_press(h, bar ? "capture_b" : "capture_a");
    }
  }
  host_run_to(h, 22);
  const own_notes notes = notes_all(h);
  host_free(h);
  return notes;
}

TEST(morph_goes_from_the_slow_captured_bar_to_the_quick_one)
{
  size_t counts[3] = {0};
  for (int i = 0; i < 3 * SEEDS; ++i) {
    counts[i % 3] +=
        answer_to_chords((audition){i / 3, true, true, (float)(i % 3) / 2, 0.1F}).count;
  }
  print_message("%zu, %zu and %zu notes\n", counts[0], counts[1], counts[2]);
  assert_true(counts[0] < counts[1] && counts[1] < counts[2] && 2 * counts[0] < counts[2]);
  const own_notes unused = answer_to_chords((audition){0, true, false, 1, 0.1F});
  const own_notes none = answer_to_chords((audition){0, false, true, 0, 0.1F});
  notes_assert_equal(&unused, &none);
}

TEST(variation_draws_the_answers_of_different_seeds_apart)
{
  double alike[2] = {0, 0};
  for (int i = 0; i < 2 * SEEDS; ++i) {
    const own_notes one = answer_to_chords((audition){i / 2, .variation = (float)(i % 2)});
    const own_notes other =
        answer_to_chords((audition){i / 2 + SEEDS, .variation = (float)(i % 2)});
    alike[i % 2] += shared(&one, &other) / SEEDS;
  }
  print_message("%.2f and %.2f alike\n", alike[0], alike[1]);
  assert_true(alike[0] > 1.3 * alike[1]);
}

// The caller frees the absolute path.
static char* write_network(const char* name, uint32_t traits, size_t cut)
{
  cq_net* net = cq_net_new(&(cq_net_shape){{1, 4}, {1, 4}, {1, 8}, 2, 0, traits}, 1);
  cq_bytes bytes = {0};
  cq_net_write(net, &bytes);
  assert_null(cq_write_file(name, bytes.data, bytes.size - cut));
  free(bytes.data);
  cq_net_free(net);
  return realpath(name, NULL);
}

static bool has_shown(const host* h, const char* text)
{
  bool shown = false;
  for (size_t i = 0; i < h->replies.count; ++i) {
    shown |= !!memmem(h->replies.items[i].bytes, h->replies.items[i].size, text, strlen(text) + 1);
  }
  return shown;
}

TEST(a_users_network_plays_and_moves_with_the_saved_session)
{
  assert_int_equal(mkdir("song", 0777), 0);
  char* path = write_network("song/my network.net", 0, 0);
  char* folder = realpath("song", NULL);
  host* h = ensemble_host((host_options){.block = 1024});
  host_set_path(h, 0, CQ_NETWORK_URI, path);
  host_run_to(h, 0.1);
  assert_true(has_shown(h, path) && h->notices.count);
  LilvState* saved =
      lilv_state_new_from_instance(h->plugin, h->instance, &h->map, NULL, folder, folder, folder,
                                   NULL, NULL, LV2_STATE_IS_POD, NULL);
  assert_int_equal(lilv_state_save(h->world, &h->map, &h->unmap, saved, NULL, folder, "state.ttl"),
                   0);
  lilv_state_free(saved);
  host_free(h);

  h = ensemble_host((host_options){.block = 1024});
  host_set_path(h, 0, CQ_NETWORK_URI, path);
  const own_notes chosen = answer(h);
  const own_notes shipped = answer_with("seed", 0);
  assert_true(shared(&chosen, &shipped) < 0.7);
  host_free(h);

  assert_int_equal(rename("song", "moved"), 0);
  h = ensemble_host((host_options){.block = 1024});
  saved = lilv_state_new_from_file(h->world, &h->map, NULL, "moved/state.ttl");
  lilv_state_restore(saved, h->instance, NULL, NULL, 0, NULL);
  const own_notes restored = answer(h);
  assert_string_equal(h->log, "");
  notes_assert_equal(&chosen, &restored);
  assert_true(has_shown(h, "/moved/my network.net"));
  lilv_state_free(saved);
  host_free(h);
  free(path);
  free(folder);
}

static const char* const shipped_path = CQ_SOURCE_DIR "/engine/ensemble/shipped.net";

TEST(a_file_of_many_pieces_plays_as_the_same_network_built_in)
{
  const own_notes shipped = answer_with("seed", 0);
  host* h = ensemble_host((host_options){.block = 1024});
  host_set_path(h, 0, CQ_NETWORK_URI, shipped_path);
  const own_notes notes = answer(h);
  assert_string_equal(h->log, "");
  notes_assert_equal(&notes, &shipped);
  host_free(h);
}

// The plugin is freed in the middle of it, for the sanitizers to see.
TEST(either_network_is_loaded_in_many_jobs)
{
  for (int own = 0; own < 2; ++own) {
    host* h = host_new((host_options){.block = 64});
    host_run_to(h, 0.2);
    h->worker = WORKER_STALLED;
    if (own) {
      host_set_path(h, 0.2, CQ_NETWORK_URI, shipped_path);
    } else {
      host_set(h, "texture", 2);
    }
    for (int job = 0; job < 4; ++job) {
      host_run_block(h, 64);
      assert_true(h->calls > 0);
      h->calls = 1;
      host_work(h);
    }
    host_free(h);
  }
}

TEST(a_file_that_cannot_be_played_is_explained_and_kept_and_the_shipped_network_plays)
{
  static const char* const cases[][2] = {
      {"missing.net", "No such file"},      {"cut.net", "it is damaged"},
      {"pitch.net", "it knows only pitch"}, {"balstm.net", "too slow"},
      {"empty.net", "it is empty"},         {"pipe", "it is not a file"}};
  free(write_network("cut.net", 0, 1));
  free(write_network("pitch.net", CQ_NET_PITCH_ONLY, 0));
  free(write_network("balstm.net", CQ_NET_BALSTM, 0));
  assert_null(cq_write_file("empty.net", "", 0));
  assert_int_equal(mkfifo("pipe", 0666), 0);
  const own_notes shipped = answer_with("seed", 0);
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    host* h = ensemble_host((host_options){.block = 1024});
    snapshot without = snapshot_save(h);
    host_set_path(h, 0, CQ_NETWORK_URI, cases[i][0]);
    const own_notes notes = answer(h);
    notes_assert_equal(&notes, &shipped);
    assert_true(strstr(h->log, cases[i][0]) && strstr(h->log, cases[i][1]));
    assert_int_equal(host_get(h, "status"), CQ_NO_NETWORK);

    // A preset of ports alone leaves the choice. An empty path or an earlier session ends it.
    snapshot_restore(h, &(snapshot){.count = 0});
    snapshot saved = snapshot_save(h);
    assert_string_equal((const char*)snapshot_find(&saved, CQ_NETWORK_URI)->data, cases[i][0]);
    if (i % 2) {
      host_set_path(h, host_seconds(h), CQ_NETWORK_URI, "");
    } else {
      snapshot_restore(h, &without);
    }
    host_run_to(h, host_seconds(h) + 0.1);
    assert_int_equal(host_get(h, "status"), CQ_OK);
    snapshot_free(&saved);
    snapshot_free(&without);
    host_free(h);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_melody_is_answered_by_a_quartet_the_same_live_as_in_an_export),
      cmocka_unit_test(the_inputs_channels_are_kept_and_programs_are_sent_only_when_asked_for),
      cmocka_unit_test(the_melody_leads_unless_that_is_switched_off),
      cmocka_unit_test(range_and_key_hold_in_every_part),
      cmocka_unit_test(morph_goes_from_the_slow_captured_bar_to_the_quick_one),
      cmocka_unit_test(variation_draws_the_answers_of_different_seeds_apart),
      cmocka_unit_test(a_users_network_plays_and_moves_with_the_saved_session),
      cmocka_unit_test(a_file_of_many_pieces_plays_as_the_same_network_built_in),
      cmocka_unit_test(either_network_is_loaded_in_many_jobs),
      cmocka_unit_test(
          a_file_that_cannot_be_played_is_explained_and_kept_and_the_shipped_network_plays),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
