// Which controls have no effect as the others stand.

#ifndef CQ_UI_PANELS_PORT_USE_H
#define CQ_UI_PANELS_PORT_USE_H

#include "ui/connection.h"

// Why a control has none, or NULL if it has.
const char* cq_port_idle_reason(const cq_connection* plugin, cq_port port);

#endif
