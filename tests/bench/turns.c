// turns [train]: how often the plugin barges in on real jazz solos, and how soon it enters at their
// ends. It plays them live at its defaults: the held-out half, or the half that it was tuned on.

#include "consequent/base.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/corpus.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A start that the player cuts off within this long was a mistake.
static const double cut_off_seconds = 1;
static const double prompt_seconds = 2;

typedef struct {
  double seconds;
  size_t cut_off;
  size_t prompt_ends;
  size_t prompt_first_phrases;
  double entry_seconds; // Summed over the ends
  double shortest_note_seconds;
} tally;

// Plays the first notes of a solo to a new instance, and waits. Returns when the last one ends.
static double play(host* h, const cq_midi_file* file, size_t count, bool rolling)
{
  transport_set_tempo(&h->transport, file->timings[0].tempo);
  host_roll(h, rolling);
  double end = 0;
  for (const cq_midi_note* note = file->notes; note < file->notes + count; ++note) {
    const double off = cq_midi_file_seconds(file, note->onset + note->length);
    host_midi(h, cq_midi_file_seconds(file, note->onset), 0x90, note->pitch, note->velocity);
    host_midi(h, off, 0x80, note->pitch, 0);
    end = CQ_MAX(end, off);
  }
  host_run_to(h, end + 6);
  return end;
}

static double seconds_until_entry(const host* h, double from)
{
  const own_notes notes = notes_between(h, from, host_seconds(h));
  return notes.count ? (double)notes.items[0].on / h->options.rate - from : INFINITY;
}

static void count_cut_offs(const host* h, const cq_midi_file* file, tally* sum)
{
  const own_notes notes = notes_all(h);
  size_t next = 0; // The player's first note after ours
  for (const own_note* note = notes.items; note < notes.items + notes.count; ++note) {
    const double on = (double)note->on / h->options.rate;
    const size_t before = next;
    while (next < file->note_count && cq_midi_file_seconds(file, file->notes[next].onset) <= on) {
      ++next;
    }
    const bool cut_short = next < file->note_count;
    sum->cut_off += next > before && cut_short &&
                    cq_midi_file_seconds(file, file->notes[next].onset) - on < cut_off_seconds;
    // A key that the player strikes again goes on sounding.
    if (note->off >= 0 && (!cut_short || file->notes[next].pitch != note->pitch)) {
      const double length = (double)(note->off - note->on) / h->options.rate;
      sum->shortest_note_seconds = CQ_MIN(sum->shortest_note_seconds, length);
    }
  }
}

static void measure(const cq_corpus* corpus, size_t index, bool rolling, tally* sum)
{
  const host_options options = {.kind = HOST_SPARE, .block = 1024, .exporting = true};
  cq_midi_file file = cq_corpus_read(corpus, index);
  host* h = host_new(options);
  const double end = play(h, &file, file.note_count, rolling);
  const double entry = seconds_until_entry(h, end);
  sum->seconds += end;
  sum->entry_seconds += entry;
  sum->prompt_ends += entry <= prompt_seconds;
  count_cut_offs(h, &file, sum);
  host_free(h);

  cq_truth* truth = cq_corpus_truth(corpus, index, &file);
  size_t count = 1;
  while (count < file.note_count && truth[count].phrase_start != 1) {
    ++count;
  }
  h = host_new(options);
  const double bar_seconds = 4 * CQ_QUARTER * cq_seconds_per_tick(file.timings[0].tempo);
  sum->prompt_first_phrases +=
      seconds_until_entry(h, play(h, &file, count, rolling)) <= bar_seconds;
  host_free(h);
  free(truth);
  cq_midi_file_free(&file);
}

int main(int argc, char** argv)
{
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  const bool held_out = argc < 2 || strcmp(argv[1], "train") != 0;
  cq_corpus corpus = cq_corpus_open("styles/jazz-solos");
  puts("transport\tsolos\tcut_off_a_minute\tends_within_2s\tmean_entry_s\tfirst_within_a_bar\t"
       "shortest_note_ms");
  for (int rolling = 1; rolling >= 0; --rolling) {
    tally sum = {.shortest_note_seconds = INFINITY};
    double solos = 0;
    for (size_t i = 0; i < corpus.count; ++i) {
      if (cq_corpus_is_test(&corpus, i) == held_out) {
        measure(&corpus, i, rolling, &sum);
        ++solos;
      }
    }
    printf("%s\t%.0f\t%.2f\t%.3f\t%.2f\t%.3f\t%.1f\n", rolling ? "rolling" : "stopped", solos,
           (double)sum.cut_off * 60 / sum.seconds, (double)sum.prompt_ends / solos,
           sum.entry_seconds / solos, (double)sum.prompt_first_phrases / solos,
           1000 * sum.shortest_note_seconds);
  }
  cq_corpus_free(&corpus);
  return 0;
}
