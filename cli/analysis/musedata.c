#include "analysis/musedata.h"

#include "consequent/base.h"
#include "midi/contents.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Columns of a record, from 0.
enum {
  DURATION = 5,
  TIE = 8,
  TRACK = 14,
  NOTATIONS = 31,
  NOTATIONS_END = 43,
  COLUMNS = 80,
};

enum {
  MOST_DIVISIONS = 999,
  BASE_40_OCTAVE = 40,
  WIDEST_TRANSPOSITION = 4 * BASE_40_OCTAVE
};

static const char LETTERS[] = "CDEFGAB";
static const int SEMITONES[] = {0, 2, 4, 5, 7, 9, 11};

typedef struct {
  bool begun; // The header is over
  int divisions;
  int sharps;
  int steps; // From written to sounding pitch
  int semitones;
  cq_metre metre;
  double now; // In ticks, which a division need not be a whole number of
  double last_onset;
  double latest; // Of all its tracks
  double bar_line;
  int last_track;
  int tracks;
  size_t first_note;
  size_t tied[CQ_PITCHES]; // One more than the place of a note that goes on
} part;

typedef struct {
  cq_musedata* data;
  part part;
  int first_voice;
  bool in_comment;
} reader;

bool cq_is_musedata(const cq_bytes* bytes)
{
  return bytes->size && !memchr(bytes->data, 0, bytes->size) &&
         memmem(bytes->data, bytes->size, "\n$ ", 3);
}

static int attribute(const char* record, const char* tag, int absent, int least, int most,
                     char** end)
{
  const char* at = strstr(record, tag);
  const long value = at ? strtol(at + strlen(tag), end, 10) : absent;
  return (int)CQ_CLAMP(value, least, most);
}

// In base 40 a whole tone is 6, a diatonic semitone 5, and an accidental 1.
static void transpose(part* own, int interval)
{
  static const int naturals[] = {0, 6, 12, 17, 23, 29, 35};
  const int octaves = (int)(cq_floor_to(interval + 2, BASE_40_OCTAVE) / BASE_40_OCTAVE);
  const int rest = interval - octaves * BASE_40_OCTAVE;
  int step = 6;
  while (naturals[step] - 2 > rest) {
    --step;
  }
  own->steps = 7 * octaves + step;
  own->semitones = 12 * octaves + SEMITONES[step] + rest - naturals[step];
}

static void read_attributes(part* own, const char* record)
{
  char* end = NULL;
  const int count = attribute(record, "T:", 0, 0, UINT8_MAX, &end);
  const int unit = end && *end == '/' ? attribute(end, "/", 0, 0, 64, NULL) : 0;
  if (end) { // 1/1 stands for common time, and 0/0 for alla breve
    own->metre = count && unit ? (cq_metre){(uint8_t)count, (uint8_t)unit} : (cq_metre){2, 2};
    own->metre = count == 1 && unit == 1 ? (cq_metre){4, 4} : own->metre;
  }
  own->begun = true;
  own->divisions = attribute(record, "Q:", own->divisions, 0, MOST_DIVISIONS, NULL);
  own->sharps = attribute(record, "K:", own->sharps, -7, 7, NULL);
  if (strstr(record, "X:")) { // A thousand more doubles the part an octave lower
    const int interval =
        attribute(record, "X:", 0, -WIDEST_TRANSPOSITION, 1000 + WIDEST_TRANSPOSITION, NULL);
    transpose(own, interval > WIDEST_TRANSPOSITION ? interval - 1000 : interval);
  }
}

static double duration_of(const part* own, const char* record)
{
  char digits[4] = {0};
  memcpy(digits, record + DURATION, 3);
  return (double)strtol(digits, NULL, 10) * CQ_QUARTER / own->divisions;
}

static bool read_pitch(const part* own, const char* name, cq_written* note)
{
  const int letter = (int)(strchr(LETTERS, *name) - LETTERS);
  int pitch = SEMITONES[letter] + own->semitones;
  for (++name; *name == '#' || *name == 'f'; ++name) {
    pitch += *name == '#' ? 1 : -1;
  }
  const int octave = *name - '0' + 1;
  pitch += 12 * octave;
  note->step = (int16_t)(7 * octave + letter + own->steps);
  note->pitch = (uint8_t)pitch;
  return isdigit((unsigned char)*name) && pitch >= 0 && pitch < CQ_PITCHES;
}

// A chord's note may be listed after the bar line that follows it.
static int32_t place_in_bar(cq_ticks from_bar_line, cq_metre metre)
{
  return (int32_t)(from_bar_line - cq_floor_to(from_bar_line, cq_metre_bar(metre)));
}

static const char* read_note(reader* file, const char* record)
{
  part* own = &file->part;
  cq_musedata* data = file->data;
  const bool in_chord = *record == ' ';
  const double given = duration_of(own, record);
  const double length = in_chord && given == 0 ? own->now - own->last_onset : given;
  if (!in_chord) {
    own->last_onset = own->now;
    own->now += length;
    own->last_track = isdigit((unsigned char)record[TRACK]) && record[TRACK] > '0'
                          ? record[TRACK] - '1'
                          : own->last_track;
    own->tracks = CQ_MAX(own->tracks, own->last_track + 1);
  }
  const cq_ticks onset = (cq_ticks)(own->last_onset + 0.5);
  const cq_ticks end = (cq_ticks)(own->last_onset + length + 0.5);
  cq_written note = {.onset = onset,
                     .tag = (uint32_t)data->count,
                     .voice = (uint8_t)((file->first_voice + own->last_track) % CQ_MOST_VOICES)};
  if (!read_pitch(own, record + in_chord, &note) || end <= onset) {
    return "a MuseData note has no valid pitch or duration";
  }
  if (data->count == CQ_MOST_FILE_NOTES || end > (cq_ticks)CQ_MOST_FILE_QUARTERS * CQ_QUARTER) {
    return data->count == CQ_MOST_FILE_NOTES ? CQ_TOO_MANY_NOTES : CQ_TOO_LONG;
  }
  cq_musedata_note* notes = cq_grow(data->notes, &data->capacity, data->count + 1, sizeof *notes);
  if (!notes) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  data->notes = notes;
  size_t place = own->tied[note.pitch];
  if (!place || notes[place - 1].written.onset + notes[place - 1].written.length != onset) {
    const uint8_t tonic = (uint8_t)cq_pitch_class(own->sharps * 7 + own->semitones);
    const int32_t in_bar = place_in_bar(onset - (cq_ticks)own->bar_line, own->metre);
    notes[data->count] =
        (cq_musedata_note){note, in_bar, own->metre, cq_key_of_mode(tonic, CQ_IONIAN)};
    place = ++data->count;
  }
  cq_written* written = &notes[place - 1].written;
  written->length = (int32_t)CQ_MIN(end - written->onset, CQ_LONGEST_NOTE);
  written->fermata = strcspn(record + NOTATIONS, "FE") < NOTATIONS_END - NOTATIONS;
  own->tied[note.pitch] = record[TIE] == '-' ? place : 0;
  return NULL;
}

// The notes of an upbeat count back from the first bar line.
static void read_bar_line(reader* file)
{
  part* own = &file->part;
  const double short_by = cq_metre_bar(own->metre) - own->latest;
  for (size_t i = own->first_note; own->bar_line == 0 && short_by > 0 && i < file->data->count;
       ++i) {
    cq_musedata_note* note = &file->data->notes[i];
    note->in_bar = place_in_bar(note->in_bar + (cq_ticks)short_by, note->metre);
  }
  own->bar_line = own->now = own->latest;
  own->last_track = 0;
}

static part new_part(size_t first_note)
{
  return (part){.metre = {4, 4}, .first_note = first_note};
}

// `record` is padded with spaces.
static const char* read_record(reader* file, const char* record)
{
  part* own = &file->part;
  const bool note = strchr(LETTERS, record[*record == ' ']);
  file->in_comment = file->in_comment != (*record == '&');
  if (file->in_comment || (!own->begun && *record != '$')) {
    return NULL;
  }
  if ((note || strchr("rib", *record)) && !own->divisions) {
    return "the MuseData does not say how a quarter note is divided (Q:)";
  }
  own->latest = CQ_MAX(own->latest, own->now);
  if (*record == '$') {
    read_attributes(own, record);
  } else if (*record == 'r' || *record == 'i') {
    own->now += CQ_MAX(duration_of(own, record), 0);
  } else if (*record == 'b') {
    own->now = CQ_MAX(own->now - duration_of(own, record), own->bar_line);
    own->last_track = (own->last_track + 1) % CQ_MOST_VOICES;
  } else if (*record == 'm') {
    read_bar_line(file);
  } else if (*record == '/') {
    file->first_voice += own->tracks;
    *own = new_part(file->data->count);
  }
  return note ? read_note(file, record) : NULL;
}

// A signature stands for the minor key if the last bass note is its tonic.
static void settle_keys(cq_musedata* data)
{
  const cq_musedata_note* last = data->notes;
  for (const cq_musedata_note* note = data->notes; note < data->notes + data->count; ++note) {
    const cq_ticks later =
        note->written.onset + note->written.length - last->written.onset - last->written.length;
    last = later > 0 || (!later && note->written.pitch < last->written.pitch) ? note : last;
  }
  const bool minor = (last->written.pitch + 3) % 12 == last->key.tonic;
  for (size_t i = 0; minor && i < data->count; ++i) {
    data->notes[i].key = cq_key_of_mode((uint8_t)((data->notes[i].key.tonic + 9) % 12), CQ_AEOLIAN);
  }
}

const char* cq_musedata_parse(const cq_bytes* bytes, cq_musedata* data)
{
  *data = (cq_musedata){0};
  reader file = {.data = data, .part = new_part(0)};
  const char* cause = NULL;
  for (size_t at = 0; at < bytes->size && !cause; ++at) {
    char record[COLUMNS + 1] = {0};
    memset(record, ' ', COLUMNS);
    for (size_t column = 0; at < bytes->size && bytes->data[at] != '\n'; ++at) {
      if (column < COLUMNS && bytes->data[at] != '\r') {
        record[column++] = (char)bytes->data[at];
      }
    }
    cause = read_record(&file, record);
  }
  if (!cause && data->count) {
    settle_keys(data);
  }
  return cause;
}
