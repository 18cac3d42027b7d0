#include "partner/learning.h"

#include "partner/audition.h"

// With every key up for this long, the take is over.
static const double long_silence_seconds = 8.0071;

// A stale model is rebuilt at this pace by the events' clock, so that it is ready at the same
// moment however the worker is run, and no job is long.
static const double rebuild_step_seconds = 0.00515;
enum {
  REBUILD_STEP_NOTES = 48
};

static bool is_stale(const cq_learning* self)
{
  return cq_memory_is_stale(self->memories.slots[CQ_SLOT_MEMORY]) ||
         cq_memory_is_stale(self->memories.slots[CQ_SLOT_OWN_STYLE]);
}

// After anything that may have moved a memory or its model.
static void follow_memory(cq_learning* self)
{
  cq_memory* memory = self->memories.slots[CQ_SLOT_MEMORY];
  self->recorder.memory = memory;
  cq_memory_set_horizon(memory, (size_t)cq_live_choice(self->live, CQ_CONTROL_HORIZON));
  cq_hearing_set_memory(self->hearing, cq_memory_model(memory));
  if (isinf(self->rebuild_seconds) && is_stale(self)) {
    self->rebuild_seconds = self->live->now.seconds + rebuild_step_seconds;
  }
}

bool cq_learning_init(cq_learning* self, const cq_live* live)
{
  cq_memory** slots = self->memories.slots;
  self->live = live;
  self->take_ends_seconds = self->rebuild_seconds = INFINITY;
  self->hearing = cq_hearing_new(cq_recorder_record, &self->recorder);
  slots[CQ_SLOT_MEMORY] = cq_memory_new(cq_journal_new());
  slots[CQ_SLOT_OWN_STYLE] = cq_memory_new(cq_journal_new());
  if (!self->hearing || !slots[CQ_SLOT_MEMORY] || !slots[CQ_SLOT_OWN_STYLE]) {
    return false;
  }
  follow_memory(self);
  cq_hearing_follow_clock(self->hearing, live, CQ_TRANSPORT_UPDATE);
  return true;
}

void cq_learning_free(cq_learning* self)
{
  cq_memories_free(&self->memories);
  cq_hearing_free(self->hearing);
}

// The note of a key that is still down ends here.
static void end_take(cq_learning* self)
{
  cq_hearing_flush(self->hearing, self->live->now);
  cq_recorder_end_take(&self->recorder);
  self->take_ends_seconds = INFINITY;
}

// The last notes played stay with their take, but a key that is down goes to the next.
static void break_take(cq_learning* self)
{
  if (!self->keys_down) {
    cq_hearing_flush(self->hearing, self->live->now);
  }
  cq_recorder_end_take(&self->recorder);
}

static void judge(cq_learning* self, cq_performer* performer, const cq_answer* answer,
                  cq_origin origin)
{
  if (answer && self->recorder.on && !(answer->judged && origin == CQ_ORIGIN_KEPT)) {
    break_take(self);
    cq_recorder_add(&self->recorder, answer->notes, answer->count, origin);
    cq_performer_mark_judged(performer, answer->id);
  }
}

static void judge_numbered(cq_learning* self, cq_performer* performer, int value, cq_origin origin)
{
  const cq_answers* answers = cq_performer_answers(performer);
  const cq_phrase* phrase = &cq_performer_offer(performer)->phrase;
  const cq_answer* listed = cq_answers_newest(answers, cq_performer_turn(performer)->id);
  const int number = cq_audition_answer(performer, self->live, value);
  if (number != CQ_PRESENT_ANSWER) {
    judge(self, performer, cq_answers_sounded(answers, number, self->live->now.ticks), origin);
  } else if (listed) {
    judge(self, performer, listed, origin);
  } else if (phrase->count && self->recorder.on) {
    break_take(self);
    cq_recorder_add(&self->recorder, phrase->notes, phrase->count, origin);
  }
}

void cq_learning_keep_own(cq_learning* self, cq_performer* performer)
{
  const cq_turn* turn = cq_performer_turn(performer);
  const cq_answers* answers = cq_performer_answers(performer);
  const size_t sounding =
      turn->state == CQ_TURN_TAKEN && !turn->repeat && cq_answers_newest(answers, turn->id);
  if (sounding < answers->count && answers->list[sounding].id > self->own_learnt) {
    self->own_learnt = answers->list[sounding].id;
    if (cq_live_is_on(self->live, CQ_CONTROL_LEARN_OWN)) {
      judge(self, performer, &answers->list[sounding], CQ_ORIGIN_KEPT);
      follow_memory(self);
    }
  }
}

static void edit(cq_learning* self, cq_command_id command, int value)
{
  cq_memories* memories = &self->memories;
  break_take(self);
  const size_t takes = cq_journal_take_count(cq_memory_journal(memories->slots[CQ_SLOT_MEMORY]));
  cq_status status = CQ_OK;
  if (command == CQ_COMMAND_MAKE_STYLE) {
    status = cq_memories_make_style(memories);
  } else if (command == CQ_COMMAND_UNDO) {
    status = cq_memories_undo(memories);
  } else if (command == CQ_COMMAND_FORGET_SET_ASIDE) {
    status = cq_memories_forget_set_aside(memories);
  } else {
    const size_t end = value && command != CQ_COMMAND_FORGET ? (size_t)value : takes;
    status = cq_memories_delete_takes(memories, command == CQ_COMMAND_FORGET ? 0 : end - 1, end);
    // The latest take is in the context too, where it would go on shaping the answers.
    if (end == takes) {
      cq_hearing_forget(self->hearing);
    }
  }
  ++self->recorder.changes;
  self->recorder.status = status;
  cq_recorder_end_take(&self->recorder);
}

static void obey(cq_learning* self, cq_performer* performer, cq_command_id command, int value)
{
  if (command == CQ_COMMAND_KEEP || command == CQ_COMMAND_REJECT) {
    judge_numbered(self, performer, value,
                   command == CQ_COMMAND_KEEP ? CQ_ORIGIN_KEPT : CQ_ORIGIN_REJECTED);
  } else if (command == CQ_COMMAND_MAKE_STYLE || command == CQ_COMMAND_DELETE_TAKE ||
             command == CQ_COMMAND_FORGET || command == CQ_COMMAND_UNDO ||
             command == CQ_COMMAND_FORGET_SET_ASIDE) {
    edit(self, command, value);
  }
}

static void follow_switches(cq_learning* self)
{
  const cq_live* live = self->live;
  const bool on = cq_live_is_on(live, CQ_CONTROL_ENABLED) && cq_live_is_on(live, CQ_CONTROL_LEARN);
  if (on && !self->recorder.on) {
    cq_recorder_start(&self->recorder, live->now);
  } else if (!on && self->recorder.on) {
    const cq_unsettled unsettled = cq_hearing_unsettled(self->hearing, live->now);
    cq_recorder_stop(&self->recorder, live->now, &unsettled);
  }
}

static void press(cq_learning* self, const cq_event* event)
{
  const cq_played struck = {.note = {.channel = event->key.channel,
                                     .pitch = event->key.pitch,
                                     .velocity = event->key.velocity},
                            .song = cq_live_song(self->live, event->at.ticks)};
  cq_hearing_key_down(self->hearing, event->at, event->key.channel, event->key.pitch,
                      event->key.velocity, cq_recorder_expect(&self->recorder, &struck));
  self->take_ends_seconds = INFINITY;
}

void cq_learning_release_keys(cq_learning* self, const cq_event* event)
{
  const cq_cue_rules* rules = &self->live->rules;
  if (event->type == CQ_EVENT_KEY_UP && rules->down[event->key.channel][event->key.pitch]) {
    cq_hearing_key_up(self->hearing, cq_live_note_end(self->live, event), event->key.channel,
                      event->key.pitch);
  }
  // Some keyboards send All Notes Off whenever the hands come up, so the take goes on.
  for (unsigned key = 0; event->type == CQ_EVENT_SILENCE && key < CQ_CHANNELS * CQ_PITCHES; ++key) {
    if (rules->down[key / CQ_PITCHES][key % CQ_PITCHES]) {
      cq_hearing_key_up(self->hearing, event->at, (uint8_t)(key / CQ_PITCHES), key % CQ_PITCHES);
    }
  }
}

void cq_learning_hear(cq_learning* self, cq_performer* performer, const cq_event* event,
                      cq_news news)
{
  const cq_live* live = self->live;
  if (news.keys_lifted && (event->type == CQ_EVENT_KEY_UP || event->type == CQ_EVENT_SILENCE)) {
    self->take_ends_seconds =
        CQ_MAX(live->lifted.seconds + long_silence_seconds, live->now.seconds);
  }
  const cq_transport_change change =
      event->type == CQ_EVENT_TRANSPORT ? event->transport.change : CQ_TRANSPORT_UPDATE;
  if (change != CQ_TRANSPORT_UPDATE ||
      (event->type == CQ_EVENT_CONTROL && news.effect == CQ_CUES_SILENCED)) {
    end_take(self);
  }
  if (news.clock_moved) {
    cq_hearing_follow_clock(self->hearing, live, change);
  }
  if (news.effect == CQ_CUES_MAY_YIELD) {
    cq_learning_keep_own(self, performer);
    press(self, event);
  } else if (event->type == CQ_EVENT_COMMAND) {
    obey(self, performer, event->command.id, event->command.value);
  }
  self->keys_down = live->rules.held > 0;
  follow_switches(self);
  follow_memory(self);
}

double cq_learning_due_seconds(const cq_learning* self)
{
  return CQ_MIN(self->take_ends_seconds, self->rebuild_seconds);
}

bool cq_learning_wake(cq_learning* self)
{
  const bool ends_take = self->take_ends_seconds <= self->rebuild_seconds;
  if (ends_take) {
    end_take(self);
  } else {
    self->rebuild_seconds = INFINITY;
    for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
      const cq_status status = cq_memory_rebuild(self->memories.slots[slot], REBUILD_STEP_NOTES);
      self->recorder.status = cq_first_fault(self->recorder.status, status);
    }
  }
  follow_memory(self);
  return ends_take || !is_stale(self);
}

bool cq_learning_is_busy(const cq_learning* self)
{
  return cq_memory_is_busy(self->memories.slots[CQ_SLOT_MEMORY]) ||
         cq_memory_is_busy(self->memories.slots[CQ_SLOT_OWN_STYLE]);
}

void cq_learning_step(cq_learning* self)
{
  cq_memory* const* slots = self->memories.slots;
  const cq_slot slot =
      cq_memory_is_busy(slots[CQ_SLOT_MEMORY]) ? CQ_SLOT_MEMORY : CQ_SLOT_OWN_STYLE;
  self->recorder.status = cq_first_fault(self->recorder.status, cq_memory_step(slots[slot]));
}

cq_journal* cq_learning_snapshot(cq_learning* self, cq_slot slot)
{
  if (slot == CQ_SLOT_OWN_STYLE) {
    return cq_journal_snapshot(cq_memory_journal(self->memories.slots[slot]), NULL, 0);
  }
  const cq_unsettled unsettled = cq_hearing_unsettled(self->hearing, self->live->now);
  return cq_recorder_snapshot(&self->recorder, &unsettled);
}

cq_status cq_learning_restore(cq_learning* self, cq_restored restored)
{
  const bool new_memory = cq_restored_has_notes(&restored, CQ_SLOT_MEMORY);
  if (new_memory) {
    end_take(self);
    cq_hearing_forget(self->hearing);
  }
  const cq_status status = cq_memories_restore(&self->memories, &restored);
  follow_memory(self);
  if (new_memory) {
    self->recorder.status = CQ_OK;
    cq_recorder_end_take(&self->recorder);
  }
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_memory_free(restored.memories[slot]);
  }
  cq_edits_free(restored.edits);
  return status;
}
