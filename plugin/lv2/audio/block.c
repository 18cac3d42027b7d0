#include "lv2/audio/block.h"

#include "realtime/words.h"

#include <math.h>
#include <string.h>

// Hosts do real work for each state:StateChanged, so those are at least this far apart.
static const double announcement_gap_seconds = 1;

static bool send_midi(void* handle, uint32_t time, const uint8_t* bytes, uint32_t size)
{
  cq_audio* self = handle;
  self->writer.time = time;
  return cq_write_event(&self->writer, size) &&
         lv2_atom_forge_atom(&self->writer.forge, size, self->urids.midi_event) &&
         lv2_atom_forge_write(&self->writer.forge, bytes, size);
}

static bool call_worker(void* handle)
{
  // The message says nothing, but not every host carries an empty one.
  const uint32_t message = 0;
  const LV2_Worker_Schedule* schedule = ((cq_audio*)handle)->schedule;
  return schedule->schedule_work(schedule->handle, sizeof(message), &message) == LV2_WORKER_SUCCESS;
}

bool cq_audio_init(cq_audio* self, double rate, LV2_URID_Map* map,
                   const LV2_Worker_Schedule* schedule)
{
  self->urids = cq_urids_map(map);
  self->schedule = schedule;
  self->writer.forge = self->urids.atom;
  return cq_process_init(&self->process, rate, (cq_shell){self, send_midi, call_worker});
}

static float read_control(const cq_audio* self, cq_control id)
{
  const cq_port_info* port = cq_control_info(id);
  const float* value = self->ports[cq_control_ports[id]];
  if (!value || isnan(*value)) {
    return port->default_value;
  }
  const float clamped = CQ_CLAMP(*value, port->minimum, port->maximum);
  if (port->kind == CQ_KIND_SWITCH) {
    return clamped > 0 ? 1 : 0;
  }
  return port->kind == CQ_KIND_AMOUNT ? clamped : roundf(clamped);
}

static void begin_block(cq_audio* self)
{
  float controls[CQ_CONTROL_COUNT];
  for (cq_control id = 0; id < CQ_CONTROL_COUNT; ++id) {
    controls[id] = read_control(self, id);
  }
  bool buttons[CQ_COMMAND_COUNT] = {0};
  for (size_t i = 0; i < CQ_TRIGGER_COUNT; ++i) {
    const float* value = self->ports[cq_trigger_ports[i].index];
    buttons[cq_trigger_ports[i].command] = value && *value > 0;
  }
  cq_process_begin(&self->process, controls, buttons);

  cq_link* link = &self->process.link;
  cq_long_text restored;
  cq_event event = {.type = CQ_EVENT_GESTURE};
  if (cq_text_box_take(&link->restored_gesture, &restored) &&
      cq_gesture_read(restored.text, CQ_LONGEST_TEXT, &event.gesture)) {
    cq_process_take_event(&self->process, event);
    self->gesture_unshown = true;
  }
  if (cq_text_box_take(&link->restored_network, &restored) && !self->network_untold) {
    self->network = restored;
    self->network_unshown = true;
  }
}

static void take_message(cq_audio* self, const LV2_Atom* atom)
{
  cq_process* process = &self->process;
  const cq_urids* urids = &self->urids;
  if (atom->type == urids->midi_event) {
    const uint8_t* bytes = (const uint8_t*)(atom + 1);
    if (!cq_watch_capture(&self->watch, bytes, atom->size, cq_process_moment(process).seconds)) {
      cq_process_take_midi(process, bytes, atom->size);
    }
    return;
  }
  const LV2_Atom* sketch = cq_read_chunk(urids, atom, urids->cq_sketch);
  const LV2_Atom* path = cq_read_path(urids, atom, urids->cq_network);
  cq_event event = {.type = CQ_EVENT_SKETCH};
  if (sketch) {
    cq_process_take_event(process, event);
    for (size_t i = 0; i < CQ_MIN(sketch->size / sizeof(cq_placed_note), CQ_MOST_PLACED_NOTES);
         ++i) {
      event.sketch.number = (uint8_t)(i + 1);
      event.sketch.note = ((const cq_placed_note*)(sketch + 1))[i];
      cq_process_take_event(process, event);
    }
  } else if (path) {
    // A path that is cut short is not found, and is reported so.
    self->network = (cq_long_text){{0}};
    memcpy(self->network.text, path + 1, CQ_MIN(path->size, sizeof(cq_long_text) - 1));
    self->network_untold = self->network_unshown = true;
  } else if (cq_read_event(urids, atom, &event)) {
    cq_process_take_event(process, event);
    self->gesture_unshown |= event.type == CQ_EVENT_GESTURE;
  } else {
    cq_watch_hear(&self->watch, process, cq_read_chunk(urids, atom, urids->cq_watch));
    self->gesture_unshown |= cq_asks_for(urids, atom, urids->cq_gesture);
    // Some hosts take an empty path for the present folder, so none is shown unasked.
    self->network_unshown |= *self->network.text && cq_asks_for(urids, atom, urids->cq_network);
  }
}

// Takes the events of one frame, positions first. Any outside the block are moved into it. Returns
// the next event.
static const LV2_Atom_Event* take_frame(cq_audio* self, const LV2_Atom_Event* first,
                                        uint32_t length)
{
  const LV2_Atom_Sequence* input = self->ports[CQ_PORT_MIDI_IN];
  const int64_t last = CQ_MAX((int64_t)length - 1, 0);
  const int64_t time = CQ_CLAMP(first->time.frames, 0, last);
  cq_process_play_until(&self->process, (uint32_t)time);
  const LV2_Atom_Event* end = first;
  for (; end && (end->time.frames <= time || time == last); end = cq_next_event(input, end)) {
    cq_host_position position;
    if (cq_read_position(&self->urids, &end->body, &position)) {
      cq_process_take_position(&self->process, &position);
    }
  }
  for (const LV2_Atom_Event* event = first; event != end; event = cq_next_event(input, event)) {
    take_message(self, &event->body);
  }
  return end;
}

// Writes a patch:Set of a text, if there is room for it.
static bool show(cq_audio* self, LV2_URID key, LV2_URID type, const cq_long_text* text)
{
  size_t size = 1;
  while (size < sizeof(text->text) && text->text[size - 1]) {
    ++size;
  }
  const size_t headers = sizeof(LV2_Atom_Object_Body) + 2 * sizeof(LV2_Atom_Property_Body);
  const bool fits = cq_write_event(&self->writer, headers + lv2_atom_pad_size(sizeof(key)) + size);
  if (fits) {
    cq_forge_message(&self->writer.forge, &self->urids, self->urids.patch_set, key, type,
                     text->text, size);
  }
  return fits;
}

// What finds no room now is tried again in the next block.
static void announce_changes(cq_audio* self, double seconds)
{
  cq_process* process = &self->process;
  cq_atom_writer* writer = &self->writer;
  const cq_urids* urids = &self->urids;
  if (self->network_untold && cq_text_box_put(&process->link.chosen_network, &self->network)) {
    self->network_untold = false;
    cq_process_wake_worker(process);
  }
  self->network_unshown =
      self->network_unshown && !show(self, urids->cq_network, urids->atom.Path, &self->network);
  if (self->gesture_unshown) {
    cq_long_text text;
    cq_gesture_write(&process->gesture, text.text);
    self->gesture_unshown = !show(self, urids->cq_gesture, urids->atom.String, &text);
  }
  const unsigned changes = atomic_load(&process->link.changes);
  if (changes != self->announced_changes && seconds >= self->quiet_until_seconds &&
      cq_write_event(writer, sizeof(LV2_Atom_Object_Body))) {
    cq_forge_message(&writer->forge, urids, urids->state_changed, 0, 0, NULL, 0);
    self->announced_changes = changes;
    self->quiet_until_seconds = seconds + announcement_gap_seconds;
  }
}

static void report(const cq_audio* self, cq_port index, float value)
{
  float* port = self->ports[index];
  if (port) {
    *port = value;
  }
}

void cq_audio_run(cq_audio* self, uint32_t length)
{
  cq_process* process = &self->process;
  const LV2_Atom_Event* event = cq_next_event(self->ports[CQ_PORT_MIDI_IN], NULL);
  cq_atom_writer_begin(&self->writer, self->ports[CQ_PORT_MIDI_OUT]);

  // A host that runs no frames only wants the ports updated, and may not read our note-offs.
  if (length || event) {
    begin_block(self);
    while (event) {
      event = take_frame(self, event, length);
    }
    cq_process_play_until(process, length);
    announce_changes(self, cq_process_moment(process).seconds);
    cq_watch_serve(&self->watch, process, &self->writer, &self->urids);
    cq_process_end(process);
  }
  report(self, CQ_PORT_NOTES_LEARNT, (float)atomic_load(&process->link.notes_learnt));
  report(self, CQ_PORT_STATUS, (float)atomic_load(&process->link.status));
  report(self, CQ_PORT_NOTES_UNHEARD, (float)process->feed.notes_unheard);
}
