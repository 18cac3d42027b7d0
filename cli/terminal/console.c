#include "terminal/console.h"

#include "terminal/text.h"

#include <stdarg.h>
#include <unistd.h>

int cq_fail(const char* subject, const char* cause)
{
  cq_hide_progress();
  fputs("consequent: ", stderr);
  cq_print_text(stderr, subject);
  fprintf(stderr, ": %s\n", cause);
  return CQ_EXIT_BAD_INPUT;
}

int cq_fail_if(const char* subject, const char* cause)
{
  return cause ? cq_fail(subject, cause) : CQ_EXIT_OK;
}

int cq_usage_error(const cq_command* command, const char* format, ...)
{
  char mistake[BUFSIZ];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(mistake, sizeof(mistake), format, arguments);
  va_end(arguments);
  fprintf(stderr, "consequent %s: ", command->name);
  cq_print_text(stderr, mistake);
  fprintf(stderr, "\nTry 'consequent %s --help'.\n", command->name);
  return CQ_EXIT_BAD_USAGE;
}

static void show_bar(size_t done, size_t total, const char* unit)
{
  static const char bar[] = "##############################";
  const size_t width = sizeof(bar) - 1;
  if (total > 1 && isatty(STDERR_FILENO)) {
    fprintf(stderr, "\r[%-*.*s] %zu of %zu %s\r", (int)width, (int)(width * done / total), bar,
            done, total, unit);
  }
}

void cq_show_progress(size_t done, size_t total)
{
  show_bar(done, total, "files");
}

void cq_show_steps(size_t done, size_t total)
{
  show_bar(done, total, "steps");
}

void cq_hide_progress(void)
{
  if (isatty(STDERR_FILENO)) {
    fputs("\033[K", stderr);
  }
}
