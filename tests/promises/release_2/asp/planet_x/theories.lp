% The theories that a player may place. They take no turn, so they are no move/1.
% Input:  to_move(Player), logged(Step, Move, Answer), by(Step, Player).
% Output: may_place(Sector, Object), and barred(Sector, Object, Reason) for each other theory.
%         A house rule forbids one as it does a move: forbidden(theory(Sector, Object)).

theory(Sector, Object) :- to_move(_), sector(Sector), points(Object, _).

barred(Sector, Object, shown) :- theory(Sector, Object), logged(_, theory(Sector, _), right).
barred(Sector, Object, placed_before) :- to_move(Player), by(Step, Player), logged(Step, theory(Sector, Object), _).
barred(Sector, Object, Reason) :- theory(Sector, Object), forbidden(theory(Sector, Object), Reason).

may_place(Sector, Object) :- theory(Sector, Object), not barred(Sector, Object, _).

#show may_place/2.
