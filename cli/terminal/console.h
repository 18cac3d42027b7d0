// What goes to standard error: messages about failures, and a progress bar.

#ifndef CQ_TERMINAL_CONSOLE_H
#define CQ_TERMINAL_CONSOLE_H

#include "command.h"
#include "consequent/base.h"

#include <stdio.h>

// Prints "consequent: SUBJECT: CAUSE", the subject being a file's name as a rule.
// Returns CQ_EXIT_BAD_INPUT.
int cq_fail(const char* subject, const char* cause);

// The same unless the cause is NULL, for which it returns CQ_EXIT_OK.
int cq_fail_if(const char* subject, const char* cause);

// Prints the mistake and where to find help. Returns CQ_EXIT_BAD_USAGE.
__attribute__((format(printf, 2, 3))) int cq_usage_error(const cq_command* command,
                                                         const char* format, ...);

// The bar shows only on a terminal. It counts files, or the steps of one job.
void cq_show_progress(size_t done, size_t total);
void cq_show_steps(size_t done, size_t total);
void cq_hide_progress(void);

#endif
