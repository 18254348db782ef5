"""Who gets a vote, and when the votes settle a step."""
