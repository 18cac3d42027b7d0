#include "ui/pages/sketch.h"

#include "consequent/base.h"
#include "consequent/cues.h"
#include "ui/pages/sketchpad.h"

#include <stdlib.h>

struct cq_sketch_page {
  cq_connection* plugin;
  void (*played)(void* owner);
  void* owner;
  cq_sketchpad pad;
};

cq_sketch_page* cq_sketch_page_new(cq_connection* plugin, void (*played)(void* owner), void* owner)
{
  cq_sketch_page* self = calloc(1, sizeof(*self));
  if (self) {
    *self = (cq_sketch_page){.plugin = plugin, .played = played, .owner = owner};
    cq_sketchpad_init(&self->pad);
  }
  return self;
}

void cq_sketch_page_free(cq_sketch_page* self)
{
  free(self);
}

void cq_sketch_page_restore(cq_sketch_page* self)
{
  if (!self->pad.sketch.count) {
    self->pad.sketch = self->plugin->view.sketch;
  }
}

static cq_sketchpad* pad_of(const cq_widget* widget)
{
  return &((cq_sketch_page*)widget->owner)->pad;
}

static bool send_sketch(const cq_widget* widget)
{
  cq_sketch_page* self = widget->owner;
  cq_connection_send_sketch(self->plugin, &self->pad.sketch);
  return true;
}

static void play_sketch(const cq_widget* button)
{
  cq_sketch_page* self = button->owner;
  send_sketch(button);
  cq_connection_command(self->plugin, "play-sketch", 0);
  self->played(self->owner);
}

static void clear(const cq_widget* button)
{
  pad_of(button)->sketch.count = 0;
  send_sketch(button);
}

static void choose_length(const cq_widget* button)
{
  pad_of(button)->steps = button->argument;
}

static bool place_note(const cq_widget* canvas, cq_pointer pointer)
{
  cq_sketch_page* self = canvas->owner;
  const bool placed = cq_sketchpad_click(&self->pad, pointer.x, pointer.y);
  const int pitch =
      placed ? self->pad.ghost.pitch : cq_sketchpad_key_at(&self->pad, pointer.x, pointer.y);
  if (pitch >= 0) {
    cq_connection_command(self->plugin, "sound", pitch);
  }
  if (!placed) {
    send_sketch(canvas);
  }
  return placed;
}

static void stretch_note(const cq_widget* canvas, cq_pointer pointer)
{
  if (pointer.dragged) {
    cq_sketchpad_stretch(pad_of(canvas), pointer.x);
  }
}

static void scroll(const cq_widget* canvas, int clicks)
{
  pad_of(canvas)->middle += 2 * clicks;
}

static void draw(const cq_widget* canvas, cairo_t* cairo)
{
  cq_sketchpad_draw(pad_of(canvas), cairo);
}

// The key that is set, or else the one that was heard, unless the sketch has left it.
static cq_key spelling_key(const cq_sketch_page* self)
{
  const cq_key set = cq_controls_key(
      (const float[CQ_CONTROL_COUNT]){[CQ_CONTROL_KEY] = self->plugin->values[CQ_PORT_KEY],
                                      [CQ_CONTROL_SCALE] = self->plugin->values[CQ_PORT_SCALE]});
  const cq_key heard = self->plugin->view.key;
  const cq_placed_notes* sketch = &self->pad.sketch;
  size_t held = 0;
  for (size_t i = 0; i < sketch->count; ++i) {
    held += cq_key_holds(heard, sketch->notes[i].pitch);
  }
  return set.scale ? set : 4 * held >= 3U * sketch->count ? heard : (cq_key){0};
}

void cq_sketch_page_lay_out(cq_sketch_page* self, cq_widgets* list, cq_box box, cq_box tools)
{
  static const struct {
    const char* name;
    int steps;
  } lengths[] = {{"1/2", 8}, {"1/4", 4}, {"1/8", 2}, {"1/16", 1}};
  const cq_connection* plugin = self->plugin;
  cq_sketchpad* pad = &self->pad;
  const bool empty = !pad->sketch.count;
  cq_widget play = cq_on_click(
      cq_button("Play and continue", CQ_ICON_PLAY,
                "Plays these notes from the next bar, and goes on from them. They are not learnt."),
      play_sketch, self, 0);
  play.on = true;
  cq_add_right(list, &tools, CQ_GAP,
               cq_unless(cq_unless(play, empty, "Place some notes first."),
                         !cq_connection_is_on(plugin, CQ_PORT_GENERATE), CQ_NEEDS_GENERATE));
  cq_add_right(list, &tools, CQ_GAP,
               cq_unless(cq_on_click(cq_button("Clear", CQ_ICON_NONE, "Remove all these notes."),
                                     clear, self, 0),
                         empty, "There are no notes to remove."));

  cq_box row = cq_inset(cq_cut_bottom(&box, 52), CQ_MARGIN, 12);
  cq_add_left(list, &row, CQ_GAP, (cq_widget){.label = {"Length"}, .colour = CQ_INK_FAINT});
  for (size_t i = 0; i < CQ_COUNT(lengths); ++i) {
    cq_widget length = cq_button(lengths[i].name, CQ_ICON_NONE,
                                 "The length of the next note. Drag to make one longer.");
    length.on = pad->steps == lengths[i].steps;
    cq_add_left(list, &row, 4, cq_on_click(length, choose_length, self, lengths[i].steps));
  }
  cq_add_right(
      list, &row, 0,
      (cq_widget){.label = cq_stringf("%s", pad->sketch.count < CQ_MOST_PLACED_NOTES
                                                ? "Click a note to remove it. The wheel scrolls."
                                                : "The sketch is full. Click a note to remove it."),
                  .font = CQ_FONT_SMALL,
                  .colour = CQ_INK_FAINT});
  cq_cut_top(&box, 4);
  box = cq_on_pixels(list, box);
  cq_sketchpad_lay(pad, box, plugin->view.grid.metre, spelling_key(self), list->pixel);
  cq_sketchpad_hover(pad, list->hover_x, list->hover_y);
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_CANVAS,
                           .box = box,
                           .stamp = cq_sketchpad_stamp(pad),
                           .handlers = {.press = place_note,
                                        .drag = stretch_note,
                                        .release = send_sketch,
                                        .wheel = scroll,
                                        .draw = draw},
                           .owner = self});
  if (empty && !pad->ghost.steps) {
    cq_add_advice(list, box, "Click to place the notes of a phrase.");
  }
}
