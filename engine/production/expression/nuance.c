// Pedal, bends, breath, keyswitches and the channels of MPE.
//
// A note may descend from one in another chord, of another length or on another instrument. So its
// curves and its keyswitch are taken from the player's note that is most like it now, which for a
// note that is restated is its own source.

#include "production/steps.h"

#include "consequent/base.h"
#include "production/expression/pedal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  SEMITONE_BEND = CQ_BEND_CENTRE / 2, // At the usual range of two semitones
};

static bool is_of_part(const cq_heard* heard, uint8_t channel)
{
  return heard->note.channel == channel && heard->note.kind == CQ_NOTE_PITCHED;
}

static bool take_models(cq_played_part* part, const cq_heard* notes, size_t count, uint8_t channel,
                        bool own)
{
  size_t first = count;
  for (size_t found = 0; first && found < CQ_MOST_MODELS;) {
    --first;
    found += is_of_part(&notes[first], channel) && notes[first].own == own;
  }
  part->model_count = 0;
  for (size_t i = first; i < count; ++i) {
    if (is_of_part(&notes[i], channel) && notes[i].own == own) {
      part->models[part->model_count++] = notes[i];
    }
  }
  return part->model_count > 0;
}

// The latest note that is most like it in length, role, pitch and place.
static const cq_note* most_alike(const cq_played_part* part, const cq_heard* heard)
{
  const cq_note* best = &part->models->note;
  float best_merit = -INFINITY;
  const cq_note* note = &heard->note;
  for (size_t i = 0; i < part->model_count; ++i) {
    const cq_note* model = &part->models[i].note;
    const float unlike =
        (float)abs(model->length - note->length) / (float)(model->length + note->length);
    const int shared = 4 * (part->models[i].role == heard->role) +
                       2 * (model->pitch % 12 == note->pitch % 12) +
                       (model->in_bar == note->in_bar);
    const float merit = (float)shared - 12 * unlike;
    if (merit >= best_merit) {
      best = model;
      best_merit = merit;
    }
  }
  return best;
}

// The controllers that move during a note, a bit for each.
static unsigned moving_controllers(const cq_nuance* nuance)
{
  unsigned seen = 0;
  unsigned moving = 0;
  for (size_t i = 0; i < nuance->point_count; ++i) {
    const unsigned bit = 1U << nuance->points[i].controller;
    moving |= seen & bit;
    seen |= bit;
  }
  return moving;
}

static void keep_controllers(cq_nuance* nuance, unsigned controllers)
{
  cq_nuance kept = {nuance->pedal_up, nuance->pedal_down, nuance->keyswitch, 0, {{0, 0, 0}}};
  for (size_t i = 0; i < nuance->point_count; ++i) {
    if (controllers >> nuance->points[i].controller & 1U) {
      kept.points[kept.point_count++] = nuance->points[i];
    }
  }
  *nuance = kept;
}

static bool suits(const cq_heard* heard, int pitch)
{
  return cq_chord_holds(heard->chord, pitch) || cq_has_class(heard->key.scale, pitch);
}

// A bend that ends on another note must end on one of the key, so a whole tone may become a
// semitone. Returns false if no such bend will do.
static bool aim_bend(cq_heard* heard)
{
  cq_nuance* nuance = &heard->note.nuance;
  int last = 0;
  for (size_t i = 0; i < nuance->point_count; ++i) {
    last =
        nuance->points[i].controller == CQ_BEND ? nuance->points[i].value - CQ_BEND_CENTRE : last;
  }
  const int steps = (int)lround((double)last / SEMITONE_BEND);
  if (!steps || suits(heard, heard->note.pitch + steps)) {
    return true;
  }
  const int other = abs(steps) == 2 ? steps / 2 : 2 * steps;
  for (cq_point* point = nuance->points; point < nuance->points + nuance->point_count; ++point) {
    if (point->controller == CQ_BEND) {
      const int value = CQ_BEND_CENTRE + (point->value - CQ_BEND_CENTRE) * other / steps;
      point->value = (uint16_t)CQ_CLAMP(value, 0, cq_controller_highest(CQ_BEND));
    }
  }
  return suits(heard, heard->note.pitch + other);
}

// A controller that stood still through a note was only a setting, so it is left where the player
// has it now. A wheel moves every note of its channel, so only the tune bends it.
static void add_curves(cq_played_part* part, bool is_mpe)
{
  unsigned in_use = 0;
  for (size_t i = 0; i < part->model_count; ++i) {
    in_use |= moving_controllers(&part->models[i].note.nuance);
  }
  bool has_tune = false;
  for (size_t i = 0; i < part->count; ++i) {
    has_tune |= part->notes[i]->role == CQ_ROLE_MELODY;
  }
  for (size_t i = 0; i < part->count; ++i) {
    cq_heard* heard = part->notes[i];
    cq_nuance* nuance = &heard->note.nuance;
    const cq_nuance* model = in_use || is_mpe ? &most_alike(part, heard)->nuance : &(cq_nuance){0};
    nuance->point_count = model->point_count;
    memcpy(nuance->points, model->points, sizeof(nuance->points));
    if (!is_mpe) {
      const bool bends = (heard->role == CQ_ROLE_MELODY || !has_tune) && aim_bend(heard);
      keep_controllers(nuance, moving_controllers(nuance) & ~(bends ? 0 : 1U << CQ_BEND));
    }
  }
}

// Uses the player's own keyswitches, and changes them no more quickly than the player does.
static void add_keyswitches(cq_played_part* part)
{
  cq_ticks least_gap = INT64_MAX;
  cq_ticks changed = part->models->note.onset;
  uint8_t keyswitch = part->models->note.nuance.keyswitch;
  for (size_t i = 0; i < part->model_count; ++i) {
    const cq_note* model = &part->models[i].note;
    if (model->nuance.keyswitch != keyswitch) {
      least_gap = CQ_CLAMP(model->onset - changed, 1, least_gap);
      changed = model->onset;
      keyswitch = model->nuance.keyswitch;
    }
  }
  for (size_t i = 0; i < part->count; ++i) {
    cq_note* note = &part->notes[i]->note;
    if (keyswitch && (!i || note->onset - changed >= least_gap)) {
      const uint8_t wanted = most_alike(part, part->notes[i])->nuance.keyswitch;
      changed = !i || (wanted && wanted != keyswitch) ? note->onset : changed;
      keyswitch = wanted ? wanted : keyswitch;
    }
    note->nuance.keyswitch = keyswitch;
  }
}

// Each note takes the player's member channel that has been silent longest, so that its curves
// move no other note, and none that is dying away.
static void add_members(cq_played_part* part, const cq_heard* past, size_t past_count, bool is_mpe)
{
  uint8_t lowest = CQ_CHANNELS;
  uint8_t highest = 0;
  for (size_t i = 0; i < part->model_count; ++i) {
    const uint8_t member = part->models[i].note.member;
    lowest = member ? CQ_MIN(lowest, member) : lowest;
    highest = CQ_MAX(highest, member);
  }
  cq_ticks free_from[CQ_CHANNELS + 1];
  for (size_t member = 0; member <= CQ_CHANNELS; ++member) {
    free_from[member] = INT64_MIN;
  }
  for (size_t i = 0; i < past_count && is_mpe; ++i) {
    free_from[past[i].note.member] = cq_note_end(&past[i].note);
  }
  for (size_t i = 0; i < part->count; ++i) {
    cq_note* note = &part->notes[i]->note;
    note->member = is_mpe ? lowest : 0;
    for (uint8_t member = lowest; member <= highest && is_mpe; ++member) {
      note->member = free_from[member] < free_from[note->member] ? member : note->member;
    }
    free_from[note->member] = CQ_MAX(free_from[note->member], cq_note_end(note));
  }
}

void cq_add_nuance(const cq_frame* frame, cq_phrase* phrase)
{
  cq_played_part part;
  part.end = phrase->end;
  for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
    part.count = 0;
    for (size_t i = 0; i < phrase->count; ++i) {
      part.notes[part.count] = &phrase->notes[i];
      part.count += is_of_part(&phrase->notes[i], channel);
    }
    // If the player has no notes on this channel, the new ones are their own models.
    if (part.count &&
        (take_models(&part, frame->notes, frame->count, channel, false) ||
         take_models(&part, phrase->notes, phrase->count, channel, part.notes[0]->own))) {
      const bool is_mpe = part.models[part.model_count - 1].note.member > 0;
      add_curves(&part, is_mpe);
      add_keyswitches(&part);
      cq_add_pedal(&part);
      add_members(&part, frame->notes, frame->count, is_mpe);
    }
  }
}
