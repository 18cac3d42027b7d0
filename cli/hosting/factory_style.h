// Reads a factory style from the plugin's bundle, by a name that the plugin's `style` port knows.

#ifndef CQ_HOSTING_FACTORY_STYLE_H
#define CQ_HOSTING_FACTORY_STYLE_H

#include "command.h"
#include "consequent/memory.h"

// Gives the value of the `style` port that `name` stands for and, if that is a factory style, its
// model. Returns an exit status, having explained a failure.
int cq_read_factory_style(const cq_command* command, const char* name, cq_model** model,
                          int* style);

#endif
