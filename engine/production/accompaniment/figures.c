// The accompaniment: a figure for each bar, from the bar that it takes up, from other bars of the
// piece that are like it, or from the layers. The voicer (music/figure.h) puts it on the chords.

#include "production/steps.h"

#include "consequent/base.h"
#include "production/accompaniment/drums.h"
#include "production/accompaniment/reworking.h"

#include <math.h>
#include <stdlib.h>

enum {
  TOUCH_NOTES = 96, // The latest, that give the player's loudness and swing
  UNDER_TUNE = 3,   // Semitones below the tune's middle that a figure from the layers may reach
  FILL_EVERY = 8,   // Bars
};

// One layer of the texture, as it is being laid.
typedef struct {
  const cq_frame* frame;
  const cq_place* place;
  const cq_sheet* sheet;
  cq_texture_layer layer;
  bool varied;     // It is for an alternative or a revision, which must differ
  bool sixteenths; // The player has had some lately
  float fullness;  // How many more notes a varied bar should have than its model, in doublings
  cq_random random;
  cq_bar_notes figure; // The present bar's
} layer_work;

static void take_half(layer_work* work, const cq_piece_bar* bar, int half)
{
  for (size_t i = 0; i < bar->count && work->figure.count < CQ_MOST_FIGURE_NOTES; ++i) {
    const cq_note* note = &bar->notes[i].note;
    if ((note->in_bar >= cq_half_bar_line(note->metre)) == half &&
        cq_layer_of(bar->notes, bar->count, i) == work->layer) {
      work->figure.notes[work->figure.count++] = bar->notes[i];
    }
  }
}

// From 0, if an old bar has the same chords in one half as a new bar, to 1 if it has other roots.
static float chords_distance(const cq_chart_bar* old, const cq_chart_bar* bar, int half)
{
  const int32_t middle = cq_half_bar_line(bar->metre);
  const int32_t places[] = {half * middle, (half ? bar->length : middle) - 1};
  float sum = 0;
  for (size_t i = 0; i < CQ_COUNT(places); ++i) {
    const cq_chord then = cq_chart_bar_chord(old, places[i]);
    const cq_chord now = cq_chart_bar_chord(bar, places[i]);
    sum += cq_chord_equals(then, now) ? 0 : then.root == now.root ? 0.2F : 0.5F;
  }
  return sum;
}

// The bar of the player's whose half can best stand in for a model's: on the same chords, with as
// many notes as are wanted, in much the same rhythm and register. -1 if none has that layer.
static int32_t find_like(layer_work* work, const cq_sheet_bar* bar, int half, bool another)
{
  const cq_piece* piece = &work->place->piece;
  const bool modelled = cq_layer_count(&bar->model, work->layer) > 0;
  const cq_half_bar* model = &bar->model.halves[work->layer][half];
  cq_random of_bar = {cq_mix(work->frame->seed, (uint64_t)(bar->chart.start - work->frame->entry))};
  const float wanted = log2f((float)model->count + 1) + work->frame->request->steering.density +
                       bar->intensity / 4 + work->fullness * bar->variation +
                       0.8F * bar->reworking * ((float)cq_random_normal(&of_bar) - 0.1F);
  // With no tune over it, the two bars of a riff or a groove must keep their order.
  const bool in_pairs = modelled && bar->source >= 0 && !work->frame->tune && !work->varied &&
                        work->frame->request->steering.density == 0;
  int32_t best = -1;
  float least = modelled ? 6.0F : INFINITY;
  for (int32_t number = cq_chart_first(&piece->chart); number < piece->chart.count; ++number) {
    const cq_piece_bar* other = cq_piece_bar_at(piece, number);
    const cq_chart_bar* chart = cq_chart_bar_at(&piece->chart, number);
    const cq_half_bar* like = &other->halves[work->layer][half];
    // A figure is moved from other chords only where the bar is to be a new pattern anyway.
    const float distance = chords_distance(chart, &bar->chart, half);
    const bool unfinished = half && modelled && number == work->place->end - 1;
    if (!cq_layer_count(other, work->layer) || unfinished ||
        (in_pairs && (number - bar->source) % 2) ||
        (modelled && distance > 0 && bar->reworking <= 0 && !work->varied &&
         work->layer == CQ_LAYER_FIGURE)) {
      continue;
    }
    float cost = (other->played ? 0 : 8.0F) + (chart->length == bar->chart.length ? 0 : 8.0F) +
                 (float)cq_random_unit(&work->random) + 2.0F * distance;
    if (modelled) {
      cost += 4.0F * (1 - cq_bits_likeness(like->rhythm, model->rhythm)) +
              3.0F * fabsf(log2f((float)like->count + 1) - wanted) +
              (float)abs(like->highest - model->highest) * 0.1F +
              (another && like->notes == model->notes ? 2.5F : 0);
    } else {
      cost += (float)abs(work->place->end - number) / 4 + (like->count ? 0 : 2.0F);
    }
    if (cost < least) {
      least = cost;
      best = number;
    }
  }
  return best;
}

static void take_from_piece(layer_work* work, const cq_sheet_bar* bar)
{
  const bool steered = work->frame->request->steering.density != 0 || bar->intensity > 0;
  const bool missing = !cq_layer_count(&bar->model, work->layer) && !work->place->has_passage;
  for (int half = 0; half < 2; ++half) {
    const bool another = work->varied || cq_random_unit(&work->random) < bar->variation;
    const bool exchanged = !work->sheet->finished && (another || steered || missing);
    const int32_t like = exchanged ? find_like(work, bar, half, another) : -1;
    take_half(work, like < 0 ? &bar->model : cq_piece_bar_at(&work->place->piece, like), half);
    work->figure.next = like < 0 ? bar->led_to : cq_place_chord(work->place, like + 1, 0);
  }
}

static int mean_velocity(const cq_heard* notes, size_t count)
{
  size_t sum = 0;
  for (size_t i = 0; i < count; ++i) {
    sum += notes[i].note.velocity;
  }
  return (int)CQ_MAX(sum / CQ_MAX(count, 1), 1);
}

// The pattern stays from phrase to phrase until the player plays again.
static bool take_from_layers(layer_work* work, int index, cq_figure_role kind)
{
  const cq_frame* frame = work->frame;
  const cq_request* request = frame->request;
  const cq_sheet_bar* bar = &work->sheet->bars[index];
  const size_t touch_count = CQ_MIN(frame->played, TOUCH_NOTES);
  const cq_heard* touch = frame->notes + frame->played - touch_count;
  const bool played = !frame->imagined && !frame->notes[frame->played - 1].own;
  const cq_figure_request wanted = {
      .layers = frame->figure_layers,
      .kind = kind,
      .metre = request->metre,
      .tempo = request->tempo,
      .swing = played ? cq_swing_of(touch, touch_count) : 0,
      .density = CQ_CLAMP((1 + request->steering.density) / 2 + bar->intensity / 4, 0.0F, 1.0F),
      .chords = bar->chart.chord_count,
      .seed = cq_mix(request->lasting_seed, played ? frame->played - frame->turn : 0),
      .bar =
          (uint64_t)index + 1 + (work->varied ? cq_random_below(&work->random, CQ_CHART_BARS) : 0)};
  cq_bar_notes* figure = &work->figure;
  if (!cq_recall_figure(&wanted, figure)) {
    return false;
  }
  const cq_heard* latest = cq_frame_latest(frame);
  const int level = played ? mean_velocity(touch, touch_count) : frame->home.note.velocity;
  // An accompaniment is a little softer than its tune.
  const int own_level = work->layer == CQ_LAYER_DRUMS ? level : level - level / 7;
  const int old_level = mean_velocity(figure->notes, figure->count);
  for (cq_heard* made = figure->notes; made < figure->notes + figure->count; ++made) {
    made->note.velocity = (uint8_t)CQ_CLAMP(made->note.velocity * own_level / old_level, 1, 127);
    made->note.channel = work->layer == CQ_LAYER_DRUMS ? CQ_DRUM_CHANNEL : latest->note.channel;
    made->voice = (uint8_t)((latest->voice + 1 + made->role) % CQ_MOST_VOICES);
  }
  return true;
}

// Below the middle, Density leaves out the weakest places in the bar.
static void thin(layer_work* work)
{
  const float density = work->frame->request->steering.density;
  const cq_accent weakest = density < -0.85F  ? CQ_ACCENT_BEAT
                            : density < -0.4F ? CQ_ACCENT_DIVISION
                                              : CQ_ACCENT_NONE;
  size_t kept = 0;
  for (size_t i = 0; i < work->figure.count; ++i) {
    const cq_heard* heard = &work->figure.notes[i];
    if (!i || heard->in_chord < 0 ||
        cq_metre_accent(heard->note.metre, heard->note.in_bar) >= weakest) {
      work->figure.notes[kept++] = *heard;
    }
  }
  work->figure.count = kept;
}

// The drums mark the end of every eight bars, and of our turn.
static bool wants_fill(const layer_work* work, int index)
{
  const cq_sheet* sheet = work->sheet;
  const cq_request* request = work->frame->request;
  const bool ends_turn =
      request->ending == CQ_ENDING_CLOSED && index == cq_sheet_find(sheet, sheet->stop - 1);
  const int32_t bars = work->place->first + index + 1 - work->place->end;
  const bool counted = work->frame->unplayed && !cq_piece_bar_at(&work->place->piece, 0)->played
                           ? index + 1 == sheet->count
                           : bars > 0 && bars % FILL_EVERY == 0;
  return !work->place->has_passage && work->place->re_entry < 0 && (ends_turn || counted);
}

static void choose_figure(layer_work* work, int index)
{
  const cq_frame* frame = work->frame;
  const bool drums = work->layer == CQ_LAYER_DRUMS;
  const bool fills = drums && wants_fill(work, index);
  work->figure.count = 0;
  if ((drums ? frame->drums : frame->figures) == CQ_PART_FROM_LAYERS) {
    if (!fills || !take_from_layers(work, index, CQ_FIGURE_OF_FILL)) {
      take_from_layers(work, index, drums ? CQ_FIGURE_OF_GROOVE : CQ_FIGURE_OF_ACCOMPANIMENT);
    }
    return;
  }
  take_from_piece(work, &work->sheet->bars[index]);
  if (work->sheet->finished) {
    return;
  }
  thin(work);
  if (fills) {
    cq_add_fill(&work->figure, &work->place->piece, frame->request->metre, frame->request->tempo,
                &work->random);
  } else if (drums && (work->varied || frame->request->steering.density > 0 ||
                       cq_random_below(&work->random, 2))) {
    cq_add_ghost_note(&work->figure, &work->place->piece, frame->request->metre, &work->random);
  }
}

// A figure from the layers keeps under the tune, wherever the player has put that.
static int highest_for(const layer_work* work)
{
  const cq_frame* frame = work->frame;
  const int highest = cq_highest_pitch(&frame->request->steering);
  int sum = 0;
  int count = 0;
  for (size_t i = frame->turn; i < frame->played && !frame->unplayed; ++i) {
    if (frame->notes[i].role == CQ_ROLE_MELODY) {
      sum += frame->notes[i].note.pitch;
      ++count;
    }
  }
  const int middle = count ? sum / count : frame->home.note.pitch;
  const int least = CQ_MAX(frame->request->steering.lowest, 40) + 12;
  return frame->figures == CQ_PART_FROM_LAYERS ? CQ_MIN(CQ_MAX(middle - UNDER_TUNE, least), highest)
                                               : highest;
}

static int lowest_played(const cq_frame* frame)
{
  int lowest = CQ_PITCHES;
  for (size_t i = frame->turn; i < frame->played; ++i) {
    const cq_note* note = &frame->notes[i].note;
    lowest = note->kind == CQ_NOTE_PITCHED ? CQ_MIN(lowest, note->pitch) : lowest;
  }
  return lowest;
}

// At a stop the figure comes to rest: drums and a lone line on their first stroke, and a broken
// chord under a tune as soon as it has spelt its chord. Returns whether the note is played.
static bool come_to_rest(const layer_work* work, cq_heard* made, cq_ticks first_onset,
                         unsigned* classes)
{
  const cq_ticks stop = work->sheet->stop;
  const bool spells = work->layer == CQ_LAYER_FIGURE && work->frame->tune &&
                      4 * made->note.length <= 3 * cq_metre_beat(made->note.metre);
  if (made->note.onset < stop) {
    if (stop < work->frame->end) {
      made->note.length = (int32_t)CQ_MIN(made->note.length, stop - made->note.onset);
    }
    return true;
  }
  if (work->layer == CQ_LAYER_FIGURE) {
    made->note.length = (int32_t)(work->frame->end - made->note.onset);
    // The last bass is as low as the player's have been. The notes that rise from it stay.
    const bool sinks = made->role == CQ_ROLE_BASS && made->note.onset == first_onset &&
                       made->note.pitch - 12 >= lowest_played(work->frame);
    made->note.pitch = (uint8_t)(made->note.pitch - (sinks ? 12 : 0));
    // The last chord is held, so a third that lay low in the figure would be muddy.
    const int interval = cq_pitch_class(made->note.pitch - made->chord.root);
    if (made->role != CQ_ROLE_BASS && made->note.pitch < CQ_LOWEST_THIRD && interval % 7) {
      made->note.pitch += 12;
    }
  }
  const bool lacking = __builtin_popcount(*classes) < 3;
  *classes |= cq_chord_holds(made->chord, made->note.pitch) ? cq_class_bit(made->note.pitch) : 0;
  return made->note.onset == first_onset ||
         (spells && lacking && cq_chord_holds(made->chord, made->note.pitch) &&
          made->in_chord >= 0 && made->note.onset - stop <= (work->frame->end - stop) / 2);
}

// Whether a bar has a tune, and a figure on a channel that the tune is not on.
static bool has_tuneless_part(const cq_piece_bar* bar)
{
  unsigned channels[CQ_TEXTURE_LAYERS] = {0};
  for (size_t i = 0; i < bar->count; ++i) {
    channels[cq_layer_of(bar->notes, bar->count, i)] |= 1U << bar->notes[i].note.channel;
  }
  return channels[CQ_LAYER_TUNE] && channels[CQ_LAYER_FIGURE] & ~channels[CQ_LAYER_TUNE];
}

// One pattern lasts for the phrase. Above the middle, Density fills it out.
static cq_reworking reworking_of(const layer_work* work, int index)
{
  const cq_frame* frame = work->frame;
  const float density = fmaxf(frame->request->steering.density, 0);
  cq_random random = {cq_mix(frame->seed, CQ_REWORKING_STREAM)};
  // The figure alone must make the difference where an alternative or a variation has no tune, or
  // where the tune is on another channel, which the caller may not use.
  const bool is_all =
      (!frame->tune && (work->varied || work->place->has_passage)) ||
      (frame->request->varies && has_tuneless_part(&work->sheet->bars[index].model));
  const float least = is_all ? 0.6F - 0.3F * frame->request->steering.fidelity : 0;
  cq_reworking how = cq_draw_reworking(fmaxf(work->sheet->bars[index].reworking, least), &random);
  how.filled += density + least;
  how.thinned += least / 2;
  how.seed += is_all ? (uint64_t)index : 0;
  how.sixteenths = work->sixteenths;
  how.thickened = frame->tune ? how.thickened + density / 2 : 0;
  return how;
}

// Whether a chord is held or typed for some of a bar.
static bool is_given(const cq_request* request, const cq_chart_bar* bar)
{
  for (size_t i = 0; i < request->chord_count; ++i) {
    if (request->chords[i].start < bar->start + bar->length &&
        request->chords[i].end > bar->start) {
      return true;
    }
  }
  return cq_is_chord(request->steering.chord);
}

static void place_figure(const layer_work* work, int index, cq_phrase* phrase)
{
  const cq_frame* frame = work->frame;
  const cq_sheet* sheet = work->sheet;
  const cq_chart_bar* bar = &sheet->bars[index].chart;
  const cq_voicing voicing = {bar, cq_sheet_chord(sheet, bar->start + bar->length).chord,
                              frame->request->steering.lowest, highest_for(work), sheet->finished};
  cq_heard voiced[CQ_MOST_FIGURE_NOTES];
  size_t count = cq_voice_figure(
      &(cq_figure){work->figure.notes, work->figure.count, work->figure.next}, &voicing, voiced);
  if (work->layer == CQ_LAYER_FIGURE && frame->figures == CQ_PART_FROM_PIECE && !sheet->finished) {
    const cq_reworking how = reworking_of(work, index);
    count = cq_rework_figure(&how, bar, voiced, count);
  }
  if (work->layer == CQ_LAYER_FIGURE && is_given(frame->request, bar)) {
    cq_complete_chords(voiced, count);
  }
  cq_ticks first_at_stop = INT64_MAX;
  unsigned classes_at_stop = 0;
  for (const cq_heard* heard = voiced; heard < voiced + count; ++heard) {
    // What would still be held where we come in is struck there.
    const cq_ticks late = CQ_MAX(frame->entry - heard->note.onset, 0);
    if (late && (work->layer == CQ_LAYER_DRUMS || 4 * (heard->note.length - late) < CQ_QUARTER)) {
      continue;
    }
    cq_heard made =
        cq_frame_note(frame, heard, heard->note.onset + late, heard->note.length - late);
    made.in_chord += (int32_t)late;
    if (made.note.onset >= sheet->stop) {
      first_at_stop = CQ_MIN(first_at_stop, made.note.onset);
    }
    if (come_to_rest(work, &made, first_at_stop, &classes_at_stop)) {
      cq_phrase_add(phrase, &made);
    }
  }
}

void cq_add_figures(const cq_frame* frame, const cq_place* place, const cq_sheet* sheet,
                    size_t alternative, cq_phrase* phrase)
{
  layer_work work = {frame, place, sheet, .varied = alternative || frame->original,
                     .random = {cq_mix(frame->seed, CQ_FIGURES_STREAM)}};
  for (size_t i = frame->turn; i < frame->played; ++i) {
    work.sixteenths =
        work.sixteenths || frame->notes[i].note.in_bar % (CQ_QUARTER / 2) == CQ_QUARTER / 4;
  }
  work.fullness = 0.25F + 0.25F * (float)cq_random_normal(&work.random);
  for (int index = 0; index < sheet->count; ++index) {
    for (work.layer = CQ_LAYER_FIGURE; work.layer < CQ_TEXTURE_LAYERS; ++work.layer) {
      if (work.layer == CQ_LAYER_FIGURE ? frame->figures : frame->drums) {
        choose_figure(&work, index);
        place_figure(&work, index, phrase);
      }
    }
  }
}
