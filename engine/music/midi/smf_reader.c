#include "consequent/midi.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_TRACKS = 4096,
  CHUNK_HEADER_SIZE = 8,
  END_OF_TRACK_SIZE = 4, // With the shortest time before it
  RIFF_HEADER_SIZE = 12,
  MAC_HEADER_SIZE = 128,
  SEQUENTIAL_FORMAT = 2,
  LARGEST_DATA = 0x7F,
};

static const char* const cut_short = "the file is truncated";
static const char* const foreign = "not a MIDI file";

const char* cq_smf_mend_text(cq_smf_mend mend)
{
  static const char* const texts[CQ_SMF_MENDS] = {
      [CQ_SMF_MAC_HEADER] = "mended: a MacBinary header was skipped",
      [CQ_SMF_TRACK_COUNT] = "mended: the header counts more tracks than there are",
      [CQ_SMF_TRACK_LENGTH] = "mended: a track's length is wrong, so its end-of-track was used",
      [CQ_SMF_LAST_BYTE] = "mended: an end-of-track is cut short",
      [CQ_SMF_LARGE_VALUE] = "mended: a value above 127 was read as 127",
      [CQ_SMF_LARGE_NUMBER] = "mended: a controller or program above 127 was left out"};
  return texts[mend];
}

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
  if (event->type == CQ_SMF_END_OF_TRACK) {
    return; // Its length byte is not read, since some files lack it
  }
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
    if (status < CQ_SMF_KEY_PRESSURE && event->data[0] > LARGEST_DATA) {
      track->fault = "a track is damaged: a pitch is above 127";
    }
  }
}

// Whether a message names a key, a controller or a program above 127.
static bool names_nothing(const cq_smf_event* event)
{
  return event->status < CQ_SMF_PRESSURE && event->data[0] > LARGEST_DATA;
}

bool cq_smf_next(cq_smf_track* track, cq_smf_event* event)
{
  while (track->rest.left && !track->fault) {
    take_event(track, event);
    if (event->type == CQ_SMF_END_OF_TRACK) {
      track->rest.left = 0;
    } else if (!track->fault && !names_nothing(event) &&
               (event->status < CQ_SMF_SYSEX || has_length(event->status))) {
      return true;
    }
  }
  return false;
}

// Old Macs put the file's name and type in front of it. That header begins with a zero.
static bool skip_mac_header(cq_reader* file)
{
  const bool wrapped = file->left > MAC_HEADER_SIZE && !file->data[0];
  take(file, wrapped ? MAC_HEADER_SIZE : 0);
  return wrapped;
}

bool cq_smf_is_signature(const uint8_t* data, size_t size)
{
  cq_reader file = {.data = data, .left = size};
  skip_mac_header(&file);
  if (!starts_with(&file, "RIFF")) {
    return starts_with(&file, "MThd");
  }
  take(&file, CHUNK_HEADER_SIZE);
  return starts_with(&file, "RMID");
}

// Narrows a RIFF file down to the MIDI file in its data chunk.
static const char* unwrap_riff(cq_reader* file)
{
  take(file, RIFF_HEADER_SIZE);
  while (!file->failed) {
    const bool is_data = starts_with(file, "data");
    take(file, 4);
    const uint32_t size = __builtin_bswap32(take_big_endian(file, 4));
    // If the size is too large, the tracks tell whether anything is missing.
    const cq_reader chunk = take(file, is_data ? CQ_MIN(size, file->left) : size);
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

// Reads through a track's end-of-track, and returns whether it has one. If not, the position is
// left after the last whole event.
static bool find_end(cq_smf_track* track, bool* lacks_last_byte)
{
  for (cq_smf_event event; track->rest.left && !starts_with(&track->rest, "MTrk");) {
    cq_smf_track next = *track;
    take_event(&next, &event);
    if (next.fault) {
      break;
    }
    *track = next;
    if (event.type == CQ_SMF_END_OF_TRACK) {
      *lacks_last_byte = !track->rest.left || starts_with(&track->rest, "MTrk");
      take(&track->rest, !*lacks_last_byte);
      return true;
    }
  }
  return false;
}

// Takes a track's bytes off the file. Its stated length is used, unless its events end somewhere
// else that is plainly right: where the next track begins, or where the file ends.
static cq_reader take_track(cq_reader* file, size_t stated, bool is_last, cq_smf* smf)
{
  cq_reader after = *file;
  take(&after, stated);
  const bool fits = !after.failed && (!after.left || starts_with(&after, "MTrk"));
  cq_smf_track events = {.rest = {file->data, fits ? stated : file->left}};
  bool lacks_last_byte = false;
  const bool ends = find_end(&events, &lacks_last_byte);
  const size_t found = (size_t)(events.rest.data - file->data);
  if (!ends) {
    if (!is_last || stated <= file->left || stated > file->left + END_OF_TRACK_SIZE) {
      return take(file, stated);
    }
    // The file ends a few bytes early, and those can only have been the end-of-track.
    smf->mended[CQ_SMF_LAST_BYTE] = true;
    cq_reader rest = take(file, file->left);
    return take(&rest, found);
  }
  const bool meets_track = starts_with(&events.rest, "MTrk");
  const bool wrong = found < stated ? after.failed || meets_track
                                    : found > stated && (meets_track || !events.rest.left);
  smf->mended[CQ_SMF_LAST_BYTE] |= lacks_last_byte && (wrong || found == stated);
  smf->mended[CQ_SMF_TRACK_LENGTH] |= wrong && found + lacks_last_byte != stated;
  return take(file, wrong ? found : stated);
}

static const char* add_track(cq_smf* smf, size_t* capacity, cq_smf_track track)
{
  if (track.rest.failed) {
    return cut_short;
  }
  if (smf->track_count == MOST_TRACKS) {
    return "more than 4,096 tracks";
  }
  cq_smf_track* tracks = cq_grow(smf->tracks, capacity, smf->track_count + 1, sizeof(*tracks));
  if (!tracks) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  smf->tracks = tracks;
  tracks[smf->track_count++] = track;
  return NULL;
}

// Reads a whole track for faults. Some programs write a velocity or a controller's value above 127
// to mean the most, so such a value is set to 127 in `data`.
static const char* check_events(uint8_t* data, cq_smf_track track, cq_smf* smf)
{
  for (cq_smf_event event = {0}; track.rest.left && event.type != CQ_SMF_END_OF_TRACK;) {
    take_event(&track, &event);
    if (track.fault) {
      break;
    }
    smf->mended[CQ_SMF_LARGE_NUMBER] |= names_nothing(&event);
    for (size_t i = 0; event.status < CQ_SMF_SYSEX && !names_nothing(&event) && i < event.size;
         ++i) {
      if (event.data[i] > LARGEST_DATA) {
        data[event.data + i - data] = LARGEST_DATA;
        smf->mended[CQ_SMF_LARGE_VALUE] = true;
      }
    }
  }
  smf->end = CQ_MAX(smf->end, track.tick);
  return track.fault;
}

// Skips an unknown chunk, or padding, up to the next track. Returns whether the skipped bytes hold
// an end-of-track, and so were music that lost its header.
static bool skip_to_track(cq_reader* file)
{
  const cq_reader start = *file;
  cq_reader after = *file;
  take(&after, 4);
  take(&after, take_big_endian(&after, 4));
  *file = !after.failed && starts_with(&after, "MTrk") ? after : *file;
  while (file->left && memcmp(file->data, "MTrk", CQ_MIN(file->left, 4)) != 0) {
    take(file, 1);
  }
  for (const uint8_t* byte = start.data; byte + 1 < file->data; ++byte) {
    if (byte[0] == CQ_SMF_META && byte[1] == CQ_SMF_END_OF_TRACK) {
      return true;
    }
  }
  return false;
}

// Real files have headers that count too few tracks or too many, and may end in padding.
static const char* read_tracks(uint8_t* data, cq_reader* file, size_t declared, bool sequential,
                               cq_smf* smf)
{
  size_t capacity = 0;
  bool skipped_music = false;
  const char* fault = NULL;
  while (!fault && (smf->track_count < declared || starts_with(file, "MTrk"))) {
    skipped_music |= !starts_with(file, "MTrk") && skip_to_track(file);
    if (!file->left) {
      smf->mended[CQ_SMF_TRACK_COUNT] = true;
      return skipped_music      ? "a track is damaged: it has no header"
             : smf->track_count ? NULL
                                : cut_short;
    }
    take(file, 4);
    const size_t stated = take_big_endian(file, 4);
    const bool is_last = smf->track_count + 1 >= declared;
    const cq_smf_track track = {.rest = take_track(file, stated, is_last, smf),
                                .tick = sequential ? smf->end : 0};
    fault = add_track(smf, &capacity, track);
    fault = fault ? fault : check_events(data, track, smf);
  }
  return fault;
}

const char* cq_smf_open(uint8_t* data, size_t size, cq_smf* smf)
{
  *smf = (cq_smf){0};
  if (!size) {
    return "the file is empty";
  }
  if (!cq_smf_is_signature(data, size)) {
    return foreign;
  }
  cq_reader file = {.data = data, .left = size};
  smf->mended[CQ_SMF_MAC_HEADER] = skip_mac_header(&file);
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
  return fault ? fault : read_tracks(data, &file, declared, format == SEQUENTIAL_FORMAT, smf);
}
