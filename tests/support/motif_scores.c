#include "tests/support/motif_scores.h"

#include "consequent/analysis.h"
#include "midi/transcribe.h"
#include "tests/support/heard_piece.h"
#include "tests/support/melody.h"
#include "tests/support/require.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_TYPED = 1024
};

// Frees `heard`.
static owned_score write_down(cq_heard* heard, size_t count)
{
  cq_written* notes = heard_allocate(count + 1, sizeof *notes);
  const owned_score owned = {notes, cq_score_of_heard(heard, count, notes)};
  free(heard);
  return owned;
}

owned_score score_as_heard(const cq_midi_file* file)
{
  cq_played* played = cq_transcribe(file);
  cq_heard* heard = heard_allocate(file->note_count + 1, sizeof *heard);
  require_memory(played && cq_analyze(played, file->note_count, heard, NULL) == CQ_OK);
  free(played);
  return write_down(heard, file->note_count);
}

owned_score score_as_printed(const cq_corpus* corpus, size_t index)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_truth* truth = cq_corpus_truth(corpus, index, &file);
  const size_t count = file.note_count;
  cq_heard* heard = heard_allocate(count + 1, sizeof *heard);
  for (uint32_t i = 0; i < count; ++i) {
    const cq_midi_note* note = &file.notes[i];
    heard[i] = (cq_heard){
        .note = {.onset = note->onset, .length = (int32_t)note->length, .pitch = note->pitch},
        .tag = i,
        .voice = (uint8_t)(truth[i].voice - 1),
        .phrase_start = truth[i].phrase_start == 1};
  }
  free(truth);
  cq_midi_file_free(&file);
  return write_down(heard, count);
}

owned_score score_of_bwv_358(void)
{
  const cq_ticks repeated = 6 * 4 * CQ_QUARTER;
  cq_corpus corpus = cq_corpus_open("chorales-satb");
  const owned_score once = score_as_printed(&corpus, piece_named(&corpus, "chor356"));
  size_t again = 0;
  while (once.notes[again].onset < repeated) {
    ++again;
  }
  cq_written* notes = heard_allocate(again + once.score.count, sizeof *notes);
  for (uint32_t i = 0; i < again + once.score.count; ++i) {
    notes[i] = once.notes[i < again ? i : i - again];
    notes[i].onset += i < again ? 0 : repeated;
    notes[i].tag = i;
  }
  free(once.notes);
  cq_corpus_free(&corpus);
  return (owned_score){notes, {notes, again + once.score.count}};
}

owned_score score_of_voices(const char* const* voices)
{
  static cq_note notes[MOST_TYPED];
  cq_heard* heard = heard_allocate(MOST_TYPED, sizeof *heard);
  uint32_t count = 0;
  for (uint8_t voice = 0; voices[voice]; ++voice) {
    const size_t read = melody_read(voices[voice], (cq_metre){4, 4}, notes, MOST_TYPED - count);
    for (size_t i = 0; i < read; ++i, ++count) {
      heard[count] = (cq_heard){.note = notes[i], .tag = count, .voice = voice};
    }
  }
  return write_down(heard, count);
}

size_t piece_named(const cq_corpus* corpus, const char* name)
{
  size_t index = 0;
  while (index < corpus->count && !strstr(strrchr(corpus->paths[index], '/'), name)) {
    ++index;
  }
  require(index < corpus->count, name, "no such piece");
  return index;
}

graphed_score* graph_of(owned_score owned, bool partwise, double gamma)
{
  graphed_score* graphed = heard_allocate(1, sizeof *graphed);
  graphed->owned = owned;
  graphed->graph = cq_music_graph_new(&owned.score, partwise, gamma);
  require_memory(graphed->graph);
  return graphed;
}

void graphed_score_free(graphed_score* graphed)
{
  cq_music_graph_free(graphed->graph);
  free(graphed->owned.notes);
  free(graphed);
}

cq_subgraph path_from(uint32_t first, uint32_t count)
{
  cq_subgraph path = {.count = count};
  for (uint32_t i = 0; i < count; ++i) {
    path.vertices[i] = first + i;
  }
  return path;
}

owned_score score_by_chance(uint64_t seed, uint8_t voices, uint32_t notes)
{
  cq_random random = {cq_mix(0, seed)};
  cq_ticks onsets[CQ_MOST_VOICES] = {0};
  cq_heard* heard = heard_allocate(notes + 1, sizeof *heard);
  for (uint32_t i = 0; i < notes; ++i) {
    const uint8_t voice = (uint8_t)(i % voices);
    const int32_t length = cq_random_below(&random, 4) ? CQ_QUARTER : 2 * CQ_QUARTER;
    const uint8_t pitch = (uint8_t)(72 - 7 * voice + 2 * (int)cq_random_below(&random, 3));
    const size_t next = cq_random_below(&random, 16); // 0 for a chord, 1 for a rest
    heard[i] = (cq_heard){.note = {.onset = onsets[voice], .length = length, .pitch = pitch},
                          .tag = i,
                          .voice = voice};
    onsets[voice] += next ? length + (next == 1) * CQ_QUARTER : 0;
  }
  return write_down(heard, notes);
}

cq_measure measure_named(const char* name)
{
  cq_measure measure = cq_measure_named(name);
  require(measure.name, name, "no such measure");
  return measure;
}

double mean_best_size(const graphed_score* graphed, const cq_evolution* evolution, unsigned runs)
{
  const cq_measure measure = measure_named("seqMD_APAL");
  double sum = 0;
  for (unsigned seed = 0; seed < runs; ++seed) {
    cq_statement best;
    require_memory(cq_find_similarity(graphed->graph, &measure, evolution, NULL, seed, &best) ==
                   CQ_OK);
    sum += best.sides[0].count;
  }
  return sum / runs;
}
