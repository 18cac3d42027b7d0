#include "partner/view_update.h"

#include "consequent/base.h"
#include "motifs/catalogue.h"
#include "partner/echo.h"

#include <stdlib.h>
#include <string.h>

// The player is still listened to for this long after the last key came up.
static const double breath_seconds = 1.0;

static const double handover_seconds = CQ_PREVIEW_SECONDS + 2 * CQ_LEAD_SECONDS;

// How much music the view keeps before the latest note. It is more than a window shows at once.
enum {
  SHOWN_TICKS = 64 * CQ_QUARTER
};

static cq_activity activity(const cq_live* live, const cq_turn* turn, cq_moment now)
{
  if (!cq_live_is_on(live, CQ_CONTROL_ENABLED)) {
    return CQ_ACTIVITY_BYPASSED;
  }
  if (turn->state == CQ_TURN_TAKEN) {
    // A phrase that follows another is cued a moment early, which is no pause.
    const double wait = cq_live_seconds_at(live, &turn->grid, turn->start) - now.seconds;
    const bool waits = turn->yields_from != CQ_NEVER &&
                       wait > (turn->purpose == CQ_PURPOSE_ANSWER ? 0 : handover_seconds);
    return waits ? CQ_ACTIVITY_READY : CQ_ACTIVITY_PLAYING;
  }
  return live->rules.held ||
                 (live->has_played && now.seconds < live->lifted.seconds + breath_seconds)
             ? CQ_ACTIVITY_LISTENING
             : CQ_ACTIVITY_WAITING;
}

uint64_t cq_view_stamp_of(const cq_live* live, const cq_turns* turns, cq_moment now)
{
  const cq_performer* performer = cq_turns_performer(turns);
  const cq_answer* latest = cq_answers_sounded(cq_performer_answers(performer), 1, now.ticks);
  // The time in `live` is that of the latest event or timer.
  uint64_t stamp = cq_mix(0, (uint64_t)llround(live->now.seconds * 1e6));
  stamp = cq_mix(stamp, live->chosen.count);
  stamp = cq_mix(stamp, latest ? latest->id : 0);
  return cq_mix(stamp, activity(live, cq_performer_turn(performer), now));
}

static void show_phrase(cq_shown_phrase* shown, uint64_t id, const cq_heard* notes, size_t count,
                        cq_ticks end)
{
  shown->id = id;
  shown->start = count ? notes[0].note.onset : end;
  shown->end = end;
  shown->judged = false;
  shown->count = CQ_MIN(count, CQ_COUNT(shown->notes));
  memcpy(shown->notes, notes, shown->count * sizeof(cq_heard));
}

static void show_present(cq_shown_phrase* shown, const cq_turn* turn, const cq_phrase* phrase)
{
  show_phrase(shown, turn->id, phrase->notes, phrase->count, phrase->end);
  // An earlier answer that is played again keeps its old times until it is moved to the turn.
  shown->start = turn->start < shown->end ? CQ_MIN(shown->start, turn->start) : shown->start;
}

// Merges in the voices that `harmonise` added, from the last note backwards.
static void show_harmony(cq_shown_phrase* shown, const cq_parts* harmony)
{
  size_t left = CQ_MIN(harmony->count, CQ_MOST_SHOWN_NOTES - shown->count);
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

static void show_phrases(cq_view* view, const cq_performer* performer, cq_moment now)
{
  const cq_turn* turn = cq_performer_turn(performer);
  const cq_offer* offer = cq_performer_offer(performer);
  const cq_answers* answers = cq_performer_answers(performer);
  const cq_answer* listed = cq_answers_newest(answers, turn->id);
  const cq_parts harmony = cq_performer_harmony(performer);
  show_present(&view->offer, turn, &offer->phrase);
  show_harmony(&view->offer, &harmony);
  view->offer.judged = listed && listed->judged;
  view->cued = turn->state == CQ_TURN_TAKEN;
  view->chosen = offer->chosen;
  view->alternative_count = CQ_MIN(offer->alternative_count, CQ_MOST_SHOWN_ALTERNATIVES);
  for (size_t i = 0; i < view->alternative_count; ++i) {
    show_present(&view->alternatives[i], turn, &offer->alternatives->phrases[i]);
  }
  for (view->answer_count = 0; view->answer_count < CQ_MOST_ANSWERS; ++view->answer_count) {
    const cq_answer* answer = cq_answers_sounded(answers, (int)view->answer_count + 1, now.ticks);
    if (!answer) {
      break;
    }
    cq_shown_phrase* shown = &view->answers[view->answer_count];
    show_phrase(shown, answer->id, answer->notes, answer->count, answer->end);
    shown->judged = answer->judged;
  }
}

static void show_heard(cq_view* view, const cq_turns* turns, cq_hearing* hearing,
                       const cq_unsettled* unsettled)
{
  const cq_turn* turn = cq_performer_turn(cq_turns_performer(turns));
  // The context has room for only so many of our notes, so it leaves out the offer's, which the
  // view has anyway.
  const cq_ticks until = view->cued && !turn->steadfast ? view->offer.start : CQ_NEVER;
  const size_t count =
      cq_hearing_context(hearing, unsettled, until, view->heard, CQ_COUNT(view->heard));
  cq_mark_motifs(view->heard, count, view->marks);
  const cq_heard* last_played = NULL;
  view->key = (cq_key){0};
  for (const cq_heard* heard = view->heard; heard < view->heard + count; ++heard) {
    last_played = heard->own ? last_played : heard;
    view->key =
        cq_note_is_drum(&heard->note) || (heard->own && last_played) ? view->key : heard->key;
  }
  const bool over = turn->state == CQ_TURN_NONE && count && !cq_turns_owe_answer(turns) &&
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

static void show_chord(cq_view* view, cq_sheet_chord chord, cq_ticks from, cq_ticks until)
{
  chord.start = CQ_MAX(chord.start, from);
  chord.end = CQ_MIN(chord.end, until);
  if (chord.start < chord.end && view->chord_count < CQ_MOST_SHOWN_CHORDS) {
    view->chords[view->chord_count++] = chord;
  }
}

// Sections are only known from the whole piece, of which the view has just the end. So the chords
// come from a lead sheet of all the context, and the offer. If memory runs out there are none.
static void show_chords(cq_view* view, cq_hearing* hearing, const cq_unsettled* unsettled,
                        const cq_phrase* offer)
{
  const cq_ticks offered = view->fresh ? view->offer.start : CQ_NEVER;
  cq_lead_sheet sheet = {0};
  cq_heard* notes = malloc((CQ_MOST_CONTEXT_NOTES + CQ_MOST_PHRASE_NOTES) * sizeof(*notes));
  if (notes) {
    size_t count = cq_hearing_context(hearing, unsettled, offered, notes, CQ_MOST_CONTEXT_NOTES);
    for (size_t i = 0; view->fresh && i < offer->count; ++i) {
      notes[count++] = offer->notes[i];
    }
    cq_lead_sheet_write(notes, count, &sheet);
  }
  free(notes);
  const cq_ticks first = view->heard_count ? view->heard[0].note.onset : view->offer.start;
  const cq_ticks last =
      view->heard_count ? view->heard[view->heard_count - 1].note.onset : -CQ_NEVER;
  view->chord_count = 0;
  for (size_t i = sheet.count - CQ_MIN(sheet.count, CQ_MOST_SHOWN_CHORDS - 1); i < sheet.count;
       ++i) {
    if (sheet.chords[i].end > first) {
      // A chord is cut in two where the offer begins. The first half is left out if it had no
      // notes.
      const bool unheard = sheet.chords[i].start > last && sheet.chords[i].end > offered;
      show_chord(view, sheet.chords[i], unheard ? offered : -CQ_NEVER, offered);
      show_chord(view, sheet.chords[i], offered, view->offer.end);
    }
  }
  free(sheet.chords);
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

void cq_view_show_takes(cq_view* view, const cq_memories* memories, size_t skipped)
{
  const cq_journal* journal = cq_memory_journal(memories->slots[CQ_SLOT_MEMORY]);
  const cq_edits* edits = memories->edits;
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

void cq_view_show_music(cq_view* view, const cq_live* live, const cq_turns* turns,
                        cq_hearing* hearing, cq_moment now)
{
  const cq_performer* performer = cq_turns_performer(turns);
  const cq_unsettled unsettled = cq_hearing_unsettled(hearing, live->rules.held ? now : live->now);
  show_phrases(view, performer, now);
  show_heard(view, turns, hearing, &unsettled);
  show_chords(view, hearing, &unsettled, &cq_performer_offer(performer)->phrase);
  view->offer_bar_line =
      view->offer.count ? cq_turn_first_bar_line(cq_performer_turn(performer)) : 0;
  view->activity = activity(live, cq_performer_turn(performer), now);
  view->grid = view->cued ? cq_performer_turn(performer)->grid : unsettled.grid;
  view->holding = live->rules.held > 0;
  view->follows_player = cq_live_follows_player(live);
  view->song_origin = cq_live_song_origin(live, &view->grid);
  view->gesture = live->gesture;
  view->chosen_chords = live->chosen;
  view->sketch = live->sketch;
}
