"""A lesson for a SCORM package: 2 points for a question, 1 for a goal and 1 for an exercise."""

WEEK_1 = """---
format: 5
title: Week 1 <&> "ü"
---

## Count

```scene
settings: dataset=xor&hidden=4&seed=student
```

Look at the network.

### Question (2 points)

How many parameters has it?

```answer
number: 17
```

### Why

The secret is in the biases.

## Train

```scene
goal: step >= 1
```

### Try

Press Step.

## Write

```exercise
write: activation
```

```starter
def activation(z):
    return z
```

Write ReLU.
"""
RELU = "def activation(z):\nreturn np.maximum(z, 0)"
