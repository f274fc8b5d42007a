"""The technical terms that the page explains, each in words that a newcomer knows."""

TERMS = {
    "accuracy": "The share of points that the network puts in the right class.",
    "activation": "The curve that a unit applies to its weighted sum. "
    "Without it, layers could only draw straight lines.",
    "backpropagation": "Finding every weight’s gradient by passing the error backwards, "
    "from the output to the inputs.",
    "batch": "The few training points that one step learns from.",
    "bias": "A number that a unit adds to its weighted sum. It is like a weight whose input is always 1.",
    "dead": "A ReLU unit is dead when it puts out 0 for every training point. No gradient then reaches it.",
    "epoch": "One pass through all the training points.",
    "error": "How fast the loss grows when a unit’s weighted sum grows.",
    "gradient": "How fast the loss grows when a weight grows. Training moves the weight the other way.",
    "hidden layer": "A column of units between the inputs and the output.",
    "input": "A number that the network is told about each point, such as its position.",
    "loss": "One number for how wrong the network’s answers are. Training tries to make it small.",
    "noise floor": "The loss that the noise alone causes. On new points, no network can do better than this.",
    "parameter": "A weight or a bias: one of the numbers that training changes.",
    "R²": "The share of the target’s variation that the network explains. "
    "1 is perfect, and 0 is no better than the mean.",
    "saturated": "A unit is saturated when nearly every point falls on a flat end of its activation. "
    "It then learns slowly.",
    "slope": "How steep a curve is at one place.",
    "step": "One update of all the weights, from one batch of points.",
    "target": "The right answer for a point.",
    "test points": "Points that the network never learns from. They show whether it also works on new data.",
    "training points": "The points that the network learns from.",
    "unit": "One artificial neuron. "
    "It multiplies its inputs by weights, adds them up with a bias, and applies the activation.",
    "validation": "The loss on training points that are held out. It chooses when to stop, "
    "so that the test points stay unseen.",
    "weight": "The number by which a unit multiplies one of its inputs.",
}
