// The URIs that hosts, sessions and presets know Consequent by. They never change.

#ifndef CQ_LV2_NAMES_H
#define CQ_LV2_NAMES_H

#define CQ_PLUGIN_URI "urn:consequent:plugin"

// State keys. Each holds a journal as an atom:Chunk.
#define CQ_MEMORY_URI CQ_PLUGIN_URI "#memory"
#define CQ_OWN_STYLE_URI CQ_PLUGIN_URI "#ownStyle"

// A state key: the takes that presets replaced, with the way back to them, as an atom:Chunk.
#define CQ_SET_ASIDE_URI CQ_PLUGIN_URI "#setAside"

// After a state key, and before a number from 1: the key of a journal that could not be read.
#define CQ_REFUSED_SUFFIX "Refused"

// A patch:Set of this property is a CQ_EVENT_CONTINUE. Its value is the delay in ticks.
#define CQ_CONTINUE_URI CQ_PLUGIN_URI "#continue"

// Parameters, each an atom:String as in plugin/realtime/words.h. The gesture is a state key too.
#define CQ_COMMAND_URI CQ_PLUGIN_URI "#command"
#define CQ_CHOSEN_CHORDS_URI CQ_PLUGIN_URI "#chosenChords"
#define CQ_GESTURE_URI CQ_PLUGIN_URI "#gesture"

// A parameter and a state key: the atom:Path of the user's network, or an empty one for ours.
#define CQ_NETWORK_URI CQ_PLUGIN_URI "#network"

#endif
