// The colours, boxes and shapes that the piano roll and the window share.

#ifndef CQ_UI_ROLL_PAINT_H
#define CQ_UI_ROLL_PAINT_H

#include <cairo.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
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
void cq_fill_rounded(cairo_t* cairo, cq_box box, double radius, uint32_t colour);
void cq_tint(cairo_t* cairo, cq_box box, double radius, uint32_t colour, double opacity);

// Each takes a strip off one side of a box, and returns it.
cq_box cq_cut_top(cq_box* box, double height);
cq_box cq_cut_bottom(cq_box* box, double height);
cq_box cq_cut_left(cq_box* box, double width);
cq_box cq_cut_right(cq_box* box, double width);

// The `index`th of `count` equal columns.
cq_box cq_column(cq_box box, size_t index, size_t count, double gap);

static inline bool cq_box_holds(cq_box box, double x, double y)
{
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

static inline cq_box cq_inset(cq_box box, double x, double y)
{
  return (cq_box){box.x + x, box.y + y, box.width - 2 * x, box.height - 2 * y};
}

static inline bool cq_boxes_overlap(cq_box a, cq_box b)
{
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

#endif
