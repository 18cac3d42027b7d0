#include "lv2/audio/writer.h"

#include "realtime/path_box.h"

#include <string.h>

void cq_atom_writer_begin(cq_atom_writer* writer, LV2_Atom_Sequence* sequence)
{
  writer->sequence = sequence;
  writer->capacity = sequence->atom.size;
  writer->time = 0;
  sequence->atom.type = writer->urids->atom_sequence;
  sequence->atom.size = 0;
  if (writer->capacity >= sizeof(sequence->body)) {
    sequence->atom.size = sizeof(sequence->body);
    sequence->body = (LV2_Atom_Sequence_Body){0, 0};
  }
}

static bool append(cq_atom_writer* writer, LV2_URID type, const void* body, uint32_t size)
{
  // Some hosts count the sequence's own header in its capacity, so leave room for it.
  LV2_Atom_Sequence* sequence = writer->sequence;
  const uint64_t needed = sizeof(LV2_Atom_Event) + ((uint64_t)size + 7) / 8 * 8;
  const size_t used = sizeof(LV2_Atom) + sequence->atom.size;
  if (used + needed > writer->capacity) {
    return false;
  }
  LV2_Atom_Event* event = (LV2_Atom_Event*)((uint8_t*)sequence + used);
  *event = (LV2_Atom_Event){.time.frames = writer->time, .body = {size, type}};
  memcpy(event + 1, body, size);
  sequence->atom.size += (uint32_t)needed;
  return true;
}

bool cq_write_midi(cq_atom_writer* writer, uint32_t time, const uint8_t* bytes, uint32_t size)
{
  writer->time = time;
  return append(writer, writer->urids->midi_event, bytes, size);
}

bool cq_atom_writer_has_room_to_spare(const cq_atom_writer* writer, size_t size)
{
  return writer->sequence->atom.size + size <= writer->capacity / 2;
}

bool cq_write_object(cq_atom_writer* writer, const void* body, uint32_t size)
{
  return append(writer, writer->urids->atom_object, body, size);
}

bool cq_write_notice(cq_atom_writer* writer, LV2_URID type)
{
  const LV2_Atom_Object_Body body = {0, type};
  return cq_write_object(writer, &body, sizeof(body));
}

bool cq_write_setting(cq_atom_writer* writer, LV2_URID key, LV2_URID type, const char* text)
{
  const cq_urids* urids = writer->urids;
  typedef struct {
    LV2_Atom_Object_Body object;
    LV2_Atom_Property_Body property;
    LV2_URID key[2]; // With its padding
    LV2_Atom_Property_Body value;
    char text[sizeof(cq_boxed_path)];
  } message;
  message set = {
      .object = {0, urids->patch_set},
      .property = {urids->patch_property, 0, {sizeof(LV2_URID), urids->atom_urid}},
      .key = {key},
      .value = {urids->patch_value, 0, {0, type}},
  };
  do {
    set.text[set.value.value.size] = text[set.value.value.size];
  } while (text[set.value.value.size++]);
  const uint32_t size = (uint32_t)offsetof(message, text) + (set.value.value.size + 7) / 8 * 8;
  return cq_write_object(writer, &set, size);
}
