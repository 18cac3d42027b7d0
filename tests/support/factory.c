#include "tests/support/factory.h"

#include "consequent/base.h"
#include "files/files.h"
#include "midi/transcribe.h"
#include "terminal/console.h"
#include "tests/support/idiom_text.h"
#include "tests/support/labelled_bars.h"
#include "tests/support/melody.h"
#include "tests/support/require.h"
#include "tests/support/shared_bars.h"

#include <stdlib.h>
#include <string.h>

#include <zlib.h>

enum {
  MOST_SOURCES = 2,
  SET_NAME_SIZE = 64,
  MOST_TYPED_NOTES = 128,
  TYPED_ROUNDS = 24, // Enough notes for expectation to begin adapting its weights
};

// What a source gives to a style. The bits below these are the kinds of figure.
enum {
  TUNES = 1U << CQ_FIGURE_KINDS,
  PROGRESSIONS = 2 * TUNES,
  LONG_PROGRESSIONS = 4 * TUNES,
  LABELLED = 8 * TUNES, // Its own chords and voices are used, and not the listener's
  EVERYTHING = (LABELLED - 1) & ~PROGRESSIONS,
  PIANO = 1U << CQ_FIGURE_OF_ACCOMPANIMENT,
  BASS = 1U << CQ_FIGURE_OF_BASS,
  GROOVES = 1U << CQ_FIGURE_OF_GROOVE,
};

typedef struct {
  const char* set;
  const char* only; // What a piece's row of the index must hold, or NULL
  unsigned gives;
  unsigned least;  // How many pieces must share a progression or a figure
  unsigned weight; // Of each kind of its figures. The commonest that we wrote has 80
} source;

// The styles after FACTORY_LEARNT_STYLES, which also have what we wrote in presets/idioms/.
// Nothing may be learnt from the tunes of `songs`, and only what ten of them share from the rest.
static const source recipes[CQ_FACTORY_STYLES - FACTORY_LEARNT_STYLES][MOST_SOURCES] = {
    {{"songs", NULL, LABELLED | PROGRESSIONS | PIANO, 10, 1000}},
    {{"leadsheets", "\tyes\n", LABELLED | PROGRESSIONS, 3, 0}},
    {{0}},
    {{"band", NULL, BASS | GROOVES, 3, 60}, {"charts", NULL, LABELLED | PROGRESSIONS, 10, 0}},
};

static void succeed(cq_status status, const char* subject)
{
  require(status == CQ_OK, subject, cq_status_text(status));
}

static source source_of(int style, int number, char set[SET_NAME_SIZE])
{
  if (style >= FACTORY_LEARNT_STYLES) {
    return recipes[style - FACTORY_LEARNT_STYLES][number];
  }
  const char* name = cq_style_names[style];
  const char* rest = !strcmp(name, "baroque")   ? "-keyboard"
                     : !strcmp(name, "ragtime") ? "-march"
                                                : "";
  snprintf(set, SET_NAME_SIZE, "styles/%s%s", name, rest);
  // These sets are freely licensed, and too small for many of their figures to be shared.
  return (source){number ? NULL : set, NULL, EVERYTHING, 1, 1000};
}

cq_corpus factory_corpus(int style)
{
  char set[SET_NAME_SIZE];
  return cq_corpus_open(source_of(style, 0, set).set);
}

static bool is_chosen(const source* from, const cq_corpus* corpus, size_t index, bool whole)
{
  if (!whole && cq_corpus_is_test(corpus, index)) {
    return false;
  }
  if (!from->only) {
    return true;
  }
  const char* name = strrchr(corpus->paths[index], '/') + 1;
  const size_t length = strlen(name) - strlen(".mid");
  char row[FILENAME_MAX];
  snprintf(row, sizeof(row), CQ_CORPORA "/%s/index.tsv", from->set);
  FILE* table = fopen(row, "r");
  require(table, row, "cannot be read");
  bool chosen = false;
  while (fgets(row, sizeof(row), table)) {
    chosen |= !strncmp(row, name, length) && row[length] == '\t' && strstr(row, from->only);
  }
  fclose(table);
  return chosen;
}

// Adds a source's pieces to the journal, or with their labels to the bars.
static void add_pieces(const source* from, bool whole, cq_journal* journal, cq_bars* bars)
{
  if (!strcmp(from->set, "charts")) {
    labelled_learn_charts(bars, whole);
    return;
  }
  cq_corpus corpus = cq_corpus_open(from->set);
  for (size_t i = 0; i < corpus.count; ++i) {
    if (!is_chosen(from, &corpus, i, whole)) {
      continue;
    }
    if (bars && !strcmp(from->set, "songs")) {
      labelled_learn_song(bars, &corpus, i);
    } else if (bars) {
      labelled_learn_lead_sheet(bars, &corpus, i);
    } else {
      cq_midi_file file = cq_corpus_read(&corpus, i);
      succeed(cq_add_piece(journal, &file), corpus.paths[i]);
      cq_midi_file_free(&file);
    }
  }
  cq_corpus_free(&corpus);
}

static cq_memory* learn(cq_journal* journal)
{
  cq_memory* memory = cq_memory_new(journal);
  require_memory(memory);
  return memory;
}

cq_memory* factory_learn(int style, bool whole)
{
  cq_journal* journal = cq_journal_new();
  require_memory(journal);
  for (int number = 0; number < MOST_SOURCES; ++number) {
    char set[SET_NAME_SIZE];
    const source from = source_of(style, number, set);
    if (from.set && from.gives & TUNES) {
      add_pieces(&from, whole, journal, NULL);
    }
  }
  if (style >= FACTORY_LEARNT_STYLES) {
    idiom_add_tunes(cq_style_names[style], journal);
  }
  return learn(journal);
}

// A memory's model with no bars or figures yet.
static cq_model begin_style(const cq_memory* memory)
{
  cq_model style = *cq_memory_model(memory);
  style.bars = cq_bars_new(true);
  style.figures = cq_figure_table_new();
  require_memory(style.bars && style.figures);
  style.bars->scoring = cq_memory_model(memory)->bars->scoring;
  return style;
}

static void add_shared(cq_model* style, const cq_bars* pieces, const source* from)
{
  if (from->gives & PROGRESSIONS) {
    style_add_shared_progressions(style, pieces, from->least);
  }
  // The chords that unaccompanied tunes only imply are not the style's.
  const cq_scoring* scoring = &style->bars->scoring;
  const bool accompanied = 4 * scoring->accompaniment > scoring->bars;
  if (from->gives & LONG_PROGRESSIONS && accompanied) {
    style_add_long_progressions(style, pieces);
  }
  for (cq_figure_role kind = 0; kind < CQ_FIGURE_KINDS; ++kind) {
    if ((from->gives >> kind) & 1U) {
      style_add_shared_figures(style, pieces, from->least, kind, from->weight);
    }
  }
}

// A memory keeps no bars of a bare line, but a style takes the progressions that its tunes share.
static void add_shared_of(cq_model* style, const cq_memory* memory, const source* from)
{
  const cq_journal* journal = cq_memory_journal(memory);
  cq_bars* bars = cq_bars_new(true);
  require_memory(bars);
  for (size_t take = 0; take < cq_journal_take_count(journal); ++take) {
    for (size_t i = 0; i < cq_journal_take(journal, take).count; ++i) {
      const cq_heard heard = cq_journal_heard(journal, take, i);
      require_memory(cq_bars_learn(bars, &heard) == CQ_OK);
    }
    require_memory(cq_bars_end_piece(bars) == CQ_OK);
  }
  add_shared(style, bars, from);
  cq_bars_free(bars);
}

static cq_bytes end_style(cq_model* style)
{
  cq_bytes bytes = {0};
  succeed(cq_style_write(style, &bytes), "packing");
  cq_bars_free(style->bars);
  cq_figure_table_free(style->figures);
  return bytes;
}

cq_bytes factory_pack(const cq_memory* memory)
{
  cq_model style = begin_style(memory);
  add_shared_of(&style, memory, &(source){NULL, NULL, EVERYTHING, 3, 1000});
  return end_style(&style);
}

cq_bytes factory_make(int number, bool whole)
{
  cq_memory* memory = factory_learn(number, whole);
  cq_model style = begin_style(memory);
  for (int i = 0; i < MOST_SOURCES; ++i) {
    char set[SET_NAME_SIZE];
    const source from = source_of(number, i, set);
    if (from.set && from.gives & LABELLED) {
      cq_bars* bars = cq_bars_new(true);
      require_memory(bars);
      add_pieces(&from, whole, NULL, bars);
      add_shared(&style, bars, &from);
      cq_bars_free(bars);
    } else if (from.gives & TUNES && from.set) {
      add_shared_of(&style, memory, &from);
    } else if (from.set) {
      cq_journal* journal = cq_journal_new();
      require_memory(journal);
      add_pieces(&from, whole, journal, NULL);
      cq_memory* heard = learn(journal);
      add_shared_of(&style, heard, &from);
      cq_memory_free(heard);
    }
  }
  if (number >= FACTORY_LEARNT_STYLES) {
    idiom_add_bars(cq_style_names[number], &style);
    // These answer with two hands. Their drums are for the band.
    style.bars->scoring = (cq_scoring){.bars = 1, .tune = 1, .accompaniment = 1};
  }
  const cq_bytes file = end_style(&style);
  cq_memory_free(memory);
  return file;
}

cq_memory* factory_learn_typed(void)
{
  static const struct {
    const char* text;
    cq_metre metre;
    uint8_t channel;
  } pieces[] = {
      {"C3+G3+E4+C5 B2+G3+D4+D5 C3+G3+C4+E5 F3+A3+C4+F5 | G3+C4+E4+E5 G2+B3+F4+D5 C3+G3+E4+C5*2 | "
       "C3+E5/2 G3/2 E3+G5/2 G3/2 F3+A5/2 A3/2 C4+F5/2 A3/2 | G2+D5 G3+B3+B4 C3+E3+C5*2",
       {4, 4},
       0},
      {"A4/2 C5/2 E5/2 A5 G#5/2 | F5*0.75 E5/4 D5/2 E5 r/2 | D5/2 F5/2 D5/2 C5/2 E5/2 C5/2 | "
       "B4/4 C5/4 D5/2 G#4/2 A4*1.5",
       {6, 8},
       0},
      {"C2+F#2/2 F#2/2 D2+F#2/2 F#2/2 C2+F#2/2 C2+F#2/2 D2+F#2/2 A#2/2 | "
       "C2+F#2/2 F#2/2 D2+F#2/2 F#2/2 D2/4 D2/4 C3/4 C3/4 A2/3 A2/3 F2/3",
       {4, 4},
       CQ_DRUM_CHANNEL},
  };
  cq_journal* journal = cq_journal_new();
  for (size_t n = 0; journal && n < TYPED_ROUNDS * CQ_COUNT(pieces); ++n) {
    const size_t kind = n % CQ_COUNT(pieces);
    cq_note notes[MOST_TYPED_NOTES];
    const size_t count = melody_read(pieces[kind].text, pieces[kind].metre, notes, CQ_COUNT(notes));
    for (size_t i = 0; i < count; ++i) {
      cq_note_set_gm_channel(&notes[i], pieces[kind].channel);
      notes[i].pitch = (uint8_t)(notes[i].pitch + (pieces[kind].channel ? 0 : n % 5));
    }
    succeed(cq_journal_add_take(journal, notes, count, CQ_ORIGIN_PLAYED), "typing");
  }
  return learn(journal);
}

char* factory_fingerprint(void)
{
  cq_memory* memory = factory_learn_typed();
  const cq_bytes file = factory_pack(memory);
  cq_bytes body = {0};
  succeed(cq_envelope_open(&cq_style_envelope, file.data, file.size, &body), "unpacking");
  char* text = cq_format("%08lx\n", crc32_z(0, body.data, body.size));
  require_memory(text);
  free(body.data);
  free(file.data);
  cq_memory_free(memory);
  return text;
}

cq_bytes factory_file(int style)
{
  char path[FILENAME_MAX];
  snprintf(path, sizeof(path), CQ_SOURCE_DIR "/presets/%s" CQ_STYLE_SUFFIX, cq_style_names[style]);
  cq_bytes bytes = {0};
  const char* fault = cq_read_file(path, &bytes);
  if (fault) {
    exit(cq_fail(path, fault));
  }
  return bytes;
}

cq_model* factory_style(int style)
{
  const cq_bytes file = factory_file(style);
  cq_model* model = NULL;
  succeed(cq_style_read(file.data, file.size, &model), cq_style_names[style]);
  free(file.data);
  return model;
}
