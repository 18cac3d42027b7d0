#include "production/melody/motifs.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

enum {
  MOTIFS_STREAM = 15, // Keeps these draws apart from the other steps'
  LEAST_NOTES = 3,
  LEAST_BARS = 12, // In a shorter piece every motif has only just been heard
};

// How many halves of two bars are on different roots. More than 2 if they cannot be compared.
static int roots_apart(const cq_chart_bar* old, const cq_chart_bar* bar)
{
  const int32_t middle = cq_half_bar_line(bar->metre);
  return (old->length == bar->length && old->chords->chord.quality ? 0 : 3) +
         (old->chords->chord.root != bar->chords->chord.root) +
         (cq_chart_bar_chord(old, middle).root != cq_chart_bar_chord(bar, middle).root);
}

static int top_of(const cq_piece_bar* bar)
{
  return CQ_MAX(bar->halves[CQ_LAYER_TUNE][0].highest, bar->halves[CQ_LAYER_TUNE][1].highest);
}

// `before` is the bar that gave the last tune, or -1. Returns -1 if there is no motif.
static int32_t find_motif(const cq_place* place, const cq_sheet_bar* bar, int32_t before,
                          cq_random* random)
{
  const cq_piece* piece = &place->piece;
  const cq_half_bar* own = bar->model.halves[CQ_LAYER_TUNE];
  const int top =
      top_of(cq_piece_has(piece, before) ? cq_piece_bar_at(piece, before) : &bar->model);
  int32_t best = -1;
  float least = INFINITY;
  for (int32_t number = cq_chart_first(&piece->chart); number < place->end; ++number) {
    const cq_piece_bar* other = cq_piece_bar_at(piece, number);
    const cq_half_bar* tune = other->halves[CQ_LAYER_TUNE];
    const int apart = roots_apart(cq_chart_bar_at(&piece->chart, number), &bar->chart);
    if (!other->played || cq_layer_count(other, CQ_LAYER_TUNE) < LEAST_NOTES ||
        (tune[0].notes == own[0].notes && tune[1].notes == own[1].notes) || number == before ||
        apart > 1) {
      continue;
    }
    const float cost = (number == before + 1 ? 0 : 1.5F) + (float)cq_random_unit(random) +
                       2 * (float)apart +
                       (top ? fabsf((float)(top_of(other) - top) - 6.0F * bar->intensity) / 5 : 0);
    if (cost < least) {
      least = cost;
      best = number;
    }
  }
  return best;
}

void cq_borrow_motifs(cq_sheet* sheet, const cq_frame* frame, const cq_place* place)
{
  const cq_steering* steering = &frame->request->steering;
  if (place->has_passage || place->sequel.shift || place->end < LEAST_BARS) {
    return;
  }
  cq_random random = {cq_mix(frame->seed, MOTIFS_STREAM)};
  const float share = 2 * (float)cq_random_unit(&random) * (1 + fminf(steering->fidelity, 0)) *
                      (1 - fmaxf(steering->surprise, 0)) *
                      (frame->request->purpose == CQ_PURPOSE_ANSWER ? 0.5F : 1);
  int32_t before = place->end - 1;
  for (cq_sheet_bar* bar = sheet->bars; bar < sheet->bars + sheet->count; ++bar) {
    const bool open = bar->tune == CQ_TUNE_REPITCHED && sheet->closest_use == CQ_TUNE_KEPT &&
                      !cq_is_homophonic(&bar->model);
    const int32_t found =
        open && cq_random_unit(&random) < share ? find_motif(place, bar, before, &random) : -1;
    if (found >= 0) {
      bar->motif = *cq_piece_bar_at(&place->piece, found);
      bar->tune = CQ_TUNE_KEPT;
    }
    before = found < 0 ? bar->source : found;
  }
}
