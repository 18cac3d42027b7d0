// The Takes page: what the memory holds.

#include "ui/parts.h"

#include "consequent/base.h"

enum {
  TAKE_HEIGHT = 56
};

static void add_forget_button(cq_widgets* list, cq_box* row, int take, const char* hint)
{
  cq_widget forget = cq_button("Forget", CQ_ICON_NONE, CQ_DO_ASK, hint);
  forget.argument = take;
  forget.box = cq_inset(cq_cut_right(row, 72), 0, (row->height - CQ_BUTTON_HEIGHT) / 2);
  cq_add(list, forget);
  cq_cut_right(row, CQ_MARGIN);
}

static void lay_out_take(cq_widgets* list, cq_box box, int number, const cq_shown_take* take)
{
  static const char* const origins[] = {
      [CQ_ORIGIN_PLAYED] = "Played", [CQ_ORIGIN_KEPT] = "Kept", [CQ_ORIGIN_REJECTED] = "Rejected"};
  add_forget_button(list, &box, number, "Take this out of the memory.");

  cq_box words = cq_inset(cq_cut_left(&box, 280), 0, 5);
  cq_add_text(list, cq_cut_top(&words, 20), CQ_FONT_STRONG, CQ_INK_TEXT,
              cq_say("Take %d", number).text);
  const cq_words place =
      take->song_bar ? cq_say(" at bar %lld", (long long)take->song_bar) : cq_say("%s", "");
  cq_add_text(list, words, CQ_FONT_SMALL, CQ_INK_FAINT,
              cq_say("%s%s · %s · %s", origins[take->origin], place.text,
                     cq_say_count(take->bars, "bar").text,
                     cq_say_count((long long)take->notes, "note").text)
                  .text);
  cq_widget glimpse = cq_card(box, take->glimpse, take->count);
  const uint32_t colours[] = {[CQ_ORIGIN_PLAYED] = cq_voice_colour(0),
                              [CQ_ORIGIN_KEPT] = CQ_INK_OWN,
                              [CQ_ORIGIN_REJECTED] = CQ_INK_DISABLED};
  glimpse.colour = colours[take->origin];
  cq_add(list, glimpse);
}

static cq_words say_amount(size_t notes, const char* source)
{
  return notes ? cq_say("%s of %s", cq_say_count((long long)notes, "note").text, source)
               : cq_say("%s", "");
}

// A row above the list, if presets or Make style have replaced any takes.
static void lay_out_set_aside(cq_widgets* list, cq_box* page, const cq_view* view)
{
  const cq_words memory = say_amount(view->set_aside[CQ_SLOT_MEMORY], "the memory");
  const cq_words style = say_amount(view->set_aside[CQ_SLOT_OWN_STYLE], "your style");
  if (!*memory.text && !*style.text) {
    return;
  }
  cq_box box = cq_inset(cq_cut_top(page, TAKE_HEIGHT), 0, 4);
  add_forget_button(list, &box, CQ_SET_ASIDE_TAKES, "Give up the takes that are set aside.");
  box = cq_inset(box, 0, 5);
  cq_add_text(
      list, cq_cut_top(&box, 20), CQ_FONT_STRONG, CQ_INK_OWN,
      cq_say("Set aside: %s%s%s", memory.text, *memory.text && *style.text ? ", " : "", style.text)
          .text);
  cq_add_text(
      list, box, CQ_FONT_SMALL, CQ_INK_FAINT,
      "Replaced by presets or Make style, and saved with the session. Undo brings them back.");
}

void cq_lay_out_takes(cq_window* window, cq_box box, cq_box tools)
{
  cq_widgets* list = window->widgets;
  const cq_view* view = &window->line.view;
  cq_widget forget =
      cq_button("Forget all", CQ_ICON_NONE, CQ_DO_ASK, "Empty the memory. Your own style stays.");
  forget.colour = CQ_INK_ALERT;
  cq_add_right(list, &tools, CQ_GAP, cq_unless(forget, !view->take_count, "The memory is empty."));
  cq_add_right(
      list, &tools, CQ_GAP,
      cq_unless(
          cq_commanding(
              cq_button(
                  "Undo", CQ_ICON_UNDO, CQ_DO_COMMAND,
                  "Bring back what was last forgotten, or replaced by a preset or by Make style."),
              "undo", 0),
          !view->can_undo, "There is nothing to undo."));
  if (!view->take_count) {
    cq_add_advice(list, box, "What you play with Learn on is listed here, take by take.");
  }
  box = cq_inset(box, CQ_MARGIN, 12);
  lay_out_set_aside(list, &box, view);
  const int fitting = CQ_MIN((int)(box.height / TAKE_HEIGHT), CQ_MOST_SHOWN_TAKES);
  cq_lay_out_scrollbar(window, box, (int)view->take_count, fitting);
  // The view may lag a moment behind the scrollbar.
  for (size_t i = 0; i < CQ_MIN(cq_view_shown_takes(view), (size_t)fitting); ++i) {
    lay_out_take(list, cq_inset(cq_cut_top(&box, TAKE_HEIGHT), 0, 4),
                 (int)(view->take_count - view->skipped_takes - i), &view->takes[i]);
  }
}
