#include "terminal/console.h"

#include "terminal/progress.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

int cq_fail(const char* subject, const char* cause)
{
  cq_hide_progress();
  fputs("consequent: ", stderr);
  cq_print_cell(stderr, subject);
  fprintf(stderr, ": %s\n", cause);
  return CQ_EXIT_BAD_INPUT;
}

int cq_usage_error(const cq_command* command, const char* format, ...)
{
  fprintf(stderr, "consequent %s: ", command->name);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fprintf(stderr, "\nTry 'consequent %s --help'.\n", command->name);
  return CQ_EXIT_BAD_USAGE;
}

int cq_next_option(const cq_command* command, int argc, char** argv, const struct option* options)
{
  const char* letters = ":";
  for (const struct option* option = options; option->name; ++option) {
    letters = option->val == 'o' ? ":o:" : letters;
  }
  const int found = getopt_long(argc, argv, letters, options, NULL);
  if (optarg && optarg == argv[optind - 1] && !strncmp(optarg, "--", 2)) {
    cq_usage_error(command, "%s needs a value", argv[optind - 2]);
    return '?';
  }
  if (optarg && !strcmp(optarg, "-")) {
    cq_usage_error(command, "- names no file; standard output is /dev/stdout");
    return '?';
  }
  if (found == ':') {
    cq_usage_error(command, "%s needs a value", argv[optind - 1]);
  } else if (found == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0) {
    cq_usage_error(command, "unknown option -%c", optopt);
  } else if (found == '?') {
    cq_usage_error(command, "unknown option %s", argv[optind - 1]);
  }
  return found == ':' ? '?' : found;
}

bool cq_parse_number(const char* text, double* value)
{
  char* end = NULL;
  *value = strtod(text, &end);
  return end != text && !*end && isfinite(*value);
}

bool cq_parse_integer(const char* text, long least, long most, long* value)
{
  char* end = NULL;
  *value = strtol(text, &end, 10);
  return end != text && !*end && *value >= least && *value <= most;
}

void cq_print_cell(FILE* stream, const char* text)
{
  for (; *text; ++text) {
    const unsigned char c = (unsigned char)*text;
    if (c == '\t' || c == '\n' || c == '\r') {
      fputs(c == '\t' ? "\\t" : c == '\n' ? "\\n" : "\\r", stream);
    } else if (c < ' ' || c == 0x7F) {
      fprintf(stream, "\\x%02x", c);
    } else {
      putc(c, stream);
    }
  }
}
