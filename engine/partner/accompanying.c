#include "partner/accompanying.h"

#include "consequent/base.h"
#include "music/top_line.h"

// A table waits for the rest of a chord, and for the last table to have been of some use.
static const double gathering_seconds = 0.0307;
static const double least_gap_seconds = 0.1013;

void cq_accompanying_free(cq_accompanying* accompanying)
{
  cq_reply_maker_free(accompanying->maker);
}

void cq_accompanying_hear(cq_accompanying* accompanying, const cq_live* live, const cq_event* event)
{
  const bool matters =
      event->type == CQ_EVENT_CONTROL ||
      (event->type == CQ_EVENT_KEY_DOWN && event->key.channel != CQ_DRUM_CHANNEL) ||
      (event->type == CQ_EVENT_TRANSPORT && event->transport.change == CQ_TRANSPORT_LOCATE);
  if (matters && accompanying->sink && cq_controls_accompany(live->rules.controls) &&
      !cq_controls_have_band(live->rules.controls)) {
    const double due = CQ_MAX(live->now.seconds + gathering_seconds,
                              accompanying->made_seconds + least_gap_seconds);
    accompanying->due_seconds = CQ_MIN(accompanying->due_seconds, due);
  }
}

// Leaves only the top line of the player's notes, and returns its length.
static size_t find_tune(cq_heard* tune, size_t played)
{
  // The latest keys are still down, so how long their notes are is yet unknown.
  for (size_t i = played; i-- && tune[i].note.onset == tune[played - 1].note.onset;) {
    tune[i].note.length = CQ_MAX(tune[i].note.length, CQ_QUARTER);
  }
  return cq_top_line(tune, played, tune);
}

void cq_accompanying_prepare(cq_accompanying* accompanying, const cq_live* live,
                             cq_hearing* hearing, cq_composing* composing, cq_bandleader* leader)
{
  accompanying->due_seconds = INFINITY;
  const cq_unsettled unsettled = cq_hearing_unsettled(hearing, live->now);
  const size_t played =
      cq_hearing_played(hearing, &unsettled, accompanying->tune, CQ_COUNT(accompanying->tune));
  const cq_chord_forecast forecast =
      cq_bandleader_forecast(leader, accompanying->tune, played, &unsettled.grid);
  cq_reply_request request = {.tune = accompanying->tune,
                              .count = find_tune(accompanying->tune, played),
                              .layers = cq_composing_layers(composing),
                              .limits = cq_controls_limits(live->rules.controls)};
  if (!cq_controls_accompany(live->rules.controls) ||
      !(request.count || request.limits.key.scale)) {
    return;
  }
  if (!accompanying->maker) {
    accompanying->maker = cq_reply_maker_new();
  }
  composing->status = accompanying->maker ? CQ_OK : CQ_NO_MEMORY;
  if (!accompanying->maker) {
    return;
  }
  // The seed comes from the tune's pitches, which are the same in playback and in export.
  request.seed = cq_live_seed(live, live->loops);
  for (size_t i = 0; i < request.count; ++i) {
    request.seed = cq_mix(request.seed, request.tune[i].note.pitch);
  }
  cq_replies* replies = cq_make_replies(accompanying->maker, &request);
  replies->made_seconds = accompanying->made_seconds = live->now.seconds;
  replies->forecast = forecast;
  replies->forecast.consonant = true;
  accompanying->sink(accompanying->handle, replies);
}

cq_harmoniser* cq_accompany_phrase(const cq_live* live, cq_composing* composing,
                                   const cq_turn* turn, const cq_phrase* phrase)
{
  if (!cq_live_is_on(live, CQ_CONTROL_HARMONISE)) {
    return NULL;
  }
  cq_heard* tune = calloc(phrase->count + 1, sizeof(cq_heard));
  const cq_chorale_task task = {.tune = tune,
                                .count = tune ? cq_top_line(phrase->notes, phrase->count, tune) : 0,
                                .layers = cq_composing_layers(composing),
                                .limits = cq_controls_limits(live->rules.controls),
                                .chord = live->rules.chord.tones,
                                .sampled = true,
                                .seed = cq_live_seed(live, turn->chance),
                                .closes = turn->ending == CQ_ENDING_CLOSED && !turn->left};
  size_t pitched = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    pitched += !cq_note_is_drum(&phrase->notes[i].note);
  }
  const bool is_one_line = 4 * task.count >= 3 * pitched;
  cq_harmoniser* work = tune && is_one_line ? cq_harmoniser_new(&task) : NULL;
  if (!tune || (is_one_line && !work)) {
    composing->status = CQ_NO_MEMORY;
  }
  free(tune);
  return work;
}
