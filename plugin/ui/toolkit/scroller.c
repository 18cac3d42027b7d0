#include "ui/toolkit/scroller.h"

#include "consequent/base.h"

#include <math.h>

enum {
  SCROLLBAR_WIDTH = 14
};

static void drag(const cq_widget* bar, cq_pointer pointer)
{
  cq_scroller* self = bar->owner;
  const double along = (pointer.y - bar->box.y) / bar->box.height - bar->share / 2;
  self->first = (int)lround(CQ_CLAMP(along / (1 - bar->share), 0, 1) * self->most_first);
}

static void turn(const cq_widget* widget, int clicks)
{
  cq_scroller* self = widget->owner;
  self->first = CQ_CLAMP(self->first - clicks, 0, self->most_first);
}

void cq_scroller_lay_out(cq_scroller* self, cq_widgets* list, cq_box box, int rows, int fitting)
{
  self->most_first = CQ_MAX(rows - fitting, 0);
  self->first = CQ_CLAMP(self->first, 0, self->most_first);
  if (self->most_first) {
    cq_add(list, (cq_widget){.box = box, .handlers.wheel = turn, .owner = self});
    cq_add(list, (cq_widget){.kind = CQ_WIDGET_SCROLLBAR,
                             .box = {box.x + box.width + 1, box.y, SCROLLBAR_WIDTH, box.height},
                             .amount = (double)self->first / self->most_first,
                             .share = (double)fitting / rows,
                             .handlers = {.drag = drag, .wheel = turn},
                             .owner = self});
  }
}
