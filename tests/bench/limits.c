// What each command spends on files past a limit, and on small files that last for ages.
// Fails if a command takes the wrong course, or over a second of CPU time or 100 MB.

#include "consequent/base.h"
#include "consequent/midi.h"
#include "files/files.h"
#include "tests/support/command.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  DIVISION = 96,
  AGES = 999000 * DIVISION, // Just within the limit of length
  MOST_KILOBYTES = 100000,
};

static const char* const lines[] = {
    "continue --bars 2 in.mid -o out.mid",
    "train in.mid -o out.lv2",
    "analyze --svg out.svg in.mid",
    "beats in.mid",
    "predict in.mid",
    "motifs --runs 0 --svg out.svg in.mid",
    "accompany --as first-species in.mid -o out.mid",
    "accompany --as fifth-species in.mid -o out.mid",
    "accompany --as chorale in.mid -o out.mid",
};

static void put_key(cq_smf_writer* writer, int64_t tick, int pitch, uint8_t velocity)
{
  const uint8_t data[] = {(uint8_t)pitch, velocity};
  cq_smf_put(writer, 0, &(cq_smf_event){tick, data, sizeof(data), CQ_SMF_NOTE_ON, 0});
}

static void put_notes(cq_smf_writer* writer, int64_t start, int count, int length)
{
  static const int pitches[] = {60, 62, 64, 67};
  for (int i = 0; i < count; ++i) {
    put_key(writer, start + i * length, pitches[i % 4], 80);
    put_key(writer, start + (i + 1) * length, pitches[i % 4], 0);
  }
}

static void put_slowest_tempo(cq_smf_writer* writer, int64_t tick)
{
  cq_smf_put_meta(writer, 0, tick, CQ_SMF_TEMPO, "\xFF\xFF\xFF", 3);
}

static void many_notes(cq_smf_writer* writer)
{
  put_notes(writer, 0, 4000000, 1);
}

static void many_tracks(cq_smf_writer* writer)
{
  for (int i = 0; i < 60000; ++i) {
    for (int j = 0; j < 8; ++j) {
      const uint8_t data[] = {60, j % 2 ? 0 : 80};
      cq_smf_put(writer, (size_t)i,
                 &(cq_smf_event){(j + 1) / 2 * DIVISION, data, sizeof(data), CQ_SMF_NOTE_ON, 0});
    }
  }
}

static void many_tempos(cq_smf_writer* writer)
{
  for (int i = 0; i < 4000000; ++i) {
    put_slowest_tempo(writer, i);
  }
}

static void too_long(cq_smf_writer* writer)
{
  put_notes(writer, 0, 1000000, 1);
  cq_smf_put_meta(writer, 0, (int64_t)1 << 40U, CQ_SMF_TEXT, "", 0);
}

static void silence_between(cq_smf_writer* writer)
{
  put_slowest_tempo(writer, 0);
  put_notes(writer, 0, 8, DIVISION);
  cq_smf_put_meta(writer, 0, AGES, CQ_SMF_TEMPO, "\x07\xA1\x20", 3);
  put_notes(writer, AGES, 8, DIVISION);
}

static void silence_after(cq_smf_writer* writer)
{
  put_notes(writer, 0, 16, DIVISION);
  cq_smf_put_meta(writer, 0, AGES, CQ_SMF_TEXT, "", 0);
}

static void tiny_bars(cq_smf_writer* writer)
{
  cq_smf_put_meta(writer, 0, 0, CQ_SMF_METRE, "\x01\x06\x18\x08", 4);
  put_notes(writer, 0, 8, DIVISION);
  put_notes(writer, AGES, 8, DIVISION);
}

static void held_notes(cq_smf_writer* writer)
{
  put_notes(writer, 0, 16, AGES / 16);
}

static const struct {
  const char* name;
  int status;
  void (*fill)(cq_smf_writer*);
  const char* then; // A line of shell
} files[] = {
    {"10 GB", 1, held_notes, "truncate -s 10G in.mid"},
    {"a track that declares 4 GB", 1, held_notes,
     "printf '\\377\\377' | dd of=in.mid bs=1 seek=18 conv=notrunc status=none"},
    {"4,000,000 notes", 1, many_notes, ""},
    {"60,000 tracks", 1, many_tracks, ""},
    {"4,000,000 tempos", 1, many_tempos, ""},
    {"1,000,000 notes, and too long", 1, too_long, ""},
    {"3,000,000 notes of MuseData", 1, held_notes,
     "{ printf '\\n$ Q:1\\n'; yes 'C4     1' | head -n 3000000; } >in.mid"},
    {"half a year of silence between notes", 0, silence_between, ""},
    {"six days of silence after the notes", 0, silence_after, ""},
    {"six days of silence in 1/64", 0, tiny_bars, ""},
    {"notes that last nine hours", 0, held_notes, ""},
};

// In a process of its own, as a child's peak memory starts from its parent's.
static void make_file(size_t index)
{
  if (!fork()) {
    cq_smf_writer* writer = cq_smf_writer_new(DIVISION);
    files[index].fill(writer);
    cq_bytes bytes = cq_smf_finish(writer);
    _exit(cq_write_bytes("in.mid", &bytes) || cq_shell("%s", files[index].then).status);
  }
  int status = 0;
  if (wait(&status) < 0 || status) {
    abort();
  }
}

static bool measure(size_t index, const char* line)
{
  char* script = cq_format("ulimit -t 3; exec \"$BUILD/bin/consequent\" %s >/dev/null 2>&1", line);
  char* arguments[] = {(char[]){"sh"}, (char[]){"-c"}, script, NULL};
  pid_t child = 0;
  int status = 0;
  struct rusage used;
  if (!script || posix_spawnp(&child, "sh", NULL, NULL, arguments, environ) ||
      wait4(child, &status, 0, &used) != child) {
    abort();
  }
  free(script);
  const double seconds = (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                         (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
  const bool good = WIFEXITED(status) && WEXITSTATUS(status) == files[index].status &&
                    seconds < 1 && used.ru_maxrss < MOST_KILOBYTES;
  printf("%s\t%.*s\t%d\t%.2f\t%ld\t%s\n", files[index].name, (int)strcspn(line, " "), line,
         WEXITSTATUS(status), seconds, used.ru_maxrss / 1000, good ? "yes" : "NO");
  return !fflush(stdout) && good;
}

int main(void)
{
  bool good = !cq_enter_scratch(NULL);
  puts("file\tcommand\tstatus\tseconds\tmegabytes\twithin");
  for (size_t i = 0; i < CQ_COUNT(files); ++i) {
    make_file(i);
    for (size_t j = 0; j < CQ_COUNT(lines); ++j) {
      good &= measure(i, lines[j]);
    }
  }
  return cq_leave_scratch(NULL) || !good;
}
