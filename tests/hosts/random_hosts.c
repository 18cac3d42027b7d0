// Whatever a host does, notes pair up, pedals come up, events stay in order, and the memory stays
// whole. CQ_RANDOM_HOSTS in the environment sets how many hosts to try.

#include "consequent/base.h"
#include "consequent/cues.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

#include <lv2/time/time.h>

#include <math.h>
#include <stdlib.h>

static const float odd_values[] = {0, 1, 1, 1, 2, 0.5F, 3, 7, 64, -1, 1e9F, -1e30F, INFINITY, NAN};

static uint8_t below(cq_random* random, size_t bound)
{
  return (uint8_t)cq_random_below(random, bound);
}

static void move_transport(host* h, cq_random* random)
{
  static const double speeds[] = {1, 1, 1, 1, 0, 0.5, 3, -1};
  static const uint8_t units[] = {1, 2, 4, 4, 8, 8, 16, 64};
  transport* t = &h->transport;
  switch (below(random, 5)) {
  case 0:
    host_locate(h, 100 * cq_random_unit(random) - 8);
    break;
  case 1:
    transport_set_tempo(t, 20 + 380 * cq_random_unit(random));
    break;
  case 2:
    transport_set_metre(t, (cq_metre){(uint8_t)(1 + below(random, 13)), PICK(random, units)});
    break;
  case 3:
    t->loop_start = transport_song(t);
    t->loop_end = below(random, 2) * (t->loop_start + 0.1 + 8 * cq_random_unit(random));
    break;
  default:
    host_roll(h, PICK(random, speeds));
  }
}

// Any control input, so that new ones are covered too.
static void move_control(host* h, cq_random* random)
{
  const LilvPort* port =
      lilv_plugin_get_port_by_index(h->plugin, below(random, lilv_plugin_get_num_ports(h->plugin)));
  host_set(h, lilv_node_as_string(lilv_port_get_symbol(h->plugin, port)), PICK(random, odd_values));
}

static void send_nonsense(host* h, cq_random* random)
{
  static const char* const keys[] = {
      LV2_TIME__frame,       LV2_TIME__speed,    LV2_TIME__bar,           LV2_TIME__barBeat,
      LV2_TIME__beatsPerBar, LV2_TIME__beatUnit, LV2_TIME__beatsPerMinute};
  uint32_t words[2 + 6 * 4] = {0, host_map(h, LV2_TIME__Position)};
  for (size_t i = 2; i < CQ_COUNT(words); i += 6) {
    const union {
      float value;
      uint32_t bits;
    } odd = {PICK(random, odd_values)};
    words[i] = host_map(h, PICK(random, keys));
    words[i + 2] = below(random, 8) ? sizeof(float) : (uint32_t)cq_random_next(random);
    words[i + 3] = below(random, 8) ? h->forge.Float : below(random, 30);
    words[i + 4] = odd.bits;
  }
  host_send(h, host_seconds(h), h->forge.Object, words, below(random, sizeof(words) + 1));
}

static void play(host* h, cq_random* random)
{
  static const uint8_t controllers[] = {64, 64, 64, 1, 120, 121, 123};
  static const uint8_t movers[] = {CQ_SMF_CONTROLLER, CQ_SMF_BEND, CQ_SMF_KEY_PRESSURE};
  double seconds = host_seconds(h);
  for (int count = below(random, 12); count; --count) {
    const uint8_t channel = below(random, 8) ? 0 : below(random, CQ_CHANNELS);
    const uint8_t pitch = below(random, 8) ? 60 + below(random, 12) : below(random, CQ_PITCHES);
    seconds += 0.125 * below(random, 3);
    host_midi(h, seconds, 0x90 + channel, pitch, below(random, 128));
    if (below(random, 40)) {
      host_midi(h, seconds + 0.4 * cq_random_unit(random), 0x80 + channel, pitch, 0);
    }
    if (!below(random, 10)) {
      host_midi(h, seconds, 0xB0 + channel, PICK(random, controllers), below(random, 128));
    }
    if (!below(random, 3)) {
      host_midi(h, seconds + 0.05, PICK(random, movers) + channel, 64, below(random, 128));
    }
  }
}

static void act(host* h, cq_random* random, snapshot* saved)
{
  static const uint32_t capacities[] = {16, 40, 100, 8192, 8192, 8192, 8192};
  static const worker_state workers[] = {WORKER_SOUND, WORKER_SOUND,   WORKER_SOUND,
                                         WORKER_SOUND, WORKER_STALLED, WORKER_REFUSING,
                                         WORKER_LOSING};
  static const char* const commands[] = {
      "next",    "choose 3",  "new-pitches", "new-rhythm", "again 2",       "keep -1", "reject",
      "trigger", "interrupt", "make-style",  "undo-take",  "delete-take 2", "forget",  "undo"};
  static const char* const gestures[] = {"", "60 84", "1 127 0 1", "x"};
  const unsigned choice = below(random, 18);
  if (choice < 4) {
    play(h, random);
  } else if (choice < 7) {
    move_transport(h, random);
  } else if (choice < 9) {
    move_control(h, random);
  } else if (choice == 9) {
    send_nonsense(h, random);
  } else if (choice == 10) {
    h->output_capacity = PICK(random, capacities);
  } else if (choice == 11) {
    h->worker = PICK(random, workers);
  } else if (choice == 12) {
    snapshot_free(saved);
    *saved = snapshot_save(h);
  } else if (choice == 13) {
    assert_int_equal(snapshot_restore(h, saved), LV2_STATE_SUCCESS);
  } else if (choice == 14) {
    host_reactivate(h);
  } else if (choice == 15) {
    host_set_text(h, host_seconds(h), CQ_COMMAND_URI, PICK(random, commands));
  } else if (choice == 16) {
    host_set_text(h, host_seconds(h), CQ_GESTURE_URI, PICK(random, gestures));
  } else {
    host_ask_to_continue(h, host_seconds(h), (cq_ticks)cq_random_below(random, 4000) - 100);
  }
}

static size_t try_host(uint64_t seed)
{
  static const double rates[] = {22050, 44100, 48000, 96000, 192000};
  static const uint32_t blocks[] = {0, 1, 64, 333, 1024, 1024, 4096};
  cq_random random = {cq_mix(0, seed)};
  host* h = host_new((host_options){.kind = below(&random, HOST_KIND_COUNT),
                                    .rate = PICK(&random, rates),
                                    .exporting = !below(&random, 4),
                                    .positions_last = below(&random, 2)});
  snapshot saved = {.count = 0};
  host_set(h, "mode", (float)(seed % 4));
  host_set(h, "accompaniment", (float)(seed / 4 % 2));
  host_set(h, "separate_channels", below(&random, 2));
  host_set(h, "harmonise", below(&random, 2));
  host_set(h, "bars", below(&random, 3) ? 0.0F : 9.0F);
  host_set(h, "input", (float)(seed % 3 ? CQ_INPUT_AUTO : below(&random, CQ_INPUT_MPE + 1)));
  host_set(h, "hold", below(&random, 4) ? 0.0F : 1.0F);
  for (int step = 0; step < 60; ++step) {
    act(h, &random, &saved);
    const double until = host_seconds(h) + cq_random_unit(&random);
    while (host_seconds(h) < until) {
      host_run_block(h, PICK(&random, blocks));
    }
  }
  h->output_capacity = 8192;
  host_set(h, "generate", 0);
  host_set(h, "enabled", 1);
  host_set(h, "thru", 0);
  host_run_block(h, 1 + (uint32_t)host_frames(h, CQ_SHORTEST_NOTE_SECONDS));
  note_pairs pairs = {0};
  notes_pair_up(h, &pairs);
  assert_int_equal(cq_keys_next(&pairs.sounding, 0), CQ_KEY_IDS);
  assert_true(!pairs.pedalled && !pairs.bent);

  snapshot_free(&saved);
  saved = snapshot_save(h);
  assert_int_equal(snapshot_restore(h, &saved), LV2_STATE_SUCCESS);
  assert_true(snapshot_is_current(h, &saved));
  snapshot_free(&saved);
  host_free(h);
  return pairs.struck;
}

TEST(no_host_breaks_it)
{
  const char* wanted = getenv("CQ_RANDOM_HOSTS");
  const uint64_t hosts = wanted ? strtoull(wanted, NULL, 10) : 12;
  size_t struck = 0;
  for (uint64_t seed = 0; seed < hosts; ++seed) {
    struck += try_host(seed);
  }
  assert_true(struck > 5 * hosts);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_host_breaks_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
