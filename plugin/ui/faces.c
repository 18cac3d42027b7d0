#include "ui/faces.h"

#include "consequent/base.h"

#include <lv2/units/units.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A count with a wider range moves by the square of the travel, so that small ones can be had.
static const float widest_even_range = 200;

// Past this even the wheel moves a count in hundreds.
static const float widest_exact_range = 10000;

cq_words cq_say(const char* format, ...)
{
  cq_words words;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(words.text, sizeof(words.text), format, arguments);
  va_end(arguments);
  return words;
}

cq_words cq_say_count(long long count, const char* noun)
{
  const cq_words number =
      count < 1000 ? cq_say("%lld", count)
                   : cq_say("%s,%03lld", cq_say_count(count / 1000, "").text, count % 1000);
  return *noun ? cq_say("%s %s%s", number.text, noun, count == 1 ? "" : "s") : number;
}

const char* cq_pitch_class_name(int pitch, bool minor)
{
  static const char* const names[2][12] = {
      {"C", "D♭", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"},
      {"C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "G♯", "A", "B♭", "B"}};
  return names[minor][abs(pitch) % 12];
}

cq_words cq_say_pitch(int pitch)
{
  return cq_say("%s%d", cq_pitch_class_name(pitch, true), pitch / 12 - 1);
}

static bool is_in(const cq_face* face, const char* unit)
{
  return !strcmp(face->unit, unit);
}

cq_words cq_face_say(const cq_face* face, float value)
{
  for (size_t i = 0; i < face->point_count; ++i) {
    if (face->points[i].value == value) {
      return cq_say("%s", face->points[i].label);
    }
  }
  if (face->kind == CQ_FACE_SWITCH) {
    return cq_say("%s", value > 0 ? "On" : "Off");
  }
  if (is_in(face, LV2_UNITS__coef)) {
    return cq_say("%ld%%", lroundf(100 * value));
  }
  if (is_in(face, LV2_UNITS__midiNote)) {
    return cq_say_pitch((int)value);
  }
  const char* hash = strchr(face->unit, '#');
  const char* unit = hash ? hash + 1 : "";
  if (is_in(face, LV2_UNITS__bar) || is_in(face, LV2_UNITS__beat)) {
    return cq_say("%.3g %s%s", value, unit, value == 1 ? "" : "s");
  }
  return cq_say(face->kind == CQ_FACE_AMOUNT ? "%.3g%s%s" : "%.0f%s%s", value, hash ? " " : "",
                unit);
}

float cq_face_fit(const cq_face* face, float value)
{
  if (isnan(value)) {
    return face->default_value;
  }
  value = CQ_CLAMP(value, face->minimum, face->maximum);
  if (face->kind == CQ_FACE_SWITCH || face->kind == CQ_FACE_BUTTON) {
    return value > 0 ? 1 : 0;
  }
  // Adding 0 turns a negative zero into a plain one.
  return face->kind == CQ_FACE_AMOUNT ? value : roundf(value) + 0.0F;
}

// What the values that a hand sets are multiples of.
static double grain(const cq_face* face)
{
  const float range = face->maximum - face->minimum;
  if (face->kind != CQ_FACE_AMOUNT) {
    return range > widest_exact_range ? 100 : 1;
  }
  return is_in(face, LV2_UNITS__beat) ? 0.25 : pow(10, round(log10((double)range)) - 2);
}

static float on_grain(const cq_face* face, double value)
{
  return cq_face_fit(face, (float)(round(value / grain(face)) * grain(face)));
}

float cq_face_step(const cq_face* face, float value, int clicks)
{
  if (face->kind == CQ_FACE_CHOICE && face->point_count) {
    const int last = (int)face->point_count - 1;
    int place = 0;
    while (place < last && face->points[place].value < value) {
      ++place;
    }
    return face->points[CQ_CLAMP(place - clicks, 0, last)].value;
  }
  const double grains = is_in(face, LV2_UNITS__coef) ? 5 : 1;
  return on_grain(face, value + clicks * grains * grain(face));
}

double cq_face_travel(const cq_face* face, float value)
{
  const float range = face->maximum - face->minimum;
  const double share = (value - face->minimum) / range;
  return range > widest_even_range ? sqrt(share) : share;
}

float cq_face_value(const cq_face* face, double travel)
{
  const float range = face->maximum - face->minimum;
  travel = CQ_CLAMP(travel, 0, 1);
  return on_grain(face, face->minimum + range * travel * (range > widest_even_range ? travel : 1));
}
