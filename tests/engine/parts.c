// What is played, and how: the pedal, curves, MPE, drums, keyswitches and stray notes. Each piece
// is heard from a file, saved in a journal, written to a file again and heard once more.

#include "consequent/analysis.h"
#include "consequent/memory.h"
#include "midi/addition.h"
#include "midi/transcribe.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
  Q = CQ_QUARTER,
  MOST = 256,
  PEDAL = 64,
  TIMBRE = 74,
};

static const uint8_t tune[] = {60, 62, 64, 65, 67, 64, 62, 67, 69, 67, 65, 64, 62, 64, 62, 60};

// Messages at one tick keep their order, on one track.
typedef struct {
  cq_messages messages;
  uint8_t sysex[16];
  uint32_t sysex_size;
} piece;

typedef struct {
  cq_note notes[MOST];
  size_t count;
} take;

static void key(piece* p, cq_ticks at, cq_ticks length, int channel, int pitch, int velocity)
{
  cq_messages_add(&p->messages, at, (uint8_t)(CQ_SMF_NOTE_ON + channel), (uint8_t)pitch,
                  (uint8_t)velocity);
  cq_messages_add(&p->messages, at + length, (uint8_t)(CQ_SMF_NOTE_OFF + channel), (uint8_t)pitch,
                  0);
}

static void control(piece* p, cq_ticks at, int channel, int number, int value)
{
  cq_messages_add(&p->messages, at, (uint8_t)(CQ_SMF_CONTROLLER + channel), (uint8_t)number,
                  (uint8_t)value);
}

static void move(piece* p, cq_ticks at, int channel, cq_controller controller, int pitch, int value)
{
  uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE];
  cq_expression_write(
      (cq_expression){(uint8_t)controller, (uint8_t)channel, (uint8_t)pitch, (uint16_t)value},
      bytes);
  cq_messages_add(&p->messages, at, bytes[0], bytes[1], bytes[2]);
}

// Frees the bytes.
static take read_file(cq_bytes bytes)
{
  cq_midi_file file;
  assert_null(cq_midi_file_parse(bytes.data, bytes.size, &file));
  cq_played* played = cq_transcribe(&file);
  take heard = {.count = file.note_count};
  assert_true(heard.count <= MOST);
  for (size_t i = 0; i < heard.count; ++i) {
    heard.notes[i] = played[i].note;
  }
  free(played);
  cq_midi_file_free(&file);
  free(bytes.data);
  return heard;
}

static take hear(piece* p)
{
  cq_smf_writer* writer = cq_smf_writer_new(Q);
  if (p->sysex_size) {
    cq_smf_put(writer, 0, &(cq_smf_event){0, p->sysex, p->sysex_size, CQ_SMF_SYSEX, 0});
  }
  for (const cq_message* m = p->messages.items; m < p->messages.items + p->messages.count; ++m) {
    cq_smf_put(
        writer, 0,
        &(cq_smf_event){m->tick, m->bytes + 1, cq_smf_data_size(m->bytes[0]), m->bytes[0], 0});
  }
  cq_smf_end_track(writer, 0, 0);
  free(p->messages.items);
  *p = (piece){0};
  return read_file(cq_smf_finish(writer));
}

static take music_of(take all)
{
  take music = {.count = 0};
  for (size_t i = 0; i < all.count; ++i) {
    music.notes[music.count] = all.notes[i];
    music.count += cq_note_is_music(&all.notes[i]);
  }
  return music;
}

static double curve_at(const cq_note* note, cq_controller controller, double at)
{
  cq_point last = {.value = cq_controller_default(controller)};
  for (size_t i = 0; i < note->nuance.point_count; ++i) {
    const cq_point point = note->nuance.points[i];
    if (point.controller == controller && point.at > at) {
      return last.value + (point.value - last.value) * (at - last.at) / (point.at - last.at);
    }
    last = point.controller == controller ? point : last;
  }
  return last.value;
}

static void assert_survives_saving_and_export(const take* heard)
{
  const take music = music_of(*heard);
  cq_journal* journal = cq_journal_new();
  cq_bytes saved = {0};
  assert_int_equal(cq_journal_add_take(journal, heard->notes, heard->count, CQ_ORIGIN_PLAYED),
                   CQ_OK);
  assert_int_equal(cq_journal_write(journal, &saved), CQ_OK);
  cq_journal_free(journal);
  assert_int_equal(cq_journal_read(saved.data, saved.size, &journal), CQ_OK);
  const cq_take opened = cq_journal_take(journal, 0);
  cq_passages* out = cq_passages_new();
  cq_passages_add(out, opened.notes, opened.count, NULL);
  const take again = music_of(read_file(cq_passages_finish(out, "Takes")));
  assert_true(opened.count == music.count && again.count == music.count);
  for (size_t i = 0; i < music.count; ++i) {
    const cq_note* was = &music.notes[i];
    const cq_note* is = &again.notes[i];
    assert_memory_equal(&opened.notes[i].nuance, &was->nuance, sizeof(cq_nuance));
    assert_true(is->pitch == was->pitch && is->kind == was->kind);
    // The file reader puts declared drums on channel 10.
    assert_int_equal(is->channel, cq_note_is_drum(was) ? CQ_DRUM_CHANNEL : was->channel);
    assert_true(is->member == was->member && is->nuance.keyswitch == was->nuance.keyswitch);
    assert_float_equal(is->sustain, was->sustain, 1);
    for (cq_controller c = CQ_BEND; c <= CQ_TIMBRE; ++c) {
      for (int at = 20; at < CQ_POINT_END; at += 40) {
        assert_float_equal(curve_at(is, c, at), curve_at(was, c, at),
                           cq_controller_highest(c) / 16.0);
      }
    }
  }
  cq_journal_free(journal);
  free(saved.data);
}

TEST(the_pedal_holds_notes_until_it_is_changed)
{
  piece p = {0};
  for (int i = 0; i < 16; ++i) {
    key(&p, i * Q, Q / 2, 0, tune[i], 80);
    if (i % 4 == 0) {
      control(&p, i * Q + 20, 0, PEDAL, 0);
      control(&p, i * Q + 200, 0, PEDAL, 100);
    }
  }
  control(&p, 18 * Q, 0, PEDAL, 0);
  control(&p, 2 * Q, 1, PEDAL, 0);
  const take heard = hear(&p);
  for (int i = 0; i < 16; ++i) {
    const cq_note* note = &heard.notes[i];
    assert_int_equal(note->length, Q / 2);
    assert_int_equal(cq_note_sound_end(note), i < 12 ? (i / 4 + 1) * 4 * Q + 20 : 18 * Q);
    assert_int_equal(note->nuance.pedal_down, i % 4 ? 0 : 200);
    assert_int_equal(note->nuance.pedal_up, i == 15 ? 3 * Q : i % 4 || !i ? 0 : 20);
  }
  assert_survives_saving_and_export(&heard);
}

TEST(a_pedal_that_never_lifts_holds_a_note_for_eight_beats)
{
  piece p = {0};
  control(&p, 0, 0, PEDAL, 127);
  for (int i = 0; i < 16; ++i) {
    key(&p, i * Q, Q / 2, 0, tune[i], 80);
  }
  const take heard = hear(&p);
  assert_int_equal(heard.notes[0].nuance.pedal_down, 1);
  assert_int_equal(heard.notes[0].sustain, CQ_LONGEST_SUSTAIN);
  assert_int_equal(heard.notes[14].sustain, Q);
}

TEST(a_curve_keeps_its_shape_in_a_few_corners)
{
  piece p = {0};
  key(&p, 0, Q, 0, 69, 80);
  key(&p, Q, 2 * Q, 0, 72, 80);
  key(&p, 4 * Q, Q, 0, 74, 80);
  for (int i = 1; i <= 48; ++i) {
    move(&p, Q + Q / 2 + 10 * i, 0, CQ_BEND, 0, CQ_BEND_CENTRE + 170 * i);
    move(&p, 4 * Q + 19 * i, 0, CQ_KEY_PRESSURE, 74, 2 * i);
  }
  move(&p, 3 * Q + Q / 2, 0, CQ_BEND, 0, CQ_BEND_CENTRE);
  move(&p, 3 * Q + Q / 2, 0, CQ_MODULATION, 0, 40);
  const take heard = hear(&p);
  assert_int_equal(heard.notes[0].nuance.point_count, 0);
  assert_in_range(heard.notes[1].nuance.point_count, 3, 4);
  assert_float_equal(curve_at(&heard.notes[1], CQ_BEND, 50), CQ_BEND_CENTRE, 130);
  assert_float_equal(curve_at(&heard.notes[1], CQ_BEND, 96), CQ_BEND_CENTRE + 4080, 400);
  assert_float_equal(curve_at(&heard.notes[1], CQ_BEND, 200), CQ_BEND_CENTRE + 8160, 130);
  assert_float_equal(curve_at(&heard.notes[2], CQ_BEND, 0), CQ_BEND_CENTRE, 0);
  assert_float_equal(curve_at(&heard.notes[2], CQ_MODULATION, 0), 40, 0);
  assert_float_equal(curve_at(&heard.notes[2], CQ_KEY_PRESSURE, 128), 50, 5);
  assert_survives_saving_and_export(&heard);
}

TEST(whatever_the_controllers_do_a_journal_keeps_it)
{
  for (uint64_t seed = 0; seed < 8; ++seed) {
    cq_random random = {seed << 32U};
    piece p = {0};
    for (int i = 0; i < 60; ++i) {
      key(&p, i * Q / 4, (cq_ticks)cq_random_below(&random, 8 * Q) + 1, i % 2, 30 + i, 80);
    }
    for (int i = 0; i < 1500; ++i) {
      const cq_controller c = (cq_controller)cq_random_below(&random, CQ_CONTROLLER_COUNT);
      move(&p, i * 12, i % 2, c, 30 + i / 25,
           (int)cq_random_below(&random, cq_controller_highest(c) + 1U));
    }
    const take heard = music_of(hear(&p));
    cq_journal* journal = cq_journal_new();
    cq_bytes saved = {0};
    assert_int_equal(cq_journal_add_take(journal, heard.notes, heard.count, CQ_ORIGIN_PLAYED),
                     CQ_OK);
    assert_int_equal(cq_journal_write(journal, &saved), CQ_OK);
    cq_journal_free(journal);
    assert_int_equal(cq_journal_read(saved.data, saved.size, &journal), CQ_OK);
    for (size_t i = 0; i < heard.count; ++i) {
      const cq_note* opened = &cq_journal_take(journal, 0).notes[i];
      assert_memory_equal(&opened->nuance, &heard.notes[i].nuance, sizeof(cq_nuance));
      assert_int_equal(opened->sustain, heard.notes[i].sustain);
    }
    cq_journal_free(journal);
    free(saved.data);
  }
}

typedef enum {
  DECLARED,
  ROTATING,
  PREPARED
} mpe_sign;

TEST(mpe_is_one_instrument_declared_or_not)
{
  static const int any_order[] = {3, 9, 2, 5, 9, 3, 1, 4, 9, 2, 5, 1, 3, 4, 2, 9};
  for (mpe_sign sign = DECLARED; sign <= PREPARED; ++sign) {
    piece p = {0};
    if (sign == DECLARED) {
      // RPN 6 gives the zone its number of members.
      control(&p, 0, 0, 101, 0);
      control(&p, 0, 0, 100, 6);
      control(&p, 0, 0, 6, 15);
    }
    int channels[16];
    for (int i = 0; i < 16; ++i) {
      channels[i] = sign == ROTATING ? 1 + i % 15 : any_order[i];
      if (sign == PREPARED) {
        control(&p, i * Q, channels[i], TIMBRE, 64);
      }
      key(&p, i * Q, Q - 10, channels[i], tune[i], 80);
      move(&p, i * Q + Q / 2, channels[i], CQ_PRESSURE, 0, 20 + i);
    }
    const take heard = hear(&p);
    for (int i = 0; i < 16; ++i) {
      const cq_note* note = &heard.notes[i];
      assert_true(note->kind == CQ_NOTE_PITCHED && note->channel == 0);
      assert_int_equal(note->member, channels[i] + 1);
      assert_float_equal(curve_at(note, CQ_PRESSURE, 200), 20 + i, 3);
    }
    assert_survives_saving_and_export(&heard);
  }
}

TEST(voices_on_channels_of_their_own_are_not_mpe)
{
  piece p = {0};
  for (int i = 0; i < 16; ++i) {
    for (int voice = 0; voice < 8; ++voice) {
      key(&p, i * Q, Q - 10, voice, tune[i] - 20 + 5 * voice, 80);
    }
  }
  const take heard = hear(&p);
  for (size_t i = 0; i < heard.count; ++i) {
    assert_true(heard.notes[i].member == 0 && heard.notes[i].channel == i % 8);
  }
}

static size_t count_kind(const take* heard, cq_note_kind kind)
{
  size_t count = 0;
  for (size_t i = 0; i < heard->count; ++i) {
    count += heard->notes[i].kind == kind;
  }
  return count;
}

// A tune, so that only the set-up can make drums of it.
static size_t declared_drums(piece* p, int channel)
{
  for (int i = 0; i < 16; ++i) {
    key(p, i * Q, Q / 2, channel, tune[i], 80);
  }
  const take heard = hear(p);
  assert_survives_saving_and_export(&heard);
  return count_kind(&heard, CQ_NOTE_DRUM);
}

TEST(the_set_up_declares_drums_on_any_channel)
{
  const piece gs_11 = {{0}, {0x41, 0x10, 0x42, 0x12, 0x40, 0x1A, 0x15, 0x02, 0x0F, 0xF7}, 10};
  const piece gs_10_off = {{0}, {0x41, 0x10, 0x42, 0x12, 0x40, 0x10, 0x15, 0x00, 0x1B, 0xF7}, 10};
  const piece gs_reset = {{0}, {0x41, 0x10, 0x42, 0x12, 0x40, 0x00, 0x7F, 0x00, 0x41, 0xF7}, 10};
  const piece xg_3 = {{0}, {0x43, 0x10, 0x4C, 0x08, 0x02, 0x07, 0x01, 0xF7}, 8};
  piece p = gs_11;
  assert_int_equal(declared_drums(&p, 10), 16);
  p = gs_10_off;
  assert_int_equal(declared_drums(&p, 9), 0);
  p = xg_3;
  assert_int_equal(declared_drums(&p, 2), 16);
  for (int is_gs = 0; is_gs < 2; ++is_gs) {
    p = is_gs ? gs_reset : p;
    control(&p, 0, 8, 0, 127);
    cq_messages_add(&p.messages, 0, CQ_SMF_PROGRAM + 8, 0, 0);
    assert_int_equal(declared_drums(&p, 8), is_gs ? 0 : 16);
  }
  control(&p, 0, 9, 0, 0);
  cq_messages_add(&p.messages, 0, CQ_SMF_PROGRAM + 9, 0, 0);
  assert_int_equal(declared_drums(&p, 9), 16);
}

TEST(a_kit_is_drums_from_its_first_stroke_and_a_bass_on_its_keys_is_not)
{
  static const int blues_in_d[] = {38, 42, 45, 42, 38, 36, 38, 40};
  piece kit = {0};
  piece bass = {0};
  for (int i = 0; i < 32; ++i) {
    key(&kit, i * Q / 2, Q / 4, 0, 42, 70);
    if (i % 2 == 0) {
      key(&kit, i * Q / 2, Q / 4, 0, i % 4 ? 38 : 36, 100);
    }
    key(&bass, i * Q / 2, Q / 4, 0, blues_in_d[i % 8], 90);
  }
  const take drums = hear(&kit);
  const take line = hear(&bass);
  assert_int_equal(count_kind(&drums, CQ_NOTE_DRUM), 48);
  assert_int_equal(count_kind(&line, CQ_NOTE_PITCHED), 32);
  assert_survives_saving_and_export(&drums);
}

TEST(keyswitches_are_articulations_and_a_low_bass_is_not)
{
  piece switched = {0};
  piece low = {0};
  for (int i = 0; i < 16; ++i) {
    if (i % 4 == 0) {
      key(&switched, i * Q + Q - (i % 8 ? 0 : 100), Q / 4, 0, 24 + i / 4 % 3, 100);
      key(&low, i * Q, 3 * Q, 0, 24 + i / 4 % 3, 100);
    }
    key(&switched, i * Q + Q, Q - 10, 0, tune[i], 80);
    key(&low, i * Q, Q - 10, 0, tune[i], 80);
  }
  const take heard = hear(&switched);
  const take music = music_of(heard);
  assert_int_equal(count_kind(&heard, CQ_NOTE_SWITCH), 4);
  for (int i = 0; i < 16; ++i) {
    assert_int_equal(music.notes[i].nuance.keyswitch, 24 + i / 4 % 3 + 1);
  }
  assert_survives_saving_and_export(&heard);
  assert_int_equal(music_of(hear(&low)).count, 20);

  cq_played played[MOST];
  cq_heard analysed[MOST];
  for (uint32_t i = 0; i < heard.count; ++i) {
    played[i] = (cq_played){.note = heard.notes[i], .tag = i};
  }
  assert_int_equal(cq_analyze(played, heard.count, analysed, NULL), CQ_OK);
  for (size_t i = 0; i < heard.count; ++i) {
    assert_int_equal(analysed[i].tag, i);
    assert_int_equal(analysed[i].role, heard.notes[i].pitch < 30 ? CQ_ROLE_SWITCH : CQ_ROLE_MELODY);
  }
}

TEST(a_guitars_stray_notes_are_not_learnt_and_a_sequencers_short_ones_are)
{
  piece guitar = {0};
  piece short_notes = {0};
  for (int i = 0; i < 16; ++i) {
    key(&guitar, i * Q + 100, Q - 200, 0, tune[i], 90);
    if (i % 3 == 0) {
      key(&guitar, i * Q + 10, i % 2 ? 30 : 80, 0, tune[i] + 1, i % 2 ? 85 : 25);
    }
    key(&short_notes, i * Q, 20, 0, tune[i], i % 2 ? 90 : 30);
  }
  const take heard = hear(&guitar);
  const take music = music_of(heard);
  assert_int_equal(music.count, 16);
  for (size_t i = 0; i < 16; ++i) {
    assert_int_equal(music.notes[i].pitch, tune[i]);
  }
  assert_survives_saving_and_export(&heard);
  assert_int_equal(music_of(hear(&short_notes)).count, 16);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_pedal_holds_notes_until_it_is_changed),
      cmocka_unit_test(a_pedal_that_never_lifts_holds_a_note_for_eight_beats),
      cmocka_unit_test(a_curve_keeps_its_shape_in_a_few_corners),
      cmocka_unit_test(whatever_the_controllers_do_a_journal_keeps_it),
      cmocka_unit_test(mpe_is_one_instrument_declared_or_not),
      cmocka_unit_test(voices_on_channels_of_their_own_are_not_mpe),
      cmocka_unit_test(the_set_up_declares_drums_on_any_channel),
      cmocka_unit_test(a_kit_is_drums_from_its_first_stroke_and_a_bass_on_its_keys_is_not),
      cmocka_unit_test(keyswitches_are_articulations_and_a_low_bass_is_not),
      cmocka_unit_test(a_guitars_stray_notes_are_not_learnt_and_a_sequencers_short_ones_are),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
