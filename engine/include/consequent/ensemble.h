// MahlerNet (Elias Lousseief, "MahlerNet: Unbounded Orchestral Music with Neural Networks", 2019),
// the network that writes the Ensemble texture. docs/internals/ensemble.md describes it.
//
// The partner plays the shipped network by itself. This header is for reading another (part 1), and
// for playing one away from the plugin: write music down as its bars (2), and generate from those
// (3). ensemble_training.h measures and trains. Nothing here is for the audio thread.

#ifndef CQ_ENSEMBLE_H
#define CQ_ENSEMBLE_H

#include "consequent/base.h"
#include "consequent/music.h"

// 1. Networks and their files

typedef struct cq_net cq_net;

enum {
  CQ_LARGEST_NETWORK_FILE = 16 << 20, // Of one that the partner can play
};

void cq_net_free(cq_net* net);

// NULL, or why the partner cannot play it.
const char* cq_net_playing_fault(const cq_net* net);

// Reads any bytes, piece by piece, and allocates little more than twice their size. A piece takes
// about a millisecond at most. Starts zeroed, but for `left`.
typedef struct {
  size_t left; // Of the file's bytes. It is 0 once the file is read or refused
  cq_status status;
  cq_net* net; // The caller's to free, whole or not. NULL once the file is refused
  size_t weights;
  uint32_t checksum;
} cq_net_reader;

// The size of the next piece.
size_t cq_net_piece_size(const cq_net_reader* reader);

// True while more is to come.
bool cq_net_read_piece(cq_net_reader* reader, const uint8_t* piece);

// All at once. `net` is NULL on failure.
cq_status cq_net_read(const uint8_t* data, size_t size, cq_net** net);

// What a reader's status means to people, or NULL for CQ_OK.
const char* cq_net_file_fault(cq_status status);

// The same two for the shipped network, which is part of the library.
bool cq_net_read_shipped_piece(cq_net_reader* reader);
cq_status cq_net_read_shipped(cq_net** net);

// 2. Music as the network's bars

// Any number of pieces, end to end.
typedef struct cq_net_bars cq_net_bars;

// NULL if memory runs out.
cq_net_bars* cq_net_bars_new(void);
void cq_net_bars_free(cq_net_bars* bars);

size_t cq_net_bar_count(const cq_net_bars* bars);

// Whether the thesis accepts a time signature.
bool cq_net_reads_metre(cq_metre metre);

// A note with its start and end paired. Never a drum.
typedef struct {
  cq_ticks onset;
  cq_ticks length;
  float tempo;
  uint32_t track; // Notes are mended and unified within one
  uint8_t pitch;
  uint8_t program;
  cq_metre metre;
  cq_ticks bar_line; // One that is no later than the onset, and from which that metre holds
} cq_net_token;

// Adds a piece, using up the tokens. What is in a metre that is not accepted is left out, and so is
// a long silence: what follows either is a piece of its own. Training does not learn from bars that
// are `kept_out`, but is judged by them.
cq_status cq_net_preprocess(cq_net_bars* bars, cq_net_token* tokens, size_t count, bool kept_out);

enum {
  CQ_NET_INSTRUMENTS = 23
};

// 3. Generating as the thesis does (sections 4.4 and 5): the network by itself, with no steering

// The properties of a note, in the order in which the heads choose them.
typedef enum {
  CQ_NET_OFFSET,
  CQ_NET_DURATION,
  CQ_NET_PITCH,
  CQ_NET_INSTRUMENT,
  CQ_NET_HEADS
} cq_net_head;

typedef enum {
  CQ_NET_CONTINUE,    // The given bars, and then new ones
  CQ_NET_RECONSTRUCT, // Each of the given bars, encoded and decoded
  CQ_NET_INTERPOLATE, // At least two bars, which lead from one of those given to another
} cq_net_method;

typedef struct {
  cq_net_method method;
  uint32_t bars; // How many to add or to interpolate
  size_t from;   // The ends of an interpolation, from 0
  size_t to;
  cq_metre metre; // For continuing when no bar is given: one that the network reads
  float temperatures[CQ_NET_HEADS];
  uint32_t seed;
} cq_net_generation;

// Adds to the bars, and returns `count` notes in order of time, for the caller to free. Each
// `track` is an instrument, below CQ_NET_INSTRUMENTS. NULL if memory runs out.
cq_net_token* cq_net_generate(const cq_net* net, const cq_net_generation* wanted, cq_net_bars* bars,
                              size_t* count);

#endif
