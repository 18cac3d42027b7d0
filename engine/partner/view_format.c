// A view as bytes. One description of each part serves for writing and for reading.

#include "consequent/view.h"

#include "motifs/catalogue.h"

#include "partner/chosen_chords.h"

#include <zlib.h>

// The bound on times. It is far past any session, and sums of such times still fit.
static const int64_t furthest = (int64_t)1 << 44U;

static const float most_stretch = 256;

enum {
  CONFIDENCE_STEPS = 100,
  SHORTEST_UNIT = 64
};

// One of the two is NULL.
typedef struct {
  cq_bytes* out;
  cq_reader* in;
} wire;

// Writes a value and returns it, or else returns the one read. Either way it is within bounds.
static int64_t carry(wire* w, int64_t value, int64_t least, int64_t most)
{
  if (w->in) {
    value = cq_get_signed(w->in, least, most);
  }
  value = CQ_CLAMP(value, least, most);
  if (w->out) {
    cq_put_signed(w->out, value);
  }
  return value;
}

static float carry_float(wire* w, float value, float least, float most)
{
  if (w->in) {
    value = cq_get_float(w->in);
  } else {
    cq_put_float(w->out, value);
  }
  return CQ_CLAMP(value, least, most);
}

static void carry_flag(wire* w, bool* flag)
{
  *flag = carry(w, *flag, 0, 1);
}

static void carry_byte(wire* w, uint8_t* byte, int least, int most)
{
  *byte = (uint8_t)carry(w, *byte, least, most);
}

static void carry_count(wire* w, size_t* count, size_t most)
{
  *count = (size_t)carry(w, (int64_t)*count, 0, (int64_t)most);
}

static void carry_ticks(wire* w, cq_ticks* ticks)
{
  *ticks = carry(w, *ticks, -furthest, furthest);
}

static void carry_timing(wire* w, cq_metre* metre, float* tempo)
{
  carry_byte(w, &metre->count, 1, UINT8_MAX);
  carry_byte(w, &metre->unit, 1, SHORTEST_UNIT);
  *tempo = carry_float(w, *tempo, CQ_SLOWEST_TEMPO, CQ_FASTEST_TEMPO);
}

static void carry_word(wire* w, uint16_t* word, int most)
{
  *word = (uint16_t)carry(w, *word, 0, most);
}

// Carries the fields that are zero in a plain note.
static void carry_expression(wire* w, cq_note* note)
{
  cq_nuance* nuance = &note->nuance;
  carry_byte(w, &note->kind, 0, CQ_NOTE_DRUM);
  carry_byte(w, &note->member, 0, CQ_CHANNELS);
  carry_word(w, &note->sustain, CQ_LONGEST_SUSTAIN);
  carry_word(w, &nuance->pedal_up, UINT16_MAX);
  carry_word(w, &nuance->pedal_down, UINT16_MAX);
  carry_byte(w, &nuance->keyswitch, 0, CQ_PITCHES);
  carry_byte(w, &nuance->point_count, 0, CQ_MOST_POINTS);
  for (size_t i = 0; i < nuance->point_count; ++i) {
    cq_point* point = &nuance->points[i];
    carry_byte(w, &point->controller, CQ_BEND, CQ_TIMBRE);
    carry_byte(w, &point->at, i ? point[-1].at : 0, CQ_POINT_END);
    carry_word(w, &point->value, cq_controller_highest(point->controller));
  }
}

static bool is_plain(const cq_note* note)
{
  const cq_nuance* nuance = &note->nuance;
  return !(note->kind || note->member || note->sustain || nuance->pedal_up || nuance->pedal_down ||
           nuance->keyswitch || nuance->point_count);
}

static void carry_note(wire* w, cq_heard* heard, const cq_note* before)
{
  cq_note* note = &heard->note;
  bool retimed =
      !before || !cq_metre_equals(note->metre, before->metre) || note->tempo != before->tempo;
  bool plain = is_plain(note);
  bool* const flags[] = {&retimed,
                         &plain,
                         &heard->voice_start,
                         &heard->under_chord,
                         &heard->own,
                         &heard->segment_start,
                         &heard->phrase_start};
  unsigned bits = 0;
  for (unsigned i = 0; i < CQ_COUNT(flags); ++i) {
    bits |= (unsigned)*flags[i] << i;
  }
  bits = (unsigned)carry(w, bits, 0, (1 << CQ_COUNT(flags)) - 1);
  for (unsigned i = 0; i < CQ_COUNT(flags); ++i) {
    *flags[i] = bits >> i & 1U;
  }
  if (retimed || !before) {
    carry_timing(w, &note->metre, &note->tempo);
  } else {
    note->metre = before->metre;
    note->tempo = before->tempo;
  }
  if (before) {
    note->onset =
        before->onset + carry(w, note->onset - before->onset, 0, furthest - before->onset);
  } else {
    carry_ticks(w, &note->onset);
  }
  note->deviation = (int32_t)carry(w, note->deviation, -CQ_LONGEST_NOTE, CQ_LONGEST_NOTE);
  note->length = (int32_t)carry(w, note->length, 1, CQ_LONGEST_NOTE);
  note->in_bar = (int32_t)carry(w, note->in_bar, 0, cq_metre_bar(note->metre));
  carry_byte(w, &note->channel, 0, CQ_CHANNELS - 1);
  carry_byte(w, &note->pitch, 0, CQ_PITCHES - 1);
  carry_byte(w, &note->velocity, 1, INT8_MAX);
  carry_byte(w, &heard->voice, 0, CQ_MOST_VOICES - 1);
  carry_byte(w, &heard->role, 0, CQ_ROLES - 1);
  if (plain) {
    note->kind = note->member = 0;
    note->sustain = 0;
    note->nuance = (cq_nuance){0};
  } else {
    carry_expression(w, note);
  }
}

static void carry_notes(wire* w, cq_heard* notes, size_t* count, size_t most)
{
  carry_count(w, count, most);
  for (size_t i = 0; i < *count; ++i) {
    carry_note(w, &notes[i], i ? &notes[i - 1].note : NULL);
  }
}

static void carry_key(wire* w, cq_key* key)
{
  carry_byte(w, &key->tonic, 0, 11);
  carry_byte(w, &key->mode, 0, CQ_LOCRIAN);
  carry_flag(w, &key->minor);
  carry_word(w, &key->scale, CQ_ALL_CLASSES);
}

static void carry_state(wire* w, cq_view* view)
{
  view->activity = (cq_activity)carry(w, view->activity, 0, CQ_ACTIVITY_BYPASSED);
  carry_key(w, &view->key);
  view->key.confidence =
      (float)carry(w, lroundf(view->key.confidence * CONFIDENCE_STEPS), 0, CONFIDENCE_STEPS) /
      CONFIDENCE_STEPS;

  cq_grid* grid = &view->grid;
  carry_ticks(w, &grid->bar_line);
  grid->clock_bar_line = (double)carry(w, llround(grid->clock_bar_line), -furthest, furthest);
  grid->stretch = carry_float(w, (float)grid->stretch, 1 / most_stretch, most_stretch);
  carry_timing(w, &grid->metre, &grid->tempo);
  carry_flag(w, &view->follows_player);
  if (carry(w, view->song_origin != CQ_NOWHERE, 0, 1)) {
    carry_ticks(w, &view->song_origin);
  } else {
    view->song_origin = CQ_NOWHERE;
  }

  carry_flag(w, &view->holding);
  carry_flag(w, &view->cued);
  carry_flag(w, &view->fresh);
  carry_flag(w, &view->can_undo);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    carry_count(w, &view->set_aside[slot], CQ_MOST_JOURNAL_NOTES);
  }
  carry_count(w, &view->chosen, CQ_MOST_SHOWN_ALTERNATIVES - 1);
  carry_count(w, &view->alternative_count, CQ_MOST_SHOWN_ALTERNATIVES);
  carry_count(w, &view->answer_count, CQ_MOST_ANSWERS);
  carry_count(w, &view->take_count, CQ_MOST_JOURNAL_NOTES);
  carry_count(w, &view->skipped_takes, view->take_count);
}

static void carry_heard(wire* w, cq_view* view)
{
  carry_notes(w, view->heard, &view->heard_count, CQ_MOST_SHOWN_HEARD);
  for (cq_motif_mark* mark = view->marks; mark < view->marks + view->heard_count; ++mark) {
    carry_byte(w, &mark->motif, 0, CQ_MOST_THEMES);
    if (mark->motif) {
      carry_flag(w, &mark->first);
      carry_flag(w, &mark->inverted);
    }
  }
  cq_echo* echo = &view->echo;
  carry_count(w, &echo->count, CQ_MOST_ECHOED_NOTES);
  for (size_t i = 0; i < echo->count; ++i) {
    echo->heard[i] = (uint32_t)carry(w, echo->heard[i], 0, CQ_MOST_SHOWN_HEARD - 1);
    echo->offered[i] = (uint32_t)carry(w, echo->offered[i], 0, CQ_MOST_SHOWN_NOTES - 1);
  }
}

static void carry_chords(wire* w, cq_view* view)
{
  carry_ticks(w, &view->offer_bar_line);
  carry_count(w, &view->chord_count, CQ_MOST_SHOWN_CHORDS);
  for (cq_sheet_chord* each = view->chords; each < view->chords + view->chord_count; ++each) {
    carry_ticks(w, &each->start);
    each->end = each->start + carry(w, each->end - each->start, 1, INT32_MAX);
    carry_byte(w, &each->chord.root, 0, 11);
    carry_byte(w, &each->chord.bass, 0, 11);
    carry_byte(w, &each->chord.quality, 0, CQ_QUALITIES - 1);
    carry_flag(w, &each->chord.implied);
    carry_word(w, &each->chord.tones, CQ_ALL_CLASSES);
    carry_key(w, &each->key);
    each->section.number = (uint32_t)carry(w, each->section.number, 0, INT32_MAX);
    each->section.letter = (uint32_t)carry(w, each->section.letter, 0, INT32_MAX);
  }
}

static void carry_guides(wire* w, cq_view* view)
{
  if (w->out) {
    cq_chosen_chords_write(&view->chosen_chords, w->out);
  } else {
    const cq_status status = cq_chosen_chords_read(&view->chosen_chords, w->in);
    w->in->failed |= status != CQ_OK;
  }
  carry_byte(w, &view->gesture.quarters, 0, UINT8_MAX);
  for (size_t i = 0; i < CQ_GESTURE_POINTS; ++i) {
    carry_byte(w, &view->gesture.pitches[i], 0, CQ_PITCHES - 1);
  }
  carry_byte(w, &view->sketch.count, 0, CQ_MOST_PLACED_NOTES);
  for (size_t i = 0; i < view->sketch.count; ++i) {
    carry_byte(w, &view->sketch.notes[i].step, 0, UINT8_MAX);
    carry_byte(w, &view->sketch.notes[i].steps, 0, UINT8_MAX);
    carry_byte(w, &view->sketch.notes[i].pitch, 0, CQ_PITCHES - 1);
  }
}

static void carry_phrase(wire* w, cq_shown_phrase* phrase)
{
  phrase->id = (uint64_t)carry(w, (int64_t)phrase->id, 0, furthest);
  carry_ticks(w, &phrase->start);
  phrase->end = carry(w, phrase->end, phrase->start + 1, phrase->start + INT32_MAX);
  carry_flag(w, &phrase->judged);
  carry_notes(w, phrase->notes, &phrase->count, CQ_MOST_SHOWN_NOTES);
}

static void carry_take(wire* w, cq_shown_take* take)
{
  take->origin = (cq_origin)carry(w, take->origin, 0, CQ_ORIGIN_REJECTED);
  carry_count(w, &take->notes, CQ_MOST_JOURNAL_NOTES);
  take->bars = carry(w, take->bars, 0, furthest);
  take->song_bar = carry(w, take->song_bar, 0, furthest);
  carry_notes(w, take->glimpse, &take->count, CQ_MOST_GLIMPSED_NOTES);
}

enum {
  STATE,
  HEARD,
  CHORDS,
  GUIDES,
  OFFER,
  ALTERNATIVES,
  ANSWERS = ALTERNATIVES + CQ_MOST_SHOWN_ALTERNATIVES,
  TAKES = ANSWERS + CQ_MOST_ANSWERS,
};

_Static_assert(TAKES + CQ_MOST_SHOWN_TAKES == CQ_VIEW_PARTS, "each part has a place in a digest");

static void carry_part(wire* w, cq_view* view, size_t part)
{
  if (part == STATE) {
    carry_state(w, view);
  } else if (part == HEARD) {
    carry_heard(w, view);
  } else if (part == CHORDS) {
    carry_chords(w, view);
  } else if (part == GUIDES) {
    carry_guides(w, view);
  } else if (part == OFFER) {
    carry_phrase(w, &view->offer);
  } else if (part < ANSWERS) {
    carry_phrase(w, &view->alternatives[part - ALTERNATIVES]);
  } else if (part < TAKES) {
    carry_phrase(w, &view->answers[part - ANSWERS]);
  } else {
    carry_take(w, &view->takes[part - TAKES]);
  }
}

static bool is_in_use(const cq_view* view, size_t part)
{
  if (part >= TAKES) {
    return part - TAKES < cq_view_shown_takes(view);
  }
  return part >= ANSWERS ? part - ANSWERS < view->answer_count
                         : part < ALTERNATIVES + view->alternative_count;
}

void cq_view_write(cq_view* view, cq_view_digest* sent, cq_bytes* bytes)
{
  for (size_t part = 0; part < CQ_VIEW_PARTS; ++part) {
    if (!is_in_use(view, part)) {
      continue;
    }
    const size_t start = bytes->size;
    cq_put_unsigned(bytes, part);
    carry_part(&(wire){.out = bytes}, view, part);
    if (bytes->failed) {
      return;
    }
    const size_t size = bytes->size - start;
    const uint64_t sum = (uint64_t)size << 32U | crc32_z(0, bytes->data + start, size);
    bytes->size = sum == sent->sums[part] ? start : bytes->size;
    sent->sums[part] = sum;
  }
}

bool cq_view_read(cq_view* view, const void* data, size_t size)
{
  cq_reader reader = {.data = data, .left = size};
  while (reader.left && !reader.failed) {
    carry_part(&(wire){.in = &reader}, view, cq_get_unsigned(&reader, CQ_VIEW_PARTS - 1));
  }
  return !reader.failed;
}
