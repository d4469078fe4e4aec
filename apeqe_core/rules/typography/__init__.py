"""Rules on spaces, punctuation and slips of the keyboard."""
