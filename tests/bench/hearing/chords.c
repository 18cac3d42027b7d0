#include "tests/bench/hearing/hearing.h"

#include "consequent/base.h"
#include "perception/chords/chord_finder.h"
#include "tests/support/heard_piece.h"
#include "tests/support/hearing.h"
#include "tests/support/rendition.h"

#include <stdlib.h>
#include <time.h>

// Sixteenths that have a true chord, and how many of them were heard rightly.
typedef struct {
  double all;
  double root;
  double quality; // With the root
  double bass;    // With both
} tally;

// Reads the chords from the chart, as the composer does.
static void count(tally* sums, const chord_sheet* truth, const cq_heard* notes, size_t note_count)
{
  static cq_chart chart;
  chart = (cq_chart){0};
  cq_ticks time = 0;
  for (size_t i = 0; i < note_count; ++i) {
    cq_chart_hear(&chart, &notes[i]);
    const cq_ticks known = i + 1 < note_count ? cq_chart_bar_at(&chart, chart.count - 1)->start
                                              : truth->chords[truth->count - 1].end;
    for (; time < known; time += CQ_QUARTER / 4) {
      const sheet_chord* wanted = sheet_at(truth, time);
      if (wanted && wanted->chord.quality != CQ_NO_CHORD) {
        const int32_t number = cq_chart_find(&chart, time);
        const cq_chart_bar* bar = cq_chart_bar_at(&chart, CQ_MAX(number, 0));
        const cq_chord found = cq_chart_bar_chord(bar, (int32_t)(time - bar->start));
        const bool root = found.quality != CQ_NO_CHORD && found.root == wanted->chord.root;
        sums->all += 1;
        sums->root += root;
        sums->quality += root && found.quality == wanted->chord.quality;
        sums->bass += cq_chord_equals(found, wanted->chord);
      }
    }
  }
}

static void print_tally(const char* data, tally sums)
{
  hearing_row("chords", data, "listener", "root", sums.root / sums.all);
  hearing_row("chords", data, "listener", "root and quality", sums.quality / sums.all);
  hearing_row("chords", data, "listener", "root, quality and bass", sums.bass / sums.all);
}

static clock_t time_stage(const cq_heard* notes, size_t count)
{
  static cq_chord_finder finder;
  const clock_t start = clock();
  finder = (cq_chord_finder){0};
  for (size_t i = 0; i < count; ++i) {
    cq_chord_finder_hear(&finder, &notes[i]);
    for (cq_heard heard; cq_heard_queue_next(&finder.queue, &heard);) {
    }
  }
  return clock() - start;
}

static void measure_set(const char* set, const char* data, bool pedalled)
{
  cq_corpus corpus = cq_corpus_open(set);
  tally sums = {0};
  double notes = 0;
  clock_t spent = 0;
  for (size_t i = 0; i < corpus.count; ++i) {
    if (cq_corpus_is_test(&corpus, i)) {
      heard_piece piece =
          heard_piece_read(&corpus, i, false, pedalled ? TOUCH_AS_WRITTEN : TOUCH_NO_PEDAL);
      chord_sheet truth = sheet_of_piece(&corpus, i, piece.notes[0].note.metre);
      count(&sums, &truth, piece.notes, piece.count);
      spent += time_stage(piece.notes, piece.count);
      notes += (double)piece.count;
      sheet_free(&truth);
      heard_piece_free(&piece);
    }
  }
  print_tally(data, sums);
  hearing_row("chords", data, "chord stage", "microseconds a note",
              1e6 * (double)spent / CLOCKS_PER_SEC / notes);
  cq_corpus_free(&corpus);
}

// No jazz chart is learnt from. Each texture plays its own twentieth of them.
static void measure_renditions(void)
{
  enum {
    ONE_IN = 20
  };
  static const char* const names[TEXTURE_NONE] = {
      "jazz, block chords", "jazz, stride",        "jazz, arpeggios", "jazz, off-beat comping",
      "jazz, walking bass", "jazz, with no roots", "jazz, bass riff"};
  sheet_book book = sheet_book_read("jazz");
  for (rendition_texture texture = 0; texture < TEXTURE_NONE; ++texture) {
    tally sums = {0};
    for (size_t i = texture; i < book.count; i += ONE_IN) {
      rendition played = rendition_play(&book.sheets[i], texture, true, i);
      cq_heard* heard = heard_allocate(played.count, sizeof *heard);
      hear_notes(played.notes, played.count, heard);
      count(&sums, &book.sheets[i], heard, played.count);
      free(heard);
      free(played.notes);
    }
    hearing_row("chords", names[texture], "listener", "root", sums.root / sums.all);
    hearing_row("chords", names[texture], "listener", "root and quality", sums.quality / sums.all);
  }
  sheet_book_free(&book);
}

void hearing_chords(void)
{
  measure_set("songs", "songs (held out)", true);
  measure_set("songs", "the same, with no pedal", false);
  measure_set("leadsheets", "leadsheets, the tune alone", false);
  measure_renditions();
}
