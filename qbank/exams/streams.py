"""Random streams. Each is named by what it is for, so that adding one changes no other."""

import json
import secrets
from hashlib import blake2b

from numpy.random import PCG64, Generator

from qbank.core import limits


def new_seed() -> int:
    """Short enough to retype, and too many to search for an exam's answers."""
    return 10**11 + secrets.randbelow(9 * 10**11)


def stream(seed: int, *names: str | int) -> Generator:
    limits.seed_within(seed)
    digest = blake2b(json.dumps([seed, *names]).encode(), digest_size=16).digest()
    return Generator(PCG64(int.from_bytes(digest)))
