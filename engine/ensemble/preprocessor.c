#include "ensemble/preprocessor.h"

#include <stdlib.h>

enum {
  // An overlap or a gap is a slip if it is shorter than a sixteenth and this share of the note.
  SLIP = CQ_QUARTER / 4,
  SLIP_SHARE = 5,
  // Keys that go down within this are one chord.
  SPREAD = CQ_QUARTER / 16,
  LARGEST_CHORD = 16,
  // The author's costs, in our ticks
  RARITY_COST = 30,
  SHIFT_COST = 4,
  // For a long note off the sixteenths and triplets, and for a 32nd note in a fast tempo
  AWKWARD_COST = 200,
  FAST_TEMPO = 160,
  // How far candidates are sought, in steps. The nearest onsets are never further
  REACH = 4,
  // Longer notes are cut short, so that a stuck key does not fill bars without end.
  LONGEST_HELD = 64 * CQ_QUARTER,
  MOST_SILENT_BARS = 2,
};

typedef struct {
  cq_net_note* items;
  size_t count;
  size_t capacity;
  bool failed;
} note_list;

cq_net_bar cq_net_bar_of(cq_metre metre)
{
  static const uint8_t counts[] = {12, 9, 6, 4, 3, 2};
  const bool simple = metre.unit == 2 || metre.unit == 4 || metre.unit == 8;
  for (size_t i = 0; simple && i < CQ_COUNT(counts); ++i) {
    const cq_metre part = {counts[i], metre.unit};
    if (metre.count % part.count == 0 && !(cq_metre_is_compound(part) && part.unit == 2)) {
      return (cq_net_bar){.length = (int16_t)(cq_metre_bar(part) / cq_net_step_ticks(part)),
                          .metre = part};
    }
  }
  return (cq_net_bar){0};
}

// How many basic durations a length has beyond one: they are 3 or 4 steps times a power of two.
static int rarity(int steps, int unit)
{
  return __builtin_popcount((unsigned)(steps / unit)) - 1;
}

cq_net_note cq_net_quantise(cq_net_token token, int32_t step_ticks)
{
  const int32_t onset = (int32_t)((token.onset + step_ticks / 2) / step_ticks);
  const int32_t length = (int32_t)(CQ_MIN(token.length, LONGEST_HELD) / step_ticks);
  cq_net_note best = {0, 0, cq_net_pitch_class(token.pitch), cq_net_instrument(token.program)};
  const bool played = token.onset % step_ticks || token.length % step_ticks;
  cq_ticks least = INT64_MAX;
  for (int32_t steps = CQ_MAX(length - REACH, 3); steps <= length + REACH; ++steps) {
    // Whole notes within a long one are no rarity: it is split later.
    const int rest = (steps - 1) % (4 * CQ_NET_QUARTER) + 1;
    const int rare =
        CQ_MIN(rest % 3 ? INT16_MAX : rarity(rest, 3), rest % 4 ? INT16_MAX : rarity(rest, 4));
    const cq_ticks error = llabs((cq_ticks)steps * step_ticks - CQ_MIN(token.length, LONGEST_HELD));
    for (int32_t at = CQ_MAX(onset - REACH, 0); at <= onset + REACH; ++at) {
      // A duplet starts among duplets, and a triplet among triplets.
      const bool fits = (at % 3 == 0 && steps % 3 == 0) || (at % 4 == 0 && steps % 4 == 0);
      const bool awkward = (steps >= CQ_NET_EIGHTH && at % (steps % 6 ? 1 : 6) && at % 8) ||
                           (token.tempo > FAST_TEMPO && (at % 2 || steps % 2));
      // A long note that lies near a 32nd, and not on it, is more likely a plainer one played
      // freely.
      const bool fussy = played && steps >= CQ_NET_EIGHTH && (at % 2 || steps % 2);
      const cq_ticks cost = error * (rare + 1) + RARITY_COST * rare +
                            (awkward || fussy) * AWKWARD_COST +
                            SHIFT_COST * llabs((cq_ticks)at * step_ticks - token.onset);
      if (fits && cost < least) {
        least = cost;
        best.onset = at;
        best.length = steps;
      }
    }
  }
  return best;
}

static int compare_in_time(const void* left, const void* right)
{
  const cq_net_token* a = left;
  const cq_net_token* b = right;
  return CQ_ORDER(CQ_SIGN(a->onset, b->onset), CQ_SIGN(a->track, b->track), a->pitch - b->pitch,
                  CQ_SIGN(a->length, b->length), a->program - b->program);
}

static int compare_in_track(const void* left, const void* right)
{
  const int order =
      CQ_SIGN(((const cq_net_token*)left)->track, ((const cq_net_token*)right)->track);
  return order ? order : compare_in_time(left, right);
}

// Ends each note where a later one of its track starts, if it nearly does.
static void mend(cq_net_token* tokens, size_t count)
{
  qsort(tokens, count, sizeof(*tokens), compare_in_track);
  for (size_t i = 0; i < count; ++i) {
    const cq_ticks end = tokens[i].onset + tokens[i].length;
    size_t next = i + 1;
    for (size_t beyond = count; next < beyond;) {
      const size_t middle = (next + beyond) / 2;
      const bool sooner = tokens[middle].track == tokens[i].track && tokens[middle].onset < end;
      *(sooner ? &next : &beyond) = middle + sooner;
    }
    cq_ticks slip = CQ_MIN(SLIP, tokens[i].length / SLIP_SHARE);
    for (size_t j = next - 1; j <= next && j < count; ++j) {
      if (tokens[j].track == tokens[i].track && llabs(tokens[j].onset - end) < slip) {
        slip = llabs(tokens[j].onset - end);
        tokens[i].length = tokens[j].onset - tokens[i].onset;
      }
    }
  }
}

static bool held_alike(const cq_net_token* a, const cq_net_token* b)
{
  return llabs(a->length - b->length) <=
         CQ_MIN(SLIP, CQ_MAX(a->length, b->length) / SLIP_SHARE) - 1;
}

// Lets a chord vote on one of its notes. All vote on the onset, and those that were held about as
// long vote on the length.
static cq_net_note unify(const cq_net_token* tokens, const cq_net_note* notes, size_t count,
                         size_t index)
{
  cq_net_note unified = notes[index];
  size_t most[2] = {0, 0};
  for (size_t i = 0; i < count; ++i) {
    size_t votes[2] = {0, 0};
    for (size_t j = 0; j < count; ++j) {
      votes[0] += notes[j].onset == notes[i].onset;
      votes[1] += notes[j].length == notes[i].length && held_alike(&tokens[j], &tokens[index]);
    }
    unified.onset = votes[0] > most[0] ? notes[i].onset : unified.onset;
    unified.length = votes[1] > most[1] ? notes[i].length : unified.length;
    most[0] = CQ_MAX(most[0], votes[0]);
    most[1] = CQ_MAX(most[1], votes[1]);
  }
  return unified;
}

// Lists a note. One that is too long for any class of duration is cut at the bar lines.
static void split(note_list* list, cq_net_note note, int32_t bar)
{
  const bool cut = note.length > CQ_NET_LONGEST;
  for (int32_t left = note.length; left >= cq_net_steps(1) && !list->failed; left -= note.length) {
    const int32_t room = bar - note.onset % bar;
    note.length = !cut ? left : CQ_MIN(left, room);
    note.length = note.length > CQ_NET_LONGEST ? 4 * CQ_NET_QUARTER : note.length;
    cq_net_note* items = cq_grow(list->items, &list->capacity, list->count + 1, sizeof(note));
    list->failed = !items;
    if (items) {
      list->items = items;
      items[list->count++] = note;
    }
    note.onset += note.length;
  }
}

static int compare_onsets(const void* left, const void* right)
{
  return CQ_SIGN(((const cq_net_note*)left)->onset, ((const cq_net_note*)right)->onset);
}

// Lists the notes of tokens that lie in one range, by onset, which counts from `start`.
static void process(note_list* list, cq_net_token* tokens, size_t count, cq_ticks start,
                    cq_net_bar bar)
{
  qsort(tokens, count, sizeof(*tokens), compare_in_track);
  list->count = 0;
  for (size_t first = 0, size = 0; first < count; first += size) {
    const cq_net_token* chord = tokens + first;
    cq_net_note notes[LARGEST_CHORD];
    for (size = 0; first + size < count && size < LARGEST_CHORD &&
                   chord[size].track == chord->track && chord[size].onset < chord->onset + SPREAD;
         ++size) {
      cq_net_token token = chord[size];
      token.onset -= start;
      notes[size] = cq_net_quantise(token, cq_net_step_ticks(bar.metre));
    }
    for (size_t i = 0; i < size; ++i) {
      split(list, unify(chord, notes, size, i), bar.length);
    }
  }
  if (list->count) {
    qsort(list->items, list->count, sizeof(*list->items), compare_onsets);
  }
}

// Writes the bars of a range, of which there are at most `most`. Returns whether the next bar
// opens a piece.
static bool write_range(cq_net_bars* bars, const note_list* list, cq_net_bar bar, int64_t most)
{
  int32_t index = 0;
  for (size_t first = 0, end = 0; first < list->count; first = end, ++index) {
    const int32_t due = list->items[first].onset / bar.length;
    if (due >= most) {
      break;
    }
    bar.opens |= due - index > MOST_SILENT_BARS;
    index = bar.opens ? due : index;
    while (end < list->count && list->items[end].onset / bar.length == index) {
      ++end;
    }
    cq_net_bars_write(bars, bar, index * bar.length, list->items + first, end - first);
    bar.opens = false;
  }
  return bar.opens || most - index > MOST_SILENT_BARS;
}

static bool share_bar_lines(const cq_net_token* a, const cq_net_token* b)
{
  return cq_metre_equals(a->metre, b->metre) &&
         (b->bar_line - a->bar_line) % cq_metre_bar(a->metre) == 0;
}

cq_status cq_net_preprocess(cq_net_bars* bars, cq_net_token* tokens, size_t count, bool kept_out)
{
  // Steps are counted in 32 bits, which hold weeks of music.
  const cq_ticks longest_range = (cq_ticks)INT32_MAX * 16;
  mend(tokens, count);
  qsort(tokens, count, sizeof(*tokens), compare_in_time);
  note_list list = {0};
  bool opens = true;
  // A range lasts until the metre changes or its bar lines move.
  for (size_t next = 0, first = 0, end = 0; next < count; first = end) {
    const cq_net_token range = tokens[next];
    while (next < count && share_bar_lines(&range, &tokens[next])) {
      ++next;
    }
    const cq_ticks span = next < count
                              ? CQ_MIN(tokens[next].bar_line - range.bar_line, longest_range)
                              : longest_range;
    // A note that is a little early belongs to the bar that it anticipates.
    while (end < next && tokens[end].onset + SPREAD < range.bar_line + span) {
      ++end;
    }
    cq_net_bar bar = cq_net_bar_of(range.metre);
    bar.opens = opens;
    bar.kept_out = kept_out;
    opens = true;
    if (bar.length) {
      const cq_ticks bar_ticks = cq_metre_bar(bar.metre);
      process(&list, tokens + first, end - first, range.bar_line, bar);
      opens = write_range(bars, &list, bar, cq_ceil_to(span, bar_ticks) / bar_ticks);
    }
  }
  free(list.items);
  return list.failed || bars->failed ? CQ_NO_MEMORY : CQ_OK;
}

cq_net_token* cq_net_tokens(const cq_net_bars* bars, size_t first, size_t* count)
{
  cq_net_token* tokens = calloc(bars->event_count + 1, sizeof *tokens);
  cq_ticks line = 0;
  *count = 0;
  for (size_t index = first; tokens && index < bars->count; ++index) {
    const cq_net_run run = cq_net_bars_run(bars, index);
    const cq_metre metre = bars->bars[index].metre;
    const cq_ticks step = cq_net_step_ticks(metre);
    for (size_t i = 0; i < run.count; ++i) {
      const uint8_t* of = run.events[i].of;
      tokens[*count] = (cq_net_token){.onset = line + run.events[i].at * step,
                                      .length = cq_net_steps(of[CQ_NET_DURATION]) * step,
                                      .track = of[CQ_NET_INSTRUMENT],
                                      .pitch = (uint8_t)(CQ_NET_LOWEST + of[CQ_NET_PITCH]),
                                      .program = cq_net_program(of[CQ_NET_INSTRUMENT]),
                                      .metre = metre,
                                      .bar_line = line};
      *count += of[CQ_NET_DURATION] != 0;
    }
    line += cq_metre_bar(metre);
  }
  return tokens;
}

bool cq_net_reads_metre(cq_metre metre)
{
  return cq_net_bar_of(metre).length;
}
