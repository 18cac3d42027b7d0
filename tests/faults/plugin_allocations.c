// Whichever allocation fails, the plugin says so or does without, keeps its memory, goes on
// answering and leaks nothing. Modes, textures and buttons come from the ports' table.

#include "consequent/base.h"
#include "lv2/names.h"
#include "lv2/ports.h"
#include "memory/journal/journal.h"
#include "tests/faults/support/failing.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

#include <string.h>

enum {
  MOST_STEPS = 128
};

static const char* const journal_keys[] = {CQ_MEMORY_URI, CQ_OWN_STYLE_URI};

// The session is played twice: first to note what each step saves, then with trials.
static struct {
  host* host;
  bool rehearsing;
  bool complained; // In this step
  size_t step;
  size_t tried;
  snapshot saved[MOST_STEPS];
} session;

static const LV2_Descriptor* real(void)
{
  return lv2_descriptor(0);
}

static LV2_Handle instantiate(const LV2_Descriptor* descriptor, double rate, const char* bundle,
                              const LV2_Feature* const* features)
{
  (void)bundle;
  // The host allocates for each URI that is new to it.
  real()->cleanup(real()->instantiate(descriptor, rate, CQ_BUNDLE "/", features));
  failing_watch(true);
  LV2_Handle instance = real()->instantiate(descriptor, rate, CQ_BUNDLE "/", features);
  failing_watch(false);
  if (!instance) {
    failing_finish();
  }
  return instance;
}

static LV2_Worker_Status work(LV2_Handle instance, LV2_Worker_Respond_Function respond,
                              LV2_Worker_Respond_Handle handle, uint32_t size, const void* data)
{
  const LV2_Worker_Interface* worker = real()->extension_data(LV2_WORKER__interface);
  failing_watch(true);
  const LV2_Worker_Status status = worker->work(instance, respond, handle, size, data);
  failing_watch(false);
  return status;
}

static const void* extension_data(const char* uri)
{
  static const LV2_Worker_Interface worker = {work, NULL, NULL};
  return strcmp(uri, LV2_WORKER__interface) ? real()->extension_data(uri) : &worker;
}

static void wait_for(double seconds)
{
  host* h = session.host;
  for (const double end = host_seconds(h) + seconds; host_seconds(h) < end;) {
    host_run_block(h, h->options.block);
    session.complained |= host_get(h, "status") == CQ_NO_MEMORY;
  }
}

static void play(const char* text, double pause)
{
  const double now = host_seconds(session.host);
  wait_for(host_melody(session.host, now, text) - now + pause);
}

static void assert_holds_all_of(const cq_bytes* later, const cq_bytes* earlier)
{
  cq_journal* journals[2] = {NULL};
  assert_int_equal(cq_journal_read(earlier->data, earlier->size, &journals[0]), CQ_OK);
  assert_int_equal(cq_journal_read(later->data, later->size, &journals[1]), CQ_OK);
  assert_true(cq_journal_take_count(journals[1]) >= cq_journal_take_count(journals[0]));
  for (size_t i = 0; i < cq_journal_take_count(journals[0]); ++i) {
    const cq_take was = cq_journal_take(journals[0], i);
    const cq_take is = cq_journal_take(journals[1], i);
    assert_true(is.count >= was.count);
    for (size_t j = 0; j < was.count; ++j) {
      assert_true(is.notes[j].onset == was.notes[j].onset &&
                  is.notes[j].pitch == was.notes[j].pitch);
    }
  }
  cq_journal_free(journals[0]);
  cq_journal_free(journals[1]);
}

static void judge_trial(void)
{
  host* h = session.host;
  snapshot now = snapshot_save(h);
  for (size_t i = 0; i < CQ_COUNT(journal_keys); ++i) {
    const cq_bytes* journal = snapshot_find(&now, journal_keys[i]);
    if (!snapshot_same_bytes(journal,
                             snapshot_find(&session.saved[session.step], journal_keys[i]))) {
      assert_true(session.complained && session.step);
      assert_holds_all_of(journal,
                          snapshot_find(&session.saved[session.step - 1], journal_keys[i]));
    }
  }
  host_set(h, "generate", 0);
  host_set(h, "texture", 1);
  host_set(h, "mode", CQ_MODE_ANSWER);
  host_set(h, "bars", 1);
  play("C5 D5/2 E5/2", 0);
  host_set(h, "generate", 1);
  play("G5", 0);
  notes_await(h);
  const cq_bytes* memory = snapshot_find(&now, CQ_MEMORY_URI);
  cq_journal* journal = NULL;
  assert_int_equal(cq_journal_read(memory->data, memory->size, &journal), CQ_OK);
  assert_true((size_t)host_get(h, "notes_learnt") >= cq_journal_note_count(journal) + 4);
  host_free(h);
  failing_finish();
}

static void end_step(const char* name, int value)
{
  wait_for(0.3);
  failing_fork(false);
  if (failing_happened()) {
    judge_trial();
  }
  assert_false(session.complained);
  assert_true(session.step < MOST_STEPS);
  if (session.rehearsing) {
    session.saved[session.step] = snapshot_save(session.host);
  }
  const size_t tried = failing_take_count();
  if (tried) {
    print_message("%s %d: %zu allocations\n", name, value, tried);
  }
  session.tried += tried;
  ++session.step;
  failing_fork(!session.rehearsing);
}

static void command(const char* text)
{
  host_set_text(session.host, host_seconds(session.host), CQ_COMMAND_URI, text);
  end_step(text, 0);
}

static LV2_State_Status discard(LV2_State_Handle handle, uint32_t key, const void* value,
                                size_t size, uint32_t type, uint32_t flags)
{
  (void)type;
  (void)flags;
  const bool watched = failing_watch(false);
  const cq_bytes* wanted = snapshot_find(handle, session.host->unmap.unmap(session.host, key));
  assert_true(wanted && wanted->size == size && !memcmp(wanted->data, value, size));
  failing_watch(watched);
  return LV2_STATE_SUCCESS;
}

static const void* lend(LV2_State_Handle handle, uint32_t key, size_t* size, uint32_t* type,
                        uint32_t* flags)
{
  const char* uri = session.host->unmap.unmap(session.host, key);
  const bool is_text = !strcmp(uri, CQ_GESTURE_URI) || !strcmp(uri, CQ_NETWORK_URI);
  const cq_bytes* value = is_text ? NULL : snapshot_find(handle, uri);
  *size = value ? value->size : 0;
  *type = session.host->forge.Chunk;
  *flags = LV2_STATE_IS_POD;
  return value ? value->data : NULL;
}

static void save_and_restore(snapshot* earlier)
{
  const LV2_State_Interface* state = real()->extension_data(LV2_STATE__interface);
  const LV2_Feature* const features[] = {NULL};
  LV2_Handle instance = lilv_instance_get_handle(session.host->instance);
  failing_watch(true);
  session.complained =
      state->save(instance, discard, &session.saved[session.step - 1], 0, features);
  failing_watch(false);
  end_step("save", 0);
  failing_watch(true);
  session.complained = state->restore(instance, lend, earlier, 0, features);
  failing_watch(false);
  end_step("restore", 0);
}

static void compose_in_every_way(void)
{
  host* h = session.host;
  host_set(h, "generate", 1);
  host_set(h, "bars", 1);
  for (int texture = 0; texture <= (int)cq_control_info(CQ_CONTROL_TEXTURE)->maximum; ++texture) {
    for (int mode = (int)cq_control_info(CQ_CONTROL_MODE)->maximum; mode >= 0; --mode) {
      host_set(h, "texture", (float)texture);
      host_set(h, "mode", (float)mode);
      play("G2+D3+B4 A4/2 G4/2 D3+F#3+A4*2", 2);
      end_step("mode", mode);
    }
  }
  assert_true(notes_all(h).count > 20);
  host_set(h, "texture", 0);
  host_set(h, "mode", CQ_MODE_ACCOMPANY);
  for (int kind = 1; kind <= (int)cq_control_info(CQ_CONTROL_ACCOMPANIMENT)->maximum; ++kind) {
    host_set(h, "accompaniment", (float)kind);
    play("G4 A4", 0);
    end_step("accompaniment", kind);
  }
  host_set(h, "mode", CQ_MODE_ANSWER);
  host_set(h, "harmonise", 1);
  play("B4 A4 G4*2", 2);
  end_step("harmonise", 1);
  host_set(h, "harmonise", 0);
  for (size_t i = 0; i < CQ_TRIGGER_COUNT; ++i) {
    h->ports[cq_trigger_ports[i].index] = 1;
    end_step("button", (int)i);
  }
  // The factory styles are all read by one function, so the last stands for them.
  const int styles[] = {CQ_STYLE_OWN, (int)cq_control_info(CQ_CONTROL_STYLE)->maximum};
  for (size_t i = 0; i < CQ_COUNT(styles); ++i) {
    host_set(h, "style", (float)styles[i]);
    end_step("style", styles[i]);
  }
  command("trigger");
  host_set_path(h, host_seconds(h), CQ_NETWORK_URI, CQ_SOURCE_DIR "/engine/ensemble/shipped.net");
  end_step("network", 1);
  host_set_path(h, host_seconds(h), CQ_NETWORK_URI, "");
  end_step("network", 0);
  host_set(h, "mode", CQ_MODE_CONTINUE);
  host_roll(h, 0);
  end_step("stand", 0);
  host_roll(h, 1);
}

static void play_session(void)
{
  static LV2_Descriptor watched;
  watched = *real();
  watched.instantiate = instantiate;
  watched.extension_data = extension_data;
  session.step = 0;
  failing_fork(!session.rehearsing);
  host* h = session.host = host_new(
      (host_options){.rate = 22050, .block = 1024, .exporting = true, .descriptor = &watched});
  host_set(h, "generate", 0);
  host_roll(h, 1);
  end_step("instantiate", 0);
  host_midi(h, host_seconds(h) + 0.1, CQ_SMF_CONTROLLER, 64, 127);
  host_midi(h, host_seconds(h) + 0.2, CQ_SMF_BEND, 0, 70);
  host_midi(h, host_seconds(h) + TUNE_SECONDS, CQ_SMF_CONTROLLER, 121, 0);
  play(TUNE, 9);
  end_step("learn", 0);
  const size_t first_take = session.step - 1;
  compose_in_every_way();
  host_set(h, "generate", 0);
  end_step("rest", 0);
  save_and_restore(&session.saved[first_take]);
  static const char* const edits[] = {"undo", "undo-take", "forget", "undo"};
  for (size_t i = 0; i < CQ_COUNT(edits); ++i) {
    command(edits[i]);
  }
  host_set(h, "horizon", 16);
  end_step("horizon", 16);
  host_free(h);
  failing_finish();
}

TEST(each_allocation_may_fail)
{
  session.rehearsing = true;
  play_session();
  session.rehearsing = false;
  play_session();
  print_message("%zu allocations in all\n", session.tried);
  assert_true(session.tried > 100);
  for (size_t i = 0; i < session.step; ++i) {
    snapshot_free(&session.saved[i]);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_allocation_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
