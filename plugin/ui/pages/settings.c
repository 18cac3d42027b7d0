#include "ui/pages/pages.h"

#include <string.h>

enum {
  GROUPS_WIDTH = 180,
  SETTING_WIDTH = 164,
  SETTING_PADDING = 9,
  CAPTURE_WIDTH = 92,
};

// Stands for the network, which is a file and has no port. It is listed last in the ensemble's
// group.
static const cq_port network_setting = CQ_PORT_COUNT;

static bool is_in_group(cq_port port, cq_port member)
{
  return cq_ports[port].kind != CQ_KIND_NONE &&
         !strcmp(cq_ports[port].group, cq_ports[member].group);
}

// The groups of outputs come last.
static void lay_out_groups(cq_gui* gui, cq_connection* plugin, cq_box box, cq_settings_place* place)
{
  cq_port firsts[CQ_PORT_COUNT];
  size_t count = 0;
  for (int outputs = 0; outputs < 2; ++outputs) {
    for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
      bool first = cq_ports[port].kind != CQ_KIND_NONE && cq_ports[port].output == outputs;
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
    const cq_widget item = {CQ_WIDGET_ITEM, .id = (int)firsts[i],
                            .label = cq_stringf("%s", cq_ports[firsts[i]].group),
                            .on = is_in_group(firsts[i], place->group)};
    if (cq_add(gui, cq_inset(cq_cut_top(&box, height), 0, 1), item).clicked) {
      *place = (cq_settings_place){firsts[i], 0};
      cq_connection_capture(plugin, 0, CQ_CAPTURE_NOTHING);
    }
  }
}

// Adds a button at the right of a row, if the port can be set by playing a key or a controller.
static void add_capture(cq_gui* gui, cq_connection* plugin, cq_box* row, cq_port port)
{
  cq_capture kind = CQ_CAPTURE_KEY;
  const char* hint = "Click, and then play the key. That note is not heard or learnt.";
  if (port == CQ_PORT_TRIGGER_CC || port == CQ_PORT_INTERRUPT_CC) {
    kind = CQ_CAPTURE_CONTROLLER;
    hint = "Click, and then press the pedal or move the controller.";
  } else if (port == CQ_PORT_STEER_CHANNEL) {
    kind = CQ_CAPTURE_CHANNEL;
    hint = "Click, and then play any key on that channel.";
  } else if (!cq_port_is_key(&cq_ports[port])) {
    return;
  }
  const bool waits = plugin->wish.capture && plugin->capturing == port;
  const cq_widget button = {CQ_WIDGET_BUTTON, .id = (int)port, .on = waits, .hint = hint,
                            .label = cq_stringf(waits ? "Waiting" : "Play to set")};
  if (cq_add(gui, cq_cut_right(row, CAPTURE_WIDTH), button).clicked) {
    cq_connection_capture(plugin, port, waits ? CQ_CAPTURE_NOTHING : kind);
  }
}

// Adds a port's widget without its usual hint, since this page prints that under it. The hint of a
// grey one stays, to say why it is grey.
static void add_unexplained(cq_gui* gui, cq_connection* plugin, cq_box box, cq_widget widget)
{
  widget.hint = widget.idle ? widget.hint : NULL;
  cq_add_port(gui, plugin, box, widget);
}

static void lay_out_port(cq_gui* gui, cq_connection* plugin, cq_box row, cq_port port)
{
  const cq_port_info* info = &cq_ports[port];
  if (info->kind == CQ_KIND_COUNT && !info->output) {
    cq_add_port_stepper(gui, plugin, cq_cut_right(&row, SETTING_WIDTH), port);
    cq_cut_right(&row, CQ_GAP);
    add_capture(gui, plugin, &row, port);
  } else if (!info->output) {
    const double width = info->kind == CQ_KIND_SWITCH ? 36 : SETTING_WIDTH;
    add_unexplained(gui, plugin, cq_cut_right(&row, width), cq_port_control(plugin, port));
    cq_cut_right(&row, 12);
  }
  if (info->output || info->kind == CQ_KIND_SWITCH || info->kind == CQ_KIND_AMOUNT) {
    const cq_widget value = cq_port_value_widget(plugin, port);
    add_unexplained(gui, plugin, cq_cut_right(&row, cq_widget_width(gui, value)), value);
  }
  cq_widget name = cq_port_name_widget(plugin, port);
  name.font = CQ_FONT_STRONG;
  row.width = fmin(row.width, cq_widget_width(gui, name));
  add_unexplained(gui, plugin, row, name);
}

static void lay_out_network(cq_gui* gui, cq_connection* plugin, cq_box row)
{
  const cq_box buttons = cq_cut_right(&row, SETTING_WIDTH);
  const bool shipped = !plugin->network.text[0];
  const cq_widget choose =
      cq_unless(cq_button("Choose", CQ_ICON_NONE, NULL), !plugin->host.request,
                "This host lends no file chooser. Look among its own controls.");
  const cq_widget clear =
      cq_unless(cq_button("Clear", CQ_ICON_NONE, "Go back to the shipped network."), shipped,
                "The shipped one plays already.");
  plugin->wants_network |= cq_add(gui, cq_column(buttons, 0, 2, 4), choose).clicked;
  if (cq_add(gui, cq_column(buttons, 1, 2, 4), clear).clicked) {
    cq_connection_choose_shipped_network(plugin);
  }
  cq_cut_right(&row, 12);
  cq_add_left(gui, &row, 12, cq_text(CQ_FONT_STRONG, CQ_INK_TEXT, "Network"));
  const bool refused = plugin->values[CQ_PORT_STATUS] == CQ_NO_NETWORK;
  cq_add(gui, row,
         (cq_widget){.label = cq_drawable_string(shipped ? "Shipped" : plugin->network.text),
                     .align = CQ_ALIGN_RIGHT,
                     .colour = refused ? CQ_INK_ALERT : CQ_INK_TEXT,
                     .hint = refused ? "It cannot be played. The host's log says why." : NULL});
}

// Returns the height of a setting's comment. With no colour it only measures that.
static double add_comment(cq_gui* gui, cq_box box, uint32_t colour, cq_port setting)
{
  return cq_add_paragraph(
      gui, box, CQ_FONT_SMALL, colour,
      setting == network_setting
          ? "A file from consequent ensemble train, to play in place of the shipped network."
          : cq_ports[setting].comment);
}

static void lay_out_setting(cq_gui* gui, cq_connection* plugin, cq_box box, cq_port setting)
{
  cq_cut_top(&box, SETTING_PADDING - 4);
  const cq_box row = cq_inset(cq_cut_top(&box, CQ_BUTTON_HEIGHT + 4), 0, 3);
  add_comment(gui, box, CQ_INK_FAINT, setting);
  if (setting == network_setting) {
    lay_out_network(gui, plugin, row);
  } else {
    lay_out_port(gui, plugin, row, setting);
  }
}

void cq_lay_out_settings(cq_gui* gui, cq_connection* plugin, cq_box box, cq_settings_place* place)
{
  lay_out_groups(gui, plugin, cq_cut_left(&box, GROUPS_WIDTH), place);
  cq_cut_left(&box, CQ_MARGIN + CQ_GAP);
  cq_port settings[CQ_PORT_COUNT + 1];
  double heights[CQ_PORT_COUNT + 1];
  int count = 0;
  for (cq_port setting = 0; setting <= network_setting; ++setting) {
    if (is_in_group(setting == network_setting ? CQ_PORT_MORPH : setting, place->group)) {
      heights[count] = 2 * SETTING_PADDING + CQ_BUTTON_HEIGHT + add_comment(gui, box, 0, setting);
      settings[count++] = setting;
    }
  }
  int fitting = 0; // How many of the last rows fit, which limits the scrolling
  for (double room = box.height; fitting < count && heights[count - 1 - fitting] <= room;
       ++fitting) {
    room -= heights[count - 1 - fitting];
  }
  cq_add_scrolling(gui, box, count, fitting, &place->first_row);
  for (int i = place->first_row; i < count && heights[i] <= box.height; ++i) {
    if (i > place->first_row) {
      cq_add_panel(gui, (cq_box){box.x, box.y, box.width, 1}, CQ_INK_RAISED);
    }
    lay_out_setting(gui, plugin, cq_cut_top(&box, heights[i]), settings[i]);
  }
}
