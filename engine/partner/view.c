#include "consequent/view.h"

#include "consequent/base.h"
#include "partner/echo.h"
#include "partner/parts.h"

#include <string.h>

// The player is still listened to for this long after the last key came up.
static const double breath_seconds = 1.0;

static const double handover_seconds = CQ_PREVIEW_SECONDS + 2 * CQ_LEAD_SECONDS;

// More than a window shows at once, before the latest of the player's notes or before the offer.
enum {
  SHOWN_TICKS = 64 * CQ_QUARTER
};

static cq_activity activity(const cq_partner* partner, cq_moment now)
{
  const cq_hands* hands = &partner->stage.hands;
  const cq_turn* turn = &partner->turns.performer.turn;
  if (!cq_stage_is_on(&partner->stage, CQ_CONTROL_ENABLED)) {
    return CQ_ACTIVITY_BYPASSED;
  }
  if (turn->state == CQ_TURN_TAKEN) {
    // A phrase that follows another is cued a moment early, which is no pause.
    const double wait =
        cq_performer_seconds_at(&partner->turns.performer, &turn->grid, turn->start) - now.seconds;
    const bool waits = turn->yields_from != CQ_NEVER &&
                       wait > (turn->purpose == CQ_PURPOSE_ANSWER ? 0 : handover_seconds);
    return waits ? CQ_ACTIVITY_READY : CQ_ACTIVITY_PLAYING;
  }
  return hands->held || (hands->has_played && now.seconds < hands->lifted.seconds + breath_seconds)
             ? CQ_ACTIVITY_LISTENING
             : CQ_ACTIVITY_WAITING;
}

uint64_t cq_view_stamp(cq_partner* partner, cq_moment now)
{
  const cq_answer* latest = cq_answers_sounded(&partner->turns.performer.answers, 1, now.ticks);
  // The stage's time is that of the latest event or timer.
  uint64_t stamp = cq_mix(0, (uint64_t)llround(partner->stage.now.seconds * 1e6));
  stamp = cq_mix(stamp, latest ? latest->id : 0);
  return cq_mix(stamp, activity(partner, now));
}

static void show_phrase(cq_shown_phrase* shown, const cq_answer* answer)
{
  shown->id = answer->id;
  shown->start = answer->count ? answer->notes[0].note.onset : answer->end;
  shown->end = answer->end;
  shown->judged = answer->judged;
  shown->count = CQ_MIN(answer->count, CQ_COUNT(shown->notes));
  memcpy(shown->notes, answer->notes, shown->count * sizeof(cq_heard));
}

static void show_present(cq_shown_phrase* shown, const cq_turn* turn, cq_phrase* phrase)
{
  show_phrase(shown, &(cq_answer){.notes = phrase->notes,
                                  .count = phrase->count,
                                  .end = phrase->end,
                                  .id = turn->id});
  // An answer that was brought back has yet to be moved to the turn.
  shown->start = turn->start < shown->end ? CQ_MIN(shown->start, turn->start) : shown->start;
}

// Merges in the voices that `harmonise` added, as under a chord.
static void show_harmony(cq_shown_phrase* shown, const cq_parts* harmony)
{
  size_t left = CQ_MIN(harmony->count, CQ_MOST_PHRASE_NOTES - shown->count);
  size_t kept = shown->count;
  shown->count += left;
  while (left) {
    const cq_note* note = &harmony->notes[left - 1].note;
    cq_heard* place = &shown->notes[kept + left - 1];
    if (kept && shown->notes[kept - 1].note.onset >= note->onset) {
      *place = shown->notes[--kept];
    } else {
      *place = (cq_heard){.note = *note, .under_chord = true, .own = true};
      --left;
    }
  }
}

static void show_phrases(cq_view* view, cq_performer* performer, cq_moment now)
{
  show_present(&view->offer, &performer->turn, &performer->phrase);
  if (performer->harmonised == view->offer.id) {
    show_harmony(&view->offer, &performer->harmony);
  }
  view->offer.judged = performer->answers.count &&
                       performer->answers.list[0].id == view->offer.id &&
                       performer->answers.list[0].judged;
  view->cued = performer->turn.state == CQ_TURN_TAKEN;
  view->chosen = performer->chosen;
  view->alternative_count = performer->alternatives.count;
  for (size_t i = 0; i < view->alternative_count; ++i) {
    show_present(&view->alternatives[i], &performer->turn, &performer->alternatives.phrases[i]);
  }
  for (view->answer_count = 0; view->answer_count < CQ_MOST_ANSWERS; ++view->answer_count) {
    const cq_answer* answer =
        cq_answers_sounded(&performer->answers, (int)view->answer_count + 1, now.ticks);
    if (!answer) {
      break;
    }
    show_phrase(&view->answers[view->answer_count], answer);
  }
}

static void show_heard(cq_view* view, const cq_partner* partner, const cq_unsettled* unsettled)
{
  const cq_turn* turn = &partner->turns.performer.turn;
  // The context has room for only so many of our notes, and the offer's are shown anyway.
  const cq_ticks until = view->cued && !turn->steadfast ? view->offer.start : CQ_NEVER;
  const size_t count = cq_ear_context(partner->ear, unsettled, until, view->heard);
  cq_mark_motifs(view->heard, count, view->marks);
  const cq_heard* last_played = NULL;
  view->key = (cq_key){0};
  for (const cq_heard* heard = view->heard; heard < view->heard + count; ++heard) {
    last_played = heard->own ? last_played : heard;
    view->key =
        cq_note_is_drum(&heard->note) || (heard->own && last_played) ? view->key : heard->key;
  }
  const bool over = turn->state == CQ_TURN_NONE && count && !partner->turns.performer.unanswered &&
                    (!last_played || last_played->note.onset < view->offer.start);
  view->fresh = view->offer.count && (view->cued || over);

  const cq_ticks played_from = last_played ? last_played->note.onset - SHOWN_TICKS : 0;
  const cq_ticks own_from = count ? view->heard[count - 1].note.onset - SHOWN_TICKS : 0;
  view->heard_count = 0;
  for (size_t i = 0; i < count; ++i) {
    const cq_heard heard = view->heard[i];
    if (heard.note.onset >= (heard.own ? own_from : played_from) &&
        !(heard.own && view->fresh && heard.note.onset >= view->offer.start)) {
      view->marks[view->heard_count] = view->marks[i];
      view->heard[view->heard_count++] = heard;
    }
  }
  view->echo =
      view->fresh ? cq_find_echo(view->heard, view->heard_count, &view->offer) : (cq_echo){0};
}

static void show_take(cq_shown_take* shown, cq_take take)
{
  const cq_note* last = &take.notes[take.count - 1];
  const cq_note* first = &take.notes[0];
  const cq_ticks bar = cq_metre_bar(first->metre);
  shown->origin = take.origin;
  shown->notes = take.count;
  shown->bars = last->onset / bar + 1;
  shown->song_bar = take.song == CQ_NOWHERE
                        ? 0
                        : (take.song - first->deviation - first->in_bar + bar / 2) / bar + 1;
  shown->count = CQ_MIN(take.count, CQ_MOST_GLIMPSED_NOTES);
  for (size_t i = 0; i < shown->count; ++i) {
    shown->glimpse[i] = (cq_heard){.note = take.notes[i], .own = take.origin != CQ_ORIGIN_PLAYED};
  }
}

static void show_takes(cq_view* view, const cq_memories* memories, size_t skipped)
{
  const cq_journal* journal = cq_memory_journal(memories->slots[CQ_SLOT_MEMORY]);
  const cq_edits* edits = cq_memories_edits(memories);
  view->can_undo = cq_edits_can_undo(edits);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    view->set_aside[slot] = edits->aside[slot].note_count;
  }
  view->take_count = cq_journal_take_count(journal);
  view->skipped_takes = CQ_MIN(skipped, view->take_count);
  for (size_t i = 0; i < cq_view_shown_takes(view); ++i) {
    show_take(&view->takes[i],
              cq_journal_take(journal, view->take_count - view->skipped_takes - 1 - i));
  }
}

void cq_view_update(cq_view* view, cq_partner* partner, cq_moment now, size_t skipped_takes)
{
  const cq_stage* stage = &partner->stage;
  const cq_unsettled unsettled =
      cq_ear_unsettled(partner->ear, stage->hands.held ? now : stage->now);
  show_phrases(view, &partner->turns.performer, now);
  show_heard(view, partner, &unsettled);
  show_takes(view, &partner->memories, skipped_takes);
  view->activity = activity(partner, now);
  view->grid = view->cued ? partner->turns.performer.turn.grid : unsettled.grid;
  view->holding = stage->hands.held > 0;
  view->follows_player = cq_stage_follows_player(stage);
  view->song_origin =
      cq_stage_is_rolling(stage)
          ? cq_grid_from_clock(&view->grid, stage->transport_ticks - stage->transport.song)
          : CQ_NOWHERE;
  view->gesture = stage->gesture;
  view->sketch = partner->sketch;
}
