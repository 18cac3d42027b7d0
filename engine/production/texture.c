#include "production/texture.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

// In nats.
static const float line_weight = 3.0F;         // A tone of the line that fills a span
static const float restating_weight = 1.5F;    // The chord that a restated bar had
static const float association_weight = 0.15F; // A note that the Cueing Model sets against the line
static const float cadence_weight = 2.5F;
static const float restyled_change = 1.0F; // A new chord on the downbeat, as a backing has only one

typedef struct {
  cq_texture_room* room;
  const cq_frame* frame;
  const cq_draft* draft;
  const cq_heard* line; // The new tones, as they are played
  cq_phrase* phrase;
  size_t struck; // The first of the phrase's notes at the onset that is being filled in

  // The lowest note of the onset before, or NULL
  const cq_stroke* last;
  int last_pitch;
} work;

static int step_of(const work* job, const cq_under* under)
{
  return job->draft->steps[under->pitch];
}

static int old_root(const work* job, const cq_under* under)
{
  return job->room->old_spans[job->room->old_span_of[under - job->room->figures.unders]].root;
}

// The tone of the new line that sounds at a time, or else its first.
static int tone_at(const cq_draft* draft, int32_t at)
{
  const int tone = cq_tune_find(&draft->tune, at + 1) - 1;
  return CQ_MAX(tone, draft->past.count);
}

// One chord for each beat in which the player struck something under the line.
static void find_old_chords(const work* job)
{
  const cq_figures* figures = &job->room->figures;
  const cq_tune* tune = &job->draft->tune;
  int count = 0;
  for (int i = 0; i < figures->under_count; ++i) {
    const cq_under* under = &figures->unders[i];
    const bool lowest = !i || under->at != under[-1].at;
    const bool fresh = !i || under->at / tune->beat != under[-1].at / tune->beat;
    if (fresh) {
      const bool downbeat = !i || under->at / tune->bar != under[-1].at / tune->bar;
      job->room->old_spans[count++] = (cq_span){.change = downbeat ? 0.1F : 0.6F};
      cq_span_hear(&job->room->old_spans[count - 1], job->draft->steps[under->over], 0.5F);
      job->room->old_spans[count - 1].fit[step_of(job, under) % CQ_DEGREES] +=
          downbeat ? 0.4F : 0.1F;
    }
    cq_span_hear(&job->room->old_spans[count - 1], step_of(job, under),
                 fresh || !lowest ? 1.0F : 0.6F);
    job->room->old_span_of[i] = (int16_t)(count - 1);
  }
  cq_find_chords(job->room->old_spans, count, job->draft->key, false);
}

static void hear_line(const work* job, cq_span* span, int32_t from, int32_t until)
{
  const cq_tune* tune = &job->draft->tune;
  for (int i = tone_at(job->draft, from); i < tune->count && tune->tones[i].at < until; ++i) {
    const cq_tune_tone* tone = &tune->tones[i];
    const int32_t overlap = CQ_MIN(tone->at + tone->length, until) - CQ_MAX(tone->at, from);
    const float accent = tone->at == from ? 0.6F : tone->at % tune->beat ? 0 : 0.2F;
    cq_span_hear(span, job->draft->steps[tone->pitch],
                 line_weight * (accent + (float)CQ_MAX(overlap, 0) / (float)(until - from)));
  }
}

static void hear_associations(const work* job, const cq_sources* sources, cq_span* span, int32_t at,
                              bool chordal, cq_random* random)
{
  const int tone = tone_at(job->draft, at);
  const cq_heard* top = &job->line[tone - job->draft->past.count];
  uint8_t pitches[CQ_MOST_STRUCK];
  cq_motif motif;
  if (chordal) {
    for (size_t i = cq_planner_chord(sources, top, random, pitches); i--;) {
      cq_span_hear(span, job->draft->steps[pitches[i]], association_weight);
    }
  } else if (cq_planner_companion(sources, top, (size_t)CQ_MIN(job->draft->tune.count - tone, 3),
                                  -1, random, &motif)) {
    cq_span_hear(span, job->draft->steps[motif.notes[0].note.pitch], association_weight);
  }
}

static void ask_for_cadence(const work* job, int count)
{
  const cq_draft* draft = job->draft;
  cq_span* spans = job->room->spans;
  const int close = draft->steps[draft->form.close_pitch];
  const bool dominant =
      draft->form.close == CQ_CLOSE_HALF && cq_triad_member(CQ_DOMINANT, close) >= 0;
  spans[count - 1].fit[dominant ? CQ_DOMINANT : CQ_TONIC] += cadence_weight;
  spans[count - 1].change = 0;
  if (count > 1) {
    spans[count - 2].fit[CQ_DOMINANT] += dominant ? -cadence_weight / 2 : cadence_weight;
  }
}

static void find_new_chords(const work* job, const cq_sources* sources)
{
  const cq_figures* figures = &job->room->figures;
  const cq_tune* tune = &job->draft->tune;
  cq_random random = {cq_mix(job->frame->seed, CQ_DEGREES)};
  int count = 0;
  for (int first = 0, stop = 0; first < figures->count; first = stop) {
    const cq_stroke* stroke = &figures->strokes[first];
    int32_t until = stroke->at;
    for (; stop < figures->count; ++stop) {
      const cq_stroke* next = &figures->strokes[stop];
      if (next->chordal ? next->at != stroke->at
                        : next->at / tune->beat != stroke->at / tune->beat) {
        break;
      }
      until = CQ_MAX(until, next->at + next->length);
      job->room->span_of[stop] = (int16_t)count;
    }
    // The harmony changes most readily where the player's did, or under a style's backing at the
    // half bar.
    const bool downbeat = stroke->at % tune->bar < tune->beat &&
                          (!first || stroke[-1].at / tune->bar != stroke->at / tune->bar);
    const bool changed =
        job->frame->restyled
            ? stroke->chordal || 2 * (stroke->at % tune->bar) == tune->bar
            : first && old_root(job, stroke->model) != old_root(job, stroke[-1].model);
    cq_span* span = &job->room->spans[count++];
    *span = (cq_span){.change = downbeat ? -0.4F : changed ? -0.2F : stroke->chordal ? 1.0F : 3.5F};
    span->change -= downbeat && job->frame->restyled ? restyled_change : 0;
    hear_line(job, span, stroke->at,
              CQ_MAX(until, stroke->chordal ? 0 : (stroke->at / tune->beat + 1) * tune->beat));
    hear_associations(job, sources, span, stroke->at, stroke->chordal, &random);
    span->fit[old_root(job, stroke->model)] += stroke->restated ? restating_weight : 0;
    for (int pitch = 0; pitch < 12; ++pitch) {
      if (job->frame->request->steering.chord >> (unsigned)pitch & 1U) {
        cq_span_hear(span, job->draft->steps[pitch], CQ_STRONG);
      }
    }
  }
  if (job->draft->form.close) {
    ask_for_cadence(job, count);
  }
  cq_find_chords(job->room->spans, count, job->draft->key, true);
}

// From -3 to 3.
static int nearest(int steps)
{
  return ((steps + 3) % CQ_DEGREES + CQ_DEGREES) % CQ_DEGREES - 3;
}

// A bass or a running line moves with the root. The upper notes of a chord take the nearest
// inversion, all turning the same way so that none is lost.
static int move_to_chord(int step, int from, int to, bool with_root)
{
  const int rise = nearest(to - from);
  const int member = cq_triad_member(from, step);
  if (with_root || member < 0 || abs(rise) < 2) {
    return step + rise;
  }
  const int turned = (member + (rise > 0 ? 2 : 1)) % 3;
  return step + nearest(to + 2 * turned - step);
}

// A step's pitch: as the line inflects it just then, or with a dominant's leading note.
static int spell(const work* job, const cq_stroke* stroke, int step, int root)
{
  const cq_draft* draft = job->draft;
  const int pitch = cq_key_pitch(draft->key, step);
  for (int i = tone_at(draft, stroke->at);
       i < draft->tune.count && draft->tune.tones[i].at < stroke->at + stroke->length; ++i) {
    const int sung = draft->tune.tones[i].pitch;
    if ((draft->steps[sung] - step) % CQ_DEGREES == 0) {
      return sung + (step - draft->steps[sung]) / CQ_DEGREES * 12;
    }
  }
  const int leading = (draft->key.tonic + 11) % 12;
  if (root == CQ_DOMINANT && (step + CQ_DEGREES) % CQ_DEGREES == 6 &&
      (pitch + 120) % 12 != leading && cq_key_holds(draft->key, leading)) {
    return pitch + 1;
  }
  return pitch < 0 || draft->key.confidence < CQ_LEAST_KEY_CONFIDENCE
             ? pitch
             : cq_key_fit(draft->key, pitch, -1);
}

// How badly a pitch goes with the line, and with the notes struck under it so far.
static float clash(const work* job, const cq_stroke* stroke, int pitch)
{
  static const float roughness[12] = {0, 6, 2.5F, 0, 0, 0, 2.5F, 0, 0, 0, 2, 5};
  const cq_draft* draft = job->draft;
  const cq_tune* tune = &draft->tune;
  float cost = 0;
  for (int i = tone_at(draft, stroke->at);
       i < tune->count && tune->tones[i].at < stroke->at + stroke->length; ++i) {
    const cq_tune_tone* tone = &tune->tones[i];
    const int32_t from = CQ_MAX(tone->at, stroke->at);
    const float weight = tone->at == stroke->at ? (from % tune->beat ? 0.6F : 1.0F)
                         : from % tune->beat    ? 0.1F
                                                : 0.4F;
    cost += weight * roughness[abs(tone->pitch - pitch) % 12] + (pitch >= tone->pitch ? 8.0F : 0);
  }
  for (size_t i = job->struck; i < job->phrase->count; ++i) {
    const int interval = abs(job->phrase->notes[i].note.pitch - pitch);
    const bool doubles = stroke->chordal && interval % 12 == 0;
    const bool muddy = interval < 5 && pitch < 48;
    cost += interval ? roughness[interval % 12] / 2 + (muddy ? 1.5F : 0) + (doubles ? 1.5F : 0) : 6;
  }
  return cost;
}

static bool is_close(const work* job, const cq_stroke* stroke)
{
  const cq_tune* tune = &job->draft->tune;
  return job->draft->form.close && stroke->at == tune->tones[tune->count - 1].at;
}

// How badly the lowest part moves to a pitch: further than its model did, not at all where that
// moved, or in fifths or octaves with the line.
static float stumble(const work* job, const cq_stroke* stroke, int pitch)
{
  if (!job->last || job->struck != job->phrase->count) {
    return 0;
  }
  const cq_tune_tone* tones = job->draft->tune.tones;
  const int move = abs(pitch - job->last_pitch);
  const int model_move = abs(stroke->model->pitch - job->last->model->pitch);
  const int apart = (tones[tone_at(job->draft, stroke->at)].pitch - pitch) % 12;
  const bool parallel =
      move && (apart == 0 || apart == 7) &&
      apart == (tones[tone_at(job->draft, job->last->at)].pitch - job->last_pitch) % 12;
  return 0.4F * (float)CQ_MAX(move - CQ_MAX(model_move, 5), 0) +
         (!move && model_move && !stroke->chordal ? 1.5F : 0) + (parallel ? 2.5F : 0);
}

// Whether the model is one of a run of notes that double the line at a third, a sixth or an octave.
static bool doubles_line(const work* job, const cq_under* model)
{
  const cq_figures* figures = &job->room->figures;
  const uint8_t* steps = job->draft->steps;
  const cq_under* first = model - CQ_MIN(model - figures->unders, 1);
  const cq_under* stop = first + CQ_MIN(figures->unders + figures->under_count - first, 3);
  bool doubles = stop - first > 1;
  for (const cq_under* under = first; under < stop; ++under) {
    doubles = doubles && under->with_line &&
              steps[under->over] - steps[under->pitch] == steps[model->over] - steps[model->pitch];
  }
  return doubles;
}

// The pitch nearest to the wanted step that lies in the chord, if it should, and does not clash.
static int settle(const work* job, const cq_stroke* stroke, int wanted, int root, float binding)
{
  const bool final_bass = job->struck == job->phrase->count && is_close(job, stroke);
  int best = -1;
  float least = INFINITY;
  for (int step = CQ_MAX(wanted - 9, 0); step <= wanted + CQ_DEGREES; ++step) {
    const int pitch = spell(job, stroke, step, root);
    const int away = abs(step - wanted);
    const float cost = clash(job, stroke, pitch) + stumble(job, stroke, pitch) +
                       (away == CQ_DEGREES ? 1.8F : 0.7F * (float)away) +
                       (away % CQ_DEGREES ? 0.5F : 0) +
                       (cq_triad_member(root, step) < 0 ? binding : 0) +
                       (final_bass && cq_triad_member(root, step) ? CQ_RULE : 0);
    if (pitch >= 0 && pitch < CQ_PITCHES && cost < least) {
      best = pitch;
      least = cost;
    }
  }
  return best;
}

static int choose_pitch(const work* job, int index)
{
  const cq_figures* figures = &job->room->figures;
  const cq_draft* draft = job->draft;
  const cq_stroke* stroke = &figures->strokes[index];
  const int old = stroke->model->pitch;
  const int from = old_root(job, stroke->model);
  const int root = job->room->spans[job->room->span_of[index]].root;
  const int step = step_of(job, stroke->model);
  const int old_lead = stroke->model->over;
  const cq_tune_tone* tone = &draft->tune.tones[tone_at(draft, stroke->at)];
  const int lead = tone->pitch;
  const bool lowest = job->struck == job->phrase->count;
  const bool alone = lowest && (index + 1 == figures->count || stroke[1].at != stroke->at);
  const bool closes = is_close(job, stroke);
  if (stroke->restated && lead == old_lead && from == root) {
    return old;
  }
  const int parallel = draft->steps[lead] - (draft->steps[old_lead] - step);
  if (alone && tone->at == stroke->at && doubles_line(job, stroke->model) &&
      (!closes || (old_lead - old) % 12 == 0)) {
    return spell(job, stroke, CQ_MAX(parallel, 0), root);
  }
  // Close under the line, a chord keeps its distance.
  if (stroke->chordal && old_lead - old <= 12 && !alone) {
    return settle(job, stroke, parallel, root, 6);
  }
  const bool in_chord = cq_triad_member(from, step) >= 0 || closes;
  if (lowest && closes) {
    return settle(job, stroke, step + nearest(root - step), root, 6);
  }
  const bool bass = lowest && (alone || old < 55);
  return settle(job, stroke, move_to_chord(step, from, root, bass), root, in_chord ? 3 : 0);
}

void cq_add_accompaniment(cq_texture_room* room, const cq_frame* frame, const cq_sources* sources,
                          const cq_draft* draft, cq_phrase* phrase)
{
  work job = {.room = room,
              .frame = frame,
              .draft = draft,
              .line = phrase->notes,
              .phrase = phrase,
              .struck = phrase->count};
  const cq_figures* figures = &room->figures;
  cq_lay_figures(&room->figures, frame, draft);
  if (!figures->count) {
    return;
  }
  find_old_chords(&job);
  find_new_chords(&job, sources);
  for (int i = 0, lowest = 0; i < figures->count; ++i) {
    const cq_stroke* stroke = &figures->strokes[i];
    if (i && stroke->at != stroke[-1].at) {
      job.last = job.struck < phrase->count ? &figures->strokes[lowest] : NULL;
      job.last_pitch = job.last ? phrase->notes[job.struck].note.pitch : 0;
      job.struck = phrase->count;
      lowest = i;
    }
    const int pitch = choose_pitch(&job, i);
    const cq_heard* lead = &job.line[tone_at(draft, stroke->at) - draft->past.count];
    cq_heard made =
        cq_frame_note(frame, stroke->model->heard, frame->entry + stroke->at - draft->form.start,
                      stroke->chordal ? lead->note.length : stroke->length);
    made.note.pitch = (uint8_t)pitch;
    if (pitch >= 0 && pitch < CQ_PITCHES) {
      cq_phrase_add(phrase, &made);
    }
  }
}
