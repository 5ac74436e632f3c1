"""The page with the reported numbers, in a real browser, and printed from it."""

import base64
import os
import re
import shutil
import subprocess

import pandas as pd
import pytest
from made_up import files_of, runs_of
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from luciola._util.paths import ROOT
from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.datasets.preparation import DatasetInfo
from luciola.methods import METHODS
from luciola.report.plotting import RenderedFigure
from luciola.report.render import render
from luciola.studies import all_studies
from luciola.workflow.configuration.settings import defaults
from luciola.workflow.report_contents import compose

# On Ubuntu, only Google's own build is allowed the sandbox that it needs.
BROWSER = shutil.which("google-chrome") or shutil.which("chromium")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (BROWSER and shutil.which("chromedriver") and shutil.which("pdftotext")),
        reason="needs Chrome or Chromium, chromedriver and pdftotext",
    ),
]
PHONE, LAPTOP = (390, 844), (1366, 768)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The main job's page, rebuilt from what is committed, and one with forty methods."""
    files = [ROOT / "data/reported.csv", *ROOT.glob("data/extended/*.csv")]
    numbers = Numbers({key: value for file in files for key, value in Numbers.read(file).items()})
    classes = pd.read_csv(ROOT / "tables/efficiency_individual.csv", dtype=str).groupby("set")
    sets = [
        DatasetInfo(name, 0, 0, 0, 0, 0, list(classes.get_group(name)["class"]), "0" * 64)
        for name in numbers.datasets("cep")
    ]
    design = Design(defaults(), [METHODS[name] for name in defaults()["methods"]], sets)
    pictures = {
        p.stem: RenderedFigure(p.stem, "", p.read_bytes(), b"") for p in ROOT.glob("figures/*.png")
    }
    names = {method.name: method.source for method in design.methods}
    studies = list(all_studies().values())
    document = compose(studies, pd.DataFrame(), numbers, design, pictures, names, [])
    folder = tmp_path_factory.mktemp("pages")
    (folder / "main.html").write_text(render(document)["report.html"])
    many = runs_of({f"method{n}": [10 + n, 11 + n] for n in range(40)})
    (folder / "wide.html").write_text(files_of(many)["report.html"])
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


def test_one_click_leads_from_each_verdict_to_its_evidence(show):
    page, verdicts = show(), pd.read_csv(ROOT / "tables/verdicts.csv")
    rows = page.find_elements(By.CSS_SELECTOR, "#table-verdicts tbody tr")
    for row, table in zip(rows, verdicts["table"], strict=True):
        links = row.find_elements(By.TAG_NAME, "a")
        for link in links:
            link.click()
            caption = page.find_element(By.CSS_SELECTOR, ":target > figcaption")
            assert 0 <= box(page, caption)["top"] < LAPTOP[1]
            assert caption.text.startswith(re.search(r"Table \d+", link.text)[0] + ".")
        assert page.current_url.endswith(f"#table-{table}")


def test_each_tables_latex_and_csv_come_from_the_page_alone(show, tmp_path):
    page = show()
    allow = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.execute_cdp_cmd("Browser.setDownloadBehavior", allow)
    for link in page.find_elements(By.CSS_SELECTOR, "#table-cep a[download]"):
        link.click()
    WebDriverWait(page, 20).until(lambda _: len([*tmp_path.glob("cep.???")]) == 2)
    for name in ("cep.tex", "cep.csv"):
        assert (tmp_path / name).read_bytes() == (ROOT / "tables" / name).read_bytes()
    offered = dict(
        page.execute_script(
            "return [...document.querySelectorAll('a[download]')].map(a => [a.download, a.href])"
        )
    )
    for file in ROOT.glob("tables/*"):
        assert base64.b64decode(offered[file.name].partition(",")[2]) == file.read_bytes(), file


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


def test_on_a_phone_nothing_is_cut_and_the_first_column_stays(show):
    page = show(PHONE)
    assert page.execute_script("return document.documentElement.scrollWidth") <= PHONE[0]
    assert not page.execute_script(
        "return [...document.querySelectorAll('.prose, .prose *')]"
        ".filter(e => e.getBoundingClientRect().right > innerWidth).length"
    )
    scroller = page.find_element(By.CSS_SELECTOR, "#table-cep .scroll")
    page.execute_script("arguments[0].scrollIntoView(); arguments[0].scrollLeft = 9999", scroller)
    name, *_, last = scroller.find_elements(By.CSS_SELECTOR, "tbody tr:first-child > *")
    assert scroller.get_property("scrollLeft") > 300
    assert 0 <= box(page, name)["left"] < box(page, last)["left"] < box(page, last)["right"] <= 390
    spot = box(page, name)
    on_top = "return document.elementFromPoint(arguments[0] + 5, arguments[1] + 5).textContent"
    assert page.execute_script(on_top, spot["left"], spot["top"]) == "balance"


def luminance(colour):
    channels = [int(n) / 255 for n in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_contrast_in_both_themes(scheme, show):
    pairs = show(scheme=scheme).execute_script(
        """return [...new Set([...document.querySelectorAll('body, body *')].map(element => {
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
    assert all(text in seen for text in ("Senthilnath", "Pandit", "FA:", "CEP:", "Gap:", "Eq. 7:"))


def test_the_main_text_is_short_and_says_what_was_dropped(show):
    page = show()
    text = (
        page.find_element(By.TAG_NAME, "header").text + page.find_element(By.ID, "main-text").text
    )
    assert len(re.findall(r"[A-Za-z]{2,}\S*", text)) < 10 * 260  # words a minute
    assert all(f"In {name}, we" in text for name in ("ecoli", "heart", "horse"))
