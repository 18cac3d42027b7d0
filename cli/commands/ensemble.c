#include "consequent/base.h"
#include "network/actions.h"
#include "terminal/console.h"

#include <string.h>

static int run(const cq_command* self, int argc, char** argv)
{
  static const struct {
    const char* name;
    int (*run)(const cq_command* command, int argc, char** argv);
  } actions[] = {
      {"train", cq_ensemble_train}, {"eval", cq_ensemble_eval}, {"generate", cq_ensemble_generate}};
  for (size_t i = 0; argc > 1 && i < CQ_COUNT(actions); ++i) {
    if (!strcmp(argv[1], actions[i].name)) {
      return actions[i].run(self, argc - 1, argv + 1);
    }
  }
  return cq_usage_error(self, "needs train, eval or generate first");
}

const cq_command cq_ensemble_command = {
    .name = "ensemble",
    .summary = "Train, measure or play the network for several instruments",
    .help = "Usage: consequent ensemble train [OPTION]... FILE-OR-FOLDER... -o NETWORK\n"
            "       consequent ensemble eval [OPTION]... FILE-OR-FOLDER...\n"
            "       consequent ensemble generate [OPTION]... [IN.mid] -o OUT.mid\n"
            "\n"
            "train keeps every tenth file out, and writes the network that does best on them.\n"
            "A run that was stopped resumes from NETWORK.checkpoint when it is given again.\n"
            "A file or folder that is named twice is learnt twice as often.\n"
            "\n"
            "  -o, --output FILE     The network, or the MIDI file, to write\n"
            "  --seed N              For all that is random (0)\n"
            "  --thesis              Start from the thesis's final sizes and recipe\n"
            "  --encoder SIZE        Layers and units that read a bar (1x48)\n"
            "  --context SIZE        Those that read the bar before, or none (1x64)\n"
            "  --decoder SIZE        Those that write a bar (1x128)\n"
            "  --latent N            The size of z (16)\n"
            "  --head-units N        The heads' hidden layer, or 0 for none (192)\n"
            "  --traits LIST         leaky,beat,active-pitches,active-instruments,hints\n"
            "                        is usual. The others are gru, balstm, batch-norm,\n"
            "                        no-pitch-identity and pitch-only; or give none\n"
            "  --epochs N            Passes over the bars (20)\n"
            "  --patience N          Stop after so many without a better validation (8)\n"
            "  --batch N             Bars in each step (32)\n"
            "  --transpose N         Semitones by which bars are moved either way (3)\n"
            "  --rate X              The highest learning rate (0.003)\n"
            "  --steady              Keep that rate throughout, and let no weight decay\n"
            "  --rmsprop             In place of Adam\n"
            "  --dropout X           The share of units that are dropped (0.1)\n"
            "  --beta X              The weight of z's divergence from the prior (1)\n"
            "  --anneal STEPS        Let beta rise from 0, with this time constant\n"
            "  --free-bits X         Divergence that costs nothing, in each bar (0)\n"
            "  --linear-sampling N   Feed back ever more of its own notes, all after N steps\n"
            "  --sigmoid-sampling N  The same by an inverse sigmoid of this rate\n"
            "  --most-events N       Leave out bars with more events, in eval too (128)\n"
            "  --threads N           One for each core, unless the batch is too small\n"
            "\n"
            "eval prints each head's accuracy, loss, and distance in classes from the truth,\n"
            "with z from the prior and the true notes fed back.\n"
            "\n"
            "  --network FILE        In place of the shipped one, in generate too\n"
            "  --kept-out            Only every tenth file, as train kept them out\n"
            "  --encoded             Take z from the bar itself, so as to reconstruct it\n"
            "  --free-running        Feed back its own likeliest notes\n"
            "\n"
            "generate plays the bare network: it continues the file, or starts from nothing.\n"
            "For the plugin's ensemble, use: consequent continue --set texture=2\n"
            "\n"
            "  --bars N              How many to add or to interpolate (8)\n"
            "  --metre N/N           When there is no file (4/4)\n"
            "  --temperatures LIST   Offset, duration, pitch, instrument (0.7,0.7,0.6,0.7)\n"
            "  --reconstruct         Encode and decode each bar of the file\n"
            "  --interpolate A,B     Go from the file's bar A to its bar B\n",
    .run = run,
};
