#include "memory/voicings.h"

#include "consequent/base.h"

enum {
  MOST_SOUNDING = 16,
  LEGATO = CQ_QUARTER / 5,      // A note that ends this soon after an onset only overlaps it
  LONGEST_REST = CQ_QUARTER * 2 // Voices do not lead across a longer one
};

// What sounds at one onset.
typedef struct {
  uint8_t pitches[MOST_SOUNDING]; // From the top
  size_t count;
  cq_ticks end;
  int sonority;
  cq_key key;
} slice;

// How far the present piece has come.
typedef struct {
  cq_note sounding[MOST_SOUNDING]; // From the top
  size_t count;
  cq_heard latest;
  bool starts_phrase; // At the latest onset
  slice dyad;         // The last slice that had two notes or more
  slice chord;        // The last slice that spelt a triad or a seventh chord
  int approach;       // The sonority before that one
} progress;

struct cq_voicings {
  cq_voicing_counts* counts; // NULL until two notes sound together
  progress at;
};

cq_voicings* cq_voicings_new(void)
{
  return calloc(1, sizeof(cq_voicings));
}

void cq_voicings_free(cq_voicings* voicings)
{
  if (voicings) {
    free(voicings->counts);
    free(voicings);
  }
}

const cq_voicing_counts* cq_voicings_counts(const cq_voicings* voicings)
{
  return voicings->counts;
}

static bool make_room(cq_voicings* voicings)
{
  if (!voicings->counts) {
    voicings->counts = calloc(1, sizeof(cq_voicing_counts));
  }
  return voicings->counts;
}

static int bass_of(const slice* chord)
{
  return chord->pitches[chord->count - 1];
}

// Counts a step of the top voice against another, whose places in the two slices are given.
static void count_dyad(cq_voicing_tables* tables, const slice* last, size_t from, const slice* now,
                       size_t to)
{
  const int upper = cq_pitch_class(now->pitches[0] - last->pitches[0]);
  const int lower = cq_pitch_class(now->pitches[to] - last->pitches[from]);
  ++tables->dyads[upper][lower][cq_pitch_class(now->pitches[0] - now->pitches[to])];
}

static void count_motion(cq_voicing_tables* tables, cq_lower_voice voice, int semitones)
{
  if (abs(semitones) <= CQ_WIDEST_MOTION) {
    ++tables->motion[voice][semitones + CQ_WIDEST_MOTION];
  }
}

// Counts the last chord as the end of a phrase.
static void count_close(cq_voicing_tables* tables, progress* at)
{
  const slice* last = &at->chord;
  if (!last->count || at->approach == CQ_NO_SONORITY) {
    return;
  }
  const int sonority = cq_sonority_moved(last->sonority, -last->key.tonic);
  const int approach = cq_sonority_moved(at->approach, -last->key.tonic);
  ++tables->closes[last->key.minor][sonority];
  ++tables->closing_bass[cq_sonority_member(last->sonority, bass_of(last))];
  ++tables->cadences[cq_root_degree(approach)][cq_root_degree(sonority)];
  at->approach = CQ_NO_SONORITY;
}

static void count_four_parts(cq_voicing_tables* tables, const slice* last, const slice* chord)
{
  unsigned members[CQ_MEMBERS] = {0};
  for (size_t i = 0; i < chord->count; ++i) {
    const cq_chord_member member = cq_sonority_member(chord->sonority, chord->pitches[i]);
    tables->doubled[member] += ++members[member] == 2 ? 1.0F : 0.0F;
  }
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int spacing = chord->pitches[voice] - chord->pitches[voice + 1];
    ++tables->spacing[voice][CQ_MIN(spacing, CQ_SPACINGS - 1)];
    if (voice != CQ_BASS && last && last->count == chord->count) {
      count_motion(tables, voice, chord->pitches[voice + 1] - last->pitches[voice + 1]);
    }
  }
}

// `last` is NULL after a rest.
static void count_chord(cq_voicing_tables* tables, const slice* last, const slice* chord)
{
  const bool minor = chord->key.minor;
  const int sonority = cq_sonority_moved(chord->sonority, -chord->key.tonic);
  ++tables->tune[minor][sonority][cq_sonority_member(chord->sonority, chord->pitches[0])];
  ++tables->bass[minor][sonority][cq_sonority_member(chord->sonority, bass_of(chord))];
  if (last) {
    const int before = cq_sonority_moved(last->sonority, -chord->key.tonic);
    ++tables->follows[minor][before][sonority];
    ++tables->roots[cq_root_degree(before)][cq_root_degree(sonority)];
    count_motion(tables, CQ_BASS, bass_of(chord) - bass_of(last));
  }
  if (chord->count == CQ_LOWER_VOICES + 1) {
    count_four_parts(tables, last, chord);
  }
}

static bool leads_to(const slice* last, cq_ticks onset)
{
  return last->count && onset - last->end <= LONGEST_REST;
}

// Counts what sounds at the latest onset, now that all its notes are in.
static cq_status settle(cq_voicings* voicings)
{
  progress* at = &voicings->at;
  if (at->starts_phrase && voicings->counts) {
    count_close(&voicings->counts->of, at);
  }
  at->starts_phrase = false;
  if (at->count < 2) {
    return CQ_OK;
  }
  if (!make_room(voicings)) {
    return CQ_NO_MEMORY;
  }
  cq_voicing_tables* tables = &voicings->counts->of;
  const cq_note* latest = &at->latest.note;
  slice now = {.count = at->count, .end = latest->onset, .key = at->latest.key};
  unsigned classes = 0;
  size_t struck = 0;
  for (size_t i = 0; i < at->count; ++i) {
    now.pitches[i] = at->sounding[i].pitch;
    now.end = CQ_MAX(now.end, cq_note_end(&at->sounding[i]));
    classes |= cq_class_bit(now.pitches[i]);
    struck += at->sounding[i].onset == latest->onset;
  }
  const slice* last = &at->dyad;
  if (leads_to(last, latest->onset)) {
    count_dyad(tables, last, last->count - 1, &now, now.count - 1);
    if (last->count > 2 && now.count > 2) {
      count_dyad(tables, last, 1, &now, 1);
    }
  }
  at->dyad = now;

  // Between the beats, one or two moving voices are only passing.
  if (now.count > 2 && (struck > 2 || latest->in_bar % cq_metre_beat(latest->metre) == 0)) {
    now.sonority = cq_sonority_of(classes, bass_of(&now));
    if (now.sonority != CQ_NO_SONORITY) {
      const bool led = leads_to(&at->chord, latest->onset);
      count_chord(tables, led ? &at->chord : NULL, &now);
      at->approach = led ? at->chord.sonority : CQ_NO_SONORITY;
      at->chord = now;
    }
  }
  return CQ_OK;
}

cq_status cq_voicings_learn(cq_voicings* voicings, const cq_heard* heard)
{
  const cq_note* note = &heard->note;
  progress* at = &voicings->at;
  if (cq_note_is_drum(note)) {
    return CQ_OK;
  }
  cq_status status = CQ_OK;
  if (note->onset != at->latest.note.onset) {
    status = settle(voicings);
    size_t kept = 0;
    for (size_t i = 0; i < at->count; ++i) {
      if (cq_note_end(&at->sounding[i]) > cq_note_start(note) + LEGATO) {
        at->sounding[kept++] = at->sounding[i];
      }
    }
    at->count = kept;
  }
  if (at->count < MOST_SOUNDING) {
    size_t i = at->count++;
    for (; i && at->sounding[i - 1].pitch < note->pitch; --i) {
      at->sounding[i] = at->sounding[i - 1];
    }
    at->sounding[i] = *note;
  }
  at->latest = *heard;
  at->starts_phrase |= heard->phrase_start && note->pitch == at->sounding[0].pitch;
  return status;
}

cq_status cq_voicings_end_piece(cq_voicings* voicings)
{
  const cq_status status = settle(voicings);
  if (voicings->counts) {
    count_close(&voicings->counts->of, &voicings->at);
  }
  voicings->at = (progress){0};
  return status;
}

// Most counts are 0, so only the others are written, each after its distance from the last such.
// A distance of 0 ends the list.
void cq_voicings_write(const cq_voicings* voicings, cq_bytes* bytes)
{
  size_t written = 0;
  for (size_t i = 0; voicings->counts && i < CQ_VOICING_COUNTS; ++i) {
    if (voicings->counts->all[i] > 0) {
      cq_put_unsigned(bytes, i + 1 - written);
      cq_put_unsigned(bytes, (uint64_t)voicings->counts->all[i]);
      written = i + 1;
    }
  }
  cq_put_unsigned(bytes, 0);
}

cq_status cq_voicings_read(cq_voicings* voicings, cq_reader* reader)
{
  size_t read = 0;
  for (size_t distance; (distance = (size_t)cq_get_unsigned(reader, CQ_VOICING_COUNTS - read));) {
    if (!make_room(voicings)) {
      return CQ_NO_MEMORY;
    }
    read += distance;
    voicings->counts->all[read - 1] = (float)cq_get_unsigned(reader, UINT32_MAX);
  }
  return reader->failed ? CQ_DAMAGED : CQ_OK;
}
