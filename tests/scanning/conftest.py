import shutil

import pytest
from scanning.piles import LONGER, Sitting, built


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    kinds = {"short": {}, "long": {"more": LONGER}, "sets": {"more": LONGER, "versions": 2}}
    return {name: built(tmp_path_factory.mktemp(name), **options) for name, options in kinds.items()}


def copied(build, tmp_path):
    return Sitting(shutil.copytree(build.folder, tmp_path / "exam"), build.record)


@pytest.fixture
def short(builds, tmp_path):
    """One sheet a student."""
    return copied(builds["short"], tmp_path)


@pytest.fixture
def long(builds, tmp_path):
    """Two sheets a student, with vectors and written answers."""
    return copied(builds["long"], tmp_path)


@pytest.fixture
def sets(builds, tmp_path):
    """The long exam with no roster."""
    return copied(builds["sets"], tmp_path)
