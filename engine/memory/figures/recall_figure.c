// Chooses a figure from the layers, and fits it to the metre and the subdivision that are wanted.

#include "memory/recall.h"

#include "memory/model.h"

#include <math.h>
#include <stdlib.h>

enum {
  EIGHTH = CQ_BEAT_PLACES / 2,
  SIXTEENTH = CQ_BEAT_PLACES / 4,
  SWUNG_EIGHTH = 2 * CQ_BEAT_PLACES / 3,
  TRIPLET = CQ_BEAT_PLACES / 3,
};

#define STRAIGHT 0.5F
#define LEAST_SWING 0.58F
#define USUAL_SWING 0.66F

// A figure, and the layer that has it.
typedef struct {
  const cq_bars* bars;
  const cq_known_figure* figure;
  const cq_kept_bar* kept;
  float weight;
} choice;

// What the figure is to be fitted to.
typedef struct {
  const cq_figure_request* request;
  float swing;
  bool compound;
  int beats;
} setting;

// How many beats a bar has, with a part of one counted as a whole.
static int beats_of(cq_metre metre)
{
  return (cq_metre_bar(metre) - 1) / cq_figure_beat(metre) + 1;
}

float cq_swing_of(const cq_heard* notes, size_t count)
{
  enum {
    FEWEST = 2
  };
  float sum = 0.0F;
  int off_beats = 0;
  int sixteenths = 0;
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    const int32_t beat = cq_figure_beat(note->metre);
    const float place = (float)(note->in_bar % beat + note->deviation) / (float)beat;
    if (cq_has_dotted_beat(note->metre) || (i && note->onset == notes[i - 1].note.onset)) {
      continue;
    }
    if (place > 0.42F && place < 0.72F) {
      sum += place;
      ++off_beats;
    }
    sixteenths += (place > 0.2F && place < 0.29F) || (place >= 0.72F && place < 0.8F);
  }
  if (sixteenths >= FEWEST && sixteenths > off_beats) {
    return STRAIGHT;
  }
  if (off_beats < FEWEST) {
    return 0.0F;
  }
  return sum / (float)off_beats < LEAST_SWING ? STRAIGHT : sum / (float)off_beats;
}

// Lists the figures of a kind, with weights that sum to each layer's share. Returns how many.
static size_t gather(cq_layers layers, cq_figure_role kind, choice choices[2 * CQ_MOST_FIGURES])
{
  // A layer with fewer bars of figures than this counts for less.
  static const float fluent = 32.0F;
  const cq_model* models[] = {layers.style, layers.memory};
  size_t count = 0;
  for (size_t layer = 0; layer < CQ_COUNT(models); ++layer) {
    const cq_model* model = models[layer];
    const float share = cq_layer_share(layers, model);
    const size_t first = count;
    float seen = 0.0F;
    for (size_t i = 0; i < CQ_MOST_FIGURES && model && share > 0.0F; ++i) {
      const cq_known_figure* figure = &model->figures->of[kind][i];
      if (figure->shape) {
        choices[count++] = (choice){model->bars, figure, &model->bars->bars[figure->bar], 0.0F};
        seen += (float)figure->seen;
      }
    }
    // The blend is sharpened, or a groove would often come from the layer that was turned down.
    for (size_t i = first; i < count; ++i) {
      choices[i].weight = share * share * (float)choices[i].figure->seen / CQ_MAX(seen, fluent);
    }
  }
  return count;
}

// The swing that most of the layers' figures have. All kinds count, so that the parts of a band
// agree.
static float usual_swing(cq_layers layers, choice* room)
{
  float balance = 0.0F;
  for (cq_figure_role kind = 0; kind < CQ_FIGURE_OF_FILL; ++kind) {
    const size_t count = gather(layers, kind, room);
    for (const choice* each = room; each < room + count; ++each) {
      const int subdivision = each->figure->subdivision;
      if (subdivision != CQ_UNDIVIDED && !cq_has_dotted_beat(each->kept->bar.metre)) {
        balance += subdivision >= CQ_SWUNG ? each->weight : -each->weight;
      }
    }
  }
  return balance > 0.0F ? USUAL_SWING : STRAIGHT;
}

// A quick bar of four takes a slower figure of two in doubled note values.
static int stretch_of(const setting* wanted, const cq_kept_bar* kept)
{
  const bool half = !wanted->compound && !cq_has_dotted_beat(kept->bar.metre) &&
                    2 * beats_of(kept->bar.metre) == wanted->beats;
  return half && wanted->request->tempo > 1.1F * kept->tempo ? 2 : 1;
}

static float fitness(const setting* wanted, const choice* option)
{
  // How well each subdivision bears being played straight, and swung.
  static const float bears[CQ_SUBDIVISIONS][2] = {[CQ_UNDIVIDED] = {1.0F, 1.0F},
                                                  [CQ_IN_EIGHTHS] = {1.0F, 0.1F},
                                                  [CQ_IN_SIXTEENTHS] = {1.0F, 0.001F},
                                                  [CQ_SWUNG] = {0.1F, 1.0F},
                                                  [CQ_IN_TRIPLETS] = {0.001F, 1.0F}};
  // In natural logarithms: how far a tempo may stray, and how hard Density leans on the onsets.
  static const float tempo_spread = 0.25F;
  static const float lean = 8.0F;
  const cq_figure_request* request = wanted->request;
  const cq_kept_bar* kept = option->kept;
  const int stretch = stretch_of(wanted, kept);
  const int beats = stretch * beats_of(kept->bar.metre);
  float fit = bears[option->figure->subdivision][wanted->swing >= LEAST_SWING];
  fit *= beats == wanted->beats                                     ? 1.0F
         : wanted->beats % beats == 0 || beats % wanted->beats == 0 ? 0.3F
                                                                    : 0.002F;
  fit *= cq_has_dotted_beat(kept->bar.metre) == wanted->compound ? 1.0F : 0.02F;
  if (request->tempo > 0.0F) {
    const float strays = logf(request->tempo / ((float)stretch * kept->tempo)) / tempo_spread;
    fit *= expf(-CQ_MIN(strays * strays / 2.0F, 6.0F));
  }
  return fit * powf((float)option->figure->onsets / (float)beats, lean * (request->density - 0.5F));
}

// Draws by weight, as the greatest weight divided by an exponential variate. The variate depends
// only on the seed and the piece, so the parts of a band tend to come from one piece.
static const choice* choose_pattern(const choice* choices, size_t count, uint64_t seed)
{
  const choice* best = NULL;
  float most = -1.0F;
  for (const choice* each = choices; each < choices + count; ++each) {
    cq_random luck = {cq_mix(seed, each->kept->piece)};
    const float plainness = each->kept->bar.chord_count == 1 ? 1.0F : 0.2F;
    const float score = plainness * each->weight / (float)(1e-9 - log1p(-cq_random_unit(&luck)));
    if (score > most) {
      most = score;
      best = each;
    }
  }
  return best;
}

// Draws from the figures that the pattern's own piece has, or failing that from any as busy.
static const choice* choose_variant(const cq_figure_request* request, const choice* choices,
                                    size_t count, const choice* pattern)
{
  const bool pitched = request->kind < CQ_FIGURE_OF_GROOVE;
  float weights[2 * CQ_MOST_FIGURES];
  size_t best = 0;
  for (size_t i = 0; i < count; ++i) {
    const choice* each = &choices[i];
    const bool kin = each->bars == pattern->bars && each->kept->piece == pattern->kept->piece;
    const float fewer = CQ_MIN(each->figure->onsets, pattern->figure->onsets);
    const float more = CQ_MAX(each->figure->onsets, pattern->figure->onsets);
    const bool changes_alike = (each->kept->bar.chord_count > 1) == (request->chords > 1);
    weights[i] = each->weight * powf(fewer / more, kin ? 1.5F : 8.0F) * (kin ? 1.0F : 1e-4F) *
                 (changes_alike || !pitched ? 1.0F : 1e-6F);
    best = weights[i] > weights[best] ? i : best;
  }
  cq_random random = {cq_mix(request->seed, request->bar)};
  const size_t drawn = request->bar ? cq_random_choose(&random, weights, count) : best;
  return drawn < count ? &choices[drawn] : pattern;
}

// The place that a note moves to in the subdivision that is wanted, or -1 if it has none there.
static int subdivided(const setting* wanted, const cq_kept_bar* kept, cq_subdivision was, int place)
{
  const int part = place % CQ_BEAT_PLACES;
  const int beat = place - part;
  if (wanted->compound && cq_has_dotted_beat(kept->bar.metre)) {
    return place;
  }
  if (wanted->swing < LEAST_SWING) {
    if (was >= CQ_SWUNG) {
      return part == SWUNG_EIGHTH || part == EIGHTH ? beat + EIGHTH : part ? -1 : place;
    }
    return part % SIXTEENTH ? -1 : place;
  }
  if (was != CQ_IN_TRIPLETS && part == EIGHTH) {
    return beat + SWUNG_EIGHTH;
  }
  return part % TRIPLET ? -1 : place;
}

static int32_t scaled(int32_t ticks, int32_t to, int32_t from)
{
  return (int32_t)((int64_t)ticks * to / from);
}

// Moves a note to a place, in a bar whose beats are `beat` where they were `old_beat`.
static void place_note(const setting* wanted, cq_subdivision was, int place, int32_t old_beat,
                       cq_heard* heard)
{
  const cq_metre metre = wanted->request->metre;
  const int32_t beat = cq_figure_beat(metre);
  cq_note* note = &heard->note;
  const int32_t chord_start = scaled(note->in_bar - heard->in_chord, beat, old_beat);
  const int32_t old_start = scaled(note->in_bar, beat, old_beat);
  note->in_bar = place * beat / CQ_BEAT_PLACES;
  note->onset = note->in_bar;
  note->metre = metre;
  note->tempo = wanted->request->tempo > 0.0F ? wanted->request->tempo : note->tempo;
  note->length = scaled(note->length, beat, old_beat);
  note->sustain = (uint16_t)CQ_MIN(scaled(note->sustain, beat, old_beat), CQ_LONGEST_SUSTAIN);
  note->deviation = 0;
  heard->in_chord = old_start - chord_start;
  const int part = place % CQ_BEAT_PLACES;
  if (part == SWUNG_EIGHTH && !wanted->compound && was != CQ_IN_TRIPLETS) {
    note->deviation = (int32_t)(wanted->swing * (float)beat) - SWUNG_EIGHTH * beat / CQ_BEAT_PLACES;
  }
  // An eighth whose share of the beat has changed is as much longer or shorter.
  const bool swung = wanted->swing >= LEAST_SWING;
  if (was != CQ_UNDIVIDED && swung != (was >= CQ_SWUNG) && note->length < 3 * beat / 4) {
    const int share = part ? TRIPLET : SWUNG_EIGHTH;
    note->length =
        swung ? scaled(note->length, share, EIGHTH) : scaled(note->length, EIGHTH, share);
  }
  note->length = CQ_MAX(note->length, beat / CQ_BEAT_PLACES);
}

static void write_figure(const setting* wanted, const choice* chosen, cq_bar_notes* figure)
{
  const cq_figure_role kind = wanted->request->kind;
  const cq_kept_bar* kept = chosen->kept;
  const int stretch = stretch_of(wanted, kept);
  const cq_subdivision was = chosen->figure->subdivision;
  const int period = stretch * beats_of(kept->bar.metre) * CQ_BEAT_PLACES;
  const cq_metre metre = wanted->request->metre;
  const int end = cq_beat_place(cq_metre_bar(metre), metre);
  cq_bar_notes source;
  cq_bars_notes(chosen->bars, chosen->figure->bar, 0, &source);
  figure->next = source.next;
  figure->count = 0;
  // A fill ends with the bar, and any other figure starts with it.
  for (int start = kind == CQ_FIGURE_OF_FILL
                       ? wanted->beats * CQ_BEAT_PLACES - (int)cq_ceil_to(end, period)
                       : 0;
       start < end; start += period) {
    for (size_t i = 0; i < source.count && figure->count < CQ_MOST_BAR_NOTES; ++i) {
      cq_heard heard = source.notes[i];
      const int place = subdivided(wanted, kept, was,
                                   cq_beat_place(stretch * heard.note.in_bar, kept->bar.metre));
      if (cq_figure_has_role(kind, heard.role) && place >= 0 && place < period &&
          start + place >= 0 && start + place < end) {
        place_note(wanted, was, start + place, cq_figure_beat(kept->bar.metre) / stretch, &heard);
        figure->notes[figure->count++] = heard;
      }
    }
  }
}

bool cq_recall_figure(const cq_figure_request* request, cq_bar_notes* figure)
{
  choice choices[2 * CQ_MOST_FIGURES];
  setting wanted = {request, request->swing, cq_has_dotted_beat(request->metre),
                    beats_of(request->metre)};
  if (wanted.compound) {
    wanted.swing = USUAL_SWING;
  } else if (wanted.swing <= 0.0F) {
    wanted.swing = usual_swing(request->layers, choices);
  }
  const size_t count = gather(request->layers, request->kind, choices);
  for (size_t i = 0; i < count; ++i) {
    choices[i].weight *= fitness(&wanted, &choices[i]);
  }
  const choice* pattern = choose_pattern(choices, count, request->seed);
  figure->count = 0;
  if (pattern) {
    write_figure(&wanted, choose_variant(request, choices, count, pattern), figure);
  }
  return figure->count > 0;
}
