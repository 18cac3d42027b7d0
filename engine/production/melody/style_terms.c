#include "production/melody/style_terms.h"

#include "production/backing.h"
#include "production/melody/note_values.h"

#include <math.h>

enum {
  LEAST_BARS = 32,         // Fewer tell too little of a texture, and have half a say in pitches
  COMPASS = 7,             // Semitones from its centre that a tune reaches freely
  HALF_TRUSTED_BEATS = 30, // Counted in a kind of metre, at which the style has half its say
};

// That of a factory style at an even blend.
static const float texture_share = 0.75F;

// At full style_share. The habits keep the rest, as they know of cadences and of the phrase's arch.
static const float pitch_say = 0.5F;
static const float stuck_cost = 3.0F; // Nats

// A row of counts starts with this many, shared out as in all the rows together.
static const float row_doubt = 4.0F;

float cq_style_share(cq_layers layers)
{
  if (!layers.style) {
    return 0;
  }
  return layers.style->factory ? layers.blend * (2 - layers.blend) : fmaxf(2 * layers.blend - 1, 0);
}

static const cq_idiom_counts* counts_of(const cq_frame* frame)
{
  return cq_idiom_counts_of(frame->request->layers.style->idiom);
}

// The backing stays through revisions, and from phrase to phrase until the player plays again.
static cq_random backing_lot(const cq_frame* frame)
{
  uint64_t seed = frame->request->lasting_seed;
  for (size_t i = frame->turn; i < frame->played && !frame->imagined && !frame->notes[i].own; ++i) {
    seed = cq_mix(seed, frame->notes[i].note.pitch);
  }
  return (cq_random){seed};
}

static void stand_in(cq_frame* frame, const cq_heard* notes, size_t count)
{
  if (!count) {
    return;
  }
  frame->notes = notes;
  frame->count = frame->played = count;
  frame->turn = 0;
  frame->imagined = true;
  frame->drums = cq_note_is_drum(&notes->note);
  frame->pitched = !frame->drums;
}

void cq_style_frame(cq_frame* frame, cq_heard imagined[CQ_MOST_STAND_INS])
{
  const cq_request* request = frame->request;
  if (frame->style_share < texture_share) {
    return;
  }
  const cq_idiom_counts* counts = counts_of(frame);
  cq_random lot = backing_lot(frame);
  if (counts->drummed > counts->bars) {
    const cq_learnt_figure* groove = cq_choose_backing(counts, true, request->metre, &lot);
    cq_heard like = cq_frame_note(frame, frame->notes, frame->entry - frame->in_bar, 1);
    like.note.onset -= cq_metre_bar(request->metre);
    stand_in(frame, imagined,
             groove ? cq_backing_bar(groove, &like, imagined) : cq_cold_start(request, imagined));
  } else if (counts->bars >= LEAST_BARS) {
    // Drums of our own were only the last style's.
    const bool drummer = frame->drums && !frame->imagined && !frame->notes[frame->turn].own;
    if (drummer && !frame->pitched) {
      return;
    }
    if (!frame->pitched) {
      stand_in(frame, imagined, cq_cold_start(request, imagined));
      frame->key = imagined->key;
    }
    frame->drums = drummer || !frame->pitched;
    frame->restyled = true;
    frame->backing = 2 * counts->accompanied > counts->bars
                         ? cq_choose_backing(counts, false, request->metre, &lot)
                         : NULL;
  }
}

// How often the style has each cell in this kind of metre. Returns the style's say.
static float usual_cells(const cq_frame* frame, const cq_tune* tune, float shares[CQ_COMMON_CELLS])
{
  const cq_idiom_counts* counts = counts_of(frame);
  const int first = cq_cell_row(tune, 0, 0);
  float total = 0;
  for (int cell = 0; cell < CQ_COMMON_CELLS; ++cell) {
    shares[cell] = 0;
    for (int row = first; row < first + CQ_CELL_ROWS / 2; ++row) {
      shares[cell] += (float)counts->cells[row][cell];
    }
    total += shares[cell];
  }
  for (int cell = 0; cell < CQ_COMMON_CELLS; ++cell) {
    shares[cell] = (shares[cell] + 1.0F / CQ_COMMON_CELLS) / (total + 1);
  }
  return frame->style_share * total / (total + HALF_TRUSTED_BEATS);
}

void cq_style_pace(const cq_frame* frame, cq_draft* draft)
{
  if (frame->style_share > 0) {
    float shares[CQ_COMMON_CELLS];
    const float say = usual_cells(frame, &draft->tune, shares);
    float pace = 0;
    for (int cell = 0; cell < CQ_COMMON_CELLS; ++cell) {
      pace += shares[cell] * (float)draft->cells.of[cell].count;
    }
    draft->past.pace += say * (pace - draft->past.pace);
  }
}

void cq_style_cell(const cq_frame* frame, const cq_draft* draft, int beat, cq_choice* choice)
{
  const cq_tune* tune = &draft->tune;
  const cq_bar_plan* plan = cq_draft_plan(draft, beat / tune->beats);
  if (!(frame->style_share > 0) ||
      (plan->kind != CQ_BAR_NEW && plan->source >= draft->form.first_bar)) {
    return;
  }
  float shares[CQ_COMMON_CELLS];
  const float say = usual_cells(frame, tune, shares);
  const int before =
      beat > draft->form.start / tune->beat ? draft->rhythm[beat - 1] : CQ_COMMON_CELLS;
  static const uint32_t no_counts[CQ_COMMON_CELLS] = {0};
  const uint32_t* counts = before < CQ_COMMON_CELLS
                               ? counts_of(frame)->cells[cq_cell_row(tune, beat, before)]
                               : no_counts;
  const int done = beat - draft->form.start / tune->beat;
  const float pace =
      ((float)(tune->count - draft->past.count) + draft->past.pace) / (float)(done + 1);
  const double seconds = tune->beat * cq_seconds_per_tick(frame->request->tempo);
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const int cell = option->value;
    const bool known =
        cell < CQ_COMMON_CELLS && draft->cells.of[cell].count * CQ_FASTEST_SECONDS <= seconds;
    const float odds = known ? (float)counts[cell] + row_doubt * shares[cell] : 0;
    // The counts are of slow pieces and quick ones together, but a phrase is one or the other.
    const float stray = log2f(((float)draft->cells.of[cell].count + 1) / (pace + 1));
    option->score += say * (fmaxf(logf(odds), -2 * CQ_STRONG) - stray * stray - option->score);
  }
}

void cq_style_pitch(const cq_frame* frame, const cq_draft* draft, int tone, cq_choice* choice)
{
  const cq_tune_tone* at = &draft->tune.tones[tone];
  if (!(frame->style_share > 0) || tone < 2 ||
      cq_draft_plan(draft, at->at / draft->tune.bar)->kind >= CQ_BAR_SEQUENCES) {
    return;
  }
  const cq_idiom_counts* counts = counts_of(frame);
  const uint32_t* moves = counts->moves[cq_move_row(at[-1].pitch - at[-2].pitch)];
  const float say =
      frame->style_share * pitch_say * (float)counts->bars / ((float)counts->bars + LEAST_BARS);
  const uint32_t* degrees = counts->degrees[draft->key.minor];
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const int move = cq_bin(option->value - at[-1].pitch, -CQ_WIDEST_MOVE, CQ_WIDEST_MOVE);
    const float odds = ((float)moves[move] + 0.5F) *
                       ((float)degrees[cq_draft_degree(draft, option->value)] + 0.5F);
    const int beyond = CQ_MAX(abs(option->value - draft->past.centre) - COMPASS, 0);
    option->score += say * (logf(odds) - (float)beyond - option->score);
    // What is typical feeds on itself, and would end as a drone or a trill.
    const bool stuck = option->value == at[-2].pitch &&
                       (at[-1].pitch == at[-2].pitch || (tone > 2 && at[-1].pitch == at[-3].pitch));
    option->score -= stuck ? frame->style_share * stuck_cost : 0;
  }
}
