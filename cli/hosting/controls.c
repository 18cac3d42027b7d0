#include "hosting/controls.h"

#include "terminal/console.h"
#include "terminal/options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void list(cq_bytes* names, const char* name)
{
  cq_put(names, ", ", names->size ? 2 : 0);
  cq_put(names, name, strlen(name));
}

// Frees the names.
static int explain(const cq_command* command, const char* mistake, cq_bytes* names)
{
  cq_put(names, "", 1);
  const int status =
      cq_usage_error(command, "%s%s", mistake, names->failed ? "" : (const char*)names->data);
  free(names->data);
  return status;
}

static int unknown_control(const cq_command* command, const cq_host* host, const char* symbol)
{
  const LilvPlugin* plugin = cq_host_plugin(host);
  cq_bytes names = {0};
  for (uint32_t i = 0; i < lilv_plugin_get_num_ports(plugin); ++i) {
    const char* name =
        lilv_node_as_string(lilv_port_get_symbol(plugin, lilv_plugin_get_port_by_index(plugin, i)));
    if (cq_host_control(host, name)) {
      list(&names, name);
    }
  }
  char mistake[128];
  snprintf(mistake, sizeof(mistake), "no control '%.64s'; there are ", symbol);
  return explain(command, mistake, &names);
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

// The value of the label that `text` names, or NAN. Lists all the labels.
static double find_label(const LilvPlugin* plugin, const LilvPort* port, const char* text,
                         cq_bytes* labels)
{
  double value = NAN;
  LilvScalePoints* points = lilv_port_get_scale_points(plugin, port);
  LILV_FOREACH(scale_points, i, points)
  {
    const LilvScalePoint* point = lilv_scale_points_get(points, i);
    const char* label = lilv_node_as_string(lilv_scale_point_get_label(point));
    const float number = lilv_node_as_float(lilv_scale_point_get_value(point));
    char entry[128];
    snprintf(entry, sizeof(entry), "%s (%g)", label, number);
    list(labels, entry);
    value = names_label(text, label) ? number : value;
  }
  lilv_scale_points_free(points);
  return value;
}

int cq_set_control(const cq_command* command, cq_host* host, const char* symbol, const char* text)
{
  const LilvPort* port = cq_host_control(host, symbol);
  if (!port) {
    return unknown_control(command, host, symbol);
  }
  LilvNode* ends[2];
  lilv_port_get_range(cq_host_plugin(host), port, NULL, &ends[0], &ends[1]);
  const float least = lilv_node_as_float(ends[0]);
  const float most = lilv_node_as_float(ends[1]);
  lilv_node_free(ends[0]);
  lilv_node_free(ends[1]);
  const bool toggled = cq_host_port_has(host, port, LV2_CORE__toggled);
  const bool whole = toggled || cq_host_port_has(host, port, LV2_CORE__integer);

  cq_bytes labels = {0};
  double number = find_label(cq_host_plugin(host), port, text, &labels);
  if (toggled) {
    number = names_label(text, "on") ? 1 : names_label(text, "off") ? 0 : number;
    list(&labels, "On (1), Off (0)");
  }
  const bool known = !isnan(number) || cq_parse_number(text, &number);
  const float value = (float)fmax(fmin(number, most + 1.0), least - 1.0);
  if (known && value >= least && value <= most && (!whole || number == floor(number))) {
    free(labels.data);
    cq_host_set(host, symbol, value);
    return CQ_EXIT_OK;
  }
  char mistake[256];
  snprintf(mistake, sizeof(mistake), "%s cannot be '%.64s'; it takes a %s from %g to %g%s", symbol,
           text, whole ? "whole number" : "number", least, most, labels.size ? ", or " : "");
  return explain(command, mistake, &labels);
}
