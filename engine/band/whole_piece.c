#include "band/band_bar.h"
#include "band/plain_figures.h"
#include "consequent/analysis.h"
#include "counterpoint/melody.h"

// After so many bars with no note, the band rests too.
enum {
  LONGEST_REST = 4
};

typedef struct {
  const cq_band_settings* settings;
  const cq_progression* typed;
  const cq_heard* heard;
  size_t count;
  cq_lead_sheet sheet;
  size_t chord;    // The sheet's, at the bar being written
  int32_t pickups; // Bars before the first whole one
  size_t capacity; // Of the parts
  bool swings;
  cq_heard written[CQ_MOST_BAND_NOTES];
} arranging;

static void add_chord(cq_chart_bar* bar, cq_chord chord, int32_t in_bar)
{
  if (in_bar <= 0) {
    bar->chords[0].chord = chord;
  } else if (in_bar < bar->length && bar->chord_count < CQ_BAR_CHORDS) {
    bar->chords[bar->chord_count++] = (cq_chart_chord){chord, in_bar};
  }
}

static void take_typed_chords(const arranging* work, cq_band_bar* wanted)
{
  const cq_progression* typed = work->typed;
  const int32_t number = wanted->number - work->pickups;
  wanted->bar.chord_count = 1;
  for (const cq_typed_chord* chord = typed->chords; chord < typed->chords + typed->count; ++chord) {
    if (chord->bar == number % typed->bars) {
      add_chord(&wanted->bar, chord->chord, chord->in_bar);
    }
    if (chord->bar == (number + 1) % typed->bars && chord->in_bar == 0) {
      wanted->next = chord->chord;
    }
  }
}

// The band plays through a rest, so where the sheet has no chord the last one goes on.
static void take_heard_chords(arranging* work, cq_band_bar* wanted, cq_chord before)
{
  const cq_sheet_chord* chords = work->sheet.chords;
  cq_chart_bar* bar = &wanted->bar;
  while (work->chord + 1 < work->sheet.count && chords[work->chord + 1].start <= bar->start) {
    ++work->chord;
  }
  bar->chords[0].chord = before;
  for (size_t i = work->chord; i < work->sheet.count && chords[i].start <= bar->start + bar->length;
       ++i) {
    const cq_ticks in_bar = CQ_MAX(chords[i].start - bar->start, -1);
    const bool opens = i && chords[i].section.number != chords[i - 1].section.number;
    wanted->opens_section |= opens && in_bar == 0;
    wanted->ends_section |= opens && in_bar == bar->length;
    if (cq_is_chord(chords[i].chord)) {
      add_chord(bar, chords[i].chord, !cq_is_chord(bar->chords[0].chord) ? 0 : (int32_t)in_bar);
      wanted->next = chords[i].chord;
    }
  }
}

static cq_status write_bar(arranging* work, const cq_band_bar* wanted, size_t heard,
                           cq_parts* parts)
{
  // A file can be read ahead, so the feel includes this bar, and at the start the first four.
  const cq_ticks ahead = (cq_ticks)wanted->bar.length * CQ_MAX(4 - wanted->number, 1);
  while (heard < work->count && work->heard[heard].note.onset < wanted->bar.start + ahead) {
    ++heard;
  }
  const cq_feel feel = cq_feel_at(work->heard, heard, wanted->bar.start + ahead, wanted->bar.metre);
  work->swings |= cq_swings(feel.swing);
  const size_t count = cq_band_write_bar(work->settings, &feel, wanted, work->written);
  cq_part_note* notes =
      cq_grow(parts->notes, &work->capacity, parts->count + count + 1, sizeof(cq_part_note));
  if (!notes) {
    return CQ_NO_MEMORY;
  }
  parts->notes = notes;
  for (const cq_heard* made = work->written; made < work->written + count; ++made) {
    size_t place = parts->count++;
    for (; place && notes[place - 1].note.onset > made->note.onset; --place) {
      notes[place] = notes[place - 1];
    }
    notes[place] = (cq_part_note){made->note, (uint8_t)(made->voice - CQ_BAND_FIRST)};
  }
  return CQ_OK;
}

static cq_ticks bar_line(const cq_heard* heard)
{
  return heard->note.onset - heard->note.in_bar;
}

static cq_status arrange(arranging* work, cq_parts* parts)
{
  const cq_heard* heard = work->heard;
  const cq_note* last = &heard[work->count - 1].note;
  work->pickups = cq_is_pickup(&heard->note) && bar_line(heard) < last->onset - last->in_bar;
  cq_chord before = {0};
  cq_status status = CQ_OK;
  cq_ticks start = bar_line(heard);
  size_t next = 0; // The first note of a later bar
  for (int32_t number = 0; next < work->count && status == CQ_OK; ++number) {
    while (next < work->count && bar_line(&heard[next]) <= start) {
      ++next;
    }
    const cq_heard* latest = &heard[next - 1];
    const cq_metre metre = latest->note.metre;
    const cq_ticks room = next < work->count ? bar_line(&heard[next]) - start : CQ_NEVER;
    cq_band_bar wanted = {.bar = {.start = start,
                                  .length = (int32_t)CQ_MIN(cq_metre_bar(metre), room),
                                  .metre = metre,
                                  .key = latest->key,
                                  .chord_count = 1},
                          .number = number};
    take_heard_chords(work, &wanted, before);
    if (work->typed && number >= work->pickups) {
      take_typed_chords(work, &wanted);
    }
    before = wanted.bar.chords[wanted.bar.chord_count - 1].chord;
    // A piece that is still moving late in its last bar is played to the end of that.
    wanted.is_last =
        next == work->count && wanted.bar.chord_count == 1 && 2 * last->in_bar <= wanted.bar.length;
    if (number >= work->pickups) {
      status = write_bar(work, &wanted, next, parts);
    }
    const cq_ticks rested = (start - bar_line(latest)) / wanted.bar.length;
    number += rested < LONGEST_REST ? 0 : (int32_t)(room / wanted.bar.length) - 1;
    start += rested < LONGEST_REST ? wanted.bar.length : room;
  }
  return status;
}

cq_status cq_band_accompany(const cq_heard_piece* piece, const cq_band_settings* settings,
                            cq_parts* parts, bool* swings)
{
  *parts = (cq_parts){0};
  arranging work = {settings, piece->typed, piece->notes, .count = piece->count};
  cq_status status = cq_lead_sheet_write(piece->notes, piece->count, &work.sheet);
  status = status == CQ_OK ? arrange(&work, parts) : status;
  free(work.sheet.chords);
  *swings = work.swings;
  return status;
}
