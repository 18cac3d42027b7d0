#include "analysis/motif_pictures.h"

#include "analysis/roll_page.h"
#include "consequent/base.h"
#include "files/files.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  LABEL_SIZE = CQ_OCCURRENCE_NAME_SIZE + 24,
  WIDEST_MATRIX = 1024, // In pixels
  RED = 0xFF2020,
};

static const double ALL_BUT_EQUAL = 0.01;

const char* cq_occurrence_name(const cq_patterns* list, const cq_pattern* pattern,
                               uint32_t occurrence, const cq_segmentation* settings,
                               char name[CQ_OCCURRENCE_NAME_SIZE])
{
  const cq_occurrence* own = &list->occurrences[occurrence];
  if (occurrence == pattern->occurrences.begin) {
    return "original";
  }
  return settings ? cq_measure_name(&settings->measures[own->measure], name)
                  : cq_transformation_name(own->how, name);
}

// The many plain transpositions of lesser motifs would crowd the page.
static bool is_worth_naming(size_t motif, const cq_pattern* pattern,
                            const cq_occurrence* occurrence)
{
  const cq_transformation how = occurrence->how;
  return !motif || pattern->kind == CQ_PATTERN_SECTION || how.mirror.inverse ||
         how.mirror.reversed || how.pace != CQ_SAME_PACE;
}

const char* cq_motif_roll_write(const char* path, const char* title, const cq_piece* piece,
                                const cq_patterns* list, const cq_segmentation* settings)
{
  uint32_t* notes = calloc(list->note_count + 1, sizeof *notes);
  cq_roll_occurrence* marks = calloc(list->occurrence_count + 1, sizeof *marks);
  char(*labels)[LABEL_SIZE] = calloc(list->occurrence_count + 1, sizeof *labels);
  const char* cause = cq_status_text(CQ_NO_MEMORY);
  if (notes && marks && labels) {
    for (size_t i = 0; i < list->note_count; ++i) {
      notes[i] = piece->notes[list->notes[i]].tag;
    }
    cq_roll_page page = {piece->heard, piece->count, marks, 0};
    for (size_t motif = list->count; motif--;) { // The most salient on top
      const cq_pattern* pattern = &list->patterns[motif];
      for (uint32_t i = pattern->occurrences.begin; i < pattern->occurrences.end; ++i) {
        const cq_range range = list->occurrences[i].notes;
        char name[CQ_OCCURRENCE_NAME_SIZE];
        snprintf(labels[i], LABEL_SIZE, "%zu %s", motif + 1,
                 is_worth_naming(motif, pattern, &list->occurrences[i])
                     ? cq_occurrence_name(list, pattern, i, settings, name)
                     : "");
        marks[page.occurrence_count++] =
            (cq_roll_occurrence){notes + range.begin, cq_range_size(range), (unsigned)motif,
                                 pattern->kind == CQ_PATTERN_SECTION, labels[i]};
      }
    }
    cause = cq_roll_page_write(path, title, &page);
  }
  free(labels);
  free(marks);
  free(notes);
  return cause;
}

// Where a pixel stands for several vertices it shows the most alike of one row, so that the
// diagonal of a repeat is never missed.
static void paint_matrix(cairo_surface_t* surface, const cq_music_graph* graph, uint32_t scale)
{
  const uint32_t side = (uint32_t)cairo_image_surface_get_width(surface);
  cairo_surface_flush(surface);
  for (uint32_t y = 0; y * scale < graph->count; ++y) {
    uint32_t* row = (uint32_t*)cairo_image_surface_get_data(surface) + (size_t)y * side;
    for (uint32_t x = 0; x < side; ++x) {
      double least = 1;
      for (uint32_t other = x * scale; other < CQ_MIN((x + 1) * scale, graph->count); ++other) {
        least = fmin(least, cq_vertex_difference(graph, y * scale, other));
      }
      row[x] = least < ALL_BUT_EQUAL ? RED : 0x010101 * (uint32_t)(255 * (1 - least) * (1 - least));
    }
  }
  cairo_surface_mark_dirty(surface);
}

const char* cq_self_similarity_write(const char* path, const cq_piece* piece)
{
  cq_music_graph graph;
  const bool built = cq_music_graph_build(&graph, &piece->score, false) == CQ_OK;
  const uint32_t scale = graph.count / WIDEST_MATRIX + 1;
  const int side = (int)CQ_MAX((graph.count + scale - 1) / scale, 1);
  cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, side, side);
  cairo_status_t status = built ? cairo_surface_status(surface) : CAIRO_STATUS_NO_MEMORY;
  cq_bytes png = {0};
  if (!status) {
    paint_matrix(surface, &graph, scale);
    status = cairo_surface_write_to_png_stream(surface, cq_gather_picture, &png);
  }
  const char* cause =
      status ? cairo_status_to_string(status) : cq_write_file(path, png.data, png.size);
  free(png.data);
  cairo_surface_destroy(surface);
  cq_music_graph_free(&graph);
  return cause;
}
