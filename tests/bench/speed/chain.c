// The floor: a plain Markov chain of order 5 on pitches. It hears no voices, rhythm or endings.

#include "consequent/base.h"
#include "tests/bench/speed/speed.h"
#include "tests/support/footprint.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum {
  ORDER = 5,
  PHRASES = 1000,
  PHRASE_LENGTH = 32,
};

// The notes that have followed one context are a list, from the latest back.
typedef struct {
  uint64_t context;
  uint32_t latest;
  uint32_t count;
} state;

typedef struct {
  uint32_t earlier;
  uint8_t pitch;
} follower;

typedef struct {
  state* states;
  follower* followers;
  size_t size; // Of `states`
} chain;

static uint64_t after(uint64_t context, uint8_t pitch)
{
  return (context << 8U | (pitch + 1U)) & (((uint64_t)1 << (8U * ORDER)) - 1);
}

static state* find(const chain* c, uint64_t context)
{
  size_t slot = cq_mix(0, context) % c->size;
  while (c->states[slot].count && c->states[slot].context != context) {
    slot = (slot + 1) % c->size;
  }
  return &c->states[slot];
}

static void learn(chain* c, const cq_journal* journal)
{
  uint32_t number = 0;
  for (size_t t = 0; t < cq_journal_take_count(journal); ++t) {
    const cq_take take = cq_journal_take(journal, t);
    uint64_t context = 0;
    for (size_t i = 0; i < take.count; ++i, ++number) {
      state* known = find(c, context);
      c->followers[number] = (follower){known->latest, take.notes[i].pitch};
      *known = (state){context, number, known->count + 1};
      context = after(context, take.notes[i].pitch);
    }
  }
}

// Where a take ended, it starts again. Returns the last context.
static uint64_t walk(const chain* c, cq_random* random)
{
  uint64_t context = 0;
  for (int n = 0; n < PHRASE_LENGTH; ++n) {
    const state* known = find(c, context);
    known = known->count ? known : find(c, 0);
    const follower* next = &c->followers[known->latest];
    for (size_t back = known->count > 1 ? cq_random_below(random, known->count) : 0; back; --back) {
      next = &c->followers[next->earlier];
    }
    context = after(known->context, next->pitch);
  }
  return context;
}

void measure_chain(const cq_journal* journal, double figures[FIGURES])
{
  const size_t notes = cq_journal_note_count(journal);
  const double before = allocated_bytes();
  double start = cpu_ms();
  chain c = {calloc(2 * notes, sizeof(state)), calloc(notes, sizeof(follower)), 2 * notes};
  if (!c.states || !c.followers) {
    abort();
  }
  learn(&c, journal);
  figures[CHAIN_RATE] = 1000 * (double)notes / (cpu_ms() - start);
  figures[CHAIN_BYTES] = (allocated_bytes() - before) / (double)notes;

  cq_random random = {1};
  start = cpu_ms();
  for (int n = 0; n < PHRASES; ++n) {
    assert_true(walk(&c, &random));
  }
  figures[CHAIN_PHRASE_MS] = (cpu_ms() - start) / PHRASES;
  free(c.states);
  free(c.followers);
}
