#include "partner/moves.h"

#include "consequent/base.h"

void cq_set_clock(cq_stage* stage, cq_turns* turns)
{
  cq_transport transport = stage->transport;
  transport.song = cq_stage_song(stage, stage->now.ticks);
  transport.bar_line +=
      cq_floor_to(CQ_MAX(stage->now.ticks - transport.bar_line, 0), cq_metre_bar(transport.metre));
  cq_ear_set_clock(turns->performer.ear, stage->now, &transport, cq_stage_follows_player(stage));
  stage->transport.change = CQ_TRANSPORT_UPDATE;
  turns->regrid = true;
  cq_performer_wake(&turns->performer);
}

void cq_fall_silent(cq_turns* turns)
{
  cq_turns_interrupt(turns);
  turns->performer.unanswered = turns->trading = false;
}

void cq_start_afresh(cq_stage* stage, cq_turns* turns)
{
  cq_fall_silent(turns);
  cq_ear_forget(turns->performer.ear);
  cq_hands_forget(&stage->hands);
  turns->patience = (cq_patience){0};
  stage->loops = 0;
  turns->performer.muse->draws = 0;
}

void cq_move_transport(cq_stage* stage, cq_turns* turns, const cq_transport* transport)
{
  const cq_transport_change change = transport->change;
  const bool rolled = cq_stage_is_rolling(stage);
  const bool rolls = transport->song != CQ_NOWHERE;
  if (cq_move_lifts_keys(change, rolled)) {
    cq_hands_release_all(&stage->hands, stage->now);
  }
  if (change == CQ_TRANSPORT_LOCATE) {
    cq_start_afresh(stage, turns);
  } else if (change == CQ_TRANSPORT_STOP) {
    cq_fall_silent(turns);
  }
  if (rolls && (change == CQ_TRANSPORT_LOCATE || change == CQ_TRANSPORT_RESUME)) {
    stage->rolled_seconds = stage->now.seconds;
    turns->rolled = true;
  }
  stage->loops += change == CQ_TRANSPORT_LOOP;
  // A new tempo or another lap of a loop is no roll, and so does not end a rest.
  if (rolls != rolled || (change != CQ_TRANSPORT_UPDATE && change != CQ_TRANSPORT_LOOP)) {
    turns->performer.resting = !rolls;
  }
  stage->transport = *transport;
  stage->transport_ticks = stage->now.ticks;
  cq_set_clock(stage, turns);
}
