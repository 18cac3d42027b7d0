#include "production/melody/harmony.h"

#include "memory/habits/questions.h"

#include <string.h>

static int slice_of(const cq_melody_task* task, cq_ticks time)
{
  const cq_chart_bar* first = &task->sheet->bars->chart;
  return (int)CQ_CLAMP((time - first->start) * CQ_BAR_SLICES / first->length, 0, CQ_HARMONY_SLICES);
}

static void hear_voices(cq_harmony* harmony, const cq_heard* notes, size_t count, bool under)
{
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    const int first = slice_of(harmony->task, note->onset);
    const int stop = slice_of(harmony->task, note->onset + note->length);
    for (int slice = first; note->kind == CQ_NOTE_PITCHED &&
                            slice < CQ_MIN(CQ_MAX(stop, first + 1), CQ_HARMONY_SLICES);
         ++slice) {
      cq_pitch_set_add(&harmony->sounding[slice], note->pitch);
      harmony->tops[slice] =
          under ? CQ_MAX(harmony->tops[slice], note->pitch) : harmony->tops[slice];
    }
  }
}

// From 0 to 1: how much a tone stands out, by its place and its length.
static float exposure(const cq_tune* tune, const cq_tune_tone* tone)
{
  const float length = CQ_MIN((float)tone->length / (float)tune->beat, 2.0F);
  return CQ_MIN(0.1F + 0.35F * length + (tone->at % tune->beat ? 0 : 0.3F), 1.0F);
}

// The share of an earlier bar's notes, by exposure, that lie outside a new bar's chords. Another
// new bar has no notes yet, so it is judged by its own first chord.
static float misfit(const cq_melody_task* task, const cq_chart_bar* bar, int source)
{
  const cq_draft* draft = task->draft;
  if (bar->chords->chord.quality == CQ_NO_CHORD) {
    return 0;
  }
  if (source >= draft->past.bar_count) {
    const cq_chord other = task->sheet->bars[source - draft->form.first_bar].chart.chords->chord;
    return cq_chord_equals(other, bar->chords->chord) ? 0 : 0.5F;
  }
  const cq_bar* heard = &draft->past.bars[source];
  float all = 0.1F;
  float outside = 0;
  for (int i = heard->first; i < heard->first + heard->count; ++i) {
    const cq_tune_tone* tone = &draft->tune.tones[i];
    const float weight = exposure(&draft->tune, tone);
    all += weight;
    outside += cq_chord_holds(cq_chart_bar_chord(bar, tone->at % draft->tune.bar), tone->pitch)
                   ? 0
                   : weight;
  }
  return outside / all;
}

void cq_harmony_start(cq_harmony* harmony, const cq_melody_task* task, const cq_phrase* parts)
{
  const cq_draft* draft = task->draft;
  memset(harmony, 0, sizeof *harmony);
  harmony->task = task;
  int heights = 0;
  for (int i = 0; i < draft->past.count; ++i) {
    const cq_heard* heard = &task->frame->notes[draft->tune.tones[i].origin];
    if (!heard->own && heard->chord.quality != CQ_NO_CHORD && !heard->chord.implied) {
      harmony->played_over[heard->chord.root] |= (uint16_t)(1U << heard->note.pitch % 12U);
    }
  }
  for (const cq_sheet_bar* bar = task->sheet->bars; bar < task->sheet->bars + task->sheet->count;
       ++bar) {
    const ptrdiff_t index = bar - task->sheet->bars;
    for (int source = 0; source < draft->form.first_bar + index; ++source) {
      harmony->misfits[index][source] = misfit(task, &bar->chart, source);
    }
    for (int i = 0; i < bar->chart.chord_count; ++i) {
      const cq_chord chord = bar->chart.chords[i].chord;
      harmony->classes |= (uint16_t)(chord.quality ? cq_chord_scale(chord, bar->chart.key) : 0);
    }
  }
  for (size_t i = 0; i < parts->count; ++i) {
    heights += parts->notes[i].note.pitch - draft->past.centre;
  }
  hear_voices(harmony, parts->notes, parts->count, heights < 0);
  hear_voices(harmony, task->frame->request->others, task->frame->request->others_count, false);
}

void cq_harmony_source(const cq_harmony* harmony, int bar, cq_choice* choice)
{
  const float* misfits = harmony->misfits[bar - harmony->task->draft->form.first_bar];
  for (cq_outcome* option = choice->options + 1; option < choice->options + choice->count;
       ++option) {
    const cq_bar_plan plan = cq_source_plan(option->value);
    option->score -= plan.kind >= CQ_BAR_RESTATES ? 3 * CQ_STRONG * misfits[plan.source] : 0;
  }
}

// If a tone is the last before a change, the notes that tell the new chord from the old.
static unsigned aims_at(const cq_melody_task* task, int tone, cq_chord chord)
{
  const cq_tune* tune = &task->draft->tune;
  const cq_tune_tone* next = &tune->tones[tone + 1];
  if (tone + 1 == tune->count || next->at - next[-1].at > tune->beat) {
    return 0;
  }
  const int32_t until = tone + 2 < tune->count ? next[1].at : task->draft->form.end;
  return cq_chord_classes(cq_task_chord(task, next->at, until - next->at).chord) &
         ~cq_chord_classes(chord);
}

void cq_harmony_pitch(const cq_harmony* harmony, int tone, cq_choice* choice)
{
  const cq_melody_task* task = harmony->task;
  const cq_tune* tune = &task->draft->tune;
  const cq_tune_tone* at = &tune->tones[tone];
  const cq_chord chord = cq_task_chord(task, at->at, at->length).chord;
  if (chord.quality == CQ_NO_CHORD) {
    return;
  }
  const cq_ticks time = cq_task_time(task, at->at);
  const cq_key key = task->sheet->bars[cq_sheet_find(task->sheet, time)].chart.key;
  const unsigned tones = cq_chord_tones(chord);
  const unsigned scale = cq_chord_scale(chord, key);
  const unsigned played = harmony->played_over[chord.root];
  const bool follows = tone > task->draft->past.count;
  const cq_chord before = follows ? cq_task_chord(task, at[-1].at, at[-1].length).chord : chord;
  const bool unresolved = follows && !cq_chord_holds(before, at[-1].pitch);
  const bool arrives = !cq_chord_equals(before, chord);
  const unsigned goals = aims_at(task, tone, chord);
  const float exposed = CQ_MAX(exposure(tune, at), arrives ? 0.7F : 0);
  const int slice = CQ_MIN(slice_of(task, time), CQ_HARMONY_SLICES - 1);
  const cq_pitch_set* others = &harmony->sounding[slice];
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const int pitch = option->value;
    const int leap = follows ? abs(pitch - at[-1].pitch) : 0;
    float score = 0;
    if (cq_has_class(tones, pitch)) {
      score += 1.5F * exposed + (arrives && leap && leap <= 2 ? 1.5F : 0);
    } else if (!cq_has_class(scale, pitch)) {
      score -= cq_has_class(played, pitch) ? CQ_MILD * exposed : 2 * CQ_STRONG;
    } else if (cq_has_class(tones, pitch - 1)) {
      score -= CQ_MILD * exposed; // A semitone above a chord tone, it is heard as a wrong note
    }
    const bool leads = cq_has_class(goals, pitch - 1) || cq_has_class(goals, pitch + 1) ||
                       cq_has_class(goals, pitch - 2);
    score += leads ? 0.7F : 0;
    // Chord tones alone would make a bugle call. A note outside its chord is left by step.
    score += leap && leap <= 2 ? 0.8F : leap > 7 ? -1.0F : 0;
    score -= unresolved && leap > 2 ? 1.0F : 0;
    score -= cq_pitch_set_has(others, pitch - 1) || cq_pitch_set_has(others, pitch + 1) ||
                     cq_pitch_set_has(others, pitch - 13)
                 ? 1.5F
                 : 0;
    score -= pitch <= harmony->tops[slice] ? 1.5F : 0;
    option->score += score;
  }
}

bool cq_harmony_close(const cq_harmony* harmony, cq_choice* choice)
{
  const cq_melody_task* task = harmony->task;
  const cq_chord chord = cq_sheet_chord(task->sheet, task->frame->end - 1).chord;
  const bool at_home =
      task->frame->close == CQ_CLOSE_FULL && cq_chord_holds(chord, task->draft->key.tonic);
  if (chord.quality == CQ_NO_CHORD || at_home) {
    return false;
  }
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const int height = option->value - task->draft->past.centre;
    option->score = (cq_has_class(cq_chord_classes(chord), option->value) ? 0 : -CQ_RULE / 4) -
                    (float)(height * height) / 24;
  }
  return true;
}

static float join_cost(const cq_melody_task* task)
{
  const cq_request* request = task->frame->request;
  const cq_tune* tune = &task->draft->tune;
  const int last = tune->tones[tune->count - 1].pitch;
  for (size_t i = 0; i < request->ahead_count && !request->left; ++i) {
    const cq_heard* heard = &request->ahead[i];
    if (heard->note.onset >= task->frame->end + tune->bar) {
      break;
    }
    if (heard->note.onset >= task->frame->end && heard->role == CQ_ROLE_MELODY) {
      return CQ_MILD / 2 * (float)CQ_MAX(abs(heard->note.pitch - last) - 2, 0);
    }
  }
  return 0;
}

float cq_harmony_draft(const cq_harmony* harmony)
{
  const cq_melody_task* task = harmony->task;
  const cq_tune* tune = &task->draft->tune;
  float all = 0.1F;
  float outside = 0;
  for (int i = task->draft->past.count; i < tune->count; ++i) {
    const cq_tune_tone* tone = &tune->tones[i];
    const cq_chord chord = cq_task_chord(task, tone->at, tone->length).chord;
    const float weight = chord.quality ? exposure(tune, tone) : 0;
    all += weight;
    outside += cq_chord_holds(chord, tone->pitch) ? 0 : weight;
  }
  return -30.0F * CQ_MAX(outside / all - 0.3F, 0) - join_cost(task);
}
