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
  if (argc != 3) {
    fputs("usage: train_styles PRESETS BUNDLE\n", stderr);
    return CQ_EXIT_BAD_USAGE;
  }
  puts("style\tpieces\tnotes\tbytes");
  for (int style = 0; style < CQ_FACTORY_STYLES; ++style) {
    cq_memory* memory = factory_learn(style, true);
    const cq_bytes file = factory_pack(memory);
    write_file(argv[1], cq_style_names[style], CQ_STYLE_SUFFIX, file.data, file.size);
    write_file(argv[2], cq_style_names[style], CQ_STYLE_SUFFIX, file.data, file.size);
    printf("%s\t%zu\t%zu\t%zu\n", cq_style_names[style],
           cq_journal_take_count(cq_memory_journal(memory)), cq_memory_model(memory)->notes,
           file.size);
    free(file.data);
    cq_memory_free(memory);
  }
  char* fingerprint = factory_fingerprint();
  write_file(argv[1], FACTORY_FINGERPRINT, "", fingerprint, strlen(fingerprint));
  free(fingerprint);
  return CQ_EXIT_OK;
}
