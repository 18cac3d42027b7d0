// Whatever the musician does, no note is too short to be meant, and no beat is struck twice.

#include "consequent/base.h"
#include "consequent/event.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

enum {
  SETS = 12,
  STEPS = 60,
  SPLIT = 48,
};

static const double shortest_seconds = 0.05;

// A tune in eighth notes, played well ahead of or behind the beat.
static double play_loosely(host* h, cq_random* random, double lag_seconds)
{
  static const uint8_t pitches[] = {64, 65, 67, 69, 71, 72, 74, 76};
  for (int i = 0; i < 32; ++i) {
    const double error = lag_seconds + 0.02 * (cq_random_unit(random) - 0.5);
    host_note(h, 2 + 0.25 * i + error, 0.2, PICK(random, pitches));
  }
  return 10;
}

static void steer(host* h, cq_random* random)
{
  static const char* const chords[] = {"C2+E2+G2", "C#2+F2+G#2", "D2+F#2+A2", "D#2+G2+A#2"};
  host_melody(h, host_seconds(h), PICK(random, chords));
}

// Often acts just after a beat or half a beat, when one of our notes has only begun.
static void act(host* h, cq_random* random)
{
  static const char* const commands[] = {"next",    "new-pitches", "new-rhythm", "again",
                                         "trigger", "trigger",     "interrupt"};
  static const char* const switches[] = {"hold", "generate", "mode", "channel", "harmonise"};
  const double next = ceil(host_seconds(h) * 4 + 1 + (double)cq_random_below(random, 6)) / 4;
  host_run_to(h, next + 0.06 * cq_random_unit(random) - 0.02);
  const size_t choice = cq_random_below(random, 8);
  if (choice < 3) {
    steer(h, random);
  } else if (choice < 4) {
    host_note(h, host_seconds(h), 0.2, 100);
  } else if (choice < 6) {
    host_set_text(h, host_seconds(h), CQ_COMMAND_URI, PICK(random, commands));
  } else {
    host_set(h, PICK(random, switches), (float)(cq_random_below(random, 3) > 0));
  }
}

static host* steerable(void)
{
  host* h = host_new((host_options){.block = 1024, .exporting = true});
  host_set(h, "thru", 0);
  host_set(h, "split", SPLIT);
  host_set(h, "mode", CQ_MODE_CONTINUE);
  host_roll(h, 1);
  return h;
}

TEST(no_note_is_too_short_to_be_meant)
{
  size_t heard = 0;
  for (uint64_t seed = 0; seed < SETS; ++seed) {
    cq_random random = {cq_mix(0, seed)};
    host* h = steerable();
    host_set(h, "pitch_link", (float)(seed % 3));
    h->transport.loop_end = seed % 2 ? 0 : 31.02;
    host_run_to(h, play_loosely(h, &random, 0.02 * (double)(seed % 5) - 0.04));
    for (int step = 0; step < STEPS; ++step) {
      act(h, &random);
    }
    host_set(h, "generate", 0);
    host_run_to(h, host_seconds(h) + 0.1);
    const own_notes notes = notes_all(h);
    for (const own_note* note = notes.items; note < notes.items + notes.count; ++note) {
      assert_true(note->off - note->on >= host_frames(h, shortest_seconds));
    }
    heard += notes.count;
    host_free(h);
  }
  assert_true(heard > (size_t)SETS * STEPS / 2);
}

TEST(a_change_of_chord_strikes_no_beat_of_a_melody_twice)
{
  for (uint64_t seed = 0; seed < SETS; ++seed) {
    cq_random random = {cq_mix(0, seed)};
    host* h = steerable();
    host_set(h, "texture", 1);
    host_run_to(h, play_loosely(h, &random, 0.02 * (double)(seed % 5) - 0.04));
    for (int step = 0; step < STEPS / 3; ++step) {
      host_run_to(h, host_seconds(h) + 0.6 + cq_random_unit(&random));
      steer(h, &random);
    }
    const own_notes notes = notes_between(h, 10, host_seconds(h));
    assert_true(notes.count > STEPS / 3);
    for (size_t i = 1; i < notes.count; ++i) {
      assert_true(notes.items[i].on - notes.items[i - 1].on >= host_frames(h, shortest_seconds));
    }
    host_free(h);
  }
}
int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_note_is_too_short_to_be_meant),
      cmocka_unit_test(a_change_of_chord_strikes_no_beat_of_a_melody_twice),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
