"""Proofs are tested with the product's own sheet, by writing them out as logs. DRAT proofs have a checker here."""

from pyreason.analysis.sheet import sheet_of
from pyreason.crosscheck.dimacs_reader import read_dimacs_files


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


def clauses_in(path):
    return read_dimacs_files([str(path)])[0].clauses


def refutes(proof, clauses):
    """Reverse unit propagation: each lemma, denied, runs into a conflict. The last is the empty clause."""
    clauses, lemmas = (
        list(clauses),
        [list(map(int, line.split()))[:-1] for line in proof.splitlines() if line[0] != "d"],
    )
    for lemma in lemmas:
        false, size = set(lemma), -1
        while size < len(false):
            size = len(false)
            left = [set(clause) - false for clause in clauses if not any(-each in false for each in clause)]
            false |= {-min(clause) for clause in left if len(clause) == 1}
        if all(set(clause) - false for clause in clauses):
            return False
        clauses.append(lemma)
    return lemmas[-1:] == [[]]
