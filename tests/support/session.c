#include "tests/support/session.h"

#include "consequent/base.h"
#include "lv2/ports.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"
#include "tests/support/whole_event.h"

#include <stdlib.h>

static void keep_cue(void* handle, const cq_cue* cue)
{
  session* s = handle;
  assert_true(s->cue_count < SESSION_MOST_CUES);
  s->cues[s->cue_count++] = *cue;
  for (size_t i = 0; i < cue->count; ++i) {
    const cq_cue_note* note = &cue->notes[i];
    assert_true(note->onset >= (i ? note[-1].onset : cue->start));
    assert_true(note->length > 0 && note->onset + note->length <= cue->end);
  }
  // Only at a roll does it start too soon for its cue.
  if (cue->count && cue->made_seconds > s->rolled_seconds + CQ_ON_TIME_SECONDS) {
    assert_true(cue->made_seconds + CQ_LEAD_SECONDS <=
                (double)cue->start * cq_seconds_per_tick(CQ_DEFAULT_TEMPO));
  }
}

session* session_new(void)
{
  session* s = calloc(1, sizeof(session));
  assert_non_null(s);
  s->partner = cq_partner_new(keep_cue, s);
  assert_non_null(s->partner);
  for (cq_control control = 0; control < CQ_CONTROL_COUNT; ++control) {
    session_set(s, control, cq_control_info(control)->default_value);
  }
  return s;
}

void session_free(session* s)
{
  cq_partner_free(s->partner);
  free(s);
}

void session_send(session* s, cq_event event)
{
  event.at = (cq_moment){(double)s->now * cq_seconds_per_tick(CQ_DEFAULT_TEMPO), s->now};
  partner_hear(s->partner, &event);
}

void session_wait_until(session* s, cq_ticks time)
{
  assert_true(time >= s->now);
  while (s->now < time) {
    s->now = s->block ? CQ_MIN(s->now + s->block, time) : time;
    session_send(s, (cq_event){.type = CQ_EVENT_TIME});
  }
}

void session_set(session* s, cq_control control, float value)
{
  session_send(s, (cq_event){.type = CQ_EVENT_CONTROL, .control = {control, value}});
}

void session_command(session* s, cq_command_id command, int value)
{
  session_send(s, (cq_event){.type = CQ_EVENT_COMMAND, .command = {command, value}});
}

void session_key(session* s, uint8_t pitch, uint8_t velocity)
{
  session_send(s, (cq_event){.type = velocity ? CQ_EVENT_KEY_DOWN : CQ_EVENT_KEY_UP,
                             .key = {0, pitch, velocity, 0}});
}

void session_transport(session* s, cq_transport_change change, cq_ticks song, cq_metre metre)
{
  if (song != CQ_NOWHERE && (change == CQ_TRANSPORT_LOCATE || change == CQ_TRANSPORT_RESUME)) {
    s->rolled_seconds = (double)s->now * cq_seconds_per_tick(CQ_DEFAULT_TEMPO);
  }
  session_send(s, (cq_event){.type = CQ_EVENT_TRANSPORT,
                             .transport = {change, song, s->now, CQ_DEFAULT_TEMPO, metre}});
}

session* session_rolling(void)
{
  session* s = session_new();
  session_transport(s, CQ_TRANSPORT_LOCATE, 0, (cq_metre){4, 4});
  return s;
}

void session_play(session* s, const char* text, double gate)
{
  cq_note notes[256];
  const size_t count = melody_read(text, (cq_metre){4, 4}, notes, CQ_COUNT(notes));
  const cq_ticks start = s->now;
  for (size_t first = 0, end = 0; first < count; first = end) {
    session_wait_until(s, start + notes[first].onset);
    for (; end < count && notes[end].onset == notes[first].onset; ++end) {
      session_key(s, notes[end].pitch, notes[end].velocity);
    }
    session_wait_until(s, s->now + (cq_ticks)(gate * notes[first].length));
    for (size_t i = first; i < end; ++i) {
      session_key(s, notes[i].pitch, 0);
    }
  }
}

cq_bytes session_save(session* s)
{
  cq_bytes bytes = {0};
  cq_journal* journal = cq_partner_snapshot(s->partner, CQ_SLOT_MEMORY);
  assert_non_null(journal);
  assert_int_equal(cq_journal_write(journal, &bytes), CQ_OK);
  cq_journal_free(journal);
  return bytes;
}

void session_restore(session* s, const cq_bytes* bytes)
{
  cq_memory* memory = NULL;
  assert_int_equal(cq_memory_read(bytes->data, bytes->size, &memory), CQ_OK);
  assert_int_equal(cq_partner_restore(s->partner, (cq_restored){.memories = {memory}}), CQ_OK);
}

bool session_cues_equal(const cq_cue* a, const cq_cue* b, cq_ticks b_later_by)
{
  bool equal = a->count == b->count;
  for (size_t i = 0; equal && i < a->count; ++i) {
    const cq_cue_note* x = &a->notes[i];
    const cq_cue_note* y = &b->notes[i];
    equal = x->onset + b_later_by == y->onset && x->length == y->length && x->pitch == y->pitch &&
            x->velocity == y->velocity && x->channel == y->channel;
  }
  return equal;
}
