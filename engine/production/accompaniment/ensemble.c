#include "production/accompaniment/ensemble.h"

#include <string.h>

// The share of the range of `variation` that `surprise` adds or takes away.
static const float surprise_sway = 0.3F;

_Static_assert((size_t)CQ_MOST_ARRANGED <= CQ_MOST_PHRASE_NOTES, "a phrase holds what is arranged");

cq_status cq_begin_ensemble(cq_ensemble* ensemble, const cq_frame* frame, const cq_phrase* phrase)
{
  const cq_steering* steering = &frame->request->steering;
  const uint16_t chord = (uint16_t)cq_chord_tones(steering->chord);
  const bool on_chord = chord && steering->pitch_link == CQ_PITCH_LINK_GRID;
  const float variation = ensemble->variation + surprise_sway * steering->surprise;
  const cq_arrangement wanted = {
      .context = {frame->notes, frame->count},
      .line = {phrase->notes, phrase->count},
      // Another rhythm on the same pitches is the composer's to find.
      .leads = ensemble->leads || (frame->original && frame->revision == CQ_REVISE_RHYTHM),
      .bar_line = frame->entry - frame->in_bar,
      .end = frame->end,
      .closes = frame->close != CQ_CLOSE_NONE,
      .on_tonic = frame->close == CQ_CLOSE_FULL,
      .original = frame->original ? (cq_passage){frame->original->notes, frame->original->count}
                                  : (cq_passage){0},
      .from = frame->from,
      .keeps_rhythm = frame->original && frame->revision == CQ_REVISE_PITCHES,
      .key = frame->key,
      .allowed = on_chord              ? chord
                 : steering->key.scale ? steering->key.scale
                                       : CQ_ALL_CLASSES,
      .chord = chord,
      .lowest = steering->lowest,
      .highest = cq_highest_pitch(steering),
      .density = steering->density,
      .variation = CQ_CLAMP(variation, 0.0F, 1.0F),
      .band = ensemble->band,
      .captured = {ensemble->captured[0], ensemble->captured[1]},
      .morph = ensemble->morph,
      .seed = frame->seed};
  ensemble->arranger = ensemble->arranger ? ensemble->arranger : cq_arranger_new();
  return ensemble->arranger ? cq_arrange_begin(ensemble->arranger, ensemble->net, &wanted)
                            : CQ_NO_MEMORY;
}

// The highest note that sounds is the tune, and the lowest the bass.
static void assign_roles(cq_phrase* phrase)
{
  for (cq_heard* heard = phrase->notes; heard < phrase->notes + phrase->count; ++heard) {
    bool under = false;
    bool over = false;
    for (const cq_heard* other = phrase->notes; other < phrase->notes + phrase->count; ++other) {
      const cq_ticks since = heard->note.onset - other->note.onset;
      if (since >= 0 && since < other->note.length) {
        under = under || other->note.pitch > heard->note.pitch;
        over = over || other->note.pitch < heard->note.pitch;
      }
    }
    heard->role = !under ? CQ_ROLE_MELODY : over ? CQ_ROLE_ACCOMPANIMENT : CQ_ROLE_BASS;
  }
}

bool cq_arrange_on(cq_ensemble* ensemble, cq_phrase* phrase, cq_status* status)
{
  if (cq_arrange_bar(ensemble->arranger, status)) {
    return true;
  }
  if (*status == CQ_OK) {
    const cq_passage arranged = cq_arranged_notes(ensemble->arranger);
    memcpy(phrase->notes, arranged.notes, arranged.count * sizeof(cq_heard));
    phrase->count = arranged.count;
    assign_roles(phrase);
  }
  return false;
}
