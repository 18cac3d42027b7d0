#include "analysis/roll_page.h"

#include "analysis/sheet_text.h"
#include "files/files.h"
#include "terminal/text.h"

#include <cairo-svg.h>
#include <stdio.h>
#include <stdlib.h>

// In pixels.
enum {
  WIDTH = 1400,
  MARGIN = 16,
  LANE = 5,
  SHEET_ROW = 18, // One for sections, and one for chords
  SHEET_FONT = 13,
};

enum {
  LINE_ONSETS = 96, // About this many in a line leave each note room to be seen
  SHORTEST_LINE = 8 * CQ_QUARTER,
  LONGEST_LINE = 64 * CQ_QUARTER,
};

// A power of two of the first note's bars, so that phrases tend to line up.
static cq_ticks line_length(const cq_heard* notes, size_t count)
{
  cq_ticks onsets = 1;
  for (size_t i = 1; i < count; ++i) {
    onsets += notes[i].note.onset != notes[i - 1].note.onset;
  }
  const cq_ticks whole = notes[count - 1].note.onset - notes[0].note.onset;
  const cq_ticks wanted = CQ_CLAMP(whole / onsets * LINE_ONSETS, SHORTEST_LINE, LONGEST_LINE);
  cq_ticks length = cq_metre_bar(notes[0].note.metre);
  while (length * 3 < wanted * 2) {
    length *= 2;
  }
  return length;
}

// Squeezes a text that is wider than its room, as far as it stays legible.
static void draw_text(cairo_t* cairo, uint32_t colour, cq_box room, const char* text)
{
  cairo_text_extents_t extents;
  cairo_text_extents(cairo, text, &extents);
  cairo_save(cairo);
  cq_set_colour(cairo, colour, 1);
  cairo_move_to(cairo, room.x, room.y + SHEET_FONT);
  cairo_scale(cairo, CQ_CLAMP(room.width / extents.x_advance, 0.5, 1.0), 1);
  cairo_show_text(cairo, text);
  cairo_restore(cairo);
  cairo_new_path(cairo);
}

// Draws the sections and chords of a line, of which `first` is the first to reach into it.
static void draw_sheet(cairo_t* cairo, const cq_roll_view* view, const cq_lead_sheet* sheet,
                       size_t first)
{
  cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
  cairo_set_font_size(cairo, SHEET_FONT);
  for (size_t i = first; i < sheet->count && sheet->chords[i].start < view->end; ++i) {
    const cq_sheet_chord* each = &sheet->chords[i];
    const double x = cq_roll_x(view, CQ_MAX(each->start, view->start));
    const double width = cq_roll_x(view, CQ_MIN(each->end, view->end)) - x;
    const uint32_t colour = cq_voice_colour(each->section.letter);
    char text[CQ_SHEET_TEXT_SIZE];
    cq_fill_box(cairo, colour, x, SHEET_ROW - 2, width, 2);
    if (each->start >= view->start && (i == 0 || each[-1].section.number != each->section.number)) {
      cq_fill_box(cairo, colour, x, 0, 2, SHEET_ROW);
      draw_text(cairo, colour, (cq_box){x + 6, 0, WIDTH, SHEET_ROW},
                cq_section_text(each->section, text));
    }
    const bool played = each->chord.quality != CQ_NO_CHORD && !each->chord.implied;
    draw_text(cairo, played ? CQ_INK_TEXT : CQ_INK_FAINT,
              (cq_box){x + 1, SHEET_ROW + 1, width - 4, SHEET_ROW},
              cq_sheet_chord_text(each, text));
  }
}

// The most salient motif is drawn last, so that it lies on top.
static void draw_motifs(cairo_t* cairo, const cq_roll_view* view, const cq_roll_page* page)
{
  for (unsigned number = (unsigned)page->motifs.count; number--;) {
    const cq_found_motif* motif = &page->motifs.motifs[number];
    const bool section = motif->kind == CQ_MOTIF_SECTION;
    for (const cq_occurrence* each = motif->occurrences; each < motif->occurrences + motif->count;
         ++each) {
      // Naming the many plain transpositions of lesser motifs would crowd the page.
      char label[2 * sizeof each->name];
      snprintf(label, sizeof label, "%u %s", number + 1,
               !number || section || each->reshaped ? each->name : "");
      cq_roll_draw_occurrence(
          cairo, view, page->motif_notes,
          &(cq_roll_occurrence){each->notes, each->count, number, section, label});
    }
  }
}

// Draws the lines in which a note starts, or with no `cairo` only measures them.
// Returns the page's height.
static double draw_lines(cairo_t* cairo, const cq_roll_page* page)
{
  const cq_heard* notes = page->notes;
  const size_t count = page->count;
  double y = CQ_ROLL_LEGEND_HEIGHT;
  if (!count) {
    return y;
  }
  cq_roll_view view = {.width = WIDTH - MARGIN};
  cq_roll_fit_pitches(&view, notes, count);
  view.height = LANE * (view.highest - view.lowest + 1) + MARGIN;
  const cq_ticks length = line_length(notes, count);
  const cq_ticks origin = notes[0].note.onset - notes[0].note.in_bar;
  const cq_lead_sheet* sheet = &page->sheet;
  const double above = sheet->count ? 2 * SHEET_ROW : 0;
  for (size_t first = 0, chord = 0, next = 0; next < count;) {
    view.start = origin + cq_floor_to(notes[next].note.onset - origin, length);
    view.end = view.start + length;
    while (notes[first].note.onset + CQ_LONGEST_NOTE < view.start) {
      ++first;
    }
    while (next < count && notes[next].note.onset < view.end) {
      ++next;
    }
    while (chord < sheet->count && sheet->chords[chord].end <= view.start) {
      ++chord;
    }
    if (cairo) {
      cairo_identity_matrix(cairo);
      cairo_translate(cairo, 0, y);
      draw_sheet(cairo, &view, sheet, chord);
      cairo_translate(cairo, 0, above);
      cq_roll_draw(cairo, &view, notes + first, next - first);
      draw_motifs(cairo, &view, page);
    }
    y += above + view.height + MARGIN;
  }
  return y;
}

cairo_status_t cq_gather_picture(void* bytes, const unsigned char* data, unsigned size)
{
  cq_put(bytes, data, size);
  return ((cq_bytes*)bytes)->failed ? CAIRO_STATUS_NO_MEMORY : CAIRO_STATUS_SUCCESS;
}

static cairo_status_t draw_page(cq_bytes* svg, const char* title, const cq_roll_page* page)
{
  cairo_surface_t* surface =
      cairo_svg_surface_create_for_stream(cq_gather_picture, svg, WIDTH, draw_lines(NULL, page));
  cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
  cairo_t* cairo = cairo_create(surface);
  cq_set_colour(cairo, CQ_INK_GROUND, 1);
  cairo_paint(cairo);
  cq_roll_draw_legend(cairo, title, page->notes, page->count);
  draw_lines(cairo, page);
  cairo_status_t status = cairo_status(cairo);
  cairo_destroy(cairo);
  cairo_surface_finish(surface);
  status = status ? status : cairo_surface_status(surface);
  cairo_surface_destroy(surface);
  return status;
}

const char* cq_roll_page_write(const char* path, const char* title, const cq_roll_page* page)
{
  cq_bytes svg = {0};
  char* valid = cq_valid_text(title);
  const cairo_status_t status = valid ? draw_page(&svg, valid, page) : CAIRO_STATUS_NO_MEMORY;
  const char* cause = status ? cairo_status_to_string(status) : cq_write_bytes(path, &svg);
  free(svg.data);
  free(valid);
  return cause;
}
