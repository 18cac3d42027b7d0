#include "tests/hosts/support/bare.h"

#include "consequent/base.h"
#include "lv2/audio/block.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <lv2/core/lv2_util.h>

#include <math.h>
#include <stdlib.h>

typedef struct {
  cq_audio audio; // First, so that a handle is also this, and its process
  cq_event events[MOST_BARE_EVENTS];
  size_t count;
  bare_events chosen;
} bare;

static LV2_Handle make(const LV2_Descriptor* descriptor, double rate, const char* bundle,
                       const LV2_Feature* const* features)
{
  (void)descriptor;
  (void)bundle;
  bare* self = calloc(1, sizeof(bare));
  if (self) {
    assert_true(cq_audio_init(&self->audio, rate, lv2_features_data(features, LV2_URID__map),
                              lv2_features_data(features, LV2_WORKER__schedule)));
    self->audio.process.link.due_seconds = INFINITY;
  }
  return self;
}

static void unmake(LV2_Handle self)
{
  cq_process_destroy(&((bare*)self)->audio.process);
  free(self);
}

static void plug(LV2_Handle self, uint32_t index, void* data)
{
  ((cq_audio*)self)->ports[index] = data;
}

static void wake(LV2_Handle self)
{
  cq_process_activate(self);
}

static void run(LV2_Handle self, uint32_t length)
{
  cq_audio_run(self, length);
}

// Also checks that time never runs backwards.
static LV2_Worker_Status collect(LV2_Handle instance, LV2_Worker_Respond_Function respond,
                                 LV2_Worker_Respond_Handle handle, uint32_t size, const void* data)
{
  (void)respond, (void)handle, (void)size, (void)data;
  bare* self = instance;
  self->audio.process.link.calls = 0;
  for (cq_event event; cq_ring_read(&self->audio.process.link.events, &event, sizeof(event));) {
    const cq_moment last = self->count ? self->events[self->count - 1].at : event.at;
    assert_true(event.at.seconds >= last.seconds && event.at.ticks >= last.ticks);
    assert_true(self->count < MOST_BARE_EVENTS);
    self->events[self->count++] = event;
  }
  return LV2_WORKER_SUCCESS;
}

static const void* extension(const char* uri)
{
  static const LV2_Worker_Interface worker = {.work = collect};
  assert_string_equal(uri, LV2_WORKER__interface);
  return &worker;
}

host* bare_new(host_options options)
{
  static const LV2_Descriptor descriptor = {"", make, plug, wake, run, NULL, unmake, extension};
  options.descriptor = &descriptor;
  return host_new(options);
}

const bare_events* bare_heard(host* self, cq_event_type type)
{
  bare* instance = self->stand_in.lv2_handle;
  host_work(self);
  instance->chosen.count = 0;
  for (size_t i = 0; i < instance->count; ++i) {
    if (instance->events[i].type == type) {
      instance->chosen.items[instance->chosen.count++] = &instance->events[i];
    }
  }
  return &instance->chosen;
}

void bare_set_due(host* self, double seconds)
{
  ((cq_process*)self->stand_in.lv2_handle)->link.due_seconds = seconds;
}

void bare_cue(host* self, double made_seconds, double beat, cq_ticks yields_from, const char* text)
{
  cq_note notes[CQ_MOST_CUE_NOTES];
  cq_cue cue = {.made_seconds = made_seconds,
                .start = llround(beat * CQ_QUARTER),
                .yields_from = yields_from,
                .count = melody_read(text, (cq_metre){4, 4}, notes, CQ_COUNT(notes))};
  for (size_t i = 0; i < cue.count; ++i) {
    cue.notes[i] = (cq_cue_note){.onset = cue.start + notes[i].onset,
                                 .length = notes[i].length,
                                 .pitch = notes[i].pitch,
                                 .velocity = 1};
    cue.end = cue.start + cq_note_end(&notes[i]);
  }
  cq_process* process = self->stand_in.lv2_handle;
  assert_true(cq_ring_write(&process->link.cues, &cue, cq_cue_size(cue.count)));
}

void bare_express(host* self, cq_expression expression)
{
  cq_process* process = self->stand_in.lv2_handle;
  process->output.borrowed |= 1U << expression.channel;
  cq_controllers_express(&process->output.controllers[expression.channel], expression.controller,
                         expression.value);
}

host* bare_cued(cq_ticks yields_from, const char* text)
{
  host* h = bare_new((host_options){.kind = HOST_SPARE});
  host_roll(h, 1);
  bare_cue(h, 0.01, 1, yields_from, text);
  return h;
}

void bare_finish(host* h, const char* expected)
{
  host_run_to(h, 4);
  notes_assert_output(h, expected);
  host_free(h);
}
