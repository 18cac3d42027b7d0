#include "tests/support/beat_score.h"

#include "consequent/base.h"
#include "files/files.h"
#include "terminal/console.h"

#include <stdlib.h>
#include <string.h>

cq_tap* beat_truth(const char* midi_path, size_t* count)
{
  char* path = cq_format("%.*s.beats.tsv", (int)(strlen(midi_path) - strlen(".mid")), midi_path);
  FILE* stream = path ? fopen(path, "r") : NULL;
  char line[128];
  if (!stream || !fgets(line, sizeof line, stream)) {
    exit(cq_fail(midi_path, "has no table of beats"));
  }
  cq_tap* beats = NULL;
  size_t capacity = 0;
  for (*count = 0; fgets(line, sizeof line, stream); ++*count) {
    beats = cq_grow(beats, &capacity, *count + 1, sizeof *beats);
    if (!beats) {
      abort();
    }
    char* rest = NULL;
    beats[*count].seconds = strtod(line, &rest);
    beats[*count].downbeat = strtol(rest, NULL, 10) == 1;
  }
  fclose(stream);
  free(path);
  return beats;
}

double beat_f_measure(const cq_tap* taps, size_t tap_count, const cq_tap* truth, size_t truth_count,
                      bool downbeats_only)
{
  const double window = 0.07;
  size_t hits = 0;
  size_t total = 0;
  for (size_t i = 0; i < tap_count; ++i) {
    total += !downbeats_only || taps[i].downbeat;
  }
  for (size_t i = 0, next = 0; i < truth_count; ++i) {
    if (downbeats_only && !truth[i].downbeat) {
      continue;
    }
    ++total;
    while (next < tap_count && (taps[next].seconds < truth[i].seconds - window ||
                                (downbeats_only && !taps[next].downbeat))) {
      ++next;
    }
    if (next < tap_count && taps[next].seconds <= truth[i].seconds + window) {
      ++hits;
      ++next;
    }
  }
  return total ? 2.0 * (double)hits / (double)total : 0.0;
}
