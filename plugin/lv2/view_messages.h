// What passes between the plugin and its window, beside ports and patch messages.
//
// Each message is an atom:Object of one of these types, with one rdf:value that is an atom:Chunk.
// Both ends are of one build and on one machine, so the chunks are plain structs.

#ifndef CQ_LV2_VIEW_MESSAGES_H
#define CQ_LV2_VIEW_MESSAGES_H

#include "consequent/music.h"
#include "lv2/names.h"

#include <lv2/atom/atom.h>

#define CQ_WINDOW_URI CQ_PLUGIN_URI "#window"
#define CQ_RDF_VALUE_URI "http://www.w3.org/1999/02/22-rdf-syntax-ns#value"

#define CQ_WATCH_URI CQ_PLUGIN_URI "#Watch"   // To the plugin: a cq_watch_wish
#define CQ_SKETCH_URI CQ_PLUGIN_URI "#Sketch" // To the plugin: any number of cq_placed_note
#define CQ_CHORD_URI CQ_PLUGIN_URI "#Chord"   // To the plugin: a cq_chosen_chord
#define CQ_VIEW_URI CQ_PLUGIN_URI "#View"     // To the window: a cq_view_piece, and then its bytes

// The body of each, up to the chunk's own.
typedef struct {
  LV2_Atom_Object_Body object;
  LV2_Atom_Property_Body value;
} cq_chunk_message;

// A window may close without telling the plugin, so a wish lapses unless it is renewed by then.
#define CQ_WATCH_SECONDS 4.0

typedef enum {
  CQ_WATCH_END,
  CQ_WATCH_CHANGES,
  CQ_WATCH_WHOLE, // And its changes after that
} cq_watching;

// What a window waits for the player to play, to set a control by.
typedef enum {
  CQ_CAPTURE_NOTHING,
  CQ_CAPTURE_KEY, // That note goes no further, and nor does one for a channel
  CQ_CAPTURE_CHANNEL,
  CQ_CAPTURE_CONTROLLER,
} cq_capture;

typedef struct {
  uint32_t watching; // A cq_watching
  uint32_t skipped_takes;
  uint32_t capture;    // A cq_capture
  uint32_t capture_id; // From 1, and new for each time that it waits
} cq_watch_wish;

enum {
  CQ_MOST_PIECE_BYTES = 1024
};

// The bytes of one cq_view_write are an edition, which goes in pieces. A piece with no bytes tells
// the time, and shows whether the host has lost any.
typedef struct {
  cq_ticks now;              // On the clock
  cq_pitch_set accompanying; // The pitches that Accompany mode sounds
  uint32_t edition;          // Counts up
  uint32_t whole;            // Whether it needs none of the earlier ones
  uint32_t size;
  uint32_t offset;     // Of the bytes that follow
  uint32_t capture_id; // Of the last wish for which something was played, or 0
  uint32_t captured;   // That key, controller, or channel from 1
} cq_view_piece;

#endif
