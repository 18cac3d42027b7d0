// The options of `consequent ensemble`, read by a table.

#ifndef CQ_NETWORK_OPTIONS_H
#define CQ_NETWORK_OPTIONS_H

#include "command.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An option, and where its value goes: one of the four pointers. A flag sets its value to 1.
typedef struct {
  const char* name;
  uint32_t* whole;
  float* number;
  const char** text;
  uint32_t* flag;
  double least;
  double most;
} cq_option;

// Reads all the options. Returns false once it has explained a mistake.
bool cq_read_options(const cq_command* command, int argc, char** argv, const cq_option* options,
                     size_t count);

// Reads `count` numbers within bounds, parted by a character, as in "0.7,0.6".
bool cq_parse_numbers(const char* text, char separator, size_t count, double least, double most,
                      double* numbers);

// The same for two whole numbers from 1, as in "2x128" or "6/8".
bool cq_parse_pair(const char* text, char separator, uint32_t most, uint32_t pair[2]);

#endif
