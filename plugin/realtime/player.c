#include "realtime/player.h"

#include <math.h>
#include <string.h>

static const cq_frames no_frame = INT64_MAX;

// Samplers' short articulations last about this long.
static const double short_note_seconds = 0.2013;
static const uint8_t keyswitch_velocity = 100;

// A note that is placed in the window's sketch sounds like this.
static const double preview_seconds = 0.3;
static const uint8_t preview_velocity = 80;

// The keys of one chord go down within this long.
static const double chord_spread_seconds = 0.0203;

// A note with the wrong chord is struck again only if so much of it is left.
static const double least_correction_seconds = 0.1203;

void cq_player_init(cq_player* player, const cq_clock* clock, cq_ring* cues, cq_output* output,
                    cq_chord_follower* follower)
{
  player->clock = clock;
  player->cues = cues;
  player->output = output;
  player->played_until[false] = player->played_until[true] = INT64_MIN;
  player->chord_check = no_frame;
  cq_cue_rules_init(&player->rules);
  player->follower = follower;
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
    if (note->struck < struck_before ||
        cq_cue_has_yielded(&player->rules, note->source.yields_from)) {
      note->end = INT64_MIN;
    }
  }
}

static void void_cues(cq_player* player)
{
  cut_notes(player, no_frame);
  player->played_until[false] = player->played_until[true] = INT64_MIN;
  cq_note_queue_clear(&player->waiting);
  player->bass.of_band = false;
  // What comes next may be recorded or exported by itself, so it sets the instrument up afresh.
  cq_output_forget_sounds(player->output);
}

// Queues the notes that are due from a frame on, all of them `shift` later than the cue has them.
static void adopt(cq_player* player, const cq_cue* cue, cq_ticks shift, cq_frames from)
{
  // Old and new notes are divided by their written onsets. By exact onsets, a note that is played
  // early would come from both cues.
  const cq_ticks start = cue->start + shift;
  const cq_ticks seam = CQ_MAX(start, player->played_until[cue->of_band]);
  cq_note_queue_cut(&player->waiting, cue->of_band, seam);

  // The cue was made knowing of earlier keys, so it does not yield to them.
  const cq_ticks yields_from = CQ_MAX(cue->yields_from, player->rules.pressed.ticks + 1);
  for (size_t i = 0; i < cue->count; ++i) {
    cq_cue_note note = cue->notes[i];
    note.onset += shift;
    if (cq_written_onset(&note) >= seam && cq_clock_frame(player->clock, note.onset) >= from) {
      cq_note_queue_add(&player->waiting,
                        &(cq_waiting_note){note, cue->made_seconds, start, yields_from,
                                           cue->of_band, cue->awaits != CQ_TRANSPORT_UPDATE});
    }
  }
}

static void follow_chords(cq_player* player, cq_frames frame, const cq_event* event)
{
  if (event->type != CQ_EVENT_KEY_DOWN || cq_controls_accompany(player->rules.controls)) {
    cq_chord_follower_hear(player->follower, event);
  }
  if (event->type == CQ_EVENT_CHORD || (event->type == CQ_EVENT_KEY_DOWN && player->bass.of_band)) {
    const cq_frames gathered = frame + cq_clock_frames(player->clock, chord_spread_seconds);
    player->chord_check = CQ_MIN(player->chord_check, gathered);
  }
}

void cq_player_hear(cq_player* player, cq_frames frame, const cq_event* event)
{
  const bool moves = event->type == CQ_EVENT_TRANSPORT;
  const bool opens = moves && player->opening.count &&
                     cq_cue_is_rolled(&player->rules, &player->opening, &event->transport);
  if (event->type == CQ_EVENT_CONTROL && event->control.id == CQ_CONTROL_PROGRAM &&
      event->control.value != player->rules.controls[CQ_CONTROL_PROGRAM]) {
    cq_output_change_program(player->output, (uint8_t)event->control.value);
  }
  const cq_cue_effect effect = cq_cue_rules_hear(&player->rules, event);
  follow_chords(player, frame, event);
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
  // A cue is large and may wait for many blocks, so at first only its time is read.
  while (cq_ring_peek(player->cues, cue, offsetof(cq_cue, start))) {
    const cq_frames counts = cq_clock_frames(player->clock, cq_cue_counts_from(cue->made_seconds));
    if (counts > frame) {
      return counts;
    }
    cq_ring_peek(player->cues, cue, cq_cue_size(0));
    cq_ring_read(player->cues, cue, cq_cue_size(cue->count));
    if (cue->awaits != CQ_TRANSPORT_UPDATE) {
      memcpy(&player->opening, cue, cq_cue_size(cue->count));
    } else if (!cq_cue_is_void(&player->rules, cue)) {
      adopt(player, cue, 0, frame);
      if (cue->of_band || !cq_controls_accompany(player->rules.controls)) {
        cq_chord_follower_expect(player->follower, cq_clock_moment(player->clock, frame).ticks,
                                 &cue->forecast);
        player->voice_costs = cue->voice_costs;
      }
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

// The chord that a note must move to now, or none.
static cq_chord new_chord(cq_player* player, cq_ticks now, const cq_waiting_note* cued)
{
  const cq_cue_note* note = &cued->note;
  if (note->kind != CQ_NOTE_PITCHED) {
    return (cq_chord){0};
  }
  if (!cued->of_band) {
    return cued->made_seconds <= player->rules.chord_seconds ? player->rules.chord : (cq_chord){0};
  }
  const cq_chord chord = cq_chord_follower_chord(player->follower, now);
  const bool stays = note->chord.quality == CQ_NO_CHORD ||
                     (note->ahead && now < cq_written_onset(note) + note->ahead) ||
                     cq_chord_equals(chord, note->chord);
  return stays ? (cq_chord){0} : chord;
}

// Moves notes of one cue that sound together.
static void move_to_chord(cq_player* player, cq_waiting_note* const* cued, size_t count,
                          cq_chord chord)
{
  cq_cue_note* notes[CQ_MOST_MOVED_NOTES];
  for (size_t i = 0; i < count; ++i) {
    notes[i] = &cued[i]->note;
    // From now on it counts as made after the steering chord, so that it is not moved again.
    cued[i]->made_seconds = nextafter(player->rules.chord_seconds, INFINITY);
  }
  const bool new_bass = count && cued[0]->of_band && player->bass.note.chord.bass != chord.bass;
  cq_move_to_chord(notes, count, chord, new_bass, player->rules.controls);
}

// Moves the next note, and those that are struck with it, to a chord that their cue did not know.
static void fit_next_notes(cq_player* player, cq_ticks now)
{
  cq_waiting_note* next = cq_note_queue_next(&player->waiting);
  const size_t near = CQ_MIN(player->waiting.end - player->waiting.first, CQ_MOST_MOVED_NOTES);
  const cq_chord chord = new_chord(player, now, next);
  cq_waiting_note* moved[CQ_MOST_MOVED_NOTES] = {0};
  size_t count = 0;
  for (cq_waiting_note* cued = next; chord.quality != CQ_NO_CHORD && cued < next + near; ++cued) {
    if (cued->of_band == next->of_band &&
        cq_written_onset(&cued->note) == cq_written_onset(&next->note) &&
        new_chord(player, now, cued).quality != CQ_NO_CHORD) {
      moved[count++] = cued;
    }
  }
  move_to_chord(player, moved, count, chord);
}

// Queues what is left of a note until `end`, unless that is too short to be worth striking.
static void strike_again(cq_player* player, cq_waiting_note cued, cq_ticks onset, cq_ticks end)
{
  if ((double)(end - onset) * cq_seconds_per_tick(player->clock->tempo) >=
      least_correction_seconds) {
    cued.note.onset = onset;
    cued.note.length = (int32_t)(end - onset);
    cued.note.deviation = cued.note.ahead = 0;
    cued.note.nuance = (cq_nuance){0};
    cued.incomplete = true;
    cq_note_queue_add(&player->waiting, &cued);
  }
}

// Ends the sounding notes, of the band or else of a phrase, that do not fit a new chord, and queues
// notes that do. In a phrase those come at least an eighth after the old ones were struck, so that
// no beat is struck twice.
static void correct_held_notes(cq_player* player, cq_ticks now, bool of_band)
{
  cq_sounding_note* held[CQ_MOST_MOVED_NOTES];
  cq_waiting_note* moved[CQ_MOST_MOVED_NOTES] = {0};
  size_t count = 0;
  cq_chord chord = {0};
  for (size_t i = 0; i < player->sounding_count && count < CQ_MOST_MOVED_NOTES; ++i) {
    cq_sounding_note* note = &player->sounding[i];
    const uint8_t role = note->source.note.role;
    const cq_chord wanted = new_chord(player, now, &note->source);
    if (note->end > now && note->source.of_band == of_band && wanted.quality != CQ_NO_CHORD &&
        (role == CQ_ROLE_ACCOMPANIMENT || (role == CQ_ROLE_BASS && !of_band))) {
      chord = wanted;
      held[count] = note;
      moved[count++] = &note->source;
    }
  }
  move_to_chord(player, moved, count, chord);
  for (size_t i = 0; i < count; ++i) {
    const cq_cue_note* note = &moved[i]->note;
    if (note->pitch != held[i]->key % CQ_PITCHES) {
      strike_again(player, *moved[i],
                   of_band ? now : CQ_MAX(now, cq_written_onset(note) + CQ_QUARTER / 2),
                   held[i]->end);
      held[i]->end = INT64_MIN;
    }
  }
}

// The band's bass marks a change of chord even where its figure has a rest.
static void correct_bass(cq_player* player, cq_ticks now)
{
  cq_waiting_note bass = player->bass;
  const cq_chord chord = bass.of_band ? new_chord(player, now, &bass) : (cq_chord){0};
  const cq_ticks next = cq_note_queue_next_bass(&player->waiting);
  if (chord.quality == CQ_NO_CHORD || chord.bass == bass.note.chord.bass || next == CQ_NEVER) {
    return;
  }
  move_to_chord(player, (cq_waiting_note*[]){&bass}, 1, chord);
  if (bass.note.pitch == player->bass.note.pitch && bass.note.onset + bass.note.length > now) {
    player->bass = bass;
    return;
  }
  for (cq_sounding_note* note = player->sounding; note < player->sounding + player->sounding_count;
       ++note) {
    note->end =
        note->source.of_band && note->source.note.role == CQ_ROLE_BASS ? INT64_MIN : note->end;
  }
  strike_again(player, bass, now, next);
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

void cq_player_preview(cq_player* player, cq_frames frame, uint8_t pitch)
{
  for (size_t i = 0; i < player->sounding_count; ++i) {
    player->sounding[i].end = player->sounding[i].is_preview ? INT64_MIN : player->sounding[i].end;
  }
  release_notes(player, frame);
  const cq_frames end = frame + cq_clock_frames(player->clock, preview_seconds);
  const cq_sounding_note note = {
      .key = cq_key_id_of(cq_controls_channel(player->rules.controls, 0, 0), pitch),
      .struck = frame,
      .end = cq_clock_moment(player->clock, end).ticks,
      .source = {.yields_from = CQ_NEVER},
      .is_preview = true};
  // A key that sounds in a phrase of ours is that phrase's to end.
  if (control(player, CQ_CONTROL_ENABLED) && !cq_keys_has(&player->output->struck, note.key)) {
    sound(player, note, preview_velocity);
  }
}

void cq_player_hold(cq_player* player, cq_frames frame, cq_key_id key, uint8_t velocity)
{
  cq_output_choose_program(player->output, (uint8_t)(key / CQ_PITCHES),
                           (uint8_t)control(player, CQ_CONTROL_PROGRAM));
  sound(player, (cq_sounding_note){key, frame, CQ_NEVER, .source.yields_from = CQ_NEVER}, velocity);
}

void cq_player_let_go(cq_player* player, cq_frames frame, const uint8_t* against)
{
  for (size_t i = 0; i < player->sounding_count; ++i) {
    cq_sounding_note* note = &player->sounding[i];
    if (note->end == CQ_NEVER && (!against || cq_is_clash(*against - note->key % CQ_PITCHES))) {
      note->end = INT64_MIN;
    }
  }
  release_notes(player, frame);
}

size_t cq_player_held_count(const cq_player* player)
{
  size_t count = 0;
  for (size_t i = 0; i < player->sounding_count; ++i) {
    count += player->sounding[i].end == CQ_NEVER;
  }
  return count;
}

// Strikes `short_key` or `long_key` for a note, unless that is in force. It lasts as long as the
// note.
static void articulate(cq_player* player, uint8_t channel, const cq_waiting_note* next,
                       cq_sounding_note note)
{
  const bool is_short =
      next->note.length * cq_seconds_per_tick(player->clock->tempo) < short_note_seconds;
  const int wanted = control(player, is_short ? CQ_CONTROL_SHORT_KEY : CQ_CONTROL_LONG_KEY);
  const uint8_t last = player->output->keyswitches[channel];
  note.key = cq_key_id_of(channel, (uint8_t)wanted);
  note.source.note.role = CQ_ROLE_SWITCH;
  if (wanted >= 0 && wanted + 1 != last && !next->of_band && next->note.kind != CQ_NOTE_DRUM &&
      sound(player, note, keyswitch_velocity)) {
    cq_output_remember_keyswitch(player->output, channel, (uint8_t)wanted);
  }
}

static void strike(cq_player* player, cq_frames frame, const cq_waiting_note* next)
{
  const cq_cue_note* note = &next->note;
  const uint8_t channel = cq_controls_channel(player->rules.controls, note->channel, note->part);
  // Parts that are sent to one channel cannot each have their instrument.
  const uint8_t program = next->of_band || (note->program && !control(player, CQ_CONTROL_CHANNEL))
                              ? note->program
                              : (uint8_t)control(player, CQ_CONTROL_PROGRAM);
  const cq_note shaped = cq_output_shape(note, player->rules.controls, channel);
  const cq_sounding_note sounding = {cq_key_id_of(cq_note_played_channel(&shaped), shaped.pitch),
                                     frame, note->onset + note->length, *next, false};
  if (cq_note_is_music(&shaped) && cq_clock_frame(player->clock, sounding.end) > frame) {
    cq_output_choose_program(player->output, channel, program);
    articulate(player, channel, next, sounding);
    cq_output_express(player->output, &shaped);
    sound(player, sounding, note->velocity);
    cq_ticks* until = &player->played_until[next->of_band];
    *until = next->incomplete ? *until : CQ_MAX(*until, cq_written_onset(note) + 1);
    if (next->of_band && note->role == CQ_ROLE_BASS) {
      player->bass = *next;
      player->chord_check = player->chord_check == no_frame ? frame : player->chord_check;
    }
  }
}

// The frame until which we wait for a chord that the player may be late with.
static cq_frames wait_for_chord(cq_player* player, cq_ticks now)
{
  const cq_ticks until = cq_chord_follower_wait(player->follower, now);
  return until == INT64_MIN ? INT64_MIN : cq_clock_frame(player->clock, until);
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
  const cq_ticks now = cq_clock_moment(clock, frame).ticks;
  const bool follows = next->of_band || player->rules.chord.quality != CQ_NO_CHORD;
  if (follows && next->note.kind == CQ_NOTE_PITCHED && wait_for_chord(player, now) > frame) {
    return wait_for_chord(player, now);
  }
  const cq_frames start = cq_clock_frame(clock, next->start);
  switch (cq_cue_judge_note(&player->rules, (double)start / clock->rate, next->yields_from)) {
  case CQ_NOTE_WAITS_FOR_GENERATE:
    return start + cq_clock_frames(clock, CQ_ON_TIME_SECONDS);
  case CQ_NOTE_WAITS_FOR_KEYS:
    return due + cq_clock_frames(clock, CQ_LEGATO_SECONDS);
  case CQ_NOTE_PLAYS:
    fit_next_notes(player, now);
    strike(player, frame, next);
    break;
  case CQ_NOTE_IS_LEFT_OUT:
    break;
  }
  return frame;
}

static cq_frames start_notes(cq_player* player, cq_frames frame)
{
  for (; cq_note_queue_next(&player->waiting); cq_note_queue_pop(&player->waiting)) {
    const cq_frames until = try_note(player, frame, cq_note_queue_next(&player->waiting));
    if (until > frame) {
      return until;
    }
  }
  return no_frame;
}

bool cq_player_is_playing(cq_player* player, cq_frames frame)
{
  const cq_waiting_note* next = cq_note_queue_next(&player->waiting);
  return player->sounding_count > cq_player_held_count(player) ||
         (next &&
          (next->yields_from == CQ_NEVER || cq_clock_frame(player->clock, next->start) <= frame));
}

// Returns when to check again. The band's chord may change on any beat, even with no key.
static cq_frames check_chord(cq_player* player, cq_frames frame)
{
  if (player->chord_check <= frame) {
    const cq_ticks now = cq_clock_moment(player->clock, frame).ticks;
    player->chord_check = player->bass.of_band ? wait_for_chord(player, now) : INT64_MIN;
    if (player->chord_check <= frame) {
      correct_held_notes(player, now, false);
      correct_held_notes(player, now, true);
      correct_bass(player, now);
      const cq_ticks beat = cq_chord_follower_beat(player->follower, 0);
      const cq_ticks next = beat > now ? beat : cq_chord_follower_beat(player->follower, 1);
      const bool plays =
          player->bass.of_band && cq_note_queue_next(&player->waiting) && next != CQ_NEVER;
      player->chord_check =
          plays ? CQ_MAX(cq_clock_frame(player->clock, next), frame + 1) : no_frame;
    }
  }
  return player->chord_check;
}

cq_frames cq_player_play(cq_player* player, cq_frames frame)
{
  const cq_frames next_cue = take_cues(player, frame);
  release_notes(player, frame);
  start_notes(player, frame);
  const cq_frames next_check = check_chord(player, frame);
  release_notes(player, frame);
  const cq_frames next_start = start_notes(player, frame);

  cq_frames next = CQ_MIN(next_cue, CQ_MIN(next_check, next_start));
  for (size_t i = 0; i < player->sounding_count; ++i) {
    const cq_frames end = end_frame(player, &player->sounding[i]);
    next = CQ_MIN(next, end);
  }
  return next;
}
