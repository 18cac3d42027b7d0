#include "tests/support/idiom_text.h"

#include "files/files.h"
#include "tests/support/chord_sheet.h"
#include "tests/support/melody.h"
#include "tests/support/require.h"
#include "tests/support/shared_bars.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_NOTES = 512,
  LONGEST_LINE = 1024,
  KEYS_OF_A_TUNE = 3,
  HIGHEST_BASS = 47, // Of a pianist's figure
  LOWEST_CHORD = 48, // Under a tune
};

typedef struct {
  cq_heard notes[MOST_NOTES];
  size_t count;
} passage;

// What a `pattern` line sets for the figures after it.
typedef struct {
  long weight;
  float tempo;
  cq_metre metre;
  bool swung;
  passage groove; // Its first
} pattern;

// The next word, which is cut off from the rest. "" at the end.
static char* take_word(char** text)
{
  char* word = *text + strspn(*text, " ");
  char* end = word + strcspn(word, " ");
  *text = end + (*end != 0);
  *end = 0;
  return word;
}

static long take_number(char** text)
{
  const char* word = take_word(text);
  const long number = strtol(word, NULL, 10);
  require(number > 0, word, "is no number");
  return number;
}

static cq_metre take_metre(char** text)
{
  char* unit = NULL;
  const long count = strtol(take_word(text), &unit, 10);
  require(*unit == '/', unit, "is no metre");
  return (cq_metre){(uint8_t)count, (uint8_t)strtol(unit + 1, NULL, 10)};
}

static int count_words(const char* text)
{
  int count = 0;
  for (const char* each = text; *each; ++each) {
    count += *each != ' ' && (each == text || each[-1] == ' ');
  }
  return count;
}

// Where one of a bar's equal steps starts. Swing delays every second eighth.
static int32_t step_start(const pattern* feel, int step, int steps)
{
  const int32_t start = cq_metre_bar(feel->metre) * step / steps;
  return start + (feel->swung && start % CQ_QUARTER == CQ_QUARTER / 2 ? CQ_QUARTER / 6 : 0);
}

static cq_heard* add_note(passage* music, const pattern* feel, cq_ticks onset, int pitch)
{
  require(music->count < MOST_NOTES, "an idiom", "has too many notes in one line");
  const int32_t in_bar = (int32_t)(onset % cq_metre_bar(feel->metre));
  const int accent = (int)cq_metre_accent(feel->metre, in_bar);
  music->notes[music->count] = (cq_heard){.note = {.onset = onset,
                                                   .in_bar = in_bar,
                                                   .tempo = feel->tempo,
                                                   .metre = feel->metre,
                                                   .pitch = (uint8_t)pitch,
                                                   .velocity = (uint8_t)(68 + 3 * accent)}};
  return &music->notes[music->count++];
}

// Reads bars of words that share them equally: notes, "." to hold and "-" to rest.
static void read_notes(char* text, const pattern* feel, passage* music)
{
  size_t held = music->count;
  for (cq_ticks bar_line = 0; text; bar_line += cq_metre_bar(feel->metre)) {
    char* bar = strsep(&text, "|");
    const int steps = count_words(bar);
    for (int step = 0; step < steps; ++step) {
      const char* word = take_word(&bar);
      const bool early = *word == '>';
      const int32_t start = step_start(feel, step, steps);
      held = *word == '.' ? held : music->count;
      cq_note struck[CQ_BAR_SLICES];
      const size_t count = strchr(".-", *word)
                               ? 0
                               : melody_read(word + early, feel->metre, struck, CQ_COUNT(struck));
      for (size_t i = 0; i < count; ++i) {
        add_note(music, feel, bar_line + start, struck[i].pitch)->in_chord = -early;
      }
      // A little air after each note keeps a repeated one clear.
      for (size_t i = held; i < music->count; ++i) {
        cq_note* note = &music->notes[i].note;
        const cq_ticks length = bar_line + step_start(feel, step + 1, steps) - note->onset;
        note->length = (int32_t)(length - CQ_MIN(length / 8, CQ_QUARTER / 12));
      }
    }
  }
}

static int drum_key(const char* name)
{
  static const struct {
    const char* name;
    int key;
  } kit[] = {{"kick", 36},  {"stick", 37}, {"snare", 38}, {"clap", 39}, {"hat", 42}, {"tom3", 43},
             {"pedal", 44}, {"open", 46},  {"tom2", 47},  {"tom1", 50}, {"ride", 51}};
  size_t i = 0;
  while (strcmp(name, kit[i].name) != 0) {
    require(++i < CQ_COUNT(kit), name, "is no drum");
  }
  return kit[i].key;
}

// Reads drums, each with a row of steps: "X" loud, "x" usual, "o" soft and "-" silent.
static void read_drums(char* text, const pattern* feel, passage* music)
{
  for (const char* name = take_word(&text); *name; name = take_word(&text)) {
    const char* row = take_word(&text);
    const int steps = (int)strlen(row);
    require(steps && cq_metre_bar(feel->metre) % steps == 0, row, "does not divide the bar");
    for (int step = 0; step < steps; ++step) {
      if (row[step] != '-') {
        cq_heard* stroke = add_note(music, feel, step_start(feel, step, steps), drum_key(name));
        cq_note_set_gm_channel(&stroke->note, CQ_DRUM_CHANNEL);
        stroke->note.velocity = row[step] == 'X' ? 92 : row[step] == 'x' ? 72 : 42;
        stroke->note.length = CQ_QUARTER / 8;
        stroke->role = CQ_ROLE_DRUMS;
      }
    }
  }
}

static int by_onset(const void* a, const void* b)
{
  const cq_note* one = &((const cq_heard*)a)->note;
  const cq_note* other = &((const cq_heard*)b)->note;
  return one->onset != other->onset ? (int)(one->onset - other->onset) : one->pitch - other->pitch;
}

static cq_chord read_chord(const char* symbol)
{
  cq_chord chord;
  require(cq_chord_parse(symbol, strlen(symbol), &chord), symbol, "is no chord");
  return chord;
}

// The chart's bar for one of a sheet's.
static cq_kept_bar bar_of_sheet(const chord_sheet* sheet, int number, cq_key key)
{
  const int32_t length = cq_metre_bar(sheet->metre);
  cq_kept_bar kept = {.bar = {.length = length, .metre = sheet->metre, .key = key},
                      .tempo = CQ_DEFAULT_TEMPO};
  for (const sheet_chord* each = sheet->chords; each < sheet->chords + sheet->count; ++each) {
    if (each->start / length == number) {
      kept.bar.chords[kept.bar.chord_count++] =
          (cq_chart_chord){each->chord, (int32_t)(each->start % length)};
    }
  }
  require(kept.bar.chord_count && !kept.bar.chords[0].in_bar, "a bar", "starts with no chord");
  return kept;
}

// It goes round twice, so that its end leads back to its start.
static void add_progression(char* head, char* body, cq_bars* bars)
{
  const long weight = take_number(&head);
  const cq_chord tonic = read_chord(take_word(&head));
  const cq_key key = cq_key_numbered(tonic.root + 12 * (tonic.quality == CQ_CHORD_MIN));
  const cq_metre metre = take_metre(&head);
  const size_t first = bars->count;
  for (char* section = body; section;) {
    char* end = strstr(section, "||");
    if (end) {
      *end = 0;
    }
    chord_sheet sheet = sheet_typed(section, metre);
    for (int bar = 0; bar < sheet_bars(&sheet); ++bar) {
      cq_kept_bar kept = bar_of_sheet(&sheet, bar, key);
      kept.weight = (uint16_t)(weight * WEIGHT_OF_WRITTEN);
      kept.in_section = (uint8_t)bar;
      require_memory(cq_bars_add(bars, &kept, NULL) == CQ_OK);
    }
    sheet_free(&sheet);
    section = end ? end + 2 : NULL;
  }
  const size_t count = bars->count - first;
  for (size_t i = 0; i < count; ++i) {
    bars->bars[first + i].next = bars->bars[first + (i + 1) % count].bar.chords[0].chord;
    const cq_kept_bar again = bars->bars[first + i];
    require_memory(cq_bars_add(bars, &again, NULL) == CQ_OK);
  }
  require_memory(cq_bars_end_piece(bars) == CQ_OK);
}

static void give_roles(passage* music, cq_figure_role kind)
{
  for (size_t i = 0; i < music->count; ++i) {
    const cq_note* note = &music->notes[i].note;
    const bool lowest = !i || note->onset != music->notes[i - 1].note.onset;
    const bool bass = kind == CQ_FIGURE_OF_BASS ||
                      (kind == CQ_FIGURE_OF_ACCOMPANIMENT && lowest && note->pitch <= HIGHEST_BASS);
    music->notes[i].role = bass ? CQ_ROLE_BASS : CQ_ROLE_ACCOMPANIMENT;
  }
}

static void add_figure(cq_figure_role kind, char* head, char* body, pattern* feel, cq_model* style)
{
  const long weight = take_number(&head) * feel->weight;
  cq_kept_bar kept = {.bar = {.length = cq_metre_bar(feel->metre),
                              .metre = feel->metre,
                              .key = cq_key_numbered(0),
                              .chord_count = 1}};
  passage music = {0};
  if (cq_figure_has_role(kind, CQ_ROLE_DRUMS)) {
    read_drums(body, feel, &music);
    feel->groove = feel->groove.count ? feel->groove : music;
  } else {
    // Read as a bar line, the arrow keeps two chords before it in one bar.
    char* arrow = strchr(head, '>');
    require(arrow, body, "leads to no chord");
    *arrow = '|';
    chord_sheet sheet = sheet_typed(head, feel->metre);
    kept = bar_of_sheet(&sheet, 0, kept.bar.key);
    kept.next = bar_of_sheet(&sheet, 1, kept.bar.key).bar.chords[0].chord;
    sheet_free(&sheet);
    read_notes(body, feel, &music);
    give_roles(&music, kind);
    // The drums tell the subdivision of a part that has only quarter notes.
    memcpy(&music.notes[music.count], feel->groove.notes, feel->groove.count * sizeof(cq_heard));
    music.count += feel->groove.count;
  }
  qsort(music.notes, music.count, sizeof(cq_heard), by_onset);
  cq_kept_note notes[CQ_MOST_BAR_NOTES];
  for (; kept.note_count < CQ_MIN(music.count, CQ_COUNT(notes)); ++kept.note_count) {
    notes[kept.note_count] = cq_kept_note_of(&music.notes[kept.note_count]);
  }
  kept.tempo = feel->tempo;
  style_add_figure(style, kind, kept, notes, (uint16_t)weight);
}

static void add_tune(char* head, char* body, cq_journal* journal)
{
  pattern feel = {.tempo = (float)take_number(&head), .metre = {4, 4}};
  passage music = {0};
  read_notes(body, &feel, &music);
  chord_sheet sheet = sheet_typed(head, feel.metre);
  for (const sheet_chord* each = sheet.chords; each < sheet.chords + sheet.count; ++each) {
    for (int pitch = LOWEST_CHORD - 12; pitch < LOWEST_CHORD + 12; ++pitch) {
      if (pitch < LOWEST_CHORD ? pitch % 12 == each->chord.bass
                               : cq_chord_holds(each->chord, pitch)) {
        add_note(&music, &feel, each->start, pitch)->note.length =
            (int32_t)(each->end - each->start);
      }
    }
  }
  sheet_free(&sheet);
  qsort(music.notes, music.count, sizeof(cq_heard), by_onset);
  for (int key = 0; key < KEYS_OF_A_TUNE; ++key) {
    static const int shifts[KEYS_OF_A_TUNE] = {0, -5, -2};
    cq_note notes[MOST_NOTES];
    for (size_t i = 0; i < music.count; ++i) {
      notes[i] = music.notes[i].note;
      notes[i].pitch = (uint8_t)(notes[i].pitch + shifts[key]);
    }
    require_memory(cq_journal_add_take(journal, notes, music.count, CQ_ORIGIN_PLAYED) == CQ_OK);
  }
}

static void read_line(char* body, pattern* feel, cq_journal* journal, cq_model* style)
{
  static const char* const kinds[CQ_FIGURE_KINDS] = {"piano", "bass", "chords", "groove", "fill"};
  char* head = strsep(&body, ":");
  const char* word = take_word(&head);
  if (!*word || *word == '#') {
    return;
  }
  require(body || !strcmp(word, "pattern"), word, "has no colon after it");
  if (!strcmp(word, "tune") != !style) {
    return;
  }
  if (!style) {
    add_tune(head, body, journal);
  } else if (!strcmp(word, "progression")) {
    add_progression(head, body, style->bars);
  } else if (!body) { // A pattern
    require_memory(cq_bars_end_piece(style->bars) == CQ_OK);
    feel->weight = take_number(&head);
    feel->tempo = (float)take_number(&head);
    feel->metre = take_metre(&head);
    feel->swung = !strcmp(take_word(&head), "swung");
    feel->groove.count = 0;
  } else {
    cq_figure_role kind = 0;
    while (strcmp(word, kinds[kind]) != 0) {
      require(++kind < CQ_FIGURE_KINDS, word, "is not known in an idiom");
    }
    add_figure(kind, head, body, feel, style);
  }
}

// One of `journal` and `style` is NULL.
static void read_idiom(const char* name, cq_journal* journal, cq_model* style)
{
  char* path = cq_format(CQ_SOURCE_DIR "/presets/idioms/%s.txt", name);
  require_memory(path);
  FILE* file = fopen(path, "r");
  require(file, path, "cannot be read");
  pattern feel = {.tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};
  for (char line[LONGEST_LINE]; fgets(line, sizeof line, file);) {
    line[strcspn(line, "\n")] = 0;
    read_line(line, &feel, journal, style);
  }
  fclose(file);
  free(path);
}

void idiom_add_tunes(const char* name, cq_journal* journal)
{
  read_idiom(name, journal, NULL);
}

void idiom_add_bars(const char* name, cq_model* style)
{
  read_idiom(name, NULL, style);
  require_memory(cq_bars_end_piece(style->bars) == CQ_OK);
}
