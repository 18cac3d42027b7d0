#include "consequent/partner.h"

#include "partner/accompanying.h"
#include "partner/chosen_chords.h"
#include "partner/learning.h"
#include "partner/opening.h"
#include "partner/sketch.h"
#include "partner/view_chords.h"
#include "partner/view_update.h"

enum {
  DECISION_EFFORT = 3 // With nothing to compose
};

struct cq_partner {
  cq_live live;
  cq_learning learning;
  cq_composing* composing;
  cq_turns* turns;
  cq_bandleader* leader;
  cq_opening opening;
  cq_accompanying accompanying;
  cq_placed_notes sketch;
  bool event_taken; // And all that is left of hearing it is the loading or learning that it began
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
  partner->composing = cq_composing_new(live, &partner->learning.memories);
  partner->turns = cq_turns_new(live, partner->learning.hearing, partner->composing, sink, handle);
  partner->leader =
      cq_bandleader_new(live, partner->learning.hearing, partner->composing, sink, handle);
  partner->opening =
      (cq_opening){.live = live, .sink = sink, .handle = handle, .due_seconds = INFINITY};
  partner->accompanying.due_seconds = INFINITY;
  if (!learns || !partner->composing || !partner->turns || !partner->leader) {
    cq_partner_free(partner);
    return NULL;
  }
  return partner;
}

void cq_partner_free(cq_partner* partner)
{
  if (partner) {
    cq_accompanying_free(&partner->accompanying);
    cq_opening_free(&partner->opening);
    cq_bandleader_free(partner->leader);
    cq_turns_free(partner->turns);
    cq_composing_free(partner->composing);
    cq_learning_free(&partner->learning);
    free(partner);
  }
}

void cq_partner_set_style_source(cq_partner* partner, cq_style_source source, void* handle)
{
  cq_composing_set_style_source(partner->composing, source, handle);
}

void cq_partner_set_replies_sink(cq_partner* partner, cq_replies_sink sink, void* handle)
{
  partner->accompanying.sink = sink;
  partner->accompanying.handle = handle;
}

void cq_partner_adopt_network(cq_partner* partner, cq_net* net)
{
  cq_composing_adopt_network(partner->composing, net);
}

double cq_partner_due_seconds(const cq_partner* partner)
{
  const double playing =
      fmin(cq_bandleader_due_seconds(partner->leader),
           fmin(partner->opening.due_seconds, partner->accompanying.due_seconds));
  return fmin(playing, fmin(cq_turns_due_seconds(partner->turns),
                            cq_learning_due_seconds(&partner->learning)));
}

static int decide(cq_partner* partner)
{
  if (cq_turns_decide(partner->turns)) {
    return CQ_JOB_EFFORT;
  }
  cq_learning_keep_own(&partner->learning, cq_turns_performer(partner->turns));
  return DECISION_EFFORT;
}

// Timers fire at their own times, so that it does not matter which event shows them to be due.
static int fire_timer(cq_partner* partner, double due)
{
  cq_learning* learning = &partner->learning;
  cq_live_advance(&partner->live, due);
  if (due == cq_learning_due_seconds(learning)) {
    if (cq_learning_wake(learning)) {
      cq_opening_reconsider(&partner->opening);
    }
  } else if (due == partner->opening.due_seconds) {
    cq_opening_begin(&partner->opening, partner->turns, learning->hearing, partner->composing,
                     learning->keys_down || !isinf(learning->take_ends_seconds));
  } else if (due == partner->accompanying.due_seconds) {
    cq_accompanying_prepare(&partner->accompanying, &partner->live, learning->hearing,
                            partner->composing, partner->leader);
  } else if (due == cq_bandleader_due_seconds(partner->leader)) {
    cq_bandleader_decide(partner->leader);
  } else {
    return decide(partner);
  }
  return CQ_JOB_EFFORT;
}

// Takes a step of what is under way, or else is due by some time. Returns the effort, or 0.
static int catch_up(cq_partner* partner, double seconds)
{
  if (cq_turns_is_deciding(partner->turns)) {
    return decide(partner);
  }
  if (cq_opening_step(&partner->opening)) {
    return CQ_JOB_EFFORT;
  }
  const double due = cq_partner_due_seconds(partner);
  return due <= seconds ? fire_timer(partner, due) : 0;
}

static void play_sketch(cq_partner* partner)
{
  const cq_live* live = &partner->live;
  const cq_grid grid = cq_hearing_unsettled(partner->learning.hearing, live->now).grid;
  cq_note notes[CQ_MOST_PLACED_NOTES];
  const cq_take take = {.notes = notes,
                        .count = cq_sketch_write_down(&partner->sketch, &grid, notes)};
  if (take.count && cq_live_is_on(live, CQ_CONTROL_ENABLED) &&
      cq_live_is_on(live, CQ_CONTROL_GENERATE)) {
    cq_turns_play_take(partner->turns, take, &grid);
  }
}

static void obey(cq_partner* partner, cq_command_id command)
{
  if (command == CQ_COMMAND_CAPTURE_A || command == CQ_COMMAND_CAPTURE_B) {
    cq_composing_capture(partner->composing, partner->learning.hearing,
                         command == CQ_COMMAND_CAPTURE_B);
  } else if (command == CQ_COMMAND_PLAY_SKETCH) {
    play_sketch(partner);
  }
}

static void take_event(cq_partner* partner, const cq_event* event)
{
  if (event->type == CQ_EVENT_TIME) {
    return;
  }
  // These only colour the notes, and change no decision.
  if (event->type == CQ_EVENT_EXPRESSION || event->type == CQ_EVENT_SETUP) {
    cq_live_advance(&partner->live, event->at.seconds);
    cq_hearing_hear(partner->learning.hearing, event);
    cq_bandleader_hear(partner->leader, event, (cq_news){0});
    return;
  }
  cq_learning_release_keys(&partner->learning, event);
  const cq_news news = cq_live_hear(&partner->live, event);
  cq_composing_hear(partner->composing, event);
  cq_turns_hear(partner->turns, event, news);
  cq_learning_hear(&partner->learning, cq_turns_performer(partner->turns), event, news);
  cq_bandleader_hear(partner->leader, event, news);
  cq_opening_hear(&partner->opening, event);
  cq_accompanying_hear(&partner->accompanying, &partner->live, event);
  if (event->type == CQ_EVENT_CONTROL && event->control.id == CQ_CONTROL_STYLE && news.changed) {
    cq_composing_load_style(partner->composing);
  } else if (event->type == CQ_EVENT_COMMAND) {
    obey(partner, event->command.id);
  } else if (event->type == CQ_EVENT_SKETCH) {
    cq_sketch_hear(&partner->sketch, event);
  }
}

bool cq_partner_step(cq_partner* partner, const cq_event* event, long* effort)
{
  if (cq_composing_is_loading(partner->composing)) {
    *effort += CQ_JOB_EFFORT;
    cq_composing_go_on_loading(partner->composing);
  } else if (cq_learning_is_busy(&partner->learning)) {
    *effort += CQ_JOB_EFFORT;
    cq_learning_step(&partner->learning);
  } else {
    const int spent = catch_up(partner, event->at.seconds);
    *effort += CQ_MAX(spent, 1);
    if (!spent) {
      take_event(partner, event);
      partner->event_taken = true;
    }
  }
  const bool heard = partner->event_taken && !cq_composing_is_loading(partner->composing) &&
                     !cq_learning_is_busy(&partner->learning);
  partner->event_taken &= !heard;
  return !heard;
}

cq_report cq_partner_report(const cq_partner* partner)
{
  const cq_recorder* recorder = &partner->learning.recorder;
  return (cq_report){recorder->notes_learnt, recorder->changes + partner->live.chosen_changes,
                     cq_first_fault(recorder->status, cq_composing_status(partner->composing))};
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

cq_edits* cq_partner_snapshot_edits(cq_partner* partner, cq_journal* const journals[CQ_SLOT_COUNT])
{
  cq_edits* edits = cq_edits_begin(cq_memories_edits(&partner->learning.memories), NULL);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT && edits; ++slot) {
    edits->saved_notes[slot] = journals[slot] ? cq_journal_note_count(journals[slot]) : 0;
  }
  return edits;
}

cq_status cq_partner_restore(cq_partner* partner, cq_restored restored)
{
  if (cq_restored_has_notes(&restored, CQ_SLOT_MEMORY)) {
    // A restore has no time, so how much of our phrase has sounded is unknown: it is kept whole.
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
  cq_view_show_chords(view, &partner->live, cq_turns_performer(partner->turns),
                      partner->learning.hearing, now);
  cq_view_show_takes(view, &partner->learning.memories, skipped_takes);
  view->sketch = partner->sketch;
}
