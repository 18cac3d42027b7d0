#include "consequent/base.h"
#include "tests/support/composing.h"
#include "tests/support/hearing.h"
#include "tests/support/test.h"

enum {
  CASES = 100
};

static const cq_metre common = {4, 4};

static int between(cq_random* random, int low, int high)
{
  return low + (int)cq_random_below(random, (size_t)(high - low) + 1);
}

static bool one_in(cq_random* random, size_t odds)
{
  return !cq_random_below(random, odds);
}

static cq_metre any_metre(cq_random* random)
{
  const int count = between(random, 1, one_in(random, 8) ? UINT8_MAX : 12);
  return (cq_metre){(uint8_t)count, (uint8_t)(one_in(random, 8) ? between(random, 1, 64)
                                                                : 1 << between(random, 1, 4))};
}

static void play_anything(lesson* l, cq_random* random)
{
  const int unit = (int[]){40, 192, 240, 320, 480, 960}[between(random, 0, 5)];
  const int low = one_in(random, 3) ? between(random, 0, 127) : 50;
  const int high = between(random, low, one_in(random, 3) ? 127 : CQ_MIN(low + 20, 127));
  const int channel = between(random, 7, 10);
  const bool chords = one_in(random, 2);
  const bool band = one_in(random, 4);
  cq_metre metre = one_in(random, 4) ? any_metre(random) : l->request.metre;
  cq_ticks onset = 0;
  int pitch = 0;
  l->count = (size_t)between(random, 1, one_in(random, 8) ? 600 : 30);
  for (size_t i = 0; i < l->count; ++i) {
    if (chords && i && pitch < high && one_in(random, 2)) {
      pitch = between(random, pitch + 1, high);
    } else {
      onset += (cq_ticks)unit * between(random, 1, one_in(random, 20) ? 400 : 3);
      pitch = between(random, low, high);
      metre = one_in(random, 100) ? any_metre(random) : metre;
    }
    l->played[i] = (cq_note){onset,
                             between(random, -unit / 3, unit / 3),
                             between(random, 1, one_in(random, 20) ? CQ_LONGEST_NOTE : 2 * unit),
                             (int32_t)(onset % cq_metre_bar(metre)),
                             CQ_DEFAULT_TEMPO,
                             metre,
                             (uint8_t)(band ? between(random, 8, 10) : channel),
                             (uint8_t)pitch,
                             (uint8_t)between(random, 1, 127),
                             CQ_NOTE_PITCHED,
                             0,
                             0,
                             {0}};
    cq_note_set_gm_channel(&l->played[i], l->played[i].channel);
  }
  lesson_hear(l);
  for (size_t i = one_in(random, 3) ? cq_random_below(random, l->count) : l->count; i < l->count;
       ++i) {
    l->context[i].own = true;
  }
}

static cq_steering any_steering(cq_random* random)
{
  cq_steering steering = {(float)between(random, -2, 2) / 2, (float)between(random, -2, 2) / 2,
                          (float)between(random, -2, 2) / 2,
                          .pitch_link = (cq_pitch_link)between(random, 0, 3),
                          .rhythm_link = (cq_rhythm_link)between(random, 0, 2)};
  steering.changes = (cq_changes)between(random, 0, 2);
  if (one_in(random, 2)) {
    steering.lowest = (uint8_t)between(random, 0, 127);
    steering.headroom = (uint8_t)between(random, 0, 127);
  }
  if (one_in(random, 2)) {
    steering.key =
        cq_key_of_mode((uint8_t)between(random, 0, 11), (cq_church_mode)between(random, 0, 6));
    steering.chord = cq_chord_of_keys((unsigned)between(random, 0, 0xFFF), between(random, 0, 127));
  }
  for (int i = one_in(random, 3) ? 0 : CQ_GESTURE_POINTS; i < CQ_GESTURE_POINTS; ++i) {
    steering.gesture.pitches[i] = (uint8_t)between(random, 0, 127);
  }
  return steering;
}

static void ask_anything(cq_request* request, cq_random* random)
{
  const int bar = cq_metre_bar(request->metre);
  const int beat = cq_metre_beat(request->metre);
  request->start += one_in(random, 6) ? between(random, 0, 3 * bar) : beat * between(random, 0, 8);
  request->in_bar = (int32_t)(request->start % bar);
  request->latest_entry = request->start + (one_in(random, 2) ? 0 : between(random, 0, bar));
  request->length = one_in(random, 2)   ? 0
                    : one_in(random, 2) ? bar * between(random, 1, 8)
                                        : between(random, 1, one_in(random, 2) ? beat : 9 * bar);
  request->purpose = (cq_purpose)between(random, 0, 1);
  request->ending = (cq_ending)between(random, 0, 2);
  request->texture = (cq_texture)between(random, 0, 2);
  request->tempo = (float)between(random, CQ_SLOWEST_TEMPO, CQ_FASTEST_TEMPO);
  request->ritard = (float)between(random, 0, 2) / 2;
  if (one_in(random, 2)) {
    request->steering = any_steering(random);
  }
}

// Takes the later notes for music that is known to come, or for other parts, and types a chord.
static void know_anything(lesson* l, cq_chord_span* typed, cq_random* random)
{
  cq_request* request = &l->request;
  const size_t kept = cq_random_below(random, l->count);
  const cq_note* first = &l->context[kept].note;
  const cq_ticks bar = cq_metre_bar(request->metre);
  const cq_ticks start = first->onset - CQ_QUARTER * (cq_ticks)between(random, 0, 16);
  request->context_count = kept;
  while (request->context_count && l->context[request->context_count - 1].note.onset >= start) {
    --request->context_count;
  }
  request->latest_entry = request->start = CQ_MAX(start, 0);
  request->in_bar = (int32_t)(request->start % bar);
  request->varies = one_in(random, 2);
  request->ahead = request->others = l->context + kept;
  request->ahead_count = l->count - kept;
  request->others_count = one_in(random, 3) ? l->count - kept : 0;
  *typed = (cq_chord_span){
      start + between(random, -9999, 9999), start + between(random, 0, 99999),
      cq_chord_of(between(random, 0, 11), (cq_quality)between(random, 0, CQ_QUALITIES - 1))};
  request->chords = typed;
  request->chord_count = one_in(random, 2);
}

TEST(any_request_gives_valid_phrases_and_revisions)
{
  static cq_alternatives alternatives;
  lesson* l = lesson_new("", common);
  cq_model* memory = cq_model_new();
  for (uint64_t seed = 0; seed < CASES; ++seed) {
    cq_random random = {cq_mix(seed, 0)};
    l->request.metre = any_metre(&random);
    play_anything(l, &random);
    ask_anything(&l->request, &random);
    if (seed % 10 == 0) {
      cq_model_free(memory);
      memory = cq_model_new();
      learn_piece(memory, l->context, l->count);
    }
    l->request.layers.memory = memory;
    l->request.context_count = one_in(&random, 10) ? 0 : l->count;
    l->request.seed = seed;
    cq_chord_span typed;
    if (one_in(&random, 3)) {
      know_anything(l, &typed, &random);
    }
    assert_int_equal(cq_compose_alternatives(l->composer, &l->request, &alternatives), CQ_OK);
    for (size_t i = 0; i < alternatives.count; ++i) {
      assert_valid_phrase(&l->request, &alternatives.phrases[i]);
      assert_int_equal(alternatives.phrases[i].end, alternatives.phrases[0].end);
    }
    const cq_phrase* original = alternatives.phrases;
    const cq_ticks from =
        l->request.start + between(&random, -100, (int)(original->end - l->request.start));
    assert_int_equal(
        cq_revise(l->composer, &l->request, original, (cq_revision)(seed % 3), from, &l->phrase),
        CQ_OK);
    assert_valid_phrase(&l->request, &l->phrase);
    assert_int_equal(l->phrase.end, original->end);
  }
  cq_model_free(memory);
  lesson_free(l);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_request_gives_valid_phrases_and_revisions),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
