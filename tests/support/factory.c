#include "tests/support/factory.h"

#include "consequent/base.h"
#include "files/files.h"
#include "midi/transcribe.h"
#include "terminal/console.h"
#include "tests/support/melody.h"

#include <stdlib.h>
#include <string.h>

#include <zlib.h>

enum {
  MOST_TYPED_NOTES = 128,
  TYPED_ROUNDS = 24, // Enough notes for expectation to begin adapting its weights
};

static void require(cq_status status, const char* subject)
{
  if (status != CQ_OK) {
    exit(cq_fail(subject, cq_status_text(status)));
  }
}

cq_corpus factory_corpus(int style)
{
  const char* name = cq_style_names[style];
  const char* rest = !strcmp(name, "baroque")   ? "-keyboard"
                     : !strcmp(name, "ragtime") ? "-march"
                                                : "";
  char set[64];
  snprintf(set, sizeof(set), "styles/%s%s", name, rest);
  return cq_corpus_open(set);
}

static cq_memory* learn(cq_journal* journal)
{
  cq_memory* memory = cq_memory_new(journal);
  require(memory ? CQ_OK : CQ_NO_MEMORY, "learning");
  return memory;
}

cq_memory* factory_learn(int style, bool whole)
{
  cq_corpus corpus = factory_corpus(style);
  cq_journal* journal = cq_journal_new();
  for (size_t i = 0; journal && i < corpus.count; ++i) {
    if (whole || !cq_corpus_is_test(&corpus, i)) {
      cq_midi_file file = cq_corpus_read(&corpus, i);
      require(cq_add_piece(journal, &file), corpus.paths[i]);
      cq_midi_file_free(&file);
    }
  }
  cq_corpus_free(&corpus);
  return learn(journal);
}

cq_bytes factory_pack(const cq_memory* memory)
{
  cq_bytes bytes = {0};
  require(cq_style_write(cq_memory_model(memory), &bytes), "packing");
  return bytes;
}

cq_memory* factory_learn_typed(void)
{
  static const struct {
    const char* text;
    cq_metre metre;
    uint8_t channel;
  } pieces[] = {
      {"C3+G3+E4+C5 B2+G3+D4+D5 C3+G3+C4+E5 F3+A3+C4+F5 | G3+C4+E4+E5 G2+B3+F4+D5 C3+G3+E4+C5*2 | "
       "C3+E5/2 G3/2 E3+G5/2 G3/2 F3+A5/2 A3/2 C4+F5/2 A3/2 | G2+D5 G3+B3+B4 C3+E3+C5*2",
       {4, 4},
       0},
      {"A4/2 C5/2 E5/2 A5 G#5/2 | F5*0.75 E5/4 D5/2 E5 r/2 | D5/2 F5/2 D5/2 C5/2 E5/2 C5/2 | "
       "B4/4 C5/4 D5/2 G#4/2 A4*1.5",
       {6, 8},
       0},
      {"C2+F#2/2 F#2/2 D2+F#2/2 F#2/2 C2+F#2/2 C2+F#2/2 D2+F#2/2 A#2/2 | "
       "C2+F#2/2 F#2/2 D2+F#2/2 F#2/2 D2/4 D2/4 C3/4 C3/4 A2/3 A2/3 F2/3",
       {4, 4},
       CQ_DRUM_CHANNEL},
  };
  cq_journal* journal = cq_journal_new();
  for (size_t n = 0; journal && n < TYPED_ROUNDS * CQ_COUNT(pieces); ++n) {
    const size_t kind = n % CQ_COUNT(pieces);
    cq_note notes[MOST_TYPED_NOTES];
    const size_t count = melody_read(pieces[kind].text, pieces[kind].metre, notes, CQ_COUNT(notes));
    for (size_t i = 0; i < count; ++i) {
      cq_note_set_gm_channel(&notes[i], pieces[kind].channel);
      notes[i].pitch = (uint8_t)(notes[i].pitch + (pieces[kind].channel ? 0 : n % 5));
    }
    require(cq_journal_add_take(journal, notes, count, CQ_ORIGIN_PLAYED), "typing");
  }
  return learn(journal);
}

char* factory_fingerprint(void)
{
  cq_memory* memory = factory_learn_typed();
  const cq_bytes file = factory_pack(memory);
  cq_bytes body = {0};
  require(cq_style_unpack(file.data, file.size, &body), "unpacking");
  char* text = cq_format("%08lx\n", crc32_z(0, body.data, body.size));
  require(text ? CQ_OK : CQ_NO_MEMORY, "fingerprint");
  free(body.data);
  free(file.data);
  cq_memory_free(memory);
  return text;
}

cq_bytes factory_file(int style)
{
  char path[FILENAME_MAX];
  snprintf(path, sizeof(path), CQ_SOURCE_DIR "/presets/%s" CQ_STYLE_SUFFIX, cq_style_names[style]);
  cq_bytes bytes = {0};
  const char* fault = cq_read_file(path, &bytes);
  if (fault) {
    exit(cq_fail(path, fault));
  }
  return bytes;
}

cq_model* factory_style(int style)
{
  const cq_bytes file = factory_file(style);
  cq_model* model = NULL;
  require(cq_style_read(file.data, file.size, &model), cq_style_names[style]);
  free(file.data);
  return model;
}
