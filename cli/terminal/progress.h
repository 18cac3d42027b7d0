// A progress bar on standard error, shown only on a terminal.

#ifndef CQ_TERMINAL_PROGRESS_H
#define CQ_TERMINAL_PROGRESS_H

#include <stddef.h>

// In files, or in the steps of one job.
void cq_show_progress(size_t done, size_t total);
void cq_show_steps(size_t done, size_t total);

// Takes the bar away, before a message or when the work is over.
void cq_hide_progress(void);

#endif
