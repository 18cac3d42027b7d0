#include "memory/journal/journal.h"

#include "memory/journal/replay.h"
#include "perception/listener.h"

#include <stdlib.h>
#include <string.h>

struct cq_journal {
  cq_takes takes;
  cq_song_index index; // Of the closed takes
  cq_replay_filter filter;
  cq_listener* listener; // NULL until it is first needed
  size_t unheard;        // Of a take that is being added: the notes yet to be perceived
  size_t reserved;       // Room that is kept for notes that are set aside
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
    free(journal->index.latest);
    cq_listener_free(journal->listener);
    free(journal);
  }
}

static cq_nuance nuance_within_bounds(const cq_nuance* given)
{
  cq_nuance nuance = {.pedal_up = given->pedal_up,
                      .pedal_down = given->pedal_down,
                      .keyswitch = CQ_MIN(given->keyswitch, CQ_PITCHES),
                      .point_count = CQ_MIN(given->point_count, CQ_MOST_POINTS)};
  for (size_t i = 0; i < nuance.point_count; ++i) {
    cq_point* point = &nuance.points[i];
    point->controller = CQ_CLAMP(given->points[i].controller, CQ_BEND, CQ_TIMBRE);
    point->at = (uint8_t)CQ_MAX(given->points[i].at, i ? point[-1].at : 0);
    point->value = CQ_MIN(given->points[i].value, cq_controller_highest(point->controller));
  }
  return nuance;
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
  note.member = CQ_MIN(note.member, CQ_CHANNELS);
  note.sustain = CQ_MIN(note.sustain, CQ_LONGEST_SUSTAIN);
  note.nuance = nuance_within_bounds(&note.nuance);
  return note;
}

static bool make_listener(cq_journal* journal)
{
  journal->listener = journal->listener ? journal->listener : cq_listener_new();
  return journal->listener != NULL;
}

// Gives the listener one of a take's notes, or with the count of them tells it that the take ends.
static void perceive(cq_listener* listener, cq_stored_take* take, size_t note)
{
  if (note == 0) {
    cq_listener_reset(listener);
  }
  if (note < take->count) {
    cq_listener_hear(listener, &take->notes[note], 0, NULL);
  } else {
    cq_listener_flush(listener, NULL);
  }
  for (cq_heard heard; cq_listener_next(listener, &heard);) {
    take->annotations[take->perceived++].percept = cq_percept_of(&heard);
  }
}

static cq_stored_take* last_take(const cq_journal* journal)
{
  return journal->takes.spans[journal->takes.span_count - 1].take;
}

// Opens a take, to which a note must be appended at once.
static cq_status open_take(cq_journal* journal, cq_origin origin, size_t room)
{
  journal->open = make_listener(journal) && cq_takes_open(&journal->takes, origin, room);
  return journal->open ? CQ_OK : CQ_NO_MEMORY;
}

// Appends a note to the open take, which must have room for it.
static void append(cq_journal* journal, const cq_note* given, cq_ticks song)
{
  cq_stored_take* take = last_take(journal);
  cq_note note = within_bounds(*given);
  note.onset = take->count ? take->notes[take->count - 1].onset +
                                 CQ_CLAMP(given->onset - journal->last_onset, 0, CQ_LONGEST_GAP)
                           : note.in_bar;
  journal->last_onset = given->onset;
  take->notes[take->count] = note;
  take->annotations[take->count] = (cq_annotation){.song = song};
  ++journal->takes.note_count;
  ++take->count;
}

static cq_status append_played(cq_journal* journal, const cq_played* played)
{
  if (!cq_journal_room(journal)) {
    return CQ_FULL;
  }
  const cq_status status = journal->open ? cq_stored_take_reserve(last_take(journal))
                                         : open_take(journal, CQ_ORIGIN_PLAYED, 1);
  if (status == CQ_OK) {
    append(journal, &played->note, played->song);
    perceive(journal->listener, last_take(journal), last_take(journal)->count - 1);
  }
  return status;
}

static cq_status append_new_notes(cq_journal* journal)
{
  cq_status status = CQ_OK;
  for (cq_played played; cq_replay_next(&journal->filter, &played);) {
    status = cq_first_fault(status, append_played(journal, &played));
  }
  return status;
}

static void finish_take(cq_journal* journal)
{
  perceive(journal->listener, last_take(journal), last_take(journal)->count);
  cq_stored_take_close(last_take(journal));
  journal->open = false;
}

void cq_journal_continue_adding(cq_journal* journal, size_t most_notes)
{
  for (; journal->unheard && most_notes; --most_notes) {
    perceive(journal->listener, last_take(journal), last_take(journal)->count - journal->unheard--);
    if (!journal->unheard) {
      finish_take(journal);
    }
  }
}

bool cq_journal_is_adding(const cq_journal* journal)
{
  return journal->unheard > 0;
}

// Ends the take, but leaves the index as it is.
static cq_status close_take(cq_journal* journal)
{
  cq_journal_continue_adding(journal, SIZE_MAX);
  cq_replay_flush(&journal->filter);
  const cq_status status = append_new_notes(journal);
  journal->filter = (cq_replay_filter){0};
  if (journal->open) {
    finish_take(journal);
  }
  return status;
}

cq_status cq_journal_record(cq_journal* journal, const cq_played* played)
{
  if (!cq_note_is_music(&played->note)) {
    return CQ_OK;
  }
  cq_journal_continue_adding(journal, SIZE_MAX);
  cq_status status = CQ_OK;
  cq_played note = *played;
  if (journal->rolling != (note.song != CQ_NOWHERE)) {
    status = close_take(journal);
    journal->rolling = !journal->rolling;
  }
  if (journal->rolling) {
    note.song = CQ_CLAMP(note.song, -CQ_FURTHEST_SONG_TICK, CQ_FURTHEST_SONG_TICK);
  }
  cq_replay_hear(&journal->filter, &journal->index, &journal->takes, &note);
  return cq_first_fault(status, append_new_notes(journal));
}

cq_status cq_journal_end_take(cq_journal* journal)
{
  const cq_status status = close_take(journal);
  return cq_first_fault(status, cq_song_index_update(&journal->index, &journal->takes));
}

cq_status cq_journal_begin_adding(cq_journal* journal, const cq_note* notes, size_t count,
                                  cq_origin origin)
{
  cq_status status = cq_journal_end_take(journal);
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    kept += cq_note_is_music(&notes[i]);
  }
  if (status == CQ_OK && kept > cq_journal_room(journal)) {
    status = CQ_FULL;
  }
  if (status == CQ_OK && kept) {
    status = open_take(journal, origin, kept);
  }
  for (size_t i = 0; i < count && status == CQ_OK; ++i) {
    if (cq_note_is_music(&notes[i])) {
      append(journal, &notes[i], CQ_NOWHERE);
      ++journal->unheard;
    }
  }
  return status;
}

cq_status cq_journal_add_take(cq_journal* journal, const cq_note* notes, size_t count,
                              cq_origin origin)
{
  const cq_status status = cq_journal_begin_adding(journal, notes, count, origin);
  cq_journal_continue_adding(journal, SIZE_MAX);
  return status;
}

const cq_takes* cq_journal_takes(const cq_journal* journal)
{
  return &journal->takes;
}

void cq_journal_reserve(cq_journal* journal, size_t notes)
{
  journal->reserved = notes;
}

size_t cq_journal_room(const cq_journal* journal)
{
  return CQ_MOST_JOURNAL_NOTES - journal->reserved - journal->takes.note_count;
}

bool cq_journal_holds(const cq_journal* journal, const cq_played* played)
{
  cq_stored_note found;
  return cq_song_index_find(&journal->index, &journal->takes, played, &found, 1) > 0;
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
  const cq_stored_take* take = journal->takes.spans[index].take;
  return (cq_take){take->notes, take->count, take->annotations->song, take->origin};
}

size_t cq_journal_perceived(const cq_journal* journal, size_t take)
{
  return journal->takes.spans[take].take->perceived;
}

size_t cq_journal_find(const cq_journal* journal, const cq_played* played)
{
  cq_stored_note found = {0};
  cq_song_index_find(&journal->index, &journal->takes, played, &found, 1);
  size_t take = 0;
  while (take < journal->takes.span_count && journal->takes.spans[take].take != found.take) {
    ++take;
  }
  return take;
}

cq_heard cq_journal_heard(const cq_journal* journal, size_t take, size_t note)
{
  const cq_stored_take* stored = journal->takes.spans[take].take;
  return cq_percept_heard(stored->annotations[note].percept, &stored->notes[note]);
}

bool cq_journal_is_open(const cq_journal* journal)
{
  return journal->open;
}

// The open take still changes, so a snapshot cannot share it.
static bool copy_open_take(cq_journal* to, const cq_journal* from)
{
  const cq_stored_take* open = last_take(from);
  if (open_take(to, open->origin, open->count) != CQ_OK) {
    return false;
  }
  cq_stored_take* copy = last_take(to);
  memcpy(copy->notes, open->notes, open->count * sizeof(cq_note));
  memcpy(copy->annotations, open->annotations, open->count * sizeof(cq_annotation));
  copy->count = open->count;
  copy->perceived = open->perceived;
  to->takes.note_count += open->count;
  cq_listener_copy(to->listener, from->listener);
  return true;
}

cq_journal* cq_journal_snapshot(const cq_journal* journal, const cq_played* pending, size_t count)
{
  cq_journal* copy = malloc(sizeof(cq_journal));
  if (!copy) {
    return NULL;
  }
  // The copy borrows the index while it records, since both have the same closed takes.
  *copy = *journal;
  copy->takes = (cq_takes){0};
  copy->listener = NULL;
  cq_takes_append(&copy->takes, &journal->takes, 0, journal->takes.span_count - journal->open);
  bool failed = copy->takes.failed || (journal->open && !copy_open_take(copy, journal));
  for (size_t i = 0; i < count && !failed; ++i) {
    failed = cq_journal_record(copy, &pending[i]) == CQ_NO_MEMORY;
  }
  failed = failed || close_take(copy) == CQ_NO_MEMORY;
  copy->index = (cq_song_index){0};
  if (failed) {
    cq_journal_free(copy);
    return NULL;
  }
  return copy;
}

cq_journal* cq_journal_of_takes(const cq_takes* takes)
{
  cq_journal* journal = cq_journal_new();
  if (!journal) {
    return NULL;
  }
  journal->takes = cq_takes_copy(takes);
  bool failed = journal->takes.failed || cq_song_index_update(&journal->index, takes) != CQ_OK;
  // Takes that were saved without their percepts are heard again.
  for (size_t t = 0; t < takes->span_count && !failed; ++t) {
    cq_stored_take* take = takes->spans[t].take;
    const bool unheard = take->perceived < take->count;
    failed = unheard && !make_listener(journal);
    for (size_t i = 0; unheard && !failed && i <= take->count; ++i) {
      perceive(journal->listener, take, i);
    }
  }
  if (failed) {
    cq_journal_free(journal);
    return NULL;
  }
  return journal;
}

cq_status cq_journal_read(const void* data, size_t size, cq_journal** journal)
{
  cq_takes takes = {0};
  const cq_status status = cq_takes_read(&takes, data, size);
  *journal = status == CQ_OK ? cq_journal_of_takes(&takes) : NULL;
  cq_takes_free(&takes);
  return *journal ? CQ_OK : cq_first_fault(status, CQ_NO_MEMORY);
}

cq_status cq_journal_write(const cq_journal* journal, cq_bytes* bytes)
{
  return cq_takes_write(&journal->takes, bytes);
}
