"""The JSON protocol: a line for each position, and a line for its sheet. docs/reference.md lists the keys."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, is_dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from pyreason.crosscheck.campaign import CampaignTrial, Trials
from pyreason.crosscheck.clue import all_replies, hand_sizes
from pyreason.crosscheck.cnf import DEPTHS
from pyreason.crosscheck.encoding import export_dimacs, independent_cnf
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, Difference
from pyreason.crosscheck.json_sheet import json_object, judge_sheet
from pyreason.crosscheck.judge import Judge
from pyreason.crosscheck.positions import REFUSED, Positions
from pyreason.crosscheck.process import HANG, NOISE, SECONDS_TO_END, STALE, BreakdownError, SolverProcess
from pyreason.engine.terms import Term, parse, show
from pyreason.errors import LogError
from pyreason.games.clue.events import CardQuestion, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.custom.game import CustomGame
from pyreason.games.planet_x.events import SectorFact
from pyreason.games.planet_x.game import PlanetX
from pyreason.games.werewolf.game import Werewolf
from pyreason.logs.words import quoted
from pyreason.model.entries import Turn, split_terms
from pyreason.model.game import AddedMove, Game, Given
from pyreason.views.terminal import plural

_LINE = re.compile(b"\n")
_TYPES = {CardQuestion: "question", SectorFact: "fact"}
"""The events whose documented `type` is not the name of their class."""


class JsonProtocol(Positions):
    """One process serves all positions, unless it breaks down. Faults are cut down in other processes."""

    theirs = "the solver"
    batch = 100

    def _solver(self) -> closing[SolverProcess]:
        return closing(SolverProcess(self.command, self.seconds))

    def trials(self, numbers: range) -> Trials:
        with self._solver() as solver:
            for number in numbers:
                yield self.attempt(number, partial(_put, solver, last=number == numbers[-1]))

    def _afresh(self, earlier: Sequence[str], judge: Judge, trial: CampaignTrial) -> None:
        with self._solver() as solver:
            with suppress(BreakdownError):
                for request in earlier:
                    solver.ask(request, _LINE)
            _put(solver, judge, trial, last=True)

    def shrunk(self, trial: CampaignTrial, fault: str, stem: Path) -> CampaignTrial:
        if not trial.symptoms or fault == REFUSED:
            return trial
        short = trial if fault == HANG else self._again(trial, fault)
        exchange = self.attempt(trial.number, _attach_exchange, short.log).attachments
        differences = [each for each in short.findings.differences if _symptom(each) == fault]
        symptoms = Counter({fault: len(differences)})
        findings = replace(short.findings, differences=differences)
        return replace(short, findings=findings, symptoms=symptoms, attachments=exchange | short.attachments)

    def _again(self, trial: CampaignTrial, fault: str) -> CampaignTrial:
        """A fault that a fresh process does not have comes from earlier requests, so we try the last 1, 2, 4...."""
        sent, count, reply = trial.asked
        for length in sorted({0, count, *(2**power for power in range(count.bit_length()))}):
            earlier = sent[count - length : count]
            again = self.attempt(trial.number, partial(self._afresh, earlier), trial.log, prove=True)
            if fault in again.symptoms:
                break
        else:
            once = self.attempt(trial.number, partial(_judge, reply), trial.log, prove=True) if reply else trial
            once.findings.notes.append("It did not happen again when the solver was sent the same requests.")
            return once
        if earlier:
            note = f"A fresh process has no such fault here. It comes after {plural(length, 'earlier request')}"
            again.findings.notes.append(f"{note}: pipe the .jsonl file into the solver to see it.")
            again.attachments[".jsonl"] = "".join([*earlier, sent[count]])
            return again
        fresh = partial(self._afresh, [])
        with self._solver() as shared:
            # Starting a solver may be slow, so one serves every attempt, unless that proves to mislead.
            for cutting in partial(_put, shared), fresh:
                if fault in (short := self.shortest(trial, fault, cutting, fresh)).symptoms:
                    return short
        return again


def _put(solver: SolverProcess, judge: Judge, trial: CampaignTrial, last: bool = False) -> None:
    request = json.dumps(request_for(judge, trial)) + "\n"
    trial.asked = [solver.sent, len(solver.sent), None]
    line = solver.ask(request, _LINE)
    try:
        reply = json_object(line)
        if "id" not in reply:
            raise LogError(f'it has no "id": {quoted(line.strip())}')
        if reply["id"] != trial.number:
            raise solver.breakdown(
                STALE, f"replied to request {reply['id']!r:.40} when it was sent request {trial.number}"
            )
        if last:
            solver.seconds = SECONDS_TO_END
            with suppress(BreakdownError):  # a solver need not exit at the end of its input
                solver.ask("")
            if solver.unread:
                raise LogError(f"after its last reply came {quoted(solver.unread.decode(errors='replace').strip())}")
        _judge(reply, judge, trial)
    except LogError as error:
        if error.source:  # the fault is in a rule file
            raise
        raise solver.breakdown(NOISE, f"printed a line that is not a reply: {error.cause}") from None
    trial.asked[-1] = reply if trial.symptoms else None


def _judge(reply: dict[str, Any], judge: Judge, trial: CampaignTrial) -> None:
    if reply.get("skip") and reply.keys() == {"id", "skip"}:
        trial.skipped = str(reply["skip"])[:200]
        return
    judge_sheet(judge, reply)
    differences = trial.findings.differences
    for each in differences:
        if each.kind == "missed" and each.place and each.item:
            each.depth = judge.depth((each.place, each.item))
    # The deeper deductions of a position are often missed only for want of the shallowest.
    shallowest = min((each.depth for each in differences if each.depth), key=DEPTHS.index, default=None)
    trial.symptoms.update(_symptom(each) for each in differences if each.depth in (None, shallowest))


def _symptom(difference: Difference) -> str:
    if difference.kind == "internal":
        return "internal: a fault in pyreason"
    if difference.kind == "odds":
        return "odds: gives wrong odds" if difference.place else f"odds: gives a wrong {difference.about.split()[0]!r}"
    words = {CONTRADICTION: "finds a contradiction that is not there", CONSISTENT: "overlooks a contradiction"}
    words["open"] = f"leaves a proved cell open ({difference.depth})"
    return f"{difference.kind}: {words.get(str(difference.theirs), 'marks a cell that does not follow')}"


@dataclass(frozen=True, kw_only=True)
class Corpus(Positions):
    corpus: Path
    """The folder to which the positions are written, with their right replies."""

    def check(self, judge: Judge, trial: CampaignTrial) -> None:
        _attach_exchange(judge, trial)
        if not judge.log.game.rules.extended and independent_cnf(judge.log):  # which knows of no edit to the rules
            trial.attachments[".cnf"] = export_dimacs(judge.log)
        self.save(trial, self.corpus / self.name(trial.number))
        trial.attachments.clear()


def _attach_exchange(judge: Judge, trial: CampaignTrial) -> None:
    reply = judge.sheet.to_dict() if judge.sheet else {"consistent": False}
    exchange = {"request": request_for(judge, trial), "reply": {"id": trial.number, **reply}}
    trial.attachments[".json"] = json.dumps(exchange) + "\n"


def request_for(judge: Judge, trial: CampaignTrial) -> dict[str, Any]:
    """The position as data, so that a solver needs no parser."""
    game, entries = judge.log.game, judge.log.entries
    common = {
        "places": list(dict.fromkeys(place for place, _ in judge.cells)),
        "items": list(dict.fromkeys(item for _, item in judge.cells)),
        "lines": [{"key": field.key, "value": field.value} for field in game.header.fields],
    }
    return {
        "id": trial.number,
        "game": trial.group,
        "log": "\n".join([*trial.log, ""]),
        "header": common | _header(game),
        "entries": [{"line": entry.line, "text": entry.text} | _entry(entry.event, game) for entry in entries],
    }


def _header(game: Game[Any]) -> dict[str, Any]:
    if isinstance(game, Clue):
        table = game.table
        sizes = hand_sizes(table, table.deck.categories)
        return {
            "players": table.players,
            "me": table.me,
            "my_cards": table.my_cards,
            "categories": dict(table.deck.categories),
            "hidden": table.hidden or 1,
            "hands": {player: {"least": least, "most": most} for player, (least, most) in sizes.items()},
            "face_up": table.face_up,
            "face_down": table.face_down,
            "answering": table.answering,
        }
    if isinstance(game, PlanetX):
        return {"sectors": len(game.board.sectors), "objects": dict(game.board.supply)}
    if isinstance(game, Werewolf):
        return {"players": game.table.players, "me": game.table.me, "roles": game.table.cards}
    if not isinstance(game, CustomGame):
        return {}
    seen = game.header.get("i see")
    terms = split_terms(seen.line.text.partition(":")[2]) if seen and seen.value != "nothing" else ()
    return {
        "players": list(map(show, game.seating.players)),
        "me": _text(game.me),
        "seen": [_as_lists(parse(term)) for term in terms],
    }


def _entry(event: Any, game: Game[Any]) -> dict[str, Any]:
    if isinstance(event, Turn | AddedMove):
        terms = {"move_term": _as_lists(event.move), "answer_term": _as_lists(event.answer)}
        return {"type": "move", "move": _text(event.move), "answer": _text(event.answer), **terms}
    data: dict[str, Any] = {"type": _type_of(event)} | ({} if isinstance(event, Given) else _as_lists(event))
    if isinstance(event, Suggestion | CardQuestion) and isinstance(game, Clue):
        data["replies"] = _as_lists(all_replies(event, game.table.players, game.table.answering))
        del data["nobody" if isinstance(event, Suggestion) else "reply"]
    return data


def _type_of(event: Any) -> str:
    return _TYPES.get(type(event), type(event).__name__.lower())


def _text(term: Term | None) -> str | None:
    return None if term is None else show(term)


def _as_lists(value: Any) -> Any:
    """An event or a term as JSON has it. The term guess(1, red) is ["guess", 1, "red"]."""
    if is_dataclass(value):
        return {"type": _type_of(value)} | {name: _as_lists(each) for name, each in vars(value).items()}
    if hasattr(value, "_asdict"):
        return {name: _as_lists(each) for name, each in value._asdict().items()}
    return list(map(_as_lists, value)) if isinstance(value, tuple | list) else value
