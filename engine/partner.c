#include "engine/partner.h"

#include "engine/partner/grid.h"
#include "engine/partner/recorder.h"
#include "engine/partner/turns.h"
#include "engine/support/array.h"
#include "engine/support/random.h"

#include <stdlib.h>

// With every key up for this long, the take is over.
static const double long_silence_seconds = 8.0071;

// A shorter take is passed over when we start from memory, if there is a longer one.
enum {
  SHORTEST_RECALLED_TAKE = 16
};

struct cq_partner {
  cq_cue_sink sink;
  void* handle;
  cq_stage stage;
  bool told[CQ_CONTROL_COUNT];
  bool has_rolled;
  double take_ends_seconds;
  uint64_t phrases; // Since the last locate

  cq_ear* ear;
  cq_recorder recorder;
  cq_memory* own_style;
  cq_composer* composer;
  cq_status composing;
  cq_turns turns;
  cq_heard context[CQ_MOST_CONTEXT_NOTES];
  cq_cue cue;
};

static const cq_memory* chosen_style(const cq_partner* partner)
{
  return cq_stage_choice(&partner->stage, CQ_CONTROL_STYLE) == 1 ? partner->own_style : NULL;
}

// Recalls the last take of some length at or before `last`.
static bool recall(cq_partner* partner, const cq_journal* journal, size_t last, const cq_turn* turn)
{
  cq_take best = {0};
  for (size_t t = last + 1;
       t-- && t < cq_journal_take_count(journal) && best.count < SHORTEST_RECALLED_TAKE;) {
    const cq_take take = cq_journal_take(journal, t);
    best = take.count > best.count && take.origin != CQ_ORIGIN_REJECTED ? take : best;
  }
  if (best.count) {
    cq_ear_recall(partner->ear, best, turn->start - cq_grid_in_bar(&turn->grid, turn->start));
  }
  return best.count > 0;
}

// With nothing in working memory we go on from a piece of the style, or from the latest playing.
static void start_from_memory(cq_partner* partner, const cq_turn* turn, uint64_t seed)
{
  const cq_memory* style = chosen_style(partner);
  const size_t pieces = style ? cq_journal_take_count(cq_memory_journal(style)) : 0;
  if (!pieces || !recall(partner, cq_memory_journal(style), seed % pieces, turn)) {
    const cq_journal* journal = cq_memory_journal(partner->recorder.memory);
    recall(partner, journal, cq_journal_take_count(journal) - 1, turn);
  }
}

static uint64_t next_seed(cq_partner* partner, const cq_turn* turn)
{
  const cq_stage* stage = &partner->stage;
  const uint64_t seed = cq_mix(0, (uint64_t)cq_stage_choice(stage, CQ_CONTROL_SEED));
  if (!cq_stage_is_rolling(stage)) {
    return cq_mix(seed, partner->phrases++);
  }
  // Rounded, since hosts' positions differ by a frame from one pass to the next.
  const cq_ticks song = cq_stage_song(stage, cq_grid_to_clock(&turn->grid, turn->start));
  const cq_ticks step = CQ_QUARTER / 4;
  return cq_mix(cq_mix(seed, stage->loops), (uint64_t)cq_floor_to(song + step / 5, step));
}

static void compose(void* handle, const cq_turn* turn, const cq_unsettled* unsettled,
                    cq_phrase* phrase)
{
  cq_partner* partner = handle;
  const cq_memory* style = chosen_style(partner);
  const float* controls = partner->stage.controls;
  cq_request request = {
      .layers = {style ? cq_memory_model(style) : NULL, cq_memory_model(partner->recorder.memory),
                 0.5F},
      .context = partner->context,
      .context_count = cq_ear_context(partner->ear, unsettled, turn->start, partner->context),
      .role = turn->role,
      .ending = turn->left ? CQ_ENDING_OPEN : turn->ending,
      .start = turn->start,
      .latest_entry = turn->latest_entry,
      .length = turn->length,
      .in_bar = cq_grid_in_bar(&turn->grid, turn->start),
      .metre = turn->grid.metre,
      .tempo = turn->grid.tempo,
      .seed = next_seed(partner, turn),
      .texture = (cq_texture)cq_stage_choice(&partner->stage, CQ_CONTROL_TEXTURE),
      .ritard = controls[CQ_CONTROL_RITARD],
  };
  if (!request.context_count) {
    start_from_memory(partner, turn, request.seed);
    request.context_count = cq_ear_context(partner->ear, unsettled, turn->start, partner->context);
  }
  partner->composing = cq_compose(partner->composer, &request, phrase);
  if (partner->composing != CQ_OK) {
    phrase->count = 0;
  }
}

static void send(void* handle, const cq_turn* turn, const cq_phrase* phrase)
{
  cq_partner* partner = handle;
  cq_cue* cue = &partner->cue;
  cue->made_seconds = partner->stage.now.seconds;
  cue->start = cq_grid_to_clock(&turn->grid, turn->start);
  cue->end = cq_grid_to_clock(&turn->grid, phrase->end);
  cue->yields_from = turn->yields_from;
  for (cue->count = 0; cue->count < phrase->count; ++cue->count) {
    const cq_note* note = &phrase->notes[cue->count].note;
    const cq_ticks onset = CQ_CLAMP(cq_grid_to_clock(&turn->grid, note->onset + note->deviation),
                                    cue->start, cue->end - 1);
    const cq_ticks end =
        CQ_CLAMP(cq_grid_to_clock(&turn->grid, cq_note_end(note)), onset + 1, cue->end);
    // Expressive timing may put a note ahead of the one written before it.
    size_t place = cue->count;
    for (; place && cue->notes[place - 1].onset > onset; --place) {
      cue->notes[place] = cue->notes[place - 1];
    }
    cue->notes[place] =
        (cq_cue_note){onset, (int32_t)(end - onset), note->channel, note->pitch, note->velocity};
  }
  partner->sink(partner->handle, cue);
}

static void set_clock(cq_partner* partner)
{
  const cq_stage* stage = &partner->stage;
  cq_transport transport = stage->transport;
  transport.song = cq_stage_song(stage, stage->now.ticks);
  transport.bar_line +=
      cq_floor_to(CQ_MAX(stage->now.ticks - transport.bar_line, 0), cq_metre_bar(transport.metre));
  cq_ear_set_clock(partner->ear, stage->now, &transport, cq_stage_follows_player(stage));
  partner->stage.transport.change = CQ_TRANSPORT_UPDATE;
  partner->turns.regrid = true;
  cq_turns_wake(&partner->turns);
}

cq_partner* cq_partner_new(cq_cue_sink sink, void* handle)
{
  cq_partner* partner = calloc(1, sizeof(cq_partner));
  if (!partner) {
    return NULL;
  }
  partner->sink = sink;
  partner->handle = handle;
  partner->stage.transport =
      (cq_transport){.song = CQ_NOWHERE, .tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};
  partner->take_ends_seconds = INFINITY;
  partner->ear = cq_ear_new(cq_recorder_record, &partner->recorder);
  partner->recorder.memory = cq_memory_new(cq_journal_new());
  partner->own_style = cq_memory_new(cq_journal_new());
  partner->composer = cq_composer_new();
  if (!partner->ear || !partner->recorder.memory || !partner->own_style || !partner->composer) {
    cq_partner_free(partner);
    return NULL;
  }
  cq_turns* turns = &partner->turns;
  turns->stage = &partner->stage;
  turns->ear = partner->ear;
  turns->compose = compose;
  turns->send = send;
  turns->handle = partner;
  turns->due_seconds = INFINITY;
  cq_ear_set_memory(partner->ear, cq_memory_model(partner->recorder.memory));
  set_clock(partner);
  return partner;
}

void cq_partner_free(cq_partner* partner)
{
  if (partner) {
    cq_composer_free(partner->composer);
    cq_memory_free(partner->own_style);
    cq_memory_free(partner->recorder.memory);
    cq_ear_free(partner->ear);
    free(partner);
  }
}

static void end_take(cq_partner* partner)
{
  cq_hands_release_all(&partner->stage.hands, partner->stage.now);
  cq_ear_flush(partner->ear, partner->stage.now);
  cq_recorder_end_take(&partner->recorder);
  partner->take_ends_seconds = INFINITY;
}

static void fall_silent(cq_partner* partner)
{
  end_take(partner);
  cq_turns_interrupt(&partner->turns);
  partner->turns.unanswered = false;
}

static void start_afresh(cq_partner* partner)
{
  fall_silent(partner);
  cq_ear_forget(partner->ear);
  partner->stage.hands = (cq_hands){0};
  partner->stage.loops = 0;
  partner->phrases = 0;
}

static void key_down(cq_partner* partner, uint8_t channel, uint8_t pitch, uint8_t velocity)
{
  cq_stage* stage = &partner->stage;
  const cq_played struck = {.note = {.channel = channel, .pitch = pitch, .velocity = velocity},
                            .song = cq_stage_song(stage, stage->now.ticks)};
  const double beat_seconds =
      cq_metre_beat(stage->transport.metre) * cq_seconds_per_tick(stage->transport.tempo);
  cq_hands_press(&stage->hands, stage->now, channel, pitch, 0.97 * beat_seconds);
  cq_turns_key_down(&partner->turns);
  cq_ear_key_down(partner->ear, stage->now, channel, pitch, velocity,
                  cq_recorder_expect(&partner->recorder, &struck));
  partner->take_ends_seconds = INFINITY;
}

static void key_up(cq_partner* partner, uint8_t channel, uint8_t pitch)
{
  cq_stage* stage = &partner->stage;
  if (stage->hands.down[channel][pitch]) {
    cq_hands_release(&stage->hands, stage->now, channel, pitch);
    cq_ear_key_up(partner->ear, stage->now, channel, pitch);
    if (!stage->hands.held) {
      partner->take_ends_seconds = stage->now.seconds + long_silence_seconds;
      cq_turns_wake(&partner->turns);
    }
  }
}

// Some keyboards send All Notes Off whenever the hands come up, so the take goes on.
static void all_keys_up(cq_partner* partner)
{
  for (unsigned key = 0; key < CQ_CHANNELS * CQ_PITCHES && partner->stage.hands.held; ++key) {
    key_up(partner, (uint8_t)(key / CQ_PITCHES), key % CQ_PITCHES);
  }
  cq_turns_interrupt(&partner->turns);
}

static void move_transport(cq_partner* partner, const cq_transport* transport)
{
  cq_stage* stage = &partner->stage;
  const bool rolled = cq_stage_is_rolling(stage);
  const bool rolls = transport->song != CQ_NOWHERE;
  if (transport->change == CQ_TRANSPORT_LOCATE) {
    start_afresh(partner);
  } else if (transport->change == CQ_TRANSPORT_STOP) {
    fall_silent(partner);
  } else if (transport->change != CQ_TRANSPORT_UPDATE) {
    end_take(partner);
    stage->loops += transport->change == CQ_TRANSPORT_LOOP;
  }
  partner->turns.resting =
      !rolls && (rolled || partner->turns.resting || transport->change != CQ_TRANSPORT_UPDATE);
  partner->has_rolled |= rolls;
  stage->transport = *transport;
  stage->transport_ticks = stage->now.ticks;
  set_clock(partner);
}

static void switch_learning(cq_partner* partner)
{
  const cq_stage* stage = &partner->stage;
  const bool on =
      cq_stage_is_on(stage, CQ_CONTROL_ENABLED) && cq_stage_is_on(stage, CQ_CONTROL_LEARN);
  if (on && !partner->recorder.on) {
    cq_recorder_start(&partner->recorder, stage->now);
  } else if (!on && partner->recorder.on) {
    const cq_unsettled unsettled = cq_ear_unsettled(partner->ear, stage->now);
    cq_recorder_stop(&partner->recorder, stage->now, &unsettled);
  }
}

static void set_control(cq_partner* partner, cq_control control, float value)
{
  cq_stage* stage = &partner->stage;
  cq_turns* turns = &partner->turns;
  if (partner->told[control] && stage->controls[control] == value) {
    return;
  }
  // Before the song has ever rolled, a hand on these two asks to hear something.
  if ((control == CQ_CONTROL_GENERATE || control == CQ_CONTROL_MODE) && partner->told[control] &&
      !partner->has_rolled) {
    turns->resting = false;
  }
  const bool followed_player = cq_stage_follows_player(stage);
  partner->told[control] = true;
  stage->controls[control] = value;
  const bool on = cq_stage_is_on(stage, control);
  if (control == CQ_CONTROL_ENABLED && !on) {
    fall_silent(partner);
  } else if (control == CQ_CONTROL_GENERATE && on) {
    cq_turns_generate_on(turns);
  } else if (control == CQ_CONTROL_GENERATE || control == CQ_CONTROL_MODE) {
    cq_turns_interrupt(turns);
  } else if (followed_player != cq_stage_follows_player(stage)) {
    set_clock(partner);
  }
  switch_learning(partner);
  cq_turns_wake(turns);
}

double cq_partner_due_seconds(const cq_partner* partner)
{
  return CQ_MIN(partner->turns.due_seconds, partner->take_ends_seconds);
}

// Timers fire at their own times, so that it does not matter which event shows them to be due.
static void pass_time(cq_partner* partner, double until_seconds)
{
  cq_stage* stage = &partner->stage;
  while (cq_partner_due_seconds(partner) <= until_seconds) {
    const double due = cq_partner_due_seconds(partner);
    stage->now = (cq_moment){due, cq_stage_clock(stage, due)};
    if (due == partner->take_ends_seconds) {
      end_take(partner);
    } else {
      cq_turns_decide(&partner->turns);
    }
  }
}

void cq_partner_hear(cq_partner* partner, const cq_event* event)
{
  pass_time(partner, event->at.seconds);
  if (event->type == CQ_EVENT_TIME) {
    return;
  }
  cq_stage* stage = &partner->stage;
  stage->now = stage->last_event = event->at;
  const bool enabled = cq_stage_is_on(stage, CQ_CONTROL_ENABLED);
  if (event->type == CQ_EVENT_KEY_DOWN && enabled) {
    key_down(partner, event->key.channel, event->key.pitch, event->key.velocity);
  } else if (event->type == CQ_EVENT_KEY_UP) {
    key_up(partner, event->key.channel, event->key.pitch);
  } else if (event->type == CQ_EVENT_SILENCE) {
    all_keys_up(partner);
  } else if (event->type == CQ_EVENT_TRANSPORT) {
    move_transport(partner, &event->transport);
  } else if (event->type == CQ_EVENT_CONTROL) {
    set_control(partner, event->control.id, event->control.value);
  } else if (event->type == CQ_EVENT_CONTINUE) {
    cq_turns_ask(&partner->turns, event->delay);
  }
}

cq_report cq_partner_report(const cq_partner* partner)
{
  const cq_recorder* recorder = &partner->recorder;
  return (cq_report){recorder->notes_learnt, recorder->changes,
                     cq_first_fault(recorder->status, partner->composing)};
}

cq_status cq_partner_save(cq_partner* partner, cq_slot slot, cq_bytes* bytes)
{
  if (slot == CQ_SLOT_OWN_STYLE) {
    return cq_journal_write(cq_memory_journal(partner->own_style), NULL, 0, bytes);
  }
  const cq_unsettled unsettled = cq_ear_unsettled(partner->ear, partner->stage.now);
  return cq_recorder_save(&partner->recorder, &unsettled, bytes);
}

void cq_partner_adopt(cq_partner* partner, cq_slot slot, cq_memory* memory)
{
  if (slot == CQ_SLOT_OWN_STYLE) {
    cq_memory_free(partner->own_style);
    partner->own_style = memory;
    return;
  }
  start_afresh(partner);
  cq_memory_free(cq_recorder_replace(&partner->recorder, memory));
  cq_ear_set_memory(partner->ear, cq_memory_model(memory));
}
