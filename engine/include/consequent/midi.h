// Standard MIDI Files (SMF), read from bytes and written to bytes. The caller does the file's I/O.
//
// To read one, open a cq_smf and step through each of its tracks with cq_smf_next. To write one,
// give events to a cq_smf_writer, or the engine's notes to cq_passages. Writing reports a lack of
// memory only at the end, as `failed` in the file's bytes.

#ifndef CQ_MIDI_H
#define CQ_MIDI_H

#include "consequent/base.h"
#include "consequent/music.h"

// Status bytes. Those below SysEx hold a channel in their low four bits.
enum {
  CQ_SMF_NOTE_OFF = 0x80,
  CQ_SMF_NOTE_ON = 0x90,
  CQ_SMF_KEY_PRESSURE = 0xA0,
  CQ_SMF_CONTROLLER = 0xB0,
  CQ_SMF_PROGRAM = 0xC0,
  CQ_SMF_PRESSURE = 0xD0,
  CQ_SMF_BEND = 0xE0,
  CQ_SMF_SYSEX = 0xF0,
  CQ_SMF_ESCAPE = 0xF7,
  CQ_SMF_META = 0xFF,
};

// The velocity of a note-off from a keyboard that does not measure it.
enum {
  CQ_SMF_PLAIN_RELEASE = 64
};

// The types of meta event.
enum {
  CQ_SMF_TEXT = 0x01,
  CQ_SMF_TRACK_NAME = 0x03,
  CQ_SMF_MARKER = 0x06,
  CQ_SMF_DEVICE_NAME = 0x09,
  CQ_SMF_PORT = 0x21,
  CQ_SMF_END_OF_TRACK = 0x2F,
  CQ_SMF_TEMPO = 0x51,
  CQ_SMF_METRE = 0x58,
};

// One event of a track. Its tick is in the file's own division.
typedef struct {
  int64_t tick;
  const uint8_t* data; // What follows the status, and the type and length where there are any
  uint32_t size;
  uint8_t status;
  uint8_t type; // Of a meta event
} cq_smf_event;

enum {
  CQ_CHANNEL_MESSAGE_SIZE = 3 // At most, with the status
};

// Returns whether a message, from its status on, moves one of the controllers in cq_controller.
bool cq_expression_read(const uint8_t* bytes, size_t size, cq_expression* expression);

// Returns the size of the message.
size_t cq_expression_write(cq_expression expression, uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE]);

// How many bytes follow a status, unless it is SysEx or meta.
uint32_t cq_smf_data_size(uint8_t status);

// Set-up: which channels hold drums, by GS, XG or General MIDI 2, and which are a zone of MPE.

// Follows the messages of one port, since a declaration may take several of them.
typedef struct cq_setup_reader cq_setup_reader;

// NULL if memory runs out.
cq_setup_reader* cq_setup_reader_new(void);
void cq_setup_reader_free(cq_setup_reader* reader);

// Takes any message, as its status and the bytes after that. Returns whether the set-up changed.
bool cq_setup_read(cq_setup_reader* reader, uint8_t status, const uint8_t* data, size_t size);

// What the messages have declared so far.
cq_setup cq_setup_declared(const cq_setup_reader* reader);

// Whether the bytes after a SysEx's status reset a synthesiser, by GM, GS or XG.
bool cq_sysex_is_reset(const uint8_t* data, size_t size);

// Reads a SysEx that sets one parameter of a channel, given that parameter's number in GS and in
// XG. Returns the channel and fills `value`, or returns CQ_CHANNELS for any other SysEx.
uint8_t cq_sysex_read_part(const uint8_t* data, size_t size, uint8_t gs_number, uint8_t xg_number,
                           uint8_t* value);

bool cq_setup_declares_alike(cq_setup a, cq_setup b);

// The manager channel of the zone that a channel is in, or else that channel itself.
uint8_t cq_setup_instrument(cq_setup setup, uint8_t channel);

bool cq_setup_is_drums(cq_setup setup, uint8_t channel);

// Reading

// A position in a track. Copy it to read from there more than once.
typedef struct {
  cq_reader rest;
  int64_t tick; // Of the last event read. In format 2 a track starts where the one before ended
  uint8_t running_status;
  const char* fault; // Why reading stopped early, or NULL
} cq_smf_track;

// The faults that reading mends. They are slight, in that no music is missing.
typedef enum {
  CQ_SMF_MAC_HEADER,
  CQ_SMF_TRACK_COUNT,
  CQ_SMF_TRACK_LENGTH,
  CQ_SMF_LAST_BYTE,
  CQ_SMF_LARGE_VALUE,
  CQ_SMF_LARGE_NUMBER,
  CQ_SMF_MENDS
} cq_smf_mend;

// What was wrong and what was done, for people to read.
const char* cq_smf_mend_text(cq_smf_mend mend);

// A view of a file's bytes, which must outlive it.
typedef struct {
  uint16_t division;       // As in the header
  double ticks_per_second; // For a SMPTE division, and otherwise 0
  cq_smf_track* tracks;    // Each at its start
  size_t track_count;
  int64_t end; // The last end-of-track
  bool mended[CQ_SMF_MENDS];
} cq_smf;

// Whether bytes begin as a MIDI file does, bare, in RIFF or in MacBinary. The first
// CQ_SMF_SIGNATURE_SIZE are enough to tell.
enum {
  CQ_SMF_SIGNATURE_SIZE = 140
};
bool cq_smf_is_signature(const uint8_t* data, size_t size);

// Checks every event, and mends values in place. Returns NULL, or the cause of failure. Either way
// the caller frees `tracks`.
const char* cq_smf_open(uint8_t* data, size_t size, cq_smf* smf);

// False at the end of the track, which is not itself an event. Skips the system common and
// real-time messages that do not belong in a file, and controllers and programs above 127.
bool cq_smf_next(cq_smf_track* track, cq_smf_event* event);

// Writing events

// Gathers the events of a file of format 1. They may come in any order, and those of one track and
// tick keep the order in which they came. A track that is given nothing is left out.
typedef struct cq_smf_writer cq_smf_writer;

// NULL if memory runs out. The other functions accept that, and the file then fails.
cq_smf_writer* cq_smf_writer_new(uint16_t division);

void cq_smf_put(cq_smf_writer* writer, size_t track, const cq_smf_event* event);
void cq_smf_put_meta(cq_smf_writer* writer, size_t track, int64_t tick, uint8_t type,
                     const void* data, size_t size);

// Has a track end at `tick`, unless its last event is later.
void cq_smf_end_track(cq_smf_writer* writer, size_t track, int64_t tick);

// Frees the writer, and returns its file for the caller to free.
cq_bytes cq_smf_finish(cq_smf_writer* writer);

// These choose the track themselves: the first for tempos and metres, and then one for each
// channel.
void cq_smf_put_tempo(cq_smf_writer* writer, int64_t tick, double quarters_a_minute);
void cq_smf_put_metre(cq_smf_writer* writer, int64_t tick, cq_metre metre);
void cq_smf_put_message(cq_smf_writer* writer, int64_t tick, uint8_t status, uint8_t first,
                        uint8_t second);
void cq_smf_put_note(cq_smf_writer* writer, int64_t tick, int64_t length, uint8_t channel,
                     uint8_t pitch, uint8_t velocity);
void cq_smf_declare_drums(cq_smf_writer* writer, int64_t tick, uint8_t channel, bool drums);
void cq_smf_declare_zone(cq_smf_writer* writer, int64_t tick, uint8_t manager, uint8_t members);

// Finishes a file that was written that way. It names the channels' tracks, and all end at `end`.
cq_bytes cq_smf_finish_channels(cq_smf_writer* writer, const char* name, int64_t end);

// Writing notes

// A file of passages that follow one another, each from a new bar, in its own tempo and metre.
typedef struct cq_passages cq_passages;

// NULL if memory runs out. The other two functions accept that, and the file then fails.
cq_passages* cq_passages_new(void);

// Takes at least one note, with onsets that count from the passage's first bar line. The title,
// unless it is NULL, becomes a marker. The notes' pedal, curves and keyswitches are written too.
void cq_passages_add(cq_passages* out, const cq_note* notes, size_t count, const char* title);

// Frees the passages, and returns their file for the caller to free. Its tracks get the name.
cq_bytes cq_passages_finish(cq_passages* out, const char* name);

#endif
