"""Draw `sample.pdf`, the annual report of a cooperative that does not exist. Needs reportlab."""

from pathlib import Path

from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

STYLES = getSampleStyleSheet()
STYLES["BodyText"].leading = 14

CASH_FLOWS = [
    ["", "2025", "2024", "2023"],
    ["Fares collected", "18,420", "16,905", "15,230"],
    ["Wages and pensions", "(7,310)", "(6,980)", "(6,540)"],
    ["Fuel and electricity", "(2,145)", "(2,870)", "(3,015)"],
    ["Purchases of equipment", "(4,139)", "(1,755)", "(874)"],
    ["Harbour dues", "(612)", "(590)", "(561)"],
    ["Dividends to members", "(900)", "(850)", "(800)"],
    ["Net change in cash", "3,314", "3,860", "3,440"],
]
ROUTES = [
    ["Route", "Vessel", "Crossing time", "Passengers"],
    ["Town Quay to Gannet Island", "Kittiwake", "25 min", "612,400"],
    ["Town Quay to North Sands", "Fulmar", "40 min", "388,150"],
    ["Gannet Island to Lantern Point", "Petrel", "15 min", "97,820"],
]


def text(content, style="BodyText"):
    return Paragraph(content, STYLES[style])


def table(rows, first_figure_column):
    style = [
        ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold"),
        ("ALIGN", (first_figure_column, 0), (-1, -1), "RIGHT"),
        ("LINEABOVE", (0, 0), (-1, 0), 1, colors.black),
        ("LINEBELOW", (0, 0), (-1, 0), 0.5, colors.black),
        ("LINEBELOW", (0, -1), (-1, -1), 1, colors.black),
    ]
    return Table(rows, colWidths=[185, 85, 85, 85], style=style, spaceBefore=6, spaceAfter=12)


def footer(canvas, document):
    canvas.setFont("Helvetica", 8)
    canvas.drawCentredString(A4[0] / 2, 36, f"Larkhaven Ferry Cooperative · page {document.page}")


STORY = [
    text("Larkhaven Ferries: Annual Report 2025", "Title"),
    text("1. The year in brief", "Heading2"),
    text(
        "The cooperative carried just over a million passengers in 2025, nine percent more than the year before. "
        "Most of the growth came from commuters on the Gannet Island route, where a boat now leaves every half hour "
        "from six in the morning. Fares stayed as they were for the third year running."
    ),
    text(
        "Storms closed the harbour on eleven days, all of them between January and March. On the other days, "
        "97 of every 100 sailings left within five minutes of the timetable."
    ),
    text("2. Fleet and routes", "Heading2"),
    text(
        "The Kittiwake returned from the yard in May with batteries in place of her diesel engines. She charges at "
        "Town Quay while passengers board, and runs a full day without burning fuel. The Fulmar will be converted "
        "in the winter of 2026. Table 1 lists the routes."
    ),
    Spacer(0, 6),
    text("<b>Table 1: Routes and passengers in 2025</b>"),
    table(ROUTES, 2),
    text("3. Safety", "Heading2"),
    text(
        "No passenger was hurt during the year. Every crew member took part in two evacuation drills, and the "
        "life rafts on all three vessels were replaced in October."
    ),
    PageBreak(),
    text("4. Finances", "Heading2"),
    text(
        "Income rose with traffic, and the bill for energy fell by a quarter once the Kittiwake ran on batteries. "
        "Her conversion was paid for in cash, so the cooperative still has no debt."
    ),
    Spacer(0, 6),
    text("<b>Table 2: Cash flows (thousands of euros)</b>"),
    table(CASH_FLOWS, 1),
    text("5. Outlook", "Heading2"),
    text(
        "Members voted in November to open a fourth route, from North Sands to the railway station at Eastwick. "
        "It needs a new landing stage, and is expected to open in the spring of 2027."
    ),
]

if __name__ == "__main__":
    path = Path(__file__).with_name("sample.pdf")
    SimpleDocTemplate(str(path), pagesize=A4, invariant=True).build(STORY, onFirstPage=footer, onLaterPages=footer)
