#include "realtime/player.h"

#include "consequent/base.h"

#include <math.h>
#include <string.h>

static const cq_frames no_frame = INT64_MAX;

// Samplers' short articulations last about this long.
static const double short_note_seconds = 0.2013;
static const uint8_t keyswitch_velocity = 100;

// The value of `pitch_link` that allows the chord's tones and no others.
static const int pitch_grid = 2;

void cq_player_init(cq_player* player, const cq_clock* clock, cq_ring* cues, cq_output* output)
{
  player->clock = clock;
  player->cues = cues;
  player->output = output;
  player->played_until = INT64_MIN;
  cq_cue_rules_init(&player->rules);
}

static cq_waiting_note* waiting(cq_player* player, size_t index)
{
  return &player->waiting[(player->first_waiting + index) % CQ_MOST_WAITING];
}

static cq_frames end_frame(const cq_player* player, const cq_sounding_note* note)
{
  const cq_frames least = note->struck + cq_clock_frames(player->clock, CQ_SHORTEST_NOTE_SECONDS);
  const cq_frames end = note->end == INT64_MIN ? least : cq_clock_frame(player->clock, note->end);
  return CQ_MAX(end, least);
}

static void release_notes(cq_player* player, cq_frames over_by)
{
  size_t kept = 0;
  for (size_t i = 0; i < player->sounding_count; ++i) {
    const cq_sounding_note note = player->sounding[i];
    if (end_frame(player, &note) <= over_by) {
      cq_output_release(player->output, note.key);
    } else {
      player->sounding[kept++] = note;
    }
  }
  player->sounding_count = kept;
}

// Cuts off the notes that were struck before a frame, and those that have yielded.
static void cut_notes(cq_player* player, cq_frames struck_before)
{
  for (size_t i = 0; i < player->sounding_count; ++i) {
    cq_sounding_note* note = &player->sounding[i];
    if (note->struck < struck_before || cq_cue_has_yielded(&player->rules, note->yields_from)) {
      note->end = INT64_MIN;
    }
  }
}

static void void_cues(cq_player* player)
{
  cut_notes(player, no_frame);
  player->played_until = INT64_MIN;
  player->waiting_count = 0;

  // What comes next may be recorded or exported by itself, so it sets the instrument up afresh.
  player->articulations = (cq_keys){0};
  memset(player->output->programs, 0, sizeof(player->output->programs));
}

// Call it before the rules hear the event.
static void follow_instrument_controls(cq_player* player, cq_control id, float value)
{
  if (player->rules.controls[id] == value ||
      (id != CQ_CONTROL_PROGRAM && id != CQ_CONTROL_SHORT_KEY && id != CQ_CONTROL_LONG_KEY)) {
    return;
  }
  player->articulations = (cq_keys){0};
  const float program =
      id == CQ_CONTROL_PROGRAM ? value : player->rules.controls[CQ_CONTROL_PROGRAM];
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    if (player->output->programs[channel]) {
      cq_output_choose_program(player->output, (uint8_t)channel, (uint8_t)program);
    }
  }
}

static cq_ticks written_onset(const cq_cue_note* note)
{
  return note->onset - note->deviation;
}

static void queue_note(cq_player* player, cq_waiting_note next)
{
  size_t place = player->waiting_count++;
  for (; place && waiting(player, place - 1)->note.onset > next.note.onset; --place) {
    *waiting(player, place) = *waiting(player, place - 1);
  }
  *waiting(player, place) = next;
}

// Queues the notes that are due from a frame on, all of them `shift` later than the cue has them.
static void adopt(cq_player* player, const cq_cue* cue, cq_ticks shift, cq_frames from)
{
  // Cues meet where notes are written, or else a note that is played early would come in both.
  const cq_ticks start = cue->start + shift;
  const cq_ticks seam = CQ_MAX(start, player->played_until);
  size_t kept = 0;
  for (size_t i = 0; i < player->waiting_count; ++i) {
    const cq_waiting_note old = *waiting(player, i);
    if (written_onset(&old.note) < seam) {
      *waiting(player, kept++) = old;
    }
  }
  player->waiting_count = kept;

  // The cue was made knowing of earlier keys, so it does not yield to them.
  const cq_ticks yields_from = CQ_MAX(cue->yields_from, player->rules.pressed.ticks + 1);
  for (size_t i = 0; i < cue->count && player->waiting_count < CQ_MOST_WAITING; ++i) {
    cq_cue_note note = cue->notes[i];
    note.onset += shift;
    if (written_onset(&note) >= seam && cq_clock_frame(player->clock, note.onset) >= from) {
      queue_note(player, (cq_waiting_note){note, cue->made_seconds, start, yields_from,
                                           cue->awaits != CQ_TRANSPORT_UPDATE});
    }
  }
}

void cq_player_hear(cq_player* player, cq_frames frame, const cq_event* event)
{
  const bool moves = event->type == CQ_EVENT_TRANSPORT;
  const bool opens = moves && player->opening.count &&
                     cq_cue_is_rolled(&player->rules, &player->opening, &event->transport);
  if (event->type == CQ_EVENT_CONTROL) {
    follow_instrument_controls(player, event->control.id, event->control.value);
  }
  const cq_cue_effect effect = cq_cue_rules_hear(&player->rules, event);
  if (effect == CQ_CUES_MAY_YIELD) {
    cut_notes(player, INT64_MIN);
  } else if (effect == CQ_CUES_END_NOTES) {
    // A note on a loop's first beat may have been rounded to just before the jump.
    cut_notes(player,
              moves ? frame - cq_clock_frames(player->clock, CQ_ON_TIME_SECONDS) : no_frame);
  } else if (effect >= CQ_CUES_VOID) {
    void_cues(player);
  }
  if (opens) {
    adopt(player, &player->opening, event->at.ticks - event->transport.song, INT64_MIN);
  }
  if (moves) {
    player->opening.count = 0;
  }
  // A host that wants silence may not run us again.
  release_notes(player, effect == CQ_CUES_SILENCED ? no_frame : frame);
}

// Adopts the cues that count by now. Returns when the next one will.
static cq_frames take_cues(cq_player* player, cq_frames frame)
{
  cq_cue* cue = &player->cue;
  while (cq_ring_peek(player->cues, cue, cq_cue_size(0))) {
    const cq_frames counts = cq_clock_frames(player->clock, cq_cue_counts_from(cue->made_seconds));
    if (counts > frame) {
      return counts;
    }
    cq_ring_read(player->cues, cue, cq_cue_size(cue->count));
    if (cue->awaits != CQ_TRANSPORT_UPDATE) {
      memcpy(&player->opening, cue, cq_cue_size(cue->count));
    } else if (!cq_cue_is_void(&player->rules, cue)) {
      adopt(player, cue, 0, frame);
      if (player->opening.awaits == CQ_TRANSPORT_RESUME) {
        player->opening.count = 0;
      }
    }
  }
  return no_frame;
}

static int control(const cq_player* player, cq_control id)
{
  return (int)player->rules.controls[id];
}

static bool in_chord(const cq_player* player, int pitch)
{
  return (unsigned)player->rules.chord >> (unsigned)((pitch + 12) % 12) & 1U;
}

// A chord struck on the beat comes too late for the engine to fit that beat to it. So a note that
// was composed before the chord, and clashes with it, moves to the chord's nearest tone.
static int fit_to_chord(const cq_player* player, const cq_waiting_note* next)
{
  const int pitch = next->note.pitch;
  const bool strict = control(player, CQ_CONTROL_PITCH_LINK) == pitch_grid;
  if (next->made_seconds > player->rules.chord_seconds || next->note.kind == CQ_NOTE_DRUM) {
    return pitch;
  }
  const int lowest = CQ_MIN(control(player, CQ_CONTROL_LOWEST), pitch);
  const int highest = CQ_MAX(control(player, CQ_CONTROL_HIGHEST), pitch);
  for (int step = 0; step <= (strict ? 11 : 1); ++step) {
    if (pitch - step >= lowest && in_chord(player, pitch - step)) {
      return pitch - step;
    }
    if (pitch + step <= highest && in_chord(player, pitch + step)) {
      return pitch + step;
    }
  }
  return pitch;
}

static bool sound(cq_player* player, cq_sounding_note note, uint8_t velocity)
{
  size_t slot = 0;
  while (slot < player->sounding_count && player->sounding[slot].key != note.key) {
    ++slot;
  }
  if (slot < player->sounding_count &&
      note.struck - player->sounding[slot].struck <
          cq_clock_frames(player->clock, CQ_SHORTEST_NOTE_SECONDS)) {
    // Two voices that reach a key at nearly the same time are one note, as long as the longer.
    player->sounding[slot].end = CQ_MAX(player->sounding[slot].end, note.end);
    return true;
  }
  if (slot == CQ_MOST_SOUNDING || !cq_output_strike(player->output, note.key, velocity)) {
    return false;
  }
  player->sounding[slot] = note;
  player->sounding_count = CQ_MAX(player->sounding_count, slot + 1);
  return true;
}

// Sends the note's keyswitch if the last was another. It is held as long as the note.
static void articulate(cq_player* player, uint8_t channel, const cq_waiting_note* next,
                       cq_sounding_note note)
{
  const bool is_short =
      next->note.length * cq_seconds_per_tick(player->clock->tempo) < short_note_seconds;
  const int wanted = control(player, is_short ? CQ_CONTROL_SHORT_KEY : CQ_CONTROL_LONG_KEY);
  const int other = control(player, is_short ? CQ_CONTROL_LONG_KEY : CQ_CONTROL_SHORT_KEY);
  if (wanted < 0 || next->note.kind == CQ_NOTE_DRUM) {
    return;
  }
  note.key = cq_key_id_of(channel, (uint8_t)wanted);
  if (!cq_keys_has(&player->articulations, note.key) && sound(player, note, keyswitch_velocity)) {
    if (other >= 0) {
      cq_keys_set(&player->articulations, cq_key_id_of(channel, (uint8_t)other), false);
    }
    cq_keys_set(&player->articulations, note.key, true);
  }
}

static void strike(cq_player* player, cq_frames frame, const cq_waiting_note* next)
{
  const cq_cue_note* note = &next->note;
  const uint8_t channel = cq_controls_channel(player->rules.controls, note->channel, note->part);
  // Parts that are sent to one channel cannot each have their instrument.
  const uint8_t program = note->program && !control(player, CQ_CONTROL_CHANNEL)
                              ? note->program
                              : (uint8_t)control(player, CQ_CONTROL_PROGRAM);
  const int pitch = fit_to_chord(player, next);
  const cq_note shaped = cq_output_shape(note, player->rules.controls, channel, (uint8_t)pitch);
  const cq_sounding_note sounding = {cq_key_id_of(cq_note_played_channel(&shaped), shaped.pitch),
                                     frame, note->onset + note->length, next->yields_from};
  const bool is_keyswitch =
      note->kind != CQ_NOTE_DRUM && (pitch == control(player, CQ_CONTROL_SHORT_KEY) ||
                                     pitch == control(player, CQ_CONTROL_LONG_KEY));
  if (!is_keyswitch && cq_clock_frame(player->clock, sounding.end) > frame) {
    cq_output_choose_program(player->output, channel, program);
    articulate(player, channel, next, sounding);
    cq_output_express(player->output, &shaped);
    sound(player, sounding, note->velocity);
    if (!next->opens) {
      player->played_until = CQ_MAX(player->played_until, written_onset(note) + 1);
    }
  }
}

// Plays the next note, or leaves it out, unless it has to wait. Returns until which frame.
static cq_frames try_note(cq_player* player, cq_frames frame, const cq_waiting_note* next)
{
  const cq_clock* clock = player->clock;
  if (cq_cue_has_yielded(&player->rules, next->yields_from)) {
    return frame;
  }
  const cq_frames due = cq_clock_frame(clock, next->note.onset);
  if (due > frame) {
    return due;
  }
  const cq_frames start = cq_clock_frame(clock, next->start);
  switch (cq_cue_judge_note(&player->rules, (double)start / clock->rate, next->yields_from)) {
  case CQ_NOTE_WAITS_FOR_GENERATE:
    return start + cq_clock_frames(clock, CQ_ON_TIME_SECONDS);
  case CQ_NOTE_WAITS_FOR_KEYS:
    return due + cq_clock_frames(clock, CQ_LEGATO_SECONDS);
  case CQ_NOTE_PLAYS:
    strike(player, frame, next);
    break;
  case CQ_NOTE_IS_LEFT_OUT:
    break;
  }
  return frame;
}

static cq_frames start_notes(cq_player* player, cq_frames frame)
{
  for (; player->waiting_count; --player->waiting_count) {
    const cq_frames until = try_note(player, frame, waiting(player, 0));
    if (until > frame) {
      return until;
    }
    player->first_waiting = (player->first_waiting + 1) % CQ_MOST_WAITING;
  }
  return no_frame;
}

static bool is_in_phrase(cq_player* player, cq_frames frame)
{
  return player->sounding_count ||
         (player->waiting_count &&
          cq_clock_frame(player->clock, waiting(player, 0)->start) <= frame);
}

bool cq_player_is_playing(cq_player* player, cq_frames frame)
{
  return is_in_phrase(player, frame) ||
         (player->waiting_count && waiting(player, 0)->yields_from == CQ_NEVER);
}

cq_frames cq_player_play(cq_player* player, cq_frames frame)
{
  const cq_frames next_cue = take_cues(player, frame);
  release_notes(player, frame);
  const cq_frames next_note = start_notes(player, frame);

  cq_frames next = CQ_MIN(next_cue, next_note);
  for (size_t i = 0; i < player->sounding_count; ++i) {
    const cq_frames end = end_frame(player, &player->sounding[i]);
    next = CQ_MIN(next, end);
  }
  return next;
}
