#include "lv2/styles.h"

#include "consequent/event.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool cq_styles_init(cq_styles* styles, const char* bundle, LV2_URID_Map* map, LV2_Log_Log* log)
{
  const size_t size = strlen(bundle) + 1;
  lv2_log_logger_init(&styles->logger, map, log);
  styles->bundle = malloc(size);
  if (styles->bundle) {
    memcpy(styles->bundle, bundle, size);
  }
  return styles->bundle != NULL;
}

void cq_styles_destroy(cq_styles* styles)
{
  free(styles->bundle);
  cq_style_reader_free(styles->reader);
}

static const char* cause_of(cq_status status)
{
  return status == CQ_OK ? NULL : cq_status_text(status);
}

// Returns NULL, or the cause of failure.
static const char* open_style(const char* path, cq_style_reader** reader)
{
  FILE* file = fopen(path, "rbe");
  if (!file) {
    return strerror(errno);
  }
  void* data = malloc(CQ_LARGEST_STYLE);
  const cq_status status =
      data ? cq_style_reader_open(data, fread(data, 1, CQ_LARGEST_STYLE, file), reader)
           : CQ_NO_MEMORY;
  free(data);
  fclose(file);
  return cause_of(status);
}

bool cq_styles_load(void* handle, int style, cq_model** model)
{
  cq_styles* styles = handle;
  char path[FILENAME_MAX];
  snprintf(path, sizeof(path), "%s/%s" CQ_STYLE_SUFFIX, styles->bundle,
           cq_style_names[style - CQ_STYLE_FIRST_FACTORY]);
  const char* fault = styles->reader ? cause_of(cq_style_reader_step(styles->reader, model))
                                     : open_style(path, &styles->reader);
  if (fault) {
    lv2_log_error(&styles->logger, "Consequent: playing without the style %s: %s\n", path, fault);
  }
  if (fault || *model) {
    cq_style_reader_free(styles->reader);
    styles->reader = NULL;
  }
  return styles->reader != NULL;
}
