#include "ui/panels/panels.h"

#include "ui/spelling.h"

typedef struct {
  const char* title;
  const char* detail;
  cq_icon icon;
  uint32_t colour;
} state;

static const char* playing_title(const cq_connection* plugin)
{
  static const char* const titles[] = {[CQ_MODE_ANSWER] = "Answering",
                                       [CQ_MODE_CONTINUE] = "Continuing",
                                       [CQ_MODE_ACCOMPANY] = "Playing",
                                       [CQ_MODE_TRADE] = "Taking its turn"};
  const size_t mode = (size_t)plugin->values[CQ_PORT_MODE];
  if (cq_connection_is_on(plugin, CQ_PORT_HOLD)) {
    return "Holding";
  }
  return mode < CQ_COUNT(titles) ? titles[mode] : "Playing";
}

static state activity_of(const cq_connection* plugin)
{
  const char* learning =
      cq_connection_is_on(plugin, CQ_PORT_LEARN) ? "Learning what you play" : "Learn is off";
  const bool generates = cq_connection_is_on(plugin, CQ_PORT_GENERATE);
  if (!plugin->connected) {
    return (state){"Not running", "The host has yet to start it", CQ_ICON_RING, CQ_INK_FAINT};
  }
  switch (plugin->view.activity) {
  case CQ_ACTIVITY_BYPASSED:
    return (state){"Bypassed", "Your playing passes through", CQ_ICON_RING, CQ_INK_FAINT};
  case CQ_ACTIVITY_LISTENING:
    if (generates && plugin->values[CQ_PORT_MODE] == CQ_MODE_ACCOMPANY) {
      return (state){"Accompanying", learning, CQ_ICON_PLAY, CQ_INK_OWN};
    }
    return (state){"Listening", learning, CQ_ICON_DOT, cq_voice_colour(0)};
  case CQ_ACTIVITY_READY:
    return (state){"Answer ready", "Play on, and it waits", CQ_ICON_RING, CQ_INK_OWN};
  case CQ_ACTIVITY_PLAYING:
    return (state){playing_title(plugin),
                   plugin->view.offer.judged ? "This one is among the takes"
                                             : "Keep it, or try another",
                   CQ_ICON_PLAY, CQ_INK_OWN};
  case CQ_ACTIVITY_WAITING:
    break;
  }
  return (state){"Waiting", generates ? "For you to play" : "Generate is off", CQ_ICON_RING,
                 CQ_INK_FAINT};
}

static const char* advice_on(int status)
{
  static const char* const advice[] = {
      [CQ_NO_MEMORY] = "Playing goes unlearnt",   [CQ_DAMAGED] = "The memory was not loaded",
      [CQ_TOO_NEW] = "The memory was not loaded", [CQ_FULL] = "Forget takes to learn more",
      [CQ_NO_STYLE] = "It plays on without",      [CQ_NO_NETWORK] = "The shipped one plays"};
  return (size_t)status < CQ_COUNT(advice) ? advice[status] : "";
}

static void lay_out_activity(cq_gui* gui, const cq_connection* plugin, cq_box box)
{
  state now = activity_of(plugin);
  const float status = plugin->values[CQ_PORT_STATUS];
  const cq_string fault = cq_port_string(&cq_ports[CQ_PORT_STATUS], status);
  if (status != CQ_OK) {
    const bool idle = plugin->view.activity == CQ_ACTIVITY_WAITING;
    now = idle ? (state){fault.text, advice_on((int)status), CQ_ICON_WARNING, CQ_INK_ALERT}
               : (state){now.title, fault.text, now.icon, now.colour};
  }

  cq_box icon = cq_cut_left(&box, 16);
  cq_cut_left(&box, CQ_GAP);
  cq_add(gui, cq_cut_top(&icon, 22), (cq_widget){.icon = now.icon, .colour = now.colour});
  cq_add(gui, cq_cut_top(&box, 22), cq_text(CQ_FONT_TITLE, CQ_INK_TEXT, "%s", now.title));
  cq_add(gui, box,
         cq_text(CQ_FONT_SMALL, status != CQ_OK ? CQ_INK_ALERT : CQ_INK_FAINT, "%s", now.detail));
}

// A figure over its caption, at the right of the header. Returns the caption's box.
static cq_box lay_out_figure(cq_gui* gui, cq_box* header, double width, cq_string figure,
                             const char* caption, const char* hint)
{
  cq_box box = cq_cut_right(header, width);
  cq_add_panel(gui, cq_cut_left(&box, 1), CQ_INK_RAISED);
  cq_cut_left(&box, CQ_MARGIN);
  cq_add(gui, box, (cq_widget){.hint = hint});
  cq_add(gui, cq_cut_top(&box, 22), (cq_widget){.label = figure, .font = CQ_FONT_FIGURE});
  cq_add_left(gui, &box, CQ_GAP, cq_text(CQ_FONT_SMALL, CQ_INK_FAINT, "%s", caption));
  return box;
}

static cq_string key_name(cq_key key)
{
  static const char* const modes[] = {[CQ_DORIAN] = "Dorian",
                                      [CQ_PHRYGIAN] = "Phrygian",
                                      [CQ_LYDIAN] = "Lydian",
                                      [CQ_MIXOLYDIAN] = "Mixolydian",
                                      [CQ_LOCRIAN] = "Locrian"};
  const char* quality = key.minor ? "minor" : "major";
  return key.confidence > 0 ? cq_stringf("%s %s", cq_class_string(key.tonic, key).text,
                                         modes[key.mode] ? modes[key.mode] : quality)
                            : cq_stringf("–");
}

void cq_lay_out_header(cq_gui* gui, const cq_connection* plugin, cq_box box, double name_width)
{
  const cq_view* view = &plugin->view;
  box = cq_inset(box, 0, 14);
  cq_box name = cq_inset(cq_cut_left(&box, name_width), CQ_MARGIN, 0);
  cq_add(gui, cq_cut_left(&name, 38), (cq_widget){.icon = CQ_ICON_LOGO});
  cq_cut_left(&name, CQ_GAP);
  cq_add(gui, name, cq_text(CQ_FONT_TITLE, CQ_INK_TEXT, "Consequent"));

  lay_out_figure(gui, &box, 112,
                 cq_count_string((long long)plugin->values[CQ_PORT_NOTES_LEARNT], ""),
                 "Notes learnt", cq_ports[CQ_PORT_NOTES_LEARNT].comment);
  const cq_string clock = cq_stringf("%s clock, %d/%d", view->follows_player ? "Your" : "Host's",
                                     view->grid.metre.count, view->grid.metre.unit);
  lay_out_figure(
      gui, &box, 146, cq_stringf("%.0f bpm", view->grid.tempo), clock.text,
      "The tempo in quarter notes a minute, whose beat that is, and the metre. Choose the clock "
      "under Settings, Timing.");
  cq_box meter = lay_out_figure(gui, &box, 150, key_name(view->key), "Key",
                                "The key that it hears, and how sure of that it is.");
  if (view->key.confidence > 0) {
    cq_cut_right(&meter, CQ_MARGIN);
    cq_add_right(gui, &meter, 0,
                 cq_text(CQ_FONT_SMALL, CQ_INK_FAINT, "%3.0f%%", 100 * view->key.confidence));
    cq_add(gui, cq_cut_left(&meter, 48),
           (cq_widget){CQ_WIDGET_METER, .amount = view->key.confidence, .colour = CQ_INK_FAINT});
  }
  lay_out_activity(gui, plugin, cq_inset(box, CQ_MARGIN, 0));
}
