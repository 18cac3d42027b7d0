// The window's line to the plugin: the ports' values, messages out, and views in.

#ifndef CQ_UI_LINE_H
#define CQ_UI_LINE_H

#include "consequent/view.h"
#include "lv2/view_messages.h"
#include "realtime/messages.h"
#include "ui/faces.h"

#include <lv2/atom/forge.h>
#include <lv2/ui/ui.h>

typedef struct {
  LV2UI_Write_Function write;
  LV2UI_Controller controller;
  LV2_URID_Map* map;
  const LV2UI_Touch* touch;           // May be NULL
  const LV2UI_Request_Value* request; // Likewise
} cq_window_host;

// Starts zeroed.
typedef struct {
  cq_window_host host;
  LV2_Atom_Forge forge;
  LV2_URID event_transfer;
  cq_urids urids;
  float values[CQ_PORT_COUNT];
  bool touched[CQ_PORT_COUNT];
  double release_seconds[CQ_PORT_COUNT]; // Of a button that is down
  cq_words network;                      // The name of the user's file, in any bytes, or empty

  cq_view view;
  cq_ticks now;             // On the clock
  uint64_t accompanying[2]; // As in a cq_view_piece
  bool connected;           // A whole view has come
  bool in_step;             // And no piece has been lost since
  cq_view_piece expected;
  cq_bytes edition;
  cq_watch_wish wish;
  double wished_seconds;
} cq_line;

void cq_line_open(cq_line* line, const cq_window_host* host);
void cq_line_close(cq_line* line);

typedef enum {
  CQ_NEWS_NONE,
  CQ_NEWS_VALUE,
  CQ_NEWS_VIEW
} cq_news;

// As the host's port_event.
cq_news cq_line_hear(cq_line* line, uint32_t port, uint32_t size, uint32_t protocol,
                     const void* data);

// Keeps the views coming, and lets buttons up.
void cq_line_tick(cq_line* line, double seconds, size_t skipped_takes);

// While a port is touched, the host's word on it is passed over.
void cq_line_touch(cq_line* line, cq_port port, bool touched);
void cq_line_set(cq_line* line, cq_port port, float value);
void cq_line_press(cq_line* line, cq_port button, double seconds);

// Has the host ask the user for a file. Returns whether it will. A host may not return until the
// user has answered, and may close the line meanwhile.
bool cq_line_ask_for_network(const cq_line* line);
void cq_line_choose_shipped_network(cq_line* line);

void cq_line_command(cq_line* line, const char* text);
void cq_line_send_gesture(cq_line* line, const cq_gesture* gesture);
void cq_line_send_sketch(cq_line* line, const cq_placed_notes* sketch);

#endif
