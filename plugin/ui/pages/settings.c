#include "ui/pages/settings.h"

#include "consequent/base.h"
#include "ui/toolkit/scroller.h"

#include <stdlib.h>
#include <string.h>

enum {
  GROUPS_WIDTH = 180,
  SETTING_WIDTH = 164,
  SETTING_PADDING = 9,
};

struct cq_settings_page {
  cq_connection* plugin;
  cq_port_widgets* ports;
  cq_port group; // Its first port
  cq_scroller scroller;
  bool wants_network;
};

cq_settings_page* cq_settings_page_new(cq_connection* plugin, cq_port_widgets* ports)
{
  cq_settings_page* self = calloc(1, sizeof(*self));
  if (self) {
    self->plugin = plugin;
    self->ports = ports;
    self->group = CQ_PORT_SURPRISE;
  }
  return self;
}

void cq_settings_page_free(cq_settings_page* self)
{
  free(self);
}

bool cq_settings_page_take_request(cq_settings_page* self)
{
  const bool wanted = self->wants_network;
  self->wants_network = false;
  return wanted;
}

static void show_group(const cq_widget* item)
{
  cq_settings_page* self = item->owner;
  self->group = (cq_port)item->argument;
  self->scroller.first = 0;
  cq_connection_capture(self->plugin, 0, CQ_CAPTURE_NOTHING);
}

static void choose_network(const cq_widget* button)
{
  ((cq_settings_page*)button->owner)->wants_network = true;
}

static void clear_network(const cq_widget* button)
{
  cq_connection_choose_shipped_network(((cq_settings_page*)button->owner)->plugin);
}

static bool is_in_group(cq_port port, cq_port member)
{
  return cq_ports[port].kind != CQ_KIND_NONE &&
         !strcmp(cq_ports[port].group, cq_ports[member].group);
}

// Those of outputs come last.
static void lay_out_groups(cq_settings_page* self, cq_widgets* list, cq_box box)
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
    cq_add(list, (cq_widget){.kind = CQ_WIDGET_ITEM,
                             .box = cq_inset(cq_cut_top(&box, height), 0, 1),
                             .label = cq_stringf("%s", cq_ports[firsts[i]].group),
                             .on = is_in_group(firsts[i], self->group),
                             .handlers.click = show_group,
                             .owner = self,
                             .argument = (int)firsts[i]});
  }
}

// The one setting that is a file and no port. It comes after the ensemble's others.
static const cq_port network_setting = CQ_PORT_COUNT;

static const char* comment_on(cq_port setting)
{
  return setting == network_setting
             ? "A file from consequent ensemble train, to play in place of the shipped network."
             : cq_ports[setting].comment;
}

static double setting_height(cq_widgets* list, cq_port setting, cq_box box)
{
  return 2 * SETTING_PADDING + CQ_BUTTON_HEIGHT +
         cq_add_paragraph(list, box, CQ_FONT_SMALL, 0, comment_on(setting));
}

// Its comment stands under it, so it needs a hint only to say why it is grey.
static void add_unexplained(cq_widgets* list, cq_widget widget)
{
  widget.hint = widget.idle ? widget.hint : NULL;
  cq_add(list, widget);
}

static void lay_out_port(cq_settings_page* self, cq_widgets* list, cq_port port, cq_box row)
{
  const cq_port_info* info = &cq_ports[port];
  const bool steps = info->kind == CQ_KIND_COUNT && !info->output;
  if (steps) {
    row = cq_inset(row, 0, 1);
    cq_add_port_stepper(self->ports, list, port, cq_cut_right(&row, SETTING_WIDTH));
    cq_cut_right(&row, CQ_GAP);
    cq_add_port_capture(self->ports, list, port, &row);
  } else if (!info->output) {
    const double width = info->kind == CQ_KIND_SWITCH ? 36 : SETTING_WIDTH;
    add_unexplained(list,
                    cq_port_control(self->ports, port, cq_inset(cq_cut_right(&row, width), 0, 1)));
    cq_cut_right(&row, 12);
  }
  if (info->output || info->kind == CQ_KIND_SWITCH || info->kind == CQ_KIND_AMOUNT) {
    cq_widget value = cq_port_value_widget(self->ports, port, row);
    value.box = cq_cut_right(&row, cq_widget_width(list, &value));
    add_unexplained(list, value);
  }
  cq_widget name = cq_port_name_widget(self->ports, port, row);
  name.font = CQ_FONT_STRONG;
  name.box.width = CQ_MIN(row.width, cq_widget_width(list, &name));
  add_unexplained(list, name);
}

static void lay_out_network(cq_settings_page* self, cq_widgets* list, cq_box row)
{
  row = cq_inset(row, 0, 1);
  const cq_box buttons = cq_cut_right(&row, SETTING_WIDTH);
  cq_widget choose = cq_on_click(cq_button("Choose", CQ_ICON_NONE, NULL), choose_network, self, 0);
  cq_widget clear = cq_on_click(cq_button("Clear", CQ_ICON_NONE, "Go back to the shipped network."),
                                clear_network, self, 0);
  choose.box = cq_column(buttons, 0, 2, 4);
  clear.box = cq_column(buttons, 1, 2, 4);
  cq_add(list, cq_unless(choose, !self->plugin->host.request,
                         "This host lends no file chooser. Look among its own controls."));
  cq_add(list, cq_unless(clear, !self->plugin->network.text[0], "The shipped one plays already."));
  cq_cut_right(&row, 12);
  cq_add_left(list, &row, 12, (cq_widget){.label = {"Network"}, .font = CQ_FONT_STRONG});
  const bool refused = self->plugin->values[CQ_PORT_STATUS] == CQ_NO_NETWORK;
  cq_add(list,
         (cq_widget){.box = row,
                     .label = self->plugin->network.text[0]
                                  ? cq_drawable_string(self->plugin->network.text)
                                  : cq_stringf("Shipped"),
                     .align = CQ_ALIGN_RIGHT,
                     .colour = refused ? CQ_INK_ALERT : CQ_INK_TEXT,
                     .hint = refused ? "It cannot be played. The host's log says why." : NULL});
}

static void lay_out_setting(cq_settings_page* self, cq_widgets* list, cq_port setting, cq_box box)
{
  cq_cut_top(&box, SETTING_PADDING - 2);
  const cq_box row = cq_cut_top(&box, CQ_BUTTON_HEIGHT);
  cq_cut_top(&box, 2);
  cq_add_paragraph(list, box, CQ_FONT_SMALL, CQ_INK_FAINT, comment_on(setting));
  if (setting == network_setting) {
    lay_out_network(self, list, row);
  } else {
    lay_out_port(self, list, setting, row);
  }
}

void cq_settings_page_lay_out(cq_settings_page* self, cq_widgets* list, cq_box box)
{
  lay_out_groups(self, list, cq_cut_left(&box, GROUPS_WIDTH));
  cq_cut_left(&box, CQ_MARGIN + CQ_GAP);
  cq_port settings[CQ_PORT_COUNT + 1];
  double heights[CQ_PORT_COUNT + 1];
  int count = 0;
  for (cq_port setting = 0; setting <= network_setting; ++setting) {
    if (is_in_group(setting == network_setting ? CQ_PORT_MORPH : setting, self->group)) {
      heights[count] = setting_height(list, setting, box);
      settings[count++] = setting;
    }
  }
  int fitting = 0;
  for (double room = box.height; fitting < count && heights[count - 1 - fitting] <= room;
       ++fitting) {
    room -= heights[count - 1 - fitting];
  }
  cq_scroller_lay_out(&self->scroller, list, box, count, fitting);
  for (int i = self->scroller.first; i < count && heights[i] <= box.height; ++i) {
    if (i > self->scroller.first) {
      cq_add_panel(list, (cq_box){box.x, box.y, box.width, 1}, CQ_INK_RAISED);
    }
    lay_out_setting(self, list, settings[i], cq_cut_top(&box, heights[i]));
  }
}
