// The window's connection to the plugin: the ports' values, messages out, and views in.

#ifndef CQ_UI_CONNECTION_H
#define CQ_UI_CONNECTION_H

#include "consequent/view.h"
#include "lv2/audio/messages.h"
#include "lv2/view_messages.h"
#include "ui/port_values.h"

#include <lv2/atom/forge.h>
#include <lv2/ui/ui.h>

typedef struct {
  LV2UI_Write_Function write;
  LV2UI_Controller controller;
  LV2_URID_Map* map;
  const LV2UI_Touch* touch;           // May be NULL
  const LV2UI_Request_Value* request; // Likewise
} cq_window_host;

// Starts zeroed. Anyone may read it. Apart from `wants_network`, only the functions below change
// it.
typedef struct {
  cq_window_host host;
  LV2_Atom_Forge forge;
  LV2_URID event_transfer;
  cq_urids urids;
  float values[CQ_PORT_COUNT];
  cq_port held;                          // The port that the mouse drags, or CQ_PORT_COUNT
  double release_seconds[CQ_PORT_COUNT]; // When each button that is down comes up
  cq_string network;                     // The name of the user's file, in any bytes, or empty
  bool wants_network;                    // The user has asked for the host's file chooser

  cq_view view;
  cq_ticks now;              // On the clock
  cq_pitch_set accompanying; // As in a cq_view_piece
  bool connected;            // A whole view has come
  bool in_step;              // And no piece has been lost since
  cq_view_piece expected;
  cq_bytes edition;
  cq_watch_wish wish;
  cq_port capturing; // The port that the next key or controller sets, if `wish` asks
  double wished_seconds;
  double seconds; // Of the last tick
} cq_connection;

void cq_connection_open(cq_connection* plugin, const cq_window_host* host);
void cq_connection_close(cq_connection* plugin);

typedef enum {
  CQ_NEWS_NONE,
  CQ_NEWS_VALUE,
  CQ_NEWS_VIEW
} cq_connection_news;

// As the host's port_event.
cq_connection_news cq_connection_hear(cq_connection* plugin, uint32_t port, uint32_t size,
                                      uint32_t protocol, const void* data);

// Asks the plugin again to keep sending views, and releases the buttons that were pressed.
void cq_connection_tick(cq_connection* plugin, double seconds, size_t skipped_takes);

static inline bool cq_connection_is_on(const cq_connection* plugin, cq_port port)
{
  return plugin->values[port] > 0;
}

void cq_connection_set(cq_connection* plugin, cq_port port, float value);

// Sets a port during a drag. What the host says of that port is ignored until it is let go.
void cq_connection_hold(cq_connection* plugin, cq_port port, float value);
void cq_connection_let_go(cq_connection* plugin);

void cq_connection_press(cq_connection* plugin, cq_port button);

// Has the next key or controller that is played set a port. CQ_CAPTURE_NOTHING gives that up.
void cq_connection_capture(cq_connection* plugin, cq_port port, cq_capture capture);

void cq_connection_choose_shipped_network(cq_connection* plugin);

// Sends a command of plugin/realtime/words.h, with its number unless that is 0.
void cq_connection_command(cq_connection* plugin, const char* name, int number);
void cq_connection_send_gesture(cq_connection* plugin, const cq_gesture* gesture);
void cq_connection_send_chord(cq_connection* plugin, cq_chosen_chord chord);
void cq_connection_send_sketch(cq_connection* plugin, const cq_placed_notes* sketch);

#endif
