// The window's icons.

#ifndef CQ_UI_TOOLKIT_ICONS_H
#define CQ_UI_TOOLKIT_ICONS_H

#include "ui/roll/paint.h"

typedef enum {
  CQ_ICON_NONE,
  CQ_ICON_PLAY,
  CQ_ICON_STOP,
  CQ_ICON_TICK,
  CQ_ICON_CROSS,
  CQ_ICON_LOOP,
  CQ_ICON_SAVE,
  CQ_ICON_UNDO,
  CQ_ICON_LEFT,
  CQ_ICON_RIGHT,
  CQ_ICON_DOWN,
  CQ_ICON_UP,
  CQ_ICON_MINUS,
  CQ_ICON_PLUS,
  CQ_ICON_FOLDER,
  CQ_ICON_GRIP,
  CQ_ICON_WARNING,
  CQ_ICON_DOT,
  CQ_ICON_RING,
  // For the roll's legend, and the name
  CQ_ICON_VOICES,
  CQ_ICON_SOUNDED,
  CQ_ICON_COMING,
  CQ_ICON_FLAG,
  CQ_ICON_MOTIF,
  CQ_ICON_PEDAL,
  CQ_ICON_LOGO,
} cq_icon;

enum {
  CQ_ICON_ROOM = 20 // Its width, with the gap before a text
};

// About 12 wide, around a point.
void cq_draw_icon(cairo_t* cairo, cq_icon icon, uint32_t colour, double x, double y);

#endif
