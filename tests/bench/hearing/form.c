#include "tests/bench/hearing/hearing.h"

#include "consequent/base.h"
#include "tests/support/form_truth.h"
#include "tests/support/heard_piece.h"
#include "tests/support/hearing.h"
#include "tests/support/rendition.h"

#include <stdlib.h>

static cq_chart chart;

// What was found, what is true, and what is both.
typedef struct {
  double found;
  double wanted;
  double both;
} overlap;

static void add_case(overlap* sums, bool found, bool wanted)
{
  sums->found += found;
  sums->wanted += wanted;
  sums->both += found && wanted;
}

static double f1_of(overlap sums)
{
  return 2 * sums.both / (sums.found + sums.wanted);
}

static void measure_sections(const sheet_book* pop)
{
  overlap starts = {0};
  overlap eights = {0};
  overlap pairs = {0};
  for (size_t i = 0; i < pop->count; ++i) {
    if (!sheet_book_is_test(pop, i) || !chart_of_sheet(&pop->sheets[i], &chart)) {
      continue;
    }
    cq_section sections[CQ_CHART_BARS];
    cq_form_sections(&chart, chart.count, true, sections);
    const cq_section* found[CQ_CHART_BARS];
    const sheet_chord* truth[CQ_CHART_BARS];
    for (int32_t bar = 0, section = 0; bar < chart.count; ++bar) {
      section += bar == sections[section].start + sections[section].bars;
      found[bar] = &sections[section];
      truth[bar] = section_of_bar(&pop->sheets[i], &chart, bar);
      for (int32_t other = 0; other < bar; ++other) {
        add_case(&pairs, found[bar]->first == found[other]->first,
                 truth[bar]->letter == truth[other]->letter);
      }
      if (bar > 0) {
        const bool starts_here = truth[bar]->section != truth[bar - 1]->section;
        add_case(&starts, found[bar] != found[bar - 1], starts_here);
        add_case(&eights, bar % 8 == 0, starts_here);
      }
    }
  }
  const char* data = "pop charts (held out)";
  hearing_row("form", data, "every eight bars", "F1 of the sections' first bars", f1_of(eights));
  hearing_row("form", data, "listener", "F1 of the sections' first bars", f1_of(starts));
  hearing_row("form", data, "listener", "F1 of the pairs of bars with one letter", f1_of(pairs));
}

typedef struct {
  double places;
  double looped;
  double foreseen;
  double expected;
} forecasts;

static void add_forecasts(forecasts* sums)
{
  for (int32_t end = 8; end + FORESEEN_BARS <= chart.count; end += 3) {
    const cq_sequel sequel = cq_form_sequel(&chart, end);
    sums->places += 1;
    sums->looped += share_foreseen(&chart, end, (cq_sequel){.lag = FORESEEN_BARS});
    sums->foreseen += share_foreseen(&chart, end, sequel);
    sums->expected += sequel.likeness;
  }
}

static void print_forecasts(const char* data, forecasts sums)
{
  const char* measure = "chords of the next four bars";
  hearing_row("form", data, "the last four again", measure, sums.looped / sums.places);
  hearing_row("form", data, "listener", measure, sums.foreseen / sums.places);
  hearing_row("form", data, "listener", "as it expects", sums.expected / sums.places);
}

static void measure_sequels(const sheet_book* pop)
{
  forecasts sums = {0};
  cq_corpus songs = cq_corpus_open("songs");
  for (size_t i = 0; i < songs.count; ++i) {
    if (cq_corpus_is_test(&songs, i)) {
      heard_piece song = heard_piece_read(&songs, i, false, TOUCH_AS_WRITTEN);
      chart_of_notes(song.notes, song.count, &chart);
      add_forecasts(&sums);
      heard_piece_free(&song);
    }
  }
  cq_corpus_free(&songs);
  print_forecasts("songs (held out)", sums);
  sums = (forecasts){0};
  for (size_t i = 0; i < pop->count; ++i) {
    if (sheet_book_is_test(pop, i) && chart_of_sheet(&pop->sheets[i], &chart)) {
      add_forecasts(&sums);
    }
  }
  print_forecasts("pop charts (held out)", sums);
}

// Whether the cycle at a bar is a whole chorus, and has that bar in its true place. A chorus that
// is the same chords twice may be heard as two.
static bool knows_place(const cq_chart* truth, int32_t chorus, int32_t end)
{
  const cq_cycle cycle = cq_form_cycle(&chart, end);
  bool knows = cycle.bars > 0 && chorus % cycle.bars == 0 && cq_cycle_place(cycle, 0) == 0;
  for (int32_t bar = chorus; knows && bar < 2 * chorus; bar += FORESEEN_BARS) {
    knows = share_foreseen(truth, bar, (cq_sequel){.lag = cycle.bars}) > 0.7F;
  }
  return knows;
}

// Three choruses of every tenth jazz chart, under a tune that never repeats.
static void measure_choruses(void)
{
  enum {
    ONE_IN = 10,
    LONGEST = 72
  };
  static cq_chart truth;
  sheet_book jazz = sheet_book_read("jazz");
  double pieces = 0;
  double midway = 0;
  double after = 0;
  double third = 0;
  for (size_t i = 0; i < jazz.count; i += ONE_IN) {
    const int32_t bars = sheet_bars(&jazz.sheets[i]);
    if (bars > LONGEST || jazz.sheets[i].chords[0].chord.quality == CQ_NO_CHORD) {
      continue;
    }
    chord_sheet thrice = sheet_repeated(&jazz.sheets[i], 3);
    sheet_chart(&thrice, &truth);
    const rendition played = rendition_play(&thrice, i / ONE_IN % (TEXTURE_COMPING + 1), true, i);
    cq_heard* heard = heard_allocate(played.count, sizeof *heard);
    hear_notes(played.notes, played.count, heard);
    chart_of_notes(heard, played.count, &chart);
    pieces += 1;
    midway += knows_place(&truth, bars, bars + bars * 3 / 4);
    after += knows_place(&truth, bars, 2 * bars);
    third += share_foreseen(&truth, 2 * bars, cq_form_sequel(&chart, 2 * bars));
    free(heard);
    free(played.notes);
    sheet_free(&thrice);
  }
  const char* data = "jazz charts, played";
  hearing_row("form", data, "listener", "chorus and place, late in the second", midway / pieces);
  hearing_row("form", data, "listener", "chorus and place, after the second", after / pieces);
  hearing_row("form", data, "listener", "first four bars of the third", third / pieces);
  sheet_book_free(&jazz);
}

void hearing_form(void)
{
  sheet_book pop = sheet_book_read("pop");
  measure_sections(&pop);
  measure_sequels(&pop);
  sheet_book_free(&pop);
  measure_choruses();
}
