"""The bundled example, from a clone by -d, and its report in a browser."""

import json
import os
import shutil
from zipfile import ZipFile

import igraph
import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from support import read_edges, snakemake


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    snakemake(folder)
    return folder


def test_the_example_and_snakemakes_own_report(example):
    results = example / "results"
    table = pd.read_csv(results / "time-course/assessment.tsv", sep="\t", index_col="method")[
        "average_precision"
    ]
    assert table["bma-adaptive"] > table["prior-only"]
    edges = read_edges(results / "steady-state/bma-adaptive/edges.tsv")
    graph = igraph.Graph.Read_GraphML(str(results / "steady-state/bma-adaptive/network.graphml"))
    assert graph.is_dag() and graph.es["probability"] == pytest.approx(
        edges.probability[edges.selected].tolist()
    )
    names = {path.name for path in (results / "time-course/figures").iterdir()}
    assert {
        f"{name}.{kind}" for name in ("roc", "calibration", "network") for kind in ("png", "pdf")
    } <= names
    snakemake(example, "--report", example / "report.zip")
    assert (
        "Known edges and self-edges are not scored"
        in ZipFile(example / "report.zip").read("report/report.html").decode()
    )


@pytest.mark.skipif(
    not (shutil.which("chromium") and shutil.which("chromedriver")), reason="Chromium is not installed"
)
def test_the_page_searches_and_sorts_offline_without_an_error(example):
    results = example / "results"
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "headless",
        "disable-gpu",
        "disable-background-networking",
        "disable-component-update",
        "disable-sync",
    ):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.get((results / "report.html").as_uri())
        box = browser.find_element(By.CSS_SELECTOR, "#section-time-course .edges")

        def rows():
            return [row.text.split() for row in box.find_elements(By.CSS_SELECTOR, "tbody tr")]

        edges = read_edges(results / "time-course/bma-adaptive/edges.tsv")
        assert [row[1:3] for row in rows()] == edges[["regulator", "target"]].head(20).to_numpy().tolist()
        box.find_element(By.TAG_NAME, "input").send_keys("g33")
        assert len(rows()) == 12 and all(row[2] == "G33" for row in rows())
        for descending in (True, False):
            box.find_element(By.XPATH, ".//button[text()='Coefficient']").click()
            shown = [float(row[5]) for row in rows()]
            assert shown == sorted(shown, reverse=descending) and len(set(shown)) > 5
        assert not browser.get_log("browser")
        events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
        requests = [
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        ]
        assert [url for url in requests if not url.startswith("data:")] == [browser.current_url]
