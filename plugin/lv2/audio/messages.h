// The plugin's messages as atoms. Reading trusts no size or type in them.

#ifndef CQ_LV2_AUDIO_MESSAGES_H
#define CQ_LV2_AUDIO_MESSAGES_H

#include "consequent/event.h"
#include "realtime/clock.h"

#include <lv2/atom/forge.h>

typedef struct {
  LV2_Atom_Forge atom; // Only for the URIDs of the atom types
  LV2_URID cq_chord;
  LV2_URID cq_command;
  LV2_URID cq_continue;
  LV2_URID cq_gesture;
  LV2_URID cq_network;
  LV2_URID cq_sketch;
  LV2_URID cq_view;
  LV2_URID cq_watch;
  LV2_URID midi_event;
  LV2_URID patch_get;
  LV2_URID patch_property;
  LV2_URID patch_set;
  LV2_URID patch_value;
  LV2_URID rdf_value;
  LV2_URID state_changed;
  LV2_URID time_bar;
  LV2_URID time_bar_beat;
  LV2_URID time_beat_unit;
  LV2_URID time_beats_per_bar;
  LV2_URID time_beats_per_minute;
  LV2_URID time_frame;
  LV2_URID time_position;
  LV2_URID time_scale;
  LV2_URID time_speed;
} cq_urids;

// Not for the audio thread.
cq_urids cq_urids_map(LV2_URID_Map* map);

// The event after `event`, or the first if that is NULL. NULL when no whole event is left.
const LV2_Atom_Event* cq_next_event(const LV2_Atom_Sequence* sequence, const LV2_Atom_Event* event);

// Each returns whether the atom is such a message.
bool cq_read_position(const cq_urids* urids, const LV2_Atom* atom, cq_host_position* position);
// A chosen chord, or a patch:Set that is an event. The event still lacks its moment.
bool cq_read_event(const cq_urids* urids, const LV2_Atom* atom, cq_event* event);
// A patch:Get of this property, or of all.
bool cq_asks_for(const cq_urids* urids, const LV2_Atom* atom, LV2_URID key);

// The chunk of a message of this type, as in plugin/lv2/view_messages.h, or NULL.
const LV2_Atom* cq_read_chunk(const cq_urids* urids, const LV2_Atom* atom, LV2_URID type);

// The value of a patch:Set of this property, if it is a path or a string, or else NULL.
const LV2_Atom* cq_read_path(const cq_urids* urids, const LV2_Atom* atom, LV2_URID key);

// With a `parameter` it is a patch message, and otherwise one of those in view_messages.h. With no
// `value_type` it has no value.
void cq_forge_message(LV2_Atom_Forge* forge, const cq_urids* urids, LV2_URID type,
                      LV2_URID parameter, LV2_URID value_type, const void* value, size_t size);

// Writes the output port.
typedef struct {
  LV2_Atom_Forge forge;
  LV2_Atom_Forge_Frame sequence;
  uint32_t time; // In the block, of the last MIDI message. Other messages follow at that time
} cq_atom_writer;

// Starts a block.
void cq_atom_writer_begin(cq_atom_writer* writer, LV2_Atom_Sequence* sequence);

// Starts an event, if there is room for an atom with a body of this size. Forge that atom next.
bool cq_write_event(cq_atom_writer* writer, size_t size);

#endif
