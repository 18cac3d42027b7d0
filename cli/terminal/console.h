// What every command does at the terminal: arguments in, messages and table cells out.

#ifndef CQ_TERMINAL_CONSOLE_H
#define CQ_TERMINAL_CONSOLE_H

#include "command.h"

#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>

// Prints "consequent: SUBJECT: CAUSE", the subject being a file's name as a rule.
// Returns CQ_EXIT_BAD_INPUT.
int cq_fail(const char* subject, const char* cause);

// Prints the mistake and where to find help. Returns CQ_EXIT_BAD_USAGE.
__attribute__((format(printf, 2, 3))) int cq_usage_error(const cq_command* command,
                                                         const char* format, ...);

// As getopt_long, with -o short for the option whose value is 'o'. It explains a mistake itself
// and then returns '?'. The operands end up from argv[optind] on.
int cq_next_option(const cq_command* command, int argc, char** argv, const struct option* options);

// Each takes the whole text or nothing. Numbers are finite.
bool cq_parse_number(const char* text, double* value);
bool cq_parse_integer(const char* text, long least, long most, long* value);

// Prints text as one cell of a table: tabs, line ends and other control characters are escaped
// as in C.
void cq_print_cell(FILE* stream, const char* text);

#endif
