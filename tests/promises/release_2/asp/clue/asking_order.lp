% Where a suggestion stops. The log reader refuses a reply from someone who was not asked.
% Input:  `ordering_replies`, without which nothing here is grounded, and answers/3 from replies.lp.
% Output: not_asked(Asker, Shower, Player): once Shower has shown Asker a card, Player is not asked.
#defined ordering_replies/0.

not_asked(Asker, Shower, Player) :-
    ordering_replies, not answering(everyone), answers(Asker, Shower, Turn), answers(Asker, Player, Later), Turn < Later.

#show not_asked/3.
