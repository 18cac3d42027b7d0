// Which controls have no effect as the others stand.

#include "ui/panels/port_widgets.h"

static const char* unless(bool works, const char* reason)
{
  return works ? NULL : reason;
}

const char* cq_port_idle_reason(const cq_connection* plugin, cq_port port)
{
  const bool accompanies = plugin->values[CQ_PORT_MODE] == CQ_MODE_ACCOMPANY;
  const char* no_phrases =
      unless(!accompanies, "No effect now: Accompany mode plays no phrases of its own.");
  const char* no_ensemble = no_phrases
                                ? no_phrases
                                : unless(plugin->values[CQ_PORT_TEXTURE] == CQ_ENSEMBLE_TEXTURE,
                                         "No effect now: Texture is not Ensemble.");
  switch (port) {
  case CQ_PORT_BLEND:
    return unless(cq_connection_is_on(plugin, CQ_PORT_STYLE), "No effect now: no style is chosen.");
  case CQ_PORT_SCALE:
    return unless(cq_connection_is_on(plugin, CQ_PORT_KEY), "No effect now: Key is As heard.");
  case CQ_PORT_PAUSE:
    return unless(plugin->values[CQ_PORT_MODE] == CQ_MODE_ANSWER,
                  "No effect now: only Answer mode waits for a pause.");
  case CQ_PORT_LEARN_OWN:
  case CQ_PORT_KEEP:
  case CQ_PORT_REJECT:
    return unless(cq_connection_is_on(plugin, CQ_PORT_LEARN), "No effect now: Learn is off.");
  case CQ_PORT_ACCOMPANIMENT:
  case CQ_PORT_SEPARATE_CHANNELS:
    return unless(accompanies || cq_connection_is_on(plugin, CQ_PORT_HARMONISE),
                  "No effect now: it needs Accompany mode, or Harmonise.");
  case CQ_PORT_BARS:
  case CQ_PORT_TEXTURE:
  case CQ_PORT_CHANGES:
  case CQ_PORT_HARMONISE:
  case CQ_PORT_RITARD:
  case CQ_PORT_SURPRISE:
  case CQ_PORT_FIDELITY:
  case CQ_PORT_DEVELOPMENT:
  case CQ_PORT_PITCH_LINK:
  case CQ_PORT_RHYTHM_LINK:
    return no_phrases;
  case CQ_PORT_INSTRUMENTS:
  case CQ_PORT_MELODY_LEADS:
  case CQ_PORT_VARIATION:
  case CQ_PORT_USE_CAPTURES:
    return no_ensemble;
  case CQ_PORT_MORPH:
    return no_ensemble ? no_ensemble
                       : unless(cq_connection_is_on(plugin, CQ_PORT_USE_CAPTURES),
                                "No effect now: Use captures is off.");
  default:
    return NULL;
  }
}
