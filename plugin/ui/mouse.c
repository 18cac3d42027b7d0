// What the mouse does to each kind of widget.

#include "ui/parts.h"

#include "consequent/base.h"

#include <string.h>

static const double double_click_seconds = 0.4;

// In pixels. A click shakes less, and a file is dragged only past the second.
static const double shake = 3;
static const double pull = 8;

static void notify_of_fault(cq_window* window, int fault)
{
  // In English like the rest, and so certain to be UTF-8.
  cq_window_notify(window, true,
                   cq_say("Could not write the MIDI file: %s", strerrordesc_np(fault)));
}

static void save(cq_window* window)
{
  cq_clip clip;
  const int fault = cq_clip_save(&clip, cq_shelf_phrase(window, 0));
  if (fault) {
    notify_of_fault(window, fault);
  } else {
    cq_window_notify(window, false, cq_say("Saved as ~/" CQ_SAVED_CLIPS "/%s", clip.name.text));
  }
}

static void pick(cq_window* window, int card)
{
  const cq_shown_phrase* phrase = cq_shelf_phrase(window, card);
  if (window->shelf) {
    window->picked = phrase->id;
    cq_line_command(&window->line, cq_say("again %d", card).text);
  } else if (phrase == &window->line.view.offer) {
    cq_line_command(&window->line, cq_say("again %d", CQ_PRESENT_ANSWER).text);
  } else {
    cq_line_command(&window->line, cq_say("choose %d", card).text);
  }
}

static void command(cq_window* window, const cq_widget* widget)
{
  const cq_words text = widget->argument ? cq_say("%s %d", widget->command, widget->argument)
                                         : cq_say("%s", widget->command);
  if (window->page == CQ_PAGE_SKETCH) {
    cq_line_send_sketch(&window->line, &window->pad.sketch);
    window->page = CQ_PAGE_LIVE;
  }
  cq_line_command(&window->line, text.text);
}

static void send_gesture(cq_window* window)
{
  cq_line_send_gesture(&window->line, &window->live.gesture);
  cq_live_roll_review(&window->live, &window->line);
  window->gesture_unsent = false;
  window->gesture_seconds = window->seconds;
}

// A phrase with most of its notes to come follows the line by itself, and so does the next of a
// series. Otherwise one is played to show the effect.
static void end_gesture(cq_window* window)
{
  cq_live_roll* live = &window->live;
  const cq_view* view = &window->line.view;
  const bool follows = view->cued && (2 * live->sounded < view->offer.count ||
                                      cq_window_is_on(window, CQ_PORT_HOLD) ||
                                      window->line.values[CQ_PORT_MODE] != CQ_MODE_ANSWER);
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  const long long bars = (live->gesture_end - live->gesture_start + bar / 2) / bar;
  live->drawing = false;
  send_gesture(window);
  if (!cq_window_is_on(window, CQ_PORT_GENERATE)) {
    cq_window_notify(window, true, cq_say("Switch Generate on to hear it follow the line."));
  } else if (!follows && view->fresh && live->gesture_start == view->offer.start - live->shift) {
    cq_line_command(&window->line, cq_say("again %d", CQ_PRESENT_ANSWER).text);
  } else if (!follows) {
    cq_line_command(&window->line, cq_say("trigger %lld", bars).text);
  }
}

static void click(cq_window* window, const cq_widget* widget)
{
  const cq_port port = (cq_port)widget->argument;
  window->popup = (cq_widget){0};
  switch (widget->deed) {
  case CQ_DO_SET:
    cq_line_set(&window->line, port, (float)widget->amount);
    break;
  case CQ_DO_FLIP:
    cq_line_set(&window->line, port, cq_window_is_on(window, port) ? 0 : 1);
    break;
  case CQ_DO_PRESS:
    cq_line_press(&window->line, port, window->seconds);
    break;
  case CQ_DO_OPEN_MENU:
  case CQ_DO_ASK:
    window->popup = *widget;
    break;
  case CQ_DO_COMMAND:
    command(window, widget);
    break;
  case CQ_DO_SHOW_PAGE:
    window->page = (cq_page)widget->argument;
    window->notice.text[0] = '\0';
    window->first_row = 0;
    break;
  case CQ_DO_SHOW_GROUP:
    window->group = port;
    window->first_row = 0;
    break;
  case CQ_DO_SHOW_SHELF:
    window->shelf = widget->argument;
    break;
  case CQ_DO_PICK:
    pick(window, widget->argument);
    break;
  case CQ_DO_SAVE:
    save(window);
    break;
  case CQ_DO_CLEAR_GESTURE:
    window->live.gesture = (cq_gesture){{0}};
    send_gesture(window);
    break;
  case CQ_DO_CLEAR_SKETCH:
    window->pad.sketch.count = 0;
    cq_line_send_sketch(&window->line, &window->pad.sketch);
    break;
  case CQ_DO_CHOOSE_LENGTH:
    window->pad.steps = widget->argument;
    break;
  case CQ_DO_CHOOSE_NETWORK:
    window->wants_network = widget->argument;
    if (!widget->argument) {
      cq_line_choose_shipped_network(&window->line);
    }
    break;
  default:
    break;
  }
}

static void stroke(cq_window* window, double x, double y)
{
  cq_live_roll_stroke(&window->live, x, y);
  cq_window_damage(window, window->live.box);
  window->gesture_unsent = true;
}

static void drag_file(cq_window* window)
{
  const cq_shown_phrase* phrase = cq_shelf_phrase(window, window->mouse.held.argument);
  const int fault = phrase ? cq_clip_lodge(&window->dragged, phrase) : 0;
  window->mouse.held = (cq_widget){0};
  if (fault) {
    window->dragged.path[0] = '\0';
    notify_of_fault(window, fault);
  }
}

static void drag(cq_window* window)
{
  cq_mouse* mouse = &window->mouse;
  const cq_widget* held = &mouse->held;
  const double distance = hypot(mouse->x - mouse->press_x, mouse->y - mouse->press_y);
  mouse->dragged |= distance > (held->deed == CQ_DO_PICK ? pull : shake);
  if (held->deed == CQ_DO_SCROLL) {
    const double along = (mouse->y - held->box.y) / held->box.height - held->share / 2;
    window->first_row =
        (int)lround(CQ_CLAMP(along / (1 - held->share), 0, 1) * window->last_top_row);
  } else if (!mouse->dragged) {
    return;
  } else if (held->deed == CQ_DO_SLIDE) {
    // From where it stood, so that taking hold of it changes nothing.
    const double travel = held->amount + (mouse->x - mouse->press_x) / held->box.width;
    cq_line_set(&window->line, (cq_port)held->argument,
                cq_face_value(&cq_faces[held->argument], travel));
  } else if (held->deed == CQ_DO_DRAW_GESTURE) {
    if (!window->live.drawing) {
      stroke(window, mouse->press_x, mouse->press_y);
    }
    stroke(window, mouse->x, mouse->y);
  } else if (held->deed == CQ_DO_PLACE_NOTE) {
    cq_sketchpad_stretch(&window->pad, mouse->x);
  } else if (held->deed == CQ_DO_PICK) {
    drag_file(window);
  }
}

static bool resets(const cq_mouse* mouse, double seconds)
{
  const cq_deed deed = mouse->held.deed;
  return (deed == CQ_DO_NAME || deed == CQ_DO_SLIDE || deed == CQ_DO_OPEN_MENU) &&
         !mouse->dragged && fabs(seconds - mouse->press_seconds) < double_click_seconds &&
         hypot(mouse->x - mouse->press_x, mouse->y - mouse->press_y) <= shake;
}

static void press(cq_window* window, const cq_widget* under, double seconds)
{
  cq_mouse* mouse = &window->mouse;
  if (resets(mouse, seconds)) {
    cq_line_set(&window->line, (cq_port)mouse->held.argument,
                cq_faces[mouse->held.argument].default_value);
    window->popup = (cq_widget){0};
    under = NULL;
  }
  *mouse = (cq_mouse){.x = mouse->x,
                      .y = mouse->y,
                      .down = true,
                      .held = under && !under->disabled ? *under : (cq_widget){0},
                      .press_x = mouse->x,
                      .press_y = mouse->y,
                      .press_seconds = seconds};
  const cq_deed deed = mouse->held.deed;
  if (deed == CQ_DO_SLIDE) {
    cq_line_touch(&window->line, (cq_port)mouse->held.argument, true);
  } else if (deed == CQ_DO_DRAW_GESTURE && !cq_live_roll_takes_gesture(&window->live, mouse->x)) {
    mouse->held = (cq_widget){0};
  } else if (deed == CQ_DO_PLACE_NOTE && !cq_sketchpad_click(&window->pad, mouse->x, mouse->y)) {
    mouse->held = (cq_widget){0};
    cq_line_send_sketch(&window->line, &window->pad.sketch);
  }
  drag(window);
}

static void release(cq_window* window, const cq_widget* under)
{
  cq_mouse* mouse = &window->mouse;
  const cq_widget held = mouse->held;
  mouse->down = false;
  window->dragged.path[0] = '\0';
  if (held.deed == CQ_DO_SLIDE) {
    cq_line_touch(&window->line, (cq_port)held.argument, false);
  } else if (window->live.drawing) {
    end_gesture(window);
  } else if (held.deed == CQ_DO_PLACE_NOTE) {
    cq_line_send_sketch(&window->line, &window->pad.sketch);
  } else if (held.deed && under && !under->disabled && cq_widgets_act_alike(under, &held)) {
    click(window, under);
  }
}

static void turn_wheel(cq_window* window, const cq_widget* under, int clicks)
{
  if (under && cq_widget_has_port(under) && cq_faces[under->argument].kind != CQ_FACE_BUTTON) {
    const cq_port port = (cq_port)under->argument;
    cq_line_set(&window->line, port,
                cq_face_step(&cq_faces[port], window->line.values[port], clicks));
  } else if (under && under->deed == CQ_DO_PLACE_NOTE) {
    window->pad.middle += 2 * clicks;
  } else if (!window->popup.deed && window->page >= CQ_PAGE_TAKES) {
    window->first_row = CQ_CLAMP(window->first_row - clicks, 0, window->last_top_row);
  }
}

void cq_window_mouse(cq_window* window, cq_mouse_event event, double x, double y, double seconds)
{
  cq_mouse* mouse = &window->mouse;
  if (event == CQ_MOUSE_LEAVE && mouse->down) {
    return;
  }
  // An earlier event may have changed what is under the pointer.
  if (event != CQ_MOUSE_MOVE) {
    cq_window_refresh(window);
  }
  const cq_widget* before = cq_widget_at(window->widgets, mouse->x, mouse->y);
  mouse->x = event == CQ_MOUSE_LEAVE ? -1 : x;
  mouse->y = y;
  const cq_widget* under = cq_widget_at(window->widgets, mouse->x, mouse->y);
  if (event == CQ_MOUSE_MOVE && mouse->down) {
    drag(window);
  } else if (event == CQ_MOUSE_PRESS && !mouse->down) {
    press(window, under, seconds);
  } else if (event == CQ_MOUSE_RELEASE && mouse->down) {
    release(window, under);
  } else if ((event == CQ_MOUSE_WHEEL_UP || event == CQ_MOUSE_WHEEL_DOWN) && !mouse->down) {
    turn_wheel(window, under, event == CQ_MOUSE_WHEEL_UP ? 1 : -1);
  }
  // What has just been used needs no explaining.
  if (event != CQ_MOUSE_MOVE || under != before) {
    mouse->still_seconds = event == CQ_MOUSE_MOVE ? window->seconds : INFINITY;
  }
  window->changed |=
      event != CQ_MOUSE_MOVE || under != before || mouse->down || window->page == CQ_PAGE_SKETCH;
}

const char* cq_window_dragged_file(const cq_window* window)
{
  return window->dragged.path[0] ? window->dragged.path : NULL;
}

bool cq_window_offers_pen(const cq_window* window)
{
  const cq_mouse* mouse = &window->mouse;
  const cq_widget* under =
      mouse->down ? &mouse->held : cq_widget_at(window->widgets, mouse->x, mouse->y);
  return under && under->deed == CQ_DO_DRAW_GESTURE &&
         (mouse->down || cq_live_roll_takes_gesture(&window->live, mouse->x));
}
