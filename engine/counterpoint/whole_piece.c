// The functions of consequent/counterpoint.h that add voices to a whole piece.

#include "counterpoint/chorale.h"
#include "counterpoint/chord_model.h"
#include "counterpoint/counterpoint.h"
#include "counterpoint/melody.h"

#include <string.h>

enum {
  HIGHEST_LOWER_VOICE = 66, // A melody that lies above this on average leaves more room below
  SHORTEST_CHORD = CQ_QUARTER / 3,
};

// Whether a note that enters under a held note of the tune may bring a new chord. It must be on a
// beat or a beat long, and leave time for both the old chord and the new.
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
  size_t count = 0;
  size_t next = 0; // Among the other parts' entries
  for (size_t i = 0; i < melody->count; ++i) {
    cq_heard* held = &tune[count++];
    *held = melody->notes[i];
    const cq_ticks end = cq_note_end(&held->note);
    unsigned classes = 0;
    for (; next < melody->others.count && cq_note_start(&melody->others.entries[next].note) < end;
         ++next) {
      const cq_entry* entry = &melody->others.entries[next];
      if (entry->classes & ~classes && may_bring_chord(&entry->note, &held->note)) {
        cq_heard* rest = &tune[count++];
        *rest = (cq_heard){.note = held->note, .key = held->key};
        rest->note.onset = entry->note.onset;
        rest->note.deviation = entry->note.deviation;
        rest->note.in_bar = entry->note.in_bar;
        rest->note.length = (int32_t)(end - cq_note_start(&entry->note));
        held->note.length -= rest->note.length;
        held = rest;
        classes = 0;
      }
      classes |= entry->classes;
    }
  }
  return count;
}

cq_status cq_accompany_chorale(const cq_heard_piece* piece, cq_layers layers, const uint64_t* seed,
                               cq_parts* parts)
{
  *parts = (cq_parts){0};
  cq_melody melody;
  cq_heard* tune = cq_melody_find(piece, &melody) == CQ_OK
                       ? calloc(melody.count + melody.others.count, sizeof(cq_heard))
                       : NULL;
  const cq_chorale_task task = {.tune = tune,
                                .count = tune ? cut_at_new_chords(&melody, tune) : 0,
                                .layers = layers,
                                .limits = {.kind = CQ_THREE_PARTS, .highest = CQ_PITCHES - 1},
                                .others = melody.others,
                                .sampled = seed,
                                .seed = seed ? *seed : 0,
                                .closes = true};
  const cq_status status = tune ? cq_harmonise(&task, parts) : CQ_NO_MEMORY;
  free(tune);
  cq_melody_free(&melody);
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

static cq_status write_notes(const cq_melody* melody, const cq_counterpoint* line, cq_parts* parts)
{
  parts->notes = calloc(line->exercise.count, sizeof(cq_part_note));
  for (size_t i = 0; parts->notes && i < line->exercise.count; ++i) {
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
  return parts->notes ? CQ_OK : CQ_NO_MEMORY;
}

static void report_broken_rules(const cq_counterpoint* line, const cq_species_request* request)
{
  cq_faults earlier = 0;
  for (size_t i = 0; request->report && i < line->exercise.count; ++i) {
    for (cq_faults left = line->faults[i]; left; left &= left - 1) {
      const int id = __builtin_ctzll(left);
      const cq_broken_rule rule = {.bar = line->notes[i].bar,
                                   .eighth = line->notes[i].start,
                                   .pitch = line->pitches[i],
                                   .strict = cq_fux_rules[id].weight >= CQ_FUX_STRICT,
                                   .first = !(earlier >> id & 1U),
                                   .name = cq_fux_rules[id].name,
                                   .text = cq_fux_rules[id].text};
      request->report(request->handle, &rule);
    }
    earlier |= line->faults[i];
  }
}

static cq_status solve(const cq_melody* melody, const cq_species_request* request,
                       cq_counterpoint* line)
{
  uint8_t* cantus = malloc(melody->count);
  cq_dissonances* dissonances = calloc(2 * melody->count, sizeof(cq_dissonances));
  cq_voicing_counts* counts = malloc(sizeof(cq_voicing_counts));
  cq_status status = CQ_NO_MEMORY;
  if (cantus && dissonances && counts) {
    size_t sum = 0;
    for (size_t bar = 0; bar < melody->count; ++bar) {
      sum += cantus[bar] = melody->notes[bar].note.pitch;
      const cq_ticks half = bar_length(melody, bar) / 2;
      const cq_ticks middle = cq_note_start(&melody->notes[bar].note) + half;
      dissonances[2 * bar] = cq_dissonance_with(&melody->others, middle - half, middle);
      dissonances[2 * bar + 1] = cq_dissonance_with(&melody->others, middle, middle + half);
    }
    cq_dyad_model dyads;
    if (request->learnt) {
      cq_blend_voicings(*request->learnt, counts);
      cq_dyad_model_make(&dyads, &counts->of);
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
    status = cq_write_counterpoint(&task, line);
  }
  free(counts);
  free(dissonances);
  free(cantus);
  return status;
}

cq_status cq_accompany_species(const cq_heard_piece* piece, const cq_species_request* request,
                               cq_parts* parts)
{
  *parts = (cq_parts){0};
  cq_melody melody;
  cq_counterpoint line = {0};
  cq_status status = cq_melody_find(piece, &melody);
  status = status == CQ_OK ? solve(&melody, request, &line) : status;
  if (status == CQ_OK) {
    report_broken_rules(&line, request);
    status = write_notes(&melody, &line, parts);
  }
  cq_counterpoint_free(&line);
  cq_melody_free(&melody);
  return status;
}

cq_status cq_compose_cantus(uint8_t final, cq_church_mode mode, size_t bars,
                            const cq_species_request* request, uint8_t* pitches)
{
  cq_counterpoint line;
  const cq_status status = cq_write_cantus(final, mode, bars, request->seed, &line);
  if (status == CQ_OK) {
    memcpy(pitches, line.pitches, bars);
    report_broken_rules(&line, request);
  }
  cq_counterpoint_free(&line);
  return status;
}
