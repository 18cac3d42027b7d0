#include "ui/pages/takes.h"

#include "consequent/base.h"
#include "ui/toolkit/scroller.h"

#include <stdlib.h>

enum {
  TAKE_HEIGHT = 56,
  QUESTION_WIDTH = 400,
  QUESTION_HEIGHT = 164,
};

struct cq_takes_page {
  cq_connection* plugin;
  cq_popups* popups;
  cq_scroller scroller;
};

cq_takes_page* cq_takes_page_new(cq_connection* plugin, cq_popups* popups)
{
  cq_takes_page* self = calloc(1, sizeof(*self));
  if (self) {
    self->plugin = plugin;
    self->popups = popups;
  }
  return self;
}

void cq_takes_page_free(cq_takes_page* self)
{
  free(self);
}

size_t cq_takes_page_skipped(const cq_takes_page* self)
{
  return (size_t)self->scroller.first;
}

static void confirm(const cq_widget* button)
{
  cq_takes_page* self = button->owner;
  cq_popups_close(self->popups);
  cq_connection_command(self->plugin, button->command, button->argument);
}

typedef struct {
  cq_string title;
  cq_string text;
  const char* command;
} question;

static question question_about(int take, long long notes)
{
  if (take == CQ_SET_ASIDE_TAKES) {
    return (question){{"Forget what is set aside?"},
                      {"Undo cannot bring those takes back, nor take back any earlier edit."},
                      "forget-set-aside"};
  }
  const cq_string what =
      take ? cq_stringf("This take leaves the memory")
           : cq_stringf("The memory loses its %s", cq_count_string(notes, "note").text);
  return (question){take ? cq_stringf("Forget take %d?", take) : cq_stringf("Forget everything?"),
                    cq_stringf("%s. Undo brings %s back until the session is closed.", what.text,
                               take ? "it" : "them"),
                    take ? "delete-take" : "forget"};
}

static void lay_out_question(cq_widgets* list, const cq_widget* opener)
{
  cq_takes_page* self = opener->owner;
  const int take = opener->argument;
  const question asked =
      question_about(take, (long long)self->plugin->values[CQ_PORT_NOTES_LEARNT]);
  cq_widget forget =
      cq_on_click(cq_button("Forget", CQ_ICON_NONE, NULL), confirm, self, CQ_MAX(take, 0));
  forget.colour = CQ_INK_ALERT;
  forget.command = asked.command;
  const cq_box box = cq_popups_add_dialog(self->popups, list, QUESTION_WIDTH, QUESTION_HEIGHT,
                                          asked.title, forget);
  cq_add_paragraph(list, box, CQ_FONT_BODY, CQ_INK_FAINT, asked.text.text);
}

// The button stands for a take from 1, for all of them with 0, or for CQ_SET_ASIDE_TAKES.
static void ask(const cq_widget* button)
{
  cq_popups_open(((cq_takes_page*)button->owner)->popups, button, lay_out_question);
}

static void add_forget_button(cq_takes_page* self, cq_widgets* list, cq_box* row, int take,
                              const char* hint)
{
  cq_widget forget = cq_on_click(cq_button("Forget", CQ_ICON_NONE, hint), ask, self, take);
  forget.box = cq_inset(cq_cut_right(row, 72), 0, (row->height - CQ_BUTTON_HEIGHT) / 2);
  cq_add(list, forget);
  cq_cut_right(row, CQ_MARGIN);
}

static void lay_out_take(cq_takes_page* self, cq_widgets* list, cq_box box, int number,
                         const cq_shown_take* take)
{
  static const char* const origins[] = {
      [CQ_ORIGIN_PLAYED] = "Played", [CQ_ORIGIN_KEPT] = "Kept", [CQ_ORIGIN_REJECTED] = "Rejected"};
  add_forget_button(self, list, &box, number, "Take this out of the memory.");

  cq_box words = cq_inset(cq_cut_left(&box, 280), 0, 5);
  cq_add_text(list, cq_cut_top(&words, 20), CQ_FONT_STRONG, CQ_INK_TEXT,
              cq_stringf("Take %d", number).text);
  const cq_string place =
      take->song_bar ? cq_stringf(" at bar %lld", (long long)take->song_bar) : cq_stringf("%s", "");
  cq_add_text(list, words, CQ_FONT_SMALL, CQ_INK_FAINT,
              cq_stringf("%s%s · %s · %s", origins[take->origin], place.text,
                         cq_count_string(take->bars, "bar").text,
                         cq_count_string((long long)take->notes, "note").text)
                  .text);
  cq_widget glimpse = cq_card(box, take->glimpse, take->count);
  const uint32_t colours[] = {[CQ_ORIGIN_PLAYED] = cq_voice_colour(0),
                              [CQ_ORIGIN_KEPT] = CQ_INK_OWN,
                              [CQ_ORIGIN_REJECTED] = CQ_INK_DISABLED};
  glimpse.colour = colours[take->origin];
  cq_add(list, glimpse);
}

static cq_string amount_string(size_t notes, const char* source)
{
  return notes ? cq_stringf("%s of %s", cq_count_string((long long)notes, "note").text, source)
               : cq_stringf("%s", "");
}

// A row above the list, if presets or Make style have replaced any takes.
static void lay_out_set_aside(cq_takes_page* self, cq_widgets* list, cq_box* page,
                              const cq_view* view)
{
  const cq_string memory = amount_string(view->set_aside[CQ_SLOT_MEMORY], "the memory");
  const cq_string style = amount_string(view->set_aside[CQ_SLOT_OWN_STYLE], "your style");
  if (!*memory.text && !*style.text) {
    return;
  }
  cq_box box = cq_inset(cq_cut_top(page, TAKE_HEIGHT), 0, 4);
  add_forget_button(self, list, &box, CQ_SET_ASIDE_TAKES, "Give up the takes that are set aside.");
  box = cq_inset(box, 0, 5);
  cq_add_text(list, cq_cut_top(&box, 20), CQ_FONT_STRONG, CQ_INK_OWN,
              cq_stringf("Set aside: %s%s%s", memory.text, *memory.text && *style.text ? ", " : "",
                         style.text)
                  .text);
  cq_add_text(
      list, box, CQ_FONT_SMALL, CQ_INK_FAINT,
      "Replaced by presets or Make style, and saved with the session. Undo brings them back.");
}

void cq_takes_page_lay_out(cq_takes_page* self, cq_widgets* list, cq_box box, cq_box tools)
{
  const cq_view* view = &self->plugin->view;
  cq_widget forget =
      cq_on_click(cq_button("Forget all", CQ_ICON_NONE, "Empty the memory. Your own style stays."),
                  ask, self, 0);
  forget.colour = CQ_INK_ALERT;
  cq_add_right(list, &tools, CQ_GAP, cq_unless(forget, !view->take_count, "The memory is empty."));
  cq_add_right(
      list, &tools, CQ_GAP,
      cq_unless(
          cq_commanding(
              cq_button(
                  "Undo", CQ_ICON_UNDO,
                  "Bring back what was last forgotten, or replaced by a preset or by Make style."),
              self->plugin, "undo", 0),
          !view->can_undo, "There is nothing to undo."));
  if (!view->take_count) {
    cq_add_advice(list, box, "What you play with Learn on is listed here, take by take.");
  }
  box = cq_inset(box, CQ_MARGIN, 12);
  lay_out_set_aside(self, list, &box, view);
  const int fitting = CQ_MIN((int)(box.height / TAKE_HEIGHT), CQ_MOST_SHOWN_TAKES);
  cq_scroller_lay_out(&self->scroller, list, box, (int)view->take_count, fitting);
  // The view may lag a moment behind the scrollbar.
  for (size_t i = 0; i < CQ_MIN(cq_view_shown_takes(view), (size_t)fitting); ++i) {
    lay_out_take(self, list, cq_inset(cq_cut_top(&box, TAKE_HEIGHT), 0, 4),
                 (int)(view->take_count - view->skipped_takes - i), &view->takes[i]);
  }
}
