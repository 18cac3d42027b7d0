// What reaches the engine, and in what order, whatever the host and its worker do.

#include "consequent/base.h"
#include "tests/hosts/support/bare.h"
#include "tests/support/test.h"

#include <math.h>

static float last_value(host* h, cq_control id)
{
  const bare_events* heard = bare_heard(h, CQ_EVENT_CONTROL);
  float value = NAN;
  for (size_t i = 0; i < heard->count; ++i) {
    value = heard->items[i]->control.id == id ? heard->items[i]->control.value : value;
  }
  return value;
}

TEST(controls_and_position_come_before_the_notes_of_their_frame)
{
  host* h = bare_new((host_options){.positions_last = true});
  host_roll(h, 1);
  host_note(h, 0, 0.1, 60);
  host_run_to(h, 0.2);
  assert_int_equal(bare_heard(h, CQ_EVENT_CONTROL)->count, CQ_CONTROL_COUNT);
  const cq_event* control = bare_heard(h, CQ_EVENT_CONTROL)->items[CQ_CONTROL_COUNT - 1];
  assert_ptr_equal(bare_heard(h, CQ_EVENT_TRANSPORT)->items[0], control + 1);
  assert_ptr_equal(bare_heard(h, CQ_EVENT_KEY_DOWN)->items[0], control + 2);
  host_free(h);
}

TEST(a_control_changes_at_the_start_of_its_block)
{
  host* h = bare_new((host_options){0});
  host_run_to(h, 0.3);
  host_set(h, "seed", 1);
  host_run_to(h, 0.4);
  assert_true(bare_heard(h, CQ_EVENT_CONTROL)->items[CQ_CONTROL_COUNT]->at.seconds == 0.3);
  host_free(h);
}

TEST(controls_are_brought_into_range)
{
  host* h = bare_new((host_options){0});
  host_set(h, "pause", NAN);
  host_set(h, "bars", INFINITY);
  host_set(h, "seed", 6.6F);
  host_set(h, "channel", -3);
  host_set(h, "learn", 0.2F);
  host_run_to(h, 0.1);
  assert_true(last_value(h, CQ_CONTROL_PAUSE) == 1);
  assert_true(last_value(h, CQ_CONTROL_BARS) == 32);
  assert_true(last_value(h, CQ_CONTROL_SEED) == 7);
  assert_true(last_value(h, CQ_CONTROL_CHANNEL) == 0);
  assert_true(last_value(h, CQ_CONTROL_LEARN) == 1);
  assert_int_equal(bare_heard(h, CQ_EVENT_CONTROL)->count, CQ_CONTROL_COUNT);
  host_free(h);
}

TEST(only_keys_are_heard_as_keys)
{
  host* h = bare_new((host_options){0});
  host_midi(h, 0, 0x80, 59, 0);
  host_midi(h, 0, 0xB0, 64, 127);
  host_midi(h, 0, 0xA0, 60, 90);
  host_midi(h, 0, 0x90, 200, 90);
  host_midi(h, 0.1, 0x93, 60, 90);
  host_midi(h, 0.2, 0x93, 60, 0);
  host_midi(h, 0.3, 0x83, 60, 0);
  host_run_to(h, 1);
  assert_int_equal(bare_heard(h, CQ_EVENT_KEY_DOWN)->count, 1);
  assert_int_equal(bare_heard(h, CQ_EVENT_KEY_DOWN)->items[0]->key.channel, 3);
  assert_int_equal(bare_heard(h, CQ_EVENT_KEY_UP)->count, 1);
  assert_true(bare_heard(h, CQ_EVENT_KEY_UP)->items[0]->at.seconds == 0.2);
  host_free(h);
}

TEST(a_request_to_continue_keeps_its_frame_and_delay)
{
  host* h = bare_new((host_options){0});
  host_ask_to_continue(h, 0.75, 1234);
  host_run_to(h, 1);
  const bare_events* heard = bare_heard(h, CQ_EVENT_CONTINUE);
  assert_int_equal(heard->count, 1);
  assert_int_equal(heard->items[0]->at.ticks, 3 * CQ_QUARTER / 2);
  assert_int_equal(heard->items[0]->delay, 1234);
  host_free(h);
}

TEST(the_worker_sleeps_until_a_timer_is_due)
{
  host* h = bare_new((host_options){0});
  bare_set_due(h, 2);
  host_run_to(h, 0.1);
  h->worker = WORKER_STALLED;
  host_run_to(h, 1.999);
  assert_int_equal(h->calls, 0);
  host_run_to(h, 2);
  const bare_events* heard = bare_heard(h, CQ_EVENT_TIME);
  assert_true(heard->items[heard->count - 1]->at.seconds == 2);
  host_free(h);
}

TEST(few_calls_pile_up_for_a_stalled_worker)
{
  host* h = bare_new((host_options){0});
  h->worker = WORKER_STALLED;
  host_run_to(h, 10);
  assert_in_range(h->calls, 1, 10);
  host_free(h);
}

TEST(a_call_that_is_refused_or_lost_is_made_again)
{
  for (worker_state fault = WORKER_REFUSING; fault <= WORKER_LOSING; ++fault) {
    host* h = bare_new((host_options){0});
    h->worker = fault;
    host_note(h, 0, 0.01, 60);
    host_run_to(h, 0.02);
    assert_int_equal(bare_heard(h, CQ_EVENT_KEY_UP)->count, 0);
    h->worker = WORKER_SOUND;
    host_run_to(h, 0.05);
    assert_int_equal(bare_heard(h, CQ_EVENT_KEY_UP)->count, 1);
    host_free(h);
  }
}

TEST(a_flood_passes_whole_and_what_is_not_heard_is_counted)
{
  const size_t notes = 10000;
  host* h = bare_new((host_options){0});
  h->worker = WORKER_STALLED;
  for (size_t i = 0; i < notes; ++i) {
    host_note(h, (double)i / 1e4, 0.005, (uint8_t)(i % 128));
  }
  host_run_to(h, 1.1);
  const size_t heard = bare_heard(h, CQ_EVENT_KEY_DOWN)->count;
  assert_in_range(heard, 2000, notes - 1);
  assert_int_equal(host_get(h, "notes_unheard"), notes - heard);
  assert_int_equal(bare_heard(h, CQ_EVENT_KEY_UP)->count, heard);
  assert_int_equal(h->output.count, 2 * notes);
  host_free(h);
}

TEST(the_engine_is_told_everything_afresh_after_an_overflow)
{
  host* h = bare_new((host_options){0});
  h->worker = WORKER_STALLED;
  host_roll(h, 1);
  host_midi(h, 0, 0x90, 60, 80);
  for (int seed = 0; seed < 9999; ++seed) {
    host_set(h, "seed", (float)seed);
    host_run_block(h, 4);
  }
  host_set(h, "learn", 0);
  host_roll(h, 0);
  host_midi(h, 1, 0x80, 60, 0);
  host_run_to(h, 1.1);
  assert_true(last_value(h, CQ_CONTROL_LEARN) == 1);

  host_run_to(h, 1.2);
  assert_true(last_value(h, CQ_CONTROL_LEARN) == 0);
  assert_true(last_value(h, CQ_CONTROL_SEED) == 9998);
  assert_int_equal(bare_heard(h, CQ_EVENT_SILENCE)->count, 1);
  assert_int_equal(bare_heard(h, CQ_EVENT_TRANSPORT)->count, 2);
  assert_int_equal(bare_heard(h, CQ_EVENT_TRANSPORT)->items[1]->transport.change,
                   CQ_TRANSPORT_STOP);
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(controls_and_position_come_before_the_notes_of_their_frame),
      cmocka_unit_test(a_control_changes_at_the_start_of_its_block),
      cmocka_unit_test(controls_are_brought_into_range),
      cmocka_unit_test(only_keys_are_heard_as_keys),
      cmocka_unit_test(a_request_to_continue_keeps_its_frame_and_delay),
      cmocka_unit_test(the_worker_sleeps_until_a_timer_is_due),
      cmocka_unit_test(few_calls_pile_up_for_a_stalled_worker),
      cmocka_unit_test(a_call_that_is_refused_or_lost_is_made_again),
      cmocka_unit_test(a_flood_passes_whole_and_what_is_not_heard_is_counted),
      cmocka_unit_test(the_engine_is_told_everything_afresh_after_an_overflow),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
