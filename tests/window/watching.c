// The way from the worker to the window, and that looking changes nothing.

#include "consequent/base.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/command.h"
#include "tests/support/test.h"
#include "tests/window/support/desk.h"

#include <stdlib.h>
#include <string.h>

static void assert_same_output(const host* a, const host* b)
{
  assert_int_equal(a->output.count, b->output.count);
  for (size_t i = 0; i < a->output.count; ++i) {
    assert_int_equal(a->output.items[i].frame, b->output.items[i].frame);
    assert_memory_equal(a->output.items[i].bytes, b->output.items[i].bytes, 3);
  }
}

TEST(opening_and_closing_it_never_changes_the_output_or_the_memory)
{
  for (unsigned round = 0; round < 8; ++round) {
    desk* desks[2];
    cq_random random = {round};
    for (int watched = 0; watched < 2; ++watched) {
      desk* d = desks[watched] = desk_new((host_options){
          .kind = round % HOST_KIND_COUNT, .block = 64U << round % 5, .exporting = round % 3 == 2});
      d->blind = true;
      host_set(d->host, "mode", (float)(round % 4));
      host_roll(d->host, round < 5);
      host_melody(d->host, 0.013, TUNE);
      host_melody(d->host, 13, "G3+D4+B4 A4/2 B4/2 C4+E4+C5*2 | D4+F#4+A4*2 G3+G4*2");
      for (int step = 1; step <= 40; ++step) {
        if (watched && (!d->window || cq_random_unit(&random) < 0.2)) {
          desk_close(d);
          desk_open(d, 1);
        } else if (cq_random_unit(&random) < 0.2) {
          desk_close(d);
        }
        desk_wait_until(d, 0.6 * step);
      }
    }
    assert_true(notes_all(desks[0]->host).count > 0 && desks[1]->host->replies.count > 100);
    assert_true(desks[0]->host->replies.count <= 1); // The gesture, which jalv asks for
    assert_same_output(desks[0]->host, desks[1]->host);
    snapshot saved = snapshot_save(desks[0]->host);
    assert_true(snapshot_is_current(desks[1]->host, &saved));
    snapshot_free(&saved);
    desk_free(desks[0]);
    desk_free(desks[1]);
  }
}

TEST(opened_in_mid_song_it_shows_all_at_once)
{
  desk* d = desk_answering();
  desk_wait(d, 2);
  const uint64_t stamp = desk_find(d, "4  ·")->stamp;
  desk_close(d);
  desk_wait(d, 1);
  desk_open(d, 1);
  desk_wait(d, 0.1);
  assert_true(desk_find(d, "Answering") && desk_find(d, "G major") && desk_find(d, "18"));
  assert_true(desk_find(d, "4  ·")->stamp == stamp);
  desk_free(d);
}

TEST(the_messages_end_when_the_window_closes_or_dies)
{
  desk* d = desk_answering();
  host_run_to(d->host, host_seconds(d->host) + CQ_WATCH_SECONDS + 0.1);
  size_t count = d->host->replies.count;
  host_run_to(d->host, host_seconds(d->host) + 1);
  assert_int_equal(d->host->replies.count, count);

  desk_wait(d, 0.2);
  assert_true(d->host->replies.count > count && desk_find(d, "Answering"));
  desk_close(d);
  count = d->host->replies.count;
  desk_wait(d, 1);
  assert_int_equal(d->host->replies.count, count);
  desk_free(d);
}

TEST(a_lost_message_is_made_good)
{
  desk* d = desk_answering();
  desk_wait_until(d, 12);
  d->loses = SIZE_MAX;
  desk_wait_until(d, 20);
  assert_non_null(desk_find(d, "Answering"));
  d->loses = 0;
  desk_wait(d, 0.5);
  assert_non_null(desk_find(d, "Waiting"));
  desk_free(d);
}

TEST(views_are_small_and_give_way_to_notes)
{
  desk* desks[2];
  for (int watched = 0; watched < 2; ++watched) {
    desk* d = desks[watched] = desk_new((host_options){0});
    d->blind = true;
    d->host->output_capacity = 4096;
    for (int note = 0; note < 8 * 100; ++note) {
      const int chord = note / 100;
      host_note(d->host, 0.25 * chord, 0.25, (uint8_t)(10 + note % 100));
    }
    if (watched) {
      desk_open(d, 1);
    }
    desk_wait_until(d, 2.4);
  }
  const host* h = desks[1]->host;
  assert_same_output(desks[0]->host, h);
  assert_null(desk_find(desks[1], "Not running"));
  size_t largest = 0;
  for (size_t i = 0; i < h->replies.count; ++i) {
    largest = CQ_MAX(largest, h->replies.items[i].size);
  }
  assert_in_range(largest, CQ_MOST_PIECE_BYTES, CQ_MOST_PIECE_BYTES + 128);
  desk_free(desks[0]);
  desk_free(desks[1]);
}

TEST(it_draws_only_while_something_moves)
{
  desk* d = desk_answering();
  host_roll(d->host, 0);
  desk_wait(d, 2);
  d->blind = false;
  desk_wait(d, 0.1);
  d->drawings = 0;
  desk_wait(d, 20);
  assert_int_equal(d->drawings, 0);
  host_set(d->host, "density", 1);
  desk_wait(d, 1);
  assert_in_range(d->drawings, 1, 2);
  desk_free(d);
}

TEST(garbled_messages_and_a_restless_mouse_do_no_harm)
{
  desk* d = desk_answering();
  char* home = realpath(".", NULL);
  setenv("HOME", home, 1);
  unsetenv("XDG_DATA_HOME");
  unsetenv("XDG_CONFIG_HOME");
  free(home);
  cq_random random = {7};
  const cq_box all = {-20, -20, CQ_WINDOW_WIDTH + 40, CQ_WINDOW_HEIGHT + 40};
  for (int step = 0; step < 1500; ++step) {
    host_run_block(d->host, 1024);
    if (step % 100 == 0) {
      host_melody(d->host, host_seconds(d->host), "C4 E4/2 G4/2 C5");
    }
    for (size_t i = d->next_reply; i < d->host->replies.count && step % 3 == 0; ++i) {
      const host_message* reply = &d->host->replies.items[i];
      const size_t head = sizeof(cq_chunk_message) + sizeof(cq_ticks);
      reply->bytes[head + cq_random_below(&random, reply->size - (uint32_t)head)] =
          (uint8_t)cq_random_below(&random, 256);
    }
    d->blind = step % 16;
    const cq_mouse_event event =
        step % 2 ? CQ_MOUSE_PRESS : cq_random_below(&random, CQ_MOUSE_WHEEL_DOWN + 1);
    const double across = cq_random_unit(&random);
    const double down = cq_random_unit(&random);
    desk_mouse(d, event, all, across, down);
    if (step % 4 == 1) {
      desk_mouse(d, CQ_MOUSE_RELEASE, all, across, down);
    }
  }
  desk_close(d);
  host_set(d->host, "enabled", 0);
  desk_open(d, 1);
  desk_wait(d, 0.6);
  assert_non_null(desk_find(d, "Bypassed"));
  desk_free(d);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(opening_and_closing_it_never_changes_the_output_or_the_memory),
      cmocka_unit_test(opened_in_mid_song_it_shows_all_at_once),
      cmocka_unit_test(the_messages_end_when_the_window_closes_or_dies),
      cmocka_unit_test(a_lost_message_is_made_good),
      cmocka_unit_test(views_are_small_and_give_way_to_notes),
      cmocka_unit_test(it_draws_only_while_something_moves),
      cmocka_unit_test(garbled_messages_and_a_restless_mouse_do_no_harm),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
