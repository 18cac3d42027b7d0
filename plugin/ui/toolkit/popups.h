// What pops up over the page: one menu or dialog, a notice, and hints.

#ifndef CQ_UI_TOOLKIT_POPUPS_H
#define CQ_UI_TOOLKIT_POPUPS_H

#include "ui/toolkit/widget.h"

typedef struct cq_popups cq_popups;

// NULL if memory runs out.
cq_popups* cq_popups_new(void);
void cq_popups_free(cq_popups* self);

// Adds a menu or a dialog, given the widget that opened it.
typedef void cq_popup_layout(cq_widgets* list, const cq_widget* opener);

// It stays until it is closed, or until a click beside it.
void cq_popups_open(cq_popups* self, const cq_widget* opener, cq_popup_layout* layout);
void cq_popups_close(cq_popups* self);
bool cq_popups_is_open(const cq_popups* self);

// A layout begins with one of these two frames, whose inside is returned. A menu lies by a box, and
// a dialog in the middle, with a title, a button to confirm and one to cancel.
cq_box cq_popups_add_menu(cq_popups* self, cq_widgets* list, cq_box by, double width,
                          double height);
cq_box cq_popups_add_dialog(cq_popups* self, cq_widgets* list, double width, double height,
                            cq_string title, cq_widget confirm);

// Shows a line for a few seconds. An empty one takes the last away.
void cq_popups_notify(cq_popups* self, bool fault, cq_string notice);

// Returns whether the notice has gone.
bool cq_popups_tick(cq_popups* self, double seconds);

void cq_popups_lay_out(const cq_popups* self, cq_widgets* list, cq_box page);

void cq_add_hint(cq_widgets* list, const cq_widget* widget);

#endif
