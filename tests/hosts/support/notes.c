#include "tests/hosts/support/notes.h"

#include "consequent/base.h"
#include "lv2/names.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>

static cq_midi read_message(const host* self, size_t index)
{
  return cq_midi_read(self->output.items[index].bytes, self->output.items[index].size);
}

static int64_t end_of(const host* self, size_t index)
{
  const cq_midi on = read_message(self, index);
  for (size_t i = index + 1; i < self->output.count; ++i) {
    const cq_midi off = read_message(self, i);
    if (off.kind == CQ_MIDI_KEY_UP && off.channel == on.channel && off.pitch == on.pitch) {
      return self->output.items[i].frame;
    }
  }
  return -1;
}

own_notes notes_between(const host* self, double from, double until)
{
  own_notes notes = {.count = 0};
  for (size_t i = 0; i < self->output.count; ++i) {
    const host_message* message = &self->output.items[i];
    const cq_midi midi = read_message(self, i);
    if (message->own && midi.kind == CQ_MIDI_KEY_DOWN &&
        message->frame >= host_frames(self, from) && message->frame < host_frames(self, until)) {
      assert_true(notes.count < MOST_OWN_NOTES);
      notes.items[notes.count++] =
          (own_note){message->frame, end_of(self, i), midi.channel, midi.pitch, midi.value};
    }
  }
  return notes;
}

own_notes notes_all(const host* self)
{
  return notes_between(self, 0, host_seconds(self));
}

size_t notes_sounding(const host* self)
{
  size_t count = 0;
  for (size_t i = 0; i < self->output.count; ++i) {
    count += read_message(self, i).kind == CQ_MIDI_KEY_DOWN && end_of(self, i) < 0;
  }
  return count;
}

static void follow_controllers(cq_midi midi, note_pairs* pairs)
{
  const unsigned bit = 1U << midi.channel;
  const cq_expression move = midi.expression;
  if (midi.kind == CQ_MIDI_RESET_CONTROLLERS) {
    pairs->pedalled &= ~bit;
    pairs->bent &= ~bit;
  } else if (midi.kind == CQ_MIDI_EXPRESSION && move.controller == CQ_SUSTAIN) {
    pairs->pedalled = (pairs->pedalled & ~bit) | (move.value >= CQ_PEDAL_DOWN ? bit : 0);
  } else if (midi.kind == CQ_MIDI_EXPRESSION && move.controller == CQ_BEND) {
    pairs->bent = (pairs->bent & ~bit) | (move.value != CQ_BEND_CENTRE ? bit : 0);
  }
}

void notes_pair_up(const host* self, note_pairs* pairs)
{
  for (size_t i = 0; i < self->output.count; ++i) {
    const bool own = self->output.items[i].own;
    const cq_midi midi = read_message(self, i);
    const cq_key_id key = cq_key_id_of(midi.channel, midi.pitch);
    const bool down = midi.kind == CQ_MIDI_KEY_DOWN;
    if (down || midi.kind == CQ_MIDI_KEY_UP) {
      assert_true(!own || cq_keys_has(&pairs->sounding, key) != down);
      cq_keys_set(&pairs->sounding, key, down);
      *(own ? &pairs->struck : &pairs->passed) += down;
    } else {
      assert_true(!own || midi.kind == CQ_MIDI_EXPRESSION || midi.kind == CQ_MIDI_PROGRAM);
      follow_controllers(midi, pairs);
    }
  }
}

unsigned notes_channels(const own_notes* notes)
{
  unsigned channels = 0;
  for (size_t i = 0; i < notes->count; ++i) {
    channels |= 1U << notes->items[i].channel;
  }
  return channels;
}

void notes_await(host* self)
{
  const double start = host_seconds(self);
  for (;;) {
    host_run_block(self, self->options.block);
    const own_notes notes = notes_between(self, start, host_seconds(self));
    if (notes.count && notes.items[notes.count - 1].off < 0) {
      return;
    }
    assert_true(host_seconds(self) < start + 10);
  }
}

void notes_assert_on_grid(const host* self, const own_notes* notes, double origin)
{
  const double quarter = 60 / self->transport.tempo;
  assert_true(notes->count > 0);
  for (size_t i = 0; i < notes->count; ++i) {
    const double seconds = (double)notes->items[i].on / self->options.rate - origin;
    const double error =
        fmin(fabs(remainder(seconds, quarter / 4)), fabs(remainder(seconds, quarter / 3)));
    assert_in_range(llround(error * 1e6), 0, 1000);
  }
}

double notes_share(const own_notes* notes, const char* text)
{
  cq_note melody[256];
  bool classes[12] = {false};
  for (size_t i = melody_read(text, (cq_metre){4, 4}, melody, CQ_COUNT(melody)); i--;) {
    classes[melody[i].pitch % 12] = true;
  }
  double count = 0;
  for (size_t i = 0; i < notes->count; ++i) {
    count += classes[notes->items[i].pitch % 12];
  }
  assert_true(notes->count > 0);
  return count / (double)notes->count;
}

double notes_mean_pitch(const own_notes* notes)
{
  double sum = 0;
  for (size_t i = 0; i < notes->count; ++i) {
    sum += notes->items[i].pitch;
  }
  assert_true(notes->count > 0);
  return sum / (double)notes->count;
}

void notes_assert_equal(const own_notes* a, const own_notes* b)
{
  assert_true(a->count > 0);
  for (size_t i = 0; i < a->count && i < b->count; ++i) {
    assert_int_equal(a->items[i].on, b->items[i].on);
    assert_int_equal(a->items[i].off, b->items[i].off);
    assert_int_equal(a->items[i].channel, b->items[i].channel);
    assert_int_equal(a->items[i].pitch, b->items[i].pitch);
    assert_int_equal(a->items[i].velocity, b->items[i].velocity);
  }
  assert_int_equal(a->count, b->count);
}

void notes_assert_output(const host* self, const char* expected)
{
  char text[4096] = "";
  FILE* stream = fmemopen(text, sizeof(text), "w");
  for (size_t i = 0; i < self->output.count; ++i) {
    const host_message* message = &self->output.items[i];
    fprintf(stream, "%s%g", i ? ", " : "",
            round(1000 * (double)message->frame / self->options.rate) / 1000);
    for (uint32_t byte = 0; byte < message->size; ++byte) {
      fprintf(stream, " %02x", message->bytes[byte]);
    }
  }
  fclose(stream);
  assert_string_equal(text, expected);
}

size_t notes_learnt_after(host* self, const char* command)
{
  host_set_text(self, host_seconds(self), CQ_COMMAND_URI, command);
  host_run_to(self, host_seconds(self) + 0.5);
  return (size_t)host_get(self, "notes_learnt");
}
