#include "presets/preset.h"

#include "files/inputs.h"
#include "lv2/names.h"
#include "presets/preset_bundle.h"
#include "terminal/options.h"

#include <lv2/core/lv2.h>
#include <lv2/presets/presets.h>
#include <lv2/state/state.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char* cq_slot_key(cq_slot slot)
{
  return slot == CQ_SLOT_MEMORY ? CQ_MEMORY_URI : CQ_OWN_STYLE_URI;
}

const char* cq_slot_name(cq_slot slot)
{
  return slot == CQ_SLOT_MEMORY ? "memory" : "style";
}

bool cq_preset_set(cq_preset* preset, const char* symbol, float value)
{
  size_t index = 0;
  while (index < preset->setting_count && strcmp(preset->settings[index].symbol, symbol) != 0) {
    ++index;
  }
  if (index == CQ_MOST_SETTINGS || strlen(symbol) >= CQ_SYMBOL_SIZE) {
    return false;
  }
  preset->setting_count += index == preset->setting_count;
  memcpy(preset->settings[index].symbol, symbol, strlen(symbol) + 1);
  preset->settings[index].value = value;
  return true;
}

static const char* read_settings(cq_preset_bundle* bundle, cq_preset* preset)
{
  bool sound = true;
  SordIter* ports = cq_rdf_search(&bundle->graph, bundle->preset, LV2_CORE__port);
  for (; sound && !sord_iter_end(ports); sord_iter_next(ports)) {
    const SordNode* port = sord_iter_get_node(ports, SORD_OBJECT);
    const char* symbol = cq_node_text(cq_rdf_get(&bundle->graph, port, LV2_CORE__symbol));
    const char* text = cq_node_text(cq_rdf_get(&bundle->graph, port, LV2_PRESETS__value));
    double value = 0;
    sound = cq_parse_number(text, &value) && fabs(value) <= FLT_MAX &&
            cq_preset_set(preset, symbol, (float)value);
  }
  sord_iter_free(ports);
  return sound ? NULL : "the preset is damaged: a control has no usable value";
}

static const char* read_state(cq_preset_bundle* bundle, cq_preset* preset)
{
  const SordNode* state = cq_rdf_get(&bundle->graph, bundle->preset, LV2_STATE__state);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const SordNode* chunk = cq_rdf_get(&bundle->graph, state, cq_slot_key(slot));
    if (chunk) {
      cq_bytes* journal = &preset->journals[slot];
      const char* text = cq_node_text(chunk);
      journal->data = serd_base64_decode((const uint8_t*)text, strlen(text), &journal->size);
      journal->capacity = journal->size;
    }
  }
  const SordNode* network = cq_rdf_get(&bundle->graph, state, CQ_NETWORK_URI);
  if (network && sord_node_get_type(network) == SORD_URI) {
    preset->network = (char*)serd_file_uri_parse(sord_node_get_string(network), NULL);
    cq_protect_file(preset->network ? preset->network : "");
  }
  return state || preset->setting_count ? NULL : "the preset is damaged: it holds nothing";
}

const char* cq_preset_read(const char* bundle, cq_preset* preset)
{
  *preset = (cq_preset){0};
  cq_preset_bundle found;
  const char* fault = cq_preset_bundle_open(bundle, &found);
  if (!fault) {
    cq_protect_bundle(found.folder);
    cq_protect_file(found.manifest);
    cq_protect_file(found.file);
    fault = access(found.file, F_OK) ? "the bundle is damaged: its preset's file is missing"
                                     : cq_rdf_read(&found.graph, found.file);
  }
  fault = fault ? fault : read_settings(&found, preset);
  fault = fault ? fault : read_state(&found, preset);
  cq_preset_bundle_close(&found);
  return fault;
}

void cq_preset_drop_journals(cq_preset* preset)
{
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    free(preset->journals[slot].data);
    preset->journals[slot] = (cq_bytes){0};
  }
}

void cq_preset_free(cq_preset* preset)
{
  serd_free(preset->network);
  cq_preset_drop_journals(preset);
}

const char* cq_preset_journals(const cq_preset* preset, cq_journal* journals[CQ_SLOT_COUNT])
{
  cq_status status = CQ_OK;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const cq_bytes* bytes = &preset->journals[slot];
    journals[slot] = NULL;
    if (!status && bytes->data) {
      status = cq_journal_read(bytes->data, bytes->size, &journals[slot]);
    } else if (!status) {
      journals[slot] = cq_journal_new();
      status = journals[slot] ? CQ_OK : CQ_NO_MEMORY;
    }
  }
  return status ? cq_status_text(status) : NULL;
}

const char* cq_preset_read_memories(const char* bundle, cq_memory* memories[CQ_SLOT_COUNT])
{
  cq_preset preset;
  const char* fault = cq_preset_read(bundle, &preset);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const cq_bytes* bytes = &preset.journals[slot];
    memories[slot] = NULL;
    if (!fault && bytes->data) {
      const cq_status status = cq_memory_read(bytes->data, bytes->size, &memories[slot]);
      fault = status ? cq_status_text(status) : NULL;
    }
  }
  if (fault) {
    cq_preset_free_memories(memories);
  }
  cq_preset_free(&preset);
  return fault;
}

static const cq_model* model_of(const cq_memory* memory)
{
  return memory && cq_model_note_count(cq_memory_model(memory)) ? cq_memory_model(memory) : NULL;
}

cq_layers cq_preset_layers(cq_memory* const memories[CQ_SLOT_COUNT])
{
  return (cq_layers){model_of(memories[CQ_SLOT_OWN_STYLE]), model_of(memories[CQ_SLOT_MEMORY]),
                     .5F};
}

void cq_preset_free_memories(cq_memory* memories[CQ_SLOT_COUNT])
{
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_memory_free(memories[slot]);
    memories[slot] = NULL;
  }
}
