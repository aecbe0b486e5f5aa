"""What the C solver printed, against what clingo proves from the entries typed by then."""

from collections.abc import Sequence
from dataclasses import replace

from pyreason.crosscheck.csolver.advice import check_advice
from pyreason.crosscheck.csolver.claims import Claim, Envelope, Guess, Hint, Impossible, Key, PlayedGame
from pyreason.crosscheck.csolver.lines import Said, said_in, unread
from pyreason.crosscheck.csolver.sheet import PrintedSheet
from pyreason.crosscheck.csolver.transcript import read_transcript
from pyreason.crosscheck.decks import CARDS
from pyreason.crosscheck.findings import STRICT, Difference, Findings, Standard, kind_of
from pyreason.crosscheck.ours import Given, Ours
from pyreason.errors import LogError, located
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.words import quoted
from pyreason.model.log import Log

C_SOLVER = "the C solver"
_NO_COLOURS = "Without colours a sheet does not show the envelope, so that was not checked."
_NO_ADVICE = "Its recommendations were not checked; --advice checks them."


def check_sheet(log: Log, text: str, source: str, options: RuleOptions, standard: Standard = STRICT) -> Findings:
    """The last sheet in the text stands for the log. What else the text claims must at least be true."""
    if not isinstance(log.game, Clue) or set(log.game.table.deck.cards) != set(CARDS):
        raise LogError("the C solver's sheet is for a Clue game with the classic deck", source=log.source)
    with located(source=source):
        lines = list(said_in(text, source))
        sheets = [said.sheet for said in lines if said.sheet]
        if not sheets or not sheets[-1].whole:
            raise LogError('there is no whole sheet here: expected rows such as "│ Mustard       │ Y  X  X │"', 1)
        sheet = sheets[-1]
        sheet.check_players(log.game.table.players)
    findings = Findings("the sheet", positions=1, standard=standard)
    if len(sheets) > 1:
        findings.notes.append(f"Of {len(sheets)} sheets, the last was checked, on line {sheet.line}.")
    if not sheet.coloured:
        findings.notes.append(_NO_COLOURS)
    if any(said.kind in ("my guess", "my key") for said in lines):
        findings.scope.append("The recommendations beside the sheet were not checked.")
    with findings.until_the_limit():
        ours = Ours(log)
        if not ours.judge_verdict(True, findings, sheet.line):
            _check_marks(ours, sheet, findings)
            around = Findings(C_SOLVER, standard=replace(standard, allow_missed=True))
            with located(source=source):
                _check_around(ours, [said for said in lines if said.sheet is not sheet], text, source, options, around)
            findings.differences += [each for each in around.differences if each.line not in _lines_of(sheet)]
    return findings


def _lines_of(sheet: PrintedSheet) -> range:
    return range(sheet.line, sheet.rows[-1].line + 1)


def _check_around(
    ours: Ours, lines: Sequence[Said], text: str, source: str, options: RuleOptions, findings: Findings
) -> None:
    """A whole transcript says what was known when. In a part of one, earlier marks must follow from the log."""
    assert isinstance(ours.log.game, Clue)
    players = ours.log.game.table.players
    if any(said.kind == "seat" for said in lines):
        for game in read_transcript(text, source, options, cut_short=True):
            _check_claims(game, findings)
        return
    for said in lines:
        if said.kind == "unread":
            raise unread(said)
        if said.kind == "impossible" or (said.kind == "answer" and said.parts[1]):
            cause = f"{quoted(said.text)} is a deduction from other entries; give the whole transcript, or only a sheet"
            raise LogError(cause, said.line)
        if said.sheet:
            said.sheet.check_players(players)
            for cell, state, line in said.sheet.marks(players):
                ours.judge(cell, state, findings, line)
        elif said.kind == "envelope":
            _check_envelope(ours, Envelope(said.parts), said.line, findings)


def check_games(games: Sequence[PlayedGame], standard: Standard = STRICT) -> Findings:
    findings = Findings(C_SOLVER, "deduction", standard=standard)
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
    if not standard.advice and any(isinstance(said, Guess | Key) for said in claims):
        findings.scope.append(_NO_ADVICE)
    return findings


def _check_claims(game: PlayedGame, findings: Findings) -> None:
    ours = None
    for claim in game.claims:
        if isinstance(claim.said, Guess | Key) and not findings.standard.advice:
            continue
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
    elif isinstance(claim.said, Guess | Key):
        check_advice(ours, claim.said, claim.line, findings)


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
    if not findings.add(difference):
        return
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
        findings.add(difference)
        difference.entries = ours.entries_against(*([((ENVELOPE, card), False)] for card in proved))
