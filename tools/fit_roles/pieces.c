#include "tools/fit_roles/pieces.h"

#include "midi/transcribe.h"
#include "tests/support/heard_piece.h"
#include "tests/support/require.h"

#include <stdlib.h>

enum {
  MOST_PIECES = 256,
  NEIGHBOURS = 32, // How far on either side a note's label may depend on others
  FIRST_BASS_PROGRAM = 32,
  LAST_BASS_PROGRAM = 39,
};

typedef enum {
  BY_TRUTH,        // The set's table names the tune
  BY_FIRST_TRACK,  // The tune is the top of the first track
  BY_BASS_PROGRAM, // Only the bass is known, by its General MIDI sound
} labelling;

typedef struct {
  labelled_note* notes;
  size_t count;
} piece;

static struct {
  const char* set;
  float share;
  labelling labelling;
  bool bass_is_a_line; // The lowest voice has no broken chords
  piece pieces[MOST_PIECES];
  size_t count;
} sources[] = {
    {.set = "songs", .share = 90, .labelling = BY_TRUTH},
    {.set = "band", .share = 7, .labelling = BY_BASS_PROGRAM},
    {.set = "styles/lieder", .share = 6, .labelling = BY_FIRST_TRACK},
    {.set = "styles/ragtime-march", .share = 5, .labelling = BY_FIRST_TRACK},
    {.set = "styles/hymns", .share = 5, .labelling = BY_FIRST_TRACK, .bass_is_a_line = true},
    {.set = "styles/baroque-keyboard",
     .share = 6,
     .labelling = BY_FIRST_TRACK,
     .bass_is_a_line = true},
    {.set = "styles/swedish-dance",
     .share = 5,
     .labelling = BY_FIRST_TRACK,
     .bass_is_a_line = true},
    {.set = "styles/jazz-solos", .share = 3, .labelling = BY_FIRST_TRACK},
    {.set = "styles/japanese", .share = 2, .labelling = BY_FIRST_TRACK},
};

static size_t first_neighbour(size_t index)
{
  return index - CQ_MIN(index, NEIGHBOURS);
}

static size_t last_neighbour(const piece* music, size_t index)
{
  return CQ_MIN(index + NEIGHBOURS, music->count - 1);
}

static bool sounds_at(const cq_note* note, cq_ticks onset)
{
  return note->onset <= onset && onset < note->onset + note->length * 3 / 4 + 1;
}

// Leaves the role of melody to those notes that have it and lie under no other that has.
static void keep_top_line(piece* music)
{
  for (size_t i = 0; i < music->count; ++i) {
    labelled_note* lower = &music->notes[i];
    for (size_t j = first_neighbour(i); j <= last_neighbour(music, i); ++j) {
      const labelled_note* upper = &music->notes[j];
      if (upper->roles == MELODY && upper->note.pitch > lower->note.pitch &&
          lower->roles == MELODY && sounds_at(&upper->note, lower->note.onset)) {
        lower->roles = ACCOMPANIMENT;
      }
    }
  }
}

// Where the tune rests, a prelude, an interlude or a counter-line may take the lead. This decides
// for the notes whose roles are `unsure`, given how far they must be from the tune's.
static void allow_interludes(piece* music, unsigned unsure, cq_ticks distance)
{
  for (size_t i = 0; i < music->count; ++i) {
    labelled_note* note = &music->notes[i];
    bool tune_is_near = false;
    for (size_t j = first_neighbour(i); j <= last_neighbour(music, i); ++j) {
      tune_is_near |= music->notes[j].roles == MELODY &&
                      llabs(music->notes[j].note.onset - note->note.onset) < distance;
    }
    if (note->roles == unsure && note->note.pitch >= 60) {
      note->roles = tune_is_near ? ACCOMPANIMENT : MELODY | ACCOMPANIMENT;
    }
  }
}

// Tells the bass from the rest of the accompaniment where that is plain, and else allows both.
static unsigned lower_roles(const piece* music, size_t index, bool bass_is_a_line)
{
  const cq_note* note = &music->notes[index].note;
  bool in_doubt = note->pitch >= 58;
  for (size_t j = first_neighbour(index); j <= last_neighbour(music, index); ++j) {
    const cq_note* other = &music->notes[j].note;
    const int below = note->pitch - other->pitch;
    const cq_ticks before = note->onset - other->onset;
    if (music->notes[j].roles == MELODY || below <= 0) {
      continue;
    }
    const bool earlier_in_bar = before > 0 && before <= note->in_bar;
    const bool broken_chord = earlier_in_bar && below >= (before <= CQ_QUARTER ? 7 : 10);
    if (sounds_at(other, note->onset) || (broken_chord && !bass_is_a_line)) {
      return ACCOMPANIMENT;
    }
    in_doubt |= !bass_is_a_line && (below > 9 || (earlier_in_bar && below > 2));
  }
  return note->pitch > 64 ? ACCOMPANIMENT : in_doubt ? BASS | ACCOMPANIMENT : BASS;
}

// A bit for each channel that is given a bass's sound.
static unsigned bass_channels(const cq_midi_file* file)
{
  unsigned channels = 0;
  for (size_t i = 0; i < file->smf.track_count; ++i) {
    cq_smf_track track = file->smf.tracks[i];
    for (cq_smf_event event; cq_smf_next(&track, &event);) {
      if ((event.status & 0xF0U) == CQ_SMF_PROGRAM && event.data[0] >= FIRST_BASS_PROGRAM &&
          event.data[0] <= LAST_BASS_PROGRAM) {
        channels |= 1U << (event.status & 0x0FU);
      }
    }
  }
  return channels;
}

static piece read_piece(const cq_corpus* corpus, size_t index, labelling how, bool bass_is_a_line)
{
  cq_midi_file file = cq_corpus_read(corpus, index);
  cq_truth* truth = how == BY_TRUTH ? cq_corpus_truth(corpus, index, &file) : NULL;
  cq_played* played = cq_transcribe(&file);
  require_memory(played);
  const unsigned basses = bass_channels(&file);
  uint16_t first_track = UINT16_MAX;
  for (size_t i = 0; i < file.note_count; ++i) {
    first_track = CQ_MIN(first_track, file.notes[i].track);
  }

  piece music = {heard_allocate(file.note_count, sizeof(labelled_note)), 0};
  for (size_t i = 0; i < file.note_count && (basses || how != BY_BASS_PROGRAM); ++i) {
    static const unsigned by_voice[] = {0, MELODY, MELODY | ACCOMPANIMENT, ACCOMPANIMENT};
    const cq_note* note = &played[i].note;
    unsigned roles = file.notes[played[i].tag].track == first_track ? MELODY : ACCOMPANIMENT;
    if (truth) {
      roles = by_voice[truth[played[i].tag].voice];
    } else if (how == BY_BASS_PROGRAM) {
      roles = (basses >> note->channel) & 1U ? BASS : MELODY | ACCOMPANIMENT;
    }
    if (!cq_note_is_drum(note)) {
      music.notes[music.count++] = (labelled_note){*note, roles};
    }
  }
  if (how != BY_BASS_PROGRAM) {
    keep_top_line(&music);
    allow_interludes(&music, truth ? MELODY | ACCOMPANIMENT : ACCOMPANIMENT,
                     truth ? CQ_QUARTER / 8 : 2 * CQ_QUARTER);
    for (size_t i = 0; i < music.count; ++i) {
      if (music.notes[i].roles == ACCOMPANIMENT) {
        music.notes[i].roles = lower_roles(&music, i, bass_is_a_line);
      }
    }
  }
  free(played);
  free(truth);
  cq_midi_file_free(&file);
  return music;
}

void pieces_open(void)
{
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    cq_corpus corpus = cq_corpus_open(sources[s].set);
    for (size_t i = 0; i < corpus.count && sources[s].count < MOST_PIECES; ++i) {
      if (!cq_corpus_is_test(&corpus, i)) {
        sources[s].pieces[sources[s].count++] =
            read_piece(&corpus, i, sources[s].labelling, sources[s].bass_is_a_line);
      }
    }
    cq_corpus_free(&corpus);
  }
}

void pieces_close(void)
{
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    for (size_t i = 0; i < sources[s].count; ++i) {
      free(sources[s].pieces[i].notes);
    }
  }
}

void pieces_cut(cq_random* random, excerpt* cut)
{
  float shares[CQ_COUNT(sources)];
  for (size_t s = 0; s < CQ_COUNT(sources); ++s) {
    shares[s] = sources[s].share;
  }
  const size_t s = cq_random_choose(random, shares, CQ_COUNT(sources));
  const piece* music = &sources[s].pieces[cq_random_below(random, sources[s].count)];
  const size_t wanted = (size_t)random_between(random, 20, 300);
  cut->count = CQ_MIN(wanted, music->count);
  const size_t first = cq_random_below(random, music->count - cut->count + 1);
  for (size_t i = 0; i < cut->count; ++i) {
    cut->notes[i] = music->notes[first + i];
  }
}
