#include "ui/pages/chord_lane.h"

#include "ui/spelling.h"

enum {
  SECTION_HEIGHT = 16,
  CHORD_HEIGHT = 24,
  MOST_CELLS = 128,
  LETTERS = 26,
};

// A chord as it stands in the lane. Those to come are cut at the bar lines, so that each bar can be
// chosen by itself.
typedef struct {
  cq_sheet_chord chord;
  cq_box box;
  bool offered; // It is under the offer, or in an empty bar ahead
  bool chosen;
} cell;

typedef struct {
  const cq_scene* scene;
  size_t count;
  cell items[MOST_CELLS];
} cells;

static void add_cell(cells* list, cq_sheet_chord chord, bool offered)
{
  const cq_scene* scene = list->scene;
  const cq_chosen_chord* chosen = offered ? cq_chosen_chord_at(scene->view, chord.start) : NULL;
  const cq_ticks start = chord.start - (offered ? scene->shift : 0);
  const cq_ticks end = offered ? chord.end - scene->shift
                       : scene->view->fresh
                           ? CQ_MIN(chord.end, scene->view->offer.start - scene->shift)
                           : chord.end;
  const double left = CQ_MAX(cq_roll_x(&scene->roll, start), CQ_ROLL_GUTTER);
  const double width = CQ_MIN(cq_roll_x(&scene->roll, end), scene->roll.width) - left;
  chord.chord = chosen ? chosen->chord : chord.chord;
  if (width > 2 && list->count < MOST_CELLS) {
    const cq_box box = {scene->lane.x + left, scene->lane.y + SECTION_HEIGHT, width, CHORD_HEIGHT};
    list->items[list->count++] = (cell){chord, box, offered, chosen};
  }
}

// Cuts a coming chord at the bar lines, and where a chosen chord begins or ends.
static void add_coming(cells* list, cq_sheet_chord chord, cq_ticks bar_line)
{
  const cq_scene* scene = list->scene;
  const cq_metre metre = scene->view->grid.metre;
  const cq_ticks step = cq_metre_chord_step(metre);
  const cq_ticks end = CQ_MIN(chord.end, scene->roll.end + scene->shift + cq_metre_bar(metre));
  chord.start +=
      CQ_MAX(cq_floor_to(scene->roll.start + scene->shift - chord.start, cq_metre_bar(metre)), 0);
  for (; chord.start < end && list->count < MOST_CELLS; chord.start = chord.end) {
    const cq_chosen_chord* chosen = cq_chosen_chord_at(scene->view, chord.start);
    chord.end = bar_line + cq_floor_to(chord.start - bar_line, step) + step;
    while (chord.end < end && (chord.end - bar_line) % cq_metre_bar(metre) &&
           cq_chosen_chord_at(scene->view, chord.end) == chosen) {
      chord.end += step;
    }
    chord.end = CQ_MIN(chord.end, end);
    add_cell(list, chord, true);
  }
}

static void find_cells(cells* list)
{
  const cq_view* view = list->scene->view;
  cq_sheet_chord last = {.end = -CQ_NEVER,
                         .key = view->key.confidence > 0 ? view->key : cq_key_numbered(0)};
  for (size_t i = 0; i < view->chord_count; ++i) {
    last = view->chords[i];
    if (view->fresh && last.start >= view->offer.start) {
      add_coming(list, last, view->offer_bar_line);
    } else {
      add_cell(list, last, false);
    }
  }
  // A rolling song has bars ahead, whether or not anything is composed for them yet.
  if (view->song_origin != CQ_NOWHERE) {
    const cq_ticks bar = cq_metre_bar(view->grid.metre);
    const cq_ticks from = CQ_MAX(last.end, cq_grid_next(&view->grid, list->scene->now, bar));
    add_coming(list, (cq_sheet_chord){from, CQ_NEVER, .key = last.key}, view->grid.bar_line);
  }
}

void cq_lay_out_chord_lane(cq_gui* gui, const cq_scene* scene, cq_chord_menu* menu)
{
  static const char hint[] =
      "The sections and chords that it hears, and those to come. A faint one is only "
      "implied by a single line. Click a framed one to choose another.";
  const cq_use use = cq_add(gui, scene->lane, (cq_widget){.hint = hint});
  // The chord is found at the press, since the lane may move on before the button comes up.
  if (use.pressed) {
    cells list = {.scene = scene};
    find_cells(&list);
    menu->by = (cq_box){0};
    for (const cell* each = list.items; each < list.items + list.count; ++each) {
      if (each->offered && cq_box_holds(each->box, cq_gui_pointer(gui).x, each->box.y)) {
        cq_chord_menu_prepare(menu, each->chord, each->box);
      }
    }
  } else if (use.clicked) {
    cq_chord_menu_open(menu, gui);
  }
}

// Draws the fullest form of a symbol that fits: in large or small type, as a plain chord, or as its
// root alone.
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
  for (size_t i = 0; chord->chord.quality && i < CQ_COUNT(forms); ++i) {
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
  if (each->chosen) {
    cq_fill_rounded(cairo, box, 4, CQ_INK_OWN);
    draw_symbol(cairo, each, CQ_INK_GROUND);
  } else if (each->offered) {
    cq_tint(cairo, box, 4, chord.quality ? CQ_INK_OWN : CQ_INK_RAISED, chord.quality ? 0.55 : 1);
    cq_fill_rounded(cairo, cq_inset(box, 1, 1), 3, CQ_INK_GROUND);
    draw_symbol(cairo, each, CQ_INK_OWN);
  } else if (chord.quality) {
    cq_fill_rounded(cairo, box, 4, CQ_INK_RAISED);
    draw_symbol(cairo, each, chord.implied ? CQ_INK_FAINT : CQ_INK_TEXT);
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

void cq_draw_chord_lane(cairo_t* cairo, const cq_scene* scene)
{
  // Most frames move only the playhead, which is below the lane.
  double top = 0;
  cairo_clip_extents(cairo, &(double){0}, &top, &(double){0}, &(double){0});
  if (top >= scene->box.y) {
    return;
  }
  cells list = {.scene = scene};
  find_cells(&list);
  cq_fill_rounded(cairo, scene->lane, 0, CQ_INK_GROUND);
  draw_sections(cairo, &list);
  for (size_t i = 0; i < list.count; ++i) {
    draw_cell(cairo, &list.items[i]);
  }
}
