// Each way of interrupting a note ends it at once, with a real note-off.

#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

// A note in Continue mode has just lasted as long as any must. The tune is slow, so that the note
// is long.
static host* sounding(host_kind kind)
{
  host* h = host_new((host_options){.kind = kind});
  host_set(h, "mode", 1);
  host_roll(h, 1);
  host_run_to(h, host_melody(h, 0, "G4 A4 B4 D5 C5 A4 G4*2"));
  notes_await(h);
  host_run_to(h, host_seconds(h) + 0.051);
  assert_true(notes_sounding(h) > 0);
  return h;
}

static void assert_silenced(host* h)
{
  const double now = host_seconds(h);
  host_run_block(h, 2);
  const own_notes notes = notes_between(h, 0, now);
  for (size_t i = 0; i < notes.count; ++i) {
    assert_true(notes.items[i].off >= 0);
  }
  host_set(h, "generate", 0);
  host_run_block(h, 1);
  assert_int_equal(notes_sounding(h), 0);
  host_free(h);
}

static void assert_silenced_by(const char* symbol, float value)
{
  host* h = sounding(HOST_ARDOUR);
  host_set(h, symbol, value);
  assert_silenced(h);
}

TEST(stop_locate_and_loop)
{
  for (host_kind kind = 0; kind < HOST_SILENT; ++kind) {
    host* h = sounding(kind);
    host_roll(h, 0);
    assert_silenced(h);
    h = sounding(kind);
    host_locate(h, 64);
    assert_silenced(h);
    h = sounding(kind);
    h->transport.loop_end = transport_song(&h->transport) + 2 / h->options.rate;
    assert_silenced(h);
  }
}

TEST(bypass_generate_mode_and_channel)
{
  assert_silenced_by("enabled", 0);
  assert_silenced_by("generate", 0);
  assert_silenced_by("mode", 0);
  assert_silenced_by("channel", 5);
}

TEST(all_sounds_off_and_all_notes_off)
{
  for (uint8_t controller = 120; controller <= 123; controller += 3) {
    host* h = sounding(HOST_CARLA);
    host_midi(h, host_seconds(h), 0xB0, controller, 0);
    assert_silenced(h);
  }
}

TEST(deactivation)
{
  for (host_kind kind = HOST_ARDOUR; kind <= HOST_CARLA; ++kind) {
    host* h = sounding(kind);
    host_reactivate(h);
    host_run_block(h, 0);
    assert_silenced(h);
  }
}

TEST(restore)
{
  snapshot other = snapshot_of_melody(TUNE);
  host* h = sounding(HOST_ARDOUR);
  assert_int_equal(snapshot_restore(h, &other), LV2_STATE_SUCCESS);
  assert_silenced(h);
  snapshot_free(&other);
}

TEST(thru_off_with_a_key_held)
{
  host* h = host_new((host_options){0});
  host_midi(h, 0, 0x90, 60, 80);
  host_run_to(h, 1);
  assert_int_equal(notes_sounding(h), 1);
  host_set(h, "thru", 0);
  host_run_block(h, 1);
  assert_int_equal(notes_sounding(h), 0);
  host_free(h);
}

TEST(a_full_buffer)
{
  host* h = sounding(HOST_ARDOUR);
  h->output_capacity = sizeof(LV2_Atom_Sequence);
  host_run_to(h, host_seconds(h) + 5);
  assert_true(notes_sounding(h) > 0);
  h->output_capacity = 256;
  assert_silenced(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(stop_locate_and_loop),
      cmocka_unit_test(bypass_generate_mode_and_channel),
      cmocka_unit_test(all_sounds_off_and_all_notes_off),
      cmocka_unit_test(deactivation),
      cmocka_unit_test(restore),
      cmocka_unit_test(thru_off_with_a_key_held),
      cmocka_unit_test(a_full_buffer),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
