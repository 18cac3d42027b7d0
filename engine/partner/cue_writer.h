// Writes notes out as a cue on the clock, and sends it once any harmony for it is ready.

#ifndef CQ_PARTNER_CUE_WRITER_H
#define CQ_PARTNER_CUE_WRITER_H

#include "consequent/partner.h"
#include "counterpoint/chorale.h"
#include "counterpoint/chord_model.h"
#include "partner/turn.h"

typedef struct {
  const cq_live* live;
  cq_cue_sink sink;
  void* handle;

  cq_cue cue;
  cq_turn turn; // That the cue is for
  cq_ticks from;
  cq_harmoniser* harmoniser; // The cue waits for it
  cq_parts harmony;          // Of the last cue that had notes
  uint64_t harmonised;       // The id of that cue's turn
} cq_cue_writer;

// For a writer that is zeroed.
void cq_cue_writer_init(cq_cue_writer* writer, const cq_live* live, cq_cue_sink sink, void* handle);
void cq_cue_writer_free(cq_cue_writer* writer);

// Makes its cues the band's, with this forecast. A note's `voice` is then its cq_band_part.
void cq_cue_writer_expect(cq_cue_writer* writer, const cq_chord_forecast* forecast);

// Its cues will tell the audio thread how to voice Counter-melody and Three parts.
void cq_cue_writer_set_voice_costs(cq_cue_writer* writer, const cq_voicing_tables* counts,
                                   cq_key key);

// Cues a phrase from some time on, in place of all that was cued from then. With no phrase it cues
// silence. It takes the harmoniser over, which may be NULL.
void cq_cue_writer_send(cq_cue_writer* writer, const cq_turn* turn, const cq_phrase* phrase,
                        cq_ticks from, cq_harmoniser* harmoniser);

// Takes one short step of the harmony. False if no cue was waiting for one.
bool cq_cue_writer_step(cq_cue_writer* writer);

#endif
