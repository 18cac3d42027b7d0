// The plugin's controls, as named on the command line.

#ifndef CQ_HOSTING_CONTROLS_H
#define CQ_HOSTING_CONTROLS_H

#include "command.h"
#include "hosting/host.h"

// Sets a control to a number within its range, or to one of its labels in any letter case. A
// switch has the labels On and Off. Otherwise it says what the choices are, and returns
// CQ_EXIT_BAD_USAGE.
int cq_set_control(const cq_command* command, cq_host* host, const char* symbol, const char* text);

#endif
