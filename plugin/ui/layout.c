// The frame of the window: where its parts go, and the tabs.

#include "ui/parts.h"

enum {
  HEADER_HEIGHT = 68,
  TABS_HEIGHT = 48,
};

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

void cq_lay_out(cq_window* window)
{
  cq_widgets* list = window->widgets;
  cq_box box = window->box;
  const cq_box header = cq_cut_top(&box, HEADER_HEIGHT);
  cq_box sidebar = cq_cut_left(&box, CQ_SIDEBAR_WIDTH);
  cq_add_panel(list, window->box, CQ_INK_GROUND);
  cq_add_panel(list, header, CQ_INK_PANEL);
  cq_add_panel(list, sidebar, CQ_INK_PANEL);
  cq_add_panel(list, (cq_box){box.x, box.y, box.width, 1}, CQ_INK_RAISED);
  cq_add_panel(list, (cq_box){box.x - 1, box.y, 1, box.height}, CQ_INK_RAISED);
  cq_lay_out_header(window, header);
  cq_cut_bottom(&sidebar, 12);
  cq_lay_out_sidebar(window, cq_inset(sidebar, CQ_MARGIN, 0));
  lay_out_page(window, box);
  cq_cut_top(&box, TABS_HEIGHT);
  cq_lay_out_popups(window, box);
}
