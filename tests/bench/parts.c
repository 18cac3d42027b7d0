// Counts what the part finder makes of the notes of some MIDI files.
//
//   parts [--drums-on CHANNEL] FILE...
//
// With the option, only channel 10 is played, and on that channel instead.

#include "midi/transcribe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  size_t notes;
  size_t moved_drums; // On another channel than 10
  size_t members;
  size_t switches;
  size_t strays;
} counts;

static void move_drums(cq_midi_file* file, int channel)
{
  size_t kept = 0;
  for (size_t i = 0; i < file->note_count; ++i) {
    if (file->notes[i].channel == CQ_DRUM_CHANNEL) {
      file->notes[kept] = file->notes[i];
      file->notes[kept++].channel = (uint8_t)(channel - 1);
    }
  }
  file->note_count = kept;
  file->control_count = 0;
}

static void add(counts* sum, const cq_note* note)
{
  ++sum->notes;
  sum->moved_drums += cq_note_is_drum(note) && note->channel != CQ_DRUM_CHANNEL;
  sum->members += note->member > 0;
  sum->switches += note->kind == CQ_NOTE_SWITCH;
  sum->strays += note->kind == CQ_NOTE_STRAY;
}

static void print(const char* name, counts sum)
{
  printf("%s\t%zu\t%zu\t%zu\t%zu\t%zu\n", name, sum.notes, sum.moved_drums, sum.members,
         sum.switches, sum.strays);
}

int main(int argc, char** argv)
{
  const int channel =
      argc > 2 && !strcmp(argv[1], "--drums-on") ? (int)strtol(argv[2], NULL, 10) : 0;
  counts all = {0};
  puts("file\tnotes\tmoved_drums\tmpe\tswitches\tstrays");
  for (int i = channel ? 3 : 1; i < argc; ++i) {
    cq_midi_file file;
    if (cq_midi_file_read(argv[i], &file)) {
      continue;
    }
    if (channel) {
      move_drums(&file, channel);
    }
    cq_played* played = cq_transcribe(&file);
    counts one = {0};
    for (size_t n = 0; played && n < file.note_count; ++n) {
      add(&one, &played[n].note);
      add(&all, &played[n].note);
    }
    print(argv[i], one);
    free(played);
    cq_midi_file_free(&file);
  }
  print("all", all);
  return 0;
}
