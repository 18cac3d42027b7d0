#include "realtime/process.h"

#include <math.h>

// A host sets a preset's ports within this long of restoring its state.
static const double preset_seconds = 0.25;

bool cq_process_init(cq_process* process, double rate, cq_shell shell)
{
  cq_feed_init(&process->feed, &process->link, shell);
  process->setup_reader = cq_setup_reader_new();
  cq_chord_follower* follower = cq_chord_follower_new();
  const bool has_output = cq_output_init(&process->output, shell);
  cq_clock_init(&process->clock, rate);
  cq_player_init(&process->player, &process->clock, &process->link.cues, &process->output,
                 follower);
  const bool has_accompanist = cq_accompanist_init(&process->accompanist, &process->player);
  return process->setup_reader && follower && has_output && has_accompanist;
}

void cq_process_destroy(cq_process* process)
{
  cq_accompanist_destroy(&process->accompanist);
  cq_chord_follower_free(process->player.follower);
  cq_moves_free(process->output.moves);
  cq_setup_reader_free(process->setup_reader);
}

void cq_process_activate(cq_process* process)
{
  process->activated = process->block > 0;
}

cq_moment cq_process_moment(const cq_process* process)
{
  return cq_clock_moment(&process->clock, process->now);
}

// Gives an event to all who follow events: the player, the accompanist and the engine.
static void tell(cq_process* process, cq_event event)
{
  event.at = cq_process_moment(process);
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

static void tell_key_up(cq_process* process, unsigned key, double ago_seconds)
{
  tell(process,
       (cq_event){.type = CQ_EVENT_KEY_UP,
                  .key = {(uint8_t)(key / CQ_PITCHES), key % CQ_PITCHES, 0, (float)ago_seconds}});
}

static void tell_at_rest(cq_process* process, uint8_t controller, uint8_t channel)
{
  tell(process,
       (cq_event){.type = CQ_EVENT_EXPRESSION,
                  .expression = {controller, channel, 0, cq_controller_default(controller)}});
}

// This and tell_setup tell only a change, unless they are to tell it `again`.
static void tell_chord(cq_process* process, bool again)
{
  const cq_steering_keys chord = cq_keyboard_chord(&process->keyboard);
  if (chord.classes != process->chord.classes || chord.lowest != process->chord.lowest ||
      chord.held != process->chord.held || again) {
    process->chord = chord;
    tell(process, (cq_event){.type = CQ_EVENT_CHORD, .chord = chord});
  }
}

static void tell_setup(cq_process* process, bool again)
{
  cq_setup declared = cq_setup_declared(process->setup_reader);
  declared.input = (uint8_t)process->player.rules.controls[CQ_CONTROL_INPUT];
  const cq_setup setup = cq_keyboard_declare(&process->keyboard, declared);
  if (again || !cq_setup_declares_alike(setup, process->setup) ||
      setup.evident_members != process->setup.evident_members ||
      setup.evident_drums != process->setup.evident_drums) {
    process->setup = setup;
    tell(process, (cq_event){.type = CQ_EVENT_SETUP, .setup = setup});
  }
}

static bool input_passes(const cq_process* process)
{
  const float* controls = process->player.rules.controls;
  return controls[CQ_CONTROL_THRU] > 0 || controls[CQ_CONTROL_ENABLED] == 0;
}

static void read_controls(cq_process* process, const float controls[CQ_CONTROL_COUNT], bool again)
{
  for (cq_control id = 0; id < CQ_CONTROL_COUNT; ++id) {
    if (again || controls[id] != process->player.rules.controls[id]) {
      tell(process, (cq_event){.type = CQ_EVENT_CONTROL, .control = {id, controls[id]}});
    }
  }
  tell_setup(process, false);
  if (process->chord.classes && controls[CQ_CONTROL_STEER_CHANNEL] == 0 &&
      controls[CQ_CONTROL_SPLIT] == 0) {
    cq_keyboard_let_go(&process->keyboard);
    cq_keyboard_unlatch(&process->keyboard);
    tell_chord(process, false);
  }
}

// A session or preset may have been saved with a button down, and must not press it again.
static void read_buttons(cq_process* process, const bool buttons[CQ_COMMAND_COUNT])
{
  if (atomic_load(&process->link.restoring) ||
      atomic_exchange(&process->link.preset_loaded, false)) {
    process->buttons_from = process->now + cq_clock_frames(&process->clock, preset_seconds);
    process->reset_until = process->buttons_from;
  }
  for (cq_command_id id = 0; id < CQ_COMMAND_COUNT; ++id) {
    if (buttons[id] && process->released[id] && process->now >= process->buttons_from) {
      tell_command(process, id);
    }
    process->released[id] = !buttons[id];
  }
}

static void go_to(cq_process* process, cq_frames frame)
{
  process->now = frame;
  cq_output_go_to(&process->output, frame, (uint32_t)(frame - process->block));
}

// Tells all that has changed between blocks.
void cq_process_begin(cq_process* process, const float controls[CQ_CONTROL_COUNT],
                      const bool buttons[CQ_COMMAND_COUNT])
{
  go_to(process, process->block);
  cq_transport_change missed = CQ_TRANSPORT_UPDATE;
  const bool mended = cq_feed_mend(&process->feed, &process->clock, &missed);
  read_controls(process, controls, mended || !process->block);
  if (atomic_exchange(&process->link.restored, false)) {
    tell(process, (cq_event){.type = CQ_EVENT_RESTORED});
  }
  if (process->activated || mended) {
    tell(process, (cq_event){.type = CQ_EVENT_SILENCE});
  }
  if (mended) {
    tell_setup(process, true);
    tell_transport(process, missed);
    tell_chord(process, true);
    tell(process, (cq_event){.type = CQ_EVENT_GESTURE, .gesture = process->gesture});
  }
  read_buttons(process, buttons);
  if (process->activated || !input_passes(process)) {
    cq_output_abandon_keys(&process->output);
    cq_output_abandon_controllers(&process->output);
  }
  if (process->activated || !process->block) {
    process->reset_until = process->now + cq_clock_frames(&process->clock, preset_seconds);
  }
  if (process->activated) {
    // The pedal may have come up unseen.
    for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
      tell_at_rest(process, CQ_SUSTAIN, channel);
    }
    cq_clock_interrupt(&process->clock);
    cq_keyboard_let_go(&process->keyboard);
    process->activated = false;
  }
  cq_output_settle(&process->output);
}

// `coming` is the message that is about to be taken, if any.
static void end_lost_keys(cq_process* process, cq_midi coming)
{
  const double seconds = cq_process_moment(process).seconds;
  for (cq_lost_key lost; cq_keyboard_next_lost(&process->keyboard, process->player.rules.controls,
                                               seconds, coming, &lost);) {
    tell_key_up(process, lost.key, seconds - lost.ended_seconds);
    cq_output_lose_key(&process->output, lost.key, lost.is_pad);
  }
}

void cq_process_take_position(cq_process* process, const cq_host_position* position)
{
  process->has_input = true;
  const bool rolled = cq_clock_rolls(&process->clock);
  cq_transport_change change = CQ_TRANSPORT_UPDATE;
  if (!cq_clock_follow(&process->clock, process->now, position, &change)) {
    return;
  }
  tell_transport(process, change);
  if (change == CQ_TRANSPORT_LOOP) {
    const cq_keys ended = cq_keyboard_wrap(&process->keyboard);
    for (unsigned key = cq_keys_next(&ended, 0); key < CQ_KEY_IDS;
         key = cq_keys_next(&ended, key + 1)) {
      tell_key_up(process, key, 0);
    }
  } else if (cq_move_lifts_keys(change, rolled)) {
    cq_keyboard_let_go(&process->keyboard);
    cq_output_abandon_keys(&process->output);
  }
  if (change == CQ_TRANSPORT_STOP || change == CQ_TRANSPORT_LOCATE) {
    cq_keyboard_unlatch(&process->keyboard);
  }
}

void cq_process_take_midi(cq_process* process, const uint8_t* bytes, uint32_t size)
{
  process->has_input = true;
  const cq_midi midi = cq_midi_read(bytes, size);
  const double seconds = cq_process_moment(process).seconds;
  end_lost_keys(process, midi);
  const cq_meaning meaning =
      cq_keyboard_take(&process->keyboard, process->player.rules.controls, seconds, midi);
  if (size) {
    cq_setup_read(process->setup_reader, bytes[0], bytes + 1, size - 1);
  }
  tell_setup(process, false);
  if (meaning.heard) {
    tell(process,
         (cq_event){.type = midi.kind == CQ_MIDI_KEY_DOWN ? CQ_EVENT_KEY_DOWN : CQ_EVENT_KEY_UP,
                    .key = {midi.channel, midi.pitch, midi.value, 0}});
  } else if (meaning.expresses) {
    tell(process, (cq_event){.type = CQ_EVENT_EXPRESSION, .expression = midi.expression});
  } else if (midi.kind == CQ_MIDI_RESET_CONTROLLERS) {
    // As MIDI's RP-015 has it, a reset leaves breath and timbre as they are.
    for (uint8_t id = 0; id <= (uint8_t)CQ_PRESSURE; ++id) {
      if (id != CQ_BREATH) {
        tell_at_rest(process, id, midi.channel);
      }
    }
  } else if (midi.kind == CQ_MIDI_ALL_OFF) {
    cq_keyboard_let_go(&process->keyboard);
    tell(process, (cq_event){.type = CQ_EVENT_SILENCE});
    if (meaning.panics && process->now >= process->reset_until) {
      tell_command(process, CQ_COMMAND_INTERRUPT);
    }
  } else if (meaning.triggers || meaning.interrupts) {
    // A switch that is set to do both stops us if we are playing, and starts us if not.
    const bool stops = meaning.interrupts &&
                       (!meaning.triggers || cq_player_is_playing(&process->player, process->now));
    tell_command(process, stops ? CQ_COMMAND_INTERRUPT : CQ_COMMAND_TRIGGER);
  }
  if (meaning.passes && input_passes(process)) {
    cq_output_pass(&process->output, midi, bytes, size);
  }
}

void cq_process_take_event(cq_process* process, cq_event event)
{
  process->has_input = true;
  process->gesture = event.type == CQ_EVENT_GESTURE ? event.gesture : process->gesture;
  if (event.type == CQ_EVENT_COMMAND && event.command.id == CQ_COMMAND_SOUND) {
    cq_player_preview(&process->player, process->now, (uint8_t)event.command.value);
  } else {
    tell(process, event);
  }
}

// Returns the next frame at which something is due.
static cq_frames play(cq_process* process)
{
  end_lost_keys(process, (cq_midi){0});
  const cq_frames accompanying = cq_accompanist_play(&process->accompanist, process->now);
  const cq_frames cued = cq_player_play(&process->player, process->now);
  if (!cq_player_is_playing(&process->player, process->now)) {
    cq_output_return_controllers(&process->output);
  }
  const cq_ticks move = cq_output_move(&process->output, cq_process_moment(process).ticks);
  const cq_frames lost = cq_clock_frames(&process->clock, process->keyboard.played.due_seconds);
  const cq_frames moving = cq_clock_frame(&process->clock, move);
  return CQ_MAX(CQ_MIN(CQ_MIN(lost, moving), CQ_MIN(cued, accompanying)), process->now + 1);
}

void cq_process_play_until(cq_process* process, uint32_t time)
{
  if (process->has_input) {
    process->has_input = false;
    tell_chord(process, false);
    cq_output_settle(&process->output);
  }
  const cq_frames until = process->block + time;
  while (process->now < until) {
    const cq_frames next = play(process);
    go_to(process, CQ_MIN(next, until));
  }
}

// Any event in the queue has the worker called. So one is added only to an empty queue, which also
// keeps it from filling while the worker is stalled.
void cq_process_wake_worker(cq_process* process)
{
  if (!cq_ring_used(&process->link.events)) {
    cq_feed_tell(&process->feed,
                 &(cq_event){.at = cq_process_moment(process), .type = CQ_EVENT_TIME});
  }
}

void cq_process_end(cq_process* process)
{
  process->block = process->now;
  cq_feed_flush(&process->feed, cq_process_moment(process));
}
