#include "partner/performer.h"

#include "partner/cue_writer.h"

// A button that is pressed this soon after a phrase has ended still refers to that phrase.
static const double reaction_seconds = 0.7513;

struct cq_performer {
  const cq_live* live;
  cq_schedule* schedule;
  cq_hearing* hearing;
  cq_composing* composing;
  cq_cue_writer writer;
  cq_entry_sink entry_sink;
  void* entry_handle;

  cq_turn turn;
  cq_offer offer;
  cq_answers answers;
  uint64_t last_id;
  uint64_t draws; // Seeds that have been used since the last locate

  // While the composer works: the function to call when it is done, and what that needs.
  void (*composed)(cq_performer* self);
  cq_turn coming;
  cq_phrase revised;
  cq_ticks revised_from;
};

cq_performer* cq_performer_new(cq_schedule* schedule, cq_hearing* hearing, cq_composing* composing,
                               cq_cue_sink sink, void* handle, cq_entry_sink entry_sink,
                               void* entry_handle)
{
  cq_performer* self = calloc(1, sizeof(cq_performer));
  if (self) {
    self->live = schedule->live;
    self->schedule = schedule;
    self->hearing = hearing;
    self->composing = composing;
    self->entry_sink = entry_sink;
    self->entry_handle = entry_handle;
    cq_cue_writer_init(&self->writer, self->live, sink, handle);
  }
  return self;
}

void cq_performer_free(cq_performer* self)
{
  if (self) {
    cq_answers_free(&self->answers);
    cq_offer_free(&self->offer);
    cq_cue_writer_free(&self->writer);
    free(self);
  }
}

cq_status cq_performer_copy(cq_performer* to, const cq_performer* from)
{
  to->turn = from->turn;
  to->last_id = from->last_id;
  to->draws = from->draws;
  const cq_status status = cq_offer_copy(&to->offer, &from->offer);
  return cq_first_fault(status, cq_answers_copy(&to->answers, &from->answers));
}

bool cq_performer_is_busy(const cq_performer* self)
{
  return self->composed || self->writer.harmoniser;
}

bool cq_performer_work(cq_performer* self)
{
  const bool busy = cq_performer_is_busy(self);
  if (busy && !cq_cue_writer_step(&self->writer) && !cq_composing_step(self->composing)) {
    self->composed(self);
    self->composed = NULL;
  }
  return busy;
}

const cq_turn* cq_performer_turn(const cq_performer* self)
{
  return &self->turn;
}

const cq_offer* cq_performer_offer(const cq_performer* self)
{
  return &self->offer;
}

const cq_answers* cq_performer_answers(const cq_performer* self)
{
  return &self->answers;
}

cq_parts cq_performer_harmony(const cq_performer* self)
{
  return self->writer.harmonised == self->turn.id ? self->writer.harmony : (cq_parts){0};
}

static bool loops(const cq_performer* self)
{
  return cq_live_is_on(self->live, CQ_CONTROL_HOLD);
}

static double start_seconds(const cq_performer* self)
{
  return cq_live_seconds_at(self->live, &self->turn.grid, self->turn.start);
}

static cq_ticks soonest(const cq_performer* self)
{
  return cq_schedule_soonest(self->schedule, &self->turn.grid);
}

bool cq_performer_has_just_moved_on(const cq_performer* self)
{
  const cq_turn* turn = &self->turn;
  const cq_answers* answers = &self->answers;
  return turn->state == CQ_TURN_TAKEN && turn->purpose == CQ_PURPOSE_CONTINUE &&
         answers->count > 1 && cq_answers_newest(answers, turn->id) && !turn->repeat &&
         answers->list[1].end == turn->start &&
         self->live->now.seconds < start_seconds(self) + reaction_seconds;
}

cq_ticks cq_performer_next_change(const cq_performer* self)
{
  const cq_turn* turn = &self->turn;
  const cq_phrase* phrase = &self->offer.phrase;
  if (turn->state != CQ_TURN_NONE && soonest(self) <= turn->start) {
    return turn->start;
  }
  for (size_t i = 0; i < phrase->count && turn->state == CQ_TURN_TAKEN; ++i) {
    if (phrase->notes[i].note.onset >= cq_schedule_next_beat(self->schedule, &turn->grid, 0.0)) {
      return phrase->notes[i].note.onset;
    }
  }
  return CQ_NEVER;
}

// The phrase is to sound from some time on, so it joins the context and the answers.
static void hear_own(cq_performer* self, cq_ticks from)
{
  const cq_turn* turn = &self->turn;
  const cq_phrase* phrase = &self->offer.phrase;
  self->entry_sink(self->entry_handle, false);
  cq_hearing_hear_own(self->hearing, phrase, from);
  if (!turn->repeat) {
    // If memory runs out the phrase still plays, but it cannot be played again or kept.
    cq_answers_put(&self->answers, turn, &self->offer.whole, phrase,
                   cq_grid_to_clock(&turn->grid, phrase->notes[0].note.onset));
  }
}

// Cues the present phrase from some time on, in place of all that was cued from then.
static void cue(cq_performer* self, cq_ticks from)
{
  cq_turn* turn = &self->turn;
  if (turn->state == CQ_TURN_STANDBY) {
    turn->yields_from = cq_live_clock(self->live, start_seconds(self) - CQ_HUMAN_SECONDS);
  } else {
    turn->yields_from = turn->steadfast ? CQ_NEVER : self->live->now.ticks;
    hear_own(self, from);
  }
  const cq_phrase* phrase = &self->offer.phrase;
  cq_cue_writer_send(&self->writer, turn, phrase, from,
                     cq_composing_harmonise(self->composing, turn, phrase));
  cq_schedule_wake(self->schedule);
}

// Nothing could be composed. We decide again only if this ends a turn, or we would retry for ever.
static void give_up(cq_performer* self)
{
  if (self->turn.state != CQ_TURN_NONE) {
    cq_schedule_wake(self->schedule);
  }
  self->turn.state = CQ_TURN_NONE;
  cq_offer_drop_alternatives(&self->offer);
}

static void cue_composed(cq_performer* self)
{
  cq_offer* offer = &self->offer;
  cq_turn* turn = &self->turn;
  if (!offer->alternatives->phrases[0].count) {
    give_up(self);
    return;
  }
  *turn = self->coming;
  cq_offer_take_composed(offer, turn);
  cue(self, turn->start);
}

void cq_performer_play(cq_performer* self, cq_turn turn)
{
  cq_turn_limit_section(&turn);
  // A turn that is composed again keeps its seed. Any other takes it from its place in the song,
  // or from a count while the song stands still.
  if (!turn.id || turn.section > self->turn.section) {
    turn.chance =
        cq_live_is_rolling(self->live) ? cq_turn_song_chance(&turn, self->live) : self->draws++;
  }
  turn.id = turn.id ? turn.id : ++self->last_id;
  self->coming = turn;
  cq_alternatives* alternatives = cq_offer_room_for_alternatives(&self->offer);
  if (alternatives && cq_composing_compose(self->composing, self->hearing, &turn, alternatives)) {
    self->composed = cue_composed;
  } else {
    cq_composing_set_status(self->composing, CQ_NO_MEMORY);
    give_up(self);
  }
}

void cq_performer_play_on(cq_performer* self, cq_turn turn)
{
  const cq_turn* last = &self->turn;
  // If the turn so far cannot be stored, the rest of it counts as another turn.
  if (last->left && last->section + 1 < CQ_MOST_TURN_SECTIONS &&
      cq_offer_shelve(&self->offer, last, loops(self)) == CQ_OK) {
    turn.id = last->id;
    turn.section = last->section + 1;
    turn.before = last->before + turn.start - last->start;
  }
  cq_performer_play(self, turn);
}

void cq_performer_leave_standby(cq_performer* self)
{
  if (self->turn.state == CQ_TURN_STANDBY &&
      cq_cue_judge_note(&self->live->rules, start_seconds(self), CQ_NEVER) == CQ_NOTE_PLAYS) {
    self->turn.state = CQ_TURN_TAKEN;
    hear_own(self, self->turn.start);
  }
}

void cq_performer_join_late(cq_performer* self)
{
  cq_turn* turn = &self->turn;
  const cq_ticks start = cq_schedule_next_beat(self->schedule, &turn->grid, 0.0);
  if (self->live->rules.held || !cq_offer_join_at(&self->offer, &turn->grid, start)) {
    cq_performer_drop(self, 0);
    return;
  }
  turn->state = CQ_TURN_TAKEN;
  turn->length -= turn->length ? start - turn->start : 0;
  turn->start = turn->latest_entry = start;
  cue(self, start);
}

cq_ticks cq_performer_sound(cq_performer* self, cq_take take, const cq_grid* grid, cq_ticks start)
{
  cq_performer_withdraw(self);
  cq_phrase* phrase = &self->revised;
  phrase->end = start;
  for (phrase->count = 0; phrase->count < take.count; ++phrase->count) {
    cq_note note = take.notes[phrase->count];
    note.onset += start;
    phrase->notes[phrase->count] = (cq_heard){.note = note};
    phrase->end =
        CQ_MAX(phrase->end, cq_grid_next(grid, cq_note_end(&note), cq_metre_beat(grid->metre)));
  }
  const cq_turn turn = {
      .grid = *grid, .purpose = CQ_PURPOSE_CONTINUE, .yields_from = self->live->now.ticks};
  cq_cue_writer_send(&self->writer, &turn, phrase, start, NULL);
  return phrase->end;
}

static void begin_revision(cq_performer* self, cq_revision revision, cq_ticks from)
{
  cq_composing_revise(self->composing, self->hearing, &self->turn, &self->offer.phrase, revision,
                      from, self->draws++, &self->revised);
}

// Fitting needs no search, so it is done at once.
static void fit(cq_performer* self, cq_ticks from)
{
  cq_offer_unfit_from(&self->offer, from);
  begin_revision(self, CQ_REVISE_TO_FIT, from);
  while (cq_composing_step(self->composing)) {
  }
  if (self->revised.count) {
    cq_offer_revise(&self->offer, &self->revised, true);
  }
}

// Plays the present phrase again. If it is too late for its first notes, it joins without them.
static void replay(cq_performer* self, cq_grid grid, cq_ticks earliest)
{
  cq_turn* turn = &self->turn;
  cq_offer* offer = &self->offer;
  const bool refits = offer->refitted;
  cq_offer_restart(offer, turn, &grid, earliest);
  turn->steadfast = loops(self);
  self->entry_sink(self->entry_handle, true);
  if (refits || !cq_offer_keeps_to(offer, cq_controls_limits(self->live->rules.controls))) {
    fit(self, turn->start);
  }
  cue(self, CQ_MAX(turn->start, soonest(self)));
}

static void replay_soon(cq_performer* self)
{
  if (self->turn.state == CQ_TURN_TAKEN) {
    cq_performer_withdraw(self);
  }
  const cq_grid grid = cq_hearing_unsettled(self->hearing, self->live->now).grid;
  replay(self, grid, cq_schedule_soonest(self->schedule, &grid));
}

static bool bring_back(cq_performer* self, const cq_answer* answer, bool from_top)
{
  if (!answer || !cq_offer_bring_back(&self->offer, &self->turn, answer, from_top)) {
    return false;
  }
  // Withdrawing may cut the newest answer short, or drop it, so it comes after the copy.
  if (self->turn.state == CQ_TURN_TAKEN) {
    cq_performer_withdraw(self);
  }
  self->turn.id = self->offer.whole.id;
  self->turn.repeat = true;
  return true;
}

void cq_performer_play_again(cq_performer* self, const cq_answer* answer)
{
  if (!answer || bring_back(self, answer, true)) {
    cq_offer_turn_to(&self->offer, &self->turn, 0, loops(self));
    replay_soon(self);
  }
}

// Plays a section of the present turn again, once it is time to.
static void come_round(cq_performer* self, size_t section, cq_ticks earliest)
{
  cq_turn* turn = &self->turn;
  if (cq_schedule_is_time_for_line(self->schedule, &turn->grid, earliest)) {
    // A phrase that was changed after its last note is no repeat, as it has yet to sound.
    turn->repeat |= cq_answers_newest(&self->answers, turn->id) != NULL;
    cq_offer_turn_to(&self->offer, turn, section, loops(self));
    replay(self, turn->grid, earliest);
  }
}

bool cq_performer_replay_next_section(cq_performer* self)
{
  const bool has_next = self->turn.section + 1 < self->offer.whole.section_count;
  if (has_next) {
    come_round(self, self->turn.section + 1, self->offer.phrase.end);
  }
  return has_next;
}

bool cq_performer_hold(cq_performer* self)
{
  cq_turn* turn = &self->turn;
  if (turn->state != CQ_TURN_TAKEN) {
    const cq_answer* last = cq_answers_sounded(&self->answers, 1, self->live->now.ticks);
    if (last && last->id == turn->id && self->offer.phrase.count) {
      turn->repeat = true;
    } else if (!bring_back(self, last, true)) {
      return false;
    }
    cq_performer_play_again(self, NULL);
  } else if (!turn->steadfast) {
    if (cq_performer_has_just_moved_on(self)) {
      // Hold was meant for the phrase before this one, so that becomes the present one again.
      cq_answers_cut(&self->answers, turn->id, turn->start);
      bring_back(self, &self->answers.list[0], false);
      turn->state = CQ_TURN_TAKEN;
      turn->start = turn->latest_entry = self->offer.phrase.notes[0].note.onset;
      turn->left = 0;
    }
    turn->steadfast = true;
    cue(self, CQ_MAX(turn->start, soonest(self)));
  }
  if (turn->left) {
    return false;
  }
  come_round(self, 0, cq_offer_loop_end(&self->offer, turn));
  return true;
}

// The present phrase has new notes, so cues it again from `from`. With CQ_NEVER the phrase is over,
// and is played again, unless it is a loop that will come round anyway.
static void change_over(cq_performer* self, cq_ticks from)
{
  cq_turn* turn = &self->turn;
  if (turn->repeat || from == CQ_NEVER) {
    turn->id = ++self->last_id;
    turn->repeat = false;
  }
  if (from != CQ_NEVER) {
    cue(self, from);
  } else if (!(turn->state == CQ_TURN_TAKEN && loops(self)) &&
             cq_live_is_on(self->live, CQ_CONTROL_GENERATE)) {
    replay_soon(self);
  }
}

void cq_performer_choose(cq_performer* self, size_t alternative)
{
  cq_turn* turn = &self->turn;
  cq_ticks from = cq_performer_next_change(self);
  cq_offer_choose(&self->offer, alternative);
  // A phrase that is played again starts at its first note, and this one's may be earlier.
  const cq_ticks entry = self->offer.phrase.notes[0].note.onset;
  if (entry < turn->start) {
    from = from == turn->start ? CQ_MAX(entry, soonest(self)) : from;
    turn->start = turn->latest_entry = entry;
  }
  if (self->offer.outdated) {
    fit(self, turn->start);
  }
  change_over(self, from);
}

static void take_revision(cq_performer* self)
{
  cq_schedule_wake(self->schedule);
  if (self->revised.count) {
    cq_offer_revise(&self->offer, &self->revised, false);
    change_over(self, self->revised_from);
  }
}

void cq_performer_revise(cq_performer* self, cq_revision revision)
{
  const cq_ticks from = cq_performer_next_change(self);
  if (revision != CQ_REVISE_TO_FIT) {
    self->revised_from = from;
    self->composed = take_revision;
    begin_revision(self, revision, from == CQ_NEVER || loops(self) ? self->turn.start : from);
  } else if (from == CQ_NEVER) {
    fit(self, self->turn.start);
  } else {
    fit(self, from);
    change_over(self, from);
  }
}

void cq_performer_outdate(cq_performer* self)
{
  cq_offer_outdate(&self->offer);
}

void cq_performer_mark_judged(cq_performer* self, uint64_t id)
{
  cq_answers_mark_judged(&self->answers, id);
}

static void end_turn(cq_performer* self, cq_ticks at)
{
  if (self->turn.state == CQ_TURN_TAKEN) {
    cq_hearing_hear_own(self->hearing, NULL, at);
    if (!self->turn.repeat) {
      cq_answers_cut(&self->answers, self->turn.id, at);
    }
  }
  self->turn.state = CQ_TURN_NONE;
}

void cq_performer_drop(cq_performer* self, double ago_seconds)
{
  if (self->turn.state != CQ_TURN_NONE) {
    const cq_ticks clock = cq_live_clock(self->live, self->live->now.seconds - ago_seconds);
    end_turn(self, cq_grid_from_clock(&self->turn.grid, clock));
  }
}

void cq_performer_withdraw(cq_performer* self)
{
  if (self->turn.state != CQ_TURN_NONE) {
    cq_cue_writer_send(&self->writer, &self->turn, NULL, soonest(self), NULL);
    end_turn(self, soonest(self));
  }
}

void cq_performer_finish(cq_performer* self, bool restart)
{
  self->draws = restart ? 0 : self->draws;
  self->turn.state = CQ_TURN_NONE;
}
