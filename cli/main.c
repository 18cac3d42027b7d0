#include "terminal/console.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static void print_overview(FILE* stream)
{
  fputs("Usage: consequent COMMAND [ARGUMENT]...\n\n"
        "Learns the style of MIDI files and continues them.\n\n",
        stream);
  for (const cq_command* const* command = cq_commands; *command; ++command) {
    fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
  }
  fputs("\n  --help     Show this, or after a command its own options\n"
        "  --version  Show the version\n"
        "\nFor example: consequent continue --bars 8 idea.mid -o longer.mid\n",
        stream);
}

static bool asks_for(int argc, char** argv, const char* option)
{
  for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; ++i) {
    if (!strcmp(argv[i], option)) {
      return true;
    }
  }
  return false;
}

static int dispatch(int argc, char** argv)
{
  const bool says_help = argc > 1 && !strcmp(argv[1], "help");
  const char* name = argc > 1 + says_help ? argv[1 + says_help] : "";
  const cq_command* const* command = cq_commands;
  while (*command && strcmp((*command)->name, name) != 0) {
    ++command;
  }
  if (asks_for(argc, argv, "--version")) {
    puts("consequent " CQ_VERSION);
    return CQ_EXIT_OK;
  }
  const bool wants_help = says_help || asks_for(argc, argv, "--help") || asks_for(argc, argv, "-h");
  if (*command && wants_help) {
    fputs((*command)->help, stdout);
    return CQ_EXIT_OK;
  }
  if (*command) {
    return (*command)->run(*command, argc - 1, argv + 1);
  }
  if (wants_help && (!*name || *name == '-')) {
    print_overview(stdout);
    return CQ_EXIT_OK;
  }
  if (*name) {
    cq_fail(name, "no such command");
  }
  print_overview(stderr);
  return CQ_EXIT_BAD_USAGE;
}

int main(int argc, char** argv)
{
  // A limit on file size is then an error to report and clean up after, as a full disk is.
  signal(SIGXFSZ, SIG_IGN);
  const int status = dispatch(argc, argv);
  return fflush(stdout) || ferror(stdout) ? cq_fail("standard output", strerror(errno)) : status;
}
