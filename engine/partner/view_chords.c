#include "partner/view_chords.h"

#include <stdlib.h>

// Sections are only known from the whole piece, of which the view has just the end.
static cq_lead_sheet write_sheet(const cq_view* view, const cq_unsettled* unsettled,
                                 cq_hearing* hearing, const cq_phrase* offer)
{
  cq_lead_sheet sheet = {0};
  cq_heard* notes = malloc((CQ_MOST_CONTEXT_NOTES + CQ_MOST_PHRASE_NOTES) * sizeof(*notes));
  if (notes) {
    size_t count =
        cq_hearing_context(hearing, unsettled, view->fresh ? view->offer.start : CQ_NEVER, notes,
                           CQ_MOST_CONTEXT_NOTES);
    for (size_t i = 0; view->fresh && i < offer->count; ++i) {
      notes[count++] = offer->notes[i];
    }
    cq_lead_sheet_write(notes, count, &sheet);
  }
  free(notes);
  return sheet;
}

static void show(cq_view* view, cq_sheet_chord chord, cq_ticks from, cq_ticks until)
{
  chord.start = CQ_MAX(chord.start, from);
  chord.end = CQ_MIN(chord.end, until);
  if (chord.start < chord.end && view->chord_count < CQ_MOST_SHOWN_CHORDS) {
    view->chords[view->chord_count++] = chord;
  }
}

void cq_view_show_chords(cq_view* view, const cq_live* live, const cq_performer* performer,
                         cq_hearing* hearing, cq_moment now)
{
  const cq_unsettled unsettled = cq_hearing_unsettled(hearing, live->rules.held ? now : live->now);
  const cq_lead_sheet sheet =
      write_sheet(view, &unsettled, hearing, &cq_performer_offer(performer)->phrase);
  const cq_ticks first = view->heard_count ? view->heard[0].note.onset : view->offer.start;
  const cq_ticks last =
      view->heard_count ? view->heard[view->heard_count - 1].note.onset : -CQ_NEVER;
  const cq_ticks offered = view->fresh ? view->offer.start : CQ_NEVER;
  view->chord_count = 0;
  for (size_t i = sheet.count - CQ_MIN(sheet.count, CQ_MOST_SHOWN_CHORDS - 1); i < sheet.count;
       ++i) {
    if (sheet.chords[i].end > first) {
      // One that the offer joins in mid-bar was not heard before that.
      const bool joined = sheet.chords[i].start > last && sheet.chords[i].end > offered;
      show(view, sheet.chords[i], joined ? offered : -CQ_NEVER, offered);
      show(view, sheet.chords[i], offered, view->offer.end);
    }
  }
  free(sheet.chords);
  view->chosen_chords = live->chosen;
  view->offer_bar_line =
      view->offer.count ? cq_turn_first_bar_line(cq_performer_turn(performer)) : 0;
}
