// The present piece in working memory: its chart, and what was played in each of its bars.
//
// It points into the notes that it was given, so those must stay as they are.
#ifndef CQ_MEMORY_WORKING_PIECE_H
#define CQ_MEMORY_WORKING_PIECE_H

#include "music/figure.h"

typedef enum {
  CQ_LAYER_TUNE,   // With its octaves, and the chords that are struck under it as one voice
  CQ_LAYER_FIGURE, // The bass and the accompaniment
  CQ_LAYER_DRUMS,
  CQ_TEXTURE_LAYERS // Keyswitches are in none
} cq_texture_layer;

// One layer's notes in half a bar, reduced to what is needed to compare many quickly.
typedef struct {
  uint64_t rhythm; // A bit for each 48th of the bar in which something is struck
  uint64_t notes;  // A bit for each note, by a hash of its place and pitch
  uint16_t count;
  uint8_t lowest;
  uint8_t highest;
} cq_half_bar;

typedef struct {
  const cq_heard* notes; // All that was struck in it
  size_t count;
  bool played; // Some of that is not our own
  cq_half_bar halves[CQ_TEXTURE_LAYERS][2];
} cq_piece_bar;

typedef struct {
  cq_chart chart;
  cq_piece_bar bars[CQ_CHART_BARS];
} cq_piece;

void cq_piece_clear(cq_piece* piece);

// Adds notes, sorted by onset. If they begin in the piece's last bar, they replace that bar's
// notes.
void cq_piece_add(cq_piece* piece, const cq_heard* notes, size_t count);

// Whether the piece keeps a bar of this number.
static inline bool cq_piece_has(const cq_piece* piece, int32_t number)
{
  return number >= cq_chart_first(&piece->chart) && number < piece->chart.count;
}

static inline const cq_piece_bar* cq_piece_bar_at(const cq_piece* piece, int32_t number)
{
  return &piece->bars[number % CQ_CHART_BARS];
}

// The number that the bar on a bar line has, or would have if the piece went on in its metre.
int32_t cq_piece_number(const cq_piece* piece, cq_ticks bar_line, cq_metre metre);

// Evens out roles, since perception may waver from note to note. Where no notes overlap for a bar
// or more, the line becomes all tune or all accompaniment. In a bar of plain chords, every top note
// becomes tune if any note was.
void cq_settle_roles(cq_heard* notes, size_t count);

// Sums up some notes of one bar.
cq_piece_bar cq_bar_of_notes(const cq_heard* notes, size_t count);

// The layer of one of a list of notes, which are by onset and then pitch.
cq_texture_layer cq_layer_of(const cq_heard* notes, size_t count, size_t index);

// Where the second half of a bar begins: on its middle beat, or the one after.
static inline int32_t cq_half_bar_line(cq_metre metre)
{
  return (int32_t)cq_ceil_to(cq_metre_bar(metre) / 2, cq_metre_beat(metre));
}

static inline int cq_layer_count(const cq_piece_bar* bar, cq_texture_layer layer)
{
  return bar->halves[layer][0].count + bar->halves[layer][1].count;
}

// From 0 to 1: the share of two sets of bits that they have in common. Empty sets are alike.
static inline float cq_bits_likeness(uint64_t one, uint64_t other)
{
  const int all = __builtin_popcountll(one) + __builtin_popcountll(other);
  return all ? 2.0F * (float)__builtin_popcountll(one & other) / (float)all : 1.0F;
}

// Whether everything under the tune is struck with it, as in a hymn.
static inline bool cq_is_homophonic(const cq_piece_bar* bar)
{
  const cq_half_bar* tune = bar->halves[CQ_LAYER_TUNE];
  const cq_half_bar* figure = bar->halves[CQ_LAYER_FIGURE];
  return cq_bits_likeness(tune[0].rhythm | tune[1].rhythm, figure[0].rhythm | figure[1].rhythm) >
         0.7F;
}

// Of the player's latest bars before `end` that have this layer, the share that another bar has
// note for note. With too few to tell, it is near a half.
float cq_piece_repetition(const cq_piece* piece, int32_t end, cq_texture_layer layer);

#endif
