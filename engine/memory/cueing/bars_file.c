// Bars as a style has them: their chords, and the notes of those that are figures.

#include "memory/cueing/bars.h"

enum {
  BARS_AT_A_TIME = 1024
};

static void write_chord(cq_chord chord, cq_bytes* bytes)
{
  cq_put_unsigned(bytes, chord.quality);
  cq_put_unsigned(bytes, chord.root);
  cq_put_unsigned(bytes, chord.bass);
  cq_put_unsigned(bytes, chord.tones);
}

static cq_chord read_chord(cq_reader* reader)
{
  cq_chord chord = {.quality = (uint8_t)cq_get_unsigned(reader, CQ_QUALITIES - 1)};
  chord.root = (uint8_t)cq_get_unsigned(reader, 11);
  chord.bass = (uint8_t)cq_get_unsigned(reader, 11);
  chord.tones = (uint16_t)cq_get_unsigned(reader, CQ_ALL_CLASSES);
  return chord;
}

static void write_notes(const cq_kept_note* notes, size_t count, cq_bytes* bytes)
{
  size_t written = 0;
  for (size_t i = 0; i < count; ++i) {
    written += notes[i].role != CQ_ROLE_MELODY;
  }
  cq_put_unsigned(bytes, written);
  for (size_t i = 0; i < count; ++i) {
    const cq_kept_note* note = &notes[i];
    if (note->role != CQ_ROLE_MELODY) {
      cq_put_unsigned(bytes, note->in_bar);
      cq_put_signed(bytes, note->deviation);
      cq_put_unsigned(bytes, note->length);
      cq_put_unsigned(bytes, note->sustain);
      cq_put_unsigned(bytes, note->pedal_up);
      cq_put_unsigned(bytes, note->pedal_down);
      cq_put_unsigned(bytes, note->pitch);
      cq_put_unsigned(bytes, note->velocity);
      cq_put_unsigned(bytes, note->role);
      cq_put_unsigned(bytes, note->anticipates);
    }
  }
}

static cq_kept_note read_note(int32_t earliest, int32_t bar, cq_reader* reader)
{
  cq_kept_note note = {.in_bar = (uint16_t)cq_get_unsigned(reader, UINT16_MAX)};
  note.deviation = (int16_t)cq_get_signed(reader, -CQ_QUARTER, CQ_QUARTER);
  note.length = (uint16_t)cq_get_unsigned(reader, UINT16_MAX);
  note.sustain = (uint16_t)cq_get_unsigned(reader, CQ_LONGEST_SUSTAIN);
  note.pedal_up = (uint16_t)cq_get_unsigned(reader, UINT16_MAX);
  note.pedal_down = (uint16_t)cq_get_unsigned(reader, UINT16_MAX);
  note.pitch = (uint8_t)cq_get_unsigned(reader, CQ_PITCHES - 1);
  note.velocity = (uint8_t)cq_get_unsigned(reader, INT8_MAX);
  note.role = (uint8_t)cq_get_unsigned(reader, CQ_ROLE_DRUMS);
  note.anticipates = cq_get_unsigned(reader, true);
  note.channel = note.role == CQ_ROLE_DRUMS ? CQ_DRUM_CHANNEL : 0;
  note.voice = note.role;
  reader->failed |= note.in_bar < earliest || note.in_bar >= bar || !note.length || !note.velocity;
  return note;
}

void cq_bars_write(const cq_bars* bars, cq_bytes* bytes)
{
  cq_put_unsigned(bytes, bars->count);
  for (uint32_t number = 0; number < bars->count; ++number) {
    const cq_kept_bar* kept = &bars->bars[number];
    const cq_chart_bar* bar = &kept->bar;
    cq_put_unsigned(bytes, bar->metre.count - 1U);
    cq_put_unsigned(bytes, bar->metre.unit - 1U);
    cq_put_unsigned(bytes, bar->key.tonic);
    cq_put_unsigned(bytes, bar->key.mode);
    cq_put_unsigned(bytes, bar->chord_count - 1U);
    for (int i = 0; i < bar->chord_count; ++i) {
      cq_put_unsigned(bytes, (uint64_t)bar->chords[i].in_bar);
      write_chord(bar->chords[i].chord, bytes);
    }
    write_chord(kept->next, bytes);
    cq_put_signed(bytes, (int64_t)kept->tempo);
    cq_put_unsigned(bytes, kept->weight);
    cq_put_unsigned(bytes, kept->in_section);
    write_notes(&bars->notes[kept->first_note], kept->note_count, bytes);
    cq_put_unsigned(bytes, cq_bars_reach(bars, number, 1));
  }
}

static cq_chart_bar read_chart_bar(cq_reader* reader)
{
  cq_chart_bar bar = {0};
  bar.metre.count = (uint8_t)(1 + cq_get_unsigned(reader, UINT8_MAX - 1));
  bar.metre.unit = (uint8_t)(1 + cq_get_unsigned(reader, 63));
  bar.length = cq_metre_bar(bar.metre);
  const uint8_t tonic = (uint8_t)cq_get_unsigned(reader, 11);
  bar.key = cq_key_of_mode(tonic, (cq_church_mode)cq_get_unsigned(reader, CQ_LOCRIAN));
  bar.chord_count = (uint8_t)(1 + cq_get_unsigned(reader, CQ_BAR_CHORDS - 1));
  for (int i = 0; i < bar.chord_count; ++i) {
    bar.chords[i].in_bar = (int32_t)cq_get_unsigned(reader, i ? (uint64_t)bar.length - 1 : 0);
    bar.chords[i].chord = read_chord(reader);
    reader->failed |= i && bar.chords[i].in_bar <= bar.chords[i - 1].in_bar;
  }
  return bar;
}

static cq_status read_bar(cq_bars* bars, cq_reader* reader)
{
  cq_kept_bar kept = {.bar = read_chart_bar(reader)};
  kept.next = read_chord(reader);
  kept.tempo = (float)cq_get_signed(reader, CQ_SLOWEST_TEMPO, CQ_FASTEST_TEMPO);
  kept.weight = (uint16_t)cq_get_unsigned(reader, UINT16_MAX);
  kept.in_section = (uint8_t)cq_get_unsigned(reader, UINT8_MAX);
  kept.note_count = (uint8_t)cq_get_unsigned(reader, CQ_MOST_BAR_NOTES);
  cq_kept_note* notes = bars->open_notes;
  for (size_t i = 0; i < kept.note_count; ++i) {
    notes[i] = read_note(i ? notes[i - 1].in_bar : 0, kept.bar.length, reader);
  }
  const bool goes_on = cq_get_unsigned(reader, true);
  const cq_status status = reader->failed ? CQ_DAMAGED : cq_bars_add(bars, &kept, notes);
  bars->piece += !goes_on;
  return status;
}

// The bookmark is the number of bars that are left.
cq_status cq_bars_read(cq_bars* bars, cq_reader* reader, size_t* bookmark)
{
  *bookmark = *bookmark ? *bookmark : (size_t)cq_get_unsigned(reader, reader->left);
  cq_status status = reader->failed ? CQ_DAMAGED : CQ_OK;
  for (int i = 0; i < BARS_AT_A_TIME && *bookmark && status == CQ_OK; ++i, --*bookmark) {
    status = read_bar(bars, reader);
  }
  return status;
}
