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

void cq_tint(cairo_t* cairo, cq_box box, double radius, uint32_t colour, double opacity)
{
  radius = CQ_MIN(radius, CQ_MIN(box.width, box.height) / 2);
  const cq_box centres = cq_inset(box, radius, radius);
  for (int corner = 0; corner < 4 && radius > 0; ++corner) {
    cairo_arc(cairo, centres.x + (corner % 3 ? 0 : centres.width),
              centres.y + (corner < 2 ? centres.height : 0), radius, corner * CQ_FULL_CIRCLE / 4,
              (corner + 1) * CQ_FULL_CIRCLE / 4);
  }
  if (radius <= 0) {
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
  }
  cq_set_colour(cairo, colour, opacity);
  cairo_fill(cairo);
}

void cq_fill_rounded(cairo_t* cairo, cq_box box, double radius, uint32_t colour)
{
  cq_tint(cairo, box, radius, colour, 1);
}

void cq_fill_box(cairo_t* cairo, uint32_t colour, double x, double y, double width, double height)
{
  cq_tint(cairo, (cq_box){x, y, width, height}, 0, colour, 1);
}

cq_box cq_cut_top(cq_box* box, double height)
{
  box->y += height;
  box->height -= height;
  return (cq_box){box->x, box->y - height, box->width, height};
}

cq_box cq_cut_bottom(cq_box* box, double height)
{
  box->height -= height;
  return (cq_box){box->x, box->y + box->height, box->width, height};
}

cq_box cq_cut_left(cq_box* box, double width)
{
  box->x += width;
  box->width -= width;
  return (cq_box){box->x - width, box->y, width, box->height};
}

cq_box cq_cut_right(cq_box* box, double width)
{
  box->width -= width;
  return (cq_box){box->x + box->width, box->y, width, box->height};
}

cq_box cq_column(cq_box box, size_t index, size_t count, double gap)
{
  const double pitch = (box.width + gap) / (double)count;
  const double left = round(pitch * (double)index);
  return (cq_box){box.x + left, box.y, round(pitch * (double)(index + 1)) - left - gap, box.height};
}
