#include "consequent/base.h"
#include "files/files.h"
#include "files/inputs.h"
#include "network/actions.h"
#include "network/network_files.h"
#include "terminal/console.h"
#include "terminal/options.h"
#include "terminal/progress.h"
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
  cq_repertoire repertoire;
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
      {"most-events", &wanted->repertoire.most_events, .least = 2, CQ_MOST_BAR_EVENTS_READ},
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
static const char* end_epoch(cq_trainer* trainer, const char* output, double events_a_second)
{
  cq_training_state* state = &trainer->state;
  const size_t epoch = state->step / trainer->epoch_steps;
  cq_net_figures held = {0};
  if (cq_trainer_validate(trainer, &held) != CQ_OK) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  const cq_net_figures* judged = held.bars > 0.0 ? &held : &state->epoch;
  const double loss = cq_net_loss(judged);
  cq_hide_progress();
  fprintf(stderr, "epoch %zu of %u: loss %.3f", epoch, trainer->recipe.epochs,
          cq_net_loss(&state->epoch));
  if (judged == &held) {
    fprintf(stderr, ", validation %.3f", loss);
  }
  fprintf(stderr, ", pitch %.1f%%, divergence %.1f nats a bar, %.0f events a second\n",
          100.0 * judged->heads[CQ_NET_PITCH].right / fmax(judged->heads[CQ_NET_PITCH].count, 1.0),
          judged->divergence / judged->bars, events_a_second);
  if (!isfinite(loss)) {
    return "the training has diverged; try a lower --rate";
  }
  if (judged == &held && state->best_epoch && loss >= state->best_loss) {
    return NULL;
  }
  state->best_loss = loss;
  state->best_epoch = epoch;
  return cq_write_network(output, trainer->net);
}

static bool goes_on(const cq_trainer* trainer)
{
  const size_t epochs = trainer->state.step / trainer->epoch_steps;
  return epochs < trainer->recipe.epochs &&
         epochs < trainer->state.best_epoch + trainer->recipe.patience;
}

static int train(cq_trainer* trainer, const char* output, const char* checkpoint)
{
  const char* fault = cq_resume_checkpoint(checkpoint, trainer);
  if (!fault && trainer->state.step) {
    fprintf(stderr, "resuming at step %zu\n", trainer->state.step);
  }
  // The first checkpoint comes at once, and so does any news that it cannot be written.
  double saved = -INFINITY;
  double spent = 0.0;
  double events = 0.0;
  while (!fault && goes_on(trainer)) {
    const double began = seconds();
    if (cq_trainer_step(trainer) != CQ_OK) {
      return cq_fail(output, cq_status_text(CQ_NO_MEMORY));
    }
    spent += seconds() - began;
    for (size_t i = 0; i < trainer->threads; ++i) {
      events += trainer->shares[i].figures.events;
    }
    const size_t step = trainer->state.step % trainer->epoch_steps;
    cq_show_steps(step, trainer->epoch_steps);
    fault = step ? NULL : end_epoch(trainer, output, events / spent);
    if (fault) {
      return cq_fail(output, fault);
    }
    if (goes_on(trainer) && (!step || seconds() - saved > CHECKPOINT_SECONDS)) {
      fault = cq_write_checkpoint(checkpoint, trainer);
      saved = seconds();
    }
  }
  if (fault) {
    return cq_fail(checkpoint, fault);
  }
  unlink(checkpoint);
  cq_print_text(stderr, output);
  fprintf(stderr, ": holds the network of epoch %zu\n", trainer->state.best_epoch);
  return CQ_EXIT_OK;
}

static int open_and_train(const job* wanted)
{
  cq_trainer trainer;
  char* checkpoint = cq_format("%s.checkpoint", wanted->output);
  const char* fault =
      cq_trainer_open(&trainer, &wanted->recipe, &wanted->repertoire, wanted->threads);
  // The files in folders are known only now, and the first network is a whole epoch away.
  fault = fault ? fault : cq_check_output(wanted->output);
  int status = CQ_EXIT_OK;
  if (fault || !checkpoint) {
    status = cq_fail(wanted->output, fault ? fault : cq_status_text(CQ_NO_MEMORY));
  } else {
    fprintf(stderr, "%zu weights; %zu bars to learn from and %zu kept out; %zu thread%s\n",
            trainer.net->learnt, wanted->repertoire.learning.count,
            wanted->repertoire.validation.count, trainer.threads, trainer.threads > 1 ? "s" : "");
    status = train(&trainer, wanted->output, checkpoint);
  }
  cq_trainer_close(&trainer);
  free(checkpoint);
  return status;
}

int cq_ensemble_train(const cq_command* command, int argc, char** argv)
{
  cpu_set_t cores;
  const int count = sched_getaffinity(0, sizeof(cores), &cores) ? 1 : CPU_COUNT(&cores);
  job wanted = {cq_net_usual_recipe,
                {.most_events = CQ_USUAL_BAR_EVENTS},
                (uint32_t)CQ_MIN(count, CQ_MOST_TRAINING_THREADS),
                ""};
  int status = read_options(command, argc, argv, &wanted);
  wanted.repertoire.needs_notes = wanted.recipe.shape.traits & CQ_NET_PITCH_ONLY;
  status = status ? status
                  : cq_repertoire_read(&wanted.repertoire, argv + optind, (size_t)(argc - optind));
  status = status ? status : open_and_train(&wanted);
  cq_repertoire_free(&wanted.repertoire);
  return status;
}
