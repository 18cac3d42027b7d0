#include "ui/panels/panels.h"

enum {
  LAMP_HEIGHT = 44,
  SHORT_CAPTION_WIDTH = 66,
  CAPTION_HEIGHT = 20,
  SLIDER_HEIGHT = 20,
};

static void lay_out_lamp(cq_gui* gui, cq_connection* plugin, cq_box* box, cq_port port,
                         uint32_t colour)
{
  cq_widget lamp = cq_port_control(plugin, port);
  lamp.kind = CQ_WIDGET_LAMP;
  lamp.label = cq_stringf("%s", cq_ports[port].name);
  lamp.font = CQ_FONT_TITLE;
  lamp.colour = colour;
  cq_add_port(gui, plugin, cq_cut_top(box, LAMP_HEIGHT), lamp);
  cq_cut_top(box, CQ_GAP);
}

// A slider's caption has its value too.
static void lay_out_caption(cq_gui* gui, cq_connection* plugin, cq_box box, cq_port port)
{
  cq_widget name = cq_port_name_widget(plugin, port);
  name.colour = CQ_INK_FAINT;
  cq_add_port(gui, plugin, cq_cut_left(&box, cq_widget_width(gui, name)), name);
  if (cq_ports[port].kind != CQ_KIND_CHOICE) {
    cq_add_port(gui, plugin, box, cq_port_value_widget(plugin, port));
  }
}

static void lay_out_modes(cq_gui* gui, cq_connection* plugin, cq_box* box)
{
  const cq_port_info* info = &cq_ports[CQ_PORT_MODE];
  lay_out_caption(gui, plugin, cq_cut_top(box, CAPTION_HEIGHT + 2), CQ_PORT_MODE);
  cq_box row = {0};
  for (size_t i = 0; i < info->point_count; ++i) {
    row = i % 2 ? row : cq_cut_top(box, CQ_BUTTON_HEIGHT + 4);
    row.height = CQ_BUTTON_HEIGHT;
    cq_add_port(gui, plugin, cq_column(row, i % 2, 2, 4),
                cq_port_choice(plugin, CQ_PORT_MODE, info->points[i]));
  }
}

// A menu stands beside its name, if that is short. Returns whether there was room.
static bool lay_out_control(cq_gui* gui, cq_connection* plugin, cq_box* box, cq_port port)
{
  const bool menu = cq_ports[port].kind == CQ_KIND_CHOICE;
  const bool beside =
      menu && cq_widget_width(gui, cq_port_name_widget(plugin, port)) < SHORT_CAPTION_WIDTH;
  const double caption = beside ? 0 : CAPTION_HEIGHT + 2 * menu;
  const double height = menu ? CQ_BUTTON_HEIGHT : SLIDER_HEIGHT;
  if (box->height < CQ_GAP + caption + height) {
    return false;
  }
  cq_cut_top(box, menu ? CQ_GAP : 6);
  cq_box row = cq_cut_top(box, caption + height);
  lay_out_caption(gui, plugin,
                  beside ? cq_cut_left(&row, SHORT_CAPTION_WIDTH) : cq_cut_top(&row, caption),
                  port);
  cq_add_port(gui, plugin, row, cq_port_control(plugin, port));
  return true;
}

void cq_lay_out_sidebar(cq_gui* gui, cq_connection* plugin, cq_box box)
{
  // As many are shown as there is room for. Those that belong to other modes are left out.
  static const cq_port ports[] = {CQ_PORT_ACCOMPANIMENT, CQ_PORT_CHANGES,  CQ_PORT_STYLE,
                                  CQ_PORT_BLEND,         CQ_PORT_BARS,     CQ_PORT_SURPRISE,
                                  CQ_PORT_DENSITY,       CQ_PORT_FIDELITY, CQ_PORT_DEVELOPMENT,
                                  CQ_PORT_TEXTURE,       CQ_PORT_PAUSE,    CQ_PORT_KEY,
                                  CQ_PORT_SCALE};
  lay_out_lamp(gui, plugin, &box, CQ_PORT_LEARN, cq_voice_colour(0));
  lay_out_lamp(gui, plugin, &box, CQ_PORT_GENERATE, CQ_INK_OWN);
  lay_out_modes(gui, plugin, &box);
  for (size_t i = 0; i < CQ_COUNT(ports); ++i) {
    const bool always = ports[i] == CQ_PORT_BLEND || ports[i] == CQ_PORT_SCALE;
    if ((always || !cq_port_idle_reason(plugin, ports[i])) &&
        !lay_out_control(gui, plugin, &box, ports[i])) {
      break;
    }
  }
}
