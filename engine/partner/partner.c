#include "consequent/partner.h"

#include "partner/audition.h"
#include "partner/bandleader.h"
#include "partner/chosen_chords.h"
#include "partner/opening.h"
#include "partner/view_update.h"

enum {
  DECISION_EFFORT = 3, // With nothing to compose
  SKETCH_VELOCITY = 80,
  SKETCH_GAP = CQ_SKETCH_STEP / 8, // So that a repeated note is struck anew
};

struct cq_partner {
  cq_live live;
  cq_learning learning;
  cq_composing* composing;
  cq_turns* turns;
  cq_bandleader* leader;
  cq_opening* opening;
  uint64_t own_learnt; // The id of the latest answer that keep_own has considered
  bool event_taken;    // The present event is heard, but for loading or learning that it began
};

cq_partner* cq_partner_new(cq_cue_sink sink, void* handle)
{
  cq_partner* partner = calloc(1, sizeof(cq_partner));
  if (!partner) {
    return NULL;
  }
  cq_live* live = &partner->live;
  cq_live_init(live);
  const bool learns = cq_learning_init(&partner->learning, live);
  partner->composing = cq_composing_new(&partner->learning);
  partner->turns = cq_turns_new(live, partner->learning.hearing, partner->composing, sink, handle);
  partner->leader =
      cq_bandleader_new(live, partner->learning.hearing, partner->composing, sink, handle);
  partner->opening =
      cq_opening_new(&partner->learning, partner->turns, partner->composing, sink, handle);
  if (!learns || !partner->composing || !partner->opening || !partner->turns || !partner->leader) {
    cq_partner_free(partner);
    return NULL;
  }
  return partner;
}

void cq_partner_free(cq_partner* partner)
{
  if (partner) {
    cq_opening_free(partner->opening);
    cq_bandleader_free(partner->leader);
    cq_turns_free(partner->turns);
    cq_composing_free(partner->composing);
    cq_learning_free(&partner->learning);
    free(partner);
  }
}

void cq_partner_adopt_style(cq_partner* partner, cq_model* style)
{
  cq_composing_adopt_style(partner->composing, style);
}

void cq_partner_adopt_network(cq_partner* partner, cq_net* net)
{
  cq_composing_adopt_network(partner->composing, net);
}

double cq_partner_due_seconds(const cq_partner* partner)
{
  const double playing =
      fmin(cq_bandleader_due_seconds(partner->leader), cq_opening_due_seconds(partner->opening));
  return fmin(playing, fmin(cq_turns_schedule(partner->turns)->due_seconds,
                            cq_learning_due_seconds(&partner->learning)));
}

static void judge(cq_partner* partner, const cq_answer* answer, cq_origin origin)
{
  if (answer && partner->learning.on && !(answer->judged && origin == CQ_ORIGIN_KEPT)) {
    cq_learning_add(&partner->learning, answer->notes, answer->count, origin);
    cq_performer_mark_judged(cq_turns_performer(partner->turns), answer->id);
  }
}

// For Keep and Reject, whose value names an answer.
static void judge_numbered(cq_partner* partner, int value, cq_origin origin)
{
  const cq_performer* performer = cq_turns_performer(partner->turns);
  const cq_answers* answers = cq_performer_answers(performer);
  const cq_phrase* phrase = &cq_performer_offer(performer)->phrase;
  const cq_answer* listed = cq_answers_newest(answers, cq_performer_turn(performer)->id);
  const int number = cq_audition_answer(performer, &partner->live, value);
  if (number != CQ_PRESENT_ANSWER) {
    judge(partner, cq_answers_sounded(answers, number, partner->live.now.ticks), origin);
  } else if (listed) {
    judge(partner, listed, origin);
  } else if (phrase->count && partner->learning.on) {
    cq_learning_add(&partner->learning, phrase->notes, phrase->count, origin);
  }
}

// With `learn_own` on, keeps the latest answer once it is over.
static void keep_own(cq_partner* partner)
{
  const cq_turn* turn = cq_performer_turn(cq_turns_performer(partner->turns));
  const cq_answers* answers = cq_performer_answers(cq_turns_performer(partner->turns));
  const size_t sounding =
      turn->state == CQ_TURN_TAKEN && !turn->repeat && cq_answers_newest(answers, turn->id);
  if (sounding < answers->count && answers->list[sounding].id > partner->own_learnt) {
    partner->own_learnt = answers->list[sounding].id;
    if (cq_live_is_on(&partner->live, CQ_CONTROL_LEARN_OWN)) {
      judge(partner, &answers->list[sounding], CQ_ORIGIN_KEPT);
    }
  }
}

static int decide(cq_partner* partner)
{
  cq_turns_decide(partner->turns);
  if (cq_performer_is_busy(cq_turns_performer(partner->turns))) {
    return CQ_JOB_EFFORT;
  }
  keep_own(partner);
  return DECISION_EFFORT;
}

// Timers fire at their own times, so that it does not matter which event shows them to be due.
static int fire_timer(cq_partner* partner, double due)
{
  cq_learning* learning = &partner->learning;
  cq_live_advance(&partner->live, due);
  if (due == cq_learning_due_seconds(learning)) {
    if (cq_learning_wake(learning)) {
      cq_opening_reconsider(partner->opening);
    }
  } else if (due == cq_opening_due_seconds(partner->opening)) {
    cq_opening_begin(partner->opening);
  } else if (due == cq_bandleader_due_seconds(partner->leader)) {
    cq_bandleader_decide(partner->leader);
  } else {
    return decide(partner);
  }
  return CQ_JOB_EFFORT;
}

// Plays the sketch from the next bar line, and then continues it, with nothing else as context.
static void play_sketch(cq_partner* partner)
{
  const cq_live* live = &partner->live;
  cq_hearing* hearing = partner->learning.hearing;
  const cq_grid grid = cq_hearing_unsettled(hearing, live->now).grid;
  const int32_t bar = cq_metre_bar(grid.metre);
  cq_note notes[CQ_MOST_PLACED_NOTES];
  cq_take take = {.notes = notes};
  for (size_t i = 0; i < live->sketch.count; ++i) {
    const cq_placed_note placed = live->sketch.notes[i];
    const int32_t onset = placed.step * CQ_SKETCH_STEP;
    notes[take.count] = (cq_note){.onset = onset,
                                  .length = placed.steps * CQ_SKETCH_STEP - SKETCH_GAP,
                                  .in_bar = onset % bar,
                                  .tempo = grid.tempo,
                                  .metre = grid.metre,
                                  .pitch = placed.pitch,
                                  .velocity = SKETCH_VELOCITY};
    take.count += placed.steps && placed.pitch < CQ_PITCHES;
  }
  if (!take.count || !cq_live_is_on(live, CQ_CONTROL_ENABLED) ||
      !cq_live_is_on(live, CQ_CONTROL_GENERATE)) {
    return;
  }
  qsort(notes, take.count, sizeof(cq_note), cq_compare_notes);
  const cq_ticks start = cq_schedule_next_line(cq_turns_schedule(partner->turns), &grid, 0.0, bar);
  const cq_ticks end = cq_performer_sound(cq_turns_performer(partner->turns), take, &grid, start);
  cq_hearing_flush(hearing, live->now);
  cq_hearing_forget(hearing);
  cq_hearing_recall(hearing, take, start + cq_floor_to(notes[take.count - 1].onset, bar) + bar);
  cq_turns_ask(partner->turns, cq_grid_to_clock(&grid, end), 0);
}

static void obey(cq_partner* partner, cq_command_id command, int value)
{
  if (command == CQ_COMMAND_KEEP || command == CQ_COMMAND_REJECT) {
    judge_numbered(partner, value,
                   command == CQ_COMMAND_KEEP ? CQ_ORIGIN_KEPT : CQ_ORIGIN_REJECTED);
  } else if (command == CQ_COMMAND_CAPTURE_A || command == CQ_COMMAND_CAPTURE_B) {
    cq_composing_capture(partner->composing, command == CQ_COMMAND_CAPTURE_B);
  } else if (command == CQ_COMMAND_PLAY_SKETCH) {
    play_sketch(partner);
  }
}

static void take_event(cq_partner* partner, const cq_event* event)
{
  if (event->type == CQ_EVENT_TIME) {
    return;
  }
  // These only affect how notes are written down, and change no decision.
  if (event->type == CQ_EVENT_EXPRESSION || event->type == CQ_EVENT_SETUP) {
    cq_live_advance(&partner->live, event->at.seconds);
    cq_hearing_hear(partner->learning.hearing, event, 0);
    cq_bandleader_hear(partner->leader, event, (cq_news){0});
    return;
  }
  cq_learning_release_keys(&partner->learning, event);
  const cq_news news = cq_live_hear(&partner->live, event);
  cq_turns_hear(partner->turns, event, news);
  if (news.effect == CQ_CUES_MAY_YIELD) {
    keep_own(partner);
  } else if (event->type == CQ_EVENT_COMMAND) {
    obey(partner, event->command.id, event->command.value);
  }
  cq_learning_hear(&partner->learning, event, news);
  cq_bandleader_hear(partner->leader, event, news);
  cq_opening_hear(partner->opening, event);
}

// Takes a step of the work that is under way, or else fires a timer that is due by `seconds`.
// Returns the effort, or 0 if there was nothing to do.
static int catch_up(cq_partner* partner, double seconds)
{
  if (cq_composing_is_loading(partner->composing)) {
    cq_composing_go_on_loading(partner->composing);
  } else if (cq_learning_is_busy(&partner->learning)) {
    cq_learning_step(&partner->learning);
  } else if (!cq_performer_work(cq_turns_performer(partner->turns)) &&
             !cq_opening_step(partner->opening)) {
    const double due = cq_partner_due_seconds(partner);
    return due <= seconds ? fire_timer(partner, due) : 0;
  }
  return CQ_JOB_EFFORT;
}

bool cq_partner_step(cq_partner* partner, const cq_event* event, long* effort)
{
  const int spent = catch_up(partner, event->at.seconds);
  *effort += CQ_MAX(spent, 1);
  if (!spent) {
    take_event(partner, event);
    partner->event_taken = true;
  }
  const bool heard = partner->event_taken && !cq_learning_is_busy(&partner->learning) &&
                     !cq_composing_is_loading(partner->composing);
  partner->event_taken &= !heard;
  return !heard;
}

cq_report cq_partner_report(const cq_partner* partner)
{
  cq_report report = partner->learning.report;
  report.changes += partner->live.chosen_changes;
  report.status = cq_first_fault(report.status, cq_composing_status(partner->composing));
  return report;
}

void cq_partner_write_chords(const cq_partner* partner, cq_bytes* bytes)
{
  cq_chosen_chords_write(&partner->live.chosen, bytes);
}

cq_status cq_partner_read_chords(cq_partner* partner, const void* data, size_t size)
{
  return cq_live_read_chords(&partner->live, data, size);
}

cq_journal* cq_partner_snapshot(cq_partner* partner, cq_slot slot)
{
  return cq_learning_snapshot(&partner->learning, slot);
}

cq_edits* cq_partner_snapshot_edits(const cq_partner* partner)
{
  return cq_edits_copy(partner->learning.memories.edits);
}

cq_status cq_partner_restore(cq_partner* partner, cq_restored restored)
{
  if (cq_restored_has_notes(&restored, CQ_SLOT_MEMORY)) {
    // A restore comes with no time. We cannot tell how much of our phrase has sounded, so all of it
    // counts as played.
    cq_turns_start_afresh(partner->turns);
    cq_live_forget(&partner->live);
  }
  return cq_learning_restore(&partner->learning, restored);
}

uint64_t cq_view_stamp(cq_partner* partner, cq_moment now)
{
  return cq_view_stamp_of(&partner->live, partner->turns, now);
}

void cq_view_update(cq_view* view, cq_partner* partner, cq_moment now, size_t skipped_takes)
{
  cq_view_show_music(view, &partner->live, partner->turns, partner->learning.hearing, now);
  cq_view_show_takes(view, &partner->learning.memories, skipped_takes);
}
