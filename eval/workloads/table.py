"""Rows of a Markdown table, printed as they are measured."""


def print_head(title, *columns):
    print(f"\n{title}\n")
    print_row(*columns)
    print("|" + "---|" * len(columns))


def print_row(*cells):
    print("| " + " | ".join(cell or "" for cell in cells) + " |", flush=True)


def duration(seconds):
    value, unit = (seconds * 1000, "ms") if seconds < 0.1 else (seconds, "s")
    return f"{value:.2g} {unit}" if value < 9.95 else f"{value:.0f} {unit}"


def size(count):
    return (
        f"{count / 1e9:.2f} GB"
        if count >= 1e9
        else f"{count / 1e6:.0f} MB"
        if count >= 1e7
        else f"{count / 1e6:.1f} MB"
    )


def folder_size(folder):
    return size(sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()))


def time_and_memory(cost):
    if cost.status is None:
        return f"stopped at {duration(cost.seconds)}"
    return f"failed with {cost.status}" if cost.status else f"{duration(cost.seconds)}, {size(max(cost.memory))}"
