% The printed decks, as deck(Deck, Category, Names). The log reader takes the names from here, and hands the cards in
% play back as card/2. In Ultimate Detective the rooms form a ring in this order.

deck(classic, suspect, ("Mustard", "Plum", "Green", "Peacock", "Scarlett", "White")).
deck(2016, suspect, ("Mustard", "Plum", "Green", "Peacock", "Scarlett", "Orchid")).
deck((classic; 2016), weapon, ("Candlestick", "Dagger", "Pipe", "Revolver", "Rope", "Wrench")).
deck((classic; 2016), room, ("Kitchen", "Ballroom", "Conservatory", "Billiard Room", "Library", "Study", "Hall",
                             "Lounge", "Dining Room")).

deck(master, suspect, ("Mustard", "Plum", "Green", "Peacock", "Scarlett", "White", "Rose", "Gray", "Brunette",
                       "Peach")).
deck(master, weapon, ("Candlestick", "Dagger", "Pipe", "Revolver", "Rope", "Wrench", "Poison", "Horseshoe")).
deck(master, room, ("Carriage House", "Conservatory", "Kitchen", "Trophy Room", "Dining Room", "Drawing Room",
                    "Gazebo", "Courtyard", "Fountain", "Library", "Billiard Room", "Studio")).

deck(kripke, suspect, ("Green", "Mustard", "Plum", "Scarlett")).
deck(kripke, weapon, ("Candlestick", "Dagger", "Pipe", "Revolver", "Rope", "Wrench", "Axe")).

#show deck/3.
