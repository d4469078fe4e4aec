"""What errors are planted with, in each language. The lists are model-written."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Lexicon:
    negation: re.Pattern[str]
    """A negation. Its first group, if it has one, stays when it is dropped."""
    auxiliary: re.Pattern[str]
    negated: str
    """An auxiliary with a negation added, as a template for `re.Match.expand`."""
    conjunction: str
    articles: str
    opposites: str
    """Like `articles`: groups between spaces, and their words between slashes."""


_GERMAN = Lexicon(
    negation=re.compile(r" nicht\b|\bk(?=eine?[mnrs]?\b)|\bun(?=[a-zäöü]{5})(?!ter)"),
    auxiliary=re.compile(r"\b(?:ist|sind|wird|werden|wurden?|kann|können|muss|darf|soll|hat)\b"),
    negated=r"\g<0> nicht",
    conjunction="und",
    articles="""
    der/die/das/den/dem/des ein/eine/einen/einem/einer dieser/diese/dieses/diesen/diesem
    """,
    opposites="""
    hinzufügen/entfernen einblenden/ausblenden aktivieren/deaktivieren
    importieren/exportieren vergrößern/verkleinern starten/beenden
    erlauben/verbieten annehmen/ablehnen anmelden/abmelden senden/empfangen lesen/schreiben
    links/rechts linken/rechten oben/unten oberen/unteren vorher/nachher mit/ohne
    über/unter immer/nie mehr/weniger größer/kleiner erste/letzte ersten/letzten neue/alte
    neuen/alten nächste/vorherige nächsten/vorherigen horizontal/vertikal anfang/ende und/oder
    zeile/spalte zeilen/spalten breite/höhe minimum/maximum eingabe/ausgabe alle/keine wahr/falsch
    innerhalb/außerhalb früher/später gewann/verlor norden/süden osten/westen große/kleine
    """,
)
_FRENCH = Lexicon(
    negation=re.compile(r"\b(?:ne |n['’])(\w+) pas\b|\bnon |\bin(?=valid|connu|correct|actif)"),
    auxiliary=re.compile(r"\b(?:sont|sera|seront|peut|peuvent|pouvez|doit|doivent|devez|permet)\b"),
    negated=r"ne \g<0> pas",
    conjunction="et",
    articles="le/la/les un/une ce/cette/ces du/des au/aux son/sa/ses tout/toute/tous/toutes",
    opposites="""
    ouvrir/fermer ajouter/supprimer afficher/masquer activer/désactiver activé/désactivé
    enregistrer/effacer importer/exporter agrandir/réduire augmenter/diminuer démarrer/arrêter
    autoriser/interdire accepter/refuser envoyer/recevoir lire/écrire gauche/droite haut/bas
    supérieur/inférieur supérieure/inférieure avec/sans sur/sous toujours/jamais
    plus/moins premier/dernier première/dernière nouveau/ancien nouvelle/ancienne suivant/précédent
    suivante/précédente horizontal/vertical début/fin et/ou ligne/colonne lignes/colonnes
    largeur/hauteur minimum/maximum entrée/sortie vrai/faux grand/petit grande/petite
    """,
)
LEXICONS = {"de": _GERMAN, "fr": _FRENCH}
