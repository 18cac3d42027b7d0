#include "midi/sound.h"

#include <string.h>

enum {
  RESET_CONTROLLERS = 121,
  LOUDEST = 127,
  END_OF_SYSEX = 0xF7,
  YAMAHA = 0x43,
  XG_PART_VOLUME = 0x0B,
  GS_PART_LEVEL = 0x19,
  ROLAND = 0x41,
  ROLAND_ADDRESS = 4, // Where the bytes begin that its checksum covers
};

// Each setting's message from its status up to its value, and the value that a synthesiser starts
// with. In SysEx the third byte is a device's number, which is not compared.
static const struct {
  uint8_t bytes[8];
  uint8_t size;
  uint8_t initial;
} messages[CQ_SETTINGS] = {
    [CQ_SETTING_BANK] = {{CQ_SMF_CONTROLLER, 0}, 2, 0},
    [CQ_SETTING_BANK_FINE] = {{CQ_SMF_CONTROLLER, 32}, 2, 0},
    [CQ_SETTING_PROGRAM] = {{CQ_SMF_PROGRAM}, 1, 0},
    [CQ_SETTING_PAN] = {{CQ_SMF_CONTROLLER, 10}, 2, 64},
    [CQ_SETTING_REVERB] = {{CQ_SMF_CONTROLLER, 91}, 2, 40},
    [CQ_SETTING_CHORUS] = {{CQ_SMF_CONTROLLER, 93}, 2, 0},
    [CQ_SETTING_MASTER_VOLUME] = {{CQ_SMF_SYSEX, 0x7F, 0x7F, 0x04, 0x01, 0x00}, 6, LOUDEST},
    [CQ_SETTING_GS_VOLUME] = {{CQ_SMF_SYSEX, ROLAND, 0x10, 0x42, 0x12, 0x40, 0x00, 0x04},
                              8,
                              LOUDEST},
    [CQ_SETTING_XG_VOLUME] = {{CQ_SMF_SYSEX, YAMAHA, 0x10, 0x4C, 0x00, 0x00, 0x04}, 7, LOUDEST},
};

cq_sound cq_sound_unset(void)
{
  cq_sound sound;
  for (unsigned id = 0; id < CQ_SETTINGS; ++id) {
    sound.values[id] = CQ_UNSET;
  }
  return sound;
}

static int initial_value(unsigned id)
{
  return id < CQ_CONTROLLER_COUNT ? cq_controller_default(id) : messages[id].initial;
}

int cq_sound_value(const cq_sound* sound, unsigned id)
{
  return sound->values[id] == CQ_UNSET ? initial_value(id) : sound->values[id];
}

static bool is_setting(unsigned id, uint8_t status, const uint8_t* data, size_t size)
{
  const uint8_t* wanted = messages[id].bytes;
  bool same = (status & 0xF0U) == wanted[0] && size >= messages[id].size;
  for (size_t i = 1; same && i < messages[id].size; ++i) {
    const bool is_fine_volume = id == CQ_SETTING_MASTER_VOLUME && i + 1 == messages[id].size;
    same = i == 2 || is_fine_volume || data[i - 1] == wanted[i];
  }
  return same;
}

void cq_sound_hear(cq_sound* sound, uint8_t status, const uint8_t* data, size_t size)
{
  uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE] = {status};
  memcpy(bytes + 1, data, CQ_MIN(size, sizeof(bytes) - 1));
  uint8_t volume = 0;
  cq_expression expression;
  if (status == CQ_SMF_SYSEX && cq_sysex_is_reset(data, size)) {
    *sound = cq_sound_unset();
  } else if (status == CQ_SMF_SYSEX &&
             cq_sysex_read_part(data, size, GS_PART_LEVEL, XG_PART_VOLUME, &volume) < CQ_CHANNELS) {
    sound->values[CQ_VOLUME] = volume;
  } else if (cq_expression_read(bytes, sizeof(bytes), &expression)) {
    sound->values[expression.controller] =
        (int16_t)(expression.controller == CQ_KEY_PRESSURE ? CQ_UNSET : expression.value);
  } else if ((status & 0xF0U) == CQ_SMF_CONTROLLER && data[0] == RESET_CONTROLLERS) {
    for (unsigned id = 0; id < CQ_CONTROLLER_COUNT; ++id) {
      sound->values[id] =
          (int16_t)(id == CQ_VOLUME || id == CQ_TIMBRE ? sound->values[id] : CQ_UNSET);
    }
  }
  for (unsigned id = CQ_CONTROLLER_COUNT; id < CQ_SETTINGS; ++id) {
    if (is_setting(id, status, data, size)) {
      sound->values[id] = CQ_MIN(data[messages[id].size - 1], LOUDEST);
    }
  }
}

uint32_t cq_setting_write(unsigned id, int value, uint8_t channel,
                          uint8_t bytes[1 + CQ_LONGEST_SETTING])
{
  if (id < CQ_CONTROLLER_COUNT) {
    return (uint32_t)cq_expression_write((cq_expression){(uint8_t)id, channel, 0, (uint16_t)value},
                                         bytes) -
           1;
  }
  uint32_t size = messages[id].size;
  memcpy(bytes, messages[id].bytes, size);
  bytes[size++] = (uint8_t)value;
  if (bytes[0] != CQ_SMF_SYSEX) {
    bytes[0] |= channel;
    return size - 1;
  }
  if (bytes[1] == ROLAND) {
    unsigned sum = 0;
    for (size_t i = 1 + ROLAND_ADDRESS; i < size; ++i) {
      sum += bytes[i];
    }
    bytes[size++] = (uint8_t)(-sum & 0x7FU);
  }
  bytes[size] = END_OF_SYSEX;
  return size;
}

bool cq_control_reaches(const cq_midi_control* control, uint8_t port, uint8_t channel)
{
  uint8_t volume = 0;
  const uint8_t named =
      control->file_status == CQ_SMF_SYSEX
          ? cq_sysex_read_part(control->data, control->size, GS_PART_LEVEL, XG_PART_VOLUME, &volume)
          : control->file_status % CQ_CHANNELS;
  return control->port == port && (named == channel || named == CQ_CHANNELS);
}

cq_sound cq_channel_sound(const cq_midi_file* file, uint8_t port, uint8_t channel, cq_ticks at)
{
  cq_sound sound = cq_sound_unset();
  for (const cq_midi_control* control = file->controls;
       control < file->controls + file->control_count && control->onset <= at; ++control) {
    if (cq_control_reaches(control, port, channel)) {
      cq_sound_hear(&sound, control->file_status, control->data, control->size);
    }
  }
  return sound;
}

// Whether a setting can fade a sound out.
static bool is_level(unsigned id)
{
  return id == CQ_VOLUME || id == CQ_EXPRESSION || id == CQ_BREATH || id == CQ_TIMBRE ||
         id >= CQ_SETTING_MASTER_VOLUME;
}

// What is known of a part's sound, message by message.
typedef struct {
  cq_sound present;
  cq_sound played;  // At its last note
  cq_sound loudest; // The highest of each value that was set, or that it has played at
  bool has_played;
} sound_history;

static void note_levels(sound_history* history, bool plays)
{
  for (unsigned id = 0; id < CQ_SETTINGS; ++id) {
    const int level = plays ? cq_sound_value(&history->present, id) : history->present.values[id];
    history->loudest.values[id] = (int16_t)CQ_MAX(history->loudest.values[id], level);
  }
  history->has_played |= plays;
  history->played = plays ? history->present : history->played;
}

static sound_history follow_part(const cq_midi_file* file, const cq_midi_part* part, cq_ticks at)
{
  sound_history history = {cq_sound_unset(), cq_sound_unset(), cq_sound_unset(), false};
  const cq_midi_note* note = file->notes;
  const cq_midi_note* const end = file->notes + file->note_count;
  for (size_t i = 0; i <= file->control_count; ++i) {
    const cq_midi_control* control =
        i < file->control_count && file->controls[i].onset <= at ? &file->controls[i] : NULL;
    bool plays = false;
    for (; note < end && note->onset < (control ? control->onset : at + 1); ++note) {
      plays |= &file->parts[note->part] == part;
    }
    if (plays) {
      note_levels(&history, true);
    }
    if (!control) {
      break;
    }
    // Another instrument on the same channel has its own messages.
    const bool is_others = control->part != CQ_NO_PART &&
                           file->parts[control->part].track == control->track &&
                           file->parts[control->part].instrument != part->instrument;
    if (cq_control_reaches(control, part->port, part->channel) && !is_others) {
      cq_sound_hear(&history.present, control->file_status, control->data, control->size);
      note_levels(&history, false);
    }
  }
  return history;
}

cq_sound cq_part_sound(const cq_midi_file* file, const cq_midi_part* part, cq_ticks at)
{
  const sound_history history = follow_part(file, part, at);
  cq_sound sound = history.has_played ? history.played : history.present;
  for (unsigned id = 0; id < CQ_SETTINGS; ++id) {
    if (is_level(id)) {
      const int level = cq_sound_value(&sound, id);
      const int loudest =
          history.loudest.values[id] > 0 ? history.loudest.values[id] : initial_value(id);
      sound.values[id] = (int16_t)(4 * level <= 3 * loudest ? loudest : level);
    } else if (id < CQ_CONTROLLER_COUNT) {
      sound.values[id] = (int16_t)initial_value(id);
    }
  }
  return sound;
}
