// No preset, save or reopening may put a played take beyond Undo.

#include "memory/memory.h"
#include "partner/memories.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
  SEEDS = 150,
  STEPS = 40, // At most one new take in each, so a set of takes fits in 64 bits
  MOST_STATES = STEPS + 1,
};

// A session or a preset.
typedef struct {
  cq_bytes journals[CQ_SLOT_COUNT];
  cq_bytes edits;
  uint64_t takes; // All that it holds, set aside or not
} session;

static cq_memories new_instance(void)
{
  cq_memories instance;
  assert_true(cq_memories_init(&instance));
  return instance;
}

static const cq_journal* journal_of(const cq_memories* instance, cq_slot slot)
{
  static cq_journal* empty;
  empty = empty ? empty : cq_journal_new();
  return instance->slots[slot] ? cq_memory_journal(instance->slots[slot]) : empty;
}

// A take is known by its velocity.
static void play(cq_memories* instance, unsigned number)
{
  cq_played played = {.song = CQ_NOWHERE};
  melody_read("C4", (cq_metre){4, 4}, &played.note, 1);
  played.note.velocity = (uint8_t)(number + 1);
  assert_int_equal(cq_memory_record(instance->slots[CQ_SLOT_MEMORY], &played), CQ_OK);
  assert_int_equal(cq_memory_end_take(instance->slots[CQ_SLOT_MEMORY]), CQ_OK);
}

static uint64_t set_of(const cq_takes* takes)
{
  uint64_t set = 0;
  for (size_t t = 0; t < takes->span_count; ++t) {
    set |= (uint64_t)1 << (takes->spans[t].take->notes->velocity - 1U);
  }
  return set;
}

static uint64_t takes_in(const cq_memories* instance, cq_slot slot)
{
  return set_of(cq_journal_takes(journal_of(instance, slot)));
}

static uint64_t takes_in_use(const cq_memories* instance)
{
  return takes_in(instance, CQ_SLOT_MEMORY) | takes_in(instance, CQ_SLOT_OWN_STYLE);
}

// What the window lists, or counts as set aside.
static uint64_t takes_shown(const cq_memories* instance)
{
  const cq_takes* aside = instance->edits->aside;
  return takes_in_use(instance) | set_of(&aside[CQ_SLOT_MEMORY]) |
         set_of(&aside[CQ_SLOT_OWN_STYLE]);
}

static session save(const cq_memories* instance)
{
  session saved = {.takes = takes_shown(instance)};
  cq_journal* journals[CQ_SLOT_COUNT];
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    journals[slot] = cq_journal_snapshot(journal_of(instance, slot), NULL, 0);
    assert_int_equal(cq_journal_write(journals[slot], &saved.journals[slot]), CQ_OK);
  }
  assert_int_equal(cq_edits_write(instance->edits, journals, &saved.edits), CQ_OK);
  cq_journal_free(journals[CQ_SLOT_MEMORY]);
  cq_journal_free(journals[CQ_SLOT_OWN_STYLE]);
  return saved;
}

static void free_state(session* saved)
{
  free(saved->journals[CQ_SLOT_MEMORY].data);
  free(saved->journals[CQ_SLOT_OWN_STYLE].data);
  free(saved->edits.data);
}

// The edits are those of `edited`, which in Carla may be left over from another state.
static void load(cq_memories* instance, const session* saved, const session* edited)
{
  cq_restored restored = {0};
  cq_journal* wanted[CQ_SLOT_COUNT];
  assert_int_equal(cq_edits_read(edited->edits.data, edited->edits.size, &restored.edits), CQ_OK);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const cq_bytes* bytes = &saved->journals[slot];
    assert_int_equal(cq_memory_read(bytes->data, bytes->size, &restored.memories[slot]), CQ_OK);
    const bool replaces = cq_restored_has_notes(&restored, slot);
    wanted[slot] = cq_journal_snapshot(replaces ? cq_memory_journal(restored.memories[slot])
                                                : journal_of(instance, slot),
                                       NULL, 0);
  }
  assert_int_equal(cq_memories_restore(instance, restored), CQ_OK);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    assert_true(cq_takes_equal(cq_journal_takes(journal_of(instance, slot)),
                               cq_journal_takes(wanted[slot])));
    cq_journal_free(wanted[slot]);
  }
}

static void reopen(cq_memories* instance)
{
  session saved = save(instance);
  cq_memories_free(instance);
  *instance = new_instance();
  load(instance, &saved, &saved);
  free_state(&saved);
}

static void undo_all(cq_memories* instance)
{
  for (int left = CQ_MOST_EDITS + 1; left; --left) {
    assert_int_equal(cq_memories_edit(instance, CQ_COMMAND_UNDO, 0, 0), CQ_OK);
  }
  assert_false(cq_edits_can_undo(instance->edits));
}

// Two instances trade presets and sessions. `owed` is what each must be able to bring back.
static void run_random_steps(cq_random* random, bool deletes)
{
  cq_memories instances[2] = {new_instance(), new_instance()};
  uint64_t owed[2] = {0};
  session states[MOST_STATES] = {save(&instances[0])};
  size_t state_count = 1;
  for (unsigned step = 0; step < STEPS; ++step) {
    const size_t n = cq_random_below(random, 4) == 0;
    cq_memories* instance = &instances[n];
    const size_t choice = cq_random_below(random, deletes ? 20 : 17);
    const session* preset = &states[cq_random_below(random, state_count)];
    if (choice < 5) {
      play(instance, step);
      owed[n] |= (uint64_t)1 << step;
    } else if (choice < 8) {
      states[state_count++] = save(instance);
    } else if (choice < 13) {
      load(instance, preset, preset);
      owed[n] |= preset->takes;
    } else if (choice == 13) {
      load(instance, preset, &states[state_count - 1]);
      owed[n] |= takes_in_use(instance);
    } else if (choice == 14) {
      reopen(instance);
    } else if (choice == 15) {
      assert_int_equal(cq_memories_edit(instance, CQ_COMMAND_MAKE_STYLE, 0, 0), CQ_OK);
    } else if (choice == 16) {
      assert_int_equal(cq_memories_edit(instance, CQ_COMMAND_UNDO, 0, 0), CQ_OK);
    } else {
      const cq_takes* takes = cq_journal_takes(journal_of(instance, CQ_SLOT_MEMORY));
      const size_t first = cq_random_below(random, takes->span_count + 1);
      cq_takes deleted = {0};
      cq_takes_append(&deleted, takes, first, first + 2);
      owed[n] &= ~set_of(&deleted);
      assert_int_equal(
          cq_memories_edit(instance, CQ_COMMAND_DELETE_TAKE, first, first + deleted.span_count),
          CQ_OK);
      cq_takes_free(&deleted);
    }
    assert_int_equal(owed[n] & ~takes_shown(instance), 0);
  }
  for (size_t n = 0; n < 2; ++n) {
    reopen(&instances[n]);
    undo_all(&instances[n]);
    assert_int_equal(owed[n] & ~takes_in_use(&instances[n]), 0);
    cq_memories_free(&instances[n]);
  }
  while (state_count) {
    free_state(&states[--state_count]);
  }
}

TEST(only_deleting_puts_a_take_beyond_undo)
{
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    run_random_steps(&(cq_random){seed << 32U}, seed % 2);
  }
}

static session preset_of(unsigned take)
{
  cq_memories other = new_instance();
  play(&other, take);
  const session preset = save(&other);
  cq_memories_free(&other);
  return preset;
}

TEST(after_any_number_of_sessions_undo_leads_back_to_just_what_was_played)
{
  cq_memories instance = new_instance();
  uint64_t played = 0;
  for (unsigned round = 0; round < 30; ++round) {
    play(&instance, round);
    played |= (uint64_t)1 << round;
    session preset = preset_of(32 + round);
    load(&instance, &preset, &preset);
    free_state(&preset);
    reopen(&instance);
  }
  for (int undo = 0; undo < CQ_MOST_EDITS; ++undo) {
    assert_int_equal(cq_memories_edit(&instance, CQ_COMMAND_UNDO, 0, 0), CQ_OK);
  }
  assert_int_equal(takes_in(&instance, CQ_SLOT_MEMORY), played);
  assert_int_equal(cq_memories_edit(&instance, CQ_COMMAND_FORGET_SET_ASIDE, 0, 0), CQ_OK);
  reopen(&instance);
  assert_int_equal(takes_shown(&instance), played);
  cq_memories_free(&instance);
}

TEST(a_preset_that_is_loaded_again_and_again_is_set_aside_once)
{
  cq_memories instance = new_instance();
  session preset = preset_of(40);
  session last = preset_of(41);
  for (unsigned round = 0; round < 20; ++round) {
    load(&instance, &preset, &preset);
    play(&instance, round);
  }
  load(&instance, &last, &last);
  assert_int_equal(instance.edits->aside[CQ_SLOT_MEMORY].note_count, 21);
  free_state(&preset);
  free_state(&last);
  cq_memories_free(&instance);
}

TEST(trained_styles_can_be_undone_but_do_not_swell_the_session)
{
  cq_memories instance = new_instance();
  play(&instance, 0);
  assert_int_equal(cq_memories_edit(&instance, CQ_COMMAND_MAKE_STYLE, 0, 0), CQ_OK);
  for (unsigned style = 10; style < 13; ++style) {
    play(&instance, style - 9);
    session preset = preset_of(style);
    const cq_bytes* bytes = &preset.journals[CQ_SLOT_MEMORY];
    cq_restored restored = {.trained = true};
    cq_memory_read(bytes->data, bytes->size, &restored.memories[CQ_SLOT_OWN_STYLE]);
    assert_int_equal(cq_memories_restore(&instance, restored), CQ_OK);
    free_state(&preset);
  }
  assert_int_equal(cq_memories_edit(&instance, CQ_COMMAND_UNDO, 0, 0), CQ_OK);
  assert_int_equal(takes_in(&instance, CQ_SLOT_OWN_STYLE), 1U << 11U);
  reopen(&instance);
  assert_int_equal(set_of(&instance.edits->aside[CQ_SLOT_OWN_STYLE]), 1);
  undo_all(&instance);
  assert_int_equal(takes_in(&instance, CQ_SLOT_OWN_STYLE), 1);
  cq_memories_free(&instance);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_deleting_puts_a_take_beyond_undo),
      cmocka_unit_test(after_any_number_of_sessions_undo_leads_back_to_just_what_was_played),
      cmocka_unit_test(a_preset_that_is_loaded_again_and_again_is_set_aside_once),
      cmocka_unit_test(trained_styles_can_be_undone_but_do_not_swell_the_session),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
