"""Whatever has happened to numba's cache, a kernel gives its answer."""

import errno
import os
import pickle
from pathlib import Path

import numba
import numpy as np
import pytest

from battlesim.terrain import machine_code
from battlesim.terrain.kernels import Kernel

ARRAY = np.array([1.5, 4.0])


def scaled(array, factor: float):
    return array[1] * factor + 1234.5


def loaded_from_cache():
    """Compile as a new process would, and check the answer."""
    dispatcher = machine_code.dispatcher(scaled, Kernel(scaled).types(ARRAY, 2.0))
    assert dispatcher(ARRAY, 2.0) == 1242.5
    return bool(dispatcher.stats.cache_hits)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert not loaded_from_cache()
    (folder,) = tmp_path.iterdir()
    return folder


def refuse(*_, **__):
    raise OSError(errno.EROFS, "Read-only file system")


def another_constant(data):
    return data.replace(np.float64(1234.5).tobytes(), np.float64(7).tobytes())


@pytest.mark.parametrize(
    ("ending", "damage"),
    [
        ("nbi", lambda data: b""),
        ("nbi", lambda data: b"not an index"),
        ("nbc", lambda data: data[: len(data) // 2]),
        ("nbc", another_constant),
        ("nbc.sha256", lambda data: b""),
    ],
)
def test_a_damaged_file_is_replaced(cache, ending, damage):
    assert loaded_from_cache()
    (file,) = cache.glob(f"*.{ending}")
    assert damage(file.read_bytes()) != file.read_bytes()
    file.write_bytes(damage(file.read_bytes()))
    assert not loaded_from_cache()
    assert loaded_from_cache()


def test_an_intact_index_that_cannot_be_loaded_is_replaced(cache):
    (index,) = cache.glob("*.nbi")
    index.write_bytes(pickle.dumps(numba.__version__) + b"ca_module_that_moved\nTable\n.")
    Path(f"{index}.sha256").write_bytes(machine_code._checksum(index))
    assert [loaded_from_cache() for _ in range(3)] == [False, False, True]


def test_damaged_code_that_cannot_be_deleted_is_not_run(cache, monkeypatch):
    (file,) = cache.glob("*.nbc")
    file.write_bytes(another_constant(file.read_bytes()))
    monkeypatch.setattr(Path, "unlink", refuse)
    assert not loaded_from_cache()


@pytest.mark.parametrize("call", ["replace", "makedirs"])
def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch, call):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(os, call, refuse)
    assert not loaded_from_cache()


def test_a_fault_in_the_kernel_itself_is_raised(cache):
    with pytest.raises(numba.TypingError):
        machine_code.dispatcher(scaled, (numba.float64, numba.float64))


def test_numba_still_heeds_the_options_that_it_does_not_document():
    def code(**options):
        (text,) = numba.njit("f8(f8[::1], f8)", **options)(scaled).inspect_llvm().values()
        return text

    usual, bare = code(), code(**machine_code.OPTIONS)
    for part in ("NRT_adapt_ndarray_from_python", "cfunc."):
        assert part in usual and part not in bare


def test_a_change_anywhere_in_the_terrains_source_compiles_afresh(cache, monkeypatch):
    assert loaded_from_cache()
    monkeypatch.setattr(machine_code, "_sources", lambda: b"edited")
    assert not loaded_from_cache()
    assert loaded_from_cache()
