// The input is a network's file without its checksum. One that is accepted must play.

#include "consequent/ensemble.h"
#include "ensemble/arranger.h"
#include "tests/fuzz/support/fuzz.h"

#include <stdlib.h>
#include <zlib.h>

static void play(const cq_net* net, bool leads)
{
  cq_arranger* arranger = cq_arranger_new();
  REQUIRE(arranger);
  const cq_heard played = {
      .note = {.length = CQ_QUARTER, .tempo = 120, .metre = {2, 4}, .pitch = 72, .velocity = 80}};
  cq_heard line = played;
  line.note.onset = 2L * CQ_QUARTER;
  const cq_arrangement wanted = {.context = {&played, 1},
                                 .line = {&line, 1},
                                 .leads = leads,
                                 .end = 6L * CQ_QUARTER,
                                 .key = cq_key_of_mode(0, CQ_IONIAN),
                                 .allowed = 0xFFF,
                                 .lowest = 48,
                                 .highest = 84,
                                 .captured = {{&played, 1}}};
  cq_status status = cq_arrange_begin(arranger, net, &wanted);
  while (status == CQ_OK && cq_arrange_bar(arranger, &status)) {
  }
  REQUIRE(status == CQ_OK);
  const cq_passage arranged = cq_arranged_notes(arranger);
  for (size_t i = 0; i < arranged.count; ++i) {
    const cq_note* note = &arranged.notes[i].note;
    fuzz_check_note(note);
    REQUIRE(note->onset >= line.note.onset && cq_note_end(note) <= wanted.end);
    REQUIRE(note->pitch >= wanted.lowest && note->pitch <= wanted.highest);
  }
  cq_arranger_free(arranger);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  const uLong sum = crc32_z(0, data, size);
  cq_bytes bytes = {0};
  cq_put(&bytes, data, size);
  for (unsigned shift = 0; shift < 32; shift += 8) {
    cq_put(&bytes, &(uint8_t){(uint8_t)(sum >> shift)}, 1);
  }
  cq_net* net = NULL;
  if (cq_net_read(bytes.data, bytes.size, &net) == CQ_OK && !cq_net_playing_fault(net)) {
    play(net, sum % 2);
  }
  cq_net_free(net);
  free(bytes.data);
  return 0;
}
