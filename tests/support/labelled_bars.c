#include "tests/support/labelled_bars.h"

#include "midi/transcribe.h"
#include "tests/support/chord_sheet.h"
#include "tests/support/heard_piece.h"
#include "tests/support/require.h"

enum {
  ACCOMPANYING_VOICE = 3,
  HIGHEST_BASS = 54,
};

// Learns the chords from `*until` up to a time, at each change and each bar line, through notes
// that stand for them. They are given as the tune's, and so never reach a style.
static void learn_chords(cq_bars* bars, const chord_sheet* sheet, cq_key key, cq_ticks* until,
                         cq_ticks time)
{
  const int32_t bar = cq_metre_bar(sheet->metre);
  for (; *until <= time; *until += cq_metre_chord_step(sheet->metre)) {
    const sheet_chord* chord = sheet_at(sheet, *until);
    if (chord && chord->chord.quality != CQ_NO_CHORD &&
        (chord->start == *until || *until % bar == 0)) {
      const cq_heard heard = {.note = {.onset = *until,
                                       .length = CQ_QUARTER,
                                       .in_bar = (int32_t)(*until % bar),
                                       .tempo = CQ_DEFAULT_TEMPO,
                                       .metre = sheet->metre,
                                       .pitch = 12 + chord->chord.bass},
                              .key = key,
                              .chord = chord->chord,
                              .role = CQ_ROLE_MELODY};
      require_memory(cq_bars_learn(bars, &heard) == CQ_OK);
    }
  }
}

// A chart names only its tonic, so the mode is the one that the tonic's chords have for longer.
static cq_key key_of_sheet(const chord_sheet* sheet)
{
  cq_ticks minor = 0;
  for (const sheet_chord* each = sheet->chords; each < sheet->chords + sheet->count; ++each) {
    if (each->chord.root == sheet->tonic) {
      minor += (each->end - each->start) * (cq_chord_holds(each->chord, sheet->tonic + 3) -
                                            cq_chord_holds(each->chord, sheet->tonic + 4));
    }
  }
  return cq_key_numbered(sheet->tonic + 12 * (minor > 0));
}

static void learn_sheet(cq_bars* bars, const chord_sheet* sheet)
{
  cq_ticks until = 0;
  learn_chords(bars, sheet, key_of_sheet(sheet), &until, sheet->chords[sheet->count - 1].end);
  require_memory(cq_bars_end_piece(bars) == CQ_OK);
}

void labelled_learn_lead_sheet(cq_bars* bars, const cq_corpus* corpus, size_t index)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_played* played = cq_transcribe(&file);
  require_memory(played);
  chord_sheet sheet = sheet_of_piece(corpus, index, played[0].note.metre);
  // A song ends on its tonic, and under its last note the chord is seldom another.
  const sheet_chord* last = sheet_at(&sheet, played[file.note_count - 1].note.onset);
  if (last && last->chord.quality &&
      last->chord.root == played[file.note_count - 1].note.pitch % 12) {
    sheet.tonic = last->chord.root;
    learn_sheet(bars, &sheet);
  }
  sheet_free(&sheet);
  free(played);
  cq_midi_file_free(&file);
}

void labelled_learn_song(cq_bars* bars, const cq_corpus* corpus, size_t index)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_truth* truth = cq_corpus_truth(corpus, index, &file);
  cq_played* played = cq_transcribe(&file);
  require_memory(played);
  chord_sheet sheet = sheet_of_piece(corpus, index, played[0].note.metre);
  const int key = heard_key_named(truth[0].key);
  cq_ticks until = 0;
  cq_ticks last_onset = -1;
  for (size_t i = 0; i < file.note_count && key >= 0; ++i) {
    cq_heard heard = {.note = played[i].note, .key = cq_key_numbered(key)};
    const cq_note* note = &heard.note;
    learn_chords(bars, &sheet, heard.key, &until, note->onset);
    const sheet_chord* chord = sheet_at(&sheet, note->onset);
    if (chord && truth[played[i].tag].voice == ACCOMPANYING_VOICE) {
      heard.chord = chord->chord;
      heard.in_chord = (int32_t)CQ_MIN(note->onset - chord->start, note->in_bar);
      const bool bass = note->onset != last_onset && note->pitch <= HIGHEST_BASS &&
                        note->pitch % 12 == chord->chord.bass &&
                        (!heard.in_chord || note->pitch <= HIGHEST_BASS - 12);
      heard.role = bass ? CQ_ROLE_BASS : CQ_ROLE_ACCOMPANIMENT;
      last_onset = note->onset;
      require_memory(cq_bars_learn(bars, &heard) == CQ_OK);
    }
  }
  require_memory(cq_bars_end_piece(bars) == CQ_OK);
  sheet_free(&sheet);
  free(played);
  free(truth);
  cq_midi_file_free(&file);
}

void labelled_learn_charts(cq_bars* bars, bool whole)
{
  sheet_book book = sheet_book_read("pop");
  for (size_t i = 0; i < book.count; ++i) {
    const chord_sheet* sheet = &book.sheets[i];
    if (sheet->tonic >= 0 && sheet->count && (whole || !sheet_book_is_test(&book, i))) {
      learn_sheet(bars, sheet);
    }
  }
  sheet_book_free(&book);
}
