// Expectation  as the search's critic: it follows a draft tone by tone, gives
// the odds of each pitch, and tells how surprising the whole was.

#ifndef CQ_PRODUCTION_MELODY_CRITIC_H
#define CQ_PRODUCTION_MELODY_CRITIC_H

#include "memory/expectation/expectation.h"
#include "production/melody/task.h"

typedef struct {
  const cq_melody_task* task;
  cq_expecting layers;
  cq_tonality tonality;
  cq_history past;
  cq_history line;
  float odds[CQ_PITCHES];         // For the tone that is being drawn
  float typicalities[CQ_PITCHES]; // Nats by which the layers make each likelier than it is without
                                  // them
  float style_share;
  float typicality; // Summed over the draft, times the style_share
  float bits;       // Of the draft so far
  float outliers;   // Bits beyond what any note of the style should take
  int tones;
  bool expected; // `odds` is of the next tone. One that was given is only heard
} cq_critic;

// Hears the draft's past. With a `style_share` above 0 it also favours what is typical of the
// layers.
void cq_critic_start(cq_critic* critic, const cq_melody_task* task);

// Goes back to the end of the past, for another draft.
void cq_critic_rewind(cq_critic* critic);

// For each new tone in turn: expects it, favours the options that are typical of a style, and hears
// it.
void cq_critic_expect(cq_critic* critic, const cq_draft* draft, int tone);
void cq_critic_advise(const cq_critic* critic, int tone, cq_choice* choice);
void cq_critic_hear(cq_critic* critic, const cq_draft* draft, int tone);

// The score of the draft that it has heard. `surprise` is the control, from -1 to 1.
float cq_critic_verdict(const cq_critic* critic, float surprise);

#endif
