#include "consequent/partner.h"
#include "partner/parts.h"

void cq_partner_adopt_network(cq_partner* partner, cq_net* net)
{
  cq_orchestra_adopt(&partner->muse.orchestra, net);
}
