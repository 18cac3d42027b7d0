// A manner as part of a style file.

#include "memory/manner.h"

enum {
  MOST_SEEN = 1 << 20 // More than a journal has bars, and few enough for the sums
};

void cq_ways_write(const cq_ways* ways, unsigned least_pieces, cq_bytes* bytes)
{
  for (int row = 0; row < CQ_CELL_ROWS; ++row) {
    cq_put_counts(bytes, ways->cells[row], CQ_COMMON_CELLS);
  }
  for (int row = 0; row < CQ_MOVE_ROWS; ++row) {
    cq_put_counts(bytes, ways->moves[row], CQ_MOVES);
  }
  cq_put_counts(bytes, ways->degrees[0], 12);
  cq_put_counts(bytes, ways->degrees[1], 12);
  cq_put_counts(bytes, ways->rhythms, CQ_BACKING_RHYTHMS);
  cq_put_unsigned(bytes, ways->bars);
  cq_put_unsigned(bytes, ways->accompanied);
  cq_put_unsigned(bytes, ways->beats);
  cq_put_unsigned(bytes, ways->unders);
  cq_put_unsigned(bytes, ways->drummed);
  for (const cq_backing* it = ways->backings; it < ways->backings + ways->backing_count; ++it) {
    if (it->pieces >= least_pieces) {
      cq_put_unsigned(bytes, (uint64_t)it->count);
      cq_put_unsigned(bytes, it->kind);
      cq_put_unsigned(bytes, it->compound);
      cq_put_signed(bytes, it->beats);
      cq_put_signed(bytes, it->seen);
      cq_put_signed(bytes, it->pieces);
      for (const cq_backing_note* note = it->notes; note < it->notes + it->count; ++note) {
        cq_put_signed(bytes, note->place);
        cq_put_signed(bytes, note->pitch);
        cq_put_signed(bytes, note->length);
        cq_put_signed(bytes, note->velocity);
      }
    }
  }
  cq_put_unsigned(bytes, 0);
}

static void read_backing(cq_backing* backing, cq_reader* reader)
{
  backing->kind = (cq_backing_kind)cq_get_unsigned(reader, CQ_BACKING_GROOVE);
  backing->compound = cq_get_unsigned(reader, 1);
  backing->beats = (int)cq_get_signed(reader, 1, CQ_GROOVE_BEATS);
  const int64_t seen = cq_get_signed(reader, 1, MOST_SEEN);
  backing->seen = (int32_t)seen;
  backing->pieces = (uint32_t)cq_get_signed(reader, 1, seen);
  const int64_t highest = (CQ_PITCHES - 1) * seen;
  const bool groove = backing->kind == CQ_BACKING_GROOVE;
  const int places = backing->beats * CQ_BACKING_GRID;
  for (int i = 0; i < backing->count; ++i) {
    cq_backing_note* note = &backing->notes[i];
    note->place = (int32_t)cq_get_signed(reader, i ? note[-1].place : 0, i ? places - 1 : 0);
    note->pitch = (int32_t)cq_get_signed(reader, groove ? 0 : -highest, highest);
    note->length = (int32_t)cq_get_signed(reader, seen, CQ_LONGEST_BACKING * seen);
    note->velocity = (int32_t)cq_get_signed(reader, seen, highest);
  }
}

void cq_ways_read(cq_ways* ways, cq_reader* reader)
{
  for (int row = 0; row < CQ_CELL_ROWS; ++row) {
    cq_get_counts(reader, ways->cells[row], CQ_COMMON_CELLS);
  }
  for (int row = 0; row < CQ_MOVE_ROWS; ++row) {
    cq_get_counts(reader, ways->moves[row], CQ_MOVES);
  }
  cq_get_counts(reader, ways->degrees[0], 12);
  cq_get_counts(reader, ways->degrees[1], 12);
  cq_get_counts(reader, ways->rhythms, CQ_BACKING_RHYTHMS);
  ways->bars = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  ways->accompanied = (uint32_t)cq_get_unsigned(reader, ways->bars);
  ways->beats = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  ways->unders = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  ways->drummed = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  for (int count;
       (count = (int)cq_get_unsigned(
            reader, ways->backing_count < CQ_MOST_BACKINGS ? CQ_MOST_BACKING_NOTES : 0));) {
    cq_backing* backing = &ways->backings[ways->backing_count++];
    *backing = (cq_backing){.count = count};
    read_backing(backing, reader);
  }
}
