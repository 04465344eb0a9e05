"""Time, peak memory and store size of every command, on usual and tenfold inputs: speed.py PDFS WORK

PDFS is a folder of long PDFs with a text layer, from which the inputs are made. WORK keeps the inputs and the grown
stores for the next run. The tables are printed as Markdown. Linux only.
"""

import argparse
from pathlib import Path

from workloads.ingests import WORKLOADS, time_ingests
from workloads.inputs import Inputs
from workloads.stores import time_calls

if __name__ == "__main__":
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("pdfs", type=Path)
    cli.add_argument("work", type=Path)
    cli.add_argument("--inputs", nargs="*", choices=WORKLOADS, default=list(WORKLOADS), help="the kinds to ingest")
    cli.add_argument("--chunks", nargs="*", type=int, default=[20_000, 200_000], help="the sizes of store to call")
    cli.add_argument("--stock-seconds", type=float, default=240, help="when to stop the baseline; 0 leaves it out")
    args = cli.parse_args()
    work = args.work.resolve()
    inputs = Inputs(args.pdfs, work / "inputs")
    if args.inputs:
        time_ingests(args.inputs, inputs, work, args.stock_seconds)
    for chunks in args.chunks:
        time_calls(chunks, inputs, work)
