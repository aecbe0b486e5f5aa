% The two boards, and what lies on each.
% Input:  stated_board(Board), from the header; the standard board without it.
% Output: board(Board), ring_size(Size), object(Object), supply(Object, Count).
#defined stated_board/1.

board(Board) :- stated_board(Board).
board(standard) :- not stated_board(_).

ring_size(12) :- board(standard).
ring_size(18) :- board(expert).

supply(asteroid, 4).
supply(comet, 2).
supply(dwarf_planet, 1) :- board(standard).
supply(dwarf_planet, 4) :- board(expert).
supply(gas_cloud, 2).
supply(empty, 2) :- board(standard).
supply(empty, 5) :- board(expert).
supply(planet_x, 1).

object(Object) :- supply(Object, _).

#show board/1.
