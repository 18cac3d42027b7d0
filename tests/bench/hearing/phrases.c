#include "tests/bench/hearing/hearing.h"

#include "consequent/base.h"
#include "tests/support/phrase_score.h"

#include <stdio.h>
#include <time.h>

// A phrase starts after a rest, or after a note twice as long as its voice's mean so far.
static void mark_rests_and_long_notes(heard_piece* piece)
{
  struct {
    cq_ticks first;
    cq_ticks gaps;
    cq_note last;
  } voices[CQ_MOST_VOICES] = {0};
  for (cq_heard* heard = piece->notes; heard < piece->notes + piece->count; ++heard) {
    if (heard->under_chord) {
      continue;
    }
    const cq_ticks onset = heard->note.onset;
    const cq_note* last = &voices[heard->voice].last;
    if (heard->voice_start) {
      voices[heard->voice].first = onset;
      voices[heard->voice].gaps = 0;
    } else {
      heard->phrase_start = onset - cq_note_end(last) >= CQ_QUARTER / 2 ||
                            (onset - last->onset) * ++voices[heard->voice].gaps >=
                                2 * (onset - voices[heard->voice].first);
    }
    voices[heard->voice].last = heard->note;
  }
}

static void measure(const char* set, heard_touch touch)
{
  static const char* const touches[TOUCHES] = {"",       ", staccato", ", legato",
                                               ", slow", ", fast",     ", wrong bars"};
  static cq_phrase_finder finder;
  cq_corpus corpus = cq_corpus_open(set);
  double pieces = 0;
  double listener = 0;
  double baseline = 0;
  double notes = 0;
  clock_t spent = 0;
  for (size_t i = 0; i < corpus.count; ++i) {
    if (cq_corpus_is_test(&corpus, i)) {
      heard_piece piece = heard_piece_read(&corpus, i, true, touch);
      pieces += 1;
      notes += (double)piece.count;
      listener += phrases_f1(&piece, piece.notes);
      mark_rests_and_long_notes(&piece);
      baseline += phrases_f1(&piece, piece.notes);
      const clock_t start = clock();
      finder = (cq_phrase_finder){0};
      phrases_find(&finder, piece.notes, piece.count, piece.notes);
      spent += clock() - start;
      heard_piece_free(&piece);
    }
  }
  char data[64];
  snprintf(data, sizeof(data), "%s (held out)%s", set, touches[touch]);
  hearing_row("phrases", data, "listener", "mean F1", listener / pieces);
  if (touch == TOUCH_AS_WRITTEN) {
    hearing_row("phrases", data, "rests and long notes", "mean F1", baseline / pieces);
    hearing_row("phrases", data, "phrase stage", "microseconds a note",
                1e6 * (double)spent / CLOCKS_PER_SEC / notes);
  }
  cq_corpus_free(&corpus);
}

void hearing_phrases(void)
{
  static const char* const others[] = {"kinder", "china", "chorales", "styles/jazz-solos"};
  for (int touch = 0; touch < TOUCHES; ++touch) {
    measure("essen", (heard_touch)touch);
  }
  for (size_t i = 0; i < CQ_COUNT(others); ++i) {
    measure(others[i], TOUCH_AS_WRITTEN);
  }
}
