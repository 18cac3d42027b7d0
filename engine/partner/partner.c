#include "consequent/partner.h"

#include "consequent/base.h"
#include "partner/moves.h"
#include "partner/parts.h"

#include <stdlib.h>
#include <string.h>

// With every key up for this long, the take is over.
static const double long_silence_seconds = 8.0071;

// A stale model is rebuilt at this pace by the events' clock, so that it is ready at the same
// moment however the worker is run, and no job is long.
static const double rebuild_step_seconds = 0.00515;
enum {
  REBUILD_STEP_NOTES = 48
};

enum {
  DECISION_EFFORT = 3 // With nothing to compose
};

static bool is_stale(const cq_partner* partner)
{
  return cq_memory_is_stale(partner->memories.slots[CQ_SLOT_MEMORY]) ||
         cq_memory_is_stale(partner->memories.slots[CQ_SLOT_OWN_STYLE]);
}

// After anything that may have moved a memory or its model.
static void follow_memory(cq_partner* partner)
{
  cq_memory** slots = partner->memories.slots;
  partner->recorder.memory = slots[CQ_SLOT_MEMORY];
  cq_memory_set_horizon(slots[CQ_SLOT_MEMORY],
                        (size_t)cq_stage_choice(&partner->stage, CQ_CONTROL_HORIZON));
  cq_ear_set_memory(partner->ear, cq_memory_model(slots[CQ_SLOT_MEMORY]));
  if (isinf(partner->rebuild_seconds) && is_stale(partner)) {
    partner->rebuild_seconds = partner->stage.now.seconds + rebuild_step_seconds;
  }
}

cq_partner* cq_partner_new(cq_cue_sink sink, void* handle)
{
  cq_partner* partner = calloc(1, sizeof(cq_partner));
  if (!partner) {
    return NULL;
  }
  cq_memory** slots = partner->memories.slots;
  cq_muse* muse = &partner->muse;
  cq_performer* performer = &partner->turns.performer;
  partner->ear = cq_ear_new(cq_recorder_record, &partner->recorder);
  slots[CQ_SLOT_MEMORY] = cq_memory_new(cq_journal_new());
  slots[CQ_SLOT_OWN_STYLE] = cq_memory_new(cq_journal_new());
  muse->composer = cq_composer_new();
  if (!partner->ear || !slots[CQ_SLOT_MEMORY] || !slots[CQ_SLOT_OWN_STYLE] || !muse->composer) {
    cq_partner_free(partner);
    return NULL;
  }
  muse->stage = performer->stage = &partner->stage;
  muse->ear = performer->ear = partner->ear;
  muse->memories = &partner->memories;
  performer->muse = muse;
  performer->sink = sink;
  performer->handle = handle;
  performer->due_seconds = partner->take_ends_seconds = partner->rebuild_seconds = INFINITY;
  partner->opening.due_seconds = partner->accompanying.due_seconds = INFINITY;
  partner->stage.transport =
      (cq_transport){.song = CQ_NOWHERE, .tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};
  follow_memory(partner);
  cq_set_clock(&partner->stage, &partner->turns);
  return partner;
}

void cq_partner_free(cq_partner* partner)
{
  if (partner) {
    cq_performer_free(&partner->turns.performer);
    cq_opening_free(&partner->opening);
    cq_accompanying_free(&partner->accompanying);
    cq_muse_free(&partner->muse);
    cq_memories_free(&partner->memories);
    cq_ear_free(partner->ear);
    free(partner);
  }
}

void cq_partner_set_style_source(cq_partner* partner, cq_style_source source, void* handle)
{
  partner->muse.source = source;
  partner->muse.source_handle = handle;
}

void cq_partner_set_replies_sink(cq_partner* partner, cq_replies_sink sink, void* handle)
{
  partner->accompanying.sink = sink;
  partner->accompanying.handle = handle;
}

// The note of a key that is still down ends here.
static void end_take(cq_partner* partner)
{
  cq_ear_flush(partner->ear, partner->stage.now);
  cq_recorder_end_take(&partner->recorder);
  partner->take_ends_seconds = INFINITY;
}

static void key_down(cq_partner* partner, uint8_t channel, uint8_t pitch, uint8_t velocity)
{
  cq_stage* stage = &partner->stage;
  const cq_played struck = {.note = {.channel = channel, .pitch = pitch, .velocity = velocity},
                            .song = cq_stage_song(stage, stage->now.ticks)};
  const double beat_seconds =
      cq_metre_beat(stage->transport.metre) * cq_seconds_per_tick(stage->transport.tempo);
  cq_turns_key_down(&partner->turns);
  cq_partner_learn_own(partner);
  cq_hands_press(&stage->hands, stage->now, channel, pitch, 0.97 * beat_seconds);
  cq_ear_key_down(partner->ear, stage->now, channel, pitch, velocity,
                  cq_recorder_expect(&partner->recorder, &struck));
  partner->take_ends_seconds = INFINITY;
}

static void key_up(cq_partner* partner, uint8_t channel, uint8_t pitch, double ago_seconds)
{
  cq_stage* stage = &partner->stage;
  const double seconds = stage->now.seconds - ago_seconds;
  const cq_moment ended = {seconds, cq_stage_clock(stage, seconds)};
  if (stage->hands.down[channel][pitch]) {
    cq_hands_release(&stage->hands, ended, channel, pitch);
    cq_ear_key_up(partner->ear, ended, channel, pitch);
    if (!stage->hands.held) {
      partner->take_ends_seconds = CQ_MAX(seconds + long_silence_seconds, stage->now.seconds);
      cq_performer_wake(&partner->turns.performer);
    }
  }
}

// Some keyboards send All Notes Off whenever the hands come up, so the take goes on.
static void all_keys_up(cq_partner* partner)
{
  for (unsigned key = 0; key < CQ_CHANNELS * CQ_PITCHES && partner->stage.hands.held; ++key) {
    key_up(partner, (uint8_t)(key / CQ_PITCHES), key % CQ_PITCHES, 0);
  }
  cq_turns_interrupt(&partner->turns);
}

static void move_transport(cq_partner* partner, const cq_transport* transport)
{
  if (transport->change != CQ_TRANSPORT_UPDATE) {
    end_take(partner);
  }
  partner->has_rolled |= transport->song != CQ_NOWHERE;
  cq_move_transport(&partner->stage, &partner->turns, transport);
}

static void switch_learning(cq_partner* partner)
{
  const cq_stage* stage = &partner->stage;
  const bool on =
      cq_stage_is_on(stage, CQ_CONTROL_ENABLED) && cq_stage_is_on(stage, CQ_CONTROL_LEARN);
  if (on && !partner->recorder.on) {
    cq_recorder_start(&partner->recorder, stage->now);
  } else if (!on && partner->recorder.on) {
    const cq_unsettled unsettled = cq_ear_unsettled(partner->ear, stage->now);
    cq_recorder_stop(&partner->recorder, stage->now, &unsettled);
  }
}

static void steer(cq_wishes* wishes, cq_control control)
{
  static const bool refits[CQ_CONTROL_COUNT] = {
      [CQ_CONTROL_LOWEST] = true, [CQ_CONTROL_HIGHEST] = true,    [CQ_CONTROL_KEY] = true,
      [CQ_CONTROL_SCALE] = true,  [CQ_CONTROL_PITCH_LINK] = true,
  };
  static const bool steers[CQ_CONTROL_COUNT] = {
      [CQ_CONTROL_INSTRUMENTS] = true,  [CQ_CONTROL_MELODY_LEADS] = true,
      [CQ_CONTROL_VARIATION] = true,    [CQ_CONTROL_MORPH] = true,
      [CQ_CONTROL_USE_CAPTURES] = true, [CQ_CONTROL_TEXTURE] = true,
      [CQ_CONTROL_STYLE] = true,        [CQ_CONTROL_SEED] = true,
      [CQ_CONTROL_RITARD] = true,       [CQ_CONTROL_SURPRISE] = true,
      [CQ_CONTROL_DENSITY] = true,      [CQ_CONTROL_FIDELITY] = true,
      [CQ_CONTROL_BLEND] = true,        [CQ_CONTROL_RHYTHM_LINK] = true,
      [CQ_CONTROL_DEVELOPMENT] = true,
  };
  wishes->refit |= refits[control];
  wishes->steered |= steers[control];
}

static void set_control(cq_partner* partner, cq_control control, float value)
{
  cq_stage* stage = &partner->stage;
  cq_turns* turns = &partner->turns;
  if (partner->told[control] && stage->controls[control] == value) {
    return;
  }
  // Before the song has ever rolled, a hand on these two asks to hear something.
  if ((control == CQ_CONTROL_GENERATE || control == CQ_CONTROL_MODE) && partner->told[control] &&
      !partner->has_rolled) {
    turns->performer.resting = false;
  }
  const bool followed_player = cq_stage_follows_player(stage);
  partner->told[control] = true;
  stage->controls[control] = value;
  const bool on = cq_stage_is_on(stage, control);
  if (control == CQ_CONTROL_ENABLED && !on) {
    cq_hands_release_all(&stage->hands, stage->now);
    end_take(partner);
    cq_fall_silent(turns);
  } else if (control == CQ_CONTROL_GENERATE && on) {
    cq_turns_generate_on(turns);
  } else if (control == CQ_CONTROL_GENERATE || control == CQ_CONTROL_MODE) {
    cq_turns_interrupt(turns);
  } else if (followed_player != cq_stage_follows_player(stage)) {
    cq_set_clock(stage, turns);
  } else if (control == CQ_CONTROL_STYLE) {
    cq_muse_load_style(&partner->muse);
  }
  steer(&turns->wishes, control);
  switch_learning(partner);
  cq_performer_wake(&turns->performer);
}

static void set_guide(cq_partner* partner, const cq_event* event)
{
  cq_stage* stage = &partner->stage;
  cq_turns* turns = &partner->turns;
  if (event->type == CQ_EVENT_GESTURE) {
    turns->wishes.refit |= memcmp(&stage->gesture, &event->gesture, sizeof(cq_gesture)) != 0;
    stage->gesture = event->gesture;
  } else {
    turns->wishes.refit |= stage->chord != event->chord;
    turns->performer.resting &= !event->chord;
    stage->chord = event->chord;
  }
  cq_performer_wake(&turns->performer);
}

double cq_partner_due_seconds(const cq_partner* partner)
{
  const double playing =
      CQ_MIN(partner->turns.performer.due_seconds,
             CQ_MIN(partner->opening.due_seconds, partner->accompanying.due_seconds));
  return CQ_MIN(playing, CQ_MIN(partner->take_ends_seconds, partner->rebuild_seconds));
}

static void rebuild(cq_partner* partner)
{
  partner->rebuild_seconds = INFINITY;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const cq_status status = cq_memory_rebuild(partner->memories.slots[slot], REBUILD_STEP_NOTES);
    partner->recorder.status = cq_first_fault(partner->recorder.status, status);
  }
  if (!is_stale(partner)) {
    cq_opening_reconsider(&partner->opening, &partner->stage);
  }
}

static int decide(cq_partner* partner)
{
  if (cq_turns_decide(&partner->turns)) {
    return CQ_JOB_EFFORT;
  }
  cq_partner_learn_own(partner);
  follow_memory(partner);
  return DECISION_EFFORT;
}

// Timers fire at their own times, so that it does not matter which event shows them to be due.
static int fire_timer(cq_partner* partner, double due)
{
  partner->stage.now = (cq_moment){due, cq_stage_clock(&partner->stage, due)};
  if (due == partner->take_ends_seconds) {
    end_take(partner);
    cq_opening_reconsider(&partner->opening, &partner->stage);
  } else if (due == partner->opening.due_seconds) {
    cq_opening_begin(&partner->opening, &partner->turns,
                     partner->stage.hands.held || !isinf(partner->take_ends_seconds));
  } else if (due == partner->rebuild_seconds) {
    rebuild(partner);
  } else if (due == partner->accompanying.due_seconds) {
    cq_accompanying_prepare(&partner->accompanying, &partner->muse);
  } else {
    return decide(partner);
  }
  follow_memory(partner);
  return CQ_JOB_EFFORT;
}

// Takes a step of what is under way, or else is due by some time. Returns the effort, or 0.
static int catch_up(cq_partner* partner, double seconds)
{
  if (partner->turns.deciding != CQ_DECIDE_AFRESH) {
    return decide(partner);
  }
  if (partner->opening.understudy) {
    cq_opening_step(&partner->opening, &partner->turns);
    return CQ_JOB_EFFORT;
  }
  const double due = cq_partner_due_seconds(partner);
  return due <= seconds ? fire_timer(partner, due) : 0;
}

static void take_event(cq_partner* partner, const cq_event* event)
{
  if (event->type == CQ_EVENT_TIME) {
    return;
  }
  cq_stage* stage = &partner->stage;
  // These only colour the notes, and change no decision.
  if (event->type == CQ_EVENT_EXPRESSION || event->type == CQ_EVENT_SETUP) {
    stage->now = event->at;
    cq_ear_hear(partner->ear, event);
    return;
  }
  stage->now = stage->last_event = event->at;
  const bool enabled = cq_stage_is_on(stage, CQ_CONTROL_ENABLED);
  if (event->type == CQ_EVENT_KEY_DOWN && enabled) {
    key_down(partner, event->key.channel, event->key.pitch, event->key.velocity);
  } else if (event->type == CQ_EVENT_KEY_UP) {
    key_up(partner, event->key.channel, event->key.pitch, event->key.ago_seconds);
  } else if (event->type == CQ_EVENT_SILENCE) {
    all_keys_up(partner);
  } else if (event->type == CQ_EVENT_RESTORED) {
    cq_turns_interrupt(&partner->turns);
  } else if (event->type == CQ_EVENT_TRANSPORT) {
    move_transport(partner, &event->transport);
  } else if (event->type == CQ_EVENT_CONTROL) {
    set_control(partner, event->control.id, event->control.value);
  } else if (event->type == CQ_EVENT_CONTINUE) {
    cq_turns_ask(&partner->turns, event->delay);
  } else if (event->type == CQ_EVENT_COMMAND) {
    cq_partner_obey(partner, event->command.id, event->command.value);
  } else if (event->type == CQ_EVENT_CHORD || event->type == CQ_EVENT_GESTURE) {
    set_guide(partner, event);
  } else if (event->type == CQ_EVENT_SKETCH) {
    cq_partner_place(partner, event->sketch.number, event->sketch.note);
  }
  cq_opening_hear(&partner->opening, stage, event);
  cq_accompanying_hear(&partner->accompanying, stage, event);
  follow_memory(partner);
}

// A memory that has work left over, or NULL.
static cq_memory* busy_memory(const cq_partner* partner)
{
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    if (cq_memory_is_busy(partner->memories.slots[slot])) {
      return partner->memories.slots[slot];
    }
  }
  return NULL;
}

bool cq_partner_step(cq_partner* partner, const cq_event* event, long* effort)
{
  if (cq_muse_is_loading(&partner->muse)) {
    *effort += CQ_JOB_EFFORT;
    cq_muse_go_on_loading(&partner->muse);
  } else if (busy_memory(partner)) {
    *effort += CQ_JOB_EFFORT;
    const cq_status status = cq_memory_step(busy_memory(partner));
    partner->recorder.status = cq_first_fault(partner->recorder.status, status);
  } else {
    const int spent = catch_up(partner, event->at.seconds);
    *effort += CQ_MAX(spent, 1);
    if (!spent) {
      take_event(partner, event);
      partner->event_taken = true;
    }
  }
  const bool heard =
      partner->event_taken && !cq_muse_is_loading(&partner->muse) && !busy_memory(partner);
  partner->event_taken &= !heard;
  return !heard;
}

void cq_partner_hear(cq_partner* partner, const cq_event* event)
{
  for (long effort = 0; cq_partner_step(partner, event, &effort);) {
  }
}

cq_report cq_partner_report(const cq_partner* partner)
{
  const cq_recorder* recorder = &partner->recorder;
  return (cq_report){recorder->notes_learnt, recorder->changes,
                     cq_first_fault(recorder->status, cq_muse_status(&partner->muse))};
}

cq_journal* cq_partner_snapshot(cq_partner* partner, cq_slot slot)
{
  if (slot == CQ_SLOT_OWN_STYLE) {
    return cq_journal_snapshot(cq_memory_journal(partner->memories.slots[slot]), NULL, 0);
  }
  const cq_unsettled unsettled = cq_ear_unsettled(partner->ear, partner->stage.now);
  return cq_recorder_snapshot(&partner->recorder, &unsettled);
}

cq_edits* cq_partner_snapshot_edits(cq_partner* partner, cq_journal* const journals[CQ_SLOT_COUNT])
{
  cq_edits* edits = cq_edits_begin(cq_memories_edits(&partner->memories), NULL);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT && edits; ++slot) {
    edits->saved_notes[slot] = journals[slot] ? cq_journal_note_count(journals[slot]) : 0;
  }
  return edits;
}

cq_status cq_partner_restore(cq_partner* partner, cq_restored restored)
{
  const bool new_memory = cq_restored_has_notes(&restored, CQ_SLOT_MEMORY);
  if (new_memory) {
    // A restore has no time, so how much of our phrase has sounded is unknown: it is kept whole.
    partner->turns.performer.turn.state = CQ_TURN_NONE;
    end_take(partner);
    cq_start_afresh(&partner->stage, &partner->turns);
  }
  const cq_status status = cq_memories_restore(&partner->memories, &restored);
  follow_memory(partner);
  if (new_memory) {
    partner->recorder.status = CQ_OK;
    cq_recorder_end_take(&partner->recorder);
  }
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_memory_free(restored.memories[slot]);
  }
  cq_edits_free(restored.edits);
  return status;
}
