"""Release 1 asked for this to be run after an edit in `asp/`. Such an edit now needs no further step."""

if __name__ == "__main__":
    print("There is nothing to record: an edit in asp/ counts as soon as it is saved.")
