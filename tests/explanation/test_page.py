import chromium
import pytest

from vsop import Calculator, Universe, explain, explain_recommend

pytestmark = chromium.needed


@pytest.fixture(scope="module")
def browser():
    with chromium.launched() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A page that must raise no error, and load nothing but itself."""
    page = browser.new_page()
    faults, requests = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    assert not faults and len(requests) <= 1


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return page.inner_text("#kind"), page.inner_text("#text")


def test_the_arrow_keys_step_through_an_operation(page, tmp_path):
    a, b, c = Universe().symbols("a b c")
    explanation = explain(a * b + c, "+", a + b)
    explanation.save(tmp_path / "sum.html")
    page.goto((tmp_path / "sum.html").as_uri())
    made = page.locator("figure:last-child .node[data-mark=shown] text")
    assert press(page, "ArrowLeft") == ("start", "A1 + B1") and made.count() == 0
    for step in explanation.steps:
        assert press(page, "ArrowRight") == (step.kind, step.text)
    assert press(page, "ArrowRight") == ("new node", "R3 = a b + a + b + c")
    assert {"result", "R1", "R2", "R3"} <= set(made.all_text_contents())
    press(page, "ArrowLeft")
    assert {"result", "R3"}.isdisjoint(made.all_text_contents())
    assert press(page, "Home", "ArrowDown") == ("split", "A1 + B1") and made.count() == 0
    assert page.locator(".node.focus text").all_text_contents() == ["a", "A1", "a", "B1"]
    page.click("#next")
    assert page.inner_text("#count") == f"2 of {len(explanation.steps)}"


def test_the_search_shows_its_pairs_and_cuts(page, tmp_path):
    Calculator().run(
        "C_alpha = a b c + 2 b c + c + 2 d e + 3 e; C_beta = a c + a b d\n"
        f'explain recommend a c min 2 into "{tmp_path}/search.html"'
    )
    page.goto((tmp_path / "search.html").as_uri())
    assert press(page, *["ArrowRight"] * 3) == ("cut", "without c (0, 2)")
    assert page.locator("[data-mark=cut] text").all_text_contents() == ["(0, 2)"]
    pairs = page.locator(".edge[data-mark=shown] text").all_text_contents()
    assert sorted(pairs) == ["(0, 0)", "(0, 1)"]
    assert press(page, "End") == ("answer", "b c: -2 +4 = 2")
    assert {"-2", "+4"} < set(page.locator(".node.focus text").all_text_contents())


def test_hostile_names_stay_text(page):
    universe = Universe()
    names = ["</script><img src=x>", "<!--<script>", "$title &amp;", 'a"b\\N']
    symbols = universe.symbols(names)
    family = universe.sum(symbols)
    for explanation in (
        explain(family, "*", symbols[1], title=names[0]),
        explain_recommend(symbols[0], family),
    ):
        page.set_content(explanation._repr_html_())
        inner = page.frame_locator("iframe")
        inner.locator("#next").click()
        assert inner.locator("#text").text_content() == explanation.steps[0].text
        assert names[0] in inner.locator("h1").text_content()
        assert set(names) <= set(inner.locator("svg text").all_text_contents())
        assert inner.locator("img").count() == 0


def test_short_hostile_names_stay_text_inside_nodes(page):
    universe = Universe()
    names = ["<b>", "\\N", '"', "&lt;", "'"]
    page.set_content(explain(universe.term(names), "+", 1).html())
    assert set(names) <= set(page.locator(".node text").all_text_contents())
