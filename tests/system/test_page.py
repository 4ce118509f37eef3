"""The web page, in headless Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from conftest import GLOSSARY
from servers import PAIR

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM and "CI" not in os.environ, reason="needs Chromium")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """The page must load nothing from elsewhere, and raise no error."""
    faults = []

    def open_page(server, **options):
        page = browser.new_page(**options)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: server.url in request.url or faults.append(request.url))
        page.goto(server.url)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


def test_by_keyboard_a_term_is_added_and_its_effect_shown(visit, server):
    page = visit(server)
    expect(page.locator("#source")).to_be_focused()
    page.keyboard.type("🙂 Replace the battery.")
    plain = server.translate("🙂 Replace the battery.")["text"]
    expect(page.locator("#translation")).to_have_text(plain)
    for _ in range(12):
        if page.evaluate("document.activeElement.id") != "new-source":
            page.keyboard.press("Tab")
    page.keyboard.type("battery")
    page.keyboard.press("Tab")
    page.keyboard.type("Zelle\n")
    expect(page.locator("#source-marks mark")).to_have_text("battery")
    expect(page.locator("#translation mark")).to_have_text("Zelle")
    expect(page.locator("#plain")).to_have_text(plain)
    expect(page.locator("#plain mark").last).to_have_text("Batterie")
    expect(page.locator("#found")).to_contain_text("battery → Zelle")


def test_edits_are_stored_and_text_stays_text(visit, server):
    markup = "<img src=x onerror=alert(1)>"
    glossary = server.store("battery\tZelle", name=markup)
    page = visit(server)
    page.locator("#glossary").select_option(label=markup)
    page.locator("#source").fill(f"Replace the battery. {markup}")
    field = page.locator("#entries").get_by_label("Translation", exact=True)
    field.fill("<b>Pack")
    field.press("Enter")
    expect(page.locator("#translation mark")).to_have_text("<b>Pack")
    assert page.locator("main img, main b").count() == 0
    page.reload()
    page.get_by_label("Remove battery").click()
    expect(page.locator("#count")).to_have_text("0 terms")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#count")).to_have_text("1 term")
    assert server.ok("GET", f"/api/glossaries/{glossary}/terms", query=PAIR)["terms"] == [
        {"source": "battery", "target": "<b>Pack"}
    ]


def test_a_glossary_is_imported_and_exported_and_a_dropped_file_translated(visit, server):
    page = visit(server)
    expect(page.locator("#count")).to_have_text("0 terms")
    page.locator("#import-file").set_input_files(GLOSSARY)
    expect(page.locator("#terms-status")).to_have_text("Imported 4 terms.")
    with page.expect_download() as exported:
        page.get_by_role("button", name="Export").click()
    assert "charger,Schnellladegerät,,noun" in exported.value.path().read_text()

    def drop(name):
        make = "name => { const d = new DataTransfer(); d.items.add(new File(['# The charger\\n'], name)); return d; }"
        page.dispatch_event("#drop", "drop", {"dataTransfer": page.evaluate_handle(make, name)})

    with page.expect_download() as translated:
        drop("a.md")
    assert translated.value.suggested_filename == "a.de.md"
    assert translated.value.path().read_text().endswith("Schnellladegerät\n")
    drop("a.pdf")
    expect(page.locator("#results .fault")).to_contain_text("a.pdf: cannot translate")


def test_on_a_phone_in_the_dark_with_a_key(visit, serve, model):
    with serve("--model", model, "--glossary", GLOSSARY, key="secret") as server:
        page = visit(server, viewport={"width": 320, "height": 640}, color_scheme="dark")
        for key, message in (("wrong", "needs its API key"), ("secret", "That key is wrong")):
            expect(page.locator("dialog[open]")).to_contain_text(message)
            page.keyboard.type(f"{key}\n")
        page.locator("#source").fill("Replace the battery. " + "long" * 40)
        page.locator("#import-file").set_input_files(GLOSSARY)
        expect(page.locator("#entries li")).to_have_count(4)
        expect(page.locator("#translation mark")).to_have_text("Antriebsbatterie")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert max(page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)")) < 50
