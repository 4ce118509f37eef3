"""DeepL's API, through its own client and as Weblate calls it."""

import html
import re
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import deepl
import pytest

from conftest import EN_DE, GLOSSARY, termwise
from servers import LANGS

SENTENCE = "Replace the battery."
EN_TO_DE = {"source_lang": "EN", "target_lang": "DE"}


@pytest.fixture
def client(server):
    return deepl.DeepLClient("any", server_url=server.url)


def xml(client, text, **options):
    return client.translate_text(text, tag_handling="xml", **EN_TO_DE, **options).text


def with_glossary(client, glossary):
    customizations = deepl.TranslationCustomizations(glossary_ids=[glossary])
    return client.translate_text(SENTENCE, customizations=customizations, **EN_TO_DE).text


def test_the_client_gets_what_the_command_writes(client, model):
    texts = [SENTENCE, " Clean the chain.\r\n\r\nCheck the tyre. Größe: 5\n", "\n"]
    results = client.translate_text(texts, target_lang="de")
    for text, result in zip(texts, results, strict=True):
        assert result.text + "\n" == termwise("translate", "--model", model, stdin=text + "\n")
        assert (result.detected_source_lang, result.billed_characters) == ("EN", len(text))
    usage = client.get_usage()
    assert usage.character.count == sum(map(len, texts))
    assert not usage.character.limit_reached


def test_an_empty_text_stays_empty(server):
    assert server.translate("")["text"] == ""


def test_a_form_gives_what_json_does(server):
    data = {"text": ["Check the tyre & the chain + 100%.", "Größe"], "target_lang": "DE"}
    assert server.ok("POST", "/v2/translate", form=data) == server.ok("POST", "/v2/translate", data)


def test_languages_and_their_variants(serve, model, back):
    with serve("--model", model, back) as server:
        client = deepl.DeepLClient("any", server_url=server.url)
        assert [language.code for language in client.get_source_languages()] == ["DE", "EN"]
        assert [language.code for language in client.get_target_languages()] == ["DE", "EN", "EN-GB", "EN-US"]
        # As clients before version 2 ask.
        older = server.ok("GET", "/v2/languages", query={"type": "target"})
        assert [language["language"] for language in older] == ["DE", "EN-GB", "EN-US"]
        assert {(pair.source_lang, pair.target_lang) for pair in client.get_glossary_languages()} == {
            ("en", "de"),
            ("de", "en"),
        }
        older = server.ok("GET", "/v2/glossary-language-pairs")["supported_languages"]
        assert older == [LANGS, {"source_lang": "de", "target_lang": "en"}]
        assert "chain" in client.translate_text("Reinigen Sie die Kette.", target_lang="EN-US").text
        with pytest.raises(deepl.DeepLException, match="translates de:en, en:de"):
            client.translate_text(SENTENCE, target_lang="FR")


def test_a_glossary_of_version_2(client):
    entries = {"battery": "Stromspeicher", '"quoted"': "„zitiert“", "en": "de"}
    made = client.create_glossary("Größen", "EN", "DE", entries)
    assert (made.name, made.ready, made.entry_count) == ("Größen", True, 3)
    assert abs(made.creation_time - datetime.now(UTC)) < timedelta(minutes=5)
    assert [glossary.glossary_id for glossary in client.list_glossaries()] == [made.glossary_id]
    assert client.get_glossary_entries(made) == entries
    assert "Stromspeicher" in with_glossary(client, client.get_glossary(made.glossary_id))
    with pytest.warns(DeprecationWarning):
        assert "Stromspeicher" in client.translate_text(SENTENCE, glossary=made, **EN_TO_DE).text
    assert "Stromspeicher" not in client.translate_text(SENTENCE, **EN_TO_DE).text
    client.delete_glossary(made)
    with pytest.raises(deepl.NotFoundException):
        client.get_glossary(made.glossary_id)
    with pytest.raises(deepl.DeepLException, match="no glossary"):
        with_glossary(client, made)
    table = '\ufeffbattery,"Akku, groß",en,de\r\nbattery,pile,en,fr\r\n\r\n'
    assert client.get_glossary_entries(client.create_glossary_from_csv("t", "EN", "DE", table)) == {
        "battery": "Akku, groß"
    }


def test_a_glossary_of_version_3(client):
    entries = deepl.api_data.MultilingualGlossaryDictionaryEntries
    made = client.create_multilingual_glossary(
        "a", [entries("EN", "DE", {"battery": "Zelle", "tyre": "Pneu"}), entries("DE", "FR", {"a": "b"})]
    )

    def state():
        stored = client.get_multilingual_glossary_dictionary_entries(made, "EN", "DE").entries
        assert stored["battery"] in with_glossary(client, made)
        return stored

    assert state() == {"battery": "Zelle", "tyre": "Pneu"}
    client.update_multilingual_glossary_dictionary(made, entries("EN", "DE", {"battery": "Pack", "chain": "Zug"}))
    assert state() == {"battery": "Pack", "tyre": "Pneu", "chain": "Zug"}
    assert (
        client.replace_multilingual_glossary_dictionary(made, entries("EN", "DE", {"battery": "Block"})).entry_count
        == 1
    )
    assert state() == {"battery": "Block"}
    assert client.update_multilingual_glossary_name(made, "b").name == "b"
    assert client.list_glossaries() == []
    client.delete_multilingual_glossary_dictionary(made, source_lang="EN", target_lang="DE")
    assert [len(glossary.dictionaries) for glossary in client.list_multilingual_glossaries()] == [1]
    with pytest.raises(deepl.DeepLException, match="no dictionary from en to de"):
        with_glossary(client, made)
    client.delete_multilingual_glossary(made)
    assert client.list_multilingual_glossaries() == []


def test_stored_glossaries_lie_over_the_servers_own(serve, model):
    with serve("--model", model, "--glossary", GLOSSARY) as server:
        ids = [server.store("battery\tZelle\nbrake\tAnker"), server.store("battery\tPack\nchain\tZug")]
        result = server.translate("Check the battery, the chain and the brake pad.", glossary_ids=ids)
        assert [term["target"] for term in result["terms"]] == ["Zelle", "Zug", "Bremsbelag"]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("a;b", "no tab"),
        ("a\t", "needs both"),
        ("a\tb\tc", "more than"),
        ("a\tb\n\na\tc", "line 3"),
        (" \n", "missing"),
        ("a\x07\tb", "control"),
        ("a" * 2001 + "\tb", "limit of 2000"),
    ],
)
def test_bad_entries_store_nothing(server, entries, cause):
    dictionaries = [{"source_lang": "en", "target_lang": "fr", "entries": "a\tb"}, {"entries": entries, **LANGS}]
    assert cause in server.refusal(400, "POST", "/v3/glossaries", {"name": "a", "dictionaries": dictionaries})
    assert server.ok("GET", "/v3/glossaries") == {"glossaries": []}


def test_dictionaries_in_a_form(server):
    form = {f"dictionaries[0].{name}": value for name, value in {"entries": "a\tb", **LANGS}.items()}
    assert server.ok("POST", "/v3/glossaries", form={"name": "a", **form})["dictionaries"] == [
        {"entry_count": 1, **LANGS}
    ]


def test_an_option_that_would_change_the_result_is_refused(server):
    request = {"text": [SENTENCE], **EN_TO_DE}
    unsupported = {
        "formality": "more",
        "context": "Bicycles",
        "style_id": "a",
        "custom_instructions": ["Be brief"],
        "translation_memory_id": "a",
        "tag_handling": "yaml",
        "glossary": "a",
        "text": [1],
        "customizations": ["a"],
    }
    for name, value in unsupported.items():
        assert name in server.refusal(400, "POST", "/v2/translate", request | {name: value})
    for name, value in {"style_rule_id": "a", "on_no_match": "skip", "text": ["b"]}.items():
        assert name in server.refusal(400, "POST", "/v2/translate", request | {"customizations": {name: value}})
    harmless = {"formality": "prefer_more", "context": "", "style_id": None, "preserve_formatting": True}
    assert server.ok("POST", "/v2/translate", request | harmless) == server.ok("POST", "/v2/translate", request)


def test_xml_keeps_its_structure(client):
    chain, tyre = (result.text for result in client.translate_text(["Clean the chain", "Check the tyre"], **EN_TO_DE))
    page = (
        "<?xml version=\"1.0\"?>\n<doc>\n <title a='1'>{}</title><!-- c -->\n <raw>Clean <b>it</b></raw><p>{}</p></doc>"
    )
    assert xml(client, page.format("Clean the chain", "Check the tyre"), ignore_tags="raw") == page.format(chain, tyre)
    assert xml(client, "Clean the chain<s>Check the tyre</s>", splitting_tags="s") == f"{chain}<s>{tyre}</s>"
    for options in ({"non_splitting_tags": ["p"]}, {"outline_detection": False}):
        assert re.sub("</?p>", "", xml(client, "<p>Clean the </p><p>chain</p>", **options)) == chain
    root = ElementTree.fromstring(
        f"<r>{xml(client, 'Check the <b>tyre</b> &amp; 1 &lt; 2 <k>the chain</k>.', ignore_tags='k')}</r>"
    )
    assert (root.find("b").text, root.find("k").text) == ("Reifen", "the chain")
    assert {"&", "<"} <= set("".join(root.itertext()))
    with pytest.raises(deepl.DeepLException, match="text 1:1: bad XML"):
        xml(client, "Check the <b>tyre.")


def test_html_in_a_string_is_already_decoded(client):
    text = '<meta charset="windows-1252"><p>Check the <b>tyre</b></p><p translate="no">Größe</p><u>the chain</u>'
    result = client.translate_text(text, tag_handling="html", ignore_tags=["u"], **EN_TO_DE).text
    assert result.endswith('<b>Reifen</b></p><p translate="no">Größe</p><u>the chain</u>')


@pytest.mark.parametrize("tag_handling", [None, "xml", "html"])
def test_line_ends_divide_sentences_as_asked(client, tag_handling):
    def translate(text, splitting):
        return client.translate_text(text, split_sentences=splitting, tag_handling=tag_handling, **EN_TO_DE).text

    lines = ["You can clean", "the lock with water."]
    apart = [translate(line, "1") for line in lines]
    together = translate(" ".join(lines), "1")
    assert together != " ".join(apart)
    assert translate("\n".join(lines), "1") == "\n".join(apart)
    for splitting in ("nonewlines", "0"):
        assert translate("\n".join(lines), splitting).replace("\n", " ") == together


def test_what_weblate_asks_of_deepl(server):
    def languages(resource, role):
        return [item["lang"] for item in server.ok("GET", "/v3/languages", query={"resource": resource}) if item[role]]

    for resource in ("translate_text", "glossary"):
        assert (languages(resource, "usable_as_source"), languages(resource, "usable_as_target")) == (["en"], ["de"])
    assert languages("write", "usable_as_target") == []
    dictionary = {"entries": "battery\tZelle", "entries_format": "tsv", **LANGS}
    server.ok("POST", "/v3/glossaries", {"name": "weblate:1:EN:DE:a", "dictionaries": [dictionary]})
    (listed,) = server.ok("GET", "/v3/glossaries")["glossaries"]
    path = f"/v3/glossaries/{listed['glossary_id']}"
    server.ok("PUT", f"{path}/dictionaries", dictionary | {"entries": "battery\tPack"})
    assert server.ok("PATCH", path, {"name": "weblate:1:EN:DE:b"})["name"].endswith(":b")
    marks = ['<x id="0"></x>', '<x id="31"></x>']
    texts = [
        f"{marks[0]} Replace the battery after {marks[1]} months.",
        html.escape("Check the 'battery' & <b>"),
        marks[0],
    ]
    request = {"text": texts, "formality": "default", "tag_handling": "xml", "ignore_tags": ["x"], **EN_TO_DE}
    request |= {"glossary_id": listed["glossary_id"], "model_type": "prefer_quality_optimized"}
    first, second, third = (item["text"] for item in server.ok("POST", "/v2/translate", request)["translations"])
    assert re.findall("<x.*?</x>", first) == marks
    assert "Pack" in first and "Pack" in second and "&lt;b&gt;" in second
    assert third == marks[0]
    assert server.call("DELETE", path).status == 204
    assert server.call("DELETE", path).status == 404


def test_weblate_can_be_set_up_without_german(serve, back):
    requests = {
        "/v2/translate": {"text": ["test"], **LANGS},
        "/translate": {"q": ["test"], "source": "en", "target": "de"},
    }
    with serve("--model", back) as server:
        for path, request in requests.items():
            reply = server.ok("POST", path, request, headers={"User-Agent": "Weblate/2026.10"})
            assert (reply.get("translatedText") or [item["text"] for item in reply["translations"]]) == ["test"]
            assert "no model" in server.refusal(400, "POST", path, request)


def test_what_weblate_asks_of_libretranslate(serve, model):
    with serve("--model", model, "--glossary", GLOSSARY, key="secret") as server:
        assert [language["code"] for language in server.ok("GET", "/languages")] == ["de", "en"]
        request = {"api_key": "secret", "q": [SENTENCE, "Clean the chain."], "source": "en", "target": "de"}
        expected = termwise(
            "translate", "--model", model, *EN_DE, "--glossary", GLOSSARY, stdin="\n".join(request["q"])
        ).splitlines()
        assert server.ok("POST", "/translate", request) == {"translatedText": expected}
        assert server.ok("POST", "/translate", request | {"q": SENTENCE}) == {"translatedText": expected[0]}
        assert "error" in server.call("POST", "/translate", request | {"api_key": "wrong"}).json
