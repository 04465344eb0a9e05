"""Each kind of input into a new store, as a whole process, beside the baseline."""

import shutil
import sys
from pathlib import Path

from memory import cost_of
from workloads.inputs import Inputs
from workloads.table import folder_size, print_head, print_row, time_and_memory

PINCITE = [Path(sys.executable).with_name("pincite")]
_STOCK = [sys.executable, Path(__file__).parents[1] / "stock.py"]

# How each is made, its name, its sizes, and those at which the baseline is run too. The baseline reads no scan and no
# page after the thousandth.
WORKLOADS = {
    "pdf": (Inputs.pdf, "{:,}-page PDF", (1, 200, 2000), (1, 200)),
    "files": (Inputs.files, "{:,} small files", (100, 1000), (100,)),
    "scan": (Inputs.scan, "{:,}-page scan", (5, 50), ()),
    "sheet": (Inputs.sheet, "{:,}-row sheet", (1000, 10_000, 100_000), (1000,)),
    "word": (Inputs.word, "{:,}-paragraph DOCX", (500, 5000), (500,)),
}


def time_ingests(kinds, inputs, work, stock_seconds):
    store = work / "new-store"

    def ingest(command, paths, *options, most_seconds=None):
        shutil.rmtree(store, ignore_errors=True)
        return cost_of([*command, "ingest", *paths, "--store", store, *options], most_seconds)

    for command in [PINCITE, *[_STOCK] * bool(stock_seconds)]:  # Models are prepared and files cached only once.
        ingest(command, [inputs.pdf(1)])
    print_head("Ingest", "Input", "`--no-index`", "Whole", "Store", "Baseline", "Its store", "Times as fast")
    for make, name, sizes, with_stock in map(WORKLOADS.get, kinds):
        for count in sizes:
            path = make(inputs, count)
            chunked, whole = ingest(PINCITE, [path], "--no-index"), ingest(PINCITE, [path])
            cells = [name.format(count), time_and_memory(chunked), time_and_memory(whole), folder_size(store)]
            if stock_seconds and count in with_stock:
                stock = ingest(_STOCK, sorted(path.iterdir()) if path.is_dir() else [path], most_seconds=stock_seconds)
                ratio = f"{'over ' * (stock.status is None)}{stock.seconds / whole.seconds:.1f}"
                print_row(*cells, time_and_memory(stock), stock.status == 0 and folder_size(store), ratio)
            else:
                print_row(*cells, "", "", "")
    shutil.rmtree(store, ignore_errors=True)
