#include "partner/ensemble_setup.h"

void cq_ensemble_setup_free(cq_ensemble_setup* setup)
{
  cq_arranger_free(setup->ensemble.arranger);
  cq_net_free(setup->shipped.net);
  cq_net_free(setup->net);
}

void cq_ensemble_setup_adopt(cq_ensemble_setup* setup, cq_net* net)
{
  cq_net_free(setup->net);
  setup->net = net;
}

static bool is_wanted(const cq_live* live)
{
  return cq_live_choice(live, CQ_CONTROL_TEXTURE) == CQ_TEXTURE_ENSEMBLE;
}

bool cq_ensemble_setup_is_loading(const cq_ensemble_setup* setup, const cq_live* live)
{
  return !setup->net && setup->shipped.status == CQ_OK && is_wanted(live);
}

void cq_ensemble_setup_go_on_loading(cq_ensemble_setup* setup)
{
  cq_net_reader* reader = &setup->shipped;
  if (!cq_net_read_shipped_piece(reader)) {
    setup->net = reader->net;
    *reader = (cq_net_reader){.status = reader->status};
  }
}

// The end of the notes that are no drums and start before a time.
static size_t pitched_before(const cq_heard* context, size_t count, cq_ticks time)
{
  while (count &&
         (context[count - 1].note.onset >= time || cq_note_is_drum(&context[count - 1].note))) {
    --count;
  }
  return count;
}

void cq_ensemble_setup_capture(cq_ensemble_setup* setup, size_t which, const cq_heard* context,
                               size_t count)
{
  size_t end = pitched_before(context, count, INT64_MAX);
  if (!end) {
    return;
  }
  const cq_note* last = &context[end - 1].note;
  const size_t earlier = pitched_before(context, end, last->onset - last->in_bar);
  end = earlier && 2 * (last->in_bar + last->length) <= cq_metre_bar(last->metre) ? earlier : end;
  last = &context[end - 1].note;
  size_t kept = 0;
  for (size_t i = 0; i < end && kept < CQ_MOST_CAPTURED; ++i) {
    if (context[i].note.onset >= last->onset - last->in_bar && !cq_note_is_drum(&context[i].note)) {
      setup->captured[which].notes[kept++] = context[i];
    }
  }
  setup->captured[which].count = kept;
}

cq_ensemble* cq_ensemble_setup_ready(cq_ensemble_setup* setup, const cq_live* live)
{
  setup->status = CQ_OK;
  if (!is_wanted(live)) {
    return NULL;
  }
  // A network that could not be loaded is tried again for the next request.
  setup->shipped.status = CQ_OK;
  if (!setup->net) {
    setup->status = CQ_NO_MEMORY;
    return NULL;
  }
  cq_ensemble* ensemble = &setup->ensemble;
  ensemble->net = setup->net;
  ensemble->band = (cq_band)cq_live_choice(live, CQ_CONTROL_INSTRUMENTS);
  ensemble->leads = cq_live_is_on(live, CQ_CONTROL_MELODY_LEADS);
  ensemble->variation = live->rules.controls[CQ_CONTROL_VARIATION];
  ensemble->morph = live->rules.controls[CQ_CONTROL_MORPH];
  for (size_t i = 0; i < 2; ++i) {
    ensemble->captured[i] =
        (cq_passage){setup->captured[i].notes,
                     cq_live_is_on(live, CQ_CONTROL_USE_CAPTURES) ? setup->captured[i].count : 0};
  }
  return ensemble;
}
