// Short texts: making, measuring and drawing them.

#ifndef CQ_UI_ROLL_TEXT_H
#define CQ_UI_ROLL_TEXT_H

#include "ui/roll/paint.h"

// A short text that can be returned by value.
typedef struct {
  char text[160];
} cq_string;

__attribute__((format(printf, 1, 2))) cq_string cq_stringf(const char* format, ...);

// Without its last character of UTF-8.
cq_string cq_string_shortened(cq_string string);

// Such as "1 bar" or "12,000 notes". The noun may be empty.
cq_string cq_count_string(long long count, const char* noun);

typedef enum {
  CQ_FONT_BODY,
  CQ_FONT_STRONG,
  CQ_FONT_SMALL,
  CQ_FONT_CAPTION,
  CQ_FONT_FIGURE,
  CQ_FONT_TITLE,
} cq_font;

typedef enum {
  CQ_ALIGN_LEFT,
  CQ_ALIGN_CENTRE,
  CQ_ALIGN_RIGHT
} cq_align;

// A file's name that is safe to draw. Text that is not UTF-8 would make cairo give up all later
// drawing, so in such a name each byte beyond ASCII becomes a question mark.
cq_string cq_drawable_string(const char* name);

double cq_text_width(cairo_t* cairo, cq_font font, const char* text);

// One line, in the middle of the box's height. Returns its width.
double cq_draw_text(cairo_t* cairo, cq_font font, uint32_t colour, cq_align align, cq_box box,
                    const char* text);

#endif
