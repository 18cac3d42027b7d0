// The functions of consequent/counterpoint.h that add voices to a whole piece.

#include "counterpoint/chorale.h"
#include "counterpoint/counterpoint.h"
#include "counterpoint/hymns.h"
#include "counterpoint/melody.h"

#include <string.h>

enum {
  HIGHEST_LOWER_VOICE = 66, // A melody that lies above this on average leaves more room below
  SHORTEST_CHORD = CQ_QUARTER / 3,
};

// Whether a note that enters under one of the tune is weighty enough to bring a new chord, and
// leaves time for both the old one and the new.
static bool may_bring_chord(const cq_note* entering, const cq_note* held)
{
  const int32_t beat = cq_metre_beat(entering->metre);
  return (entering->in_bar % beat == 0 || entering->length >= beat) &&
         entering->onset > held->onset &&
         cq_note_start(entering) - cq_note_start(held) >= SHORTEST_CHORD &&
         cq_note_end(held) - cq_note_start(entering) >= SHORTEST_CHORD;
}

// The harmoniser gives a note one chord, so a note is cut where the chord under it changes.
// Returns how many it wrote.
static size_t cut_at_new_chords(const cq_melody* melody, cq_heard* tune)
{
  const cq_heard* other = melody->others;
  const cq_heard* const end = other + melody->other_count;
  size_t count = 0;
  for (size_t i = 0; i < melody->count; ++i) {
    cq_heard* held = &tune[count++];
    *held = melody->notes[i];
    unsigned classes = 0;
    for (; other < end && cq_note_start(&other->note) < cq_note_end(&held->note); ++other) {
      if (!cq_has_class(classes, other->note.pitch) && may_bring_chord(&other->note, &held->note)) {
        cq_heard* rest = &tune[count++];
        *rest = (cq_heard){.note = other->note, .key = held->key};
        rest->note.channel = held->note.channel;
        rest->note.pitch = held->note.pitch;
        rest->note.velocity = held->note.velocity;
        rest->note.length = (int32_t)(cq_note_end(&held->note) - cq_note_start(&other->note));
        held->note.length -= rest->note.length;
        held = rest;
        classes = 0;
      }
      classes |= 1U << (other->note.pitch % 12U);
    }
  }
  return count;
}

cq_status cq_accompany_chorale(const cq_melody* melody, cq_layers layers, const uint64_t* seed,
                               cq_parts* parts)
{
  *parts = (cq_parts){0};
  cq_heard* tune = calloc(melody->count + melody->other_count + 1, sizeof *tune);
  if (!tune) {
    return CQ_NO_MEMORY;
  }
  const cq_chorale_task task = {.tune = tune,
                                .count = cut_at_new_chords(melody, tune),
                                .layers = layers,
                                .limits = {.kind = CQ_THREE_PARTS, .highest = CQ_PITCHES - 1},
                                .other_parts = melody->other_parts,
                                .sampled = seed,
                                .seed = seed ? *seed : 0,
                                .closes = true};
  const cq_status status = cq_harmonise(&task, parts);
  free(tune);
  return status;
}

// A bar lasts until the next note, unless the melody rests for longer than the note sounded.
static int32_t bar_length(const cq_melody* melody, size_t bar)
{
  const cq_note* note = &melody->notes[bar].note;
  const cq_ticks gap = bar + 1 < melody->count
                           ? cq_note_start(&melody->notes[bar + 1].note) - cq_note_start(note)
                           : 0;
  return gap && gap < 2 * (cq_ticks)note->length ? (int32_t)gap : note->length;
}

static void write_notes(const cq_melody* melody, const cq_counterpoint* line, cq_parts* parts)
{
  for (size_t i = 0; i < line->exercise.count; ++i) {
    const cq_fux_note* place = &line->notes[i];
    const int32_t bar = bar_length(melody, place->bar);
    const int32_t start = bar * place->start / CQ_BAR_EIGHTHS;
    cq_note note = melody->notes[place->bar].note;
    note.onset += start;
    note.in_bar = (note.in_bar + start) % cq_metre_bar(note.metre);
    note.length = bar * (place->start + place->length) / CQ_BAR_EIGHTHS - start;
    note.pitch = line->pitches[i];
    cq_note* last = parts->count ? &parts->notes[parts->count - 1].note : NULL;
    if (last && place->ties && last->pitch == note.pitch &&
        cq_note_end(last) == cq_note_start(&note)) {
      last->length += note.length;
    } else if (note.length) {
      parts->notes[parts->count++] = (cq_part_note){note, 0};
    }
  }
}

static cq_status learn_dyads(cq_layers layers, cq_dyad_model* model)
{
  cq_voicing_counts* counts = malloc(sizeof(cq_voicing_counts));
  if (!counts) {
    return CQ_NO_MEMORY;
  }
  cq_blend_voicings(layers, counts);
  cq_dyad_model_make(model, &counts->of);
  free(counts);
  return CQ_OK;
}

static cq_status list_broken_rules(const cq_counterpoint* line, cq_broken_rules* broken)
{
  size_t count = 0;
  for (size_t i = 0; i < line->exercise.count; ++i) {
    count += (size_t)__builtin_popcountll(line->faults[i]);
  }
  broken->items = calloc(count + 1, sizeof *broken->items);
  cq_faults earlier = 0;
  for (size_t i = 0; broken->items && i < line->exercise.count; ++i) {
    for (cq_faults left = line->faults[i]; left; left &= left - 1) {
      const int id = __builtin_ctzll(left);
      broken->items[broken->count++] =
          (cq_broken_rule){.bar = line->notes[i].bar,
                           .eighth = line->notes[i].start,
                           .pitch = line->pitches[i],
                           .strict = cq_fux_rules[id].weight >= CQ_FUX_STRICT,
                           .first = !(earlier >> id & 1U),
                           .name = cq_fux_rules[id].name,
                           .text = cq_fux_rules[id].text};
    }
    earlier |= line->faults[i];
  }
  return broken->items ? CQ_OK : CQ_NO_MEMORY;
}

static cq_status solve(const cq_melody* melody, const cq_species_request* request,
                       cq_counterpoint* counterpoint)
{
  cq_dyad_model dyads;
  uint8_t* cantus = malloc(melody->count);
  cq_dissonances* dissonances = calloc(2 * melody->count, sizeof *dissonances);
  if (!cantus || !dissonances ||
      (request->learnt && learn_dyads(*request->learnt, &dyads) != CQ_OK)) {
    free(dissonances);
    free(cantus);
    return CQ_NO_MEMORY;
  }
  size_t sum = 0;
  for (size_t bar = 0; bar < melody->count; ++bar) {
    sum += cantus[bar] = melody->notes[bar].note.pitch;
    const cq_ticks start = cq_note_start(&melody->notes[bar].note);
    const cq_ticks half = bar_length(melody, bar) / 2;
    dissonances[2 * bar] = cq_dissonance_with(&melody->other_parts, start, start + half);
    dissonances[2 * bar + 1] =
        cq_dissonance_with(&melody->other_parts, start + half, start + 2 * half);
  }
  const bool high = sum > HIGHEST_LOWER_VOICE * melody->count;
  const cq_counterpoint_task task = {
      .cantus = cantus,
      .bars = melody->count,
      .species = request->species,
      .below = request->side == CQ_SIDE_WITH_ROOM ? high : request->side == CQ_SIDE_BELOW,
      .seed = request->seed,
      .learnt = request->learnt ? &dyads : NULL,
      .dissonances = dissonances};
  const cq_status status = cq_write_counterpoint(&task, counterpoint);
  free(dissonances);
  free(cantus);
  return status;
}

cq_status cq_accompany_species(const cq_melody* melody, const cq_species_request* request,
                               cq_parts* parts, cq_broken_rules* broken)
{
  *parts = (cq_parts){0};
  *broken = (cq_broken_rules){0};
  cq_counterpoint line = {0};
  cq_status status = solve(melody, request, &line);
  if (status == CQ_OK) {
    parts->notes = calloc(line.exercise.count, sizeof(cq_part_note));
    status = parts->notes ? list_broken_rules(&line, broken) : CQ_NO_MEMORY;
  }
  if (status == CQ_OK) {
    write_notes(melody, &line, parts);
  }
  cq_counterpoint_free(&line);
  return status;
}

cq_status cq_compose_cantus(uint8_t final, cq_church_mode mode, size_t bars, uint64_t seed,
                            uint8_t* pitches, cq_broken_rules* broken)
{
  *broken = (cq_broken_rules){0};
  cq_counterpoint line;
  cq_status status = cq_write_cantus(final, mode, bars, seed, &line);
  if (status == CQ_OK) {
    memcpy(pitches, line.pitches, bars);
    status = list_broken_rules(&line, broken);
  }
  cq_counterpoint_free(&line);
  return status;
}
