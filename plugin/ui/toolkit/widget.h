// A widget is a plain value that says what to show in a box: a text, a button, a slider and so on.

#ifndef CQ_UI_TOOLKIT_WIDGET_H
#define CQ_UI_TOOLKIT_WIDGET_H

#include "consequent/music.h"
#include "ui/roll/text.h"
#include "ui/toolkit/icons.h"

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
  CQ_WIDGET_PANEL, // A plain rectangle
  CQ_WIDGET_POPUP, // The frame of a menu, a dialog or a hint
  CQ_WIDGET_SHADE, // Takes the clicks for all that is behind it, and dims that by `amount`
  CQ_WIDGET_BUTTON,
  CQ_WIDGET_ITEM, // A row of a list
  CQ_WIDGET_TAB,
  CQ_WIDGET_MENU,
  CQ_WIDGET_SWITCH,
  CQ_WIDGET_LAMP, // A large switch, with its name in it
  CQ_WIDGET_SLIDER,
  CQ_WIDGET_SCROLLBAR,
  CQ_WIDGET_CANVAS, // Its owner draws every pixel of it
  // The mouse passes over these two, like the first three, unless they have a hint
  CQ_WIDGET_METER,
  CQ_WIDGET_CARD, // A small piano roll
} cq_widget_kind;

typedef struct {
  cq_widget_kind kind;
  cq_box box;
  int id; // Tells it from another that may take its place: its port, card or row
  cq_string label;
  cq_font font;
  cq_align align;
  cq_icon icon;
  uint32_t colour; // 0 for the usual one
  double amount;   // From 0 to 1, along a slider, meter or scrollbar
  double share;    // The share of a scrollbar's rows that are shown
  bool on;
  bool disabled;
  bool idle; // It is greyed like a disabled one, but still works
  bool hot;  // It is under the pointer
  bool takes_wheel;
  bool takes_double_click; // Otherwise that is two clicks
  const char* hint;

  const cq_heard* notes; // What a card shows
  size_t note_count;
  void (*draw)(void* owner, cairo_t* cairo); // Draws a canvas
  void* owner;
  uint64_t stamp; // Changes whenever the picture on a card or a canvas does
} cq_widget;

__attribute__((format(printf, 3, 4))) cq_widget cq_text(cq_font font, uint32_t colour,
                                                        const char* format, ...);
cq_widget cq_button(const char* label, cq_icon icon, const char* hint);
cq_widget cq_card(const cq_heard* notes, size_t count);

// Disables a widget if `hindered`, and makes `reason` its hint. Of several reasons the first stays.
cq_widget cq_unless(cq_widget widget, bool hindered, const char* reason);

cq_box cq_widget_label_box(const cq_widget* widget);
void cq_widget_draw(cairo_t* cairo, const cq_widget* widget);

#endif
