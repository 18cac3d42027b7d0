// The player's motifs, through the whole plugin.

#include "consequent/base.h"
#include "consequent/music.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

#define MOTIF "C4 E4/2 D4/2 G4 F4/2 A4/2 | D4 B3/2 F4/2 E4*2"

static own_notes third_answer(const char* melody, float development, int seed)
{
  host* h = host_new((host_options){.block = 1024});
  host_set(h, "development", development);
  host_set(h, "seed", (float)seed);
  host_roll(h, 1);
  host_melody(h, 0, MOTIF);
  host_melody(h, 20, MOTIF);
  host_run_to(h, host_melody(h, 40, melody) + 8);
  const own_notes notes = notes_between(h, 40, 60);
  host_free(h);
  return notes;
}

TEST(an_inverted_opening_is_completed_at_the_default_settings)
{
  static const uint8_t rest[] = {62, 59, 65, 69, 62, 64};
  const own_notes notes = third_answer("G4 E4/2 F4/2 C4", 0, 0);
  assert_true(notes.count >= CQ_COUNT(rest));
  for (size_t i = 0; i < CQ_COUNT(rest); ++i) {
    assert_int_equal(notes.items[i].pitch, rest[i]);
  }
}

// Whether the first notes move by the motif's thirds, seconds and fourths, in either order.
static bool takes_up_the_motif(const own_notes* notes)
{
  static const int steps[] = {2, -1, 3, -1, 2, -4, -2, 4, -1};
  const cq_key key = cq_key_of_mode(0, CQ_IONIAN);
  bool upright = notes->count > CQ_COUNT(steps);
  bool inverted = upright;
  bool backwards = upright;
  for (size_t i = 0; i < CQ_COUNT(steps) && i + 1 < notes->count; ++i) {
    const int step =
        cq_key_step(key, notes->items[i + 1].pitch) - cq_key_step(key, notes->items[i].pitch);
    upright = upright && step == steps[i];
    inverted = inverted && step == -steps[i];
    backwards = backwards && step == -steps[CQ_COUNT(steps) - 1 - i];
  }
  return upright || inverted || backwards;
}

TEST(development_brings_back_the_main_motif_after_other_music)
{
  for (int seed = 0; seed < 3; ++seed) {
    const own_notes plain = third_answer("G4*2 G4 A4 | C5*3 B4", 0, seed);
    const own_notes developed = third_answer("G4*2 G4 A4 | C5*3 B4", 1, seed);
    assert_false(takes_up_the_motif(&plain));
    assert_true(takes_up_the_motif(&developed));
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_inverted_opening_is_completed_at_the_default_settings),
      cmocka_unit_test(development_brings_back_the_main_motif_after_other_music),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
