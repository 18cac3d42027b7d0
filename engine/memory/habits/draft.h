// A phrase in the making: the tune so far, what it has been like, and the plan for its next bars.
// Learning fills a draft in from real music, and composing draws it; both ask the same questions.

#ifndef CQ_MEMORY_HABITS_DRAFT_H
#define CQ_MEMORY_HABITS_DRAFT_H

#include "memory/expectation/history.h"
#include "memory/habits/cells.h"

enum {
  CQ_MOST_PLAN_BARS = 9, // Eight, begun in mid-bar
  CQ_MOST_DRAFT_BARS = CQ_MOST_HEARD_BARS + 2 + CQ_MOST_PLAN_BARS,
  CQ_MOST_DRAFT_BEATS = CQ_MOST_HEARD_BEATS + (2 + CQ_MOST_PLAN_BARS) * UINT8_MAX,
  CQ_PLACES = 8, // Beats of the bar that are told apart
};

// What a bar does with an earlier one.
typedef enum {
  CQ_BAR_NEW,
  CQ_BAR_VARIES, // Its rhythm, on other pitches
  CQ_BAR_SEQUENCES,
  CQ_BAR_RESTATES, // Most of its notes
  CQ_BAR_REPEATS,  // All of them
  CQ_BAR_KINDS,
} cq_bar_kind;

typedef struct {
  cq_bar_kind kind;
  int source;    // The earlier bar, unless it is new
  int shift;     // Steps of the scale, in a sequence
  bool breathes; // An inner phrase ends in it
} cq_bar_plan;

typedef enum {
  CQ_CLOSE_NONE,
  CQ_CLOSE_HALF,
  CQ_CLOSE_FULL,
} cq_close;

typedef struct {
  int32_t start; // On the tune's timeline
  int32_t end;
  int first_bar;
  int last_bar;
  cq_close close;

  cq_bar_plan bars[CQ_MOST_PLAN_BARS];
  int close_beat; // Counted from the tune's start
  int close_pitch;
} cq_form;

// A bar that was heard.
typedef struct {
  int first; // Tone
  int count;
  uint64_t rhythm; // Hashes
  uint64_t shape;
  uint64_t notes;
  int highest;
  int rest_on; // The tone on which a phrase ends, or else its last; -1 if it is empty
  bool breathes;
  bool own;
  int same_rhythm; // How many bars are like it, itself among them
  int same_notes;
} cq_bar;

// What the tune has been like so far. If anyone has played, only the player's tones count towards
// its register and pace, so that our own phrases cannot drift away.
typedef struct {
  int count; // Tones before the plan's start
  int bar_count;
  int opening; // The first bar that is more than a pickup
  int32_t pickup;
  cq_bar bars[CQ_MOST_DRAFT_BARS];
  float restated; // The share of bars that have the notes of another

  int lowest;
  int highest;
  int centre;
  int32_t usual_gap;
  float pace;      // Onsets a beat
  float repeating; // The share of notes that have the pitch of the one before
  bool all_own;    // Nobody has played, so our own tones count
  int played;
  int pitches[CQ_PITCHES];
  int classes[12];
  int rests_on[CQ_PITCHES]; // Phrase ends

  int beat_count;
  int cells[CQ_MOST_CELLS];
  int cells_at[CQ_PLACES][CQ_MOST_CELLS];
  int beats_at[CQ_PLACES];
  uint16_t cell_pairs[CQ_MOST_CELLS][CQ_MOST_CELLS];
} cq_past;

typedef struct {
  cq_tune tune;
  cq_key key;
  uint8_t steps[CQ_PITCHES]; // cq_key_step, looked up
  cq_cells cells;
  uint8_t rhythm[CQ_MOST_DRAFT_BEATS]; // A cell for each beat
  cq_past past;
  cq_form form;

  // A bit for each pitch class and each cell that is not worth asking about. None to begin with.
  uint16_t barred_classes;
  uint64_t barred_cells;

  bool on_the_beat; // The composer's own: the player has avoided syncopation, so it should too
} cq_draft;

// Sums up the tune before `start`, and begins a plan from there to `end`. With nothing before it,
// the tune lies around the pitch `centre`.
void cq_draft_begin(cq_draft* draft, cq_key key, int centre, int32_t start, int32_t end);

// Whether a phrase ends on a tone, by perception or by its length.
bool cq_draft_breathes(const cq_draft* draft, int tone, int count);

// Whether a tone of the past counts as evidence. Our own tones do not if anyone has played, because
// we would then only learn from ourselves.
static inline bool cq_draft_goes_by(const cq_draft* draft, int tone)
{
  return draft->past.all_own || !draft->tune.tones[tone].own;
}

// The plan of a bar. One outside the plan is new.
static inline const cq_bar_plan* cq_draft_plan(const cq_draft* draft, int bar)
{
  static const cq_bar_plan unplanned = {0};
  const cq_form* form = &draft->form;
  return bar < form->first_bar || bar > form->last_bar ? &unplanned
                                                       : &form->bars[bar - form->first_bar];
}

// The tone that sounds in a bar's source at the place of `at`, or -1.
int cq_draft_source(const cq_draft* draft, const cq_bar_plan* plan, int bar, int32_t at);

// What expectation may know of a tone before its pitch.
cq_situation cq_draft_situation(const cq_draft* draft, int tone, cq_tonality tonality);

// A pitch moved by steps of the scale.
int cq_draft_shift(const cq_draft* draft, int pitch, int steps);

static inline int cq_draft_degree(const cq_draft* draft, int pitch)
{
  return (pitch + 12 - draft->key.tonic) % 12;
}

#endif
