#include "production/figures.h"

#include "consequent/base.h"
#include "production/backing.h"

#include <stdlib.h>

// The accompaniment of a bar that was heard.
typedef struct {
  int first;
  int count;
  bool chordal; // It moves with the line
} figure;

static int moved(const cq_heard* under, const cq_heard* lead, int lead_now)
{
  const int pitch = under->note.pitch + (int)cq_floor_to(lead_now - lead->note.pitch + 6, 12);
  return CQ_CLAMP(pitch, 0, CQ_PITCHES - 1);
}

static void take_unders(cq_figures* figures, const cq_frame* frame, const cq_draft* draft)
{
  const cq_tune_tone* tones = draft->tune.tones;
  const int count = draft->past.count;
  figures->under_count = 0;
  for (int i = 0, over = 0; count && i < (int)frame->count; ++i) {
    const cq_heard* heard = &frame->notes[i];
    while (over + 1 < count &&
           frame->notes[tones[over + 1].origin].note.onset <= heard->note.onset) {
      ++over;
    }
    const cq_heard* lead = &frame->notes[tones[over].origin];
    const cq_ticks at = tones[over].at + heard->note.onset - lead->note.onset;
    const int32_t next = over + 1 < count ? tones[over + 1].at : draft->form.start;
    // Quick notes of one line may be written down at one onset without ever sounding together.
    const cq_ticks apart = llabs(heard->note.deviation - lead->note.deviation);
    const bool in_turn = heard->note.onset == lead->note.onset &&
                         2 * apart > CQ_MIN(heard->note.length, lead->note.length);
    if (heard != lead && !in_turn && !cq_note_is_drum(&heard->note) && at >= 0 && at < next) {
      figures->unders[figures->under_count++] =
          (cq_under){heard, (int32_t)at, moved(heard, lead, tones[over].pitch), tones[over].pitch,
                     at == tones[over].at};
    }
  }
  for (size_t i = 1; frame->imagined && i < frame->count; ++i) {
    const cq_heard* heard = &frame->notes[i];
    figures->unders[figures->under_count++] =
        (cq_under){heard, heard->note.in_bar, moved(heard, frame->notes, draft->past.centre),
                   draft->past.centre, !heard->note.in_bar};
  }
}

static figure figure_of(const cq_figures* figures, const cq_draft* draft, int bar)
{
  const cq_tune* tune = &draft->tune;
  figure found = {0};
  int with_line = 0;
  int onsets = 0;
  for (int i = 0; i < figures->under_count && figures->unders[i].at < (bar + 1) * tune->bar; ++i) {
    const cq_under* under = &figures->unders[i];
    if (under->at < bar * tune->bar) {
      found.first = i + 1;
    } else if (!found.count++ || under->at != under[-1].at) {
      ++onsets;
      with_line += under->with_line;
    }
  }
  const int stop = cq_tune_find(tune, (bar + 1) * tune->bar);
  const int tones = CQ_MIN(stop, draft->past.count) - cq_tune_find(tune, bar * tune->bar);
  found.chordal = with_line == onsets && with_line >= tones;
  return found;
}

// The heard bar whose notes, or else rhythm, a new bar takes up; -1 if none.
static int source_of(const cq_draft* draft, int bar, bool* restated)
{
  *restated = true;
  for (; bar >= draft->past.bar_count; bar = cq_draft_plan(draft, bar)->source) {
    *restated = *restated && cq_draft_plan(draft, bar)->kind >= CQ_BAR_RESTATES;
    if (cq_draft_plan(draft, bar)->kind == CQ_BAR_NEW) {
      return -1;
    }
  }
  return bar;
}

// The player's bars that figures are taken from, and what they are like together.
typedef struct {
  int first;
  int stop;
  int fullest; // Notes in a bar
  bool chordal;
} manner;

static manner manner_of(const cq_figures* figures, const cq_frame* frame, const cq_draft* draft)
{
  const cq_tune* tune = &draft->tune;
  const int first = cq_frame_tone(draft, frame->turn);
  const int tones = cq_frame_tone(draft, frame->played) - first;
  manner found = {.stop = frame->imagined};
  if (tones) {
    found.first = tune->tones[first].at / tune->bar;
    found.stop = tune->tones[first + tones - 1].at / tune->bar + 1;
  }
  int notes = 0;
  found.chordal = true;
  for (int bar = found.first; bar < found.stop; ++bar) {
    const figure there = figure_of(figures, draft, bar);
    notes += there.count;
    found.fullest = CQ_MAX(found.fullest, there.count);
    found.chordal = found.chordal && (there.chordal || !there.count);
  }
  // A stray double stop is no accompaniment.
  found.fullest = 2 * notes >= found.stop - found.first && 8 * notes >= tones ? found.fullest : 0;
  return found;
}

// The style's backing stands in for the player's bars, as the first.
static manner take_backing(cq_figures* figures, const cq_frame* frame, const cq_draft* draft)
{
  if (!frame->backing) {
    return (manner){0};
  }
  const int tone = cq_frame_tone(draft, frame->played);
  cq_heard top = cq_frame_note(frame, &frame->notes[tone ? draft->tune.tones[tone - 1].origin : 0],
                               frame->entry, 1);
  top.note.pitch = (uint8_t)cq_tonic_tone_near(frame->key, draft->past.centre);
  figures->under_count = (int)cq_backing_bar(frame->backing, &top, figures->backing);
  for (int i = 0; i < figures->under_count; ++i) {
    const cq_note* note = &figures->backing[i].note;
    figures->unders[i] =
        (cq_under){&figures->backing[i], note->in_bar, note->pitch, top.note.pitch, !note->in_bar};
  }
  return (manner){0, 1, figures->under_count, frame->backing->kind == CQ_FIGURE_CHORDS};
}

// A bar's own source if that is accompanied, else a full bar that begins on its downbeat and has
// most of the new bar's onsets.
static int choose_model(const cq_figures* figures, const cq_draft* draft, manner style, int bar,
                        int source)
{
  const cq_tune* tune = &draft->tune;
  if (source >= 0 && 2 * figure_of(figures, draft, source).count >= style.fullest) {
    return source;
  }
  int best = style.first;
  int best_merit = INT32_MIN;
  for (int model = style.first; model < style.stop; ++model) {
    const figure there = figure_of(figures, draft, model);
    if (!there.count) {
      continue;
    }
    int merit = 8 * CQ_MIN(2 * there.count, style.fullest) / style.fullest +
                4 * (figures->unders[there.first].at % tune->bar < tune->beat) +
                ((bar - model) % 2 == 0);
    for (int i = cq_tune_find(tune, model * tune->bar);
         i < draft->past.count && tune->tones[i].at < (model + 1) * tune->bar; ++i) {
      const int32_t at = tune->tones[i].at + (bar - model) * tune->bar;
      const int same = cq_tune_find(tune, at);
      merit += at % tune->beat == 0 && same < tune->count && tune->tones[same].at == at;
    }
    if (merit >= best_merit) {
      best = model;
      best_merit = merit;
    }
  }
  return best;
}

static void add_stroke(cq_figures* figures, cq_stroke stroke)
{
  if (figures->count < CQ_MOST_PHRASE_NOTES) {
    figures->strokes[figures->count++] = stroke;
  }
}

// Under a tone, the notes that the model struck at that place in its bar, or last before it.
static void lay_chord(cq_figures* figures, const cq_draft* draft, figure model,
                      const cq_tune_tone* tone, int32_t place, bool restated)
{
  const cq_under* unders = &figures->unders[model.first];
  int32_t struck = unders[0].at;
  for (int i = 0; i < model.count && unders[i].at % draft->tune.bar <= place; ++i) {
    struck = unders[i].at;
  }
  for (int i = 0; i < model.count; ++i) {
    if (unders[i].at == struck) {
      add_stroke(figures, (cq_stroke){&unders[i], tone->at, tone->length, true, restated});
    }
  }
}

// The place in the model's bar at which it strikes most notes, and among those its lowest bass.
static int32_t fullest_place(const cq_figures* figures, const cq_draft* draft, figure model)
{
  const cq_under* unders = &figures->unders[model.first];
  int32_t best = unders[0].at;
  int most = 0;
  for (int i = 0, together = 0; i < model.count; ++i) {
    together = i && unders[i].at == unders[i - 1].at ? together + 1 : 1;
    if (together > most) {
      most = together;
      best = unders[i].at;
    }
  }
  return best % draft->tune.bar;
}

static void lay_bar(cq_figures* figures, const cq_draft* draft, manner style, int bar)
{
  const cq_tune* tune = &draft->tune;
  const cq_tune_tone* last = &tune->tones[tune->count - 1];
  const int32_t from = CQ_MAX(bar * tune->bar, tune->tones[draft->past.count].at);
  const int32_t until = draft->form.close ? last->at : draft->form.end;
  const int32_t stop = CQ_MIN((bar + 1) * tune->bar, until);
  bool restated = false;
  const int source = source_of(draft, bar, &restated);
  const int chosen = choose_model(figures, draft, style, bar, source);
  const figure model = figure_of(figures, draft, chosen);
  restated = restated && chosen == source;
  if (style.chordal) {
    for (int i = cq_tune_find(tune, from); i < tune->count && tune->tones[i].at < stop; ++i) {
      lay_chord(figures, draft, model, &tune->tones[i], tune->tones[i].at % tune->bar, restated);
    }
  } else {
    for (const cq_under* under = &figures->unders[model.first];
         under < &figures->unders[model.first + model.count]; ++under) {
      const int32_t at = under->at + (bar - chosen) * tune->bar;
      if (at >= CQ_MAX(bar * tune->bar, draft->form.start) && at < stop) {
        add_stroke(figures, (cq_stroke){under, at, CQ_MIN(under->heard->note.length, stop - at),
                                        false, restated});
      }
    }
  }
  if (draft->form.close && bar == last->at / tune->bar) {
    const int32_t place = fullest_place(figures, draft, model);
    const int32_t bass = figures->unders[model.first].at % tune->bar;
    if (!style.chordal && place != bass) {
      add_stroke(figures,
                 (cq_stroke){&figures->unders[model.first], last->at, last->length, true, false});
    }
    lay_chord(figures, draft, model, last, place, false);
  }
}

void cq_lay_figures(cq_figures* figures, const cq_frame* frame, const cq_draft* draft)
{
  figures->count = 0;
  if (!frame->restyled) {
    take_unders(figures, frame, draft);
  }
  const manner style =
      frame->restyled ? take_backing(figures, frame, draft) : manner_of(figures, frame, draft);
  for (int bar = draft->form.first_bar; style.fullest && bar <= draft->form.last_bar; ++bar) {
    lay_bar(figures, draft, style, bar);
  }
}
