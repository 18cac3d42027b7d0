#include "hosting/rewriting.h"

#include "files/files.h"
#include "midi/bars.h"
#include "midi/extension.h"
#include "midi/file_limits.h"
#include "midi/gap.h"
#include "terminal/console.h"

#include <stdlib.h>

typedef struct {
  cq_plugin_options plugin;
  bool varies;
  uint32_t from;
  uint32_t to;
  uint32_t track; // From 1, or 0 for all
  const char* input;
  const char* output;
} request;

static int parse(int argc, char** argv, request* wanted)
{
  cq_plugin_options* plugin = &wanted->plugin;
  const cq_option options[] = {{"from", &wanted->from, .least = 1, CQ_MOST_FILE_QUARTERS},
                               {"to", &wanted->to, .least = 1, CQ_MOST_FILE_QUARTERS},
                               {"track", &wanted->track, .least = 1, UINT16_MAX},
                               {"chords", .text = &plugin->chords},
                               {"preset", .text = &plugin->preset},
                               {"style", .each = cq_take_control, plugin},
                               {"seed", .each = cq_take_control, plugin},
                               {"set", .each = cq_take_control, plugin},
                               {"output", .output = &wanted->output}};
  const int status = cq_read_options(plugin->command, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  wanted->input = argv[optind];
  if (!wanted->from || !wanted->to || argc - optind != 1 || !*wanted->output) {
    return cq_usage_error(plugin->command, "needs --from BAR, --to BAR, one MIDI file and -o OUT");
  }
  if (wanted->to < wanted->from || wanted->to - wanted->from >= CQ_MOST_RECORDED_BARS) {
    return cq_usage_error(plugin->command, "--to must be from --from to %d bars after it",
                          CQ_MOST_RECORDED_BARS - 1);
  }
  return CQ_EXIT_OK;
}

static const char* find_mistake(const request* wanted, const cq_midi_file* file, const cq_gap* gap)
{
  const cq_midi_timing* first = cq_midi_file_timing(file, gap->start);
  const cq_ticks bar = cq_metre_bar(first->metre);
  bool has_track = !wanted->track;
  bool keeps_metre = gap->end - gap->start == (wanted->to - wanted->from + 1) * bar &&
                     (gap->start - first->bar_line) % bar == 0;
  for (const cq_midi_timing* timing = first;
       timing < file->timings + file->timing_count && timing->onset < gap->end; ++timing) {
    keeps_metre &= cq_metre_equals(timing->metre, first->metre);
  }
  for (size_t i = 0; i < file->part_count; ++i) {
    has_track |= file->parts[i].track == gap->track;
  }
  if (!file->note_count) {
    return "it has no notes";
  }
  if (gap->end - bar >= CQ_MAX(file->end, cq_continuation_start(file))) {
    return "it ends before that bar; to add bars, use continue";
  }
  if (!keeps_metre) {
    return "the metre changes within those bars, or one is incomplete; take them in parts";
  }
  return has_track
             ? NULL
             : "that track has no notes; tracks count from 1, with any that holds only tempos";
}

static const char* record(cq_host* host, const request* wanted, const cq_gap* gap,
                          const cq_progression* typed, cq_continuation* continuation)
{
  if (wanted->varies && !gap->removed) {
    return "those bars have no notes to vary; to write some, use fill";
  }
  const cq_midi_file* heard = wanted->varies ? gap->whole : &gap->rest;
  const cq_recording_request recording = {gap->start, wanted->plugin.chords ? typed : NULL,
                                          wanted->plugin.command->name};
  cq_host_set(host, "bars", (float)(wanted->to - wanted->from + 1));
  const char* fault = cq_play_first_pass(host, heard);
  return fault ? fault : cq_record_continuation(host, heard, recording, continuation);
}

static int write_result(const request* wanted, const cq_gap* gap,
                        const cq_continuation* continuation)
{
  cq_addition addition;
  const size_t notes = cq_continue_parts(gap->whole, continuation, &addition)
                           ? cq_gap_fill(gap, &addition)
                           : SIZE_MAX;
  const int status =
      notes == SIZE_MAX ? cq_fail(wanted->input, cq_status_text(CQ_NO_MEMORY))
      : !notes
          ? cq_fail(wanted->input, "the plugin played nothing for that track")
          : cq_fail_if(wanted->output, cq_write_extension(wanted->output, &gap->rest, &addition));
  cq_addition_free(&addition);
  return status;
}

static int rewrite(cq_host* host, const request* wanted, const cq_midi_file* file)
{
  cq_gap gap = {.whole = file,
                .start = cq_bar_start(file, wanted->from),
                .end = cq_bar_start(file, wanted->to + 1),
                .track = (int)wanted->track - 1};
  cq_progression typed;
  cq_continuation continuation = {0};
  int status = cq_read_chords(&wanted->plugin, file, gap.start, &typed);
  status = status ? status : cq_fail_if(wanted->input, find_mistake(wanted, file, &gap));
  if (!status) {
    status = cq_fail_if(wanted->input, cq_gap_open(&gap)
                                           ? record(host, wanted, &gap, &typed, &continuation)
                                           : cq_status_text(CQ_NO_MEMORY));
  }
  status = status ? status : cq_check_recording(host, wanted->input, &gap.rest, &continuation);
  status = status ? status : write_result(wanted, &gap, &continuation);
  free(continuation.messages.items);
  cq_gap_free(&gap);
  return status;
}

int cq_rewrite_bars(const cq_command* command, bool varies, int argc, char** argv)
{
  request wanted = {.plugin.command = command, .varies = varies, .output = ""};
  int status = parse(argc, argv, &wanted);
  if (status) {
    return status;
  }
  cq_midi_file file = {0};
  cq_host* host = cq_host_new();
  status = host ? cq_set_up_plugin(host, &wanted.plugin) : CQ_EXIT_BAD_INPUT;
  status = status ? status : cq_fail_if(wanted.input, cq_midi_file_read(wanted.input, &file));
  status = status ? status : rewrite(host, &wanted, &file);
  cq_midi_file_free(&file);
  cq_host_free(host);
  return status;
}
