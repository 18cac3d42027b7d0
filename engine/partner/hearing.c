#include "partner/hearing.h"

#include "consequent/base.h"
#include "memory/feedback.h"

#include <stdlib.h>
#include <string.h>

// The player's notes are never pushed out by ours: they are the themes to return to.
enum {
  OWN_ONE_IN = 3,
  MOST_PLAYED = CQ_MOST_CONTEXT_NOTES - CQ_MOST_CONTEXT_NOTES / OWN_ONE_IN,
  MOST_RECALLED = 512,
};

// The latest notes, oldest first.
typedef struct {
  cq_heard notes[MOST_PLAYED + MOST_PLAYED / 8];
  size_t count;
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

  // Copies that are flushed to see how things stand, since the player may yet go on
  cq_transcriber* trial_transcriber;
  cq_listener* trial_listener;
  cq_played unsettled[CQ_TRANSCRIBER_NOTES];
  history trial;
};

static void keep_latest(history* list, size_t count)
{
  if (list->count > count) {
    memmove(list->notes, list->notes + list->count - count, count * sizeof(cq_heard));
    list->count = count;
  }
}

static void copy(history* to, const history* from)
{
  to->count = from->count;
  memcpy(to->notes, from->notes, from->count * sizeof(cq_heard));
}

static void collect(cq_listener* listener, history* list)
{
  for (cq_heard heard; cq_listener_next(listener, &heard);) {
    if (list->count == CQ_COUNT(list->notes)) {
      keep_latest(list, MOST_PLAYED);
    }
    list->notes[list->count++] = heard;
  }
}

static void cut(history* list, cq_ticks from)
{
  while (list->count && list->notes[list->count - 1].note.onset >= from) {
    --list->count;
  }
}

static void settle(cq_hearing* hearing)
{
  for (cq_played played; cq_transcriber_next(hearing->transcriber, &played);) {
    if (cq_note_is_music(&played.note)) {
      cq_listener_hear(hearing->listener, &played.note, 0, &hearing->feedback);
      collect(hearing->listener, &hearing->played);
    }
    hearing->sink(hearing->handle, &played);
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
  copy(&to->played, &from->played);
  copy(&to->own, &from->own);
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

void cq_hearing_key_down(cq_hearing* hearing, cq_moment now, uint8_t channel, uint8_t pitch,
                         uint8_t velocity, uint32_t tag)
{
  if (hearing->recalled) {
    hearing->played.count = 0;
    hearing->recalled = false;
  }
  cq_transcriber_key_down(hearing->transcriber, now, channel, pitch, velocity, tag);
  settle(hearing);
}

void cq_hearing_key_up(cq_hearing* hearing, cq_moment now, uint8_t channel, uint8_t pitch)
{
  cq_transcriber_key_up(hearing->transcriber, now, channel, pitch);
  settle(hearing);
}

void cq_hearing_hear(cq_hearing* hearing, const cq_event* event)
{
  cq_transcriber_hear(hearing->transcriber, event);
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
  const size_t most_played = most - most_own;
  history* played = &hearing->trial;
  played->count = CQ_MIN(hearing->played.count, most_played);
  memcpy(played->notes, hearing->played.notes + hearing->played.count - played->count,
         played->count * sizeof(cq_heard));
  cq_listener_copy(hearing->trial_listener, hearing->listener);
  for (size_t i = 0; i < unsettled->count; ++i) {
    cq_listener_hear(hearing->trial_listener, &unsettled->notes[i].note, 0, &hearing->feedback);
    collect(hearing->trial_listener, played);
  }
  cq_listener_flush(hearing->trial_listener, &hearing->feedback);
  collect(hearing->trial_listener, played);
  cut(played, until);
  keep_latest(played, most_played);

  const cq_heard* own = hearing->own.notes;
  size_t own_end = hearing->own.count;
  while (own_end && own[own_end - 1].note.onset >= until) {
    --own_end;
  }
  size_t o = own_end - CQ_MIN(own_end, most_own);
  // Once the player's oldest notes are left out, so are ours from that time, which would otherwise
  // seem to have been played alone.
  while (played->count == most_played && o < own_end &&
         own[o].note.onset < played->notes[0].note.onset) {
    ++o;
  }
  size_t count = 0;
  for (size_t p = 0; p < played->count || o < own_end;) {
    const bool ours =
        p == played->count || (o < own_end && own[o].note.onset < played->notes[p].note.onset);
    context[count++] = ours ? own[o++] : played->notes[p++];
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
  cut(&hearing->own, from);
  keep_latest(&hearing->own, CQ_MOST_PHRASE_NOTES);
  for (size_t i = 0; i < phrase->count; ++i) {
    if (phrase->notes[i].note.onset >= from) {
      hearing->own.notes[hearing->own.count++] = phrase->notes[i];
    }
  }
}

void cq_hearing_cut_own(cq_hearing* hearing, cq_ticks from)
{
  cut(&hearing->own, from);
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
    cq_listener_hear(hearing->trial_listener, &take.notes[i], 0, &hearing->feedback);
    collect(hearing->trial_listener, &hearing->played);
  }
  cq_listener_flush(hearing->trial_listener, &hearing->feedback);
  collect(hearing->trial_listener, &hearing->played);
  history* played = &hearing->played;
  for (size_t i = played->count - CQ_MIN(count, played->count); i < played->count; ++i) {
    played->notes[i].note.onset += shift;
  }
  hearing->recalled = true;
}
