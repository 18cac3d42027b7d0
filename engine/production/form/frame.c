#include "production/form/frame.h"

#include "consequent/base.h"
#include "memory/cueing/bars.h"
#include "memory/working/piece.h"

enum {
  USUAL_BARS = 4,
  LEAST_STYLE_NOTES = 256, // Fewer tell too little of a texture
  TUNE_NOTES = 512,        // The latest, among which a tune is looked for
  ONE_IN_A_LAYER = 10,     // A layer with a smaller share of the pitched notes is only a few strays
};

// From this share on a style sets the texture. It is that of a factory style at an even blend.
static const float texture_share = 0.75F;

// A factory style is chosen to be heard, so it counts at any blend. One's own style is near one's
// playing already, and counts only beyond an even blend.
static float style_share(cq_layers layers)
{
  if (!layers.style) {
    return 0;
  }
  return layers.style->factory ? layers.blend * (2 - layers.blend)
                               : CQ_MAX(2 * layers.blend - 1, 0.0F);
}

// Finds the player's last turn, which begins after our own notes or a real pause. Of a long turn,
// only its last phrase is taken.
static void find_turn(cq_frame* frame, cq_ticks bar, cq_ticks beat)
{
  const cq_heard* notes = frame->notes;
  frame->played = frame->count;
  while (frame->played && notes[frame->played - 1].own) {
    --frame->played;
  }
  frame->played = frame->played ? frame->played : frame->count;
  const cq_heard* last = &notes[frame->played - 1];
  size_t first = frame->played - 1;
  while (first && notes[first - 1].own == last->own) {
    --first;
  }
  cq_ticks sounding = notes[first].note.onset;
  frame->turn = first;
  for (size_t i = first; i < frame->played; ++i) {
    if (notes[i].note.onset - sounding >= CQ_MAX(bar, 2 * beat)) {
      frame->turn = i;
    }
    sounding = CQ_MAX(sounding, cq_note_end(&notes[i].note));
  }
  if (last->note.onset - notes[frame->turn].note.onset >= CQ_MOST_PHRASE_BARS * bar) {
    // That is its last four bars, or a little more if perception heard a phrase start there.
    const cq_ticks from = last->note.onset - last->note.in_bar - (USUAL_BARS - 1) * bar;
    const cq_heard* start = &notes[frame->turn];
    while (start->note.onset < from &&
           !(start->phrase_start && last->note.onset - start->note.onset < USUAL_BARS * bar)) {
      ++start;
    }
    frame->turn = (size_t)(start - notes);
  }
}

static const cq_heard* last_pitched(const cq_frame* frame, size_t stop)
{
  while (stop && frame->notes[stop - 1].note.kind != CQ_NOTE_PITCHED) {
    --stop;
  }
  return stop ? &frame->notes[stop - 1] : NULL;
}

const cq_heard* cq_frame_latest(const cq_frame* frame)
{
  const cq_heard* last = last_pitched(frame, frame->played);
  return last ? last : &frame->home;
}

static void count_layers(const cq_heard* notes, size_t first, size_t stop,
                         size_t counts[CQ_TEXTURE_LAYERS + 1])
{
  for (size_t i = first; i < stop; ++i) {
    ++counts[cq_layer_of(notes, stop, i)];
  }
}

// A tune may rest for a phrase or two, so it is looked for further back than the other layers.
static void take_players_texture(cq_frame* frame)
{
  size_t last[CQ_TEXTURE_LAYERS + 1] = {0};
  size_t lately[CQ_TEXTURE_LAYERS + 1] = {0};
  count_layers(frame->notes, frame->turn, frame->played, last);
  count_layers(frame->notes, frame->played - CQ_MIN(frame->played, TUNE_NOTES), frame->played,
               lately);
  const size_t pitched = last[CQ_LAYER_TUNE] + last[CQ_LAYER_FIGURE];
  const bool accompanied = ONE_IN_A_LAYER * last[CQ_LAYER_FIGURE] > pitched;
  frame->figures = accompanied ? CQ_PART_FROM_PIECE : CQ_PART_ABSENT;
  frame->drums = last[CQ_LAYER_DRUMS] ? CQ_PART_FROM_PIECE : CQ_PART_ABSENT;
  frame->tune = pitched ? ONE_IN_A_LAYER * last[CQ_LAYER_TUNE] > pitched ||
                              ONE_IN_A_LAYER * lately[CQ_LAYER_TUNE] > lately[CQ_LAYER_FIGURE]
                        : !frame->drums;
}

// A drummer's style answers anything with drums, and any style answers a drummer with drums.
static void take_texture_of(cq_frame* frame, const cq_model* layer)
{
  const cq_scoring scoring = layer->bars->scoring;
  const bool drummer = frame->drums && !frame->notes[frame->played - 1].own;
  const bool drums_only = scoring.drums > 2ULL * CQ_MAX(scoring.tune, scoring.accompaniment);
  frame->figure_layers = layer == frame->request->layers.style
                             ? (cq_layers){.style = layer, .blend = 1}
                             : (cq_layers){.memory = layer};
  if (drums_only) {
    frame->tune = frame->imagined && cq_is_chord(cq_given_chord(frame->request));
    frame->figures = CQ_PART_ABSENT;
    frame->drums = CQ_PART_FROM_LAYERS;
  } else if (!drummer || frame->tune || frame->figures) {
    frame->tune = true;
    frame->figures =
        scoring.accompaniment > scoring.bars / 2 ? CQ_PART_FROM_LAYERS : CQ_PART_ABSENT;
    frame->drums = drummer                            ? CQ_PART_FROM_PIECE
                   : scoring.drums > scoring.bars / 2 ? CQ_PART_FROM_LAYERS
                                                      : CQ_PART_ABSENT;
  }
}

static void choose_texture(cq_frame* frame, const cq_model* home_layer)
{
  const cq_request* request = frame->request;
  take_players_texture(frame);
  frame->restyled =
      frame->style_share >= texture_share && request->layers.style->notes >= LEAST_STYLE_NOTES;
  if (frame->restyled || (home_layer && (frame->imagined || frame->notes[frame->played - 1].own))) {
    take_texture_of(frame, frame->restyled ? request->layers.style : home_layer);
  }
  if (request->ensemble || request->texture == CQ_TEXTURE_MELODY) {
    frame->tune = frame->tune || frame->figures;
    frame->figures = CQ_PART_ABSENT;
    frame->drums = frame->tune && !request->ensemble ? CQ_PART_ABSENT : frame->drums;
  }
}

// A period is a question and its answer: after a close on the tonic comes a half close.
static cq_close choose_close(const cq_frame* frame)
{
  const cq_request* request = frame->request;
  if (request->ending != CQ_ENDING_FREE) {
    return request->ending == CQ_ENDING_OPEN ? CQ_CLOSE_NONE : CQ_CLOSE_FULL;
  }
  const cq_heard* last = last_pitched(frame, frame->count);
  const bool home = frame->imagined || (last && last->note.pitch % 12 == frame->key.tonic);
  return request->purpose == CQ_PURPOSE_CONTINUE && home ? CQ_CLOSE_HALF : CQ_CLOSE_FULL;
}

static void set_times(cq_frame* frame, cq_ticks bar, cq_ticks beat)
{
  const cq_request* request = frame->request;
  const cq_note* first = &frame->notes[frame->turn].note;
  const cq_ticks span = frame->notes[frame->played - 1].note.onset - first->onset;
  const cq_ticks bars = frame->imagined ? USUAL_BARS : CQ_MIN(span / bar + 1, CQ_MOST_PHRASE_BARS);
  const cq_ticks length = CQ_MIN(request->length, CQ_MOST_PHRASE_BARS * bar);
  const cq_ticks bar_line = request->start - request->in_bar;
  const cq_ticks place = first->in_bar % bar;
  const bool grooves = frame->figures == CQ_PART_FROM_PIECE;
  const cq_ticks pickup = 2 * place >= bar ? bar - place : 0;
  frame->entry = request->start;
  frame->latest = CQ_MAX(request->latest_entry, request->start);
  if (request->purpose == CQ_PURPOSE_ANSWER) {
    const cq_ticks alike = bar_line + place + cq_ceil_to(request->in_bar - place, bar);
    if (alike <= frame->latest && (!length || 2 * (alike - request->start) <= length)) {
      frame->entry = frame->latest = alike;
    }
  }
  if (length) {
    frame->end = request->start + length;
  } else {
    // Whole bars from the nearest bar line, less the pickup of whatever comes next.
    const cq_ticks downbeat =
        bar_line + cq_floor_to(frame->entry - bar_line + CQ_MAX(pickup, bar / 2), bar);
    const cq_ticks least = request->purpose == CQ_PURPOSE_ANSWER ? 1 : 2;
    frame->end = downbeat + CQ_MAX(bars, least) * bar - (grooves ? 0 : cq_floor_to(pickup, beat));
    frame->end += cq_ceil_to(CQ_CLAMP(frame->entry + request->steering.gesture_length - frame->end,
                                      0, frame->entry + CQ_MOST_PHRASE_BARS * bar - frame->end),
                             bar);
    frame->end -= frame->end - frame->entry > CQ_MOST_PHRASE_BARS * bar ? bar : 0;
    frame->end += frame->end - frame->entry < 2 * beat ? bar : 0;
  }
  frame->latest = CQ_MIN(frame->latest, frame->end - 1);
  frame->in_bar = (int32_t)((frame->entry - bar_line) % bar);
}

bool cq_frame_request(cq_frame* frame, const cq_request* request)
{
  const cq_ticks bar = cq_metre_bar(request->metre);
  const cq_ticks beat = cq_metre_beat(request->metre);
  const size_t count = request->context_count;
  *frame = (cq_frame){.request = request,
                      .seed = request->seed,
                      .notes = count ? request->context : &frame->home,
                      .count = CQ_MAX(count, 1),
                      .imagined = !count,
                      .style_share = style_share(request->layers),
                      .end = request->start + (request->length ? request->length : bar)};
  const cq_model* home_layer = cq_cold_start(request, &frame->home);
  if (!count && !home_layer && !cq_is_chord(cq_given_chord(request)) && !request->ahead_count) {
    return false;
  }
  find_turn(frame, bar, beat);
  // The player's notes go into the seed. Otherwise one seed would make the same choices of form at
  // the same bar of every piece.
  for (size_t i = frame->turn; i < frame->played; ++i) {
    frame->seed += cq_mix(0, frame->notes[i].note.pitch);
  }
  const cq_heard* latest = cq_frame_latest(frame);
  frame->unplayed = latest == &frame->home || (latest->own && home_layer);
  choose_texture(frame, home_layer);
  frame->key = latest->key;
  frame->key.scale |= (uint16_t)cq_chord_tones(request->steering.chord);
  frame->key = request->steering.key.scale ? request->steering.key : frame->key;
  frame->close = choose_close(frame);
  set_times(frame, bar, beat);
  return true;
}

void cq_frame_revision(cq_frame* frame, const cq_phrase* original, cq_revision revision,
                       cq_ticks from)
{
  const cq_ticks bar = cq_metre_bar(frame->request->metre);
  frame->original = original;
  frame->revision = revision;
  frame->entry = original->notes[0].note.onset;
  // A new rhythm still enters where the old one did.
  frame->from = revision == CQ_REVISE_RHYTHM ? CQ_MAX(from, frame->entry + 1) : from;
  frame->in_bar = (int32_t)(original->notes[0].note.in_bar % bar);
  frame->end = CQ_MIN(original->end, frame->entry + CQ_MOST_PHRASE_BARS * bar);
  frame->latest = frame->entry;
  size_t layers[CQ_TEXTURE_LAYERS + 1] = {0};
  count_layers(original->notes, 0, original->count, layers);
  if (revision == CQ_REVISE_TO_FIT || (frame->tune && !frame->request->ensemble)) {
    frame->tune = layers[CQ_LAYER_TUNE] > 0;
    frame->figures = layers[CQ_LAYER_FIGURE] ? CQ_PART_FROM_PIECE : CQ_PART_ABSENT;
    frame->drums = layers[CQ_LAYER_DRUMS] ? CQ_PART_FROM_PIECE : CQ_PART_ABSENT;
  }

  // The original goes into the seed, so that revising a revision gives something new again.
  for (size_t i = 0; i < original->count; ++i) {
    const cq_note* note = &original->notes[i].note;
    frame->seed = cq_mix(frame->seed ^ note->pitch, (uint64_t)(note->onset - frame->entry));
  }
}

int cq_frame_tone(const cq_draft* draft, size_t note)
{
  int tone = draft->past.count;
  while (tone && (size_t)draft->tune.tones[tone - 1].origin >= note) {
    --tone;
  }
  return tone;
}

const cq_heard* cq_frame_singer(const cq_frame* frame, const cq_draft* draft)
{
  int counts[CQ_MOST_VOICES] = {0};
  const int played = cq_frame_tone(draft, frame->played);
  const int turn = cq_frame_tone(draft, frame->turn);
  const cq_heard* singer =
      draft->past.count ? &frame->notes[draft->tune.tones[0].origin] : cq_frame_latest(frame);
  for (int i = turn; i < played; ++i) {
    const cq_heard* heard = &frame->notes[draft->tune.tones[i].origin];
    singer = ++counts[heard->voice] >= counts[singer->voice] ? heard : singer;
  }
  return singer;
}

cq_heard cq_frame_note(const cq_frame* frame, const cq_heard* like, cq_ticks onset, cq_ticks length)
{
  const cq_request* request = frame->request;
  cq_heard made = *like;
  made.own = true;
  made.tag = 0;
  made.voice_start = false;
  made.note.onset = onset;
  made.note.length = (int32_t)CQ_CLAMP(length, 1, CQ_LONGEST_NOTE);
  made.note.in_bar =
      (int32_t)((frame->in_bar + onset - frame->entry) % cq_metre_bar(request->metre));
  made.note.tempo = request->tempo;
  made.note.metre = request->metre;
  return made;
}

void cq_phrase_add(cq_phrase* phrase, const cq_heard* note)
{
  if (phrase->count < CQ_MOST_PHRASE_NOTES && note->note.onset < phrase->end) {
    phrase->notes[phrase->count++] = *note;
  }
}
