// What pops up over the page: a menu, the question, a notice and a hint.

#include "ui/parts.h"

#include "consequent/base.h"

enum {
  HINT_WIDTH = 280,
  QUESTION_WIDTH = 400,
};

// Under another box if there is room, and otherwise above it or as near as can be.
static cq_box place_by(const cq_window* window, cq_box by, double width, double height)
{
  const cq_box room = cq_inset(window->box, CQ_GAP, CQ_GAP);
  const double below = by.y + by.height + 4;
  const double y = below + height <= room.y + room.height ? below : by.y - height - 4;
  return (cq_box){CQ_CLAMP(round(by.x), room.x, room.x + room.width - width),
                  CQ_MAX(round(y), room.y), width, height};
}

static void lay_out_menu(cq_window* window)
{
  enum {
    MOST_ROWS = 8,
    PADDING = 4
  };
  cq_widgets* list = window->widgets;
  const int port = window->popup.argument;
  const cq_face* face = &cq_faces[port];
  const size_t columns =
      face->point_count > MOST_ROWS + 2 ? (face->point_count + MOST_ROWS - 1) / MOST_ROWS : 1;
  const size_t rows = CQ_MAX((face->point_count + columns - 1) / columns, 1);
  cq_widget item = {
      .kind = CQ_WIDGET_ITEM, .colour = CQ_INK_TEXT, .deed = CQ_DO_SET, .argument = port};
  double width = floor((window->popup.box.width - 2 * PADDING) / (double)columns);
  for (size_t i = 0; i < face->point_count; ++i) {
    item.label = cq_say("%s", face->points[i].label);
    width = CQ_MAX(width, cq_widget_width(list, &item) + CQ_GAP);
  }
  const cq_box box = place_by(window, window->popup.box, (double)columns * width + 2 * PADDING,
                              (double)rows * CQ_BUTTON_HEIGHT + 2 * PADDING);
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_SHADE, .box = window->box, .deed = CQ_DO_DISMISS});
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_POPUP, .box = box});
  for (size_t i = 0; i < face->point_count; ++i) {
    item.box = cq_column(cq_inset(box, PADDING, PADDING), i / rows, columns, 0);
    cq_cut_top(&item.box, (double)(i % rows) * CQ_BUTTON_HEIGHT);
    item.box.height = CQ_BUTTON_HEIGHT;
    item.label = cq_say("%s", face->points[i].label);
    item.amount = face->points[i].value;
    item.on = face->points[i].value == window->line.values[port];
    cq_add(list, item);
  }
}

typedef struct {
  cq_words title;
  cq_words text;
  const char* command;
} question;

static question question_about(int take, long long notes)
{
  if (take == CQ_SET_ASIDE_TAKES) {
    return (question){cq_say("Forget what is set aside?"),
                      cq_say("Undo cannot bring those takes back, nor take back any earlier edit."),
                      "forget-set-aside"};
  }
  const cq_words what = take ? cq_say("This take leaves the memory")
                             : cq_say("The memory loses its %s", cq_say_count(notes, "note").text);
  return (question){take ? cq_say("Forget take %d?", take) : cq_say("Forget everything?"),
                    cq_say("%s. Undo brings %s back until the session is closed.", what.text,
                           take ? "it" : "them"),
                    take ? "delete-take" : "forget"};
}

static void lay_out_question(cq_window* window)
{
  enum {
    HEIGHT = 164,
    PADDING = 24
  };
  cq_widgets* list = window->widgets;
  const int take = window->popup.argument;
  const question asked = question_about(take, (long long)window->line.values[CQ_PORT_NOTES_LEARNT]);
  cq_box box = {round((window->box.width - QUESTION_WIDTH) / 2),
                round((window->box.height - HEIGHT) / 2), QUESTION_WIDTH, HEIGHT};
  cq_add(list,
         (cq_widget){
             .kind = CQ_WIDGET_SHADE, .box = window->box, .amount = 0.55, .deed = CQ_DO_DISMISS});
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_POPUP, .box = box});
  box = cq_inset(box, PADDING, PADDING - 2);
  cq_add_text(list, cq_cut_top(&box, 22), CQ_FONT_TITLE, CQ_INK_TEXT, asked.title.text);
  cq_cut_top(&box, CQ_GAP);
  cq_add_paragraph(list, box, CQ_FONT_BODY, CQ_INK_FAINT, asked.text.text);
  cq_box row = cq_cut_bottom(&box, 32);
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_BUTTON,
                           .box = cq_cut_right(&row, 96),
                           .label = {"Forget"},
                           .font = CQ_FONT_STRONG,
                           .colour = CQ_INK_ALERT,
                           .on = true,
                           .deed = CQ_DO_COMMAND,
                           .argument = CQ_MAX(take, 0),
                           .command = asked.command});
  cq_cut_right(&row, CQ_GAP);
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_BUTTON,
                           .box = cq_cut_right(&row, 96),
                           .label = {"Cancel"},
                           .deed = CQ_DO_DISMISS,
                           .argument = 1});
}

static void lay_out_notice(cq_window* window, cq_box page)
{
  cq_widgets* list = window->widgets;
  const bool fault = window->notice_is_fault;
  cq_widget text = {.label = window->notice,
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

static void lay_out_hint(cq_window* window, const cq_widget* widget)
{
  enum {
    PADDING = 10
  };
  cq_widgets* list = window->widgets;
  const double width = CQ_MIN(cq_text_width(list->ruler, CQ_FONT_SMALL, widget->hint), HINT_WIDTH);
  const double height =
      cq_add_paragraph(list, (cq_box){.width = width}, CQ_FONT_SMALL, 0, widget->hint);
  const cq_box box = place_by(window, widget->box, width + 2 * PADDING, height + 2 * CQ_GAP);
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_POPUP, .box = box, .colour = CQ_INK_DISABLED});
  cq_add_paragraph(list, cq_inset(box, PADDING, CQ_GAP), CQ_FONT_SMALL, CQ_INK_TEXT, widget->hint);
}

static void follow_mouse(cq_window* window)
{
  cq_widgets* list = window->widgets;
  const cq_mouse* mouse = &window->mouse;
  const cq_widget* under = mouse->down ? &mouse->held : cq_widget_at(list, mouse->x, mouse->y);
  for (cq_widget* widget = list->items; under && widget < list->items + list->count; ++widget) {
    widget->hot = widget->deed && widget->kind != CQ_WIDGET_SHADE && !widget->disabled &&
                  cq_widgets_act_alike(widget, under);
  }
  if (under && under->hint && window->explains) {
    lay_out_hint(window, under);
  }
}

void cq_lay_out_popups(cq_window* window, cq_box page)
{
  if (window->notice.text[0]) {
    lay_out_notice(window, page);
  }
  if (window->popup.deed == CQ_DO_OPEN_MENU) {
    lay_out_menu(window);
  } else if (window->popup.deed == CQ_DO_ASK) {
    lay_out_question(window);
  }
  follow_mouse(window);
}
