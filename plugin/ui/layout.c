// The frame of the window: its header and tabs, and what pops up over them.

#include "plugin/ui/parts.h"

#include "engine/support/array.h"

enum {
  HEADER_HEIGHT = 68,
  SIDEBAR_WIDTH = 236,
  TABS_HEIGHT = 48,
  HINT_WIDTH = 280,
  QUESTION_WIDTH = 400,
};

typedef struct {
  const char* title;
  const char* detail;
  cq_icon icon;
  uint32_t colour;
} state;

static const char* playing_title(const cq_window* window)
{
  static const char* const titles[] = {[CQ_MODE_ANSWER] = "Answering",
                                       [CQ_MODE_CONTINUE] = "Continuing",
                                       [CQ_MODE_ACCOMPANY] = "Playing",
                                       [CQ_MODE_TRADE] = "Taking its turn"};
  const size_t mode = (size_t)window->line.values[CQ_PORT_MODE];
  if (cq_window_is_on(window, CQ_PORT_HOLD)) {
    return "Holding";
  }
  return mode < CQ_COUNT(titles) ? titles[mode] : "Playing";
}

static state activity_of(const cq_window* window)
{
  const char* learning =
      cq_window_is_on(window, CQ_PORT_LEARN) ? "Learning what you play" : "Learn is off";
  const bool generates = cq_window_is_on(window, CQ_PORT_GENERATE);
  if (!window->line.connected) {
    return (state){"Not running", "The host has yet to start it", CQ_ICON_RING, CQ_INK_FAINT};
  }
  switch (window->line.view.activity) {
  case CQ_ACTIVITY_BYPASSED:
    return (state){"Bypassed", "Your playing passes through", CQ_ICON_RING, CQ_INK_FAINT};
  case CQ_ACTIVITY_LISTENING:
    if (generates && window->line.values[CQ_PORT_MODE] == CQ_MODE_ACCOMPANY) {
      return (state){"Accompanying", learning, CQ_ICON_PLAY, CQ_INK_OWN};
    }
    return (state){"Listening", learning, CQ_ICON_DOT, cq_voice_colour(0)};
  case CQ_ACTIVITY_READY:
    return (state){"Answer ready", "Play on, and it waits", CQ_ICON_RING, CQ_INK_OWN};
  case CQ_ACTIVITY_PLAYING:
    return (state){playing_title(window),
                   window->line.view.offer.judged ? "This one is among the takes"
                                                  : "Keep it, or try another",
                   CQ_ICON_PLAY, CQ_INK_OWN};
  case CQ_ACTIVITY_WAITING:
    break;
  }
  return (state){"Waiting", generates ? "For you to play" : "Generate is off", CQ_ICON_RING,
                 CQ_INK_FAINT};
}

static const char* advice_on(int status)
{
  static const char* const advice[] = {[CQ_NO_MEMORY] = "Playing goes unlearnt",
                                       [CQ_DAMAGED] = "The memory was not loaded",
                                       [CQ_TOO_NEW] = "The memory was not loaded",
                                       [CQ_FULL] = "Forget takes to learn more"};
  return status <= CQ_FULL ? advice[status] : "It plays on without";
}

static void lay_out_activity(cq_window* window, cq_box box)
{
  state now = activity_of(window);
  const float status = window->line.values[CQ_PORT_STATUS];
  const cq_words fault = cq_face_say(&cq_faces[CQ_PORT_STATUS], status);
  if (status != CQ_OK) {
    const bool idle = window->line.view.activity == CQ_ACTIVITY_WAITING;
    now = idle ? (state){fault.text, advice_on((int)status), CQ_ICON_WARNING, CQ_INK_ALERT}
               : (state){now.title, fault.text, now.icon, now.colour};
  }
  cq_widgets* list = window->widgets;
  cq_box line = cq_cut_top(&box, 22);
  cq_add(list, (cq_widget){.box = cq_cut_left(&line, 16), .icon = now.icon, .colour = now.colour});
  cq_cut_left(&line, CQ_GAP);
  cq_add_text(list, line, CQ_FONT_TITLE, CQ_INK_TEXT, now.title);
  cq_cut_left(&box, 16 + CQ_GAP);
  cq_add_text(list, box, CQ_FONT_SMALL, status != CQ_OK ? CQ_INK_ALERT : CQ_INK_FAINT, now.detail);
}

// A figure over its caption, at the right of the header. Returns the caption's box.
static cq_box lay_out_figure(cq_widgets* list, cq_box* header, double width, cq_words figure,
                             const char* caption, const char* hint)
{
  cq_box box = cq_cut_right(header, width);
  cq_add_panel(list, cq_cut_left(&box, 1), CQ_INK_RAISED);
  cq_cut_left(&box, CQ_MARGIN);
  cq_add(list, (cq_widget){.box = box, .hint = hint});
  cq_add_text(list, cq_cut_top(&box, 22), CQ_FONT_FIGURE, CQ_INK_TEXT, figure.text);
  cq_add_left(
      list, &box, CQ_GAP,
      (cq_widget){.label = cq_say("%s", caption), .font = CQ_FONT_SMALL, .colour = CQ_INK_FAINT});
  return box;
}

static cq_words key_name(cq_key key)
{
  static const char* const modes[] = {[CQ_DORIAN] = "Dorian",
                                      [CQ_PHRYGIAN] = "Phrygian",
                                      [CQ_LYDIAN] = "Lydian",
                                      [CQ_MIXOLYDIAN] = "Mixolydian",
                                      [CQ_LOCRIAN] = "Locrian"};
  const char* quality = key.minor ? "minor" : "major";
  return key.confidence > 0 ? cq_say("%s %s", cq_pitch_class_name(key.tonic, key.minor),
                                     modes[key.mode] ? modes[key.mode] : quality)
                            : cq_say("–");
}

static void lay_out_header(cq_window* window, cq_box box)
{
  cq_widgets* list = window->widgets;
  const cq_view* view = &window->line.view;
  box = cq_inset(box, 0, 14);
  cq_box name = cq_inset(cq_cut_left(&box, SIDEBAR_WIDTH), CQ_MARGIN, 0);
  cq_add(list, (cq_widget){.box = cq_cut_left(&name, 38), .icon = CQ_ICON_LOGO});
  cq_cut_left(&name, CQ_GAP);
  cq_add_text(list, name, CQ_FONT_TITLE, CQ_INK_TEXT, "Consequent");

  lay_out_figure(list, &box, 112,
                 cq_say_count((long long)window->line.values[CQ_PORT_NOTES_LEARNT], ""),
                 "Notes learnt", cq_faces[CQ_PORT_NOTES_LEARNT].comment);
  const cq_metre metre = view->grid.metre;
  lay_out_figure(
      list, &box, 146, cq_say("%.0f bpm", view->grid.tempo),
      cq_say("%s clock, %d/%d", view->follows_player ? "Your" : "Host's", metre.count, metre.unit)
          .text,
      "The tempo in quarter notes a minute, whose beat that is, and the metre. Choose the clock "
      "under Settings, Timing.");
  cq_box meter = lay_out_figure(list, &box, 150, key_name(view->key), "Key",
                                "The key that it hears, and how sure of that it is.");
  if (view->key.confidence > 0) {
    cq_cut_right(&meter, CQ_MARGIN);
    cq_add_right(list, &meter, 0,
                 (cq_widget){.label = cq_say("%3.0f%%", 100 * view->key.confidence),
                             .font = CQ_FONT_SMALL,
                             .colour = CQ_INK_FAINT});
    meter.width = 48;
    cq_add(list, (cq_widget){.kind = CQ_WIDGET_METER,
                             .box = meter,
                             .amount = view->key.confidence,
                             .colour = CQ_INK_FAINT});
  }
  lay_out_activity(window, cq_inset(box, CQ_MARGIN, 0));
}

static void lay_out_page(cq_window* window, cq_box box)
{
  static const struct {
    const char* name;
    const char* hint;
  } tabs[CQ_PAGE_COUNT] = {
      {"Live", "What it hears, and what it offers."},
      {"Sketch", "Place notes with the mouse, for it to go on from."},
      {"Takes", "What it has learnt, to look through and to forget."},
      {"Settings", "Every control, by group."},
  };
  cq_box row = cq_inset(cq_cut_top(&box, TABS_HEIGHT), CQ_GAP, 0);
  cq_add_panel(window->widgets, cq_cut_top(&box, 1), CQ_INK_RAISED);
  for (cq_page page = 0; page < CQ_PAGE_COUNT; ++page) {
    cq_add_left(window->widgets, &row, 0,
                (cq_widget){.kind = CQ_WIDGET_TAB,
                            .label = cq_say("%s", tabs[page].name),
                            .font = CQ_FONT_STRONG,
                            .on = page == window->page,
                            .deed = CQ_DO_SHOW_PAGE,
                            .argument = (int)page,
                            .hint = tabs[page].hint});
  }
  const cq_box tools = cq_inset(row, CQ_GAP, (TABS_HEIGHT - CQ_BUTTON_HEIGHT) / 2.0);
  if (window->page == CQ_PAGE_LIVE) {
    cq_lay_out_live(window, box, tools);
  } else if (window->page == CQ_PAGE_SKETCH) {
    cq_lay_out_sketch(window, box, tools);
  } else if (window->page == CQ_PAGE_TAKES) {
    cq_lay_out_takes(window, box, tools);
  } else {
    cq_lay_out_settings(window, cq_inset(box, CQ_MARGIN, CQ_MARGIN));
  }
}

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

static void lay_out_question(cq_window* window)
{
  enum {
    HEIGHT = 164,
    PADDING = 24
  };
  cq_widgets* list = window->widgets;
  const int take = window->popup.argument;
  const long long notes = (long long)window->line.values[CQ_PORT_NOTES_LEARNT];
  cq_box box = {round((window->box.width - QUESTION_WIDTH) / 2),
                round((window->box.height - HEIGHT) / 2), QUESTION_WIDTH, HEIGHT};
  cq_add(list,
         (cq_widget){
             .kind = CQ_WIDGET_SHADE, .box = window->box, .amount = 0.55, .deed = CQ_DO_DISMISS});
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_POPUP, .box = box});
  box = cq_inset(box, PADDING, PADDING - 2);
  cq_add_text(list, cq_cut_top(&box, 22), CQ_FONT_TITLE, CQ_INK_TEXT,
              (take ? cq_say("Forget take %d?", take) : cq_say("Forget everything?")).text);
  cq_cut_top(&box, CQ_GAP);
  const cq_words what = take ? cq_say("This take leaves the memory")
                             : cq_say("The memory loses its %s", cq_say_count(notes, "note").text);
  cq_add_paragraph(list, box, CQ_FONT_BODY, CQ_INK_FAINT,
                   cq_say("%s. Undo brings %s back until the session is closed.", what.text,
                          take ? "it" : "them")
                       .text);
  cq_box row = cq_cut_bottom(&box, 32);
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_BUTTON,
                           .box = cq_cut_right(&row, 96),
                           .label = {"Forget"},
                           .font = CQ_FONT_STRONG,
                           .colour = CQ_INK_ALERT,
                           .on = true,
                           .deed = CQ_DO_COMMAND,
                           .argument = take,
                           .command = take ? "delete-take" : "forget"});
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
  const cq_box box = {round(page.x + (page.width - width) / 2), page.y + TABS_HEIGHT + 32, width,
                      36};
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

void cq_lay_out(cq_window* window)
{
  cq_widgets* list = window->widgets;
  cq_box box = window->box;
  const cq_box header = cq_cut_top(&box, HEADER_HEIGHT);
  cq_box sidebar = cq_cut_left(&box, SIDEBAR_WIDTH);
  cq_add_panel(list, window->box, CQ_INK_GROUND);
  cq_add_panel(list, header, CQ_INK_PANEL);
  cq_add_panel(list, sidebar, CQ_INK_PANEL);
  cq_add_panel(list, (cq_box){box.x, box.y, box.width, 1}, CQ_INK_RAISED);
  cq_add_panel(list, (cq_box){box.x - 1, box.y, 1, box.height}, CQ_INK_RAISED);
  lay_out_header(window, header);
  cq_cut_bottom(&sidebar, 12);
  cq_lay_out_sidebar(window, cq_inset(sidebar, CQ_MARGIN, 0));
  lay_out_page(window, box);
  if (window->notice.text[0]) {
    lay_out_notice(window, box);
  }
  if (window->popup.deed == CQ_DO_OPEN_MENU) {
    lay_out_menu(window);
  } else if (window->popup.deed == CQ_DO_ASK) {
    lay_out_question(window);
  }
  follow_mouse(window);
}
