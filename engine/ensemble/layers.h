// The network's parts, as operations on a tape: the encoders (section 4.2.3), the variational
// autoencoder (4.2.4), the RNN and BALSTM decoders (4.2.5) and the chained heads (4.2.6).
// Each works on a batch, with one row for each bar or event.

#ifndef CQ_ENSEMBLE_LAYERS_H
#define CQ_ENSEMBLE_LAYERS_H

#include "ensemble/bars.h"
#include "ensemble/network.h"
#include "ensemble/tape.h"

// A logit that is never chosen.
#define CQ_NET_MASKED (-1e9F)

// Packs runs, and sets `order` to their indices, longest first. An empty run takes one step.
cq_packing cq_net_pack(cq_tape* tape, const cq_net_run* runs, size_t count, size_t* order);

// The summaries of some bars, by `net->encoder` or `net->context`. An empty run is START.
cq_matrix cq_net_encode(cq_tape* tape, const cq_net* net, const cq_net_stack directions[2],
                        const cq_net_run* runs, size_t count);

// A bar's events as a network reads them, transposed and copied to the tape.
cq_net_run cq_net_reading(cq_tape* tape, const cq_net* net, const cq_net_bars* bars, size_t index,
                          int semitones);

// The summary of what comes before a bar.
cq_matrix cq_net_context_of(cq_tape* tape, const cq_net* net, const cq_net_bars* bars,
                            size_t index);

// Rows of z from the prior, and the likeliest z for a bar in a context.
cq_matrix cq_net_prior(cq_tape* tape, const cq_net* net, size_t count);
cq_matrix cq_net_mean_of(cq_tape* tape, const cq_net* net, const cq_net_bars* bars, size_t index,
                         cq_matrix context);

// Each row has the means of z, and then the logarithms of its variances.
cq_matrix cq_net_posterior(cq_tape* tape, const cq_net* net, cq_matrix bars, cq_matrix contexts);

typedef struct {
  cq_matrix standing; // What z and the context add to the gates at every step
  cq_recurrent_state states[CQ_NET_MOST_LAYERS];
} cq_net_decoder;

cq_net_decoder cq_net_start(cq_tape* tape, const cq_net* net, cq_matrix z, cq_matrix contexts);

// The decoder's output for each packed row, from the place before that row's event. `states` gets
// every layer's state after each row.
cq_matrix cq_net_decode(cq_tape* tape, const cq_net* net, const cq_net_decoder* decoder,
                        cq_packing packing, const cq_net_place* places, cq_recurrent_state* states);

// A head's logits, given the earlier heads' choices in `events`. But for the first head, the places
// have waited for the offsets.
cq_matrix cq_net_logits(cq_tape* tape, const cq_net* net, cq_net_head head, cq_matrix decoded,
                        const cq_net_event* events, const cq_net_place* places);

#endif
