#include "band/band_bar.h"

#include "band/plain_figures.h"
#include "memory/figures/figures.h"
#include "memory/model.h"

#include <string.h>

enum {
  LOWEST_BASS = 28,
  HIGHEST_BASS = 52,
  USUAL_BASS = 38,
};

// Under a tune with more than `busy_tune` notes in a beat, the chords' Density is lowered by
// `room_for_tune`. In the tune's rests it is raised by half of that.
static const float busy_tune = 1.6F;
static const float room_for_tune = 0.22F;

// Below this Density, the bass and the chords strike at most twice in a bar, and on a change.
static const float sparse_density = 0.2F;

// A figure's variant may have this much greater a share of notes outside its chord than the figure.
static const float most_straying = 0.15F;

// Each part's mean velocity, as a share of the player's.
static const float loudness[CQ_ROLES] = {
    [CQ_ROLE_BASS] = 1.0F, [CQ_ROLE_ACCOMPANIMENT] = 0.78F, [CQ_ROLE_DRUMS] = 0.88F};

// One part of the bar, as it is being written.
typedef struct {
  const cq_band_settings* settings;
  const cq_feel* feel;
  const cq_band_bar* wanted;
  cq_heard* notes;
  size_t count;
} part;

// The share of a figure's notes that lie outside their chords.
static float outside_share(const cq_bar_notes* figure)
{
  float outside = 0;
  for (const cq_heard* heard = figure->notes; heard < figure->notes + figure->count; ++heard) {
    outside += cq_chord_holds(heard->chord, heard->note.pitch) ? 0.0F : 1.0F;
  }
  return outside / (float)figure->count;
}

// If Blend is at least half way to a factory style, the bass and the chords come from that style
// alone. Otherwise the player's left hand would replace them as soon as it was learnt.
static cq_layers layers_of_figures(cq_layers layers, cq_figure_role kind)
{
  const bool style_leads = !cq_figure_has_role(kind, CQ_ROLE_DRUMS) && layers.style &&
                           layers.style->factory && layers.blend >= 0.5F;
  return style_leads ? (cq_layers){.style = layers.style, .blend = 1} : layers;
}

// Whether a figure strikes notes together, or has three pitch classes. One that was learnt from a
// left hand may be only one or two notes in turn, which is too thin for the keys.
static bool spells_chords(const cq_bar_notes* figure)
{
  unsigned classes = 0;
  bool struck = false;
  for (size_t i = 0; i < figure->count; ++i) {
    const cq_note* note = &figure->notes[i].note;
    classes |= cq_class_bit(note->pitch);
    struck |= i && note->onset == figure->notes[i - 1].note.onset;
  }
  return struck || __builtin_popcount(classes) >= 3;
}

static void find_figure(const part* work, cq_figure_role kind, cq_bar_notes* figure)
{
  const float busyness = kind == CQ_FIGURE_OF_CHORDS ? work->feel->busyness : 1;
  const float room = busyness > busy_tune ? -room_for_tune : busyness == 0 ? room_for_tune / 2 : 0;
  const float density = CQ_CLAMP(work->settings->density + room, 0.0F, 1.0F);
  cq_figure_request request = {.layers = layers_of_figures(work->settings->layers, kind),
                               .kind = kind,
                               .metre = work->wanted->bar.metre,
                               .swing = work->feel->swing,
                               .density = work->wanted->is_last ? 0 : density,
                               .chords = work->wanted->bar.chord_count,
                               .seed = work->settings->seed,
                               .tempo = work->feel->tempo,
                               .bar = (uint64_t)work->wanted->number + 1};
  if (work->wanted->is_last || !cq_recall_figure(&request, figure) || !figure->count ||
      (kind == CQ_FIGURE_OF_CHORDS && !spells_chords(figure))) {
    cq_plain_figure(&request, figure);
  } else if (kind == CQ_FIGURE_OF_CHORDS) {
    // A variant with many more notes outside its chord would clash with the player, so the
    // figure's usual form takes its place.
    cq_bar_notes pattern;
    request.bar = 0;
    if (cq_recall_figure(&request, &pattern) &&
        outside_share(figure) > outside_share(&pattern) + most_straying) {
      *figure = pattern;
    }
  }
}

// Drops the attacks that come less than `gap` after the last, and holds that one through them. This
// is for a style that has no figure sparse enough.
static void thin_out(cq_bar_notes* figure, int32_t gap)
{
  size_t kept = 0;
  size_t attack = 0; // Its first note, among those kept
  for (size_t i = 0; i < figure->count; ++i) {
    const cq_heard heard = figure->notes[i];
    const int32_t since = kept ? heard.note.in_bar - figure->notes[attack].note.in_bar : gap;
    if (since >= gap || since == 0) {
      attack = since ? kept : attack;
      figure->notes[kept++] = heard;
    } else {
      for (size_t j = attack; j < kept; ++j) {
        cq_note* note = &figure->notes[j].note;
        note->length = CQ_MAX(note->length, since + heard.note.length);
      }
    }
  }
  figure->count = kept;
}

// Voices a figure within a register, or as near to it as the range allows.
static void place(part* work, cq_figure_role kind, cq_role role, int lowest, int highest)
{
  cq_bar_notes figure;
  find_figure(work, kind, &figure);
  if (role != CQ_ROLE_DRUMS && work->settings->density < sparse_density) {
    thin_out(&figure, work->wanted->bar.length / 2);
  }
  float sum = 0;
  for (size_t i = 0; i < figure.count; ++i) {
    figure.notes[i].role = (uint8_t)role;
    sum += (float)figure.notes[i].note.velocity;
  }
  const cq_band_settings* settings = work->settings;
  const int span = highest - lowest;
  lowest = CQ_MAX(CQ_MIN(lowest, settings->highest - span), settings->lowest);
  const cq_voicing voicing = {&work->wanted->bar, work->wanted->next, lowest,
                              CQ_MIN(lowest + span, settings->highest), false};
  work->count =
      cq_voice_figure(&(cq_figure){figure.notes, figure.count, figure.next}, &voicing, work->notes);
  const float scale = loudness[role] * work->feel->velocity * (float)figure.count / fmaxf(sum, 1);
  for (size_t i = 0; i < work->count; ++i) {
    cq_note* note = &work->notes[i].note;
    note->velocity = (uint8_t)CQ_CLAMP(scale * (float)note->velocity, 1, 127);
  }
}

// Adds a copy of the part's first note at a place, unless it has no room.
static cq_heard* insert(part* work, size_t index, int32_t in_bar)
{
  if (!work->count || work->count == CQ_MOST_FIGURE_NOTES) {
    return NULL;
  }
  const cq_heard model = work->notes[0];
  cq_heard* made = &work->notes[index];
  memmove(made + 1, made, (work->count++ - index) * sizeof(cq_heard));
  *made = model;
  made->note.onset = work->wanted->bar.start + in_bar;
  made->note.in_bar = in_bar;
  made->note.deviation = made->in_chord = 0;
  return made;
}

// Makes the bass strike each chord's bass note where that chord starts, whatever its figure does.
static void mark_chords(part* work)
{
  const cq_chart_bar* bar = &work->wanted->bar;
  size_t index = 0;
  for (const cq_chart_chord* change = bar->chords; change < bar->chords + bar->chord_count;
       ++change) {
    while (index < work->count && work->notes[index].note.in_bar < change->in_bar) {
      ++index;
    }
    const int32_t next = index < work->count ? work->notes[index].note.in_bar : bar->length;
    cq_heard* bass =
        next == change->in_bar ? &work->notes[index] : insert(work, index, change->in_bar);
    if (bass && cq_is_chord(change->chord)) {
      bass->note.length = next > change->in_bar ? next - change->in_bar : bass->note.length;
      const int pitch =
          cq_nearest_of(1U << change->chord.bass, (bass->note.pitch + USUAL_BASS + 1) / 2);
      const bool is_right = bass->note.pitch % 12 == change->chord.bass;
      bass->note.pitch = is_right ? bass->note.pitch : (uint8_t)pitch;
      bass->chord = change->chord;
      bass->in_chord = 0;
    }
  }
}

// Keeps the bass to one note at a time. If the next bar's chord is unknown, a last note that would
// have led to it takes a tone of its own chord instead.
static void tidy_bass(part* work)
{
  for (size_t i = 0; i < work->count; ++i) {
    cq_note* note = &work->notes[i].note;
    if (i + 1 < work->count) {
      const cq_ticks room = work->notes[i + 1].note.onset - cq_note_start(note);
      note->length = room > 0 ? (int32_t)CQ_MIN(note->length, room) : note->length;
    } else if (!cq_is_chord(work->wanted->next) &&
               note->in_bar >= work->wanted->bar.length - CQ_QUARTER) {
      note->pitch = (uint8_t)cq_nearest_of(cq_chord_tones(work->notes[i].chord), note->pitch);
    }
  }
}

static void write_drums(part* work)
{
  const cq_band_bar* wanted = work->wanted;
  place(work, wanted->ends_section && !wanted->is_last ? CQ_FIGURE_OF_FILL : CQ_FIGURE_OF_GROOVE,
        CQ_ROLE_DRUMS, 0, CQ_PITCHES - 1);
  cq_heard* crash = wanted->opens_section || wanted->is_last ? insert(work, 0, 0) : NULL;
  if (crash) {
    crash->note.pitch = CQ_CRASH;
    crash->note.velocity = (uint8_t)work->feel->velocity;
  }
}

// Gives a note its part, channel and length, and fits it to the scale and range. Returns whether it
// is to be played.
static bool finish(const part* work, cq_heard* heard)
{
  const cq_band_settings* settings = work->settings;
  const cq_band_bar* wanted = work->wanted;
  cq_note* note = &heard->note;
  // The band has no pedal, so a note that had one is held longer: up to a quarter, within the bar.
  const int32_t left = wanted->bar.length - note->in_bar;
  note->length =
      CQ_MAX(note->length, CQ_MIN(note->length + note->sustain, CQ_MIN(left, CQ_QUARTER)));
  note->sustain = note->member = 0;
  note->nuance = (cq_nuance){0};
  note->channel = work->feel->channel;
  heard->own = true;
  heard->tag = 0;
  if (cq_note_is_drum(note)) {
    heard->voice = CQ_BAND_DRUMS;
    return !wanted->is_last || note->in_bar == 0;
  }
  const bool under_keys = heard->role == CQ_ROLE_BASS && settings->lineup == CQ_LINEUP_BAND;
  heard->voice = under_keys ? CQ_BAND_SECOND : CQ_BAND_FIRST;
  // A note on the beat must not come early, or it would sound before the player gives the chord.
  if (note->in_bar % cq_metre_chord_step(note->metre) == 0) {
    note->deviation = 0;
  }
  // A note anticipates the next chord only if that differs from the one that is sounding.
  if (heard->in_chord < 0 &&
      cq_chord_equals(heard->chord, cq_chart_bar_chord(&wanted->bar, note->in_bar))) {
    heard->in_chord = 0;
  }
  if (wanted->is_last) {
    note->length = left;
  }
  int pitch = settings->key.scale ? cq_key_fit(settings->key, note->pitch, -1) : note->pitch;
  pitch += pitch < settings->lowest ? 12 : pitch > settings->highest ? -12 : 0;
  note->pitch = (uint8_t)pitch;
  return cq_is_chord(heard->chord) && pitch >= settings->lowest && pitch <= settings->highest &&
         (!wanted->is_last || note->in_bar == 0);
}

// Moves on to the next part, and keeps the notes of this one that are to be played.
static void end_part(part* work)
{
  size_t kept = 0;
  for (size_t i = 0; i < work->count; ++i) {
    work->notes[kept] = work->notes[i];
    kept += finish(work, &work->notes[kept]);
  }
  work->notes += kept;
  work->count = 0;
}

size_t cq_band_write_bar(const cq_band_settings* settings, const cq_feel* feel,
                         const cq_band_bar* wanted, cq_heard notes[CQ_MOST_BAND_NOTES])
{
  part work = {settings, feel, wanted, notes, 0};
  if (settings->lineup == CQ_LINEUP_BAND) {
    write_drums(&work);
    end_part(&work);
  }
  place(&work, CQ_FIGURE_OF_BASS, CQ_ROLE_BASS, LOWEST_BASS, HIGHEST_BASS);
  mark_chords(&work);
  tidy_bass(&work);
  end_part(&work);
  if (settings->lineup != CQ_LINEUP_BASS) {
    place(&work, CQ_FIGURE_OF_CHORDS, CQ_ROLE_ACCOMPANIMENT, feel->lowest,
          feel->lowest + CQ_CHORD_SPAN);
    end_part(&work);
  }
  return (size_t)(work.notes - notes);
}
