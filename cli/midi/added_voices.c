#include "midi/added_voices.h"

#include "consequent/analysis.h"
#include "files/files.h"
#include "midi/addition.h"
#include "midi/transcribe.h"
#include "terminal/console.h"

enum {
  PLAIN_VELOCITY = 80
};

// General MIDI's programs, from 0.
enum {
  TIMPANI = 47,
  STRINGS = 48,
  ORCHESTRA_HIT = 55,
  FIRST_SYNTH_EFFECT = 96,
  LAST_SYNTH_EFFECT = 103,
  FIRST_PERCUSSIVE = 112,
  FIRST_UNPITCHED = 115, // Woodblock, drums, and then sound effects
};

static bool suits_harmony(int program)
{
  return program != TIMPANI && program != ORCHESTRA_HIT && program < FIRST_PERCUSSIVE &&
         (program < FIRST_SYNTH_EFFECT || program > LAST_SYNTH_EFFECT);
}

const char* cq_hear_piece(const cq_midi_file* file, cq_heard_piece* piece)
{
  *piece =
      (cq_heard_piece){calloc(file->note_count + 1, sizeof(cq_heard)), .count = file->note_count};
  cq_played* played = piece->notes ? cq_transcribe(file) : NULL;
  bool pitched = false;
  for (size_t i = 0; played && i < file->note_count; ++i) {
    cq_note* note = &played[i].note;
    const cq_midi_note* written = &file->notes[played[i].tag];
    note->deviation = (int32_t)(written->onset - note->onset);
    // A gunshot or a seashore has a key, but no pitch to harmonise.
    note->kind = written->program >= FIRST_UNPITCHED ? CQ_NOTE_DRUM : note->kind;
    pitched |= !cq_note_is_drum(note);
  }
  const cq_status status =
      played ? cq_analyze(played, file->note_count, piece->notes, &piece->main_key) : CQ_NO_MEMORY;
  free(played);
  return status != CQ_OK ? cq_status_text(status)
         : pitched       ? NULL
                         : "no pitched notes to accompany";
}

// One voice, with its notes by onset. Each is on the channel that the tune was heard on.
typedef struct {
  cq_new_part kind;
  cq_note* notes;
  size_t count;
} voice;

// Finds a note of the file that shows which instrument a part accompanies. It is on the channel
// that most of the part's notes follow, and is the last to start by the middle one of those.
static const cq_midi_note* find_tune(const cq_midi_file* file, const voice* part)
{
  size_t counts[CQ_CHANNELS] = {0};
  uint8_t channel = part->notes[0].channel;
  for (const cq_note* note = part->notes; note < part->notes + part->count; ++note) {
    channel = ++counts[note->channel] > counts[channel] ? note->channel : channel;
  }
  const cq_note* middle = part->notes;
  for (size_t left = counts[channel] / 2; middle->channel != channel || left--;) {
    ++middle;
  }
  const cq_midi_note* tune = NULL;
  for (const cq_midi_note* note = file->notes; note < file->notes + file->note_count; ++note) {
    if (note->channel == channel && (!tune || note->onset <= cq_note_start(middle))) {
      tune = note;
    }
  }
  return tune ? tune : file->notes;
}

static cq_sound sound_for(const cq_midi_file* file, const cq_midi_note* tune, const voice* part)
{
  cq_sound sound = cq_part_sound(file, &file->parts[tune->part], tune->onset);
  const bool borrows = part->kind.program == CQ_TUNES_SOUND && !part->kind.drums;
  if (!borrows || !suits_harmony(tune->program) || file->parts[tune->part].drums) {
    sound = cq_part_sound(&(cq_midi_file){0}, &(cq_midi_part){0}, 0);
    sound.values[CQ_SETTING_PROGRAM] = (int16_t)(borrows ? STRINGS : CQ_MAX(part->kind.program, 0));
  }
  // When the whole piece fades, the new part fades with it.
  for (unsigned id = CQ_SETTING_MASTER_VOLUME; id < CQ_SETTINGS; ++id) {
    sound.values[id] = CQ_UNSET;
  }
  return sound;
}

// How bad each channel of a port is for a part. A free one costs less than IN_USE.
enum {
  IN_USE = 1 << 8,
  UNFIT = 1 << 24,
};

static void price_channels(const cq_midi_file* file, uint8_t port, const voice* part,
                           int64_t costs[CQ_CHANNELS])
{
  size_t uses[CQ_PITCHES] = {0};
  for (size_t i = 0; i < part->count; ++i) {
    ++uses[part->notes[i].pitch];
  }
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    const bool barred = channel == CQ_DRUM_CHANNEL || (unsigned)file->zone >> channel & 1U;
    costs[channel] = barred ? INT64_MAX / 2 : 0;
    costs[channel] += (unsigned)file->drum_channels[port] >> channel & 1U ? INT64_MAX / 4 : 0;
  }
  for (const cq_midi_control* control = file->controls;
       control < file->controls + file->control_count; ++control) {
    if (control->port == port) {
      costs[control->file_status % CQ_CHANNELS] |= control->file_status != CQ_SMF_SYSEX;
    }
  }
  // A channel of another port counts too, as many players know only one port.
  for (const cq_midi_note* note = file->notes; note < file->notes + file->note_count; ++note) {
    const cq_midi_part* owner = &file->parts[note->part];
    costs[owner->channel] += owner->port != port
                                 ? 2 * (costs[owner->channel] < 2)
                                 : IN_USE * (1 + (int64_t)uses[note->pitch] +
                                             (suits_harmony(note->program) ? 0 : UNFIT));
  }
}

static uint8_t choose_channel(const cq_midi_file* file, const cq_addition* added, uint8_t port,
                              const voice* part, bool* shared)
{
  int64_t costs[CQ_CHANNELS];
  price_channels(file, port, part, costs);
  for (size_t i = 0; i < added->count; ++i) {
    costs[added->tracks[i].channel] += IN_USE;
  }
  uint8_t best = 0;
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    best = costs[channel] < costs[best] ? (uint8_t)channel : best;
  }
  *shared = !part->kind.drums && costs[best] >= IN_USE;
  for (size_t i = 0; part->kind.drums && i < file->part_count; ++i) {
    *shared |= file->parts[i].port == port && file->parts[i].channel == CQ_DRUM_CHANNEL;
  }
  return part->kind.drums ? CQ_DRUM_CHANNEL : best;
}

static bool add_track(cq_addition* added, const char* path, const cq_midi_file* file,
                      const voice* part)
{
  const cq_midi_note* tune = find_tune(file, part);
  const cq_midi_part* beside = &file->parts[tune->part];
  bool shared = false;
  const uint8_t channel = choose_channel(file, added, beside->port, part, &shared);
  cq_new_track* track = cq_addition_add(added, beside, channel);
  if (!track) {
    return false;
  }
  track->name = part->kind.name;
  if (shared) {
    char text[200];
    snprintf(text, sizeof(text), "no channel is free for %s, which shares channel %d and its sound",
             part->kind.name, channel + 1);
    cq_fail(path, text);
  } else {
    track->sound = sound_for(file, tune, part);
  }
  for (size_t i = 0; i < part->count; ++i) {
    cq_note note = part->notes[i];
    // A key comes up before it is struck again.
    for (size_t j = i + 1;
         j < part->count && part->notes[j].onset < cq_note_end(&note) + CQ_QUARTER; ++j) {
      const cq_ticks room = cq_note_start(&part->notes[j]) - cq_note_start(&note);
      note.length = part->notes[j].pitch == note.pitch ? (int32_t)CQ_CLAMP(room, 0, note.length)
                                                       : note.length;
    }
    if (note.length) {
      cq_messages_add(&track->messages, cq_note_start(&note), CQ_SMF_NOTE_ON | channel, note.pitch,
                      note.velocity);
      cq_messages_add(&track->messages, cq_note_end(&note), CQ_SMF_NOTE_OFF | channel, note.pitch,
                      CQ_SMF_PLAIN_RELEASE);
    }
  }
  cq_messages_sort(&track->messages);
  return true;
}

const char* cq_write_accompanied(const char* path, const cq_midi_file* input, const cq_parts* notes,
                                 const cq_new_part parts[CQ_LOWER_VOICES])
{
  cq_addition added = {.end = input->end};
  cq_note* own = calloc(notes->count + 1, sizeof(cq_note));
  bool whole = own;
  for (size_t number = 0; whole && number < CQ_LOWER_VOICES; ++number) {
    voice part = {parts[number], own, 0};
    for (size_t i = 0; i < notes->count; ++i) {
      own[part.count] = notes->notes[i].note;
      part.count += notes->notes[i].voice == number;
    }
    whole = !part.count || add_track(&added, path, input, &part);
  }
  free(own);
  const char* cause =
      whole ? cq_write_extension(path, input, &added) : cq_status_text(CQ_NO_MEMORY);
  cq_addition_free(&added);
  return cause;
}

const char* cq_write_cantus_file(const char* path, const uint8_t* pitches, size_t bars)
{
  const cq_ticks whole = 4 * CQ_QUARTER;
  cq_smf_writer* writer = cq_smf_writer_new(CQ_QUARTER);
  for (size_t bar = 0; bar < bars; ++bar) {
    cq_smf_put_note(writer, (cq_ticks)bar * whole, whole, 0, pitches[bar], PLAIN_VELOCITY);
  }
  cq_bytes bytes = cq_smf_finish_channels(writer, "Cantus firmus", (cq_ticks)bars * whole);
  return cq_write_bytes(path, &bytes);
}
