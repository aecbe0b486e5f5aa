% More limits on theories, beside those of theories.lp: each takes a token, and one that is wrong is lost.
% Input:  theory(Sector, Object), from theories.lp; just_placed(Sector), for those placed earlier in this phase.
% Output: barred(Sector, Object, Reason), tokens_left(Object, Count).
#defined supply/2.
#defined points/2.
#defined theory/2.
#defined to_move/1.
#defined logged/3.
#defined by/2.
#defined just_placed/1.
#defined someone_elses/1.
#defined waived/1.

% A player has a token for each object in the sky that a theory may name.
theory_tokens(Object, Count) :- supply(Object, Count), points(Object, _).

% Define: no token comes back. A theory is logged when placed and again when reviewed, so count its sector.
tokens_left(Object, Count - Used) :-
    to_move(Player), theory_tokens(Object, Count),
    Used = #count { Sector : logged(Step, theory(Sector, Object), _), by(Step, Player) }.

barred(Sector, Object, no_token) :-
    theory(Sector, Object), tokens_left(Object, Left), Left <= 0, not waived(theory_tokens).
barred(Sector, Object, same_sector) :- theory(Sector, Object), just_placed(Sector).
barred(Sector, Object, someone_elses) :- someone_elses(theory(Sector, Object)).

#show tokens_left/2.
