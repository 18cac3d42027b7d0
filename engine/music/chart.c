#include "music/chart.h"

#include "consequent/base.h"

static cq_chart_bar* last_bar(cq_chart* chart)
{
  return &chart->bars[(chart->count - 1) % CQ_CHART_BARS];
}

static cq_chord last_chord(const cq_chart_bar* bar)
{
  return bar->chords[bar->chord_count - 1].chord;
}

// A new bar keeps the key, and the chord too if that still sounds.
static void add_bar(cq_chart* chart, cq_ticks start, cq_metre metre)
{
  cq_chart_bar bar = cq_chart_bar_of(start, metre, (cq_key){0});
  if (chart->count > 0) {
    cq_chart_bar* last = last_bar(chart);
    last->length = (int32_t)CQ_MIN(last->length, start - last->start);
    bar.key = last->key;
    if (cq_is_chord(chart->anticipated)) {
      bar.chords[0].chord = chart->anticipated;
    } else if (chart->sounds_till > start + cq_metre_beat(metre) / 2) {
      bar.chords[0].chord = last_chord(last);
    }
  }
  chart->anticipated = (cq_chord){0};
  ++chart->count;
  *last_bar(chart) = bar;
}

// Adds bars until the last one is the note's.
static void reach(cq_chart* chart, const cq_note* note)
{
  const cq_ticks start = note->onset - note->in_bar;
  if (chart->count == 0) {
    add_bar(chart, start, note->metre);
    return;
  }
  // A bar line that the beat tracker has moved by a little is still the same one.
  const cq_metre metre = last_bar(chart)->metre;
  const int32_t length = cq_metre_bar(metre);
  const int32_t slack = cq_metre_beat(metre) / 2;
  if (start <= last_bar(chart)->start + slack) {
    return;
  }
  // Of a very long silence, only as many bars are written as are kept.
  const cq_ticks empty_bars = (start - slack - 1 - last_bar(chart)->start) / length;
  const cq_ticks last_empty = last_bar(chart)->start + empty_bars * length;
  for (cq_ticks left = CQ_MIN(empty_bars, CQ_CHART_BARS); left-- > 0;) {
    add_bar(chart, last_empty - left * length, metre);
  }
  add_bar(chart, start, note->metre);
}

static void write_chord(cq_chart_bar* bar, cq_chord chord, int32_t in_bar)
{
  cq_chart_chord* last = &bar->chords[bar->chord_count - 1];
  if (in_bar == last->in_bar) {
    last->chord = chord;
  } else if (in_bar > last->in_bar && bar->chord_count < CQ_BAR_CHORDS &&
             !cq_chord_equals(chord, last->chord)) {
    bar->chords[bar->chord_count++] = (cq_chart_chord){chord, in_bar};
  }
}

void cq_chart_hear(cq_chart* chart, const cq_heard* heard)
{
  const cq_note* note = &heard->note;
  reach(chart, note);
  cq_chart_bar* bar = last_bar(chart);
  bar->notes = (uint16_t)CQ_MIN(bar->notes + 1, UINT16_MAX);
  const int32_t length = cq_metre_bar(note->metre);
  const int32_t slice = CQ_CLAMP(note->in_bar, 0, length - 1) * CQ_BAR_SLICES / length;
  bar->struck[slice] |= (uint16_t)(1U << (note->pitch % 12U));
  if (cq_note_is_drum(note)) {
    bar->key = bar->key.scale ? bar->key : heard->key;
    return;
  }
  // A rest at the start of a bar does not end the chord before it.
  if (chart->count > 1 && bar->chord_count == 1 && !cq_is_chord(last_chord(bar))) {
    bar->chords[0].chord = last_chord(cq_chart_bar_at(chart, chart->count - 2));
  }
  bar->key = heard->key;
  bar->top[slice] = CQ_MAX(bar->top[slice], note->pitch);
  chart->sounds_till = CQ_MAX(chart->sounds_till, cq_note_sound_end(note));
  const int32_t chord_start = note->in_bar - heard->in_chord;
  if (chord_start >= length) {
    chart->anticipated = heard->chord;
  } else if (cq_is_chord(heard->chord)) {
    write_chord(bar, heard->chord, CQ_MAX(chord_start, 0));
  }
}

void cq_chart_ring_out(cq_chart* chart)
{
  for (int added = 0; chart->count > 0 && added < CQ_CHART_BARS; ++added) {
    const cq_chart_bar* last = last_bar(chart);
    const cq_ticks end = last->start + last->length;
    if (chart->sounds_till <= end + cq_metre_beat(last->metre) / 2) {
      break;
    }
    add_bar(chart, end, last->metre);
  }
}

int32_t cq_chart_find(const cq_chart* chart, cq_ticks time)
{
  int32_t number = chart->count - 1;
  while (number >= cq_chart_first(chart) && cq_chart_bar_at(chart, number)->start > time) {
    --number;
  }
  return number >= cq_chart_first(chart) ? number : -1;
}

const cq_chart_chord* cq_chart_bar_change(const cq_chart_bar* bar, int32_t in_bar)
{
  const cq_chart_chord* change = &bar->chords[bar->chord_count - 1];
  while (change > bar->chords && change->in_bar > in_bar) {
    --change;
  }
  return change;
}

int32_t cq_chart_bar_chord_end(const cq_chart_bar* bar, int32_t in_bar)
{
  const cq_chart_chord* next = cq_chart_bar_change(bar, in_bar) + 1;
  return next < bar->chords + bar->chord_count ? next->in_bar : bar->length;
}

cq_chart_bar cq_chart_bar_of(cq_ticks start, cq_metre metre, cq_key key)
{
  return (cq_chart_bar){
      .start = start, .length = cq_metre_bar(metre), .metre = metre, .key = key, .chord_count = 1};
}

cq_chart_bar cq_chart_bar_moved(cq_chart_bar bar, int shift)
{
  bar.key = cq_key_moved(bar.key, shift);
  for (int i = 0; i < bar.chord_count; ++i) {
    bar.chords[i].chord = cq_chord_moved(bar.chords[i].chord, shift);
  }
  for (int slice = 0; slice < CQ_BAR_SLICES; ++slice) {
    bar.struck[slice] = (uint16_t)cq_classes_above(bar.struck[slice], -shift);
    if (bar.top[slice]) {
      bar.top[slice] = (uint8_t)cq_octave_within(bar.top[slice] + shift, 0, CQ_PITCHES - 1);
    }
  }
  return bar;
}
