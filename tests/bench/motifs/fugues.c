// How many of a fugue subject's entries one of the first five motifs holds.
//
// The corpus has no subjects, so they are model-labelled from its true voices, by this rule. The
// subject is what the first voice plays before the second enters, less the notes at its end that
// the second voice does not imitate; but at least six notes. An entry is a run of as many notes in
// one true voice, of whose moves four in five are the subject's, upright or inverted: the same time
// to the next note, and the same interval to within a semitone. Of entries that overlap in a voice,
// the first counts. An occurrence holds an entry if it has two thirds of the entry's notes.

#include "tests/bench/motifs/motifs.h"

#include "consequent/base.h"
#include "files/files.h"
#include "tests/support/heard_piece.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  MOST_VOICES = 6,
  SHORTEST_SUBJECT = 6,
  MOST_ENTRIES = 256,
  FIRST_MOTIFS = 5
};

typedef struct {
  const cq_midi_note* notes;
  size_t* voices[MOST_VOICES]; // Places in the file
  size_t counts[MOST_VOICES];
  size_t length; // Of the subject
  size_t entry_count;
  const size_t* entries[MOST_ENTRIES];
} fugue;

static bool moves_alike(const fugue* piece, const size_t* a, const size_t* b, int sign)
{
  const cq_midi_note* notes = piece->notes;
  const int ours = notes[a[1]].pitch - notes[a[0]].pitch;
  const int theirs = sign * (notes[b[1]].pitch - notes[b[0]].pitch);
  return notes[a[1]].onset - notes[a[0]].onset == notes[b[1]].onset - notes[b[0]].onset &&
         abs(ours - theirs) <= 1;
}

static bool is_entry(const fugue* piece, const size_t* subject, const size_t* run, int sign)
{
  size_t alike = 0;
  for (size_t i = 0; i + 1 < piece->length; ++i) {
    alike += moves_alike(piece, subject + i, run + i, sign);
  }
  return 5 * alike >= 4 * (piece->length - 1);
}

static void label_entries(fugue* piece, const cq_midi_file* file, const cq_truth* truth)
{
  for (size_t i = 0; i < file->note_count; ++i) {
    const int voice = truth[i].voice - 1;
    const size_t count = piece->counts[voice];
    const bool chord =
        count && file->notes[piece->voices[voice][count - 1]].onset == file->notes[i].onset;
    piece->counts[voice] += !chord;
    piece->voices[voice][piece->counts[voice] - 1] = i;
  }
  size_t alone = 0;
  while (truth[alone].voice == truth[0].voice) {
    ++alone;
  }
  const size_t* subject = piece->voices[truth[0].voice - 1];
  const size_t* answer = piece->voices[truth[alone].voice - 1];
  piece->length = CQ_MAX(alone, SHORTEST_SUBJECT);
  while (piece->length > SHORTEST_SUBJECT &&
         !(moves_alike(piece, subject + piece->length - 2, answer + piece->length - 2, 1) &&
           moves_alike(piece, subject + piece->length - 3, answer + piece->length - 3, 1))) {
    --piece->length;
  }
  for (size_t voice = 0; voice < MOST_VOICES; ++voice) {
    for (size_t i = 0; i + piece->length <= piece->counts[voice]; ++i) {
      const size_t* run = piece->voices[voice] + i;
      if (is_entry(piece, subject, run, 1) || is_entry(piece, subject, run, -1)) {
        piece->entries[piece->entry_count++] = run;
        i += piece->length - 2;
      }
    }
  }
}

static size_t entries_held(const fugue* piece, const ranked_piece* ranked,
                           const cq_found_motif* pattern)
{
  size_t held = 0;
  for (size_t entry = 0; entry < piece->entry_count; ++entry) {
    size_t most = 0;
    for (size_t i = 0; i < pattern->count; ++i) {
      const cq_occurrence* occurrence = &pattern->occurrences[i];
      size_t shared = 0;
      for (uint32_t note = 0; note < occurrence->count; ++note) {
        for (size_t j = 0; j < piece->length; ++j) {
          shared += ranked->heard.notes[occurrence->notes[note]].tag == piece->entries[entry][j];
        }
      }
      most = CQ_MAX(most, shared);
    }
    held += 3 * most >= 2 * piece->length;
  }
  return held;
}

// Prints the fugue's row, and returns the share of its entries that is held.
static double measure(const cq_corpus* corpus, size_t index)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_truth* truth = cq_corpus_truth(corpus, index, &file);
  fugue piece = {.notes = file.notes};
  size_t* room = heard_allocate(MOST_VOICES * file.note_count, sizeof *room);
  for (size_t voice = 0; voice < MOST_VOICES; ++voice) {
    piece.voices[voice] = room + voice * file.note_count;
  }
  label_entries(&piece, &file, truth);
  ranked_piece ranked = rank_piece(&file);
  size_t best = 0;
  size_t most = 0;
  for (size_t i = 0; i < CQ_MIN(ranked.list.count, FIRST_MOTIFS); ++i) {
    const cq_found_motif* pattern = &ranked.list.motifs[i];
    const size_t held = pattern->kind == CQ_MOTIF_LINE ? entries_held(&piece, &ranked, pattern) : 0;
    best = held > most ? i : best;
    most = CQ_MAX(most, held);
  }
  const cq_found_motif* found = &ranked.list.motifs[best];
  printf("%s\t%s\t%zu\t%zu\t%zu\t%zu\t%u\t%zu\t%.2f\n", cq_base_name(corpus->paths[index]),
         cq_corpus_is_test(corpus, index) ? "held out" : "tuning", piece.length, piece.entry_count,
         most, best + 1, found->occurrences->count, found->count, ranked.seconds);
  ranked_piece_free(&ranked);
  free(room);
  free(truth);
  cq_midi_file_free(&file);
  return (double)most / (double)piece.entry_count;
}

void bench_fugues(void)
{
  cq_corpus corpus = cq_corpus_open("fugues");
  double shares[2] = {0};
  int reached[2] = {0};
  int pieces[2] = {0};
  puts("fugue\thalf\tsubject_notes\tentries\theld\trank\tmotif_notes\toccurrences\tseconds");
  for (size_t i = 0; i < corpus.count; ++i) {
    const bool half = cq_corpus_is_test(&corpus, i);
    const double share = measure(&corpus, i);
    shares[half] += share;
    reached[half] += share >= 0.8;
    ++pieces[half];
  }
  for (int half = 0; half < 2; ++half) {
    printf("%s: mean share %.3f; 80%% or more in %d of %d\n", half ? "held out" : "tuning",
           shares[half] / pieces[half], reached[half], pieces[half]);
  }
  cq_corpus_free(&corpus);
}
