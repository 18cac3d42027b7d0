#include "consequent/base.h"
#include "files/files.h"
#include "network/actions.h"
#include "network/network_files.h"
#include "network/scores.h"
#include "terminal/console.h"
#include "terminal/options.h"

typedef struct {
  const char* network;
  const char* input; // Or NULL
  const char* output;
  uint32_t bars;
  uint32_t seed;
  bool reconstruct;
  uint32_t ends[2]; // Of an interpolation, from 1, or 0 for none
  cq_net_bar form;
  cq_net_generator generator;
} job;

static int read_options(const cq_command* command, int argc, char** argv, job* wanted)
{
  const char* metre = NULL;
  const char* ends = NULL;
  const char* temperatures = "0.7,0.7,0.6,0.7";
  const cq_option options[] = {{"output", .output = &wanted->output},
                               {"network", .input = &wanted->network},
                               {"bars", &wanted->bars, .least = 1, 10000},
                               {"seed", &wanted->seed, .most = INT32_MAX},
                               {"metre", .text = &metre},
                               {"temperatures", .text = &temperatures},
                               {"reconstruct", .given = &wanted->reconstruct},
                               {"interpolate", .text = &ends}};
  const int status = cq_read_options(command, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  wanted->input = optind < argc ? argv[optind] : NULL;
  if (argc - optind > 1 || !*wanted->output) {
    return cq_usage_error(command, "generate takes one file at most, and needs -o OUT.mid");
  }
  if ((ends && wanted->reconstruct) || (wanted->input ? !!metre : ends || wanted->reconstruct)) {
    return cq_usage_error(command, "with a file choose --reconstruct, --interpolate or neither; "
                                   "--metre is for starting without one");
  }
  double numbers[CQ_NET_HEADS] = {0.0};
  if (!cq_parse_numbers(temperatures, ',', CQ_NET_HEADS, 0, 10, numbers)) {
    return cq_usage_error(command, "--temperatures takes four numbers from 0 to 10");
  }
  for (size_t head = 0; head < CQ_NET_HEADS; ++head) {
    wanted->generator.temperatures[head] = (float)numbers[head];
  }
  uint32_t signature[2];
  if (cq_parse_pair(metre ? metre : "4/4", '/', UINT8_MAX, signature)) {
    wanted->form = cq_net_bar_of((cq_metre){(uint8_t)signature[0], (uint8_t)signature[1]});
  }
  if (!wanted->form.length) {
    return cq_usage_error(command,
                          "--metre is 2, 3 or 4 over 2, 4 or 8, or 6, 9 or 12 over 4 or 8");
  }
  if (ends && (wanted->bars < 2 || !cq_parse_pair(ends, ',', UINT32_MAX, wanted->ends))) {
    return cq_usage_error(command,
                          "--interpolate takes two bars, such as 1,9, and makes two or more");
  }
  return CQ_EXIT_OK;
}

static cq_status draw(const job* wanted, const cq_net_bars* source, cq_net_bars* piece)
{
  if (wanted->ends[0]) {
    return cq_net_interpolate(&wanted->generator, piece, source, wanted->ends[0] - 1,
                              wanted->ends[1] - 1, wanted->bars);
  }
  cq_status status = CQ_OK;
  for (size_t i = 0; status == CQ_OK && i < source->count; ++i) {
    if (wanted->reconstruct) {
      status = cq_net_reconstruct(&wanted->generator, piece, source, i);
    } else {
      cq_net_bars_add(piece, source->bars[i], cq_net_bars_run(source, i));
    }
  }
  const cq_net_bar form = source->count ? source->bars[source->count - 1] : wanted->form;
  return wanted->reconstruct ? status
                             : cq_net_continue(&wanted->generator, piece, form, wanted->bars);
}

static int generate(const job* wanted, cq_net_bars* source, cq_net_bars* piece)
{
  double tempo = CQ_DEFAULT_TEMPO;
  const char* fault = wanted->input ? cq_read_score(wanted->input, source, &tempo) : NULL;
  if (fault || CQ_MAX(wanted->ends[0], wanted->ends[1]) > source->count) {
    return cq_fail(wanted->input, fault ? fault : "it has not so many bars");
  }
  const cq_status status = draw(wanted, source, piece);
  fault = status ? cq_status_text(status) : cq_write_score(wanted->output, piece, tempo);
  return cq_fail_if(wanted->output, fault);
}

int cq_ensemble_generate(const cq_command* command, int argc, char** argv)
{
  job wanted = {.output = "", .bars = 8};
  int status = read_options(command, argc, argv, &wanted);
  if (status) {
    return status;
  }
  cq_net* net = NULL;
  const char* fault = cq_read_network(wanted.network, &net);
  if (fault) {
    return cq_fail(wanted.network ? wanted.network : "generate", fault);
  }
  cq_tape tape = {.random = {cq_mix(0, wanted.seed)}};
  cq_net_bars source = {0};
  cq_net_bars piece = {0};
  wanted.generator.net = net;
  wanted.generator.tape = &tape;
  status = generate(&wanted, &source, &piece);
  cq_net_bars_free(&source);
  cq_net_bars_free(&piece);
  cq_tape_free(&tape);
  cq_net_free(net);
  return status;
}
