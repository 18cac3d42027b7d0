// What a session saves beside its journals. The input is saved chosen chords, and then changes to
// the body of a real chunk of set-aside takes. What is accepted is undone, played and saved again.

#include "memory/memory.h"
#include "support/envelope.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/support/whole_event.h"

#include <stdlib.h>

enum {
  PRESETS = 4,
  TAKE_NOTES = 3,
};

typedef struct {
  cq_bytes journals[CQ_SLOT_COUNT];
  cq_bytes set_aside;
} session;

static const cq_envelope set_aside_envelope = {
    .mark = {'C', 'Q', 'S', 'A'}, .version = 1, .largest_body = 1 << 16};

static cq_memory* short_memory(int first_pitch)
{
  cq_note notes[TAKE_NOTES];
  for (int i = 0; i < TAKE_NOTES; ++i) {
    notes[i] = (cq_note){.onset = (cq_ticks)i * CQ_QUARTER,
                         .in_bar = i * CQ_QUARTER,
                         .length = CQ_QUARTER,
                         .tempo = CQ_DEFAULT_TEMPO,
                         .metre = {4, 4},
                         .pitch = (uint8_t)(first_pitch + 2 * i),
                         .velocity = 80};
  }
  cq_journal* journal = cq_journal_new();
  REQUIRE(journal && cq_journal_add_take(journal, notes, TAKE_NOTES, CQ_ORIGIN_PLAYED) == CQ_OK);
  return cq_memory_new(journal);
}

static session save(cq_partner* partner)
{
  session saved = {0};
  cq_journal* journals[CQ_SLOT_COUNT];
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    journals[slot] = cq_partner_snapshot(partner, slot);
    REQUIRE(journals[slot] && cq_journal_write(journals[slot], &saved.journals[slot]) == CQ_OK);
  }
  cq_edits* edits = cq_partner_snapshot_edits(partner);
  REQUIRE(edits && cq_edits_write(edits, journals, &saved.set_aside) == CQ_OK);
  cq_edits_free(edits);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_journal_free(journals[slot]);
  }
  return saved;
}

// Frees the bytes. Returns whether the set-aside takes were accepted.
static bool restore(cq_partner* partner, session saved)
{
  cq_restored restored = {0};
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const cq_bytes* bytes = &saved.journals[slot];
    REQUIRE(cq_memory_read(bytes->data, bytes->size, &restored.memories[slot]) == CQ_OK);
    free(bytes->data);
  }
  const cq_status status =
      cq_edits_read(saved.set_aside.data, saved.set_aside.size, &restored.edits);
  free(saved.set_aside.data);
  REQUIRE((status == CQ_OK) == (restored.edits != NULL));
  REQUIRE(cq_partner_restore(partner, restored) == CQ_OK);
  return status == CQ_OK;
}

static void give_command(cq_partner* partner, cq_command_id command)
{
  partner_hear(partner, &(cq_event){.type = CQ_EVENT_COMMAND, .command = {command, 0}});
}

static session session_after_presets(void)
{
  cq_partner* partner = cq_partner_new(fuzz_check_cue, NULL);
  REQUIRE(partner);
  for (int i = 0; i < PRESETS; ++i) {
    REQUIRE(cq_partner_restore(partner, (cq_restored){.memories = {short_memory(60 + i)}}) ==
            CQ_OK);
    give_command(partner, CQ_COMMAND_MAKE_STYLE);
  }
  const session saved = save(partner);
  cq_partner_free(partner);
  return saved;
}

// Each pair of input bytes is a place and a value. The last quarter of the places count from the
// end, since the lists of takes come after a journal.
static void change_body(cq_reader* input, cq_bytes* chunk)
{
  cq_bytes body = {0};
  REQUIRE(cq_envelope_open(&set_aside_envelope, chunk->data, chunk->size, &body) == CQ_OK);
  while (input->left) {
    const size_t place = fuzz_byte(input);
    const size_t index = place < 192 ? place : body.size - 1 - (place - 192) % body.size;
    body.data[index % body.size] = fuzz_byte(input);
  }
  chunk->size = 0;
  REQUIRE(cq_envelope_seal(&set_aside_envelope, &body, chunk) == CQ_OK);
  free(body.data);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  cq_reader input = {.data = data, .left = size};
  const unsigned choices = fuzz_byte(&input);
  uint8_t chords[UINT8_MAX];
  const size_t chord_bytes = fuzz_byte(&input);
  fuzz_take(&input, chords, chord_bytes);
  const bool changed = input.left > 0;
  session saved = session_after_presets();
  change_body(&input, &saved.set_aside);

  cq_partner* partner = cq_partner_new(fuzz_check_cue, NULL);
  cq_partner* reopened = cq_partner_new(fuzz_check_cue, NULL);
  REQUIRE(partner && reopened);
  REQUIRE(restore(partner, saved) || changed);
  for (unsigned undos = choices >> 5U; undos; --undos) {
    give_command(partner, CQ_COMMAND_UNDO);
  }
  REQUIRE(restore(reopened, save(partner)));
  cq_partner_free(partner);
  cq_partner_read_chords(reopened, chords, chord_bytes);
  fuzz_play_on(reopened, CQ_STYLE_OWN, choices);
  return 0;
}
