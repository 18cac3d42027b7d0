#include "tests/fuzz/support/fuzz.h"

#include "consequent/base.h"
#include "lv2/ports.h"
#include "tests/support/whole_event.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fuzz_fail(const char* file, int line, const char* condition)
{
  fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
  abort();
}

void fuzz_take(cq_reader* input, void* bytes, size_t size)
{
  const size_t taken = CQ_MIN(size, input->left);
  memset(bytes, 0, size);
  if (taken) {
    memcpy(bytes, input->data, taken);
    input->data += taken;
    input->left -= taken;
  }
}

uint8_t fuzz_byte(cq_reader* input)
{
  uint8_t byte = 0;
  fuzz_take(input, &byte, 1);
  return byte;
}

static void check_nuance(const cq_nuance* nuance)
{
  REQUIRE(nuance->keyswitch <= CQ_PITCHES && nuance->point_count <= CQ_MOST_POINTS);
  for (size_t i = 0; i < nuance->point_count; ++i) {
    const cq_point* point = &nuance->points[i];
    REQUIRE(point->controller >= CQ_BEND && point->controller <= CQ_TIMBRE);
    REQUIRE(point->value <= cq_controller_highest(point->controller));
    REQUIRE(!i || point->at >= point[-1].at);
  }
}

void fuzz_check_note(const cq_note* note)
{
  check_nuance(&note->nuance);
  REQUIRE(note->member <= CQ_CHANNELS && note->sustain <= CQ_LONGEST_SUSTAIN);
  REQUIRE(note->length > 0 && note->length <= CQ_LONGEST_NOTE);
  REQUIRE(abs(note->deviation) <= CQ_LONGEST_NOTE);
  REQUIRE(note->metre.count >= 1 && note->metre.unit >= 1 && note->metre.unit <= 64);
  REQUIRE(note->in_bar >= 0 && note->in_bar < cq_metre_bar(note->metre));
  REQUIRE(note->tempo >= CQ_SLOWEST_TEMPO && note->tempo <= CQ_FASTEST_TEMPO);
  REQUIRE(note->channel < CQ_CHANNELS && note->pitch < CQ_PITCHES);
  REQUIRE(note->velocity >= 1 && note->velocity <= 127);
}

void fuzz_check_cue(void* handle, const cq_cue* cue)
{
  (void)handle;
  REQUIRE(cue->count <= CQ_MOST_CUE_NOTES);
  for (size_t i = 0; i < cue->count; ++i) {
    const cq_cue_note* note = &cue->notes[i];
    check_nuance(&note->nuance);
    REQUIRE(note->member <= CQ_CHANNELS);
    REQUIRE(note->onset >= (i ? note[-1].onset : cue->start));
    REQUIRE(note->length > 0 && note->onset + note->length <= cue->end);
    REQUIRE(note->channel < CQ_CHANNELS && note->pitch < CQ_PITCHES);
    REQUIRE(note->velocity >= 1 && note->velocity <= 127);
  }
}

static void tell(cq_partner* partner, cq_ticks ticks, cq_event event)
{
  event.at = (cq_moment){(double)ticks * cq_seconds_per_tick(CQ_DEFAULT_TEMPO), ticks};
  partner_hear(partner, &event);
}

void fuzz_play_on(cq_partner* partner, int style, unsigned choices)
{
  const unsigned textures = (unsigned)cq_control_info(CQ_CONTROL_TEXTURE)->maximum + 1;
  for (cq_control id = 0; id < CQ_CONTROL_COUNT; ++id) {
    const float value = id == CQ_CONTROL_STYLE     ? (float)style
                        : id == CQ_CONTROL_TEXTURE ? (float)((choices >> 1U) % textures)
                        : id == CQ_CONTROL_BARS    ? 2
                                                   : cq_control_info(id)->default_value;
    tell(partner, 0, (cq_event){.type = CQ_EVENT_CONTROL, .control = {id, value}});
  }
  cq_ticks now = 0;
  for (uint8_t pitch = 60; choices & 1U && pitch < 66; pitch += 2) {
    tell(partner, now, (cq_event){.type = CQ_EVENT_KEY_DOWN, .key = {0, pitch, 80}});
    now += CQ_QUARTER;
    tell(partner, now, (cq_event){.type = CQ_EVENT_KEY_UP, .key = {0, pitch, 0}});
  }
  tell(partner, now, (cq_event){.type = CQ_EVENT_CONTINUE, .delay = CQ_QUARTER});
  tell(partner, now + CQ_QUARTER, (cq_event){.type = CQ_EVENT_TIME});
  cq_partner_free(partner);
}
