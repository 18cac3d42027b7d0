#include "partner/user_network.h"

#include "ensemble/arranger.h"
#include "partner/parts.h"

const char* cq_ensemble_fault(const cq_net_reader* reader)
{
  return reader->status == CQ_OK ? cq_arranger_objection(reader->net)
                                 : cq_net_file_fault(reader->status);
}

void cq_partner_adopt_network(cq_partner* partner, cq_net* net)
{
  cq_orchestra_adopt(&partner->muse.orchestra, net);
}
