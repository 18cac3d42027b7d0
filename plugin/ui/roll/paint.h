// The colours and the few shapes that the piano roll and the window share.

#ifndef CQ_UI_ROLL_PAINT_H
#define CQ_UI_ROLL_PAINT_H

#include <cairo.h>
#include <stdbool.h>
#include <stdint.h>

enum {
  CQ_INK_GROUND = 0x171A21,
  CQ_INK_PANEL = 0x1E222B,
  CQ_INK_RAISED = 0x2A2F3C,
  CQ_INK_LINE = 0x434B5C,
  CQ_INK_FAINT = 0x949DB0,
  CQ_INK_TEXT = 0xE4E8F0,
  CQ_INK_OWN = 0xB3ABFF, // Consequent's own colour, which no voice has
};

#define CQ_FULL_CIRCLE 6.283185307179586

typedef struct {
  double x;
  double y;
  double width;
  double height;
} cq_box;

uint32_t cq_voice_colour(unsigned voice);

void cq_set_colour(cairo_t* cairo, uint32_t colour, double opacity);
void cq_fill_box(cairo_t* cairo, uint32_t colour, double x, double y, double width, double height);

// Adds a box with round corners to the path.
void cq_trace_box(cairo_t* cairo, cq_box box, double radius);

static inline cq_box cq_inset(cq_box box, double x, double y)
{
  return (cq_box){box.x + x, box.y + y, box.width - 2 * x, box.height - 2 * y};
}

static inline bool cq_boxes_overlap(cq_box a, cq_box b)
{
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

#endif
