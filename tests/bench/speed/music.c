// The music that is learnt, and the phrases that are composed from it.

#include "consequent/base.h"
#include "midi/transcribe.h"
#include "production/composer.h"
#include "tests/bench/speed/speed.h"
#include "tests/support/composing.h"
#include "tests/support/corpus.h"
#include "tests/support/hearing.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_SETS = 4,
  PHRASES = 24,
  PHRASE_LENGTH = 32, // Notes
};

static const char* const learnt_sets[KINDS][MOST_SETS] = {
    [LINES] = {"essen", "china"},
    [POLYPHONY] = {"chorales", "fugues", "performed", "ensemble"},
    [PIANO] = {"songs"},
};

const char* unheard_set(music_kind kind)
{
  return kind == LINES ? "kinder" : "inventions";
}

// The folk songs run out, and a second hearing would add nothing to the model. So they come again
// with their pitches upside down, backwards, and both.
static void vary(cq_played* notes, size_t count, unsigned pass)
{
  for (size_t i = 0; (pass & 1U) && i < count; ++i) {
    notes[i].note.pitch = (uint8_t)(CQ_PITCHES - 1 - notes[i].note.pitch);
  }
  for (size_t i = 0; (pass & 2U) && i < count / 2; ++i) {
    const uint8_t pitch = notes[i].note.pitch;
    notes[i].note.pitch = notes[count - 1 - i].note.pitch;
    notes[count - 1 - i].note.pitch = pitch;
  }
}

static void add_piece(cq_journal* journal, const cq_corpus* corpus, size_t index, unsigned pass,
                      size_t notes)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_played* played = cq_transcribe(&file);
  assert_non_null(played);
  vary(played, file.note_count, pass);
  const size_t before = cq_journal_note_count(journal);
  for (size_t i = 0; i < CQ_MIN(file.note_count, notes - before); ++i) {
    played[i].song = cq_note_start(&played[i].note) + (cq_ticks)before * CQ_QUARTER;
    assert_int_equal(cq_journal_record(journal, &played[i]), CQ_OK);
  }
  assert_int_equal(cq_journal_end_take(journal), CQ_OK);
  free(played);
  cq_midi_file_free(&file);
}

cq_journal* gather_music(music_kind kind, size_t notes)
{
  cq_corpus corpora[MOST_SETS] = {0};
  size_t most_pieces = 1;
  for (size_t set = 0; set < MOST_SETS && learnt_sets[kind][set]; ++set) {
    corpora[set] = cq_corpus_open(learnt_sets[kind][set]);
    most_pieces = CQ_MAX(most_pieces, corpora[set].count);
  }
  cq_journal* journal = cq_journal_new();
  for (size_t turn = 0; cq_journal_note_count(journal) < notes; ++turn) {
    const cq_corpus* corpus = &corpora[turn % MOST_SETS];
    const size_t index = turn / MOST_SETS % most_pieces;
    if (index < corpus->count) {
      add_piece(journal, corpus, index, (unsigned)(turn / MOST_SETS / most_pieces), notes);
    }
  }
  for (size_t set = 0; set < MOST_SETS; ++set) {
    cq_corpus_free(&corpora[set]);
  }
  return journal;
}

// Asks for an answer to a piece's first 32 notes, in as many bars as they took.
static cq_request request_after(const cq_heard* notes, size_t count)
{
  const size_t heard = CQ_MIN(count, PHRASE_LENGTH);
  const cq_note* last = &notes[heard - 1].note;
  const cq_ticks bar = cq_metre_bar(last->metre);
  const cq_ticks start = last->onset - last->in_bar + bar;
  return (cq_request){.context = notes,
                      .context_count = heard,
                      .ending = CQ_ENDING_CLOSED,
                      .start = start,
                      .latest_entry = start + bar - 1,
                      .length = cq_ceil_to(start - notes[0].note.onset, bar),
                      .metre = last->metre,
                      .tempo = last->tempo};
}

// Fills a context with pieces from `index` on, one after another, and ends it with `last`.
static void fill_context(const cq_corpus* corpus, size_t index, const cq_request* last,
                         cq_heard context[CQ_MOST_CONTEXT_NOTES])
{
  size_t room = CQ_MOST_CONTEXT_NOTES - last->context_count;
  memcpy(context + room, last->context, last->context_count * sizeof(cq_heard));
  for (; room; index = (index + 1) % corpus->count) {
    size_t count = 0;
    cq_heard* notes = hear_file(corpus->paths[index], &count, NULL);
    const cq_note* end = &notes[count - 1].note;
    const cq_ticks earlier =
        cq_ceil_to(cq_note_end(end) - context[room].note.onset + 1, cq_metre_bar(last->metre));
    while (count && room) {
      context[--room] = notes[--count];
      context[room].note.onset -= earlier;
    }
    free(notes);
  }
}

// The plugin always writes a phrase together with its alternatives.
static double compose(cq_composer* composer, const cq_request* request, cq_alternatives* phrases)
{
  const double start = cpu_ms();
  assert_int_equal(cq_compose_alternatives(composer, request, phrases), CQ_OK);
  return cpu_ms() - start;
}

void measure_phrases(music_kind kind, const cq_memory* memory, double figures[FIGURES])
{
  static cq_alternatives written;
  static cq_heard context[CQ_MOST_CONTEXT_NOTES];
  cq_corpus corpus = cq_corpus_open(unheard_set(kind));
  cq_composer* composer = cq_composer_new();
  for (size_t n = 0; n < PHRASES; ++n) {
    const size_t index = n * corpus.count / PHRASES;
    size_t count = 0;
    cq_heard* notes = hear_file(corpus.paths[index], &count, NULL);
    cq_request request = request_after(notes, count);
    request.layers.memory = cq_memory_model(memory);
    request.motifs = cq_memory_motifs(memory);
    request.seed = n;
    figures[PHRASE_MS] += compose(composer, &request, &written) / PHRASES;
    figures[PHRASE_NOTES] += (double)written.phrases[0].count / PHRASES;

    fill_context(&corpus, (index + 1) % corpus.count, &request, context);
    request.context = context;
    request.context_count = CQ_MOST_CONTEXT_NOTES;
    figures[LATE_PHRASE_MS] += compose(composer, &request, &written) / PHRASES;
    free(notes);
  }
  cq_composer_free(composer);
  cq_corpus_free(&corpus);
}
