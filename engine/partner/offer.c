#include "partner/offer.h"

#include <stdlib.h>

void cq_offer_free(cq_offer* offer)
{
  free(offer->whole.notes);
  free(offer->alternatives);
}

cq_status cq_offer_copy(cq_offer* to, const cq_offer* from)
{
  *to = *from;
  to->alternatives = NULL;
  to->alternative_count = 0;
  to->whole = (cq_answer){0};
  return cq_answer_copy(&to->whole, &from->whole);
}

cq_alternatives* cq_offer_room_for_alternatives(cq_offer* offer)
{
  offer->alternatives = offer->alternatives ? offer->alternatives : malloc(sizeof(cq_alternatives));
  return offer->alternatives;
}

void cq_offer_drop_alternatives(cq_offer* offer)
{
  offer->alternative_count = offer->chosen = 0;
}

void cq_offer_choose(cq_offer* offer, size_t alternative)
{
  offer->chosen = alternative;
  cq_offer_revise(offer, &offer->alternatives->phrases[alternative], false);
}

void cq_offer_outdate(cq_offer* offer)
{
  offer->outdated = true;
}

bool cq_offer_bring_back(cq_offer* offer, cq_turn* turn, const cq_answer* answer, bool from_top)
{
  if (cq_answer_copy(&offer->whole, answer) != CQ_OK) {
    return false;
  }
  cq_answer_get_section(answer, from_top ? 0 : answer->section_count - 1, turn, &offer->phrase);
  offer->alternative_count = 0;
  offer->refitted = false;
  return true;
}

void cq_offer_revise(cq_offer* offer, const cq_phrase* revised, bool fitted)
{
  if (fitted && !offer->refitted) {
    offer->unfitted = offer->phrase;
  }
  offer->refitted = fitted;
  offer->phrase = *revised;
}

void cq_offer_take_composed(cq_offer* offer, cq_turn* turn)
{
  cq_offer_choose(offer, 0);
  cq_answer_end_before(&offer->whole, turn->section);
  offer->alternative_count = offer->alternatives->count;
  offer->outdated = false;
  if (turn->left) {
    turn->left -= offer->phrase.end - turn->start - turn->length;
    turn->length = offer->phrase.end - turn->start;
  }
}

void cq_offer_unfit_from(cq_offer* offer, cq_ticks from)
{
  cq_phrase* phrase = &offer->phrase;
  const cq_phrase* unfitted = &offer->unfitted;
  if (!offer->refitted || unfitted->notes[unfitted->count - 1].note.onset < from) {
    return;
  }
  while (phrase->count && phrase->notes[phrase->count - 1].note.onset >= from) {
    --phrase->count;
  }
  for (size_t i = 0; i < unfitted->count && phrase->count < CQ_MOST_PHRASE_NOTES; ++i) {
    phrase->notes[phrase->count] = unfitted->notes[i];
    phrase->count += unfitted->notes[i].note.onset >= from;
  }
}

bool cq_offer_keeps_to(const cq_offer* offer, cq_voicing_limits limits)
{
  for (size_t i = 0; i < offer->phrase.count; ++i) {
    const cq_note* note = &offer->phrase.notes[i].note;
    if (!cq_note_is_drum(note) && !cq_limits_allow(&limits, note->pitch)) {
      return false;
    }
  }
  return true;
}

static void move_notes(cq_heard* notes, size_t count, const cq_grid* grid, cq_ticks by)
{
  for (size_t i = 0; i < count; ++i) {
    cq_note* note = &notes[i].note;
    note->onset += by;
    note->in_bar = cq_grid_in_bar(grid, note->onset);
    note->metre = grid->metre;
    note->tempo = grid->tempo;
  }
}

static void move_phrase(cq_phrase* phrase, const cq_grid* grid, cq_ticks by)
{
  phrase->end += by;
  move_notes(phrase->notes, phrase->count, grid, by);
}

void cq_offer_restart(cq_offer* offer, cq_turn* turn, const cq_grid* grid, cq_ticks earliest)
{
  if (offer->refitted) {
    cq_offer_revise(offer, &offer->unfitted, false);
  }
  const cq_note first = offer->phrase.notes[0].note;
  const cq_ticks entry =
      cq_grid_next(grid, earliest - first.in_bar, cq_metre_bar(grid->metre)) + first.in_bar;
  const cq_ticks by = entry - first.onset;
  move_phrase(&offer->phrase, grid, by);
  for (size_t i = 0; i < offer->alternative_count; ++i) {
    move_phrase(&offer->alternatives->phrases[i], grid, by);
  }
  cq_answer* whole = &offer->whole;
  whole->end += by;
  move_notes(whole->notes, whole->count, grid, by);
  for (size_t i = 0; i < whole->section_count; ++i) {
    whole->sections[i].end += by;
  }
  turn->state = CQ_TURN_TAKEN;
  turn->grid = *grid;
  turn->start = turn->latest_entry = entry;
  turn->length = offer->phrase.end - entry;
  turn->left = turn->section + 1 < whole->section_count ? whole->end - offer->phrase.end : 0;
}

cq_status cq_offer_shelve(cq_offer* offer, const cq_turn* turn, bool loops)
{
  return cq_answer_set_section(&offer->whole, turn,
                               loops && offer->refitted ? &offer->unfitted : &offer->phrase);
}

void cq_offer_turn_to(cq_offer* offer, cq_turn* turn, size_t section, bool loops)
{
  if (section == turn->section) {
    return;
  }
  // If memory runs out, the latest changes to this section are lost.
  cq_offer_shelve(offer, turn, loops);
  cq_answer_get_section(&offer->whole, section, turn, &offer->phrase);
  offer->alternative_count = 0;
  offer->unfitted = offer->phrase;
  offer->refitted = offer->outdated && loops;
}

cq_ticks cq_offer_loop_end(const cq_offer* offer, const cq_turn* turn)
{
  const cq_phrase* phrase = &offer->phrase;
  const cq_ticks last = phrase->notes[phrase->count - 1].note.onset;
  cq_ticks needed = last + 1;
  for (size_t i = 0; i < phrase->count; ++i) {
    // A last note may ring on a little.
    const cq_ticks end = CQ_MIN(cq_note_end(&phrase->notes[i].note), phrase->end);
    needed = CQ_MAX(needed, end - cq_metre_beat(turn->grid.metre) / 2);
  }
  const cq_ticks entry = (turn->section ? offer->whole.notes : phrase->notes)->note.onset;
  const cq_ticks bar = cq_metre_bar(turn->grid.metre);
  const cq_ticks length = cq_ceil_to(needed - entry, bar);
  // A phrase that began in mid-bar starts again during its last long note, if that gives the loop
  // an even number of bars.
  const cq_ticks sooner = entry + length - bar;
  const bool overlaps =
      length / bar % 2 && last < sooner && needed <= cq_grid_next(&turn->grid, sooner, bar);
  return overlaps ? sooner : entry + length;
}

bool cq_offer_join_at(cq_offer* offer, const cq_grid* grid, cq_ticks start)
{
  cq_phrase* phrase = &offer->phrase;
  const cq_ticks scrap = cq_metre_beat(grid->metre) / 4;
  size_t later = 0;
  while (later < phrase->count && phrase->notes[later].note.onset < start) {
    ++later;
  }
  if (!later || later == phrase->count) {
    return false;
  }
  const cq_ticks last_struck = phrase->notes[later - 1].note.onset;
  const cq_ticks room = phrase->notes[later].note.onset - start;
  size_t count = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    cq_heard heard = phrase->notes[i];
    if (i < later) {
      const cq_ticks rest = cq_note_end(&heard.note) - start;
      if (rest < scrap && (!room || heard.note.onset != last_struck)) {
        continue;
      }
      heard.note.onset = start;
      heard.note.in_bar = cq_grid_in_bar(grid, start);
      heard.note.deviation = 0;
      heard.note.length = (int32_t)(rest < scrap ? room : rest);
    }
    phrase->notes[count++] = heard;
  }
  phrase->count = count;
  return true;
}
