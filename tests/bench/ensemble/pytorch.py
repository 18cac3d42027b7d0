#!/usr/bin/python3
"""Times the shipped network in PyTorch beside ours, on one core and in processor time.

    tests/bench/ensemble/pytorch.py [BUILD]

It needs Debian's python3-torch. Both sides get the same weights and bars, and must agree on the
loss. PyTorch is spared the work of making its inputs, and has the better of packing and padding.
"""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

ROOT = Path(__file__).resolve().parents[3]
BATCH = 32
WARMING_STEPS = 3
DROPOUT = 0.1
CLASSES = (60, 60, 96, 23)
# Of the sparse inputs, with the bias: the encoder's, the decoder's and each head's
WIDTHS = (248, 367, 148, 216, 456, 271)
CONTEXT_WIDTH = 249


@dataclass
class Batch:
    """Padded, with time first."""

    context: Tensor
    context_lengths: Tensor
    inputs: list[Tensor]
    lengths: Tensor
    targets: Tensor


class Weights:
    """Hands out the matrices of a network's file in order."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        self.shape: list[int] = []
        at = 6
        for _ in range(9):
            size = 1 if data[at] < 128 else 2
            self.shape.append(data[at] % 128 + (data[at + 1] * 128 if size == 2 else 0))
            at += size
        self.rest = torch.tensor(numpy.frombuffer(data[at:-4], "<f2").astype("f4"))

    def take(self, rows: int, columns: int) -> Tensor:
        taken, self.rest = self.rest[: rows * columns], self.rest[rows * columns :]
        return taken.reshape(rows, columns)


def linear(*blocks: Tensor) -> nn.Linear:
    """The first block's first row is the bias, which every input vector has a one for."""
    layer = nn.Linear(1, 1, bias=False)
    layer.weight = nn.Parameter(torch.cat(blocks).T.contiguous())
    return layer


def with_bias(x: Tensor) -> Tensor:
    return functional.pad(x, (1, 0), value=1.0)


def lstm(inputs: Tensor, recurrent: Tensor) -> nn.LSTM:
    def reordered(matrix: Tensor) -> Tensor:
        into, forget, out, content = matrix.T.chunk(4)
        return torch.cat([into, forget, content, out])

    layer = nn.LSTM(len(inputs), len(recurrent), bias=False)
    layer.weight_ih_l0.data.copy_(reordered(inputs))
    layer.weight_hh_l0.data.copy_(reordered(recurrent))
    return layer


def run(layer: nn.LSTM, x: Tensor, lengths: Tensor, start: tuple[Tensor, Tensor], packs: bool) -> Tensor:
    if not packs:
        return layer(x, start)[0]
    packed = rnn.pack_padded_sequence(x, lengths, enforce_sorted=False)
    return rnn.pad_packed_sequence(layer(packed, start)[0])[0]


class Reader(nn.Module):
    """One direction of an encoder."""

    def __init__(self, weights: Weights, width: int, units: int, backward: bool) -> None:
        super().__init__()
        self.layer = lstm(weights.take(width, 4 * units), weights.take(units, 4 * units))
        self.start = nn.Parameter(weights.take(2, units).clone())
        self.backward = backward

    def forward(self, x: Tensor, lengths: Tensor, packs: bool) -> Tensor:
        bars = torch.arange(len(lengths))
        if self.backward:
            x = x[(lengths - 1 - torch.arange(len(x))[:, None]).clamp(min=0), bars]
        output, cell = (state.expand(1, len(bars), -1) for state in self.start)
        return run(self.layer, x, lengths, (output, cell), packs)[lengths - 1, bars]


class Network(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        _, encoder, _, context, _, units, latent, head_units, _ = weights.shape
        take = weights.take
        self.readers = nn.ModuleList(
            Reader(weights, width, size, backward)
            for backward in (False, True)
            for width, size in ((WIDTHS[0], encoder), (CONTEXT_WIDTH, context))
        )
        self.posterior = linear(take(1 + 2 * encoder + 2 * context, 2 * latent))
        self.projection = linear(take(1 + latent, units))
        events, recurrent = take(WIDTHS[1], 4 * units), take(units, 4 * units)
        self.decoder = lstm(torch.cat([events, take(units + 2 * context, 4 * units)]), recurrent)
        self.hidden = nn.ModuleList()
        self.heads = nn.ModuleList()
        for width, classes in zip(WIDTHS[2:], CLASSES):
            size = head_units if classes == 96 else head_units // 2
            self.hidden.append(linear(take(width + units, size)))
            self.heads.append(linear(take(1 + size, classes)))
        assert not len(weights.rest), "the shipped network has another shape"
        self.drop = nn.Dropout(DROPOUT)

    def logits(self, head: int, inputs: Tensor, decoded: Tensor) -> Tensor:
        hidden = functional.leaky_relu(self.hidden[head](torch.cat([inputs, decoded], -1)), 0.2)
        return self.heads[head](with_bias(self.drop(hidden)))

    def forward(self, batch: Batch, packs: bool) -> Tensor:
        def summary(first: int, x: Tensor, lengths: Tensor) -> Tensor:
            return self.drop(torch.cat([way(x, lengths, packs) for way in self.readers[first::2]], 1))

        bar = summary(0, batch.inputs[0], batch.lengths)
        context = summary(1, batch.context, batch.context_lengths)
        mean, spread = self.posterior(with_bias(torch.cat([bar, context], 1))).chunk(2, 1)
        z = mean + torch.randn_like(mean) * (spread / 2).exp() if self.training else mean
        start = self.drop(functional.leaky_relu(self.projection(with_bias(z)), 0.2))[None]
        standing = torch.cat([start, context[None]], 2).expand(len(batch.targets), -1, -1)
        fed = torch.cat([batch.inputs[1], standing], 2)
        real = batch.targets[:, :, 0] >= 0
        decoded = self.drop(run(self.decoder, fed, batch.lengths, (start, start), packs)[real])
        targets = batch.targets[real]
        loss = (0.5 * (mean * mean + spread.exp() - 1 - spread)).mean()
        for head in range(4):
            logits = self.logits(head, batch.inputs[2 + head][real], decoded)
            if head == 1:
                logits[:, 0] -= 1e9 * (targets[:, 0] == 0)
            nats = functional.cross_entropy(logits, targets[:, head], ignore_index=-1, reduction="sum")
            loss = loss + nats / len(targets)
        return loss


def many_hot(cells: list[str], width: int) -> Tensor:
    rows = numpy.zeros((len(cells), width), "f4")
    for row, cell in zip(rows, cells):
        row[[int(one) for one in cell.split()]] = 1
    return torch.from_numpy(rows)


def read_batch(bars: list[str]) -> Batch:
    lines = [[line.split("\t")[1:] for line in bar.splitlines()] for bar in bars]
    targets = [torch.tensor([[int(n) for n in event[0].split()] for event in bar[1:]]) for bar in lines]
    return Batch(
        rnn.pad_sequence([many_hot(bar[0], CONTEXT_WIDTH) for bar in lines]),
        torch.tensor([len(bar[0]) for bar in lines]),
        [
            rnn.pad_sequence([many_hot([event[1 + i] for event in bar[1:]], width) for bar in lines])
            for i, width in enumerate(WIDTHS)
        ],
        torch.tensor([len(bar) - 1 for bar in lines]),
        rnn.pad_sequence(targets, padding_value=-1),
    )


def events_a_second(network: Network, batches: list[Batch], packs: bool) -> float:
    optimiser = torch.optim.AdamW(network.parameters(), 1e-4)
    network.train()
    times = []
    for batch in batches:
        times.append(time.process_time())
        optimiser.zero_grad()
        network(batch, packs).backward()
        nn.utils.clip_grad_value_(network.parameters(), 1.0)
        optimiser.step()
    events = sum(int(batch.lengths.sum()) for batch in batches[WARMING_STEPS:])
    return events / (time.process_time() - times[WARMING_STEPS])


def microseconds_a_step(network: Network, batch: Batch, steps: int = 1000) -> float:
    network.eval()
    inputs = [x[1, :1] for x in batch.inputs]
    fed = functional.pad(inputs[1], (0, network.decoder.input_size - WIDTHS[1]))
    output = cell = torch.zeros(1, network.decoder.hidden_size)
    with torch.inference_mode():
        start = time.process_time()
        for _ in range(steps):
            output, cell = torch.lstm_cell(fed, (output, cell), *network.decoder.all_weights[0])
            for head in range(4):
                torch.multinomial(network.logits(head, inputs[2 + head], output).softmax(1), 1)
        return 1e6 * (time.process_time() - start) / steps


def main() -> None:
    program = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build") / "bench/ensemble"
    torch.set_num_threads(1)
    text, loss = subprocess.check_output([program, "batches"], text=True).split("loss")
    bars = text.split("context")[1:]
    batches = [read_batch(bars[i : i + BATCH]) for i in range(0, len(bars), BATCH)]
    network = Network(Weights(ROOT / "engine/ensemble/shipped.net")).eval()
    theirs = float(network(batches[0], True))
    if abs(theirs - float(loss)) > 1e-3:
        sys.exit(f"the networks differ: the loss is {loss.strip()}, and {theirs} in PyTorch")

    table = subprocess.check_output([program, "speed"], text=True)
    ours = {tuple(line.split("\t")[:2]): float(line.split("\t")[2]) for line in table.splitlines()}
    step = microseconds_a_step(network, batches[0])
    rate = max(events_a_second(network, batches, packs) for packs in (True, False))
    print(table, end="")
    print(f"both\tloss on one batch\t{theirs:.3f}")
    print(f"PyTorch\tmicroseconds a step\t{step:.3f}")
    print(f"PyTorch\tevents a second\t{rate:.3f}")
    print(f"playing\ttimes as fast\t{step / ours['playing', 'microseconds a step']:.3f}")
    print(f"training\ttimes as fast\t{ours['training', 'events a second'] / rate:.3f}")


if __name__ == "__main__":
    main()
