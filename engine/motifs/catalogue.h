// The player's main motifs, for live playing: an exact search within voices that needs no
// allocation and no pitch spelling. Ours, after SimFinder's diatonic interval viewpoints.
//
// Two passages are one theme if they have the same rhythm and the same seconds, thirds and so on,
// either way up. A stretch between silences that was heard only once is a theme too, but a slight
// one. Drums and Consequent's own notes are passed over.

#ifndef CQ_MOTIFS_CATALOGUE_H
#define CQ_MOTIFS_CATALOGUE_H

#include "consequent/motifs.h"

enum {
  CQ_MOST_MINED_NOTES = 512, // Of a longer list, only the end is searched
  CQ_MOST_THEMES = 32,
  CQ_SHORTEST_THEME = 4,
  CQ_LONGEST_THEME = 32,
  CQ_THEME_BREAK = 3 * CQ_QUARTER / 2, // No theme goes on over so long a silence
};

typedef struct {
  int32_t gap; // Until the next tone. The last has its length here
  uint8_t pitch;
} cq_theme_tone;

typedef struct {
  int count;
  int heard;      // How many times
  float salience; // About the number of notes that knowing it explains
  int32_t in_bar; // Of the first tone
  cq_key key;
  cq_theme_tone tones[CQ_LONGEST_THEME];
} cq_theme;

// All zeros is empty.
struct cq_catalogue {
  int count;
  cq_theme themes[CQ_MOST_THEMES]; // The most salient first
};

// Fills the catalogue from notes in order of onset. `marks`, unless NULL, has one for each note.
void cq_catalogue_mine(cq_catalogue* catalogue, const cq_heard* notes, size_t count,
                       cq_motif_mark* marks);

// Only the marks, cheaply enough to ask at every note.
void cq_mark_motifs(const cq_heard* notes, size_t count, cq_motif_mark* marks);

// Files another catalogue's themes by their salience times `weight`, as far as there is room. One
// that is known already keeps the greater of its two saliences, and of its two counts.
void cq_catalogue_merge(cq_catalogue* catalogue, const cq_catalogue* other, float weight);

// Whether two intervals can span the same steps of a scale, in the same direction.
bool cq_intervals_agree(int semitones, int other);

#endif
