% Where each object may lie. To play without one of these rules, delete its constraint.
% Input:  holds(Sector, Object).
% Output: comet_sector(Sector).
#const dwarf_planet_span = 6.

% The comet rule: comets lie only in these sectors.
comet_sector(2; 3; 5; 7; 11; 13; 17).
:- holds(Sector, comet), not comet_sector(Sector).

% Every asteroid is adjacent to another asteroid.
:- holds(Sector, asteroid), not holds(Other, asteroid) : adjacent(Sector, Other).

% Every gas cloud is adjacent to a truly empty sector.
:- holds(Sector, gas_cloud), not holds(Other, empty) : adjacent(Sector, Other).

% No dwarf planet is adjacent to Planet X.
:- holds(Sector, dwarf_planet), adjacent(Sector, Other), holds(Other, planet_x).

% On the expert board the dwarf planets span exactly six sectors: one at each end, and none outside.
dwarf_planets_begin(First) :-
    board(expert), holds(First, dwarf_planet), clockwise(First, dwarf_planet_span - 1, Last), holds(Last, dwarf_planet),
    not holds(Outside, dwarf_planet) : clockwise(First, Steps, Outside), Steps >= dwarf_planet_span.
:- board(expert), not dwarf_planets_begin(_).

#show comet_sector/1.
