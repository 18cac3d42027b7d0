#include "consequent/counterpoint.h"

#include "consequent/analysis.h"
#include "consequent/base.h"
#include "counterpoint/hymns.h"

enum {
  HIGHEST_LOWER_VOICE = 66, // A melody that lies above this on average leaves more room below
  SHORTEST_CHORD = CQ_QUARTER / 3,
};

// A minor key has its raised sixth and seventh too.
static bool belongs(cq_key key, int pitch)
{
  const int degree = cq_pitch_class(pitch - key.tonic);
  return cq_key_holds(cq_key_of_mode(key.tonic, (cq_church_mode)key.mode), pitch) ||
         (key.minor && (degree == 9 || degree == 11));
}

// The listener hears a change of key only after it has begun. Here a phrase has one key throughout.
static void settle_keys(cq_melody* melody, cq_key main_key)
{
  cq_heard* notes = melody->notes;
  for (size_t first = 0, end = 1; first < melody->count; first = end++) {
    while (end < melody->count && !notes[end].phrase_start) {
      ++end;
    }
    const cq_key heard = notes[end - 1].key;
    int lead = 0;
    for (size_t i = first; i < end; ++i) {
      lead += belongs(heard, notes[i].note.pitch) - belongs(main_key, notes[i].note.pitch);
    }
    const bool rests_on_heard =
        notes[end - 1].note.pitch % 12 == heard.tonic && heard.tonic != main_key.tonic;
    for (size_t i = first; i < end; ++i) {
      notes[i].key = lead + rests_on_heard > 0 ? heard : main_key;
    }
  }
}

// `others` holds all the piece's notes, and is left with the pitched ones that are not the
// melody's.
static void keep_others(cq_melody* melody, size_t count)
{
  const cq_heard* top = melody->notes;
  for (const cq_heard* heard = melody->others; heard < melody->others + count; ++heard) {
    if (top < melody->notes + melody->count && heard->tag == top->tag) {
      ++top;
    } else if (!cq_note_is_drum(&heard->note)) {
      melody->others[melody->other_count++] = *heard;
    }
  }
}

cq_status cq_find_melody(const cq_played* notes, size_t count, cq_melody* melody)
{
  *melody = (cq_melody){.notes = calloc(count + 1, sizeof(cq_heard)),
                        .others = calloc(count + 1, sizeof(cq_heard))};
  cq_key main_key;
  const cq_status status = melody->notes && melody->others
                               ? cq_analyze(notes, count, melody->others, &main_key)
                               : CQ_NO_MEMORY;
  if (status != CQ_OK) {
    return status;
  }
  melody->count = cq_top_line(melody->others, count, melody->notes);
  settle_keys(melody, main_key);
  keep_others(melody, count);
  return cq_backdrop_make(melody->others, melody->other_count, &melody->backdrop);
}

void cq_melody_free(cq_melody* melody)
{
  free(melody->backdrop.changes);
  free(melody->others);
  free(melody->notes);
}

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
                                .backdrop = melody->backdrop,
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

cq_status cq_accompany_species(const cq_melody* melody, const cq_species_request* request,
                               cq_counterpoint* counterpoint, cq_parts* parts)
{
  *counterpoint = (cq_counterpoint){0};
  *parts = (cq_parts){0};
  cq_dyad_model dyads;
  uint8_t* cantus = malloc(melody->count);
  cq_rubs* rubs = calloc(2 * melody->count, sizeof *rubs);
  if (!cantus || !rubs || (request->learnt && learn_dyads(*request->learnt, &dyads) != CQ_OK)) {
    free(rubs);
    free(cantus);
    return CQ_NO_MEMORY;
  }
  size_t sum = 0;
  for (size_t bar = 0; bar < melody->count; ++bar) {
    sum += cantus[bar] = melody->notes[bar].note.pitch;
    const cq_ticks start = cq_note_start(&melody->notes[bar].note);
    const cq_ticks half = bar_length(melody, bar) / 2;
    rubs[2 * bar] = cq_backdrop_rubs(&melody->backdrop, start, start + half);
    rubs[2 * bar + 1] = cq_backdrop_rubs(&melody->backdrop, start + half, start + 2 * half);
  }
  const bool high = sum > HIGHEST_LOWER_VOICE * melody->count;
  const cq_counterpoint_task task = {
      .cantus = cantus,
      .bars = melody->count,
      .species = request->species,
      .below = request->side == CQ_SIDE_WITH_ROOM ? high : request->side == CQ_SIDE_BELOW,
      .seed = request->seed,
      .learnt = request->learnt ? &dyads : NULL,
      .rubs = rubs};
  const cq_status status = cq_write_counterpoint(&task, counterpoint);
  free(rubs);
  free(cantus);
  if (status != CQ_OK) {
    return status;
  }
  parts->notes = calloc(counterpoint->exercise.count, sizeof(cq_part_note));
  if (!parts->notes) {
    return CQ_NO_MEMORY;
  }
  write_notes(melody, counterpoint, parts);
  return CQ_OK;
}
