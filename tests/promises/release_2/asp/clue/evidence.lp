% What the entries of a log prove.
% Input: logged(Step, Move, Answer), one for each entry:
%          suggest(Asker, Cards)         answered, nobody, or unseen
%          ask(Asker, Player, Cards)     answered, or unseen
%          accuse(Player, Cards)         right, wrong, or unseen
%          check(Player, Cards)          has, or lacks
%        said(Step, Player, Reply) for each reply that was typed: shows, shows(Card), passes or unknown.
#defined logged/3.
#defined said/3.

question(Step, Asker, Cards) :- logged(Step, suggest(Asker, Cards), _).
question(Step, Asker, Cards) :- logged(Step, ask(Asker, _, Cards), _).
showed(Step, Player) :- said(Step, Player, (shows; shows(_))).

% Define: how far round the table a suggestion is known to have gone. It stops at a card, unless everyone answers.
went_round(Step) :- logged(Step, suggest(_, _), nobody).
went_round(Step) :- showed(Step, _), answering(everyone).
went_to(Step, Player) :- showed(Step, Player).
went_to(Step, Player) :- said(Step, Player, _), not showed(Step, _).
reached(Step, Player) :- went_round(Step), logged(Step, suggest(Asker, _), _), answers(Asker, Player, _).
reached(Step, Player) :-
    went_to(Step, Later), logged(Step, suggest(Asker, _), _),
    answers(Asker, Later, Last), answers(Asker, Player, Turn), Turn < Last.

% Define: whoever had to answer, and is not named, passed.
passed(Step, Player) :- said(Step, Player, passes).
passed(Step, Player) :- reached(Step, Player), not said(Step, Player, _).
put_to(Player, Cards) :- question(Step, _, Cards), passed(Step, Player).
put_to(Player, Cards) :- question(Step, _, Cards), showed(Step, Player).

% Test: every reply was one that the player could give.
:- question(Step, _, Cards), passed(Step, Player), not may_pass(Player, Cards).
:- question(Step, _, Cards), said(Step, Player, shows), not may_show(Player, Cards, _).
:- question(Step, _, Cards), said(Step, Player, shows(Card)), not may_show(Player, Cards, Card).

% Test: a wrong accusation rules out that one set of cards, and says nothing of the accuser's hand.
:- logged(_, accuse(_, Cards), wrong), holds(envelope, Card) : names(Cards, Card).
:- logged(_, accuse(_, Cards), right), names(Cards, Card), not holds(envelope, Card).

% Test: cards that were seen in some other way.
:- logged(_, check(Place, Cards), has), names(Cards, Card), not holds(Place, Card).
:- logged(_, check(Place, Cards), lacks), names(Cards, Card), holds(Place, Card).

#show passed/2.
