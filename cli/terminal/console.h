// Messages about failures, on standard error.

#ifndef CQ_TERMINAL_CONSOLE_H
#define CQ_TERMINAL_CONSOLE_H

#include "command.h"

#include <stdbool.h>
#include <stdio.h>

// Prints "consequent: SUBJECT: CAUSE", the subject being a file's name as a rule.
// Returns CQ_EXIT_BAD_INPUT.
int cq_fail(const char* subject, const char* cause);

// The same unless the cause is NULL, for which it returns CQ_EXIT_OK.
int cq_fail_if(const char* subject, const char* cause);

// Prints the mistake and where to find help. Returns CQ_EXIT_BAD_USAGE.
__attribute__((format(printf, 2, 3))) int cq_usage_error(const cq_command* command,
                                                         const char* format, ...);

#endif
