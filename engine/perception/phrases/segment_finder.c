#include "perception/phrases/segment_finder.h"

#include "consequent/base.h"

// The thesis's cohesion tolerance, in standard deviations, and the rate of their running estimate.
static const float TOLERANCE = 0.01F;
static const float RATE = 0.1F;

// A drop this small is rounding or a drifting tempo, however even the line has been.
static const float LEAST_DROP = 0.005F;

// Below this a note does not follow from the one before at all, and may stand alone.
static const float BROKEN = 0.1F;

static const double LONGEST_WAIT_SECONDS = 1.0;

// Decides whether the voice's last note starts a segment, given the cohesion of the next.
static void resolve(cq_segment_finder* finder, cq_segment_voice* voice, float next_cohesion)
{
  if (voice->in_doubt && next_cohesion >= voice->cohesion - LEAST_DROP) {
    finder->queue.notes[voice->place].segment_start = true;
    voice->notes[0] = voice->line.last;
    voice->count = 1;
  }
  voice->in_doubt = false;
}

// The best that a next note could do, coming no sooner than `now`.
static float best_cohesion_from(const cq_segment_voice* voice, cq_ticks now)
{
  cq_note next = voice->line.last;
  next.onset = CQ_MAX(now, next.onset + next.length);
  return cq_melodic_cohesion(&voice->line, &next, 0, 0);
}

static cq_ticks longest_wait(const cq_note* note)
{
  return (cq_ticks)(LONGEST_WAIT_SECONDS / cq_seconds_per_tick(note->tempo));
}

static void settle(cq_segment_finder* finder, cq_ticks now)
{
  for (; finder->queue.settled != finder->queue.heard; ++finder->queue.settled) {
    const unsigned place = finder->queue.settled % CQ_HEARD_QUEUE_SIZE;
    const cq_note* note = &finder->queue.notes[place].note;
    cq_segment_voice* voice = &finder->voices[finder->queue.notes[place].voice];
    if (voice->in_doubt && voice->place == place) {
      if (now - note->onset < longest_wait(note) && !cq_heard_queue_is_full(&finder->queue)) {
        return;
      }
      resolve(finder, voice, best_cohesion_from(voice, now));
    }
  }
}

// The share of the player's other sounding voices that a step to this note crosses.
static float voice_crossing_cost(const cq_segment_finder* finder, const cq_heard* heard)
{
  const cq_note* note = &heard->note;
  const int from = finder->voices[heard->voice].line.last.pitch;
  int others = 0;
  int crossed = 0;
  for (unsigned i = 0; i < finder->voice_count; ++i) {
    const cq_note* other = &finder->voices[i].line.last;
    if (finder->voices[i].count && i != heard->voice && other->channel == note->channel &&
        cq_note_end(other) - other->length / 3 > note->onset) {
      ++others;
      crossed += (from - other->pitch) * (note->pitch - other->pitch) < 0;
    }
  }
  return others ? (float)crossed / (float)others : 0;
}

// Returns whether the note is sure to start a segment.
static bool extend(cq_segment_finder* finder, const cq_heard* heard,
                   const cq_predictability* predictability)
{
  cq_segment_voice* voice = &finder->voices[heard->voice];
  cq_note note = heard->note;
  voice->notes[voice->count] = note;
  // After a drop, memory is asked about the segment that the drop would start.
  const size_t from = voice->in_doubt ? voice->count - 1U : 0;
  const float predicted =
      predictability
          ? predictability->of(predictability->memory, voice->notes + from, voice->count + 1 - from)
          : 0;
  if (cq_note_is_drum(&note)) {
    note.pitch = voice->line.last.pitch;
  }
  const float cohesion =
      cq_melodic_cohesion(&voice->line, &note, predicted, voice_crossing_cost(finder, heard));
  resolve(finder, voice, cohesion);

  const float tolerated = CQ_MAX(LEAST_DROP, TOLERANCE * sqrtf(voice->variance));
  const bool starts = voice->count == CQ_LONGEST_SEGMENT || cohesion < BROKEN;
  voice->in_doubt = !starts && voice->count > 1 && cohesion < voice->cohesion - tolerated;
  voice->count = starts ? 0 : voice->count;
  voice->notes[voice->count++] = heard->note;

  const float change = cohesion - voice->mean;
  voice->mean += RATE * change;
  voice->variance += RATE * (change * change - voice->variance);
  voice->cohesion = cohesion;
  cq_line_extend(&voice->line, &heard->note);
  return starts;
}

void cq_segment_finder_hear(cq_segment_finder* finder, const cq_heard* heard,
                            const cq_predictability* predictability)
{
  const unsigned place = finder->queue.heard % CQ_HEARD_QUEUE_SIZE;
  cq_segment_voice* voice = &finder->voices[heard->voice];
  cq_heard_queue_push(&finder->queue, heard);
  finder->voice_count = CQ_MAX(finder->voice_count, heard->voice + 1U);
  if (heard->under_chord) {
    finder->queue.notes[place].segment_start = false;
  } else if (heard->voice_start || !voice->count) {
    resolve(finder, voice, 0);
    *voice = (cq_segment_voice){
        .line = cq_line_start(&heard->note), .notes = {heard->note}, .count = 1, .mean = 0.5F};
    finder->queue.notes[place].segment_start = true;
  } else {
    finder->queue.notes[place].segment_start = extend(finder, heard, predictability);
    voice->place = (uint8_t)place;
  }
  settle(finder, heard->note.onset);
}

void cq_segment_finder_flush(cq_segment_finder* finder)
{
  // A voice's last note has nothing to start, and closes the segment before it.
  for (size_t i = 0; i < finder->voice_count; ++i) {
    finder->voices[i].in_doubt = false;
  }
  finder->queue.settled = finder->queue.heard;
}
