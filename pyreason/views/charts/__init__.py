"""Altair charts in one theme."""

from pyreason.views.charts.figures import curves, estimates, heat_map
from pyreason.views.charts.output import chart_bundle
from pyreason.views.charts.sheet import grid_chart, sheet_chart

__all__ = ["chart_bundle", "curves", "estimates", "grid_chart", "heat_map", "sheet_chart"]
