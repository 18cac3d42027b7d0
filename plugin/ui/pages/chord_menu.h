// The menu in which a coming chord is chosen: from a few that fit, or from all.

#ifndef CQ_UI_PAGES_CHORD_MENU_H
#define CQ_UI_PAGES_CHORD_MENU_H

#include "ui/connection.h"
#include "ui/pages/chord_choices.h"
#include "ui/toolkit/popups.h"

// Private, but for the first two fields, which its owner fills.
typedef struct {
  cq_connection* plugin;
  cq_popups* popups;
  cq_sheet_chord present;
  cq_chosen_chord place;  // Where a choice goes
  cq_chosen_chord chosen; // The one that holds there already, unless its length is 0
  cq_chord choices[CQ_CHORD_CHOICES];
  int root; // Of the list of all chords
} cq_chord_menu;

// Opens it under a box, for a chord on the view's timeline.
void cq_chord_menu_open(cq_chord_menu* self, cq_sheet_chord present, cq_box box);

// The chosen chord that holds at a time of the view, or NULL.
const cq_chosen_chord* cq_chosen_chord_at(const cq_view* view, cq_ticks ticks);

#endif
