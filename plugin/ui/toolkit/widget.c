#include "ui/toolkit/widget.h"

#include "consequent/base.h"

#include <stdarg.h>
#include <stdio.h>

cq_widget cq_text(cq_font font, uint32_t colour, const char* format, ...)
{
  cq_widget widget = {.font = font, .colour = colour};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(widget.label.text, sizeof(widget.label.text), format, arguments);
  va_end(arguments);
  return widget;
}

cq_widget cq_button(const char* label, cq_icon icon, const char* hint)
{
  return (cq_widget){CQ_WIDGET_BUTTON, .label = cq_stringf("%s", label), .icon = icon,
                     .hint = hint};
}

cq_widget cq_card(const cq_heard* notes, size_t count)
{
  cq_widget widget = {CQ_WIDGET_CARD, .font = CQ_FONT_SMALL, .notes = notes, .note_count = count};
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    widget.stamp = cq_mix(widget.stamp, (uint64_t)(note->onset - notes[0].note.onset));
    widget.stamp = cq_mix(widget.stamp, (uint64_t)note->length << 16U |
                                            (uint64_t)note->channel << 8U | note->pitch);
  }
  return widget;
}

cq_widget cq_unless(cq_widget widget, bool hindered, const char* reason)
{
  widget.hint = hindered && !widget.disabled ? reason : widget.hint;
  widget.disabled |= hindered;
  return widget;
}

cq_box cq_widget_label_box(const cq_widget* widget)
{
  static const struct {
    double left;
    double right;
  } margins[CQ_WIDGET_CARD + 1] = {
      [CQ_WIDGET_BUTTON] = {10, 10}, [CQ_WIDGET_ITEM] = {12, 12}, [CQ_WIDGET_TAB] = {12, 12},
      [CQ_WIDGET_MENU] = {10, 26},   [CQ_WIDGET_LAMP] = {16, 56}, [CQ_WIDGET_CARD] = {10, 24},
  };
  cq_box box = widget->box;
  cq_cut_left(&box, margins[widget->kind].left + (widget->icon ? CQ_ICON_ROOM : 0));
  cq_cut_right(&box, margins[widget->kind].right);
  return widget->kind == CQ_WIDGET_CARD ? cq_cut_top(&box, 26) : box;
}

static const double corner = 6;

static uint32_t mix(uint32_t from, uint32_t to, double share)
{
  uint32_t colour = 0;
  for (unsigned shift = 0; shift < 24; shift += 8) {
    const double part = (from >> shift & 0xFFU) * (1 - share) + (to >> shift & 0xFFU) * share;
    colour |= (uint32_t)lround(part) << shift;
  }
  return colour;
}

static void frame(cairo_t* cairo, cq_box box, double radius, uint32_t edge, uint32_t inside)
{
  cq_fill_rounded(cairo, box, radius, edge);
  cq_fill_rounded(cairo, cq_inset(box, 1, 1), radius - 1, inside);
}

static uint32_t accent(const cq_widget* widget)
{
  return widget->idle ? CQ_INK_LINE : widget->colour ? widget->colour : CQ_INK_OWN;
}

static double middle(cq_box box)
{
  return box.y + box.height / 2;
}

static void draw_label(cairo_t* cairo, const cq_widget* widget, uint32_t colour, cq_align align)
{
  const cq_box box = cq_widget_label_box(widget);
  colour = widget->disabled || widget->idle ? CQ_INK_DISABLED : colour;
  if (!widget->label.text[0]) {
    cq_draw_icon(cairo, widget->icon, colour, widget->box.x + widget->box.width / 2, middle(box));
    return;
  }
  const double spare = box.width - cq_text_width(cairo, widget->font, widget->label.text);
  cq_draw_icon(cairo, widget->icon, colour,
               box.x + spare * align / CQ_ALIGN_RIGHT - CQ_ICON_ROOM + 7, middle(box));
  cq_draw_text(cairo, widget->font, colour, align, box, widget->label.text);
}

static void draw_button(cairo_t* cairo, const cq_widget* widget)
{
  const bool lit = widget->on && !widget->disabled;
  const uint32_t ground = lit ? accent(widget) : CQ_INK_RAISED;
  cq_fill_rounded(cairo, widget->box, corner,
                  widget->disabled
                      ? mix(ground, CQ_INK_GROUND, 0.5)
                      : mix(ground, CQ_INK_TEXT, widget->hot ? (lit ? 0.3 : 0.08) : 0));
  const uint32_t ink = widget->colour ? widget->colour : CQ_INK_TEXT;
  draw_label(cairo, widget, lit ? CQ_INK_GROUND : ink, CQ_ALIGN_CENTRE);
}

static void draw_switch(cairo_t* cairo, const cq_widget* widget, double right)
{
  const cq_box track = {right - 36, middle(widget->box) - 10, 36, 20};
  cq_fill_rounded(
      cairo, track, 10,
      mix(widget->on ? accent(widget) : CQ_INK_LINE, CQ_INK_TEXT, widget->hot ? 0.15 : 0));
  cq_fill_rounded(cairo, (cq_box){track.x + (widget->on ? 19 : 3), track.y + 3, 14, 14}, 7,
                  widget->on ? CQ_INK_GROUND : CQ_INK_FAINT);
}

static void draw_lamp(cairo_t* cairo, const cq_widget* widget)
{
  const uint32_t ground = widget->on ? mix(CQ_INK_PANEL, accent(widget), 0.18) : CQ_INK_GROUND;
  frame(cairo, widget->box, 10, widget->on ? accent(widget) : CQ_INK_LINE,
        mix(ground, CQ_INK_TEXT, widget->hot ? 0.05 : 0));
  draw_label(cairo, widget, widget->on ? CQ_INK_TEXT : CQ_INK_FAINT, CQ_ALIGN_LEFT);
  draw_switch(cairo, widget, widget->box.x + widget->box.width - 14);
}

static void draw_slider(cairo_t* cairo, const cq_widget* widget)
{
  const cq_box box = widget->box;
  const double knob = widget->kind == CQ_WIDGET_SLIDER ? 12 : 0;
  const double along = round(widget->amount * (box.width - knob));
  cq_fill_rounded(cairo, (cq_box){box.x, middle(box) - 2, box.width, 4}, 2, CQ_INK_HOVER);
  cq_fill_rounded(cairo, (cq_box){box.x, middle(box) - 2, along + knob / 2, 4}, 2, accent(widget));
  cq_fill_rounded(cairo, (cq_box){box.x + along, middle(box) - knob / 2, knob, knob}, knob,
                  widget->idle  ? CQ_INK_DISABLED
                  : widget->hot ? 0xFFFFFF
                                : mix(CQ_INK_TEXT, CQ_INK_OWN, 0.3));
}

static void draw_scrollbar(cairo_t* cairo, const cq_widget* widget)
{
  cq_box bar = cq_inset(widget->box, 4, 0);
  const double length = round(CQ_MAX(widget->share * bar.height, 28));
  cq_fill_rounded(cairo, bar, bar.width, CQ_INK_PANEL);
  cq_cut_top(&bar, round(widget->amount * (bar.height - length)));
  cq_fill_rounded(cairo, cq_cut_top(&bar, length), bar.width,
                  widget->hot ? CQ_INK_FAINT : CQ_INK_LINE);
}

static void draw_glimpse(cairo_t* cairo, cq_box box, const cq_heard* notes, size_t count)
{
  enum {
    FEWEST_PITCHES = 12,
    FEWEST_TICKS = 4 * CQ_QUARTER
  };
  const cq_ticks start = notes[0].note.onset;
  cq_ticks end = start + FEWEST_TICKS;
  int lowest = CQ_PITCHES;
  int highest = 0;
  for (size_t i = 0; i < count; ++i) {
    end = CQ_MAX(end, notes[i].note.onset + notes[i].note.length);
    lowest = CQ_MIN(lowest, notes[i].note.pitch);
    highest = CQ_MAX(highest, notes[i].note.pitch);
  }
  const double thickness = highest - lowest > 4 * FEWEST_PITCHES || box.height < 36 ? 2 : 3;
  const double lane = (box.height - thickness) / CQ_MAX(highest - lowest, FEWEST_PITCHES);
  const double per_tick = (box.width - thickness) / (double)(end - start);
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    const double length = cq_note_is_drum(note) ? 0 : floor(note->length * per_tick) - 1;
    cairo_rectangle(
        cairo, round(box.x + (double)(note->onset - start) * per_tick),
        round(middle(box) + ((lowest + highest) / 2.0 - note->pitch) * lane - thickness / 2),
        CQ_MAX(length, 2), thickness);
  }
  cairo_fill(cairo);
}

static void draw_card(cairo_t* cairo, const cq_widget* widget)
{
  cq_box box = widget->box;
  if (!widget->note_count) {
    frame(cairo, box, 8, CQ_INK_RAISED, CQ_INK_GROUND);
    cq_draw_text(cairo, widget->font, CQ_INK_FAINT, CQ_ALIGN_CENTRE, box, widget->label.text);
    return;
  }
  const uint32_t ground = widget->on ? mix(CQ_INK_PANEL, CQ_INK_OWN, 0.1) : CQ_INK_PANEL;
  frame(cairo, box, 8, widget->on ? CQ_INK_OWN : (widget->hot ? CQ_INK_LINE : CQ_INK_RAISED),
        mix(ground, CQ_INK_TEXT, widget->hot ? 0.04 : 0));
  if (widget->label.text[0]) {
    draw_label(cairo, widget, widget->on ? CQ_INK_TEXT : CQ_INK_FAINT, CQ_ALIGN_LEFT);
    cq_draw_icon(cairo, CQ_ICON_GRIP, CQ_INK_FAINT, box.x + box.width - 13, box.y + 13);
    cq_cut_top(&box, 20);
  }
  cq_set_colour(cairo, accent(widget), widget->on || !widget->hint ? 1 : 0.6);
  draw_glimpse(cairo, cq_inset(box, 10, 8), widget->notes, widget->note_count);
}

void cq_widget_draw(cairo_t* cairo, const cq_widget* widget)
{
  cq_box box = widget->box;
  const uint32_t ink = widget->on || widget->hot ? CQ_INK_TEXT : CQ_INK_FAINT;
  switch (widget->kind) {
  case CQ_WIDGET_TEXT:
    draw_label(cairo, widget, widget->colour ? widget->colour : CQ_INK_TEXT, widget->align);
    break;
  case CQ_WIDGET_PANEL:
    cq_fill_rounded(cairo, box, 0, widget->colour);
    break;
  case CQ_WIDGET_POPUP:
    frame(cairo, box, 8, widget->colour ? widget->colour : CQ_INK_LINE, CQ_INK_PANEL);
    break;
  case CQ_WIDGET_SHADE:
    cq_set_colour(cairo, 0, widget->amount);
    cairo_paint(cairo);
    break;
  case CQ_WIDGET_BUTTON:
    draw_button(cairo, widget);
    break;
  case CQ_WIDGET_ITEM:
    if (widget->on || widget->hot) {
      cq_fill_rounded(cairo, box, corner, widget->on ? CQ_INK_HOVER : CQ_INK_RAISED);
    }
    draw_label(cairo, widget, widget->colour ? widget->colour : ink, CQ_ALIGN_LEFT);
    break;
  case CQ_WIDGET_TAB:
    draw_label(cairo, widget, ink, CQ_ALIGN_CENTRE);
    cq_fill_rounded(cairo, cq_inset(cq_cut_bottom(&box, widget->on ? 2 : 0), 8, 0), 0, CQ_INK_OWN);
    break;
  case CQ_WIDGET_MENU:
    cq_fill_rounded(cairo, box, corner, widget->hot ? CQ_INK_HOVER : CQ_INK_RAISED);
    draw_label(cairo, widget, CQ_INK_TEXT, CQ_ALIGN_LEFT);
    cq_draw_icon(cairo, CQ_ICON_DOWN, CQ_INK_FAINT, box.x + box.width - 15, middle(box));
    break;
  case CQ_WIDGET_SWITCH:
    draw_switch(cairo, widget, box.x + box.width);
    break;
  case CQ_WIDGET_LAMP:
    draw_lamp(cairo, widget);
    break;
  case CQ_WIDGET_SLIDER:
  case CQ_WIDGET_METER:
    draw_slider(cairo, widget);
    break;
  case CQ_WIDGET_SCROLLBAR:
    draw_scrollbar(cairo, widget);
    break;
  case CQ_WIDGET_CARD:
    draw_card(cairo, widget);
    break;
  case CQ_WIDGET_CANVAS:
    widget->draw(widget->owner, cairo);
    break;
  }
}
