// The menu in which a coming chord is chosen: from a few that fit, or from all.

#ifndef CQ_UI_PAGES_CHORD_MENU_H
#define CQ_UI_PAGES_CHORD_MENU_H

#include "ui/connection.h"
#include "ui/toolkit/layout.h"

enum {
  CQ_FITTING_CHORDS = 6
};

// Starts zeroed, but for the plugin.
typedef struct {
  cq_connection* plugin;
  cq_box by; // The chord's box, which it opens under, or empty for no chord
  cq_sheet_chord present;
  cq_chosen_chord place;  // Where a choice goes
  cq_chosen_chord chosen; // The one that holds there already, unless its length is 0
  cq_chord fitting[CQ_FITTING_CHORDS];
  int root; // Of the list of all chords
} cq_chord_menu;

// Prepares the menu for one of the view's chords, which is drawn in `box`.
void cq_chord_menu_prepare(cq_chord_menu* self, cq_sheet_chord present, cq_box box);
void cq_chord_menu_open(cq_chord_menu* self, cq_gui* gui);

// The chosen chord that holds at a time of the view, or NULL.
const cq_chosen_chord* cq_chosen_chord_at(const cq_view* view, cq_ticks ticks);

#endif
