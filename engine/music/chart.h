// The chart of a piece: its bars, each with its metre, key and chords, as a band would read them.
//
// It is written from heard notes alone, so a journal's percepts give it back. It is flat and of a
// fixed size: copy it by assignment. All zeros is an empty chart.

#ifndef CQ_MUSIC_CHART_H
#define CQ_MUSIC_CHART_H

#include "consequent/music.h"

enum {
  CQ_CHART_BARS = 256, // The latest so many are kept
  CQ_BAR_CHORDS = 6,   // Further changes in one bar are left out
  CQ_BAR_SLICES = 16,  // Equal parts of a bar, whatever its metre
};

typedef struct {
  cq_chord chord;
  int32_t in_bar; // Where it starts. It lasts until the next one, or the bar's end
} cq_chart_chord;

typedef struct {
  cq_ticks start;
  int32_t length; // Less than the metre's if the next bar line came early
  cq_metre metre;
  cq_key key;                           // At its last note
  cq_chart_chord chords[CQ_BAR_CHORDS]; // The first starts at 0, and may be no chord
  uint8_t chord_count;                  // At least 1
  uint16_t notes;                       // Struck in it, drums too
  uint16_t struck[CQ_BAR_SLICES];       // The pitch classes struck in each slice
  uint8_t top[CQ_BAR_SLICES];           // The highest pitch struck in each slice, or 0
} cq_chart_bar;

// Bars are numbered from 0, which holds the first note. The last one may still be filling.
typedef struct {
  cq_chart_bar bars[CQ_CHART_BARS];
  int32_t count;        // Of all bars so far, kept or not
  cq_ticks sounds_till; // When the pitched notes so far have all ended
  cq_chord anticipated; // The next bar's first chord, if a note has come ahead of it
} cq_chart;

// Writes a note into its bar, after adding any empty bars before it. Notes come by onset. A chord
// lasts until the next, but a bar in which nothing sounds has none.
void cq_chart_hear(cq_chart* chart, const cq_heard* heard);

// With no note to come: adds the bars through which the last ones sound on.
void cq_chart_ring_out(cq_chart* chart);

// The number of the oldest bar that is kept.
static inline int32_t cq_chart_first(const cq_chart* chart)
{
  return chart->count > CQ_CHART_BARS ? chart->count - CQ_CHART_BARS : 0;
}

// For a number from `cq_chart_first` to `count` - 1.
static inline const cq_chart_bar* cq_chart_bar_at(const cq_chart* chart, int32_t number)
{
  return &chart->bars[number % CQ_CHART_BARS];
}

// The number of the last kept bar that starts at or before a time, or -1.
int32_t cq_chart_find(const cq_chart* chart, cq_ticks time);

// The entry of a bar's `chords` that is in force at a place in it.
const cq_chart_chord* cq_chart_bar_change(const cq_chart_bar* bar, int32_t in_bar);

static inline cq_chord cq_chart_bar_chord(const cq_chart_bar* bar, int32_t in_bar)
{
  return cq_chart_bar_change(bar, in_bar)->chord;
}

// Where that chord gives way to the next one, or else the bar's length.
int32_t cq_chart_bar_chord_end(const cq_chart_bar* bar, int32_t in_bar);

// A bar with no chord and no notes.
cq_chart_bar cq_chart_bar_of(cq_ticks start, cq_metre metre, cq_key key);

// Transposed by any number of semitones.
cq_chart_bar cq_chart_bar_moved(cq_chart_bar bar, int shift);

#endif
