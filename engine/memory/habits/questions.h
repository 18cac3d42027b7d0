// The decisions that make a phrase, in the order that they are taken: its form, its rhythm, its
// pitches. Each function lists the options of one decision, with their traits, and looks only at
// what was decided before it. There is always an option.

#ifndef CQ_MEMORY_HABITS_QUESTIONS_H
#define CQ_MEMORY_HABITS_QUESTIONS_H

#include "memory/habits/choice.h"

// The last note's pitch, if the phrase closes.
void cq_ask_close_pitch(const cq_draft* draft, const cq_traits* traits, cq_choice* choice);

// For each bar in turn: which earlier bar it takes up, and how; for a sequence, by how many steps;
// and whether an inner phrase ends in it.
void cq_ask_source(const cq_draft* draft, const cq_traits* traits, int bar, cq_choice* choice);
void cq_ask_shift(const cq_draft* draft, const cq_traits* traits, int bar, cq_choice* choice);
void cq_ask_breath(const cq_draft* draft, const cq_traits* traits, int bar, cq_choice* choice);

// What a value of cq_ask_source stands for.
static inline cq_bar_plan cq_source_plan(int value)
{
  return (cq_bar_plan){.kind = (cq_bar_kind)(value % CQ_BAR_KINDS), .source = value / CQ_BAR_KINDS};
}

// The last note's beat, if the phrase closes.
void cq_ask_close_beat(const cq_draft* draft, const cq_traits* traits, cq_choice* choice);

// The cell of each beat up to the close.
void cq_ask_cell(const cq_draft* draft, const cq_traits* traits, int beat, cq_choice* choice);

// How long the closing note lasts, in divisions of the beat (cq_hold_unit).
void cq_ask_hold(const cq_draft* draft, const cq_traits* traits, cq_choice* choice);

// The pitch of each tone, given expectation's odds. The tune ends with the plan's last tone.
void cq_ask_pitch(const cq_draft* draft, const cq_traits* traits, int tone,
                  const float expected[CQ_PITCHES], cq_choice* choice);

static inline int32_t cq_hold_unit(const cq_tune* tune)
{
  return tune->beat / (cq_metre_is_compound(tune->metre) ? 3 : 2);
}

static inline int cq_beat_type(const cq_tune* tune)
{
  if (cq_metre_is_compound(tune->metre)) {
    return 2;
  }
  return tune->beat < CQ_QUARTER ? 0 : tune->beat == CQ_QUARTER ? 1 : 3;
}

#endif
