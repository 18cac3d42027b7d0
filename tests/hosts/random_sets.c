// Whatever the musician presses, and whenever the transport moves, an export equals playback.

#include "consequent/base.h"
#include "consequent/event.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

enum {
  SETS = 5,
  STEPS = 40
};

static void act(host* h, cq_random* random)
{
  static const char* const commands[] = {"next",    "previous", "new-pitches", "new-rhythm",
                                         "again",   "again 2",  "again -1",    "keep",
                                         "keep -1", "reject",   "trigger",     "interrupt"};
  static const char* const melodies[] = {"G4 A4 B4 D5", "C1+E1+G1", "D1+F1+A1"};
  static const struct {
    const char* symbol;
    float value;
  } settings[] = {{"hold", 0},    {"hold", 1}, {"hold", 1},     {"lowest", 0},
                  {"lowest", 70}, {"seed", 3}, {"generate", 0}, {"generate", 1}};
  const double now = host_seconds(h);
  const size_t choice = cq_random_below(random, 10);
  if (choice < 3) {
    host_set_text(h, now, CQ_COMMAND_URI, PICK(random, commands));
  } else if (choice < 5) {
    host_melody(h, now, PICK(random, melodies));
  } else if (choice < 8) {
    const size_t i = cq_random_below(random, CQ_COUNT(settings));
    host_set(h, settings[i].symbol, settings[i].value);
  } else {
    host_roll(h, 0);
    if (choice == 8) {
      host_locate(h, (double)cq_random_below(random, 16));
    }
    host_run_to(h, now + 0.1 * (double)(1 + cq_random_below(random, 8)));
    host_roll(h, 1);
  }
}

static own_notes play_set(uint64_t seed, host_options options)
{
  static const float modes[] = {CQ_MODE_ANSWER, CQ_MODE_CONTINUE, CQ_MODE_CONTINUE, CQ_MODE_TRADE};
  static const float bars[] = {0, 9, 12, 20, 32};
  cq_random random = {cq_mix(0, seed)};
  host* h = host_new(options);
  transport_set_tempo(&h->transport, 300);
  host_set(h, "mode", modes[seed % CQ_COUNT(modes)]);
  host_set(h, "bars", PICK(&random, bars));
  host_set(h, "split", 40);
  host_roll(h, 1);
  host_run_to(h, host_melody(h, 0, TUNE) + 1);
  for (int step = 0; step < STEPS; ++step) {
    act(h, &random);
    host_run_to(h, host_seconds(h) + 0.01 + 0.1 * (double)cq_random_below(&random, 40));
  }
  host_set(h, "generate", 0);
  host_run_to(h, host_seconds(h) + 2);
  assert_int_equal(notes_sounding(h), 0);
  const own_notes notes = notes_all(h);
  host_free(h);
  return notes;
}

TEST(an_export_equals_playback)
{
  for (uint64_t seed = 0; seed < SETS; ++seed) {
    const own_notes live = play_set(seed, (host_options){.kind = HOST_SPARE, .block = 1024});
    const own_notes exported =
        play_set(seed, (host_options){.kind = HOST_SPARE, .block = 333, .exporting = true});
    notes_assert_equal(&live, &exported);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_export_equals_playback),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
