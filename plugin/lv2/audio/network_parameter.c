#include "lv2/audio/network_parameter.h"

#include "consequent/base.h"

#include <string.h>

void cq_network_parameter_hear(cq_network_parameter* parameter, const cq_urids* urids,
                               const LV2_Atom* atom)
{
  const LV2_Atom* value = cq_read_path(urids, atom, urids->cq_network);
  if (value) {
    // One that is cut short is not found, and is reported so.
    const size_t size = CQ_MIN(value->size, sizeof(parameter->path.text) - 1);
    memcpy(parameter->path.text, value + 1, size);
    parameter->path.text[size] = '\0';
    parameter->untold = true;
  }
  // Some hosts take an empty path for the present folder, so none is shown unasked.
  parameter->unshown |=
      value || (*parameter->path.text && cq_asks_for(urids, atom, urids->cq_network));
}

bool cq_network_parameter_serve(cq_network_parameter* parameter, cq_link* link,
                                cq_atom_writer* writer)
{
  const bool told = parameter->untold && cq_path_box_put(&link->chosen_network, &parameter->path);
  cq_boxed_path restored;
  if (cq_path_box_take(&link->restored_network, &restored) && !parameter->untold) {
    parameter->path = restored;
    parameter->unshown = true;
  }
  parameter->untold &= !told;
  if (parameter->unshown) {
    parameter->unshown = !cq_write_setting(writer, writer->urids->cq_network,
                                           writer->urids->atom_path, parameter->path.text);
  }
  return told;
}
