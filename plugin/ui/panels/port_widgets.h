// The widgets that work the plugin's ports, wherever they stand.

#ifndef CQ_UI_PANELS_PORT_WIDGETS_H
#define CQ_UI_PANELS_PORT_WIDGETS_H

#include "ui/connection.h"
#include "ui/toolkit/layout.h"

// Why a control has no effect as the others stand, or NULL if it has one.
const char* cq_port_idle_reason(const cq_connection* plugin, cq_port port);

// A port's name and its value as texts. The wheel steps it there, and a double click resets it.
cq_widget cq_port_name_widget(const cq_connection* plugin, cq_port port);
cq_widget cq_port_value_widget(const cq_connection* plugin, cq_port port);

// The switch, button, menu or slider that suits it.
cq_widget cq_port_control(const cq_connection* plugin, cq_port port);

// A button that sets it to one value, and is lit while it has that.
cq_widget cq_port_choice(const cq_connection* plugin, cq_port port, cq_scale_point point);

// Adds any of those, and sets the port as the mouse says.
void cq_add_port(cq_gui* gui, cq_connection* plugin, cq_box box, cq_widget widget);

// The value of a whole number between two buttons that step it. Dragging the value goes further.
void cq_add_port_stepper(cq_gui* gui, cq_connection* plugin, cq_box box, cq_port port);

#endif
