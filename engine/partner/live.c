#include "partner/live.h"

#include "partner/chosen_chords.h"

#include <string.h>

void cq_live_init(cq_live* live)
{
  *live = (cq_live){.transport = {.song = CQ_NOWHERE, .tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}}};
  cq_cue_rules_init(&live->rules);
}

void cq_live_advance(cq_live* live, double seconds)
{
  live->now = (cq_moment){seconds, cq_live_clock(live, seconds)};
}

void cq_live_forget(cq_live* live)
{
  live->loops = 0;
  live->has_played = live->rules.held > 0;
}

// Returns whether the song has started, stopped or been located.
static bool move(cq_live* live, const cq_transport* transport)
{
  const cq_transport_change change = transport->change;
  const bool rolled = cq_live_is_rolling(live);
  const bool rolls = transport->song != CQ_NOWHERE;
  if (change == CQ_TRANSPORT_LOCATE) {
    cq_live_forget(live);
  }
  if (rolls && (change == CQ_TRANSPORT_LOCATE || change == CQ_TRANSPORT_RESUME)) {
    live->rolled_seconds = live->now.seconds;
  }
  live->has_rolled |= rolls;
  live->loops += change == CQ_TRANSPORT_LOOP;
  live->transport = *transport;
  live->transport_ticks = live->now.ticks;
  return rolls != rolled || (change != CQ_TRANSPORT_UPDATE && change != CQ_TRANSPORT_LOOP);
}

cq_news cq_live_hear(cq_live* live, const cq_event* event)
{
  const bool was_held = live->rules.held > 0;
  const bool followed_player = cq_live_follows_player(live);
  const cq_chord chord = live->rules.chord;
  cq_news news = {0};
  live->now = live->last_event = event->at;
  if (event->type == CQ_EVENT_CONTROL) {
    news.changed = live->rules.controls[event->control.id] != event->control.value;
  } else if (event->type == CQ_EVENT_GESTURE) {
    news.changed = memcmp(&live->gesture, &event->gesture, sizeof(cq_gesture)) != 0;
    live->gesture = event->gesture;
  } else if (event->type == CQ_EVENT_CHOSEN_CHORD) {
    news.changed = cq_chosen_chords_hear(&live->chosen, event->chosen);
    live->chosen_changes += news.changed;
  } else if (event->type == CQ_EVENT_SKETCH) {
    live->sketch.count = CQ_MIN(event->sketch.number, CQ_MOST_PLACED_NOTES);
    live->sketch.notes[CQ_MAX(live->sketch.count, 1) - 1] = event->sketch.note;
  }
  news.effect = cq_cue_rules_hear(&live->rules, event);
  news.changed |=
      !cq_chord_equals(chord, live->rules.chord) || chord.tones != live->rules.chord.tones;
  news.keys_lifted = was_held && !live->rules.held;
  // A key found to be lost may have ended before others that have come up since.
  if (event->type == CQ_EVENT_KEY_UP && was_held &&
      cq_live_note_end(live, event).seconds >= live->released.seconds) {
    live->released = cq_live_note_end(live, event);
  }
  if (news.effect == CQ_CUES_MAY_YIELD) {
    live->silence_seconds = was_held ? 0.0 : live->now.seconds - live->lifted.seconds;
    live->has_played = true;
  } else if (news.keys_lifted) {
    live->lifted = event->type == CQ_EVENT_KEY_UP ? live->released : live->now;
  }
  news.roll_changed = event->type == CQ_EVENT_TRANSPORT && move(live, &event->transport);
  news.clock_moved =
      event->type == CQ_EVENT_TRANSPORT || followed_player != cq_live_follows_player(live);
  return news;
}

cq_status cq_live_read_chords(cq_live* live, const void* data, size_t size)
{
  return cq_chosen_chords_read(&live->chosen, &(cq_reader){.data = data, .left = size});
}

cq_moment cq_live_note_end(const cq_live* live, const cq_event* event)
{
  const double ago = event->key.ago_seconds;
  return (cq_moment){event->at.seconds - ago,
                     event->at.ticks + llround(-ago / cq_seconds_per_tick(live->transport.tempo))};
}

uint64_t cq_live_seed(const cq_live* live, uint64_t chance)
{
  return cq_mix(cq_mix(0, (uint64_t)cq_live_choice(live, CQ_CONTROL_SEED)), chance);
}
