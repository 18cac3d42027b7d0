#include "consequent/midi.h"

#include <stdlib.h>

enum {
  BANK_SELECT = 0,
  DATA_ENTRY = 6,
  NRPN_FINE = 98,
  NRPN = 99,
  RPN_FINE = 100,
  RPN = 101,
  MPE_CONFIGURATION = 6, // The fine number of its RPN
};

enum {
  GM2_RHYTHM_BANK = 120,
  GM2_MELODY_BANK = 121,
  XG_EFFECTS_KIT_BANK = 126,
  XG_DRUM_BANK = 127,
  GS_RHYTHM_PART = 0x15, // These two are parameters that SysEx sets
  XG_PART_MODE = 0x07,
};

enum {
  LAST_CHANNEL = CQ_CHANNELS - 1,
  ANY = 0x80, // In a pattern, this matches any data byte
};

// What a channel's earlier controllers have selected, for a later message to act on.
typedef struct {
  uint8_t bank;
  bool declared_by_bank;
  bool in_first_rpns; // The coarse number of the selected RPN is 0
  uint8_t rpn_fine;
} selection;

struct cq_setup_reader {
  cq_setup setup;
  bool is_gs;
  selection channels[CQ_CHANNELS];
};

cq_setup_reader* cq_setup_reader_new(void)
{
  return calloc(1, sizeof(cq_setup_reader));
}

void cq_setup_reader_free(cq_setup_reader* reader)
{
  free(reader);
}

cq_setup cq_setup_declared(const cq_setup_reader* reader)
{
  return reader->setup;
}

static void declare(cq_setup* setup, unsigned channel, bool drums, bool pitched)
{
  const unsigned bit = 1U << channel;
  setup->drums = (uint16_t)((setup->drums & ~bit) | (drums ? bit : 0));
  setup->pitched = (uint16_t)((setup->pitched & ~bit) | (pitched ? bit : 0));
}

static bool starts_with(const uint8_t* data, size_t size, const uint8_t* pattern, size_t length)
{
  size_t same = 0;
  while (same < CQ_MIN(size, length) &&
         (pattern[same] == ANY ? data[same] < ANY : data[same] == pattern[same])) {
    ++same;
  }
  return same == length;
}

static const uint8_t gs_reset[] = {0x41, ANY, 0x42, 0x12, ANY, 0x00, 0x7F};

bool cq_sysex_is_reset(const uint8_t* data, size_t size)
{
  static const uint8_t gm_switch[] = {0x7E, ANY, 0x09};
  static const uint8_t xg_reset[] = {0x43, ANY, 0x4C, 0x00, 0x00, 0x7E};
  return starts_with(data, size, gs_reset, sizeof(gs_reset)) ||
         starts_with(data, size, gm_switch, sizeof(gm_switch)) ||
         starts_with(data, size, xg_reset, sizeof(xg_reset));
}

uint8_t cq_sysex_read_part(const uint8_t* data, size_t size, uint8_t gs_number, uint8_t xg_number,
                           uint8_t* value)
{
  const uint8_t gs[] = {0x41, ANY, 0x42, 0x12, 0x40, ANY, gs_number, ANY};
  const uint8_t xg[] = {0x43, ANY, 0x4C, 0x08, ANY, xg_number, ANY};
  if (starts_with(data, size, gs, sizeof(gs)) && data[5] / 16 == 1) {
    // In GS, part 0 is channel 10, parts 1 to 9 are channels 1 to 9, and the rest follow.
    const uint8_t part = data[5] % 16;
    *value = data[7];
    return part ? (uint8_t)(part - (part <= CQ_DRUM_CHANNEL)) : CQ_DRUM_CHANNEL;
  }
  if (starts_with(data, size, xg, sizeof(xg)) && data[4] < CQ_CHANNELS) {
    *value = data[6];
    return data[4];
  }
  return CQ_CHANNELS;
}

static void read_sysex(cq_setup_reader* reader, const uint8_t* data, size_t size)
{
  uint8_t mode = 0;
  const uint8_t channel = cq_sysex_read_part(data, size, GS_RHYTHM_PART, XG_PART_MODE, &mode);
  if (channel < CQ_CHANNELS) {
    declare(&reader->setup, channel, mode != 0, mode == 0);
  } else if (cq_sysex_is_reset(data, size)) {
    *reader = (cq_setup_reader){.is_gs = starts_with(data, size, gs_reset, sizeof(gs_reset))};
  }
}

// A bank takes effect with the next program change. Many files choose bank 0 for their drums, so an
// ordinary bank does not declare a channel pitched. It only cancels what an earlier bank declared.
static void choose_program(cq_setup_reader* reader, uint8_t channel)
{
  const uint8_t bank = reader->channels[channel].bank;
  // Under GS the top two banks hold the MT-32's instruments.
  const bool drums = bank == GM2_RHYTHM_BANK ||
                     (!reader->is_gs && (bank == XG_DRUM_BANK || bank == XG_EFFECTS_KIT_BANK));
  const bool declares = drums || bank == GM2_MELODY_BANK;
  if (declares || reader->channels[channel].declared_by_bank) {
    declare(&reader->setup, channel, drums, bank == GM2_MELODY_BANK);
  }
  reader->channels[channel].declared_by_bank = declares;
}

// Where the two zones would overlap, the one that was configured later wins.
static void configure_zone(cq_setup* setup, bool lower, uint8_t members)
{
  uint8_t* zone = lower ? &setup->lower_members : &setup->upper_members;
  uint8_t* other = lower ? &setup->upper_members : &setup->lower_members;
  *zone = CQ_MIN(members, LAST_CHANNEL);
  if (*zone) {
    *other = (uint8_t)CQ_CLAMP(LAST_CHANNEL - 1 - *zone, 0, *other);
  }
}

static void read_controller(cq_setup_reader* reader, uint8_t channel, uint8_t number, uint8_t value)
{
  selection* selected = &reader->channels[channel];
  if (number == BANK_SELECT) {
    selected->bank = value;
  } else if (number == RPN) {
    selected->in_first_rpns = value == 0;
  } else if (number == RPN_FINE) {
    selected->rpn_fine = value;
  } else if (number == NRPN || number == NRPN_FINE) {
    selected->in_first_rpns = false;
  } else if (number == DATA_ENTRY && selected->in_first_rpns &&
             selected->rpn_fine == MPE_CONFIGURATION && (channel == 0 || channel == LAST_CHANNEL)) {
    configure_zone(&reader->setup, channel == 0, value);
  }
}

bool cq_setup_read(cq_setup_reader* reader, uint8_t status, const uint8_t* data, size_t size)
{
  const cq_setup before = reader->setup;
  const uint8_t channel = status % CQ_CHANNELS;
  if (status == CQ_SMF_SYSEX) {
    read_sysex(reader, data, size);
  } else if (status - channel == CQ_SMF_PROGRAM) {
    choose_program(reader, channel);
  } else if (status - channel == CQ_SMF_CONTROLLER && size >= 2) {
    read_controller(reader, channel, data[0], data[1]);
  }
  return !cq_setup_declares_alike(before, reader->setup);
}

bool cq_setup_declares_alike(cq_setup a, cq_setup b)
{
  return a.drums == b.drums && a.pitched == b.pitched && a.lower_members == b.lower_members &&
         a.upper_members == b.upper_members && a.input == b.input;
}

uint8_t cq_setup_instrument(cq_setup setup, uint8_t channel)
{
  const bool all_one_zone =
      setup.input == CQ_INPUT_MPE && !setup.lower_members && !setup.upper_members;
  if (all_one_zone || channel <= CQ_MAX(setup.lower_members, setup.evident_members)) {
    return 0;
  }
  return channel >= LAST_CHANNEL - setup.upper_members ? LAST_CHANNEL : channel;
}

bool cq_setup_is_drums(cq_setup setup, uint8_t channel)
{
  if (setup.input != CQ_INPUT_AUTO) {
    return setup.input == CQ_INPUT_DRUMS;
  }
  const unsigned drums =
      setup.drums | ((setup.evident_drums | 1U << CQ_DRUM_CHANNEL) & ~(unsigned)setup.pitched);
  return drums >> cq_setup_instrument(setup, channel) & 1U;
}

void cq_smf_declare_drums(cq_smf_writer* writer, int64_t tick, uint8_t channel, bool drums)
{
  cq_smf_put_message(writer, tick, CQ_SMF_CONTROLLER | channel, BANK_SELECT,
                     drums ? GM2_RHYTHM_BANK : GM2_MELODY_BANK);
  cq_smf_put_message(writer, tick, CQ_SMF_PROGRAM | channel, 0, 0);
}

void cq_smf_declare_zone(cq_smf_writer* writer, int64_t tick, uint8_t manager, uint8_t members)
{
  cq_smf_put_message(writer, tick, CQ_SMF_CONTROLLER | manager, RPN, 0);
  cq_smf_put_message(writer, tick, CQ_SMF_CONTROLLER | manager, RPN_FINE, MPE_CONFIGURATION);
  cq_smf_put_message(writer, tick, CQ_SMF_CONTROLLER | manager, DATA_ENTRY, members);
}
