#include "ui/panels/port_widgets.h"

#include "consequent/base.h"
#include "ui/panels/port_use.h"

#include <stdlib.h>

struct cq_port_widgets {
  cq_connection* plugin;
  cq_popups* popups;
};

cq_port_widgets* cq_port_widgets_new(cq_connection* plugin, cq_popups* popups)
{
  cq_port_widgets* self = calloc(1, sizeof(*self));
  if (self) {
    *self = (cq_port_widgets){plugin, popups};
  }
  return self;
}

void cq_port_widgets_free(cq_port_widgets* self)
{
  free(self);
}

static cq_connection* plugin_of(const cq_widget* widget)
{
  return ((cq_port_widgets*)widget->owner)->plugin;
}

static cq_port port_of(const cq_widget* widget)
{
  return (cq_port)widget->argument;
}

static float value_of(const cq_widget* widget)
{
  return plugin_of(widget)->values[port_of(widget)];
}

static void set(const cq_widget* widget, float value)
{
  cq_port_widgets* self = widget->owner;
  cq_popups_close(self->popups);
  cq_connection_set(self->plugin, port_of(widget), value);
}

static void choose(const cq_widget* widget)
{
  set(widget, (float)widget->amount);
}

static void reset(const cq_widget* widget)
{
  set(widget, cq_ports[port_of(widget)].default_value);
}

static void flip(const cq_widget* widget)
{
  set(widget, value_of(widget) > 0 ? 0 : 1);
}

static void step(const cq_widget* widget, int clicks)
{
  set(widget, cq_port_step(&cq_ports[port_of(widget)], value_of(widget), clicks));
}

static void push(const cq_widget* button)
{
  cq_connection_press(plugin_of(button), port_of(button));
}

static bool grab(const cq_widget* slider, cq_pointer pointer)
{
  (void)pointer;
  cq_connection_touch(plugin_of(slider), port_of(slider), true);
  return true;
}

static void slide(const cq_widget* slider, cq_pointer pointer)
{
  // From where it stood, so that taking hold of it changes nothing.
  const double travel = slider->amount + (pointer.x - pointer.press_x) / slider->box.width;
  if (pointer.dragged) {
    set(slider, cq_port_value(&cq_ports[port_of(slider)], travel));
  }
}

static bool let_go(const cq_widget* slider)
{
  cq_connection_touch(plugin_of(slider), port_of(slider), false);
  return true;
}

static cq_widget widget_for(cq_port_widgets* self, cq_port port, cq_widget_kind kind,
                            cq_handlers handlers)
{
  const cq_port_info* info = &cq_ports[port];
  const char* idle = cq_port_idle_reason(self->plugin, port);
  handlers.wheel = info->kind == CQ_KIND_BUTTON ? NULL : step;
  return (cq_widget){.kind = kind,
                     .on = cq_connection_is_on(self->plugin, port),
                     .handlers = info->output ? (cq_handlers){0} : handlers,
                     .owner = self,
                     .argument = (int)port,
                     .idle = idle,
                     .hint = idle ? idle : info->comment};
}

cq_widget cq_port_choice(cq_port_widgets* self, cq_port port, cq_scale_point point)
{
  cq_widget button = widget_for(self, port, CQ_WIDGET_BUTTON, (cq_handlers){.click = choose});
  button.label = cq_stringf("%s", point.label);
  button.amount = point.value;
  button.on = point.value == self->plugin->values[port];
  return button;
}

static cq_widget menu_item(const cq_widget* menu, size_t index)
{
  cq_widget item =
      cq_port_choice(menu->owner, port_of(menu), cq_ports[port_of(menu)].points[index]);
  item.kind = CQ_WIDGET_ITEM;
  item.colour = CQ_INK_TEXT;
  item.hint = NULL;
  item.idle = false;
  return item;
}

static void lay_out_menu(cq_widgets* list, const cq_widget* menu)
{
  enum {
    MOST_ROWS = 9
  };
  const size_t count = cq_ports[port_of(menu)].point_count;
  const size_t columns = count > MOST_ROWS + 1 ? (count + MOST_ROWS - 1) / MOST_ROWS : 1;
  const size_t rows = CQ_MAX((count + columns - 1) / columns, 1);
  double width = floor((menu->box.width - CQ_GAP) / (double)columns);
  for (size_t i = 0; i < count; ++i) {
    const cq_widget item = menu_item(menu, i);
    width = CQ_MAX(width, cq_widget_width(list, &item) + CQ_GAP);
  }
  const cq_box box = cq_popups_add_menu(((cq_port_widgets*)menu->owner)->popups, list, menu->box,
                                        (double)columns * width, (double)rows * CQ_BUTTON_HEIGHT);
  for (size_t i = 0; i < count; ++i) {
    cq_widget item = menu_item(menu, i);
    item.box = cq_column(box, i / rows, columns, 0);
    cq_cut_top(&item.box, (double)(i % rows) * CQ_BUTTON_HEIGHT);
    item.box.height = CQ_BUTTON_HEIGHT;
    cq_add(list, item);
  }
}

static void open_menu(const cq_widget* menu)
{
  cq_popups_open(((cq_port_widgets*)menu->owner)->popups, menu, lay_out_menu);
}

cq_widget cq_port_name_widget(cq_port_widgets* self, cq_port port, cq_box box)
{
  cq_widget name = widget_for(self, port, CQ_WIDGET_TEXT, (cq_handlers){.double_click = reset});
  name.box = box;
  name.label = cq_stringf("%s", cq_ports[port].name);
  return name;
}

cq_widget cq_port_value_widget(cq_port_widgets* self, cq_port port, cq_box box)
{
  cq_widget value = cq_port_name_widget(self, port, box);
  value.label = cq_port_string(&cq_ports[port], self->plugin->values[port]);
  value.align = CQ_ALIGN_RIGHT;
  return value;
}

cq_widget cq_port_control(cq_port_widgets* self, cq_port port, cq_box box)
{
  const cq_port_info* info = &cq_ports[port];
  const float value = self->plugin->values[port];
  cq_widget widget;
  if (info->kind == CQ_KIND_SWITCH) {
    widget = widget_for(self, port, CQ_WIDGET_SWITCH, (cq_handlers){.click = flip});
  } else if (info->kind == CQ_KIND_BUTTON) {
    widget = widget_for(self, port, CQ_WIDGET_BUTTON, (cq_handlers){.click = push});
    widget.label = cq_stringf("%s", info->name);
  } else if (info->kind == CQ_KIND_CHOICE) {
    widget = widget_for(self, port, CQ_WIDGET_MENU,
                        (cq_handlers){.click = open_menu, .double_click = reset});
    widget.label = cq_port_string(info, value);
  } else {
    widget = widget_for(
        self, port, CQ_WIDGET_SLIDER,
        (cq_handlers){.double_click = reset, .press = grab, .drag = slide, .release = let_go});
    widget.amount = cq_port_travel(info, value);
  }
  widget.box = box;
  return widget;
}

static void step_once(const cq_widget* button)
{
  step(button, (int)button->amount);
}

// A step for every few pixels at first, and ever more of them further out.
static void drag_number(const cq_widget* number, cq_pointer pointer)
{
  const cq_port_info* info = &cq_ports[port_of(number)];
  const double far = (pointer.x - pointer.press_x) / number->box.width / 2;
  const double steps =
      (pointer.x - pointer.press_x) / 8 + far * far * far * CQ_MIN(info->maximum, 1000);
  if (pointer.dragged) {
    set(number, cq_port_step(info, (float)number->amount, (int)steps));
  }
}

void cq_add_port_stepper(cq_port_widgets* self, cq_widgets* list, cq_port port, cq_box box)
{
  for (int direction = -1; direction <= 1; direction += 2) {
    cq_widget button = widget_for(self, port, CQ_WIDGET_BUTTON, (cq_handlers){.click = step_once});
    button.box = direction < 0 ? cq_cut_left(&box, box.height) : cq_cut_right(&box, box.height);
    button.icon = direction < 0 ? CQ_ICON_MINUS : CQ_ICON_PLUS;
    button.amount = direction;
    button.on = false;
    button.hint = NULL;
    button.disabled = self->plugin->values[port] ==
                      (direction < 0 ? cq_ports[port].minimum : cq_ports[port].maximum);
    cq_add(list, button);
  }
  cq_widget number = cq_port_value_widget(self, port, box);
  number.align = CQ_ALIGN_CENTRE;
  number.amount = self->plugin->values[port];
  number.handlers = (cq_handlers){
      .double_click = reset, .press = grab, .drag = drag_number, .release = let_go, .wheel = step};
  number.hint = number.idle ? number.hint : "Drag sideways to go faster. Double-click to reset it.";
  cq_add(list, number);
}

static cq_capture capture_for(cq_port port)
{
  if (port == CQ_PORT_TRIGGER_CC || port == CQ_PORT_INTERRUPT_CC) {
    return CQ_CAPTURE_CONTROLLER;
  }
  return port == CQ_PORT_STEER_CHANNEL     ? CQ_CAPTURE_CHANNEL
         : cq_port_is_key(&cq_ports[port]) ? CQ_CAPTURE_KEY
                                           : CQ_CAPTURE_NOTHING;
}

static void capture(const cq_widget* button)
{
  cq_connection_capture(plugin_of(button), port_of(button),
                        button->on ? CQ_CAPTURE_NOTHING : capture_for(port_of(button)));
}

void cq_add_port_capture(cq_port_widgets* self, cq_widgets* list, cq_port port, cq_box* row)
{
  enum {
    WIDTH = 92
  };
  static const char* const hints[] = {
      [CQ_CAPTURE_KEY] = "Click, and then play the key. That note is not heard or learnt.",
      [CQ_CAPTURE_CHANNEL] = "Click, and then play any key on that channel.",
      [CQ_CAPTURE_CONTROLLER] = "Click, and then press the pedal or move the controller."};
  const cq_capture kind = capture_for(port);
  if (kind) {
    const bool waits = self->plugin->wish.capture && self->plugin->capturing == port;
    cq_widget button = cq_button(waits ? "Waiting" : "Play to set", CQ_ICON_NONE, hints[kind]);
    button.box = cq_cut_right(row, WIDTH);
    button.on = waits;
    cq_add(list, cq_on_click(button, capture, self, (int)port));
  }
}

static void send_command(const cq_widget* widget)
{
  cq_connection_command(widget->owner, widget->command, widget->argument);
}

cq_widget cq_commanding(cq_widget widget, cq_connection* plugin, const char* command, int number)
{
  widget.command = command;
  return cq_on_click(widget, send_command, plugin, number);
}
