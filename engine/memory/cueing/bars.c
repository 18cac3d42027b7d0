#include "memory/cueing/bars.h"

#include "perception/form/form.h"

#include <stdlib.h>
#include <string.h>

enum {
  LAST = CQ_OUTLINE_SAMPLES - 1,
  MOST_SILENT_BARS = 2, // In a row. A longer rest is kept as this long
  DIVIDED_AT_A_TIME = 96,
  UNSURE_BARS = 16, // The latest so many wait to be divided, since a section often shows only later
};

cq_bars* cq_bars_new(bool keeps_lines)
{
  cq_bars* bars = calloc(1, sizeof(cq_bars));
  if (bars) {
    bars->keeps_lines = keeps_lines;
  }
  return bars;
}

void cq_bars_free(cq_bars* bars)
{
  if (bars) {
    free(bars->bars);
    free(bars->notes);
    free(bars);
  }
}

static uint64_t mix_triad(uint64_t hash, const cq_bar_outline* bar, int sample, int anchor)
{
  return cq_mix(hash, cq_classes_above(bar->triads[sample], anchor));
}

static cq_bar_cue cue_of_top_line(const cq_chart_bar* bar)
{
  uint64_t hash = 0;
  int first = 0;
  int notes = 0;
  for (int slice = 0; slice < CQ_BAR_SLICES; ++slice) {
    if (bar->top[slice]) {
      first = notes++ ? first : bar->top[slice];
      hash = cq_mix(hash, (uint64_t)slice * 12 + (uint64_t)cq_pitch_class(bar->top[slice] - first));
    }
  }
  return (cq_bar_cue){notes > 1 ? (uint32_t)hash : 0, first % 12};
}

cq_bar_cue cq_bar_cue_of(cq_cue_kind kind, const cq_bar_outline* before, const cq_bar_outline* bar)
{
  if (kind == CQ_CUE_IDENTITY) {
    return cue_of_top_line(bar->bar);
  }
  const cq_key key = bar->bar->key;
  if (kind == CQ_CUE_SECTION) {
    return (cq_bar_cue){1, key.tonic};
  }
  if (!bar->triads[LAST] || (kind == CQ_CUE_INVARIANCE && !before)) {
    return (cq_bar_cue){0};
  }
  if (kind == CQ_CUE_SCHEMA) {
    return (cq_bar_cue){(uint32_t)mix_triad(key.minor, bar, LAST, key.tonic), key.tonic};
  }
  const int root = bar->roots[LAST];
  uint64_t hash = 0;
  for (int sample = 0; sample < CQ_OUTLINE_SAMPLES; sample += 2) {
    hash = mix_triad(mix_triad(hash, before, sample, root), bar, sample, root);
  }
  return (cq_bar_cue){(uint32_t)hash, root};
}

static void link_bar(cq_bars* bars, uint32_t number, cq_cue_kind kind)
{
  cq_kept_bar* kept = &bars->bars[number];
  const bool follows = cq_bars_reach(bars, number, -1);
  const cq_bar_outline before = cq_bars_outline(bars, number - follows);
  const cq_bar_outline outline = cq_bars_outline(bars, number);
  const uint32_t hash = cq_bar_cue_of(kind, follows ? &before : NULL, &outline).hash;
  if (hash && kept->weight && !kept->cues[kind].hash) {
    uint32_t* latest = &bars->latest[kind][hash % CQ_CUE_BUCKETS];
    kept->cues[kind].hash = hash;
    kept->cues[kind].earlier = *latest;
    *latest = number + 1;
  }
}

static cq_status append(cq_bars* bars, const cq_kept_bar* bar, const cq_kept_note* notes)
{
  cq_kept_bar* all = cq_grow(bars->bars, &bars->capacity, bars->count + 1, sizeof(cq_kept_bar));
  bars->bars = all ? all : bars->bars;
  cq_kept_note* all_notes = cq_grow(bars->notes, &bars->note_capacity,
                                    bars->note_count + bar->note_count, sizeof(cq_kept_note));
  bars->notes = all_notes ? all_notes : bars->notes;
  if (!all || !all_notes) {
    return CQ_NO_MEMORY;
  }
  const uint32_t number = (uint32_t)bars->count++;
  cq_kept_bar* kept = &all[number];
  *kept = *bar;
  kept->piece = bars->piece;
  kept->first_note = (uint32_t)bars->note_count;
  kept->outline = cq_bar_outline_of(&kept->bar);
  memset(kept->cues, 0, sizeof(kept->cues));
  for (size_t i = 0; i < bar->note_count; ++i) {
    all_notes[bars->note_count++] = notes[i];
  }
  bars->weight += (float)bar->weight;
  for (cq_cue_kind kind = 0; kind < CQ_CUE_SECTION; ++kind) {
    link_bar(bars, number, kind);
  }
  return CQ_OK;
}

cq_status cq_bars_add(cq_bars* bars, const cq_kept_bar* bar, const cq_kept_note* notes)
{
  const cq_status status = append(bars, bar, notes);
  if (status == CQ_OK && !bar->in_section) {
    link_bar(bars, (uint32_t)bars->count - 1, CQ_CUE_SECTION);
  }
  return status;
}

// Divides the chart's bars before `end` into sections, and records the places of those before
// `settled`.
static void divide(cq_bars* bars, int32_t end, int32_t settled)
{
  cq_section sections[CQ_CHART_BARS];
  const int count = bars->accompanied ? cq_form_sections(&bars->chart, end, false, sections) : 0;
  for (const cq_section* section = sections; section < sections + count; ++section) {
    const int32_t stop = CQ_MIN(section->start + section->bars, settled);
    for (int32_t bar = CQ_MAX(section->start, bars->divided); bar < stop; ++bar) {
      const uint32_t number = bars->numbers[bar % CQ_CHART_BARS];
      if (!number) {
        continue;
      }
      bars->bars[number - 1].in_section = (uint8_t)(bar - section->start);
      if (bar == section->start && !bars->bars[number - 1].outline.silent) {
        link_bar(bars, number - 1, CQ_CUE_SECTION);
      }
    }
  }
  bars->divided = settled;
}

static void count_parts(cq_bars* bars)
{
  bool has[CQ_ROLES] = {0};
  for (size_t i = 0; i < bars->open.note_count; ++i) {
    has[bars->open_notes[i].role] = true;
  }
  const bool accompanied = has[CQ_ROLE_BASS] || has[CQ_ROLE_ACCOMPANIMENT];
  bars->scoring.bars += bars->open.note_count > 0;
  bars->scoring.tune += has[CQ_ROLE_MELODY];
  bars->scoring.accompaniment += accompanied;
  bars->scoring.drums += has[CQ_ROLE_DRUMS];
  bars->accompanied |= accompanied || has[CQ_ROLE_DRUMS] || bars->keeps_lines;
}

// Keeps the chart's bars from `first` to before `end`. Only the first has notes.
static cq_status close_bars(cq_bars* bars, int32_t first, int32_t end)
{
  const cq_chart* chart = &bars->chart;
  cq_kept_bar* open = &bars->open;
  cq_status status = CQ_OK;
  int silent = 0;
  for (int32_t bar = first; bar < end; ++bar, open->note_count = 0) {
    bars->numbers[bar % CQ_CHART_BARS] = 0;
    count_parts(bars);
    if (bar < cq_chart_first(chart) || !bars->accompanied) {
      continue;
    }
    open->bar = *cq_chart_bar_at(chart, bar);
    open->next =
        bar + 1 < chart->count ? cq_chart_bar_at(chart, bar + 1)->chords[0].chord : (cq_chord){0};
    open->weight = 1;
    open->in_section = (uint8_t)(bar % 4);
    silent += !open->bar.notes;
    if (silent <= MOST_SILENT_BARS && status == CQ_OK) {
      status = append(bars, open, bars->open_notes);
      bars->numbers[bar % CQ_CHART_BARS] = status == CQ_OK ? (uint32_t)bars->count : 0;
    }
  }
  return status;
}

cq_kept_note cq_kept_note_of(const cq_heard* heard)
{
  const cq_note* note = &heard->note;
  return (cq_kept_note){.in_bar = (uint16_t)note->in_bar,
                        .deviation = (int16_t)CQ_CLAMP(note->deviation, -CQ_QUARTER, CQ_QUARTER),
                        .length = (uint16_t)CQ_MIN(note->length, UINT16_MAX),
                        .sustain = note->sustain,
                        .pedal_up = note->nuance.pedal_up,
                        .pedal_down = note->nuance.pedal_down,
                        .pitch = note->pitch,
                        .velocity = note->velocity,
                        .channel = note->channel,
                        .voice = heard->voice,
                        .role = cq_note_is_drum(note) ? CQ_ROLE_DRUMS : heard->role,
                        .anticipates = heard->in_chord < 0,
                        .under_chord = heard->under_chord};
}

cq_status cq_bars_learn(cq_bars* bars, const cq_heard* heard)
{
  if (!cq_note_is_music(&heard->note) || heard->role == CQ_ROLE_SWITCH) {
    return CQ_OK;
  }
  const int32_t before = bars->chart.count;
  cq_chart_hear(&bars->chart, heard);
  const int32_t last = bars->chart.count - 1;
  const cq_status status = before ? close_bars(bars, before - 1, last) : CQ_OK;
  if (last - bars->divided >= DIVIDED_AT_A_TIME + UNSURE_BARS) {
    divide(bars, last, last - UNSURE_BARS);
  }
  // A bar line that has moved can put a note before those that the bar already has.
  cq_kept_bar* open = &bars->open;
  const int32_t earliest = open->note_count ? bars->open_notes[open->note_count - 1].in_bar : 0;
  if (open->note_count < CQ_MOST_BAR_NOTES && heard->note.in_bar >= earliest &&
      heard->note.in_bar <= UINT16_MAX) {
    bars->open_notes[open->note_count++] = cq_kept_note_of(heard);
  }
  open->tempo = heard->note.tempo;
  return status;
}

cq_status cq_bars_end_piece(cq_bars* bars)
{
  cq_chart* chart = &bars->chart;
  cq_status status = CQ_OK;
  if (chart->count) {
    status = close_bars(bars, chart->count - 1, chart->count);
    divide(bars, chart->count, chart->count);
    memset(chart, 0, sizeof(cq_chart));
  }
  bars->divided = 0;
  bars->accompanied = false;
  ++bars->piece;
  return status;
}

size_t cq_bars_find(const cq_bars* bars, cq_cue_kind kind, cq_bar_cue cue, uint32_t* numbers,
                    size_t most)
{
  size_t count = 0;
  uint32_t link = cue.hash ? bars->latest[kind][cue.hash % CQ_CUE_BUCKETS] : 0;
  // The bucket may be mostly another cue's, so the steps are bounded too.
  for (size_t steps = 8 * most; link && count < most && steps; --steps) {
    const cq_kept_bar* kept = &bars->bars[link - 1];
    if (kept->cues[kind].hash == cue.hash) {
      numbers[count++] = link - 1;
    }
    link = kept->cues[kind].earlier;
  }
  return count;
}

static void find_chord(const cq_chart_bar* bar, cq_chord next, bool anticipates, cq_heard* heard)
{
  const cq_chart_chord* change = cq_chart_bar_change(bar, heard->note.in_bar) + anticipates;
  const bool inside = change < bar->chords + bar->chord_count;
  heard->chord = inside ? change->chord : next;
  heard->in_chord = heard->note.in_bar - (inside ? change->in_bar : cq_metre_bar(bar->metre));
}

void cq_bars_notes(const cq_bars* bars, uint32_t number, int shift, cq_bar_notes* notes)
{
  const cq_kept_bar* kept = &bars->bars[number];
  const cq_chart_bar bar = cq_chart_bar_moved(kept->bar, shift);
  notes->count = kept->note_count;
  notes->next = cq_chord_moved(kept->next, shift);
  for (size_t i = 0; i < notes->count; ++i) {
    const cq_kept_note* note = &bars->notes[kept->first_note + i];
    const bool drum = note->role == CQ_ROLE_DRUMS;
    notes->notes[i] = (cq_heard){
        .note = {.onset = note->in_bar,
                 .deviation = note->deviation,
                 .length = note->length,
                 .in_bar = note->in_bar,
                 .tempo = kept->tempo,
                 .metre = bar.metre,
                 .channel = note->channel,
                 .pitch = drum ? note->pitch
                               : (uint8_t)cq_octave_within(note->pitch + shift, 0, CQ_PITCHES - 1),
                 .velocity = note->velocity,
                 .kind = drum ? CQ_NOTE_DRUM : CQ_NOTE_PITCHED,
                 .sustain = note->sustain,
                 .nuance = {.pedal_up = note->pedal_up, .pedal_down = note->pedal_down}},
        .key = bar.key,
        .role = note->role,
        .voice = note->voice,
        .under_chord = note->under_chord};
    if (!drum) {
      find_chord(&bar, notes->next, note->anticipates, &notes->notes[i]);
    }
  }
}
