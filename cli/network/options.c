#include "network/options.h"

#include "terminal/console.h"

#include <string.h>

enum {
  MOST_OPTIONS = 32,
  FIRST_VALUE = 256, // Beyond any option's letter
  LONGEST_NUMBER = 32
};

static bool take(const cq_command* command, const cq_option* option)
{
  long whole = 0;
  double number = 0.0;
  if (option->flag) {
    *option->flag = 1;
  } else if (option->text) {
    *option->text = optarg;
  } else if (option->whole &&
             cq_parse_integer(optarg, (long)option->least, (long)option->most, &whole)) {
    *option->whole = (uint32_t)whole;
  } else if (option->number &&
             cq_parse_numbers(optarg, ',', 1, option->least, option->most, &number)) {
    *option->number = (float)number;
  } else {
    cq_usage_error(command, "--%s takes a %snumber from %.10g to %.10g", option->name,
                   option->whole ? "whole " : "", option->least, option->most);
    return false;
  }
  return true;
}

bool cq_read_options(const cq_command* command, int argc, char** argv, const cq_option* options,
                     size_t count)
{
  struct option longs[MOST_OPTIONS + 1] = {{0}};
  for (size_t i = 0; i < count; ++i) {
    longs[i] =
        (struct option){options[i].name, options[i].flag ? no_argument : required_argument, NULL,
                        strcmp(options[i].name, "output") ? FIRST_VALUE + (int)i : 'o'};
  }
  optind = 0;
  for (int value; (value = cq_next_option(command, argc, argv, longs)) != -1;) {
    size_t i = 0;
    while (i < count && longs[i].val != value) {
      ++i;
    }
    if (i == count || !take(command, &options[i])) {
      return false;
    }
  }
  return true;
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
