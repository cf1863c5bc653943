"""The progress bar for reading and downloading."""

from typing import Any


def byte_bar(name: str, total: int, delay: float = 0) -> Any:
    """A bar that appears after `delay` seconds and goes when the work is done."""
    from tqdm.auto import tqdm

    return tqdm(desc=name, total=total, unit="B", unit_scale=True, delay=delay, leave=False)
