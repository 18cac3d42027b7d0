// What a host calls, and from which thread.

#include "lv2/audio/block.h"
#include "lv2/names.h"
#include "lv2/state.h"

#include <lv2/core/lv2_util.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
  cq_audio audio;
  cq_worker worker;
  cq_state state;
} plugin;

// Any thread but the audio thread.
static LV2_Handle instantiate(const LV2_Descriptor* descriptor, double rate, const char* bundle,
                              const LV2_Feature* const* features)
{
  (void)descriptor;
  LV2_URID_Map* map = lv2_features_data(features, LV2_URID__map);
  const LV2_Worker_Schedule* schedule = lv2_features_data(features, LV2_WORKER__schedule);
  LV2_Log_Logger logger = {0};
  lv2_log_logger_init(&logger, map, lv2_features_data(features, LV2_LOG__log));
  if (!map || !schedule || !(rate >= 1)) {
    lv2_log_error(&logger, "Consequent: needs urid:map, worker:schedule and a sample rate\n");
    return NULL;
  }

  plugin* self = calloc(1, sizeof(*self));
  if (!self) {
    return NULL;
  }
  if (!cq_audio_init(&self->audio, rate, map, schedule) ||
      !cq_worker_init(&self->worker, &self->audio.process.link, bundle, logger)) {
    cq_process_destroy(&self->audio.process);
    free(self);
    return NULL;
  }
  cq_state_init(&self->state, &self->worker, &self->audio.urids, map);
  return self;
}

// Any thread but the audio thread.
static void cleanup(LV2_Handle instance)
{
  plugin* self = instance;
  cq_worker_destroy(&self->worker);
  cq_state_destroy(&self->state);
  cq_process_destroy(&self->audio.process);
  free(self);
}

// The audio thread.
static void connect_port(LV2_Handle instance, uint32_t index, void* data)
{
  if (index < CQ_PORT_COUNT) {
    ((plugin*)instance)->audio.ports[index] = data;
  }
}

// Any thread: Ardour uses the audio thread. The memory stays.
static void activate(LV2_Handle instance)
{
  cq_process_activate(&((plugin*)instance)->audio.process);
}

// The audio thread.
static void run(LV2_Handle instance, uint32_t length)
{
  cq_audio_run(&((plugin*)instance)->audio, length);
}

// The worker's thread, or within run() during an export.
static LV2_Worker_Status work(LV2_Handle instance, LV2_Worker_Respond_Function respond,
                              LV2_Worker_Respond_Handle handle, uint32_t size, const void* data)
{
  (void)respond;
  (void)handle;
  (void)size;
  (void)data;
  cq_worker_work(&((plugin*)instance)->worker);
  return LV2_WORKER_SUCCESS;
}

// Never called: cues come back through the link, as hosts lose or garble large responses.
static LV2_Worker_Status work_response(LV2_Handle instance, uint32_t size, const void* data)
{
  (void)instance;
  (void)size;
  (void)data;
  return LV2_WORKER_SUCCESS;
}

// Any thread but the audio thread, which may be running.
static LV2_State_Status save(LV2_Handle instance, LV2_State_Store_Function store,
                             LV2_State_Handle handle, uint32_t flags,
                             const LV2_Feature* const* features)
{
  (void)flags;
  return cq_state_save(&((plugin*)instance)->state, store, handle, features);
}

// Any thread but the audio thread, which may be running.
static LV2_State_Status restore(LV2_Handle instance, LV2_State_Retrieve_Function retrieve,
                                LV2_State_Handle handle, uint32_t flags,
                                const LV2_Feature* const* features)
{
  (void)flags;
  return cq_state_restore(&((plugin*)instance)->state, retrieve, handle, features);
}

static const void* extension_data(const char* uri)
{
  static const LV2_Worker_Interface worker = {work, work_response, NULL};
  static const LV2_State_Interface state = {save, restore};
  if (!strcmp(uri, LV2_WORKER__interface)) {
    return &worker;
  }
  return strcmp(uri, LV2_STATE__interface) ? NULL : &state;
}

LV2_SYMBOL_EXPORT const LV2_Descriptor* lv2_descriptor(uint32_t index)
{
  static const LV2_Descriptor descriptor = {
      .URI = CQ_PLUGIN_URI,
      .instantiate = instantiate,
      .connect_port = connect_port,
      .activate = activate,
      .run = run,
      .cleanup = cleanup,
      .extension_data = extension_data,
  };
  return index ? NULL : &descriptor;
}
