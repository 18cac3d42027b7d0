// The plugin's controls, as they are named in a preset and on the command line.

#ifndef CQ_HOSTING_CONTROLS_H
#define CQ_HOSTING_CONTROLS_H

#include "command.h"
#include "lv2/port_info.h"

// Values for some of the controls. Starts zeroed.
typedef struct {
  bool given[CQ_PORT_COUNT];
  float values[CQ_PORT_COUNT];
} cq_settings;

// Returns false, and sets nothing, if no control input has that symbol.
bool cq_settings_put(cq_settings* settings, const char* symbol, float value);

// Sets a control to a number within its range, or to one of its labels in any letter case. A switch
// has the labels On and Off. Otherwise it says what the choices are, and returns CQ_EXIT_BAD_USAGE.
int cq_settings_read(cq_settings* settings, const cq_command* command, const char* symbol,
                     const char* text);

#endif
