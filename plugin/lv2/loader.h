// Reads the files that the musician chooses, in short steps, and hands them to the partner: a
// factory style from the bundle, and a network of their own.
//
// A file that cannot be used is logged and shown on the status port. The path of such a network is
// kept all the same, as the file may be back next time. Nothing here is for the audio thread.

#ifndef CQ_LV2_LOADER_H
#define CQ_LV2_LOADER_H

#include "consequent/partner.h"
#include "realtime/ring.h"

#include <lv2/log/logger.h>

typedef struct {
  cq_partner* partner;
  LV2_Log_Logger logger;
  cq_long_text bundle;

  int style; // A value of the `style` port
  bool loads_style;
  cq_style_reader* style_reader;

  cq_long_text network; // Its path, which is empty for the shipped network
  cq_status network_status;
  int network_file; // Open while the reader has bytes left
  cq_net_reader network_reader;
} cq_loader;

// For a loader that is zeroed.
void cq_loader_init(cq_loader* loader, cq_partner* partner, const char* bundle,
                    LV2_Log_Logger logger);
void cq_loader_free(cq_loader* loader);

// Each begins to load. The loader must not be busy.
void cq_loader_choose_style(cq_loader* loader, int style);
void cq_loader_choose_network(cq_loader* loader, const cq_long_text* path);

// While it is busy, give the partner no events, and take steps.
bool cq_loader_is_busy(const cq_loader* loader);
void cq_loader_step(cq_loader* loader);

#endif
