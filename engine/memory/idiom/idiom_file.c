// A idiom as part of a style file.

#include "memory/idiom/idiom.h"

enum {
  MOST_SEEN = 1 << 20 // More than a journal has bars, and few enough for the sums
};

void cq_idiom_counts_write(const cq_idiom_counts* counts, unsigned least_pieces, cq_bytes* bytes)
{
  for (int row = 0; row < CQ_CELL_ROWS; ++row) {
    cq_put_counts(bytes, counts->cells[row], CQ_COMMON_CELLS);
  }
  for (int row = 0; row < CQ_MOVE_ROWS; ++row) {
    cq_put_counts(bytes, counts->moves[row], CQ_MOVES);
  }
  cq_put_counts(bytes, counts->degrees[0], 12);
  cq_put_counts(bytes, counts->degrees[1], 12);
  cq_put_counts(bytes, counts->rhythms, CQ_FIGURE_RHYTHMS);
  cq_put_unsigned(bytes, counts->bars);
  cq_put_unsigned(bytes, counts->accompanied);
  cq_put_unsigned(bytes, counts->beats);
  cq_put_unsigned(bytes, counts->accompanying);
  cq_put_unsigned(bytes, counts->drummed);
  for (const cq_learnt_figure* it = counts->figures; it < counts->figures + counts->figure_count;
       ++it) {
    if (it->pieces >= least_pieces) {
      cq_put_unsigned(bytes, (uint64_t)it->count);
      cq_put_unsigned(bytes, it->kind);
      cq_put_unsigned(bytes, it->compound);
      cq_put_signed(bytes, it->beats);
      cq_put_signed(bytes, it->seen);
      cq_put_signed(bytes, it->pieces);
      for (const cq_learnt_note* note = it->notes; note < it->notes + it->count; ++note) {
        cq_put_signed(bytes, note->place);
        cq_put_signed(bytes, note->pitch);
        cq_put_signed(bytes, note->length);
        cq_put_signed(bytes, note->velocity);
      }
    }
  }
  cq_put_unsigned(bytes, 0);
}

static void read_figure(cq_learnt_figure* figure, cq_reader* reader)
{
  figure->kind = (cq_figure_kind)cq_get_unsigned(reader, CQ_FIGURE_GROOVE);
  figure->compound = cq_get_unsigned(reader, 1);
  figure->beats = (int)cq_get_signed(reader, 1, CQ_GROOVE_BEATS);
  const int64_t seen = cq_get_signed(reader, 1, MOST_SEEN);
  figure->seen = (int32_t)seen;
  figure->pieces = (uint32_t)cq_get_signed(reader, 1, seen);
  const int64_t highest = (CQ_PITCHES - 1) * seen;
  const bool groove = figure->kind == CQ_FIGURE_GROOVE;
  const int places = figure->beats * CQ_FIGURE_GRID;
  for (int i = 0; i < figure->count; ++i) {
    cq_learnt_note* note = &figure->notes[i];
    note->place = (int32_t)cq_get_signed(reader, i ? note[-1].place : 0, i ? places - 1 : 0);
    note->pitch = (int32_t)cq_get_signed(reader, groove ? 0 : -highest, highest);
    note->length = (int32_t)cq_get_signed(reader, seen, CQ_LONGEST_FIGURE * seen);
    note->velocity = (int32_t)cq_get_signed(reader, seen, highest);
  }
}

void cq_idiom_counts_read(cq_idiom_counts* counts, cq_reader* reader)
{
  for (int row = 0; row < CQ_CELL_ROWS; ++row) {
    cq_get_counts(reader, counts->cells[row], CQ_COMMON_CELLS);
  }
  for (int row = 0; row < CQ_MOVE_ROWS; ++row) {
    cq_get_counts(reader, counts->moves[row], CQ_MOVES);
  }
  cq_get_counts(reader, counts->degrees[0], 12);
  cq_get_counts(reader, counts->degrees[1], 12);
  cq_get_counts(reader, counts->rhythms, CQ_FIGURE_RHYTHMS);
  counts->bars = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  counts->accompanied = (uint32_t)cq_get_unsigned(reader, counts->bars);
  counts->beats = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  counts->accompanying = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  counts->drummed = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  for (int count;
       (count = (int)cq_get_unsigned(
            reader, counts->figure_count < CQ_MOST_LEARNT_FIGURES ? CQ_MOST_LEARNT_NOTES : 0));) {
    cq_learnt_figure* figure = &counts->figures[counts->figure_count++];
    *figure = (cq_learnt_figure){.count = count};
    read_figure(figure, reader);
  }
}
