// Voices: the F1 of the links between successive notes of a voice, over all of a set's notes.

#include "tests/bench/hearing/hearing.h"

#include "consequent/analysis.h"
#include "consequent/base.h"
#include "midi/transcribe.h"
#include "perception/listener.h"
#include "tests/support/corpus.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
  double right;
  double found;
  double wanted;
} tally;

// Gives each of a file's notes a voice.
typedef void method(const cq_midi_file* file, int* voices);

static void* need(void* memory)
{
  if (!memory) {
    abort();
  }
  return memory;
}

static void by_listener(const cq_midi_file* file, int* voices)
{
  cq_played* played = need(cq_transcribe(file));
  cq_heard* heard = need(calloc(file->note_count, sizeof *heard));
  cq_key key;
  if (cq_analyze(played, file->note_count, heard, &key) != CQ_OK) {
    abort();
  }
  for (size_t i = 0; i < file->note_count; ++i) {
    voices[heard[i].tag] = heard[i].voice;
  }
  free(heard);
  free(played);
}

// As by_listener, with 15 ms of jitter and each length from 60% to 120% of what is written.
static void by_listener_played_loosely(const cq_midi_file* file, int* voices)
{
  cq_midi_file loose = *file;
  loose.notes = need(calloc(file->note_count, sizeof *loose.notes));
  size_t* order = need(calloc(file->note_count, sizeof *order));
  int* found = need(calloc(file->note_count, sizeof *found));
  cq_random random = {file->note_count};
  for (size_t i = 0; i < file->note_count; ++i) {
    cq_midi_note note = file->notes[i];
    const double tick = cq_seconds_per_tick(cq_midi_file_timing(file, note.onset)->tempo);
    const double change = (0.6 * cq_random_unit(&random) - 0.4) * (double)note.length;
    const cq_ticks jitter = (cq_ticks)(0.015 * cq_random_normal(&random) / tick);
    note.length += (cq_ticks)CQ_MIN(change, 0.1 / tick);
    note.onset = CQ_MAX(note.onset + jitter, 0);
    size_t place = i;
    for (; place && loose.notes[place - 1].onset > note.onset; --place) {
      loose.notes[place] = loose.notes[place - 1];
      order[place] = order[place - 1];
    }
    loose.notes[place] = note;
    order[place] = i;
  }
  by_listener(&loose, found);
  for (size_t i = 0; i < file->note_count; ++i) {
    voices[order[i]] = found[i];
  }
  free(found);
  free(order);
  free(loose.notes);
}

static void by_nearest_free_voice(const cq_midi_file* file, int* voices)
{
  const cq_midi_note* last[CQ_MOST_VOICES];
  int count = 0;
  for (size_t i = 0; i < file->note_count; ++i) {
    const cq_midi_note* note = &file->notes[i];
    int best = count % CQ_MOST_VOICES;
    int least = CQ_PITCHES;
    for (int voice = 0; voice < count; ++voice) {
      const int distance = abs(last[voice]->pitch - note->pitch);
      if (last[voice]->onset + last[voice]->length <= note->onset && distance < least) {
        least = distance;
        best = voice;
      }
    }
    count += best == count;
    last[best] = note;
    voices[i] = best;
  }
}

static void count_links(const cq_truth* truth, const int* voices, size_t count, tally* links)
{
  size_t found[CQ_MOST_VOICES] = {0}; // Each voice's last note, plus one
  size_t wanted[CQ_MOST_VOICES] = {0};
  for (size_t i = 0; i < count; ++i) {
    links->found += found[voices[i]] != 0;
    links->wanted += wanted[truth[i].voice] != 0;
    links->right += found[voices[i]] && found[voices[i]] == wanted[truth[i].voice];
    found[voices[i]] = wanted[truth[i].voice] = i + 1;
  }
}

static double f1(tally links)
{
  return 2 * links.right / (links.found + links.wanted);
}

static void measure(const char* set, const char* name, method* separate)
{
  cq_corpus corpus = cq_corpus_open(set);
  tally all = {0};
  tally held_out = {0};
  for (size_t i = 0; i < corpus.count; ++i) {
    cq_midi_file file = cq_corpus_read(&corpus, i);
    cq_truth* truth = cq_corpus_truth(&corpus, i, &file);
    int* voices = need(calloc(file.note_count, sizeof *voices));
    separate(&file, voices);
    count_links(truth, voices, file.note_count, &all);
    if (cq_corpus_is_test(&corpus, i)) {
      count_links(truth, voices, file.note_count, &held_out);
    }
    free(voices);
    free(truth);
    cq_midi_file_free(&file);
  }
  cq_corpus_free(&corpus);
  hearing_row("voices", set, name, "link F1, held-out half", f1(held_out));
  hearing_row("voices", set, name, "link F1, all", f1(all));
}

// The whole listener, without memory.
static void measure_speed(const char* set)
{
  cq_corpus corpus = cq_corpus_open(set);
  cq_listener* listener = need(cq_listener_new());
  double notes = 0;
  clock_t spent = 0;
  for (size_t i = 0; i < corpus.count; ++i) {
    cq_midi_file file = cq_corpus_read(&corpus, i);
    cq_played* played = need(cq_transcribe(&file));
    spent -= clock();
    cq_listener_reset(listener);
    for (size_t n = 0; n <= file.note_count; ++n) {
      if (n < file.note_count) {
        cq_listener_hear(listener, &played[n].note, 0, NULL);
      } else {
        cq_listener_flush(listener, NULL);
      }
      for (cq_heard heard; cq_listener_next(listener, &heard);) {
        ++notes;
      }
    }
    spent += clock();
    free(played);
    cq_midi_file_free(&file);
  }
  cq_listener_free(listener);
  cq_corpus_free(&corpus);
  hearing_row("speed", set, "listener", "notes a second", notes * CLOCKS_PER_SEC / (double)spent);
}

void hearing_voices(void)
{
  static const char* const sets[] = {"fugues", "inventions", "chorales"};
  for (size_t i = 0; i < CQ_COUNT(sets); ++i) {
    measure(sets[i], "nearest free voice", by_nearest_free_voice);
    measure(sets[i], "listener", by_listener);
    measure(sets[i], "listener, played loosely", by_listener_played_loosely);
  }
  measure_speed("essen");
  measure_speed("fugues");
}
