#include "plugin/styles.h"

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
}

// Returns NULL, or the cause of failure.
static const char* read_style(const char* path, cq_model** model)
{
  FILE* file = fopen(path, "rbe");
  if (!file) {
    return strerror(errno);
  }
  void* data = malloc(CQ_LARGEST_STYLE);
  const cq_status status =
      data ? cq_style_read(data, fread(data, 1, CQ_LARGEST_STYLE, file), model) : CQ_NO_MEMORY;
  free(data);
  fclose(file);
  return status == CQ_OK ? NULL : cq_status_text(status);
}

cq_model* cq_styles_load(void* handle, int style)
{
  cq_styles* styles = handle;
  char path[FILENAME_MAX];
  snprintf(path, sizeof(path), "%s/%s" CQ_STYLE_SUFFIX, styles->bundle,
           cq_style_names[style - CQ_STYLE_FIRST_FACTORY]);
  cq_model* model = NULL;
  const char* fault = read_style(path, &model);
  if (fault) {
    lv2_log_error(&styles->logger, "Consequent: playing without the style %s: %s\n", path, fault);
  }
  return model;
}
