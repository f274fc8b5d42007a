"""What the editor offers to start from: each kind of question, and a whole marked homework."""

QUESTIONS = {
    "choice": """Which activation is flat for every negative sum?

- [ ] tanh
- [x] ReLU
- [ ] Sigmoid
""",
    "choices": """Which of these does training change?

- [x] The weights
- [x] The biases
- [ ] The inputs

```answer
choices: several
```
""",
    "number": """What is the slope of the sigmoid at 0?

```answer
number: 0.25
tolerance: 0.01
# The key can also be a figure of the student's network:
# number: gradient of layer 1, unit 1, weight 1, point 1
```
""",
    "matrix": """Transpose the matrix with the rows (1, 2) and (3, 4).

```answer
matrix: [[1, 3], [2, 4]]
# The key can also be a figure of the student's network:
# matrix: gradient of layer 1, point 1
```
""",
    "shape": """A batch has 64 pictures of 784 pixels, one in each row. What is its shape?

```answer
shape: (64, 784)
# The key can also be a figure of the student's network:
# shape: weights of layer 1
```
""",
    "text": """Why does the test loss rise while the training loss falls?

```answer
text: A model answer, which you see while you mark.
```
""",
}

HOMEWORK = r"""---
format: 5
title: Homework: from one gradient to a trained network
summary: A calculation by hand, a network of your own design, and a function in NumPy.
minutes: 45
settings: seed=student&dataset=circles&activation=tanh
---

<!-- This is the instructor's file. Give students the one from "Make the student's copy". -->

## One point by hand

```scene
settings: hidden=2&init=xavier
lock: play, step, edit
hide: network, loss, inspector
watch: prediction
```

Your network has two inputs, two hidden units with tanh, and one output with a [sigmoid](term:). All its
[biases](term:bias) are 0. A calculator is all that you need.

- The point $x$ is {{inputs of point 1}}.
- Its target $y$ is {{target of point 1}}.
- The hidden layer has a row of weights for each unit: {{weights of layer 1}}
- The output has the weights {{weights of layer 2}}.

### Question: Forward (2 points)

What does the first hidden unit put out for this point? Give three decimals.

```answer
number: output of layer 1, unit 1, point 1
tolerance: 0.002
```

### Question: Backward (3 points)

The network answers with a probability $p$. The loss is the [cross-entropy](term:), so the output’s error is
$p - y$. Work out the gradient of this point’s loss for the four weights of the hidden layer. Give a row for
each unit, to three significant digits.

```answer
matrix: gradient of layer 1, point 1
tolerance: 2%
```

### Why

With the hidden outputs $h = \tanh(W x)$ and the output’s weights $v$, the probability is
$p = \sigma(v \cdot h)$. The weight from input $j$ to unit $i$ has the gradient
$(p - y)\, v_i\, (1 - h_i^2)\, x_j$.

## Sizes

```scene
settings: hidden=5,3
lock: play, step, edit
hide: network, loss, inspector
watch: prediction
```

This network has 2 inputs, hidden layers of 5 and 3 units, and 1 output.

### Question: Parameters (1 point)

How many [parameters](term:) does it have?

```answer
number: parameters
```

### Question: Shape (1 point)

All 400 training points go through it at once, one in each row. What is the shape of the first hidden
layer’s outputs?

```answer
shape: outputs of layer 1
```

### Question: Depth (1 point)

Suppose that we took the tanh out of both hidden layers. What would then be true?

- [x] The border between the classes would be straight
- [ ] The network would have fewer parameters
- [x] A network with no hidden layer could give the same answers
- [ ] Every gradient would be 0

## Separate the circles

```scene
settings: hidden=1
controls: width, lr
watch: prediction
show: network, loss
goal: test-accuracy >= 95% and parameters <= 25
```

One hidden unit cannot tell the inner circle from the outer one.

### Try (3 points)

Get 95% of the test points right, with at most 25 parameters.

### Question: Explain (2 points)

In a sentence or two: why are one or two hidden units not enough here?

```answer
text: Each hidden unit divides the plane along one straight line.
  It takes at least three lines to enclose the inner circle.
```

## Standardise the inputs

```exercise
write: standardize
```

```starter
def standardize(x):
    return ...
```

```solution
def standardize(x):
    return (x - x.mean(axis=0)) / x.std(axis=0)
```

```inputs
def standardize_inputs(rng):
    return (rng.normal(2, 3, size=(5, 3)).round(1),)
```

The array `x` has a row for each point and a column for each input.

### Try (2 points)

Return `x` shifted and scaled, so that each column has the mean 0 and the standard deviation 1, as `np.std`
measures it. Press **Check**. When you have done all four steps, press **Hand in**.
"""
