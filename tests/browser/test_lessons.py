"""Lessons in the built page."""

import pytest

from benchmarks import harness
from nn_playground.lessons.own import pack
from nn_playground.site.builder import build
from nn_playground.site.course import BUILT_IN
from tests.course import course, frame
from tests.lessons.homework import copy_text, lesson_of
from tests.student import built_in, plain
from tests.waiting import PAINTED

# What is wrong with the layout now: cards that overlap or stick out, and needed parts out of sight.
FAULTS = """(words) => {
    const faults = [], root = document.documentElement, box = (each) => each.getBoundingClientRect();
    const shown = (css) => [...document.querySelectorAll(css)].filter((each) => each.checkVisibility());
    // Wholly inside the window, and inside whatever scrolls around it.
    const inSight = (part) => {
        const a = box(part), around = part.parentElement.closest("[role=tabpanel], #lesson-body, .sidebar");
        const b = around ? box(around) : { top: 0, bottom: innerHeight, right: innerWidth };
        return a.width > 0 && a.top > b.top - 2 && a.bottom < b.bottom + 2 && a.right < b.right + 2;
    };
    const need = (name, parts) => parts.length && parts.every(inSight) || faults.push(`${name} is hidden`);
    if (root.scrollWidth > innerWidth || root.scrollHeight > innerHeight) faults.push("the page scrolls");
    const plots = ".figure:not([data-slot=misread])";  // That one is a low row of digits.
    const cards = shown("main .card");
    for (const card of cards) {
        const a = box(card);
        if (!inSight(card)) faults.push(`${card.className} sticks out`);
        for (const other of cards.filter((other) => other !== card)) {
            const b = box(other);
            if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) {
                faults.push(`${card.className} covers ${other.className}`);
            }
        }
    }
    for (const name of root.dataset.watch.split(" ").filter(Boolean)) {
        const parts = shown(`[data-slot="${name}-row"], :is(.card, p, div).${name}`);
        need(name, parts);
        for (const figure of parts.flatMap((part) => [...part.querySelectorAll(plots)])) {
            const { width, height } = box(figure), slot = figure.dataset.slot;
            if (width && Math.min(width, height) < 70) faults.push(`${slot} is ${width} by ${height}`);
            if (width) need(slot, [figure]);
        }
    }
    if (words) need("the task", shown("#lesson-try"));
    if (/moved/.test(words)) need("moved", shown(".unit-peers"));
    if (/Kill|Switch off|Try leaky/.test(words)) need("the button", shown("[data-slot=unit-buttons]"));
    if (/Press Run/.test(words)) need("Run", shown("[data-slot=sweep-run], [data-slot=loops-run]"));
    if (/Match parameters/.test(words)) need("the button", shown("[data-slot=second-match]"));
    if (/Drag the dark/.test(words)) need("the weight", shown(".weight[data-chosen]"));
    if (root.dataset.phase) need("the chosen weight", shown(".weight[data-chosen]"));
    for (const part of shown("#lesson-body, .lesson-steps, .working-line")) {
        if (part.scrollWidth > part.clientWidth + 1) faults.push(`too wide: ${part.textContent}`);
    }
    for (const part of shown(".working-line")) {
        if (part.scrollHeight > part.clientHeight + 1) faults.push(`too long: ${part.textContent}`);
    }
    return faults;
}"""
# What is there, but too small to use, or cut off at the side.
CRUSHED = """() => {
    const faults = [], box = (each) => each.getBoundingClientRect();
    const shown = (css) => [...document.querySelectorAll(css)].filter((each) => each.checkVisibility());
    const name = (each) => each.dataset.slot ?? each.ariaLabel ?? each.textContent.slice(0, 30);
    const sizes = {
        ".slider": [64, 20], ".select": [90, 24], ".sidebar .field": [56, 24],
        ".answer :is(input, textarea)": [80, 24],
        ".options button": [40, 24], ".code-box": [280, 70], "#lesson-body": [190, 110],
        ".prediction .square > .figure:not([data-slot=digit])": [110, 110],
        ".loss .figure": [110, 70], ".network .figure": [150, 110], "[role=tabpanel]": [190, 110],
    };
    for (const [css, [width, height]] of Object.entries(sizes)) {
        for (const part of shown(`main :is(${css})`)) {
            const found = [box(part).width, box(part).height].map(Math.round);
            if (found[0] < width || found[1] < height) faults.push(`${name(part)} is ${found.join(" by ")}`);
        }
    }
    for (const value of shown(".sidebar b.value")) {
        const [label, words] = [value.parentElement.querySelector(".label"), value].map((each) => {
            const range = document.createRange();
            range.selectNodeContents(each);
            return box(range);
        });
        if (label.right > words.left) faults.push(`${name(value)} covers its label`);
    }
    for (const row of shown(".sidebar .row")) {
        if (box(row).bottom > box(row.closest(".sidebar")).bottom + 2) faults.push(`${name(row)} is below`);
    }
    for (const table of shown("main table:not(.matrix table, .matrix)")) {
        const around = table.closest(".prose, [role=tabpanel], .results");
        const isCut = box(table).right > box(around).right + 1 || table.scrollWidth > table.clientWidth + 1;
        if (isCut) faults.push(`the table ${name(table)} is cut off`);
    }
    const lines = new Set(shown(".dots button").map((dot) => Math.round(box(dot).top)));
    if (lines.size > 1) faults.push("the dots wrap");
    const [dot] = shown(".dots [aria-current]");
    if (dot && box(dot).right > box(dot.parentElement).right + 1) faults.push("the step's dot is hidden");
    return faults;
}"""
DIVERGES = "Inputs of very different sizes"


def faults(tab, step):
    tab.page.evaluate(PAINTED)  # Python then hears of the new sizes.
    tab.state()
    return tab.page.evaluate(FAULTS, plain(step.task))


def heading_is(tab, step):
    tab.slot("lesson-heading").get_by_text(step.title, exact=True).wait_for()


def focused(tab):
    return tab.page.evaluate("document.activeElement.id || document.activeElement.textContent")


@pytest.mark.full
def test_every_lesson_from_the_list_to_the_end_and_back(visit):
    tab = visit("dataset=circles", size=(1366, 650))
    tab.call("step", 30)
    before = tab.state()
    tab.button("Lessons").click()
    tab.page.get_by_role("button", name="One neuron").click()
    for lesson in (each for each in built_in().values() if not each.is_exercise):  # Next lesson skips those
        for step in lesson.steps:
            heading_is(tab, step)
            if step.options:
                tab.slot("lesson-options").get_by_role("button").nth(step.right).click()
            if step.task:
                tab.button("Show why").click()
            tab.slot("lesson-why").wait_for()
            assert ("You predicted it." in tab.slot("lesson-why").inner_text()) == bool(step.options)
            tab.call("step", 2)
            assert tab.state()["notices"] == [] or step.title == DIVERGES
            assert faults(tab, step) == [], step.title
            tab.page.locator(".lesson-steps > button").click()
    tab.slot("lesson").wait_for(state="hidden")
    assert tab.state() == before


@pytest.mark.full
@pytest.mark.parametrize(
    ("size", "layout"), [((390, 664), "auto"), ((720, 450), "compact"), ((1280, 720), "projector")]
)
def test_what_every_step_needs_is_in_sight_and_large_enough(visit, size, layout):
    tab, found = visit(f"layout={layout}", size=size, has_touch=layout == "auto"), {}
    for lesson in built_in().values():
        for number, step in enumerate(lesson.steps, 1):
            tab.call("set", {"lesson": lesson.id, "lesson-step": number})
            tab.page.evaluate("document.querySelector('#lesson-explain').click()")
            tab.page.evaluate("document.querySelectorAll('#lesson details').forEach(d => d.open = true)")
            found[lesson.id, number] = faults(tab, step) + tab.page.evaluate(CRUSHED)
    tab.page.evaluate("link => location.hash = link", f"layout={layout}&lesson-text={pack(copy_text())}")
    student_id = tab.page.get_by_role("textbox", name="Your student ID")
    student_id.fill("s123")
    student_id.press("Enter")
    for number, step in enumerate(lesson_of(copy_text()).steps, 1):
        tab.page.locator(".dots button").nth(number - 1).click()
        heading_is(tab, step)
        # With questions, the task scrolls along with them.
        asked = step._replace(task="") if step.questions else step
        found["homework", number] = faults(tab, asked) + tab.page.evaluate(CRUSHED)
    assert {place: faults for place, faults in found.items() if faults} == {}


def test_a_clicker_turns_the_pages_and_a_small_frame_has_a_way_back(visit):
    tab = visit("lesson=xor&lesson-step=2&layout=compact", size=(720, 450))
    steps = built_in()["xor"].steps
    heading_is(tab, steps[1])
    tab.page.get_by_role("slider", name="Width").click()
    tab.page.keyboard.press("PageDown")
    tab.slot("lesson-why").wait_for()
    assert tab.state()["settings"]["hidden"] == [1]
    for key, step in [("PageDown", steps[2]), ("PageUp", steps[1])]:
        tab.page.keyboard.press(key)
        heading_is(tab, step)
    assert tab.slot("my-work-button").is_visible()
    tab.button("Leave the lesson").click()
    tab.button("Back to the lesson").click()
    heading_is(tab, steps[1])


def test_a_lesson_by_keyboard_alone(visit):
    tab = visit()
    steps, press = built_in()["gates"].steps, tab.page.keyboard.press

    def tab_to(locator):
        locator.wait_for()
        for _ in range(40):
            press("Tab")
            if locator.evaluate("element => element.matches(':focus')"):
                return
        pytest.fail(f"The Tab key never reaches {locator}.")

    for target in (tab.button("Lessons"), tab.page.get_by_role("button", name="Logic gates")):
        tab_to(target)
        press("Enter")
    tab.page.wait_for_function("document.activeElement.id === 'lesson-heading'")
    tab_to(tab.button("Exactly one"))
    press("Space")
    tab.page.locator("#announcer").get_by_text("Not what you predicted.").wait_for(state="attached")
    assert focused(tab).startswith("Exactly one")
    tab_to(tab.button("Next"))
    press("Enter")
    heading_is(tab, steps[1])
    tab_to(tab.page.get_by_role("slider", name="Bias of the output"))
    tab.page.keyboard.type("-3/2\n")
    tab.page.locator("#announcer").get_by_text("Goal reached.").wait_for(state="attached")
    tab_to(tab.button("Leave the lesson"))
    press("Enter")
    tab.page.wait_for_function("document.activeElement.textContent === 'Lessons'")
    assert tab.state()["settings"]["dataset"] == "moons"


def test_lessons_are_fetched_only_when_wanted_and_the_address_reopens_them(visit):
    tab, fetched = visit(wait=False), []
    tab.context.on(
        "request",  # The service worker fetches every file for later, whenever it finds the time.
        lambda each: "/lessons." in each.url and not each.service_worker and fetched.append(each.url),
    )
    tab.ready().call("step", 3)
    assert fetched == []
    tab.call("set", {"lesson": "features", "lesson-step": 4})
    assert len(fetched) == 1
    tab.page.wait_for_function("location.hash.includes('lesson-step=4')")
    tab.page.reload()
    assert tab.ready().state()["step"] == 600
    heading_is(tab, built_in()["features"].steps[3])


def test_a_course_page_hears_of_steps_and_goals(browser, site_url, tmp_path):
    with course(browser, tmp_path, frame(f"{site_url}#lesson=dead-relu")) as host:
        inside = host.ready().frame()
        inside.get_by_role("button", name="Kill", exact=True).click()
        inside.get_by_text("✓ Goal reached").wait_for()
        inside.get_by_role("button", name="Next", exact=True).click()
        host.page.wait_for_function("heard.some(message => message.step === 2)")
        heard = [each for each in host.page.evaluate("heard") if each["playground"] == "lesson"]
        assert [(each["event"], each["step"]) for each in heard] == [("step", 1), ("goal", 1), ("step", 2)]
        assert host.errors() == []


@pytest.mark.full
def test_an_instructors_lesson_reaches_the_page_as_text(visit, tmp_path):
    words = "<img src=x onerror=alert(1)> & más"
    text = f"---\nformat: 1\ntitle: {words}\n---\n## {words}\n{words} $x^2$\n"
    (tmp_path / "mine.md").write_text(text, encoding="utf-8")
    build(tmp_path / "site", [BUILT_IN, tmp_path])
    with harness.serve(tmp_path / "site") as url:
        tab = visit("lesson=mine", url=url)
        tab.slot("lesson").locator("math msup").wait_for()
        assert tab.slot("lesson").inner_text().count(words) == 3
        tab.button("Lessons").click()
        tab.slot("lessons-list").get_by_text(words).wait_for()
        assert tab.slot("lessons-list").get_by_role("button").count() == len(built_in()) + 1
