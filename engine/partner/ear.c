#include "partner/ear.h"

#include "consequent/base.h"
#include "memory/feedback.h"

#include <stdlib.h>
#include <string.h>

// The player's notes are never pushed out by ours: they are the themes to return to.
enum {
  MOST_OWN = 160,
  MOST_PLAYED = CQ_MOST_CONTEXT_NOTES - MOST_OWN
};

// The latest notes, oldest first.
typedef struct {
  cq_heard notes[2 * CQ_MOST_PHRASE_NOTES];
  size_t count;
} history;

struct cq_ear {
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

static void settle(cq_ear* ear)
{
  for (cq_played played; cq_transcriber_next(ear->transcriber, &played);) {
    if (cq_note_is_music(&played.note)) {
      cq_listener_hear(ear->listener, &played.note, 0, &ear->feedback);
      collect(ear->listener, &ear->played);
    }
    ear->sink(ear->handle, &played);
  }
}

cq_ear* cq_ear_new(cq_played_sink sink, void* handle)
{
  cq_ear* ear = calloc(1, sizeof(cq_ear));
  if (!ear) {
    return NULL;
  }
  ear->sink = sink;
  ear->handle = handle;
  ear->transcriber = cq_transcriber_new();
  ear->listener = cq_listener_new();
  ear->trial_transcriber = cq_transcriber_new();
  ear->trial_listener = cq_listener_new();
  if (!ear->transcriber || !ear->listener || !ear->trial_transcriber || !ear->trial_listener) {
    cq_ear_free(ear);
    return NULL;
  }
  return ear;
}

void cq_ear_free(cq_ear* ear)
{
  if (ear) {
    cq_transcriber_free(ear->transcriber);
    cq_listener_free(ear->listener);
    cq_transcriber_free(ear->trial_transcriber);
    cq_listener_free(ear->trial_listener);
    free(ear);
  }
}

void cq_ear_copy(cq_ear* to, const cq_ear* from)
{
  to->feedback = from->feedback;
  cq_transcriber_copy(to->transcriber, from->transcriber);
  cq_listener_copy(to->listener, from->listener);
  copy(&to->played, &from->played);
  copy(&to->own, &from->own);
  to->recalled = from->recalled;
}

void cq_ear_set_clock(cq_ear* ear, cq_moment now, const cq_transport* transport, bool follow_player)
{
  cq_transcriber_set_clock(ear->transcriber, now, transport, follow_player);
  settle(ear);
}

void cq_ear_key_down(cq_ear* ear, cq_moment now, uint8_t channel, uint8_t pitch, uint8_t velocity,
                     uint32_t tag)
{
  if (ear->recalled) {
    ear->played.count = 0;
    ear->recalled = false;
  }
  cq_transcriber_key_down(ear->transcriber, now, channel, pitch, velocity, tag);
  settle(ear);
}

void cq_ear_key_up(cq_ear* ear, cq_moment now, uint8_t channel, uint8_t pitch)
{
  cq_transcriber_key_up(ear->transcriber, now, channel, pitch);
  settle(ear);
}

void cq_ear_hear(cq_ear* ear, const cq_event* event)
{
  cq_transcriber_hear(ear->transcriber, event);
}

void cq_ear_flush(cq_ear* ear, cq_moment now)
{
  cq_transcriber_flush(ear->transcriber, now);
  settle(ear);
}

void cq_ear_set_memory(cq_ear* ear, const cq_model* model)
{
  ear->feedback = cq_feedback(model->cueing);
}

void cq_ear_forget(cq_ear* ear)
{
  cq_listener_reset(ear->listener);
  ear->played.count = 0;
  ear->own.count = 0;
  ear->recalled = false;
}

cq_unsettled cq_ear_unsettled(cq_ear* ear, cq_moment now)
{
  cq_transcriber* trial = ear->trial_transcriber;
  cq_transcriber_copy(trial, ear->transcriber);
  cq_transcriber_flush(trial, now);
  size_t count = 0;
  while (count < CQ_TRANSCRIBER_NOTES && cq_transcriber_next(trial, &ear->unsettled[count])) {
    count += cq_note_is_music(&ear->unsettled[count].note);
  }
  return (cq_unsettled){ear->unsettled, count, cq_transcriber_grid(trial)};
}

size_t cq_ear_context(cq_ear* ear, const cq_unsettled* unsettled, cq_ticks until,
                      cq_heard context[CQ_MOST_CONTEXT_NOTES])
{
  history* played = &ear->trial;
  keep_latest(&ear->played, MOST_PLAYED);
  copy(played, &ear->played);
  cq_listener_copy(ear->trial_listener, ear->listener);
  for (size_t i = 0; i < unsettled->count; ++i) {
    cq_listener_hear(ear->trial_listener, &unsettled->notes[i].note, 0, &ear->feedback);
    collect(ear->trial_listener, played);
  }
  cq_listener_flush(ear->trial_listener, &ear->feedback);
  collect(ear->trial_listener, played);
  cut(played, until);
  keep_latest(played, MOST_PLAYED);

  const cq_heard* own = ear->own.notes;
  size_t own_end = ear->own.count;
  while (own_end && own[own_end - 1].note.onset >= until) {
    --own_end;
  }
  size_t o = own_end - CQ_MIN(own_end, MOST_OWN);
  // Ours from before the oldest of the player's would stand out of their place.
  while (played->count == MOST_PLAYED && o < own_end &&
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

void cq_ear_hear_own(cq_ear* ear, const cq_phrase* phrase, cq_ticks from)
{
  cut(&ear->own, from);
  keep_latest(&ear->own, CQ_MOST_PHRASE_NOTES);
  for (size_t i = 0; i < phrase->count; ++i) {
    if (phrase->notes[i].note.onset >= from) {
      ear->own.notes[ear->own.count++] = phrase->notes[i];
    }
  }
}

void cq_ear_cut_own(cq_ear* ear, cq_ticks from)
{
  cut(&ear->own, from);
}

void cq_ear_recall(cq_ear* ear, cq_take take, cq_ticks bar_line)
{
  const cq_note* last = &take.notes[take.count - 1];
  const cq_ticks shift = bar_line - (last->onset - last->in_bar + cq_metre_bar(last->metre));
  cq_listener_reset(ear->trial_listener);
  for (size_t i = take.count - CQ_MIN(take.count, MOST_PLAYED); i < take.count; ++i) {
    cq_note note = take.notes[i];
    note.onset += shift;
    cq_listener_hear(ear->trial_listener, &note, 0, &ear->feedback);
    collect(ear->trial_listener, &ear->played);
  }
  cq_listener_flush(ear->trial_listener, &ear->feedback);
  collect(ear->trial_listener, &ear->played);
  ear->recalled = true;
}
