"""What the C solver printed, against what clingo proves from the entries typed by then."""

from collections.abc import Sequence

from pyreason.crosscheck.clue import CARDS
from pyreason.crosscheck.csolver.advice import check_advice
from pyreason.crosscheck.csolver.lines import Said, said_in, unread
from pyreason.crosscheck.csolver.transcript import PlayedGame, read_transcript
from pyreason.crosscheck.findings import STRICT, CheckFindings, Difference, Standard
from pyreason.crosscheck.judge import Judge
from pyreason.errors import LogError, located
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.words import quoted
from pyreason.model.log import Log

C_SOLVER = "the C solver"
_ADVICE = ("my guess", "my key")


def check_games(games: Sequence[PlayedGame], findings: CheckFindings) -> None:
    sheets = sum(bool(said.sheet) for game in games for said, _ in game.claims)
    unfinished = sum(not game.finished for game in games)
    findings.notes.append(
        f"Games: {len(games)}{f' ({unfinished} unfinished)' if unfinished else ''}. Sheets: {sheets}."
    )
    with findings.until_the_limit():
        for game in games:
            _check_claims(game.claims, findings)


def check_sheet(log: Log, text: str, source: str, options: RuleOptions, standard: Standard = STRICT) -> CheckFindings:
    """The last sheet in the text stands for the log. What else the text claims must at least be true."""
    if not isinstance(log.game, Clue) or set(log.game.table.deck.cards) != set(CARDS):
        raise LogError("the C solver's sheet is for a Clue game with the classic deck", source=log.source)
    with CheckFindings("the sheet", standard).until_the_limit() as findings, located(source=source):
        lines = list(said_in(text, source))
        sheets = [said.sheet for said in lines if said.sheet]
        if not sheets or len(sheets[-1].rows) < len(CARDS):
            raise LogError('there is no whole sheet here: expected rows such as "│ Mustard       │ Y  X  X │"', 1)
        last = sheets[-1]
        last.check_players(log.game.table.players)
        if len(sheets) > 1:
            findings.notes.append(f"Of {len(sheets)} sheets, the last was checked, on line {last.line}.")
        if any(said.kind in _ADVICE for said in lines):
            findings.scope["The recommendations beside the sheet were not checked."] = None
        _check_claims([(said, log) for said in lines if said.sheet is last], findings)
        if any(said.kind == "seat" for said in lines):  # a whole transcript says what was known when
            games = [game.claims for game in read_transcript(text, source, options, cut_short=True)]
        else:
            games = [[(said, log) for said in lines if _follows_from_the_log(said, log.game.table.players)]]
        around = CheckFindings(C_SOLVER, Standard(allow_missed=True))
        for claims in games:
            _check_claims([claim for claim in claims if claim[0].line != last.line], around)
        findings.differences += around.differences
    return findings


def _follows_from_the_log(said: Said, players: Sequence[str]) -> bool:
    """Whether a line from a part of a transcript claims something that can be checked without the rest."""
    if said.kind == "unread":
        raise unread(said)
    if said.kind == "impossible" or (said.kind == "answer" and said.parts[1]):
        cause = f"{quoted(said.text)} is a deduction from other entries; give the whole transcript, or only a sheet"
        raise LogError(cause, said.line)
    if said.sheet:
        said.sheet.check_players(players)
    return said.kind in ("sheet", "envelope")


def _check_claims(claims: Sequence[tuple[Said, Log]], findings: CheckFindings) -> None:
    judge = None
    for said, log in claims:
        if said.kind in _ADVICE and not findings.standard.advice:
            findings.scope["Its recommendations were not checked; --advice checks them."] = None
            continue
        if judge is None or judge.log is not log:
            judge = Judge(log, findings)
        if judge.verdict(said.kind != "impossible", said.line):
            return  # once the solver has missed a contradiction, anything follows
        if said.sheet:
            assert isinstance(log.game, Clue)
            if not said.sheet.coloured:
                findings.scope["Without colours a sheet does not show the envelope, so that was not checked."] = None
            judge.own_counts()
            for mark in said.sheet.marks(log.game.table.players):
                judge.mark(*mark)
        elif said.kind == "answer":
            _check_hint(judge, said.line, *said.parts)
        elif said.kind == "envelope":
            _check_envelope(judge, said.line, said.parts)
        elif said.kind in _ADVICE:
            check_advice(judge, said)


def _check_hint(judge: Judge, line: int, player: str, hint: str, *cards: str) -> None:
    """The solver takes its hints from single cells. A yes that needs more is right if given, but may be left out."""
    holds_none = {(player, card): False for card in cards}
    holds_one = [{cell: True} for cell in holds_none]
    state = "no" if not any(map(judge.possible, holds_one)) else "open" if judge.possible(holds_none) else "yes"
    if state == "yes" and not hint and all(judge.possible({cell: False}) for cell in holds_none):
        state = "open"
    named = ", ".join(cards)
    difference = Difference(f"{player} holds one of {named}", state, hint or "open", player, named, line=line)
    judge.claim(difference, {"yes": [holds_none], "no": holds_one})


def _check_envelope(judge: Judge, line: int, cards: Sequence[str]) -> None:
    for card in cards:
        judge.mark((ENVELOPE, card), "yes", line)
    if not cards:
        proved = [card for card in CARDS if judge.states.get((ENVELOPE, card)) == "yes"]
        named, state = ", ".join(proved), "yes" if len(proved) == 3 else "open"
        difference = Difference(f"the envelope is known: {named}", state, "open", ENVELOPE, named, line=line)
        judge.claim(difference, {"yes": [{(ENVELOPE, card): False} for card in proved]})
