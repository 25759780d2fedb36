"""Driving a page in Debian's Chromium, with the network off."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from support import need_program

DESKTOP = {"viewport": {"width": 1200, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
ON_EACH_SCREEN = pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
NASTY = "</script><img src=x onerror=alert(1)>\"'&amp;{{7*7}}${x} é 스"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@contextmanager
def opened(path, screen=DESKTOP, **options):
    """The test fails if the page logs anything, raises, opens an alert, or asks for a URL."""
    troubles, url = [], Path(path).absolute().as_uri()

    def requested(request):
        if request.url != url and not request.url.startswith("data:"):
            troubles.append(request.url)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need_program("chromium"), args=QUIET)
        page = browser.new_context(offline=True, **screen, **options).new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error.stack))
        page.on("dialog", lambda dialog: troubles.append(dialog.message))
        page.on("request", requested)
        try:
            page.goto(url)
            page.wait_for_selector("#contents a, .trend svg", state="attached")
            yield page
            settle(page)
        finally:
            assert not troubles, troubles


def settle(page):
    """Wait until the figures and tables have been fitted to their frames."""
    for _ in range(3):
        page.evaluate("new Promise(requestAnimationFrame)")


def assert_is_text(part, text=NASTY):
    assert text in part.text_content() and not part.page.locator("img").count()


def go_to(page, query):
    """Change the address, as by a link. Return the dialog."""
    page.evaluate("query => { location.hash = query; }", query)
    settle(page)
    return page.locator("dialog")


def facts_of(part):
    names, values = (part.locator(tag).all_text_contents() for tag in ("dt", "dd"))
    return dict(zip(names, values, strict=True))


def filter_by(page, **ticked):
    """Tick just these choices, by their text."""
    if (clear := page.locator("#filters > button")).is_visible():
        clear.click()
    for field, choices in ticked.items():
        menu = page.locator(f"#filters [data-field={field}]")
        menu.locator("summary").click()
        first, *others = (menu.get_by_label(str(each), exact=True) for each in choices)
        first.locator("../..").get_by_role("button", name="only").click()
        for box in others:
            box.check()
        page.keyboard.press("Escape")


def rows_of(part):
    """The text of the first table within a part of the page, with its header first."""
    if (more := part.get_by_role("button", name="Show all")).count():
        more.first.click()
    cells = "table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent))"
    return part.locator("table").first.evaluate(cells)


def table(page, name):
    """One of the summary's tables, or None if it is not shown."""
    block = page.locator(f"[data-table={name}]")
    return rows_of(block) if block.is_visible() else None


def points_of(figure):
    """What a figure reads out for each of its points, as the arrow keys go over them."""
    return figure.evaluate(
        """figure => {
            const [plot, said] = [figure.querySelector(".plot svg"), []];
            const readout = figure.querySelector(".readout");
            for (let key = "Home", before; ; key = "ArrowRight", before = readout.firstChild) {
                plot.dispatchEvent(new KeyboardEvent("keydown", { key }));
                if (readout.firstChild === before) return said;
                said.push(readout.firstChild.textContent);
            }
        }"""
    )


def open_problem(page, name):
    page.locator("#problems input").fill(name)
    page.locator("#problems td").get_by_role("button", name=name, exact=True).click()
    return page.locator("dialog")


def cut_off(page):
    """The text and the parts of the page that run over an edge, or that must be scrolled to."""
    settle(page)
    return page.evaluate(
        """() => {
            const isOutside = (part, frame) => {
                const [inner, outer] = [part, frame].map(each => each.getBoundingClientRect());
                const excess = Math.max(outer.left - inner.left, inner.right - outer.right);
                return inner.width > 0 && excess > 1;
            };
            const isScrolled = frame => frame.scrollWidth > frame.clientWidth + 1;
            const all = selector => [...document.querySelectorAll(selector)];
            return [
                ...all("html, dialog, .scroll, figure").filter(isScrolled),
                ...all(".plot text").filter(text => isOutside(text, text.closest("svg"))),
                ...all("svg, table").filter(part => isOutside(part, document.documentElement)),
            ].map(part => `${part.tagName}: ${part.textContent.slice(0, 80)}`);
        }"""
    )
