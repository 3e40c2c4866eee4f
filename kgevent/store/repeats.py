"""Which reports repeat a story that was told shortly before."""

import numpy as np

# Long enough for Monday's update of Friday's news; next quarter's "X raises dividend" is news again.
REPEAT_WINDOW = np.timedelta64(3, "D")


def find_repeats(stories: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Mask of the rows whose story (an integer) was last reported within the window before their time `known`.

    Rows may come in any order, and a tie goes to the earlier row. Undated rows repeat only each other.
    """
    order = np.lexsort((known, stories))
    story, time = stories[order], known[order]
    close = (time[1:] - time[:-1] <= REPEAT_WINDOW) | (np.isnat(time[1:]) & np.isnat(time[:-1]))
    repeats = np.zeros(len(order), dtype=bool)
    repeats[order[1:]] = (story[1:] == story[:-1]) & close
    return repeats


def as_integers(digests: list[str]) -> np.ndarray:
    """Values of `records.digest`, at eight bytes each."""
    return np.frombuffer(bytes.fromhex("".join(digests)), dtype=">u8").astype(np.uint64)
