#include "ui/toolkit/popups.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

static const double notice_seconds = 6;

enum {
  HINT_WIDTH = 280,
  MENU_PADDING = 4,
  DIALOG_PADDING = 24,
};

struct cq_popups {
  cq_popup_layout* layout; // NULL unless one is open
  cq_widget opener;
  cq_string notice;
  bool notice_is_fault;
  double notice_end_seconds;
  double seconds;
};

cq_popups* cq_popups_new(void)
{
  return calloc(1, sizeof(cq_popups));
}

void cq_popups_free(cq_popups* self)
{
  free(self);
}

void cq_popups_open(cq_popups* self, const cq_widget* opener, cq_popup_layout* layout)
{
  self->opener = *opener;
  self->layout = layout;
}

void cq_popups_close(cq_popups* self)
{
  self->layout = NULL;
}

bool cq_popups_is_open(const cq_popups* self)
{
  return self->layout;
}

void cq_popups_notify(cq_popups* self, bool fault, cq_string notice)
{
  self->notice = notice;
  self->notice_is_fault = fault;
  self->notice_end_seconds = self->seconds + notice_seconds;
}

bool cq_popups_tick(cq_popups* self, double seconds)
{
  const bool expired = self->notice.text[0] && seconds >= self->notice_end_seconds;
  self->seconds = seconds;
  if (expired) {
    self->notice.text[0] = '\0';
  }
  return expired;
}

// Under another box if there is room, and otherwise above it or as near as can be.
static cq_box place_by(const cq_widgets* list, cq_box by, double width, double height)
{
  const cq_box room = cq_inset(list->box, CQ_GAP, CQ_GAP);
  const double below = by.y + by.height + 4;
  const double y = below + height <= room.y + room.height ? below : by.y - height - 4;
  return (cq_box){CQ_CLAMP(round(by.x), room.x, room.x + room.width - width),
                  CQ_MAX(round(y), room.y), width, height};
}

static void dismiss(const cq_widget* widget)
{
  cq_popups_close(widget->owner);
}

// The frame has an owner, so that a click on it does not reach the shade.
static void add_frame(cq_popups* self, cq_widgets* list, cq_box box, double dimness)
{
  cq_add(list,
         cq_on_click((cq_widget){.kind = CQ_WIDGET_SHADE, .box = list->box, .amount = dimness},
                     dismiss, self, 0));
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_POPUP, .box = box, .owner = self});
}

cq_box cq_popups_add_menu(cq_popups* self, cq_widgets* list, cq_box by, double width, double height)
{
  const cq_box box = place_by(list, by, width + 2 * MENU_PADDING, height + 2 * MENU_PADDING);
  add_frame(self, list, box, 0);
  return cq_inset(box, MENU_PADDING, MENU_PADDING);
}

cq_box cq_popups_add_dialog(cq_popups* self, cq_widgets* list, double width, double height,
                            cq_string title, cq_widget confirm)
{
  cq_box box = {round((list->box.width - width) / 2), round((list->box.height - height) / 2), width,
                height};
  add_frame(self, list, box, 0.55);
  box = cq_inset(box, DIALOG_PADDING, DIALOG_PADDING - 2);
  cq_add_text(list, cq_cut_top(&box, 22), CQ_FONT_TITLE, CQ_INK_TEXT, title.text);
  cq_box row = cq_cut_bottom(&box, 32);
  cq_widget cancel = cq_on_click(cq_button("Cancel", CQ_ICON_NONE, NULL), dismiss, self, 0);
  confirm.box = cq_cut_right(&row, 96);
  confirm.font = CQ_FONT_STRONG;
  confirm.on = true;
  cq_cut_right(&row, CQ_GAP);
  cancel.box = cq_cut_right(&row, 96);
  cq_add(list, confirm);
  cq_add(list, cancel);
  return cq_inset(box, 0, CQ_GAP);
}

static void lay_out_notice(const cq_popups* self, cq_widgets* list, cq_box page)
{
  const bool fault = self->notice_is_fault;
  cq_widget text = {.label = self->notice,
                    .icon = fault ? CQ_ICON_WARNING : CQ_ICON_TICK,
                    .colour = fault ? CQ_INK_ALERT : CQ_INK_TEXT};
  const double width =
      CQ_MIN(cq_widget_width(list, &text) + 2 * CQ_MARGIN, page.width - 2 * CQ_MARGIN);
  const cq_box box = {round(page.x + (page.width - width) / 2), page.y + 32, width, 36};
  text.box = cq_inset(box, CQ_MARGIN, 0);
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_POPUP,
                           .box = box,
                           .colour = fault ? CQ_INK_ALERT : CQ_INK_OWN});
  cq_add(list, text);
}

void cq_add_hint(cq_widgets* list, const cq_widget* widget)
{
  enum {
    PADDING = 10
  };

  const double width = CQ_MIN(cq_text_width(list->ruler, CQ_FONT_SMALL, widget->hint), HINT_WIDTH);
  const double height =
      cq_add_paragraph(list, (cq_box){.width = width}, CQ_FONT_SMALL, 0, widget->hint);
  const cq_box box = place_by(list, widget->box, width + 2 * PADDING, height + 2 * CQ_GAP);
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_POPUP, .box = box, .colour = CQ_INK_DISABLED});
  cq_add_paragraph(list, cq_inset(box, PADDING, CQ_GAP), CQ_FONT_SMALL, CQ_INK_TEXT, widget->hint);
}

void cq_popups_lay_out(const cq_popups* self, cq_widgets* list, cq_box page)
{
  if (self->notice.text[0]) {
    lay_out_notice(self, list, page);
  }
  if (self->layout) {
    self->layout(list, &self->opener);
  }
}
