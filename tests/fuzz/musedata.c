// The input is a MuseData file.

#include "analysis/musedata.h"
#include "tests/fuzz/support/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  cq_bytes bytes = {0};
  cq_put(&bytes, data, size);
  cq_musedata piece = {0};
  if (cq_is_musedata(&bytes) && !cq_musedata_parse(&bytes, &piece)) {
    for (size_t i = 0; i < piece.count; ++i) {
      const cq_musedata_note* note = &piece.notes[i];
      REQUIRE(note->written.onset >= 0 && note->written.length > 0);
      REQUIRE(note->written.pitch < CQ_PITCHES && note->written.voice < CQ_MOST_VOICES);
      REQUIRE(note->in_bar >= 0 && note->in_bar < cq_metre_bar(note->metre));
      REQUIRE(note->key.tonic < 12);
    }
  }
  free(piece.notes);
  free(bytes.data);
  return 0;
}
