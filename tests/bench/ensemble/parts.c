// Eight bars after the first four of each held-out chorale, as the plugin asks for them.

#include "consequent/base.h"
#include "production/accompaniment/ensemble.h"
#include "production/composer.h"
#include "tests/bench/ensemble/ensemble.h"
#include "tests/support/composing.h"
#include "tests/support/corpus.h"
#include "tests/support/ensemble_marks.h"
#include "tests/support/heard_piece.h"

#include <stdlib.h>

enum {
  OPENING_BARS = 4,
  BARS = 8,
  EVERY = 3
};

typedef struct {
  cq_part_writing writing;
  double pieces;
  double passes; // Pieces with 88% in the key and 85% consonant
  double replays;
  double seconds;
  double longest;
} tally;

static bool has_note(const cq_heard* notes, size_t count, cq_ticks onset, int pitch)
{
  for (size_t i = 0; i < count; ++i) {
    if (notes[i].note.onset == onset && notes[i].note.pitch == pitch) {
      return true;
    }
  }
  return false;
}

// The largest share of the opening's notes that comes again, at any distance in beats.
static double replayed(const cq_request* request, const cq_heard* notes, size_t count)
{
  size_t most = 0;
  for (cq_ticks later = 0; later < request->start + request->length; later += CQ_QUARTER) {
    size_t found = 0;
    for (size_t i = 0; i < request->context_count; ++i) {
      const cq_note* note = &request->context[i].note;
      found += has_note(notes, count, note->onset + later, note->pitch);
    }
    most = CQ_MAX(most, found);
  }
  return (double)most / (double)request->context_count;
}

static void judge(tally* sums, const cq_request* request, cq_key key, const cq_heard* heard,
                  size_t count, cq_ticks end)
{
  static cq_note notes[CQ_MOST_PHRASE_NOTES];
  size_t kept = 0;
  for (; kept < count && heard[kept].note.onset < end; ++kept) {
    notes[kept] = heard[kept].note;
  }
  cq_part_writing own = {0};
  const cq_ticks beat = cq_metre_beat(request->metre);
  cq_judge_parts(notes, kept, key, request->start, end, beat, &own);
  cq_judge_parts(notes, kept, key, request->start, end, beat, &sums->writing);
  sums->passes += own.in_key >= 0.88 * own.notes && own.consonant >= 0.85 * own.pairs;
  sums->replays += replayed(request, heard, kept);
  ++sums->pieces;
}

static void report(const char* what, const tally* sums)
{
  const cq_part_writing* writing = &sums->writing;
  row(what, "pieces", sums->pieces);
  row(what, "notes a beat", writing->notes / writing->beats);
  row(what, "beats with three or more parts", writing->full_beats / writing->beats);
  row(what, "notes in their singer's range", writing->in_range / writing->notes);
  row(what, "notes in the key", writing->in_key / writing->notes);
  row(what, "consonant pairs on beats", writing->consonant / writing->pairs);
  row(what, "the same without fourths", (writing->consonant - writing->fourths) / writing->pairs);
  row(what, "consecutive fifths and octaves", writing->consecutives / writing->moves);
  row(what, "pieces with 88% in key and 85% consonant", sums->passes / sums->pieces);
  row(what, "share of the opening replayed", sums->replays / sums->pieces);
  if (sums->seconds > 0) {
    row(what, "ms a request", 1000 * sums->seconds / sums->pieces);
    row(what, "ms at most", 1000 * sums->longest);
  }
}

static void continue_piece(cq_composer* composer, cq_ensemble* ensemble, const heard_piece* piece,
                           uint64_t seed, tally sums[3])
{
  static cq_alternatives found;
  const cq_note* first = &piece->notes->note;
  const cq_ticks bar = cq_metre_bar(first->metre);
  const cq_ticks start = first->onset - first->in_bar + OPENING_BARS * bar;
  cq_request request = {.context = piece->notes,
                        .purpose = CQ_PURPOSE_CONTINUE,
                        .ending = CQ_ENDING_CLOSED,
                        .start = start,
                        .latest_entry = start,
                        .length = BARS * bar,
                        .metre = first->metre,
                        .tempo = first->tempo,
                        .seed = seed,
                        .texture = CQ_TEXTURE_ENSEMBLE,
                        .ensemble = ensemble};
  while (piece->notes[request.context_count].note.onset < start) {
    ++request.context_count;
  }
  const cq_key key = cq_key_numbered(heard_key_named(piece->truth->key));
  for (size_t way = 0; way < 2; ++way) {
    ensemble->leads = !way;
    const double before = processor_seconds();
    need(cq_compose_alternatives(composer, &request, &found) == CQ_OK);
    const double spent = processor_seconds() - before;
    sums[way].seconds += spent;
    sums[way].longest = CQ_MAX(sums[way].longest, spent);
    judge(&sums[way], &request, key, found.phrases->notes, found.phrases->count,
          found.phrases->end);
  }
  judge(&sums[2], &request, key, piece->notes + request.context_count,
        piece->count - request.context_count,
        CQ_MIN(start + request.length, cq_note_end(&piece->notes[piece->count - 1].note)));
}

void bench_parts(void)
{
  static cq_ensemble ensemble = {.variation = 0.4F};
  cq_net* net = shipped_network();
  cq_composer* composer = cq_composer_new();
  cq_corpus corpus = cq_corpus_open("chorales-satb");
  need(composer);
  ensemble.net = net;
  tally sums[3] = {{.pieces = 0}};
  for (size_t i = 0; i < corpus.count; i += EVERY) {
    if (cq_corpus_is_test(&corpus, i)) {
      heard_piece piece = heard_piece_read(&corpus, i, true, TOUCH_AS_WRITTEN);
      continue_piece(composer, &ensemble, &piece, i, sums);
      heard_piece_free(&piece);
    }
  }
  report("melody leads", &sums[0]);
  report("network alone", &sums[1]);
  report("Bach", &sums[2]);
  cq_corpus_free(&corpus);
  cq_composer_free(composer);
  cq_arranger_free(ensemble.arranger);
  cq_net_free(net);
}
