// The user's own network: a file that a parameter names and the session keeps. One that cannot be
// played is logged and shown on the status port, and the shipped one plays. Its path is kept all
// the same, as the file may be back next time. Nothing here is for the audio thread.

#ifndef CQ_LV2_NETWORK_H
#define CQ_LV2_NETWORK_H

#include "consequent/partner.h"
#include "realtime/link.h"

#include <lv2/log/logger.h>
#include <lv2/state/state.h>

// Starts zeroed. The worker's mutex is held for each call but the first two.
typedef struct {
  LV2_Log_Logger logger;
  LV2_URID key;
  LV2_URID atom_path;
  LV2_URID atom_string;
  cq_boxed_path path; // Empty for the shipped network
  cq_status status;
  unsigned changes;
  int file; // Open while the reader has bytes left
  cq_net_reader reader;
} cq_network_choice;

void cq_network_init(cq_network_choice* choice, LV2_URID_Map* map, LV2_Log_Log* log);
void cq_network_destroy(cq_network_choice* choice);

// Loads a piece of what the audio thread was last asked for. False if there was nothing to do.
bool cq_network_follow(cq_network_choice* choice, cq_partner* partner, cq_link* link);

// Returns whether it could. The shipped network is saved as an empty string.
bool cq_network_save(const cq_network_choice* choice, LV2_State_Store_Function store,
                     LV2_State_Handle handle, const LV2_Feature* const* features);

// Version 0.1.0 left the key out for the shipped network. So with no key a `whole` state, which the
// plugin saved, goes back to the shipped network, and any other changes nothing.
void cq_network_restore(cq_network_choice* choice, cq_partner* partner, cq_link* link, bool whole,
                        LV2_State_Retrieve_Function retrieve, LV2_State_Handle handle,
                        const LV2_Feature* const* features);

#endif
