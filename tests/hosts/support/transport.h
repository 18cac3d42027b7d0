// A host's transport, and the positions that each kind of host makes of it.

#ifndef CQ_TESTS_HOSTS_SUPPORT_TRANSPORT_H
#define CQ_TESTS_HOSTS_SUPPORT_TRANSPORT_H

#include "consequent/music.h"

#include <lv2/atom/forge.h>

typedef enum {
  HOST_ARDOUR, // A position in each rolling block, with its own idea of 6/8. A loop splits a block
  HOST_CARLA,  // A position in each rolling block, typed atom:Blank. Polls the worker
  HOST_SPARE,  // A position only on change, in doubles, and in mid-block for a loop
  HOST_JALV,   // Only frame and speed, and only on change
  HOST_SILENT, // No position at all
  HOST_KIND_COUNT,
} host_kind;

// Song positions are in quarter notes.
typedef struct {
  double rate;
  double speed;
  double tempo;
  int tempo_note; // Ardour's tempo counts this note: 2 for a half, or 0 for the usual quarter
  cq_metre metre;
  double metre_bar; // The bar at which the metre began
  double metre_song;
  double tempo_frame; // The song's frame at which the tempo began
  double tempo_song;
  double frame;
  double loop_start;
  double loop_end; // 0 without a loop
  bool changed;    // Since the last position
} transport;

double transport_song(const transport* self);
void transport_locate(transport* self, double song);
void transport_set_tempo(transport* self, double tempo);

// From the nearest bar line.
void transport_set_metre(transport* self, cq_metre metre);

// Frames until the loop's end, or else `most`.
uint32_t transport_until_loop(const transport* self, uint32_t most);

// Wraps on reaching the loop's end.
void transport_advance(transport* self, uint32_t frames);

// Adds a position to a sequence, if this kind of host would now.
void transport_tell(transport* self, host_kind kind, LV2_URID_Map* map, LV2_Atom_Forge* forge,
                    int64_t time);

#endif
