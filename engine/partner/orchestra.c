#include "partner/orchestra.h"

#include "production/accompaniment/ensemble.h"

#include <stdlib.h>

void cq_orchestra_free(cq_orchestra* orchestra)
{
  if (orchestra->ensemble) {
    cq_arranger_free(&orchestra->ensemble->arranger);
  }
  free(orchestra->ensemble);
  cq_net_free(orchestra->shipped.net);
  cq_net_free(orchestra->net);
}

void cq_orchestra_adopt(cq_orchestra* orchestra, cq_net* net)
{
  cq_net_free(orchestra->net);
  orchestra->net = net;
}

static bool is_wanted(const cq_stage* stage)
{
  return cq_stage_choice(stage, CQ_CONTROL_TEXTURE) == CQ_TEXTURE_ENSEMBLE;
}

bool cq_orchestra_is_loading(const cq_orchestra* orchestra, const cq_stage* stage)
{
  return !orchestra->net && orchestra->shipped.status == CQ_OK && is_wanted(stage);
}

void cq_orchestra_go_on_loading(cq_orchestra* orchestra)
{
  cq_net_reader* reader = &orchestra->shipped;
  if (!cq_net_read_shipped_piece(reader)) {
    orchestra->net = reader->net;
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

void cq_orchestra_capture(cq_orchestra* orchestra, size_t which, const cq_heard* context,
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
      orchestra->captured[which].notes[kept++] = context[i];
    }
  }
  orchestra->captured[which].count = kept;
}

cq_ensemble* cq_orchestra_ready(cq_orchestra* orchestra, const cq_stage* stage)
{
  orchestra->status = CQ_OK;
  if (!is_wanted(stage)) {
    return NULL;
  }
  // A network that could not be loaded is tried again for the next request.
  orchestra->shipped.status = CQ_OK;
  orchestra->ensemble = orchestra->ensemble ? orchestra->ensemble : calloc(1, sizeof(cq_ensemble));
  if (!orchestra->net || !orchestra->ensemble) {
    orchestra->status = CQ_NO_MEMORY;
    return NULL;
  }
  cq_ensemble* ensemble = orchestra->ensemble;
  ensemble->net = orchestra->net;
  ensemble->band = (cq_band)cq_stage_choice(stage, CQ_CONTROL_INSTRUMENTS);
  ensemble->leads = cq_stage_is_on(stage, CQ_CONTROL_MELODY_LEADS);
  ensemble->variation = stage->controls[CQ_CONTROL_VARIATION];
  ensemble->morph = stage->controls[CQ_CONTROL_MORPH];
  ensemble->arranged = 0;
  for (size_t i = 0; i < 2; ++i) {
    ensemble->captured[i] = (cq_passage){
        orchestra->captured[i].notes,
        cq_stage_is_on(stage, CQ_CONTROL_USE_CAPTURES) ? orchestra->captured[i].count : 0};
  }
  return ensemble;
}
