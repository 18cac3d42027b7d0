#include "ui/pages/live.h"

#include "ui/pages/chord_lane.h"

#include <stdlib.h>
#include <string.h>

// While a line is drawn the phrase is fitted to it this often.
static const double gesture_step_seconds = 0.15;

// By then a view shows the gesture that we sent.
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
  cq_live_roll live;
  cq_chord_menu menu;
  bool pen_down;                // The last press was where a line may begin
  uint8_t stroke[STROKE_STEPS]; // The pitches of the line being drawn, or 0
  int last_step;
  double gesture_seconds; // When we last sent one, which the plugin's view may yet lack
  bool gesture_unsent;
};

cq_live_page* cq_live_page_new(cq_connection* plugin)
{
  cq_live_page* self = calloc(1, sizeof(*self));
  if (self) {
    self->plugin = self->menu.plugin = plugin;
    self->live.song_origin = CQ_NOWHERE;
    self->gesture_seconds = -INFINITY;
  }
  return self;
}

void cq_live_page_free(cq_live_page* self)
{
  if (self) {
    cairo_surface_destroy(self->live.strip);
    free(self);
  }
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
  return cq_live_roll_advance(&self->live, self->plugin);
}

static bool may_begin_line(const cq_live_roll* live, double x)
{
  return x - live->box.x >= cq_roll_x(&live->roll, live->gesture_start) - PEN_LEEWAY;
}

bool cq_live_page_offers_pen(const cq_live_page* self, cq_pointer pointer)
{
  return pointer.down ? self->pen_down : may_begin_line(&self->live, pointer.x);
}

// A stroke that runs past the phrase makes it whole bars longer. One that stops in its last bar
// holds its pitch from there, so that it is followed to the last note.
static void sample_stroke(cq_live_page* self)
{
  cq_live_roll* live = &self->live;
  const cq_ticks bar = cq_metre_bar(self->plugin->view.grid.metre);
  int last = STROKE_STEPS - 1;
  while (!self->stroke[last]) {
    --last;
  }
  const cq_ticks phrase = live->gesture_end - live->gesture_start;
  const cq_ticks beyond = last * (cq_ticks)STROKE_STEP - CQ_QUARTER / 2 - phrase;
  const cq_ticks longer = CQ_MIN(phrase + cq_ceil_to(beyond, bar), LONGEST_LINE_BARS * bar);
  live->gesture.quarters =
      longer > phrase ? (uint8_t)CQ_MIN(longer / CQ_QUARTER, STROKE_STEPS / 4) : 0;
  const cq_ticks length = cq_live_roll_gesture_length(live);
  const bool holds = last * (cq_ticks)STROKE_STEP >= length - bar;
  for (int i = 0; i < CQ_GESTURE_POINTS; ++i) {
    const cq_ticks step = length * (2 * i + 1) / (2 * CQ_GESTURE_POINTS) / STROKE_STEP;
    live->gesture.pitches[i] = step <= last ? self->stroke[step] : holds ? self->stroke[last] : 0;
  }
}

// Draws on to a point, or begins a new line there.
static void stroke_to(cq_live_page* self, double x, double y)
{
  cq_live_roll* live = &self->live;
  const cq_ticks since = cq_roll_ticks_at(&live->roll, x - live->box.x) - live->gesture_start;
  const int step = (int)CQ_CLAMP(since / STROKE_STEP, 0, STROKE_STEPS - 1);
  const int pitch = CQ_MAX(cq_roll_pitch_at(&live->roll, y - live->box.y), 1);
  if (!live->drawing) {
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
  live->drawing = true;
  self->gesture_unsent = true;
  sample_stroke(self);
}

// A phrase with most of its notes to come follows the line by itself, and so does the next of a
// series. Otherwise, or if the line is too long for a phrase that has begun, one is played to show
// the effect.
static void end_gesture(cq_gui* gui, cq_live_page* self)
{
  cq_connection* plugin = self->plugin;
  cq_live_roll* live = &self->live;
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
    cq_notify(gui, true, cq_stringf("Switch Generate on to hear it follow the line."));
  } else if (!follows && !lengthens && view->fresh &&
             live->gesture_start == view->offer.start - live->shift) {
    cq_connection_command(plugin, "again", CQ_PRESENT_ANSWER);
  } else if (!follows) {
    cq_connection_command(plugin, "trigger", bars);
  }
}

static void draw(void* owner, cairo_t* cairo)
{
  cq_live_page* self = owner;
  cq_draw_chord_lane(cairo, &self->live, &self->plugin->view);
  cq_live_roll_draw(&self->live, &self->plugin->view, cairo);
}

static void lay_out_roll(cq_gui* gui, cq_box box, cq_live_page* self)
{
  cq_live_roll* live = &self->live;
  const double pixel = cq_gui_pixel(gui);
  live->box = box;
  live->lane = cq_cut_top(&live->box, round(CQ_CHORD_LANE_HEIGHT / pixel) * pixel);
  live->roll.pixel = pixel;
  live->roll.width = live->box.width;
  live->roll.height = live->box.height;
  const cq_use use = cq_add(gui, box, (cq_widget){CQ_WIDGET_CANVAS, .draw = draw, .owner = self});
  const cq_pointer pointer = cq_gui_pointer(gui);
  self->pen_down = use.pressed ? may_begin_line(live, pointer.x) : self->pen_down;
  if (use.held && self->pen_down && pointer.dragged) {
    if (!live->drawing) {
      stroke_to(self, pointer.press_x, pointer.press_y);
    }
    stroke_to(self, pointer.x, pointer.y);
  } else if (live->drawing && !pointer.down) {
    end_gesture(gui, self);
  }
  cq_lay_out_chord_lane(gui, live, &self->menu);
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
  if (!memcmp(&self->live.gesture, &(cq_gesture){0}, sizeof(cq_gesture))) {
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
    self->live.gesture = (cq_gesture){0};
    send_gesture(self);
    cq_live_roll_review(&self->live, self->plugin);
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
  if (self->plugin->connected && !view->heard_count && !view->fresh && !self->live.drawing) {
    cq_add_advice(gui, self->live.box,
                  has_material(self->plugin)
                      ? "Play a few bars and pause, or press Play to hear what it knows."
                      : "Play a few bars and pause, or place some notes under Sketch.");
  }
}
