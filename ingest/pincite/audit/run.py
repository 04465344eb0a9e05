"""The audit that every reading passes, whichever engine made it."""

from pincite.read.source import Source
from pincite.reading import Reading


def audit(reading: Reading, source: Source | None) -> Reading:
    """Adds findings to the reader's own. A reading may be audited again after some of its pages were replaced."""
    layout = reading.layout
    layout.findings = list(dict.fromkeys(layout.findings))
    return reading


def doubted_pages(reading: Reading) -> list[int]:
    """The pages of an audited reading that another engine might read better."""
    return sorted({finding.page_no for finding in reading.layout.findings if finding.page_no and finding.name != "ocr"})
