"""Setting up a worker's torch for one task."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ....models.hardware.devices import choose_device
from ....models.hardware.failures import if_out_of_memory
from .tasks import Hardware

# Seeds and thread counts are global, so a worker with several threads takes one task at a time.
_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def claim(hardware: Hardware) -> Iterator[str]:
    """Reserve torch for one task, set its number of threads, and yield the device to use."""
    with _ONE_AT_A_TIME:
        if hardware.threads:
            torch.set_num_threads(hardware.threads)
        device = choose_device(hardware.device)
        if device.startswith("cuda:"):
            torch.cuda.set_device(device)  # Or some calls would take memory on the first card too.
        with if_out_of_memory(
            f"A model does not fit in the memory of {device}. Choose a smaller preset or fewer "
            "layers. Finished models are kept."
        ):
            yield device
