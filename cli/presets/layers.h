// What --preset and --style bring to a command that asks the engine directly, with no plugin.

#ifndef CQ_PRESETS_LAYERS_H
#define CQ_PRESETS_LAYERS_H

#include "command.h"
#include "consequent/partner.h"

typedef struct {
  cq_layers layers; // The style and the preset's memory, evenly blended
  cq_model* factory;
  cq_memory* memories[CQ_SLOT_COUNT];
} cq_loaded_layers;

// `preset` and `style` may be NULL. Returns an exit status, having explained a failure. Either way
// the caller frees them.
int cq_load_layers(const cq_command* command, const char* preset, const char* style,
                   cq_loaded_layers* loaded);
void cq_free_layers(cq_loaded_layers* loaded);

#endif
