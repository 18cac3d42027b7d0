#include "consequent/base.h"
#include "network/actions.h"
#include "network/network_files.h"
#include "network/repertoire.h"
#include "terminal/console.h"
#include "terminal/options.h"

#include <math.h>

static void print_figures(const cq_net* net, const cq_net_figures* figures)
{
  static const char* const names[] = {"offset", "duration", "pitch", "instrument"};
  puts("head\tevents\taccuracy\tnats\tdistance");
  for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
    const double marked = fmax(figures->heads[head].marked, 1.0);
    if (head == CQ_NET_PITCH || !(cq_net_shape_of(net).traits & CQ_NET_PITCH_ONLY)) {
      printf("%s\t%.0f\t%.4f\t%.4f\t%.4f\n", names[head], figures->heads[head].count,
             figures->heads[head].right / fmax(figures->heads[head].count, 1.0),
             figures->heads[head].nats / marked, figures->heads[head].distance / marked);
    }
  }
}

static int evaluate(const cq_net* net, const cq_repertoire* repertoire, cq_net_test test)
{
  if (test.kept_out && !cq_repertoire_count(repertoire, true)) {
    return cq_fail("--kept-out", "there is no tenth file");
  }
  cq_net_figures figures = {0};
  const cq_status status = cq_net_measure(net, repertoire, test, &figures);
  if (status != CQ_OK) {
    return cq_fail("eval", cq_status_text(status));
  }
  print_figures(net, &figures);
  return CQ_EXIT_OK;
}

int cq_ensemble_eval(const cq_command* command, int argc, char** argv)
{
  const char* path = NULL;
  cq_net_test test = {0};
  uint32_t seed = 0;
  uint32_t most_events = CQ_USUAL_BAR_EVENTS;
  const cq_option options[] = {{"network", .input = &path},
                               {"kept-out", .given = &test.kept_out},
                               {"encoded", .given = &test.encoded},
                               {"free-running", .given = &test.free_running},
                               {"most-events", &most_events, .least = 2, CQ_MOST_BAR_EVENTS_READ},
                               {"seed", &seed, .most = INT32_MAX}};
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
  const cq_net_shape shape = cq_net_shape_of(net);
  cq_repertoire* repertoire = cq_repertoire_new(&shape, most_events);
  test.seed = seed;
  status = cq_repertoire_read(repertoire, argv + optind, (size_t)(argc - optind));
  status = status ? status : evaluate(net, repertoire, test);
  cq_repertoire_free(repertoire);
  cq_net_free(net);
  return status;
}
