#include "tests/support/exercises.h"

#include "consequent/base.h"
#include "counterpoint/species.h"
#include "files/files.h"
#include "tests/support/melody.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  EIGHTH = CQ_QUARTER / 2
};

static void add_note(worked_exercise* worked, cq_ticks onset, cq_ticks length, uint8_t pitch)
{
  cq_exercise* exercise = &worked->exercise;
  const size_t first = (size_t)(onset / EIGHTH);
  const size_t end = first + (size_t)(length / EIGHTH);
  for (size_t at = first; at < end; at += worked->notes[exercise->count++].length) {
    const size_t bar = at / CQ_BAR_EIGHTHS;
    const size_t start = at % CQ_BAR_EIGHTHS;
    const bool should_tie =
        exercise->species == CQ_FOURTH_SPECIES && !start && bar && bar + 1 < exercise->bars;
    worked->notes[exercise->count] =
        (cq_fux_note){bar, (uint8_t)start, (uint8_t)CQ_MIN(end - at, CQ_BAR_EIGHTHS - start),
                      worked->cantus[bar], at != first || should_tie};
    worked->pitches[exercise->count] = pitch;
  }
}

static void judge(worked_exercise* worked)
{
  worked->exercise.notes = worked->notes;
  worked->exercise.mode = cq_cantus_mode(worked->cantus, worked->exercise.bars);
  worked->score = cq_fux_judge(&worked->exercise, worked->pitches, worked->faults);
}

void exercise_type(const char* cantus, const char* line, cq_species species, bool below,
                   worked_exercise* worked)
{
  cq_note notes[MOST_EXERCISE_NOTES];
  const size_t bars = melody_read(cantus, (cq_metre){4, 4}, notes, MOST_EXERCISE_NOTES);
  *worked = (worked_exercise){.exercise = {.bars = bars, .species = species, .below = below}};
  for (size_t bar = 0; bar < bars; ++bar) {
    worked->cantus[bar] = notes[bar].pitch;
  }
  const size_t count = melody_read(line, (cq_metre){4, 4}, notes, MOST_EXERCISE_NOTES / 2);
  for (size_t i = 0; i < count; ++i) {
    add_note(worked, notes[i].onset, notes[i].length, notes[i].pitch);
  }
  judge(worked);
}

// The cells of a piece's row in the index, from its species on.
static void read_index(const char* path, char row[256])
{
  FILE* index = fopen(CQ_CORPORA "/counterpoint/index.tsv", "r");
  const char* name = cq_base_name(path);
  const size_t length = strlen(name) - strlen(".mid");
  while (index && fgets(row, 256, index)) {
    if (!strncmp(row, name, length) && row[length] == '\t') {
      const char* rest = strchr(strchr(row + length + 1, '\t') + 1, '\t') + 1;
      memmove(row, rest, strlen(rest) + 1);
      fclose(index);
      return;
    }
  }
  abort();
}

bool exercise_read(const cq_corpus* corpus, size_t index, worked_exercise* worked)
{
  // As "5\tD\t2\t1": the species, the final, the voices, and which is the cantus.
  char row[256];
  read_index(corpus->paths[index], row);
  if (row[1] != '\t' || row[4] != '2') {
    return false;
  }
  const int cantus_voice = row[6] - '0';
  *worked = (worked_exercise){
      .exercise = {.species = (cq_species)(row[0] - '0'), .below = cantus_voice == 1}};
  cq_midi_file file = cq_corpus_read(corpus, index);

  // The voices have a track each, which tells the two notes of a unison apart.
  uint16_t tracks[2] = {UINT16_MAX, 0};
  for (size_t i = 0; i < file.note_count; ++i) {
    tracks[0] = CQ_MIN(tracks[0], file.notes[i].track);
    tracks[1] = CQ_MAX(tracks[1], file.notes[i].track);
  }
  for (size_t i = 0; i < file.note_count; ++i) {
    if (file.notes[i].track == tracks[cantus_voice - 1]) {
      worked->cantus[worked->exercise.bars++] = file.notes[i].pitch;
    }
  }
  for (size_t i = 0; i < file.note_count; ++i) {
    if (file.notes[i].track != tracks[cantus_voice - 1]) {
      add_note(worked, file.notes[i].onset, file.notes[i].length, file.notes[i].pitch);
    }
  }
  judge(worked);
  cq_midi_file_free(&file);
  return true;
}

cq_faults faults_of(const cq_faults* faults, size_t count)
{
  cq_faults all = 0;
  for (size_t i = 0; i < count; ++i) {
    all |= faults[i];
  }
  return all;
}

cq_faults strict_faults_of(const cq_faults* faults, size_t count)
{
  cq_faults strict = 0;
  for (cq_fux_rule rule = 0; rule < CQ_FUX_RULES; ++rule) {
    strict |= cq_fault_if(cq_fux_rules[rule].weight >= CQ_FUX_STRICT, rule);
  }
  return faults_of(faults, count) & strict;
}
