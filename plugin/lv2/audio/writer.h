// Writes the output port's atoms. Each call that writes returns false if there is no room.

#ifndef CQ_LV2_AUDIO_WRITER_H
#define CQ_LV2_AUDIO_WRITER_H

#include "lv2/audio/messages.h"

typedef struct {
  const cq_urids* urids;
  LV2_Atom_Sequence* sequence;
  uint32_t capacity;
  uint32_t time; // In the block, of the last MIDI message. Other messages follow at that time
} cq_atom_writer;

// Starts a block.
void cq_atom_writer_begin(cq_atom_writer* writer, LV2_Atom_Sequence* sequence);

bool cq_write_midi(cq_atom_writer* writer, uint32_t time, const uint8_t* bytes, uint32_t size);

// The body of an object.
bool cq_write_object(cq_atom_writer* writer, const void* body, uint32_t size);

// An object with no properties.
bool cq_write_notice(cq_atom_writer* writer, LV2_URID type);

// A patch:Set. The text is no longer than a cq_boxed_path.
bool cq_write_setting(cq_atom_writer* writer, LV2_URID key, LV2_URID type, const char* text);

// Whether half of the buffer would still be free after so many more bytes.
bool cq_atom_writer_has_room_to_spare(const cq_atom_writer* writer, size_t size);

#endif
