"""Batches that run side by side."""

import threading

import pytest
import torch

from kgevent.device import side_by_side


@pytest.fixture(autouse=True)
def two_threads():
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(threads)


def test_batches_run_at_once_on_a_thread_each_and_keep_their_order():
    both = threading.Barrier(2, timeout=30)

    def work(batch):
        both.wait()
        return batch, torch.get_num_threads()

    assert list(side_by_side(work, range(20))) == [(batch, 1) for batch in range(20)]
    assert torch.get_num_threads() == 2


def test_a_failure_is_raised_and_gives_torch_its_threads_back():
    with pytest.raises(ZeroDivisionError):
        list(side_by_side(lambda batch: 1 / batch, range(-3, 20)))
    assert torch.get_num_threads() == 2
