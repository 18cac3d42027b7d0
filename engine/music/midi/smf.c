#include "consequent/midi.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_TRACKS = 4096,
  CHUNK_HEADER_SIZE = 8,
  HEADER_SIZE = 6,
  TRACK_COUNT_OFFSET = 10,
  SEQUENTIAL_FORMAT = 2,
  LARGEST_QUANTITY = 0x0FFFFFFF,
  CLOCKS_PER_QUARTER = 24,
  THIRTY_SECONDS_PER_QUARTER = 8,
};

static const char* const cut_short = "the file is truncated";
static const char* const foreign = "not a MIDI file";

static cq_reader take(cq_reader* reader, size_t size)
{
  reader->failed |= size > reader->left;
  if (reader->failed) {
    return (cq_reader){.failed = true};
  }
  const cq_reader taken = {.data = reader->data, .left = size};
  reader->data += size;
  reader->left -= size;
  return taken;
}

static uint32_t take_big_endian(cq_reader* reader, size_t size)
{
  const cq_reader digits = take(reader, size);
  uint32_t value = 0;
  for (size_t i = 0; i < digits.left; ++i) {
    value = value << 8U | digits.data[i];
  }
  return value;
}

static bool starts_with(const cq_reader* reader, const char id[4])
{
  return reader->left >= 4 && !memcmp(reader->data, id, 4);
}

static uint32_t take_quantity(cq_smf_track* track)
{
  uint32_t value = 0;
  for (int i = 0; i < 4; ++i) {
    const uint32_t digit = take_big_endian(&track->rest, 1);
    value = value << 7U | (digit & 0x7FU);
    if (digit < 0x80U) {
      return value;
    }
  }
  track->fault = "a track is damaged: a number is longer than four bytes";
  return 0;
}

uint32_t cq_smf_data_size(uint8_t status)
{
  if (status < CQ_SMF_SYSEX) {
    return status >= CQ_SMF_PROGRAM && status < CQ_SMF_BEND ? 1 : 2;
  }
  static const uint8_t system_sizes[16] = {[1] = 1, [2] = 2, [3] = 1};
  return system_sizes[status - CQ_SMF_SYSEX];
}

static bool has_length(uint8_t status)
{
  return status == CQ_SMF_SYSEX || status == CQ_SMF_ESCAPE || status == CQ_SMF_META;
}

static void take_event(cq_smf_track* track, cq_smf_event* event)
{
  cq_reader* const rest = &track->rest;
  track->tick += take_quantity(track);
  // By the standard a meta or SysEx event cancels running status, but real files rely on it.
  const bool running = rest->left && rest->data[0] < 0x80U;
  const uint8_t status = running ? track->running_status : (uint8_t)take_big_endian(rest, 1);
  *event = (cq_smf_event){.tick = track->tick, .status = status};
  event->type = status == CQ_SMF_META ? (uint8_t)take_big_endian(rest, 1) : 0;
  event->size = has_length(status) ? take_quantity(track) : cq_smf_data_size(status);
  event->data = take(rest, event->size).data;
  if (track->fault) {
    return;
  }
  if (rest->failed) {
    track->fault = "a track is truncated in the middle of an event";
  } else if (!status) {
    track->fault = "a track is damaged: an event has no status";
  } else if (status < CQ_SMF_SYSEX) {
    track->running_status = status;
    if ((event->data[0] | event->data[event->size - 1]) & 0x80U) {
      track->fault = "a track is damaged: a data byte is above 127";
    }
  }
}

bool cq_smf_next(cq_smf_track* track, cq_smf_event* event)
{
  while (track->rest.left && !track->fault) {
    take_event(track, event);
    if (event->type == CQ_SMF_END_OF_TRACK) {
      track->rest.left = 0;
    } else if (!track->fault && (event->status < CQ_SMF_SYSEX || has_length(event->status))) {
      return true;
    }
  }
  return false;
}

bool cq_smf_is_signature(const uint8_t* data, size_t size)
{
  cq_reader file = {.data = data, .left = size};
  if (!starts_with(&file, "RIFF")) {
    return starts_with(&file, "MThd");
  }
  take(&file, CHUNK_HEADER_SIZE);
  return starts_with(&file, "RMID");
}

// Narrows a RIFF file down to the MIDI file in its data chunk.
static const char* unwrap_riff(cq_reader* file)
{
  take(file, CQ_SMF_SIGNATURE_SIZE);
  while (!file->failed) {
    const bool is_data = starts_with(file, "data");
    take(file, 4);
    const uint32_t size = __builtin_bswap32(take_big_endian(file, 4));
    const cq_reader chunk = take(file, size);
    if (is_data && !chunk.failed) {
      *file = chunk;
      return NULL;
    }
    take(file, size % 2);
  }
  return cut_short;
}

static const char* read_division(uint32_t division, cq_smf* smf)
{
  smf->division = (uint16_t)division;
  if (division & 0x8000U) {
    const uint32_t frames = 0x100U - (division >> 8U);
    smf->ticks_per_second = (frames == 29 ? 30000.0 / 1001 : frames) * (division & 0xFFU);
    division &= 0xFFU;
  }
  return division ? NULL : "the header is damaged: its division is zero";
}

// Headers are known to count too few tracks, and files to end in padding.
static const char* read_tracks(cq_reader* file, size_t declared, bool sequential, cq_smf* smf)
{
  size_t capacity = 0;
  while (smf->track_count < declared || starts_with(file, "MTrk")) {
    const bool is_track = starts_with(file, "MTrk");
    take(file, 4);
    const cq_reader chunk = take(file, take_big_endian(file, 4));
    if (chunk.failed) {
      return cut_short;
    }
    if (!is_track) {
      continue;
    }
    if (smf->track_count == MOST_TRACKS) {
      return "more than 4,096 tracks";
    }
    cq_smf_track* tracks = cq_grow(smf->tracks, &capacity, smf->track_count + 1, sizeof(*tracks));
    if (!tracks) {
      return cq_status_text(CQ_NO_MEMORY);
    }
    smf->tracks = tracks;
    cq_smf_track track = {.rest = chunk, .tick = sequential ? smf->end : 0};
    tracks[smf->track_count++] = track;
    for (cq_smf_event event; cq_smf_next(&track, &event);) {
    }
    if (track.fault) {
      return track.fault;
    }
    smf->end = CQ_MAX(smf->end, track.tick);
  }
  return NULL;
}

const char* cq_smf_open(const uint8_t* data, size_t size, cq_smf* smf)
{
  *smf = (cq_smf){0};
  if (!size) {
    return "the file is empty";
  }
  if (!cq_smf_is_signature(data, size)) {
    return foreign;
  }
  cq_reader file = {.data = data, .left = size};
  const char* fault = starts_with(&file, "RIFF") ? unwrap_riff(&file) : NULL;
  if (fault || !starts_with(&file, "MThd")) {
    return fault ? fault : foreign;
  }
  take(&file, 4);
  cq_reader header = take(&file, take_big_endian(&file, 4));
  const uint32_t format = take_big_endian(&header, 2);
  const uint32_t declared = take_big_endian(&header, 2);
  const uint32_t division = take_big_endian(&header, 2);
  if (header.failed) {
    return cut_short;
  }
  if (format > SEQUENTIAL_FORMAT) {
    return "its MIDI file format is not 0, 1 or 2";
  }
  fault = read_division(division, smf);
  return fault ? fault : read_tracks(&file, declared, format == SEQUENTIAL_FORMAT, smf);
}

static void put_quantity(cq_bytes* bytes, uint32_t value)
{
  for (unsigned shift = 21; shift > 0; shift -= 7) {
    if (value >> shift) {
      cq_put(bytes, &(uint8_t){(uint8_t)(value >> shift | 0x80U)}, 1);
    }
  }
  cq_put(bytes, &(uint8_t){value & 0x7FU}, 1);
}

void cq_smf_begin(cq_smf_writer* writer, uint16_t division)
{
  const uint8_t header[] = {
      0, 0, 0, HEADER_SIZE, 0, 1, 0, 0, (uint8_t)(division >> 8U), (uint8_t)division};
  cq_put(&writer->bytes, "MThd", 4);
  cq_put(&writer->bytes, header, sizeof(header));
}

void cq_smf_begin_track(cq_smf_writer* writer)
{
  cq_put(&writer->bytes, "MTrk\0\0\0\0", CHUNK_HEADER_SIZE);
  writer->track_start = writer->bytes.size;
  writer->tick = 0;
}

void cq_smf_put(cq_smf_writer* writer, const cq_smf_event* event)
{
  cq_bytes* const bytes = &writer->bytes;
  // Empty texts bridge a wait too long for one number.
  for (; event->tick - writer->tick > LARGEST_QUANTITY; writer->tick += LARGEST_QUANTITY) {
    put_quantity(bytes, LARGEST_QUANTITY);
    cq_put(bytes, (const uint8_t[]){CQ_SMF_META, CQ_SMF_TEXT, 0}, 3);
  }
  put_quantity(bytes, (uint32_t)(event->tick - writer->tick));
  writer->tick = event->tick;
  cq_put(bytes, &event->status, 1);
  if (event->status == CQ_SMF_META) {
    cq_put(bytes, &event->type, 1);
  }
  if (has_length(event->status)) {
    put_quantity(bytes, event->size);
  }
  cq_put(bytes, event->data, event->size);
}

void cq_smf_put_meta(cq_smf_writer* writer, int64_t tick, uint8_t type, const void* data,
                     size_t size)
{
  cq_smf_put(writer, &(cq_smf_event){tick, data, (uint32_t)size, CQ_SMF_META, type});
}

void cq_smf_put_tempo(cq_smf_writer* writer, int64_t tick, double tempo)
{
  const uint32_t time = (uint32_t)lround(60e6 / tempo);
  const uint8_t data[] = {(uint8_t)(time >> 16U), (uint8_t)(time >> 8U), (uint8_t)time};
  cq_smf_put_meta(writer, tick, CQ_SMF_TEMPO, data, sizeof(data));
}

void cq_smf_put_metre(cq_smf_writer* writer, int64_t tick, cq_metre metre)
{
  const uint8_t data[] = {metre.count, (uint8_t)lround(log2(metre.unit)), CLOCKS_PER_QUARTER,
                          THIRTY_SECONDS_PER_QUARTER};
  cq_smf_put_meta(writer, tick, CQ_SMF_METRE, data, sizeof(data));
}

void cq_smf_end_track(cq_smf_writer* writer, int64_t tick)
{
  cq_smf_put_meta(writer, CQ_MAX(tick, writer->tick), CQ_SMF_END_OF_TRACK, NULL, 0);
  if (writer->bytes.failed) {
    return;
  }
  uint8_t* const data = writer->bytes.data;
  const size_t size = writer->bytes.size - writer->track_start;
  for (size_t i = 0; i < 4; ++i) {
    data[writer->track_start - 1 - i] = (uint8_t)(size >> (8 * i));
  }
  if (!++data[TRACK_COUNT_OFFSET + 1]) {
    ++data[TRACK_COUNT_OFFSET];
  }
}
