// band [EVERY [STYLE]]: how well the live band follows held-out music, with a rolling host and the
// other controls at their defaults. It plays every so many pieces, by default all.

#include "consequent/band.h"
#include "realtime/keys.h"
#include "tests/hosts/support/host.h"
#include "tests/support/lead_sheets.h"

#include <stdio.h>
#include <stdlib.h>

// The bass is judged this long after a bar line or a change, and a note this near marks a downbeat.
static const double on_time_seconds = 0.06;

enum {
  BASS_CHANNEL = 2,
  MOST_SECONDS = 120
};

typedef struct {
  const host* host;
  const cq_midi_file* file;
  size_t next; // Message
  int bass;
} listening;

static double seconds_of(const host* h, size_t message)
{
  return (double)h->output.items[message].frame / h->options.rate;
}

static cq_midi message_at(const host* h, size_t index)
{
  return cq_midi_read(h->output.items[index].bytes, h->output.items[index].size);
}

// A bass_source: the note that sounds.
static int bass_at(void* handle, cq_ticks time)
{
  listening* self = handle;
  const double until = cq_midi_file_seconds(self->file, time) + on_time_seconds;
  for (; self->next < self->host->output.count && seconds_of(self->host, self->next) <= until;
       ++self->next) {
    const cq_midi midi = message_at(self->host, self->next);
    if (midi.channel == BASS_CHANNEL && midi.kind == CQ_MIDI_KEY_DOWN) {
      self->bass = midi.pitch;
    } else if (midi.channel == BASS_CHANNEL && midi.kind == CQ_MIDI_KEY_UP &&
               midi.pitch == self->bass) {
      self->bass = -1;
    }
  }
  return self->bass;
}

static host* play(cq_midi_file* file, float style)
{
  host* h = host_new((host_options){.kind = HOST_SPARE, .block = 2048, .exporting = true});
  host_set(h, "mode", CQ_MODE_ACCOMPANY);
  host_set(h, "accompaniment", CQ_LINEUP_BAND);
  host_set(h, "style", style);
  host_set(h, "thru", 0);
  transport_set_tempo(&h->transport, file->timings[0].tempo);
  transport_set_metre(&h->transport, file->timings[0].metre);
  host_roll(h, 1);
  size_t count = 0;
  for (; count < file->note_count &&
         cq_midi_file_seconds(file, file->notes[count].onset) < MOST_SECONDS;
       ++count) {
    const cq_midi_note* note = &file->notes[count];
    host_midi(h, cq_midi_file_seconds(file, note->onset), 0x90, note->pitch, note->velocity);
    host_midi(h, cq_midi_file_seconds(file, note->onset + note->length), 0x80, note->pitch, 0);
  }
  file->note_count = count;
  host_run_to(h, cq_midi_file_seconds(file, file->notes[count - 1].onset) + 1);
  return h;
}

// Counts the bar lines from the first note to the last, and those at which the bass strikes.
static void count_downbeats(const host* h, const cq_midi_file* file, double* all, double* marked)
{
  const cq_ticks bar = cq_metre_bar(file->timings[0].metre);
  size_t next = 0;
  for (cq_ticks line = cq_ceil_to(file->notes[0].onset, bar);
       line <= file->notes[file->note_count - 1].onset; line += bar) {
    const double seconds = cq_midi_file_seconds(file, line);
    bool struck = false;
    for (; next < h->output.count && seconds_of(h, next) <= seconds + on_time_seconds; ++next) {
      const cq_midi midi = message_at(h, next);
      struck |= midi.kind == CQ_MIDI_KEY_DOWN && midi.channel == BASS_CHANNEL &&
                seconds_of(h, next) >= seconds - on_time_seconds;
    }
    ++*all;
    *marked += struck;
  }
}

int main(int argc, char** argv)
{
  static const char* const names[] = {"lead sheet's tune", "two hands", "song's tune"};
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  const size_t every = argc > 1 ? CQ_MAX(strtoul(argv[1], NULL, 10), 1) : 1;
  puts("given\tpieces\tbass_right\troots_against_sheet\tdownbeats_marked");
  for (given_kind kind = 0; kind <= GIVEN_SONG_TUNE; ++kind) {
    cq_corpus corpus = given_corpus(kind);
    bass_score score = {0};
    double downbeats = 0;
    double marked = 0;
    size_t pieces = 0;
    for (size_t i = 0, held_out = 0; i < corpus.count; ++i) {
      if (!given_is_test(&corpus, kind, i) || held_out++ % every) {
        continue;
      }
      given_piece piece = given_read(&corpus, kind, i);
      if (piece.file.timing_count == 1 && piece.file.note_count) {
        host* h = play(&piece.file, argc > 2 ? strtof(argv[2], NULL) : 0);
        given_score_bass(&piece, bass_at, &(listening){h, &piece.file, 0, -1}, &score);
        count_downbeats(h, &piece.file, &downbeats, &marked);
        host_free(h);
        ++pieces;
      }
      given_free(&piece);
    }
    printf("%s\t%zu\t%.3f\t%.2f\t%.3f\n", names[kind], pieces, score.right / score.places,
           score.bass_roots / score.sheet_roots, marked / downbeats);
    cq_corpus_free(&corpus);
  }
  return 0;
}
