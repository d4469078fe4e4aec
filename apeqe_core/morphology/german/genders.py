"""The genders of common German nouns, which their compounds share. The word list has none."""

from apeqe_core.morphology.german import words
from apeqe_core.morphology.german.agreement import FEMININE, MASCULINE, NEUTER

_NOUNS = {
    MASCULINE: """
        Absatz Abschnitt Adapter Akku Anbieter Anhang Anschluss Antrag Antrieb Anwender Arzt
        Assistent Auftrag Ausdruck Bedarf Befehl Befund Begriff Behälter Beitrag Beleg Benutzer
        Bereich Bericht Besitzer Betrag Betrieb Bildschirm Block Brief Browser Client Code Computer
        Container Dialog Dienst Druck Drucker Editor Eintrag Empfänger Entwurf Export Fall Fehler
        Gang Grund Hebel Hersteller Hinweis Import Index Inhalt Kalender Kanal Kauf Knopf Knoten
        Kommentar Kontakt Kopf Korb Kreis Kunde Kurs Lauf Mitarbeiter Modus Monitor Motor Nutzer
        Ordner Ort Parameter Patient Pfad Plan Platz Preis Prozess Punkt Rabatt Rahmen Rand Raum
        Rechner Regler Reiter Router Satz Schalter Schlauch Schlüssel Schritt Schutz Sensor Server
        Speicher Stand Status Stecker Stil Stoff Strom Termin Test Text Tisch Titel Träger Treiber
        Typ Umsatz Vertrag Vorgang Vorschlag Wagen Weg Wert Zähler Zeiger Zug Zugang Zugriff Zustand
    """,
    FEMININE: "App Box Cloud Firewall Mail Map Nummer Pipeline Regel SMS Software Website",
    NEUTER: """
        Abo Abonnement Angebot Archiv Argument Attribut Auto Beispiel Bild Blatt Board Buch Büro
        Cockpit Dashboard Datum Design Diagramm Display Dokument Element Ereignis Ergebnis Etikett
        Fach Feld Fenster Format Formular Foto Gebiet Gehäuse Gerät Gespräch Gewicht Guthaben Handy
        Haus Jahr Kabel Kapitel Konto Lager Land Layout Limit Logo Material Medikament Menü Merkmal
        Mitglied Mittel Modell Muster Netz Objekt Paket Papier Portal Problem Produkt Profil
        Programm Projekt Protokoll Rad Recht Register Repository Rohr Schema Signal Skript Spiel
        Stück Symbol System Team Telefon Thema Ticket Tool Unternehmen Update Ventil Verfahren
        Verzeichnis Video Werk Wort Zeichen Zertifikat Zeug Ziel Zimmer
    """,
}
_GENDERS = {noun.lower(): gender for gender, nouns in _NOUNS.items() for noun in nouns.split()}
_GENDERS["antwort"] = FEMININE


def gender_of(noun: str) -> int | None:
    """Of a noun in its base form. None if neither it nor its last part is listed."""
    lower = noun.lower()
    heads = (head for start, head in words.compound_splits(lower) if words.is_modifier(start))
    return next((_GENDERS[head] for head in (lower, *heads) if head in _GENDERS), None)
