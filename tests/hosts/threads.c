// The audio thread, the worker and the host's main thread all at once.
// Most telling in a build with -DCONSEQUENT_SANITIZE=thread.

#include "consequent/event.h"
#include "lv2/view_messages.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <threads.h>

enum {
  ROUNDS = 60,
  BLOCKS_PER_ROUND = 40
};

typedef struct {
  host* host;
  atomic_int round; // Relaxed, so that it hides no race by ordering the threads itself
} stage;

static int round_of(stage* s)
{
  return atomic_load_explicit(&s->round, memory_order_relaxed);
}

static void* work(void* argument)
{
  stage* s = argument;
  while (round_of(s) < ROUNDS) {
    host_work(s->host);
    sched_yield();
  }
  return NULL;
}

static void* play(void* argument)
{
  stage* s = argument;
  for (int round = 1; round <= ROUNDS; ++round) {
    for (int block = 0; block < BLOCKS_PER_ROUND; ++block) {
      host_run_block(s->host, 1024);
    }
    if (round % 10 == 0) {
      host_set(s->host, "style", round % 20 ? CQ_STYLE_FIRST_FACTORY : CQ_STYLE_NONE);
    }
    sched_yield();
    atomic_store_explicit(&s->round, round, memory_order_relaxed);
  }
  return NULL;
}

// As a window does that is opened, and in which a gesture and a network are then chosen.
static void use_window(host* h, double seconds)
{
  const struct {
    cq_chunk_message message;
    cq_watch_wish wish;
  } watch = {{{0, host_map(h, CQ_WATCH_URI)},
              {host_map(h, CQ_RDF_VALUE_URI), 0, {sizeof(cq_watch_wish), h->forge.Chunk}}},
             {.watching = CQ_WATCH_WHOLE}};
  host_send(h, seconds, h->forge.Object, &watch, sizeof(watch));
  host_set_text(h, seconds, CQ_GESTURE_URI, "60 72");
  host_set_path(h, seconds, CQ_NETWORK_URI, "");
}

TEST(saves_and_restores_while_it_plays)
{
  snapshot tune = snapshot_of_melody(TUNE);
  snapshot damaged = {.count = 0};
  cq_put(snapshot_add(&damaged, CQ_MEMORY_URI), "damaged", strlen("damaged"));
  host* h = host_new((host_options){0});
  host_set(h, "mode", 1);
  host_roll(h, 1);
  for (int seconds = 0; seconds < 40; seconds += 12) {
    host_melody(h, seconds, TUNE);
  }
  for (int seconds = 9; seconds < 60; seconds += 3) {
    use_window(h, seconds);
  }
  host_run_to(h, 10); // By now the host has mapped every URI, and its map has no lock
  h->worker = WORKER_STALLED;

  stage s = {.host = h};
  pthread_t threads[2];
  assert_int_equal(pthread_create(&threads[0], NULL, work, &s), 0);
  assert_int_equal(pthread_create(&threads[1], NULL, play, &s), 0);
  do {
    snapshot saved = snapshot_save(h);
    assert_int_equal(snapshot_restore(h, &saved), LV2_STATE_SUCCESS);
    assert_int_not_equal(snapshot_restore(h, &damaged), LV2_STATE_SUCCESS);
    assert_int_equal(snapshot_restore(h, &tune), LV2_STATE_SUCCESS);
    snapshot_free(&saved);
  } while (round_of(&s) < ROUNDS);
  pthread_join(threads[0], NULL);
  pthread_join(threads[1], NULL);

  h->worker = WORKER_SOUND;
  snapshot_restore(h, &tune);
  notes_await(h);
  host_roll(h, 0);
  host_run_block(h, 1);
  assert_int_equal(notes_sounding(h), 0);
  assert_true(snapshot_is_current(h, &tune));
  snapshot_free(&damaged);
  snapshot_free(&tune);
  host_free(h);
}

typedef struct {
  const LV2_Worker_Interface* worker;
  LV2_Handle instance;
  atomic_uint calls;
} late_jobs;

static void* work_late(void* argument)
{
  late_jobs* jobs = argument;
  thrd_sleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
  const uint32_t message = 0;
  while (atomic_load(&jobs->calls)) {
    atomic_fetch_sub(&jobs->calls, 1);
    jobs->worker->work(jobs->instance, NULL, NULL, sizeof(message), &message);
  }
  return NULL;
}

// As Ardour does when a session closes in mid-phrase.
TEST(may_be_freed_while_its_worker_still_has_jobs)
{
  host* h = host_new((host_options){0});
  h->worker = WORKER_STALLED;
  host_run_to(h, host_melody(h, 0, TUNE) + 1);
  late_jobs jobs = {lilv_instance_get_extension_data(h->instance, LV2_WORKER__interface),
                    lilv_instance_get_handle(h->instance), atomic_exchange(&h->calls, 0)};
  assert_true(atomic_load(&jobs.calls) > 1);
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, work_late, &jobs), 0);
  host_free(h);
  assert_int_equal(atomic_load(&jobs.calls), 0);
  pthread_join(thread, NULL);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(saves_and_restores_while_it_plays),
      cmocka_unit_test(may_be_freed_while_its_worker_still_has_jobs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
