// Reads a command's arguments by a table of its options.

#ifndef CQ_TERMINAL_OPTIONS_H
#define CQ_TERMINAL_OPTIONS_H

#include "command.h"

#include <getopt.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An option, and where its value goes. One with only `given` is a flag, and takes no value.
typedef struct {
  const char* name;
  uint32_t* whole; // Within the bounds; or with `words`, the index of the one that was named
  float* number;   // Within the bounds
  const char** text;
  const char** input;  // A file to read, which no output may then replace
  const char** output; // A path to write, which is refused at once if it is an input's
  // For an option that may be repeated. Returns an exit status, having explained a mistake.
  int (*each)(void* handle, const char* name, const char* value);
  void* handle;
  bool* given;              // Set if the option appears. Several may share one
  const char* const* words; // Ends with NULL
  double least;
  double most;
} cq_option;

// Reads all the options; -o is short for --output. The operands are then argv[optind] on, and are
// protected as inputs. Returns an exit status, having explained a mistake.
int cq_read_options(const cq_command* command, int argc, char** argv, const cq_option* options,
                    size_t count);

// A text that is built item by item. It is cut off if it grows too long.
typedef struct {
  char text[2048];
} cq_list_text;

// Adds an item, after `joint` unless it is the first.
__attribute__((format(printf, 3, 4))) void cq_list_add(cq_list_text* list, const char* joint,
                                                       const char* format, ...);

// Takes the whole text or nothing. The number is finite.
bool cq_parse_number(const char* text, double* value);

// Reads `count` numbers within bounds, separated by a character, as in "0.7,0.6".
bool cq_parse_numbers(const char* text, char separator, size_t count, double least, double most,
                      double* numbers);

// The same for two whole numbers from 1, as in "2x128" or "6/8".
bool cq_parse_pair(const char* text, char separator, uint32_t most, uint32_t pair[2]);

#endif
