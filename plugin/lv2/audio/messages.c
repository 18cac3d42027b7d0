#include "lv2/audio/messages.h"

#include "consequent/base.h"
#include "lv2/view_messages.h"
#include "realtime/words.h"

#include <lv2/midi/midi.h>
#include <lv2/patch/patch.h>
#include <lv2/state/state.h>
#include <lv2/time/time.h>

#include <math.h>
#include <string.h>

// Ardour's own addition to a position.
#define ARDOUR_TIME_SCALE "http://ardour.org/lv2/time#scale"

// No frame, bar or tempo is larger, and sums of such numbers stay exact.
static const double largest_number = 1e13;

cq_urids cq_urids_map(LV2_URID_Map* map)
{
  cq_urids urids = {
      .cq_chord = map->map(map->handle, CQ_CHORD_URI),
      .cq_command = map->map(map->handle, CQ_COMMAND_URI),
      .cq_continue = map->map(map->handle, CQ_CONTINUE_URI),
      .cq_gesture = map->map(map->handle, CQ_GESTURE_URI),
      .cq_network = map->map(map->handle, CQ_NETWORK_URI),
      .cq_sketch = map->map(map->handle, CQ_SKETCH_URI),
      .cq_view = map->map(map->handle, CQ_VIEW_URI),
      .cq_watch = map->map(map->handle, CQ_WATCH_URI),
      .midi_event = map->map(map->handle, LV2_MIDI__MidiEvent),
      .patch_get = map->map(map->handle, LV2_PATCH__Get),
      .patch_property = map->map(map->handle, LV2_PATCH__property),
      .patch_set = map->map(map->handle, LV2_PATCH__Set),
      .patch_value = map->map(map->handle, LV2_PATCH__value),
      .rdf_value = map->map(map->handle, CQ_RDF_VALUE_URI),
      .state_changed = map->map(map->handle, LV2_STATE__StateChanged),
      .time_bar = map->map(map->handle, LV2_TIME__bar),
      .time_bar_beat = map->map(map->handle, LV2_TIME__barBeat),
      .time_beat_unit = map->map(map->handle, LV2_TIME__beatUnit),
      .time_beats_per_bar = map->map(map->handle, LV2_TIME__beatsPerBar),
      .time_beats_per_minute = map->map(map->handle, LV2_TIME__beatsPerMinute),
      .time_frame = map->map(map->handle, LV2_TIME__frame),
      .time_position = map->map(map->handle, LV2_TIME__Position),
      .time_scale = map->map(map->handle, ARDOUR_TIME_SCALE),
      .time_speed = map->map(map->handle, LV2_TIME__speed),
  };
  lv2_atom_forge_init(&urids.atom, map);
  return urids;
}

// Sequences and objects are laid out alike: eight bytes, then items that are each eight bytes and
// an atom. Returns the atom of the item after `previous`, if it lies wholly inside the parent.
static const LV2_Atom* next_child(const LV2_Atom* parent, const LV2_Atom* previous)
{
  const uint8_t* body = (const uint8_t*)(parent + 1);
  const uint64_t end =
      previous ? (uint64_t)((const uint8_t*)(previous + 1) - body) + previous->size : 8;
  const uint64_t start = (end + 7) / 8 * 8 + 8;
  if (start + sizeof(LV2_Atom) > parent->size) {
    return NULL;
  }
  const LV2_Atom* child = (const LV2_Atom*)(body + start);
  return start + sizeof(LV2_Atom) + child->size <= parent->size ? child : NULL;
}

const LV2_Atom_Event* cq_next_event(const LV2_Atom_Sequence* sequence, const LV2_Atom_Event* event)
{
  const LV2_Atom* atom = next_child(&sequence->atom, event ? &event->body : NULL);
  return atom ? (const LV2_Atom_Event*)(atom - 1) : NULL;
}

static bool is_object(const cq_urids* urids, const LV2_Atom* atom, LV2_URID type)
{
  return lv2_atom_forge_is_object_type(&urids->atom, atom->type) &&
         atom->size >= sizeof(LV2_Atom_Object_Body) &&
         ((const LV2_Atom_Object*)atom)->body.otype == type;
}

static const LV2_Atom* property(const LV2_Atom* object, LV2_URID key)
{
  const LV2_Atom* value = next_child(object, NULL);
  while (value && ((const LV2_Atom_Property_Body*)(value - 1))->key != key) {
    value = next_child(object, value);
  }
  return value;
}

static bool holds(const LV2_Atom* atom, LV2_URID type, size_t size)
{
  return atom && atom->type == type && atom->size >= size;
}

// A property of any numeric type, or NAN.
static double number(const cq_urids* urids, const LV2_Atom* object, LV2_URID key)
{
  const LV2_Atom* atom = property(object, key);
  double value = NAN;
  if (holds(atom, urids->atom.Int, sizeof(int32_t))) {
    value = ((const LV2_Atom_Int*)atom)->body;
  } else if (holds(atom, urids->atom.Long, sizeof(int64_t))) {
    value = (double)((const LV2_Atom_Long*)atom)->body;
  } else if (holds(atom, urids->atom.Float, sizeof(float))) {
    value = ((const LV2_Atom_Float*)atom)->body;
  } else if (holds(atom, urids->atom.Double, sizeof(double))) {
    value = ((const LV2_Atom_Double*)atom)->body;
  }
  return fabs(value) <= largest_number ? value : NAN;
}

bool cq_read_position(const cq_urids* urids, const LV2_Atom* atom, cq_host_position* position)
{
  if (!is_object(urids, atom, urids->time_position)) {
    return false;
  }
  *position = (cq_host_position){
      .frame = number(urids, atom, urids->time_frame),
      .speed = number(urids, atom, urids->time_speed),
      .bar = number(urids, atom, urids->time_bar),
      .bar_beat = number(urids, atom, urids->time_bar_beat),
      .beats_per_bar = number(urids, atom, urids->time_beats_per_bar),
      .beat_unit = number(urids, atom, urids->time_beat_unit),
      .beats_per_minute = number(urids, atom, urids->time_beats_per_minute),
      .from_ardour = property(atom, urids->time_scale) != NULL,
  };
  return true;
}

// The property that a patch message is about, or 0.
static LV2_URID topic(const cq_urids* urids, const LV2_Atom* message)
{
  const LV2_Atom* key = property(message, urids->patch_property);
  return holds(key, urids->atom.URID, sizeof(LV2_URID)) ? ((const LV2_Atom_URID*)key)->body : 0;
}

bool cq_read_event(const cq_urids* urids, const LV2_Atom* atom, cq_event* event)
{
  const LV2_Atom* chord = cq_read_chunk(urids, atom, urids->cq_chord);
  if (chord && chord->size == sizeof(cq_chosen_chord)) {
    // A bool may only hold 0 or 1. The engine checks the other fields.
    const uint8_t* bytes = (const uint8_t*)(chord + 1);
    event->type = CQ_EVENT_CHOSEN_CHORD;
    memcpy(&event->chosen, bytes, sizeof(cq_chosen_chord));
    event->chosen.chord.implied = false;
    event->chosen.in_song = bytes[offsetof(cq_chosen_chord, in_song)] != 0;
    event->chosen.clears = bytes[offsetof(cq_chosen_chord, clears)] != 0;
    return true;
  }
  if (!is_object(urids, atom, urids->patch_set)) {
    return false;
  }
  const LV2_URID key = topic(urids, atom);
  const double delay = number(urids, atom, urids->patch_value);
  if (key == urids->cq_continue && !isnan(delay)) {
    *event = (cq_event){.type = CQ_EVENT_CONTINUE, .delay = llround(CQ_CLAMP(delay, 0, INT32_MAX))};
    return true;
  }
  const LV2_Atom* value = property(atom, urids->patch_value);
  if (!holds(value, urids->atom.String, 1)) {
    return false;
  }
  const char* text = (const char*)(value + 1);
  if (key == urids->cq_gesture) {
    event->type = CQ_EVENT_GESTURE;
    return cq_gesture_read(text, value->size, &event->gesture);
  }
  event->type = CQ_EVENT_COMMAND;
  return key == urids->cq_command &&
         cq_command_read(text, value->size, &event->command.id, &event->command.value);
}

bool cq_asks_for(const cq_urids* urids, const LV2_Atom* atom, LV2_URID key)
{
  return is_object(urids, atom, urids->patch_get) &&
         (!topic(urids, atom) || topic(urids, atom) == key);
}

const LV2_Atom* cq_read_chunk(const cq_urids* urids, const LV2_Atom* atom, LV2_URID type)
{
  const LV2_Atom* value = is_object(urids, atom, type) ? property(atom, urids->rdf_value) : NULL;
  return holds(value, urids->atom.Chunk, 0) ? value : NULL;
}

const LV2_Atom* cq_read_path(const cq_urids* urids, const LV2_Atom* atom, LV2_URID key)
{
  const bool sets = is_object(urids, atom, urids->patch_set) && topic(urids, atom) == key;
  const LV2_Atom* value = sets ? property(atom, urids->patch_value) : NULL;
  return holds(value, urids->atom.Path, 0) || holds(value, urids->atom.String, 0) ? value : NULL;
}

void cq_forge_message(LV2_Atom_Forge* forge, const cq_urids* urids, LV2_URID type,
                      LV2_URID parameter, LV2_URID value_type, const void* value, size_t size)
{
  LV2_Atom_Forge_Frame frame;
  lv2_atom_forge_object(forge, &frame, 0, type);
  if (parameter) {
    lv2_atom_forge_key(forge, urids->patch_property);
    lv2_atom_forge_urid(forge, parameter);
  }
  if (value_type) {
    lv2_atom_forge_key(forge, parameter ? urids->patch_value : urids->rdf_value);
    lv2_atom_forge_atom(forge, (uint32_t)size, value_type);
    lv2_atom_forge_write(forge, value, (uint32_t)size);
  }
  lv2_atom_forge_pop(forge, &frame);
}

void cq_atom_writer_begin(cq_atom_writer* writer, LV2_Atom_Sequence* sequence)
{
  // Some hosts count the sequence's own header in its capacity, so we do too.
  lv2_atom_forge_set_buffer(&writer->forge, (uint8_t*)sequence, sequence->atom.size);
  sequence->atom = (LV2_Atom){0, writer->forge.Sequence};
  lv2_atom_forge_sequence_head(&writer->forge, &writer->sequence, 0);
  writer->time = 0;
}

bool cq_write_event(cq_atom_writer* writer, size_t size)
{
  LV2_Atom_Forge* forge = &writer->forge;
  return forge->offset + sizeof(LV2_Atom_Event) + (size + 7) / 8 * 8 <= forge->size &&
         lv2_atom_forge_frame_time(forge, writer->time);
}
