#include "perception/roles/role_finder.h"

#include "consequent/base.h"

static const double longest_wait_seconds = 2.0;

// The network learnt mostly from two hands, and gives too many of a solo's low notes and leaps to
// the other hand. So where hardly any keys have overlapped lately, a voice that has had the tune
// is likelier to keep it.
static const float solo_overlap = 0.05F;
static const float solo_odds = 4.0F;

static const float shipped_weights[CQ_ROLE_WEIGHTS] = {
#include "perception/roles/role_weights.generated.inc"
};

// Fills the window from the oldest unsettled onset, and `struck` with that onset's pitched notes.
// Returns how many notes of the queue the onset has, with those that have no pitch.
static uint32_t fill_window(cq_role_finder* finder, cq_role_window* window, cq_heard** struck)
{
  cq_heard_queue* queue = &finder->queue;
  const cq_note* first = &cq_heard_queue_at(queue, queue->settled)->note;
  const cq_ticks wait = (cq_ticks)(longest_wait_seconds / cq_seconds_per_tick(first->tempo));
  uint32_t at_onset = 0;
  for (uint32_t number = queue->settled; number != queue->heard; ++number) {
    cq_heard* heard = cq_heard_queue_at(queue, number);
    if (heard->note.onset - first->onset >= wait || window->count == CQ_COUNT(window->notes)) {
      window->ended = false;
      break;
    }
    const bool together = heard->note.onset == first->onset && window->count < CQ_ROLE_NEIGHBOURS;
    at_onset += together;
    if (cq_note_is_drum(&heard->note)) {
      heard->role = CQ_ROLE_DRUMS;
    } else {
      if (together) {
        struck[window->struck++] = heard;
      }
      window->notes[window->count++] = finder->notes[number % CQ_HEARD_QUEUE_SIZE];
    }
  }
  return at_onset;
}

CQ_WIDE static void weigh(const float* weights, const float* cues, float chances[CQ_PITCHED_ROLES])
{
  cq_hidden_layer hidden;
  cq_perceptron_run(cq_role_network(weights), cues, &hidden, chances);
  cq_softmax(chances, CQ_PITCHED_ROLES);
}

// Notes of a fast run may be quantised to one onset, and still follow one another.
static bool sound_together(const cq_note* a, const cq_note* b)
{
  const cq_ticks shared =
      CQ_MIN(cq_note_end(a), cq_note_end(b)) - CQ_MAX(cq_note_start(a), cq_note_start(b));
  return 2 * shared > CQ_MIN(a->length, b->length);
}

// Whether a note only shares its onset with the next of its voice, as in a fast run or an ornament.
static bool leads_to_next(cq_heard* const* struck, size_t count, size_t index)
{
  bool alone = index + 1 < count && struck[index]->voice == struck[index + 1]->voice;
  for (size_t i = 0; alone && i < count; ++i) {
    alone = i == index || !sound_together(&struck[i]->note, &struck[index]->note);
  }
  return alone;
}

// The network does not hear the pedal. A note that rises over a bass which the pedal holds belongs
// to a broken chord, unless it is on a strong beat, where the player may have failed to lift.
static bool is_over_held_bass(const cq_note* bass, const cq_note* note)
{
  return bass->sustain && note->channel == bass->channel && note->pitch > bass->pitch + 2 &&
         cq_note_sound_end(bass) > cq_note_start(note) + note->length / 2 &&
         cq_metre_accent(note->metre, note->in_bar) < CQ_ACCENT_HALF_BAR;
}

// A note gets the role of a line if it is more likely than not to have it, and no note that sounds
// with it is likelier. The lowest note of a block chord is never the tune.
static cq_role choose_role(cq_heard* const* struck, float (*chances)[CQ_PITCHED_ROLES],
                           size_t count, size_t index)
{
  const bool foot_of_chord = index == 0 && count > 2 && struck[0]->under_chord;
  const cq_role line =
      !foot_of_chord && chances[index][CQ_ROLE_MELODY] >= chances[index][CQ_ROLE_BASS]
          ? CQ_ROLE_MELODY
          : CQ_ROLE_BASS;
  const float chance = chances[index][line];
  bool chosen = chance > chances[index][CQ_ROLE_ACCOMPANIMENT];
  for (size_t i = 0; i < count; ++i) {
    const bool likelier = chances[i][line] > chance || (chances[i][line] == chance && i < index);
    chosen &= !likelier || !sound_together(&struck[i]->note, &struck[index]->note);
  }
  return chosen ? line : CQ_ROLE_ACCOMPANIMENT;
}

static void settle_oldest_onset(cq_role_finder* finder, bool ended)
{
  cq_role_window window;
  window.struck = window.count = 0;
  window.ended = ended;
  cq_heard* struck[CQ_ROLE_NEIGHBOURS];
  float chances[CQ_ROLE_NEIGHBOURS][CQ_PITCHED_ROLES];
  finder->queue.settled += fill_window(finder, &window, struck);
  for (size_t i = 0; i < window.struck; ++i) {
    if (struck[i]->voice_start) {
      finder->history.voices[struck[i]->voice] = (cq_voice_summary){0};
    }
    float cues[CQ_ROLE_CUES];
    cq_role_cues(&finder->history, &window, i, struck[i], cues);
    weigh(finder->fitting ? finder->fitting->weights : shipped_weights, cues, chances[i]);
    if (finder->history.overlap < solo_overlap &&
        finder->history.voices[struck[i]->voice].shares[CQ_ROLE_MELODY] > 0) {
      chances[i][CQ_ROLE_MELODY] *= solo_odds;
    }
    if (is_over_held_bass(&finder->bass, &struck[i]->note)) {
      chances[i][CQ_ROLE_ACCOMPANIMENT] += chances[i][CQ_ROLE_BASS];
      chances[i][CQ_ROLE_BASS] = 0;
    }
    if (finder->fitting) {
      finder->fitting->see(finder->fitting->context, struck[i], cues);
    }
  }
  for (size_t i = window.struck; i--;) {
    struck[i]->role = leads_to_next(struck, window.struck, i)
                          ? struck[i + 1]->role
                          : (uint8_t)choose_role(struck, chances, window.struck, i);
  }
  for (size_t i = 0; i < window.struck; ++i) {
    cq_role_history_add(&finder->history, &window.notes[i], struck[i]);
    if (struck[i]->role == CQ_ROLE_BASS) {
      finder->bass = struck[i]->note;
    }
  }
}

void cq_role_finder_hear(cq_role_finder* finder, const cq_heard* heard)
{
  finder->notes[finder->queue.heard % CQ_HEARD_QUEUE_SIZE] = cq_role_note_of(heard);
  cq_heard_queue_push(&finder->queue, heard);
  while (cq_heard_queue_is_due(&finder->queue, longest_wait_seconds)) {
    settle_oldest_onset(finder, false);
  }
}

void cq_role_finder_flush(cq_role_finder* finder)
{
  while (cq_heard_queue_waits(&finder->queue)) {
    settle_oldest_onset(finder, true);
  }
}
