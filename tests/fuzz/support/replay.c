// Stands in for libFuzzer: gives each file to the target once.

#include "files/files.h"
#include "tests/fuzz/support/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
  REQUIRE(argc > 1);
  for (int i = 1; i < argc; ++i) {
    fprintf(stderr, "%s\n", argv[i]);
    cq_bytes bytes = {0};
    REQUIRE(!cq_read_file(argv[i], &bytes) && bytes.size);

    // With no room to spare, so that a sanitizer sees a read past the end.
    uint8_t* data = realloc(bytes.data, bytes.size);
    REQUIRE(data);
    LLVMFuzzerTestOneInput(data, bytes.size);
    free(data);
  }
  return 0;
}
