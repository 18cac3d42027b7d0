#include "network/scores.h"

#include "consequent/base.h"
#include "consequent/midi.h"
#include "files/files.h"

#include "midi/midi_file.h"

#include <math.h>
#include <stdlib.h>

enum {
  VELOCITY = 80
};

static size_t tokenise(const cq_midi_file* file, cq_net_token* tokens)
{
  size_t count = 0;
  for (const cq_midi_note* note = file->notes; note < file->notes + file->note_count; ++note) {
    const cq_midi_part* part = &file->parts[note->part];
    tokens[count] = (cq_net_token){note->onset,
                                   note->length,
                                   (float)cq_midi_file_timing(file, note->onset)->tempo,
                                   (uint32_t)note->track * CQ_CHANNELS + part->channel,
                                   note->pitch,
                                   note->program};
    count += !part->drums;
  }
  return count;
}

// A range starts where the metre changes, or its bar lines move.
static size_t find_ranges(const cq_midi_file* file, cq_net_range* ranges)
{
  size_t count = 0;
  for (size_t i = 0; i < file->timing_count; ++i) {
    const cq_midi_timing* timing = &file->timings[i];
    if (!count || !cq_metre_equals(timing->metre, ranges[count - 1].metre) ||
        (timing->bar_line - ranges[count - 1].start) % cq_metre_bar(timing->metre)) {
      ranges[count++] = (cq_net_range){timing->bar_line, timing->metre};
    }
  }
  return count;
}

const char* cq_read_score(const char* path, cq_net_bars* bars, double* tempo)
{
  cq_midi_file file;
  const char* fault = cq_midi_file_read(path, &file);
  if (fault) {
    return fault;
  }
  const size_t earlier = cq_net_bar_count(bars);

  cq_net_token* tokens = calloc(file.note_count + 1, sizeof(*tokens));
  cq_net_range* ranges = calloc(file.timing_count, sizeof(*ranges));
  const size_t count = tokens ? tokenise(&file, tokens) : 0;
  if (!tokens || !ranges ||
      cq_net_preprocess(bars, tokens, count, ranges, find_ranges(&file, ranges)) != CQ_OK) {
    fault = cq_status_text(CQ_NO_MEMORY);
  } else if (cq_net_bar_count(bars) == earlier) {
    fault = count ? "none of its time signatures is one that the network reads"
                  : "it has no notes but drums";
  }
  if (tempo) {
    *tempo = file.timings[0].tempo;
  }

  free(tokens);
  free(ranges);
  cq_midi_file_free(&file);
  return fault;
}

// Returns where the last bar ends.
static cq_ticks put_timing(cq_smf_writer* writer, const cq_net_bars* bars, double tempo)
{
  cq_smf_begin_track(writer);
  cq_smf_put_tempo(writer, 0, tempo);
  cq_ticks start = 0;
  for (size_t i = 0; i < cq_net_bar_count(bars); ++i) {
    const cq_metre metre = cq_net_bar_metre(bars, i);
    if (!i || !cq_metre_equals(metre, cq_net_bar_metre(bars, i - 1))) {
      cq_smf_put_metre(writer, start, metre);
    }
    start += cq_metre_bar(metre);
  }
  cq_smf_end_track(writer, start);
  return start;
}

// Goes backwards, so that each note can end where its key is struck again. Two players in unison
// on one channel make one note.
static void put_notes(cq_messages* messages, const cq_net_token* tokens, size_t count, cq_ticks end)
{
  uint8_t channels[CQ_NET_INSTRUMENTS] = {0};
  for (size_t i = 0, used = 0; i < count; ++i) {
    if (!channels[tokens[i].track]) {
      const size_t index = used % (CQ_CHANNELS - 1);
      const uint8_t channel = (uint8_t)(index + (index >= CQ_DRUM_CHANNEL));
      channels[tokens[i].track] = (uint8_t)(channel + 1);
      if (used++ == index) {
        cq_messages_add(messages, 0, CQ_SMF_PROGRAM | channel, tokens[i].program, 0);
      }
    }
  }
  cq_ticks until[CQ_CHANNELS][CQ_PITCHES];
  for (size_t i = 0; i < (size_t)CQ_CHANNELS * CQ_PITCHES; ++i) {
    until[i / CQ_PITCHES][i % CQ_PITCHES] = end;
  }
  cq_messages starts = {0};
  for (size_t i = count; i--;) {
    const cq_net_token* token = &tokens[i];
    const uint8_t channel = (uint8_t)(channels[token->track] - 1);
    const cq_ticks stop = CQ_MIN(token->onset + token->length, until[channel][token->pitch]);
    if (stop > token->onset) {
      cq_messages_add(messages, stop, CQ_SMF_NOTE_OFF | channel, token->pitch, 0);
      cq_messages_add(&starts, token->onset, CQ_SMF_NOTE_ON | channel, token->pitch, VELOCITY);
      until[channel][token->pitch] = token->onset;
    }
  }
  for (size_t i = starts.count; i--;) {
    const cq_message* start = &starts.items[i];
    cq_messages_add(messages, start->tick, start->bytes[0], start->bytes[1], start->bytes[2]);
  }
  messages->failed |= starts.failed;
  free(starts.items);
}

const char* cq_write_score(const char* path, const cq_net_bars* bars, double tempo)
{
  cq_net_token* tokens = calloc(cq_net_most_tokens(bars) + 1, sizeof(*tokens));
  if (!tokens) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  size_t count = 0;
  cq_ticks start = 0;
  for (size_t i = 0; i < cq_net_bar_count(bars); ++i) {
    count += cq_net_tokens(bars, i, start, tokens + count);
    start += cq_metre_bar(cq_net_bar_metre(bars, i));
  }
  cq_smf_writer writer = {0};
  cq_messages messages = {0};
  cq_smf_begin(&writer, CQ_QUARTER);
  const cq_ticks end = put_timing(&writer, bars, tempo);
  put_notes(&messages, tokens, count, end);
  cq_put_channel_tracks(&writer, &messages, "Ensemble", end);
  writer.bytes.failed |= messages.failed;
  const char* fault = cq_write_bytes(path, &writer.bytes);
  free(messages.items);
  free(tokens);
  return fault;
}
