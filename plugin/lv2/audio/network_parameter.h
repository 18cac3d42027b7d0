// The audio thread's side of the network parameter: it passes a path on to the worker, and answers
// a patch:Get, a patch:Set and a restore with a patch:Set.

#ifndef CQ_LV2_AUDIO_NETWORK_PARAMETER_H
#define CQ_LV2_AUDIO_NETWORK_PARAMETER_H

#include "lv2/audio/writer.h"
#include "realtime/link.h"

// Starts zeroed.
typedef struct {
  cq_boxed_path path;
  bool untold;  // To the worker
  bool unshown; // To the host
} cq_network_parameter;

// Takes any message, and ignores those about other things.
void cq_network_parameter_hear(cq_network_parameter* parameter, const cq_urids* urids,
                               const LV2_Atom* atom);

// Once in each block. Returns whether the worker now has something to load.
bool cq_network_parameter_serve(cq_network_parameter* parameter, cq_link* link,
                                cq_atom_writer* writer);

#endif
