"""A mistake that the shipped model must find and correct, after an umlaut and an emoji."""

SOURCE = "Greetings 😋 Print the document."
TARGET = "Grüße 😋 Drucken Sie das Fahrrad."
WORD = "Fahrrad"
RIGHT_WORD = "Dokument"
