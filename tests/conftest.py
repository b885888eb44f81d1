import os
from pathlib import Path

import pytest

from null_livers import NullLivers
from priornet.sources.catalogue import CATALOGUE
from priornet.sources.download import download
from priornet.sources.tables import TABLES


@pytest.fixture(scope="session")
def mirror():
    """Tests on real data run only from a mirror, so the suite never needs a network."""
    location = os.environ.get("PRIORNET_MIRROR")
    if not location:
        pytest.skip("PRIORNET_MIRROR is not set")
    return location


@pytest.fixture(scope="session")
def public_file(mirror, tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")

    def fetch(key) -> Path:
        download(CATALOGUE[key], folder / key, mirror)
        return folder / key

    return fetch


@pytest.fixture(scope="session")
def public_table(public_file):
    return lambda name: TABLES[name].read([public_file(key) for key in TABLES[name].files])


@pytest.fixture(scope="session")
def rapamycin(public_table):
    tables = {
        part: public_table(f"rapamycin100/{part}") for part in ("expression", "samples", "prior", "known")
    }
    return tables | {"expression": tables["expression"].set_index("gene")}


@pytest.fixture(scope="session")
def livers(public_table):
    return NullLivers(public_table)
