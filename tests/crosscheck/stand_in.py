"""A small stand-in for the C solver: its dialogue, on a SAT encoding of its own. An argument plants a fault.

It imports nothing from pyreason, and its advice is no more than the first cards that are still open.
"""

import os
import signal
import sys
import time
from pathlib import Path

from pysat.card import CardEnc
from pysat.formula import IDPool
from pysat.solvers import Minisat22

SUSPECTS = ["Mustard", "Plum", "Green", "Peacock", "Scarlett", "White"]
WEAPONS = ["Candlestick", "Dagger", "Pipe", "Revolver", "Rope", "Wrench"]
ROOMS = ["Kitchen", "Ballroom", "Conservatory", "Billiard Room", "Library", "Study", "Hall", "Lounge", "Dining Room"]
PARTS = {"Suspect": SUSPECTS, "Weapon": WEAPONS, "Room": ROOMS}
CARDS = SUSPECTS + WEAPONS + ROOMS
FAULT = sys.argv[1] if len(sys.argv) > 1 else ""


class OverError(Exception):
    pass


def ask(prompt, choices):
    while True:
        typed = input(f"{prompt}?> ").lower()
        for choice in choices:
            if typed == choice.lower() or (choice in "yn" and typed[:1] == choice):
                return choice
        print("Invalid input.")


def yes(prompt):
    return ask(f"{prompt} (y/n)", ["y", "n"]) == "y"


def painted(text, value):
    colour = {True: "\x1b[38;5;40m", False: "\x1b[38;5;196m", None: ""}[value]
    return f"{colour}{text}\x1b[0m"


class Game:
    def __init__(self):
        print("== Start of game ==")
        self.players = []
        while len(self.players) < 6:
            hint = " (or x when no other player)" if len(self.players) >= 2 else ""
            name = input(f"Player at position {len(self.players) + 1}{hint}?> ")
            if name == "x":
                break
            self.players.append(name)
        even = 18 % len(self.players) == 0
        sizes = {
            player: 18 // len(self.players) if even else int(ask(f"Number of cards of {player}", ["3", "4", "5"]))
            for player in self.players
        }
        self.pool, self.solver, self.known = IDPool(), Minisat22(), {}
        self.cells = [(place, card) for place in [None, *self.players] for card in CARDS]
        groups = [([(place, card) for place in [None, *self.players]], 1) for card in CARDS]
        groups += [([(None, card) for card in part], 1) for part in PARTS.values()]
        groups += [([(player, card) for card in CARDS], size) for player, size in sizes.items()]
        for cells, count in groups:
            self.solver.append_formula(CardEnc.equals([self.pool.id(cell) for cell in cells], count, vpool=self.pool))
        self.me = ask("Which player are you", self.players)
        ask("Which character are you", SUSPECTS)
        hand = [ask(f"Your card {number + 1}", CARDS) for number in range(sizes[self.me])]
        self.learn([[self.pool.id((self.me, card))] for card in hand])
        self.keys, self.out, self.room = dict.fromkeys(self.players, 1), set(), None

    def learn(self, clauses):
        self.solver.append_formula(clauses)
        if not self.solver.solve():
            if FAULT == "blind":
                return
            print("This is not possible, due to information you entered and the rules of the game.")
            raise OverError
        model = set(self.solver.get_model())
        doubtful = {cell: self.pool.id(cell) in model for cell in self.cells if cell not in self.known}
        while doubtful:
            cell, value = doubtful.popitem()
            if self.solver.solve([self.pool.id(cell) * (-1 if value else 1)]):
                model = set(self.solver.get_model())
                doubtful = {cell: value for cell, value in doubtful.items() if (self.pool.id(cell) in model) == value}
            else:
                self.known[cell] = value

    def answered(self, player, cards, holds):
        literals = [self.pool.id((player, card)) for card in cards]
        if holds and FAULT == "unsound":  # takes a yes for the first card that the player may hold
            literals = [self.pool.id((player, card)) for card in cards if self.known.get((player, card)) is not False]
            del literals[1:]
        if not holds and FAULT == "missed":
            del literals[2:]
        self.learn([literals] if holds else [[-literal] for literal in literals])

    def sheet(self):
        rule = "─" * 15 + "{}" + "───" * len(self.players)
        print(f"┌{rule.format('┬')}┐\n│{'':15}│{''.join(f' {player[0]} ' for player in self.players)}│")
        for part in PARTS.values():
            print(f"├{rule.format('┼')}┤")
            for card in part:
                values = [self.known.get((player, card)) for player in self.players]
                marks = "".join(f" {painted({True: 'Y', False: 'X', None: ' '}[value], value)} " for value in values)
                print(f"│ {painted(card, self.known.get((None, card)))}{' ' * (14 - len(card))}│{marks}│")
        print(f"└{rule.format('┴')}┘")

    def suggestion(self, mover, cards):
        for player in self.players:
            if player not in (mover, self.me):
                values = [self.known.get((player, card)) for card in cards]
                known = "yes" if True in values else "no" if None not in values else ""
                if FAULT == "hint" and False in values and known != "yes":
                    known = "no"
                hint = f" (known to be {known})" if known else ""
                self.answered(player, cards, yes(f"Answer of {player}{hint}"))

    def suspected(self):
        return [
            next((card for card in part if self.known.get((None, card)) is not False), part[0])
            for part in PARTS.values()
        ]

    def solved(self):
        return sum(bool(self.known.get((None, card))) for card in CARDS) >= (2 if FAULT == "hasty" else 3)

    def my_turn(self):
        print("== Your turn ==")
        self.room = self.room or ask("Your current room", ROOMS)
        ask("Your dice roll", ["1", "2", "3"])
        print("You should guess: {} with {} in the {}".format(*self.suspected()))
        self.suggestion(self.me, self.suspected())
        while self.keys[self.me] and not self.solved():
            player, card = next(cell for cell in self.cells if cell[0] and cell not in self.known)
            print(f"Use your key: Ask {player} about {card}")
            self.pass_key(self.me, player)
            self.answered(player, [card], yes(f"Answer of {player}"))
        if self.solved() and FAULT != "shy":
            self.sheet()
            print("Envelope is known, make accusation: {} with {} in the {}".format(*self.suspected()))
            print("== Game ended: You won ==")
            raise OverError

    def pass_key(self, giver, taker):
        self.keys[giver] -= 1
        self.keys[taker] += 1

    def turn(self, mover):
        print(f"== Turn of {mover} ==")
        self.suggestion(mover, [ask(f"{name} guess", part) for name, part in PARTS.items()])
        while self.keys[mover] and (asked := ask("Is key used (player or n)", ["n", *self.players])) != "n":
            self.pass_key(mover, asked)
        if not yes("Is player making accusation"):
            return
        if yes("Is accusation correct"):
            self.sheet()
            print(f"== Game ended: {mover} won. ==")
            raise OverError
        clause = [-self.pool.id((None, ask(f"{name} accusation", part))) for name, part in PARTS.items()]
        self.learn({"deaf": [], "sweeping": [[literal] for literal in clause]}.get(FAULT, [clause]))
        self.out.add(mover)
        print(f"{mover} is eliminated.")

    def play(self):
        first = self.players.index(ask("Who starts", self.players))
        for turn in range(1000):
            self.sheet()
            if turn == 3:
                break_down()
            mover = self.players[(first + turn) % len(self.players)]
            if mover == self.me:
                self.my_turn()
            elif mover not in self.out:
                self.turn(mover)


def break_down():
    sys.stdout.flush()
    if FAULT == "crash":
        os.kill(os.getpid(), signal.SIGTERM)
    elif FAULT == "exit":
        print("Assertion failed")
        sys.exit(7)
    elif FAULT == "hang":
        Path(os.environ["HANGING"]).touch()
        time.sleep(600)
    elif FAULT == "strange":
        input("Your favourite colour?> ")
    elif FAULT == "muddled":
        ask("Your dice roll", ["1", "2", "3"])
    elif FAULT == "fussy":
        ask("Your dice roll", ["6"])
    while FAULT == "flood":
        print("thinking " * 100)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    while True:
        try:
            Game().play()
        except OverError:
            input("Press enter for next round.")
            print()
