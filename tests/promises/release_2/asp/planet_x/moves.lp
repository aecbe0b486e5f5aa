% The moves that a player may make, for advice and simulated games.
% Input:  now(Time), targets_made(Count) and just_researched, from time.lp; or with `playing`, from the adviser
%         as it looks ahead.
% Output: move(Move), and forbidden(Move, Reason) for each other one that is offered.
%         A house rule forbids a move by deriving forbidden(Move), or with a reason to show, forbidden(Move, "...").
#const targets_a_game = 2.
#defined forbidden/1.

topic(a; b; c; d; e; f).

% The visible sky is half of the ring, and turns by a sector for each unit of time.
sky_size(Size / 2) :- ring_size(Size).
visible(Sector) :- now(Time), ring_size(Size), clockwise(Time \ Size + 1, Steps, Sector), sky_size(Sky), Steps < Sky.

% Define: every move that some turn could allow.
playing :- to_move(_).
offered(survey(Look, First, Last)) :-
    playing, looks_like(_, Look), clockwise(First, Steps, Last), sky_size(Sky), Steps < Sky.
offered(target(Sector)) :- playing, sector(Sector).
offered(research(Topic)) :- playing, topic(Topic).
offered(locate(Sector, Before, After)) :-
    playing, sector(Sector), object(Before), object(After), Before != planet_x, After != planet_x.

% Define: why this turn does not.
range(First, Last) :- offered(survey(_, First, Last)).
out_of_sight(First, Last) :- playing, in_range(First, Last, Sector), not visible(Sector).
forbidden(survey(Look, First, Last), out_of_sight) :- offered(survey(Look, First, Last)), out_of_sight(First, Last).
forbidden(survey(comet, First, Last), comet_range) :- offered(survey(comet, First, Last)), not comet_sector(First; Last).
forbidden(target(Sector), out_of_sight) :- offered(target(Sector)), not visible(Sector).
forbidden(target(Sector), no_targets_left) :- offered(target(Sector)), targets_made(Count), Count >= targets_a_game.
forbidden(research(Topic), twice_running) :- offered(research(Topic)), just_researched.
forbidden(Move, house_rule) :- forbidden(Move).

move(Move) :- offered(Move), not forbidden(Move, _).

#show move/1.
