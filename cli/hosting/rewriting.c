#include "hosting/rewriting.h"

#include "midi/gap.h"
#include "terminal/console.h"
#include "terminal/options.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  cq_recorder recorder;
  bool varies;
  uint32_t from;
  uint32_t to;
  uint32_t track; // From 1, or 0 for all
  const char* input;
  const char* output;
} request;

static int parse(int argc, char** argv, request* wanted)
{
  cq_recorder* recorder = &wanted->recorder;
  const cq_option options[] = {{"from", &wanted->from, .least = 1, CQ_MOST_FILE_QUARTERS},
                               {"to", &wanted->to, .least = 1, CQ_MOST_FILE_QUARTERS},
                               {"track", &wanted->track, .least = 1, UINT16_MAX},
                               {"chords", .text = &recorder->chords},
                               {"preset", .text = &recorder->preset},
                               {"style", .each = cq_recorder_take_control, recorder},
                               {"seed", .each = cq_recorder_take_control, recorder},
                               {"set", .each = cq_recorder_take_control, recorder},
                               {"output", .output = &wanted->output}};
  const int status = cq_read_options(recorder->command, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  wanted->input = argv[optind];
  if (!wanted->from || !wanted->to || argc - optind != 1 || !*wanted->output) {
    return cq_usage_error(recorder->command,
                          "needs --from BAR, --to BAR, one MIDI file and -o OUT");
  }
  if (wanted->to < wanted->from || wanted->to - wanted->from >= CQ_MOST_RECORDED_BARS) {
    return cq_usage_error(recorder->command, "--to must be from --from to %d bars after it",
                          CQ_MOST_RECORDED_BARS - 1);
  }
  cq_settings_put(&recorder->settings, "bars", (float)(wanted->to - wanted->from + 1));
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
  if (!has_track) {
    return "that track has no notes; tracks count from 1, with any that holds only tempos";
  }
  return wanted->varies && gap->rest.note_count == file->note_count
             ? "those bars have no notes to vary; to write some, use fill"
             : NULL;
}

static int write_result(const request* wanted, const cq_gap* gap,
                        const cq_continuation* continuation)
{
  cq_addition addition;
  int status = CQ_EXIT_OK;
  if (!cq_continue_parts(gap->whole, continuation, &addition)) {
    status = cq_fail(wanted->input, cq_status_text(CQ_NO_MEMORY));
  } else if (!cq_gap_fill(gap, &addition)) {
    status = cq_fail(wanted->input, "the plugin played nothing for that track");
  } else {
    status = cq_fail_if(wanted->output, cq_write_extension(wanted->output, &gap->rest, &addition));
  }
  cq_addition_free(&addition);
  return status;
}

static int rewrite(const request* wanted, const cq_midi_file* file)
{
  cq_gap gap = {.whole = file,
                .start = cq_bar_start(file, wanted->from),
                .end = cq_bar_start(file, wanted->to + 1),
                .track = (int)wanted->track - 1};
  cq_continuation continuation = {0};
  int status = cq_fail_if(wanted->input, cq_gap_open(&gap) ? find_mistake(wanted, file, &gap)
                                                           : cq_status_text(CQ_NO_MEMORY));
  const cq_midi_file* heard = wanted->varies ? file : &gap.rest;
  status = status
               ? status
               : cq_record(&wanted->recorder, wanted->input, heard, gap.start, true, &continuation);
  status = status ? status : write_result(wanted, &gap, &continuation);
  free(continuation.messages.items);
  cq_gap_free(&gap);
  return status;
}

int cq_rewrite_bars(const cq_command* command, int argc, char** argv)
{
  request wanted = {
      .recorder.command = command, .varies = !strcmp(command->name, "vary"), .output = ""};
  cq_midi_file file = {0};
  int status = parse(argc, argv, &wanted);
  status = status ? status : cq_recorder_open(&wanted.recorder);
  status = status ? status : cq_fail_if(wanted.input, cq_midi_file_read(wanted.input, &file));
  status = status ? status : rewrite(&wanted, &file);
  cq_midi_file_free(&file);
  cq_host_free(wanted.recorder.host);
  return status;
}
