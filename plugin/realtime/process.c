#include "realtime/process.h"

#include "consequent/base.h"

#include <math.h>

// Hosts do real work for each state:StateChanged.
static const double announcement_gap_seconds = 1;

// A host sets a preset's ports within this long of restoring its state.
static const double preset_seconds = 0.25;

static void forget_controls(cq_process* process)
{
  for (cq_control id = 0; id < CQ_CONTROL_COUNT; ++id) {
    process->controls[id] = NAN;
  }
}

void cq_process_init(cq_process* process, double rate, const LV2_URID_Map* map,
                     const LV2_Worker_Schedule* schedule)
{
  process->urids = cq_urids_map(map);
  process->feed.link = &process->link;
  process->feed.schedule = schedule;
  cq_output_init(&process->output, &process->urids);
  cq_clock_init(&process->clock, rate);
  cq_player_init(&process->player, &process->clock, &process->link.cues, &process->output);
  cq_accompanist_init(&process->accompanist, &process->clock, &process->link.replies,
                      &process->output);
  forget_controls(process);
}

void cq_process_activate(cq_process* process)
{
  process->activated = process->block > 0;
}

static void tell(cq_process* process, cq_event event)
{
  event.at = cq_clock_moment(&process->clock, process->now);
  cq_player_hear(&process->player, process->now, &event);
  cq_accompanist_hear(&process->accompanist, process->now, &event);
  cq_feed_tell(&process->feed, &event);
}

static void tell_transport(cq_process* process, cq_transport_change change)
{
  tell(process, (cq_event){.type = CQ_EVENT_TRANSPORT,
                           .transport = cq_clock_transport(&process->clock, process->now, change)});
  if (process->clock.told && !cq_clock_rolls(&process->clock)) {
    tell(process, (cq_event){.type = CQ_EVENT_STANDING, .roll = cq_clock_roll(&process->clock)});
  }
}

static void tell_command(cq_process* process, cq_command_id id)
{
  tell(process, (cq_event){.type = CQ_EVENT_COMMAND, .command = {id, 0}});
}

static void tell_chord(cq_process* process, bool again)
{
  const uint16_t chord = cq_keyboard_chord(&process->keyboard);
  if (chord != process->chord || again) {
    process->chord = chord;
    tell(process, (cq_event){.type = CQ_EVENT_CHORD, .chord = chord});
  }
}

static void tell_setup(cq_process* process)
{
  tell(process, (cq_event){.type = CQ_EVENT_SETUP, .setup = process->keyboard.instruments.setup});
}

// As MIDI's RP-015 has it, a reset leaves breath and timbre as they are.
static void tell_reset(cq_process* process, uint8_t channel)
{
  for (uint8_t id = 0; id <= CQ_PRESSURE; ++id) {
    if (id != CQ_BREATH) {
      tell(process, (cq_event){.type = CQ_EVENT_EXPRESSION,
                               .expression = {id, channel, 0, cq_controller_default(id)}});
    }
  }
}

static void tell_gesture(cq_process* process, cq_gesture gesture)
{
  process->gesture = gesture;
  process->gesture_unshown = true;
  tell(process, (cq_event){.type = CQ_EVENT_GESTURE, .gesture = gesture});
}

static bool input_passes(const cq_process* process)
{
  return process->controls[CQ_CONTROL_THRU] > 0 || process->controls[CQ_CONTROL_ENABLED] == 0;
}

static float read_control(const cq_process* process, const cq_control_port* port)
{
  const float* value = process->ports[port->index];
  if (!value || isnan(*value)) {
    return port->default_value;
  }
  const float clamped = CQ_CLAMP(*value, port->minimum, port->maximum);
  if (port->kind == CQ_PORT_IS_TOGGLE) {
    return clamped > 0 ? 1 : 0;
  }
  return port->kind == CQ_PORT_IS_INTEGER ? roundf(clamped) : clamped;
}

static void read_controls(cq_process* process)
{
  for (cq_control id = 0; id < CQ_CONTROL_COUNT; ++id) {
    const float value = read_control(process, &cq_control_ports[id]);
    if (value != process->controls[id]) {
      process->controls[id] = value;
      tell(process, (cq_event){.type = CQ_EVENT_CONTROL, .control = {id, value}});
    }
  }
  cq_setup* setup = &process->keyboard.instruments.setup;
  if (setup->input != (uint8_t)process->controls[CQ_CONTROL_INPUT]) {
    setup->input = (uint8_t)process->controls[CQ_CONTROL_INPUT];
    tell_setup(process);
  }
  if (process->chord && process->controls[CQ_CONTROL_STEER_CHANNEL] == 0 &&
      process->controls[CQ_CONTROL_SPLIT] == 0) {
    cq_keyboard_let_go(&process->keyboard);
    cq_keyboard_unlatch(&process->keyboard);
    tell_chord(process, false);
  }
}

// A session or preset may have been saved with a button down, and must not press it again.
static void read_triggers(cq_process* process)
{
  if (atomic_load(&process->link.restoring) ||
      atomic_exchange(&process->link.preset_loaded, false)) {
    process->deaf_until = process->now + cq_clock_frames(&process->clock, preset_seconds);
    process->reset_until = process->deaf_until;
  }
  for (size_t i = 0; i < CQ_TRIGGER_COUNT; ++i) {
    const float* value = process->ports[cq_trigger_ports[i].index];
    const bool pressed = value && *value > 0;
    if (pressed && process->released[i] && process->now >= process->deaf_until) {
      tell_command(process, cq_trigger_ports[i].command);
    }
    process->released[i] = !pressed;
  }
}

static void read_restored_gesture(cq_process* process)
{
  if (atomic_exchange(&process->link.gesture_restored, false)) {
    cq_gesture gesture;
    for (size_t i = 0; i < CQ_GESTURE_POINTS; ++i) {
      gesture.pitches[i] = atomic_load(&process->link.gesture[i]);
    }
    tell_gesture(process, gesture);
  }
}

// Tells all that has changed between blocks.
static void begin_block(cq_process* process)
{
  cq_transport_change missed = CQ_TRANSPORT_UPDATE;
  const bool mended = cq_feed_mend(&process->feed, &process->clock, &missed);
  if (mended) {
    forget_controls(process);
  }
  read_controls(process);
  read_restored_gesture(process);
  if (atomic_exchange(&process->link.restored, false)) {
    tell(process, (cq_event){.type = CQ_EVENT_RESTORED});
  }
  if (process->activated || mended) {
    tell(process, (cq_event){.type = CQ_EVENT_SILENCE});
  }
  if (mended) {
    tell_setup(process);
    tell_transport(process, missed);
    tell_chord(process, true);
    tell_gesture(process, process->gesture);
  }
  read_triggers(process);
  if (process->activated || !input_passes(process)) {
    cq_output_abandon_keys(&process->output);
    cq_output_abandon_controllers(&process->output);
  }
  if (process->activated || !process->block) {
    process->reset_until = process->now + cq_clock_frames(&process->clock, preset_seconds);
  }
  if (process->activated) {
    // The pedal may have come up unseen.
    for (uint8_t channel = 0; channel < CQ_CHANNELS; ++channel) {
      tell(process,
           (cq_event){.type = CQ_EVENT_EXPRESSION, .expression = {CQ_SUSTAIN, channel, 0, 0}});
    }
    cq_clock_interrupt(&process->clock);
    cq_keyboard_let_go(&process->keyboard);
    process->activated = false;
  }
  cq_output_settle(&process->output);
}

static void end_unended_keys(cq_process* process)
{
  const cq_keys ended = cq_keyboard_wrap(&process->keyboard);
  for (unsigned key = cq_keys_next(&ended, 0); key < CQ_KEY_IDS;
       key = cq_keys_next(&ended, key + 1)) {
    tell(process, (cq_event){.type = CQ_EVENT_KEY_UP,
                             .key = {(uint8_t)(key / CQ_PITCHES), key % CQ_PITCHES, 0, 0}});
  }
}

// `coming` is the message that is about to be taken, if any.
static void end_lost_keys(cq_process* process, cq_midi coming)
{
  const double seconds = cq_clock_moment(&process->clock, process->now).seconds;
  for (cq_lost_key lost;
       cq_keyboard_next_lost(&process->keyboard, process->controls, seconds, coming, &lost);) {
    tell(process, (cq_event){.type = CQ_EVENT_KEY_UP,
                             .key = {(uint8_t)(lost.key / CQ_PITCHES), lost.key % CQ_PITCHES, 0,
                                     (float)(seconds - lost.ended_seconds)}});
    cq_output_lose_key(&process->output, lost.key, lost.is_pad);
  }
}

static void take_position(cq_process* process, const LV2_Atom* atom)
{
  const bool rolled = cq_clock_rolls(&process->clock);
  cq_position position;
  cq_transport_change change = CQ_TRANSPORT_UPDATE;
  if (!cq_read_position(&process->urids, atom, &position) ||
      !cq_clock_follow(&process->clock, process->now, &position, &change)) {
    return;
  }
  tell_transport(process, change);
  if (change == CQ_TRANSPORT_LOOP) {
    end_unended_keys(process);
  } else if (cq_move_lifts_keys(change, rolled)) {
    cq_keyboard_let_go(&process->keyboard);
    cq_output_abandon_keys(&process->output);
  }
  if (change == CQ_TRANSPORT_STOP || change == CQ_TRANSPORT_LOCATE) {
    cq_keyboard_unlatch(&process->keyboard);
  }
}

static void take_midi(cq_process* process, const uint8_t* bytes, uint32_t size)
{
  const cq_midi midi = cq_midi_read(bytes, size);
  const double seconds = cq_clock_moment(&process->clock, process->now).seconds;
  end_lost_keys(process, midi);
  const cq_meaning meaning = cq_keyboard_take(&process->keyboard, process->controls, seconds, midi);
  if (meaning.heard) {
    tell(process,
         (cq_event){.type = midi.kind == CQ_MIDI_KEY_DOWN ? CQ_EVENT_KEY_DOWN : CQ_EVENT_KEY_UP,
                    .key = {midi.channel, midi.pitch, midi.value, 0}});
  } else if (meaning.expresses) {
    tell(process, (cq_event){.type = CQ_EVENT_EXPRESSION, .expression = midi.expression});
  } else if (midi.kind == CQ_MIDI_RESET_CONTROLLERS) {
    tell_reset(process, midi.channel);
  } else if (size && cq_setup_read(&process->keyboard.instruments, bytes[0], bytes + 1, size - 1)) {
    tell_setup(process);
  } else if (midi.kind == CQ_MIDI_ALL_OFF) {
    cq_keyboard_let_go(&process->keyboard);
    tell(process, (cq_event){.type = CQ_EVENT_SILENCE});
    if (meaning.panics && process->now >= process->reset_until) {
      tell_command(process, CQ_COMMAND_INTERRUPT);
    }
  } else if (meaning.triggers || meaning.interrupts) {
    // One switch for both starts and stops in turn.
    const bool stops = meaning.interrupts &&
                       (!meaning.triggers || cq_player_is_playing(&process->player, process->now));
    tell_command(process, stops ? CQ_COMMAND_INTERRUPT : CQ_COMMAND_TRIGGER);
  }
  if (meaning.passes && input_passes(process)) {
    cq_output_pass(&process->output, bytes, size);
  }
}

// Returns whether the atom is one of the window's own messages.
static bool take_from_window(cq_process* process, const LV2_Atom* atom)
{
  const LV2_Atom* sketch = cq_read_chunk(&process->urids, atom, process->urids.cq_sketch);
  if (!sketch) {
    return cq_watch_hear(&process->watch, &process->link, &process->urids, atom,
                         cq_clock_moment(&process->clock, process->now).seconds);
  }
  const cq_placed_note* notes = (const cq_placed_note*)(sketch + 1);
  const size_t count = CQ_MIN(sketch->size / sizeof(*notes), CQ_MOST_PLACED_NOTES);
  tell(process, (cq_event){.type = CQ_EVENT_SKETCH});
  for (size_t i = 0; i < count; ++i) {
    tell(process, (cq_event){.type = CQ_EVENT_SKETCH, .sketch = {(uint8_t)(i + 1), notes[i]}});
  }
  return true;
}

static void take_message(cq_process* process, const LV2_Atom* atom)
{
  cq_event event = {0};
  if (atom->type == process->urids.midi_event) {
    take_midi(process, (const uint8_t*)(atom + 1), atom->size);
  } else if (take_from_window(process, atom)) {
    return;
  } else if (!cq_read_setting(&process->urids, atom, &event)) {
    process->gesture_unshown |= cq_asks_for(&process->urids, atom, process->urids.cq_gesture);
    cq_network_parameter_hear(&process->network, &process->urids, atom);
  } else if (event.type == CQ_EVENT_GESTURE) {
    tell_gesture(process, event.gesture);
  } else {
    tell(process, event);
  }
}

// Takes the input's events from `first` on that are due by a time in the block. Returns the next.
static const LV2_Atom_Event* take_input(cq_process* process, const LV2_Atom_Event* first,
                                        int64_t time)
{
  const LV2_Atom_Sequence* input = process->ports[CQ_PORT_MIDI_IN];
  const LV2_Atom_Event* end = first;
  for (; end && end->time.frames <= time; end = cq_next_event(input, end)) {
    take_position(process, &end->body);
  }
  for (const LV2_Atom_Event* event = first; event != end; event = cq_next_event(input, event)) {
    take_message(process, &event->body);
  }
  if (end != first) {
    tell_chord(process, false);
    cq_output_settle(&process->output);
  }
  return end;
}

static void announce_changes(cq_process* process)
{
  if (cq_network_parameter_serve(&process->network, &process->link, &process->output)) {
    tell(process, (cq_event){.type = CQ_EVENT_TIME}); // Which calls the worker
  }
  if (process->gesture_unshown) {
    process->gesture_unshown = !cq_output_show_gesture(&process->output, &process->gesture);
  }
  const unsigned changes = atomic_load(&process->link.changes);
  if (changes != process->announced_changes && process->now >= process->quiet_until &&
      cq_output_notify(&process->output, process->urids.state_changed)) {
    process->announced_changes = changes;
    process->quiet_until =
        process->now + cq_clock_frames(&process->clock, announcement_gap_seconds);
  }
}

static void report(const cq_process* process, cq_port index, float value)
{
  float* port = process->ports[index];
  if (port) {
    *port = value;
  }
}

// Returns the next frame at which something is due.
static cq_frames play(cq_process* process)
{
  end_lost_keys(process, (cq_midi){0});
  const double lost_seconds = cq_lost_keys_due_seconds(&process->keyboard.played);
  const cq_frames lost =
      isinf(lost_seconds)
          ? INT64_MAX
          : CQ_MAX(cq_clock_frames(&process->clock, lost_seconds), process->now + 1);
  const cq_frames cued = cq_player_play(&process->player, process->now);
  const cq_frames accompanying = cq_accompanist_play(&process->accompanist, process->now);
  if (!cq_player_is_playing(&process->player, process->now)) {
    cq_output_return_controllers(&process->output);
  }
  const cq_ticks move =
      cq_output_move(&process->output, cq_clock_moment(&process->clock, process->now).ticks);
  const cq_frames moving = move == CQ_NEVER
                               ? INT64_MAX
                               : CQ_MAX(cq_clock_frame(&process->clock, move), process->now + 1);
  return CQ_MIN(CQ_MIN(lost, moving), CQ_MIN(cued, accompanying));
}

// Visits each frame at which something comes in or is due. Events outside the block are moved in.
static void run_block(cq_process* process, const LV2_Atom_Event* event, uint32_t length)
{
  const int64_t last = (int64_t)length - 1;
  process->now = process->output.now = process->block;
  begin_block(process);
  int64_t time = 0;
  do {
    process->now = process->output.now = process->block + time;
    process->output.time = (uint32_t)time;
    event = take_input(process, event, time < last ? time : INT64_MAX);
    time = length ? play(process) - process->block : 0;
    if (event) {
      time = CQ_MIN(time, CQ_MIN(event->time.frames, last));
    }
  } while (time <= last);

  announce_changes(process);
  process->block += length;
  const cq_moment end = cq_clock_moment(&process->clock, process->block);
  cq_watch_serve(&process->watch, &process->feed, &process->output, &process->accompanist.sounding,
                 end);
  cq_feed_flush(&process->feed, end);
}

void cq_process_run(cq_process* process, uint32_t length)
{
  const LV2_Atom_Event* first = cq_next_event(process->ports[CQ_PORT_MIDI_IN], NULL);
  cq_output_begin(&process->output, process->ports[CQ_PORT_MIDI_OUT]);

  // A host that runs no frames only wants the ports updated, and may not read our note-offs.
  if (length || first) {
    run_block(process, first, length);
  }
  report(process, CQ_PORT_NOTES_LEARNT, (float)atomic_load(&process->link.notes_learnt));
  report(process, CQ_PORT_STATUS, (float)atomic_load(&process->link.status));
  report(process, CQ_PORT_NOTES_UNHEARD, (float)process->feed.notes_unheard);
}
