#include "partner/opening.h"

#include "consequent/base.h"
#include "partner/moves.h"

#include <stdlib.h>

// A control that is being turned, or a playhead that is being dragged, has come to rest by then.
static const double settling_seconds = 0.0507;

// The cue that is made at the real roll counts by this long after it.
static const double uncued_seconds = CQ_LEAD_SECONDS + 4 * CQ_MOMENT_SECONDS;

struct cq_understudy {
  cq_stage stage;
  cq_turns turns;
  cq_ear* ear;
  uint64_t draws; // The muse's own, to be given back
  cq_cue cue;
};

void cq_opening_free(cq_opening* opening)
{
  if (opening->understudy) {
    cq_performer_free(&opening->understudy->turns.performer);
    cq_ear_free(opening->understudy->ear);
    free(opening->understudy);
    opening->understudy = NULL;
  }
}

void cq_opening_reconsider(cq_opening* opening, const cq_stage* stage)
{
  const bool stands = opening->roll.change != CQ_TRANSPORT_UPDATE;
  const bool matters = stands && (opening->offered || cq_stage_starts_with_roll(stage));
  opening->due_seconds = matters ? stage->now.seconds + settling_seconds : INFINITY;
}

void cq_opening_hear(cq_opening* opening, const cq_stage* stage, const cq_event* event)
{
  if (event->type == CQ_EVENT_STANDING) {
    opening->roll = event->roll;
  } else if (event->type == CQ_EVENT_TRANSPORT) {
    opening->roll = (cq_roll){0};
  }
  // The end of their take speaks for the keys.
  if (event->type != CQ_EVENT_KEY_DOWN && event->type != CQ_EVENT_KEY_UP) {
    cq_opening_reconsider(opening, stage);
  }
}

static void learn_nothing(void* handle, const cq_played* played)
{
  (void)handle;
  (void)played;
}

// A cq_cue_sink. Keeps the notes that nothing else can bring, and moves them to the song's time.
static void keep_first_notes(void* handle, const cq_cue* cue)
{
  cq_understudy* self = handle;
  const cq_stage* stage = &self->stage;
  const cq_ticks uncued = cq_stage_clock(stage, stage->last_event.seconds + uncued_seconds);
  cq_cue* first = &self->cue;
  first->start = cq_stage_song(stage, cue->start);
  first->end = cq_stage_song(stage, cue->end);
  first->yields_from = cue->yields_from == CQ_NEVER ? CQ_NEVER : 0;
  for (first->count = 0; first->count < cue->count && cue->notes[first->count].onset < uncued;
       ++first->count) {
    first->notes[first->count] = cue->notes[first->count];
    first->notes[first->count].onset = cq_stage_song(stage, cue->notes[first->count].onset);
  }
}

// Makes the copy, and tells it that the song rolls. The muse serves it until cq_opening_step ends.
static bool understudy(cq_opening* opening, const cq_turns* turns)
{
  cq_understudy* self = opening->understudy = calloc(1, sizeof(cq_understudy));
  if (!self) {
    return false;
  }
  cq_performer* performer = &self->turns.performer;
  self->turns = *turns;
  self->ear = cq_ear_new(learn_nothing, NULL);
  if (cq_performer_copy(performer, &turns->performer) != CQ_OK || !self->ear) {
    cq_opening_free(opening);
    return false;
  }
  cq_stage* stage = &self->stage;
  cq_muse* muse = performer->muse;
  *stage = *performer->stage;
  cq_ear_copy(self->ear, performer->ear);
  self->draws = muse->draws;
  muse->stage = performer->stage = stage;
  muse->ear = performer->ear = self->ear;
  performer->sink = keep_first_notes;
  performer->handle = self;

  const cq_ticks song = opening->roll.song;
  cq_transport transport = stage->transport;
  transport.change = opening->roll.change;
  transport.song = song;
  transport.bar_line = stage->now.ticks - song + cq_floor_to(song, cq_metre_bar(transport.metre));
  stage->last_event = stage->now;
  cq_ear_flush(self->ear, stage->now);
  cq_move_transport(stage, &self->turns, &transport);
  stage->now.seconds += CQ_MOMENT_SECONDS;
  stage->now.ticks = cq_stage_clock(stage, stage->now.seconds);
  return true;
}

static void send(cq_opening* opening, const cq_performer* performer, cq_cue* cue)
{
  cue->made_seconds = performer->stage->now.seconds;
  cue->awaits = opening->roll.change;
  if (cue->count || opening->offered) {
    performer->sink(performer->handle, cue);
  }
  opening->offered = cue->count > 0;
}

void cq_opening_begin(cq_opening* opening, cq_turns* turns, bool in_take)
{
  cq_performer* performer = &turns->performer;
  const cq_stage* stage = performer->stage;
  // What is to be played now comes first on the worker.
  if (performer->due_seconds < stage->now.seconds + CQ_LEAD_SECONDS) {
    opening->due_seconds = CQ_MAX(performer->due_seconds, stage->now.seconds) + settling_seconds;
    return;
  }
  opening->due_seconds = INFINITY;
  const bool knowable = !in_take || cq_stage_is_on(stage, CQ_CONTROL_HOLD);
  if (knowable && cq_stage_starts_with_roll(stage)) {
    if (understudy(opening, turns)) {
      return;
    }
    performer->muse->status = CQ_NO_MEMORY;
  }
  send(opening, performer, &(cq_cue){0});
}

void cq_opening_step(cq_opening* opening, cq_turns* turns)
{
  cq_understudy* self = opening->understudy;
  if (cq_turns_decide(&self->turns)) {
    return;
  }
  const cq_performer* performer = &turns->performer;
  performer->muse->stage = performer->stage;
  performer->muse->ear = performer->ear;
  performer->muse->draws = self->draws;
  send(opening, performer, &self->cue);
  cq_opening_free(opening);
}
