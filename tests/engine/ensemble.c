// The Ensemble texture, through the composer and with the shipped network.

#include "production/accompaniment/ensemble.h"
#include "consequent/base.h"
#include "ensemble/network.h"
#include "tests/support/composing.h"
#include "tests/support/ensemble_marks.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

static cq_net* shipped;
static cq_ensemble ensemble;

static int load(void** state)
{
  (void)state;
  return cq_net_read_shipped(&shipped) != CQ_OK;
}

static int unload(void** state)
{
  (void)state;
  cq_arranger_free(ensemble.arranger);
  cq_net_free(shipped);
  return 0;
}

static void ask_ensemble(lesson* l, bool leads)
{
  ensemble.net = shipped;
  ensemble.leads = leads;
  ensemble.variation = 0.4F;
  l->request.texture = CQ_TEXTURE_ENSEMBLE;
  l->request.ensemble = &ensemble;
}

static lesson* hymn(bool leads)
{
  static const char* const parts[] = {"G4 B4 A4 G4 | C5 B4 A4 A4 | B4 D5 C5 B4 | A4 G4 F#4*2",
                                      "D4 D4 D4 E4 | E4 D4 E4 F#4 | G4 F#4 G4 G4 | E4 E4 D4*2",
                                      "B3 G3 F#3 B3 | G3 G3 C4 D4 | D4 A3 G3 D4 | C4 A3 A3*2",
                                      "G2 G3 D3 E3 | C3 G2 A2 D3 | G3 D3 E3 G3 | C3 C#3 D3*2"};
  lesson* l = lesson_new(parts[0], (cq_metre){4, 4});
  for (uint8_t i = 1; i < 4; ++i) {
    lesson_add(l, parts[i], i);
  }
  l->request.ending = CQ_ENDING_CLOSED;
  ask_ensemble(l, leads);
  return l;
}

static size_t channel_notes(const cq_phrase* phrase, uint8_t channel, cq_heard* notes)
{
  size_t count = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    notes[count] = phrase->notes[i];
    count += phrase->notes[i].note.channel == channel;
  }
  return count;
}

TEST(a_hymn_goes_on_in_four_parts_in_key_and_closes_on_its_tonic)
{
  for (int leads = 0; leads < 2; ++leads) {
    lesson* l = hymn(leads);
    l->request.length = 32L * CQ_QUARTER;
    cq_part_writing sums = {0};
    for (uint64_t seed = 0; seed < 8; ++seed) {
      const cq_phrase* phrase = lesson_compose(l, seed);
      cq_note notes[CQ_MOST_PHRASE_NOTES];
      int last[4] = {0};
      for (size_t i = 0; i < phrase->count; ++i) {
        notes[i] = phrase->notes[i].note;
        assert_in_range(notes[i].channel, 0, 3);
        last[notes[i].channel] = notes[i].pitch % 12;
      }
      cq_judge_parts(notes, phrase->count, cq_key_of_mode(7, CQ_IONIAN), l->request.start,
                     phrase->end, CQ_QUARTER, &sums);
      assert_int_equal(last[3], 7);
      assert_true(
          shared_notes(l->context, l->count, phrase->notes, phrase->count, l->request.start) < 0.6);
    }
    assert_true(sums.full_beats > 0.95 * sums.beats);
    assert_true(sums.in_range >= sums.notes);
    assert_true(sums.in_key > 0.88 * sums.notes);
    assert_true(sums.consonant > 0.85 * sums.pairs);
    lesson_free(l);
  }
}

TEST(the_top_part_is_the_composers_melody_only_while_that_leads)
{
  static cq_heard top[CQ_MOST_PHRASE_NOTES];
  static cq_phrase melody;
  lesson* l = lesson_new(QUESTION, (cq_metre){4, 4});
  melody = *lesson_compose(l, 1);
  for (int leads = 0; leads < 2; ++leads) {
    ask_ensemble(l, leads);
    const size_t count = channel_notes(lesson_compose(l, 1), 0, top);
    const double shared = shared_notes(melody.notes, melody.count, top, count, 0);
    assert_true(leads ? shared >= 1.0 : shared < 0.5);
    assert_true(channel_notes(&l->phrase, 3, top) >= 4);
  }
  lesson_free(l);
}

TEST(alternatives_differ_and_the_seed_alone_decides_them)
{
  static cq_alternatives found[2];
  lesson* l = hymn(false);
  for (size_t i = 0; i < 2; ++i) {
    lesson_compose(l, 10 + i);
    l->request.seed = 3;
    assert_int_equal(cq_compose_alternatives(l->composer, &l->request, &found[i]), CQ_OK);
  }
  assert_true(found->count > 1);
  for (size_t i = 0; i < found->count; ++i) {
    const cq_phrase* one = &found[0].phrases[i];
    const cq_phrase* again = &found[1].phrases[i];
    const cq_phrase* next = &found[0].phrases[(i + 1) % found->count];
    assert_true(shared_notes(one->notes, one->count, again->notes, again->count, 0) >= 1.0);
    assert_true(shared_notes(one->notes, one->count, next->notes, next->count, 0) < 0.7);
  }
  lesson_free(l);
}

TEST(new_pitches_keep_every_parts_rhythm_and_what_has_sounded)
{
  static cq_phrase revised;
  static cq_heard parts[2][CQ_MOST_PHRASE_NOTES];
  for (int leads = 0; leads < 2; ++leads) {
    lesson* l = hymn(leads);
    const cq_phrase* original = lesson_compose(l, 2);
    const cq_ticks from = l->request.start + 5L * CQ_QUARTER;
    assert_int_equal(
        cq_revise(l->composer, &l->request, original, CQ_REVISE_PITCHES, from, &revised), CQ_OK);
    assert_valid_phrase(&l->request, &revised);
    size_t changed = 0;
    for (uint8_t channel = (uint8_t)leads; channel < 4; ++channel) {
      const size_t count = channel_notes(original, channel, parts[0]);
      assert_int_equal(channel_notes(&revised, channel, parts[1]), count);
      for (size_t i = 0; i < count; ++i) {
        assert_int_equal(parts[0][i].note.onset, parts[1][i].note.onset);
        assert_true(parts[0][i].note.onset >= from ||
                    parts[0][i].note.pitch == parts[1][i].note.pitch);
        changed += parts[0][i].note.pitch != parts[1][i].note.pitch;
      }
    }
    assert_true(changed >= 6);
    lesson_free(l);
  }
}

// Odd metres, entries and ranges, playing on up to twelve channels, and a network that knows
// nothing.
TEST(any_request_gives_a_valid_phrase_within_its_range_and_scale)
{
  static const cq_metre metres[] = {{7, 8},  {5, 4},   {12, 8}, {1, 16},
                                    {15, 2}, {33, 64}, {6, 4},  {3, 3}};
  static cq_phrase revised;
  cq_net* ignorant = cq_net_new(&(cq_net_shape){{1, 4}, {0, 0}, {2, 8}, 2, 0, CQ_NET_GRU}, 1);
  cq_random random = {11};
  for (size_t trial = 0; trial < 48; ++trial) {
    const cq_metre metre = metres[trial % CQ_COUNT(metres)];
    lesson* l = lesson_new(trial % 3 ? "C5 E5/3 F5/3 G5/3 E5 D5/4 C5/4 D5/2 G4*3" : "C1", metre);
    for (size_t channel = cq_random_below(&random, 4) * 4; channel; --channel) {
      lesson_add(l, channel % 2 ? "C3*2 G2/2 G3/2 B2*4" : "E4/2 G4/2 E4/2 G4/2 F4",
                 (uint8_t)channel);
    }
    ask_ensemble(l, cq_random_below(&random, 2));
    ensemble.net = trial % 5 ? ignorant : shipped;
    cq_request* request = &l->request;
    request->purpose = CQ_PURPOSE_CONTINUE;
    request->in_bar =
        (int32_t)cq_random_below(&random, 3) * cq_metre_beat(metre) % cq_metre_bar(metre);
    request->latest_entry = request->start += request->in_bar;
    request->steering.lowest = (uint8_t)cq_random_below(&random, 116);
    request->steering.headroom = (uint8_t)cq_random_below(&random, 117U - request->steering.lowest);
    request->steering.key = cq_key_of_mode((uint8_t)(trial % 12), CQ_DORIAN);
    const cq_phrase* phrase = lesson_compose(l, trial);
    const cq_ticks middle = (request->start + phrase->end) / 2;
    assert_int_equal(
        cq_revise(l->composer, request, phrase, (cq_revision)(trial / 8 % 3), middle, &revised),
        CQ_OK);
    assert_valid_phrase(request, &revised);
    assert_true(phrase->count >= 2);
    for (const cq_heard* heard = revised.notes; heard < revised.notes + revised.count; ++heard) {
      const int pitch = heard->note.pitch;
      assert_true(cq_note_is_drum(&heard->note) || (pitch >= request->steering.lowest &&
                                                    pitch <= cq_highest_pitch(&request->steering) &&
                                                    cq_key_holds(request->steering.key, pitch)));
    }
    lesson_free(l);
  }
  cq_net_free(ignorant);
}

// A file may hold any weights, and these outweigh any cost or overflow.
TEST(a_wild_network_still_plays_only_the_parts_that_are_free)
{
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const uint32_t traits = CQ_NET_LEAKY | (seed % 2 ? CQ_NET_GRU | CQ_NET_BATCH_NORM : 0);
    cq_net* wild = cq_net_new(&(cq_net_shape){{1, 4}, {1, 4}, {1, 32}, 8, 32, traits}, seed);
    for (size_t i = 0; i < wild->learnt; ++i) {
      wild->weights[i] = wild->weights[i] < 0.0F ? -6e4F : 6e4F;
    }
    lesson* l = hymn(true);
    ensemble.net = wild;
    const cq_phrase* phrase = lesson_compose(l, seed);
    const cq_note* last[CQ_CHANNELS] = {NULL};
    for (const cq_heard* heard = phrase->notes; heard < phrase->notes + phrase->count; ++heard) {
      const cq_note* note = &heard->note;
      assert_in_range(note->channel, 0, 3);
      assert_true(!last[note->channel] || last[note->channel]->onset < note->onset);
      assert_int_equal(note->onset % (CQ_QUARTER / 4), 0);
      last[note->channel] = note;
    }
    assert_true(last[0] && last[3]);
    lesson_free(l);
    cq_net_free(wild);
  }
}

TEST(density_thins_and_thickens_the_networks_parts)
{
  size_t counts[2] = {0, 0};
  lesson* l = hymn(false);
  for (uint64_t seed = 0; seed < 8; ++seed) {
    l->request.steering.density = seed % 2 ? 1.0F : -1.0F;
    counts[seed % 2] += lesson_compose(l, seed)->count;
  }
  print_message("%zu and %zu notes\n", counts[0], counts[1]);
  assert_true(2 * counts[1] > 3 * counts[0]);
  lesson_free(l);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_hymn_goes_on_in_four_parts_in_key_and_closes_on_its_tonic),
      cmocka_unit_test(the_top_part_is_the_composers_melody_only_while_that_leads),
      cmocka_unit_test(alternatives_differ_and_the_seed_alone_decides_them),
      cmocka_unit_test(new_pitches_keep_every_parts_rhythm_and_what_has_sounded),
      cmocka_unit_test(any_request_gives_a_valid_phrase_within_its_range_and_scale),
      cmocka_unit_test(a_wild_network_still_plays_only_the_parts_that_are_free),
      cmocka_unit_test(density_thins_and_thickens_the_networks_parts),
  };
  return cmocka_run_group_tests(tests, load, unload);
}
