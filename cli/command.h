// One subcommand. The file commands/NAME.c defines `cq_NAME_command`, and the build lists them.

#ifndef CQ_COMMAND_H
#define CQ_COMMAND_H

#include <stddef.h>

enum {
  CQ_EXIT_OK,
  CQ_EXIT_BAD_INPUT,
  CQ_EXIT_BAD_USAGE
};

// The words that an option takes, for shell completion.
typedef struct {
  const char* option;
  const char* const* words;
  size_t count;
} cq_choices;

typedef struct cq_command {
  const char* name;
  const char* summary; // One line
  // For --help, the man page and shell completion: "Usage: consequent NAME ...", a blank line,
  // paragraphs, and for each option a line "  --option VALUE  What it does".
  const char* help;
  // `argv[0]` is the command's name. Returns the exit status.
  int (*run)(const struct cq_command* self, int argc, char** argv);
  cq_choices choices[3];
} cq_command;

// All the commands in order of name, and then NULL.
extern const cq_command* const cq_commands[];

#endif
