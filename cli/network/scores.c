#include "network/scores.h"

#include "files/files.h"
#include "midi/midi_file.h"
#include "midi/midi_search.h"
#include "terminal/console.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
  KEPT_OUT = 10, // Every tenth file
  VELOCITY = 80
};

const char* cq_read_score(const char* path, cq_net_bars* bars, bool kept_out, double* tempo)
{
  cq_midi_file file;
  const char* fault = cq_midi_file_read(path, &file);
  if (fault) {
    return fault;
  }
  *tempo = file.timings[0].tempo;
  cq_net_token* tokens = calloc(file.note_count + 1, sizeof(*tokens));
  size_t count = 0;
  for (size_t i = 0; tokens && i < file.note_count; ++i) {
    const cq_midi_note* note = &file.notes[i];
    const cq_midi_part* part = &file.parts[note->part];
    const cq_midi_timing* timing = cq_midi_file_timing(&file, note->onset);
    tokens[count] =
        (cq_net_token){note->onset,          note->length,
                       (float)timing->tempo, (uint32_t)note->track * CQ_CHANNELS + part->channel,
                       note->pitch,          note->program,
                       timing->metre,        timing->bar_line};
    count += !part->drums;
  }
  const size_t earlier = cq_net_bar_count(bars);
  if (!tokens || cq_net_preprocess(bars, tokens, count, kept_out) != CQ_OK) {
    fault = cq_status_text(CQ_NO_MEMORY);
  } else if (cq_net_bar_count(bars) == earlier) {
    fault = count ? "none of its time signatures is one that the network reads"
                  : "it has no notes but drums";
  }
  free(tokens);
  cq_midi_file_free(&file);
  return fault;
}

// A file is known by these and not by its name, or one that is named in two ways could be both
// learnt and kept out.
typedef struct {
  dev_t device;
  ino_t inode;
} identity;

// `known` has room for each file. False if memory runs out.
static bool add_files(cq_net_bars* bars, cq_midi_search* search, identity* known)
{
  for (size_t i = 0, count = 0; i < search->count; ++i) {
    cq_show_progress(i, search->count);
    struct stat about = {0};
    stat(search->paths[i], &about);
    known[count] = (identity){about.st_dev, about.st_ino};
    size_t place = about.st_ino ? 0 : count;
    while (known[place].inode != about.st_ino || known[place].device != about.st_dev) {
      ++place;
    }
    const char* unfit =
        cq_read_score(search->paths[i], bars, (place + 1) % KEPT_OUT == 0, &(double){0});
    if (cq_is_out_of_memory(unfit)) {
      return false;
    }
    if (unfit) {
      cq_midi_search_skip(search, search->paths[i], unfit);
    }
    count += !unfit && place == count;
  }
  cq_hide_progress();
  return true;
}

cq_net_bars* cq_read_scores(char** paths, size_t count)
{
  cq_midi_search search = {0};
  int status = cq_midi_search_add(&search, paths, count);
  cq_net_bars* bars = cq_net_bars_new();
  identity* known = calloc(search.count + 1, sizeof(*known));
  if (!status && !(bars && known && add_files(bars, &search, known))) {
    status = cq_fail(paths[0], cq_status_text(CQ_NO_MEMORY));
  }
  free(known);
  cq_midi_search_free(&search);
  if (status) {
    cq_net_bars_free(bars);
  }
  return status ? NULL : bars;
}

// Gives each instrument a channel as it enters, and makes that the token's `track`.
static void assign_channels(cq_smf_writer* writer, cq_net_token* tokens, size_t count)
{
  size_t numbers[CQ_NET_INSTRUMENTS] = {0}; // From 1, in order of entry
  size_t entered = 0;
  for (cq_net_token* token = tokens; token < tokens + count; ++token) {
    const bool enters = !numbers[token->track];
    numbers[token->track] = enters ? ++entered : numbers[token->track];
    const size_t index = (numbers[token->track] - 1) % (CQ_CHANNELS - 1);
    token->track = (uint32_t)(index + (index >= CQ_DRUM_CHANNEL));
    if (enters && entered < CQ_CHANNELS) {
      cq_smf_put_message(writer, 0, (uint8_t)(CQ_SMF_PROGRAM | token->track), token->program, 0);
    }
  }
}

// Ends each note where its key is struck again, or at `end`. Of two in unison, one gets no length.
static void end_overlaps(cq_net_token* tokens, size_t count, cq_ticks end)
{
  const cq_net_token* next[CQ_CHANNELS][CQ_PITCHES] = {0};
  for (size_t i = count; i--;) {
    const cq_net_token** again = &next[tokens[i].track][tokens[i].pitch];
    tokens[i].length = CQ_MIN(tokens[i].length, (*again ? (*again)->onset : end) - tokens[i].onset);
    *again = &tokens[i];
  }
}

const char* cq_write_score(const char* path, cq_net_token* tokens, size_t count, double tempo)
{
  const cq_ticks end =
      count ? tokens[count - 1].bar_line + cq_metre_bar(tokens[count - 1].metre) : 0;
  cq_smf_writer* writer = cq_smf_writer_new(CQ_QUARTER);
  assign_channels(writer, tokens, count);
  end_overlaps(tokens, count, end);
  cq_smf_put_tempo(writer, 0, tempo);
  for (const cq_net_token* token = tokens; token < tokens + count; ++token) {
    if (token == tokens || !cq_metre_equals(token->metre, token[-1].metre)) {
      cq_smf_put_metre(writer, token == tokens ? 0 : token->bar_line, token->metre);
    }
    if (token->length > 0) {
      cq_smf_put_note(writer, token->onset, token->length, (uint8_t)token->track, token->pitch,
                      VELOCITY);
    }
  }
  cq_bytes bytes = cq_smf_finish_channels(writer, "Ensemble", end);
  return cq_write_bytes(path, &bytes);
}
