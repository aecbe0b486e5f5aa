"""The one look of every chart. The colours are Okabe and Ito's, which colour-blind readers can tell apart."""

from typing import Any

BLUE, ORANGE, GREEN, PINK, AMBER, SKY = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
INK, GREY, PALE = "#1f2328", "#6b7280", "#eef0f2"
SERIES = [BLUE, ORANGE, GREEN, PINK, AMBER, SKY, INK, "#8c6d31", "#7b4fb0", "#9ca3af"]
RISING = ["#f3f8fc", "#9cc8e6", "#3b8fc4", "#084a7a"]
DIVERGING = ["#b34a00", "#f0b27f", "#f7f7f7", "#8fbfe0", "#0b5c93"]
WIDTH = 560

_TEXT = {"labelFontSize": 12, "titleFontSize": 12, "labelColor": INK, "titleColor": INK, "titleFontWeight": 600}
CONFIG: dict[str, Any] = {
    "background": "white",
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None, "continuousWidth": WIDTH, "continuousHeight": 280},
    "title": {"anchor": "start", "fontSize": 14, "color": INK, "subtitleColor": GREY, "subtitleFontSize": 12},
    "axis": _TEXT | {"gridColor": PALE, "domainColor": GREY, "tickColor": GREY, "titlePadding": 8, "labelLimit": 240},
    "legend": _TEXT | {"labelLimit": 280},
    "header": _TEXT,
    "mark": {"color": BLUE},
    "text": {"color": INK},
    "range": {"category": SERIES, "heatmap": RISING, "ramp": RISING, "diverging": DIVERGING},
}
