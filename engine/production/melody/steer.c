#include "production/melody/steer.h"

#include "memory/habits/questions.h"

#include <math.h>
#include <string.h>

enum {
  MOST_REJECTED_NOTES = 2048, // The latest
};

static const float gesture_width = 2.0F; // Semitones from the line that cost half a nat
static const float rejection = 40.0F;    // Nats for a draft made wholly of rejected figures

static const float hammering = 1.2F; // Nats for a repeated note, when pitches are linked

static size_t figure_bit(int first, int second, int third, cq_ticks gap, cq_ticks next_gap)
{
  const uint64_t moves = cq_mix((uint64_t)(second - first), (uint64_t)(third - second));
  return cq_mix(cq_mix(moves, (uint64_t)gap), (uint64_t)next_gap) % CQ_REJECTED_BITS;
}

static void note_rejected(cq_steer* steer)
{
  memset(steer->rejected, 0, sizeof steer->rejected);
  size_t budget = MOST_REJECTED_NOTES;
  for (size_t take = 0; take < steer->steering->rejected_count && budget; ++take) {
    const cq_take* notes = &steer->steering->rejected[take];
    const cq_note* last[2] = {NULL, NULL};
    for (size_t i = 0; i < notes->count && budget; ++i, --budget) {
      const cq_note* note = &notes->notes[i];
      const bool top = i + 1 == notes->count || note[1].onset != note->onset;
      if (!top || (last[0] && note->pitch < last[0]->pitch &&
                   note->onset + note->length / 2 < cq_note_end(last[0]))) {
        continue;
      }
      if (last[1]) {
        const size_t bit =
            figure_bit(last[1]->pitch, last[0]->pitch, note->pitch, last[0]->onset - last[1]->onset,
                       note->onset - last[0]->onset);
        steer->rejected[bit / 8] |= (uint8_t)(1U << bit % 8);
      }
      last[1] = last[0];
      last[0] = note;
    }
  }
}

void cq_steer_start(cq_steer* steer, const cq_frame* frame, const cq_draft* draft)
{
  const cq_steering* steering = &frame->request->steering;
  steer->steering = steering;
  steer->frame = frame;
  steer->draft = draft;
  steer->first = cq_frame_tone(draft, frame->turn);
  steer->stop = cq_frame_tone(draft, frame->played);
  const bool linked = steering->pitch_link >= CQ_PITCH_LINK_GRID;
  steer->classes = linked ? (uint16_t)cq_chord_tones(steering->chord) : 0;
  if (linked && !steer->classes) {
    for (size_t i = frame->turn; i < frame->played && !frame->imagined; ++i) {
      const cq_note* note = &frame->notes[i].note;
      steer->classes |= (uint16_t)(cq_note_is_drum(note) ? 0 : 1U << note->pitch % 12U);
    }
  }
  note_rejected(steer);
}

static bool is_linked(const cq_steer* steer, int pitch)
{
  return steer->classes >> (unsigned)(pitch % 12) & 1U;
}

// Returns 3 if the pitch is allowed, 2 if it is off the pitch grid, 1 if it is outside the fixed
// scale, and 0 if it is out of range.
static int standing(const cq_steer* steer, int pitch)
{
  const cq_steering* steering = steer->steering;
  if (pitch < steering->lowest || pitch > cq_highest_pitch(steering)) {
    return 0;
  }
  if (steering->key.scale && !cq_key_holds(steering->key, pitch)) {
    return 1;
  }
  return steering->pitch_link == CQ_PITCH_LINK_GRID && steer->classes && !is_linked(steer, pitch)
             ? 2
             : 3;
}

int cq_steer_confine(const cq_steer* steer, int pitch)
{
  const int lowest = steer->steering->lowest;
  const int highest = cq_highest_pitch(steer->steering);
  pitch = cq_octave_within(pitch, lowest, highest);
  pitch = CQ_CLAMP(pitch, lowest, highest);
  int best = pitch;
  for (int i = 1; i < 24 && standing(steer, best) < 3; ++i) {
    const int near = pitch + (i % 2 ? -1 : 1) * ((i + 1) / 2);
    best = standing(steer, near) > standing(steer, best) ? near : best;
  }
  return best;
}

bool cq_steer_allows(const cq_steer* steer, int pitch)
{
  return standing(steer, pitch) == 3 && !steer->classes && !cq_has_gesture(steer->steering);
}

void cq_steer_source(const cq_steer* steer, cq_choice* choice)
{
  static const float closeness[CQ_BAR_KINDS] = {0, 1.5F, 3, 4.5F, 4.5F};
  const cq_steering* steering = steer->steering;
  const cq_tune* tune = &steer->draft->tune;
  if (steering->fidelity == 0 && steering->surprise == 0) {
    return;
  }
  for (cq_outcome* option = choice->options + 1; option < choice->options + choice->count;
       ++option) {
    const cq_bar_plan plan = cq_source_plan(option->value);
    const bool just_played = steer->first < steer->stop &&
                             plan.source >= tune->tones[steer->first].at / tune->bar &&
                             plan.source <= tune->tones[steer->stop - 1].at / tune->bar;
    if (just_played) {
      option->score +=
          steering->fidelity *
          (steering->fidelity < 0 ? CQ_STRONG + closeness[plan.kind] : closeness[plan.kind]);
    }

    option->score -=
        closeness[plan.kind] * steering->surprise * (steering->surprise > 0 ? 1 : 0.6F);
  }
}

// The cell that the player's phrase has at this beat of ours. Its bars go round if ours are more.
static const cq_cell* linked_cell(const cq_steer* steer, int beat)
{
  const cq_draft* draft = steer->draft;
  const cq_tune* tune = &draft->tune;
  const int first = tune->tones[steer->first].at / tune->beat;
  const int count = tune->tones[steer->stop - 1].at / tune->beat + 1 - first;
  const int round = (count + tune->beats - 1) / tune->beats * tune->beats;
  const int start = draft->form.start / tune->beat;
  const int aligned = start + (int)cq_floor_to(first - start + tune->beats / 2, tune->beats);
  const int place = ((aligned + beat - start - first) % round + round) % round;
  return &draft->cells
              .of[place < count && first + place < start ? draft->rhythm[first + place] : 0];
}

static bool links_rhythm(const cq_steer* steer)
{
  return steer->steering->rhythm_link && steer->first < steer->stop;
}

static int gesture_at(const cq_steer* steer, int32_t at)
{
  const cq_form* form = &steer->draft->form;
  const cq_ticks length = steer->steering->gesture_length;
  const int64_t point = (int64_t)(at - form->start) * CQ_GESTURE_POINTS /
                        (length > 0 ? length : form->end - form->start);
  return steer->steering->gesture.pitches[CQ_CLAMP(point, 0, CQ_GESTURE_POINTS - 1)];
}

void cq_steer_close_beat(const cq_steer* steer, cq_choice* choice)
{
  // The last note waits until a drawn line has got where it is going.
  const int last = gesture_at(steer, steer->draft->form.end - 1);
  for (cq_outcome* option = choice->options; last && option < choice->options + choice->count;
       ++option) {
    const int drawn = gesture_at(steer, option->value * steer->draft->tune.beat);
    option->score -= drawn && (float)abs(drawn - last) > gesture_width ? CQ_RULE : 0;
  }
  for (int i = choice->count - 1; links_rhythm(steer) && i >= 0; --i) {
    if (linked_cell(steer, choice->options[i].value)->count) {
      choice->options[i].score += CQ_RULE;
      return;
    }
  }
}

// Whether our gap of this number should be longer (1) or shorter (-1) than the one before, or
// equal.
static int linked_change(const cq_steer* steer, int gap)
{
  const cq_tune_tone* tones = &steer->draft->tune.tones[steer->first];
  const int gaps = steer->stop - steer->first - 1;
  const cq_tune_tone* now = &tones[gap % gaps];
  const cq_tune_tone* before = &tones[(gap - 1) % gaps];
  return cq_sign(now[1].at - now->at - (before[1].at - before->at));
}

// How many gaps a cell would close against the linked contour, or leave open for too long.
static int contour_faults(const cq_steer* steer, int beat, const cq_cell* cell)
{
  const cq_tune* tune = &steer->draft->tune;
  int count = tune->count - steer->draft->past.count;
  int32_t last = count ? tune->tones[tune->count - 1].at : 0;
  int32_t last_gap = count > 1 ? last - tune->tones[tune->count - 2].at : 0;
  int faults = 0;
  for (int i = 0; i <= cell->count && steer->stop - steer->first > 1; ++i, ++count) {
    const int32_t at = beat * tune->beat + (i < cell->count ? cell->onsets[i] : tune->beat);
    if (count > 1) {
      const int change = cq_sign(at - last - last_gap);
      const int wanted = linked_change(steer, count - 1);
      faults += i < cell->count ? change != wanted : change > wanted;
    }
    last_gap = at - last;
    last = at;
  }
  return faults;
}

// With more or fewer notes than the player's phrase, ours cannot follow its contour gap by gap and
// still keep to its bars. If that phrase mostly alternates busy and calm beats, we follow those.
static bool keeps_busy_beats(const cq_steer* steer)
{
  const cq_draft* draft = steer->draft;
  const int first = draft->tune.tones[steer->first].at / draft->tune.beat;
  const int last = draft->tune.tones[steer->stop - 1].at / draft->tune.beat;
  int changes = 0;
  for (int beat = first; beat < last; ++beat) {
    changes += draft->cells.of[draft->rhythm[beat]].count !=
               draft->cells.of[draft->rhythm[beat + 1]].count;
  }
  return steer->steering->density != 0 && 2 * changes > last - first;
}

void cq_steer_cell(const cq_steer* steer, int beat, cq_choice* choice)
{
  const cq_steering* steering = steer->steering;
  const cq_draft* draft = steer->draft;
  const int done = beat - draft->form.start / draft->tune.beat;
  const float pace = draft->past.pace * exp2f(steering->density);
  const cq_cell* linked = links_rhythm(steer) ? linked_cell(steer, beat) : NULL;
  const bool by_beats = linked && keeps_busy_beats(steer);
  // What the beats so far have fallen short by is made up over the next two.
  const float wanted =
      by_beats ? (float)linked->count * exp2f(steering->density)
               : pace + (pace * (float)done - (float)(draft->tune.count - draft->past.count)) / 2;
  // A contour can always be kept by waiting longer, so it needs the pace held too.
  const bool contour = steering->rhythm_link == CQ_RHYTHM_LINK_CONTOUR;
  const float insistence = sqrtf(fmaxf(fabsf(steering->density), contour ? 0.5F : 0));
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const cq_cell* cell = &draft->cells.of[option->value];
    const float off = (float)cell->count - wanted;
    if (linked && steering->rhythm_link == CQ_RHYTHM_LINK_GRID) {
      option->score += cell == linked ? CQ_RULE : 0;
    } else if (linked && !by_beats) {
      option->score -= CQ_RULE / 4 * (float)contour_faults(steer, beat, cell);
    }
    if (insistence > 0 && !(draft->form.close && beat == draft->form.close_beat)) {
      option->score -= fminf(3 * CQ_STRONG * insistence * off * off / fmaxf(pace, 1), CQ_RULE / 2);
    }
  }
}

// Whether a pitch for a tone would complete a figure that was rejected.
static bool is_rejected(const cq_steer* steer, int tone, int pitch)
{
  if (!steer->steering->rejected_count || tone < steer->draft->past.count + 2) {
    return false;
  }
  const cq_tune_tone* at = &steer->draft->tune.tones[tone];
  const size_t bit =
      figure_bit(at[-2].pitch, at[-1].pitch, pitch, at[-1].at - at[-2].at, at->at - at[-1].at);
  return steer->rejected[bit / 8] >> bit % 8 & 1U;
}

// Whether a pitch for a tone would complete a figure of three notes that the player's phrase has,
// on any degree.
static bool is_played(const cq_steer* steer, int tone, int pitch)
{
  if (steer->steering->fidelity == 0 || tone < steer->draft->past.count + 2) {
    return false;
  }
  const uint8_t* steps = steer->draft->steps;
  const cq_tune_tone* at = &steer->draft->tune.tones[tone];
  const int before = steps[at[-1].pitch] - steps[at[-2].pitch];
  const int move = steps[pitch] - steps[at[-1].pitch];
  for (int i = steer->first + 2; i < steer->stop; ++i) {
    const cq_tune_tone* old = &steer->draft->tune.tones[i];
    if (steps[old->pitch] - steps[old[-1].pitch] == move &&
        steps[old[-1].pitch] - steps[old[-2].pitch] == before) {
      return true;
    }
  }
  return false;
}

static float follow_gesture(int drawn, int pitch)
{
  const float off = fabsf((float)(pitch - drawn)) / gesture_width;
  return !drawn ? 0 : off < 4 ? -off * off : -8 * off + 16;
}

void cq_steer_pitch(const cq_steer* steer, int32_t at, int tone, cq_choice* choice)
{
  const cq_draft* draft = steer->draft;
  const cq_tune_tone* tones = draft->tune.tones;
  const int moves = steer->stop - steer->first - 1;
  const bool contour =
      steer->steering->pitch_link == CQ_PITCH_LINK_CONTOUR && moves > 0 && tone > draft->past.count;
  const int model = contour ? steer->first + 1 + (tone - draft->past.count - 1) % moves : 0;
  const int drawn = gesture_at(steer, at);
  const float attraction = at % draft->tune.beat ? CQ_MILD : 2 * CQ_STRONG;
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const int pitch = option->value;
    option->score += follow_gesture(drawn, pitch) - CQ_RULE * (float)(3 - standing(steer, pitch));
    option->score += is_linked(steer, pitch) ? (tone < 0 ? 3 * CQ_STRONG : attraction) : 0;
    // With its neighbours barred, the likeliest note to follow any other would be itself.
    option->score -= steer->classes && tone > 0 && pitch == tones[tone - 1].pitch ? hammering : 0;
    option->score -= is_rejected(steer, tone, pitch) ? 2 * CQ_STRONG : 0;
    option->score += is_played(steer, tone, pitch) ? CQ_MILD * steer->steering->fidelity : 0;
    if (contour && cq_sign(pitch - tones[tone - 1].pitch) ==
                       cq_sign(tones[model].pitch - tones[model - 1].pitch)) {
      option->score += CQ_RULE / 4;
    }
  }
}

float cq_steer_draft(const cq_steer* steer)
{
  const cq_draft* draft = steer->draft;
  float score = 0;
  for (int i = draft->past.count; i < draft->tune.count; ++i) {
    const cq_tune_tone* tone = &draft->tune.tones[i];
    score += CQ_STRONG * follow_gesture(gesture_at(steer, tone->at), tone->pitch) -
             (is_rejected(steer, i, tone->pitch) ? rejection : 0) +
             (is_played(steer, i, tone->pitch) ? 2 * CQ_STRONG * steer->steering->fidelity : 0);
  }
  return score / (float)(draft->tune.count - draft->past.count);
}

bool cq_steer_rejects(const cq_steer* steer)
{
  const cq_draft* draft = steer->draft;
  int rejected = 0;
  for (int i = draft->past.count; i < draft->tune.count; ++i) {
    rejected += is_rejected(steer, i, draft->tune.tones[i].pitch);
  }
  return 2 * rejected > draft->tune.count - draft->past.count;
}
