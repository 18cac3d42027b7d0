#include "production/melody/past.h"

// The shift, in semitones and by whole octaves, that brings a register nearest to a drawn gesture,
// or else into the range.
static int octaves_to_fit(const cq_steering* steering, int centre)
{
  int sum = 0;
  int points = 0;
  for (int i = 0; i < CQ_GESTURE_POINTS; ++i) {
    sum += steering->gesture.pitches[i];
    points += steering->gesture.pitches[i] > 0;
  }
  const int margin = CQ_MIN((cq_highest_pitch(steering) - steering->lowest) / 2, 7);
  const int lowest = steering->lowest ? steering->lowest + margin : 0;
  const int highest = cq_highest_pitch(steering) - (steering->headroom ? margin : 0);
  const int wanted = CQ_CLAMP(points ? sum / points : centre, lowest, highest);
  return (int)cq_floor_to(wanted - centre + 6, 12);
}

// With only our own phrases to go on, each would take its register from the last, and drift.
static void keep_to_register(cq_draft* draft, int centre)
{
  enum {
    REACH = 9
  };
  centre = CQ_CLAMP(centre, REACH, CQ_PITCHES - 1 - REACH);
  cq_tune* tune = &draft->tune;
  for (cq_tune_tone* tone = tune->tones; tone < tune->tones + tune->count; ++tone) {
    tone->pitch = (uint8_t)cq_octave_within(tone->pitch, centre - REACH, centre + REACH);
  }
  cq_draft_begin(draft, draft->key, centre, draft->form.start, draft->form.end);
  draft->past.centre = centre;
}

void cq_take_past(cq_draft* draft, const cq_frame* frame)
{
  const cq_steering* steering = &frame->request->steering;
  cq_tune* tune = &draft->tune;
  cq_tune_take(tune, frame->notes, frame->imagined ? 0 : frame->count, frame->request->metre);
  const cq_note* last =
      &(tune->count ? &frame->notes[tune->tones[tune->count - 1].origin] : &frame->home)->note;
  // With no tune so far, an empty bar comes before the first.
  const int32_t start = cq_tune_place(tune, frame->entry - last->onset, frame->in_bar) +
                        (tune->count ? 0 : tune->bar);
  const int32_t end = start + (int32_t)(frame->end - frame->entry);
  cq_draft_begin(draft, frame->key, last->pitch, start, end);

  // The tune is remembered as it would have been played in the range and the key that are set.
  const int moved = octaves_to_fit(steering, draft->past.centre);
  if (moved || steering->key.scale) {
    for (cq_tune_tone* tone = tune->tones; tone < tune->tones + tune->count; ++tone) {
      const int shift = tone->own ? octaves_to_fit(steering, tone->pitch) : moved;
      const int pitch = cq_octave_within(tone->pitch + shift, 0, CQ_PITCHES - 1);
      tone->pitch = (uint8_t)(steering->key.scale ? cq_key_fit(steering->key, pitch, -1) : pitch);
    }
    cq_draft_begin(draft, frame->key, CQ_CLAMP(last->pitch + moved, 0, CQ_PITCHES - 1), start, end);
  }
  if (frame->unplayed && tune->count) {
    const int home = frame->home.note.pitch;
    keep_to_register(draft, home + octaves_to_fit(steering, home));
  }
  draft->form.close = frame->close;
}

// An answer opens as its question did, and so does the second phrase of a period. A new period
// returns to one of the player's themes as often as it goes its own way.
int cq_choose_theme(const cq_frame* frame, const cq_draft* draft, cq_random* random)
{
  const cq_tune* tune = &draft->tune;
  const int count = draft->past.count;
  const bool answers = frame->request->purpose == CQ_PURPOSE_ANSWER;
  if (!count || (!answers && !tune->tones[count - 1].own) ||
      (!answers && frame->request->ending == CQ_ENDING_OPEN)) {
    return -1;
  }
  int first = count - 1;
  if (answers) {
    const int turn = cq_frame_tone(draft, frame->turn);
    first = CQ_MIN(first, turn);
  } else if (frame->close == CQ_CLOSE_FULL) {
    while (first && !tune->tones[first].phrase_start) {
      --first;
    }
  } else {
    float themes[CQ_MOST_HEARD];
    for (int i = 0; i < count; ++i) {
      const cq_tune_tone* tone = &tune->tones[i];
      themes[i] = tone->own ? 0.0F : !i ? 3.0F : (float)(tone->phrase_start || tone[-1].own);
    }
    first = (int)cq_random_choose(random, themes, (size_t)count);
    if (first == count || cq_random_below(random, 2)) {
      return -1;
    }
  }
  return (tune->tones[first].at + tune->bar / 2) / tune->bar;
}
