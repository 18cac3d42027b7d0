// Figures, and the voicer that places them.
//
// A figure is a bar of accompaniment as it was heard. Each note has its place in the bar, its role
// and its chord, and so stands for a member of whatever chord comes there, in some register. The
// voicer keeps no state: a figure stays in its own register however long it is repeated.
#ifndef CQ_MUSIC_FIGURE_H
#define CQ_MUSIC_FIGURE_H

#include "music/chart.h"

enum {
  CQ_MOST_FIGURE_NOTES = 128 // The voicer reads no more, and writes no more
};

typedef struct {
  const cq_heard* notes; // By `in_bar`, then pitch. Their onsets are not read
  size_t count;
  cq_chord next; // The chord that it led to, or none
} cq_figure;

// A figure, or any other bar of notes, that holds its own notes.
typedef struct {
  size_t count;
  cq_heard notes[CQ_MOST_FIGURE_NOTES];
  cq_chord next;
} cq_bar_notes;

typedef struct {
  const cq_chart_bar* bar; // Its start, length, metre, key and chords
  cq_chord next;           // The next bar's first chord, or none if the last one goes on
  int lowest;              // Notes move by octaves to lie from here
  int highest;             // to here
  bool adds_no_bass;       // The figure is sounding already, so a new chord waits for its next bass
} cq_voicing;

// Plays a figure over a bar's chords, and returns how many notes that makes, by onset. Each is a
// copy of the note that it descends from, with a new onset, pitch, key and chord.
//
// Over its own chord a note stays as it is, and so do drums and keyswitches. Otherwise a bass, a
// riff or a broken chord moves with the root, an approach note aims at the next bass, and a struck
// chord takes the nearest inversion that has the new chord's seventh and colours. What is held over
// a change of chord that the figure did not have is struck again there, and so is the bass.
size_t cq_voice_figure(const cq_figure* figure, const cq_voicing* voicing,
                       cq_heard voiced[CQ_MOST_FIGURE_NOTES]);

#endif
