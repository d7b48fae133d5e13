"""Running small linear algebra on one thread, where more would only wait for each other."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def one_blas_thread() -> AbstractContextManager[object]:
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    """Find the loaded libraries once, since that takes longer than a small fit."""
    import scipy.linalg  # noqa: F401  It has a BLAS of its own, beside NumPy's.

    return ThreadpoolController()
