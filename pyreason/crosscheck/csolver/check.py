"""What the C solver printed, against what clingo proves from the entries typed by then."""

from collections.abc import Iterable, Sequence

from pyreason.crosscheck.clue import CARDS
from pyreason.crosscheck.csolver.lines import Said, said_in, unread
from pyreason.crosscheck.csolver.screen import PrintedSheet
from pyreason.crosscheck.csolver.transcript import PlayedGame, read_transcript
from pyreason.crosscheck.findings import Denials, Difference, Findings, Standard
from pyreason.crosscheck.judge import Judge
from pyreason.errors import LogError
from pyreason.games.clue.game import Clue, table_of
from pyreason.games.clue.table import ENVELOPE
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.words import quoted
from pyreason.model.log import Log

C_SOLVER = "the C solver"
_ADVICE = ("my guess", "my key")


def check_games(games: Sequence[PlayedGame], findings: Findings) -> None:
    sheets = [said for game in games for said, _ in game.claims if said.sheet]
    findings.notes.append(f"Games: {len(games)}. Sheets: {len(sheets)}.")
    for game in games:
        _check_claims(game.claims, findings)


def check_sheet(log: Log, text: str, source: str, options: RuleOptions, findings: Findings) -> None:
    """The last sheet in the text stands for the log. What else the text claims must at least be true."""
    if not isinstance(log.game, Clue) or set(log.game.table.deck.cards) != set(CARDS):
        raise LogError("the C solver's sheet is for a Clue game with the classic deck", source=log.source)
    lines = list(said_in(text, source))
    sheets = [said for said in lines if said.sheet and len(said.sheet.rows) == len(CARDS)]
    if not sheets:
        raise LogError('there is no whole sheet here: expected rows such as "│ Mustard       │ Y  X  X │"', 1)
    last = sheets[-1]
    findings.notes.append(f"The sheet on line {last.line} stands for the log.")
    _check_claims([(last, log)], findings)
    if any(said.kind == "seat" for said in lines):  # a whole transcript says what was known when
        games = [game.claims for game in read_transcript(text, source, options, cut_short=True)]
    else:
        games = [[(said, log) for said in filter(_stands_alone, lines)]]
    around = Findings(C_SOLVER, Standard(allow_missed=True), differences=findings.differences, scope=findings.scope)
    for claims in games:
        _check_claims((claim for claim in claims if claim[0].line != last.line), around)


def _stands_alone(said: Said) -> bool:
    """Whether a line from a part of a transcript is a claim. One that depends on the rest is refused."""
    if said.kind == "unread":
        raise unread(said)
    if said.kind == "impossible" or (said.kind == "answer" and said.parts[1]):
        cause = f"{quoted(said.text)} is a deduction from other entries; give the whole transcript, or only a sheet"
        raise LogError(cause, said.line)
    return said.kind in ("sheet", "envelope", *_ADVICE)


def _check_claims(claims: Iterable[tuple[Said, Log]], findings: Findings) -> None:
    judge = None
    for said, log in claims:
        if said.kind in _ADVICE and not findings.standard.advice:
            findings.scope.add("Its recommendations were not checked; with a whole transcript, --advice checks them.")
            continue
        if judge is None or judge.log is not log:
            judge = Judge(log, findings)
        if not judge.verdict(said.kind != "impossible", said.line):
            return  # from a contradiction, anything follows
        if said.sheet:
            _check_marks(judge, said.sheet)
        elif said.kind == "answer":
            _check_hint(judge, said.line, *said.parts)
        elif said.kind == "envelope":
            _check_envelope(judge, said.line, said.parts)
        else:
            from pyreason.crosscheck.csolver.advice import check_advice

            check_advice(judge, said)


def _check_marks(judge: Judge, sheet: PrintedSheet) -> None:
    players = table_of(judge.log).players
    sheet.check_players(players)
    judge.own_counts()
    coloured = any(row.envelope != "open" for row in sheet.rows)
    if not coloured:
        judge.findings.scope.add("Without colours a sheet does not show the envelope, so that was not checked.")
    for line, card, marks, envelope in sheet.rows:
        for player, mark in zip(players, marks, strict=True):
            judge.mark((player, card), mark, line)
        if coloured:
            judge.mark((ENVELOPE, card), envelope, line)


def _check_hint(judge: Judge, line: int, player: str, hint: str, *cards: str) -> None:
    """The solver takes its hints from single cells. A yes that needs more is right if given, but may be left out."""
    holds_none = {(player, card): False for card in cards}
    states = set(map(judge.state, holds_none))
    must_hold_one = "yes" in states or (hint and not judge.possible(holds_none))
    ours = "no" if states == {"no"} else "yes" if must_hold_one else "open"
    named = ", ".join(cards)
    denies: Denials = {"yes": [holds_none], "no": [{cell: True} for cell in holds_none]}
    judge.claim(
        Difference(f"{player} holds one of {named}", ours, hint or "open", player, named, line=line, denies=denies)
    )


def _check_envelope(judge: Judge, line: int, cards: Sequence[str]) -> None:
    for card in cards:
        judge.mark((ENVELOPE, card), "yes", line)
    if not cards:
        proved = [card for card in CARDS if judge.state((ENVELOPE, card)) == "yes"]
        named = ", ".join(proved)
        ours = "yes" if len(proved) == 3 else "open"
        denies: Denials = {"yes": [{(ENVELOPE, card): False} for card in proved]}
        judge.claim(
            Difference(f"the envelope is known: {named}", ours, "open", ENVELOPE, named, line=line, denies=denies)
        )
