// The Cueing Model above the motif: bars, in progressions, in sections.
//
// As in MusiCog, a bar is known at three tiers of detail, and what is known of it cues the bar that
// followed. Here a cueing link leads to one place in one piece, so that a song is told from all the
// others that share its chords. From there a terminal link leads down to the bar's notes.

#ifndef CQ_MEMORY_CUEING_BARS_H
#define CQ_MEMORY_CUEING_BARS_H

#include "consequent/base.h"
#include "music/figure.h"
#include "perception/form/outline.h"

enum {
  CQ_MOST_BAR_NOTES = 96, // A remembered bar keeps its first so many
  CQ_CUE_BUCKETS = 4096,
};

// What a bar is known by. None depends on the key.
typedef enum {
  CQ_CUE_SCHEMA,     // The degree and triad of its last chord
  CQ_CUE_INVARIANCE, // Its triads and those of the bar before, counted from the last root
  CQ_CUE_IDENTITY,   // The rhythm and intervals of its top line
  CQ_CUE_SECTION,    // That it opens a section
  CQ_CUE_KINDS
} cq_cue_kind;

typedef struct {
  uint32_t hash; // 0 if the bar has no cue of this kind
  int anchor;    // The pitch class that it is counted from
} cq_bar_cue;

// `before` may be NULL. A bar does not show by itself that it opens a section, so that cue is the
// same for all.
cq_bar_cue cq_bar_cue_of(cq_cue_kind kind, const cq_bar_outline* before, const cq_bar_outline* bar);

// A cq_heard, packed small. Its key and chord are left out, since its bar has them.
typedef struct {
  uint16_t in_bar;
  int16_t deviation;
  uint16_t length;
  uint16_t sustain;
  uint16_t pedal_up;
  uint16_t pedal_down;
  uint8_t pitch;
  uint8_t velocity;
  uint8_t channel;
  uint8_t voice;
  uint8_t role;
  bool anticipates : 1; // It belongs to the next chord
  bool under_chord : 1;
} cq_kept_note;

cq_kept_note cq_kept_note_of(const cq_heard* heard);

typedef struct {
  cq_chart_bar bar;
  cq_chord next;
  float tempo;
  uint16_t weight;    // How many pieces it stands for. At 0 it is only a figure, and cues nothing
  uint8_t in_section; // Bars since its section opened
  uint8_t note_count;

  // Adding the bar fills in the rest.
  uint32_t piece;
  uint32_t first_note;
  cq_bar_outline outline; // Read it through cq_bars_outline, since bars move as more are added
  struct {
    uint32_t hash;
    uint32_t earlier; // The number plus 1 of the last bar before it in the same bucket, or 0
  } cues[CQ_CUE_KINDS];
} cq_kept_bar;

// How many bars with notes have been heard, and how many of them had each part.
typedef struct {
  uint32_t bars;
  uint32_t tune;
  uint32_t accompaniment;
  uint32_t drums;
} cq_scoring;

// Others may read the bars and their notes.
typedef struct cq_bars {
  cq_kept_bar* bars;
  size_t count;
  size_t capacity;
  cq_kept_note* notes;
  size_t note_count;
  size_t note_capacity;
  float weight;                                  // Of all the bars
  uint32_t latest[CQ_CUE_KINDS][CQ_CUE_BUCKETS]; // As `earlier`
  cq_scoring scoring;
  bool keeps_lines;

  // The piece that is being learnt.
  uint32_t piece;
  bool accompanied; // It has had something besides its tune
  cq_chart chart;
  uint32_t numbers[CQ_CHART_BARS]; // For each bar of the chart, its number here plus 1, or 0
  int32_t divided;                 // The chart's bars before this one have their sections
  cq_kept_bar open;
  cq_kept_note open_notes[CQ_MOST_BAR_NOTES];
} cq_bars;

// These six functions are the ones that every part of a model has (see model.h). Writing leaves out
// the notes of tunes. A bare line has no figure and only implies its chords, so a piece's bars are
// kept only from its first accompanied one on, unless `keeps_lines`.
cq_bars* cq_bars_new(bool keeps_lines);
void cq_bars_free(cq_bars* bars);
cq_status cq_bars_learn(cq_bars* bars, const cq_heard* heard);
cq_status cq_bars_end_piece(cq_bars* bars);
void cq_bars_write(const cq_bars* bars, cq_bytes* bytes);
cq_status cq_bars_read(cq_bars* bars, cq_reader* reader, size_t* bookmark);

// Adds a whole bar to a piece that is not being learnt note by note.
cq_status cq_bars_add(cq_bars* bars, const cq_kept_bar* bar, const cq_kept_note* notes);

// Follows the cueing links: writes the numbers of the latest bars that have a cue, and returns how
// many.
size_t cq_bars_find(const cq_bars* bars, cq_cue_kind kind, cq_bar_cue cue, uint32_t* numbers,
                    size_t most);

// Follows a terminal link: writes a bar's notes, moved up by `shift` semitones.
void cq_bars_notes(const cq_bars* bars, uint32_t number, int shift, cq_bar_notes* notes);

// Whether there is a bar so many after another in the same piece. `distance` may be below 0.
static inline bool cq_bars_reach(const cq_bars* bars, uint32_t number, int distance)
{
  const int64_t other = (int64_t)number + distance;
  return other >= 0 && other < (int64_t)bars->count &&
         bars->bars[other].piece == bars->bars[number].piece;
}

static inline cq_bar_outline cq_bars_outline(const cq_bars* bars, uint32_t number)
{
  cq_bar_outline outline = bars->bars[number].outline;
  outline.bar = &bars->bars[number].bar;
  return outline;
}

#endif
