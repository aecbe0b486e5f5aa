% A house rule: the game as release 1 played it. A solo game that was saved then goes on under this file.
% Output: waived(Rule), which tokens.lp, phases.lp and result.lp read.

waived(theory_tokens).   % a player never runs out of tokens
waived(review_order).    % theories are reviewed in the order of placing, and none early
waived(shared_win).      % a tie on every count goes to whoever found Planet X

#show waived/1.
