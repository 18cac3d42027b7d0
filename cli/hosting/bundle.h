// The plugin's bundle, which lies in ../lib/lv2 from the running program.

#ifndef CQ_HOSTING_BUNDLE_H
#define CQ_HOSTING_BUNDLE_H

#include "command.h"
#include "memory/styles/style.h"

// Ends in a slash. The caller frees it. NULL on failure.
char* cq_bundle_path(void);

// Gives the value of the `style` port that `name` stands for and, if that is a factory style, its
// model. Returns an exit status, having explained a failure.
int cq_bundle_read_style(const cq_command* command, const char* name, cq_model** model, int* style);

#endif
