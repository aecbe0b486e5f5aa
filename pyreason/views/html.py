"""Web pages that are one file each, and fetch nothing."""

import base64
import gzip
from functools import cache
from pathlib import PurePath
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from pyreason import __version__
from pyreason.analysis.sheet import Sheet
from pyreason.views.charts import chart_spec, sheet_chart
from pyreason.views.sheet import drawing_of
from pyreason.views.terminal import as_text, printable

# Tags in Markdown stay text, so a name cannot become part of the page.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def page(template: str, **fields: Any) -> str:
    return _templates().get_template(template).render(fields)


def markdown_html(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("pyreason.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.policies["json.dumps_kwargs"] = {"sort_keys": True, "separators": (",", ":")}
    templates.filters.update(
        markdown=markdown_html, inline=lambda text: Markup(_MARKDOWN.renderInline(text)), printable=printable
    )
    templates.globals.update(version=__version__, packed_vega=_packed_vega)
    return templates


@cache
def _packed_vega() -> str:
    """Vega is 900 kB, and is in every page with a chart. Packed it is 400, and the browser unpacks it."""
    import vl_convert

    bundle = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    return base64.b64encode(gzip.compress(bundle.encode(), mtime=0)).decode()


def sheet_html(sheet: Sheet) -> str:
    game = sheet.log.game
    spec = chart_spec(sheet_chart(sheet))
    return page(
        "sheet.html",
        title=f"The sheet of a game of {PurePath(game.name).name}",
        summary="\n".join(spec.pop("title")["subtitle"]),
        spec=spec,
        text=as_text(drawing_of(sheet), width=96),
        lines=[(field.line.number, field.line.text) for field in game.header.fields]
        + [(entry.line, entry.text) for entry in sheet.log.entries],
        digest=game.rules.digest,
        has_charts=True,
    )
