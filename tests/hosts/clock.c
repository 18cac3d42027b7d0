// What the engine is told of time, in each kind of host.

#include "consequent/base.h"
#include "tests/hosts/support/bare.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

#include <lv2/time/time.h>

#include <math.h>

static const host_kind full_hosts[] = {HOST_ARDOUR, HOST_CARLA, HOST_SPARE};

// The transport's changes by their initials, with J for a loop's jump.
static void assert_changes(host* h, const char* expected)
{
  const bare_events* heard = bare_heard(h, CQ_EVENT_TRANSPORT);
  char initials[64] = "";
  for (size_t i = 0; i < heard->count && i + 1 < sizeof(initials); ++i) {
    initials[i] = "USRLJ"[heard->items[i]->transport.change];
  }
  assert_string_equal(initials, expected);
}

static cq_event last_heard(host* h, cq_event_type type)
{
  const bare_events* heard = bare_heard(h, type);
  assert_true(heard->count > 0);
  return *heard->items[heard->count - 1];
}

// Plays a note when the song is at some quarter, and checks where the engine is told that it lies.
static void assert_stamp(host* h, double song, cq_ticks in_bar)
{
  const transport* t = &h->transport;
  const double seconds = host_seconds(h) + (song - transport_song(t)) * 60 / t->tempo / t->speed;
  host_note(h, seconds, 0.01, 60);
  host_run_to(h, seconds + 0.02);
  const cq_transport told = last_heard(h, CQ_EVENT_TRANSPORT).transport;
  const cq_ticks ticks = last_heard(h, CQ_EVENT_KEY_DOWN).at.ticks;
  assert_int_equal((ticks - told.bar_line) % cq_metre_bar(told.metre), in_bar);
}

// Sends a position of our own making. NAN leaves a field out.
static void send_position(host* h, double frame, double bar, double beat, double unit, double tempo)
{
  const struct {
    const char* key;
    double value;
  } fields[] = {{LV2_TIME__frame, frame},   {LV2_TIME__bar, bar},
                {LV2_TIME__barBeat, beat},  {LV2_TIME__beatsPerMinute, tempo},
                {LV2_TIME__beatUnit, unit}, {LV2_TIME__beatsPerBar, unit == 8 ? 6 : 4},
                {LV2_TIME__speed, 1}};
  LV2_Atom atoms[32];
  LV2_Atom_Forge_Frame object;
  lv2_atom_forge_set_buffer(&h->forge, (uint8_t*)atoms, sizeof(atoms));
  lv2_atom_forge_object(&h->forge, &object, 0, host_map(h, LV2_TIME__Position));
  for (size_t i = 0; i < CQ_COUNT(fields); ++i) {
    if (!isnan(fields[i].value)) {
      lv2_atom_forge_key(&h->forge, host_map(h, fields[i].key));
      lv2_atom_forge_float(&h->forge, (float)fields[i].value);
    }
  }
  host_send(h, host_seconds(h), atoms[0].type, atoms + 1, atoms[0].size);
}

TEST(tells_stop_resume_locate_and_loop_apart)
{
  for (host_kind kind = 0; kind < HOST_SILENT; ++kind) {
    host* h = bare_new((host_options){.kind = kind});
    host_run_to(h, 0.3);
    host_roll(h, 1);
    host_run_to(h, 1);
    host_roll(h, 0);
    host_run_to(h, 1.5);
    host_roll(h, 1);
    host_run_to(h, 2);
    host_locate(h, 16);
    h->transport.loop_start = 14;
    h->transport.loop_end = 18;
    host_run_to(h, 3.5);
    assert_int_equal(last_heard(h, CQ_EVENT_TRANSPORT).transport.song, 14 * CQ_QUARTER);
    host_roll(h, 0);
    host_run_to(h, 4);
    host_locate(h, 0);
    host_run_to(h, 4.5);
    assert_true(last_heard(h, CQ_EVENT_TRANSPORT).transport.song == CQ_NOWHERE);
    host_roll(h, 1);
    host_run_to(h, 5);
    assert_changes(h, kind == HOST_ARDOUR ? "SLSRSLJSLL" : "SLSRLJSLL");
    host_free(h);
  }
}

TEST(a_note_on_a_beat_is_stamped_on_it_after_many_loops)
{
  for (size_t i = 0; i < CQ_COUNT(full_hosts); ++i) {
    host* h = bare_new((host_options){.kind = full_hosts[i], .block = 1000, .rate = 44100});
    transport_set_tempo(&h->transport, 133.7);
    host_run_to(h, 0.123);
    host_locate(h, 4.3217);
    host_roll(h, 1);
    host_run_to(h, 0.2);
    assert_stamp(h, 5, CQ_QUARTER);
    h->transport.loop_start = 4;
    h->transport.loop_end = 8;
    host_run_to(h, 120);
    h->transport.loop_end = 0;
    assert_stamp(h, 10, 2 * (cq_ticks)CQ_QUARTER);
    host_free(h);
  }
}

TEST(stays_on_the_beat_through_a_new_tempo_and_six_eight)
{
  for (size_t i = 0; i < CQ_COUNT(full_hosts); ++i) {
    host* h = bare_new((host_options){.kind = full_hosts[i]});
    host_roll(h, 1);
    host_run_to(h, 1);
    transport_set_tempo(&h->transport, 90);
    assert_stamp(h, 3, 3 * (cq_ticks)CQ_QUARTER);
    host_run_to(h, 1 + 6 * 60.0 / 90);
    transport_set_metre(&h->transport, (cq_metre){6, 8});
    assert_stamp(h, 8.25, CQ_QUARTER / 4);
    assert_stamp(h, 18.5, 3 * CQ_QUARTER / 2);
    assert_true(last_heard(h, CQ_EVENT_TRANSPORT).transport.tempo == 90);
    assert_changes(h, "LUU");
    host_free(h);
  }
}

TEST(works_out_what_an_unknown_host_means_by_a_beat)
{
  for (int fraction_in_quarters = 0; fraction_in_quarters < 2; ++fraction_in_quarters) {
    host* h = bare_new((host_options){.kind = HOST_SILENT});
    while (host_seconds(h) < 3) {
      const double eighths = 4 * host_seconds(h);
      const double fraction = fmod(eighths, 1) / (fraction_in_quarters ? 2 : 1);
      send_position(h, (double)h->frame, floor(eighths / 6), floor(fmod(eighths, 6)) + fraction, 8,
                    120);
      host_run_block(h, 480);
    }
    const cq_event told = last_heard(h, CQ_EVENT_TRANSPORT);
    assert_true(told.transport.tempo == 120 && told.at.seconds < 0.3);
    assert_int_equal(told.transport.song, llround(told.at.seconds * 2 * CQ_QUARTER));
    host_free(h);
  }
}

TEST(finds_the_note_that_ardours_tempo_counts)
{
  static const int notes[] = {1, 2, 3, 8, 16};
  static const uint32_t blocks[] = {32, 1024, 4096};
  for (size_t i = 0; i < CQ_COUNT(notes) * CQ_COUNT(blocks); ++i) {
    host* h = bare_new((host_options){.block = blocks[i % CQ_COUNT(blocks)]});
    h->transport.tempo_note = notes[i / CQ_COUNT(blocks)];
    host_roll(h, 1);
    assert_stamp(h, 1, CQ_QUARTER);
    assert_true(last_heard(h, CQ_EVENT_TRANSPORT).transport.tempo == 120);

    host_run_to(h, 2);
    h->transport.tempo_note = 4;
    transport_set_tempo(&h->transport, 90);
    assert_stamp(h, 6, 2 * (cq_ticks)CQ_QUARTER);
    assert_true(last_heard(h, CQ_EVENT_TRANSPORT).transport.tempo == 90);
    host_free(h);
  }
}

TEST(saves_the_true_tempo_from_the_first_note_on)
{
  host* h = host_new((host_options){0});
  h->transport.tempo_note = 2;
  host_roll(h, 1);
  host_run_to(h, host_melody(h, 0, TUNE));
  snapshot_assert_tempo(h, 120);
  host_free(h);
}

TEST(jitter_is_no_news)
{
  host* h = bare_new((host_options){.kind = HOST_SILENT});
  for (int block = 0; block < 500; ++block) {
    const double frame = (double)h->frame + block % 3 * 150;
    send_position(h, frame, floor(frame / 96000), fmod(frame / 24000, 4), 4, 120);
    host_run_block(h, 512);
  }
  assert_changes(h, "L");
  host_free(h);
}

TEST(a_tempo_that_is_told_late_pulls_the_clock_back_to_the_beat)
{
  host* h = bare_new((host_options){.kind = HOST_SILENT});
  send_position(h, 0, 0, 0, 4, 120);
  host_run_to(h, 1.02);
  send_position(h, (double)h->frame, 0, 2.02, 4, 60);
  host_note(h, 2, 0.1, 60);
  host_run_to(h, 2.5);
  assert_int_equal(last_heard(h, CQ_EVENT_KEY_DOWN).at.ticks, 3 * CQ_QUARTER);
  assert_int_equal(last_heard(h, CQ_EVENT_TRANSPORT).transport.bar_line, 0);
  host_free(h);
}

TEST(follows_a_host_that_gives_no_frame_or_no_bar)
{
  host* h = bare_new((host_options){.kind = HOST_SILENT});
  send_position(h, NAN, 2, 0, 4, 60);
  host_run_to(h, 5);
  send_position(h, NAN, NAN, 1, 4, NAN);
  host_run_to(h, 8);
  send_position(h, NAN, 2, 0, 4, NAN);
  host_run_to(h, 9);
  assert_changes(h, "LJ");
  assert_int_equal(last_heard(h, CQ_EVENT_TRANSPORT).transport.song, 8 * CQ_QUARTER);
  host_free(h);
}

TEST(follows_other_speeds_and_a_count_in)
{
  host* h = bare_new((host_options){.kind = HOST_CARLA});
  host_locate(h, -4);
  host_roll(h, 0.5);
  assert_stamp(h, -3, CQ_QUARTER);
  assert_true(last_heard(h, CQ_EVENT_TRANSPORT).transport.tempo == 60);
  host_roll(h, 2);
  assert_stamp(h, 4, 0);
  host_roll(h, -1);
  host_run_block(h, 256);
  assert_changes(h, "LUS");
  host_free(h);
}

TEST(runs_on_at_the_last_tempo_after_a_stop)
{
  host* h = bare_new((host_options){0});
  transport_set_tempo(&h->transport, 75);
  host_roll(h, 1);
  host_run_to(h, 1);
  host_roll(h, 0);
  host_note(h, 8, 0.1, 60);
  host_run_to(h, 9);
  assert_int_equal(last_heard(h, CQ_EVENT_KEY_DOWN).at.ticks, 10 * CQ_QUARTER);
  host_free(h);
}

TEST(a_jump_back_after_reactivation_is_no_loop)
{
  host* h = bare_new((host_options){.kind = HOST_SPARE});
  host_roll(h, 1);
  host_run_to(h, 1);
  host_reactivate(h);
  host_locate(h, 0);
  host_run_to(h, 2);
  assert_changes(h, "LL");
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(tells_stop_resume_locate_and_loop_apart),
      cmocka_unit_test(a_note_on_a_beat_is_stamped_on_it_after_many_loops),
      cmocka_unit_test(stays_on_the_beat_through_a_new_tempo_and_six_eight),
      cmocka_unit_test(works_out_what_an_unknown_host_means_by_a_beat),
      cmocka_unit_test(finds_the_note_that_ardours_tempo_counts),
      cmocka_unit_test(saves_the_true_tempo_from_the_first_note_on),
      cmocka_unit_test(jitter_is_no_news),
      cmocka_unit_test(a_tempo_that_is_told_late_pulls_the_clock_back_to_the_beat),
      cmocka_unit_test(follows_a_host_that_gives_no_frame_or_no_bar),
      cmocka_unit_test(follows_other_speeds_and_a_count_in),
      cmocka_unit_test(runs_on_at_the_last_tempo_after_a_stop),
      cmocka_unit_test(a_jump_back_after_reactivation_is_no_loop),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
