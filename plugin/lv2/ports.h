// The ports, as ttl/consequent.ttl describes them. The build writes the tables.

#ifndef CQ_LV2_PORTS_H
#define CQ_LV2_PORTS_H

#include "consequent/event.h"
#include "port_indices.h"

typedef enum {
  CQ_PORT_IS_CONTINUOUS,
  CQ_PORT_IS_INTEGER,
  CQ_PORT_IS_TOGGLE,
} cq_port_kind;

typedef struct {
  cq_port index;
  cq_port_kind kind;
  float minimum;
  float maximum;
  float default_value;
} cq_control_port;

extern const cq_control_port cq_control_ports[CQ_CONTROL_COUNT];

typedef struct {
  cq_port index;
  cq_command_id command;
} cq_trigger_port;

extern const cq_trigger_port cq_trigger_ports[CQ_TRIGGER_COUNT];

#endif
