"""What the C solver printed, against what clingo proves from the entries typed by then."""

from collections.abc import Sequence

from pyreason.crosscheck.csolver.claims import Claim, Envelope, Hint, Impossible, PlayedGame
from pyreason.crosscheck.csolver.sheet import PrintedSheet, read_sheets
from pyreason.crosscheck.decks import CARDS
from pyreason.crosscheck.findings import Difference, Findings, kind_of
from pyreason.crosscheck.ours import Given, Ours
from pyreason.errors import LogError, located
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE
from pyreason.games.log import Log

C_SOLVER = "the C solver"
_NO_COLOURS = "Without colours a sheet does not show the envelope, so that was not checked."


def check_sheet(log: Log, text: str, source: str) -> Findings:
    """The last sheet in the text."""
    if not isinstance(log.game, Clue) or set(log.game.table.deck.cards) != set(CARDS):
        raise LogError("the C solver's sheet is for a Clue game with the classic deck", source=log.source)
    *earlier, sheet = read_sheets(text, source)
    with located(source=source):
        sheet.check_players(log.game.table.players)
    findings = Findings("the sheet", positions=1)
    if earlier:
        findings.notes.append(f"Of {len(earlier) + 1} sheets, the last was checked, on line {sheet.line}.")
    if not sheet.coloured:
        findings.notes.append(_NO_COLOURS)
    with findings.until_the_limit():
        ours = Ours(log)
        if not ours.judge_verdict(True, findings, sheet.line):
            _check_marks(ours, sheet, findings)
    return findings


def check_games(games: Sequence[PlayedGame]) -> Findings:
    findings = Findings(C_SOLVER, "deduction")
    with findings.until_the_limit():
        for game in games:
            _check_claims(game, findings)
    claims = [claim.said for game in games for claim in game.claims]
    sheets = [said for said in claims if isinstance(said, PrintedSheet)]
    unfinished = sum(not game.finished for game in games)
    played = f"{len(games)} ({unfinished} unfinished)" if unfinished else len(games)
    findings.notes.append(f"Games: {played}. Sheets: {len(sheets)}.")
    if not all(sheet.coloured for sheet in sheets):
        findings.notes.append(_NO_COLOURS)
    return findings


def _check_claims(game: PlayedGame, findings: Findings) -> None:
    ours = None
    for claim in game.claims:
        if ours is None or ours.log.entries is not claim.entries:
            ours = Ours(game.header.keeping(claim.entries))
            findings.positions += 1
        # Once the solver has missed a contradiction, anything follows.
        if ours.judge_verdict(not isinstance(claim.said, Impossible), findings, claim.line):
            return
        _check_claim(ours, claim, findings)


def _check_claim(ours: Ours, claim: Claim, findings: Findings) -> None:
    if isinstance(claim.said, PrintedSheet):
        _check_marks(ours, claim.said, findings)
    elif isinstance(claim.said, Hint):
        _check_hint(ours, claim.said, claim.line, findings)
    elif isinstance(claim.said, Envelope):
        _check_envelope(ours, claim.said, claim.line, findings)


def _check_marks(ours: Ours, sheet: PrintedSheet, findings: Findings) -> None:
    assert isinstance(ours.log.game, Clue)
    ours.check_counts(findings)
    for cell, state, line in sheet.marks(ours.log.game.table.players):
        ours.judge(cell, state, findings, line)


def _check_hint(ours: Ours, hint: Hint, line: int, findings: Findings) -> None:
    """The solver reads its hints off its cells, so a yes that no one cell shows is right if given, but not owed."""
    findings.checked += 1
    cells = [(hint.player, card) for card in hint.cards]
    holds_none: Given = [(cell, False) for cell in cells]
    holds_one: Given = next(([(cell, True)] for cell in cells if ours.possible([(cell, True)])), [])
    state = "no" if not holds_one else "open" if ours.possible(holds_none) else "yes"
    theirs = hint.known or "open"
    if state == theirs or (state == "yes" and not hint.known and all(ours.possible([each]) for each in holds_none)):
        return
    cards = ", ".join(hint.cards)
    about = f"{hint.player} holds one of {cards}"
    difference = Difference(kind_of(theirs), about, state, theirs, hint.player, cards, line)
    findings.differences.append(difference)
    if hint.known:
        difference.deal = ours.deal(holds_none if hint.known == "yes" else holds_one)
    if state == "yes":
        difference.entries = ours.entries_against(holds_none)
    elif state == "no":
        difference.entries = ours.entries_against(*([(cell, True)] for cell in cells))


def _check_envelope(ours: Ours, said: Envelope, line: int, findings: Findings) -> None:
    for card in said.cards:
        ours.judge((ENVELOPE, card), "yes", findings, line)
    if said.cards:
        return
    findings.checked += 1
    proved = [card for card in CARDS if ours.state((ENVELOPE, card)) == "yes"]
    if len(proved) == 3:
        cards = ", ".join(proved)
        difference = Difference("missed", f"the envelope is known: {cards}", "yes", "open", ENVELOPE, cards, line)
        findings.differences.append(difference)
        difference.entries = ours.entries_against(*([((ENVELOPE, card), False)] for card in proved))
