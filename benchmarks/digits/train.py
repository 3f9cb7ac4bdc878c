"""Train the character reader. It needs torch and scikit-image, which qbank itself does not.

python benchmarks/digits/train.py MNIST FONTS qbank/scanning/characters.npz
"""

import argparse
import time
from pathlib import Path

import glyphs
import numpy as np
import torch
from examples import Writer
from torch import nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from qbank.scanning.characters import CHARACTERS, CROP, STRIDES, darkness

CHANNELS, KERNELS, HIDDEN = (2, 16, 32, 48, 64), (5, 3, 3, 3), 96
BATCH = 128
HELD_BACK = 4000  # of MNIST's training digits, for the temperature


def network() -> nn.Sequential:
    layers = []
    for inputs, outputs, size, stride in zip(CHANNELS, CHANNELS[1:], KERNELS, STRIDES, strict=False):
        layers += [nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]
    features = CHANNELS[-1] * (CROP[0] // 8) * (CROP[1] // 8)
    layers += [nn.Flatten(), nn.Linear(features, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, len(CHARACTERS))]
    return nn.Sequential(*layers).to(memory_format=torch.channels_last)


def inputs(crops: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(darkness(crops)).permute(0, 3, 1, 2)


def nudged(crops: np.ndarray) -> np.ndarray:
    """Drawing a crop costs more than learning from it, so each is used many times, moved a little each time."""
    x = torch.from_numpy(crops).float()[:, None]
    affine = torch.eye(2, 3) + torch.randn(len(x), 2, 3) * torch.tensor([[0.025, 0.025, 0.025], [0.015, 0.025, 0.02]])
    grid = functional.affine_grid(affine, x.shape, align_corners=False)
    moved = functional.grid_sample(x, grid, padding_mode="border", align_corners=False)
    keep = len(x) // 4  # resampling blurs, and sharp crops must be seen too
    return torch.cat([x[:keep], moved[keep:]])[:, 0].numpy()


def fit(model: nn.Sequential, crops: np.ndarray, labels: np.ndarray, epochs: int, rng: np.random.Generator) -> None:
    steps = len(crops) // BATCH
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=epochs * steps, pct_start=0.15)
    for epoch in range(epochs):
        total = 0.0
        for batch in rng.permutation(len(crops))[: steps * BATCH].reshape(steps, BATCH):
            x = inputs(nudged(crops[batch]))
            with torch.autocast("cpu", torch.bfloat16):
                loss = functional.cross_entropy(model(x), torch.from_numpy(labels[batch]))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / steps:.4f}, {time.process_time():.0f} s of CPU", flush=True)
    model.eval()


def temperature(model: nn.Sequential, crops: np.ndarray, labels: np.ndarray) -> float:
    """What the logits are divided by, so that the probabilities fit crops that training never saw."""
    z, y = torch.cat([model(x) for x in inputs(crops).split(500)]), torch.from_numpy(labels)
    best = min(np.arange(0.7, 2, 0.02).tolist(), key=lambda t: functional.cross_entropy(z / t, y))
    print(f"held back: {(z.argmax(1) != y).float().mean():.2%} misread, temperature {best:.2f}")
    return best


def save(model: nn.Sequential, temperature: float, path: Path) -> None:
    """Write the layers as NumPy runs them: channels last, with batch normalisation and the temperature folded in."""
    fused = [fuse_conv_bn_eval(model[3 * n], model[3 * n + 1]) for n in range(len(STRIDES))]
    layers = [(layer.weight.permute(2, 3, 1, 0), layer.bias) for layer in fused]
    hidden, last = model[-3], model[-1]
    layers.append((hidden.weight.reshape(HIDDEN, CHANNELS[-1], -1).permute(2, 1, 0).reshape(-1, HIDDEN), hidden.bias))
    layers.append((last.weight.T / temperature, last.bias / temperature))
    arrays = {f"{name}{n}": part for n, layer in enumerate(layers) for name, part in zip("Wb", layer, strict=True)}
    np.savez_compressed(path, **{name: part.contiguous().half().numpy() for name, part in arrays.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", type=Path, help="a folder with MNIST's unpacked idx files")
    parser.add_argument("fonts", type=Path, help="a folder with the fonts that characters.md lists")
    parser.add_argument("output", type=Path)
    parser.add_argument("--crops", type=int, default=260_000)
    parser.add_argument("--epochs", type=int, default=13)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(given.seed)
    rng = np.random.default_rng(given.seed)
    images, digits = (part[: HELD_BACK + given.crops // 4] for part in glyphs.mnist(given.mnist, "train"))
    crops, labels = Writer(images[HELD_BACK:], digits[HELD_BACK:], given.fonts, rng).crops(given.crops)
    held_back = Writer(images[:HELD_BACK], digits[:HELD_BACK], given.fonts, rng).crops(given.crops // 30)
    print(f"crops drawn, {time.process_time():.0f} s of CPU", flush=True)
    model = network()
    fit(model, crops, labels, given.epochs, rng)
    with torch.no_grad():
        save(model, temperature(model, *held_back), given.output)


if __name__ == "__main__":
    main()
