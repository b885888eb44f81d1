"""The report in a browser: a large network, unconverged chains, and names that look like markup or formulas."""

import json
import os
import shutil
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver
from selenium.common import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from priornet.activity.analysis import analyse
from priornet.loading.load import load_dataset
from priornet.methods.registry import resolve
from priornet.model.names import Aliases
from priornet.network.export import edge_frame
from priornet.report import page_edges
from priornet.report.dataset_figures import of_networks
from priornet.report.figures import save_figure
from priornet.report.page import render
from priornet.report.section import Results, dataset_section
from priornet.running.inference import infer_network
from support import regulons, steady_state

pytestmark = [
    pytest.mark.skipif(not shutil.which("chromedriver"), reason="Chromium is not installed"),
]
ODD = ["<img src=x onerror=alert(1)>", "=SUM(A1)", "</script>", 'a "b", c&d#e', "ADE13", "ADE17", "ADE1"]
SYMBOLS = {"id1": "ADE1", "id2": "PHO4"}
ALIASES = Aliases([{}, {"ade1": ("id1",), "pho4": ("id2",)}, {"pur7": ("id1",)}], SYMBOLS)


def results_of(methods, aliases=None, **inputs):
    loaded = load_dataset(aliases=aliases, **inputs)
    methods = {name: resolve(name, options) for name, options in methods.items()}
    networks = {name: infer_network(method, loaded.data, 0, name, 1) for name, method in methods.items()}
    found = analyse(loaded.data, None if loaded.data.knowledge else next(iter(networks.values())))
    thresholds = {name: method.options.threshold for name, method in methods.items()}
    return Results(
        loaded.data.experiment, loaded.index.aliases, loaded.audit, networks, thresholds, *found, []
    )


@pytest.fixture(scope="module")
def large():
    study = regulons(0, genes=700, samples=60)
    names = dict(zip(study.expression.index[[0, 1, 30, 31, 32, 33, 34]], ODD, strict=True))
    values, truth = study.expression.rename(index=names), study.truth().replace(names)
    values.loc["FLAT"], values.loc["LONE"] = 1.0, np.random.default_rng(0).normal(size=60)
    loop = pd.DataFrame({"regulator": ODD[:2], "target": ODD[1::-1]})
    return results_of(
        {"bma-adaptive": {}, "prior-only": {}},
        ALIASES,
        expression=values,
        samples=pd.DataFrame({"sample": values.columns, "kind": ["<b>wt</b>", "ko"] * 30}),
        groups="kind",
        regulators=values.index[:20],
        prior=truth.sample(frac=0.7, random_state=0),
        known=pd.concat([truth[::40], loop]),
    )


@pytest.fixture(scope="module")
def edges(large):
    return edge_frame(large.networks["bma-adaptive"])


@pytest.fixture(scope="module")
def session(large, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    stuck = results_of(
        {"bn-plain": {"chains": 2, "steps": 200}}, expression=steady_state(genes=25).expression
    )
    figures = {name: save_figure(one, folder / name) for name, one in of_networks(stuck.networks).items()}
    sections = {
        "large": dataset_section("large", large, {}, [], []),
        "stuck": dataset_section("stuck", stuck, figures, [], []),
    }
    (folder / "report.html").write_text(
        render("page.html", sections=sections, config="", versions={}), "utf-8"
    )
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-background-networking disable-component-update disable-sync"
    for flag in [*flags.split(), "window-size=1300,1100", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(folder)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        yield browser, folder


class Page:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def open(self, view=""):
        self.browser.get(f"{(self.folder / 'report.html').as_uri()}#{view}")

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, f"section:not([hidden]) {selector}")

    def until(self, holds):
        return WebDriverWait(self.browser, 20, 0.05).until(lambda _: holds())

    def says(self, selector, text):
        with suppress(TimeoutException):
            self.until(lambda: text in self.find(selector).text)
        assert text in self.find(selector).text

    def rows(self, table=".edge-table"):
        script = """return [...arguments[0].querySelectorAll('.tabulator-row')].map(row => Object.fromEntries(
            [...row.querySelectorAll('[tabulator-field]')]
            .map(cell => [cell.getAttribute('tabulator-field'), cell.textContent])))"""
        return pd.DataFrame(self.until(lambda: self.browser.execute_script(script, self.find(table))))

    def series(self, selector):
        script = "return echarts.getInstanceByDom(arguments[0]).getOption().series"
        return self.browser.execute_script(script, self.find(selector))

    def search(self, text):
        box = self.browser.find_element(By.CSS_SELECTOR, "#search input")
        box.clear()
        box.send_keys(text)
        return box, [hit.text for hit in self.browser.find_elements(By.CSS_SELECTOR, "#search li")]


@pytest.fixture
def page(session):
    browser, folder = session
    yield Page(browser, folder)
    assert not browser.get_log("browser") and not browser.find_elements(By.CSS_SELECTOR, "img[src=x], main b")
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = [
        event["params"]["request"]["url"]
        for event in events
        if event["method"] == "Network.requestWillBeSent"
    ]
    assert all(url.startswith(("data:", (folder / "report.html").as_uri())) for url in asked)


def test_it_opens_on_the_findings_whose_numbers_lead_to_as_many_rows(page, edges, large):
    page.open()
    text, chosen = page.find("[data-view=findings]").text, edges[edges.selected]
    places = [
        text.index(title)
        for title in ("drive it", "What they regulate", "How far to trust", "Methods", "Audit")
    ]
    assert places == sorted(places) and len(chosen) > 500 and f"selected {len(chosen):,} edges" in text
    assert (
        page.find("tbody a").text == large.findings.regulators.symbol[0] and page.series(".chart")[0]["data"]
    )
    link, new = page.find("a[href*='support=data']"), (chosen.support == "data").sum()
    assert link.text == str(new)
    link.click()
    page.says(".edges-status", f"{new} edges match")
    assert set(page.rows().support) == {"data"}


def test_unconverged_chains_are_named_at_the_top_of_every_view(page):
    for view in ("", "&view=network", "&gene=G05"):
        page.open(f"dataset=stuck{view}")
        page.says("p.warning", "bn-plain did not converge")
        assert page.find("p.warning").location["y"] < 200


def test_search_puts_the_exact_gene_first_and_tells_absent_genes_apart(page):
    page.open()
    assert [hit.split()[0] for hit in page.search("ade1")[1]] == ["ADE1", "ADE13", "ADE17"]
    for name, hit, view in [
        ("PUR7", "ADE1 also called PUR7", "It was measured"),
        ("LONE", "no selected edge", "selected no edge"),
        ("flat", "not measured", "they are constant"),
        ("pho4", "not measured", "no row in your expression table"),
    ]:
        box, hits = page.search(name)
        assert hit in hits[0]
        box.send_keys(Keys.ENTER)
        page.says(".gene-summary", view)
    assert "No gene is known" in page.search("nonsense")[1][0]
    page.open("gene=nonsense")
    page.says(".gene-summary", "No gene is known")


@pytest.mark.parametrize("gene", ODD[2:4])
def test_a_gene_shows_its_near_misses_and_plots_an_edge(page, edges, large, gene):
    page.open()
    page.search(gene)[0].send_keys(Keys.ENTER)
    page.says(".gene-name", gene)
    page.browser.refresh()
    shown, own = page.rows(".regulator-table"), edges[edges.target == gene][:10]
    assert (
        shown.regulator.tolist() == own.regulator.tolist() and shown.support.tolist() == own.support.tolist()
    )
    assert shown.status.str.startswith("yes").tolist() == own.selected.tolist() and not own.selected.all()
    np.testing.assert_allclose(
        shown.probability.str.removeprefix("under ").astype(float), own.probability, atol=1.1e-3
    )
    page.find(".regulator-table .tabulator-row:nth-child(2) a[href*='at=plot']").click()
    page.says(".edge-plot h4", f"{own.regulator.iloc[1]} → {gene}")
    levels = pd.DataFrame(
        large.experiment.sample_values, large.experiment.genes, large.experiment.sheet.samples
    )
    points = {
        one["name"]: one["value"]
        for arm in page.series(".edge-plot .chart:nth-child(2)")
        for one in arm["data"]
    }
    np.testing.assert_allclose(
        [points[name] for name in levels], levels.loc[[own.regulator.iloc[1], gene]].T, atol=0.03
    )


def test_the_table_filters_sorts_with_the_keyboard_and_comes_back(page, edges):
    page.open("dataset=large&view=edges")
    page.find("[name=with]").send_keys(ODD[1])
    Select(page.find("[name=role]")).select_by_value("regulator")
    page.find("[name=least]").send_keys("0.8")
    wanted = edges[edges.selected & (edges.regulator == ODD[1]) & (edges.probability >= 0.8)]
    page.says(".edges-status", f"{len(wanted)} edges match")
    best = page.rows().target.tolist()
    assert best == wanted.target[:25].tolist()
    heading = page.find(".edge-table [tabulator-field=data_log_odds] button")
    heading.send_keys(Keys.ENTER)
    page.until(lambda: page.rows().target.tolist() != best)
    assert page.rows().target[0] == wanted.target[wanted.data_log_odds.idxmax()]
    assert page.browser.switch_to.active_element == heading
    page.find(".edge-table .tabulator-row [tabulator-field=target] a").click()
    page.says(".gene-summary", "In the network")
    page.browser.back()
    page.until(
        lambda: (
            heading != page.find(".edge-table [tabulator-field=data_log_odds][aria-sort=descending] button")
        )
    )
    page.browser.back()
    page.until(lambda: page.rows().target.tolist() == best)
    page.browser.back()
    page.until(lambda: page.find("[name=least]").get_attribute("value") == "")
    assert page.find("[name=with]").get_attribute("value") == ODD[1]
    page.says(".edges-status", f"{(edges.selected & (edges.regulator == ODD[1])).sum()} edges match")


def test_it_says_why_a_likely_edge_was_not_selected(page, edges):
    page.open("dataset=large&view=edges&show=left")
    page.says(".edges-status", f"{(~edges.selected & (edges.probability >= 0.5)).sum()} edge")
    assert set(page.rows().status) == {"no: weakest edge of a cycle"} and "known" in set(page.rows().support)


def test_every_matching_row_is_saved_and_no_name_as_a_formula(page, edges):
    page.open("dataset=large&view=edges")
    page.says(".edges-status", f"{edges.selected.sum():,} edges match")
    page.find(".save").click()
    page.until((page.folder / "large-bma-adaptive-edges.csv").exists)
    saved, chosen = pd.read_csv(page.folder / "large-bma-adaptive-edges.csv"), edges[edges.selected]
    for end in ("regulator", "target"):
        assert saved[end].tolist() == chosen[end].replace(ODD[1], "'" + ODD[1]).tolist()
    np.testing.assert_allclose(saved.probability, chosen.probability, rtol=1e-3)


def test_the_network_follows_method_and_filters_and_opens_a_genes_neighbours(page, edges, large):
    chosen = edges[edges.selected]
    page.open("dataset=large&view=network")
    page.says(".network-status", f"{len(chosen):,} edges match")
    assert len(page.series(".network")[0]["links"]) == len(chosen)
    Select(page.find("[name=support]")).select_by_value("known")
    (graph,) = page.series(".network")
    assert len(graph["links"]) == (chosen.support == "known").sum()
    node = next(one for one in graph["data"] if one["name"] == ODD[0] or one["name"] == ODD[1])
    script = "return echarts.getInstanceByDom(arguments[0]).convertToPixel({seriesIndex: 0}, arguments[1])"
    frame = page.find(".network")
    x, y = page.browser.execute_script(script, frame, [node["x"], node["y"]])
    offset = round(x - frame.size["width"] / 2), round(y - frame.size["height"] / 2)
    ActionChains(page.browser).move_to_element_with_offset(frame, *offset).click().perform()
    page.says(".network-status", f"of {node['name']}")
    own = chosen[(chosen.support == "known") & chosen[["regulator", "target"]].eq(node["name"]).any(axis=1)]
    assert {one["name"] for one in page.series(".network")[0]["data"]} == {*own.regulator, *own.target}
    page.find("[aria-label='Zoom in']").click()
    assert page.series(".network")[0]["zoom"] > 1
    page.open("dataset=large&view=network")
    Select(page.find("[name=method]")).select_by_visible_text("prior-only")
    page.says(".network-status", f"{large.networks['prior-only'].summary['selected']:,} edges match")


def test_a_full_page_keeps_every_selected_edge_and_a_near_miss_for_each_gene(large, edges, monkeypatch):
    monkeypatch.setattr(page_edges, "MOST_EDGES", 3000)
    alone = {"bma-adaptive": large.networks["bma-adaptive"]}
    kept = edges.iloc[np.array(page_edges.page_edges(alone, large.thresholds)[0]["edges"]["rank"]) - 1]
    assert len(kept) == 3000 and kept.selected.sum() == edges.selected.sum()
    best_misses = edges[~edges.selected].groupby("target").head(1)
    assert set(best_misses.index) <= set(kept.index)
