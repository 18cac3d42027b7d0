// The journal as bytes. Each field of the notes has a column of its own, since like values side by
// side are what deflate shrinks.

#include "memory/journal/takes.h"

#include "support/envelope.h"

#include <stdlib.h>

enum {
  FIRST_WITH_EXPRESSION = 3,  // Of the versions
  LEAST_WITH_PERCEPTS = 2048, // Fewer notes are heard again in a few milliseconds
};

static const cq_envelope envelope = {
    .mark = {'C', 'Q', 'J', 'N'},
    .version = 3,
    .largest_body = CQ_LARGEST_JOURNAL,
    .oldest_version = 1,
};

// The columns that are not simply a field of the note.
enum {
  GAP = 0,  // Its onset, less that of the note before
  SLIP = 6, // Its place in the song, less song_in_step. Versions 1 and 2 end with this one
};

#define FIELD(name) offsetof(cq_note, name), sizeof((cq_note){0}.name)

static const struct {
  int64_t least;
  int64_t most;
  size_t offset;
  size_t size;
} columns[] = {
    [GAP] = {0, CQ_LONGEST_GAP, 0, 0},
    {-CQ_LONGEST_NOTE, CQ_LONGEST_NOTE, FIELD(deviation)},
    {1, CQ_LONGEST_NOTE, FIELD(length)},
    {0, CQ_CHANNELS - 1, FIELD(channel)},
    {0, CQ_PITCHES - 1, FIELD(pitch)},
    {1, 127, FIELD(velocity)},
    [SLIP] = {-4 * CQ_FURTHEST_SONG_TICK, 4 * CQ_FURTHEST_SONG_TICK, 0, 0},
    {CQ_NOTE_PITCHED, CQ_NOTE_DRUM, FIELD(kind)},
    {0, CQ_CHANNELS, FIELD(member)},
    {0, CQ_LONGEST_SUSTAIN, FIELD(sustain)},
    {0, UINT16_MAX, FIELD(nuance.pedal_up)},
    {0, UINT16_MAX, FIELD(nuance.pedal_down)},
    {0, CQ_PITCHES, FIELD(nuance.keyswitch)},
    {0, CQ_MOST_POINTS, FIELD(nuance.point_count)},
};

// Where a note lies in the song if the song has kept pace with the notes since the one before.
static cq_ticks song_in_step(const cq_stored_take* take, size_t i)
{
  const cq_note* note = &take->notes[i];
  return i ? take->annotations[i - 1].song + cq_note_start(note) - cq_note_start(note - 1) : 0;
}

// The place in the bar that a note has if the metre goes on from the one before.
static int32_t in_bar_in_step(const cq_note* note)
{
  return (int32_t)((note[-1].in_bar + note->onset - note[-1].onset) % cq_metre_bar(note[-1].metre));
}

static int64_t cell(const cq_stored_take* take, size_t i, size_t column)
{
  const cq_note* note = &take->notes[i];
  const cq_ticks song = take->annotations[i].song;
  if (column == GAP) {
    return note->onset - (i ? note[-1].onset : 0);
  }
  if (column == SLIP) {
    return song == CQ_NOWHERE ? 0 : song - song_in_step(take, i);
  }
  const void* field = (const char*)note + columns[column].offset;
  return columns[column].size == sizeof(uint8_t)    ? *(const uint8_t*)field
         : columns[column].size == sizeof(uint16_t) ? *(const uint16_t*)field
                                                    : *(const int32_t*)field;
}

static void read_cell(cq_stored_take* take, size_t i, size_t column, cq_reader* reader)
{
  const int64_t value = cq_get_signed(reader, columns[column].least, columns[column].most);
  cq_note* note = &take->notes[i];
  cq_ticks* song = &take->annotations[i].song;
  void* field = (char*)note + columns[column].offset;
  if (column == GAP) {
    note->onset = value + (i ? note[-1].onset : 0);
  } else if (column == SLIP && *song == CQ_NOWHERE) {
    reader->failed |= value != 0;
  } else if (column == SLIP) {
    *song = value + song_in_step(take, i);
    reader->failed |= llabs(*song) > CQ_FURTHEST_SONG_TICK;
  } else if (columns[column].size == sizeof(uint8_t)) {
    *(uint8_t*)field = (uint8_t)value;
  } else if (columns[column].size == sizeof(uint16_t)) {
    *(uint16_t*)field = (uint16_t)value;
  } else {
    *(int32_t*)field = (int32_t)value;
  }
}

// A timing is a tempo, a metre and a place in the bar. It is written once for a run of notes.
static void write_timings(const cq_note* notes, size_t count, cq_bytes* bytes)
{
  for (size_t first = 0, end = 1; first < count; first = end++) {
    const cq_note* note = &notes[first];
    while (end < count && notes[end].tempo == note->tempo &&
           cq_metre_equals(notes[end].metre, note->metre) &&
           notes[end].in_bar == in_bar_in_step(&notes[end])) {
      ++end;
    }
    cq_put_unsigned(bytes, end - first - 1);
    cq_put_float(bytes, note->tempo);
    cq_put_signed(bytes, note->metre.count);
    cq_put_signed(bytes, note->metre.unit);
    cq_put_signed(bytes, note->in_bar);
  }
}

static void read_timings(cq_note* notes, size_t count, cq_reader* reader)
{
  for (size_t first = 0; first < count;) {
    const size_t end = first + 1 + (size_t)cq_get_unsigned(reader, count - first - 1);
    const float tempo = cq_get_float(reader);
    cq_metre metre;
    metre.count = (uint8_t)cq_get_signed(reader, 1, UINT8_MAX);
    metre.unit = (uint8_t)cq_get_signed(reader, 1, 64);
    reader->failed |= tempo < CQ_SLOWEST_TEMPO || tempo > CQ_FASTEST_TEMPO;
    if (reader->failed) {
      return;
    }
    const int32_t in_bar = (int32_t)cq_get_signed(reader, 0, cq_metre_bar(metre) - 1);
    for (size_t i = first; i < end; ++i) {
      notes[i].tempo = tempo;
      notes[i].metre = metre;
      notes[i].in_bar = i == first ? in_bar : in_bar_in_step(&notes[i]);
    }
    first = end;
  }
}

static void write_points(const cq_note* notes, size_t count, cq_bytes* bytes)
{
  for (const cq_note* note = notes; note < notes + count; ++note) {
    const cq_point* points = note->nuance.points;
    for (size_t i = 0; i < note->nuance.point_count; ++i) {
      cq_put_signed(bytes, points[i].controller);
      cq_put_unsigned(bytes, (uint64_t)(points[i].at - (i ? points[i - 1].at : 0)));
      cq_put_unsigned(bytes, points[i].value);
    }
  }
}

static void read_points(cq_note* notes, size_t count, cq_reader* reader)
{
  for (cq_note* note = notes; note < notes + count; ++note) {
    uint8_t at = 0;
    for (size_t i = 0; i < note->nuance.point_count; ++i) {
      cq_point* point = &note->nuance.points[i];
      point->controller = (uint8_t)cq_get_signed(reader, CQ_BEND, CQ_TIMBRE);
      point->at = at += (uint8_t)cq_get_unsigned(reader, CQ_POINT_END - at);
      point->value = (uint16_t)cq_get_unsigned(reader, cq_controller_highest(point->controller));
    }
  }
}

// An open take has no percepts for its last notes, and then none are written.
static void write_percepts(const cq_takes* takes, cq_bytes* body)
{
  const cq_stored_take* last =
      takes->note_count < LEAST_WITH_PERCEPTS ? NULL : takes->spans[takes->span_count - 1].take;
  if (!last || last->perceived < last->count) {
    return;
  }
  cq_put_unsigned(body, CQ_LISTENER_STAMP);
  for (size_t byte = 0; byte < CQ_PERCEPT_SIZE; ++byte) {
    for (size_t t = 0; t < takes->span_count; ++t) {
      const cq_stored_take* take = takes->spans[t].take;
      for (size_t i = 0; i < take->count; ++i) {
        cq_put(body, &take->annotations[i].percept.bytes[byte], 1);
      }
    }
  }
}

static cq_status read_percepts(cq_takes* takes, cq_reader* reader)
{
  if (!reader->left || cq_get_unsigned(reader, UINT32_MAX) != CQ_LISTENER_STAMP) {
    return reader->failed ? CQ_DAMAGED : CQ_OK;
  }
  if (reader->left != CQ_PERCEPT_SIZE * takes->note_count) {
    return CQ_DAMAGED;
  }
  const uint8_t* first_byte = reader->data;
  for (size_t t = 0; t < takes->span_count; ++t) {
    cq_stored_take* take = takes->spans[t].take;
    for (; take->perceived < take->count; ++take->perceived, ++first_byte) {
      cq_percept percept;
      for (size_t byte = 0; byte < CQ_PERCEPT_SIZE; ++byte) {
        percept.bytes[byte] = first_byte[byte * takes->note_count];
      }
      if (!cq_percept_is_valid(percept)) {
        return CQ_DAMAGED;
      }
      take->annotations[take->perceived].percept = percept;
    }
  }
  return CQ_OK;
}

cq_status cq_takes_write(const cq_takes* takes, cq_bytes* bytes)
{
  const cq_take_span* const spans = takes->spans;
  cq_bytes body = {0};
  cq_put_unsigned(&body, takes->span_count);
  for (size_t t = 0; t < takes->span_count; ++t) {
    cq_put_signed(&body, (int64_t)spans[t].take->count);
    cq_put_unsigned(&body, spans[t].take->origin);
    cq_put_unsigned(&body, spans[t].take->annotations->song != CQ_NOWHERE);
  }
  for (size_t column = 0; column < CQ_COUNT(columns); ++column) {
    for (size_t t = 0; t < takes->span_count; ++t) {
      for (size_t i = 0; i < spans[t].take->count; ++i) {
        cq_put_signed(&body, cell(spans[t].take, i, column));
      }
    }
  }
  for (size_t t = 0; t < takes->span_count; ++t) {
    write_timings(spans[t].take->notes, spans[t].take->count, &body);
    write_points(spans[t].take->notes, spans[t].take->count, &body);
  }
  write_percepts(takes, &body);
  const cq_status status = cq_envelope_seal(&envelope, &body, bytes);
  free(body.data);
  return status;
}

static cq_status read_spans(cq_takes* takes, cq_reader* reader)
{
  for (uint64_t left = cq_get_unsigned(reader, CQ_MOST_JOURNAL_NOTES); left; --left) {
    const size_t room = CQ_MIN(CQ_MOST_JOURNAL_NOTES - takes->note_count, reader->left);
    const size_t count = (size_t)cq_get_signed(reader, 1, (int64_t)room);
    const cq_origin origin = (cq_origin)cq_get_unsigned(reader, CQ_ORIGIN_REJECTED);
    const cq_ticks song = cq_get_unsigned(reader, 1) ? 0 : CQ_NOWHERE;
    if (reader->failed) {
      return CQ_DAMAGED;
    }
    cq_stored_take* take = cq_takes_open(takes, origin, count);
    if (!take) {
      return CQ_NO_MEMORY;
    }
    for (; take->count < count; ++take->count, ++takes->note_count) {
      take->notes[take->count] = (cq_note){0};
      take->annotations[take->count] = (cq_annotation){.song = song};
    }
  }
  return CQ_OK;
}

static cq_status read_body(cq_takes* takes, cq_reader* reader, unsigned version)
{
  const cq_status status = read_spans(takes, reader);
  if (status != CQ_OK) {
    return status;
  }
  const cq_take_span* const spans = takes->spans;
  const bool is_old = version < FIRST_WITH_EXPRESSION;
  for (size_t column = 0; column < (is_old ? SLIP + 1 : CQ_COUNT(columns)); ++column) {
    for (size_t t = 0; t < takes->span_count; ++t) {
      for (size_t i = 0; i < spans[t].take->count && !reader->failed; ++i) {
        read_cell(spans[t].take, i, column, reader);
      }
    }
  }
  for (size_t t = 0; t < takes->span_count && !reader->failed; ++t) {
    cq_stored_take* take = spans[t].take;
    for (size_t i = 0; is_old && i < take->count; ++i) {
      cq_note_set_gm_channel(&take->notes[i], take->notes[i].channel);
    }
    read_timings(take->notes, take->count, reader);
    read_points(take->notes, take->count, reader);
    cq_stored_take_close(take);
  }
  return reader->failed ? CQ_DAMAGED : read_percepts(takes, reader);
}

cq_status cq_takes_read(cq_takes* takes, const void* data, size_t size)
{
  cq_bytes body = {0};
  cq_status status = cq_envelope_open(&envelope, data, size, &body);
  if (status == CQ_OK) {
    status = read_body(takes, &(cq_reader){body.data, body.size, false}, cq_envelope_version(data));
  }
  free(body.data);
  return status;
}
