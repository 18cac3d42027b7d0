#include "tests/support/beat_score.h"

#include "consequent/base.h"
#include "files/files.h"
#include "midi/transcribe.h"
#include "terminal/console.h"
#include "tests/support/heard_piece.h"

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

beat_piece beat_performance(const cq_corpus* corpus, size_t index)
{
  beat_piece piece = {.file = cq_corpus_read(corpus, index)};
  piece.truth = beat_truth(corpus->paths[index], &piece.truth_count);
  return piece;
}

beat_piece beat_song(const cq_corpus* corpus, size_t index)
{
  beat_piece piece = {.file = cq_corpus_read(corpus, index)};
  cq_midi_file* file = &piece.file;
  const cq_metre metre = file->timings[0].metre;
  for (size_t i = 0; i < file->timing_count; ++i) {
    file->timings[i].metre = (cq_metre){7, 8};
    file->timings[i].seconds += 0.3111 * (double)(index + 1);
  }
  cq_ticks end = 0;
  for (size_t i = 0; i < file->note_count; ++i) {
    end = CQ_MAX(end, file->notes[i].onset + file->notes[i].length);
  }
  const int32_t beat = cq_metre_beat(metre);
  piece.truth = heard_allocate((size_t)(end / beat) + 1, sizeof *piece.truth);
  for (cq_ticks at = cq_ceil_to(file->notes[0].onset, beat); at < end; at += beat) {
    piece.truth[piece.truth_count++] =
        (cq_tap){cq_midi_file_seconds(file, at), at % cq_metre_bar(metre) == 0};
  }
  return piece;
}

void beat_piece_shorten(beat_piece* piece, size_t notes)
{
  if (piece->file.note_count > notes) {
    piece->file.note_count = notes;
    const double end = cq_midi_file_seconds(&piece->file, piece->file.notes[notes].onset);
    while (piece->truth_count > 0 && piece->truth[piece->truth_count - 1].seconds > end) {
      --piece->truth_count;
    }
  }
}

void beat_piece_free(beat_piece* piece)
{
  cq_midi_file_free(&piece->file);
  free(piece->truth);
}

beat_measures beat_measure(const beat_piece* piece, const float* tuned)
{
  size_t count = 0;
  cq_tap* taps = cq_tap_file(&piece->file, tuned, &count);
  const beat_measures measures = {
      beat_f_measure(taps, count, piece->truth, piece->truth_count, false),
      beat_f_measure(taps, count, piece->truth, piece->truth_count, true)};
  free(taps);
  return measures;
}
