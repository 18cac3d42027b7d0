#include "ui/roll/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct {
  double size;
  bool bold;
} fonts[] = {
    [CQ_FONT_BODY] = {12, false},    [CQ_FONT_STRONG] = {12, true},  [CQ_FONT_SMALL] = {11, false},
    [CQ_FONT_CAPTION] = {9.5, true}, [CQ_FONT_FIGURE] = {16, false}, [CQ_FONT_TITLE] = {16, true},
};

// The height of its capitals, as a share of the size.
static const double capital_height = 0.73;

cq_string cq_stringf(const char* format, ...)
{
  cq_string string;
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(string.text, sizeof(string.text), format, arguments);
  va_end(arguments);
  // A text that was cut off may end in half a character, which cairo would refuse.
  return length < (int)sizeof(string.text) ? string : cq_string_shortened(string);
}

cq_string cq_string_shortened(cq_string string)
{
  size_t end = strlen(string.text);
  while (end && ((unsigned char)string.text[--end] & 0xC0U) == 0x80) {
  }
  string.text[end] = '\0';
  return string;
}

cq_string cq_count_string(long long count, const char* noun)
{
  const cq_string number =
      count < 1000 ? cq_stringf("%lld", count)
                   : cq_stringf("%s,%03lld", cq_count_string(count / 1000, "").text, count % 1000);
  return *noun ? cq_stringf("%s %s%s", number.text, noun, count == 1 ? "" : "s") : number;
}

static void choose(cairo_t* cairo, cq_font font)
{
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
  cairo_set_font_options(cairo, options);
  cairo_font_options_destroy(options);
  cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                         fonts[font].bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, fonts[font].size);
}

cq_string cq_drawable_string(const char* name)
{
  cq_string string = cq_stringf("%s", name);
  cairo_glyph_t* glyphs = NULL;
  cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
  cairo_t* cairo = cairo_create(surface);
  choose(cairo, CQ_FONT_BODY);
  const cairo_status_t status = cairo_scaled_font_text_to_glyphs(
      cairo_get_scaled_font(cairo), 0, 0, string.text, -1, &glyphs, &(int){0}, NULL, NULL, NULL);
  cairo_glyph_free(glyphs);
  cairo_destroy(cairo);
  cairo_surface_destroy(surface);
  for (char* byte = string.text; status != CAIRO_STATUS_SUCCESS && *byte; ++byte) {
    *byte = (char)((unsigned char)*byte < 0x80 ? *byte : '?');
  }
  return string;
}

double cq_text_width(cairo_t* cairo, cq_font font, const char* text)
{
  cairo_text_extents_t extents;
  choose(cairo, font);
  cairo_text_extents(cairo, text, &extents);
  return ceil(extents.x_advance);
}

double cq_draw_text(cairo_t* cairo, cq_font font, uint32_t colour, cq_align align, cq_box box,
                    const char* text)
{
  const double width = cq_text_width(cairo, font, text);
  cq_set_colour(cairo, colour, 1);
  // The text starts on a whole pixel at any scale, or a newer cairo would blur it.
  double scale = 1;
  cairo_surface_get_device_scale(cairo_get_target(cairo), &scale, NULL);
  cairo_move_to(
      cairo, round(scale * (box.x + (box.width - width) * align / CQ_ALIGN_RIGHT)) / scale,
      round(scale * (box.y + (box.height + capital_height * fonts[font].size) / 2)) / scale);
  cairo_show_text(cairo, text);
  cairo_new_path(cairo);
  return width;
}
