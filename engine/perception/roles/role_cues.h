// The cues to a note's role: how it lies among the notes around it, how its voice moves, and how
// well it would carry on the melody, the bass or the accompaniment as they have been heard so far.

#ifndef CQ_PERCEPTION_ROLES_ROLE_CUES_H
#define CQ_PERCEPTION_ROLES_ROLE_CUES_H

#include "consequent/music.h"

enum {
  CQ_ROLE_CUES = 143,
  CQ_PITCHED_ROLES = 3,   // Melody, bass and accompaniment, which come first in cq_role
  CQ_ROLE_NEIGHBOURS = 32 // The most notes that are looked at on each side of an onset
};

// What the cues need of a pitched note.
typedef struct {
  cq_ticks onset;
  int32_t length;
  float log_length;
  uint8_t pitch;
  uint8_t velocity;
  uint8_t voice;
  uint8_t channel;
  bool under_chord;
} cq_role_note;

cq_role_note cq_role_note_of(const cq_heard* heard);

// Running means over the notes of one voice or role, in which the latest notes count most.
typedef struct {
  cq_role_note last; // Its length is 0 until there is a note
  cq_ticks last_gap; // From the onset before the last
  float pitch;
  float velocity;
  float log_length;
  float steps; // The share of its intervals that are steps
  float repeats;
  float even;     // The share of its notes that keep the pace of the one before
  float fullness; // Rises towards 1 with each note
} cq_line_summary;

typedef struct {
  cq_line_summary line;
  float shares[CQ_PITCHED_ROLES]; // Of each role, among its latest notes
} cq_voice_summary;

// The notes whose roles are settled. All zeros is the start.
typedef struct {
  cq_role_note recent[CQ_ROLE_NEIGHBOURS]; // The latest first
  size_t recent_count;
  cq_line_summary roles[CQ_PITCHED_ROLES];
  cq_voice_summary voices[CQ_MOST_VOICES];
  float shares[CQ_PITCHED_ROLES]; // Of each role, among the latest notes
  float unevenness;               // A running mean of how far each velocity is from the one before
  float overlap; // A running mean of how many other keys are down when one is struck
} cq_role_history;

// Notes come in the listener's order.
void cq_role_history_add(cq_role_history* history, const cq_role_note* note, const cq_heard* heard);

// The notes of one onset, and then those that follow it within the time that a note may wait.
typedef struct {
  cq_role_note notes[2 * CQ_ROLE_NEIGHBOURS];
  size_t struck; // How many belong to the onset, from the lowest up
  size_t count;
  bool ended; // The playing ends after these, so that little may be known of what follows
} cq_role_window;

// For one of the window's struck notes.
void cq_role_cues(const cq_role_history* history, const cq_role_window* window, size_t index,
                  const cq_heard* heard, float cues[CQ_ROLE_CUES]);

#endif
