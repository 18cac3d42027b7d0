#include "analysis/motif_pictures.h"

#include "analysis/roll_page.h"
#include "files/files.h"

#include <math.h>
#include <stdlib.h>

enum {
  WIDEST_MATRIX = 1024, // In pixels
  RED = 0xFF2020,
};

static const double ALL_BUT_EQUAL = 0.01;

const char* cq_motif_roll_write(const char* path, const char* title, const cq_analysed_piece* piece,
                                const cq_motif_list* motifs)
{
  cq_heard* scored = calloc(piece->score.count + 1, sizeof *scored);
  if (!scored) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  for (size_t i = 0; i < piece->score.count; ++i) {
    scored[i] = piece->heard[piece->notes[i].tag];
  }
  const cq_roll_page page = {piece->heard, piece->count, *motifs, .motif_notes = scored};
  const char* cause = cq_roll_page_write(path, title, &page);
  free(scored);
  return cause;
}

// Where a pixel stands for several vertices it shows the most alike of one row, so that the
// diagonal of a repeat is never missed.
static void paint_matrix(cairo_surface_t* surface, const cq_music_graph* graph, uint32_t scale)
{
  const uint32_t size = cq_vertex_count(graph);
  const uint32_t side = (uint32_t)cairo_image_surface_get_width(surface);
  cairo_surface_flush(surface);
  for (uint32_t y = 0; y * scale < size; ++y) {
    uint32_t* row = (uint32_t*)cairo_image_surface_get_data(surface) + (size_t)y * side;
    for (uint32_t x = 0; x < side; ++x) {
      double least = 1;
      for (uint32_t other = x * scale; other < CQ_MIN((x + 1) * scale, size); ++other) {
        least = fmin(least, cq_vertex_difference(graph, y * scale, other));
      }
      row[x] = least < ALL_BUT_EQUAL ? RED : 0x010101 * (uint32_t)(255 * (1 - least) * (1 - least));
    }
  }
  cairo_surface_mark_dirty(surface);
}

const char* cq_self_similarity_write(const char* path, const cq_analysed_piece* piece)
{
  cq_music_graph* graph = cq_music_graph_new(&piece->score, false, CQ_USUAL_GAMMA);
  const uint32_t size = graph ? cq_vertex_count(graph) : 0;
  const uint32_t scale = size / WIDEST_MATRIX + 1;
  const int side = (int)CQ_MAX((size + scale - 1) / scale, 1);
  cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, side, side);
  cairo_status_t status = graph ? cairo_surface_status(surface) : CAIRO_STATUS_NO_MEMORY;
  cq_bytes png = {0};
  if (!status) {
    paint_matrix(surface, graph, scale);
    status = cairo_surface_write_to_png_stream(surface, cq_gather_picture, &png);
  }
  const char* cause =
      status ? cairo_status_to_string(status) : cq_write_file(path, png.data, png.size);
  free(png.data);
  cairo_surface_destroy(surface);
  cq_music_graph_free(graph);
  return cause;
}
