#include "consequent/midi.h"

enum {
  DATA_BITS = 7,
  LARGEST_DATA = 0x7F,
};

// How each controller is sent, and where it stands until it is.
static const struct {
  uint8_t status;
  uint8_t number;
  uint16_t initial;
} controllers[CQ_CONTROLLER_COUNT] = {
    [CQ_SUSTAIN] = {CQ_SMF_CONTROLLER, 64, 0},       [CQ_BEND] = {CQ_SMF_BEND, 0, CQ_BEND_CENTRE},
    [CQ_MODULATION] = {CQ_SMF_CONTROLLER, 1, 0},     [CQ_BREATH] = {CQ_SMF_CONTROLLER, 2, 0},
    [CQ_EXPRESSION] = {CQ_SMF_CONTROLLER, 11, 127},  [CQ_PRESSURE] = {CQ_SMF_PRESSURE, 0, 0},
    [CQ_KEY_PRESSURE] = {CQ_SMF_KEY_PRESSURE, 0, 0}, [CQ_TIMBRE] = {CQ_SMF_CONTROLLER, 74, 64},
    [CQ_VOLUME] = {CQ_SMF_CONTROLLER, 7, 100},       [CQ_SOSTENUTO] = {CQ_SMF_CONTROLLER, 66, 0},
    [CQ_SOFT_PEDAL] = {CQ_SMF_CONTROLLER, 67, 0},
};

uint16_t cq_controller_default(cq_controller controller)
{
  return controllers[controller].initial;
}

bool cq_expression_read(const uint8_t* bytes, size_t size, cq_expression* expression)
{
  if (size < 2) {
    return false;
  }
  const uint8_t channel = bytes[0] % CQ_CHANNELS;
  const int status = bytes[0] - channel;
  const size_t last = status == CQ_SMF_PRESSURE ? 1 : 2;
  if (size <= last || bytes[1] > LARGEST_DATA || bytes[last] > LARGEST_DATA) {
    return false;
  }
  for (cq_controller id = 0; id < CQ_CONTROLLER_COUNT; ++id) {
    if (controllers[id].status == status &&
        (status != CQ_SMF_CONTROLLER || controllers[id].number == bytes[1])) {
      const int value = id == CQ_BEND ? bytes[2] << DATA_BITS | bytes[1] : bytes[last];
      *expression = (cq_expression){(uint8_t)id, channel, id == CQ_KEY_PRESSURE ? bytes[1] : 0,
                                    (uint16_t)value};
      return true;
    }
  }
  return false;
}

size_t cq_expression_write(cq_expression expression, uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE])
{
  const cq_controller id = expression.controller;
  bytes[0] = (uint8_t)(controllers[id].status + expression.channel);
  bytes[1] = id == CQ_KEY_PRESSURE ? expression.pitch : controllers[id].number;
  bytes[2] = (uint8_t)expression.value;
  if (id == CQ_BEND || id == CQ_PRESSURE) {
    bytes[1] = expression.value & LARGEST_DATA;
    bytes[2] = (uint8_t)(expression.value >> DATA_BITS);
  }
  return id == CQ_PRESSURE ? 2 : 3;
}
