% The score at the end of a game.
% Output: points(Object, Points), bonus(Reason, Points), last_theories(Behind, Count), starting_facts(Count).
#const first_theory_points = 1.   % for the first right theory on a sector
#const first_locate_points = 10.
#const late_locate_points = 2.    % for each step behind whoever was first

% A right theory. No theory can name another object.
points(asteroid, 2).
points(comet, 3).
points(gas_cloud, 4).
points(dwarf_planet, 4) :- board(standard).
points(dwarf_planet, 2) :- board(expert).

bonus(first_theory, first_theory_points).
bonus(first_locate, first_locate_points).
bonus(late_locate, late_locate_points).

% Once Planet X is found, each other player has a last chance: a locate, or this many theories.
last_theories(1..3, 1).
last_theories(4..5, 2).

% The handicaps: how many facts of the form "sector S is not O" a player may start with.
starting_facts(0; 4; 8; 12).

#show points/2.
