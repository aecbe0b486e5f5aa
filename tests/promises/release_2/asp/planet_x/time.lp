% What takes time, and what happens when.
% Input:  logged(Step, Move, Answer) and by(Step, Player); to_move(Player), for advice and simulated games.
% Output: cost(Move, Time), time(Player, Time), conference_at(Name, Time),
%         and for moves.lp: now(Time), targets_made(Count), just_researched.
#const target_cost = 4.
#const research_cost = 1.
#const locate_cost = 5.
#const wrong_theory_cost = 1.
#const theory_interval = 3.     % a theory phase comes each time that the rearmost pawn passes a multiple of this
#const review_delay = 2.        % a theory is reviewed this many phases after it is placed
#defined to_move/1.

% A survey of more sectors costs less.
survey_cost(1..3, 4).
survey_cost(4..6, 3).
survey_cost(7..Size, 2) :- ring_size(Size).

% Everyone hears a conference when the rearmost pawn reaches its time.
conference_at(x1, 10) :- board(standard).
conference_at(x1, 7) :- board(expert).
conference_at(x2, 16) :- board(expert).

% How many theories a player may place in one phase.
theories_a_phase(1) :- board(standard).
theories_a_phase(2) :- board(expert).
theory_phases(theory_interval, review_delay, wrong_theory_cost).

% Define: the price of each move that is offered or logged.
priced(Move) :- offered(Move).
priced(Move) :- logged(_, Move, _), to_move(_).
cost(survey(Look, First, Last), Cost) :-
    priced(survey(Look, First, Last)), ring_size(Size), survey_cost((Last - First + Size) \ Size + 1, Cost).
cost(target(Sector), target_cost) :- priced(target(Sector)).
cost(research(Topic), research_cost) :- priced(research(Topic)).
cost(locate(Sector, Before, After), locate_cost) :- priced(locate(Sector, Before, After)).

% Define: a player's time is the sum of their costs and wrong theories.
action(Step, Player, Move) :- to_move(_), logged(Step, Move, _), by(Step, Player), not logged(Step, theory(_, _), _).
spent(Step, Player, Cost) :- action(Step, Player, Move), cost(Move, Cost).
spent(Step, Player, 1) :- action(Step, Player, Move), not cost(Move, _).
spent(Step, Player, wrong_theory_cost) :- to_move(_), logged(Step, theory(_, _), wrong), by(Step, Player).
on_the_track(Player) :- to_move(Player).
on_the_track(Player) :- spent(_, Player, _).
time(Player, Time) :- on_the_track(Player), Time = #sum { Cost, Step : spent(Step, Player, Cost) }.
now(Time) :- to_move(Player), time(Player, Time).

% Define: what else limits that player's next move.
targets_made(Count) :- to_move(Player), Count = #count { Step : action(Step, Player, target(_)) }.
last_action(Last) :- to_move(Player), Last = #max { Step : action(Step, Player, _) }.
just_researched :- to_move(Player), last_action(Step), action(Step, Player, research(_)).

#show time/2.
