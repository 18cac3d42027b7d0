// How each port looks in the window, as ttl/consequent.ttl describes it. The build writes the
// table.

#ifndef CQ_UI_FACES_H
#define CQ_UI_FACES_H

#include "port_indices.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  CQ_FACE_NONE, // Not a control
  CQ_FACE_BUTTON,
  CQ_FACE_SWITCH,
  CQ_FACE_CHOICE,
  CQ_FACE_COUNT,
  CQ_FACE_AMOUNT,
} cq_face_kind;

typedef struct {
  const char* label;
  float value;
} cq_scale_point;

typedef struct {
  cq_face_kind kind;
  bool output;
  const char* name;
  const char* comment;
  const char* group;
  const char* unit; // A URI, or empty
  float minimum;
  float maximum;
  float default_value;
  size_t point_count;
  const cq_scale_point* points; // By value
} cq_face;

extern const cq_face cq_faces[CQ_PORT_COUNT];

// A short text that can be returned by value.
typedef struct {
  char text[160];
} cq_words;

__attribute__((format(printf, 1, 2))) cq_words cq_say(const char* format, ...);

// Such as "1 bar" or "12,000 notes". The noun may be empty.
cq_words cq_say_count(long long count, const char* noun);
cq_words cq_say_pitch(int pitch);
const char* cq_pitch_class_name(int pitch, bool minor);

// By its scale point, or else in its unit.
cq_words cq_face_say(const cq_face* face, float value);

// The nearest value that the port takes. Its default for one that is no number.
float cq_face_fit(const cq_face* face, float value);

// The value so many clicks of the wheel higher, or for a choice, earlier in its list.
float cq_face_step(const cq_face* face, float value, int clicks);

// Between a value and a slider's travel, from 0 to 1.
double cq_face_travel(const cq_face* face, float value);
float cq_face_value(const cq_face* face, double travel);

#endif
