#include "tests/bench/hearing/hearing.h"

#include "consequent/base.h"
#include "perception/key/key_finder.h"
#include "tests/support/heard_piece.h"
#include "tests/support/hearing.h"
#include "tests/support/key_models.h"
#include "tests/support/rendition.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct {
  const char* name;
  int (*key_of)(const cq_heard* notes, size_t count);
} models[] = {
    {"Longuet-Higgins and Steedman", key_by_elimination},
    {"Krumhansl-Schmuckler", key_by_correlation},
    {"Krumhansl-Schmuckler, Huron-Parncutt decay", key_by_fading_correlation},
    {"Temperley", key_by_likelihood},
};

// Pieces, and how many of them each model and the listener got right.
typedef struct {
  double pieces;
  double models[CQ_COUNT(models)];
  double listener;
} score;

static void add_piece(score* total, const cq_heard* notes, size_t count, cq_key found, int key)
{
  total->pieces += 1;
  total->listener += heard_key_number(found) == key;
  for (size_t i = 0; i < CQ_COUNT(models); ++i) {
    total->models[i] += models[i].key_of(notes, count) == key;
  }
}

static void print_score(const score* total, const char* data, const char* measure)
{
  for (size_t i = 0; i < CQ_COUNT(models); ++i) {
    hearing_row("key", data, models[i].name, measure, total->models[i] / total->pieces);
  }
  hearing_row("key", data, "listener", measure, total->listener / total->pieces);
}

// Runs the key stage alone, and returns the key of the last note.
static cq_key find_keys(cq_heard* notes, size_t count)
{
  cq_key_finder finder = {0};
  cq_heard* found = notes;
  for (size_t i = 0; i < count; ++i) {
    cq_key_finder_hear(&finder, &notes[i]);
    if (i + 1 == count) {
      cq_key_finder_flush(&finder);
    }
    while (cq_heard_queue_next(&finder.queue, found)) {
      ++found;
    }
  }
  return notes[count - 1].key;
}

static double share_in_key(const cq_heard* notes, size_t count, int key)
{
  double right = 0;
  for (size_t i = 0; i < count; ++i) {
    right += heard_key_number(notes[i].key) == key;
  }
  return right / (double)count;
}

// The tune, then at the next bar the tune again in another key: the share of that heard rightly.
static double share_after_modulation(const heard_piece* piece, int key, int semitones)
{
  const cq_note* last = &piece->notes[piece->count - 1].note;
  const cq_ticks later =
      cq_ceil_to(last->onset - piece->notes[0].note.onset + 1, cq_metre_bar(last->metre));
  cq_heard* twice = heard_allocate(2 * piece->count, sizeof(cq_heard));
  for (size_t i = 0; i < piece->count; ++i) {
    cq_heard* again = &twice[piece->count + i];
    twice[i] = *again = piece->notes[i];
    again->note.onset += later;
    again->note.pitch = (uint8_t)(again->note.pitch + semitones);
  }
  find_keys(twice, 2 * piece->count);
  const double share =
      share_in_key(twice + piece->count, piece->count, cq_key_above(key, semitones));
  free(twice);
  return share;
}

static double changes_of_key(const heard_piece* piece)
{
  double changes = 0;
  for (size_t i = 1; i < piece->count; ++i) {
    changes += heard_key_number(piece->notes[i].key) != heard_key_number(piece->notes[i - 1].key);
  }
  return changes;
}

static void measure_main_keys(void)
{
  static const char* const sets[] = {"chorales", "fugues", "inventions"};
  score held_out = {0};
  double notes = 0;
  clock_t spent = 0;
  for (size_t set = 0; set < CQ_COUNT(sets); ++set) {
    cq_corpus corpus = cq_corpus_open(sets[set]);
    double right = 0;
    double changes = 0;
    for (size_t i = 0; i < corpus.count; ++i) {
      heard_piece piece = heard_piece_read(&corpus, i, true, TOUCH_AS_WRITTEN);
      const int key = heard_key_named(piece.truth[0].key);
      if (cq_corpus_is_test(&corpus, i)) {
        add_piece(&held_out, piece.notes, piece.count, piece.main_key, key);
      }
      right += heard_key_number(piece.main_key) == key;
      changes += changes_of_key(&piece);
      const clock_t start = clock();
      find_keys(piece.notes, piece.count);
      spent += clock() - start;
      notes += (double)piece.count;
      heard_piece_free(&piece);
    }
    hearing_row("key", sets[set], "listener", "main key, fitted half included",
                right / (double)corpus.count);
    hearing_row("key", sets[set], "listener", "changes of key a piece",
                changes / (double)corpus.count);
    cq_corpus_free(&corpus);
  }
  print_score(&held_out, "chorales, fugues, inventions (held out)", "main key");
  hearing_row("key", "chorales, fugues, inventions", "key stage", "microseconds a note",
              1e6 * (double)spent / CLOCKS_PER_SEC / notes);
}

// The index's last column names a folk tune's tonic; its commoner third makes it major or minor.
static int folk_key(FILE* index, const heard_piece* piece)
{
  char line[1024];
  const char* signature = fgets(line, sizeof(line), index) ? strrchr(line, '\t') : NULL;
  const int tonic = signature ? heard_key_named(signature + 1) : -1;
  if (tonic < 0) {
    fputs("hearing: index.tsv lacks a signature\n", stderr);
    exit(1);
  }
  int major = 0;
  for (size_t i = 0; i < piece->count; ++i) {
    const int above = (piece->notes[i].note.pitch + 12 - tonic) % 12;
    major += (above == 4) - (above == 3);
  }
  return major < 0 ? 12 + tonic : tonic;
}

static void measure_folk_tunes(void)
{
  FILE* index = fopen(CQ_CORPORA "/essen/index.tsv", "r");
  if (!index || fscanf(index, "%*[^\n]\n") != 0) {
    fputs("hearing: cannot read essen/index.tsv\n", stderr);
    exit(1);
  }
  cq_corpus corpus = cq_corpus_open("essen");
  score whole = {0};
  score opening = {0};
  score modal = {0};
  double notes_right = 0;
  double changes = 0;
  double held = 0;
  double near = 0;
  double far = 0;
  for (size_t i = 0; i < corpus.count; ++i) {
    heard_piece piece = heard_piece_read(&corpus, i, true, TOUCH_AS_WRITTEN);
    const int key = folk_key(index, &piece);
    size_t phrase = 1;
    while (phrase < piece.count && (phrase < 6 || piece.truth[phrase].phrase_start != 1)) {
      ++phrase;
    }
    add_piece(&whole, piece.notes, piece.count, piece.main_key, key);
    changes += changes_of_key(&piece);
    notes_right += share_in_key(piece.notes, piece.count, key);
    near += share_after_modulation(&piece, key, i % 2 ? 7 : 5);
    far += share_after_modulation(&piece, key, 1 + (int)(i % 4));
    const cq_key first = find_keys(piece.notes, phrase);
    add_piece(&opening, piece.notes, phrase, first, key);
    for (size_t n = 0; n < piece.count; ++n) {
      held += cq_key_holds(first, piece.notes[n].note.pitch) / (double)piece.count;
    }
    heard_change_mode(piece.notes, phrase, key % 12, i % 2 ? CQ_AEOLIAN : CQ_DORIAN);
    add_piece(&modal, piece.notes, phrase, find_keys(piece.notes, phrase), 12 + key % 12);
    heard_piece_free(&piece);
  }
  print_score(&whole, "essen", "main key");
  print_score(&opening, "essen", "key after the first phrase");
  hearing_row("key", "essen", "listener", "notes in the first phrase's scale", held / whole.pieces);
  hearing_row("key", "essen", "listener", "notes given the tune's key", notes_right / whole.pieces);
  hearing_row("key", "essen", "listener", "changes of key a piece", changes / whole.pieces);
  hearing_row("key", "essen, again a fourth or fifth up", "key stage", "notes given the new key",
              near / whole.pieces);
  hearing_row("key", "essen, again 1 to 4 semitones up", "key stage", "notes given the new key",
              far / whole.pieces);
  print_score(&modal, "essen, made Aeolian or Dorian", "key after the first phrase");
  cq_corpus_free(&corpus);
  fclose(index);
}

static void measure_songs(void)
{
  cq_corpus corpus = cq_corpus_open("songs");
  double notes = 0;
  double signatures = 0;
  double keys = 0;
  score whole = {0};
  for (size_t i = 0; i < corpus.count; ++i) {
    if (cq_corpus_is_test(&corpus, i)) {
      heard_piece song = heard_piece_read(&corpus, i, true, TOUCH_AS_WRITTEN);
      for (size_t n = 0; n < song.count; ++n) {
        const int key = heard_key_named(song.truth[n].key);
        const int found = heard_key_number(song.notes[n].key);
        notes += key >= 0;
        keys += found == key;
        signatures += found == key || cq_key_relative(found) == key;
      }
      const int first = heard_key_named(song.truth[0].key);
      if (first == heard_key_named(song.truth[song.count - 1].key)) {
        add_piece(&whole, song.notes, song.count, song.main_key, first);
      }
      heard_piece_free(&song);
    }
  }
  hearing_row("key", "songs (held out)", "listener", "notes given their signature",
              signatures / notes);
  hearing_row("key", "songs (held out)", "listener", "notes given their key", keys / notes);
  print_score(&whole, "songs in one key (held out)", "main key");
  cq_corpus_free(&corpus);
}

// The share of a rendition's notes that are given a tonic.
static double share_on_tonic(const chord_sheet* sheet, int tonic, size_t seed)
{
  const rendition played = rendition_play(sheet, seed % (TEXTURE_COMPING + 1), true, seed);
  cq_heard* heard = heard_allocate(played.count, sizeof *heard);
  hear_notes(played.notes, played.count, heard);
  const double share =
      share_in_key(heard, played.count, tonic) + share_in_key(heard, played.count, 12 + tonic);
  free(heard);
  free(played.notes);
  return share;
}

// The jazz charts name no keys. One of twelve bars that starts on a dominant seventh, and is a
// fourth higher in its fifth bar, is taken for a blues on that first root.
static void measure_blues(void)
{
  sheet_book book = sheet_book_read("jazz");
  double pieces = 0;
  double right = 0;
  for (size_t i = 0; i < book.count; ++i) {
    const chord_sheet* sheet = &book.sheets[i];
    const cq_chord first = sheet->chords[0].chord;
    const sheet_chord* fifth_bar = sheet_at(sheet, (cq_ticks)4 * cq_metre_bar(sheet->metre));
    if (sheet_bars(sheet) == 12 && first.quality == CQ_CHORD_7 && fifth_bar &&
        fifth_bar->chord.root == (first.root + 5) % 12) {
      chord_sheet twice = sheet_repeated(sheet, 2);
      right += share_on_tonic(&twice, first.root, i);
      pieces += 1;
      sheet_free(&twice);
    }
  }
  hearing_row("key", "jazz blues, two choruses", "listener", "notes given the tonic",
              right / pieces);
  sheet_book_free(&book);
}

// Eight bars of each pop chart in block chords, and the same again some semitones higher.
static void measure_modulations(void)
{
  sheet_book book = sheet_book_read("pop");
  double pieces = 0;
  double followed = 0;
  for (size_t i = 0; i < book.count; ++i) {
    if (!sheet_book_is_test(&book, i) || book.sheets[i].tonic < 0) {
      continue;
    }
    const int rise = 1 + (int)(i % 5);
    const cq_ticks half = (cq_ticks)8 * cq_metre_bar(book.sheets[i].metre);
    chord_sheet sheet = {.metre = book.sheets[i].metre};
    for (cq_ticks time = 0; time < 2 * half; time = sheet.chords[sheet.count - 1].end) {
      const sheet_chord* found = sheet_at(&book.sheets[i], time % half);
      sheet_add(&sheet, cq_chord_moved(found->chord, time < half ? 0 : rise),
                CQ_MIN(found->end, half) - time % half);
    }
    const rendition played = rendition_play(&sheet, TEXTURE_BLOCK, i % 2, i);
    cq_heard* heard = heard_allocate(played.count + 1, sizeof *heard);
    hear_notes(played.notes, played.count, heard);
    size_t second = 0;
    while (second < played.count && heard[second].note.onset < half) {
      ++second;
    }
    if (second > 0 && second < played.count) {
      const int key = cq_key_above(heard_key_number(heard[second / 2].key), rise);
      followed += share_in_key(heard + second, played.count - second, key) +
                  share_in_key(heard + second, played.count - second, cq_key_relative(key));
      pieces += 1;
    }
    free(heard);
    free(played.notes);
    sheet_free(&sheet);
  }
  hearing_row("key", "eight bars of pop, again 1 to 5 semitones up", "listener",
              "notes given the new signature", followed / pieces);
  sheet_book_free(&book);
}

void hearing_key(void)
{
  measure_modulations();
  measure_songs();
  measure_blues();
  measure_main_keys();
  measure_folk_tunes();
}
