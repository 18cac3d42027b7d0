#include "network/actions.h"
#include "network/network_files.h"
#include "network/scores.h"
#include "terminal/console.h"
#include "terminal/options.h"

#include <stdlib.h>

typedef struct {
  const char* network;
  const char* input; // Or NULL
  const char* output;
  cq_net_generation generation;
} job;

static int read_options(const cq_command* command, int argc, char** argv, job* wanted)
{
  cq_net_generation* generation = &wanted->generation;
  bool reconstruct = false;
  const char* metre = NULL;
  const char* ends = NULL;
  const char* temperatures = "0.7,0.7,0.6,0.7";
  const cq_option options[] = {{"output", .output = &wanted->output},
                               {"network", .input = &wanted->network},
                               {"bars", &generation->bars, .least = 1, 10000},
                               {"seed", &generation->seed, .most = INT32_MAX},
                               {"metre", .text = &metre},
                               {"temperatures", .text = &temperatures},
                               {"reconstruct", .given = &reconstruct},
                               {"interpolate", .text = &ends}};
  const int status = cq_read_options(command, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  wanted->input = optind < argc ? argv[optind] : NULL;
  if (argc - optind > 1 || !*wanted->output) {
    return cq_usage_error(command, "generate takes one file at most, and needs -o OUT.mid");
  }
  if ((ends && reconstruct) || (wanted->input ? !!metre : ends || reconstruct)) {
    return cq_usage_error(command, "with a file choose --reconstruct, --interpolate or neither; "
                                   "--metre is for starting without one");
  }
  double numbers[CQ_NET_HEADS] = {0.0};
  if (!cq_parse_numbers(temperatures, ',', CQ_NET_HEADS, 0, 10, numbers)) {
    return cq_usage_error(command, "--temperatures takes four numbers from 0 to 10");
  }
  for (size_t head = 0; head < CQ_NET_HEADS; ++head) {
    generation->temperatures[head] = (float)numbers[head];
  }
  uint32_t signature[2] = {0};
  const bool parsed = cq_parse_pair(metre ? metre : "4/4", '/', UINT8_MAX, signature);
  generation->metre = (cq_metre){(uint8_t)signature[0], (uint8_t)signature[1]};
  if (!parsed || !cq_net_reads_metre(generation->metre)) {
    return cq_usage_error(command,
                          "--metre is 2, 3 or 4 over 2, 4 or 8, or 6, 9 or 12 over 4 or 8");
  }
  uint32_t pair[2] = {1, 1};
  if (ends && (generation->bars < 2 || !cq_parse_pair(ends, ',', UINT32_MAX, pair))) {
    return cq_usage_error(command,
                          "--interpolate takes two bars, such as 1,9, and makes two or more");
  }
  generation->method = ends          ? CQ_NET_INTERPOLATE
                       : reconstruct ? CQ_NET_RECONSTRUCT
                                     : CQ_NET_CONTINUE;
  generation->from = pair[0] - 1;
  generation->to = pair[1] - 1;
  return CQ_EXIT_OK;
}

static int generate(const job* wanted, const cq_net* net, cq_net_bars* bars)
{
  double tempo = CQ_DEFAULT_TEMPO;
  const char* fault = wanted->input ? cq_read_score(wanted->input, bars, false, &tempo) : NULL;
  if (wanted->input &&
      (fault || CQ_MAX(wanted->generation.from, wanted->generation.to) >= cq_net_bar_count(bars))) {
    return cq_fail(wanted->input, fault ? fault : "it has not so many bars");
  }
  size_t count = 0;
  cq_net_token* tokens = cq_net_generate(net, &wanted->generation, bars, &count);
  fault =
      tokens ? cq_write_score(wanted->output, tokens, count, tempo) : cq_status_text(CQ_NO_MEMORY);
  free(tokens);
  return cq_fail_if(wanted->output, fault);
}

int cq_ensemble_generate(const cq_command* command, int argc, char** argv)
{
  job wanted = {.output = "", .generation.bars = 8};
  int status = read_options(command, argc, argv, &wanted);
  if (status) {
    return status;
  }
  cq_net* net = NULL;
  const char* fault = cq_read_network(wanted.network, &net);
  if (fault) {
    return cq_fail(wanted.network ? wanted.network : "generate", fault);
  }
  cq_net_bars* bars = cq_net_bars_new();
  status =
      bars ? generate(&wanted, net, bars) : cq_fail(wanted.output, cq_status_text(CQ_NO_MEMORY));
  cq_net_bars_free(bars);
  cq_net_free(net);
  return status;
}
