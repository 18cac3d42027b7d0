// Shapes a whole phrase, whose notes already have the touch and timing of those they descend from:
// it shares the swing, plays louder where the sheet builds, and slows a full close by Friberg and
// Sundberg's kinematic model.

#include "production/steps.h"

#include "consequent/base.h"

#include <math.h>

enum {
  RITARD_BARS = 2, // At most
};

// The last tempo of the fullest ritard, as a share of the first.
static const double slowest = 0.5;

// How much louder a phrase is at its most intense.
static const float swell = 0.15F;

typedef struct {
  cq_ticks from;
  double span;
  double tempo; // The last, as a share of the first
} ritard;

// Tempo falls to w as sqrt(1 + (w * w - 1) * x) over the score's position x. That is even braking,
// or q = 2 in their model.
static cq_ticks delay(ritard slowing, cq_ticks at)
{
  if (at <= slowing.from || slowing.span <= 0) {
    return 0;
  }
  const double x = fmin((double)(at - slowing.from) / slowing.span, 1);
  const double tempo = sqrt(1 + (slowing.tempo * slowing.tempo - 1) * x);
  return llround(slowing.span * x * (2 / (1 + tempo) - 1));
}

// The bar lines cannot move, so the ritard takes its time from the last note: half of it at most.
static ritard plan_ritard(const cq_frame* frame, const cq_sheet* sheet, const cq_phrase* phrase)
{
  const bool stops = sheet->stop < frame->end || !(frame->figures || frame->drums);
  const bool has_one = sheet->finished && (frame->revision != CQ_REVISE_RHYTHM || frame->figures);
  if (frame->close != CQ_CLOSE_FULL || !stops || has_one || !phrase->count ||
      !(frame->request->ritard > 0)) {
    return (ritard){0};
  }
  const cq_ticks close = phrase->notes[phrase->count - 1].note.onset;
  const double tempo = 1 - (1 - slowest) * fmin(frame->request->ritard, 1);
  const cq_ticks longest =
      CQ_MIN(close - frame->entry, RITARD_BARS * cq_metre_bar(frame->request->metre));
  const double span =
      fmin((double)longest, (double)(frame->end - close) / 2 * (1 + slowest) / (1 - slowest));
  return (ritard){close - (cq_ticks)span, span, tempo};
}

// Delays a time that is a straight off-beat eighth.
static cq_ticks swung(cq_ticks time, cq_ticks bar_line, float swing)
{
  const bool off_beat = (time - bar_line) % CQ_QUARTER == CQ_QUARTER / 2;
  return time + (off_beat ? lroundf((swing - 0.5F) * CQ_QUARTER) : 0);
}

// A tune that has no swing of the player's to copy takes that of the figures under it.
static void share_swing(cq_phrase* phrase)
{
  enum {
    HEARD = 64
  };
  cq_heard under[HEARD];
  size_t count = 0;
  for (size_t i = 0; i < phrase->count && count < HEARD; ++i) {
    under[count] = phrase->notes[i];
    count += under[count].role != CQ_ROLE_MELODY;
  }
  const float swing = cq_swing_of(under, count);
  for (size_t i = 0; i < phrase->count && swing > 0.5F; ++i) {
    cq_note* note = &phrase->notes[i].note;
    if (phrase->notes[i].role == CQ_ROLE_MELODY && !note->deviation) {
      const cq_ticks bar_line = note->onset - note->in_bar;
      const cq_ticks end = swung(note->onset + note->length, bar_line, swing);
      note->deviation = (int32_t)(swung(note->onset, bar_line, swing) - note->onset);
      note->length = (int32_t)CQ_MAX(end - cq_note_start(note), note->length / 2 + 1);
    }
  }
}

void cq_express(const cq_frame* frame, const cq_sheet* sheet, cq_phrase* phrase)
{
  share_swing(phrase);
  const ritard slowing = plan_ritard(frame, sheet, phrase);
  for (size_t i = 0; i < phrase->count; ++i) {
    cq_note* note = &phrase->notes[i].note;
    // An answer is never so laid back that it comes in late.
    const bool is_late = frame->request->purpose == CQ_PURPOSE_ANSWER && !i &&
                         cq_note_start(note) >= frame->request->latest_entry;
    const cq_ticks start =
        (is_late ? CQ_MIN(note->onset, cq_note_start(note)) : cq_note_start(note)) +
        delay(slowing, note->onset);
    const cq_ticks end = cq_note_end(note) + delay(slowing, note->onset + note->length);
    const cq_ticks exact = CQ_MIN(CQ_MAX(start, frame->request->start), frame->end - 1);
    const cq_ticks least = CQ_MIN((note->length + 1) / 2, frame->end - exact);
    note->deviation = (int32_t)(exact - note->onset);
    note->length = (int32_t)CQ_MAX(CQ_MIN(end, frame->end) - exact, least);

    const float louder = 1 + swell * sheet->bars[cq_sheet_find(sheet, note->onset)].intensity;
    note->velocity = (uint8_t)CQ_CLAMP(lroundf((float)note->velocity * louder), 1, 127);
  }
}
