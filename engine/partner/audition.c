#include "partner/audition.h"

// A control that is being turned has the coming phrase composed again no more often than this.
static const double steering_gap_seconds = 0.1003;

// The controls that a phrase which sounds is fitted to.
static const bool refits[CQ_CONTROL_COUNT] = {
    [CQ_CONTROL_LOWEST] = true, [CQ_CONTROL_HIGHEST] = true,    [CQ_CONTROL_KEY] = true,
    [CQ_CONTROL_SCALE] = true,  [CQ_CONTROL_PITCH_LINK] = true,
};

// The others for which a phrase that has yet to start is composed again.
static const bool steers[CQ_CONTROL_COUNT] = {
    [CQ_CONTROL_INSTRUMENTS] = true,  [CQ_CONTROL_MELODY_LEADS] = true,
    [CQ_CONTROL_VARIATION] = true,    [CQ_CONTROL_MORPH] = true,
    [CQ_CONTROL_USE_CAPTURES] = true, [CQ_CONTROL_TEXTURE] = true,
    [CQ_CONTROL_STYLE] = true,        [CQ_CONTROL_SEED] = true,
    [CQ_CONTROL_RITARD] = true,       [CQ_CONTROL_SURPRISE] = true,
    [CQ_CONTROL_DENSITY] = true,      [CQ_CONTROL_FIDELITY] = true,
    [CQ_CONTROL_BLEND] = true,        [CQ_CONTROL_RHYTHM_LINK] = true,
    [CQ_CONTROL_DEVELOPMENT] = true,  [CQ_CONTROL_CHANGES] = true,
};

int cq_audition_answer(const cq_performer* performer, const cq_live* live, int value)
{
  const bool too_new = cq_performer_has_just_moved_on(performer) &&
                       cq_performer_answers(performer)->list[0].begins <= live->now.ticks;
  return value ? value : cq_live_choice(live, CQ_CONTROL_RECENT) + too_new;
}

static void step_alternative(cq_audition* audition, const cq_offer* offer, bool forward)
{
  const size_t count = offer->alternative_count;
  if (count) {
    const size_t present = audition->alternative ? audition->alternative - 1 : offer->chosen;
    audition->alternative = (present + (forward ? 1 : count - 1)) % count + 1;
  }
}

static void hear_command(cq_audition* audition, const cq_performer* performer, const cq_live* live,
                         cq_command_id command, int value)
{
  if (command == CQ_COMMAND_NEXT || command == CQ_COMMAND_PREVIOUS) {
    step_alternative(audition, cq_performer_offer(performer), command == CQ_COMMAND_NEXT);
  } else if (command == CQ_COMMAND_CHOOSE) {
    audition->alternative = (size_t)CQ_CLAMP(value, 0, CQ_MOST_ALTERNATIVES);
  } else if (command == CQ_COMMAND_AGAIN) {
    audition->again = cq_audition_answer(performer, live, value);
  } else if (command == CQ_COMMAND_REJECT) {
    // A phrase that is rejected as it plays gives way to the next alternative.
    const int number = cq_audition_answer(performer, live, value);
    const cq_answer* answer =
        cq_answers_sounded(cq_performer_answers(performer), number, live->now.ticks);
    const cq_turn* turn = cq_performer_turn(performer);
    if (turn->state == CQ_TURN_TAKEN &&
        (number == CQ_PRESENT_ANSWER || (answer && answer->id == turn->id))) {
      step_alternative(audition, cq_performer_offer(performer), true);
    }
  }
  audition->new_pitches |= command == CQ_COMMAND_NEW_PITCHES;
  audition->new_rhythm |= command == CQ_COMMAND_NEW_RHYTHM;
}

void cq_audition_hear(cq_audition* audition, const cq_performer* performer, const cq_live* live,
                      const cq_event* event)
{
  if (event->type == CQ_EVENT_COMMAND) {
    hear_command(audition, performer, live, event->command.id, event->command.value);
  } else if (event->type == CQ_EVENT_CONTROL) {
    audition->refit |= refits[event->control.id];
    audition->steered |= steers[event->control.id];
  } else {
    audition->refit = true;
  }
}

// Returns false if the steering has to wait.
static bool steer(cq_audition* audition, cq_performer* performer, cq_schedule* schedule)
{
  const cq_turn* turn = cq_performer_turn(performer);
  const cq_ticks from = cq_performer_next_change(performer);
  const double now = schedule->live->now.seconds;
  const bool waits =
      from == turn->start && !turn->repeat && !cq_live_is_on(schedule->live, CQ_CONTROL_HOLD);
  if (!waits && !audition->refit) {
    return true;
  }
  // A phrase that sounds is fitted as late as possible, so that it gets the latest chord.
  const bool urgent = from != CQ_NEVER && cq_schedule_is_time_for_line(schedule, &turn->grid, from);
  const double allowed = audition->steered_seconds + steering_gap_seconds;
  if (!urgent && now < allowed) {
    cq_schedule_wake_at(schedule, allowed);
    return false;
  }
  if (!urgent && !waits && from != CQ_NEVER) {
    return false;
  }
  audition->steered_seconds = now;
  if (waits) {
    cq_performer_play(performer, *turn);
  } else {
    cq_performer_revise(performer, CQ_REVISE_TO_FIT);
  }
  return true;
}

// Whether the phrase has struck its last note and another follows, so that it is too late to
// change.
static bool is_past_changing(const cq_performer* performer, const cq_live* live)
{
  const cq_turn* turn = cq_performer_turn(performer);
  return turn->state == CQ_TURN_TAKEN && (turn->left || turn->ending == CQ_ENDING_FREE) &&
         !cq_live_is_on(live, CQ_CONTROL_HOLD) && cq_performer_next_change(performer) == CQ_NEVER;
}

// Carries out the first request that is not steering. True if more may be left.
static bool grant_one(cq_audition* audition, cq_performer* performer, const cq_live* live)
{
  const cq_offer* offer = cq_performer_offer(performer);
  const bool changeable = offer->phrase.count && !is_past_changing(performer, live);
  if (changeable && audition->alternative && audition->alternative <= offer->alternative_count) {
    cq_performer_choose(performer, audition->alternative - 1);
    audition->alternative = 0;
    return true;
  }
  if (changeable && (audition->new_pitches || audition->new_rhythm)) {
    cq_performer_revise(performer, audition->new_pitches ? CQ_REVISE_PITCHES : CQ_REVISE_RHYTHM);
    audition->new_rhythm &= audition->new_pitches;
    audition->new_pitches = false;
    return true;
  }
  const cq_answer* earlier =
      cq_answers_sounded(cq_performer_answers(performer), audition->again, live->now.ticks);
  if (cq_live_is_on(live, CQ_CONTROL_GENERATE) &&
      (earlier || (audition->again == CQ_PRESENT_ANSWER && offer->phrase.count))) {
    cq_performer_play_again(performer, earlier);
  }
  audition->alternative = 0;
  audition->again = 0;
  audition->new_pitches = audition->new_rhythm = false;
  return false;
}

void cq_audition_grant(cq_audition* audition, cq_performer* performer, cq_schedule* schedule)
{
  if (cq_performer_is_busy(performer)) {
    return;
  }
  if (audition->refit) {
    cq_performer_outdate(performer);
  }
  if (!cq_performer_offer(performer)->phrase.count || !(audition->steered || audition->refit) ||
      steer(audition, performer, schedule)) {
    audition->steered = audition->refit = false;
  }
  while (!cq_performer_is_busy(performer) && grant_one(audition, performer, schedule->live)) {
  }
}
