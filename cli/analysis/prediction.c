#include "analysis/prediction.h"

#include "consequent/base.h"

#include <stdlib.h>

// Written music lies on 64th notes or on triplets of 32nds, and stays there. Played music goes to
// the nearest 16th or triplet eighth.
static cq_ticks snap(cq_ticks ticks)
{
  if (ticks % (CQ_QUARTER / 16) == 0 || ticks % (CQ_QUARTER / 12) == 0) {
    return ticks;
  }
  const cq_ticks even = cq_floor_to(ticks + CQ_QUARTER / 8, CQ_QUARTER / 4);
  const cq_ticks triplet = cq_floor_to(ticks + CQ_QUARTER / 6, CQ_QUARTER / 3);
  return 2 * llabs(triplet - ticks) < llabs(even - ticks) ? triplet : even;
}

cq_status cq_predict_note(cq_predictor* predictor, const cq_midi_file* file, size_t index,
                          float probabilities[CQ_PITCHES])
{
  if (!index) {
    cq_predictor_restart(predictor);
  }
  const cq_midi_note* played = &file->notes[index];
  const cq_midi_timing* timing = cq_midi_file_timing(file, played->onset);
  const cq_ticks from_bar_line = snap(played->onset - timing->bar_line);
  cq_note note = {.onset = timing->bar_line + from_bar_line,
                  .length = (int32_t)CQ_MIN(played->length, CQ_LONGEST_NOTE),
                  .in_bar = (int32_t)(from_bar_line % cq_metre_bar(timing->metre)),
                  .tempo = (float)timing->tempo,
                  .metre = timing->metre,
                  .pitch = played->pitch,
                  .velocity = played->velocity};
  cq_note_set_gm_channel(&note, played->channel);
  cq_predictor_expect(predictor, note.onset, note.in_bar, note.metre, probabilities);
  return cq_predictor_hear(predictor, &note);
}
