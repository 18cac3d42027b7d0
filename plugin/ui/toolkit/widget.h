// What is on the screen, as a flat list from back to front. The list is made afresh after any
// change, and only where it differs from the last one is anything drawn.

#ifndef CQ_UI_TOOLKIT_WIDGET_H
#define CQ_UI_TOOLKIT_WIDGET_H

#include "consequent/music.h"
#include "ui/toolkit/icons.h"
#include "ui/toolkit/text.h"

#include <stdint.h>

enum {
  CQ_INK_HOVER = 0x394050,
  CQ_INK_DISABLED = 0x636B7D,
  CQ_INK_ALERT = 0xFF9160,
};

// In pixels.
enum {
  CQ_MARGIN = 16,
  CQ_GAP = 8,
  CQ_BUTTON_HEIGHT = 28,
};

typedef enum {
  CQ_WIDGET_TEXT,
  CQ_WIDGET_PANEL, // Square
  CQ_WIDGET_POPUP,
  CQ_WIDGET_SHADE, // Takes the clicks for all that is behind it, and dims that by `amount`
  CQ_WIDGET_BUTTON,
  CQ_WIDGET_ITEM, // Of a list
  CQ_WIDGET_TAB,
  CQ_WIDGET_MENU,
  CQ_WIDGET_SWITCH,
  CQ_WIDGET_LAMP, // A large switch, with its name in it
  CQ_WIDGET_SLIDER,
  CQ_WIDGET_METER,
  CQ_WIDGET_SCROLLBAR,
  CQ_WIDGET_CARD,   // A small roll
  CQ_WIDGET_CANVAS, // Its owner draws every pixel of it
} cq_widget_kind;

typedef struct cq_widget cq_widget;

// The pointer, while its button is down.
typedef struct {
  double x;
  double y;
  double press_x;
  double press_y;
  bool dragged; // Further than a click shakes
} cq_pointer;

typedef void cq_click_handler(const cq_widget* widget);

// What a widget's owner does for it. Any may be NULL.
typedef struct {
  cq_click_handler* click;
  cq_click_handler* double_click;
  bool (*press)(const cq_widget* widget, cq_pointer pointer); // Returns whether it takes hold
  void (*drag)(const cq_widget* widget, cq_pointer pointer);  // Called on the press too
  bool (*release)(const cq_widget* widget); // Returns whether that ends a drag, and is no click
  void (*wheel)(const cq_widget* widget, int clicks); // Upward
  void (*draw)(const cq_widget* widget, cairo_t* cairo);
} cq_handlers;

struct cq_widget {
  cq_widget_kind kind;
  cq_box box;
  cq_string label;
  cq_font font;
  cq_align align;
  cq_icon icon;
  uint32_t colour; // 0 for the usual
  double amount;   // From 0 to 1, along a slider, meter or scrollbar
  double share;    // Of a scrollbar's rows that are shown
  bool on;
  bool disabled;
  bool idle; // It is greyed like a disabled one, but still works
  bool hot;  // Under the pointer

  const cq_heard* notes; // Of a card
  size_t note_count;
  uint64_t stamp; // Changes with whatever else is drawn in it

  cq_handlers handlers;
  void* owner;  // For the handlers. Without one the mouse does nothing to it
  int argument; // Tells them which port, card or row it stands for
  const char* command;
  const char* hint;
};

enum {
  CQ_MOST_WIDGETS = 384
};

typedef struct {
  cairo_t* ruler; // For measuring text, while the list is made
  cq_box box;     // The whole window
  double pixel;   // The size of the surface's own
  double hover_x; // The pointer, or -1 if it is away or busy
  double hover_y;
  size_t count;
  cq_widget items[CQ_MOST_WIDGETS];
} cq_widgets;

static inline bool cq_box_holds(cq_box box, double x, double y)
{
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

// Each takes a strip off one side of a box, and returns it.
cq_box cq_cut_top(cq_box* box, double height);
cq_box cq_cut_bottom(cq_box* box, double height);
cq_box cq_cut_left(cq_box* box, double width);
cq_box cq_cut_right(cq_box* box, double width);

// The `index`th of `count` equal columns.
cq_box cq_column(cq_box box, size_t index, size_t count, double gap);

// A canvas lies on whole pixels of the surface, since nothing is drawn behind it.
cq_box cq_on_pixels(const cq_widgets* list, cq_box box);

// Where its label goes.
cq_box cq_widget_label_box(const cq_widget* widget);

// The width at which its label fits.
double cq_widget_width(const cq_widgets* list, const cq_widget* widget);

cq_widget cq_button(const char* label, cq_icon icon, const char* hint);
cq_widget cq_on_click(cq_widget widget, cq_click_handler* click, void* owner, int argument);
cq_widget cq_card(cq_box box, const cq_heard* notes, size_t count);

// Disables it if need be, and has its hint say why.
cq_widget cq_unless(cq_widget widget, bool hindered, const char* reason);

// A label that does not fit ends in an ellipsis.
void cq_add(cq_widgets* list, cq_widget widget);
void cq_add_text(cq_widgets* list, cq_box box, cq_font font, uint32_t colour, const char* text);
void cq_add_panel(cq_widgets* list, cq_box box, uint32_t colour);

// One line in the middle of a box, on a plate that hides what is behind.
void cq_add_advice(cq_widgets* list, cq_box box, const char* text);

// Each adds a widget as wide as its label at one end of a row, and takes that and a gap off it.
void cq_add_left(cq_widgets* list, cq_box* row, double gap, cq_widget widget);
void cq_add_right(cq_widgets* list, cq_box* row, double gap, cq_widget widget);

// Breaks a text into lines from the top of a box, and returns their height. With no colour it only
// measures them.
double cq_add_paragraph(cq_widgets* list, cq_box box, cq_font font, uint32_t colour,
                        const char* text);

// The frontmost that does or explains something, or NULL.
const cq_widget* cq_widget_at(const cq_widgets* list, double x, double y);

// The frontmost that the wheel turns, or NULL.
const cq_widget* cq_wheel_widget_at(const cq_widgets* list, double x, double y);

bool cq_widgets_act_alike(const cq_widget* a, const cq_widget* b);
bool cq_widgets_look_alike(const cq_widget* a, const cq_widget* b);

void cq_widget_draw(cairo_t* cairo, const cq_widget* widget);

#endif
