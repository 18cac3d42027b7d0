#include "hosting/controls.h"

#include "terminal/console.h"
#include "terminal/options.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static bool is_input(const cq_port_info* info)
{
  return info->kind != CQ_KIND_NONE && !info->output;
}

// Returns CQ_PORT_COUNT if there is none.
static cq_port find_control(const char* symbol)
{
  cq_port port = 0;
  while (port < CQ_PORT_COUNT &&
         (!is_input(&cq_ports[port]) || strcmp(cq_ports[port].symbol, symbol) != 0)) {
    ++port;
  }
  return port;
}

bool cq_settings_put(cq_settings* settings, const char* symbol, float value)
{
  const cq_port port = find_control(symbol);
  if (port < CQ_PORT_COUNT) {
    settings->given[port] = true;
    settings->values[port] = value;
  }
  return port < CQ_PORT_COUNT;
}

// A hyphen or an underscore may stand for a space.
static int fold(char c)
{
  return c == '-' || c == '_' ? ' ' : tolower((unsigned char)c);
}

static bool names_label(const char* text, const char* label)
{
  for (; *text && fold(*text) == fold(*label); ++text) {
    ++label;
  }
  return !*text && !*label;
}

int cq_settings_read(cq_settings* settings, const cq_command* command, const char* symbol,
                     const char* text)
{
  static const cq_scale_point on_and_off[] = {{"On", 1}, {"Off", 0}};
  cq_list_text choices = {""};
  const cq_port port = find_control(symbol);
  if (port == CQ_PORT_COUNT) {
    for (const cq_port_info* info = cq_ports; info < cq_ports + CQ_PORT_COUNT; ++info) {
      if (is_input(info)) {
        cq_list_add(&choices, ", ", "%s", info->symbol);
      }
    }
    return cq_usage_error(command, "no control '%.64s'; there are %s", symbol, choices.text);
  }
  const cq_port_info* info = &cq_ports[port];
  const bool toggled = info->kind == CQ_KIND_SWITCH || info->kind == CQ_KIND_BUTTON;
  const bool whole = info->kind != CQ_KIND_AMOUNT;
  double number = NAN;
  for (size_t i = 0; i < (toggled ? 2 : info->point_count); ++i) {
    const cq_scale_point point = toggled ? on_and_off[i] : info->points[i];
    cq_list_add(&choices, ", ", "%s (%g)", point.label, point.value);
    number = names_label(text, point.label) ? point.value : number;
  }
  const bool known = !isnan(number) || cq_parse_number(text, &number);
  // Only a number near the range is sure to fit in a float.
  const float value = (float)fmax(fmin(number, info->maximum + 1.0), info->minimum - 1.0);
  if (!known || value < info->minimum || value > info->maximum ||
      (whole && number != floor(number))) {
    return cq_usage_error(command, "%s cannot be '%.64s'; it takes a %snumber from %g to %g%s%s",
                          symbol, text, whole ? "whole " : "", info->minimum, info->maximum,
                          *choices.text ? ", or " : "", choices.text);
  }
  cq_settings_put(settings, symbol, value);
  return CQ_EXIT_OK;
}
