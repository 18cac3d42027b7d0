#include "partner/parts.h"

#include "consequent/base.h"

// So that the last notes played stay with their take. A key that is down goes to the next.
static void end_take(cq_partner* partner)
{
  if (!partner->stage.hands.held) {
    cq_ear_flush(partner->ear, partner->stage.now);
  }
  cq_recorder_end_take(&partner->recorder);
}

static void judge_answer(cq_partner* partner, cq_answer* answer, cq_origin origin)
{
  if (answer && partner->recorder.on && !(answer->judged && origin == CQ_ORIGIN_KEPT)) {
    end_take(partner);
    cq_recorder_add(&partner->recorder, answer->notes, answer->count, origin);
    answer->judged = true;
  }
}

void cq_partner_learn_own(cq_partner* partner)
{
  cq_performer* performer = &partner->turns.performer;
  const cq_turn* turn = &performer->turn;
  cq_answers* answers = &performer->answers;
  const size_t sounding = answers->count && turn->state == CQ_TURN_TAKEN && !turn->repeat &&
                          answers->list[0].id == turn->id;
  if (sounding < answers->count && answers->list[sounding].id > partner->own_learnt) {
    partner->own_learnt = answers->list[sounding].id;
    if (cq_stage_is_on(&partner->stage, CQ_CONTROL_LEARN_OWN)) {
      judge_answer(partner, &answers->list[sounding], CQ_ORIGIN_KEPT);
    }
  }
}

static void step_alternative(cq_turns* turns, size_t forward)
{
  const size_t count = turns->performer.alternatives.count;
  cq_wishes* wishes = &turns->wishes;
  if (count) {
    const size_t present = wishes->alternative ? wishes->alternative - 1 : turns->performer.chosen;
    wishes->alternative = (present + forward) % count + 1;
  }
}

static void judge(cq_partner* partner, int number, cq_origin origin)
{
  cq_performer* performer = &partner->turns.performer;
  cq_answer* answer = cq_answers_sounded(&performer->answers, number, partner->stage.now.ticks);
  cq_answer present = {
      .notes = performer->phrase.notes, .count = performer->phrase.count, .id = performer->turn.id};
  if (number == CQ_PRESENT_ANSWER && present.count) {
    const bool listed = performer->answers.count && performer->answers.list[0].id == present.id;
    answer = listed ? &performer->answers.list[0] : &present;
  }
  judge_answer(partner, answer, origin);
  if (answer && origin == CQ_ORIGIN_REJECTED && answer->id == present.id &&
      performer->turn.state == CQ_TURN_TAKEN) {
    step_alternative(&partner->turns, 1);
  }
}

static void edit(cq_partner* partner, cq_command_id command, int value)
{
  cq_memories* memories = &partner->memories;
  end_take(partner);
  const size_t takes = cq_journal_take_count(cq_memory_journal(memories->slots[CQ_SLOT_MEMORY]));
  cq_status status = CQ_OK;
  if (command == CQ_COMMAND_MAKE_STYLE) {
    status = cq_memories_make_style(memories);
  } else if (command == CQ_COMMAND_UNDO) {
    status = cq_memories_undo(memories);
  } else if (command == CQ_COMMAND_FORGET_SET_ASIDE) {
    status = cq_memories_forget_set_aside(memories);
  } else if (command == CQ_COMMAND_FORGET) {
    status = cq_memories_delete_takes(memories, 0, takes);
    cq_ear_forget(partner->ear);
  } else {
    const size_t end = value ? (size_t)value : takes;
    status = cq_memories_delete_takes(memories, end - 1, end);
    // The latest take is in working memory too, where it would go on shaping the answers.
    if (end == takes) {
      cq_ear_forget(partner->ear);
    }
  }
  ++partner->recorder.changes;
  partner->recorder.status = status;
  cq_recorder_end_take(&partner->recorder);
}

static int recent_answer(const cq_partner* partner)
{
  const cq_performer* performer = &partner->turns.performer;
  const bool too_new = cq_performer_has_just_moved_on(performer) &&
                       performer->answers.list[0].begins <= partner->stage.now.ticks;
  return cq_stage_choice(&partner->stage, CQ_CONTROL_RECENT) + too_new;
}

void cq_partner_obey(cq_partner* partner, cq_command_id command, int value)
{
  cq_turns* turns = &partner->turns;
  const int answer = value ? value : recent_answer(partner);
  switch (command) {
  case CQ_COMMAND_NEXT:
    step_alternative(turns, 1);
    break;
  case CQ_COMMAND_PREVIOUS:
    step_alternative(turns, turns->performer.alternatives.count - 1);
    break;
  case CQ_COMMAND_CHOOSE:
    turns->wishes.alternative = (size_t)CQ_CLAMP(value, 0, CQ_MOST_ALTERNATIVES);
    break;
  case CQ_COMMAND_NEW_PITCHES:
    turns->wishes.new_pitches = true;
    break;
  case CQ_COMMAND_NEW_RHYTHM:
    turns->wishes.new_rhythm = true;
    break;
  case CQ_COMMAND_AGAIN:
    turns->wishes.again = answer;
    break;
  case CQ_COMMAND_KEEP:
    judge(partner, answer, CQ_ORIGIN_KEPT);
    break;
  case CQ_COMMAND_REJECT:
    judge(partner, answer, CQ_ORIGIN_REJECTED);
    break;
  case CQ_COMMAND_CAPTURE_A:
  case CQ_COMMAND_CAPTURE_B:
    cq_muse_capture(&partner->muse, command == CQ_COMMAND_CAPTURE_B);
    break;
  case CQ_COMMAND_TRIGGER:
    turns->triggered = true;
    turns->triggered_bars = CQ_CLAMP(value, 0, CQ_MOST_PHRASE_BARS);
    break;
  case CQ_COMMAND_PLAY_SKETCH:
    cq_partner_play_sketch(partner);
    break;
  case CQ_COMMAND_INTERRUPT:
    cq_turns_interrupt(turns);
    turns->performer.unanswered = turns->triggered = false;
    turns->performer.resting = true;
    break;
  case CQ_COMMAND_MAKE_STYLE:
  case CQ_COMMAND_DELETE_TAKE:
  case CQ_COMMAND_FORGET:
  case CQ_COMMAND_UNDO:
  case CQ_COMMAND_FORGET_SET_ASIDE:
    edit(partner, command, value);
    break;
  case CQ_COMMAND_COUNT:
    break;
  }
  cq_performer_wake(&turns->performer);
}
