// What people are told of each port, for the window and the command. The build writes the table
// from ttl/consequent.ttl.

#ifndef CQ_LV2_PORT_INFO_H
#define CQ_LV2_PORT_INFO_H

#include "port_indices.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  CQ_KIND_NONE, // Not a control
  CQ_KIND_BUTTON,
  CQ_KIND_SWITCH,
  CQ_KIND_CHOICE,
  CQ_KIND_COUNT,
  CQ_KIND_AMOUNT,
} cq_control_kind;

typedef struct {
  const char* label;
  float value;
} cq_scale_point;

typedef struct {
  cq_control_kind kind;
  bool output;
  const char* symbol;
  const char* name;
  const char* comment;
  const char* group;
  const char* unit; // A URI, or empty
  float minimum;
  float maximum;
  float default_value;
  size_t point_count;
  const cq_scale_point* points; // By value
} cq_port_info;

extern const cq_port_info cq_ports[CQ_PORT_COUNT];

// A value of the `texture` port.
enum {
  CQ_ENSEMBLE_TEXTURE = 2
};

#endif
