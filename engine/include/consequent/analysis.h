// Hears a whole performance at once, with the parts that hear a player in the plugin.
//
// There are two steps: cq_write_down turns keys into notes on the bars of the performance's own
// transport, and cq_analyze finds what those notes mean. cq_tap_beats finds the beat of a
// performance whose bars are unknown. All start from an empty memory, and all allocate, so none is
// for the audio thread.

#ifndef CQ_ANALYSIS_H
#define CQ_ANALYSIS_H

#include "consequent/base.h"
#include "consequent/event.h"
#include "consequent/music.h"

#include <stddef.h>

// Gives one of a performance's events, which are keys, expression, set-up and changes of transport,
// in order of time. They are fetched one by one and in turn, so that a long file need not be
// copied.
typedef cq_event cq_event_source(const void* handle, size_t index);

// Fills `notes` with one for each key that goes down, in the order that cq_analyze takes. They
// are tagged from 0 in the order of those keys.
cq_status cq_write_down(cq_event_source* source, const void* handle, size_t event_count,
                        cq_played* notes);

// Fills `heard` with one for each of `notes`, in the same order and with the same tags. `main_key`,
// unless NULL, receives the key of the whole.
cq_status cq_analyze(const cq_played* notes, size_t count, cq_heard* heard, cq_key* main_key);

typedef struct {
  uint32_t number; // From 1
  uint32_t letter; // From 0, for A. A return has the letter of the section that it takes up
  int shift;       // Semitones above that one
} cq_section_mark;

typedef struct {
  cq_ticks start;
  cq_ticks end;
  cq_chord chord;
  cq_key key;
  cq_section_mark section;
} cq_sheet_chord;

// Each chord lasts until the next one, or the next section.
typedef struct {
  cq_sheet_chord* chords;
  size_t count;
} cq_lead_sheet;

// Writes out the chart of the notes that cq_analyze gave. The caller frees `chords`.
cq_status cq_lead_sheet_write(const cq_heard* notes, size_t count, cq_lead_sheet* sheet);

typedef struct {
  double seconds;
  bool downbeat;
} cq_tap;

// Taps the beat from the keys and the pedal alone, until the last key comes up. A tap's time is the
// moment when it was decided, so no later key has a say in it. Tapping stops in a long silence.
// `tuned` is NULL, except to try other constants than the tracker's own. The caller frees the taps.
// NULL if memory runs out.
cq_tap* cq_tap_beats(cq_event_source* source, const void* handle, size_t event_count,
                     const float* tuned, size_t* count);

#endif
