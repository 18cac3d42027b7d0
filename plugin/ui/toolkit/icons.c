#include "ui/toolkit/icons.h"

#include "ui/roll/roll.h"

#include <stdlib.h>

// Strokes through pairs of whole numbers. A comma lifts the pen, and a first "#" fills the shape.
static const char* const outlines[] = {
    [CQ_ICON_PLAY] = "# -3 -4 4 0 -3 4 -3 -4",
    [CQ_ICON_STOP] = "# -3 -3 3 -3 3 3 -3 3 -3 -3",
    [CQ_ICON_TICK] = "-5 0 -2 4 5 -4",
    [CQ_ICON_CROSS] = "-4 -4 4 4, -4 4 4 -4",
    [CQ_ICON_LOOP] = "-5 0 -5 -3 5 -3, 3 -5 5 -3 3 -1, 5 1 5 3 -5 3, -3 1 -5 3 -3 5",
    [CQ_ICON_SAVE] = "0 -5 0 2, -3 -1 0 2 3 -1, -5 3 -5 5 5 5 5 3",
    [CQ_ICON_UNDO] = "-2 -5 -5 -2 -2 1, -5 -2 2 -2 4 -1 5 1 4 3 2 4 -1 4",
    [CQ_ICON_LEFT] = "2 -4 -2 0 2 4",
    [CQ_ICON_RIGHT] = "-2 -4 2 0 -2 4",
    [CQ_ICON_DOWN] = "-4 -2 0 2 4 -2",
    [CQ_ICON_UP] = "0 5 0 -5, -4 -1 0 -5 4 -1",
    [CQ_ICON_MINUS] = "-4 0 4 0",
    [CQ_ICON_PLUS] = "-4 0 4 0, 0 -4 0 4",
    [CQ_ICON_FOLDER] = "-6 4 -6 -5 -2 -5 0 -3 6 -3 6 4 -6 4",
    [CQ_ICON_PEDAL] = "-6 -2 -6 3 6 3 6 -2",
    [CQ_ICON_GRIP] = "-2 -4 -2 -4, 2 -4 2 -4, -2 0 -2 0, 2 0 2 0, -2 4 -2 4, 2 4 2 4",
    [CQ_ICON_WARNING] = "0 -6 7 6 -7 6 0 -6, 0 -1 0 1, 0 4 0 4",
};

static void draw_outline(cairo_t* cairo, const char* outline)
{
  const bool filled = *outline == '#';
  for (const char* text = outline + filled; *text;) {
    char* rest = NULL;
    const long x = strtol(text, &rest, 10);
    const long y = strtol(rest, &rest, 10);
    cairo_line_to(cairo, (double)x, (double)y);
    if (*rest == ',') {
      cairo_new_sub_path(cairo);
    }
    text = rest + (*rest == ',');
  }
  if (filled) {
    cairo_fill_preserve(cairo);
  }
  cairo_stroke(cairo);
}

// A phrase that rises, and its answer.
static void draw_logo(cairo_t* cairo)
{
  static const double heights[] = {4, -2, -8, -5, 1, 7};
  for (int i = 0; i < 6; ++i) {
    cq_fill_rounded(cairo, (cq_box){5 * i + (i < 3 ? -18 : -14), heights[i] - 1, 7, 4}, 1.5,
                    i < 3 ? cq_voice_colour(0) : CQ_INK_OWN);
  }
}

void cq_draw_icon(cairo_t* cairo, cq_icon icon, uint32_t colour, double x, double y)
{
  cairo_save(cairo);
  cairo_translate(cairo, round(x), round(y));
  cairo_set_line_width(cairo, 1.6);
  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cq_set_colour(cairo, colour, 1);
  if (icon == CQ_ICON_DOT || icon == CQ_ICON_RING) {
    cairo_arc(cairo, 0, 0, 4.5, 0, CQ_FULL_CIRCLE);
    cairo_stroke_preserve(cairo);
    cq_set_colour(cairo, colour, icon == CQ_ICON_DOT);
    cairo_fill(cairo);
  } else if (icon == CQ_ICON_VOICES) {
    cq_fill_box(cairo, cq_voice_colour(0), -6, -5, 12, 4);
    cq_fill_box(cairo, cq_voice_colour(1), -6, 1, 12, 4);
  } else if (icon == CQ_ICON_SOUNDED || icon == CQ_ICON_COMING) {
    cq_roll_draw_own(cairo, (cq_box){-6, -3, 13, 7}, 0, icon == CQ_ICON_SOUNDED);
  } else if (icon == CQ_ICON_FLAG) {
    cq_roll_draw_flag(cairo, cq_voice_colour(0), -2, 6);
  } else if (icon == CQ_ICON_MOTIF) {
    cq_set_colour(cairo, cq_voice_colour(2), 0.5);
    cairo_set_line_width(cairo, 6);
    draw_outline(cairo, "-4 2 0 -2 5 1");
  } else if (icon == CQ_ICON_LOGO) {
    draw_logo(cairo);
  } else if (icon != CQ_ICON_NONE) {
    draw_outline(cairo, outlines[icon]);
  }
  cairo_restore(cairo);
}
