#include "lv2/audio/watch.h"

#include <string.h>

// How often the window is told the time, and how often the worker may look for changes.
static const double clock_step_seconds = 0.025;
static const double view_step_seconds = 0.04;

// A block may send one piece for each such time since the last was sent. That makes 256 kB a
// second, which hosts pass on to their windows with ease.
static const double piece_seconds = 0.004;
static const double most_pieces = 4;

void cq_watch_hear(cq_watch* watch, cq_process* process, const LV2_Atom* chunk)
{
  cq_watch_wish* wish = &watch->wish;
  if (!chunk || chunk->size != sizeof(*wish)) {
    return;
  }
  memcpy(wish, chunk + 1, sizeof(*wish));
  watch->until_seconds =
      wish->watching == CQ_WATCH_END ? 0 : cq_process_moment(process).seconds + CQ_WATCH_SECONDS;
  watch->capture_id = wish->capture ? watch->capture_id : 0;
  atomic_store(&process->link.skipped_takes, wish->skipped_takes);
  if (wish->watching == CQ_WATCH_WHOLE) {
    atomic_store(&process->link.whole_view_wanted, true);
  }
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

// The engine does not know which notes accompany the player, so the window is told from here.
static void mark_accompanying(const cq_process* process, cq_view_piece* piece)
{
  const cq_keys* struck = &process->output.struck;
  for (unsigned key = cq_keys_next(struck, 0); key < CQ_KEY_IDS;
       key = cq_keys_next(struck, key + 1U)) {
    if (cq_controls_accompany(process->player.rules.controls) &&
        key / CQ_PITCHES != CQ_DRUM_CHANNEL) {
      cq_pitch_set_add(&piece->accompanying, (int)(key % CQ_PITCHES));
    }
  }
}

// Returns whether more of the edition is left to send.
static bool send_piece(cq_watch* watch, cq_process* process, cq_atom_writer* writer,
                       const cq_urids* urids)
{
  LV2_Atom_Forge* forge = &writer->forge;
  const size_t largest = sizeof(cq_chunk_message) + sizeof(cq_view_piece) + CQ_MOST_PIECE_BYTES;
  if (forge->offset + largest > forge->size / 2 || !cq_write_event(writer, largest)) {
    return false;
  }
  const uint8_t* edition = atomic_load(&process->link.edition);
  if (edition && watch->piece.offset == watch->piece.size) {
    memcpy(&watch->piece, edition, sizeof(cq_view_piece));
  }
  cq_view_piece piece = watch->piece;
  const uint32_t size = CQ_MIN(piece.size - piece.offset, CQ_MOST_PIECE_BYTES);
  piece.now = cq_process_moment(process).ticks;
  piece.capture_id = watch->capture_id;
  piece.captured = watch->captured;
  mark_accompanying(process, &piece);

  LV2_Atom_Forge_Frame object;
  lv2_atom_forge_object(forge, &object, 0, urids->cq_view);
  lv2_atom_forge_key(forge, urids->rdf_value);
  lv2_atom_forge_atom(forge, (uint32_t)sizeof(piece) + size, urids->atom.Chunk);
  lv2_atom_forge_raw(forge, &piece, sizeof(piece));
  if (edition) {
    lv2_atom_forge_write(forge, edition + sizeof(piece) + piece.offset, size);
  }
  lv2_atom_forge_pop(forge, &object);
  watch->sent_seconds = cq_process_moment(process).seconds;
  watch->piece.offset += size;
  if (edition && watch->piece.offset == piece.size) {
    atomic_store(&process->link.edition, NULL);
  }
  return watch->piece.offset < piece.size;
}

void cq_watch_serve(cq_watch* watch, cq_process* process, cq_atom_writer* writer,
                    const cq_urids* urids)
{
  cq_link* link = &process->link;
  const double seconds = cq_process_moment(process).seconds;
  if (seconds >= watch->until_seconds) {
    return;
  }
  const double waited = seconds - watch->sent_seconds;
  int pieces = atomic_load(&link->edition) ? (int)CQ_MIN(waited / piece_seconds, most_pieces)
                                           : waited >= clock_step_seconds;
  while (pieces > 0 && send_piece(watch, process, writer, urids)) {
    --pieces;
  }
  if (seconds >= watch->asked_seconds + view_step_seconds && !atomic_load(&link->edition)) {
    watch->asked_seconds = seconds;
    atomic_store(&link->view_wanted, true);
    cq_process_wake_worker(process);
  }
}
