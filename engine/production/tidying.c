#include "production/tidying.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

static int compare_notes(const void* one, const void* other)
{
  const cq_heard* a = one;
  const cq_heard* b = other;
  return CQ_ORDER(cq_compare_notes(a, b), a->voice - b->voice);
}

void cq_phrase_thin(cq_phrase* phrase)
{
  size_t kept = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    const cq_note* note = &phrase->notes[i].note;
    if (!kept || phrase->notes[kept - 1].note.onset != note->onset) {
      phrase->notes[kept++] = phrase->notes[i];
    } else if (note->velocity >= phrase->notes[kept - 1].note.velocity) {
      phrase->notes[kept - 1] = phrase->notes[i];
    }
  }
  phrase->count = kept;
}

// A key is let go before it is struck again, and struck only once at a time. In a single line each
// note gives way to the next.
static void part_overlaps(cq_phrase* phrase, bool one_line)
{
  size_t kept = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    const cq_note* note = &phrase->notes[i].note;
    cq_heard* held = NULL;
    for (size_t j = kept; j-- && !held;) {
      const cq_note* earlier = &phrase->notes[j].note;
      held = one_line || (earlier->pitch == note->pitch && earlier->channel == note->channel)
                 ? &phrase->notes[j]
                 : NULL;
    }
    const cq_ticks room = held ? cq_note_start(note) - cq_note_start(&held->note) : 1;
    if (room <= 0) {
      continue;
    }
    if (held) {
      held->note.length = (int32_t)CQ_MIN(held->note.length, room);
    }
    phrase->notes[kept++] = phrase->notes[i];
  }
  phrase->count = kept;
}

// MusiCog's feedback: the segments are those that perception hears, not those that were planned.
static void hear_ourselves(cq_segment_finder* segments, cq_phrase* phrase)
{
  uint32_t begun = 0;
  size_t settled = 0;
  *segments = (cq_segment_finder){0};
  for (size_t i = 0; i <= phrase->count; ++i) {
    if (i < phrase->count) {
      cq_heard heard = phrase->notes[i];
      heard.under_chord = heard.segment_start = false;
      for (size_t j = i + 1; j < phrase->count && phrase->notes[j].note.onset == heard.note.onset;
           ++j) {
        heard.under_chord = heard.under_chord || phrase->notes[j].voice == heard.voice;
      }
      heard.phrase_start = !heard.under_chord && !(begun >> heard.voice & 1U);
      begun |= (uint32_t)heard.phrase_start << heard.voice;
      cq_segment_finder_hear(segments, &heard, NULL);
    } else {
      cq_segment_finder_flush(segments);
    }
    for (cq_heard heard; cq_heard_queue_next(&segments->queue, &heard);) {
      heard.segment_start = heard.segment_start || heard.phrase_start;
      phrase->notes[settled++] = heard;
    }
  }
}

void cq_phrase_enter(cq_phrase* phrase, cq_ticks entry, int32_t in_bar, cq_ticks latest)
{
  const cq_ticks first = phrase->count ? phrase->notes->note.onset : latest;
  for (size_t i = 0; first > latest && i < phrase->count && phrase->notes[i].note.onset == first;
       ++i) {
    cq_heard* heard = &phrase->notes[i];
    heard->note.length = (int32_t)CQ_MIN(heard->note.length + first - entry, CQ_LONGEST_NOTE);
    heard->note.onset = entry;
    heard->note.in_bar = in_bar;
    heard->note.deviation = 0;
    heard->in_chord = (int32_t)CQ_MAX(heard->in_chord - (first - entry), 0);
  }
}

void cq_phrase_hear_chords(cq_phrase* phrase, cq_chord_finder* finder)
{
  size_t settled = 0;
  *finder = (cq_chord_finder){0};
  for (size_t i = 0; i <= phrase->count; ++i) {
    if (i < phrase->count) {
      cq_chord_finder_hear(finder, &phrase->notes[i]);
    } else {
      cq_chord_finder_flush(finder);
    }
    for (cq_heard heard; cq_heard_queue_next(&finder->queue, &heard); ++settled) {
      phrase->notes[settled].chord = heard.chord;
      phrase->notes[settled].in_chord = heard.in_chord;
    }
  }
}

void cq_phrase_sort(cq_phrase* phrase)
{
  qsort(phrase->notes, phrase->count, sizeof(cq_heard), compare_notes);
}

void cq_phrase_splice(const cq_phrase* original, cq_ticks from, cq_phrase* phrase)
{
  size_t kept = 0;
  size_t dropped = 0;
  while (kept < original->count && original->notes[kept].note.onset < from) {
    ++kept;
  }
  while (dropped < phrase->count && phrase->notes[dropped].note.onset < from) {
    ++dropped;
  }
  phrase->count = CQ_MIN(kept + phrase->count - dropped, CQ_MOST_PHRASE_NOTES);
  memmove(phrase->notes + kept, phrase->notes + dropped, (phrase->count - kept) * sizeof(cq_heard));
  memcpy(phrase->notes, original->notes, kept * sizeof(cq_heard));
}

void cq_phrase_tidy(cq_phrase* phrase, bool one_line, cq_segment_finder* segments)
{
  part_overlaps(phrase, one_line);
  hear_ourselves(segments, phrase);
}
