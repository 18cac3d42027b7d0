// The input is a MIDI file. A short one goes on to one of the commands' jobs, chosen by its size.

#include "analysis/prediction.h"
#include "consequent/analysis.h"
#include "consequent/motifs.h"
#include "midi/transcribe.h"
#include "tests/fuzz/support/fuzz.h"

#include <math.h>
#include <stdlib.h>

enum {
  MOST_HEARD_NOTES = 48
};

static void check_file(const cq_midi_file* file)
{
  REQUIRE(file->timing_count > 0 && file->timings[0].onset == 0);
  for (size_t i = 1; i < file->timing_count; ++i) {
    const cq_midi_timing* timing = &file->timings[i];
    REQUIRE(timing->onset > timing[-1].onset && timing->seconds > timing[-1].seconds);
    REQUIRE(timing->bar_line <= timing->onset);
  }
  for (size_t i = 0; i < file->note_count; ++i) {
    const cq_midi_note* note = &file->notes[i];
    REQUIRE(note->onset >= (i ? note[-1].onset : 0) && note->onset <= file->end);
    REQUIRE(note->length > 0 && note->onset + note->length <= file->end + 1);
  }
}

static void analyze(const cq_midi_file* file, bool seek_motifs)
{
  const size_t count = file->note_count;
  cq_played* played = cq_transcribe(file);
  cq_heard heard[MOST_HEARD_NOTES];
  cq_key key;
  REQUIRE(played && cq_analyze(played, count, heard, &key) == CQ_OK);
  free(played);
  bool found[MOST_HEARD_NOTES] = {false};
  for (size_t i = 0; i < count; ++i) {
    fuzz_check_note(&heard[i].note);
    REQUIRE(heard[i].tag < count && !found[heard[i].tag] && heard[i].voice < CQ_MOST_VOICES);
    REQUIRE(heard[i].note.pitch == file->notes[heard[i].tag].pitch);
    REQUIRE(!i || heard[i].note.onset >= heard[i - 1].note.onset);
    found[heard[i].tag] = true;
  }
  if (seek_motifs) {
    cq_written notes[MOST_HEARD_NOTES];
    const cq_score score = cq_score_of_heard(heard, count, notes);
    cq_motif_list motifs = {0};
    REQUIRE(cq_rank_motifs(&score, &(cq_motif_search){.runs = 0}, &motifs) == CQ_OK);
    cq_motif_list_free(&motifs);
  }
}

static void tap(const cq_midi_file* file)
{
  size_t count = 0;
  cq_tap* taps = cq_tap_file(file, NULL, &count);
  REQUIRE(taps);
  for (size_t i = 1; i < count; ++i) {
    REQUIRE(taps[i].seconds > taps[i - 1].seconds);
  }
  free(taps);
}

static void predict(const cq_midi_file* file)
{
  cq_predictor* predictor = cq_predictor_new((cq_layers){0});
  REQUIRE(predictor);
  for (size_t i = 0; i < file->note_count; ++i) {
    float probabilities[CQ_PITCHES];
    REQUIRE(cq_predict_note(predictor, file, i, probabilities) == CQ_OK);
    float sum = 0;
    for (size_t pitch = 0; pitch < CQ_PITCHES; ++pitch) {
      REQUIRE(probabilities[pitch] > 0);
      sum += probabilities[pitch];
    }
    REQUIRE(fabsf(sum - 1) < 1e-3F);
  }
  cq_predictor_free(predictor);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  cq_midi_file file;
  if (cq_midi_file_parse(data, size, &file)) {
    REQUIRE(!file.notes && !file.note_count);
    return 0;
  }
  check_file(&file);
  if (file.note_count <= MOST_HEARD_NOTES) {
    const size_t job = size % 4;
    if (job < 2) {
      analyze(&file, job == 1);
    } else if (job == 2) {
      tap(&file);
    } else {
      predict(&file);
    }
  }
  cq_midi_file_free(&file);
  return 0;
}
