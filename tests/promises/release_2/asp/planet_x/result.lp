% What ends the search, what each player has earned, and who wins. scoring.lp has the figures.
% Input:  answer(Move, Answer); the game so far, as in turns.lp and phases.lp.
% Output: winning(Move), earned(Player, Kind, Points), final_score(Player, Points), standing_at(Player, Points),
%         winner(Player).
#defined answer/2.
#defined seat/2.
#defined by/2.
#defined points/2.
#defined bonus/2.
#defined placed/4.
#defined turned_up/1.
#defined took_place/1.
#defined outcome/2.
#defined finder/1.
#defined in_play/1.
#defined game_over/0.
#defined given_up/0.
#defined waived/1.

% A right locate ends the search. The last chances follow, and then the score decides.
winning(locate(Sector, Before, After)) :- answer(locate(Sector, Before, After), right).

% Define: what scores. Right theories that are placed on a sector in the same phase are all first.
confirmed(Step, Sector, Phase) :- turned_up(Step), placed(Step, theory(Sector, _), Phase, right).
award(Player, theories, Points, Step) :-
    confirmed(Step, _, _), by(Step, Player), placed(Step, theory(_, Object), _, _), points(Object, Points).
award(Player, firsts, Points, Step) :-
    confirmed(Step, Sector, Phase), by(Step, Player), bonus(first_theory, Points),
    Phase <= Other : confirmed(_, Sector, Other).
award(Player, locate, Points, first) :- finder(Player), bonus(first_locate, Points).
award(Player, locate, Behind * Points, late) :-
    took_place(last_chance(Player, Behind)), outcome(Step, winning), by(Step, Player), bonus(late_locate, Points).

earned(Player, Kind, Sum) :-
    seat(Player, _), Kind = (theories; firsts; locate), Sum = #sum { Points, Why : award(Player, Kind, Points, Why) }.
all_earned(Player, Sum) :- seat(Player, _), Sum = #sum { Points, Kind, Why : award(Player, Kind, Points, Why) }.

final_score(Player, Sum) :- all_earned(Player, Sum).

% A house rule that derives another final_score/2 for a player overrules that sum.
rescored(Player, Points) :- final_score(Player, Points), seat(Player, _), not all_earned(Player, Points).
standing_at(Player, Points) :- rescored(Player, Points).
standing_at(Player, Points) :- final_score(Player, Points), seat(Player, _), not rescored(Player, _).

% Define: a tie goes to the better locate, then to more first theories. Players who tie on all three share the win.
ranked(Player, (Points, Locate, Firsts)) :-
    in_play(Player), standing_at(Player, Points), earned(Player, locate, Locate), earned(Player, firsts, Firsts).
beaten(Player) :- ranked(Player, Rank), ranked(_, Better), Better > Rank.
beaten(Player) :- waived(shared_win), ranked(Player, Rank), ranked(Finder, Rank), finder(Finder), Finder != Player.
winner(Player) :- game_over, not given_up, ranked(Player, _), not beaten(Player).

#show final_score/2.
#show winner/1.
