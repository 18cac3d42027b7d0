#include "presets/layers.h"

#include "presets/preset.h"
#include "terminal/console.h"

#include <stdlib.h>

static int read_factory_style(const char* name, cq_model** model)
{
  const cq_file_name path = cq_file_namef("%s%s" CQ_STYLE_SUFFIX, cq_plugin_bundle().text, name);
  cq_bytes bytes = {0};
  const char* fault = cq_read_file(path.text, &bytes);
  fault = fault ? fault : cq_cause_of(cq_style_read(bytes.data, bytes.size, model));
  free(bytes.data);
  return cq_fail_if(path.text, fault);
}

static int learn_preset(const char* bundle, cq_memory* memories[CQ_SLOT_COUNT])
{
  cq_preset preset;
  const char* fault = cq_preset_read(bundle, &preset);
  for (cq_slot slot = 0; !fault && slot < CQ_SLOT_COUNT; ++slot) {
    const cq_bytes* bytes = &preset.stored[slot];
    fault =
        bytes->data ? cq_cause_of(cq_memory_read(bytes->data, bytes->size, &memories[slot])) : NULL;
  }
  cq_preset_free(&preset);
  return cq_fail_if(bundle, fault);
}

static const cq_model* model_of(const cq_memory* memory)
{
  return memory && cq_model_note_count(cq_memory_model(memory)) ? cq_memory_model(memory) : NULL;
}

int cq_load_layers(const cq_command* command, const char* preset, const char* style,
                   cq_loaded_layers* loaded)
{
  cq_settings settings = {.values[CQ_PORT_STYLE] = CQ_STYLE_OWN};
  int status = style ? cq_settings_read(&settings, command, "style", style) : CQ_EXIT_OK;
  const int chosen = (int)settings.values[CQ_PORT_STYLE];
  *loaded = (cq_loaded_layers){0};
  if (!status && style && chosen == CQ_STYLE_OWN && !preset) {
    status = cq_usage_error(command, "your own style needs its --preset");
  } else if (chosen >= CQ_STYLE_FIRST_FACTORY) {
    status = read_factory_style(cq_style_names[chosen - CQ_STYLE_FIRST_FACTORY], &loaded->factory);
  }
  status = status || !preset ? status : learn_preset(preset, loaded->memories);
  const cq_model* own = model_of(loaded->memories[CQ_SLOT_OWN_STYLE]);
  loaded->layers = (cq_layers){chosen == CQ_STYLE_OWN ? own : loaded->factory,
                               model_of(loaded->memories[CQ_SLOT_MEMORY]), .5F};
  return status;
}

void cq_free_layers(cq_loaded_layers* loaded)
{
  cq_model_free(loaded->factory);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_memory_free(loaded->memories[slot]);
  }
}
