"""A language of a few words, which a model learns in seconds."""

from random import Random

VERBS = {"Open": "Öffne", "Close": "Schließe", "Clean": "Reinige", "Check": "Prüfe"}
NOUNS = {"lid": "Deckel", "hose": "Schlauch", "tank": "Behälter", "lever": "Hebel", "plug": "Stecker", "belt": "Riemen"}
NOUNS |= {"hook": "Haken", "frame": "Rahmen", "switch": "Schalter", "nut": "Bolzen", "cable": "Draht", "key": "Knopf"}


def sentence_pairs(verbs, count):
    random = Random(1)
    for _ in range(count):
        verb, (first, second) = random.choice(list(verbs)), random.sample(list(NOUNS), 2)
        yield f"{verb} the {first} with the {second}.\t{verbs[verb]} den {NOUNS[first]} mit dem {NOUNS[second]}."
