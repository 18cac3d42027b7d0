#include "tools/fit_voices/excerpts.h"

#include "consequent/base.h"
#include "tests/support/corpus.h"
#include "tools/support/chance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_FILES = 200,
  MOST_PARTS = 5,
  MOST_TRACKS = 64,
  LEAST_NOTES = 80,
  NEIGHBOURS = 24, // How far back a note may still be sounding
};

// Music for keyboard crosses and doubles its parts far less than music for several players.
static const double MOST_CROSSED = 0.1;
static const double MOST_DOUBLED = 0.5;

// A track with more overlaps than this holds several lines.
static const double MOST_OVERLAPS = 0.04;

typedef struct {
  cq_midi_file file;
  uint16_t lines[MOST_TRACKS]; // The tracks that hold a single line
  size_t line_count;
} score;

static struct {
  const char* set;
  const char* only; // A part of the pieces' names
  float share;
  bool accompanied;
  score scores[MOST_FILES];
  size_t count;
} sources[] = {
    {.set = "ensemble", .only = "/bach-", .share = 6},
    {.set = "styles/baroque-keyboard", .only = "", .share = 6},
    {.set = "styles/renaissance", .only = "", .share = 2},
    {.set = "styles/string-quartets", .only = "", .share = 5},
    {.set = "styles/lieder", .only = "", .share = 2, .accompanied = true},
    {.set = "styles/romantic-piano", .only = "", .share = 1, .accompanied = true},
    {.set = "styles/ragtime-march", .only = "", .share = 1, .accompanied = true},
};

// Inventions, sinfonias and the Well-Tempered Clavier are what the result is measured on.
static bool is_measured_on(const char* path)
{
  static const char* const names[] = {"-invention-", "-bwv78",   "-bwv79",
                                      "-wtk",        "-fugue17", "-fugue-c-major"};
  for (size_t i = 0; i < CQ_COUNT(names); ++i) {
    if (strstr(strrchr(path, '/'), names[i])) {
      return true;
    }
  }
  return false;
}

// An accompanied melody is the top of the first track, which may hold chords.
static void find_lines(score* piece, bool accompanied)
{
  cq_ticks onsets[MOST_TRACKS] = {0};
  cq_ticks ends[MOST_TRACKS] = {0};
  double notes[MOST_TRACKS] = {0};
  double overlaps[MOST_TRACKS] = {0};
  for (size_t i = 0; i < piece->file.note_count; ++i) {
    const cq_midi_note* note = &piece->file.notes[i];
    if (note->track < MOST_TRACKS) {
      ++notes[note->track];
      overlaps[note->track] +=
          note->onset < ends[note->track] && !(accompanied && note->onset == onsets[note->track]);
      onsets[note->track] = note->onset;
      ends[note->track] = note->onset + note->length;
    }
  }
  piece->line_count = 0;
  for (unsigned track = 0; track < MOST_TRACKS; ++track) {
    if (overlaps[track] < MOST_OVERLAPS * notes[track]) {
      piece->lines[piece->line_count++] = (uint16_t)track;
    }
    if (accompanied && notes[track] > 0) {
      break;
    }
  }
}

void excerpts_open(void)
{
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    cq_corpus corpus = cq_corpus_open(sources[s].set);
    for (size_t i = 0; i < corpus.count && sources[s].count < MOST_FILES; ++i) {
      if (strstr(corpus.paths[i], sources[s].only) && !is_measured_on(corpus.paths[i])) {
        score* piece = &sources[s].scores[sources[s].count];
        piece->file = cq_corpus_read(&corpus, i);
        find_lines(piece, sources[s].accompanied);
        if (piece->line_count >= (sources[s].accompanied ? 1 : 2)) {
          ++sources[s].count;
        } else {
          cq_midi_file_free(&piece->file);
        }
      }
    }
    cq_corpus_free(&corpus);
  }
}

void excerpts_close(void)
{
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    for (size_t i = 0; i < sources[s].count; ++i) {
      cq_midi_file_free(&sources[s].scores[i].file);
    }
  }
}

// An excerpt in the making. A note's channel is its part; an accompaniment is part 1.
typedef struct {
  cq_note notes[EXCERPT_NOTES];
  size_t count;
  size_t parts;
  bool accompanied;
} draft;

// Takes the top line of some tracks, from somewhere in the piece.
static void cut(cq_random* random, const score* piece, draft* out)
{
  static const float part_counts[] = {0, 0, 15, 40, 37, 8};
  uint16_t lines[MOST_TRACKS];
  memcpy(lines, piece->lines, sizeof lines);
  const size_t wanted = cq_random_choose(random, part_counts, CQ_COUNT(part_counts));
  out->parts = out->accompanied ? 1 : CQ_MIN(wanted, piece->line_count);
  for (size_t i = 0; !out->accompanied && i < out->parts; ++i) {
    const size_t other = i + cq_random_below(random, piece->line_count - i);
    const uint16_t line = lines[other];
    lines[other] = lines[i];
    lines[i] = line;
  }
  const cq_midi_file* file = &piece->file;
  cq_note* last[MOST_PARTS] = {0};
  out->count = 0;
  const size_t start = cq_random_below(random, file->note_count);
  for (size_t i = start < LEAST_NOTES ? 0 : start - LEAST_NOTES;
       i < file->note_count && out->count < EXCERPT_NOTES; ++i) {
    const cq_midi_note* note = &file->notes[i];
    uint8_t part = 0;
    while (part < out->parts && lines[part] != note->track) {
      ++part;
    }
    if (part == out->parts && !out->accompanied) {
      continue;
    }
    cq_note* before = part < out->parts ? last[part] : NULL;
    if (before && before->onset < note->onset) {
      before->length = (int32_t)CQ_MIN(before->length, note->onset - before->onset);
    }
    const bool in_chord = before && before->onset == note->onset;
    if (in_chord && out->accompanied) {
      before->channel = 1;
    }
    const cq_midi_timing* timing = cq_midi_file_timing(file, note->onset);
    last[part] = in_chord && !out->accompanied ? before : &out->notes[out->count++];
    *last[part] = (cq_note){
        .onset = note->onset,
        .length = (int32_t)note->length,
        .in_bar = (int32_t)((note->onset - timing->bar_line) % cq_metre_bar(timing->metre)),
        .metre = timing->metre,
        .channel = part,
        .pitch = note->pitch};
  }
}

// Moves the parts apart until their registers lie as under two hands. An accompaniment goes below.
static void spread(cq_random* random, draft* out)
{
  const size_t parts = out->parts + out->accompanied;
  double means[MOST_PARTS] = {0};
  double counts[MOST_PARTS] = {0};
  for (const cq_note* note = out->notes; note < out->notes + out->count; ++note) {
    means[note->channel] += (note->pitch - means[note->channel]) / ++counts[note->channel];
  }
  int shifts[MOST_PARTS] = {0};
  double ceiling = CQ_PITCHES;
  for (size_t done = 0; done < parts; ++done) {
    size_t top = 0;
    for (size_t part = 0; part < parts; ++part) {
      top = means[part] > means[top] ? part : top;
    }
    top = out->accompanied ? done : top;
    shifts[top] = (int)CQ_MIN(0, ceiling - means[top]);
    ceiling = means[top] + shifts[top] -
              (out->accompanied ? random_between(random, 8, 20) : random_between(random, 1, 6));
    means[top] = -1;
  }
  for (cq_note* note = out->notes; note < out->notes + out->count; ++note) {
    note->pitch = (uint8_t)CQ_MAX(note->pitch + shifts[note->channel], 0);
  }
}

// Counts the pairs of notes that sound together and are so, by their parts. Returns their share.
static double share_of_pairs(const draft* out, bool (*is_so)(const cq_note* a, const cq_note* b),
                             size_t* by_parts)
{
  size_t total = 0;
  for (const cq_note* b = out->notes; b < out->notes + out->count; ++b) {
    for (const cq_note* a = b - CQ_MIN(b - out->notes, NEIGHBOURS); a < b; ++a) {
      if (a->channel != b->channel && cq_note_end(a) > b->onset && is_so(a, b)) {
        ++by_parts[a->channel * MOST_PARTS + b->channel];
        ++total;
      }
    }
  }
  return (double)total / (double)out->count;
}

static bool doubles(const cq_note* a, const cq_note* b)
{
  return a->onset == b->onset && a->length == b->length && (a->pitch - b->pitch) % 12 == 0;
}

static bool rises(const cq_note* a, const cq_note* b)
{
  return a->pitch < b->pitch;
}

static bool falls(const cq_note* a, const cq_note* b)
{
  return a->pitch > b->pitch;
}

static bool is_doubled(const draft* out)
{
  size_t pairs[MOST_PARTS * MOST_PARTS] = {0};
  return share_of_pairs(out, doubles, pairs) * (double)out->parts > MOST_DOUBLED;
}

static bool is_crossed(const draft* out)
{
  size_t up[MOST_PARTS * MOST_PARTS] = {0};
  size_t down[MOST_PARTS * MOST_PARTS] = {0};
  share_of_pairs(out, rises, up);
  share_of_pairs(out, falls, down);
  size_t crossed = 0;
  for (size_t a = 0; a < MOST_PARTS; ++a) {
    for (size_t b = 0; b < a; ++b) {
      const size_t ab = a * MOST_PARTS + b;
      const size_t ba = b * MOST_PARTS + a;
      crossed += CQ_MIN(up[ab] + down[ba], down[ab] + up[ba]);
    }
  }
  return (double)crossed > MOST_CROSSED * (double)out->count;
}

static int by_onset_and_from_the_top(const void* left, const void* right)
{
  const cq_note* a = left;
  const cq_note* b = right;
  if (a->onset != b->onset) {
    return a->onset < b->onset ? -1 : 1;
  }
  if (a->pitch != b->pitch) {
    return b->pitch - a->pitch;
  }
  return a->length != b->length ? b->length - a->length : a->channel - b->channel;
}

// A key is struck once for two parts, and comes up before it is struck again.
static void merge(draft* out)
{
  qsort(out->notes, out->count, sizeof *out->notes, by_onset_and_from_the_top);
  cq_note* keys[CQ_PITCHES] = {0};
  size_t kept = 0;
  for (size_t i = 0; i < out->count; ++i) {
    const cq_note note = out->notes[i];
    cq_note* before = keys[note.pitch];
    if (!before || before->onset != note.onset) {
      if (before) {
        before->length = (int32_t)CQ_MIN(before->length, note.onset - before->onset);
      }
      keys[note.pitch] = &out->notes[kept];
      out->notes[kept++] = note;
    }
  }
  out->count = kept;
}

// Plays it at a likely pace: half of the time as written, else with a touch from staccato to
// legato.
static void perform(cq_random* random, const draft* out, excerpt* drawn)
{
  double onsets = 1;
  for (size_t i = 1; i < out->count; ++i) {
    onsets += out->notes[i].onset != out->notes[i - 1].onset;
  }
  const double ticks = (double)(out->notes[out->count - 1].onset - out->notes[0].onset + 1);
  const double tick = 130 * pow(4, cq_random_unit(random)) * onsets / ticks; // Milliseconds
  const bool exact = cq_random_below(random, 2);
  double touch[MOST_PARTS];
  int last[MOST_PARTS];
  const double overall = random_between(random, -0.5, 0.3);
  for (size_t part = 0; part < MOST_PARTS; ++part) {
    touch[part] = overall + random_between(random, -0.1, 0.1);
    last[part] = NO_NOTE;
  }
  drawn->count = out->count;
  for (size_t i = 0; i < out->count; ++i) {
    cq_note note = out->notes[i];
    note.tempo = (float)(60000 / (tick * CQ_QUARTER));
    if (!exact) {
      const double length = note.length * tick;
      const double share = touch[note.channel] + 0.08 * cq_random_normal(random);
      const double change =
          share * CQ_MIN(length, share > 0 ? 300 : 700) + 12 * cq_random_normal(random);
      note.length = (int32_t)(CQ_CLAMP(length + change, length / 4, length * 1.5) / tick) + 1;
    }
    drawn->strikes[i] = cq_strike_of(&note, (uint32_t)llround((double)note.onset * tick));
    drawn->parts[i] = note.channel < out->parts ? note.channel : ACCOMPANIMENT;
    drawn->previous[i] = last[note.channel];
    last[note.channel] = (int)i;
  }
}

void excerpts_draw(cq_random* random, excerpt* drawn)
{
  float shares[CQ_COUNT(sources)];
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    shares[s] = sources[s].share;
  }
  const size_t s = cq_random_choose(random, shares, CQ_COUNT(shares));
  draft out = {.accompanied = sources[s].accompanied};
  for (;;) {
    cut(random, &sources[s].scores[cq_random_below(random, sources[s].count)], &out);
    if (out.count >= LEAST_NOTES && (out.accompanied || !is_doubled(&out))) {
      spread(random, &out);
      if (!is_crossed(&out)) {
        break;
      }
    }
  }
  merge(&out);
  perform(random, &out, drawn);
}
