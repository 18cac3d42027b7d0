#include "ui/pages/chord_lane.h"

#include "consequent/base.h"
#include "ui/pages/chord_menu.h"
#include "ui/spelling.h"

#include <stdlib.h>

enum {
  SECTION_HEIGHT = 16,
  CHORD_HEIGHT = 24,
  MOST_CELLS = 128,
  LETTERS = 26,
};

// A chord as it stands in the lane. One that is to come lasts a bar at most, to be chosen by
// itself.
typedef struct {
  cq_sheet_chord chord;
  cq_box box;
  bool offered; // It is under the offer, or in an empty bar ahead
  bool chosen;
} cell;

typedef struct {
  size_t count;
  cell items[MOST_CELLS];
} cells;

struct cq_chord_lane {
  const cq_live_roll* live;
  const cq_view* view;
  cq_chord_menu menu;
  cq_box box;
  cell pressed;
};

cq_chord_lane* cq_chord_lane_new(cq_connection* plugin, cq_popups* popups, const cq_live_roll* live)
{
  cq_chord_lane* self = calloc(1, sizeof(*self));
  if (self) {
    *self = (cq_chord_lane){.live = live, .view = &plugin->view, .menu = {plugin, popups}};
  }
  return self;
}

void cq_chord_lane_free(cq_chord_lane* self)
{
  free(self);
}

static void add_cell(const cq_chord_lane* self, cells* list, cq_sheet_chord chord, bool offered)
{
  const cq_live_roll* live = self->live;
  const cq_chosen_chord* chosen = offered ? cq_chosen_chord_at(self->view, chord.start) : NULL;
  const cq_ticks start = chord.start - (offered ? live->shift : 0);
  const cq_ticks end = offered         ? chord.end - live->shift
                       : live->offered ? CQ_MIN(chord.end, self->view->offer.start - live->shift)
                                       : chord.end;
  const double left = CQ_MAX(cq_roll_x(&live->roll, start), CQ_ROLL_GUTTER);
  const double width = CQ_MIN(cq_roll_x(&live->roll, end), live->roll.width) - left;
  chord.chord = chosen ? chosen->chord : chord.chord;
  if (width > 2 && list->count < MOST_CELLS) {
    const cq_box box = {self->box.x + left, self->box.y + SECTION_HEIGHT, width, CHORD_HEIGHT};
    list->items[list->count++] = (cell){chord, box, offered, chosen};
  }
}

// Cuts it at the bar lines, and where a chosen chord begins or ends.
static void add_coming(const cq_chord_lane* self, cells* list, cq_sheet_chord chord,
                       cq_ticks bar_line)
{
  const cq_live_roll* live = self->live;
  const cq_metre metre = self->view->grid.metre;
  const cq_ticks step = cq_metre_chord_step(metre);
  const cq_ticks end = CQ_MIN(chord.end, live->roll.end + live->shift + cq_metre_bar(metre));
  chord.start +=
      CQ_MAX(cq_floor_to(live->roll.start + live->shift - chord.start, cq_metre_bar(metre)), 0);
  for (; chord.start < end && list->count < MOST_CELLS; chord.start = chord.end) {
    const cq_chosen_chord* chosen = cq_chosen_chord_at(self->view, chord.start);
    chord.end = bar_line + cq_floor_to(chord.start - bar_line, step) + step;
    while (chord.end < end && (chord.end - bar_line) % cq_metre_bar(metre) &&
           cq_chosen_chord_at(self->view, chord.end) == chosen) {
      chord.end += step;
    }
    chord.end = CQ_MIN(chord.end, end);
    add_cell(self, list, chord, true);
  }
}

static void find_cells(const cq_chord_lane* self, cells* list)
{
  const cq_view* view = self->view;
  cq_sheet_chord last = {.end = -CQ_NEVER,
                         .key = view->key.confidence > 0 ? view->key : cq_key_numbered(0)};
  list->count = 0;
  for (size_t i = 0; i < view->chord_count; ++i) {
    last = view->chords[i];
    if (self->live->offered && last.start >= view->offer.start) {
      add_coming(self, list, last, view->offer_bar_line);
    } else {
      add_cell(self, list, last, false);
    }
  }
  // A rolling song has bars ahead, whether or not anything is composed for them yet.
  if (view->song_origin != CQ_NOWHERE) {
    const cq_ticks bar = cq_metre_bar(view->grid.metre);
    const cq_ticks from = CQ_MAX(last.end, cq_grid_next(&view->grid, self->live->now, bar));
    add_coming(self, list, (cq_sheet_chord){from, CQ_NEVER, .key = last.key}, view->grid.bar_line);
  }
}

static bool press(const cq_widget* widget, cq_pointer pointer)
{
  cq_chord_lane* self = widget->owner;
  cells list;
  find_cells(self, &list);
  for (const cell* each = list.items; each < list.items + list.count; ++each) {
    if (each->offered && pointer.x >= each->box.x && pointer.x < each->box.x + each->box.width) {
      self->pressed = *each;
      return true;
    }
  }
  return false;
}

static void click(const cq_widget* widget)
{
  cq_chord_lane* self = widget->owner;
  cq_chord_menu_open(&self->menu, self->pressed.chord, self->pressed.box);
}

void cq_chord_lane_lay_out(cq_chord_lane* self, cq_widgets* list, cq_box box)
{
  self->box = box;
  cq_add(list,
         (cq_widget){.box = box,
                     .handlers = {.click = click, .press = press},
                     .owner = self,
                     .hint =
                         "The sections and chords that it hears, and those to come. A faint one is "
                         "only implied by a single line. Click a framed one to choose another."});
}

// In the largest form that fits.
static void draw_symbol(cairo_t* cairo, const cell* each, uint32_t colour)
{
  const cq_sheet_chord* chord = &each->chord;
  const cq_box box = cq_inset(each->box, each->box.width < 48 ? 3 : 6, 0);
  const cq_string whole = cq_chord_string(chord->chord, chord->key);
  const struct {
    cq_font font;
    cq_string text;
  } forms[] = {
      {CQ_FONT_STRONG, whole},
      {CQ_FONT_CAPTION, whole},
      {CQ_FONT_CAPTION,
       cq_chord_string(cq_chord_of(chord->chord.root, chord->chord.quality), chord->key)},
      {CQ_FONT_CAPTION, cq_stringf("%s…", cq_class_string(chord->chord.root, chord->key).text)}};
  for (size_t i = 0; i < CQ_COUNT(forms); ++i) {
    if (cq_text_width(cairo, forms[i].font, forms[i].text.text) <= box.width) {
      cq_draw_text(cairo, forms[i].font, colour, CQ_ALIGN_LEFT, box, forms[i].text.text);
      return;
    }
  }
}

static void draw_cell(cairo_t* cairo, const cell* each)
{
  const cq_chord chord = each->chord.chord;
  const cq_box box = {each->box.x, each->box.y, each->box.width - 2, each->box.height};
  if (!each->offered && !chord.quality) {
    return;
  }
  if (each->offered) {
    cq_set_colour(cairo, chord.quality ? CQ_INK_OWN : CQ_INK_RAISED,
                  each->chosen || !chord.quality ? 1 : 0.55);
    cq_trace_box(cairo, box, 4);
    cairo_fill(cairo);
  }
  cq_set_colour(cairo,
                each->chosen    ? CQ_INK_OWN
                : each->offered ? CQ_INK_GROUND
                                : CQ_INK_RAISED,
                1);
  cq_trace_box(cairo, cq_inset(box, each->offered, each->offered), 4 - each->offered);
  cairo_fill(cairo);
  if (chord.quality) {
    draw_symbol(cairo, each,
                each->chosen    ? CQ_INK_GROUND
                : each->offered ? CQ_INK_OWN
                : chord.implied ? CQ_INK_FAINT
                                : CQ_INK_TEXT);
  }
}

// A section's letter stands at its start, or at the left edge while it lasts.
static void draw_sections(cairo_t* cairo, const cells* list)
{
  for (size_t first = 0, end = 0; first < list->count; first = end) {
    const cq_section_mark section = list->items[first].chord.section;
    bool has_chord = false;
    for (; end < list->count && list->items[end].chord.section.number == section.number; ++end) {
      has_chord |= list->items[end].chord.chord.quality != CQ_NO_CHORD;
    }
    const cq_box last = list->items[end - 1].box;
    cq_box box = {list->items[first].box.x, last.y - SECTION_HEIGHT, 0, SECTION_HEIGHT - 2};
    box.width = last.x + last.width - 2 - box.x;
    if (section.number && has_chord && box.width > SECTION_HEIGHT) {
      const uint32_t colour = cq_voice_colour(section.letter + 1);
      cq_draw_text(cairo, CQ_FONT_CAPTION, colour, CQ_ALIGN_LEFT, cq_inset(box, 1, 0),
                   cq_stringf("%c", 'A' + (int)(section.letter % LETTERS)).text);
      cq_cut_left(&box, SECTION_HEIGHT - 2);
      cq_fill_box(cairo, colour, box.x, box.y + 6, box.width, 2);
    }
  }
}

void cq_chord_lane_draw(const cq_chord_lane* self, cairo_t* cairo)
{
  // Most frames move only the playhead, which is below the lane.
  double top = 0;
  cairo_clip_extents(cairo, &(double){0}, &top, &(double){0}, &(double){0});
  if (top >= self->box.y + self->box.height) {
    return;
  }
  cells list;
  find_cells(self, &list);
  cq_fill_box(cairo, CQ_INK_GROUND, self->box.x, self->box.y, self->box.width, self->box.height);
  draw_sections(cairo, &list);
  for (size_t i = 0; i < list.count; ++i) {
    draw_cell(cairo, &list.items[i]);
  }
}
