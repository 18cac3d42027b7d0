#include "ui/pages/folder_chooser.h"

#include "consequent/base.h"
#include "ui/toolkit/scroller.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
  WIDTH = 520,
  HEIGHT = 440,
  LONGEST_PATH = 72, // In bytes, of one that is shown
};

struct cq_folder_chooser {
  cq_popups* popups;
  void (*chosen)(void* owner, const char* folder);
  void* owner;
  cq_file_path folder;
  struct dirent** entries; // The folders in it
  int count;
  cq_scroller scroller;
};

cq_folder_chooser* cq_folder_chooser_new(cq_popups* popups,
                                         void (*chosen)(void* owner, const char* folder),
                                         void* owner)
{
  cq_folder_chooser* self = calloc(1, sizeof(*self));
  if (self) {
    *self = (cq_folder_chooser){.popups = popups, .chosen = chosen, .owner = owner};
  }
  return self;
}

static void forget_entries(cq_folder_chooser* self)
{
  while (self->count) {
    free(self->entries[--self->count]);
  }
  free(self->entries);
  self->entries = NULL;
}

void cq_folder_chooser_free(cq_folder_chooser* self)
{
  if (self) {
    forget_entries(self);
    free(self);
  }
}

cq_string cq_path_string(const char* path)
{
  const cq_file_path home = cq_home_folder();
  const size_t length = strlen(home.text);
  const bool at_home =
      length > 1 && !strncmp(path, home.text, length) && (!path[length] || path[length] == '/');
  const char* start = at_home ? "~" : "";
  path += at_home ? length : 0;
  while (strlen(path) > LONGEST_PATH && strchr(path + 1, '/')) {
    path = strchr(path + 1, '/');
    start = "…";
  }
  return cq_drawable_string(cq_stringf("%s%s", start, path).text);
}

static bool is_folder(const char* path)
{
  struct stat status;
  return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static cq_file_path parent_of(cq_file_path path)
{
  char* slash = strrchr(path.text, '/');
  if (!slash || slash == path.text) {
    return (cq_file_path){"/"};
  }
  *slash = '\0';
  return path;
}

static int may_be_folder(const struct dirent* entry)
{
  return entry->d_name[0] != '.' && entry->d_type != DT_REG;
}

static int compare_names(const struct dirent** a, const struct dirent** b)
{
  return strcasecmp((*a)->d_name, (*b)->d_name);
}

static void enter(cq_folder_chooser* self, cq_file_path folder)
{
  while (!is_folder(folder.text) && strcmp(folder.text, "/") != 0) {
    folder = parent_of(folder);
  }
  forget_entries(self);
  self->folder = folder;
  self->scroller.first = 0;
  const int found = scandir(folder.text, &self->entries, may_be_folder, compare_names);
  for (int i = 0; i < found; ++i) {
    if (is_folder(cq_path_in(folder.text, self->entries[i]->d_name).text)) {
      self->entries[self->count++] = self->entries[i];
    } else {
      free(self->entries[i]);
    }
  }
}

static void go_into(const cq_widget* item)
{
  cq_folder_chooser* self = item->owner;
  enter(self, cq_path_in(self->folder.text, self->entries[item->argument]->d_name));
}

static void go_up(const cq_widget* button)
{
  cq_folder_chooser* self = button->owner;
  enter(self, parent_of(self->folder));
}

static void go_home(const cq_widget* button)
{
  enter(button->owner, cq_home_folder());
}

static void confirm(const cq_widget* button)
{
  cq_folder_chooser* self = button->owner;
  cq_popups_close(self->popups);
  self->chosen(self->owner, self->folder.text);
}

static void lay_out(cq_widgets* list, const cq_widget* opener)
{
  cq_folder_chooser* self = opener->owner;
  cq_box box = cq_popups_add_dialog(
      self->popups, list, WIDTH, HEIGHT, (cq_string){"Where should MIDI files go?"},
      cq_on_click(cq_button("Here", CQ_ICON_NONE, NULL), confirm, self, 0));
  cq_box row = cq_cut_top(&box, CQ_BUTTON_HEIGHT);
  cq_add_left(list, &row, 4,
              cq_unless(cq_on_click(cq_button("Up", CQ_ICON_UP, NULL), go_up, self, 0),
                        !self->folder.text[1], "This is the top."));
  cq_add_left(list, &row, 12, cq_on_click(cq_button("Home", CQ_ICON_NONE, NULL), go_home, self, 0));
  cq_add_text(list, row, CQ_FONT_STRONG, CQ_INK_TEXT, cq_path_string(self->folder.text).text);
  cq_cut_top(&box, CQ_GAP);
  const int fitting = (int)(box.height / CQ_BUTTON_HEIGHT);
  cq_scroller_lay_out(&self->scroller, list, box, self->count, fitting);
  for (int i = self->scroller.first; i < CQ_MIN(self->count, self->scroller.first + fitting); ++i) {
    const cq_widget item = {.kind = CQ_WIDGET_ITEM,
                            .box = cq_cut_top(&box, CQ_BUTTON_HEIGHT),
                            .label = cq_drawable_string(self->entries[i]->d_name),
                            .icon = CQ_ICON_FOLDER,
                            .colour = CQ_INK_TEXT};
    cq_add(list, cq_on_click(item, go_into, self, i));
  }
  if (!self->count) {
    cq_add_text(list, cq_inset(cq_cut_top(&box, CQ_BUTTON_HEIGHT), 12, 0), CQ_FONT_BODY,
                CQ_INK_FAINT, "There are no folders in this one.");
  }
}

void cq_folder_chooser_open(cq_folder_chooser* self, cq_file_path folder)
{
  enter(self, folder);
  cq_popups_open(self->popups, &(cq_widget){.owner = self}, lay_out);
}
