#include "ui/roll/paint.h"

#include "consequent/base.h"

// Okabe and Ito's colours, which stay apart with any kind of colour blindness. Their dark blue is
// lightened and their black is grey, for a dark ground.
static const uint32_t VOICE_COLOURS[] = {0xE69F00, 0x56B4E9, 0x009E73, 0xCC79A7,
                                         0xF0E442, 0xD55E00, 0x5A7BE0, 0xB8B8B8};

uint32_t cq_voice_colour(unsigned voice)
{
  return VOICE_COLOURS[voice % CQ_COUNT(VOICE_COLOURS)];
}

void cq_set_colour(cairo_t* cairo, uint32_t colour, double opacity)
{
  cairo_set_source_rgba(cairo, (colour >> 16U) / 255.0, (colour >> 8U & 0xFFU) / 255.0,
                        (colour & 0xFFU) / 255.0, opacity);
}

void cq_fill_box(cairo_t* cairo, uint32_t colour, double x, double y, double width, double height)
{
  cq_set_colour(cairo, colour, 1);
  cairo_rectangle(cairo, x, y, width, height);
  cairo_fill(cairo);
}

void cq_trace_box(cairo_t* cairo, cq_box box, double radius)
{
  radius = CQ_MIN(radius, CQ_MIN(box.width, box.height) / 2);
  if (radius <= 0) {
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    return;
  }
  const cq_box centres = cq_inset(box, radius, radius);
  cairo_new_sub_path(cairo);
  for (int corner = 0; corner < 4; ++corner) {
    cairo_arc(cairo, centres.x + (corner % 3 ? 0 : centres.width),
              centres.y + (corner < 2 ? centres.height : 0), radius, corner * CQ_FULL_CIRCLE / 4,
              (corner + 1) * CQ_FULL_CIRCLE / 4);
  }
  cairo_close_path(cairo);
}
