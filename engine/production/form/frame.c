#include "production/form/frame.h"

#include "consequent/base.h"
#include "production/melody/style_terms.h"

enum {
  USUAL_BARS = 4,
};

// A turn begins after our own notes or a real pause. Of a long one, its last phrase is taken.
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
  size_t phrase = frame->played;
  cq_ticks sounding = notes[first].note.onset;
  frame->turn = first;
  for (size_t i = first; i < frame->played; ++i) {
    const cq_ticks rest = notes[i].note.onset - sounding;
    const cq_ticks left = last->note.onset - notes[i].note.onset;
    if (rest >= CQ_MAX(bar, 2 * beat)) {
      frame->turn = i;
    }
    if (left < USUAL_BARS * bar && phrase == frame->played) {
      phrase = i;
    }
    sounding = CQ_MAX(sounding, cq_note_end(&notes[i].note));
  }
  if (last->note.onset - notes[frame->turn].note.onset >= CQ_MOST_PHRASE_BARS * bar) {
    // Perception's phrase start if one lies near, else the bar line.
    const cq_ticks from = last->note.onset - last->note.in_bar - (USUAL_BARS - 1) * bar;
    for (frame->turn = phrase;
         notes[frame->turn].note.onset < from && !notes[frame->turn].phrase_start;) {
      ++frame->turn;
    }
  }
}

static const cq_heard* last_pitched(const cq_frame* frame, size_t stop)
{
  while (stop && cq_note_is_drum(&frame->notes[stop - 1].note)) {
    --stop;
  }
  return stop ? &frame->notes[stop - 1] : NULL;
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
    frame->end = downbeat + CQ_MAX(bars, least) * bar - cq_floor_to(pickup, beat);
    frame->end -= frame->end - frame->entry > CQ_MOST_PHRASE_BARS * bar ? bar : 0;
    frame->end += frame->end - frame->entry < 2 * beat ? bar : 0;
  }
  frame->latest = CQ_MIN(frame->latest, frame->end - 1);
  frame->in_bar = (int32_t)((frame->entry - bar_line) % bar);
}

bool cq_frame_request(cq_frame* frame, const cq_request* request,
                      cq_heard imagined[CQ_MOST_STAND_INS])
{
  const cq_ticks bar = cq_metre_bar(request->metre);
  const cq_ticks beat = cq_metre_beat(request->metre);
  const size_t count = CQ_MIN(request->context_count, CQ_MOST_CONTEXT_NOTES);
  *frame = (cq_frame){.request = request,
                      .term_weights =
                          request->term_weights ? request->term_weights : &cq_usual_term_weights,
                      .notes = count ? request->context + request->context_count - count : imagined,
                      .count = count ? count : cq_cold_start(request, imagined),
                      .imagined = !count,
                      .seed = request->seed,
                      .style_share = cq_style_share(request->layers),
                      .end = request->start + (request->length ? request->length : bar)};
  if (!frame->count) {
    return false;
  }
  find_turn(frame, bar, beat);
  if (frame->notes[frame->played - 1].own && cq_cold_start(request, imagined) &&
      !cq_note_is_drum(&imagined->note)) {
    frame->home = imagined->note;
  }
  for (size_t i = frame->turn; i < frame->played; ++i) {
    const bool drum = cq_note_is_drum(&frame->notes[i].note);
    frame->drums = frame->drums || drum;
    frame->pitched = frame->pitched || !drum;
  }
  frame->key =
      (frame->pitched ? last_pitched(frame, frame->played) : &frame->notes[frame->turn])->key;
  frame->key.scale |= request->steering.chord;
  frame->key = request->steering.key.scale ? request->steering.key : frame->key;
  frame->close = choose_close(frame);
  set_times(frame, bar, beat);
  cq_style_frame(frame, imagined);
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
  // Revising a revision gives something new again.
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
  const cq_heard* singer = &frame->notes[draft->past.count ? draft->tune.tones[0].origin : 0];
  for (int i = turn; i < played; ++i) {
    const cq_heard* heard = &frame->notes[draft->tune.tones[i].origin];
    singer = ++counts[heard->voice] >= counts[singer->voice] ? heard : singer;
  }
  return singer;
}

cq_heard cq_frame_note(const cq_frame* frame, const cq_heard* like, cq_ticks onset, cq_ticks length)
{
  const cq_request* request = frame->request;
  cq_heard made = {.note = like->note, .key = frame->key, .voice = like->voice, .own = true};
  made.note.onset = onset;
  made.note.deviation = 0;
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
