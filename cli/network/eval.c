#include "network/actions.h"
#include "network/network_files.h"
#include "network/scores.h"
#include "terminal/console.h"
#include "terminal/options.h"

#include <math.h>

static int evaluate(const cq_net* net, const cq_net_bars* bars, cq_net_test test, const char* path)
{
  static const char* const names[] = {"offset", "duration", "pitch", "instrument"};
  cq_net_figures figures = {0};
  cq_status status = cq_net_measure(net, bars, test, &figures);
  if (status == CQ_OK && !test.kept_out) {
    test.kept_out = true;
    status = cq_net_measure(net, bars, test, &figures);
  } else if (status == CQ_OK && figures.bars == 0 && cq_net_bar_count(bars)) {
    return cq_fail("--kept-out", "there is no tenth file");
  }
  if (status != CQ_OK || figures.bars == 0) {
    return cq_fail(path, status ? cq_status_text(status) : CQ_NO_BAR_FOUND);
  }
  puts("head\tevents\taccuracy\tnats\tdistance");
  for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
    const double count = figures.heads[head].count;
    const double scored = fmax(figures.heads[head].scored, 1.0);
    if (count > 0) {
      printf("%s\t%.0f\t%.4f\t%.4f\t%.4f\n", names[head], count, figures.heads[head].right / count,
             figures.heads[head].nats / scored, figures.heads[head].distance / scored);
    }
  }
  return CQ_EXIT_OK;
}

int cq_ensemble_eval(const cq_command* command, int argc, char** argv)
{
  const char* path = NULL;
  cq_net_test test = {.most_events = CQ_USUAL_BAR_EVENTS};
  const cq_option options[] = {
      {"network", .input = &path},
      {"kept-out", .given = &test.kept_out},
      {"encoded", .given = &test.encoded},
      {"free-running", .given = &test.free_running},
      {"most-events", &test.most_events, .least = 2, CQ_MOST_BAR_EVENTS_READ},
      {"seed", &test.seed, .most = INT32_MAX}};
  int status = cq_read_options(command, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  if (optind == argc) {
    return cq_usage_error(command, "eval needs files or folders");
  }
  cq_net* net = NULL;
  const char* fault = cq_read_network(path, &net);
  if (fault) {
    return cq_fail(path ? path : "eval", fault);
  }
  cq_net_bars* bars = cq_read_scores(argv + optind, (size_t)(argc - optind));
  status = bars ? evaluate(net, bars, test, argv[optind]) : CQ_EXIT_BAD_INPUT;
  cq_net_bars_free(bars);
  cq_net_free(net);
  return status;
}
