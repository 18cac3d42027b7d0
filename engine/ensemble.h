// A user's own network for the Ensemble texture.

#ifndef CQ_ENSEMBLE_H
#define CQ_ENSEMBLE_H

#include "engine/ensemble/network.h"
#include "engine/partner.h"

// No file that the ensemble can play is larger.
enum {
  CQ_LARGEST_NETWORK_FILE = 16 << 20
};

// Reads any bytes. Returns NULL, or why they cannot be played, and then `net` is NULL.
const char* cq_ensemble_read(const uint8_t* data, size_t size, cq_net** net);

// Takes a network over, or with NULL goes back to the shipped one. It plays from the next phrase.
void cq_partner_adopt_network(cq_partner* partner, cq_net* net);

#endif
