#include "consequent/base.h"
#include "network/actions.h"
#include "network/network_files.h"
#include "terminal/console.h"
#include "terminal/options.h"

#include <math.h>

static void print_figures(const cq_net* net, const cq_net_figures* figures)
{
  static const char* const names[] = {"offset", "duration", "pitch", "instrument"};
  puts("head\tevents\taccuracy\tnats\tdistance");
  for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
    const double marked = fmax(figures->heads[head].marked, 1.0);
    if (cq_net_models(net, head)) {
      printf("%s\t%.0f\t%.4f\t%.4f\t%.4f\n", names[head], figures->heads[head].count,
             figures->heads[head].right / fmax(figures->heads[head].count, 1.0),
             figures->heads[head].nats / marked, figures->heads[head].distance / marked);
    }
  }
}

static int evaluate(const cq_net* net, const cq_repertoire* repertoire, cq_net_lesson lesson,
                    bool kept_out, uint32_t seed)
{
  const cq_examples* sides[] = {&repertoire->validation, &repertoire->learning};
  if (kept_out && !repertoire->validation.count) {
    return cq_fail("--kept-out", "there is no tenth file");
  }
  cq_tape tape = {0};
  cq_net_figures figures = {0};
  cq_status status = CQ_OK;
  for (size_t i = 0; status == CQ_OK && i < (kept_out ? 1U : 2U); ++i) {
    lesson.bars = &repertoire->bars;
    lesson.examples = sides[i]->items;
    lesson.count = sides[i]->count;
    status = cq_examine(&tape, net, lesson, seed, &figures);
  }
  cq_tape_free(&tape);
  if (status != CQ_OK) {
    return cq_fail("eval", cq_status_text(status));
  }
  print_figures(net, &figures);
  return CQ_EXIT_OK;
}

int cq_ensemble_eval(const cq_command* command, int argc, char** argv)
{
  const char* path = NULL;
  bool kept_out = false;
  bool encoded = false;
  bool free_running = false;
  uint32_t seed = 0;
  cq_repertoire repertoire = {.most_events = CQ_USUAL_BAR_EVENTS};
  const cq_option options[] = {
      {"network", .input = &path},
      {"kept-out", .given = &kept_out},
      {"encoded", .given = &encoded},
      {"free-running", .given = &free_running},
      {"most-events", &repertoire.most_events, .least = 2, CQ_MOST_BAR_EVENTS_READ},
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
  const cq_net_lesson lesson = {.z = encoded ? CQ_Z_MEAN : CQ_Z_PRIOR,
                                .feed = free_running ? CQ_FEED_OWN : CQ_FEED_TRUTH};
  repertoire.needs_notes = cq_net_is(net, CQ_NET_PITCH_ONLY);
  status = cq_repertoire_read(&repertoire, argv + optind, (size_t)(argc - optind));
  status = status ? status : evaluate(net, &repertoire, lesson, kept_out, seed);
  cq_repertoire_free(&repertoire);
  cq_net_free(net);
  return status;
}
