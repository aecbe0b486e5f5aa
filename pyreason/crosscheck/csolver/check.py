"""What the C solver printed, against what clingo proves from the entries typed by then."""

from collections.abc import Sequence

from pyreason.crosscheck.clue import CARDS
from pyreason.crosscheck.csolver.lines import GREEN, RED, Said, said_in, unread
from pyreason.crosscheck.csolver.transcript import PlayedGame, read_transcript
from pyreason.crosscheck.findings import Denials, Difference, Findings, Standard
from pyreason.crosscheck.judge import Judge
from pyreason.engine.knowledge import State
from pyreason.errors import LogError, located
from pyreason.games.clue.game import Clue, table_of
from pyreason.games.clue.table import ENVELOPE
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.words import listing, quoted
from pyreason.model.log import Log

C_SOLVER = "the C solver"
_STATES: dict[str, State] = {"Y": "yes", "X": "no", GREEN: "yes", RED: "no"}
_ADVICE = ("my guess", "my key")


def check_games(games: Sequence[PlayedGame], findings: Findings) -> None:
    rows = sum(said.kind == "row" for game in games for said, _ in game.claims)
    findings.notes.append(f"Games: {len(games)}. Sheets: {rows // len(CARDS)}.")
    for game in games:
        with located(source=game.log.source):
            _check_claims(game.claims, findings)


def check_sheet(log: Log, text: str, source: str, options: RuleOptions, findings: Findings) -> None:
    """The last sheet in the text stands for the log. What else the text claims must at least be true."""
    if not isinstance(log.game, Clue) or set(log.game.table.deck.cards) != set(CARDS):
        raise LogError("the C solver's sheet is for a Clue game with the classic deck", source=log.source)
    lines = list(said_in(text, source))
    for said in lines:
        if said.kind == "unread":
            raise unread(said)
    last = [said for said in lines if said.kind == "row"][-len(CARDS) :]
    if tuple(row.parts[0] for row in last) != CARDS:
        cause = 'this does not end with a whole sheet: expected 21 rows such as "│ Mustard       │ Y  X  X │"'
        raise LogError(cause, last[-1].line if last else 1)
    _check_claims([(row, log) for row in last], findings)
    if any(said.kind == "seat" for said in lines):  # a whole transcript says what was known when
        games = [game.claims for game in read_transcript(text, source, options, cut_short=True)]
    else:
        games = [[(said, log) for said in filter(_stands_alone, lines)]]
    around = Findings(C_SOLVER, Standard(allow_missed=True), differences=findings.differences, scope=findings.scope)
    for claims in games:
        _check_claims([claim for claim in claims if claim[0] not in last], around)


def _stands_alone(said: Said) -> bool:
    """Whether a line from a part of a transcript is a claim. One that depends on the rest is refused."""
    if said.kind == "impossible" or (said.kind == "answer" and said.parts[1]):
        cause = f"{quoted(said.text)} is a deduction from other entries; give the whole transcript, or only a sheet"
        raise LogError(cause, said.line)
    return said.kind in ("heading", "row", "envelope", *_ADVICE)


def _check_claims(claims: Sequence[tuple[Said, Log]], findings: Findings) -> None:
    coloured = any(said.kind == "row" and said.parts[1] in _STATES for said, _ in claims)
    judge = None
    for said, log in claims:
        if said.kind in _ADVICE and not findings.standard.advice:
            findings.scope.add("Its recommendations were not checked; with a whole transcript, --advice checks them.")
            continue
        if said.kind == "heading":
            _check_heading(said, table_of(log).players)
            continue
        if judge is None or judge.log is not log:
            judge = Judge(log, findings)
        if not judge.verdict(said.kind != "impossible", said.line):
            return  # from a contradiction, anything follows
        if said.kind == "row":
            _check_row(judge, said, coloured)
        elif said.kind == "answer":
            _check_hint(judge, said.line, *said.parts)
        elif said.kind == "envelope":
            _check_envelope(judge, said.line, said.parts)
        else:
            from pyreason.crosscheck.csolver.advice import check_advice

            check_advice(judge, said)


def _check_heading(heading: Said, players: Sequence[str]) -> None:
    """The solver prints a name's first byte, which is no letter if the name does not begin in ASCII."""
    initials = " ".join(player[0] for player in players)
    if initials.isascii() and initials.upper() != heading.parts[0].upper():
        raise LogError(f"the columns should be headed {initials}, for {listing(players)}", heading.line)


def _check_row(judge: Judge, row: Said, coloured: bool) -> None:
    card, colour, *marks = row.parts
    players = table_of(judge.log).players
    if len(marks) != len(players):
        raise LogError(f"this row has columns for {len(marks)} players, but the game has {len(players)}", row.line)
    if card == CARDS[0]:
        judge.own_counts()
    columns = dict(zip(players, marks, strict=True))
    if coloured:
        columns[ENVELOPE] = colour
    else:
        judge.findings.scope.add("Without colours a sheet does not show the envelope, so that was not checked.")
    for place, mark in columns.items():
        judge.mark((place, card), _STATES.get(mark, "open"), row.line)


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
