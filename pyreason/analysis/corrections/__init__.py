"""What a mistaken line may have been meant to say. A module named after a family lists its `SLIPS`."""
