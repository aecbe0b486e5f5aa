% What the night entries of a log prove. Claims, accusations and votes prove nothing.
% Input: logged(Step, Move, Answer):
%          deal(Player)         the card, or unseen
%          wake(Player)         the players seen, as a tuple; names(Players, Player) spells it out
%          act(Player, Deed)    the card seen, or unseen
#defined logged/3.
#defined names/2.

followed(Player) :- logged(_, act(Player, look(_)), _).

did(Player, Turn, Deed) :- logged(_, act(Player, Deed), _), does(Player, Turn, Action), deed(Action, Deed).
did_after(Player, Deed, Time) :- did(Player, Turn, Deed), before(Turn, Time).
saw(Player, Deed, Card) :-
    did_after(Player, Deed, Time), Deed = (look(Place); rob(Place); copy(Place)), lies(Time, Place, Card).

:- logged(_, deal(Player), Card), Card != unseen, not dealt(Player, Card).

:- logged(_, act(Player, Deed), _), not did(Player, _, Deed).
:- logged(_, act(Player, Deed), Card), Card != unseen, not saw(Player, Deed, Card).

:- logged(_, wake(Player), _), not looks_for(Player, _).
:- logged(_, wake(Player), Seen), names(Seen, Other), not sees_awake(Player, Other).
:- logged(_, wake(Player), Seen), sees_awake(Player, Other), not names(Seen, Other).
