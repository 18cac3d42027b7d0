#include "counterpoint/passing_notes.h"

#include "music/sonority.h"

enum {
  PASSING_LENGTH = CQ_QUARTER / 2,
  FASTEST_PASSING_TEMPO = 160,
};

// Of the thirds that may be filled, when sampling.
static const double filled_share = 0.7;

static bool has_room_to_pass(const cq_voiced_span* span)
{
  const cq_note* last = &span->last->note;
  const cq_note* next = &span[1].first->note;
  const cq_ticks passes = cq_note_start(next) - PASSING_LENGTH;
  return !span->closes && last->tempo <= FASTEST_PASSING_TEMPO &&
         next->onset - span->first->note.onset >= 2 * PASSING_LENGTH &&
         next->onset - last->onset >= PASSING_LENGTH &&
         passes > cq_note_start(&span->first->note) &&
         cq_note_end(last) > passes + PASSING_LENGTH / 2;
}

// The step between two notes a third apart, or 0.
static int step_between(const cq_voiced_span* span, int from, int to)
{
  const int size = abs(to - from);
  if (!from || (size != 3 && size != 4)) {
    return 0;
  }
  const int step = (cq_key_step(span->key, from) + cq_key_step(span->key, to)) / 2;
  const int pitch = size == 4 ? (from + to) / 2 : cq_key_pitch(span->key, step);
  const bool between = (pitch - from) * (to - pitch) > 0;
  return between && cq_key_holds(span->key, pitch) ? pitch : 0;
}

// Whether it goes with another voice, which moves from `start` through `now` to `next`.
static bool goes_with(int pitch, int to, int start, int now, int next)
{
  const int size = abs(pitch - now);
  return size > 1 && !cq_are_consecutive(pitch, now, to, next) &&
         (start == now || (cq_is_consonant(size) && !cq_is_perfect(size)));
}

// Moves the voices of `late` that pass on their way to the next span's chord.
static void pass(const cq_chorale_task* task, const cq_voiced_span* span, cq_random* random,
                 cq_voiced_chord* late)
{
  const uint8_t* start = span->chosen.pitches;
  const uint8_t* next = span[1].chosen.pitches;
  const cq_ticks end = cq_note_start(&span[1].first->note);
  const cq_dissonances dissonances =
      cq_dissonance_with(&task->other_parts, end - PASSING_LENGTH, end);
  for (size_t voice = CQ_LOWER_VOICES; voice--;) {
    const int pitch = step_between(span, start[voice], next[voice]);
    bool fits = cq_limits_allow(&task->limits, pitch) && !dissonances.of[pitch % 12] &&
                (!task->chord || cq_has_class(task->chord, pitch)) &&
                goes_with(pitch, next[voice], span->first->note.pitch, span->last->note.pitch,
                          span[1].first->note.pitch) &&
                (pitch < span->last->note.pitch) == (start[voice] < span->last->note.pitch);
    for (size_t other = 0; other < CQ_LOWER_VOICES; ++other) {
      fits &= other == voice || !start[other] ||
              (goes_with(pitch, next[voice], start[other], late->pitches[other], next[other]) &&
               (pitch < late->pitches[other]) == (other < voice));
    }
    if (fits && (!task->sampled || cq_random_unit(random) < filled_share)) {
      late->pitches[voice] = (uint8_t)pitch;
    }
  }
}

static void add_note(cq_parts* parts, const cq_voiced_chord* voicing, cq_lower_voice voice,
                     cq_note note, cq_ticks end)
{
  note.pitch = voicing->pitches[voice];
  note.length = (int32_t)(end - cq_note_start(&note));
  parts->notes[parts->count++] =
      (cq_part_note){note, voicing->sonority == CQ_NO_SONORITY ? 0 : (uint8_t)voice};
}

void cq_write_parts(const cq_chorale_task* task, const cq_voiced_span* spans, size_t count,
                    cq_random* random, cq_parts* parts)
{
  for (const cq_voiced_span* span = spans; span < spans + count; ++span) {
    const cq_ticks end = cq_note_end(&span->last->note);
    cq_voiced_chord late = span->chosen;
    cq_note passing = span->last->note;
    if (span + 1 < spans + count && has_room_to_pass(span)) {
      pass(task, span, random, &late);
      const cq_note* next = &span[1].first->note;
      const int32_t later = (int32_t)(next->onset - PASSING_LENGTH - passing.onset);
      passing.onset += later;
      passing.in_bar = (passing.in_bar + later) % cq_metre_bar(passing.metre);
      passing.deviation = next->deviation;
    }
    for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
      if (span->chosen.pitches[voice]) {
        const bool passes = late.pitches[voice] != span->chosen.pitches[voice];
        add_note(parts, &span->chosen, voice, span->first->note,
                 passes ? cq_note_start(&passing) : end);
      }
    }
    for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
      if (late.pitches[voice] != span->chosen.pitches[voice]) {
        add_note(parts, &late, voice, passing, end);
      }
    }
  }
}
