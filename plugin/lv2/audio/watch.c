#include "lv2/audio/watch.h"

#include "consequent/base.h"

#include <string.h>

// How often the window is told the time, and how often the worker may look for changes.
static const double clock_step_seconds = 0.025;
static const double view_step_seconds = 0.04;

// One more piece for each such time since the last: 256 kB a second, which hosts' queues to their
// windows take with ease.
static const double piece_seconds = 0.004;
static const double most_pieces = 4;

bool cq_watch_hear(cq_watch* watch, cq_link* link, const cq_urids* urids, const LV2_Atom* atom,
                   double seconds)
{
  cq_watch_wish wish;
  const LV2_Atom* chunk = cq_read_chunk(urids, atom, urids->cq_watch);
  if (!chunk || chunk->size != sizeof(wish)) {
    return false;
  }
  memcpy(&wish, chunk + 1, sizeof(wish));
  watch->until_seconds = wish.watching == CQ_WATCH_END ? 0 : seconds + CQ_WATCH_SECONDS;
  watch->wish = wish;
  watch->capture_id = wish.capture ? watch->capture_id : 0;
  atomic_store(&link->skipped_takes, wish.skipped_takes);
  if (wish.watching == CQ_WATCH_WHOLE) {
    atomic_store(&link->whole_view_wanted, true);
  }
  return true;
}

bool cq_watch_capture(cq_watch* watch, const uint8_t* bytes, size_t size, double seconds)
{
  const cq_watch_wish* wish = &watch->wish;
  if (!wish->capture || wish->capture_id == watch->capture_id || seconds >= watch->until_seconds) {
    return false;
  }
  const cq_midi midi = cq_midi_read(bytes, size);
  const bool wants_key = wish->capture != CQ_CAPTURE_CONTROLLER;
  if (wants_key ? midi.kind != CQ_MIDI_KEY_DOWN : !midi.controller || midi.value < CQ_PEDAL_DOWN) {
    return false;
  }
  watch->capture_id = wish->capture_id;
  watch->captured = !wants_key                        ? midi.controller
                    : wish->capture == CQ_CAPTURE_KEY ? midi.pitch
                                                      : midi.channel + 1U;
  return wants_key;
}

// Returns whether it had bytes of a view to send.
static bool send_piece(cq_watch* watch, cq_ring* views, cq_atom_writer* writer,
                       const cq_keys* accompanying, cq_moment now)
{
  struct {
    cq_chunk_message head;
    cq_view_piece piece;
    uint8_t bytes[CQ_MOST_PIECE_BYTES];
  } message;
  cq_view_piece* piece = &watch->piece;
  if (piece->offset == piece->size) {
    cq_ring_read(views, piece, sizeof(*piece));
  }
  const uint32_t size = CQ_MIN(piece->size - piece->offset, CQ_MOST_PIECE_BYTES);
  const cq_urids* urids = writer->urids;
  const uint32_t chunk_size = (uint32_t)sizeof(*piece) + size;
  message.head = (cq_chunk_message){{0, urids->cq_view},
                                    {urids->rdf_value, 0, {chunk_size, urids->atom_chunk}}};
  message.piece = *piece;
  message.piece.now = now.ticks;
  message.piece.capture_id = watch->capture_id;
  message.piece.captured = watch->captured;
  for (unsigned key = cq_keys_next(accompanying, 0); key < CQ_KEY_IDS;
       key = cq_keys_next(accompanying, key + 1U)) {
    message.piece.accompanying[key % CQ_PITCHES / 64] |= (uint64_t)1 << key % 64U;
  }
  if (!cq_atom_writer_has_room_to_spare(writer, sizeof(message))) {
    return false;
  }
  memset(message.bytes, 0, sizeof(message.bytes));
  cq_ring_read(views, message.bytes, size);
  cq_write_object(writer, &message, (uint32_t)sizeof(message.head) + (chunk_size + 7) / 8 * 8);
  piece->offset += size;
  watch->sent_seconds = now.seconds;
  return size > 0;
}

void cq_watch_serve(cq_watch* watch, cq_process* process, cq_atom_writer* writer)
{
  cq_link* link = &process->link;
  const cq_moment now = cq_process_moment(process);
  if (now.seconds >= watch->until_seconds) {
    return;
  }
  // The engine does not know which notes accompany the player, so the window is told from here.
  cq_keys accompanying =
      cq_controls_accompany(process->controls) ? process->output.struck : (cq_keys){{0}};
  for (unsigned pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    cq_keys_set(&accompanying, cq_key_id_of(CQ_DRUM_CHANNEL, (uint8_t)pitch), false);
  }
  const double waited = now.seconds - watch->sent_seconds;
  int pieces = cq_ring_used(&link->views) ? (int)CQ_MIN(waited / piece_seconds, most_pieces)
                                          : waited >= clock_step_seconds;
  while (pieces-- > 0 && send_piece(watch, &link->views, writer, &accompanying, now) &&
         cq_ring_used(&link->views)) {
  }
  if (now.seconds >= watch->asked_seconds + view_step_seconds && !cq_ring_used(&link->views)) {
    watch->asked_seconds = now.seconds;
    atomic_store(&link->view_wanted, true);
    cq_process_wake_worker(process);
  }
}
