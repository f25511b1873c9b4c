"""The built playground in a real browser. Starting is the slow part, so there are few tests."""

import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import chromium
import pytest

import vsop.shell.calculator  # noqa: F401 - reading a lesson needs the commands
from vsop.guide.lesson import read_lesson, shipped_lessons

pytestmark = [
    chromium.needed,
    pytest.mark.skipif(not shutil.which("npm"), reason="there is no npm"),
]
BUILD = Path(__file__).absolute().parents[2] / "playground" / "build.py"
MARKUP = "<img src=x onerror=alert(1)></script>"


class Student:
    def __init__(self, page):
        self.page = page

    def wait(self):
        self.page.wait_for_selector("#status:text-is('Ready')")

    def shown_by(self, act):
        count = self.page.locator("section").count()
        act()
        self.page.locator("section").nth(count).wait_for(state="attached")
        self.wait()
        return self.page.locator("section").last.inner_text()

    def enter(self, text):
        self.page.fill("#input", text)
        self.page.press("#input", "Enter")

    def run(self, text):
        return self.shown_by(lambda: self.enter(text))

    def expect_input(self, text):
        from playwright.sync_api import expect

        expect(self.page.locator("#input")).to_have_value(text, timeout=60_000)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """Below the root, and with no special headers, as on most hosts."""
    handler = partial(QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


def test_a_class_in_a_browser(tmp_path):
    """One test, since each worker of the suite would otherwise build and start its own."""
    subprocess.run([sys.executable, BUILD, tmp_path / "site"], check=True)
    with served(tmp_path) as address, chromium.launched() as browser:
        context = browser.new_context()
        context.set_default_timeout(60_000)
        requests, faults = [], []
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda error: faults.append(error.error))
        student = Student(context.new_page())
        student.page.goto(address)
        student.wait()
        keys(student)
        stop_that_is_not_heard(student)
        for part in (refusals, pictures, text_stays_text, links, stop_and_reload, lessons, phone):
            part(student)
        assert not faults
        assert all(url.removeprefix("blob:").startswith(address[:-5]) for url in requests)


def keys(student):
    page = student.page
    page.keyboard.type("F = (a + b\n+ c)\nF.Cou")
    page.wait_for_selector("section:has-text('new symbols: a b c')")
    student.wait()
    page.keyboard.press("Tab")
    student.expect_input("F.Count")
    assert student.shown_by(lambda: page.keyboard.press("Enter")).split()[-1] == "3"
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    student.expect_input("F = (a + b\n+ c)")
    page.fill("#input", "F.Mi")
    page.keyboard.press("Tab")
    page.wait_for_selector("#offers:has-text('.MinVal')")
    page.keyboard.press("Tab")
    student.expect_input("F.Minimal")


def refusals(student):
    assert "needs the installed program" in student.run('load baskets "b.csv"')
    assert "hint: end the recursion" in student.run("def Deep(N) do return Deep(N) end; Deep(1)")
    assert "more output than the page shows" in student.run("for I in 1..999 do 9 ** 999 end")


def stop_that_is_not_heard(student):
    page = student.page
    page.evaluate("() => { self.revoke = URL.revokeObjectURL; URL.revokeObjectURL = Object }")
    student.enter('F = 0; print "deaf"; while 1 do end')
    page.wait_for_selector(".text:has-text('deaf')")
    page.keyboard.press("Escape")
    page.wait_for_selector("text=The work is as it was without that input")
    page.evaluate("() => { URL.revokeObjectURL = self.revoke }")
    assert student.run("F.Count").split()[-1] == "3"


def pictures(student):
    page = student.page
    assert "3 nodes, 3 terms" in student.run("plot F")
    assert page.locator("figure img").evaluate("i => i.decode().then(() => i.naturalWidth)") > 50
    student.run("explain F | a b")
    page.frame_locator("iframe").locator("#next").click()
    assert page.frame_locator("iframe").locator("#kind").inner_text() == "split"
    student.run('plot F into "f.svg"')
    with page.expect_download() as download:
        page.click("text=Download f.svg")
    assert Path(download.value.path()).read_text().startswith("<svg")


def text_stays_text(student):
    assert student.run(f"print \"{MARKUP}\"; '{MARKUP}' / 0").count(MARKUP) >= 4
    student.run(f"plot '{MARKUP}'")
    assert student.page.locator("img:not(figure > img), #transcript script").count() == 0


def links(student):
    page, shared = student.page, 'print "from a link: 1 + 1 & é"'
    page.fill("#script", shared)
    page.click("#share")
    link = page.input_value("#link")
    page.fill("#script", "# Mine\n# Exercise: Six?\n6")
    page.goto(link)
    page.wait_for_selector("#linked")
    assert page.input_value("#script") == shared
    student.run("1")
    assert "from a link" not in page.inner_text("#transcript")
    assert "from a link: 1 + 1 & é" in student.shown_by(
        lambda: page.press("#script", "Control+Enter")
    )
    page.click("#own")
    page.wait_for_selector("#linked", state="hidden")
    assert "Six?" in student.shown_by(lambda: page.click("#teach"))
    assert "Right." in student.run("2 * 3")


def stop_and_reload(student):
    page = student.page
    drawn = student.run("S = sample 1 from (a b c d e f g h i j k l m n o p).Subsets; S")
    student.enter('Kept = 7; print "going" ; for I in 1..9000000 do I = I end; Kept = 0')
    page.wait_for_selector(".text:has-text('going')")
    page.click("#stop")
    student.wait()
    assert page.locator("section").last.inner_text().endswith("stopped")
    student.run("learn 1")
    student.run("tea sugar + coffee")
    page.reload()
    student.wait()
    assert "exercise 2" in page.inner_text("#place")
    assert page.input_value("#script").startswith("# Mine")
    student.shown_by(lambda: page.click("text=Leave"))
    assert student.run("Kept").split()[-1] == "7"
    assert student.run("S").splitlines()[-1] == drawn.splitlines()[-1]


def lessons(student):
    for number, path in shipped_lessons().items():
        solutions = ["\n".join(step.source) for step in read_lesson(path).steps if step.question]
        if path.endswith("-hrm.vsop"):
            assert "needs the installed program" in student.run(f"learn {number}")
            continue
        shown = student.run("\n".join([f"learn {number}", *solutions]))
        assert f"You solved {len(solutions)} of {len(solutions)}" in shown, shown
        assert student.page.text_content(f"#mark{number}").startswith(f"{len(solutions)} of")


def phone(student):
    page = student.page
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.is_visible("#input") and not page.is_visible("#script")
    page.click("#view")
    assert page.is_visible("#script") and not page.is_visible("#input")
