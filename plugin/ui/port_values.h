// A port's values as the window shows them, and as the mouse moves them.

#ifndef CQ_UI_PORT_VALUES_H
#define CQ_UI_PORT_VALUES_H

#include "lv2/port_info.h"
#include "ui/roll/text.h"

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
