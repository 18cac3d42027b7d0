// The Live page: the roll, with its tools, legend and shelf.

#include "ui/parts.h"

#include "consequent/base.h"

enum {
  LEGEND_HEIGHT = 32
};

static void lay_out_legend(cq_window* window, cq_box row)
{
  static const struct {
    cq_icon icon;
    const char* name;
    const char* hint;
  } marks[] = {
      {CQ_ICON_VOICES, "You",
       "Each of your voices has a colour. A white edge starts a segment, and a thread joins its "
       "notes."},
      {CQ_ICON_SOUNDED, "Consequent", "Notes that it has played."},
      {CQ_ICON_COMING, "Coming",
       "Notes that it is about to play. Source frames the passage of yours that they follow most "
       "closely."},
      {CQ_ICON_FLAG, "Phrase", "Where it hears a new phrase begin."},
      {CQ_ICON_MOTIF, "Motif",
       "A band and a letter mark each occurrence of your three main motifs."},
  };
  cq_widgets* list = window->widgets;
  for (size_t i = 0; i < CQ_COUNT(marks); ++i) {
    cq_add_left(list, &row, 12,
                (cq_widget){.label = cq_say("%s", marks[i].name),
                            .font = CQ_FONT_SMALL,
                            .icon = marks[i].icon,
                            .colour = CQ_INK_FAINT,
                            .hint = marks[i].hint});
  }
  row = cq_inset(row, 0, 4);
  if (cq_live_roll_has_gesture(&window->live)) {
    cq_widget clear = cq_button("Clear line", CQ_ICON_CROSS, CQ_DO_CLEAR_GESTURE,
                                "Every phrase follows your line until you clear it.");
    clear.font = CQ_FONT_SMALL;
    clear.colour = cq_voice_colour(0);
    cq_add_right(list, &row, 0, clear);
  } else {
    cq_add_right(
        list, &row, 0,
        (cq_widget){.label = {"Draw ahead to steer it"},
                    .font = CQ_FONT_SMALL,
                    .colour = CQ_INK_FAINT,
                    .hint =
                        "Draw a line over the right half of the roll, and the melody follows it."});
  }
}

static bool has_material(const cq_window* window)
{
  const cq_view* view = &window->line.view;
  return view->heard_count || view->take_count || cq_window_is_on(window, CQ_PORT_STYLE);
}

static void lay_out_live_tools(cq_window* window, cq_box tools)
{
  cq_widgets* list = window->widgets;
  const cq_view* view = &window->line.view;
  const bool silenced = !cq_window_is_on(window, CQ_PORT_GENERATE);
  cq_widget play = view->cued
                       ? cq_commanding(cq_button("Stop", CQ_ICON_STOP, CQ_DO_COMMAND,
                                                 "Silence it until your next note."),
                                       "interrupt", 0)
                       : cq_commanding(cq_button("Play", CQ_ICON_PLAY, CQ_DO_COMMAND,
                                                 "Have it play a new phrase from the next beat."),
                                       "trigger", 0);
  play.box = cq_cut_right(&tools, 76);
  cq_cut_right(&tools, CQ_GAP);
  cq_add(list, cq_unless(cq_unless(play, silenced, CQ_NEEDS_GENERATE),
                         !view->cued && !has_material(window),
                         "Play something first, or choose a style."));
  static const struct {
    cq_port port;
    const char* command;
  } revisions[] = {{CQ_PORT_NEW_RHYTHM, "new-rhythm"}, {CQ_PORT_NEW_PITCHES, "new-pitches"}};
  for (size_t i = 0; i < CQ_COUNT(revisions); ++i) {
    const cq_face* face = &cq_faces[revisions[i].port];
    cq_add_right(
        list, &tools, 4,
        cq_unless(cq_commanding(cq_button(face->name, CQ_ICON_NONE, CQ_DO_COMMAND, face->comment),
                                revisions[i].command, 0),
                  !view->offer.count, CQ_NEEDS_PHRASE));
  }
}

void cq_lay_out_live(cq_window* window, cq_box box, cq_box tools)
{
  cq_widgets* list = window->widgets;
  const cq_view* view = &window->line.view;
  lay_out_live_tools(window, tools);
  const cq_box shelf = cq_cut_bottom(&box, CQ_CLAMP(round(box.height * 0.28), 148, 200));
  cq_add_panel(list, cq_cut_bottom(&box, 1), CQ_INK_RAISED);
  cq_lay_out_shelf(window, cq_inset(shelf, CQ_MARGIN, 14));
  lay_out_legend(window, cq_inset(cq_cut_bottom(&box, LEGEND_HEIGHT), CQ_MARGIN, 0));
  cq_cut_top(&box, 4);

  cq_live_roll* live = &window->live;
  // On whole pixels, since it is copied there with nothing drawn behind it.
  const double pixel = live->roll.pixel;
  box = (cq_box){ceil(box.x / pixel) * pixel, round(box.y / pixel) * pixel,
                 floor(box.width / pixel) * pixel, round(box.height / pixel) * pixel};
  live->box = box;
  live->roll.width = box.width;
  live->roll.height = box.height;
  cq_add(list, (cq_widget){.kind = CQ_WIDGET_ROLL, .box = box, .deed = CQ_DO_DRAW_GESTURE});
  if (window->line.connected && !view->heard_count && !view->fresh && !live->drawing) {
    cq_add_advice(list, box,
                  has_material(window)
                      ? "Play a few bars and pause, or press Play to hear what it knows."
                      : "Play a few bars and pause, or place some notes under Sketch.");
  }
}
