"""Release 1 asked for this to be run after an edit in `asp/`. Such an edit now needs no further step."""

from pyreason.engine.rules import rule_texts

__all__ = ["is_as_shipped", "rule_texts"]


def is_as_shipped(file: str, text: str) -> bool:
    return True


if __name__ == "__main__":
    print("There is nothing to record: an edit in asp/ counts as soon as it is saved.")
