"""The report in a browser: what is drawn must be what the Python calls give."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import kgevent
from kgevent.errors import KgeventError
from kgevent.reporting.page import share

MARKUP = "Norvale sues </script><img src=x onerror=document.title=1> {{ 7 * 7 }} <!-- <b>Brightwell</b>"
ACTORS = [
    "bank",
    "court",
    "union",
    "miner",
    "insurer",
    "airline",
    "retailer",
    "minister",
    "farmer",
    "doctor",
    "pilot",
    "teacher",
]
SPILLING = """[...document.querySelectorAll("section *")]
  .filter((node) => !node.closest(".scrolls *, svg, .modebar-container"))
  .filter((node) => node.getBoundingClientRect().right > node.closest("section").getBoundingClientRect().right)
  .map((node) => node.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser):
    """Open a file offline, and fail on any script error, blocked resource or other request."""
    page, complaints = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))

    def show(path):
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert not complaints


def traces(page, selector):
    """Of a chart, once it is on the screen and drawn."""
    page.locator(selector).scroll_into_view_if_needed()
    page.wait_for_selector(f"{selector} .main-svg")
    return page.locator(selector).evaluate("(node) => node.data")


def point_at(page, point):
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_selector(".hovertext")


def click(page, point):
    point_at(page, point)
    page.mouse.down()
    page.mouse.up()


def test_types_timeline_and_study_are_those_of_the_calls(demo, show):
    page, events = show(demo[0] / "report.html"), kgevent.events(demo[0])
    counts = events[events.type != ""].drop_duplicates("event_id").type.value_counts()
    bars = {trace["name"]: sum(trace["y"]) for trace in traces(page, "#types .chart")}
    assert sum(bars.values()) == counts.sum() and bars["acquisition"] == counts["acquisition"]

    page.select_option("#companies .company", index=1)
    page.select_option("#companies .type", "acquisition")
    ticker = page.input_value("#companies .company").split(":")[0]
    deals = events[(events.ticker == ticker) & (events.type == "acquisition")]
    _, *points = traces(page, "#companies .price")
    assert sorted(date for trace in points for date in trace["x"]) == deals.date.dt.strftime("%Y-%m-%d").tolist()
    assert page.locator(".timeline li").count() == len(deals) > 0
    assert deals.headline.iloc[-1] in page.locator(".timeline li").first.inner_text()

    study = kgevent.study(demo[0], demo[0] / "sample/prices.csv")
    low, high, mean = traces(page, "#study .chart")[:3]
    (path,) = (group["path"] for group in study.groups if mean["name"].startswith(f"{study.name(group)} ("))
    assert mean["y"] + low["y"] + high["y"] == pytest.approx(path["car"] + path["low"] + path["high"])


def test_a_day_shows_its_explanation_with_an_arrow_for_each_event(demo, show):
    page, predictor = show(demo[0] / "report.html"), kgevent.load_predictor(demo[0], "cnn")
    page.select_option("select.stock", index=1)
    traces(page, "#model-0 .network .chart")
    ticker, passives = page.input_value("select.stock"), 0
    for date in page.locator("select.day option").all_inner_texts()[:12]:
        page.select_option("select.day", date)
        found = predictor.explain(ticker, date)
        assert f"{ticker} on {date}" in page.inner_text(".parts h3")
        assert found.events[0].headline in page.locator(".parts tr").first.inner_text()
        shown = [float(cell.replace("−", "-")) for cell in page.locator(".parts td.n").all_inner_texts()]
        assert sum(shown) == pytest.approx(found.score, abs=0.01)
        *arrows, _ = traces(page, "#model-0 .network .chart")
        events = [arrow["meta"] for arrow in arrows if arrow["line"]["dash"] == "solid"]
        assert len(events) == len(found.events[:5])
        assert len(arrows) - len(events) == len({str(fact) for path in found.paths[:4] for fact in path.facts})
        for edge, part in zip(events, found.events, strict=False):
            assert part.role == "other" or edge["from" if part.role == "actor" else "to"] == ticker
            passives += " by " in part.headline
    assert passives and len(traces(page, ".equity")) == 4 and "Before costs" in page.inner_text("#model-0")


def test_clicks_keys_and_going_back(demo, show):
    page = show(demo[0] / "report.html")
    line, dots, _ = traces(page, "#model-0 .price")
    date = next(date for date in dots["x"] if date != page.input_value("select.day"))
    page.locator("#model-0 .price").evaluate("(node, x) => node.emit('plotly_click', {points: [{x}]})", date)
    assert page.input_value("select.day") == date
    other = next(day for day in line["x"] if day not in dots["x"])
    page.locator("#model-0 .price").evaluate("(node, x) => node.emit('plotly_click', {points: [{x}]})", other)
    assert page.input_value("select.day") == date and f"--date {other}" in page.inner_text(".unexplained")

    largest = kgevent.load_predictor(demo[0], "cnn", warm=False).abrupt_moves().iloc[0]
    page.locator(".largest button").first.press("Enter")
    assert f"{largest.ticker} on {largest.date:%Y-%m-%d}" in page.inner_text(".parts h3")
    page.select_option("select.stock", index=2)
    page.goto("about:blank")
    page.go_back()
    assert f"{page.input_value('select.stock')} on {page.input_value('select.day')}" in page.inner_text(".parts h3")


def test_the_map_hides_no_point_and_finds_by_ticker(demo, show):
    page = show(demo[0] / "report.html")
    cells = [cell for trace in traces(page, ".map") for cell in zip(trace["x"], trace["y"], strict=True)]
    assert len(set(cells)) == len(cells) == 1200
    click(page, page.locator(".map .scatterlayer .point").first)
    page.wait_for_selector(".chosen li")
    assert page.locator(".chosen li").count() == 5
    ticker, name = page.input_value("#companies .company").split(": ")
    for query in (ticker, name):
        page.fill("#vectors input", query)
        assert name.split()[0] in page.locator(".found li").first.inner_text()
    page.fill("#vectors input", "zeppelin")
    assert page.inner_text("#vectors .count").startswith("0 of the 1,200 sampled events match")


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (900, "light"), (1000, "light"), (1366, "dark")])
def test_nothing_spills(demo, show, width, scheme):
    page = show(demo[0] / "report.html")
    page.set_viewport_size({"width": width, "height": 600})
    page.emulate_media(color_scheme=scheme)
    page.evaluate("[...charts.keys()].forEach(draw)")
    page.wait_for_function(f"() => !{SPILLING}.length && document.documentElement.scrollWidth <= {width}")
    sizes = page.locator(".chart:visible").evaluate_all("(all) => all.map((node) => node.clientWidth)")
    assert len(sizes) == 8 and min(sizes) > 300
    ink = page.locator("#types .chart").evaluate("(node) => node.layout.hoverlabel.font.color")
    assert ink == {"dark": "#e4e9f2", "light": "#1c2433"}[scheme]


def test_markup_in_the_news_stays_text(write_news, tmp_path, show):
    news = [{"actor": f"<b>the</b> {actor}", "action": "sues", "object": MARKUP + "/x" * 90} for actor in ACTORS]
    kgevent.extract_news(write_news(news), tmp_path / "run")
    kgevent.embed(tmp_path / "run", "discrete")
    page = show(kgevent.report(tmp_path / "run"))
    assert MARKUP in page.inner_text("#extraction")
    traces(page, ".map")
    click(page, page.locator(".map .scatterlayer .point").first)
    page.wait_for_selector(".chosen li")
    assert MARKUP in page.inner_text(".chosen p")
    point_at(page, page.locator(".map .scatterlayer .point").last)
    assert "<b>the</b>" in page.text_content(".hovertext") and "<img" in page.text_content(".hovertext")
    assert page.locator("img, section b").count() == 0 and page.title() == "kgevent report: run"
    page.set_viewport_size({"width": 390, "height": 600})
    page.wait_for_function(f"() => !{SPILLING}.length")


def test_prices_without_a_model_and_a_fact_with_its_headline(demo, cli, tmp_path, show):
    news = [
        {"published": "2022-03-01", "title": "Brightwell is sued by Norvale"},
        {"published": "2022-03-08", "title": "Die Regierung will die Steuern für kleine Unternehmen nicht erhöhen"},
    ]
    run = tmp_path / "run"
    kgevent.extract_news(news, run)
    kgevent.link(run, demo[0] / "sample/companies.csv")
    assert "report --prices" in show(kgevent.report(run, tickers="NOVL")).inner_text("#companies")
    cli("report", "--run", run, "--prices", demo[0] / "sample/prices.csv", "--ticker", "NOVL")
    page = show(run / "report.html")
    assert traces(page, "#companies .price")[0]["name"] == "adjusted close" and page.locator("#study").count() == 1
    edge = traces(page, "#companies .network .chart")[0]["meta"]
    assert edge["from"] == "NOVL" and edge["to"].startswith("Brightwell")
    assert news[0]["title"] in page.locator("#companies .network li").first.inner_text()
    assert "Not English" in page.inner_text("#extraction") and "With no event" not in page.inner_text("#extraction")
    with pytest.raises(KgeventError, match="ZZZ"):
        kgevent.report(run, tickers=["ZZZ"])


def test_a_run_with_no_event_has_no_empty_heading(tmp_path, show):
    kgevent.extract_news([{"title": "Good morning"}], tmp_path / "run")
    assert show(kgevent.report(tmp_path / "run")).locator("h3").all_inner_texts() == ["With no event"]


def test_a_model_is_described_as_it_was_trained(demo, tmp_path):
    run, prices = tmp_path / "run", demo[0] / "sample/prices.csv"
    kgevent.extract_news(demo[0] / "sample/news.jsonl", run)
    kgevent.train(run, "dnn", prices, abnormal=True, shuffle_labels=True, retrain_every="year", seeds=1, epochs=1)
    text = kgevent.report(run, days=1).read_text(encoding="utf-8")
    assert all(words in text for words in ("labels were shuffled", "abnormal move", "retrained every year"))


def test_a_share_is_whole_only_if_it_is():
    assert [share(value) for value in (1, 600 / 602, 0.99999, 0.5, 1e-5, 0)] == [
        "100%",
        "99.7%",
        "99.9%",
        "50%",
        "0.1%",
        "0%",
    ]
