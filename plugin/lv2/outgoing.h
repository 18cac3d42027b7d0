// Writes the messages that the window and the command send to the plugin.

#ifndef CQ_LV2_OUTGOING_H
#define CQ_LV2_OUTGOING_H

#include "lv2/audio/messages.h"

#include <lv2/atom/forge.h>

// With a `parameter` it is a patch message, and otherwise one of those in view_messages.h. With no
// `value_type` it has no value.
static inline void cq_forge_message(LV2_Atom_Forge* forge, const cq_urids* urids, LV2_URID type,
                                    LV2_URID parameter, LV2_URID value_type, const void* value,
                                    size_t size)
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

#endif
