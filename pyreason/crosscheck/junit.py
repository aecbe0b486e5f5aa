"""A cross-check as JUnit XML, which CI services show as a list of tests: one a position, or one for a single check."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from pyreason.crosscheck.campaign import Campaign
from pyreason.crosscheck.findings import Findings
from pyreason.crosscheck.view import render_failure, render_findings
from pyreason.views.terminal import as_text, plural, printable

_TAGS = {"differ": "failure", "undecided": "error", "skipped": "skipped"}
_NOT_XML = re.compile("[\ufffe\uffff]")
_Case = tuple[str, str, str, str, str]
"""(class, name, outcome, message, details)."""


def junit_xml(result: Campaign | Findings, name: str) -> bytes:
    cases = list(_cases(result)) if isinstance(result, Campaign) else [_case(result, name)]
    outcomes = [outcome for _, _, outcome, _, _ in cases]
    counts = {"failures": outcomes.count("differ"), "errors": outcomes.count("undecided")}
    counts |= {"skipped": outcomes.count("skipped"), "tests": len(cases)}
    attributes = {"name": "pyreason crosscheck"} | {key: str(count) for key, count in counts.items()}
    root = ElementTree.Element("testsuites", attributes)
    suite = ElementTree.SubElement(root, "testsuite", attributes)
    for case in cases:
        group, title, outcome, message, details = (_NOT_XML.sub("?", printable(text)) for text in case)
        element = ElementTree.SubElement(suite, "testcase", classname=group, name=title)
        if outcome in _TAGS:
            ElementTree.SubElement(element, _TAGS[outcome], message=message).text = details
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _case(findings: Findings, name: str) -> _Case:
    outcome = (
        "differ" if findings.differences or findings.contradiction else "undecided" if findings.undecided else "agree"
    )
    details = as_text(render_findings(findings), 120)
    return "crosscheck", name, outcome, details.partition("\n")[0], details


def _cases(campaign: Campaign) -> Iterator[_Case]:
    plan = campaign.plan
    for row in campaign.rows:
        message = row["cause"] or "; ".join(row["symptoms"]) or plural(row["differences"], "difference")
        shown = (render_failure(campaign, trial) for trial in campaign.failures if trial.number == row["number"])
        yield (
            row["group"],
            plan.name(row["number"]),
            row["outcome"],
            message,
            "\n".join(as_text(each, 120) for each in shown),
        )
    if campaign.interrupted or (campaign.undecided and not campaign.total("undecided")):
        yield "crosscheck", "the whole run", "undecided", campaign.undecided or "interrupted", ""
