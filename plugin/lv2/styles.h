// Reads the factory styles from the bundle, on the worker's thread.

#ifndef CQ_LV2_STYLES_H
#define CQ_LV2_STYLES_H

#include "consequent/memory.h"

#include <lv2/log/logger.h>

typedef struct {
  char* bundle;
  LV2_Log_Logger logger;
  cq_style_reader* reader; // NULL unless a style is being read
} cq_styles;

// For styles that are zeroed. False if memory runs out.
bool cq_styles_init(cq_styles* styles, const char* bundle, LV2_URID_Map* map, LV2_Log_Log* log);
void cq_styles_destroy(cq_styles* styles);

// A cq_style_source, whose handle is the cq_styles. It logs why it fails.
bool cq_styles_load(void* handle, int style, cq_model** model);

#endif
