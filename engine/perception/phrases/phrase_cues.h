// The cues that a phrase starts at a note, and that it runs from one note to another.
//
// A cue is a number: a group's first, plus the class that the music falls in. It has a weight, the
// log odds that it adds. Lengths are judged against the voice's own pace and touch.

#ifndef CQ_PERCEPTION_PHRASES_PHRASE_CUES_H
#define CQ_PERCEPTION_PHRASES_PHRASE_CUES_H

#include "consequent/music.h"

// A gap is the time from the onset before. Each group starts where the one before it ends.
enum {
  // Of a note and those before it
  CQ_CUE_GAP = 0,                            // Against the voice's pace
  CQ_CUE_GAP_AFTER = CQ_CUE_GAP + 7,         // Against the gap before
  CQ_CUE_EARLIER_GAP = CQ_CUE_GAP_AFTER + 5, // A long note, then a weak ending
  CQ_CUE_REST = CQ_CUE_EARLIER_GAP + 5,      // Beyond the player's touch
  CQ_CUE_ACCENT = CQ_CUE_REST + 6,           // Of the note, and whether it leads to a bar line
  CQ_CUE_LAST_ACCENT = CQ_CUE_ACCENT + 9,    // Of the note before
  CQ_CUE_LEAP = CQ_CUE_LAST_ACCENT + 6,      // To the note
  CQ_CUE_LAST_MOVE = CQ_CUE_LEAP + 5,        // To the note before
  CQ_CUE_LAST_DEGREE = CQ_CUE_LAST_MOVE + 5, // Of the note before
  CQ_CUE_SEGMENT = CQ_CUE_LAST_DEGREE + 7,   // MusiCog's cohesion dropped
  CQ_CUE_FIRST_PLACE = CQ_CUE_SEGMENT + 2,   // In the bar, against the first note since a pause
  // Of the notes after it, and of earlier phrases
  CQ_CUE_GAP_BEFORE = CQ_CUE_FIRST_PLACE + 7, // Against the next gap
  CQ_CUE_NEXT_MOVE = CQ_CUE_GAP_BEFORE + 6,
  CQ_CUE_OPENING_RHYTHM = CQ_CUE_NEXT_MOVE + 6, // Notes in common with an earlier phrase's opening
  CQ_CUE_OPENING_TUNE = CQ_CUE_OPENING_RHYTHM + 5,
  CQ_CUE_OPENING_PITCH = CQ_CUE_OPENING_TUNE + 5, // The same, untransposed
  CQ_CUE_ENDING_RHYTHM = CQ_CUE_OPENING_PITCH + 6,
  CQ_CUE_ENDING_TUNE = CQ_CUE_ENDING_RHYTHM + 5,
  // Of a whole phrase
  CQ_CUE_NOTES = CQ_CUE_ENDING_TUNE + 4,
  CQ_CUE_BARS = CQ_CUE_NOTES + 12,
  CQ_CUE_PLACE = CQ_CUE_BARS + 9,            // It ends where in the bar it began
  CQ_CUE_LENGTH = CQ_CUE_PLACE + 5,          // Against the phrase before
  CQ_CUE_EARLIER_LENGTH = CQ_CUE_LENGTH + 7, // Against the one before that
  CQ_CUE_NOTES_AGAIN = CQ_CUE_EARLIER_LENGTH + 7,
  CQ_CUE_LONGEST_GAP = CQ_CUE_NOTES_AGAIN + 5, // Its last gap against its longest other
  // Of a phrase that has not ended yet
  CQ_CUE_OPEN_NOTES = CQ_CUE_LONGEST_GAP + 5,
  CQ_CUE_OPEN_BARS = CQ_CUE_OPEN_NOTES + 12,
  CQ_CUE_OPEN_LENGTH = CQ_CUE_OPEN_BARS + 9,
  CQ_CUE_FINAL_NOTES = CQ_CUE_OPEN_LENGTH + 7, // The music has ended
  // In free time, the seconds of rest stand in for the cues of metre
  CQ_CUE_FREE_REST = CQ_CUE_FINAL_NOTES + 12,
  CQ_PHRASE_CUES = CQ_CUE_FREE_REST + 6,

  CQ_MOST_CUES = 20, // Of one start or phrase
  CQ_PHRASES_KEPT = 6,
};

extern const float cq_phrase_weights[CQ_PHRASE_CUES];

typedef struct {
  float score; // The sum of their weights
  uint32_t count;
  uint8_t of[CQ_MOST_CUES];
} cq_cues;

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
  int32_t bar;
  int32_t beat;
  uint32_t number; // In its voice
  uint8_t pitch;
  bool afresh;    // It begins its voice or follows a pause, and so surely starts a phrase
  bool free_time; // Its voice is not keeping to the grid
  cq_cues own;    // From itself and the notes before it
} cq_phrase_note;

// What a voice's next note is judged against.
typedef struct {
  cq_phrase_note last;
  cq_ticks first_onset; // Since the last pause
  int32_t length;       // Of the last note
  float pace;           // The usual gap
  float touch;          // The usual share of a gap that sounds
  float off_grid;       // The usual share of notes that miss the grid
  uint8_t accent;       // Of the last note
} cq_phrase_line;

// A phrase's length, or zeros for none.
typedef struct {
  cq_ticks ticks;
  uint32_t notes;
} cq_phrase_size;

// A voice's settled phrases.
typedef struct {
  cq_phrase_note start;    // Of the open phrase
  int32_t longest_gap;     // Inside it
  cq_phrase_size sizes[2]; // Of the last phrases, the latest first
  uint32_t count;
  struct {
    cq_note_pattern ending; // Of the phrase before
    cq_note_pattern opening;
    uint8_t pitch;
  } starts[CQ_PHRASES_KEPT];
} cq_phrase_history;

// Adds a note that is not under a chord to its voice's line, as `line->last`.
void cq_phrase_line_hear(cq_phrase_line* line, const cq_heard* heard, const float* weights);

// `notes` are the note in question and `count - 1` that follow it in its voice, in both of these.
void cq_phrase_history_settle(cq_phrase_history* history, const cq_phrase_note* const* notes,
                              int count, bool starts);
void cq_start_cues(const cq_phrase_history* history, const cq_phrase_note* const* notes, int count,
                   const float* weights, cq_cues* cues);

// A phrase from `start` up to, but without, `next`. `before` are the sizes of the two before it.
void cq_phrase_cues(const cq_phrase_note* start, const cq_phrase_note* next, int32_t longest_gap,
                    const cq_phrase_size before[2], const float* weights, cq_cues* cues);

// A phrase from `start` that takes in `last`, the last note heard.
void cq_open_phrase_cues(const cq_phrase_note* start, const cq_phrase_note* last,
                         cq_phrase_size before, bool ended, const float* weights, cq_cues* cues);

static inline cq_phrase_size cq_phrase_size_of(const cq_phrase_note* start,
                                               const cq_phrase_note* next)
{
  return (cq_phrase_size){next->onset - start->onset, next->number - start->number};
}

#endif
