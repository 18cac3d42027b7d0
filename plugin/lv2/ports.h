// Which port each of the engine's controls and commands comes from. The build writes the tables
// from ttl/consequent.ttl.

#ifndef CQ_LV2_PORTS_H
#define CQ_LV2_PORTS_H

#include "consequent/event.h"
#include "lv2/port_info.h"

extern const cq_port cq_control_ports[CQ_CONTROL_COUNT];

static inline const cq_port_info* cq_control_info(cq_control id)
{
  return &cq_ports[cq_control_ports[id]];
}

typedef struct {
  cq_port index;
  cq_command_id command;
} cq_trigger_port;

extern const cq_trigger_port cq_trigger_ports[CQ_TRIGGER_COUNT];

#endif
