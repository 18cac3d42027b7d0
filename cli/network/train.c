#include "files/files.h"
#include "files/inputs.h"
#include "files/names.h"
#include "network/actions.h"
#include "network/machine.h"
#include "network/network_files.h"
#include "network/scores.h"
#include "terminal/console.h"
#include "terminal/options.h"
#include "terminal/text.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
  CHECKPOINT_SECONDS = 60
};

typedef struct {
  cq_net_recipe recipe;
  uint32_t threads;
  const char* output;
} job;

static double seconds(void)
{
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// With no text, the size stays.
static bool parse_size(const char* text, cq_net_size* size)
{
  uint32_t pair[2] = {0, 0};
  if (text && strcmp(text, "none") != 0 && !cq_parse_pair(text, 'x', UINT32_MAX, pair)) {
    return false;
  }
  *size = text ? (cq_net_size){pair[0], pair[1]} : *size;
  return true;
}

static bool parse_traits(const char* text, uint32_t* traits)
{
  // In the order of their bits
  static const char* const names[] = {
      "gru",        "balstm", "no-pitch-identity", "pitch-only",         "leaky",
      "batch-norm", "beat",   "active-pitches",    "active-instruments", "hints"};
  *traits = text ? 0 : *traits;
  while (text && strcmp(text, "none") != 0) {
    const size_t length = strcspn(text, ",");
    size_t i = 0;
    while (i < CQ_COUNT(names) && (strncmp(names[i], text, length) != 0 || names[i][length])) {
      ++i;
    }
    if (i == CQ_COUNT(names)) {
      return false;
    }
    *traits |= 1U << i;
    text = text[length] ? text + length + 1 : NULL;
  }
  return true;
}

static int read_options(const cq_command* command, int argc, char** argv, job* wanted)
{
  cq_net_recipe* recipe = &wanted->recipe;
  cq_net_shape* shape = &recipe->shape;
  const char* sizes[3] = {NULL};
  const char* traits = NULL;
  bool thesis = false;
  bool rmsprop = false;
  bool steady = false;
  const cq_option options[] = {
      {"output", .output = &wanted->output},
      {"thesis", .given = &thesis},
      {"encoder", .text = &sizes[0]},
      {"context", .text = &sizes[1]},
      {"decoder", .text = &sizes[2]},
      {"latent", &shape->latent, .least = 1, CQ_NET_MOST_UNITS},
      {"head-units", &shape->head_units, .most = CQ_NET_MOST_UNITS},
      {"traits", .text = &traits},
      {"seed", &recipe->seed, .most = INT32_MAX},
      {"epochs", &recipe->epochs, .least = 1, 1e6},
      {"patience", &recipe->patience, .least = 1, 1e6},
      {"batch", &recipe->batch, .least = 1, 1024},
      {"transpose", &recipe->transposition, .most = 12},
      {"rmsprop", .given = &rmsprop},
      {"steady", .given = &steady},
      {"rate", .number = &recipe->rate, .least = 1e-6, 1},
      {"dropout", .number = &recipe->dropout, .most = 0.9},
      {"beta", .number = &recipe->beta, .most = 1000},
      {"free-bits", .number = &recipe->free_bits, .most = 1e4},
      {"anneal", &recipe->annealing, .most = 1e9},
      {"linear-sampling", &recipe->linear_sampling, .most = 1e9},
      {"sigmoid-sampling", &recipe->sigmoid_sampling, .most = 1e9},
      {"most-events", &recipe->most_events, .least = 2, CQ_MOST_BAR_EVENTS_READ},
      {"threads", &wanted->threads, .least = 1, CQ_MOST_TRAINING_THREADS},
  };
  const int status = cq_read_options(command, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  // The other options change the thesis's recipe, wherever they stand.
  if (thesis) {
    *recipe = cq_net_thesis_recipe;
    cq_read_options(command, argc, argv, options, CQ_COUNT(options));
  }
  recipe->rmsprop |= rmsprop;
  recipe->steady |= steady;
  if (!parse_size(sizes[0], &shape->encoder) || !parse_size(sizes[1], &shape->context) ||
      !parse_size(sizes[2], &shape->decoder)) {
    return cq_usage_error(command, "a size is layers and units, such as 2x128");
  }
  if (!parse_traits(traits, &shape->traits)) {
    return cq_usage_error(command, "--traits names one that there is not");
  }
  if (optind == argc || !*wanted->output) {
    return cq_usage_error(command, "train needs files or folders, and -o NETWORK");
  }
  const char* fault = cq_net_recipe_fault(recipe);
  return fault ? cq_usage_error(command, "%s", fault) : CQ_EXIT_OK;
}

// Reports the epoch, and writes the network if it is the best so far.
static const char* end_epoch(const cq_trainer* trainer, const job* wanted, double events_a_second)
{
  const cq_training_state* state = cq_trainer_state(trainer);
  const cq_net_figures* judged = &state->validation;
  const size_t epoch = state->step / state->epoch_steps;
  cq_hide_progress();
  fprintf(stderr, "epoch %zu of %u: loss %.3f", epoch, wanted->recipe.epochs,
          cq_net_loss(&state->training));
  if (state->kept_out_bars) {
    fprintf(stderr, ", validation %.3f", cq_net_loss(judged));
  }
  fprintf(stderr, ", pitch %.1f%%, divergence %.1f nats a bar, %.0f events a second\n",
          100.0 * judged->heads[CQ_NET_PITCH].right / fmax(judged->heads[CQ_NET_PITCH].count, 1.0),
          judged->divergence / judged->bars, events_a_second);
  if (!isfinite(cq_net_loss(judged))) {
    return "the training has diverged; try a lower --rate";
  }
  if (state->best_epoch != epoch) {
    return NULL;
  }
  cq_bytes bytes = {0};
  cq_net_write(cq_trainer_net(trainer), &bytes);
  return cq_write_bytes(wanted->output, &bytes);
}

static int train(cq_trainer* trainer, const job* wanted, const char* checkpoint)
{
  const char* output = wanted->output;
  const cq_training_state* state = cq_trainer_state(trainer);
  fprintf(stderr, "%zu weights; %zu bars to learn from and %zu kept out; %zu thread%s\n",
          state->weights, state->learnt_bars, state->kept_out_bars, state->threads,
          state->threads > 1 ? "s" : "");
  const char* fault = cq_resume_checkpoint(checkpoint, trainer);
  if (!fault && state->step) {
    fprintf(stderr, "resuming at step %zu\n", state->step);
  }
  // The first checkpoint comes at once, and so does any news that it cannot be written.
  double saved = -INFINITY;
  const double began = seconds();
  double events = 0.0;
  while (!fault && !state->done) {
    if (cq_trainer_step(trainer) != CQ_OK) {
      return cq_fail(output, cq_status_text(CQ_NO_MEMORY));
    }
    events += state->step_events;
    const size_t step = state->step % state->epoch_steps;
    cq_show_steps(step, state->epoch_steps);
    fault = step ? NULL : end_epoch(trainer, wanted, events / (seconds() - began));
    if (fault) {
      return cq_fail(output, fault);
    }
    if (!state->done && (!step || seconds() - saved > CHECKPOINT_SECONDS)) {
      cq_bytes bytes = {0};
      cq_trainer_save(trainer, &bytes);
      fault = cq_write_bytes(checkpoint, &bytes);
      saved = seconds();
    }
  }
  if (fault) {
    return cq_fail(checkpoint, fault);
  }
  unlink(checkpoint);
  cq_print_text(stderr, output);
  fprintf(stderr, ": holds the network of epoch %zu\n", state->best_epoch);
  return CQ_EXIT_OK;
}

static int open_and_train(const job* wanted, const cq_net_bars* bars, const char* input)
{
  cq_net_machine machine;
  const char* fault = cq_open_machine(wanted->threads, &machine);
  // The files in folders are known only now, and the first network is a whole epoch away.
  fault = fault ? fault : cq_check_output(wanted->output);
  if (fault) {
    return cq_fail(wanted->output, fault);
  }
  cq_trainer* trainer = NULL;
  const cq_file_name checkpoint = cq_file_namef("%s.checkpoint", wanted->output);
  fault = cq_trainer_new(&wanted->recipe, bars, &machine, &trainer);
  const int status = fault ? cq_fail(input, fault) : train(trainer, wanted, checkpoint.text);
  cq_trainer_free(trainer);
  return status;
}

int cq_ensemble_train(const cq_command* command, int argc, char** argv)
{
  cpu_set_t cores;
  const int count = sched_getaffinity(0, sizeof(cores), &cores) ? 1 : CPU_COUNT(&cores);
  job wanted = {cq_net_usual_recipe, (uint32_t)CQ_MIN(count, CQ_MOST_TRAINING_THREADS), ""};
  int status = read_options(command, argc, argv, &wanted);
  if (status) {
    return status;
  }
  cq_net_bars* bars = cq_read_scores(argv + optind, (size_t)(argc - optind));
  status = bars ? open_and_train(&wanted, bars, argv[optind]) : CQ_EXIT_BAD_INPUT;
  cq_net_bars_free(bars);
  return status;
}
