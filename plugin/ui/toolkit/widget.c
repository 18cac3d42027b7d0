#include "ui/toolkit/widget.h"

#include "consequent/base.h"

#include <math.h>
#include <string.h>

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

cq_box cq_on_pixels(const cq_widgets* list, cq_box box)
{
  const double pixel = list->pixel;
  return (cq_box){ceil(box.x / pixel) * pixel, round(box.y / pixel) * pixel,
                  floor(box.width / pixel) * pixel, round(box.height / pixel) * pixel};
}

cq_box cq_widget_label_box(const cq_widget* widget)
{
  static const struct {
    double left;
    double right;
  } margins[CQ_WIDGET_CANVAS + 1] = {
      [CQ_WIDGET_BUTTON] = {10, 10}, [CQ_WIDGET_ITEM] = {12, 12}, [CQ_WIDGET_TAB] = {12, 12},
      [CQ_WIDGET_MENU] = {10, 26},   [CQ_WIDGET_LAMP] = {16, 56}, [CQ_WIDGET_CARD] = {10, 24},
  };
  cq_box box = widget->box;
  cq_cut_left(&box, margins[widget->kind].left + (widget->icon ? CQ_ICON_ROOM : 0));
  cq_cut_right(&box, margins[widget->kind].right);
  return widget->kind == CQ_WIDGET_CARD ? cq_cut_top(&box, 26) : box;
}

double cq_widget_width(const cq_widgets* list, const cq_widget* widget)
{
  if (!widget->label.text[0]) {
    return widget->box.height;
  }
  return widget->box.width - cq_widget_label_box(widget).width +
         cq_text_width(list->ruler, widget->font, widget->label.text);
}

static bool fits(const cq_widgets* list, const cq_widget* widget)
{
  return !widget->label.text[0] || cq_widget_width(list, widget) <= widget->box.width;
}

// Steps back to the start of a UTF-8 character.
static size_t whole_characters(const char* text, size_t length)
{
  while (length && ((unsigned char)text[length] & 0xC0U) == 0x80) {
    --length;
  }
  return length;
}

void cq_add(cq_widgets* list, cq_widget widget)
{
  const cq_string whole = widget.label;
  for (size_t length = strlen(whole.text); length && !fits(list, &widget);) {
    length = whole_characters(whole.text, CQ_MIN(length - 1, sizeof(whole.text) - sizeof("…")));
    widget.label = cq_stringf("%.*s…", (int)length, whole.text);
  }
  if (list->count < CQ_MOST_WIDGETS) {
    list->items[list->count++] = widget;
  }
}

void cq_add_text(cq_widgets* list, cq_box box, cq_font font, uint32_t colour, const char* text)
{
  cq_add(list,
         (cq_widget){.box = box, .label = cq_stringf("%s", text), .font = font, .colour = colour});
}

void cq_add_panel(cq_widgets* list, cq_box box, uint32_t colour)
{
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_PANEL, .box = box, .colour = colour});
}

void cq_add_left(cq_widgets* list, cq_box* row, double gap, cq_widget widget)
{
  widget.box = *row;
  widget.box = cq_cut_left(row, cq_widget_width(list, &widget));
  cq_cut_left(row, gap);
  cq_add(list, widget);
}

void cq_add_right(cq_widgets* list, cq_box* row, double gap, cq_widget widget)
{
  widget.box = *row;
  widget.box = cq_cut_right(row, cq_widget_width(list, &widget));
  cq_cut_right(row, gap);
  cq_add(list, widget);
}

cq_widget cq_button(const char* label, cq_icon icon, const char* hint)
{
  return (cq_widget){
      .kind = CQ_WIDGET_BUTTON, .label = cq_stringf("%s", label), .icon = icon, .hint = hint};
}

cq_widget cq_on_click(cq_widget widget, cq_click_handler* click, void* owner, int argument)
{
  widget.handlers.click = click;
  widget.owner = owner;
  widget.argument = argument;
  return widget;
}

cq_widget cq_unless(cq_widget widget, bool hindered, const char* reason)
{
  widget.hint = hindered && !widget.disabled ? reason : widget.hint;
  widget.disabled |= hindered;
  return widget;
}

cq_widget cq_card(cq_box box, const cq_heard* notes, size_t count)
{
  cq_widget widget = {.kind = CQ_WIDGET_CARD,
                      .box = box,
                      .font = CQ_FONT_SMALL,
                      .notes = notes,
                      .note_count = count};
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    widget.stamp = cq_mix(widget.stamp, (uint64_t)(note->onset - notes[0].note.onset));
    widget.stamp = cq_mix(widget.stamp, (uint64_t)note->length << 16U |
                                            (uint64_t)note->channel << 8U | note->pitch);
  }
  return widget;
}

void cq_add_advice(cq_widgets* list, cq_box box, const char* text)
{
  const double width = cq_text_width(list->ruler, CQ_FONT_BODY, text) + 2 * CQ_MARGIN;
  const double height = 44;
  const cq_box plate = {round(box.x + (box.width - width) / 2),
                        round(box.y + (box.height - height) / 2), width, height};
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_POPUP, .box = plate, .colour = CQ_INK_HOVER});
  cq_add_text(list, cq_inset(plate, CQ_MARGIN, 0), CQ_FONT_BODY, CQ_INK_TEXT, text);
}

// How much of a text goes on its first line: whole words, and at least one.
static int first_line(const cq_widgets* list, cq_font font, double width, const char* text)
{
  size_t length = strcspn(text, " ");
  while (text[length]) {
    const size_t longer = length + 1 + strcspn(text + length + 1, " ");
    if (longer >= sizeof(cq_string) ||
        cq_text_width(list->ruler, font, cq_stringf("%.*s", (int)longer, text).text) > width) {
      break;
    }
    length = longer;
  }
  return (int)length;
}

double cq_add_paragraph(cq_widgets* list, cq_box box, cq_font font, uint32_t colour,
                        const char* text)
{
  const double top = box.y;
  while (*text) {
    const int length = first_line(list, font, box.width, text);
    const cq_box line = cq_cut_top(&box, font == CQ_FONT_SMALL ? 16 : 18);
    if (colour) {
      cq_add_text(list, line, font, colour, cq_stringf("%.*s", length, text).text);
    }
    text += length + (text[length] == ' ');
  }
  return box.y - top;
}

const cq_widget* cq_widget_at(const cq_widgets* list, double x, double y)
{
  for (size_t i = list->count; i--;) {
    const cq_widget* widget = &list->items[i];
    if ((widget->owner || widget->hint) && cq_box_holds(widget->box, x, y)) {
      return widget;
    }
  }
  return NULL;
}

const cq_widget* cq_wheel_widget_at(const cq_widgets* list, double x, double y)
{
  for (size_t i = list->count; i-- && list->items[i].kind != CQ_WIDGET_SHADE;) {
    const cq_widget* widget = &list->items[i];
    if (widget->handlers.wheel && cq_box_holds(widget->box, x, y)) {
      return widget;
    }
  }
  return NULL;
}

static bool is_same_box(cq_box a, cq_box b)
{
  return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

bool cq_widgets_act_alike(const cq_widget* a, const cq_widget* b)
{
  return a->owner == b->owner && a->handlers.click == b->handlers.click &&
         a->argument == b->argument && a->command == b->command && is_same_box(a->box, b->box);
}

bool cq_widgets_look_alike(const cq_widget* a, const cq_widget* b)
{
  return a->kind == b->kind && is_same_box(a->box, b->box) && a->font == b->font &&
         a->align == b->align && a->icon == b->icon && a->colour == b->colour &&
         a->amount == b->amount && a->share == b->share && a->on == b->on &&
         a->disabled == b->disabled && a->idle == b->idle && a->hot == b->hot &&
         a->stamp == b->stamp && !strcmp(a->label.text, b->label.text);
}
