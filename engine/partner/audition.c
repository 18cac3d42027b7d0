#include "partner/audition.h"

#include "consequent/base.h"
#include "partner/controls.h"
#include "partner/grid.h"

// A control that is being turned has the coming phrase composed again no more often than this.
static const double steering_gap_seconds = 0.1003;

static void move_notes(cq_heard* notes, size_t count, const cq_grid* grid, cq_ticks by)
{
  for (size_t i = 0; i < count; ++i) {
    cq_note* note = &notes[i].note;
    note->onset += by;
    note->in_bar = cq_grid_in_bar(grid, note->onset);
    note->metre = grid->metre;
    note->tempo = grid->tempo;
  }
}

static void move_phrase(cq_phrase* phrase, const cq_grid* grid, cq_ticks by)
{
  phrase->end += by;
  move_notes(phrase->notes, phrase->count, grid, by);
}

static void move_turn(cq_performer* performer, const cq_grid* grid, cq_ticks by)
{
  move_phrase(&performer->phrase, grid, by);
  for (size_t i = 0; i < performer->alternatives.count; ++i) {
    move_phrase(&performer->alternatives.phrases[i], grid, by);
  }
  cq_answer* whole = &performer->whole;
  whole->end += by;
  move_notes(whole->notes, whole->count, grid, by);
  for (size_t i = 0; i < whole->section_count; ++i) {
    whole->sections[i].end += by;
  }
}

static bool has_next_section(const cq_performer* performer)
{
  return performer->turn.section + 1 < performer->whole.section_count;
}

// Makes another section of the turn the present phrase.
static void turn_to(cq_performer* performer, size_t section)
{
  if (section == performer->turn.section) {
    return;
  }
  // Without room for it, the turn comes round without this section's latest notes.
  cq_performer_shelve(performer);
  cq_answer_get_section(&performer->whole, section, &performer->turn, &performer->phrase);
  performer->alternatives.count = 0;
  performer->unfitted = performer->phrase;
  performer->refitted = performer->outdated && cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD);
}

static void fit(cq_performer* performer, cq_ticks from)
{
  if (!performer->refitted) {
    performer->unfitted = performer->phrase;
    performer->refitted = true;
  }
  // Fitting needs no search, so it is done at once.
  cq_phrase* fitted = &performer->revised.phrase;
  cq_muse_revise(performer->muse, &performer->turn, &performer->phrase, CQ_REVISE_TO_FIT, from,
                 fitted);
  while (cq_muse_step(performer->muse)) {
  }
  if (fitted->count) {
    performer->phrase = *fitted;
  }
}

static bool breaks_limits(const cq_performer* performer)
{
  const cq_voicing_limits limits = cq_controls_limits(performer->stage->controls);
  for (size_t i = 0; i < performer->phrase.count; ++i) {
    const cq_note* note = &performer->phrase.notes[i].note;
    if (!cq_note_is_drum(note) && !cq_limits_allow(&limits, note->pitch)) {
      return true;
    }
  }
  return false;
}

// Plays the present phrase from its top, at the same place in the bar, no sooner than `earliest`.
// If it is too late for that place, the phrase joins without its first notes.
static void replay(cq_performer* performer, cq_grid grid, cq_ticks earliest)
{
  cq_turn* turn = &performer->turn;
  const bool refits = performer->refitted;
  if (refits) {
    performer->phrase = performer->unfitted;
    performer->refitted = false;
  }
  const cq_note* first = &performer->phrase.notes[0].note;
  const cq_ticks bar = cq_metre_bar(grid.metre);
  const cq_ticks entry = cq_grid_next(&grid, earliest - first->in_bar, bar) + first->in_bar;
  move_turn(performer, &grid, entry - first->onset);
  turn->state = CQ_TURN_TAKEN;
  turn->grid = grid;
  turn->start = turn->latest_entry = entry;
  turn->length = performer->phrase.end - entry;
  turn->left = has_next_section(performer) ? performer->whole.end - performer->phrase.end : 0;
  turn->steadfast = cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD);
  performer->resting = false;
  if (refits || breaks_limits(performer)) {
    fit(performer, entry);
  }
  cq_performer_cue(performer, CQ_MAX(entry, cq_performer_next_line(performer, &grid, 0.0, 1)));
}

static void replay_soon(cq_performer* performer)
{
  if (performer->turn.state == CQ_TURN_TAKEN) {
    cq_performer_withdraw(performer);
  }
  const cq_grid grid = cq_ear_unsettled(performer->ear, performer->stage->now).grid;
  replay(performer, grid, cq_performer_next_line(performer, &grid, 0.0, 1));
}

static const cq_answer* sounded(cq_performer* performer, int number)
{
  return cq_answers_sounded(&performer->answers, number, performer->stage->now.ticks);
}

// Its first section becomes the present phrase, or else its last.
static bool bring_back(cq_performer* performer, const cq_answer* answer, bool from_top)
{
  // Withdrawing may cut the newest answer short, or drop it.
  cq_answer* whole = &performer->whole;
  if (!answer || cq_answer_copy(whole, answer) != CQ_OK) {
    return false;
  }
  cq_answer_get_section(whole, from_top ? 0 : whole->section_count - 1, &performer->turn,
                        &performer->phrase);
  if (performer->turn.state == CQ_TURN_TAKEN) {
    cq_performer_withdraw(performer);
  }
  performer->alternatives.count = 0;
  performer->refitted = false;
  performer->turn.id = whole->id;
  performer->turn.repeat = true;
  return true;
}

// Where a change can take effect: our first note on or after the next beat, or else CQ_NEVER.
static cq_ticks next_opening(const cq_performer* performer)
{
  const cq_turn* turn = &performer->turn;
  if (turn->state == CQ_TURN_NONE) {
    return CQ_NEVER;
  }
  if (cq_performer_next_line(performer, &turn->grid, 0.0, 1) <= turn->start) {
    return turn->start;
  }
  const cq_ticks beat =
      cq_performer_next_line(performer, &turn->grid, 0.0, cq_metre_beat(turn->grid.metre));
  for (size_t i = 0; i < performer->phrase.count && turn->state == CQ_TURN_TAKEN; ++i) {
    if (performer->phrase.notes[i].note.onset >= beat) {
      return performer->phrase.notes[i].note.onset;
    }
  }
  return CQ_NEVER;
}

// Whether the phrase has struck its last note, and another is to follow it anyway.
static bool is_past_changing(const cq_performer* performer)
{
  const cq_turn* turn = &performer->turn;
  return turn->state == CQ_TURN_TAKEN && (turn->left || turn->ending == CQ_ENDING_FREE) &&
         !cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD) && next_opening(performer) == CQ_NEVER;
}

// The present phrase has new notes. If it is over it plays again, as a loop will by itself.
static void change_over(cq_performer* performer, cq_ticks from)
{
  cq_turn* turn = &performer->turn;
  const bool loops =
      turn->state == CQ_TURN_TAKEN && cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD);
  if (turn->repeat || from == CQ_NEVER) {
    turn->id = ++performer->last_id;
    turn->repeat = false;
  }
  if (from != CQ_NEVER) {
    cq_performer_cue(performer, from);
  } else if (!loops && cq_stage_is_on(performer->stage, CQ_CONTROL_GENERATE)) {
    replay_soon(performer);
  }
}

static void take_revision(cq_performer* performer)
{
  if (performer->muse->status == CQ_OK && performer->revised.phrase.count) {
    performer->phrase = performer->revised.phrase;
    performer->refitted = false;
    change_over(performer, performer->revised.from);
  }
}

static void revise(cq_performer* performer, cq_revision revision)
{
  const cq_turn* turn = &performer->turn;
  const cq_ticks from = next_opening(performer);
  const bool whole = from == CQ_NEVER || cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD);
  performer->revised.from = from;
  performer->composed = take_revision;
  cq_muse_revise(performer->muse, turn, &performer->phrase, revision, whole ? turn->start : from,
                 &performer->revised.phrase);
}

static void choose(cq_performer* performer, size_t alternative)
{
  cq_turn* turn = &performer->turn;
  cq_ticks from = next_opening(performer);
  performer->chosen = alternative;
  performer->phrase = performer->alternatives.phrases[alternative];
  performer->refitted = false;
  // A phrase that is played again starts at its first note, and this one's may be earlier.
  const cq_ticks entry = performer->phrase.notes[0].note.onset;
  if (entry < turn->start) {
    if (from == turn->start) {
      from = CQ_MAX(entry, cq_performer_next_line(performer, &turn->grid, 0.0, 1));
    }
    turn->start = turn->latest_entry = entry;
  }
  if (performer->outdated) {
    fit(performer, turn->start);
  }
  change_over(performer, from);
}

static void steer(cq_performer* performer, cq_wishes* wishes)
{
  const cq_turn* turn = &performer->turn;
  const cq_ticks from = next_opening(performer);
  const double now = performer->stage->now.seconds;
  const bool waits =
      from == turn->start && !turn->repeat && !cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD);
  if (waits || wishes->refit) {
    // A phrase that sounds is fitted as late as can be, to the chord as it is by then.
    const bool urgent =
        from != CQ_NEVER &&
        cq_performer_is_time_for(performer, cq_performer_seconds_at(performer, &turn->grid, from));
    const double allowed = wishes->steered_seconds + steering_gap_seconds;
    if (!urgent && now < allowed) {
      cq_performer_wake_at(performer, allowed);
      return;
    }
    if (!urgent && !waits && from != CQ_NEVER) {
      return;
    }
    wishes->steered_seconds = now;
    if (waits) {
      cq_performer_play(performer, *turn);
    } else if (from == CQ_NEVER) {
      fit(performer, turn->start);
    } else {
      fit(performer, from);
      change_over(performer, from);
    }
  }
  wishes->steered = wishes->refit = false;
}

void cq_audition_steer(cq_performer* performer, cq_wishes* wishes)
{
  performer->outdated |= wishes->refit;
  if (performer->phrase.count && (wishes->steered || wishes->refit)) {
    steer(performer, wishes);
  } else {
    wishes->steered = wishes->refit = false;
  }
}

bool cq_audition_grant(cq_performer* performer, cq_wishes* wishes)
{
  const bool present = performer->phrase.count > 0;
  const bool changeable = present && !is_past_changing(performer);
  if (changeable && wishes->alternative && wishes->alternative <= performer->alternatives.count) {
    choose(performer, wishes->alternative - 1);
    wishes->alternative = 0;
    return true;
  }
  if (changeable && wishes->new_pitches) {
    revise(performer, CQ_REVISE_PITCHES);
    wishes->new_pitches = false;
    return true;
  }
  if (changeable && wishes->new_rhythm) {
    revise(performer, CQ_REVISE_RHYTHM);
    wishes->new_rhythm = false;
    return true;
  }
  if (cq_stage_is_on(performer->stage, CQ_CONTROL_GENERATE) &&
      (wishes->again == CQ_PRESENT_ANSWER
           ? present
           : bring_back(performer, sounded(performer, wishes->again), true))) {
    turn_to(performer, 0);
    replay_soon(performer);
  }
  wishes->alternative = 0;
  wishes->again = 0;
  wishes->new_pitches = wishes->new_rhythm = false;
  return false;
}

// Hold was meant for the phrase before this one, which takes its own place again.
static void step_back(cq_performer* performer)
{
  cq_turn* turn = &performer->turn;
  cq_answers_cut(&performer->answers, turn->id, turn->start);
  bring_back(performer, &performer->answers.list[0], false);
  turn->state = CQ_TURN_TAKEN;
  turn->start = turn->latest_entry = performer->phrase.notes[0].note.onset;
  turn->left = 0;
}

// Plays a section of the present turn again, once it is time to.
static void come_round(cq_performer* performer, size_t section, cq_ticks earliest)
{
  cq_turn* turn = &performer->turn;
  if (cq_performer_is_time_for(performer,
                               cq_performer_seconds_at(performer, &turn->grid, earliest))) {
    // One that was changed after its last note has yet to sound, and to join the answers.
    turn->repeat |= performer->answers.count && performer->answers.list[0].id == turn->id;
    turn_to(performer, section);
    replay(performer, turn->grid, earliest);
  }
}

bool cq_audition_go_on(cq_performer* performer)
{
  if (!has_next_section(performer)) {
    return false;
  }
  come_round(performer, performer->turn.section + 1, performer->phrase.end);
  return true;
}

bool cq_audition_hold(cq_performer* performer)
{
  cq_turn* turn = &performer->turn;
  cq_phrase* phrase = &performer->phrase;
  if (turn->state != CQ_TURN_TAKEN) {
    const cq_answer* last = sounded(performer, 1);
    if (last && last->id == turn->id && phrase->count) {
      turn->repeat = true;
      turn_to(performer, 0);
    } else if (!bring_back(performer, last, true)) {
      return false;
    }
    replay_soon(performer);
  } else if (!turn->steadfast) {
    if (cq_performer_has_just_moved_on(performer)) {
      step_back(performer);
    }
    turn->steadfast = true;
    cq_performer_cue(performer,
                     CQ_MAX(turn->start, cq_performer_next_line(performer, &turn->grid, 0.0, 1)));
  }
  if (turn->left) {
    return false;
  }

  // The loop is as many whole bars as the notes need, give or take a last note that rings on.
  cq_ticks needed = phrase->notes[phrase->count - 1].note.onset + 1;
  for (size_t i = 0; i < phrase->count; ++i) {
    const cq_ticks end = CQ_MIN(cq_note_end(&phrase->notes[i].note), phrase->end);
    needed = CQ_MAX(needed, end - cq_metre_beat(turn->grid.metre) / 2);
  }
  const cq_ticks entry = (turn->section ? performer->whole.notes : phrase->notes)->note.onset;
  come_round(performer, 0, entry + cq_ceil_to(needed - entry, cq_metre_bar(turn->grid.metre)));
  return true;
}
