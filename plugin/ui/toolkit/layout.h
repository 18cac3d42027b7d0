// What layouts are built from, beyond single widgets: rows, paragraphs, scrolling and popups.

#ifndef CQ_UI_TOOLKIT_LAYOUT_H
#define CQ_UI_TOOLKIT_LAYOUT_H

#include "consequent/base.h"
#include "ui/toolkit/gui.h"

void cq_add_panel(cq_gui* gui, cq_box box, uint32_t colour);

// Each adds a widget as wide as its label at one end of a row, and takes that and a gap off the
// row.
cq_use cq_add_left(cq_gui* gui, cq_box* row, double gap, cq_widget widget);
cq_use cq_add_right(cq_gui* gui, cq_box* row, double gap, cq_widget widget);

// Breaks a text into lines from the top of a box, and returns their height. With no colour it only
// measures them.
double cq_add_paragraph(cq_gui* gui, cq_box box, cq_font font, uint32_t colour, const char* text);

// One line in the middle of a box, on a plate that hides what is behind.
void cq_add_plate(cq_gui* gui, cq_box box, uint32_t edge, cq_widget text);
void cq_add_advice(cq_gui* gui, cq_box box, const char* text);
void cq_add_hint(cq_gui* gui, const cq_widget* widget);

// Comes before the rows of a list, and adds a scrollbar to the right of their box unless they all
// fit. Moves `first`, the row at the top, as the wheel and the scrollbar say.
void cq_add_scrolling(cq_gui* gui, cq_box box, int rows, int fitting, int* first);

// A popup's layout begins with one of these two frames. A click outside the frame closes the popup.
// A menu opens next to the box `by`, and the room inside it is returned.
cq_box cq_add_menu(cq_gui* gui, cq_box by, double width, double height);

// A dialog lies in the middle, with a title, a button to cancel and one to confirm. `box` gives its
// size and gets its inside. Returns whether it was confirmed, which closes it.
bool cq_add_dialog(cq_gui* gui, cq_box* box, const char* title, cq_widget confirm);

// A canvas must lie on whole pixels of the surface, since nothing is drawn behind it.
cq_box cq_on_pixels(const cq_gui* gui, cq_box box);

#endif
