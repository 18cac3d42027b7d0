#include "engine/ensemble.h"

#include "engine/ensemble/arranger.h"
#include "engine/partner/parts.h"

const char* cq_ensemble_read(const uint8_t* data, size_t size, cq_net** net)
{
  const cq_status status = cq_net_read(data, size, net);
  const char* fault = status == CQ_OK ? cq_arranger_objection(*net) : cq_net_file_fault(status);
  if (fault) {
    cq_net_free(*net);
    *net = NULL;
  }
  return fault;
}

void cq_partner_adopt_network(cq_partner* partner, cq_net* net)
{
  cq_orchestra_adopt(&partner->muse.orchestra, net);
}
