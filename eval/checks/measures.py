"""Small measures that several checks share."""

import re
import unicodedata


def squash(text):
    return " ".join(unicodedata.normalize("NFC", text).split())


def words(text):
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def inside(box, outer, slack=2):
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return outer[0] - slack <= x <= outer[2] + slack and outer[1] - slack <= y <= outer[3] + slack


def f1(hits, found, wanted):
    return 2 * hits / (found + wanted) if found + wanted else 1.0


def tally(results):
    for what, ok in results:
        if not ok:
            print("FAIL", what)
    passed = sum(bool(ok) for _, ok in results)
    return passed / len(results), f"{passed}/{len(results)} hold"
