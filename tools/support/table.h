// Writes a generated table into the source tree.
//
// A table is a file NAME.generated.inc. Its first line names the command that writes it, and the
// rest is the inside of an initialiser, which an ordinary source file includes between braces.

#ifndef CQ_TOOLS_SUPPORT_TABLE_H
#define CQ_TOOLS_SUPPORT_TABLE_H

#include <stddef.h>
#include <stdio.h>

// `name` is a path below engine/ with no ending, such as "perception/key/profiles". `command` is
// the tool's name and its arguments. These two end the program if the file cannot be written.
FILE* table_create(const char* name, const char* command);
void table_close(FILE* table);

// Writes the items of an array, each rounded to so many decimals.
void table_add(FILE* table, const float* numbers, size_t count, int decimals);

// All three, for a table that is one array.
void table_write(const char* name, const char* command, const float* numbers, size_t count,
                 int decimals);

#endif
