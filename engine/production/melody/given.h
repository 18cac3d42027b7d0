// The part of the tune that is settled before any draft is drawn: the bars that it takes up, a
// quotation, or what a revision keeps.
#ifndef CQ_PRODUCTION_MELODY_GIVEN_H
#define CQ_PRODUCTION_MELODY_GIVEN_H

#include "production/melody/task.h"

typedef enum {
  CQ_PITCH_FREE,
  CQ_PITCH_WANTED, // It moves no further than the chord and the steering need
  CQ_PITCH_FIXED,
} cq_pitch_binding;

typedef struct {
  int32_t at;
  uint8_t pitch;
  uint8_t binding;       // A cq_pitch_binding
  const cq_heard* model; // The note that it descends from, or NULL
  cq_figure among;       // The notes that it lies among
} cq_given_tone;

typedef struct {
  int count;
  cq_given_tone tones[CQ_MOST_NEW_TONES];
  int quoted;                   // So many first tones are a quotation
  int free_beat;                // The rhythm is given before this beat,
  bool bars[CQ_MOST_PLAN_BARS]; // and in these bars of the plan
  int stop_beat;                // up to this one
  bool reordered;               // Any later tones give their pitches, in order, to a new rhythm
  int pitches;                  // How many are not free
} cq_given;

// A `loose` one has no quotation and keeps no pitches of old bars, so that alternatives can differ.
void cq_find_given(cq_given* given, const cq_melody_task* task, bool loose);

bool cq_is_given(const cq_given* given, const cq_draft* draft, int beat);

// The plan for a bar of the sheet whose rhythm is given. It restates or varies the bar that had
// that rhythm, so that new pitches still recall the old.
cq_bar_plan cq_plan_given_bar(const cq_melody_task* task, int index);

// A term against the old pitch of a tone, in a bar whose pitches must be other than they were.
void cq_depart_from_given(const cq_given* given, const cq_melody_task* task, int tone,
                          cq_choice* choice);

// Terms for a revision. With a new rhythm, for the cells that leave room for just the pitches that
// are left; and against a draft that is the original again, or has lost or gained notes.
void cq_revise_cell(const cq_given* given, const cq_draft* draft, int beat, cq_choice* choice);
float cq_revise_draft(const cq_given* given, const cq_draft* draft);

#endif
