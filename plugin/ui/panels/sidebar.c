#include "ui/panels/sidebar.h"

#include "consequent/base.h"
#include "ui/panels/port_use.h"

enum {
  LAMP_HEIGHT = 44,
  SHORT_CAPTION_WIDTH = 66,
  CAPTION_HEIGHT = 20,
  SLIDER_HEIGHT = 20,
};

static void lay_out_lamp(cq_widgets* list, cq_port_widgets* ports, cq_box* box, cq_port port,
                         uint32_t colour)
{
  cq_widget lamp = cq_port_control(ports, port, cq_cut_top(box, LAMP_HEIGHT));
  lamp.kind = CQ_WIDGET_LAMP;
  lamp.label = cq_stringf("%s", cq_ports[port].name);
  lamp.font = CQ_FONT_TITLE;
  lamp.colour = colour;
  cq_add(list, lamp);
  cq_cut_top(box, CQ_GAP);
}

static void lay_out_caption(cq_widgets* list, cq_port_widgets* ports, cq_box box, cq_port port,
                            bool with_value)
{
  cq_widget name = cq_port_name_widget(ports, port, box);
  name.colour = CQ_INK_FAINT;
  cq_add_left(list, &box, 0, name);
  if (with_value) {
    cq_add(list, cq_port_value_widget(ports, port, box));
  }
}

static void lay_out_modes(cq_widgets* list, cq_port_widgets* ports, cq_box* box)
{
  const cq_port_info* info = &cq_ports[CQ_PORT_MODE];
  for (size_t first = 0; first < info->point_count; first += 2) {
    const cq_box row = cq_cut_top(box, CQ_BUTTON_HEIGHT);
    const size_t count = CQ_MIN(info->point_count - first, 2);
    for (size_t i = 0; i < count; ++i) {
      cq_widget button = cq_port_choice(ports, CQ_PORT_MODE, info->points[first + i]);
      button.box = cq_column(row, i, count, 4);
      cq_add(list, button);
    }
    cq_cut_top(box, 4);
  }
}

// A menu stands beside its name, if that is short. Returns whether there was room.
static bool lay_out_control(cq_widgets* list, cq_port_widgets* ports, cq_port port, cq_box* box)
{
  const bool menu = cq_ports[port].kind == CQ_KIND_CHOICE;
  const bool beside =
      menu && cq_text_width(list->ruler, CQ_FONT_BODY, cq_ports[port].name) < SHORT_CAPTION_WIDTH;
  const double caption = beside ? 0 : CAPTION_HEIGHT + 2 * menu;
  const double height = menu ? CQ_BUTTON_HEIGHT : SLIDER_HEIGHT;
  if (box->height < CQ_GAP + caption + height) {
    return false;
  }
  cq_cut_top(box, menu ? CQ_GAP : 6);
  cq_box row = cq_cut_top(box, caption + height);
  lay_out_caption(list, ports,
                  beside ? cq_cut_left(&row, SHORT_CAPTION_WIDTH) : cq_cut_top(&row, caption), port,
                  !menu);
  cq_add(list, cq_port_control(ports, port, row));
  return true;
}

void cq_lay_out_sidebar(cq_widgets* list, cq_port_widgets* ports, const cq_connection* plugin,
                        cq_box box)
{
  // As many as there is room for. Those that belong to some modes come only when they apply.
  static const struct {
    cq_port port;
    bool always;
  } controls[] = {
      {CQ_PORT_ACCOMPANIMENT, false}, {CQ_PORT_CHANGES, false},  {CQ_PORT_STYLE, true},
      {CQ_PORT_BLEND, true},          {CQ_PORT_BARS, false},     {CQ_PORT_SURPRISE, false},
      {CQ_PORT_DENSITY, true},        {CQ_PORT_FIDELITY, false}, {CQ_PORT_DEVELOPMENT, false},
      {CQ_PORT_TEXTURE, false},       {CQ_PORT_PAUSE, false},    {CQ_PORT_KEY, true},
      {CQ_PORT_SCALE, true}};
  lay_out_lamp(list, ports, &box, CQ_PORT_LEARN, cq_voice_colour(0));
  lay_out_lamp(list, ports, &box, CQ_PORT_GENERATE, CQ_INK_OWN);
  lay_out_caption(list, ports, cq_cut_top(&box, CAPTION_HEIGHT + 2), CQ_PORT_MODE, false);
  lay_out_modes(list, ports, &box);
  for (size_t i = 0; i < CQ_COUNT(controls); ++i) {
    const bool applies = controls[i].always || !cq_port_idle_reason(plugin, controls[i].port);
    if (applies && !lay_out_control(list, ports, controls[i].port, &box)) {
      break;
    }
  }
}
