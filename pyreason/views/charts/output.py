"""A chart as a Vega-Lite specification, as a picture, and as what Jupyter shows. None needs a network."""

import re
from typing import Any

import altair as alt
import vl_convert
from altair.utils import update_nested

from pyreason.views.charts.theme import CONFIG

Spec = dict[str, Any]
# JupyterLab and VS Code draw this type with their own copy of Vega.
VEGA_LITE = "application/vnd.vegalite.v5+json"
_SVG_ID = re.compile(r'(id="|url\(#)((?:clip|gradient_)\d+)')


def chart_spec(chart: alt.TopLevelMixin) -> Spec:
    """With its data inside it, and the theme under whatever the chart configures itself."""
    with alt.data_transformers.enable("default", max_rows=None), alt.theme.enable("none"):
        spec = chart.to_dict()
    return spec | {"config": update_nested(CONFIG, spec.get("config", {}), copy=True)}


def chart_svg(spec: Spec) -> str:
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    # Vega numbers its ids through the whole process, so they would depend on what was drawn before.
    numbers: dict[str, int] = {}
    return _SVG_ID.sub(lambda match: f"{match[1]}part{numbers.setdefault(match[2], len(numbers))}", svg)


def chart_bundle(chart: alt.TopLevelMixin) -> dict[str, Any]:
    """Live, with tooltips, where the front end has Vega; a picture anywhere else."""
    spec = chart_spec(chart)
    return {VEGA_LITE: spec, "image/svg+xml": chart_svg(spec)}
