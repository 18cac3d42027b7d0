#include "production/melody/quoting.h"

#include "memory/cueing/cueing.h"

enum {
  DEVELOPMENT_STREAM = 7, // Keeps these draws apart from the search's
  LEAST_DEVELOPED_BARS = 2,
  CUE_NOTES = 32,    // The line's last notes, which may cue a learnt tune
  LEAST_MATCHED = 7, // A shorter run of moves would match some learnt tune by chance
};

// What the player has just played counts for more than what the memory holds.
static const float remembered = 0.5F;

// Copies the player's part of the leading line.
static cq_quoting quoting_of(const cq_frame* frame, const cq_catalogue* catalogue, cq_heard* line)
{
  cq_quoting quoting = {catalogue, line, .key = frame->key,
                        .key_is_fixed = frame->request->steering.key.scale};
  cq_tune tune;
  const size_t first = frame->played - CQ_MIN(frame->played, CQ_MOST_MINED_NOTES);
  cq_tune_take(&tune, frame->notes + first, frame->played - first, frame->request->metre);
  for (const cq_tune_tone* tone = tune.tones; tone < tune.tones + tune.count; ++tone) {
    if (!tone->own) {
      quoting.turn += first + (size_t)tone->origin < frame->turn;
      line[quoting.count++] = frame->notes[first + (size_t)tone->origin];
    }
  }
  return quoting;
}

static cq_status develop(const cq_frame* frame, cq_quoting* quoting, cq_quotation* quotation)
{
  const cq_request* request = frame->request;
  const cq_ticks bar = cq_metre_bar(request->metre);
  const cq_ticks length = frame->end - frame->entry;
  cq_random random = {cq_mix(frame->seed, DEVELOPMENT_STREAM)};
  if (cq_random_unit(&random) >= request->steering.development) {
    return CQ_OK;
  }
  quoting->room = request->length ? length - (frame->close ? bar / 2 : 0)
                                  : CQ_MAX(length - bar, LEAST_DEVELOPED_BARS * bar);
  if (!request->length && length <= LEAST_DEVELOPED_BARS * bar) {
    quoting->room = 2 * LEAST_DEVELOPED_BARS * bar; // A short motif is heard whole, even augmented
  }
  float untried[CQ_DEVICES];
  for (int device = 0; device < CQ_DEVICES; ++device) {
    untried[device] = 1;
  }
  cq_status status = CQ_OK;
  for (int tries = 0; tries < CQ_DEVICES && status == CQ_OK && !quotation->count; ++tries) {
    const size_t device = cq_random_choose(&random, untried, CQ_DEVICES);
    untried[device] = 0;
    status = cq_develop(quoting, (cq_device)device, &random, quotation);
  }
  return status;
}

// The first tone is due at its own place in the bar. If the request cannot wait so long, it is due
// at its place in the half bar, or else in the beat. Even that may be too late to enter.
static cq_ticks due_time(const cq_frame* frame, int32_t in_bar)
{
  const cq_request* request = frame->request;
  const cq_ticks bar = cq_metre_bar(request->metre);
  const cq_ticks beat = cq_metre_beat(request->metre);
  const cq_ticks periods[] = {bar, bar / beat % 2 ? bar : bar / 2, beat};
  cq_ticks wait = 0;
  for (size_t i = 0; i < CQ_COUNT(periods); ++i) {
    wait = ((in_bar - request->in_bar) % periods[i] + periods[i]) % periods[i];
    if (request->start + wait <= request->latest_entry &&
        (!request->length || 2 * wait <= request->length)) {
      break;
    }
  }
  return request->start + wait;
}

static cq_ticks span_of(const cq_quotation* quotation)
{
  cq_ticks span = 0;
  for (int i = 0; i < quotation->count; ++i) {
    span += quotation->tones[i].gap;
  }
  return span;
}

// A phrase of free length grows by bars to hold the quotation. Otherwise the quotation is cut, so
// as to leave room for a close, unless it `closes` by itself.
static void make_room(cq_frame* frame, cq_ticks due, bool closes)
{
  const cq_request* request = frame->request;
  const cq_ticks bar = cq_metre_bar(request->metre);
  const cq_ticks beat = cq_metre_beat(request->metre);
  cq_quotation* quotation = &frame->quotation;
  frame->entry = frame->latest =
      due <= request->latest_entry && due < frame->end ? due : request->start;
  frame->in_bar = (int32_t)((request->in_bar + frame->entry - request->start) % bar);
  quotation->tones->gap += (int32_t)(due - frame->entry);
  const cq_ticks closing = request->ending == CQ_ENDING_CLOSED && !closes ? 2 * beat : 0;
  const cq_ticks wanted = frame->entry + span_of(quotation) -
                          quotation->tones[quotation->count - 1].gap + beat + closing;
  if (!request->length) {
    frame->end += cq_ceil_to(CQ_MAX(wanted - frame->end, 0), bar);
    frame->end -= cq_ceil_to(CQ_MAX(frame->end - frame->entry - CQ_MOST_PHRASE_BARS * bar, 0), bar);
  }
  int kept = 0;
  for (cq_ticks onset = frame->entry; kept < quotation->count && onset < frame->end - closing;
       ++kept) {
    cq_theme_tone* tone = &quotation->tones[kept];
    tone->gap = (int32_t)CQ_MIN(tone->gap, frame->end - closing - onset);
    onset += tone->gap;
  }
  quotation->count = kept;
}

// Copies the last notes of the tune, whoever played them. Returns the latest, or NULL.
static const cq_heard* take_cue(const cq_frame* frame, cq_tone cue[CUE_NOTES], size_t* count)
{
  cq_tune tune;
  const size_t first = frame->count - CQ_MIN(frame->count, CUE_NOTES);
  cq_tune_take(&tune, frame->notes + first, frame->count - first, frame->request->metre);
  const cq_heard* heard = NULL;
  for (*count = 0; *count < (size_t)tune.count; ++*count) {
    heard = &frame->notes[first + (size_t)tune.tones[*count].origin];
    cue[*count] = cq_tone_of(&heard->note, heard->key);
  }
  return heard;
}

// MusiCog's bottom-up planning: a line that has gone as a learnt tune did brings back the rest of
// that tune, for as much of the phrase as Fidelity asks.
static void recall_sequel(cq_frame* frame)
{
  const cq_request* request = frame->request;
  const cq_layers in_use = cq_layers_in_use(request->layers);
  const cq_model* const layers[] = {in_use.memory, in_use.style};
  cq_tone cue[CUE_NOTES];
  size_t count = 0;
  const cq_heard* last = take_cue(frame, cue, &count);
  cq_tune_sequel best = {0};
  for (size_t i = 0; i < CQ_COUNT(layers); ++i) {
    const cq_tune_sequel found =
        layers[i] ? cq_cueing_recall(layers[i]->cueing, cue, count, CQ_LONGEST_QUOTATION) : best;
    best = found.matched > best.matched ? found : best;
  }
  if (best.matched < LEAST_MATCHED) {
    return;
  }
  cq_quotation* quotation = &frame->quotation;
  const float room = request->steering.fidelity * (float)(frame->end - frame->entry);
  int pitch = last->note.pitch;
  int32_t span = 0;
  for (size_t i = 0; i < best.count && (float)span < room; ++i) {
    const int32_t gap = i + 1 < best.count ? best.moves[i + 1].wait : cq_metre_bar(request->metre);
    pitch += best.moves[i].semitones;
    span += gap;
    cq_quotation_add(quotation, pitch, gap);
  }
  const cq_ticks in_stride = last->note.onset + best.moves->wait;
  make_room(frame,
            in_stride >= request->start ? in_stride
                                        : due_time(frame, last->note.in_bar + best.moves->wait),
            (size_t)quotation->count == best.count);
}

cq_status cq_frame_quotation(cq_frame* frame)
{
  const cq_request* request = frame->request;
  const cq_steering* steering = &request->steering;
  // Over an accompaniment an unfinished motif is not completed here, since the form does that.
  const bool just_played = frame->played == frame->count && frame->figures != CQ_PART_FROM_PIECE;
  const bool linked = steering->rhythm_link || steering->pitch_link == CQ_PITCH_LINK_CONTOUR;
  if (frame->imagined || !frame->tune || linked) {
    return CQ_OK;
  }
  if (steering->fidelity > 0 && !frame->figures) {
    recall_sequel(frame);
  }
  if (frame->quotation.count || !(just_played || steering->development > 0)) {
    return CQ_OK;
  }
  cq_heard line[CQ_MOST_MINED_NOTES];
  cq_catalogue catalogue;
  cq_quoting quoting = quoting_of(frame, &catalogue, line);
  if (quoting.turn == quoting.count) {
    return CQ_OK;
  }
  cq_catalogue_mine(&catalogue, frame->notes, frame->count, NULL);
  if (request->motifs) {
    cq_catalogue_merge(&catalogue, request->motifs, remembered);
  }
  cq_quotation* quotation = &frame->quotation;
  const cq_note* last = &line[quoting.count - 1].note;
  if (just_played) {
    cq_complete(&quoting, quotation);
  }
  const cq_ticks in_stride =
      quotation->count ? last->onset + quotation->in_bar - last->in_bar : INT64_MIN;
  const cq_status status = quotation->count ? CQ_OK : develop(frame, &quoting, quotation);
  if (quotation->count) {
    frame->key = quotation->key;
    frame->key.scale |= quoting.key_is_fixed ? 0 : (uint16_t)cq_chord_tones(steering->chord);
    make_room(frame, in_stride >= request->start ? in_stride : due_time(frame, quotation->in_bar),
              false);
  }
  return status;
}
