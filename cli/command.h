// One subcommand. The file commands/NAME.c defines `cq_NAME_command`, and the build lists them.

#ifndef CQ_CLI_COMMAND_H
#define CQ_CLI_COMMAND_H

enum {
  CQ_EXIT_OK,
  CQ_EXIT_BAD_INPUT,
  CQ_EXIT_BAD_USAGE
};

typedef struct {
  const char* name;
  const char* summary; // One line
  const char* help;    // Usage and options, for --help
  // `argv[0]` is the command's name. Returns the exit status.
  int (*run)(int argc, char** argv);
} cq_command;

#endif
