#include "realtime/controllers.h"

#include "consequent/base.h"
#include "consequent/moves.h"

#include <stdlib.h>

enum {
  // General MIDI's curve puts anything below this more than 36 dB down.
  LEAST_AUDIBLE = 16,
  // A steady bend within half a semitone, at the usual range of two, is the instrument's tuning.
  WIDEST_TUNING = CQ_BEND_CENTRE / 4,
  // A wind controller may send its breath as volume, which then rises in note after note.
  SWELLS_OF_BREATH = 3,
  // For a wind instrument that has not yet been blown.
  MODERATE_BREATH = 80,
};

void cq_controllers_init(cq_controllers* self)
{
  *self = (cq_controllers){0};
  for (cq_controller id = 0; id < CQ_CONTROLLER_COUNT; ++id) {
    self->each[id].player = self->each[id].sent = cq_controller_default(id);
  }
}

// The value that the instrument should have.
static uint16_t wanted_value(const cq_controllers* self, cq_controller id)
{
  return self->each[id].replaced ? self->each[id].ours : self->each[id].player;
}

static void sum_until(cq_controllers* self, cq_frames now)
{
  for (cq_controller id = 0; id < CQ_CONTROLLER_COUNT && self->keys_down; ++id) {
    self->each[id].sum += self->each[id].player * (now - self->summed_until);
  }
  self->summed_until = now;
}

// The keys of a chord that go down at one frame are one note here.
static void finish_note(cq_controllers* self, cq_frames now)
{
  sum_until(self, now);
  const cq_frames length = now - self->note_start;
  if (!self->keys_down || !length) {
    return;
  }
  for (cq_controller id = 0; id < CQ_CONTROLLER_COUNT; ++id) {
    cq_shared_controller* controller = &self->each[id];
    controller->means[self->notes % CQ_USUAL_NOTES] = (uint16_t)(controller->sum / length);
    controller->swells =
        (uint8_t)(controller->rose ? CQ_MIN(controller->swells + 1, CQ_USUAL_NOTES) : 0);
    controller->sum = 0;
    controller->rose = false;
  }
  ++self->notes;
}

void cq_controllers_note_on(cq_controllers* self, cq_frames now)
{
  finish_note(self, now);
  cq_controllers_give_back(self);
  self->keys_down = true;
  self->note_start = now;
  for (cq_controller id = 0; id < CQ_CONTROLLER_COUNT; ++id) {
    self->each[id].left_by_note = self->each[id].taken_over = false;
  }
}

void cq_controllers_keys_up(cq_controllers* self, cq_frames now)
{
  finish_note(self, now);
  self->keys_down = false;
}

// The lower median of the latest notes' means, or the default before the first note.
static uint16_t usual_value(const cq_controllers* self, cq_controller id)
{
  const uint16_t* means = self->each[id].means;
  const size_t count = CQ_MIN(self->notes, CQ_USUAL_NOTES);
  uint16_t median = count ? UINT16_MAX : cq_controller_default(id);
  for (size_t i = 0; i < count; ++i) {
    size_t not_above = 0;
    for (size_t j = 0; j < count; ++j) {
      not_above += means[j] <= means[i];
    }
    median = 2 * not_above >= count ? CQ_MIN(median, means[i]) : median;
  }
  return median;
}

// Where our notes need a controller to be.
static uint16_t needed_value(const cq_controllers* self, cq_controller id)
{
  const cq_shared_controller* controller = &self->each[id];
  const uint16_t value = controller->player;
  if (!controller->used) {
    return value;
  }
  const uint16_t usual = usual_value(self, id);
  const bool left_behind = controller->left_by_note;
  const bool inaudible = value < LEAST_AUDIBLE;
  switch (id) {
  case CQ_SUSTAIN:
    return value >= CQ_PEDAL_DOWN ? 0 : value;
  case CQ_BEND:
    return value == usual && abs(value - CQ_BEND_CENTRE) < WIDEST_TUNING ? value : CQ_BEND_CENTRE;
  case CQ_PRESSURE:
    return usual;
  case CQ_MODULATION:
  case CQ_TIMBRE:
    return left_behind ? usual : value;
  case CQ_BREATH:
    // Many files set breath to 0 and play on, to an instrument that does not need it.
    return inaudible && !self->notes ? MODERATE_BREATH : inaudible || left_behind ? usual : value;
  case CQ_EXPRESSION: {
    const uint16_t level = inaudible || left_behind ? usual : value;
    return level < LEAST_AUDIBLE ? cq_controller_default(id) : level;
  }
  case CQ_VOLUME:
    return inaudible && controller->swells >= SWELLS_OF_BREATH ? usual : value;
  default:
    // The soft pedal is held on purpose. The sostenuto pedal holds only the player's own notes,
    // and would catch ours if it were lifted and put down again.
    return value;
  }
}

static bool sets_loudness(cq_controller id)
{
  return id == CQ_BREATH || id == CQ_EXPRESSION || id == CQ_VOLUME;
}

void cq_controllers_move(cq_controllers* self, cq_frames now, cq_controller id, uint16_t value,
                         bool sent)
{
  sum_until(self, now);
  cq_shared_controller* controller = &self->each[id];
  // A wind controller at rest flickers around 0, and that must not silence us.
  const bool flickers = controller->replaced && sets_loudness(id) && value < LEAST_AUDIBLE &&
                        controller->player < LEAST_AUDIBLE;
  if (!flickers && value != controller->player) {
    controller->replaced = false;
    controller->taken_over = self->lent && id != CQ_SUSTAIN;
    controller->left_by_note = self->keys_down && now > self->note_start;
    controller->rose = controller->rose || (self->keys_down && value > controller->player);
  }
  controller->used = true;
  controller->player = value;
  controller->sent = sent ? value : controller->sent;
  self->unsettled |= controller->sent != wanted_value(self, id);
}

// As MIDI's RP-015 has it, a reset leaves volume, breath and timbre as they are.
void cq_controllers_reset(cq_controllers* self, cq_frames now, bool sent)
{
  sum_until(self, now);
  self->unsettled = true;
  for (cq_controller id = 0; id < CQ_CONTROLLER_COUNT; ++id) {
    cq_shared_controller* controller = &self->each[id];
    if (id != CQ_VOLUME && id != CQ_BREATH && id != CQ_TIMBRE) {
      controller->player = cq_controller_default(id);
      controller->sent = sent ? controller->player : controller->sent;
      controller->replaced = controller->left_by_note = false;
    }
  }
}

void cq_controllers_let_go(cq_controllers* self)
{
  static const cq_controller sprung[] = {CQ_SUSTAIN, CQ_SOSTENUTO, CQ_SOFT_PEDAL, CQ_BEND,
                                         CQ_PRESSURE};
  for (size_t i = 0; i < CQ_COUNT(sprung); ++i) {
    const uint16_t rest = cq_controller_default(sprung[i]);
    self->unsettled |= self->each[sprung[i]].player != rest;
    self->each[sprung[i]].player = rest;
  }
}

void cq_controllers_express(cq_controllers* self, cq_controller id, uint16_t value)
{
  cq_shared_controller* controller = &self->each[id];
  if (!self->keys_down && !controller->taken_over) {
    controller->ours = value == CQ_AT_REST ? needed_value(self, id) : value;
    controller->replaced = self->lent = self->unsettled = true;
  }
}

void cq_controllers_prepare(cq_controllers* self)
{
  self->lent = self->lent || !self->keys_down;
  for (cq_controller id = 0; id < CQ_CONTROLLER_COUNT; ++id) {
    const uint16_t needed = needed_value(self, id);
    if (!self->each[id].replaced && needed != self->each[id].player) {
      cq_controllers_express(self, id, needed);
    }
  }
}

void cq_controllers_give_back(cq_controllers* self)
{
  const cq_shared_controller* sustain = &self->each[CQ_SUSTAIN];
  if (sustain->replaced && sustain->sent >= CQ_PEDAL_DOWN && sustain->player >= CQ_PEDAL_DOWN) {
    self->owes_pedal_lift = true;
  }
  self->unsettled |= self->lent;
  self->lent = false;
  for (cq_controller id = 0; id < CQ_CONTROLLER_COUNT; ++id) {
    self->each[id].replaced = false;
  }
}

bool cq_controllers_settle(cq_controllers* self, uint8_t channel, cq_controller_sender send,
                           void* handle)
{
  if (!self->unsettled) {
    return true;
  }
  if (self->owes_pedal_lift) {
    if (!send(handle, (cq_expression){CQ_SUSTAIN, channel, 0, 0})) {
      return false;
    }
    self->each[CQ_SUSTAIN].sent = 0;
    self->owes_pedal_lift = false;
  }
  for (cq_controller id = 0; id < CQ_CONTROLLER_COUNT; ++id) {
    const uint16_t value = wanted_value(self, id);
    if (value != self->each[id].sent &&
        !send(handle, (cq_expression){(uint8_t)id, channel, 0, value})) {
      return false;
    }
    self->each[id].sent = value;
  }
  self->unsettled = false;
  return true;
}
