// Hymns, songs, dances and chamber music whose keys are labelled by a model.

#include "tools/fit_key/fit.h"

// These sets name no keys. A piece is labelled only if it closes on the tonic of the key that
// Temperley's model finds in all of it. Otherwise -1.
static int model_label(const heard_piece* piece)
{
  const cq_ticks last = piece->notes[piece->count - 1].note.onset;
  int bass = CQ_PITCHES;
  for (size_t i = 0; i < piece->count; ++i) {
    const cq_note* note = &piece->notes[i].note;
    bass = cq_note_end(note) > last && note->pitch < bass ? note->pitch : bass;
  }
  const int key = key_by_likelihood(piece->notes, piece->count);
  return key % 12 == bass % 12 ? key : -1;
}

bool stays_in(const heard_piece* piece, cq_ticks from, cq_ticks to, int key)
{
  size_t first = 0;
  while (piece->notes[first].note.onset < from) {
    ++first;
  }
  size_t end = first;
  while (end < piece->count && piece->notes[end].note.onset <= to) {
    ++end;
  }
  return key_by_likelihood(piece->notes + first, end - first) == key;
}

void for_open_pieces(excerpts* all,
                     void (*add)(excerpts* all, const heard_piece* piece, int key, size_t index))
{
  static const char* const open_sets[] = {"styles/hymns",           "styles/lieder",
                                          "styles/swedish-dance",   "styles/guitar",
                                          "styles/string-quartets", "styles/ragtime-march"};
  for (size_t set = 0; set < CQ_COUNT(open_sets); ++set) {
    cq_corpus corpus = cq_corpus_open(open_sets[set]);
    for (size_t i = 0; i < corpus.count; ++i) {
      heard_piece piece = heard_piece_read(&corpus, i, false, TOUCH_AS_WRITTEN);
      const int key = model_label(&piece);
      if (key >= 0) {
        add(all, &piece, key, i);
      }
      heard_piece_free(&piece);
    }
    cq_corpus_free(&corpus);
  }
}
