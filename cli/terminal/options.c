#include "terminal/options.h"

#include "files/inputs.h"
#include "terminal/console.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_OPTIONS = 32,
  FIRST_VALUE = 256, // Beyond any option's letter
  LONGEST_NUMBER = 32
};

void cq_list_add(cq_list_text* list, const char* joint, const char* format, ...)
{
  strncat(list->text, *list->text ? joint : "", sizeof(list->text) - strlen(list->text) - 1);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(strchr(list->text, '\0'), sizeof(list->text) - strlen(list->text), format, arguments);
  va_end(arguments);
}

static int take_word(const cq_command* command, const cq_option* option, const char* value)
{
  cq_list_text list = {""};
  for (uint32_t i = 0; option->words[i]; ++i) {
    if (!strcasecmp(option->words[i], value)) {
      *option->whole = i;
      return CQ_EXIT_OK;
    }
    cq_list_add(&list, option->words[i + 1] ? ", " : " or ", "%s", option->words[i]);
  }
  return cq_usage_error(command, "--%s takes %s", option->name, list.text);
}

static int take_number(const cq_command* command, const cq_option* option, const char* value)
{
  double number = 0.0;
  if (!cq_parse_number(value, &number) || number < option->least || number > option->most ||
      (option->whole && number != floor(number))) {
    return cq_usage_error(command, "--%s takes a %snumber from %.10g to %.10g", option->name,
                          option->whole ? "whole " : "", option->least, option->most);
  }
  if (option->whole) {
    *option->whole = (uint32_t)number;
  } else {
    *option->number = (float)number;
  }
  return CQ_EXIT_OK;
}

static const char** text_of(const cq_option* option)
{
  return option->input ? option->input : option->output ? option->output : option->text;
}

static int take(const cq_command* command, const cq_option* option, const char* value)
{
  if (option->given) {
    *option->given = true;
  }
  if (!value) {
    return CQ_EXIT_OK;
  }
  if (!strcmp(value, "-")) {
    return cq_usage_error(command, "- names no file; standard output is /dev/stdout");
  }
  if (text_of(option)) {
    *text_of(option) = value;
    return CQ_EXIT_OK;
  }
  if (option->each) {
    return option->each(option->handle, option->name, value);
  }
  return option->words ? take_word(command, option, value) : take_number(command, option, value);
}

// The argument that getopt will read next. After a mistake, `optind` may or may not have passed it.
static const char* next_option(int argc, char** argv)
{
  for (int i = optind ? optind : 1; i < argc; ++i) {
    if (argv[i][0] == '-' && argv[i][1]) {
      return argv[i];
    }
  }
  return "";
}

static int refuse(const cq_command* command, const char* argument)
{
  if (optopt >= FIRST_VALUE) {
    return cq_usage_error(command, "%.*s takes no value", (int)strcspn(argument, "="), argument);
  }
  return strchr(argument, '.') && !strchr(argument, '=')
             ? cq_usage_error(command, "unknown option %s; for a file of that name, write ./%s",
                              argument, argument)
             : cq_usage_error(command, "unknown option %s", argument);
}

static int check_files(int argc, char** argv, const cq_option* options, size_t count)
{
  for (int i = optind; i < argc; ++i) {
    cq_protect_file(argv[i]);
  }
  for (size_t i = 0; i < count; ++i) {
    if (options[i].input && *options[i].input) {
      cq_protect_file(*options[i].input);
    }
  }
  for (size_t i = 0; i < count; ++i) {
    const char* path = options[i].output ? *options[i].output : NULL;
    if (path && *path && cq_fail_if(path, cq_check_output(path))) {
      return CQ_EXIT_BAD_INPUT;
    }
  }
  return CQ_EXIT_OK;
}

int cq_read_options(const cq_command* command, int argc, char** argv, const cq_option* options,
                    size_t count)
{
  assert(count <= MOST_OPTIONS);
  struct option longs[MOST_OPTIONS + 1] = {{0}};
  const cq_option* output = NULL;
  for (size_t i = 0; i < count; ++i) {
    const cq_option* option = &options[i];
    const bool has_value = option->whole || option->number || option->each || text_of(option);
    longs[i] = (struct option){option->name, has_value ? required_argument : no_argument, NULL,
                               FIRST_VALUE + (int)i};
    output = strcmp(option->name, "output") ? output : option;
  }
  int status = CQ_EXIT_OK;
  for (optind = 0; !status;) {
    const char* argument = next_option(argc, argv);
    const int found = getopt_long(argc, argv, output ? ":o:" : ":", longs, NULL);
    if (found == -1) {
      return check_files(argc, argv, options, count);
    }
    if (found == '?') {
      status = refuse(command, argument);
    } else if (found == ':' || (optarg == argv[optind - 1] && !strncmp(optarg, "--", 2))) {
      status = cq_usage_error(command, "%s needs a value", argument);
    } else {
      const bool is_short = output && found == 'o';
      status = take(command, is_short ? output : &options[found - FIRST_VALUE], optarg);
    }
  }
  return status;
}

bool cq_parse_number(const char* text, double* value)
{
  char* end = NULL;
  *value = strtod(text, &end);
  return end != text && !*end && isfinite(*value);
}

bool cq_parse_numbers(const char* text, char separator, size_t count, double least, double most,
                      double* numbers)
{
  for (size_t i = 0; i < count; ++i) {
    const char* end = strchrnul(text, separator);
    char part[LONGEST_NUMBER];
    if (snprintf(part, sizeof(part), "%.*s", (int)(end - text), text) >= LONGEST_NUMBER ||
        !cq_parse_number(part, &numbers[i]) || numbers[i] < least || numbers[i] > most ||
        !*end != (i + 1 == count)) {
      return false;
    }
    text = end + 1;
  }
  return true;
}

bool cq_parse_pair(const char* text, char separator, uint32_t most, uint32_t pair[2])
{
  double numbers[2];
  if (!cq_parse_numbers(text, separator, 2, 1, most, numbers)) {
    return false;
  }
  pair[0] = (uint32_t)numbers[0];
  pair[1] = (uint32_t)numbers[1];
  return pair[0] == numbers[0] && pair[1] == numbers[1];
}
