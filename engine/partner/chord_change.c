#include "consequent/cues.h"

#include "music/figure.h"
#include "production/steering.h"

enum {
  HIGHEST_BASS = 52 // A change of chord moves none up beyond this
};

// A tune keeps its passing notes, unless Pitch grid forbids them. Only a note that is a semitone
// from the chord would clash with it.
static int fit_tune(int pitch, cq_chord chord, bool strict, cq_voicing_limits limits)
{
  const int lowest = CQ_MIN(limits.lowest, pitch);
  const int highest = CQ_MAX(limits.highest, pitch);
  for (int step = 0; step <= (strict ? 11 : 1); ++step) {
    if (pitch - step >= lowest && cq_has_class(chord.tones, pitch - step)) {
      return pitch - step;
    }
    if (pitch + step <= highest && cq_has_class(chord.tones, pitch + step)) {
      return pitch + step;
    }
  }
  return pitch;
}

void cq_move_to_chord(cq_cue_note* const* notes, size_t count, cq_chord chord, bool new_bass,
                      const float controls[CQ_CONTROL_COUNT])
{
  const cq_voicing_limits limits = cq_controls_limits(controls);
  const bool strict = controls[CQ_CONTROL_PITCH_LINK] == CQ_PITCH_LINK_GRID;
  // The voicer takes them as a figure of one struck chord, from the lowest note up.
  cq_heard struck[CQ_MOST_MOVED_NOTES];
  size_t voiced_count = 0;
  for (size_t i = 0; i < count; ++i) {
    cq_cue_note* note = notes[i];
    if (note->role == CQ_ROLE_MELODY || note->chord.quality == CQ_NO_CHORD) {
      note->pitch = (uint8_t)fit_tune(note->pitch, chord, strict, limits);
    } else {
      cq_heard model = {.note = {.length = 1, .pitch = note->pitch},
                        .key = note->key,
                        .chord = note->chord,
                        .tag = (uint32_t)i,
                        .role = note->role};
      if (new_bass && note->role == CQ_ROLE_BASS) {
        model.note.pitch =
            (uint8_t)cq_nearest_of(1U << note->chord.bass, CQ_CLAMP(note->pitch, 6, 121));
      }
      size_t place = voiced_count++;
      for (; place && struck[place - 1].note.pitch > model.note.pitch; --place) {
        struck[place] = struck[place - 1];
      }
      struck[place] = model;
    }
    note->chord = chord;
  }
  if (!voiced_count) {
    return;
  }
  const cq_chart_bar bar = {.length = CQ_QUARTER,
                            .metre = {1, 4},
                            .key = struck[0].key,
                            .chords = {{chord, 0}},
                            .chord_count = 1};
  cq_heard voiced[CQ_MOST_FIGURE_NOTES];
  voiced_count = cq_voice_figure(
      &(cq_figure){.notes = struck, .count = voiced_count},
      &(cq_voicing){.bar = &bar, .lowest = limits.lowest, .highest = limits.highest}, voiced);
  for (const cq_heard* made = voiced; made < voiced + voiced_count; ++made) {
    int pitch = strict ? fit_tune(made->note.pitch, chord, true, limits) : made->note.pitch;
    const bool strays =
        made->role == CQ_ROLE_BASS && pitch > CQ_MAX(HIGHEST_BASS, notes[made->tag]->pitch);
    pitch -= strays && pitch - 12 >= limits.lowest ? 12 : 0;
    const int fitted = limits.key.scale ? cq_key_fit(limits.key, pitch, -1) : pitch;
    notes[made->tag]->pitch =
        (uint8_t)(cq_limits_allow(&limits, fitted) ? fitted : notes[made->tag]->pitch);
  }
}
