// Writes the factory styles and their fingerprint into presets/, and the styles into the bundle.

#include "files/files.h"
#include "terminal/console.h"
#include "tests/support/factory.h"

#include <stdlib.h>
#include <string.h>

static void write_file(const char* folder, const char* name, const char* suffix, const void* data,
                       size_t size)
{
  char path[FILENAME_MAX];
  snprintf(path, sizeof(path), "%s/%s%s", folder, name, suffix);
  const char* fault = size < CQ_LARGEST_STYLE ? cq_write_file(path, data, size) : "it is too large";
  if (fault) {
    exit(cq_fail(path, fault));
  }
}

int main(int argc, char** argv)
{
  if (argc < 3) {
    fputs("usage: train_styles PRESETS BUNDLE [STYLE]\n", stderr);
    return CQ_EXIT_BAD_USAGE;
  }
  puts("style\tbytes");
  for (int style = 0; style < CQ_FACTORY_STYLES; ++style) {
    if (argc > 3 && strcmp(argv[3], cq_style_names[style]) != 0) {
      continue;
    }
    const cq_bytes file = factory_make(style, true);
    write_file(argv[1], cq_style_names[style], CQ_STYLE_SUFFIX, file.data, file.size);
    write_file(argv[2], cq_style_names[style], CQ_STYLE_SUFFIX, file.data, file.size);
    printf("%s\t%zu\n", cq_style_names[style], file.size);
    free(file.data);
  }
  char* fingerprint = factory_fingerprint();
  write_file(argv[1], FACTORY_FINGERPRINT, "", fingerprint, strlen(fingerprint));
  free(fingerprint);
  return CQ_EXIT_OK;
}
