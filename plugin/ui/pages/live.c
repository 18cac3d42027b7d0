#include "ui/pages/live.h"

#include "ui/pages/chord_lane.h"
#include "ui/pages/live_painter.h"

#include <stdlib.h>
#include <string.h>

// While a line is drawn the phrase is fitted to it this often.
static const double gesture_step_seconds = 0.15;

// This long after we have sent a gesture, the plugin's view is sure to have it.
static const double round_trip_seconds = 1;

enum {
  LEGEND_HEIGHT = 32,
  PEN_LEEWAY = 24, // A line may begin this many pixels before its phrase
  STROKE_STEP = CQ_QUARTER / 4,
  STROKE_STEPS = 256,
  LONGEST_LINE_BARS = 8, // As long as one phrase can be
};

struct cq_live_page {
  cq_connection* plugin;
  cq_live_roll* roll;
  cq_live_painter* painter;
  const cq_scene* scene; // The roll's
  cq_chord_menu menu;
  bool pen_down;                // The last press was where a line may begin
  uint8_t stroke[STROKE_STEPS]; // The pitches of the line being drawn, or 0
  int last_step;
  double gesture_seconds; // When we last sent a gesture
  bool gesture_unsent;
};

cq_live_page* cq_live_page_new(cq_connection* plugin)
{
  cq_live_page* self = malloc(sizeof(*self));
  if (!self) {
    return NULL;
  }
  *self = (cq_live_page){plugin, cq_live_roll_new(plugin), cq_live_painter_new(),
                         .menu.plugin = plugin, .gesture_seconds = -INFINITY};
  if (!self->roll || !self->painter) {
    cq_live_page_free(self);
    return NULL;
  }
  self->scene = cq_live_roll_scene(self->roll);
  return self;
}

void cq_live_page_free(cq_live_page* self)
{
  if (self) {
    cq_live_painter_free(self->painter);
    free(self->roll);
    free(self);
  }
}

void cq_live_page_hear(cq_live_page* self, bool renewed)
{
  cq_live_roll_hear(self->roll, renewed);
}

static void send_gesture(cq_live_page* self)
{
  cq_connection_send_gesture(self->plugin, &self->scene->gesture);
  self->gesture_unsent = false;
  self->gesture_seconds = self->plugin->seconds;
}

bool cq_live_page_tick(cq_live_page* self)
{
  const cq_scene* scene = self->scene;
  const cq_gesture* kept = &self->plugin->view.gesture;
  const double since = self->plugin->seconds - self->gesture_seconds;
  if (self->gesture_unsent && since >= gesture_step_seconds) {
    send_gesture(self);
  } else if (!scene->drawing && since >= round_trip_seconds &&
             memcmp(&scene->gesture, kept, sizeof(*kept)) != 0) {
    cq_live_roll_show_line(self->roll, *kept, false);
    return true;
  }
  return false;
}

cq_box cq_live_page_advance(cq_live_page* self)
{
  return cq_live_roll_advance(self->roll);
}

static bool may_begin_line(const cq_scene* scene, double x)
{
  return x - scene->box.x >= cq_roll_x(&scene->roll, scene->gesture_start) - PEN_LEEWAY;
}

bool cq_live_page_offers_pen(const cq_live_page* self, cq_pointer pointer)
{
  return pointer.down ? self->pen_down : may_begin_line(self->scene, pointer.x);
}

// Turns the stroke into a gesture. If it runs past the phrase, that grows by whole bars. If it
// stops in the phrase's last bar, its pitch is held from there, so that the last note follows it
// too.
static cq_gesture sample_stroke(const cq_live_page* self)
{
  const cq_scene* scene = self->scene;
  const cq_ticks bar = cq_metre_bar(self->plugin->view.grid.metre);
  int last = STROKE_STEPS - 1;
  while (!self->stroke[last]) {
    --last;
  }
  const cq_ticks phrase = scene->gesture_end - scene->gesture_start;
  const cq_ticks beyond = last * (cq_ticks)STROKE_STEP - CQ_QUARTER / 2 - phrase;
  const cq_ticks longer = CQ_MIN(phrase + cq_ceil_to(beyond, bar), LONGEST_LINE_BARS * bar);
  cq_gesture gesture = {
      .quarters = longer > phrase ? (uint8_t)CQ_MIN(longer / CQ_QUARTER, STROKE_STEPS / 4) : 0};
  const cq_ticks length = cq_scene_gesture_length(scene, gesture.quarters);
  const bool holds = last * (cq_ticks)STROKE_STEP >= length - bar;
  for (int i = 0; i < CQ_GESTURE_POINTS; ++i) {
    const cq_ticks step = length * (2 * i + 1) / (2 * CQ_GESTURE_POINTS) / STROKE_STEP;
    gesture.pitches[i] = step <= last ? self->stroke[step] : holds ? self->stroke[last] : 0;
  }
  return gesture;
}

// Draws on to a point, or begins a new line there.
static void stroke_to(cq_live_page* self, double x, double y)
{
  const cq_scene* scene = self->scene;
  const cq_ticks since = cq_roll_ticks_at(&scene->roll, x - scene->box.x) - scene->gesture_start;
  const int step = (int)CQ_CLAMP(since / STROKE_STEP, 0, STROKE_STEPS - 1);
  const int pitch = CQ_MAX(cq_roll_pitch_at(&scene->roll, y - scene->box.y), 1);
  if (!scene->drawing) {
    memset(self->stroke, 0, sizeof(self->stroke));
    self->last_step = step;
  }
  const int steps = abs(step - self->last_step);
  const int from = self->stroke[self->last_step];
  for (int i = 1; i < steps; ++i) {
    self->stroke[self->last_step + (step > self->last_step ? i : -i)] =
        (uint8_t)((from * (steps - i) + pitch * i + steps / 2) / steps);
  }
  self->stroke[step] = (uint8_t)pitch;
  self->last_step = step;
  self->gesture_unsent = true;
  cq_live_roll_show_line(self->roll, sample_stroke(self), true);
}

// Sends the finished line, and sees to it that its effect is heard. That happens by itself if most
// of the present phrase is still to come, or if another phrase will follow. Otherwise we ask for
// one.
static void end_gesture(cq_gui* gui, cq_live_page* self)
{
  cq_connection* plugin = self->plugin;
  const cq_scene* scene = self->scene;
  const cq_view* view = &plugin->view;
  const bool lengthens = scene->gesture.quarters;
  const bool waits = view->activity == CQ_ACTIVITY_READY;
  const bool follows =
      view->cued && (waits || !lengthens) &&
      (2 * scene->sounded < view->offer.count || cq_connection_is_on(plugin, CQ_PORT_HOLD) ||
       plugin->values[CQ_PORT_MODE] != CQ_MODE_ANSWER);
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  const int bars = (int)((cq_scene_gesture_length(scene, scene->gesture.quarters) + bar / 2) / bar);
  cq_live_roll_show_line(self->roll, scene->gesture, false);
  send_gesture(self);
  if (!cq_connection_is_on(plugin, CQ_PORT_GENERATE)) {
    cq_notify(gui, true, cq_stringf("Switch Generate on to hear it follow the line."));
  } else if (!follows && !lengthens && view->fresh &&
             scene->gesture_start == view->offer.start - scene->shift) {
    cq_connection_command(plugin, "again", CQ_PRESENT_ANSWER);
  } else if (!follows) {
    cq_connection_command(plugin, "trigger", bars);
  }
}

static void draw(void* owner, cairo_t* cairo)
{
  cq_live_page* self = owner;
  cq_draw_chord_lane(cairo, self->scene);
  cq_live_painter_draw(self->painter, self->scene, cairo);
}

static void lay_out_roll(cq_gui* gui, cq_box box, cq_live_page* self)
{
  const double pixel = cq_gui_pixel(gui);
  cq_box roll = box;
  const cq_box lane = cq_cut_top(&roll, round(CQ_CHORD_LANE_HEIGHT / pixel) * pixel);
  cq_live_roll_place(self->roll, lane, roll, pixel);
  const cq_scene* scene = self->scene;
  const cq_use use = cq_add(gui, box, (cq_widget){CQ_WIDGET_CANVAS, .draw = draw, .owner = self});
  const cq_pointer pointer = cq_gui_pointer(gui);
  self->pen_down = use.pressed ? may_begin_line(scene, pointer.x) : self->pen_down;
  if (use.held && self->pen_down && pointer.dragged) {
    if (!scene->drawing) {
      stroke_to(self, pointer.press_x, pointer.press_y);
    }
    stroke_to(self, pointer.x, pointer.y);
  } else if (scene->drawing && !pointer.down) {
    end_gesture(gui, self);
  }
  cq_lay_out_chord_lane(gui, scene, &self->menu);
}

static void lay_out_legend(cq_gui* gui, cq_box row, cq_live_page* self)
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
    cq_widget mark = cq_text(CQ_FONT_SMALL, CQ_INK_FAINT, "%s", marks[i].name);
    mark.icon = marks[i].icon;
    mark.hint = marks[i].hint;
    cq_add_left(gui, &row, 12, mark);
  }
  row = cq_inset(row, 0, 4);
  if (!memcmp(&self->scene->gesture, &(cq_gesture){0}, sizeof(cq_gesture))) {
    cq_widget advice = cq_text(CQ_FONT_SMALL, CQ_INK_FAINT, "Draw ahead to steer it");
    advice.hint = "Draw a line over the right half of the roll, and the melody follows it.";
    cq_add_right(gui, &row, 0, advice);
    return;
  }
  cq_widget clear =
      cq_button("Clear line", CQ_ICON_CROSS, "Every phrase follows your line until you clear it.");
  clear.font = CQ_FONT_SMALL;
  clear.colour = cq_voice_colour(0);
  if (cq_add_right(gui, &row, 0, clear).clicked) {
    cq_live_roll_show_line(self->roll, (cq_gesture){0}, false);
    send_gesture(self);
  }
}

static bool has_material(const cq_connection* plugin)
{
  return plugin->view.heard_count || plugin->view.take_count ||
         cq_connection_is_on(plugin, CQ_PORT_STYLE);
}

static void lay_out_tools(cq_gui* gui, cq_connection* plugin, cq_box tools)
{
  const bool cued = plugin->view.cued;
  cq_widget play =
      cued ? cq_button("Stop", CQ_ICON_STOP, "Silence it until your next note.")
           : cq_button("Play", CQ_ICON_PLAY, "Have it play a new phrase from the next beat.");
  play.id = cued;
  play =
      cq_unless(play, !cq_connection_is_on(plugin, CQ_PORT_GENERATE), "Switch Generate on first.");
  play =
      cq_unless(play, !cued && !has_material(plugin), "Play something first, or choose a style.");
  if (cq_add(gui, cq_cut_right(&tools, 76), play).clicked) {
    cq_connection_command(plugin, cued ? "interrupt" : "trigger", 0);
  }
  cq_cut_right(&tools, CQ_GAP);
  for (int pitches = 0; pitches < 2; ++pitches) {
    const cq_port_info* info = &cq_ports[pitches ? CQ_PORT_NEW_PITCHES : CQ_PORT_NEW_RHYTHM];
    const cq_widget revise = cq_unless(cq_button(info->name, CQ_ICON_NONE, info->comment),
                                       !plugin->view.offer.count, "There is no phrase yet.");
    if (cq_add_right(gui, &tools, 4, revise).clicked) {
      cq_connection_command(plugin, pitches ? "new-pitches" : "new-rhythm", 0);
    }
  }
}

void cq_lay_out_live(cq_gui* gui, cq_box box, cq_box tools, cq_live_page* self)
{
  const cq_view* view = &self->plugin->view;
  lay_out_tools(gui, self->plugin, tools);
  lay_out_legend(gui, cq_inset(cq_cut_bottom(&box, LEGEND_HEIGHT), CQ_MARGIN, 0), self);
  cq_cut_top(&box, 4);
  lay_out_roll(gui, cq_on_pixels(gui, box), self);
  if (self->plugin->connected && !view->heard_count && !view->fresh && !self->scene->drawing) {
    cq_add_advice(gui, self->scene->box,
                  has_material(self->plugin)
                      ? "Play a few bars and pause, or press Play to hear what it knows."
                      : "Play a few bars and pause, or place some notes under Sketch.");
  }
}
