#include "tests/support/smf_text.h"

#include "files/files.h"
#include "tests/support/test.h"

#include <arpa/inet.h>
#include <stdlib.h>

cq_bytes cq_smf_of_text(uint8_t format, uint16_t division, const char* tracks)
{
  cq_bytes body = {0};
  uint16_t count = 0;
  for (const char* text = tracks; *text; text += *text == '|', ++count) {
    cq_bytes track = {0};
    for (char* end = NULL; *text && *text != '|'; text = end + (*end == ' ')) {
      cq_put(&track, &(uint8_t){(uint8_t)strtoul(text, &end, 16)}, 1);
      assert_ptr_not_equal(end, text);
    }
    cq_put(&body, "MTrk", 4);
    cq_put(&body, &(uint32_t){htonl((uint32_t)track.size)}, 4);
    cq_put(&body, track.data, track.size);
    free(track.data);
  }
  cq_bytes file = {0};
  cq_put(&file, "MThd\0\0\0\6", 8);
  cq_put(&file, (const uint16_t[]){htons(format), htons(count), htons(division)}, 6);
  cq_put(&file, body.data, body.size);
  free(body.data);
  return file;
}

void cq_write_smf_text(const char* path, uint8_t format, uint16_t division, const char* tracks)
{
  const cq_bytes file = cq_smf_of_text(format, division, tracks);
  assert_null(cq_write_file(path, file.data, file.size));
  free(file.data);
}
