// The cues that a phrase starts at a note. They describe the note, the phrase that would end before
// it, and its likeness to earlier phrases. Two later notes are described too, as its rivals.
//
// A note's gap is the time from the onset before it. Lengths are judged against the voice's own
// pace and touch.

#ifndef CQ_PERCEPTION_PHRASES_PHRASE_CUES_H
#define CQ_PERCEPTION_PHRASES_PHRASE_CUES_H

#include "consequent/music.h"

enum {
  CQ_PHRASE_CUES = 126,
  CQ_NOTE_CUES = 13,     // Those that are known of a note as soon as it is heard
  CQ_PHRASE_WINDOW = 12, // The most notes of a voice that are looked at
  CQ_PHRASES_KEPT = 6,
};

// Four gaps and four steps of the scale, a byte each, the nearest lowest. 0 stands for none.
typedef struct {
  uint32_t rhythm;
  uint32_t tune;
} cq_note_pattern;

// A note of a voice's melody.
typedef struct {
  cq_ticks onset;
  cq_note_pattern ending; // What leads to it
  int32_t gap;
  int32_t in_bar;
  cq_metre metre;
  uint32_t number; // In its voice
  uint8_t pitch;
  uint8_t last_degrees; // A bit for the scale degree of the note before it
  bool afresh;          // It begins its voice or follows a pause, and so surely starts a phrase
  bool free_time;       // Its voice is not keeping to the grid
  float cues[CQ_NOTE_CUES];
} cq_phrase_note;

// What a voice's next note is judged against.
typedef struct {
  cq_phrase_note last;
  cq_ticks first_onset; // Since the last pause
  int32_t length;       // Of the last note
  float pace;           // The usual gap
  float touch;          // The usual share of a gap that sounds
  float off_grid;       // The usual share of notes that miss the grid
} cq_phrase_line;

// A voice's settled phrases.
typedef struct {
  cq_phrase_note start; // Of the open phrase
  cq_phrase_note last;
  int32_t longest_gap; // Inside the open phrase
  cq_ticks lengths[2]; // Of the last phrases, the latest first, or 0
  uint32_t notes;      // In the last phrase
  uint32_t count;
  struct {
    cq_note_pattern ending; // Of the phrase before
    cq_note_pattern opening;
    uint8_t pitch;
  } starts[CQ_PHRASES_KEPT];
} cq_phrase_history;

// A voice's unsettled notes, from the one in question on.
typedef struct {
  const cq_phrase_note* notes[CQ_PHRASE_WINDOW];
  int count;
  bool ended; // No more will come
} cq_phrase_window;

// Adds a note that is not under a chord to its voice's line, as `line->last`.
void cq_phrase_line_hear(cq_phrase_line* line, const cq_heard* heard);

void cq_phrase_cues(const cq_phrase_history* history, const cq_phrase_window* window,
                    float cues[CQ_PHRASE_CUES]);

// Adds the window's first note, once it is known whether it starts a phrase.
void cq_phrase_history_add(cq_phrase_history* history, const cq_phrase_window* window, bool starts);

#endif
