#include "tests/support/two_hands.h"

#include "consequent/base.h"
#include "music/figure.h"
#include "tests/support/hearing.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

static const cq_metre common = {4, 4};

static void strike(lesson* l, cq_ticks onset, int32_t length, int pitch)
{
  l->played[l->count++] = (cq_note){.onset = onset,
                                    .length = length,
                                    .in_bar = (int32_t)(onset % BAR),
                                    .tempo = CQ_DEFAULT_TEMPO,
                                    .metre = common,
                                    .pitch = (uint8_t)pitch,
                                    .velocity = pitch < TUNE_FLOOR ? 70 : 90};
}

void play_bars(lesson* l, const chord_sheet* sheet, int from, int until, int shift)
{
  const cq_ticks round = (cq_ticks)sheet_bars(sheet) * BAR;
  for (cq_ticks at = (cq_ticks)from * BAR; at < (cq_ticks)until * BAR; at += BEAT / 2) {
    const cq_chord chord = sheet_at(sheet, at % round)->chord;
    const uint64_t lot = cq_mix(1, (uint64_t)(at % round));
    if (at % (BAR / 2) == 0) {
      strike(l, at, 2 * BEAT - 40, 36 + chord.bass + shift);
    }
    for (int pitch = 53; at % (BAR / 2) == BEAT && pitch < 65; ++pitch) {
      if (cq_chord_holds(chord, pitch)) {
        strike(l, at, BEAT - 100, pitch + shift);
      }
    }
    if (at % BEAT == 0 || lot % 3) {
      strike(l, at, BEAT / 2,
             cq_nearest_of(cq_chord_classes(chord), 74 + (int)(lot / 3 % 7)) + shift);
    }
  }
}

void ask_to_continue(lesson* l, int bar, int bars)
{
  lesson_hear(l);
  l->request.purpose = CQ_PURPOSE_CONTINUE;
  l->request.ending = CQ_ENDING_FREE;
  l->request.start = l->request.latest_entry = (cq_ticks)bar * BAR;
  l->request.length = (cq_ticks)bars * BAR;
}

lesson* having_played(const chord_sheet* sheet, int bars)
{
  lesson* l = lesson_new("", common);
  play_bars(l, sheet, 0, bars, 0);
  ask_to_continue(l, bars, 8);
  return l;
}

void go_on(lesson* l)
{
  memcpy(l->context + l->count, l->phrase.notes, l->phrase.count * sizeof(cq_heard));
  l->request.context_count = l->count + l->phrase.count;
  l->request.start = l->request.latest_entry = l->phrase.end;
}

unsigned classes_under_tune(const cq_phrase* phrase, cq_ticks from, int* lowest)
{
  unsigned classes = 0;
  *lowest = CQ_PITCHES;
  for (const cq_heard* heard = phrase->notes; heard < phrase->notes + phrase->count; ++heard) {
    if (heard->role != CQ_ROLE_MELODY && heard->note.onset >= from &&
        heard->note.onset < from + BAR / 2) {
      classes |= 1U << heard->note.pitch % 12U;
      *lowest = CQ_MIN(*lowest, heard->note.pitch);
    }
  }
  return classes;
}

int wrong_halves(const lesson* l, const chord_sheet* sheet, int shift)
{
  int wrong = 0;
  for (cq_ticks at = l->request.start; at < l->phrase.end; at += BAR / 2) {
    const cq_chord chord =
        cq_chord_moved(sheet_at(sheet, at % ((cq_ticks)sheet_bars(sheet) * BAR))->chord, shift);
    int lowest = 0;
    wrong += classes_under_tune(&l->phrase, at, &lowest) != cq_chord_tones(chord) ||
             lowest % 12 != chord.bass;
  }
  return wrong;
}

double tune_restated(const lesson* l, const cq_heard* played, size_t count, int bars)
{
  int notes = 0;
  int same = 0;
  for (const cq_heard* heard = l->phrase.notes; heard < l->phrase.notes + l->phrase.count;
       ++heard) {
    bool found = false;
    for (size_t i = 0; i < count; ++i) {
      found = found || (played[i].note.pitch == heard->note.pitch &&
                        (heard->note.onset - played[i].note.onset) % ((cq_ticks)bars * BAR) == 0);
    }
    notes += heard->role == CQ_ROLE_MELODY;
    same += heard->role == CQ_ROLE_MELODY && found;
  }
  return (double)same / notes;
}
