#include "ui/pages/pages.h"

enum {
  TAKE_HEIGHT = 56,
  QUESTION_WIDTH = 400,
  QUESTION_HEIGHT = 164,
};

// Asks before forgetting. The button's id is a take from 1, 0 for all, or CQ_SET_ASIDE_TAKES.
static void lay_out_question(cq_gui* gui, void* owner, const cq_widget* button)
{
  cq_connection* plugin = owner;
  const char* command = "forget-set-aside";
  cq_string title = {"Forget what is set aside?"};
  cq_string text = {"Undo cannot bring those takes back, nor take back any earlier edit."};
  if (button->id > 0) {
    command = "delete-take";
    title = cq_stringf("Forget take %d?", button->id);
    text =
        cq_stringf("This take leaves the memory. Undo brings it back until the session is closed.");
  } else if (!button->id) {
    command = "forget";
    title = cq_stringf("Forget everything?");
    text =
        cq_stringf("The memory loses its %s. Undo brings them back until the session is closed.",
                   cq_count_string((long long)plugin->values[CQ_PORT_NOTES_LEARNT], "note").text);
  }
  cq_box box = {0, 0, QUESTION_WIDTH, QUESTION_HEIGHT};
  if (cq_add_dialog(gui, &box, title.text,
                    (cq_widget){CQ_WIDGET_BUTTON, .label = {"Forget"}, .colour = CQ_INK_ALERT})) {
    cq_connection_command(plugin, command, CQ_MAX(button->id, 0));
  }
  cq_add_paragraph(gui, box, CQ_FONT_BODY, CQ_INK_FAINT, text.text);
}

// Takes a row off the page, with a button to forget what it stands for. Returns the rest of the
// row.
static cq_box add_row(cq_gui* gui, cq_connection* plugin, cq_box* page, int take, const char* hint)
{
  cq_box row = cq_inset(cq_cut_top(page, TAKE_HEIGHT), 0, 4);
  const cq_widget forget = {CQ_WIDGET_BUTTON, .id = take, .label = {"Forget"}, .hint = hint};
  if (cq_add(gui, cq_inset(cq_cut_right(&row, 72), 0, 10), forget).clicked) {
    cq_open_popup(gui, lay_out_question, plugin, forget);
  }
  cq_cut_right(&row, CQ_MARGIN);
  return row;
}

static void lay_out_take(cq_gui* gui, cq_box box, int number, const cq_shown_take* take)
{
  const struct {
    const char* name;
    uint32_t colour;
  } origins[] = {[CQ_ORIGIN_PLAYED] = {"Played", cq_voice_colour(0)},
                 [CQ_ORIGIN_KEPT] = {"Kept", CQ_INK_OWN},
                 [CQ_ORIGIN_REJECTED] = {"Rejected", CQ_INK_DISABLED}};
  cq_box words = cq_inset(cq_cut_left(&box, 280), 0, 5);
  cq_add(gui, cq_cut_top(&words, 20), cq_text(CQ_FONT_STRONG, CQ_INK_TEXT, "Take %d", number));
  cq_add(gui, words,
         cq_text(CQ_FONT_SMALL, CQ_INK_FAINT, "%s%s · %s · %s", origins[take->origin].name,
                 take->song_bar ? cq_stringf(" at bar %lld", (long long)take->song_bar).text : "",
                 cq_count_string(take->bars, "bar").text,
                 cq_count_string((long long)take->notes, "note").text));
  cq_widget glimpse = cq_card(take->glimpse, take->count);
  glimpse.colour = origins[take->origin].colour;
  cq_add(gui, box, glimpse);
}

static cq_string amount_string(size_t notes, const char* source)
{
  return notes ? cq_stringf("%s of %s", cq_count_string((long long)notes, "note").text, source)
               : (cq_string){""};
}

// A row above the list, if presets or Make style have replaced any takes.
static void lay_out_set_aside(cq_gui* gui, cq_connection* plugin, cq_box* page)
{
  const cq_string memory = amount_string(plugin->view.set_aside[CQ_SLOT_MEMORY], "the memory");
  const cq_string style = amount_string(plugin->view.set_aside[CQ_SLOT_OWN_STYLE], "your style");
  if (!*memory.text && !*style.text) {
    return;
  }
  cq_box box = cq_inset(
      add_row(gui, plugin, page, CQ_SET_ASIDE_TAKES, "Give up the takes that are set aside."), 0,
      5);
  cq_add(gui, cq_cut_top(&box, 20),
         cq_text(CQ_FONT_STRONG, CQ_INK_OWN, "Set aside: %s%s%s", memory.text,
                 *memory.text && *style.text ? ", " : "", style.text));
  cq_add(gui, box,
         cq_text(CQ_FONT_SMALL, CQ_INK_FAINT,
                 "Replaced by presets or Make style, and saved with the session. "
                 "Undo brings them back."));
}

void cq_lay_out_takes(cq_gui* gui, cq_connection* plugin, cq_box box, cq_box tools, int* skipped)
{
  const cq_view* view = &plugin->view;
  cq_widget all = cq_button("Forget all", CQ_ICON_NONE, "Empty the memory. Your own style stays.");
  all.colour = CQ_INK_ALERT;
  all = cq_unless(all, !view->take_count, "The memory is empty.");
  if (cq_add_right(gui, &tools, CQ_GAP, all).clicked) {
    cq_open_popup(gui, lay_out_question, plugin, all);
  }
  cq_widget undo =
      cq_button("Undo", CQ_ICON_UNDO,
                "Bring back what was last forgotten, or replaced by a preset or by Make style.");
  undo = cq_unless(undo, !view->can_undo, "There is nothing to undo.");
  if (cq_add_right(gui, &tools, CQ_GAP, undo).clicked) {
    cq_connection_command(plugin, "undo", 0);
  }
  if (!view->take_count) {
    cq_add_advice(gui, box, "What you play with Learn on is listed here, take by take.");
  }
  box = cq_inset(box, CQ_MARGIN, 12);
  lay_out_set_aside(gui, plugin, &box);
  const int fitting = CQ_MIN((int)(box.height / TAKE_HEIGHT), CQ_MOST_SHOWN_TAKES);
  cq_add_scrolling(gui, box, (int)view->take_count, fitting, skipped);
  // The view may lag a moment behind the scrollbar.
  for (size_t i = 0; i < CQ_MIN(cq_view_shown_takes(view), (size_t)fitting); ++i) {
    const int number = (int)(view->take_count - view->skipped_takes - i);
    lay_out_take(gui, add_row(gui, plugin, &box, number, "Take this out of the memory."), number,
                 &view->takes[i]);
  }
}
