// A score laid out for searching: its chords, its voices' melodies, and how many bits it takes to
// describe each move of a melody.

#ifndef CQ_MOTIFS_LAYOUT_H
#define CQ_MOTIFS_LAYOUT_H

#include "motifs/motif_list.h"
#include "motifs/music_graph.h"

#define CQ_NO_NOTE UINT32_MAX

typedef struct {
  cq_ticks onset;
  cq_range notes;
} cq_layout_chord;

typedef struct {
  uint32_t chord;
  uint32_t next;   // The top note of its voice's next chord
  uint32_t before; // The top note of its voice's last chord
} cq_layout_note;

enum {
  CQ_LAYOUT_LEAP = 12, // In steps: wider intervals are counted together
  CQ_LAYOUT_GAPS = 64, // Classes of the time between notes
};

typedef struct {
  const cq_written* notes;
  uint32_t count;
  bool performed; // Most notes are off the grid, which then says little of their rhythm
  uint32_t chord_count;
  cq_layout_chord* chords; // An empty one follows the last
  cq_layout_note* links;
  float interval_bits[2 * CQ_LAYOUT_LEAP + 1];
  float gap_bits[CQ_LAYOUT_GAPS];
  float place_bits; // To say where an occurrence is
  int64_t budget;   // The work that is left for tracing melodies, counted as in cq_trace
} cq_layout;

// False if memory runs out. It is to be freed either way.
bool cq_layout_build(cq_layout* layout, const cq_score* score);
void cq_layout_free(cq_layout* layout);

// How surprising it is, in this piece, for a melody to go from one note to another.
float cq_layout_bits(const cq_layout* layout, uint32_t from, uint32_t to);

// When a note is struck: as written, or in a performance as played.
static inline cq_ticks cq_layout_time(const cq_layout* layout, uint32_t note)
{
  return layout->notes[note].onset + (layout->performed ? layout->notes[note].deviation : 0);
}

// The chords written within `slack` of a time, looked for from a chord nearby.
cq_range cq_layout_chords_at(const cq_layout* layout, uint32_t near, cq_ticks onset,
                             cq_ticks slack);

// The silence before a note in its voice, which is endless before the first.
cq_ticks cq_layout_silence(const cq_layout* layout, uint32_t note);

#endif
