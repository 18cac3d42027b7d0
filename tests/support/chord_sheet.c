#include "tests/support/chord_sheet.h"

#include "consequent/base.h"
#include "files/files.h"
#include "tests/support/heard_piece.h"
#include "tests/support/require.h"

#include <stdlib.h>
#include <string.h>

enum {
  TICKS_IN_TABLES = 480, // To a quarter note
  LONGEST_LINE = 512,
  MOST_SHEETS = 4096,
};

static void append(chord_sheet* sheet, sheet_chord chord)
{
  sheet->chords = realloc(sheet->chords, (sheet->count + 1) * sizeof chord);
  require_memory(sheet->chords);
  sheet->chords[sheet->count++] = chord;
}

void sheet_add(chord_sheet* sheet, cq_chord chord, cq_ticks length)
{
  const cq_ticks start = sheet->count ? sheet->chords[sheet->count - 1].end : 0;
  append(sheet, (sheet_chord){.start = start, .end = start + length, .chord = chord});
}

chord_sheet sheet_typed(const char* text, cq_metre metre)
{
  cq_progression read;
  const bool readable = cq_progression_read(text, metre, &read);
  require(readable, read.fault, read.cause);
  chord_sheet sheet = {.metre = metre, .tonic = -1};
  for (const cq_typed_chord* each = read.chords; each < read.chords + read.count; ++each) {
    const bool ends_bar = each + 1 == read.chords + read.count || each[1].bar != each->bar;
    sheet_add(&sheet, each->chord,
              (ends_bar ? cq_metre_bar(metre) : each[1].in_bar) - each->in_bar);
  }
  return sheet;
}

static const char* next_cell(char** row)
{
  const char* cell = strsep(row, "\t\r\n");
  return cell ? cell : "";
}

static cq_ticks next_ticks(char** row)
{
  return strtoll(next_cell(row), NULL, 10) * CQ_QUARTER / TICKS_IN_TABLES;
}

// Reads the cells from `onset_ticks` on.
static sheet_chord read_row(char* row)
{
  sheet_chord read = {0};
  read.start = next_ticks(&row);
  read.end = next_ticks(&row);
  const int root = heard_key_named(next_cell(&row));
  const char* quality = next_cell(&row);
  const int bass = heard_key_named(next_cell(&row));
  for (cq_quality each = CQ_CHORD_MAJ; root >= 0 && each < CQ_QUALITIES; ++each) {
    if (strcmp(quality, cq_quality_name(each)) == 0) {
      read.chord = cq_chord_of(root, each);
      read.chord.bass = (uint8_t)(bass < 0 ? root : bass);
    }
  }
  char* letter = NULL;
  read.section = (int)strtol(next_cell(&row), &letter, 10);
  read.letter = letter[*letter == ':'];
  return read;
}

// Takes the path, and reads past the header.
static FILE* open_table(char* path)
{
  require_memory(path);
  FILE* table = fopen(path, "r");
  char line[LONGEST_LINE];
  require(table && fgets(line, sizeof line, table), path, "cannot be read");
  free(path);
  return table;
}

chord_sheet sheet_of_piece(const cq_corpus* corpus, size_t index, cq_metre metre)
{
  const char* piece = corpus->paths[index];
  FILE* table =
      open_table(cq_format("%.*s.chords.tsv", (int)(strlen(piece) - strlen(".mid")), piece));
  chord_sheet sheet = {.metre = metre, .tonic = -1};
  for (char line[LONGEST_LINE]; fgets(line, sizeof line, table);) {
    append(&sheet, read_row(line));
  }
  fclose(table);
  return sheet;
}

chord_sheet sheet_repeated(const chord_sheet* sheet, int times)
{
  chord_sheet longer = {.metre = sheet->metre, .tonic = sheet->tonic};
  const cq_ticks length = (cq_ticks)sheet_bars(sheet) * cq_metre_bar(sheet->metre);
  for (int time = 0; time < times; ++time) {
    for (size_t i = 0; i < sheet->count; ++i) {
      sheet_chord chord = sheet->chords[i];
      chord.start += time * length;
      chord.end += time * length;
      append(&longer, chord);
    }
  }
  return longer;
}

void sheet_free(chord_sheet* sheet)
{
  free(sheet->chords);
}

int sheet_bars(const chord_sheet* sheet)
{
  const int32_t bar = cq_metre_bar(sheet->metre);
  return sheet->count ? (int)(cq_ceil_to(sheet->chords[sheet->count - 1].end, bar) / bar) : 0;
}

const sheet_chord* sheet_at(const chord_sheet* sheet, cq_ticks time)
{
  size_t low = 0;
  for (size_t high = sheet->count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (sheet->chords[middle].end <= time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < sheet->count && sheet->chords[low].start <= time ? &sheet->chords[low] : NULL;
}

void sheet_chart(const chord_sheet* sheet, cq_chart* chart)
{
  enum {
    BASS_OCTAVE = 36
  };
  const int32_t bar = cq_metre_bar(sheet->metre);
  memset(chart, 0, sizeof *chart);
  for (const sheet_chord* each = sheet->chords; each < sheet->chords + sheet->count; ++each) {
    for (cq_ticks onset = each->start; onset < each->end; onset = cq_ceil_to(onset + 1, bar)) {
      const cq_note note = {.onset = onset,
                            .length =
                                (int32_t)(CQ_MIN(each->end, cq_ceil_to(onset + 1, bar)) - onset),
                            .in_bar = (int32_t)(onset % bar),
                            .metre = sheet->metre,
                            .pitch = BASS_OCTAVE + each->chord.bass};
      if (each->chord.quality != CQ_NO_CHORD || onset == 0) {
        cq_chart_hear(chart, &(cq_heard){.note = note,
                                         .key = cq_key_numbered(CQ_MAX(sheet->tonic, 0)),
                                         .chord = each->chord});
      }
    }
  }
}

static chord_sheet indexed_sheet(FILE* index, const char* name)
{
  rewind(index);
  for (char line[LONGEST_LINE]; fgets(line, sizeof line, index);) {
    char* row = line;
    if (strcmp(next_cell(&row), name) == 0) {
      next_cell(&row);
      next_cell(&row);
      chord_sheet sheet = {.tonic = heard_key_named(next_cell(&row))};
      sheet.metre.count = (uint8_t)strtol(row, &row, 10);
      sheet.metre.unit = (uint8_t)strtol(row + 1, NULL, 10);
      return sheet;
    }
  }
  require(false, name, "is not in the index of charts");
  return (chord_sheet){0};
}

sheet_book sheet_book_read(const char* style)
{
  FILE* index = open_table(cq_format("%s/charts/index.tsv", CQ_CORPORA));
  FILE* table = open_table(cq_format("%s/charts/%s.tsv", CQ_CORPORA, style));
  sheet_book book = {heard_allocate(MOST_SHEETS, sizeof(chord_sheet)), 0};
  char last_name[LONGEST_LINE] = "";
  for (char line[LONGEST_LINE]; book.count < MOST_SHEETS && fgets(line, sizeof line, table);) {
    char* row = line;
    const char* name = next_cell(&row);
    if (book.count == 0 || strcmp(name, last_name) != 0) {
      snprintf(last_name, sizeof last_name, "%s", name);
      book.sheets[book.count++] = indexed_sheet(index, name);
    }
    append(&book.sheets[book.count - 1], read_row(row));
  }
  fclose(table);
  fclose(index);
  return book;
}

void sheet_book_free(sheet_book* book)
{
  for (size_t i = 0; i < book->count; ++i) {
    sheet_free(&book->sheets[i]);
  }
  free(book->sheets);
}

bool sheet_book_is_test(const sheet_book* book, size_t index)
{
  return cq_corpus_is_test(&(cq_corpus){.count = book->count}, index);
}
