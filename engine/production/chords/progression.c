// The chords of a phrase: what Changes, a cadence, a fixed key and given chords do to those of the
// form.

#include "production/steps.h"

#include "production/chords/vocabulary.h"

enum {
  SECTION_BARS = 8 // At least
};

// A chord goes on through bars that have none. If there is none at all, they are invented.
static void fill_gaps(cq_sheet* sheet, const cq_vocabulary* vocabulary, cq_random* random)
{
  cq_chord held = {0};
  for (int i = sheet->count; i--;) {
    const cq_chart_bar* bar = &sheet->bars[i].chart;
    for (int n = bar->chord_count; n--;) {
      held = cq_is_chord(bar->chords[n].chord) ? bar->chords[n].chord : held;
    }
  }
  if (!cq_is_chord(held)) {
    cq_chord chords[CQ_MOST_PLAN_BARS];
    cq_invent_progression(vocabulary, false, sheet->next, random, chords, sheet->count);
    for (int i = 0; i < sheet->count; ++i) {
      const cq_chart_bar* bar = &sheet->bars[i].chart;
      cq_sheet_write(sheet, bar->start, bar->start + bar->length, chords[i]);
    }
  }
  for (int i = 0; i < sheet->count; ++i) {
    cq_chart_bar* bar = &sheet->bars[i].chart;
    for (int n = 0; n < bar->chord_count; ++n) {
      held = bar->chords[n].chord = cq_is_chord(bar->chords[n].chord) ? bar->chords[n].chord : held;
    }
  }
}

// One bar in each two has a substitute for its last chord, or for the second half of its only one.
// The phrase's first chord stays, so that the form is still heard.
static void substitute(cq_sheet* sheet, int first, int stop, const cq_vocabulary* vocabulary,
                       cq_random* random)
{
  for (int pair = first; pair < stop; pair += 2) {
    const int index = CQ_MIN(pair + (!pair || cq_random_below(random, 3)), stop - 1);
    const cq_chart_bar* bar = &sheet->bars[index].chart;
    const cq_chart_chord last = bar->chords[bar->chord_count - 1];
    const cq_ticks end = bar->start + bar->length;
    const cq_chord other =
        cq_substitute_chord(vocabulary, last.chord, cq_sheet_chord(sheet, end).chord, random);
    const bool halves = !last.in_bar && (!index || other.quality == CQ_CHORD_7) &&
                        (!index || last.chord.quality != CQ_CHORD_7);
    cq_sheet_write(sheet, bar->start + (halves ? cq_half_bar_line(bar->metre) : last.in_bar), end,
                   other);
  }
}

// Where a song goes its own way, it has substitutes for the old chords.
static void move_on(cq_sheet* sheet, cq_vocabulary vocabulary, cq_random* random)
{
  int first = 0;
  int stop = sheet->count;
  while (first < stop && !sheet->bars[first].moves_on) {
    ++first;
  }
  while (stop > first && !sheet->bars[stop - 1].moves_on) {
    --stop;
  }
  vocabulary.adventure = 0.5F;
  substitute(sheet, first, stop, &vocabulary, random);
}

static cq_chord form_chord(const cq_place* place, int32_t number, int32_t in_bar)
{
  const int32_t source = cq_place_source(place, number);
  return source < 0 ? (cq_chord){0}
                    : cq_chord_moved(
                          cq_chart_bar_chord(cq_chart_bar_at(&place->piece.chart, source), in_bar),
                          place->sequel.shift);
}

// Whether our own bars from one number up to another left the form.
static bool departed(const cq_frame* frame, const cq_place* place, int32_t from, int32_t until)
{
  const cq_ticks bar = cq_metre_bar(frame->request->metre);
  const cq_ticks bar_line = frame->entry - frame->in_bar;
  int notes = 0;
  int away = 0;
  for (const cq_heard* heard = frame->notes + frame->played; heard < frame->notes + frame->count;
       ++heard) {
    const cq_ticks number = place->first + cq_floor_to(heard->note.onset - bar_line, bar) / bar;
    if (number >= from && number < until && heard->in_chord >= 0 && cq_is_chord(heard->chord)) {
      ++notes;
      away += heard->chord.root != form_chord(place, (int32_t)number, heard->note.in_bar).root;
    }
  }
  return 4 * away > notes;
}

// A new section lasts some whole cycles, so that the form comes back at its own first bar. It
// alternates with the piece's own chords, and is the same each time.
static void write_new_section(cq_sheet* sheet, const cq_frame* frame, const cq_place* place,
                              const cq_vocabulary* vocabulary)
{
  const int32_t round = place->cycle.bars;
  const bool fits = round && round <= CQ_MOST_RECALLED_BARS;
  const int count =
      fits ? (int)CQ_MIN(cq_ceil_to(SECTION_BARS, round), CQ_MOST_RECALLED_BARS) : SECTION_BARS;
  const int32_t origin = place->end + place->rested;
  const int32_t since = CQ_MAX(place->first - origin, 0);
  int32_t start = origin + since / count * count;
  start += departed(frame, place, start - count, start) ? count : 0;
  const cq_ticks whole = frame->end + frame->request->left - (frame->entry - frame->in_bar);
  // An answer has only its own bars to go away and lead back in.
  const int bars = frame->request->purpose == CQ_PURPOSE_ANSWER && !since
                       ? (int)CQ_CLAMP(whole / sheet->bars->chart.length, 1, count)
                       : count;

  const cq_recall_request cue = {.layers = frame->request->layers,
                                 .chart = &place->piece.chart,
                                 .end = place->end,
                                 .key = frame->key,
                                 .metre = frame->request->metre,
                                 .bars = bars,
                                 .new_section = true,
                                 .leads_to = form_chord(place, start + bars, 0),
                                 .seed =
                                     cq_mix(frame->request->lasting_seed, (uint64_t)place->end)};
  cq_recalled section;
  if (!cq_recall_bars(&cue, &section)) {
    cq_chord invented[CQ_MOST_RECALLED_BARS];
    cq_invent_progression(vocabulary, true, cue.leads_to, &(cq_random){cue.seed}, invented, bars);
    for (int i = 0; i < bars; ++i) {
      section.bars[i].bar = cq_chart_bar_of(0, cue.metre, cue.key);
      section.bars[i].bar.chords->chord = invented[i];
    }
  }
  const int32_t after = place->first + sheet->count - start;
  sheet->next = after >= 0 && after < bars ? section.bars[after].bar.chords->chord : sheet->next;
  for (int i = CQ_MAX(start - place->first, 0); i < sheet->count && place->first + i - start < bars;
       ++i) {
    cq_sheet_copy_chords(&sheet->bars[i], &section.bars[place->first + i - start].bar, 0);
    sheet->bars[i].tune = CQ_TUNE_NEW;
    sheet->bars[i].intensity = 0.5F;
  }
}

// The piece's own tonic chord, with its colours, if it has had one.
static cq_chord find_tonic(const cq_place* place, const cq_vocabulary* vocabulary)
{
  const cq_chart* chart = &place->piece.chart;
  const cq_chord plain = cq_diatonic_chord(&(cq_vocabulary){.key = vocabulary->key}, 0);
  for (int32_t number = place->end - 1; number >= cq_chart_first(chart); --number) {
    const cq_chord chord = cq_chart_bar_at(chart, number)->chords->chord;
    if (chord.root == plain.root && chord.bass == plain.root &&
        (cq_chord_classes(chord) & plain.tones) == plain.tones) {
      return chord;
    }
  }
  return plain;
}

static void write_cadence(cq_sheet* sheet, const cq_frame* frame, const cq_place* place,
                          const cq_vocabulary* vocabulary)
{
  const cq_chord tonic = find_tonic(place, vocabulary);
  const cq_chart_bar* bar = &sheet->bars[cq_sheet_find(sheet, sheet->stop - 1)].chart;
  const cq_chart_chord before = cq_sheet_chord(sheet, sheet->stop - 1);
  const int32_t half = cq_half_bar_line(bar->metre);
  const cq_ticks from =
      bar->start + CQ_MAX(before.in_bar, bar->start + half < sheet->stop ? half : 0);
  if (cq_pitch_class(before.chord.root - tonic.root) != 7) {
    const cq_ticks beat = cq_metre_beat(bar->metre);
    cq_sheet_write(sheet, from > frame->entry ? from : sheet->stop - beat, sheet->stop,
                   cq_dominant_of(vocabulary, tonic));
  }
  cq_sheet_write(sheet, sheet->stop, INT64_MAX / 2, tonic);
}

// Under a fixed key, a chord with notes outside it gives way to the key's own on the nearest root.
// If most have, the piece is in another key, and each chord keeps its degree instead.
static void fit_to_key(cq_sheet* sheet, const cq_vocabulary* vocabulary, cq_key heard)
{
  const unsigned outside = ~(unsigned)vocabulary->key.scale;
  int strangers = 0;
  for (int i = 0; i < sheet->count; ++i) {
    strangers += (cq_chord_tones(sheet->bars[i].chart.chords->chord) & outside) != 0;
  }
  const bool transposes = 2 * strangers > sheet->count && heard.scale;
  for (cq_sheet_bar* bar = sheet->bars; bar < sheet->bars + sheet->count; ++bar) {
    bar->chart.key = vocabulary->key;
    for (int i = 0; i < bar->chart.chord_count; ++i) {
      cq_chord* chord = &bar->chart.chords[i].chord;
      if (cq_is_chord(*chord) && (transposes || cq_chord_tones(*chord) & outside)) {
        *chord = cq_diatonic_chord(
            vocabulary, cq_key_step(transposes ? heard : vocabulary->key, chord->root + 12));
      }
    }
  }
}

static void take_given_chords(cq_sheet* sheet, const cq_frame* frame)
{
  const cq_request* request = frame->request;
  cq_chord last = {0};
  for (size_t i = 0; i < request->others_count; ++i) {
    const cq_heard* heard = &request->others[i];
    if (cq_is_chord(heard->chord) && !cq_chord_equals(heard->chord, last)) {
      cq_sheet_write(sheet, heard->note.onset - heard->in_chord, INT64_MAX / 2, heard->chord);
      last = heard->chord;
    }
  }
  if (cq_is_chord(request->steering.chord)) {
    const cq_ticks from =
        frame->original && frame->from > frame->entry ? frame->from : INT64_MIN / 2;
    cq_sheet_write(sheet, from, INT64_MAX / 2, request->steering.chord);
  }
  for (size_t i = 0; i < request->chord_count; ++i) {
    const cq_chord_span* span = &request->chords[i];
    cq_sheet_write(sheet, span->start, span->end, span->chord);
  }
}

// Whether a bar's chords share most of their notes with those that its model had.
static bool suits_its_tune(const cq_sheet_bar* bar)
{
  size_t strange = 0;
  for (const cq_heard* heard = bar->motif.notes; heard < bar->motif.notes + bar->motif.count;
       ++heard) {
    const cq_chord chord = cq_chart_bar_chord(&bar->chart, heard->note.in_bar);
    strange += cq_is_chord(heard->chord) && cq_is_chord(chord) &&
               __builtin_popcount(cq_chord_tones(chord) & cq_chord_tones(heard->chord)) < 2;
  }
  return 3 * strange <= bar->motif.count;
}

void cq_choose_chords(cq_sheet* sheet, const cq_frame* frame, const cq_place* place)
{
  const cq_steering* steering = &frame->request->steering;
  const cq_vocabulary vocabulary = cq_vocabulary_of(&place->piece.chart, place->end, frame->key);
  cq_random random = {cq_mix(frame->seed, CQ_CHORDS_STREAM)};
  const bool departs = !sheet->finished && (frame->tune || frame->figures);
  sheet->harmonised = sheet->harmonised || (departs && steering->changes != CQ_CHANGES_FOLLOW);
  if (!sheet->harmonised) {
    cq_sheet_write(sheet, INT64_MIN / 2, INT64_MAX / 2, (cq_chord){0});
  } else if (!sheet->finished) {
    fill_gaps(sheet, &vocabulary, &random);
  }
  if (steering->key.scale) {
    fit_to_key(sheet, &vocabulary, cq_frame_latest(frame)->key);
  }
  if (departs && steering->changes == CQ_CHANGES_VARY) {
    substitute(sheet, 0, sheet->count, &vocabulary, &random);
  } else if (departs && steering->changes == CQ_CHANGES_FOLLOW && sheet->harmonised) {
    move_on(sheet, vocabulary, &random);
  } else if (departs && steering->changes == CQ_CHANGES_NEW_SECTION) {
    write_new_section(sheet, frame, place, &vocabulary);
  }
  if (sheet->harmonised && sheet->stop < frame->end) {
    write_cadence(sheet, frame, place, &vocabulary);
  }

  take_given_chords(sheet, frame);
  for (cq_sheet_bar* bar = sheet->bars; bar < sheet->bars + sheet->count; ++bar) {
    if (bar->tune == CQ_TUNE_KEPT && !suits_its_tune(bar)) {
      bar->tune = CQ_TUNE_REPITCHED;
    }
  }
}
