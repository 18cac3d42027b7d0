#include "production/melody/touch.h"

enum {
  RECENT = 48, // The player's notes that the touch is taken from
};

// The player's tones, or ours if there are none. Returns one past the last.
static int played_tones(const cq_frame* frame, const cq_draft* draft)
{
  const int stop = cq_frame_tone(draft, frame->played);
  return stop ? stop : draft->past.count;
}

static int32_t gap_after(const cq_draft* draft, int tone)
{
  const cq_tune_tone* tones = draft->tune.tones;
  const bool known = tone + 1 < draft->tune.count && tones[tone + 1].own == tones[tone].own &&
                     tone + 1 != draft->past.count;
  return known ? tones[tone + 1].at - tones[tone].at : 0;
}

// Articulation goes by a note's length, but accent by its place in the beat.
static int most_alike(const cq_draft* draft, int stop, int tone, bool for_accent)
{
  const cq_tune* tune = &draft->tune;
  const int32_t at = tune->tones[tone].at;
  const int source =
      cq_draft_source(draft, cq_draft_plan(draft, at / tune->bar), at / tune->bar, at);
  const int32_t gap = gap_after(draft, tone);
  int best = stop - 1;
  int best_merit = -1;
  for (int i = stop - 1; i >= CQ_MAX(stop - RECENT, 0); --i) {
    const int32_t apart = at - tune->tones[i].at;
    const int32_t other = gap_after(draft, i);
    const int merit = 128 * (tune->tones[i].own == tune->tones[stop - 1].own) + 16 * (other != 0) +
                      8 * (other == gap) + 4 * (other && other <= 2 * gap && gap <= 2 * other) +
                      (for_accent ? 34 : 2) * (apart % tune->beat == 0) + (apart % tune->bar == 0) +
                      2 * (i == source);
    if (merit > best_merit) {
      best = i;
      best_merit = merit;
    }
  }
  return best;
}

// A rest is kept where the rhythm is the same. Elsewhere only the touch is: how much of a note's
// time the player lets go.
static int32_t articulate(const cq_frame* frame, const cq_draft* draft, int model, int32_t gap)
{
  const cq_tune_tone* tone = &draft->tune.tones[model];
  const int32_t model_gap = gap_after(draft, model);
  if (!model_gap) {
    return gap;
  }
  const int32_t exact = model_gap + frame->notes[tone[1].origin].note.deviation -
                        frame->notes[tone->origin].note.deviation;
  const int64_t held = CQ_MIN(tone->length, exact);
  if (exact <= 0) {
    return gap;
  }
  return (int32_t)(gap <= model_gap || 2 * held < exact ? gap * held / exact
                                                        : gap - (exact - held));
}

// A note under the tune's, and the distance that it kept.
typedef struct {
  int old_top;
  int old;
  int above;     // The new pitch next above it
  unsigned used; // The pitch classes above it
  bool alone;
} doubling;

// Octaves stay octaves, and a lone third or sixth follows a passing note along the scale. Otherwise
// it is the nearest chord tone, and best one that the chord still lacks.
static int double_under(const cq_heard* top, doubling under)
{
  const int wanted = top->note.pitch - (under.old_top - under.old);
  const cq_chord chord = top->chord;
  if ((under.old_top - under.old) % 12 == 0 && (under.alone || !cq_chord_holds(chord, wanted))) {
    return wanted;
  }
  if (chord.quality == CQ_NO_CHORD || (under.alone && !cq_chord_holds(chord, top->note.pitch))) {
    const int steps = cq_key_step(top->key, under.old_top) - cq_key_step(top->key, under.old);
    return cq_nearest_of(cq_chord_scale(chord, top->key),
                         cq_key_pitch(top->key, cq_key_step(top->key, top->note.pitch) - steps));
  }
  int best = -1;
  int least = INT32_MAX;
  for (int pitch = under.above - 2; pitch >= wanted - 7; --pitch) {
    const int cost = abs(pitch - wanted) + (cq_has_class(under.used, pitch) ? 3 : 0) +
                     (cq_pitch_class(pitch) == chord.bass ? 2 : 0) +
                     (pitch == top->note.pitch - 2 ? 2 : 0);
    if (cq_chord_holds(chord, pitch) && cost < least) {
      least = cost;
      best = pitch;
    }
  }
  return best;
}

// Adds what was struck with a model as one voice with it.
static void add_doublings(const cq_heard* top, const cq_heard* model, cq_figure among,
                          cq_phrase* phrase)
{
  const cq_heard* first = among.notes;
  size_t index = (size_t)(model - first);
  while (index < among.count && first[index].note.onset == model->note.onset) {
    ++index;
  }
  const cq_heard* doubled[CQ_MOST_VOICES];
  size_t count = 0;
  for (size_t i = index;
       i-- && first[i].note.onset == model->note.onset && count < CQ_COUNT(doubled);) {
    if (&first[i] != model && cq_layer_of(first, among.count, i) == CQ_LAYER_TUNE) {
      doubled[count++] = &first[i];
    }
  }
  const bool as_it_was = top->note.pitch == model->note.pitch &&
                         (!top->chord.quality || cq_chord_equals(top->chord, model->chord));
  doubling under = {model->note.pitch, 0, top->note.pitch, 1U << top->note.pitch % 12U, count == 1};
  for (size_t i = 0; i < count; ++i) {
    under.old = doubled[i]->note.pitch;
    const bool over = under.old > under.old_top;
    const int pitch =
        as_it_was || over ? top->note.pitch + under.old - under.old_top : double_under(top, under);
    if (pitch < 0 || pitch >= (over ? CQ_PITCHES : under.above)) {
      continue;
    }
    cq_heard made = *top;
    made.role = CQ_ROLE_ACCOMPANIMENT;
    made.note.pitch = (uint8_t)pitch;
    made.note.nuance = doubled[i]->note.nuance;
    made.note.member = doubled[i]->note.member;
    made.note.velocity = (uint8_t)CQ_CLAMP(
        doubled[i]->note.velocity * top->note.velocity / CQ_MAX(model->note.velocity, 1), 1, 127);
    if (top->note.length == model->note.length) {
      made.note.length = doubled[i]->note.length;
      made.note.deviation = doubled[i]->note.deviation;
    }
    cq_phrase_add(phrase, &made);
    under.above = CQ_MIN(under.above, pitch);
    under.used |= 1U << (unsigned)(pitch % 12);
  }
}

// The player's present loudness.
static int level_of(const cq_frame* frame, const cq_draft* draft, int stop)
{
  const int recent = CQ_MIN(stop, RECENT / 3);
  int sum = 0;
  for (int i = stop - recent; i < stop; ++i) {
    sum += frame->notes[draft->tune.tones[i].origin].note.velocity;
  }
  return (sum + recent / 2) / recent;
}

// A tone that takes up no note. Returns the note that it is modelled on, or NULL.
static const cq_heard* touch_new_tone(const cq_melody_task* task, int index, cq_heard* made)
{
  const cq_frame* frame = task->frame;
  const cq_draft* draft = task->draft;
  const cq_tune_tone* tone = &draft->tune.tones[index];
  const cq_heard* singer = cq_frame_singer(frame, draft);
  const int stop = played_tones(frame, draft);
  const cq_tune_tone* like = stop ? &draft->tune.tones[most_alike(draft, stop, index, true)] : NULL;
  const cq_heard* model = like ? &frame->notes[like->origin] : NULL;
  *made = cq_frame_note(frame, model ? model : singer, cq_task_time(task, tone->at), tone->length);
  made->note.channel = singer->note.channel;
  made->voice = singer->voice;
  if (!like || (tone->at - like->at) % draft->tune.beat || frame->unplayed) {
    made->note.deviation = 0;
  }
  if (!model) {
    made->note.nuance = (cq_nuance){0};
    made->voice = (uint8_t)((singer->voice + !frame->imagined * CQ_ROLES) % CQ_MOST_VOICES);
    return NULL;
  }
  // A third of the way to the player's present level, so that one stray accent is not copied.
  made->note.velocity =
      (uint8_t)((2 * model->note.velocity + level_of(frame, draft, stop) + 1) / 3);
  if (index + 1 < draft->tune.count || !draft->form.close) {
    const int32_t length =
        articulate(frame, draft, most_alike(draft, stop, index, false), tone->length);
    made->note.length = CQ_MAX(length, 1);
  }
  return model;
}

void cq_play_tune(const cq_melody_task* task, const cq_given* given, cq_phrase* phrase)
{
  const cq_frame* frame = task->frame;
  const cq_tune* tune = &task->draft->tune;
  for (int i = task->draft->past.count; i < tune->count; ++i) {
    const cq_tune_tone* tone = &tune->tones[i];
    const cq_given_tone* old = tone->origin < 0 ? NULL : &given->tones[tone->origin];
    const bool taken_up = old && old->model && old->at == tone->at;
    const cq_heard* model = taken_up ? old->model : NULL;
    cq_heard made;
    if (taken_up) {
      // Legato may overlap the next note a little.
      const bool holds = i + 1 == tune->count && task->sheet->stop < frame->end;
      const bool overlaps = model->note.length > tone->length + tune->beat / 4;
      made = cq_frame_note(frame, model, cq_task_time(task, tone->at),
                           holds || overlaps ? tone->length : model->note.length);
    } else {
      model = touch_new_tone(task, i, &made);
    }
    const cq_chart_chord chord = cq_task_chord(task, tone->at, tone->length);
    made.note.pitch = tone->pitch;
    made.note.velocity = frame->unplayed ? frame->home.note.velocity : made.note.velocity;
    made.role = CQ_ROLE_MELODY;
    made.key = frame->key;
    made.chord = chord.chord;
    made.in_chord = made.note.in_bar - chord.in_bar;
    cq_phrase_add(phrase, &made);
    const bool one_line = frame->request->texture == CQ_TEXTURE_MELODY ||
                          (!task->sheet->finished && (frame->request->ensemble || frame->restyled));
    if (model && !one_line) {
      add_doublings(&made, model,
                    taken_up ? old->among
                             : (cq_figure){.notes = frame->notes, .count = frame->count},
                    phrase);
    }
  }
}
