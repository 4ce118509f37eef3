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


KOREAN_NOUNS = {
    "file": "파일을",
    "window": "창을",
    "menu": "메뉴를",
    "table": "표를",
    "folder": "폴더를",
    "picture": "그림을",
}
KOREAN_VERBS = {"Open": "엽니다", "Close": "닫습니다", "Delete": "삭제합니다", "Check": "점검합니다"}


def korean_pairs():
    nouns, verbs = KOREAN_NOUNS.items(), KOREAN_VERBS.items()
    rows = [f"{verb} the {noun}.\t{n} {v}." for verb, v in verbs for noun, n in nouns]
    return ["en\tko", *rows, *(f"{noun}\t{n[:-1]}" for noun, n in nouns), *map("\t".join, verbs)]
