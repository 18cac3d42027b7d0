#include "ui/pages/folder_chooser.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
  WIDTH = 520,
  HEIGHT = 440,
};

void cq_folder_chooser_clear(cq_folder_chooser* self)
{
  while (self->count) {
    free(self->entries[--self->count]);
  }
  free(self->entries);
  *self = (cq_folder_chooser){0};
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

// Goes to a folder, or to the nearest above it that exists.
static void enter(cq_folder_chooser* self, cq_file_path folder)
{
  while (!is_folder(folder.text) && strcmp(folder.text, "/") != 0) {
    folder = parent_of(folder);
  }
  cq_folder_chooser_clear(self);
  self->folder = folder;
  const int found = scandir(folder.text, &self->entries, may_be_folder, compare_names);
  for (int i = 0; i < found; ++i) {
    if (is_folder(cq_path_in(folder.text, self->entries[i]->d_name).text)) {
      self->entries[self->count++] = self->entries[i];
    } else {
      free(self->entries[i]);
    }
  }
}

static void lay_out(cq_gui* gui, void* owner, const cq_widget* opener)
{
  cq_folder_chooser* self = owner;
  cq_box box = opener->box;
  if (cq_add_dialog(gui, &box, "Where should MIDI files go?",
                    cq_button("Here", CQ_ICON_NONE, NULL))) {
    const int fault = cq_choose_save_folder(self->folder.text);
    cq_notify(
        gui, fault,
        fault ? cq_stringf("Could not remember the folder: %s", strerrordesc_np(fault))
              : cq_stringf("Save MIDI now writes to %s", cq_path_string(self->folder.text).text));
  }
  cq_box row = cq_cut_top(&box, CQ_BUTTON_HEIGHT);
  const cq_widget up =
      cq_unless(cq_button("Up", CQ_ICON_UP, NULL), !self->folder.text[1], "This is the top.");
  if (cq_add_left(gui, &row, 4, up).clicked) {
    enter(self, parent_of(self->folder));
  }
  if (cq_add_left(gui, &row, 12, cq_button("Home", CQ_ICON_NONE, NULL)).clicked) {
    enter(self, cq_home_folder());
  }
  cq_add(gui, row, (cq_widget){.label = cq_path_string(self->folder.text), .font = CQ_FONT_STRONG});
  cq_cut_top(&box, CQ_GAP);
  const int fitting = (int)(box.height / CQ_BUTTON_HEIGHT);
  cq_add_scrolling(gui, box, self->count, fitting, &self->first_row);
  for (int i = self->first_row; i < CQ_MIN(self->count, self->first_row + fitting); ++i) {
    const char* name = self->entries[i]->d_name;
    const cq_widget item = {CQ_WIDGET_ITEM, .label = cq_drawable_string(name),
                            .icon = CQ_ICON_FOLDER, .colour = CQ_INK_TEXT};
    if (cq_add(gui, cq_cut_top(&box, CQ_BUTTON_HEIGHT), item).clicked) {
      enter(self, cq_path_in(self->folder.text, name));
    }
  }
  if (!self->count) {
    cq_add(gui, cq_inset(cq_cut_top(&box, CQ_BUTTON_HEIGHT), 12, 0),
           cq_text(CQ_FONT_BODY, CQ_INK_FAINT, "There are no folders in this one."));
  }
}

void cq_folder_chooser_open(cq_folder_chooser* self, cq_gui* gui)
{
  enter(self, cq_save_folder());
  cq_open_popup(gui, lay_out, self, (cq_widget){.box = {0, 0, WIDTH, HEIGHT}});
}
