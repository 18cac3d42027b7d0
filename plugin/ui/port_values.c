#include "ui/port_values.h"

#include "consequent/base.h"
#include "ui/spelling.h"

#include <lv2/units/units.h>

#include <math.h>

#include <stdlib.h>
#include <string.h>

// With a wider range than this, a slider's value grows with the square of its travel, so that small
// values can still be set.
static const float widest_even_range = 200;

// With a wider range than this, even the wheel moves a count in hundreds.
static const float widest_exact_range = 10000;

static bool is_in(const cq_port_info* info, const char* unit)
{
  return !strcmp(info->unit, unit);
}

bool cq_port_is_key(const cq_port_info* info)
{
  return is_in(info, LV2_UNITS__midiNote);
}

cq_string cq_port_string(const cq_port_info* info, float value)
{
  for (size_t i = 0; i < info->point_count; ++i) {
    if (info->points[i].value == value) {
      return cq_stringf("%s", info->points[i].label);
    }
  }
  if (info->kind == CQ_KIND_SWITCH) {
    return cq_stringf("%s", value > 0 ? "On" : "Off");
  }
  if (is_in(info, LV2_UNITS__coef)) {
    return cq_stringf("%ld%%", lroundf(100 * value));
  }
  if (cq_port_is_key(info)) {
    return cq_pitch_string((int)value, cq_key_numbered(0));
  }
  const char* hash = strchr(info->unit, '#');
  const char* unit = hash ? hash + 1 : "";
  if (is_in(info, LV2_UNITS__bar) || is_in(info, LV2_UNITS__beat)) {
    return cq_stringf("%.3g %s%s", value, unit, value == 1 ? "" : "s");
  }
  return cq_stringf(info->kind == CQ_KIND_AMOUNT ? "%.3g%s%s" : "%.0f%s%s", value, hash ? " " : "",
                    unit);
}

float cq_port_fit(const cq_port_info* info, float value)
{
  if (isnan(value)) {
    return info->default_value;
  }
  value = CQ_CLAMP(value, info->minimum, info->maximum);
  if (info->kind == CQ_KIND_SWITCH || info->kind == CQ_KIND_BUTTON) {
    return value > 0 ? 1 : 0;
  }
  // Adding 0 turns a negative zero into a plain one.
  return info->kind == CQ_KIND_AMOUNT ? value : roundf(value) + 0.0F;
}

// The mouse sets a port only to multiples of this.
static double grain(const cq_port_info* info)
{
  const float range = info->maximum - info->minimum;
  if (info->kind != CQ_KIND_AMOUNT) {
    return range > widest_exact_range ? 100 : 1;
  }
  return is_in(info, LV2_UNITS__beat) ? 0.25 : pow(10, round(log10((double)range)) - 2);
}

static float on_grain(const cq_port_info* info, double value)
{
  return cq_port_fit(info, (float)(round(value / grain(info)) * grain(info)));
}

float cq_port_step(const cq_port_info* info, float value, int clicks)
{
  if (info->kind == CQ_KIND_CHOICE && info->point_count) {
    const int last = (int)info->point_count - 1;
    int place = 0;
    while (place < last && info->points[place].value < value) {
      ++place;
    }
    return info->points[CQ_CLAMP(place - clicks, 0, last)].value;
  }
  const double grains = is_in(info, LV2_UNITS__coef) ? 5 : 1;
  return on_grain(info, value + clicks * grains * grain(info));
}

double cq_port_travel(const cq_port_info* info, float value)
{
  const float range = info->maximum - info->minimum;
  const double share = (value - info->minimum) / range;
  return range > widest_even_range ? sqrt(share) : share;
}

float cq_port_value(const cq_port_info* info, double travel)
{
  const float range = info->maximum - info->minimum;
  travel = CQ_CLAMP(travel, 0, 1);
  return on_grain(info, info->minimum + range * travel * (range > widest_even_range ? travel : 1));
}
