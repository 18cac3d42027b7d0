// Every later version must open what is in tests/fixtures, and find in it the music typed here.
// `--save BUNDLE` writes the session as this version does, and `BUNDLE` checks only that one.

#include "consequent/base.h"
#include "files/files.h"
#include "lv2/names.h"
#include "memory/journal/journal.h"
#include "realtime/words.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define GESTURE "60 72 0 55"

typedef struct {
  int32_t onset;
  int32_t deviation;
  int32_t length;
  uint8_t channel;
  uint8_t pitch;
  uint8_t velocity;
} typed_note;

static const typed_note march[] = {{0, 0, 900, 0, 67, 90},     {960, 12, 430, 0, 69, 71},
                                   {1440, -9, 450, 0, 71, 76}, {1920, 0, 880, 0, 74, 101},
                                   {2880, 5, 300, 0, 72, 64},  {3200, 0, 300, 0, 71, 66},
                                   {3520, 0, 300, 0, 69, 68},  {3840, 0, 1900, 0, 43, 50},
                                   {3840, 0, 1900, 0, 59, 55}, {3840, 0, 1900, 0, 67, 127}};

static const typed_note jig[] = {
    {0, 0, 100, 9, 36, 110},    {0, 0, 1400, 1, 50, 60},    {0, 0, 450, 15, 74, 88},
    {480, 0, 450, 15, 77, 1},   {960, 20, 430, 15, 81, 80}, {1440, 0, 100, 9, 38, 95},
    {1440, 0, 930, 15, 79, 84}, {2400, 0, 450, 15, 76, 70}, {2880, 0, 1400, 15, 74, 75}};

static const struct {
  cq_ticks song;
  float tempo;
  cq_metre metre;
  const typed_note* notes;
  size_t count;
} takes[] = {{0, 120, {4, 4}, march, CQ_COUNT(march)},
             {24 * CQ_QUARTER, 75, {6, 8}, jig, CQ_COUNT(jig)}};

static const struct {
  const char* symbol;
  float value;
} settings[] = {{"style", 1}, {"seed", 1234}, {"bars", 2}, {"surprise", 0.25F}, {"lowest", 48}};

static void play_take(host* h, size_t index)
{
  transport_locate(&h->transport, 0);
  transport_set_metre(&h->transport, takes[index].metre);
  transport_set_tempo(&h->transport, takes[index].tempo);
  host_locate(h, (double)takes[index].song / CQ_QUARTER);
  const double start = host_seconds(h);
  const double tick = cq_seconds_per_tick(takes[index].tempo);
  for (size_t i = 0; i < takes[index].count; ++i) {
    const typed_note* note = &takes[index].notes[i];
    const double onset = start + (note->onset + note->deviation) * tick;
    host_midi(h, onset, 0x90 + note->channel, note->pitch, note->velocity);
    host_midi(h, onset + note->length * tick, 0x80 + note->channel, note->pitch, 0);
  }
  host_run_to(h, start + 12);
}

static void command(host* h, const char* text)
{
  host_set_text(h, host_seconds(h), CQ_COMMAND_URI, text);
  host_run_to(h, host_seconds(h) + 1);
}

static const void* get_port(const char* symbol, void* handle, uint32_t* size, uint32_t* type)
{
  static float value;
  value = host_get(handle, symbol);
  *size = sizeof(value);
  *type = ((host*)handle)->forge.Float;
  return &value;
}

// The style is the first take. The memory is both, a kept answer and a rejected one.
static int save_session(const char* bundle)
{
  host* h = host_new((host_options){.kind = HOST_SPARE});
  for (size_t i = 0; i < CQ_COUNT(settings); ++i) {
    host_set(h, settings[i].symbol, settings[i].value);
  }
  host_roll(h, 1);
  play_take(h, 0);
  command(h, "make-style");
  play_take(h, 1);
  command(h, "keep 1");
  command(h, "reject 2");
  host_set_text(h, host_seconds(h), CQ_GESTURE_URI, GESTURE);
  host_run_to(h, host_seconds(h) + 1);
  LilvState* state =
      lilv_state_new_from_instance(h->plugin, h->instance, &h->map, NULL, NULL, NULL, NULL,
                                   get_port, h, LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE, NULL);
  const int status =
      lilv_state_save(h->world, &h->map, &h->unmap, state, NULL, bundle, "state.ttl");
  lilv_state_free(state);
  host_free(h);
  return status;
}

// The host fails the test if a port has gone.
static void set_port(const char* symbol, void* handle, const void* value, uint32_t size,
                     uint32_t type)
{
  assert_true(size == sizeof(float) && type == ((host*)handle)->forge.Float);
  host_set(handle, symbol, *(const float*)value);
}

static host* open_bundle(const char* bundle)
{
  host* h = host_new((host_options){.block = 1024});
  LilvNodes* factory = lilv_plugin_get_related(h->plugin, NULL);
  char* folder = cq_format("%s/", bundle);
  LilvNode* uri = lilv_new_file_uri(h->world, NULL, folder);
  lilv_world_load_bundle(h->world, uri);
  char* path = cq_format("%s/state.ttl", bundle);
  LilvNodes* presets = lilv_plugin_get_related(h->plugin, NULL);
  LilvState* state = NULL;
  LILV_FOREACH(nodes, i, presets)
  {
    const LilvNode* preset = lilv_nodes_get(presets, i);
    if (!lilv_nodes_contains(factory, preset)) {
      assert_null(state);
      state = lilv_state_new_from_file(h->world, &h->map, preset, path);
    }
  }
  assert_non_null(state);
  lilv_state_restore(state, h->instance, set_port, h, 0, NULL);
  host_run_to(h, 0.1);
  assert_true(host_get(h, "status") == CQ_OK && !h->log[0]);
  lilv_state_free(state);
  lilv_nodes_free(presets);
  lilv_nodes_free(factory);
  lilv_node_free(uri);
  free(path);
  free(folder);
  return h;
}

// Returns the journal, which starts with so many of the typed takes.
static cq_journal* check_journal(snapshot* saved, const char* key, size_t typed, bool in_song)
{
  const cq_bytes* bytes = snapshot_find(saved, key);
  cq_journal* journal = NULL;
  assert_int_equal(cq_journal_read(bytes->data, bytes->size, &journal), CQ_OK);
  assert_true(cq_journal_take_count(journal) >= typed);
  for (size_t t = 0; t < typed; ++t) {
    const cq_take take = cq_journal_take(journal, t);
    assert_int_equal(take.count, takes[t].count);
    assert_int_equal(take.origin, CQ_ORIGIN_PLAYED);
    assert_int_equal(take.song, in_song ? takes[t].song : CQ_NOWHERE);
    for (size_t i = 0; i < take.count; ++i) {
      const cq_note* is = &take.notes[i];
      const typed_note* was = &takes[t].notes[i];
      assert_int_equal(is->pitch, was->pitch);
      assert_int_equal(is->onset, was->onset);
      assert_int_equal(is->deviation, was->deviation);
      assert_int_equal(is->length, was->length);
      assert_int_equal(is->in_bar, was->onset % cq_metre_bar(takes[t].metre));
      assert_true(is->channel == was->channel && is->velocity == was->velocity);
      assert_true(is->tempo == takes[t].tempo && cq_metre_equals(is->metre, takes[t].metre));
    }
  }
  return journal;
}

static void check_it_plays(host* h)
{
  host_ask_to_continue(h, host_seconds(h), CQ_QUARTER);
  notes_await(h);
  host_free(h);
}

static void check_session(const char* bundle)
{
  host* h = open_bundle(bundle);
  for (size_t i = 0; i < CQ_COUNT(settings); ++i) {
    assert_true(host_get(h, settings[i].symbol) == settings[i].value);
  }
  snapshot saved = snapshot_save(h);
  cq_journal* memory = check_journal(&saved, CQ_MEMORY_URI, 2, true);
  cq_journal* style = check_journal(&saved, CQ_OWN_STYLE_URI, 1, true);
  assert_true(cq_journal_take_count(memory) == 4 && cq_journal_take_count(style) == 1);
  assert_int_equal(cq_journal_take(memory, 2).origin, CQ_ORIGIN_KEPT);
  assert_int_equal(cq_journal_take(memory, 3).origin, CQ_ORIGIN_REJECTED);
  assert_int_equal(host_get(h, "notes_learnt"), cq_journal_note_count(memory));

  const cq_bytes* text = snapshot_find(&saved, CQ_GESTURE_URI);
  cq_gesture gestures[2];
  assert_true(cq_gesture_read(GESTURE, sizeof(GESTURE), &gestures[0]));
  assert_true(cq_gesture_read((const char*)text->data, text->size, &gestures[1]));
  assert_memory_equal(&gestures[0], &gestures[1], sizeof(cq_gesture));
  cq_journal_free(memory);
  cq_journal_free(style);
  snapshot_free(&saved);
  check_it_plays(h);
}

static void check_marches(const char* bundle, size_t count)
{
  host* h = open_bundle(bundle);
  assert_true(host_get(h, "style") == CQ_STYLE_OWN && host_get(h, "notes_learnt") == 0);
  snapshot saved = snapshot_save(h);
  cq_journal* style = check_journal(&saved, CQ_OWN_STYLE_URI, 1, false);
  assert_int_equal(cq_journal_note_count(style), count * CQ_COUNT(march));
  cq_journal_free(style);
  snapshot_free(&saved);
  check_it_plays(h);
}

static void check_preset(const char* bundle)
{
  check_marches(bundle, 1);
}

// It has enough notes to be saved with its percepts.
static void check_large_preset(const char* bundle)
{
  check_marches(bundle, 210);
}

// Played in an MPE zone, with the pedal down and a keyswitch, and a drum on channel 12.
static void check_expression(const char* bundle)
{
  host* h = open_bundle(bundle);
  snapshot saved = snapshot_save(h);
  cq_journal* style = check_journal(&saved, CQ_OWN_STYLE_URI, 0, false);
  const cq_take take = cq_journal_take(style, 0);
  assert_int_equal(take.count, 5);
  const cq_note* first = &take.notes[0];
  assert_true(first->pitch == 67 && first->channel == 0 && first->member == 2);
  assert_true(first->sustain == 3000 && first->nuance.pedal_down == 200);
  const cq_nuance bent = {
      0, 0, 13, 3, {{CQ_BEND, 0, 8192}, {CQ_BEND, 117, 8192}, {CQ_BEND, 128, 8533}}};
  assert_memory_equal(&take.notes[1].nuance, &bent, sizeof(bent));
  assert_int_equal(take.notes[3].nuance.pedal_up, 1020);
  assert_true(cq_note_is_drum(&take.notes[4]) && take.notes[4].channel == 11);
  cq_journal_free(style);
  snapshot_free(&saved);
  check_it_plays(h);
}

static void check_each(const char* pattern, void (*check)(const char*))
{
  glob_t found;
  assert_int_equal(glob(pattern, 0, NULL, &found), 0);
  for (size_t i = 0; i < found.gl_pathc; ++i) {
    check(found.gl_pathv[i]);
  }
  globfree(&found);
}

static const char* sessions = CQ_SOURCE_DIR "/tests/fixtures/*/Session.lv2";

TEST(every_saved_session_opens_with_its_notes)
{
  check_each(sessions, check_session);
}

TEST(every_trained_preset_opens_with_its_notes)
{
  check_each(CQ_SOURCE_DIR "/tests/fixtures/*/March.lv2", check_preset);
  check_each(CQ_SOURCE_DIR "/tests/fixtures/*/Marches.lv2", check_large_preset);
  check_each(CQ_SOURCE_DIR "/tests/fixtures/*/Expression.lv2", check_expression);
}

int main(int argc, char** argv)
{
  if (argc == 3 && !strcmp(argv[1], "--save")) {
    return save_session(argv[2]);
  }
  sessions = argc == 2 ? argv[1] : sessions;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_saved_session_opens_with_its_notes),
      cmocka_unit_test(every_trained_preset_opens_with_its_notes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
