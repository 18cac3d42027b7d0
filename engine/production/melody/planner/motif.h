// Writing out paths of the Cueing Model as notes: intervals fitted to a scale, and bEDs to a beat.

#ifndef CQ_PRODUCTION_MELODY_PLANNER_MOTIF_H
#define CQ_PRODUCTION_MELODY_PLANNER_MOTIF_H

#include "production/melody/planner/plans.h"

// A segment, written out. Each note lasts until the next, and the last until the next beat.
typedef struct {
  size_t count;
  cq_heard notes[CQ_MOST_SEGMENT_NOTES]; // The first is the boundary if it has `segment_start`
  int16_t steps[CQ_MOST_SEGMENT_NOTES];  // From the note before, as planned
  int32_t beds[CQ_MOST_SEGMENT_NOTES];   // Likewise, in ticks
  float salience;                        // In working memory, or 0 if it is not there
  bool phrase_end;                       // The last segment of its phrase
} cq_motif;

// A motif's bare notes, while it is one candidate among several.
typedef struct {
  size_t count;
  cq_ticks onsets[CQ_MOST_SEGMENT_NOTES];
  uint8_t pitches[CQ_MOST_SEGMENT_NOTES];
  int16_t steps[CQ_MOST_SEGMENT_NOTES];
} cq_motif_outline;

// `like`, moved to another onset among the same bar lines.
cq_note cq_note_moved(const cq_note* like, cq_ticks onset);

// The pitch of the key's scale that an interval leads to, moved by octaves into MIDI's range.
uint8_t cq_fitted_pitch(cq_key key, int pitch, int steps, int semitones);

// Sets the count, and the pitches after the first.
void cq_motif_outline_pitches(cq_motif_outline* outline, const cq_graph* graph, const cq_path* path,
                              cq_key key);

// The longest note value that divides two others.
int32_t cq_common_value(int32_t one, int32_t other);

// A wait that was not learnt at this place in the beat, changed if need be so that tuplets stay
// whole: it neither leaves one, nor joins one after its start.
cq_ticks cq_whole_wait(const cq_tone* from, cq_ticks wait);

// Sets the onsets after the first, on the beats of `like`. Where the path is too short the last
// wait is repeated. Returns how many waits, and whether the beat, are other than they were learnt.
unsigned cq_motif_outline_onsets(cq_motif_outline* outline, const cq_graph* graph,
                                 const cq_path* path, const cq_note* like);

// How far into its beat the boundary of a rhythm was, or -1 if that is not known.
int cq_path_phase(const cq_graph* graph, const cq_path* path);

// Writes an outline's notes from index `from` on. If that is 0, they are a segment.
void cq_motif_write(cq_motif* motif, const cq_motif_outline* outline, size_t from,
                    const cq_note* like, cq_key key);

// Whether a node of the rhythm model was learnt on this beat. A root suits all.
bool cq_suits_beat(const cq_graph* graph, cq_node_id node, int32_t beat);

// The rhythm for a pitch terminal, by association, with as many moves and if possible the beat of
// `like`. Else any that there is.
cq_path cq_associated_rhythm(const cq_graph* graph, cq_node_id terminal, const cq_note* like,
                             cq_random* random);

// The terminals that a segment's notes reach, with a tone for each.
void cq_infer_segment(const cq_graph* graph, const cq_tone* tones, size_t count,
                      cq_position terminals[CQ_ASPECTS]);

#endif
