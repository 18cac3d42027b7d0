#include "partner/performer.h"

#include "consequent/base.h"
#include "partner/accompanying.h"
#include "partner/grid.h"

// How long before its start a cue is made at the latest. The excess allows for a rising tempo.
static const double notice_seconds = CQ_LEAD_SECONDS + 0.0113;

// How much sooner than that we aim to be.
static const double spare_seconds = 0.0171;

// A hand that means the phrase that has just ended may come this long after it.
static const double reaction_seconds = 0.7513;

void cq_performer_free(cq_performer* performer)
{
  cq_answers_free(&performer->answers);
  free(performer->whole.notes);
  free(performer->harmony.notes);
  cq_harmoniser_free(performer->unsent.harmoniser);
}

cq_status cq_performer_copy(cq_performer* to, const cq_performer* from)
{
  *to = *from;
  to->whole = (cq_answer){0};
  to->answers = (cq_answers){0};
  to->harmony = (cq_parts){0};
  cq_status status = cq_answer_copy(&to->whole, &from->whole);
  for (size_t i = 0; i < from->answers.count && status == CQ_OK; ++i) {
    status = cq_answer_copy(&to->answers.list[to->answers.count++], &from->answers.list[i]);
  }
  return status;
}

void cq_performer_wake_at(cq_performer* performer, double seconds)
{
  performer->due_seconds = CQ_MIN(performer->due_seconds, seconds);
}

void cq_performer_wake(cq_performer* performer)
{
  cq_performer_wake_at(performer, performer->stage->now.seconds + CQ_MOMENT_SECONDS);
}

double cq_performer_seconds_at(const cq_performer* performer, const cq_grid* grid, cq_ticks ticks)
{
  return cq_stage_seconds(performer->stage, cq_grid_to_clock(grid, ticks));
}

cq_ticks cq_performer_next_line(const cq_performer* performer, const cq_grid* grid, double seconds,
                                cq_ticks step)
{
  const cq_stage* stage = performer->stage;
  const double ready =
      performer->from_roll ? stage->rolled_seconds : stage->now.seconds + notice_seconds;
  const double earliest = CQ_MAX(seconds, ready);
  const cq_ticks ticks = cq_grid_from_clock(grid, cq_stage_clock(stage, earliest));
  return cq_grid_next(grid, ticks - CQ_ROUNDING, step);
}

bool cq_performer_is_time_for(cq_performer* performer, double start_seconds)
{
  const double due = start_seconds - notice_seconds - spare_seconds;
  if (due <= performer->stage->now.seconds + CQ_MOMENT_SECONDS) {
    return true;
  }
  cq_performer_wake_at(performer, due);
  return false;
}

bool cq_performer_has_just_moved_on(const cq_performer* performer)
{
  const cq_turn* turn = &performer->turn;
  const cq_answers* answers = &performer->answers;
  return turn->state == CQ_TURN_TAKEN && turn->purpose == CQ_PURPOSE_CONTINUE &&
         answers->count > 1 && answers->list[0].id == turn->id && !turn->repeat &&
         answers->list[1].end == turn->start &&
         performer->stage->now.seconds <
             cq_performer_seconds_at(performer, &turn->grid, turn->start) + reaction_seconds;
}

cq_turn cq_performer_new_turn(const cq_performer* performer, const cq_grid* grid, cq_ticks start)
{
  const cq_stage* stage = performer->stage;
  const bool continues = cq_stage_choice(stage, CQ_CONTROL_MODE) == CQ_MODE_CONTINUE;
  return (cq_turn){
      .state = CQ_TURN_TAKEN,
      .grid = *grid,
      .purpose = continues ? CQ_PURPOSE_CONTINUE : CQ_PURPOSE_ANSWER,
      .ending = continues ? CQ_ENDING_FREE : CQ_ENDING_CLOSED,
      .start = start,
      .latest_entry = start,
      .length = cq_stage_choice(stage, CQ_CONTROL_BARS) * (cq_ticks)cq_metre_bar(grid->metre),
  };
}

// A laid-back touch must not take an answer's entry past its time.
static cq_ticks exact_onset(const cq_turn* turn, const cq_note* note)
{
  const cq_ticks exact = cq_note_start(note);
  const bool bound = turn->purpose == CQ_PURPOSE_ANSWER && note->onset <= turn->latest_entry;
  return bound ? CQ_MIN(exact, turn->latest_entry) : exact;
}

static uint16_t stretched(const cq_grid* grid, uint16_t ticks)
{
  return (uint16_t)CQ_MIN(ceil(ticks * grid->stretch), UINT16_MAX);
}

static void add_to_cue(cq_performer* performer, const cq_note* note, uint8_t part, uint8_t program)
{
  const cq_grid* grid = &performer->unsent.turn.grid;
  cq_cue* cue = &performer->cue;
  if (note->onset < performer->unsent.from || cue->count == CQ_MOST_CUE_NOTES) {
    return;
  }
  const cq_ticks exact = cq_grid_to_clock(grid, exact_onset(&performer->unsent.turn, note));
  const cq_ticks onset = CQ_CLAMP(exact, cue->start, cue->end - 1);
  const cq_ticks end = CQ_CLAMP(cq_grid_to_clock(grid, cq_note_end(note)), onset + 1, cue->end);
  // Expressive timing may put a note ahead of the one written before it.
  size_t place = cue->count++;
  for (; place && cue->notes[place - 1].onset > onset; --place) {
    cue->notes[place] = cue->notes[place - 1];
  }
  cue->notes[place] = (cq_cue_note){onset,
                                    (int32_t)(onset - cq_grid_to_clock(grid, note->onset)),
                                    (int32_t)(end - onset),
                                    note->channel,
                                    note->pitch,
                                    note->velocity,
                                    part,
                                    program,
                                    note->kind,
                                    note->member,
                                    stretched(grid, note->sustain),
                                    note->nuance};
  cue->notes[place].nuance.pedal_up = stretched(grid, note->nuance.pedal_up);
  cue->notes[place].nuance.pedal_down = stretched(grid, note->nuance.pedal_down);
}

// Takes a step of the harmony that the cue waits for, and after the last sends it.
static void harmonise(cq_performer* performer)
{
  cq_parts parts;
  if (cq_harmoniser_step(performer->unsent.harmoniser, &parts)) {
    return;
  }
  cq_harmoniser_free(performer->unsent.harmoniser);
  performer->unsent.harmoniser = NULL;
  const cq_voicing_limits limits = cq_controls_limits(performer->stage->controls);
  for (size_t i = 0; i < parts.count; ++i) {
    cq_note* note = &parts.notes[i].note;
    note->velocity = cq_accompanying_velocity(limits.kind, note->velocity);
    add_to_cue(performer, note, parts.notes[i].voice + 1, 0);
  }
  performer->harmony = parts;
  performer->sink(performer->handle, &performer->cue);
}

static void send(cq_performer* performer, cq_ticks from, size_t count)
{
  while (performer->unsent.harmoniser) {
    harmonise(performer);
  }
  performer->unsent.turn = performer->turn;
  performer->unsent.from = from;
  const cq_grid* grid = &performer->turn.grid;
  cq_cue* cue = &performer->cue;
  cue->made_seconds = performer->stage->now.seconds;
  cue->start = cq_grid_to_clock(grid, from);
  cue->end = CQ_MAX(cue->start + 1, cq_grid_to_clock(grid, performer->phrase.end));
  cue->yields_from = performer->turn.yields_from;
  cue->count = 0;
  for (size_t i = 0; i < count; ++i) {
    const cq_heard* heard = &performer->phrase.notes[i];
    add_to_cue(performer, &heard->note, 0, (uint8_t)heard->tag);
  }
  if (count) {
    performer->unsent.harmoniser =
        cq_accompany_phrase(performer->muse, &performer->turn, &performer->phrase);
    free(performer->harmony.notes);
    performer->harmony = (cq_parts){0};
    performer->harmonised = performer->turn.id;
  }
  if (!performer->unsent.harmoniser) {
    performer->sink(performer->handle, cue);
  }
}

bool cq_performer_work(cq_performer* performer)
{
  if (performer->unsent.harmoniser) {
    harmonise(performer);
  } else if (!performer->composed) {
    return false;
  } else if (!cq_muse_step(performer->muse)) {
    performer->composed(performer);
    performer->composed = NULL;
  }
  return true;
}

static void hear_own(cq_performer* performer, cq_ticks from)
{
  const cq_turn* turn = &performer->turn;
  performer->unanswered = false;
  cq_ear_hear_own(performer->ear, &performer->phrase, from);
  if (!turn->repeat) {
    // Without room for it the phrase still plays, and only cannot be had again.
    cq_answers_put(&performer->answers, turn, &performer->whole, &performer->phrase,
                   cq_grid_to_clock(&turn->grid, performer->phrase.notes[0].note.onset));
  }
}

void cq_performer_take_turn(cq_performer* performer)
{
  performer->turn.state = CQ_TURN_TAKEN;
  hear_own(performer, performer->turn.start);
}

void cq_performer_cue(cq_performer* performer, cq_ticks from)
{
  const cq_stage* stage = performer->stage;
  cq_turn* turn = &performer->turn;
  if (turn->state == CQ_TURN_STANDBY) {
    const double start_seconds = cq_performer_seconds_at(performer, &turn->grid, turn->start);
    turn->yields_from = cq_stage_clock(stage, start_seconds - CQ_HUMAN_SECONDS);
  } else {
    turn->yields_from = turn->steadfast ? CQ_NEVER : stage->now.ticks;
    hear_own(performer, from);
  }
  send(performer, from, performer->phrase.count);
  cq_performer_wake(performer);
}

static void cue_composed(cq_performer* performer)
{
  cq_turn turn = performer->coming;
  performer->chosen = 0;
  if (performer->muse->status != CQ_OK || !performer->alternatives.phrases[0].count) {
    performer->alternatives.count = 0;
    performer->turn.state = CQ_TURN_NONE;
    return;
  }
  performer->phrase = performer->alternatives.phrases[0];
  performer->outdated = performer->refitted = false;
  cq_answer_end_before(&performer->whole, turn.section);
  if (turn.left) {
    const cq_ticks whole = turn.length + turn.left;
    turn.length = performer->phrase.end - turn.start;
    turn.left = whole - turn.length;
  }
  performer->turn = turn;
  cq_performer_cue(performer, turn.start);
}

void cq_performer_play(cq_performer* performer, cq_turn turn)
{
  const cq_ticks most = CQ_MOST_PHRASE_BARS * (cq_ticks)cq_metre_bar(turn.grid.metre);
  const cq_ticks whole = turn.length + turn.left;
  // The last section must be long enough to close in.
  turn.length = whole <= most ? whole : 2 * whole >= 3 * most ? most : most / 2;
  turn.left = whole - turn.length;
  if (!turn.id) {
    turn.id = ++performer->last_id;
    turn.chance = cq_muse_chance(performer->muse, &turn);
  }
  performer->coming = turn;
  performer->composed = cue_composed;
  cq_muse_compose(performer->muse, &turn, &performer->alternatives);
}

cq_status cq_performer_shelve(cq_performer* performer)
{
  const bool loops = performer->refitted && cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD);
  return cq_answer_set_section(&performer->whole, &performer->turn,
                               loops ? &performer->unfitted : &performer->phrase);
}

static void end_turn(cq_performer* performer, cq_ticks at)
{
  cq_turn* turn = &performer->turn;
  if (turn->state == CQ_TURN_TAKEN) {
    cq_ear_cut_own(performer->ear, at);
    if (!turn->repeat) {
      cq_answers_cut(&performer->answers, turn->id, at);
    }
  }
  turn->state = CQ_TURN_NONE;
}

void cq_performer_drop(cq_performer* performer)
{
  if (performer->turn.state != CQ_TURN_NONE) {
    end_turn(performer, cq_grid_from_clock(&performer->turn.grid, performer->stage->now.ticks));
  }
}

void cq_performer_yield(cq_performer* performer)
{
  if (performer->turn.state != CQ_TURN_NONE) {
    const cq_stage* stage = performer->stage;
    const cq_ticks meant = cq_stage_clock(stage, stage->now.seconds - CQ_HUMAN_SECONDS);
    end_turn(performer, cq_grid_from_clock(&performer->turn.grid, meant));
  }
}

void cq_performer_withdraw(cq_performer* performer)
{
  const cq_ticks at = cq_performer_next_line(performer, &performer->turn.grid, 0.0, 1);
  send(performer, at, 0);
  end_turn(performer, at);
}
