// Makes users' text safe to write. A file's name may hold any bytes, and need not be UTF-8.

#ifndef CQ_TERMINAL_TEXT_H
#define CQ_TERMINAL_TEXT_H

#include <stdio.h>

// A copy in which each byte that is not UTF-8 has become U+FFFD, for a label or a title. The
// caller frees it. NULL if memory runs out.
char* cq_valid_text(const char* text);

// Prints text within one line. Tabs, line ends, other control characters and bytes that are not
// UTF-8 are escaped as in C.
void cq_print_text(FILE* stream, const char* text);

// Prints a path likewise, as a cell of the table on standard output. One that a spreadsheet would
// take for a formula or for quoted text gets "./" in front, and so still names its file.
void cq_print_path_cell(const char* path);

#endif
