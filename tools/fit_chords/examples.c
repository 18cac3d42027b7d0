// What the chord finder learns from. Only sets whose licences let that be shipped are used, and
// only the halves of them that the benchmark does not measure.

#include "tools/fit_chords/fit.h"

#include "midi/transcribe.h"
#include "tests/support/heard_piece.h"
#include "tests/support/rendition.h"
#include "tests/support/require.h"

enum {
  PROGRESSIONS = 20000,
  FOLK_TUNES = 1500,
  EXCERPTS_OF_A_CHART = 8,
  EXCERPT_CHORDS = 16,
};

static int label_at(const chord_sheet* sheet, cq_ticks time)
{
  const sheet_chord* found = sheet_at(sheet, time);
  return found && found->chord.quality != CQ_NO_CHORD
             ? found->chord.root * CQ_SPAN_QUALITIES + found->chord.quality - 1
             : ANY_LABEL;
}

// Steps between which no chord can start all get the label of the first.
static void add_step(examples* all, const cq_step* step, const chord_sheet* sheet)
{
  all->steps = cq_grow(all->steps, &all->step_capacity, all->count + 1, sizeof *all->steps);
  all->labels = cq_grow(all->labels, &all->label_capacity, all->count + 1, sizeof *all->labels);
  if (!all->steps || !all->labels) {
    exit(cq_fail("fit_chords", "out of memory"));
  }
  all->steps[all->count] = *step;
  all->labels[all->count] = step->may_change ? label_at(sheet, step->start + step->length / 2 - 1)
                                             : all->labels[all->count - 1];
  ++all->count;
}

static void add_piece(examples* all, const cq_note* notes, size_t count, const chord_sheet* sheet)
{
  cq_steps steps = {0};
  uint32_t added = 0;
  for (size_t i = 0; i < count;) {
    i += cq_steps_hear(&steps, &notes[i]);
    if (added + 2 < steps.count) {
      add_step(all, cq_steps_at(&steps, added++), sheet);
    }
  }
  for (bool lasts = count > 0; lasts;) {
    lasts = cq_steps_go_on(&steps);
    while (added + 1 < steps.count) {
      add_step(all, cq_steps_at(&steps, added++), sheet);
    }
  }
}

static void add_song(examples all[SOURCES], const cq_corpus* corpus, size_t index)
{
  enum {
    TUNE = 1,
    ACCOMPANIMENT = 3
  };
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_played* played = cq_transcribe(&file);
  require_memory(played);
  cq_truth* truth = cq_corpus_truth(corpus, index, &file);
  chord_sheet sheet = sheet_of_piece(corpus, index, file.timings[0].metre);
  cq_note* notes = heard_allocate(file.note_count, sizeof *notes);
  for (example_source source = 0; source <= SOURCE_PEDALLED_SONGS; ++source) {
    size_t count = 0;
    for (size_t i = 0; i < file.note_count; ++i) {
      const int voice = truth[played[i].tag].voice;
      notes[count] = played[i].note;
      notes[count].sustain = source == SOURCE_SONGS ? 0 : notes[count].sustain;
      count += source == SOURCE_SONG_TUNES
                   ? voice == TUNE
                   : source != SOURCE_SONG_ACCOMPANIMENTS || voice == ACCOMPANIMENT;
    }
    add_piece(&all[source], notes, count, &sheet);
  }
  free(notes);
  sheet_free(&sheet);
  free(truth);
  free(played);
  cq_midi_file_free(&file);
}

static void add_rendition(examples* all, const chord_sheet* sheet, cq_random* random)
{
  static const float shares[TEXTURES] = {
      [TEXTURE_BLOCK] = 17,   [TEXTURE_STRIDE] = 13, [TEXTURE_ARPEGGIO] = 32,
      [TEXTURE_COMPING] = 24, [TEXTURE_WALKING] = 4, [TEXTURE_ROOTLESS] = 6,
      [TEXTURE_RIFF] = 4};
  const rendition_texture texture = (rendition_texture)cq_random_choose(random, shares, TEXTURES);
  const bool with_tune = cq_random_unit(random) < (texture == TEXTURE_RIFF ? 0.3 : 0.75);
  rendition played = rendition_play(sheet, texture, with_tune, cq_random_next(random));
  add_piece(all, played.notes, played.count, sheet);
  free(played.notes);
}

// Short excerpts, so that each chart is heard from many pianists.
static void add_chart(examples* all, const chord_sheet* chart, cq_random* random)
{
  const int32_t bar = cq_metre_bar(chart->metre);
  for (int i = 0; i < EXCERPTS_OF_A_CHART; ++i) {
    chord_sheet excerpt = {.metre = chart->metre};
    for (size_t at = cq_random_below(random, chart->count);
         at < chart->count && excerpt.count < EXCERPT_CHORDS; ++at) {
      const sheet_chord* chord = &chart->chords[at];
      if (excerpt.count > 0 || chord->start % bar == 0) {
        sheet_add(&excerpt, chord->chord,
                  CQ_MIN(chord->end - chord->start,
                         (chord->end - chord->start) % bar + (cq_ticks)2 * bar));
      }
    }
    if (excerpt.count > 0) {
      add_rendition(all, &excerpt, random);
    }
    sheet_free(&excerpt);
  }
}

void gather_examples(examples all[SOURCES])
{
  cq_random random = {1};
  cq_corpus songs = cq_corpus_open("songs");
  for (size_t i = 0; i < songs.count; ++i) {
    if (!cq_corpus_is_test(&songs, i)) {
      add_song(all, &songs, i);
    }
  }
  cq_corpus_free(&songs);
  sheet_book pop = sheet_book_read("pop");
  for (size_t i = 0; i < pop.count; ++i) {
    if (!sheet_book_is_test(&pop, i)) {
      add_chart(&all[SOURCE_POP_CHARTS], &pop.sheets[i], &random);
    }
  }
  sheet_book_free(&pop);
  for (int i = 0; i < PROGRESSIONS; ++i) {
    chord_sheet sheet = make_up_progression(&random);
    add_rendition(&all[SOURCE_PROGRESSIONS], &sheet, &random);
    sheet_free(&sheet);
  }
  for (int i = 0; i < FOLK_TUNES; ++i) {
    chord_sheet sheet = make_up_folk_chords(&random);
    rendition tune = rendition_play(&sheet, TEXTURE_NONE, true, cq_random_next(&random));
    add_piece(&all[SOURCE_FOLK_TUNES], tune.notes, tune.count, &sheet);
    free(tune.notes);
    sheet_free(&sheet);
  }
}
