"""A mistake that the shipped model must find and correct, after an umlaut and an emoji."""

SOURCE = "Greetings 😋 The dog sleeps in the garden."
TARGET = "Grüße 😋 Der Hund schläft im Fahrrad."
WORD = "Fahrrad"
RIGHT_WORD = "Garten"
