// The widgets that work the plugin's ports and send it commands, wherever they stand.

#ifndef CQ_UI_PANELS_PORT_WIDGETS_H
#define CQ_UI_PANELS_PORT_WIDGETS_H

#include "ui/connection.h"
#include "ui/toolkit/popups.h"

#define CQ_NEEDS_GENERATE "Switch Generate on first."
#define CQ_NEEDS_PHRASE "There is no phrase yet."

typedef struct cq_port_widgets cq_port_widgets;

// NULL if memory runs out.
cq_port_widgets* cq_port_widgets_new(cq_connection* plugin, cq_popups* popups);
void cq_port_widgets_free(cq_port_widgets* self);

// A port's name and its value as texts. The wheel steps it there, and a double click resets it.
cq_widget cq_port_name_widget(cq_port_widgets* self, cq_port port, cq_box box);
cq_widget cq_port_value_widget(cq_port_widgets* self, cq_port port, cq_box box);

// The switch, button, menu or slider that suits it.
cq_widget cq_port_control(cq_port_widgets* self, cq_port port, cq_box box);

// The value of a whole number between two buttons that step it. Dragging the value goes further.
void cq_add_port_stepper(cq_port_widgets* self, cq_widgets* list, cq_port port, cq_box box);

// Adds a button at the right of a row, if the port can be set by playing a key or a controller.
void cq_add_port_capture(cq_port_widgets* self, cq_widgets* list, cq_port port, cq_box* row);

// A button that sets it to one value, and is lit while it has that.
cq_widget cq_port_choice(cq_port_widgets* self, cq_port port, cq_scale_point point);

// Has a click send a command, with the number unless that is 0.
cq_widget cq_commanding(cq_widget widget, cq_connection* plugin, const char* command, int number);

#endif
