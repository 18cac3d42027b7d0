#include "tests/bench/hearing/hearing.h"

#include "consequent/base.h"
#include "midi/transcribe.h"
#include "tests/support/heard_piece.h"
#include "tests/support/hearing.h"
#include "tests/support/require.h"

#include <stdio.h>
#include <stdlib.h>

// The voices of `songs`.
enum {
  TUNE = 1,
  COUNTER_LINE = 2
};

typedef enum {
  AS_PLAYED,
  NO_COUNTER_LINE,
  FLAT_VELOCITIES,
  TUNE_AN_OCTAVE_DOWN,
  WAYS
} playing;

typedef struct {
  double right;
  double found;
  double true_notes;
} tally;

static void count(tally* sums, bool found, bool is_tune)
{
  sums->right += found && is_tune;
  sums->found += found;
  sums->true_notes += is_tune;
}

static double f1(tally sums)
{
  return 2 * sums.right / (sums.found + sums.true_notes);
}

static int by_onset_and_pitch(const void* first, const void* second)
{
  const cq_played* a = first;
  const cq_played* b = second;
  return a->note.onset != b->note.onset ? (a->note.onset > b->note.onset) * 2 - 1
                                        : a->note.pitch - b->note.pitch;
}

static void hear_song(const cq_corpus* corpus, size_t index, playing way, tally* listener,
                      tally* top_note)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_truth* truth = cq_corpus_truth(corpus, index, &file);
  cq_played* played = cq_transcribe(&file);
  require_memory(played);
  size_t kept = 0;
  for (size_t i = 0; i < file.note_count; ++i) {
    const int voice = truth[played[i].tag].voice;
    played[i].note.velocity = way == FLAT_VELOCITIES ? 80 : played[i].note.velocity;
    if (way == TUNE_AN_OCTAVE_DOWN && voice == TUNE) {
      played[i].note.pitch -= 12;
    }
    if (way != NO_COUNTER_LINE || voice != COUNTER_LINE) {
      played[kept++] = played[i];
    }
  }
  qsort(played, kept, sizeof *played, by_onset_and_pitch);
  cq_note* notes = heard_allocate(kept, sizeof *notes);
  cq_heard* heard = heard_allocate(kept, sizeof *heard);
  for (size_t i = 0; i < kept; ++i) {
    notes[i] = played[i].note;
  }
  hear_notes(notes, kept, heard);
  for (size_t i = 0; i < kept; ++i) {
    const int voice = truth[played[i].tag].voice;
    const bool on_top = i + 1 == kept || notes[i + 1].onset != notes[i].onset;
    if (voice != COUNTER_LINE) {
      count(listener, heard[i].role == CQ_ROLE_MELODY, voice == TUNE);
      count(top_note, on_top && notes[i].pitch >= 60, voice == TUNE);
    }
  }
  free(heard);
  free(notes);
  free(played);
  free(truth);
  cq_midi_file_free(&file);
}

static void measure_songs(playing way)
{
  static const char* const names[WAYS] = {"songs (held out)", "the same, voice 2 not played",
                                          "the same, all equally loud",
                                          "the same, the tune an octave down"};
  cq_corpus corpus = cq_corpus_open("songs");
  tally listener = {0};
  tally top_note = {0};
  for (size_t i = 0; i < corpus.count; ++i) {
    if (cq_corpus_is_test(&corpus, i)) {
      hear_song(&corpus, i, way, &listener, &top_note);
    }
  }
  hearing_row("roles", names[way], "listener", "F1 of the tune", f1(listener));
  hearing_row("roles", names[way], "top note from middle C up", "F1 of the tune", f1(top_note));
  cq_corpus_free(&corpus);
}

// In these sets the top voice is all melody. Where there are four voices, the fourth is the bass.
static void measure_voice(const char* set, int voice, cq_role role)
{
  cq_corpus corpus = cq_corpus_open(set);
  tally sums = {0};
  for (size_t i = 0; i < corpus.count; ++i) {
    if (cq_corpus_is_test(&corpus, i)) {
      heard_piece piece = heard_piece_read(&corpus, i, true, TOUCH_AS_WRITTEN);
      for (size_t n = 0; n < piece.count; ++n) {
        count(&sums, piece.notes[n].role == role, piece.truth[n].voice == voice);
      }
      heard_piece_free(&piece);
    }
  }
  hearing_row("roles", set, "listener", role == CQ_ROLE_BASS ? "F1 of the bass" : "F1 of the tune",
              f1(sums));
  cq_corpus_free(&corpus);
}

void hearing_roles(void)
{
  static const char* const sets[] = {"essen", "china", "styles/jazz-solos", "chorales"};
  for (playing way = 0; way < WAYS; ++way) {
    measure_songs(way);
  }
  for (size_t i = 0; i < CQ_COUNT(sets); ++i) {
    measure_voice(sets[i], TUNE, CQ_ROLE_MELODY);
  }
  measure_voice("chorales", 4, CQ_ROLE_BASS);
}
