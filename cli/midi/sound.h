// What a file has set on a channel: the instrument, its levels, and its pedals and wheels.

#ifndef CQ_MIDI_SOUND_H
#define CQ_MIDI_SOUND_H

#include "midi/contents.h"

// The first are those of cq_controller.
typedef enum {
  CQ_SETTING_BANK = CQ_CONTROLLER_COUNT,
  CQ_SETTING_BANK_FINE,
  CQ_SETTING_PROGRAM,
  CQ_SETTING_PAN,
  CQ_SETTING_REVERB,
  CQ_SETTING_CHORUS,
  CQ_SETTING_MASTER_VOLUME, // Of the whole port, as are the next two
  CQ_SETTING_GS_VOLUME,
  CQ_SETTING_XG_VOLUME,
  CQ_SETTINGS
} cq_setting_id;

enum {
  CQ_UNSET = -1,
  CQ_LONGEST_SETTING = 10 // In bytes after the status
};

typedef struct {
  int16_t values[CQ_SETTINGS];
} cq_sound;

// With every value CQ_UNSET.
cq_sound cq_sound_unset(void);

// Takes any message, as its status and the bytes after that, whatever its channel.
void cq_sound_hear(cq_sound* sound, uint8_t status, const uint8_t* data, size_t size);

// Whether a message of the file reaches a channel.
bool cq_control_reaches(const cq_midi_control* control, uint8_t port, uint8_t channel);

// What the file has set on a channel up to a time, that time included.
cq_sound cq_channel_sound(const cq_midi_file* file, uint8_t port, uint8_t channel, cq_ticks at);

// The sound for new notes that follow a part's own at some time. It has the instrument of the
// part's last note, with any fade undone and the pedals and wheels at rest.
cq_sound cq_part_sound(const cq_midi_file* file, const cq_midi_part* part, cq_ticks at);

// A value, or if it is unset the one that a synthesiser starts with.
int cq_sound_value(const cq_sound* sound, unsigned id);

// Writes the message that sets a value, from its status on, and returns the size after the status.
uint32_t cq_setting_write(unsigned id, int value, uint8_t channel,
                          uint8_t bytes[1 + CQ_LONGEST_SETTING]);

#endif
