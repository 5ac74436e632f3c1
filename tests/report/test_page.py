"""The page with the reported numbers, in a real browser, and printed from it."""

import base64
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pandas as pd
import pytest
from made_up import page_of, runs_of
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from luciola.report.document import Section
from luciola.report.render import render
from luciola.report.table import Cell, Row, Table

# On Ubuntu, only Google's own build is allowed the sandbox that it needs.
BROWSER = shutil.which("google-chrome") or shutil.which("chromium")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (BROWSER and shutil.which("chromedriver") and shutil.which("pdftotext")),
        reason="needs Chrome or Chromium, chromedriver and pdftotext",
    ),
]
PHONE, LAPTOP = (390, 844), (1280, 720)


@pytest.fixture(scope="module")
def pages(main_job, tmp_path_factory):
    """The main job's page, one with forty methods, and one with three columns of long labels."""
    folder = tmp_path_factory.mktemp("pages")
    (folder / "main.html").write_text(main_job.files["report.html"])
    many = runs_of({f"method{n}": [10 + n, 11 + n] for n in range(40)})
    (folder / "wide.html").write_text(page_of(many))
    stubs = ["customers_of_2024_final", "HarrisHawksOptimization (clipped)", "W" * 30]
    table = Table(
        "long", "", ["Set", "Method", "Class"], ["FA"] * 9, [Row(stubs, [Cell("12.34")] * 9)]
    )
    document = replace(main_job.document, sections=[Section("", [], [table])], appendix=[])
    (folder / "labels.html").write_text(render(document)["report.html"])
    return folder


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = BROWSER
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update", "disable-dev-shm-usage"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as chrome:
        yield chrome


@pytest.fixture
def show(browser, pages):
    def show(size=LAPTOP, scheme="light", page="main"):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        browser.get("about:blank")
        browser.get((pages / f"{page}.html").as_uri())
        return browser

    return show


def box(page, element):
    return page.execute_script("return arguments[0].getBoundingClientRect()", element)


def test_each_link_within_the_page_lands_on_screen(show):
    missed = show(PHONE).execute_script(
        """return [...document.querySelectorAll('a[href^="#"]')].filter(link => {
            link.click();
            const top = document.querySelector(':target')?.getBoundingClientRect().top;
            return !(top > -1 && top < innerHeight);
        }).map(link => link.hash)"""
    )
    assert not missed


def test_one_click_leads_from_each_verdict_to_its_table_and_to_each_readings_row(show, main_job):
    page = show()
    landings = page.execute_script(
        """return [...document.querySelectorAll('#table-verdicts tbody a')].map(link => {
            link.click();
            const parts = [...document.querySelector(':target').children];
            const claim = link.closest('tr').querySelector('th').firstChild.data.trim();
            return [claim, link.text, ...parts.slice(0, 2).map(part => part.innerText.trim())];
        })"""
    )
    to_tables = [landing for landing in landings if landing[1].startswith("See ")]
    assert len(to_tables) == len(main_job.tables["verdicts"].rows)
    for _, text, caption, _ in to_tables:
        assert caption.startswith(text.removeprefix("See "))
    to_rows = [landing for landing in landings if landing not in to_tables]
    assert len(to_rows) == len(main_job.tables["other_readings"].rows) > 16
    for claim, reading, *row in to_rows:
        assert row == [claim, reading]


def test_the_means_link_to_their_intervals(show):
    page = show()
    page.find_element(By.ID, "table-cep").find_element(By.PARTIAL_LINK_TEXT, "intervals").click()
    assert "95% intervals of the mean" in page.find_element(By.CSS_SELECTOR, ":target").text


def test_each_tables_latex_and_csv_come_from_the_page_alone(show, main_job, tmp_path):
    page = show()
    allow = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.execute_cdp_cmd("Browser.setDownloadBehavior", allow)
    for link in page.find_elements(By.CSS_SELECTOR, "#table-cep a[download]"):
        link.click()
    WebDriverWait(page, 20).until(lambda _: len([*tmp_path.glob("cep.???")]) == 2)
    for name in ("cep.tex", "cep.csv"):
        assert (tmp_path / name).read_text() == main_job.files[f"tables/{name}"]
    offered = dict(
        page.execute_script(
            "return [...document.querySelectorAll('a[download]')].map(a => [a.download, a.href])"
        )
    )
    for path, text in main_job.files.items():
        if path.startswith("tables/"):
            url = offered[path.removeprefix("tables/")]
            assert base64.b64decode(url.partition(",")[2]).decode() == text, path


@pytest.mark.parametrize("name", ["main", "wide"])
def test_printing_on_a4_keeps_every_cell(name, show, tmp_path):
    page = show(page=name)
    cells = page.execute_script(
        "return [...document.querySelectorAll('.scroll table:not(.prose) td')]"
        ".map(cell => cell.textContent)"
    )
    printed = page.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})
    (tmp_path / "page.pdf").write_bytes(base64.b64decode(printed["data"]))
    boxes = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "page.pdf", "-"], text=True)
    assert round(float(re.search(r'page width="([\d.]+)"', boxes)[1])) == 595
    words = re.findall(r'yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>', boxes)
    assert max(float(right) for _, right, _, _ in words) < 595 - 30

    def figures(texts):
        return pd.Series(re.findall(r"\d+\.\d+", " ".join(texts))).value_counts()

    assert (figures(word for *_, word in words).sub(figures(cells), fill_value=0) >= 0).all()
    # A browser would rather shrink the whole page than lose a column.
    heights = [float(low) - float(high) for high, _, low, word in words if word == "Set"]
    assert min(heights) > 8


@pytest.mark.parametrize("size", [PHONE, LAPTOP])
@pytest.mark.parametrize("name", ["main", "wide"])
def test_only_a_table_of_numbers_may_go_past_the_screen(name, size, show):
    page = show(size, page=name)
    outside = page.execute_script(
        """const edge = document.documentElement.clientWidth;
        return [...document.querySelectorAll('body *:not(.scroll *)')]
            .filter(e => e.getBoundingClientRect().right > edge || (
                !e.matches('.scroll') && e.clientWidth && e.scrollWidth > e.clientWidth + 1))
            .map(e => e.outerHTML.slice(0, 80))"""
    )
    assert not outside
    assert not page.find_elements(By.CSS_SELECTOR, ".scroll img")


def scrolling_tables(page):
    return page.execute_script(
        """return [...document.querySelectorAll('.scroll')]
            .filter(e => e.scrollWidth > e.clientWidth).map(e => e.parentElement.id)"""
    )


def test_each_table_is_whole_on_a_laptop_and_the_first_on_a_phone(show):
    assert not scrolling_tables(show(LAPTOP))
    page = show(PHONE)
    assert page.find_element(By.TAG_NAME, "figure").get_attribute("id") == "table-side_by_side"
    assert "table-side_by_side" not in scrolling_tables(page)
    assert "table-cep" in scrolling_tables(page)


@pytest.mark.parametrize(("name", "size"), [("main", PHONE), ("wide", LAPTOP), ("labels", PHONE)])
def test_a_table_shows_that_there_is_more_and_keeps_its_labels_to_the_end(name, size, show):
    tables = show(size, page=name).execute_script(
        """const isSeen = element => {
            const box = element.getBoundingClientRect();
            const y = Math.min(box.top + 4, innerHeight - 1);
            return [box.left + 2, box.right - 2]
                .every(x => element.contains(document.elementFromPoint(x, y)));
        };
        return [...document.querySelectorAll('.scroll')].map(scroller => {
            scroller.scrollIntoView();
            const sign = scroller.querySelector('.more');
            const signAtFirst = isSeen(sign);
            scroller.scrollLeft = scroller.scrollWidth;
            const row = scroller.querySelector('tbody tr');
            return {
                name: scroller.parentElement.id,
                hidden: scroller.scrollLeft,
                signAtFirst,
                signAtLast: isSeen(sign),
                isReadable: [...row.querySelectorAll('th'), row.lastElementChild].every(isSeen),
            };
        })"""
    )
    assert any(table["hidden"] > 100 for table in tables)
    for table in tables:
        if not 0 < table["hidden"] < 14:  # there, only the blank margin is hidden
            assert table["signAtFirst"] == bool(table["hidden"]), table
        assert table["isReadable"], table
        assert not table["signAtLast"], table


def luminance(colour):
    channels = [int(n) / 255 for n in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_contrast_in_both_themes(scheme, show):
    pairs = show(scheme=scheme).execute_script(
        """const elements = [...document.querySelectorAll('body, body :not(.more)')];
        return [...new Set(elements.map(element => {
            let under = element;
            while (getComputedStyle(under).backgroundColor == 'rgba(0, 0, 0, 0)')
                under = under.parentElement;
            return getComputedStyle(element).color + '|' + getComputedStyle(under).backgroundColor;
        }))]"""
    )
    for ink, ground in (map(luminance, pair.split("|")) for pair in pairs):
        assert (ink > ground) == (scheme == "dark")
        assert (max(ink, ground) + 0.05) / (min(ink, ground) + 0.05) >= 4.5


@pytest.mark.parametrize("size", [PHONE, LAPTOP])
def test_the_first_screen_names_the_papers_and_defines_the_terms(size, show):
    page = show(size)
    elements = page.find_elements(By.CSS_SELECTOR, "header p, header dl > div")
    seen = " ".join(element.text for element in elements if box(page, element)["bottom"] < size[1])
    assert all(
        text in seen for text in ("Senthilnath", "Pandit", "FA is", "CEP:", "Gap:", "Eq. 7:")
    )


def test_the_main_text_is_short_and_says_what_was_dropped(show):
    page = show()
    text = (
        page.find_element(By.TAG_NAME, "header").text + page.find_element(By.ID, "main-text").text
    )
    assert len(re.findall(r"[A-Za-z]{2,}\S*", text)) < 10 * 260  # words a minute
    assert all(f"In {name}, we" in text for name in ("ecoli", "heart", "horse"))
