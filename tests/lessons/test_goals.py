import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn_playground.lessons.goals import MEASURES, Situation, is_met, parse_goal
from nn_playground.refusal import Refusal
from nn_playground.settings.links import read_link
from nn_playground.settings.schema import DECLARATIONS
from nn_playground.training.selection import Selection
from tests.bench import Bench

# An OR and a dead unit, asked to be XOR: three rows of four. Network B has no hidden layer.
LINK = "dataset=xor-gate&hidden=2&batch=full&weights=2-2-1:1,1,0,0,0,-1,1,1,-0.5&compare=1&versus=hidden:"
SITUATION = Situation(Bench(read_link(LINK).settings).metrics, Selection(layer=0), sweep_runs=7)


@pytest.mark.parametrize(
    ("goal", "met"),
    [
        ("train-accuracy = 75%", True),
        ("Train-Accuracy≥0.75  AND  step=0", True),
        ("train-accuracy > 75 %", False),
        ("dead = 1 and active = 3 and saturated = 0", True),
        ("depth = 1 and width = 2 and parameters = 9", True),
        ("b.depth = 0 and b.parameters = 3", True),
        ("depth = 1 and b.depth = 1", False),
        ("sweep-runs >= 7", True),
        ("activation = relu and init = he and lr <= 0.03 and hidden = 2 and b.hidden =", True),
        ("activation != relu", False),
        ("batch = full", True),
        ("batch < 5", False),
        ("r2 < 1", False),
        ("", False),
    ],
)
def test_goals_are_judged_on_the_network(goal, met):
    assert is_met(parse_goal(goal), SITUATION) is met


def test_a_goal_for_a_network_that_has_gone_is_not_met():
    assert not is_met(parse_goal("b.step = 0"), Situation(SITUATION.networks[:1]))


@pytest.mark.parametrize(
    "goal",
    [
        "step",
        "step == 1",
        "step > 1 or dead > 1",
        "step > nan",
        "theme = dark",
        "activation > relu",
        "init = auto",
    ],
)
def test_other_text_is_refused(goal):
    with pytest.raises(Refusal):
        parse_goal(goal)


@given(
    st.sampled_from(["", "b."]),
    st.sampled_from([*MEASURES, *DECLARATIONS]),
    st.sampled_from(["=", "!=", "<", ">="]),
    st.sampled_from(["1", "full", "1,2", "", "5%", "relu"]) | st.text(max_size=5),
)
def test_whatever_is_accepted_can_be_judged(network, name, sign, value):
    try:
        goal = parse_goal(f"{network}{name} {sign} {value}")
    except Refusal:
        return
    assert is_met(goal, SITUATION) in (True, False)
