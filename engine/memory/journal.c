#include "engine/memory/journal.h"

#include "engine/memory/replay.h"
#include "engine/support/array.h"

#include <stdlib.h>

struct cq_journal {
  cq_takes takes;
  cq_song_index index; // Of the closed takes
  cq_replay_filter filter;
  bool open;
  bool rolling;        // Whether the notes being recorded have a place in the song
  cq_ticks last_onset; // Of the open take, on the timeline that it came with
};

cq_journal* cq_journal_new(void)
{
  return calloc(1, sizeof(cq_journal));
}

void cq_journal_free(cq_journal* journal)
{
  if (journal) {
    cq_takes_free(&journal->takes);
    cq_song_index_free(&journal->index);
    free(journal);
  }
}

// Whatever a host or a file gave us, a journal that we write must be one that we can read.
static cq_note within_bounds(cq_note note)
{
  note.deviation = CQ_CLAMP(note.deviation, -CQ_LONGEST_NOTE, CQ_LONGEST_NOTE);
  note.length = CQ_CLAMP(note.length, 1, CQ_LONGEST_NOTE);
  note.tempo = note.tempo >= CQ_SLOWEST_TEMPO ? CQ_MIN(note.tempo, (float)CQ_FASTEST_TEMPO)
                                              : (float)CQ_SLOWEST_TEMPO;
  note.metre.count = CQ_MAX(note.metre.count, 1);
  note.metre.unit = CQ_CLAMP(note.metre.unit, 1, 64);
  note.in_bar = CQ_CLAMP(note.in_bar, 0, cq_metre_bar(note.metre) - 1);
  note.channel %= CQ_CHANNELS;
  note.pitch %= CQ_PITCHES;
  note.velocity = CQ_CLAMP(note.velocity, 1, 127);
  return note;
}

static cq_status append(cq_journal* journal, const cq_note* given, cq_ticks song, cq_origin origin)
{
  cq_takes* takes = &journal->takes;
  if (takes->note_count == CQ_MOST_JOURNAL_NOTES) {
    return CQ_FULL;
  }
  if (cq_takes_reserve(takes, 1, !journal->open) != CQ_OK) {
    return CQ_NO_MEMORY;
  }
  cq_note note = within_bounds(*given);
  if (journal->open) {
    note.onset = takes->notes[takes->note_count - 1].onset +
                 CQ_CLAMP(given->onset - journal->last_onset, 0, CQ_LONGEST_GAP);
  } else {
    note.onset = note.in_bar;
    takes->spans[takes->span_count++] = (cq_take_span){takes->note_count, 0, origin};
  }
  journal->open = true;
  journal->last_onset = given->onset;
  takes->notes[takes->note_count] = note;
  takes->songs[takes->note_count++] = song;
  ++takes->spans[takes->span_count - 1].count;
  return CQ_OK;
}

static cq_status append_new_notes(cq_journal* journal)
{
  cq_status status = CQ_OK;
  for (cq_played played; cq_replay_next(&journal->filter, &played);) {
    status = cq_first_fault(status, append(journal, &played.note, played.song, CQ_ORIGIN_PLAYED));
  }
  return status;
}

cq_status cq_journal_record(cq_journal* journal, const cq_played* played)
{
  cq_status status = CQ_OK;
  cq_played note = *played;
  if (journal->rolling != (note.song != CQ_NOWHERE)) {
    status = cq_journal_end_take(journal);
    journal->rolling = !journal->rolling;
  }
  if (journal->rolling) {
    note.song = CQ_CLAMP(note.song, -CQ_FURTHEST_SONG_TICK, CQ_FURTHEST_SONG_TICK);
  }
  cq_replay_hear(&journal->filter, &journal->index, &journal->takes, &note);
  return cq_first_fault(status, append_new_notes(journal));
}

static cq_status close_take(cq_journal* journal)
{
  cq_replay_flush(&journal->filter);
  const cq_status status = append_new_notes(journal);
  journal->filter = (cq_replay_filter){0};
  journal->open = false;
  return status;
}

cq_status cq_journal_end_take(cq_journal* journal)
{
  const cq_status status = close_take(journal);
  return cq_first_fault(status, cq_song_index_update(&journal->index, &journal->takes));
}

cq_status cq_journal_add_take(cq_journal* journal, const cq_note* notes, size_t count,
                              cq_origin origin)
{
  cq_status status = cq_journal_end_take(journal);
  if (status == CQ_OK && count > CQ_MOST_JOURNAL_NOTES - journal->takes.note_count) {
    status = CQ_FULL;
  }
  if (status == CQ_OK) {
    status = cq_takes_reserve(&journal->takes, count, 1);
  }
  for (size_t i = 0; i < count && status == CQ_OK; ++i) {
    status = append(journal, &notes[i], CQ_NOWHERE, origin);
  }
  journal->open = false;
  return status;
}

cq_status cq_journal_exchange(cq_journal* journal, size_t first, size_t end, cq_journal* other)
{
  cq_takes* takes = &journal->takes;
  const size_t start = cq_takes_start(takes, first);
  const size_t count =
      takes->note_count - (cq_takes_start(takes, end) - start) + other->takes.note_count;
  cq_status status =
      count > CQ_MOST_JOURNAL_NOTES ? CQ_FULL : cq_song_index_reserve(&journal->index, count);
  if (status == CQ_OK) {
    status = cq_takes_exchange(takes, first, end, &other->takes);
  }
  if (status == CQ_OK) {
    cq_song_index_cut(&journal->index, start);
    cq_song_index_free(&other->index);
  }
  return cq_first_fault(status, cq_song_index_update(&journal->index, takes));
}

bool cq_journal_holds(const cq_journal* journal, const cq_played* played)
{
  return cq_song_index_holds(&journal->index, &journal->takes, played);
}

size_t cq_journal_note_count(const cq_journal* journal)
{
  return journal->takes.note_count;
}

size_t cq_journal_take_count(const cq_journal* journal)
{
  return journal->takes.span_count;
}

cq_take cq_journal_take(const cq_journal* journal, size_t index)
{
  const cq_takes* takes = &journal->takes;
  const cq_take_span span = takes->spans[index];
  return (cq_take){takes->notes + span.first, span.count, takes->songs[span.first], span.origin};
}

bool cq_journal_is_open(const cq_journal* journal)
{
  return journal->open;
}

bool cq_journal_equals(const cq_journal* a, const cq_journal* b)
{
  return cq_takes_equal(&a->takes, &b->takes);
}

cq_journal* cq_journal_snapshot(const cq_journal* journal, const cq_played* pending, size_t count)
{
  cq_journal* twin = malloc(sizeof(cq_journal));
  if (!twin) {
    return NULL;
  }
  *twin = *journal;
  twin->takes = (cq_takes){0};
  twin->index = (cq_song_index){0};
  const size_t undecided = journal->filter.held_count + count;
  bool failed = cq_takes_reserve(&twin->takes, journal->takes.note_count + undecided, 0) ||
                cq_takes_append(&twin->takes, &journal->takes, 0, journal->takes.span_count) ||
                (undecided && cq_song_index_copy(&twin->index, &journal->index));
  for (size_t i = 0; i < count && !failed; ++i) {
    failed = cq_journal_record(twin, &pending[i]) == CQ_NO_MEMORY;
  }
  if (failed || close_take(twin) == CQ_NO_MEMORY) {
    cq_journal_free(twin);
    return NULL;
  }
  return twin;
}

cq_status cq_journal_write(const cq_journal* journal, cq_bytes* bytes)
{
  return cq_takes_write(&journal->takes, bytes);
}

cq_status cq_journal_read(const void* data, size_t size, cq_journal** journal)
{
  cq_journal* read = cq_journal_new();
  cq_status status = read ? cq_takes_read(&read->takes, data, size) : CQ_NO_MEMORY;
  if (status == CQ_OK) {
    status = cq_journal_end_take(read);
  }
  if (status != CQ_OK) {
    cq_journal_free(read);
    read = NULL;
  }
  *journal = read;
  return status;
}
