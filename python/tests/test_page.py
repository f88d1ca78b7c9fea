"""The server's page in headless Chromium, and its OpenAPI document."""

import json
import os
import shutil
import subprocess
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from conftest import COMMAND, EXAMPLES, command
from openapi_schema_validator import validate as validate_value
from openapi_spec_validator import validate
from playwright.sync_api import expect, sync_playwright

TOKEN = "a-token-for-this-test"
MARKUP = "<img src=x onerror=\"document.title='ran'\">"


@pytest.fixture(scope="module")
def address():
    with subprocess.Popen(
        [*COMMAND, "serve", "--port=0", f"--token={TOKEN}"], stderr=subprocess.PIPE, text=True
    ) as server:
        yield server.stderr.readline().split()[-1]
        server.terminate()


@pytest.fixture
def page(address):
    named = os.environ.get("CHROMIUM")
    if not (program := shutil.which(named or "chromium")):
        assert not named
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(viewport={"width": 360, "height": 800})
        page.goto(address)
        page.get_by_label("token").fill(TOKEN)
        page.get_by_label("token").blur()
        yield page
        assert page.title() == "Sentira"
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_text_is_explained_as_it_is_typed(page):
    page.get_by_label("Try a text").press_sequentially("😀 The soup was wonderful")
    expect(page.locator("#label")).to_have_text("positive")
    expect(page.locator("mark", has_text="wonderful")).to_have_text("wonderful")
    expect(page.locator("#opinions")).to_contain_text("soup: positive")
    page.get_by_label("Try a text").fill(f"Awful {MARKUP}")
    expect(page.locator("#words")).to_have_text(f"Awful {MARKUP}")


def test_a_dropped_spreadsheet_gives_the_report_and_the_scored_file(page, tmp_path):
    path = tmp_path / "hotels.csv"
    path.write_text(
        (EXAMPLES / "hotels.csv")
        .read_text(encoding="utf-8")
        .replace("hotel,", "<b>hotel,", 1)
        .replace("stars", "sentiment", 1),
        encoding="utf-8",
    )
    script = "text => { const own = new DataTransfer(); own.items.add(new File([text], 'hotels.csv')); return own; }"
    page.dispatch_event(
        "#drop", "drop", {"dataTransfer": page.evaluate_handle(script, path.read_text(encoding="utf-8"))}
    )
    page.get_by_label("Group").select_option("<b>hotel")
    page.get_by_role("button", name="Make the report").click()
    expect(page.frame_locator("#report").get_by_role("heading", name="By <b>hotel")).to_be_visible(timeout=60_000)
    with page.expect_download() as download:
        page.get_by_text("Save the scored file").click()
    assert download.value.suggested_filename == "hotels-scored.csv"
    assert download.value.path().read_text(encoding="utf-8") == command("analyze", path, "--prefix=sentiment2")

    page.set_input_files("#file", {"name": "old.xls", "mimeType": "text/plain", "buffer": b"x"})
    expect(page.locator("#file-problem")).to_contain_text(".xlsx")


def test_the_openapi_document_is_valid_and_describes_a_real_answer(address, reviews):
    def call(path, body=None):
        request = Request(address + path, body and json.dumps(body).encode(), {"Authorization": f"Bearer {TOKEN}"})
        return json.load(build_opener(ProxyHandler({})).open(request))

    document = call("/openapi.json")
    validate(document)
    options = document["components"]["schemas"]["Request"]["properties"]
    body = {"texts": reviews, "rules": "x: the"} | {
        name: True for name, own in options.items() if own.get("type") == "boolean"
    }
    answer = call("/v1/analyze", body)
    for name, value in (("Request", body), ("Batch", answer)):
        validate_value(value, {"$ref": f"#/components/schemas/{name}", "components": document["components"]})
    assert set(answer["results"][0]) < set(document["components"]["schemas"]["Result"]["properties"])
