"""Training and evaluation seeds. A seed belongs to one split, so the two cannot overlap, whatever starts a trial."""

from typing import Literal

from pytest_dataclaw.errors import SetupError

Split = Literal["train", "eval"]

# JSON readers hold these numbers exactly. A nearer start, such as 2**32, would not do: numpy cuts a seed into 32-bit
# words, so that training seed n would give the hidden data of evaluation seed n.
TRAINING_SEEDS = range(5 * 10**15, 6 * 10**15)


def split_of(seed: int) -> Split:
    return "train" if seed in TRAINING_SEEDS else "eval"


def seed_in(split: Split | None, number: int) -> int:
    """The seed that generates the data. It is `number` if that is in the split already, or no split is named."""
    if split in (None, split_of(number)):
        return number
    if split == "eval":
        raise SetupError(f"the seed {number} is a training seed: choose one below {TRAINING_SEEDS.start}")
    if number >= len(TRAINING_SEEDS):
        raise SetupError(f"the training split has no seed {number}: choose one below {len(TRAINING_SEEDS)}")
    return TRAINING_SEEDS[number]
