% What happens between turns: theory phases, reviews, conferences, last chances and the end.
% Input:  the track, from turns.lp; and from whoever runs the game:
%           took_place(Event)                      for each next_event/1 so far, and last_chance(Player, Behind)
%           placed(Step, Theory, Phase, Verdict)   the theory logged at this step, with its hidden verdict
%           turned_up(Step)                        it has been reviewed
% Output: the first of these that holds comes next, and with none of them, a turn:
%           review(Order, Step)             theories to turn up, the lowest order first
%           next_event(Event)               theory_phase(N), conference(Name) or last_chances
%           game_over                       a house rule may derive it too
%         may_theorize(Player, Count), last_chance(Player, Behind, Count), current_phase(N).
#const last_time = 200.   % a game in which nobody locates Planet X is given up here
#defined seat/2.
#defined endless/0.
#defined time/2.
#defined rearmost/1.
#defined in_play/1.
#defined finder/1.
#defined theory_phases/3.
#defined theories_a_phase/1.
#defined conference_at/2.
#defined last_theories/2.
#defined took_place/1.
#defined placed/4.
#defined turned_up/1.
#defined waived/1.

% Define: the events that the rearmost pawn has reached, earliest first. At one time, theories come before a conference.
current_phase(Phase) :- seat(_, 1), Phase = #count { N : took_place(theory_phase(N)) }.
scheduled(theory_phase(Phase + 1), (Phase + 1) * Interval, 1) :- current_phase(Phase), theory_phases(Interval, _, _).
scheduled(conference(Name), Time, 2) :- seat(_, 1), conference_at(Name, Time), not took_place(conference(Name)).
reached(Event, (Time, Rank, Event)) :-
    scheduled(Event, Time, Rank), rearmost(Now), Time <= Now, Time <= last_time, not finder(_).
next_event(Event) :- reached(Event, Order), not game_over, Order <= Other : reached(_, Other).

may_theorize(Player, Count) :- next_event(theory_phase(_)), in_play(Player), theories_a_phase(Count).

% Once Planet X is found, each player who is behind its finder has a last chance: a locate, or some theories.
next_event(last_chances) :- finder(_), not took_place(last_chances).
last_chance(Player, Behind, Count) :-
    finder(Finder), time(Finder, Finish), in_play(Player), time(Player, Time), Behind = Finish - Time, Behind > 0,
    Count = #max { 0; Most : last_theories(Behind, Most) }.

% Define: the end.
given_up :- rearmost(Now), Now >= last_time, not finder(_), not reached(_, _).
given_up :- endless, not finder(_).
game_over :- given_up.
game_over :- took_place(last_chances).
game_over :- seat(_, 1), not in_play(_).

% Define: a theory is reviewed some phases after it is placed, or at the end.
lies_face_down(Step, Sector) :- placed(Step, theory(Sector, _), _, _), not turned_up(Step).
up_for_review(Step, Sector) :-
    lies_face_down(Step, Sector), placed(Step, _, Phase, _), current_phase(Now), theory_phases(_, Delay, _),
    Phase + Delay <= Now.
up_for_review(Step, Sector) :- lies_face_down(Step, Sector), game_over.

% Reviews go in sector order, and a right theory turns up every other one on its sector.
review((Sector, Step), Step) :- up_for_review(Step, Sector), not waived(review_order).
review((Sector, Step), Step) :-
    up_for_review(Right, Sector), placed(Right, _, _, right), lies_face_down(Step, Sector), not waived(review_order).
review(Step, Step) :- up_for_review(Step, _), waived(review_order).

#show next_event/1.
#show review/2.
#show game_over/0.
