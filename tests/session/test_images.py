"""MNIST and Fashion-MNIST: their data, their late arrival, and all that a run on them does."""

import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from nn_playground.data import mnist, problem
from nn_playground.files.export.code import script_for
from nn_playground.files.export.script import as_python
from nn_playground.files.export.sheets import dataset_csv
from nn_playground.files.run_file import read_run, write_run
from nn_playground.jobs import finish
from nn_playground.lessons.judge import Outcome
from nn_playground.refusal import Refusal
from nn_playground.session.commands.training import rewind
from nn_playground.settings.links import read_link
from nn_playground.settings.schema import TABS
from nn_playground.site.cache import cache_folder
from nn_playground.training.run import start
from nn_playground.training.totals import score_in_chunks
from nnlib import Examples, evaluate, train
from tests.driver import Driver, install_lessons
from tests.lessons.own import dropped, file, hand_in
from tests.lessons.test_replay import STEP
from tests.sandbox.programs import BACKWARD_AND_UPDATE, RELU

SMALL = "dataset=mnist&images=300&hidden=12"
WIDEST = "dataset=mnist&images=100&hidden=" + ",".join(["256"] * 8)


def run_of(link):
    return start(read_link(link).settings)


def network_of(driver):
    return driver.state.settings.hidden, driver.state.settings.lr


def notices(driver):
    return " ".join(notice.text for notice in driver.state.notices)


class Line:
    """The connection of a page that has no images yet."""

    def __init__(self):
        self.asked, self.arrived, self.failure = [], set(), ""

    def forget(self):
        self.arrived.clear()
        mnist._rows.cache_clear()
        problem._image_problem.cache_clear()

    def fetch(self, name):
        self.asked.append(name)
        self.arrived |= set() if self.failure else {name}
        return self.failure


@pytest.fixture
def line(monkeypatch):
    install_lessons()  # which the builder has read, with the images at hand
    line, locate, answer = Line(), mnist.locate, Driver._answer

    def answering(driver, question, name):
        is_ours = question == "fetch" and name in mnist.ARCHIVES
        return line.fetch(name) if is_ours else answer(driver, question, name)

    monkeypatch.setattr(
        mnist, "locate", lambda name: locate(name) if name in line.arrived else Path("absent")
    )
    monkeypatch.setattr(Driver, "_answer", answering)
    line.forget()
    return line


def test_the_whole_of_mnist_has_its_published_counts_and_mean():
    data = run_of("dataset=mnist&images=60000").problem
    assert data.train.y.sum(axis=0).tolist() == [5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949]
    assert data.test.y.sum(axis=0).tolist() == [980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009]
    assert data.train.y[:5].argmax(axis=1).tolist() == [5, 0, 4, 1, 9]
    assert data.train.x.ink.mean() / 255 == pytest.approx(0.1307, abs=5e-5)
    assert mnist.locate("mnist").is_relative_to(cache_folder())


@pytest.mark.parametrize("dataset", ["mnist", "fashion"])
def test_the_usual_images_are_part_of_the_whole_and_no_test_image_is_trained_on(dataset):
    few, whole = (run_of(f"dataset={dataset}&images={images}").problem for images in (10_000, 60_000))
    assert (few.train.x.shape, few.test.x.shape) == ((10_000, 784), (2000, 784))
    assert few.train.y.sum(axis=0).tolist() == [1000] * 10
    assert np.array_equal(few.test.x[:], whole.test.x[:2000]) and few.test.x[:].max() == 1
    trained_on = {row.tobytes() for row in whole.train.x.ink}
    assert all(row.tobytes() in trained_on for row in few.train.x.ink)
    assert not any(row.tobytes() in trained_on for row in few.test.x.ink)


def test_validation_rows_are_the_last_training_rows():
    plain, held = (run_of(f"{SMALL}&validation={share}").problem for share in (0, 20))
    assert np.array_equal(np.vstack([held.train.x[:], held.validation.x[:]]), plain.train.x[:])
    assert len(held.validation.x) == 60


def test_choosing_images_brings_a_network_in_one_step_of_undo_and_leaving_takes_it_away():
    driver = Driver()
    driver.enter("dataset", "mnist")
    assert network_of(driver) == ((128, 64), 0.002)
    assert "layers of 128 and 64 units, and a rate of 0.002" in notices(driver)
    driver.call("undo")
    assert (driver.state.settings.dataset, network_of(driver)) == ("moons", ((8, 8), 0.03))
    driver.call("redo")
    driver.enter("dataset", "fashion")
    assert network_of(driver) == ((128, 64), 0.002) and not notices(driver)
    driver.enter("dataset", "circles")
    assert network_of(driver) == ((8, 8), 0.03)


@pytest.mark.parametrize(
    ("link", "network"),
    [
        ("hidden=5", ((5,), 0.002)),
        ("lr=0.1", ((128, 64), 0.1)),
        ("lock=lr,width", ((8, 8), 0.03)),
        ("optimizer=sgd", ((128, 64), 0.03)),
    ],
)
def test_what_the_user_or_the_link_has_set_stays(link, network):
    driver = Driver(link)
    driver.enter("dataset", "mnist")
    assert (driver.state.settings.dataset, network_of(driver)) == ("mnist", network)
    assert ("about 0.002 suits images" in notices(driver)) == ("lr" in link)


def test_a_link_gets_what_it_leaves_out():
    for link, network in {"": ((128, 64), 0.002), "&hidden=8,8&lr=0.03": ((8, 8), 0.03)}.items():
        settings = read_link(f"dataset=mnist{link}").settings
        assert (settings.hidden, settings.lr) == network


def test_images_are_fetched_only_when_they_are_chosen(line):
    driver = Driver("lesson=xor")
    assert line.asked == []
    driver.call("set", {"lesson": "digits"})
    assert (line.asked, driver.state.settings.dataset) == (["mnist"], "mnist")
    driver = Driver(SMALL)
    driver.call("set", {"dataset": "fashion"})
    driver.enter("images", 5)
    driver.settle()
    assert line.asked == ["mnist", "fashion", "fashion-all"]
    assert len(driver.state.run.problem.train.x) == 60_000 and not notices(driver)


def test_a_failed_download_leaves_the_run_on_screen(line):
    driver = Driver()
    driver.call("step", 5)
    line.failure = "No network."
    driver.enter("dataset", "mnist")
    driver.settle()
    assert notices(driver) == "The dataset MNIST digits could not be fetched. No network."
    with pytest.raises(RuntimeError, match="Fashion-MNIST could not be fetched"):
        driver.call("set", {"dataset": "fashion"})
    driver.send("link", "dataset=mnist")
    driver.settle()
    assert (driver.state.settings.dataset, driver.state.experiment.step) == ("moons", 5)
    line.failure = ""
    driver.enter("dataset", "mnist")
    assert driver.state.settings.dataset == "mnist"


def test_progress_shows_and_a_later_choice_wins(line, monkeypatch):
    driver = Driver()
    monkeypatch.setattr(driver.session.questions, "_request", lambda *question: None)
    driver.enter("dataset", "mnist")
    driver.send("archive-arriving", "mnist", 0.4, 1_900_000)
    assert notices(driver) == "Fetching MNIST digits: 40% of 1.9 MB…"
    driver.enter("dataset", "circles")
    line.arrived.add("mnist")
    driver.send("answer", next(driver.session.questions._numbers) - 1, "")
    driver.settle()
    assert (driver.state.settings.dataset, notices(driver)) == ("circles", "")


def test_a_reload_waits_for_the_images_and_keeps_the_run_if_they_do_not_come(line):
    driver = Driver(SMALL)
    driver.call("step", 12)
    line.forget()
    line.failure = "No network."
    assert "could not be fetched" in notices(driver.reloaded())
    line.failure = ""
    again = type(driver)(driver.last("address")[0], driver)
    for each in (driver, again):
        each.call("step", 3)
    assert np.array_equal(again.state.run.network.parameters, driver.state.run.network.parameters)


def test_many_seeds_fetches_what_its_values_need(line):
    driver = Driver(f"{SMALL}&tab=seeds&sweep=dataset&sweep-values=mnist,fashion&sweep-seeds=1&sweep-steps=4")
    driver.reveal("seeds")
    driver.click("sweep-run")
    driver.settle()
    assert (driver.state.work.sweep.done, line.asked) == (2, ["mnist", "fashion"])
    driver.frame(rested=True)
    line.forget()
    assert driver.reloaded().state.work.sweep.done == 2


def test_the_figures_are_estimates_in_play_and_of_all_rows_once_paused():
    driver = Driver(f"{SMALL}&compare=1&versus=activation:tanh&lr=0.03")
    driver.reveal("loss")
    driver.call("play")
    driver.tick(20)
    assert "estimate from 200 rows" in driver.text("loss-note")
    driver.call("pause")
    state, run = driver.call("state"), driver.state.experiment.runs[0]
    whole = evaluate(run.network, Examples(run.problem.test.x[:], run.problem.test.y))
    assert (state["testLoss"], state["testAccuracy"]) == pytest.approx(whole)
    assert driver.state.figures(run).tally.sum() == 2000


@pytest.mark.full
@pytest.mark.parametrize(
    ("link", "megabytes"), [("dataset=fashion&images=60000&compare=1&versus=norm:batch", 250), (WIDEST, 400)]
)
def test_every_tab_draws_within_bounded_memory(link, megabytes):
    """As numbers, all 60,000 images would take 376 MB."""
    driver = Driver(link)
    driver.call("step", 2)
    driver.select(layer=0, unit=3)
    tracemalloc.start()
    try:
        for tab in TABS:
            driver.call("set", {"tab": tab})
            driver.reveal("network", "digit", "loss", tab)
            driver.tick(3)
            driver.call("step")
            driver.commands.clear()  # which hold every text that was stored
        assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
    finally:
        tracemalloc.stop()
    assert not notices(driver)


@pytest.mark.full
@pytest.mark.parametrize(("link", "steps", "least"), [("dataset=mnist&images=100", 150, 16), (WIDEST, 20, 3)])
def test_rewind_and_undo_stay_within_their_memory_and_keep_the_start(link, steps, least):
    driver = Driver(link)
    driver.call("step", steps)
    timeline, end = driver.state.experiment.timeline, driver.state.run.network.parameters
    assert timeline.bytes <= 96e6 and len(timeline.moments) >= least
    driver.send("run", lambda: driver.session.do(rewind, 0))
    driver.call("step", steps)
    driver.call("reset")
    driver.call("undo")
    assert driver.state.experiment.step == steps
    assert np.array_equal(driver.state.run.network.parameters, end)
    assert np.array_equal(driver.reloaded().state.run.network.parameters, end)


@pytest.mark.full
@pytest.mark.parametrize("link", ["dataset=mnist", f"{WIDEST}&compare=1"])
def test_training_goes_on_from_a_run_file_bit_for_bit(link):
    driver = Driver(link)
    driver.call("step", 3)
    text = finish(write_run(driver.state.experiment, driver.state.settings))
    saved = finish(read_run(text.encode()))
    driver.call("step", 2)
    assert not saved.altered
    for run, own in zip(finish(saved.experiment.trained(2)).runs, driver.state.experiment.runs, strict=True):
        assert np.array_equal(run.network.parameters, own.network.parameters)


def test_a_large_network_is_not_written_in_the_frame_that_pauses_it():
    driver = Driver("dataset=mnist&images=100")
    driver.call("play")
    driver.tick(3)
    driver.written.clear()
    driver.call("pause")
    assert not driver.written
    driver.settle()
    assert driver.reloaded().state.experiment.step == driver.state.experiment.step > 0


@pytest.mark.full
def test_a_students_code_gets_the_same_pixels():
    own, built_in = Driver("dataset=mnist&images=300"), Driver("dataset=mnist&images=300")
    own.call("code", BACKWARD_AND_UPDATE + RELU)
    for driver in (own, built_in):
        driver.call("step", 30)
    for key in ("step", "trainLoss", "testLoss", "testAccuracy"):
        assert own.call("state")[key] == pytest.approx(built_in.call("state")[key], abs=1e-9)
    own.call("set", {"images": 60_000, "batch": "full"})
    own.call("step")
    assert "at most 10,000 images" in own.state.experiment.failure


@pytest.mark.full
def test_grading_waits_for_the_images_counts_all_of_them_and_replays_a_run(line):
    scenes = [
        ("Read", "settings: dataset=mnist\ngoal: test-accuracy >= 50%\nbest: highest test-accuracy"),
        ("Play", "settings: dataset=mnist&stop=200\ngoal: finished"),
    ]
    text = "---\nformat: 3\ntitle: Images\n---\n" + "".join(STEP.format(*each) for each in scenes)
    driver = dropped(text)
    driver.call("step", 40)
    accuracy = driver.call("state")["testAccuracy"]
    driver.settle()
    driver.call("set", {"lesson-step": 2})
    driver.call("step", 200)
    driver.settle()
    paper, teacher = file("paper.json", hand_in(driver)), Driver()
    teacher.send("grades:lesson", file("images.md", text), [])
    teacher.settle()
    line.forget()
    teacher.reveal("grades")
    teacher.send("grades:files", [paper])
    teacher.settle()
    [grade] = teacher.state.grades.graded
    assert line.arrived == {"mnist"}
    assert [verdict.outcome for verdict in grade.verdicts.values()] == [Outcome.MET] * 2
    assert grade.best == accuracy and "again" in grade.verdicts[1].reason


@pytest.mark.full
@pytest.mark.parametrize("library", ["nnlib", "pytorch"])
def test_an_exported_script_has_the_same_images_and_learns(library, capsys):
    run, names = run_of("dataset=fashion&images=300&hidden=12&lr=0.003"), {}
    import torch  # only the full tier installs it

    before = torch.get_default_dtype()
    try:
        exec(finish(as_python(script_for(run, library, False))), names)
    finally:
        torch.set_default_dtype(before)
    for name, (x, y) in (("train", run.problem.train), ("test", run.problem.test)):
        assert np.array_equal(names[f"x_{name}"], x[:])
        assert np.array_equal(names[f"y_{name}"], y if library == "nnlib" else y.argmax(axis=1))
    accuracy = float(capsys.readouterr().out.splitlines()[-1].split("accuracy")[1].strip("= )%"))
    assert accuracy > (0.65 if library == "nnlib" else 65)


@pytest.mark.full
def test_the_csv_file_and_the_api_give_the_pixels_or_say_why_not():
    driver = Driver(SMALL)
    run = driver.state.run
    _, first, *rest = finish(dataset_csv(run)).splitlines()
    label = run.problem.train.y[0].argmax()
    assert first == ",".join(map(str, ["train", *run.problem.train.x.ink[0], label])) and len(rest) == 2299
    assert json.dumps(driver.call("data")["test"]["x"][7]) == json.dumps(run.problem.test.x[7].tolist())
    with pytest.raises(Refusal, match="at most 10,000"):
        finish(dataset_csv(run_of("dataset=mnist&images=60000")))


@pytest.mark.full
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_network_that_mnist_brings_learns_it(seed):
    run = run_of(f"dataset=mnist&seed={seed}")
    state = run.state
    for step, least in ((300, 0.92), (1000, 0.945)):
        state = train(state, run.problem.train, run.recipe, step - state.step)
        assert finish(score_in_chunks(state.network, run.problem.test)).accuracy >= least


@pytest.mark.parametrize(("hidden", "rows"), [("64," * 7 + "64", 2000), ("256", 2000), ("256,256,256", 200)])
def test_a_very_wide_network_is_measured_on_fewer_points(hidden, rows):
    assert run_of(f"hidden={hidden}").problem.sample_size == rows


def test_a_large_network_has_long_frames_except_just_after_a_press(monkeypatch):
    driver, clock = Driver("dataset=mnist&images=100&speed=max"), [1e9]
    driver.call("play")
    monkeypatch.setattr("nn_playground.session.scheduler.perf_counter", lambda: clock[0])
    monkeypatch.setattr("nn_playground.training.run.perf_counter", lambda: np.inf)  # one step in a frame
    monkeypatch.setattr("nn_playground.training.experiment.perf_counter", lambda: np.inf)
    budgets = []
    for events in ([], [("gesture",)], [], []):
        clock[0] += 0.6
        driver.frame(*events, tick=True)
        budgets.append(driver.session.jobs.deadline - clock[0])
    assert [budget > 0.04 for budget in budgets] == [True, False, False, True]
