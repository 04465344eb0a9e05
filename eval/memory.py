"""Peak memory of a command and all its child processes, and how it moves over the run: memory.py COMMAND...

It sums proportional set sizes, so that pages shared between processes count once. Linux only.
"""

import sys
import time
from contextlib import suppress

import psutil

_SAMPLE_SECONDS = 0.2


def memory_samples(command):
    """Bytes in use, sampled until the command ends."""
    process = psutil.Popen(command, stdout=sys.stderr)
    while process.poll() is None:
        with suppress(psutil.Error):
            yield sum(each.memory_full_info().pss for each in [process, *process.children(recursive=True)])
        time.sleep(_SAMPLE_SECONDS)
    if process.returncode:
        sys.exit(f"the command exited with {process.returncode}")


if __name__ == "__main__":
    samples = list(memory_samples(sys.argv[1:]))
    quarter = -(-len(samples) // 4)
    peaks = [max(samples[start : start + quarter]) / 1e9 for start in range(0, len(samples), quarter)]
    print(f"peak {max(peaks):.2f} GB; by quarter of the run: {', '.join(f'{peak:.2f}' for peak in peaks)}")
