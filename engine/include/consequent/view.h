// What a window shows of the partner. Looking never changes what the partner learns or plays.
//
// A view is flat, and travels as bytes, of which only the parts that have changed are written.
// Its times are on the notes' timeline, which `grid` ties to the clock.

#ifndef CQ_VIEW_H
#define CQ_VIEW_H

#include "consequent/analysis.h"
#include "consequent/motifs.h"
#include "consequent/partner.h"

typedef enum {
  CQ_ACTIVITY_WAITING,
  CQ_ACTIVITY_LISTENING,
  CQ_ACTIVITY_READY, // A phrase is cued, and has yet to begin
  CQ_ACTIVITY_PLAYING,
  CQ_ACTIVITY_BYPASSED,
} cq_activity;

enum {
  CQ_MOST_SHOWN_HEARD = 512,
  CQ_MOST_SHOWN_NOTES = 1024, // Of one phrase
  CQ_MOST_SHOWN_ALTERNATIVES = 4,
  CQ_MOST_SHOWN_CHORDS = 192,
  CQ_MOST_SHOWN_TAKES = 24,
  CQ_LONGEST_SHOWN_MOTIF = 32,
  CQ_MOST_GLIMPSED_NOTES = 64,
  CQ_MOST_ECHOED_NOTES = 32,
};

typedef struct {
  uint64_t id; // Shared by a phrase's alternatives, and by its place among the answers
  cq_ticks start;
  cq_ticks end;
  bool judged; // Kept or rejected
  size_t count;
  cq_heard notes[CQ_MOST_SHOWN_NOTES];
} cq_shown_phrase;

typedef struct {
  cq_origin origin;
  size_t notes;
  int64_t bars;
  int64_t song_bar; // From 1, or 0 if the transport stood still
  size_t count;
  cq_heard glimpse[CQ_MOST_GLIMPSED_NOTES]; // Its first notes
} cq_shown_take;

// The passage of the player's that the offer follows most closely, note for note.
typedef struct {
  size_t count;                           // 0 if none is close
  uint32_t heard[CQ_MOST_ECHOED_NOTES];   // Places in the view's `heard`
  uint32_t offered[CQ_MOST_ECHOED_NOTES]; // And in its offer
} cq_echo;

// The *offer* is the phrase that it plays now, or has played last. A view starts zeroed, and is too
// large for the stack.
typedef struct {
  cq_activity activity;
  cq_key key;
  bool follows_player;
  bool holding; // The player still holds the notes that end last
  bool cued;    // The offer sounds, or is about to
  bool fresh;   // The offer is cued, or nothing has been played since it
  bool can_undo;
  cq_grid grid;
  cq_ticks song_origin; // Where the song would have begun, or CQ_NOWHERE unless it rolls

  // The last bars, the player's and ours. While the offer is fresh its notes are not among them.
  size_t heard_count;
  cq_heard heard[CQ_MOST_SHOWN_HEARD];
  cq_motif_mark marks[CQ_MOST_SHOWN_HEARD];
  cq_echo echo;

  // The chart under those notes, and under the offer while it is fresh. A chord is cut in two where
  // the offer begins.
  size_t chord_count;
  cq_sheet_chord chords[CQ_MOST_SHOWN_CHORDS];
  cq_ticks offer_bar_line; // Chosen chords that are not in the song count from here

  cq_shown_phrase offer; // The present phrase, with any harmony
  size_t chosen;
  size_t alternative_count;
  cq_shown_phrase alternatives[CQ_MOST_SHOWN_ALTERNATIVES];

  size_t answer_count;
  cq_shown_phrase answers[CQ_MOST_ANSWERS]; // Those that have sounded, the latest first

  size_t take_count;
  size_t skipped_takes;
  cq_shown_take takes[CQ_MOST_SHOWN_TAKES]; // The latest first, after those skipped
  size_t set_aside[CQ_SLOT_COUNT];          // Notes that presets and Make style have replaced

  cq_chosen_chords chosen_chords;
  cq_gesture gesture;
  cq_placed_notes sketch;
} cq_view;

// Changes whenever the view may have, and is cheap. `now` is that of the latest event of any type.
uint64_t cq_view_stamp(cq_partner* partner, cq_moment now);

void cq_view_update(cq_view* view, cq_partner* partner, cq_moment now, size_t skipped_takes);

static inline size_t cq_view_shown_takes(const cq_view* view)
{
  const size_t left = view->take_count - view->skipped_takes;
  return left < CQ_MOST_SHOWN_TAKES ? left : CQ_MOST_SHOWN_TAKES;
}

enum {
  CQ_VIEW_PARTS = 5 + CQ_MOST_SHOWN_ALTERNATIVES + CQ_MOST_ANSWERS + CQ_MOST_SHOWN_TAKES
};

// What a reader has been sent. All zeros is nothing.
typedef struct {
  uint64_t sums[CQ_VIEW_PARTS];
} cq_view_digest;

// Appends the parts that differ from `sent`, which then has them. Clamps what is out of bounds.
void cq_view_write(cq_view* view, cq_view_digest* sent, cq_bytes* bytes);

// Takes those parts in. Whatever the bytes, every count, time and metre is then safe to use, and
// only the echo's places still need checking. Keys, chords and tags of single notes do not travel.
bool cq_view_read(cq_view* view, const void* data, size_t size);

#endif
