#include "ui/panels/sidebar.h"

#include "consequent/base.h"

enum {
  LAMP_HEIGHT = 52,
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

void cq_lay_out_sidebar(cq_widgets* list, cq_port_widgets* ports, const cq_connection* plugin,
                        cq_box box)
{
  // As many as there is room for.
  static const cq_port main_ports[] = {CQ_PORT_STYLE,       CQ_PORT_BLEND,   CQ_PORT_BARS,
                                       CQ_PORT_SURPRISE,    CQ_PORT_DENSITY, CQ_PORT_FIDELITY,
                                       CQ_PORT_DEVELOPMENT, CQ_PORT_TEXTURE, CQ_PORT_PAUSE,
                                       CQ_PORT_KEY,         CQ_PORT_SCALE};
  lay_out_lamp(list, ports, &box, CQ_PORT_LEARN, cq_voice_colour(0));
  lay_out_lamp(list, ports, &box, CQ_PORT_GENERATE, CQ_INK_OWN);
  cq_cut_top(&box, 4);
  lay_out_caption(list, ports, cq_cut_top(&box, CAPTION_HEIGHT + 2), CQ_PORT_MODE, false);
  lay_out_modes(list, ports, &box);
  for (size_t i = 0; i < CQ_COUNT(main_ports); ++i) {
    // Accompany mode has no phrases whose length could matter.
    const bool accompanies = plugin->values[CQ_PORT_MODE] == CQ_MODE_ACCOMPANY;
    const cq_port port =
        accompanies && main_ports[i] == CQ_PORT_BARS ? CQ_PORT_ACCOMPANIMENT : main_ports[i];
    const bool menu = cq_ports[port].kind == CQ_KIND_CHOICE;
    const double height = menu ? CQ_BUTTON_HEIGHT : SLIDER_HEIGHT;
    if (box.height < CAPTION_HEIGHT + height + CQ_GAP) {
      break;
    }
    cq_cut_top(&box, 6);
    lay_out_caption(list, ports, cq_cut_top(&box, CAPTION_HEIGHT + 2 * menu), port, !menu);
    cq_add(list, cq_port_control(ports, port, cq_cut_top(&box, height)));
    cq_cut_top(&box, 4 * menu);
  }
}
