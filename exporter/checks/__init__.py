"""What will go wrong in the game: found at rest, by a trial run, and by the artist's playtests."""
