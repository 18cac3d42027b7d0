// How each port looks in the window, as ttl/consequent.ttl describes it. The build writes the
// table.

#ifndef CQ_UI_PORT_INFO_H
#define CQ_UI_PORT_INFO_H

#include "port_indices.h"
#include "ui/toolkit/text.h"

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

// Whether its values are MIDI notes.
bool cq_port_is_key(const cq_port_info* info);

// By its scale point, or else in its unit.
cq_string cq_port_string(const cq_port_info* info, float value);

// The nearest value that the port takes. Its default for one that is no number.
float cq_port_fit(const cq_port_info* info, float value);

// The value so many clicks of the wheel higher, or for a choice, earlier in its list.
float cq_port_step(const cq_port_info* info, float value, int clicks);

// Between a value and a slider's travel, from 0 to 1.
double cq_port_travel(const cq_port_info* info, float value);
float cq_port_value(const cq_port_info* info, double travel);

#endif
