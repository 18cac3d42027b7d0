#include "partner/opening.h"

#include <stdlib.h>

// A trial waits this long, so that none is made while a control or the playhead is still moving.
static const double settling_seconds = 0.0507;

// This long after the real roll, the cue that is then made has come into force.
static const double uncued_seconds = CQ_LEAD_SECONDS + 4 * CQ_MOMENT_SECONDS;

typedef struct {
  cq_live live;
  cq_hearing* hearing;
  cq_turns* turns;
  cq_cue cue;
} trial;

struct cq_opening {
  const cq_live* live;
  const cq_learning* learning;
  const cq_turns* turns;
  cq_composing* composing;
  cq_cue_sink sink;
  void* handle;
  double due_seconds;
  cq_roll roll; // As last told. Zeroed unless the song stands still
  bool offered; // The last cue had notes
  trial* trial;
};

cq_opening* cq_opening_new(const cq_learning* learning, const cq_turns* turns,
                           cq_composing* composing, cq_cue_sink sink, void* handle)
{
  cq_opening* opening = malloc(sizeof(cq_opening));
  if (opening) {
    *opening = (cq_opening){learning->live,         learning, turns, composing, sink, handle,
                            .due_seconds = INFINITY};
  }
  return opening;
}

static void end_trial(cq_opening* opening)
{
  cq_turns_free(opening->trial->turns);
  cq_hearing_free(opening->trial->hearing);
  free(opening->trial);
  opening->trial = NULL;
}

void cq_opening_free(cq_opening* opening)
{
  if (opening && opening->trial) {
    end_trial(opening);
  }
  free(opening);
}

double cq_opening_due_seconds(const cq_opening* opening)
{
  return opening->due_seconds;
}

void cq_opening_reconsider(cq_opening* opening)
{
  const cq_live* live = opening->live;
  const bool stands = opening->roll.change != CQ_TRANSPORT_UPDATE;
  const bool matters = stands && (opening->offered || cq_live_starts_with_roll(live));
  opening->due_seconds = matters ? live->now.seconds + settling_seconds : INFINITY;
}

void cq_opening_hear(cq_opening* opening, const cq_event* event)
{
  if (event->type == CQ_EVENT_STANDING) {
    opening->roll = event->roll;
  } else if (event->type == CQ_EVENT_TRANSPORT) {
    opening->roll = (cq_roll){0};
  }
  // Keys need no new trial, as one is made when their take ends.
  if (event->type != CQ_EVENT_KEY_DOWN && event->type != CQ_EVENT_KEY_UP) {
    cq_opening_reconsider(opening);
  }
}

// A cq_cue_sink. Keeps the notes that the cue made at the real roll will be too late for, and moves
// them to the song's time.
static void keep_first_notes(void* handle, const cq_cue* cue)
{
  trial* self = handle;
  const cq_live* live = &self->live;
  const cq_ticks uncued = cq_live_clock(live, live->last_event.seconds + uncued_seconds);
  cq_cue* first = &self->cue;
  first->start = cq_live_song(live, cue->start);
  first->end = cq_live_song(live, cue->end);
  first->yields_from = cue->yields_from == CQ_NEVER ? CQ_NEVER : 0;
  for (first->count = 0; first->count < cue->count && cue->notes[first->count].onset < uncued;
       ++first->count) {
    first->notes[first->count] = cue->notes[first->count];
    first->notes[first->count].onset = cq_live_song(live, cue->notes[first->count].onset);
  }
}

// Makes the copies, and tells them that the song rolls. False if memory runs out.
static bool begin_trial(cq_opening* opening)
{
  trial* self = opening->trial = calloc(1, sizeof(trial));
  if (!self) {
    return false;
  }
  cq_live* live = &self->live;
  *live = *opening->live;
  self->hearing = cq_hearing_new(NULL, NULL);
  self->turns = cq_turns_new(live, self->hearing, opening->composing, keep_first_notes, self);
  if (!self->hearing || !self->turns || cq_turns_copy(self->turns, opening->turns) != CQ_OK) {
    end_trial(opening);
    return false;
  }
  cq_hearing_copy(self->hearing, opening->learning->hearing);

  const cq_ticks song = opening->roll.song;
  cq_event roll = {.at = live->now, .type = CQ_EVENT_TRANSPORT, .transport = live->transport};
  roll.transport.change = opening->roll.change;
  roll.transport.song = song;
  roll.transport.bar_line =
      live->now.ticks - song + cq_floor_to(song, cq_metre_bar(roll.transport.metre));
  const cq_news news = cq_live_hear(live, &roll);
  cq_hearing_flush(self->hearing, live->now);
  cq_hearing_follow_clock(self->hearing, live, roll.transport.change);
  cq_turns_hear(self->turns, &roll, news);
  cq_live_advance(live, live->now.seconds + CQ_MOMENT_SECONDS);
  cq_turns_decide(self->turns);
  return true;
}

static void send(cq_opening* opening, cq_cue* cue)
{
  cue->made_seconds = opening->live->now.seconds;
  cue->awaits = opening->roll.change;
  if (cue->count || opening->offered) {
    opening->sink(opening->handle, cue);
  }
  opening->offered = cue->count > 0;
}

void cq_opening_begin(cq_opening* opening)
{
  const cq_live* live = opening->live;
  // A decision that is nearly due must not be held up by the trial.
  const double turn_seconds = cq_turns_schedule(opening->turns)->due_seconds;
  if (turn_seconds < live->now.seconds + CQ_LEAD_SECONDS) {
    opening->due_seconds = CQ_MAX(turn_seconds, live->now.seconds) + settling_seconds;
    return;
  }
  opening->due_seconds = INFINITY;
  // While a take is open, there is no knowing what will be learnt from it.
  const bool in_take = live->rules.held || !isinf(opening->learning->take_ends_seconds);
  const bool knowable = !in_take || cq_live_is_on(live, CQ_CONTROL_HOLD);
  if (knowable && cq_live_starts_with_roll(live)) {
    if (begin_trial(opening)) {
      return;
    }
    cq_composing_set_status(opening->composing, CQ_NO_MEMORY);
  }
  send(opening, &(cq_cue){0});
}

bool cq_opening_step(cq_opening* opening)
{
  if (!opening->trial) {
    return false;
  }
  if (!cq_performer_work(cq_turns_performer(opening->trial->turns))) {
    send(opening, &opening->trial->cue);
    end_trial(opening);
  }
  return true;
}
