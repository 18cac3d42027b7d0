// The ports' controls: the main ones in the sidebar, and all of them under Settings.

#include "ui/parts.h"

#include "consequent/base.h"

#include <string.h>

enum {
  LAMP_HEIGHT = 52,
  CAPTION_HEIGHT = 20,
  SLIDER_HEIGHT = 20,
  GROUPS_WIDTH = 180,
  SETTING_WIDTH = 156,
  SCROLLBAR_WIDTH = 14,
  SETTING_PADDING = 9,
};

static cq_widget widget_for(const cq_window* window, cq_port port, cq_widget_kind kind,
                            cq_deed deed)
{
  return (cq_widget){.kind = kind,
                     .deed = deed,
                     .argument = (int)port,
                     .hint = cq_faces[port].comment,
                     .on = cq_window_is_on(window, port)};
}

static cq_widget name_of(const cq_window* window, cq_port port, cq_box box)
{
  cq_widget name = widget_for(window, port, CQ_WIDGET_TEXT, CQ_DO_NAME);
  name.box = box;
  name.label = cq_say("%s", cq_faces[port].name);
  return name;
}

static cq_widget value_of(const cq_window* window, cq_port port, cq_box box)
{
  cq_widget value = name_of(window, port, box);
  value.label = cq_face_say(&cq_faces[port], window->line.values[port]);
  value.align = CQ_ALIGN_RIGHT;
  return value;
}

static cq_widget control_of(const cq_window* window, cq_port port, cq_box box)
{
  const cq_face* face = &cq_faces[port];
  const float value = window->line.values[port];
  cq_widget widget = widget_for(window, port, CQ_WIDGET_SLIDER, CQ_DO_SLIDE);
  if (face->kind == CQ_FACE_SWITCH) {
    widget = widget_for(window, port, CQ_WIDGET_SWITCH, CQ_DO_FLIP);
  } else if (face->kind == CQ_FACE_BUTTON) {
    widget = widget_for(window, port, CQ_WIDGET_BUTTON, CQ_DO_PRESS);
    widget.label = cq_say("%s", face->name);
  } else if (face->kind == CQ_FACE_CHOICE) {
    widget = widget_for(window, port, CQ_WIDGET_MENU, CQ_DO_OPEN_MENU);
    widget.label = cq_face_say(face, value);
  } else {
    widget.amount = cq_face_travel(face, value);
  }
  widget.box = box;
  return widget;
}

static void lay_out_lamp(cq_window* window, cq_box* box, cq_port port, uint32_t colour)
{
  cq_widget lamp = widget_for(window, port, CQ_WIDGET_LAMP, CQ_DO_FLIP);
  lamp.box = cq_cut_top(box, LAMP_HEIGHT);
  lamp.label = cq_say("%s", cq_faces[port].name);
  lamp.font = CQ_FONT_TITLE;
  lamp.colour = colour;
  cq_add(window->widgets, lamp);
  cq_cut_top(box, CQ_GAP);
}

static void lay_out_caption(cq_window* window, cq_box box, cq_port port, bool with_value)
{
  cq_widget name = name_of(window, port, box);
  name.colour = CQ_INK_FAINT;
  cq_add_left(window->widgets, &box, 0, name);
  if (with_value) {
    cq_add(window->widgets, value_of(window, port, box));
  }
}

static void lay_out_modes(cq_window* window, cq_box* box)
{
  const cq_face* face = &cq_faces[CQ_PORT_MODE];
  for (size_t first = 0; first < face->point_count; first += 2) {
    const cq_box row = cq_cut_top(box, CQ_BUTTON_HEIGHT);
    const size_t count = CQ_MIN(face->point_count - first, 2);
    for (size_t i = 0; i < count; ++i) {
      const cq_scale_point point = face->points[first + i];
      cq_widget button = widget_for(window, CQ_PORT_MODE, CQ_WIDGET_BUTTON, CQ_DO_SET);
      button.box = cq_column(row, i, count, 4);
      button.label = cq_say("%s", point.label);
      button.amount = point.value;
      button.on = point.value == window->line.values[CQ_PORT_MODE];
      cq_add(window->widgets, button);
    }
    cq_cut_top(box, 4);
  }
}

void cq_lay_out_sidebar(cq_window* window, cq_box box)
{
  // As many as there is room for.
  static const cq_port main_ports[] = {CQ_PORT_STYLE,       CQ_PORT_BLEND,   CQ_PORT_BARS,
                                       CQ_PORT_SURPRISE,    CQ_PORT_DENSITY, CQ_PORT_FIDELITY,
                                       CQ_PORT_DEVELOPMENT, CQ_PORT_TEXTURE, CQ_PORT_PAUSE,
                                       CQ_PORT_KEY,         CQ_PORT_SCALE};
  lay_out_lamp(window, &box, CQ_PORT_LEARN, cq_voice_colour(0));
  lay_out_lamp(window, &box, CQ_PORT_GENERATE, CQ_INK_OWN);
  cq_cut_top(&box, 4);
  lay_out_caption(window, cq_cut_top(&box, CAPTION_HEIGHT + 2), CQ_PORT_MODE, false);
  lay_out_modes(window, &box);
  for (size_t i = 0; i < CQ_COUNT(main_ports); ++i) {
    // Accompany mode has no phrases whose length could matter.
    const bool accompanies = window->line.values[CQ_PORT_MODE] == CQ_MODE_ACCOMPANY;
    const cq_port port =
        accompanies && main_ports[i] == CQ_PORT_BARS ? CQ_PORT_ACCOMPANIMENT : main_ports[i];
    const bool menu = cq_faces[port].kind == CQ_FACE_CHOICE;
    const double height = menu ? CQ_BUTTON_HEIGHT : SLIDER_HEIGHT;
    if (box.height < CAPTION_HEIGHT + height + CQ_GAP) {
      break;
    }
    cq_cut_top(&box, 6);
    lay_out_caption(window, cq_cut_top(&box, CAPTION_HEIGHT + 2 * menu), port, !menu);
    cq_add(window->widgets, control_of(window, port, cq_cut_top(&box, height)));
    cq_cut_top(&box, 4 * menu);
  }
}

void cq_lay_out_scrollbar(cq_window* window, cq_box box, int rows, int fitting)
{
  window->last_top_row = CQ_MAX(rows - fitting, 0);
  window->first_row = CQ_CLAMP(window->first_row, 0, window->last_top_row);
  if (window->last_top_row) {
    cq_add(window->widgets,
           (cq_widget){.kind = CQ_WIDGET_SCROLLBAR,
                       .box = {box.x + box.width + 1, box.y, SCROLLBAR_WIDTH, box.height},
                       .amount = (double)window->first_row / window->last_top_row,
                       .share = (double)fitting / rows,
                       .deed = CQ_DO_SCROLL});
  }
}

static bool is_in_group(cq_port port, cq_port member)
{
  return cq_faces[port].kind != CQ_FACE_NONE &&
         !strcmp(cq_faces[port].group, cq_faces[member].group);
}

// Those of outputs come last.
static void lay_out_groups(cq_window* window, cq_box box)
{
  cq_port firsts[CQ_PORT_COUNT];
  size_t count = 0;
  for (int outputs = 0; outputs < 2; ++outputs) {
    for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
      bool first = cq_faces[port].kind != CQ_FACE_NONE && cq_faces[port].output == outputs;
      for (size_t i = 0; i < count; ++i) {
        first &= !is_in_group(port, firsts[i]);
      }
      if (first) {
        firsts[count++] = port;
      }
    }
  }
  const double height = CQ_MIN(32, floor(box.height / (double)count));
  for (size_t i = 0; i < count; ++i) {
    cq_add(window->widgets, (cq_widget){.kind = CQ_WIDGET_ITEM,
                                        .box = cq_inset(cq_cut_top(&box, height), 0, 1),
                                        .label = cq_say("%s", cq_faces[firsts[i]].group),
                                        .on = is_in_group(firsts[i], window->group),
                                        .deed = CQ_DO_SHOW_GROUP,
                                        .argument = (int)firsts[i]});
  }
}

// The one setting that is a file and no port. It comes after the ensemble's others.
static const cq_port network_setting = CQ_PORT_COUNT;

static const char* comment_on(cq_port setting)
{
  return setting == network_setting
             ? "A file from consequent ensemble train, to play in place of the shipped network."
             : cq_faces[setting].comment;
}

static double setting_height(cq_window* window, cq_port setting, cq_box box)
{
  return 2 * SETTING_PADDING + CQ_BUTTON_HEIGHT +
         cq_add_paragraph(window->widgets, box, CQ_FONT_SMALL, 0, comment_on(setting));
}

// Its comment stands under it, so it needs no hint.
static void add_unexplained(cq_widgets* list, cq_widget widget)
{
  widget.hint = NULL;
  widget.deed = cq_faces[widget.argument].output ? CQ_DO_NOTHING : widget.deed;
  cq_add(list, widget);
}

static void lay_out_port(cq_window* window, cq_port port, cq_box row)
{
  cq_widgets* list = window->widgets;
  const cq_face* face = &cq_faces[port];
  if (!face->output) {
    const double width = face->kind == CQ_FACE_SWITCH ? 36 : SETTING_WIDTH;
    add_unexplained(list, control_of(window, port, cq_inset(cq_cut_right(&row, width), 0, 1)));
    cq_cut_right(&row, 12);
  }
  if (face->output || (face->kind != CQ_FACE_CHOICE && face->kind != CQ_FACE_BUTTON)) {
    cq_widget value = value_of(window, port, row);
    value.box = cq_cut_right(&row, cq_widget_width(list, &value));
    add_unexplained(list, value);
  }
  cq_widget name = name_of(window, port, row);
  name.font = CQ_FONT_STRONG;
  name.box.width = CQ_MIN(row.width, cq_widget_width(list, &name));
  add_unexplained(list, name);
}

static cq_words network_name(const cq_window* window)
{
  cq_words name = window->line.network;
  if (!cq_text_is_drawable(window->widgets->ruler, name.text)) {
    for (char* byte = name.text; *byte; ++byte) {
      *byte = (char)((unsigned char)*byte < 0x80 ? *byte : '?');
    }
  }
  return name.text[0] ? name : cq_say("Shipped");
}

static void lay_out_network(cq_window* window, cq_box row)
{
  cq_widgets* list = window->widgets;
  row = cq_inset(row, 0, 1);
  const cq_box buttons = cq_cut_right(&row, SETTING_WIDTH);
  cq_widget choose = cq_button("Choose", CQ_ICON_NONE, CQ_DO_CHOOSE_NETWORK, NULL);
  cq_widget clear =
      cq_button("Clear", CQ_ICON_NONE, CQ_DO_CHOOSE_NETWORK, "Go back to the shipped network.");
  choose.argument = 1;
  choose.box = cq_column(buttons, 0, 2, 4);
  clear.box = cq_column(buttons, 1, 2, 4);
  cq_add(list, cq_unless(choose, !window->line.host.request,
                         "This host lends no file chooser. Look among its own controls."));
  cq_add(list, cq_unless(clear, !window->line.network.text[0], "The shipped one plays already."));
  cq_cut_right(&row, 12);
  cq_add_left(list, &row, 12, (cq_widget){.label = {"Network"}, .font = CQ_FONT_STRONG});
  const bool refused = window->line.values[CQ_PORT_STATUS] == CQ_NO_NETWORK;
  cq_add(list,
         (cq_widget){.box = row,
                     .label = network_name(window),
                     .align = CQ_ALIGN_RIGHT,
                     .colour = refused ? CQ_INK_ALERT : CQ_INK_TEXT,
                     .hint = refused ? "It cannot be played. The host's log says why." : NULL});
}

static void lay_out_setting(cq_window* window, cq_port setting, cq_box box)
{
  cq_cut_top(&box, SETTING_PADDING - 2);
  const cq_box row = cq_cut_top(&box, CQ_BUTTON_HEIGHT);
  cq_cut_top(&box, 2);
  cq_add_paragraph(window->widgets, box, CQ_FONT_SMALL, CQ_INK_FAINT, comment_on(setting));
  if (setting == network_setting) {
    lay_out_network(window, row);
  } else {
    lay_out_port(window, setting, row);
  }
}

void cq_lay_out_settings(cq_window* window, cq_box box)
{
  lay_out_groups(window, cq_cut_left(&box, GROUPS_WIDTH));
  cq_cut_left(&box, CQ_MARGIN + CQ_GAP);
  cq_port settings[CQ_PORT_COUNT + 1];
  double heights[CQ_PORT_COUNT + 1];
  int count = 0;
  for (cq_port setting = 0; setting <= network_setting; ++setting) {
    if (is_in_group(setting == network_setting ? CQ_PORT_MORPH : setting, window->group)) {
      heights[count] = setting_height(window, setting, box);
      settings[count++] = setting;
    }
  }
  int fitting = 0;
  for (double room = box.height; fitting < count && heights[count - 1 - fitting] <= room;
       ++fitting) {
    room -= heights[count - 1 - fitting];
  }
  cq_lay_out_scrollbar(window, box, count, fitting);
  for (int i = window->first_row; i < count && heights[i] <= box.height; ++i) {
    if (i > window->first_row) {
      cq_add_panel(window->widgets, (cq_box){box.x, box.y, box.width, 1}, CQ_INK_RAISED);
    }
    lay_out_setting(window, settings[i], cq_cut_top(&box, heights[i]));
  }
}
