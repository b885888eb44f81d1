import resource

import numpy as np
import pytest

from priornet.runtime.files import atomic, load, save


def test_many_arrays_come_back_through_few_file_handles(tmp_path):
    rng = np.random.default_rng(0)
    arrays = [rng.random(size) for size in [3] * 2000 + [131_073] * 3] + [
        np.asfortranarray(rng.random((600, 500)))
    ]
    save(tmp_path / "value", arrays)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        loaded = load(tmp_path / "value")
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert all(np.array_equal(a, b) and b.flags.writeable for a, b in zip(arrays, loaded, strict=True))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "result").write_text("old")
    with pytest.raises(OSError, match="full"), atomic(tmp_path / "result") as scratch:
        scratch.write_text("half")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
