"""The layout check, on DP-Bench."""

import re
from statistics import fmean

from apted import APTED, Config
from lxml import html
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from checks.command import convert, walk
from checks.measures import squash


class TreeCosts(Config):
    """Nodes are (kind, text, children)."""

    def children(self, node):
        return node[2]

    def rename(self, a, b):
        return 1.0 if a[0] != b[0] else Levenshtein.normalized_distance(a[1], b[1])


def tree_similarity(a, b, root_counts):
    size = lambda node: 1 + sum(map(size, node[2]))  # noqa: E731
    return max(
        0.0, 1 - APTED(a, b, TreeCosts()).compute_edit_distance() / max(max(size(a), size(b)) - (not root_counts), 1)
    )


def table_tree(rows):
    return ("table", "", [("row", "", [(span, squash(text), []) for text, span in row]) for row in rows])


def markdown_blocks(markdown):
    """Markdown as a list of (kind, text, table tree)."""
    blocks = []
    for n, part in enumerate(re.split(r"(?m)(<table[\s\S]*?</table>|(?:^[ \t]*\|.*\n?){2,})", markdown)):
        if n % 2 == 0:
            blocks += [
                ("heading" if re.match(r"#+\s", line) else "text", line.lstrip("# "), None)
                for line in part.splitlines()
            ]
            continue
        if part.startswith("<"):
            rows = [
                [(c.text_content(), (int(c.get("rowspan", 1)), int(c.get("colspan", 1)))) for c in row]
                for row in html.fromstring(part).iter("tr")
            ]
        else:
            lines = [line.strip()[1:-1] for line in part.splitlines() if not re.fullmatch(r"[\s|:-]*", line)]
            rows = [[(cell, (1, 1)) for cell in line.split("|")] for line in lines]
        blocks.append(("table", " ".join(text for row in rows for text, _ in row), table_tree(rows)))
    return blocks


def document_blocks(doc):
    blocks = []
    for item in walk(doc):
        if "data" in item:
            rows = [[] for _ in range(item["data"]["num_rows"])]
            for c in sorted(item["data"]["table_cells"], key=lambda c: c["start_col_offset_idx"]):
                span = (
                    c["end_row_offset_idx"] - c["start_row_offset_idx"],
                    c["end_col_offset_idx"] - c["start_col_offset_idx"],
                )
                rows[c["start_row_offset_idx"]].append((c["text"], span))
            blocks.append(("table", " ".join(text for row in rows for text, _ in row), table_tree(rows)))
        elif "text" in item:
            kind = "heading" if item["label"] in ("title", "section_header") else "text"
            blocks.append((kind, f"{item.get('marker', '')} {item['text']}", None))
    return blocks


def section_tree(blocks):
    sections = [["", []]]
    for kind, text, _ in blocks:
        if kind == "heading":
            sections.append([squash(text), []])
        else:
            sections[-1][1].append(text)
    body = lambda texts: [("text", squash(" ".join(texts)), [])] if squash(" ".join(texts)) else []  # noqa: E731
    return ("root", "", body(sections[0][1]) + [("heading", title, body(texts)) for title, texts in sections[1:]])


def page_scores(gold, ours):
    flat = lambda blocks: squash(" ".join(text for _, text, _ in blocks))  # noqa: E731
    first_table = lambda blocks: next((tree for _, _, tree in blocks if tree), None)  # noqa: E731
    has_heading = lambda blocks: any(kind == "heading" for kind, _, _ in blocks)  # noqa: E731
    scores = {"order": fuzz.ratio(flat(gold), flat(ours)) / 100}
    if first_table(gold):
        scores["tables"] = tree_similarity(first_table(gold), first_table(ours), False) if first_table(ours) else 0.0
    if has_heading(gold):
        scores["headings"] = tree_similarity(section_tree(gold), section_tree(ours), True) if has_heading(ours) else 0.0
    return scores


def summarize_layout(pages):
    for name, scores in sorted(pages.items(), key=lambda page: fmean(page[1].values()))[:12]:
        print(name, {k: round(v, 2) for k, v in scores.items()})
    parts = (f"{k} {fmean(s[k] for s in pages.values() if k in s):.3f}" for k in ("order", "tables", "headings"))
    return fmean(fmean(s.values()) for s in pages.values()), ", ".join(parts)


def layout(folder):
    """DP-Bench: text order (NID), the page's first table (TEDS) and headings (MHS)."""
    return summarize_layout(
        {
            pdf.stem: page_scores(markdown_blocks(pdf.with_suffix(".md").read_text()), document_blocks(doc))
            for pdf, doc in convert(folder)
        }
    )
