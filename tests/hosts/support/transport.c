#include "tests/hosts/support/transport.h"

#include <lv2/time/time.h>

#include <math.h>

static const double ardour_ticks_per_quarter = 1920;

static double frames_per_quarter(const transport* self)
{
  return 60 * self->rate / self->tempo;
}

static double frame_of(const transport* self, double song)
{
  return round(self->tempo_frame + (song - self->tempo_song) * frames_per_quarter(self));
}

static double bar_length(const transport* self)
{
  return 4.0 * self->metre.count / self->metre.unit;
}

double transport_song(const transport* self)
{
  return self->tempo_song + (self->frame - self->tempo_frame) / frames_per_quarter(self);
}

void transport_locate(transport* self, double song)
{
  self->frame = frame_of(self, song);
  self->changed = true;
}

void transport_set_tempo(transport* self, double tempo)
{
  self->tempo_song = transport_song(self);
  self->tempo_frame = self->frame;
  self->tempo = tempo;
  self->changed = true;
}

void transport_set_metre(transport* self, cq_metre metre)
{
  const double bars = round((transport_song(self) - self->metre_song) / bar_length(self));
  self->metre_bar += bars;
  self->metre_song += bars * bar_length(self);
  self->metre = metre;
  self->changed = true;
}

uint32_t transport_until_loop(const transport* self, uint32_t most)
{
  const double left = ceil((frame_of(self, self->loop_end) - self->frame) / self->speed);
  return self->loop_end > 0 && self->speed > 0 && left > 0 && left < most ? (uint32_t)left : most;
}

void transport_advance(transport* self, uint32_t frames)
{
  const bool wraps = transport_until_loop(self, frames + 1) <= frames;
  self->frame += frames * self->speed;
  if (wraps) {
    transport_locate(self, self->loop_start);
  }
}

typedef struct {
  LV2_URID_Map* map;
  LV2_Atom_Forge* forge;
  bool doubles;
} writer;

static void put_real(const writer* out, const char* key, double value)
{
  lv2_atom_forge_key(out->forge, out->map->map(out->map->handle, key));
  if (out->doubles) {
    lv2_atom_forge_double(out->forge, value);
  } else {
    lv2_atom_forge_float(out->forge, (float)value);
  }
}

static void put_whole(const writer* out, const char* key, double value)
{
  lv2_atom_forge_key(out->forge, out->map->map(out->map->handle, key));
  lv2_atom_forge_long(out->forge, llround(value));
}

static void put_bars(const transport* self, host_kind kind, const writer* out)
{
  double song = transport_song(self) - self->metre_song;
  if (kind == HOST_ARDOUR) {
    song = round(song * ardour_ticks_per_quarter) / ardour_ticks_per_quarter;
  }
  const double unit = 4.0 / self->metre.unit;
  const double bar = floor(song / bar_length(self));
  const double beat = (song - bar * bar_length(self)) / unit;
  const double scale = kind == HOST_ARDOUR ? unit : 1;
  put_whole(out, LV2_TIME__bar, self->metre_bar + bar);
  put_real(out, LV2_TIME__barBeat, floor(beat) + (beat - floor(beat)) * scale);
  put_real(out, LV2_TIME__beatsPerBar, self->metre.count);
  const double ardour_note = self->tempo_note ? 4.0 / self->tempo_note : 1;
  put_real(out, LV2_TIME__beatsPerMinute, self->tempo / (kind == HOST_ARDOUR ? ardour_note : unit));
  lv2_atom_forge_key(out->forge, out->map->map(out->map->handle, LV2_TIME__beatUnit));
  lv2_atom_forge_int(out->forge, self->metre.unit);
  if (kind == HOST_ARDOUR) {
    put_real(out, "http://ardour.org/lv2/time#scale", 1);
  } else if (kind == HOST_CARLA) {
    put_real(out, LV2_TIME__beat, beat);
  }
}

void transport_tell(transport* self, host_kind kind, LV2_URID_Map* map, LV2_Atom_Forge* forge,
                    int64_t time)
{
  const bool always = (kind == HOST_ARDOUR || kind == HOST_CARLA) && self->speed > 0;
  if (kind == HOST_SILENT || !(self->changed || always)) {
    return;
  }
  self->changed = false;

  const writer out = {map, forge, kind == HOST_SPARE};
  LV2_Atom_Forge_Frame frame;
  lv2_atom_forge_frame_time(forge, time);
  LV2_Atom* object = lv2_atom_forge_deref(
      forge, lv2_atom_forge_object(forge, &frame, 0, map->map(map->handle, LV2_TIME__Position)));
  if (kind == HOST_CARLA) {
    object->type = map->map(map->handle, LV2_ATOM__Blank);
  }
  put_whole(&out, LV2_TIME__frame, self->frame);
  put_real(&out, LV2_TIME__speed, self->speed);
  if (kind != HOST_JALV) {
    put_bars(self, kind, &out);
  }
  lv2_atom_forge_pop(forge, &frame);
}
