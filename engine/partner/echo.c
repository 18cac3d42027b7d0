#include "partner/echo.h"

#include "motifs/catalogue.h"

// What a step from one note to the next is worth.
enum {
  SAME_STEP = 4, // The same size of interval, after the same time
  SAME_INTERVAL = 2,
  SAME_SHAPE = 1, // The same time, and the same way up or down
  OTHER_STEP = -4,
  LEAST_ECHO = 3 * SAME_STEP, // Four notes, since any two tunes share three
};

enum {
  LONGEST_LEAD = 128
};

typedef struct {
  const cq_heard* notes;
  size_t count;
  uint32_t places[CQ_MOST_SHOWN_HEARD];
} line;

static bool is_melodic(const cq_heard* heard)
{
  return !heard->under_chord && !cq_note_is_drum(&heard->note);
}

static int likeness(const line* a, size_t i, const line* b, size_t j)
{
  const cq_note* a_to = &a->notes[a->places[i]].note;
  const cq_note* a_from = &a->notes[a->places[i - 1]].note;
  const cq_note* b_to = &b->notes[b->places[j]].note;
  const cq_note* b_from = &b->notes[b->places[j - 1]].note;
  const int a_leap = a_to->pitch - a_from->pitch;
  const int b_leap = b_to->pitch - b_from->pitch;
  const bool same_time = a_to->onset - a_from->onset == b_to->onset - b_from->onset;
  if (cq_intervals_agree(a_leap, b_leap)) {
    return same_time ? SAME_STEP : SAME_INTERVAL;
  }
  return same_time && a_leap * b_leap > 0 ? SAME_SHAPE : OTHER_STEP;
}

// Walks along both lines from a pair of notes, and keeps any stretch that is as good as `best`.
static void match(const line* voice, size_t i, const line* lead, size_t j, int* best, cq_echo* echo)
{
  int score = 0;
  size_t count = 1;
  while (++i < voice->count && ++j < lead->count) {
    score += likeness(voice, i, lead, j);
    if (score <= 0 || ++count > CQ_MOST_ECHOED_NOTES) {
      score = 0;
      count = 1;
    } else if (score >= *best) {
      *best = score;
      echo->count = count;
      for (size_t k = 0; k < count; ++k) {
        echo->heard[k] = voice->places[i + 1 - count + k];
        echo->offered[k] = lead->places[j + 1 - count + k];
      }
    }
  }
}

cq_echo cq_find_echo(const cq_heard* heard, size_t count, const cq_shown_phrase* phrase)
{
  line lead = {.notes = phrase->notes};
  line voice = {.notes = heard};
  for (uint32_t i = 0; i < phrase->count && lead.count < LONGEST_LEAD; ++i) {
    if (phrase->notes[i].role == CQ_ROLE_MELODY && is_melodic(&phrase->notes[i])) {
      lead.places[lead.count++] = i;
    }
  }
  cq_echo echo = {0};
  int best = LEAST_ECHO;
  for (size_t number = CQ_MOST_VOICES; number--;) {
    voice.count = 0;
    for (uint32_t i = 0; i < count && heard[i].note.onset < phrase->start; ++i) {
      if (heard[i].voice == number && !heard[i].own && is_melodic(&heard[i])) {
        voice.places[voice.count++] = i;
      }
    }
    for (size_t j = lead.count; j-- > 1;) {
      match(&voice, 0, &lead, j, &best, &echo);
    }
    for (size_t i = 0; i < voice.count; ++i) {
      match(&voice, i, &lead, 0, &best, &echo);
    }
  }
  return echo;
}
