#include "partner/bandleader.h"

#include "band/outlook.h"
#include "band/plain_figures.h"
#include "counterpoint/chord_model.h"
#include "partner/cue_writer.h"
#include "partner/schedule.h"

// A cue is made this much earlier than usual, since some drums are played ahead of their beat.
static const double early_seconds = 0.0251;

// When the player keeps the beat, the band listens before it comes in: to this many attacks, or for
// this share of the host's bar.
enum {
  COUNT_IN_ATTACKS = 4
};
static const double count_in_bars = 0.55;

// The player has finished once their silence has lasted both this many bars and this many seconds.
static const double finished_bars = 1.5;
static const double finished_seconds = 3.003;

// If they are holding a chord, it takes this many bars with no key moving.
static const double held_chord_bars = 16;

// A forecast that is less certain is only a hint for the follower, and the bass does not aim at it.
static const float trusted_certainty = 0.5F;

enum {
  CUED_BEATS = 3 // So that the band goes on if the worker is late with the next cue
};

// These are large, so they are made when the player is first accompanied.
typedef struct {
  cq_cue_writer writer;
  cq_chart chart;   // Of the player's notes, written afresh for each bar
  cq_chart steered; // Of the chords that steer
  cq_heard played[CQ_MOST_CONTEXT_NOTES];
  cq_voicing_counts counts;
  cq_phrase phrase;
} buffers;

struct cq_bandleader {
  const cq_live* live;
  cq_hearing* hearing;
  cq_composing* composing;
  cq_cue_sink sink;
  void* handle;
  cq_chord_follower* follower; // It hears the same events as the audio thread's
  cq_schedule schedule;
  buffers* room; // Never NULL while `playing`

  bool playing;         // A piece is under way
  cq_ticks piece_start; // Earlier notes are of a piece that we have ended
  cq_moment began;      // The player's first key or chord
  int attacks;          // Since then
  double struck_seconds;
  bool steers;          // A key that steers is down
  double moved_seconds; // When any key last went down or up
  cq_ticks cued;        // The last beat that was cued, on the clock, or INT64_MIN
  cq_ticks last_bar;    // Where the ending's held chord is, or CQ_NEVER
  cq_chord last_chord;
  cq_outlook outlook;
  cq_feel feel;
};

cq_bandleader* cq_bandleader_new(const cq_live* live, cq_hearing* hearing, cq_composing* composing,
                                 cq_cue_sink sink, void* handle)
{
  cq_bandleader* self = malloc(sizeof(cq_bandleader));
  cq_chord_follower* follower = self ? cq_chord_follower_new() : NULL;
  if (!follower) {
    free(self);
    return NULL;
  }
  *self =
      (cq_bandleader){live, hearing, composing, sink, handle, follower, .piece_start = INT64_MIN};
  self->schedule = cq_schedule_of(live);
  return self;
}

void cq_bandleader_free(cq_bandleader* self)
{
  if (self) {
    cq_chord_follower_free(self->follower);
    free(self->room);
    free(self);
  }
}

double cq_bandleader_due_seconds(const cq_bandleader* self)
{
  return self->schedule.due_seconds;
}

static void begin_piece(cq_bandleader* self)
{
  self->room = self->room ? self->room : calloc(1, sizeof(buffers));
  cq_composing_set_status(self->composing, self->room ? CQ_OK : CQ_NO_MEMORY);
  if (self->room) {
    cq_cue_writer_init(&self->room->writer, self->live, self->sink, self->handle);
    self->playing = true;
    self->began = self->live->now;
    self->attacks = 0;
    self->cued = INT64_MIN;
  }
}

static void hear_attack(cq_bandleader* self)
{
  const cq_moment now = self->live->now;
  if (!self->playing && cq_controls_accompany(self->live->rules.controls)) {
    begin_piece(self);
  }
  self->attacks += self->attacks < COUNT_IN_ATTACKS &&
                   (!self->attacks || now.seconds > self->struck_seconds + CQ_HUMAN_SECONDS);
  self->struck_seconds = now.seconds;
  self->last_bar = CQ_NEVER;
  if (self->playing && self->cued == INT64_MIN) {
    cq_schedule_wake(&self->schedule);
  }
}

void cq_bandleader_hear(cq_bandleader* self, const cq_event* event, cq_news news)
{
  const bool is_chord = event->type == CQ_EVENT_CHORD;
  const bool locates =
      event->type == CQ_EVENT_TRANSPORT && event->transport.change == CQ_TRANSPORT_LOCATE;
  if (event->type != CQ_EVENT_KEY_DOWN || cq_controls_accompany(self->live->rules.controls)) {
    cq_chord_follower_hear(self->follower, event);
  }
  if (locates && self->room) {
    self->room->steered.count = 0;
  }
  // Some keyboards send All Notes Off whenever the hands come up, so after that we go on.
  if (news.effect >= CQ_CUES_VOID && event->type != CQ_EVENT_SILENCE &&
      event->type != CQ_EVENT_RESTORED) {
    self->playing = false;
  } else if (news.effect >= CQ_CUES_VOID && self->playing) {
    self->cued = INT64_MIN;
    cq_schedule_wake(&self->schedule);
  }
  if (news.effect == CQ_CUES_MAY_YIELD ||
      (is_chord && event->chord.held && (news.changed || !self->steers))) {
    hear_attack(self);
  }
  self->steers = is_chord ? event->chord.held : self->steers;
  if (is_chord || event->type == CQ_EVENT_KEY_UP || news.keys_lifted) {
    self->moved_seconds = event->at.seconds;
  }
  if ((news.clock_moved || news.changed) && self->playing) {
    cq_schedule_wake(&self->schedule);
  }
}

static cq_chord_forecast forecast_of(const cq_bandleader* self, const cq_grid* grid)
{
  cq_chord_forecast forecast = self->outlook.forecast;
  forecast.grid = *grid;
  forecast.key = cq_controls_key(self->live->rules.controls);
  forecast.seed = (uint32_t)cq_live_choice(self->live, CQ_CONTROL_SEED);
  forecast.consonant = !cq_controls_have_band(self->live->rules.controls);
  // Chords that were chosen for a place in the song are played there.
  const cq_ticks origin = cq_live_song_origin(self->live, grid);
  const cq_chosen_chords* list = &self->live->chosen;
  const int32_t step = cq_metre_chord_step(grid->metre);
  for (int i = 0; i < CQ_FORECAST_STEPS && origin != CQ_NOWHERE; ++i) {
    const cq_ticks song = forecast.start + (cq_ticks)i * step + step / 4 - origin;
    for (const cq_chosen_chord* chosen = list->chords; chosen < list->chords + list->count;
         ++chosen) {
      if (chosen->in_song && song >= chosen->start && song < chosen->start + chosen->length &&
          cq_is_chord(chosen->chord)) {
        forecast.chords[i] = chosen->chord;
        forecast.chosen |= (uint16_t)(1U << (unsigned)i);
      }
    }
  }
  return forecast;
}

// Steering chords are not heard as notes, so they get a chart of their own, with a bass note for
// each beat.
static void write_steering_down(cq_bandleader* self, const cq_grid* grid, cq_ticks beat)
{
  const cq_chord chord = self->live->rules.chord;
  const int32_t step = cq_metre_chord_step(grid->metre);
  const cq_heard heard = {.note = {.onset = beat,
                                   .length = step,
                                   .in_bar = cq_grid_in_bar(grid, beat),
                                   .tempo = grid->tempo,
                                   .metre = grid->metre,
                                   .pitch = (uint8_t)(36 + chord.bass)},
                          .key = self->outlook.forecast.heard_key,
                          .chord = chord};
  cq_chart* steered = &self->room->steered;
  if (!steered->count) {
    *steered = (cq_chart){0};
  }
  if (cq_is_chord(chord) && (!steered->count || beat >= steered->sounds_till)) {
    cq_chart_hear(steered, &heard);
  }
}

static bool has_finished(const cq_bandleader* self, const cq_grid* grid)
{
  const cq_live* live = self->live;
  const double bar_seconds =
      cq_live_seconds_at(live, grid, cq_metre_bar(grid->metre)) - cq_live_seconds_at(live, grid, 0);
  const double silence = live->now.seconds - fmax(self->moved_seconds, self->struck_seconds);
  // We wait longer if the form had a rest here last time, or a steering chord stands, or one key is
  // down. That key's note-off may have been lost, but two held keys are surely a chord.
  const bool may_go_on =
      self->outlook.rests || cq_is_chord(self->live->rules.chord) || live->rules.held;
  const double bars = self->steers || live->rules.held > 1 ? held_chord_bars
                      : may_go_on                          ? 3 * finished_bars
                                                           : finished_bars;
  return silence >= fmax(bars * bar_seconds, finished_seconds);
}

// If a steering chord or the tonic is sounding, the band ends on that at once. Otherwise it plays a
// bar of the dominant, and ends on the tonic.
static void plan_ending(cq_bandleader* self)
{
  const cq_key key = self->outlook.forecast.heard_key;
  const cq_chord present = cq_chord_follower_chord(self->follower, self->live->now.ticks);
  const bool is_home = present.root == key.tonic || cq_is_chord(self->live->rules.chord);
  self->last_chord = is_home ? present : cq_tonic_chord(key);
  self->last_bar = self->outlook.bars[is_home ? 0 : 1].bar.start;
}

// Renews the outlook, the feel and the costs of part-writing. This is done at each bar line, and
// when the band comes in.
static void plan_bar(cq_bandleader* self, const cq_unsettled* unsettled, const cq_grid* grid,
                     cq_ticks start)
{
  const cq_live* live = self->live;
  buffers* room = self->room;
  const size_t count =
      cq_hearing_played(self->hearing, unsettled, room->played, CQ_COUNT(room->played));
  room->chart = (cq_chart){0};
  for (const cq_heard* heard = room->played; heard < room->played + count; ++heard) {
    if (heard->note.onset >= self->piece_start) {
      cq_chart_hear(&room->chart, heard);
    }
  }
  const bool steered = cq_is_chord(live->rules.chord) && room->steered.count;
  const cq_outlook_request request = {.chart = steered ? &room->steered : &room->chart,
                                      .layers = cq_composing_layers(self->composing),
                                      .fixed = cq_controls_key(live->rules.controls),
                                      .seed = cq_live_seed(live, 0),
                                      .grid = *grid,
                                      .first_note = cq_grid_from_clock(grid, self->began.ticks),
                                      .start = start};
  self->outlook = cq_outlook_at(&request);
  const cq_ticks now = cq_grid_from_clock(grid, live->now.ticks);
  self->feel = cq_feel_at(room->played, count, CQ_MAX(start, now + CQ_QUARTER / 2), grid->metre);
  self->feel.tempo = grid->tempo;
  cq_blend_voicings(request.layers, &room->counts);
  cq_cue_writer_set_voice_costs(&room->writer, &room->counts.of, self->outlook.forecast.heard_key);
  if (self->last_bar == CQ_NEVER && has_finished(self, grid)) {
    plan_ending(self);
  }
}

static bool is_last(const cq_bandleader* self, const cq_chart_bar* bar)
{
  return bar->start + bar->length / 2 > self->last_bar;
}

// One of the outlook's bars, as it is to be played. At `beat` it has the follower's chord. The
// outlook's later changes are kept only if it is certain enough.
static cq_band_bar coming_bar(cq_bandleader* self, int index, cq_ticks beat, cq_chord chord)
{
  const cq_outlook* outlook = &self->outlook;
  const bool trusted = outlook->forecast.certainty >= trusted_certainty;
  cq_band_bar wanted = outlook->bars[index];
  cq_chart_bar* bar = &wanted.bar;
  bar->key = outlook->forecast.heard_key;
  bar->chords[0].chord = chord;
  bar->chord_count = 1;
  wanted.next = trusted ? outlook->bars[index + 1].bar.chords[0].chord : (cq_chord){0};
  // A chord that is new on the beat starts there.
  const cq_chord before = cq_chord_follower_chord(self->follower, self->live->now.ticks);
  if (beat > bar->start && cq_is_chord(before) && !cq_chord_equals(before, chord)) {
    bar->chords[0].chord = before;
    bar->chords[bar->chord_count++] = (cq_chart_chord){chord, (int32_t)(beat - bar->start)};
  }
  const cq_chart_bar* expected = &outlook->bars[index].bar;
  for (int i = 0; trusted && i < expected->chord_count && bar->chord_count < CQ_BAR_CHORDS; ++i) {
    const cq_chart_chord change = expected->chords[i];
    if (bar->start + change.in_bar > beat && cq_is_chord(change.chord)) {
      bar->chords[change.in_bar ? bar->chord_count++ : 0] = change;
    }
  }
  if (self->last_bar != CQ_NEVER) {
    wanted.is_last = is_last(self, bar);
    wanted.ends_section = true;
    wanted.next = self->last_chord;
    bar->chord_count = 1;
    bar->chords[0].chord =
        wanted.is_last ? self->last_chord : cq_chord_of(self->last_chord.root + 7, CQ_CHORD_7);
  }
  return wanted;
}

static cq_band_settings settings_of(const cq_bandleader* self)
{
  const float* controls = self->live->rules.controls;
  const cq_voicing_limits limits = cq_controls_limits(controls);
  return (cq_band_settings){(cq_lineup)controls[CQ_CONTROL_ACCOMPANIMENT],
                            cq_composing_layers(self->composing),
                            controls[CQ_CONTROL_DENSITY],
                            limits.lowest,
                            limits.highest,
                            limits.key,
                            cq_live_seed(self->live, 0)};
}

// The Program control sets the sound of the first part. Otherwise only a bass is given a program,
// and not if the musician has chosen its channel. 0 is none.
static uint32_t program_of(const cq_bandleader* self, const cq_heard* heard)
{
  const int chosen = cq_live_choice(self->live, CQ_CONTROL_PROGRAM);
  if (heard->voice == CQ_BAND_FIRST && chosen) {
    return (uint32_t)chosen;
  }
  const bool is_bass = heard->role == CQ_ROLE_BASS &&
                       cq_live_choice(self->live, CQ_CONTROL_ACCOMPANIMENT) != CQ_LINEUP_KEYS;
  if (!is_bass || cq_live_is_on(self->live, CQ_CONTROL_CHANNEL)) {
    return 0;
  }
  return cq_swings(self->feel.swing) ? CQ_UPRIGHT_BASS : CQ_ELECTRIC_BASS;
}

static void write_notes(cq_bandleader* self, cq_ticks beat, cq_ticks until)
{
  cq_chord chord = cq_chord_follower_guess(self->follower, self->cued);
  const cq_band_settings settings = settings_of(self);
  cq_phrase* phrase = &self->room->phrase;
  for (int index = 0; index < 2 && self->outlook.bars[index].bar.start < until; ++index) {
    const cq_band_bar wanted = coming_bar(self, index, beat, chord);
    cq_heard* notes = phrase->notes + phrase->count;
    const size_t count = cq_band_write_bar(&settings, &self->feel, &wanted, notes);
    for (size_t i = 0; i < count; ++i) {
      notes[i].tag = program_of(self, &notes[i]);
      // The ending's notes carry no chord, so that the audio thread does not move them.
      notes[i].chord = self->last_bar == CQ_NEVER ? notes[i].chord : (cq_chord){0};
      phrase->notes[phrase->count] = notes[i];
      phrase->count += notes[i].note.onset < until;
    }
    chord = wanted.bar.chords[wanted.bar.chord_count - 1].chord;
    phrase->end = wanted.bar.start + 2 * (cq_ticks)wanted.bar.length;
    if (wanted.is_last) {
      return;
    }
  }
}

static void cue_beat(cq_bandleader* self, const cq_unsettled* unsettled, const cq_grid* grid,
                     cq_ticks beat)
{
  const int32_t step = cq_metre_chord_step(grid->metre);
  const cq_ticks start = beat - cq_grid_in_bar(grid, beat);
  const cq_chart_bar* planned = &self->outlook.bars[0].bar;
  write_steering_down(self, grid, beat - step);
  if (self->cued == INT64_MIN || planned->start != start ||
      !cq_metre_equals(planned->metre, grid->metre)) {
    plan_bar(self, unsettled, grid, start);
  }
  const cq_chord_forecast forecast = forecast_of(self, grid);
  cq_chord_follower_expect(self->follower, self->live->now.ticks, &forecast);
  self->cued = cq_grid_to_clock(grid, beat);
  self->room->phrase.count = 0;
  if (cq_controls_have_band(self->live->rules.controls)) {
    write_notes(self, beat, beat + CUED_BEATS * (cq_ticks)step);
  }

  // The cue starts a seventh of a beat early, where no note is ever written. So if the beat has
  // shifted a little since the last cue, its notes are neither doubled nor lost.
  const cq_turn turn = {.grid = *grid, .purpose = CQ_PURPOSE_CONTINUE, .yields_from = CQ_NEVER};
  cq_cue_writer_expect(&self->room->writer, &forecast);
  cq_cue_writer_send(&self->room->writer, &turn, &self->room->phrase, beat - step / 7, NULL);

  // What the player begins after an ending is another piece.
  if (is_last(self, planned)) {
    self->playing = false;
    self->piece_start = start;
    self->room->steered.count = 0;
  }
}

// Whether the band has heard enough to come in. If not, it asks to be woken when it has.
static bool has_counted_in(cq_bandleader* self)
{
  const cq_live* live = self->live;
  const double bar_seconds =
      cq_metre_bar(live->transport.metre) * cq_seconds_per_tick(live->transport.tempo);
  const double due = self->began.seconds + count_in_bars * fmin(bar_seconds, 3);
  if (cq_live_follows_player(live) && self->attacks < COUNT_IN_ATTACKS && live->now.seconds < due) {
    cq_schedule_wake_at(&self->schedule, due);
    return false;
  }
  return true;
}

static cq_ticks next_beat(const cq_bandleader* self, const cq_grid* grid)
{
  const int32_t step = cq_metre_chord_step(grid->metre);
  const cq_ticks soonest = cq_schedule_next_line(&self->schedule, grid, 0.0, step);
  return self->cued == INT64_MIN
             ? soonest
             : CQ_MAX(soonest,
                      cq_grid_next(grid, cq_grid_from_clock(grid, self->cued) + step / 2, step));
}

static bool is_time_for(cq_bandleader* self, const cq_grid* grid, cq_ticks beat)
{
  return cq_schedule_is_time_for(&self->schedule,
                                 cq_live_seconds_at(self->live, grid, beat) - early_seconds);
}

void cq_bandleader_decide(cq_bandleader* self)
{
  const cq_live* live = self->live;
  cq_schedule_begin_decision(&self->schedule, false);
  if (!self->playing || (cq_controls_have_band(live->rules.controls) && !has_counted_in(self))) {
    return;
  }
  const cq_unsettled unsettled = cq_hearing_unsettled(self->hearing, live->now);
  cq_grid grid = unsettled.grid;
  // The beat tracker does not hear steering chords. If nothing else has been played, the first of
  // them is taken for a downbeat.
  if (cq_live_follows_player(live) && live->rules.pressed.seconds < self->began.seconds) {
    grid.bar_line =
        cq_grid_next(&grid, cq_grid_from_clock(&grid, self->began.ticks), cq_metre_bar(grid.metre));
    grid.clock_bar_line = (double)self->began.ticks;
  }
  const cq_ticks beat = next_beat(self, &grid);
  if (is_time_for(self, &grid, beat)) {
    cue_beat(self, &unsettled, &grid, beat);
    if (is_time_for(self, &grid, next_beat(self, &grid))) {
      cq_schedule_wake(&self->schedule);
    }
  }
}
