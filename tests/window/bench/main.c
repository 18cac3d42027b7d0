// What an open window adds to the CPU time of the plugin, while it hears the start of a MIDI file:
// making views, passing them on, and drawing them on an image.

#include "midi/midi_file.h"
#include "tests/window/support/desk.h"

#include <lv2/midi/midi.h>

#include <stdio.h>
#include <time.h>

static const double played_seconds = 40;

// A scale of 0 leaves the window closed.
static double cpu_seconds(const cq_midi_file* file, double scale)
{
  desk* d = desk_new((host_options){0});
  transport_set_tempo(&d->host->transport, file->timings[0].tempo);
  transport_set_metre(&d->host->transport, file->timings[0].metre);
  host_roll(d->host, 1);
  for (const cq_midi_note* note = file->notes;
       note < file->notes + file->note_count &&
       cq_midi_file_seconds(file, note->onset) < played_seconds;
       ++note) {
    host_midi(d->host, cq_midi_file_seconds(file, note->onset),
              LV2_MIDI_MSG_NOTE_ON | note->channel, note->pitch, note->velocity);
    host_midi(d->host, cq_midi_file_seconds(file, note->onset + note->length - 1),
              LV2_MIDI_MSG_NOTE_OFF | note->channel, note->pitch, 0);
  }
  if (scale > 0) {
    desk_open(d, scale);
  }
  const clock_t start = clock();
  desk_wait_until(d, played_seconds);
  const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  desk_free(d);
  return seconds;
}

int main(int argc, char** argv)
{
  puts("file\tscale\tpercent_of_a_core");
  for (int i = 1; i < argc; ++i) {
    cq_midi_file file;
    const char* fault = cq_midi_file_read(argv[i], &file);
    if (fault) {
      fprintf(stderr, "%s: %s\n", argv[i], fault);
      return 1;
    }
    const double closed = cpu_seconds(&file, 0);
    for (int scale = 1; scale <= 2; ++scale) {
      printf("%s\t%d\t%.1f\n", argv[i], scale,
             100 * (cpu_seconds(&file, scale) - closed) / played_seconds);
    }
    cq_midi_file_free(&file);
  }
  return 0;
}
