#include "partner/learning.h"

#include <stdlib.h>

// With every key up for this long, the take is over.
static const double long_silence_seconds = 8.0071;

// Hosts deliver automation up to a block after a note that is drawn at the same time.
static const double late_switch_seconds = 0.05;

// A stale model is rebuilt at this pace by the events' clock, so that it is ready at the same
// moment however the worker is run, and no job is long.
static const double rebuild_step_seconds = 0.00515;
enum {
  REBUILD_STEP_NOTES = 48
};

static cq_memory* memory_of(const cq_learning* self)
{
  return self->memories.slots[CQ_SLOT_MEMORY];
}

static size_t journal_size(const cq_learning* self)
{
  return cq_journal_note_count(cq_memory_journal(memory_of(self)));
}

// Brings the report up to date. A note counts as learnt as soon as its key goes down.
static void recount(cq_learning* self, size_t size_before, cq_status status)
{
  cq_report* report = &self->report;
  const size_t size = journal_size(self);
  const size_t room = cq_journal_room(cq_memory_journal(memory_of(self)));
  report->changes += size != size_before;
  report->notes_learnt = CQ_CLAMP(size + self->expected, report->notes_learnt, size + room);
  report->status = room ? cq_first_fault(status, report->status) : CQ_FULL;
}

// A cq_played_sink. A note's tag says whether its key was counted in `expected`.
static void record(void* handle, const cq_played* played)
{
  cq_learning* self = handle;
  if (self->on && played->seconds >= self->from_seconds) {
    const size_t size = journal_size(self);
    self->expected -= played->tag && self->expected;
    recount(self, size, cq_memory_record(memory_of(self), played));
  }
}

// Also counts the notes afresh, as is needed after an edit.
static void close_take(cq_learning* self)
{
  const size_t size = journal_size(self);
  self->expected = self->report.notes_learnt = 0;
  self->in_take = false;
  recount(self, size, cq_memory_end_take(memory_of(self)));
}

// Ends the take. The note of a key that is still down ends with it.
static void end_take(cq_learning* self)
{
  cq_hearing_flush(self->hearing, self->live->now);
  close_take(self);
  self->take_ends_seconds = INFINITY;
}

// Ends the take without cutting a note short: if keys are down, the unsettled notes go to the next.
static void break_take(cq_learning* self)
{
  if (!self->keys_down) {
    cq_hearing_flush(self->hearing, self->live->now);
  }
  close_take(self);
}

// After anything that may have replaced a memory, or left its model stale.
static void follow_memory(cq_learning* self)
{
  cq_memory_set_horizon(memory_of(self), (size_t)cq_live_choice(self->live, CQ_CONTROL_HORIZON));
  cq_hearing_set_memory(self->hearing, cq_memory_model(memory_of(self)));
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const cq_memory* memory = self->memories.slots[slot];
    if (isinf(self->rebuild_seconds) && memory && cq_memory_is_stale(memory)) {
      self->rebuild_seconds = self->live->now.seconds + rebuild_step_seconds;
    }
  }
}

bool cq_learning_init(cq_learning* self, const cq_live* live)
{
  self->live = live;
  self->take_ends_seconds = self->rebuild_seconds = INFINITY;
  self->hearing = cq_hearing_new(record, self);
  if (!self->hearing || !cq_memories_init(&self->memories)) {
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

void cq_learning_add(cq_learning* self, const cq_heard* notes, size_t count, cq_origin origin)
{
  break_take(self);
  cq_note* take = malloc(count * sizeof(cq_note));
  for (size_t i = 0; take && i < count; ++i) {
    take[i] = notes[i].note;
  }
  const size_t size = journal_size(self);
  recount(self, size,
          take ? cq_memory_add_take(memory_of(self), take, count, origin) : CQ_NO_MEMORY);
  free(take);
  follow_memory(self);
}

static bool is_edit(cq_command_id command)
{
  return command == CQ_COMMAND_MAKE_STYLE || command == CQ_COMMAND_DELETE_TAKE ||
         command == CQ_COMMAND_FORGET || command == CQ_COMMAND_UNDO ||
         command == CQ_COMMAND_FORGET_SET_ASIDE;
}

static void edit(cq_learning* self, cq_command_id command, int value)
{
  break_take(self);
  const size_t takes = cq_journal_take_count(cq_memory_journal(memory_of(self)));
  const bool deletes_one = command == CQ_COMMAND_DELETE_TAKE;
  const size_t end =
      command == CQ_COMMAND_FORGET || (deletes_one && !value) ? takes : (size_t)value;
  const bool deletes = deletes_one || command == CQ_COMMAND_FORGET;
  self->report.status =
      cq_memories_edit(&self->memories, command, deletes_one ? end - 1 : 0, deletes ? end : 0);
  // The latest take is in the context too, where it would go on shaping the answers.
  if (deletes && end == takes) {
    cq_hearing_forget(self->hearing);
  }
  ++self->report.changes;
  close_take(self);
}

static void follow_switches(cq_learning* self)
{
  const cq_live* live = self->live;
  const bool on = cq_live_is_on(live, CQ_CONTROL_ENABLED) && cq_live_is_on(live, CQ_CONTROL_LEARN);
  const double switched_seconds = live->now.seconds - late_switch_seconds;
  if (on && !self->on) {
    self->from_seconds = switched_seconds;
  } else if (!on && self->on) {
    const cq_unsettled unsettled = cq_hearing_unsettled(self->hearing, live->now);
    for (size_t i = 0; i < unsettled.count; ++i) {
      if (unsettled.notes[i].seconds < switched_seconds) {
        record(self, &unsettled.notes[i]);
      }
    }
    close_take(self);
  }
  self->on = on;
}

static void press(cq_learning* self, const cq_event* event)
{
  const bool expects =
      self->on && !self->pass.replays && cq_journal_room(cq_memory_journal(memory_of(self)));
  if (expects) {
    // A fault shows until the next take begins.
    self->report.status = self->in_take ? self->report.status : CQ_OK;
    self->in_take = true;
    ++self->expected;
    ++self->report.changes;
    recount(self, journal_size(self), CQ_OK);
  }
  cq_hearing_hear(self->hearing, event, expects);
  self->take_ends_seconds = INFINITY;
}

void cq_learning_release_keys(cq_learning* self, const cq_event* event)
{
  const cq_cue_rules* rules = &self->live->rules;
  cq_event up = {.at = event->at, .type = CQ_EVENT_KEY_UP};
  if (event->type == CQ_EVENT_KEY_UP && rules->down[event->key.channel][event->key.pitch]) {
    up.at = cq_live_note_end(self->live, event);
    up.key = event->key;
    cq_hearing_hear(self->hearing, &up, 0);
  }
  // Some keyboards send All Notes Off whenever the hands come up, so the take goes on.
  for (unsigned key = 0; event->type == CQ_EVENT_SILENCE && key < CQ_CHANNELS * CQ_PITCHES; ++key) {
    up.key.channel = (uint8_t)(key / CQ_PITCHES);
    up.key.pitch = key % CQ_PITCHES;
    if (rules->down[up.key.channel][up.key.pitch]) {
      cq_hearing_hear(self->hearing, &up, 0);
    }
  }
}

void cq_learning_hear(cq_learning* self, const cq_event* event, cq_news news)
{
  const cq_live* live = self->live;
  cq_pass_hear(&self->pass, cq_memory_journal(memory_of(self)), live, event);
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
    press(self, event);
  } else if (event->type == CQ_EVENT_COMMAND && is_edit(event->command.id)) {
    edit(self, event->command.id, event->command.value);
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
    for (cq_slot slot = 0; slot < CQ_SLOT_COUNT && self->memories.slots[slot]; ++slot) {
      const cq_status status = cq_memory_rebuild(self->memories.slots[slot], REBUILD_STEP_NOTES);
      self->report.status = cq_first_fault(self->report.status, status);
    }
  }
  follow_memory(self);
  return ends_take || isinf(self->rebuild_seconds);
}

bool cq_learning_is_busy(const cq_learning* self)
{
  const cq_memory* own = self->memories.slots[CQ_SLOT_OWN_STYLE];
  return cq_memory_is_busy(memory_of(self)) || (own && cq_memory_is_busy(own));
}

void cq_learning_step(cq_learning* self)
{
  const cq_slot slot = cq_memory_is_busy(memory_of(self)) ? CQ_SLOT_MEMORY : CQ_SLOT_OWN_STYLE;
  const cq_status status = cq_memory_step(self->memories.slots[slot]);
  self->report.status = cq_first_fault(self->report.status, status);
}

cq_journal* cq_learning_snapshot(cq_learning* self, cq_slot slot)
{
  const cq_unsettled unsettled = cq_hearing_unsettled(self->hearing, self->live->now);
  cq_played pending[CQ_TRANSCRIBER_NOTES];
  size_t count = 0;
  for (size_t i = 0; i < unsettled.count && self->on && slot == CQ_SLOT_MEMORY; ++i) {
    if (unsettled.notes[i].seconds >= self->from_seconds) {
      pending[count++] = unsettled.notes[i];
    }
  }
  const cq_memory* memory = self->memories.slots[slot];
  return memory ? cq_journal_snapshot(cq_memory_journal(memory), pending, count) : cq_journal_new();
}

cq_status cq_learning_restore(cq_learning* self, cq_restored restored)
{
  const bool new_memory = cq_restored_has_notes(&restored, CQ_SLOT_MEMORY);
  if (new_memory) {
    end_take(self);
    cq_hearing_forget(self->hearing);
  }
  const cq_status status = cq_memories_restore(&self->memories, restored);
  follow_memory(self);
  if (new_memory) {
    self->report.status = CQ_OK;
    close_take(self);
  }
  return status;
}
