#include "partner/hearing.h"

#include "memory/feedback.h"

#include <stdlib.h>
#include <string.h>

// Our notes have only a share of the context, so that they never push out the player's, which are
// the themes to return to.
enum {
  OWN_ONE_IN = 3,
  MOST_PLAYED = CQ_MOST_CONTEXT_NOTES - CQ_MOST_CONTEXT_NOTES / OWN_ONE_IN,
  MOST_RECALLED = 512,
};

// The latest notes, oldest first.
typedef struct {
  cq_heard* notes;
  size_t count;
  size_t room;
  size_t kept; // When the room runs out
} history;

struct cq_hearing {
  cq_played_sink sink;
  void* handle;
  cq_predictability feedback;
  cq_transcriber* transcriber;
  cq_listener* listener;
  history played;
  history own;
  bool recalled;

  // To see the latest notes before they are settled, we flush copies of the two above. The player
  // may yet go on, so the originals must not be flushed.
  cq_transcriber* trial_transcriber;
  cq_listener* trial_listener;
  cq_played unsettled[CQ_TRANSCRIBER_NOTES];

  cq_heard played_notes[MOST_PLAYED + MOST_PLAYED / 8];
  cq_heard own_notes[2 * CQ_MOST_PHRASE_NOTES];
};

// Copies the latest of some notes, which may be the list's own.
static void take_latest(history* list, const history* from)
{
  const size_t count = CQ_MIN(from->count, list->kept);
  memmove(list->notes, from->notes + from->count - count, count * sizeof(cq_heard));
  list->count = count;
}

static size_t count_before(const history* list, cq_ticks time)
{
  size_t count = list->count;
  while (count && list->notes[count - 1].note.onset >= time) {
    --count;
  }
  return count;
}

// With no note, the listener is flushed.
static void listen(const cq_hearing* hearing, cq_listener* listener, const cq_note* note,
                   history* list)
{
  if (note) {
    cq_listener_hear(listener, note, 0, &hearing->feedback);
  } else {
    cq_listener_flush(listener, &hearing->feedback);
  }
  for (cq_heard heard; cq_listener_next(listener, &heard);) {
    if (list->count == list->room) {
      take_latest(list, list);
    }
    list->notes[list->count++] = heard;
  }
}

static void settle(cq_hearing* hearing)
{
  for (cq_played played; cq_transcriber_next(hearing->transcriber, &played);) {
    if (cq_note_is_music(&played.note)) {
      listen(hearing, hearing->listener, &played.note, &hearing->played);
    }
    if (hearing->sink) {
      hearing->sink(hearing->handle, &played);
    }
  }
}

cq_hearing* cq_hearing_new(cq_played_sink sink, void* handle)
{
  cq_hearing* hearing = calloc(1, sizeof(cq_hearing));
  if (!hearing) {
    return NULL;
  }
  hearing->sink = sink;
  hearing->handle = handle;
  hearing->played =
      (history){hearing->played_notes, 0, CQ_COUNT(hearing->played_notes), MOST_PLAYED};
  hearing->own =
      (history){hearing->own_notes, 0, CQ_COUNT(hearing->own_notes), CQ_MOST_PHRASE_NOTES};
  hearing->transcriber = cq_transcriber_new();
  hearing->listener = cq_listener_new();
  hearing->trial_transcriber = cq_transcriber_new();
  hearing->trial_listener = cq_listener_new();
  if (!hearing->transcriber || !hearing->listener || !hearing->trial_transcriber ||
      !hearing->trial_listener) {
    cq_hearing_free(hearing);
    return NULL;
  }
  return hearing;
}

void cq_hearing_free(cq_hearing* hearing)
{
  if (hearing) {
    cq_transcriber_free(hearing->transcriber);
    cq_listener_free(hearing->listener);
    cq_transcriber_free(hearing->trial_transcriber);
    cq_listener_free(hearing->trial_listener);
    free(hearing);
  }
}

void cq_hearing_copy(cq_hearing* to, const cq_hearing* from)
{
  to->feedback = from->feedback;
  cq_transcriber_copy(to->transcriber, from->transcriber);
  cq_listener_copy(to->listener, from->listener);
  take_latest(&to->played, &from->played);
  take_latest(&to->own, &from->own);
  to->recalled = from->recalled;
}

void cq_hearing_follow_clock(cq_hearing* hearing, const cq_live* live, cq_transport_change change)
{
  if (change == CQ_TRANSPORT_LOCATE) {
    cq_hearing_forget(hearing);
  }
  cq_transport transport = live->transport;
  transport.change = change;
  transport.song = cq_live_song(live, live->now.ticks);
  transport.bar_line +=
      cq_floor_to(CQ_MAX(live->now.ticks - transport.bar_line, 0), cq_metre_bar(transport.metre));
  cq_transcriber_set_clock(hearing->transcriber, live->now, &transport,
                           cq_live_follows_player(live));
  settle(hearing);
}

void cq_hearing_hear(cq_hearing* hearing, const cq_event* event, uint32_t tag)
{
  if (event->type == CQ_EVENT_KEY_DOWN) {
    hearing->played.count = hearing->recalled ? 0 : hearing->played.count;
    hearing->recalled = false;
    cq_transcriber_key_down(hearing->transcriber, event->at, event->key.channel, event->key.pitch,
                            event->key.velocity, tag);
    settle(hearing);
  } else if (event->type == CQ_EVENT_KEY_UP) {
    cq_transcriber_key_up(hearing->transcriber, event->at, event->key.channel, event->key.pitch);
    settle(hearing);
  } else {
    cq_transcriber_hear(hearing->transcriber, event);
  }
}

void cq_hearing_flush(cq_hearing* hearing, cq_moment now)
{
  cq_transcriber_flush(hearing->transcriber, now);
  settle(hearing);
}

void cq_hearing_set_memory(cq_hearing* hearing, const cq_model* model)
{
  hearing->feedback = cq_feedback(model->cueing);
}

void cq_hearing_forget(cq_hearing* hearing)
{
  cq_listener_reset(hearing->listener);
  hearing->played.count = 0;
  hearing->own.count = 0;
  hearing->recalled = false;
}

cq_unsettled cq_hearing_unsettled(cq_hearing* hearing, cq_moment now)
{
  cq_transcriber* trial = hearing->trial_transcriber;
  cq_transcriber_copy(trial, hearing->transcriber);
  cq_transcriber_flush(trial, now);
  size_t count = 0;
  while (count < CQ_TRANSCRIBER_NOTES && cq_transcriber_next(trial, &hearing->unsettled[count])) {
    count += cq_note_is_music(&hearing->unsettled[count].note);
  }
  return (cq_unsettled){hearing->unsettled, count, cq_transcriber_grid(trial)};
}

size_t cq_hearing_context(cq_hearing* hearing, const cq_unsettled* unsettled, cq_ticks until,
                          cq_heard* context, size_t most)
{
  const size_t most_own = most / OWN_ONE_IN;
  history played = {context, 0, most, most - most_own};
  take_latest(&played, &hearing->played);
  cq_listener_copy(hearing->trial_listener, hearing->listener);
  for (size_t i = 0; i < unsettled->count; ++i) {
    listen(hearing, hearing->trial_listener, &unsettled->notes[i].note, &played);
  }
  listen(hearing, hearing->trial_listener, NULL, &played);
  played.count = count_before(&played, until);
  take_latest(&played, &played);

  // Once the player's oldest notes are left out, so are ours from that time, which would otherwise
  // seem to have been played alone.
  const cq_heard* own = hearing->own.notes;
  size_t end = count_before(&hearing->own, until);
  size_t first = end - CQ_MIN(end, most_own);
  while (played.count == played.kept && first < end &&
         own[first].note.onset < context->note.onset) {
    ++first;
  }
  // Our notes are merged in from the back.
  const size_t count = played.count + end - first;
  for (size_t place = count; end > first;) {
    const bool ours =
        !played.count || own[end - 1].note.onset >= context[played.count - 1].note.onset;
    context[--place] = ours ? own[--end] : context[--played.count];
  }
  return count;
}

size_t cq_hearing_played(cq_hearing* hearing, const cq_unsettled* unsettled, cq_heard* played,
                         size_t most)
{
  const size_t heard = cq_hearing_context(hearing, unsettled, CQ_NEVER, played, most);
  size_t count = 0;
  for (size_t i = 0; i < heard; ++i) {
    played[count] = played[i];
    count += !played[i].own;
  }
  return count;
}

void cq_hearing_hear_own(cq_hearing* hearing, const cq_phrase* phrase, cq_ticks from)
{
  hearing->own.count = count_before(&hearing->own, from);
  take_latest(&hearing->own, &hearing->own);
  for (size_t i = 0; phrase && i < phrase->count; ++i) {
    if (phrase->notes[i].note.onset >= from) {
      hearing->own.notes[hearing->own.count++] = phrase->notes[i];
    }
  }
}

void cq_hearing_recall(cq_hearing* hearing, cq_take take, cq_ticks bar_line)
{
  const cq_note* last = &take.notes[take.count - 1];
  const cq_ticks shift = bar_line - (last->onset - last->in_bar + cq_metre_bar(last->metre));
  cq_listener_reset(hearing->trial_listener);
  const size_t count = CQ_MIN(take.count, MOST_RECALLED);
  // The take is heard at its own times and moved afterwards, so that it is heard alike whenever it
  // is recalled. Once moved, its first notes may lie before time zero.
  for (size_t i = take.count - count; i < take.count; ++i) {
    listen(hearing, hearing->trial_listener, &take.notes[i], &hearing->played);
  }
  listen(hearing, hearing->trial_listener, NULL, &hearing->played);
  history* played = &hearing->played;
  for (size_t i = played->count - CQ_MIN(count, played->count); i < played->count; ++i) {
    played->notes[i].note.onset += shift;
  }
  hearing->recalled = true;
}
