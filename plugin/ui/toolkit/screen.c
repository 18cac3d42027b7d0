#include "ui/toolkit/screen.h"

#include <math.h>
#include <stdlib.h>

struct cq_screen {
  double scale;
  cq_widgets lists[2];
  cq_widgets* widgets; // One of the two. The other is the one before it
  cairo_surface_t* ruler;
  cairo_region_t* damage; // In the surface's own pixels
};

cq_screen* cq_screen_new(double scale)
{
  cq_screen* self = calloc(1, sizeof(*self));
  if (self) {
    self->widgets = &self->lists[0];
    self->damage = cairo_region_create();
    self->ruler = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cq_screen_set_scale(self, scale);
  }
  return self;
}

void cq_screen_set_scale(cq_screen* self, double scale)
{
  self->scale = scale;
  cairo_surface_set_device_scale(self->ruler, scale, scale);
}

void cq_screen_free(cq_screen* self)
{
  if (self) {
    cairo_region_destroy(self->damage);
    cairo_surface_destroy(self->ruler);
    free(self);
  }
}

static cairo_rectangle_int_t pixels_of(const cq_screen* self, cq_box box)
{
  const double rounding = 1e-6;
  box = cq_inset(box, rounding, rounding);
  const int x = (int)floor(box.x * self->scale);
  const int y = (int)floor(box.y * self->scale);
  return (cairo_rectangle_int_t){x, y, (int)ceil((box.x + box.width) * self->scale) - x,
                                 (int)ceil((box.y + box.height) * self->scale) - y};
}

// A glyph may reach a little out of its box.
static cq_box reach_of(const cq_widget* widget)
{
  return widget->kind == CQ_WIDGET_TEXT ? cq_inset(widget->box, -2, -2) : widget->box;
}

void cq_screen_damage(cq_screen* self, cq_box box)
{
  if (box.width > 0) {
    const cairo_rectangle_int_t pixels = pixels_of(self, box);
    cairo_region_union_rectangle(self->damage, &pixels);
  }
}

bool cq_screen_is_damaged(const cq_screen* self)
{
  return !cairo_region_is_empty(self->damage);
}

// Damages each widget of one list that has no like in the other. Most keep their order.
static void damage_strays(cq_screen* self, const cq_widgets* list, const cq_widgets* other)
{
  for (size_t i = 0, next = 0; i < list->count; ++i) {
    size_t j = next;
    while (j < other->count && !cq_widgets_look_alike(&list->items[i], &other->items[j])) {
      ++j;
    }
    if (j < other->count) {
      next = j + 1;
    } else {
      cq_screen_damage(self, reach_of(&list->items[i]));
    }
  }
}

static cq_widgets* other_list(cq_screen* self)
{
  return &self->lists[self->widgets == &self->lists[0]];
}

cq_widgets* cq_screen_begin_layout(cq_screen* self, cq_box box)
{
  cq_widgets* list = self->widgets = other_list(self);
  list->count = 0;
  list->box = box;
  list->pixel = 1 / self->scale;
  list->ruler = cairo_create(self->ruler);
  return list;
}

void cq_screen_end_layout(cq_screen* self)
{
  cairo_destroy(self->widgets->ruler);
  damage_strays(self, self->widgets, other_list(self));
  damage_strays(self, other_list(self), self->widgets);
}

const cq_widgets* cq_screen_widgets(const cq_screen* self)
{
  return self->widgets;
}

// Most frames change only the roll, which hides all that lies behind it.
static const cq_widget* first_to_draw(const cq_screen* self)
{
  const cq_widgets* list = self->widgets;
  cairo_rectangle_int_t all;
  cairo_region_get_extents(self->damage, &all);
  for (const cq_widget* widget = list->items; widget < list->items + list->count; ++widget) {
    const cairo_rectangle_int_t roll = pixels_of(self, widget->box);
    if (widget->kind == CQ_WIDGET_CANVAS && all.x >= roll.x && all.y >= roll.y &&
        all.x + all.width <= roll.x + roll.width && all.y + all.height <= roll.y + roll.height) {
      return widget;
    }
  }
  return list->items;
}

void cq_screen_draw(cq_screen* self, cairo_t* cairo)
{
  for (int i = 0; i < cairo_region_num_rectangles(self->damage); ++i) {
    cairo_rectangle_int_t part;
    cairo_region_get_rectangle(self->damage, i, &part);
    cairo_rectangle(cairo, part.x / self->scale, part.y / self->scale, part.width / self->scale,
                    part.height / self->scale);
  }
  cairo_clip(cairo);
  const cq_widgets* list = self->widgets;
  for (const cq_widget* widget = first_to_draw(self); widget < list->items + list->count;
       ++widget) {
    const cairo_rectangle_int_t pixels = pixels_of(self, reach_of(widget));
    if (cairo_region_contains_rectangle(self->damage, &pixels) != CAIRO_REGION_OVERLAP_OUT) {
      cq_widget_draw(cairo, widget);
    }
  }
  cairo_region_intersect_rectangle(self->damage, &(cairo_rectangle_int_t){0});
}
