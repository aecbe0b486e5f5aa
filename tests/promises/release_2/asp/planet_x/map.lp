% The map: one object in each sector. objects.lp says where each may lie.
% Input:  sector(Sector), supply(Object, Count).
% Output: holds(Sector, Object), appears(Sector, Object), secret(Part).

cell(Sector, Object) :- sector(Sector), object(Object).

% Generate: place the whole supply.
{ holds(Sector, Object) : sector(Sector) } = Count :- supply(Object, Count).

% Define: what a survey or a target sees.
looks_like(planet_x, empty).
looks_like(Object, Object) :- object(Object), Object != planet_x.
appears(Sector, Look) :- holds(Sector, Object), looks_like(Object, Look).

% Define: to locate Planet X is to name its sector and both its neighbours.
secret(sector(Sector)) :- holds(Sector, planet_x).
secret(before(Object)) :- holds(Sector, planet_x), next(Other, Sector), holds(Other, Object), Object != planet_x.
secret(after(Object)) :- holds(Sector, planet_x), next(Sector, Other), holds(Other, Object), Object != planet_x.

% Test: no sector is shared, or left out.
:- sector(Sector), #count { Object : holds(Sector, Object) } != 1.

#show holds/2.
