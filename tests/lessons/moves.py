"""How a student does each step that has a goal. A move is a function that is given the `Student`."""


def play(student):
    student.play()


def run(student):
    """Many seeds."""
    student.sweep()


def step(student):
    student.click("step")


def choose(control, value):
    return lambda student: student.set(control, value)


def press(button):
    return lambda student: student.click(button)


def send(*event):
    return lambda student: student.send(*event)


def write(value, place=None):
    """A weight or a bias: the dark one, or that at (layer, unit, source)."""
    return lambda student: student.type(value, place)
