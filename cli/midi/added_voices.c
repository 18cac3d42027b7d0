#include "midi/added_voices.h"

#include "consequent/base.h"
#include "files/files.h"
#include "midi/extension.h"
#include "midi/transcribe.h"

enum {
  PLAIN_VELOCITY = 80
};

const char* cq_read_melody(const cq_midi_file* file, cq_melody** melody)
{
  *melody = NULL;
  cq_played* played = cq_transcribe(file);
  for (size_t i = 0; played && i < file->note_count; ++i) {
    cq_note* note = &played[i].note;
    note->deviation = (int32_t)(file->notes[played[i].tag].onset - note->onset);
  }
  const cq_status status = played ? cq_melody_find(played, file->note_count, melody) : CQ_NO_MEMORY;
  free(played);
  if (status != CQ_OK) {
    return cq_status_text(status);
  }
  return cq_melody_count(*melody) ? NULL : "no pitched notes to accompany";
}

// Finds the channels that the file uses, and its first program on one of them, or -1.
static int survey(const cq_smf* smf, unsigned channel, bool used[CQ_CHANNELS])
{
  int program = -1;
  for (size_t i = 0; i < smf->track_count; ++i) {
    cq_smf_track track = smf->tracks[i];
    for (cq_smf_event event; cq_smf_next(&track, &event);) {
      used[event.status & 0x0FU] |= (event.status & 0xF0U) == CQ_SMF_NOTE_ON;
      program = program < 0 && event.status == CQ_SMF_PROGRAM + channel ? event.data[0] : program;
    }
  }
  return program;
}

// In rising order, as the tracks will be. Channels in use are taken only to make up the number.
static void choose_channels(const bool used[CQ_CHANNELS], size_t voices, uint8_t* channels)
{
  size_t free = 0;
  for (int channel = 0; channel < CQ_CHANNELS; ++channel) {
    free += channel != CQ_DRUM_CHANNEL && !used[channel];
  }
  size_t shared = voices - CQ_MIN(free, voices);
  for (uint8_t channel = 0; voices; ++channel) {
    if (channel != CQ_DRUM_CHANNEL && (!used[channel] || shared)) {
      shared -= used[channel];
      *channels++ = channel;
      --voices;
    }
  }
}

static void add_note(cq_messages* messages, uint8_t channel, const cq_note* note)
{
  cq_messages_add(messages, cq_note_start(note), CQ_SMF_NOTE_ON + channel, note->pitch,
                  note->velocity);
  cq_messages_add(messages, cq_note_end(note), CQ_SMF_NOTE_OFF + channel, note->pitch,
                  CQ_SMF_PLAIN_RELEASE);
}

const char* cq_write_accompanied(const char* path, const cq_midi_file* input, const cq_parts* parts)
{
  size_t voices = 0;
  for (size_t i = 0; i < parts->count; ++i) {
    voices = CQ_MAX(voices, parts->notes[i].voice + 1U);
  }
  bool used[CQ_CHANNELS] = {0};
  const int program = survey(&input->smf, voices ? parts->notes[0].note.channel : 0, used);
  uint8_t channels[CQ_LOWER_VOICES] = {0};
  choose_channels(used, voices, channels);

  cq_continuation added = {.end = input->end};
  for (size_t voice = 0; program >= 0 && voice < voices; ++voice) {
    if (!used[channels[voice]]) {
      cq_messages_add(&added.messages, 0, CQ_SMF_PROGRAM + channels[voice], (uint8_t)program, 0);
    }
  }
  for (size_t i = 0; i < parts->count; ++i) {
    add_note(&added.messages, channels[parts->notes[i].voice], &parts->notes[i].note);
  }
  const char* cause = cq_write_extension(path, input, &added);
  free(added.messages.items);
  return cause;
}

const char* cq_write_cantus_file(const char* path, const uint8_t* pitches, size_t bars)
{
  const int32_t whole = 4 * CQ_QUARTER;
  cq_messages messages = {0};
  for (size_t bar = 0; bar < bars; ++bar) {
    add_note(&messages, 0,
             &(cq_note){.onset = (cq_ticks)bar * whole,
                        .length = whole,
                        .pitch = pitches[bar],
                        .velocity = PLAIN_VELOCITY});
  }
  cq_smf_writer writer = {0};
  cq_smf_begin(&writer, CQ_QUARTER);
  cq_put_channel_tracks(&writer, &messages, "Cantus firmus", (cq_ticks)bars * whole);
  free(messages.items);
  return cq_write_bytes(path, &writer.bytes);
}
