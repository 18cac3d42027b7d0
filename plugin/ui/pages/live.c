#include "ui/pages/live.h"

#include "consequent/base.h"
#include "ui/pages/chord_lane.h"

#include <stdlib.h>
#include <string.h>

// While a line is drawn the phrase is fitted to it this often.
static const double gesture_step_seconds = 0.15;

// By then a view shows the gesture that we sent.
static const double round_trip_seconds = 1;

enum {
  LEGEND_HEIGHT = 32
};

struct cq_live_page {
  cq_connection* plugin;
  cq_popups* popups;
  cq_box box; // Of the lane and the roll
  cq_live_roll live;
  cq_chord_lane* lane;
  double gesture_seconds; // When we last sent one, which the plugin's view may yet lack
  bool gesture_unsent;
};

cq_live_page* cq_live_page_new(cq_connection* plugin, cq_popups* popups)
{
  cq_live_page* self = calloc(1, sizeof(*self));
  if (self) {
    self->plugin = plugin;
    self->popups = popups;
    self->live.song_origin = CQ_NOWHERE;
    self->gesture_seconds = -INFINITY;
    self->lane = cq_chord_lane_new(plugin, popups, &self->live);
  }
  if (self && !self->lane) {
    cq_live_page_free(self);
    return NULL;
  }
  return self;
}

void cq_live_page_free(cq_live_page* self)
{
  if (self) {
    cq_chord_lane_free(self->lane);
    cq_live_roll_free(&self->live);
  }
  free(self);
}

void cq_live_page_hear(cq_live_page* self, bool renewed)
{
  if (renewed) {
    cq_live_roll_review(&self->live, self->plugin);
  }
  cq_live_roll_follow_accompaniment(&self->live, self->plugin);
}

static void send_gesture(cq_live_page* self)
{
  cq_connection_send_gesture(self->plugin, &self->live.gesture);
  self->gesture_unsent = false;
  self->gesture_seconds = self->plugin->seconds;
}

bool cq_live_page_tick(cq_live_page* self)
{
  cq_live_roll* live = &self->live;
  const cq_gesture* kept = &self->plugin->view.gesture;
  const double since = self->plugin->seconds - self->gesture_seconds;
  if (self->gesture_unsent && since >= gesture_step_seconds) {
    send_gesture(self);
  } else if (!live->drawing && since >= round_trip_seconds &&
             memcmp(&live->gesture, kept, sizeof(*kept)) != 0) {
    live->gesture = *kept;
    cq_live_roll_review(live, self->plugin);
    return true;
  }
  return false;
}

cq_box cq_live_page_advance(cq_live_page* self)
{
  const cq_box moved = cq_live_roll_advance(&self->live, self->plugin, self->plugin->seconds);
  // The lane changes only when the whole roll does.
  return self->live.drawing || moved.width >= self->box.width ? self->box : moved;
}

static bool takes_pen(const cq_widget* canvas, cq_pointer pointer)
{
  return cq_live_roll_takes_gesture(&((cq_live_page*)canvas->owner)->live, pointer.x);
}

bool cq_live_page_offers_pen(const cq_live_page* self, const cq_widget* widget, double x)
{
  return widget->handlers.press == takes_pen &&
         (self->live.drawing || cq_live_roll_takes_gesture(&self->live, x));
}

static void stroke(const cq_widget* canvas, cq_pointer pointer)
{
  cq_live_page* self = canvas->owner;
  if (!pointer.dragged) {
    return;
  }
  if (!self->live.drawing) {
    cq_live_roll_stroke(&self->live, &self->plugin->view, pointer.press_x, pointer.press_y);
  }
  cq_live_roll_stroke(&self->live, &self->plugin->view, pointer.x, pointer.y);
  self->gesture_unsent = true;
}

// A phrase with most of its notes to come follows the line by itself, and so does the next of a
// series. Otherwise, or if the line is too long for one that has begun, one is played to show the
// effect.
static bool end_gesture(const cq_widget* canvas)
{
  cq_live_page* self = canvas->owner;
  cq_connection* plugin = self->plugin;
  cq_live_roll* live = &self->live;
  if (!live->drawing) {
    return false;
  }
  const cq_view* view = &plugin->view;
  const bool lengthens = live->gesture.quarters;
  const bool waits = view->activity == CQ_ACTIVITY_READY;
  const bool follows =
      view->cued && (waits || !lengthens) &&
      (2 * live->sounded < view->offer.count || cq_connection_is_on(plugin, CQ_PORT_HOLD) ||
       plugin->values[CQ_PORT_MODE] != CQ_MODE_ANSWER);
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  const int bars = (int)((cq_live_roll_gesture_length(live) + bar / 2) / bar);
  live->drawing = false;
  send_gesture(self);
  cq_live_roll_review(live, plugin);
  if (!cq_connection_is_on(plugin, CQ_PORT_GENERATE)) {
    cq_popups_notify(self->popups, true,
                     cq_stringf("Switch Generate on to hear it follow the line."));
  } else if (!follows && !lengthens && view->fresh &&
             live->gesture_start == view->offer.start - live->shift) {
    cq_connection_command(plugin, "again", CQ_PRESENT_ANSWER);
  } else if (!follows) {
    cq_connection_command(plugin, "trigger", bars);
  }
  return true;
}

static void clear_gesture(const cq_widget* button)
{
  cq_live_page* self = button->owner;
  self->live.gesture = (cq_gesture){0};
  send_gesture(self);
  cq_live_roll_review(&self->live, self->plugin);
}

static void draw(const cq_widget* canvas, cairo_t* cairo)
{
  cq_live_page* self = canvas->owner;
  cq_chord_lane_draw(self->lane, cairo);
  cq_live_roll_draw(&self->live, self->plugin, cairo);
}

static void lay_out_legend(cq_live_page* self, cq_widgets* list, cq_box row)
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
       "A band and a number mark each occurrence of your three main motifs."},
      {CQ_ICON_PEDAL, "Pedal",
       "A bracket along the bottom, and a faint tail on each note that it holds."},
  };

  for (size_t i = 0; i < CQ_COUNT(marks); ++i) {
    cq_add_left(list, &row, 12,
                (cq_widget){.label = cq_stringf("%s", marks[i].name),
                            .font = CQ_FONT_SMALL,
                            .icon = marks[i].icon,
                            .colour = CQ_INK_FAINT,
                            .hint = marks[i].hint});
  }
  row = cq_inset(row, 0, 4);
  if (cq_live_roll_has_gesture(&self->live)) {
    cq_widget clear = cq_button("Clear line", CQ_ICON_CROSS,
                                "Every phrase follows your line until you clear it.");
    clear.font = CQ_FONT_SMALL;
    clear.colour = cq_voice_colour(0);
    cq_add_right(list, &row, 0, cq_on_click(clear, clear_gesture, self, 0));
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

static bool has_material(const cq_live_page* self)
{
  const cq_view* view = &self->plugin->view;
  return view->heard_count || view->take_count || cq_connection_is_on(self->plugin, CQ_PORT_STYLE);
}

static void lay_out_live_tools(cq_live_page* self, cq_widgets* list, cq_box tools)
{
  const cq_view* view = &self->plugin->view;
  const bool silenced = !cq_connection_is_on(self->plugin, CQ_PORT_GENERATE);
  cq_widget play =
      view->cued
          ? cq_commanding(cq_button("Stop", CQ_ICON_STOP, "Silence it until your next note."),
                          self->plugin, "interrupt", 0)
          : cq_commanding(
                cq_button("Play", CQ_ICON_PLAY, "Have it play a new phrase from the next beat."),
                self->plugin, "trigger", 0);
  play.box = cq_cut_right(&tools, 76);
  cq_cut_right(&tools, CQ_GAP);
  cq_add(list,
         cq_unless(cq_unless(play, silenced, CQ_NEEDS_GENERATE), !view->cued && !has_material(self),
                   "Play something first, or choose a style."));
  static const struct {
    cq_port port;
    const char* command;
  } revisions[] = {{CQ_PORT_NEW_RHYTHM, "new-rhythm"}, {CQ_PORT_NEW_PITCHES, "new-pitches"}};
  for (size_t i = 0; i < CQ_COUNT(revisions); ++i) {
    const cq_port_info* info = &cq_ports[revisions[i].port];
    cq_add_right(list, &tools, 4,
                 cq_unless(cq_commanding(cq_button(info->name, CQ_ICON_NONE, info->comment),
                                         self->plugin, revisions[i].command, 0),
                           !view->offer.count, CQ_NEEDS_PHRASE));
  }
}

void cq_live_page_lay_out(cq_live_page* self, cq_widgets* list, cq_box box, cq_box tools)
{
  const cq_view* view = &self->plugin->view;
  lay_out_live_tools(self, list, tools);
  lay_out_legend(self, list, cq_inset(cq_cut_bottom(&box, LEGEND_HEIGHT), CQ_MARGIN, 0));
  cq_cut_top(&box, 4);

  cq_live_roll* live = &self->live;
  self->box = box = cq_on_pixels(list, box);
  const cq_box lane = cq_cut_top(&box, round(CQ_CHORD_LANE_HEIGHT / list->pixel) * list->pixel);
  live->roll.pixel = list->pixel;
  live->box = box;
  live->roll.width = box.width;
  live->roll.height = box.height;
  cq_add(list,
         (cq_widget){
             .kind = CQ_WIDGET_CANVAS,
             .box = self->box,
             .handlers = {.press = takes_pen, .drag = stroke, .release = end_gesture, .draw = draw},
             .owner = self});
  cq_chord_lane_lay_out(self->lane, list, lane);
  if (self->plugin->connected && !view->heard_count && !view->fresh && !live->drawing) {
    cq_add_advice(list, box,
                  has_material(self)
                      ? "Play a few bars and pause, or press Play to hear what it knows."
                      : "Play a few bars and pause, or place some notes under Sketch.");
  }
}
