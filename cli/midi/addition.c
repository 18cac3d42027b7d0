#include "midi/addition.h"

#include <stdlib.h>

enum {
  KEYS = CQ_CHANNELS * CQ_PITCHES,
  // A new note ends this long before the file strikes its key. At the same tick our note-off would
  // come second, as our track does, and end the file's note.
  CLEARANCE = CQ_QUARTER / 96,
};

// A time in which a key is down.
typedef struct {
  cq_ticks start;
  cq_ticks end;
  unsigned key;
} span;

typedef struct {
  span* items;
  size_t count;
} spans;

void cq_messages_add(cq_messages* messages, cq_ticks tick, uint8_t status, uint8_t first,
                     uint8_t second)
{
  cq_message* items =
      cq_grow(messages->items, &messages->capacity, messages->count + 1, sizeof(*items));
  if (!items) {
    messages->failed = true;
    return;
  }
  items[messages->count] = (cq_message){tick, (uint32_t)messages->count, {status, first, second}};
  messages->items = items;
  ++messages->count;
}

static int compare_messages(const void* left, const void* right)
{
  const cq_message* a = left;
  const cq_message* b = right;
  return CQ_ORDER(a->tick - b->tick, CQ_SIGN(a->order, b->order));
}

void cq_messages_sort(cq_messages* messages)
{
  if (messages->count) {
    qsort(messages->items, messages->count, sizeof(cq_message), compare_messages);
  }
}

cq_new_track* cq_addition_add(cq_addition* addition, const cq_midi_part* part, uint8_t channel)
{
  cq_new_track* tracks =
      cq_grow(addition->tracks, &addition->capacity, addition->count + 1, sizeof(*tracks));
  if (!tracks) {
    return NULL;
  }
  addition->tracks = tracks;
  tracks[addition->count] =
      (cq_new_track){.part = part, .channel = channel, .sound = cq_sound_unset()};
  return &tracks[addition->count++];
}

void cq_addition_free(cq_addition* addition)
{
  for (size_t i = 0; i < addition->count; ++i) {
    free(addition->tracks[i].messages.items);
  }
  free(addition->tracks);
  *addition = (cq_addition){0};
}

bool cq_track_has_notes(const cq_new_track* track)
{
  size_t i = 0;
  while (i < track->messages.count && !cq_message_is_note(&track->messages.items[i])) {
    ++i;
  }
  return i < track->messages.count;
}

static int compare_spans(const void* left, const void* right)
{
  const span* a = left;
  const span* b = right;
  return CQ_ORDER(CQ_SIGN(a->key, b->key), CQ_SIGN(a->start, b->start));
}

// Sorts them, and joins those that overlap.
static void join_spans(spans* list)
{
  qsort(list->items, list->count, sizeof(span), compare_spans);
  span* last = list->items;
  for (const span* next = list->items; next < list->items + list->count; ++next) {
    if (next->key == last->key && next->start <= last->end) {
      last->end = CQ_MAX(last->end, next->end);
    } else {
      *++last = *next;
    }
  }
  list->count = CQ_MIN(list->count, (size_t)(last - list->items) + 1);
}

// Numbers each key of each channel of each port.
static unsigned key_of(const cq_midi_part* part, unsigned channel, unsigned pitch)
{
  return (part ? part->port : 0U) * KEYS + channel % CQ_CHANNELS * CQ_PITCHES + pitch;
}

// Shortens a note to a stretch in which its key is free. The result is empty if that stretch would
// begin after the note's middle.
static span fit(const span* busy, size_t count, span note)
{
  size_t low = 0;
  for (size_t high = count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (busy[middle].key < note.key ||
        (busy[middle].key == note.key && busy[middle].end <= note.start)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const cq_ticks latest = note.start + (note.end - note.start) / 2;
  for (; low < count && busy[low].key == note.key && busy[low].start < note.end + CLEARANCE;
       ++low) {
    if (busy[low].start > note.start + 2 * CLEARANCE) {
      note.end = busy[low].start - CLEARANCE;
    } else {
      note.start = busy[low].end;
    }
  }
  note.end = note.start > latest ? note.start : note.end;
  return note;
}

static void give_way(cq_new_track* track, spans* busy)
{
  cq_messages* messages = &track->messages;
  join_spans(busy);
  const size_t known = busy->count;
  cq_message* struck[KEYS] = {0};
  for (size_t i = 0; i < messages->count; ++i) {
    cq_message* message = &messages->items[i];
    const unsigned key = key_of(track->part, message->bytes[0], message->bytes[1]);
    cq_message** on = &struck[key % KEYS];
    message->order = (uint32_t)i;
    if (cq_message_is_note_on(message)) {
      *on = message;
    } else if (cq_message_is_note(message) && *on) {
      const span wanted = {(*on)->tick, CQ_MAX(message->tick, (*on)->tick + 1), key};
      const span note = fit(busy->items, known, wanted);
      (*on)->tick = note.start;
      message->tick = note.end;
      if (note.start < note.end) {
        busy->items[busy->count++] = note;
      } else {
        (*on)->bytes[0] = message->bytes[0] = 0;
      }
      *on = NULL;
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < messages->count; ++i) {
    messages->items[kept] = messages->items[i];
    kept += messages->items[i].bytes[0] != 0;
  }
  messages->count = kept;
  cq_messages_sort(messages);
}

bool cq_addition_give_way(cq_addition* addition, const cq_midi_file* file)
{
  size_t most = file->note_count + 1;
  for (size_t i = 0; i < addition->count; ++i) {
    most += addition->tracks[i].messages.count / 2;
  }
  spans busy = {calloc(most, sizeof(span)), 0};
  if (!busy.items) {
    return false;
  }
  for (const cq_midi_note* note = file->notes; note < file->notes + file->note_count; ++note) {
    const cq_midi_part* part = &file->parts[note->part];
    // A note with no note-off cannot end one of ours.
    const cq_ticks end = note->onset + (note->off_offset ? note->length : 1);
    if (end > addition->start) {
      busy.items[busy.count++] = (span){note->onset, end, key_of(part, part->channel, note->pitch)};
    }
  }
  for (size_t i = 0; i < addition->count; ++i) {
    if (addition->tracks[i].messages.count) {
      give_way(&addition->tracks[i], &busy);
    }
  }
  free(busy.items);
  return true;
}
