// The model is a function of the journal, however that came about and whatever it holds.

#include "memory/memory.h"

#include "consequent/base.h"
#include "memory/journal/percept.h"
#include "memory/journal/takes.h"
#include "memory/styles/style.h"
#include "support/envelope.h"
#include "tests/support/session.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
  SEEDS = 3,
  WITH_PERCEPTS = 2048, // Notes, from which a saved journal has them
  LONGEST_TAKE = 300,
};

static int below(cq_random* random, int bound)
{
  return (int)cq_random_below(random, (size_t)bound);
}

// Steps and chords; and once in `wildness` notes, each field at one of its limits.
static void improvise(cq_random* random, int wildness, cq_note* notes, size_t count)
{
  static const cq_metre metres[] = {{4, 4}, {6, 8}, {7, 8}, {2, 2}, {1, 64}, {255, 1}, {5, 3}};
  static const float tempos[] = {CQ_SLOWEST_TEMPO, 90, 140, CQ_FASTEST_TEMPO};
  cq_note note = {.tempo = CQ_DEFAULT_TEMPO, .metre = metres[0], .pitch = 60};
  for (size_t i = 0; i < count; ++i) {
    const int32_t gap =
        below(random, wildness) ? below(random, 3) * CQ_QUARTER / 2 : 1 << below(random, 30);
    const int pitch =
        below(random, wildness) ? note.pitch + below(random, 9) - 4 : 127 * below(random, 2);
    if (!below(random, wildness)) {
      note.metre = metres[cq_random_below(random, CQ_COUNT(metres))];
      note.tempo = tempos[cq_random_below(random, CQ_COUNT(tempos))];
      cq_note_set_gm_channel(
          &note, (uint8_t)(below(random, 3) ? below(random, CQ_CHANNELS) : CQ_DRUM_CHANNEL));
    }
    note.onset += gap;
    note.in_bar = (note.in_bar + gap) % cq_metre_bar(note.metre);
    note.pitch = (uint8_t)CQ_CLAMP(pitch, 0, CQ_PITCHES - 1);
    note.length = below(random, wildness) ? CQ_QUARTER / 2 : 1 << below(random, 20);
    note.deviation = (below(random, 3) - 1) * (below(random, wildness) ? 20 : CQ_LONGEST_NOTE);
    note.velocity = (uint8_t)(1 + below(random, 127));
    notes[i] = note;
  }
}

static void finish_work(cq_memory* memory)
{
  while (cq_memory_is_busy(memory) || cq_memory_is_stale(memory)) {
    assert_int_equal(
        cq_memory_is_busy(memory) ? cq_memory_step(memory) : cq_memory_rebuild(memory, 48), CQ_OK);
  }
}

static cq_bytes saved(const cq_journal* journal)
{
  cq_journal* snapshot = cq_journal_snapshot(journal, NULL, 0);
  cq_bytes bytes = {0};
  assert_int_equal(cq_journal_write(snapshot, &bytes), CQ_OK);
  cq_journal_free(snapshot);
  return bytes;
}

// All that it has learnt, motifs too.
static cq_bytes learnt(const cq_memory* memory)
{
  const cq_catalogue* motifs = cq_memory_motifs(memory);
  cq_bytes bytes = {0};
  cq_model_write(cq_memory_model(memory), 1, &bytes);
  for (const cq_theme* theme = motifs->themes; theme < motifs->themes + motifs->count; ++theme) {
    cq_put_float(&bytes, theme->salience);
    for (int i = 0; i < theme->count; ++i) {
      cq_put_unsigned(&bytes, theme->tones[i].pitch);
    }
  }
  return bytes;
}

static void assert_same_and_free(cq_bytes a, cq_bytes b)
{
  assert_true(a.size == b.size && !memcmp(a.data, b.data, a.size));
  free(a.data);
  free(b.data);
}

// Saves it with its take still open, and then ends that.
static void assert_equals_restored(cq_memory* live, size_t horizon)
{
  const cq_bytes bytes = saved(cq_memory_journal(live));
  cq_memory* restored = NULL;
  assert_int_equal(cq_memory_read(bytes.data, bytes.size, &restored), CQ_OK);
  cq_memory_set_horizon(restored, horizon);
  finish_work(restored);
  assert_int_equal(cq_memory_end_take(live), CQ_OK);
  finish_work(live);
  assert_same_and_free(bytes, saved(cq_memory_journal(live)));
  assert_same_and_free(learnt(live), learnt(restored));
  cq_memory_free(restored);
}

// Leaves the take open. A stale model is rebuilt meanwhile, a little faster than notes come.
static void play(cq_memory* memory, const cq_note* notes, size_t count, bool rolling)
{
  for (size_t i = 0; i < count; ++i) {
    const cq_played played = {.note = notes[i],
                              .song = rolling ? cq_note_start(&notes[i]) : CQ_NOWHERE};
    assert_int_equal(cq_memory_record(memory, &played), CQ_OK);
    assert_int_equal(cq_memory_rebuild(memory, 3), CQ_OK);
  }
}

// Puts the takes that were last removed in the place of one or none.
static void edit(cq_memory* memory, cq_takes* removed, cq_random* random)
{
  assert_int_equal(cq_memory_end_take(memory), CQ_OK);
  const size_t takes = cq_journal_take_count(cq_memory_journal(memory));
  const size_t first = cq_random_below(random, takes + 1);
  cq_takes edited = cq_takes_copy(cq_journal_takes(cq_memory_journal(memory)));
  cq_takes replaced = {0};
  cq_takes_append(&replaced, &edited, first, first + 1);
  cq_takes_splice(&edited, first, first + 1, removed);
  cq_memory_replace_journal(memory, cq_journal_of_takes(&edited));
  cq_takes_free(&edited);
  cq_takes_free(removed);
  *removed = replaced;
}

TEST(after_any_history_a_live_memory_equals_a_restored_one)
{
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    cq_random random = {seed << 32U};
    cq_memory* memory = cq_memory_new(cq_journal_new());
    cq_takes removed = {0};
    size_t horizon = 0;
    cq_note notes[LONGEST_TAKE];
    size_t count = 0;
    while (cq_journal_note_count(cq_memory_journal(memory)) < WITH_PERCEPTS + LONGEST_TAKE) {
      // Now and then the same again, which is a replay.
      if (!count || below(&random, 4)) {
        count = 1 + cq_random_below(&random, below(&random, 3) ? LONGEST_TAKE : 4);
        improvise(&random, below(&random, 2) ? 1000 : 10, notes, count);
      }
      const int choice = below(&random, 12);
      if (choice < 2) {
        const cq_origin origin = choice ? CQ_ORIGIN_KEPT : CQ_ORIGIN_REJECTED;
        assert_int_equal(cq_memory_add_take(memory, notes, count, origin), CQ_OK);
      } else if (choice == 2) {
        edit(memory, &removed, &random);
      } else if (choice == 3) {
        horizon = below(&random, 3) ? 1 + cq_random_below(&random, 600) : 0;
        cq_memory_set_horizon(memory, horizon);
      } else {
        assert_int_equal(cq_memory_end_take(memory), CQ_OK);
        play(memory, notes, count, choice % 2);
      }
      // Whatever comes next may find that work half done.
      for (int steps = below(&random, 6); steps && cq_memory_is_busy(memory); --steps) {
        assert_int_equal(cq_memory_step(memory), CQ_OK);
      }
      if (!below(&random, 8)) {
        assert_equals_restored(memory, horizon);
      }
    }
    assert_equals_restored(memory, horizon);
    cq_takes_free(&removed);
    cq_memory_free(memory);
  }
}

TEST(rejected_answers_do_not_push_playing_over_the_horizon)
{
  cq_note notes[100];
  improvise(&(cq_random){0}, 1000, notes, CQ_COUNT(notes));
  cq_memory* memory = cq_memory_new(cq_journal_new());
  cq_memory_set_horizon(memory, 2 * CQ_COUNT(notes));
  for (size_t played = 1; played <= 4; ++played) {
    for (int take = 0; take < 4; ++take) {
      const cq_origin origin = take ? CQ_ORIGIN_REJECTED : CQ_ORIGIN_PLAYED;
      assert_int_equal(cq_memory_add_take(memory, notes, CQ_COUNT(notes), origin), CQ_OK);
      finish_work(memory);
      assert_int_equal(cq_memory_model(memory)->notes, CQ_MIN(played, 2) * CQ_COUNT(notes));
    }
  }
  cq_memory_free(memory);
}

// A saved journal whose percepts are each valid, but drawn by lot.
static cq_bytes with_random_percepts(const cq_journal* journal, cq_random* random)
{
  static const cq_envelope envelope = {{'C', 'Q', 'J', 'N'}, 3, 1 << 20, 1, false};
  const size_t count = cq_journal_note_count(journal);
  cq_bytes bytes = saved(journal);
  cq_bytes body = {0};
  assert_int_equal(cq_envelope_open(&envelope, bytes.data, bytes.size, &body), CQ_OK);
  uint8_t* columns = body.data + body.size - CQ_PERCEPT_SIZE * count;
  cq_percept percept = {0};
  for (size_t i = 0; i < count; ++i) {
    // Mostly one byte changes, so that some voices last.
    do {
      percept.bytes[below(random, CQ_PERCEPT_SIZE)] =
          (uint8_t)(below(random, 3) ? below(random, 256) : 0);
    } while (!cq_percept_is_valid(percept));
    for (size_t byte = 0; byte < CQ_PERCEPT_SIZE; ++byte) {
      columns[byte * count + i] = percept.bytes[byte];
    }
  }
  bytes.size = 0;
  assert_int_equal(cq_envelope_seal(&envelope, &body, &bytes), CQ_OK);
  free(body.data);
  return bytes;
}

TEST(percepts_that_have_nothing_to_do_with_their_notes_still_play)
{
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    cq_random random = {seed << 32U};
    cq_journal* journal = cq_journal_new();
    while (cq_journal_note_count(journal) < WITH_PERCEPTS) {
      cq_note notes[LONGEST_TAKE];
      improvise(&random, seed % 2 ? 10 : 200, notes, LONGEST_TAKE);
      assert_int_equal(cq_journal_add_take(journal, notes, LONGEST_TAKE, CQ_ORIGIN_PLAYED), CQ_OK);
    }
    const cq_bytes bytes = with_random_percepts(journal, &random);
    session* s = session_rolling();
    session_restore(s, &bytes);
    session_set(s, CQ_CONTROL_TEXTURE, (float)(seed % 3));
    session_set(s, CQ_CONTROL_BARS, 2);
    session_send(s, (cq_event){.type = CQ_EVENT_CONTINUE, .delay = BEAT});
    session_wait_until(s, 4 * BAR);
    session_play(s, "C4 D4 E4 G4 F4 E4 D4*2", 1.0);
    session_wait_until(s, s->now + 2 * BAR);
    size_t phrases = 0;
    for (size_t i = 0; i < s->cue_count; ++i) {
      phrases += s->cues[i].count > 0;
    }
    assert_true(phrases >= 2);
    session_free(s);
    free(bytes.data);
    cq_journal_free(journal);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(after_any_history_a_live_memory_equals_a_restored_one),
      cmocka_unit_test(rejected_answers_do_not_push_playing_over_the_horizon),
      cmocka_unit_test(percepts_that_have_nothing_to_do_with_their_notes_still_play),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
