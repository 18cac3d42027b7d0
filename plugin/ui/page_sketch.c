// The Sketch page: the sketchpad and its tools.

#include "ui/parts.h"

#include "consequent/base.h"

void cq_lay_out_sketch(cq_window* window, cq_box box, cq_box tools)
{
  static const struct {
    const char* name;
    int steps;
  } lengths[] = {{"1/2", 8}, {"1/4", 4}, {"1/8", 2}, {"1/16", 1}};
  cq_widgets* list = window->widgets;
  cq_sketchpad* pad = &window->pad;
  const bool empty = !pad->sketch.count;
  cq_widget play = cq_commanding(
      cq_button("Play and continue", CQ_ICON_PLAY, CQ_DO_COMMAND,
                "Plays these notes from the next bar, and goes on from them. They are not learnt."),
      "play-sketch", 0);
  play.on = true;
  cq_add_right(list, &tools, CQ_GAP,
               cq_unless(cq_unless(play, empty, "Place some notes first."),
                         !cq_window_is_on(window, CQ_PORT_GENERATE), CQ_NEEDS_GENERATE));
  cq_add_right(
      list, &tools, CQ_GAP,
      cq_unless(cq_button("Clear", CQ_ICON_NONE, CQ_DO_CLEAR_SKETCH, "Remove all these notes."),
                empty, "There are no notes to remove."));

  cq_box row = cq_inset(cq_cut_bottom(&box, 52), CQ_MARGIN, 12);
  cq_add_left(list, &row, CQ_GAP, (cq_widget){.label = {"Length"}, .colour = CQ_INK_FAINT});
  for (size_t i = 0; i < CQ_COUNT(lengths); ++i) {
    cq_widget length = cq_button(lengths[i].name, CQ_ICON_NONE, CQ_DO_CHOOSE_LENGTH,
                                 "The length of the next note. Drag to make one longer.");
    length.argument = lengths[i].steps;
    length.on = pad->steps == lengths[i].steps;
    cq_add_left(list, &row, 4, length);
  }
  cq_add_right(
      list, &row, 0,
      (cq_widget){.label = cq_say("%s", pad->sketch.count < CQ_MOST_PLACED_NOTES
                                            ? "Click a note to remove it. The wheel scrolls."
                                            : "The sketch is full. Click a note to remove it."),
                  .font = CQ_FONT_SMALL,
                  .colour = CQ_INK_FAINT});
  cq_cut_top(&box, 4);
  cq_sketchpad_lay(pad, box, window->line.view.grid.metre, 1 / window->scale);
  cq_sketchpad_hover(pad, window->mouse.down || window->popup.deed ? -1 : window->mouse.x,
                     window->mouse.y);
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_SKETCHPAD,
                           .box = box,
                           .stamp = cq_sketchpad_stamp(pad),
                           .deed = CQ_DO_PLACE_NOTE});
  if (empty && !pad->ghost.steps) {
    cq_add_advice(list, box, "Click to place the notes of a phrase.");
  }
}
