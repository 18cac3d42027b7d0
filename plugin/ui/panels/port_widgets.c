#include "ui/panels/port_widgets.h"

enum {
  MOST_MENU_ROWS = 9
};

static cq_widget widget_for(const cq_connection* plugin, cq_port port, cq_widget_kind kind,
                            cq_string label)
{
  const cq_port_info* info = &cq_ports[port];
  const char* idle = cq_port_idle_reason(plugin, port);
  return (cq_widget){kind,
                     .id = (int)port,
                     .label = label,
                     .on = cq_connection_is_on(plugin, port),
                     .idle = idle,
                     .takes_wheel = !info->output && info->kind != CQ_KIND_BUTTON,
                     .takes_double_click =
                         !info->output && kind != CQ_WIDGET_BUTTON && kind != CQ_WIDGET_SWITCH,
                     .hint = idle ? idle : info->comment};
}

cq_widget cq_port_name_widget(const cq_connection* plugin, cq_port port)
{
  return widget_for(plugin, port, CQ_WIDGET_TEXT, cq_stringf("%s", cq_ports[port].name));
}

cq_widget cq_port_value_widget(const cq_connection* plugin, cq_port port)
{
  cq_widget value = widget_for(plugin, port, CQ_WIDGET_TEXT,
                               cq_port_string(&cq_ports[port], plugin->values[port]));
  value.align = CQ_ALIGN_RIGHT;
  return value;
}

cq_widget cq_port_choice(const cq_connection* plugin, cq_port port, cq_scale_point point)
{
  cq_widget button = widget_for(plugin, port, CQ_WIDGET_BUTTON, cq_stringf("%s", point.label));
  button.amount = point.value;
  button.on = point.value == plugin->values[port];
  return button;
}

cq_widget cq_port_control(const cq_connection* plugin, cq_port port)
{
  const cq_port_info* info = &cq_ports[port];
  if (info->kind == CQ_KIND_SWITCH) {
    return widget_for(plugin, port, CQ_WIDGET_SWITCH, (cq_string){""});
  }
  if (info->kind == CQ_KIND_BUTTON) {
    return widget_for(plugin, port, CQ_WIDGET_BUTTON, cq_stringf("%s", info->name));
  }
  if (info->kind == CQ_KIND_CHOICE) {
    return widget_for(plugin, port, CQ_WIDGET_MENU, cq_port_string(info, plugin->values[port]));
  }
  cq_widget slider = widget_for(plugin, port, CQ_WIDGET_SLIDER, (cq_string){""});
  slider.amount = cq_port_travel(info, plugin->values[port]);
  return slider;
}

// Adds a widget with what they all share: the wheel steps the port, and a double click resets it.
static cq_use add(cq_gui* gui, cq_connection* plugin, cq_box box, cq_widget widget)
{
  const cq_port port = (cq_port)widget.id;
  const cq_use use = cq_add(gui, box, widget);
  if (use.wheel || use.double_clicked) {
    cq_close_popup(gui);
    cq_connection_set(plugin, port,
                      use.wheel ? cq_port_step(&cq_ports[port], plugin->values[port], use.wheel)
                                : cq_ports[port].default_value);
  }
  return use;
}

static void lay_out_menu(cq_gui* gui, void* plugin, const cq_widget* menu)
{
  const cq_port_info* info = &cq_ports[menu->id];
  const size_t count = info->point_count;
  const size_t columns =
      count > MOST_MENU_ROWS + 1 ? (count + MOST_MENU_ROWS - 1) / MOST_MENU_ROWS : 1;
  const size_t rows = CQ_MAX((count + columns - 1) / columns, 1);
  cq_widget item = {CQ_WIDGET_ITEM, .id = menu->id, .colour = CQ_INK_TEXT, .takes_wheel = true};
  double width = floor((menu->box.width - CQ_GAP) / (double)columns);
  for (size_t i = 0; i < count; ++i) {
    item.label = cq_stringf("%s", info->points[i].label);
    width = fmax(width, cq_widget_width(gui, item) + CQ_GAP);
  }
  const cq_box box =
      cq_add_menu(gui, menu->box, (double)columns * width, (double)rows * CQ_BUTTON_HEIGHT);
  for (size_t i = 0; i < count; ++i) {
    cq_box column = cq_column(box, i / rows, columns, 0);
    cq_cut_top(&column, (double)(i % rows) * CQ_BUTTON_HEIGHT);
    item.label = cq_stringf("%s", info->points[i].label);
    item.amount = info->points[i].value;
    item.on = item.amount == ((cq_connection*)plugin)->values[menu->id];
    cq_add_port(gui, plugin, cq_cut_top(&column, CQ_BUTTON_HEIGHT), item);
  }
}

void cq_add_port(cq_gui* gui, cq_connection* plugin, cq_box box, cq_widget widget)
{
  const cq_port port = (cq_port)widget.id;
  const cq_port_info* info = &cq_ports[port];
  const cq_use use = add(gui, plugin, box, widget);
  if (use.held && widget.kind == CQ_WIDGET_SLIDER) {
    // It moves from where it stood, so that taking hold of it changes nothing.
    const cq_pointer pointer = cq_gui_pointer(gui);
    const double travel = use.first_amount + (pointer.x - pointer.press_x) / box.width;
    cq_connection_hold(plugin, port,
                       pointer.dragged ? cq_port_value(info, travel) : plugin->values[port]);
  }
  if (!use.clicked || widget.kind == CQ_WIDGET_TEXT || widget.kind == CQ_WIDGET_SLIDER) {
    return;
  }
  if (widget.kind == CQ_WIDGET_MENU) {
    widget.box = box;
    cq_open_popup(gui, lay_out_menu, plugin, widget);
  } else if (info->kind == CQ_KIND_BUTTON) {
    cq_connection_press(plugin, port);
  } else {
    cq_close_popup(gui);
    cq_connection_set(plugin, port,
                      info->kind == CQ_KIND_SWITCH ? (float)!widget.on : (float)widget.amount);
  }
}

void cq_add_port_stepper(cq_gui* gui, cq_connection* plugin, cq_box box, cq_port port)
{
  const cq_port_info* info = &cq_ports[port];
  const float value = plugin->values[port];
  for (int up = 0; up < 2; ++up) {
    cq_widget button = widget_for(plugin, port, CQ_WIDGET_BUTTON, (cq_string){""});
    button.icon = up ? CQ_ICON_PLUS : CQ_ICON_MINUS;
    button.amount = cq_port_step(info, value, up ? 1 : -1);
    button.on = false;
    button.hint = NULL;
    button.disabled = button.amount == value;
    cq_add_port(gui, plugin, up ? cq_cut_right(&box, box.height) : cq_cut_left(&box, box.height),
                button);
  }
  cq_widget number = cq_port_value_widget(plugin, port);
  number.align = CQ_ALIGN_CENTRE;
  number.amount = value;
  number.hint = number.idle ? number.hint : "Drag sideways to go faster. Double-click to reset it.";
  const cq_use use = add(gui, plugin, box, number);
  if (use.held) {
    // A drag takes a step for every few pixels at first, and ever more of them further out.
    const cq_pointer pointer = cq_gui_pointer(gui);
    const double pixels = pointer.x - pointer.press_x;
    const double steps = pixels / 8 + pow(pixels / box.width / 2, 3) * CQ_MIN(info->maximum, 1000);
    cq_connection_hold(plugin, port,
                       pointer.dragged ? cq_port_step(info, (float)use.first_amount, (int)steps)
                                       : value);
  }
}
