// The first byte says what the rest is: a saved journal; its body, which is then packed and given
// its checksum; or notes, which are always a valid journal. What is accepted is exported,
// learnt and played.

#include "consequent/base.h"
#include "consequent/midi.h"
#include "memory/memory.h"
#include "tests/fuzz/support/fuzz.h"

#include <stdlib.h>
#include <string.h>

#include <zlib.h>

enum {
  SAVED,
  BODY,
  NOTES,
  FORMS
};

enum {
  MOST_LEARNT_NOTES = 64
};

static void pack(const cq_reader* body, uint8_t version, cq_bytes* saved)
{
  uLongf size = compressBound(body->left);
  uint8_t* packed = malloc(size);
  REQUIRE(packed && compress2(packed, &size, body->data, body->left, 0) == Z_OK);
  cq_put(saved, "CQJN", 4);
  cq_put_unsigned(saved, version);
  cq_put_unsigned(saved, body->left);
  cq_put(saved, packed, size);
  free(packed);
  const uLong crc = crc32_z(0, saved->data, saved->size);
  for (unsigned shift = 0; shift < 32; shift += 8) {
    cq_put(saved, &(uint8_t){(uint8_t)(crc >> shift)}, 1);
  }
}

// Mostly sixteenth notes, and otherwise a power of two up to `most`.
static int32_t take_ticks(cq_reader* input, int32_t most)
{
  const unsigned byte = fuzz_byte(input);
  const int64_t ticks = byte < 224 ? byte % 16 * (CQ_QUARTER / 4) : (int64_t)(1U << (byte - 224));
  return (int32_t)CQ_MIN(ticks, most);
}

static void write_notes(cq_reader* input, cq_bytes* saved)
{
  cq_note notes[MOST_LEARNT_NOTES];
  cq_note note = {.tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};
  size_t count = 0;
  for (; input->left && count < MOST_LEARNT_NOTES; notes[count++] = note) {
    const unsigned changes = fuzz_byte(input);
    const int32_t gap = take_ticks(input, 1 << 29);
    note.onset += gap;
    note.in_bar += gap;
    note.pitch = fuzz_byte(input) % CQ_PITCHES;
    note.length = 1 + take_ticks(input, CQ_LONGEST_NOTE - 1);
    note.deviation = changes & 1U ? take_ticks(input, CQ_LONGEST_NOTE) : 0;
    note.deviation *= changes & 2U ? -1 : 1;
    note.velocity = (uint8_t)(changes & 4U ? 1 + fuzz_byte(input) % 127 : 80);
    note.channel = changes & 8U ? fuzz_byte(input) % CQ_CHANNELS : note.channel;
    if (changes & 16U) {
      fuzz_take(input, &note.nuance, sizeof(note.nuance));
      fuzz_take(input, &note.sustain, sizeof(note.sustain));
      note.member = fuzz_byte(input);
      note.kind = fuzz_byte(input) % 2;
    }
    if (changes >= 224) {
      note.tempo = (float)(CQ_SLOWEST_TEMPO + 4 * (fuzz_byte(input) % 250));
      note.metre.count = (uint8_t)(1 + fuzz_byte(input) % UINT8_MAX);
      note.metre.unit = (uint8_t)(1 + fuzz_byte(input) % 64);
    }
    note.in_bar %= cq_metre_bar(note.metre);
  }
  cq_journal* journal = cq_journal_new();
  REQUIRE(journal && cq_journal_add_take(journal, notes, count, CQ_ORIGIN_PLAYED) == CQ_OK);
  REQUIRE(cq_journal_write(journal, saved) == CQ_OK);
  cq_journal_free(journal);
}

static void check_journal(const cq_journal* journal)
{
  for (size_t i = 0; i < cq_journal_take_count(journal); ++i) {
    const cq_take take = cq_journal_take(journal, i);
    for (size_t j = 0; j < take.count; ++j) {
      fuzz_check_note(&take.notes[j]);
    }
  }
  cq_bytes saved[2] = {{0}};
  cq_journal* again = NULL;
  REQUIRE(cq_journal_write(journal, &saved[0]) == CQ_OK);
  REQUIRE(cq_journal_read(saved[0].data, saved[0].size, &again) == CQ_OK);
  REQUIRE(cq_journal_write(again, &saved[1]) == CQ_OK);
  REQUIRE(saved[0].size == saved[1].size && !memcmp(saved[0].data, saved[1].data, saved[0].size));
  cq_journal_free(again);
  free(saved[0].data);
  free(saved[1].data);
}

static void check_export(const cq_journal* journal)
{
  cq_passages* out = cq_passages_new();
  for (size_t i = 0; i < cq_journal_take_count(journal); ++i) {
    const cq_take take = cq_journal_take(journal, i);
    cq_passages_add(out, take.notes, take.count, NULL);
  }
  const cq_bytes file = cq_passages_finish(out, "");
  cq_smf smf;
  REQUIRE(!cq_smf_open(file.data, file.size, &smf));
  REQUIRE(!smf.mended[CQ_SMF_LARGE_VALUE] && !smf.mended[CQ_SMF_LARGE_NUMBER]);
  for (size_t i = 0; i < smf.track_count; ++i) {
    bool pedalled = false;
    for (cq_smf_event event; cq_smf_next(&smf.tracks[i], &event);) {
      pedalled ^= (event.status & 0xF0U) == CQ_SMF_CONTROLLER && event.data[0] == 64;
    }
    REQUIRE(!pedalled);
  }
  free(smf.tracks);
  free(file.data);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  cq_reader input = {.data = data, .left = size};
  const unsigned choices = fuzz_byte(&input);
  const unsigned form = choices % FORMS;
  cq_bytes made = {0};
  if (form != SAVED) {
    (form == BODY ? pack(&input, choices < 128 ? 2 : 3, &made) : write_notes(&input, &made));
    input = (cq_reader){.data = made.data, .left = made.size};
  }
  cq_journal* journal = NULL;
  const cq_status status = cq_journal_read(input.data, input.left, &journal);
  free(made.data);
  REQUIRE((status == CQ_OK) == (journal != NULL) && (form != NOTES || journal));
  if (journal) {
    check_journal(journal);
  }
  if (journal && cq_journal_note_count(journal) <= MOST_LEARNT_NOTES) {
    check_export(journal);
    cq_partner* partner = cq_partner_new(fuzz_check_cue, NULL);
    cq_memory* memory = cq_memory_new(journal);
    REQUIRE(partner && memory);
    REQUIRE(cq_partner_restore(partner, (cq_restored){.memories = {memory}}) == CQ_OK);
    fuzz_play_on(partner, CQ_STYLE_NONE, choices / FORMS);
  } else {
    cq_journal_free(journal);
  }
  return 0;
}
