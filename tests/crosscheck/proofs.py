"""Proofs are tested with the product's own sheet, by writing them out as logs."""

from pyreason.analysis.sheet import sheet_of


def state_in(log, place, item):
    return next(mark.state for mark in sheet_of(log).cells.values() if (mark.place, mark.item) == (place, item))


def fits(log, deal):
    sheet = sheet_of(log.add("\n".join(f"{place} has {', '.join(cards)}" for place, cards in deal.items())))
    return sheet is not None and sheet.knowledge.worlds == 1


def assert_proved(log, difference):
    """Of a difference in one cell. `log` has the entries up to it."""
    place, item = difference["place"], difference["item"]
    if difference["theirs"] != "open":
        assert fits(log, difference["deal"])
        assert (item in difference["deal"][place]) == (difference["theirs"] == "no")
    if difference["ours"] != "open":
        entries = [log.entry(line) for line in difference["lines"]]
        assert state_in(log.keeping(entries), place, item) == difference["ours"]
        for entry in entries:
            assert state_in(log.keeping(other for other in entries if other != entry), place, item) == "open"
