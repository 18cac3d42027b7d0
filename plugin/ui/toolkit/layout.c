#include "ui/toolkit/layout.h"

#include <string.h>

enum {
  HINT_WIDTH = 280,
  HINT_PADDING = 10,
  MENU_PADDING = 4,
  DIALOG_PADDING = 24,
  DIALOG_BUTTON_WIDTH = 96,
  SCROLLBAR_WIDTH = 14,
};

void cq_add_panel(cq_gui* gui, cq_box box, uint32_t colour)
{
  cq_add(gui, box, (cq_widget){CQ_WIDGET_PANEL, .colour = colour});
}

// One that has only an icon is square.
static double width_in(const cq_gui* gui, cq_box row, cq_widget widget)
{
  return widget.label.text[0] ? cq_widget_width(gui, widget) : row.height;
}

cq_use cq_add_left(cq_gui* gui, cq_box* row, double gap, cq_widget widget)
{
  const cq_box box = cq_cut_left(row, width_in(gui, *row, widget));
  cq_cut_left(row, gap);
  return cq_add(gui, box, widget);
}

cq_use cq_add_right(cq_gui* gui, cq_box* row, double gap, cq_widget widget)
{
  const cq_box box = cq_cut_right(row, width_in(gui, *row, widget));
  cq_cut_right(row, gap);
  return cq_add(gui, box, widget);
}

// How much of a text goes on its first line: whole words, and at least one.
static int first_line(const cq_gui* gui, cq_font font, double width, const char* text)
{
  size_t length = strcspn(text, " ");
  while (text[length]) {
    const size_t longer = length + 1 + strcspn(text + length + 1, " ");
    if (longer >= sizeof(cq_string) ||
        cq_widget_width(gui, cq_text(font, 0, "%.*s", (int)longer, text)) > width) {
      break;
    }
    length = longer;
  }
  return (int)length;
}

double cq_add_paragraph(cq_gui* gui, cq_box box, cq_font font, uint32_t colour, const char* text)
{
  const double top = box.y;
  while (*text) {
    const int length = first_line(gui, font, box.width, text);
    const cq_box line = cq_cut_top(&box, font == CQ_FONT_SMALL ? 16 : 18);
    if (colour) {
      cq_add(gui, line, cq_text(font, colour, "%.*s", length, text));
    }
    text += length + (text[length] == ' ');
  }
  return box.y - top;
}

static cq_box centred(cq_box room, double width, double height)
{
  return (cq_box){round(room.x + (room.width - width) / 2),
                  round(room.y + (room.height - height) / 2), width, height};
}

void cq_add_plate(cq_gui* gui, cq_box box, uint32_t edge, cq_widget text)
{
  const double width = cq_widget_width(gui, text) + 2 * CQ_MARGIN;
  box = centred(box, CQ_MIN(width, box.width), CQ_MIN(44, box.height));
  cq_add(gui, box, (cq_widget){CQ_WIDGET_POPUP, .colour = edge});
  cq_add(gui, cq_inset(box, CQ_MARGIN, 0), text);
}

void cq_add_advice(cq_gui* gui, cq_box box, const char* text)
{
  cq_add_plate(gui, box, CQ_INK_HOVER, cq_text(CQ_FONT_BODY, CQ_INK_TEXT, "%s", text));
}

// Under another box if there is room, and otherwise above it or as near as can be.
static cq_box place_by(const cq_gui* gui, cq_box by, double width, double height)
{
  const cq_box room = cq_inset(cq_gui_box(gui), CQ_GAP, CQ_GAP);
  const double below = by.y + by.height + 4;
  const double y = below + height <= room.y + room.height ? below : by.y - height - 4;
  return (cq_box){CQ_CLAMP(round(by.x), room.x, room.x + room.width - width),
                  CQ_MAX(round(y), room.y), width, height};
}

void cq_add_hint(cq_gui* gui, const cq_widget* widget)
{
  const char* hint = widget->hint;
  const double width =
      fmin(cq_widget_width(gui, cq_text(CQ_FONT_SMALL, 0, "%s", hint)), HINT_WIDTH);
  const double height = cq_add_paragraph(gui, (cq_box){.width = width}, CQ_FONT_SMALL, 0, hint);
  const cq_box box = place_by(gui, widget->box, width + 2 * HINT_PADDING, height + 2 * CQ_GAP);
  cq_add(gui, box, (cq_widget){CQ_WIDGET_POPUP, .colour = CQ_INK_DISABLED});
  cq_add_paragraph(gui, cq_inset(box, HINT_PADDING, CQ_GAP), CQ_FONT_SMALL, CQ_INK_TEXT, hint);
}

void cq_add_scrolling(cq_gui* gui, cq_box box, int rows, int fitting, int* first)
{
  const int most = CQ_MAX(rows - fitting, 0);
  if (most) {
    const cq_widget bar = {CQ_WIDGET_SCROLLBAR, .amount = (double)CQ_MIN(*first, most) / most,
                           .share = (double)fitting / rows, .takes_wheel = true};
    *first -= cq_add(gui, box, (cq_widget){.takes_wheel = true}).wheel;
    const cq_use use =
        cq_add(gui, (cq_box){box.x + box.width + 1, box.y, SCROLLBAR_WIDTH, box.height}, bar);
    const double along = (cq_gui_pointer(gui).y - box.y) / box.height - bar.share / 2;
    *first =
        use.held ? (int)lround(CQ_CLAMP(along / (1 - bar.share), 0, 1) * most) : *first - use.wheel;
  }
  *first = CQ_CLAMP(*first, 0, most);
}

static void add_frame(cq_gui* gui, cq_box box, double dimness)
{
  const cq_pointer pointer = cq_gui_pointer(gui);
  if (cq_add(gui, cq_gui_box(gui), (cq_widget){CQ_WIDGET_SHADE, .amount = dimness}).clicked &&
      !cq_box_holds(box, pointer.press_x, pointer.press_y)) {
    cq_close_popup(gui);
  }
  cq_add(gui, box, (cq_widget){.kind = CQ_WIDGET_POPUP});
}

cq_box cq_add_menu(cq_gui* gui, cq_box by, double width, double height)
{
  const cq_box box = place_by(gui, by, width + 2 * MENU_PADDING, height + 2 * MENU_PADDING);
  add_frame(gui, box, 0);
  return cq_inset(box, MENU_PADDING, MENU_PADDING);
}

bool cq_add_dialog(cq_gui* gui, cq_box* box, const char* title, cq_widget confirm)
{
  *box = centred(cq_gui_box(gui), box->width, box->height);
  add_frame(gui, *box, 0.55);
  *box = cq_inset(*box, DIALOG_PADDING, DIALOG_PADDING - 2);
  cq_add(gui, cq_cut_top(box, 22), cq_text(CQ_FONT_TITLE, CQ_INK_TEXT, "%s", title));
  cq_box row = cq_cut_bottom(box, 32);
  *box = cq_inset(*box, 0, CQ_GAP);
  confirm.font = CQ_FONT_STRONG;
  confirm.on = true;
  const bool confirmed = cq_add(gui, cq_cut_right(&row, DIALOG_BUTTON_WIDTH), confirm).clicked;
  cq_cut_right(&row, CQ_GAP);
  const cq_widget cancel = cq_button("Cancel", CQ_ICON_NONE, NULL);
  if (cq_add(gui, cq_cut_right(&row, DIALOG_BUTTON_WIDTH), cancel).clicked || confirmed) {
    cq_close_popup(gui);
  }
  return confirmed;
}

cq_box cq_on_pixels(const cq_gui* gui, cq_box box)
{
  const double pixel = cq_gui_pixel(gui);
  return (cq_box){ceil(box.x / pixel) * pixel, round(box.y / pixel) * pixel,
                  floor(box.width / pixel) * pixel, round(box.height / pixel) * pixel};
}
