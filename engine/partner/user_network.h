// A user's own network for the Ensemble texture.

#ifndef CQ_PARTNER_USER_NETWORK_H
#define CQ_PARTNER_USER_NETWORK_H

#include "consequent/partner.h"
#include "ensemble/network_file.h"

// No file that the ensemble can play is larger.
enum {
  CQ_LARGEST_NETWORK_FILE = 16 << 20
};

// For a file that has been read: NULL, or why it cannot be played.
const char* cq_ensemble_fault(const cq_net_reader* reader);

// Takes a network over, or with NULL goes back to the shipped one. It plays from the next phrase.
void cq_partner_adopt_network(cq_partner* partner, cq_net* net);

#endif
