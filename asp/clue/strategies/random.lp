% Any suggestion. Where a house rule adds other moves it prefers none, so that every legal move is as likely.
suggestion(suggest(Me, Cards)) :- legal(suggest(Me, Cards)).
only_suggestions :- suggestion(Move) : legal(Move).
prefer(suggest(Me, Cards), 1) :- legal(suggest(Me, Cards)), only_suggestions.
