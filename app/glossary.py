"""The technical terms that the page explains, each in words that a newcomer knows."""

TERMS = {
    "accuracy": "The percentage of points that the network puts in the right class.",
    "activation": "The curve that a unit applies to its weighted sum. "
    "Without it, layers could only draw straight lines.",
    "active": "A unit is active on a point when its weighted sum there is above 0.",
    "Adam": "An optimizer that gives each weight its own step length. "
    "Weights with small gradients still move.",
    "backpropagation": "Finding every weight’s gradient by passing the error backwards, "
    "from the output to the inputs.",
    "batch": "The few training points that one step learns from.",
    "batch norm": "Shifting and scaling one unit’s weighted sums for the points of a batch, "
    "so that they have a normal size.",
    "bias": "A number that a unit adds to its weighted sum. It is like a weight whose input is always 1.",
    "capacity": "How many different shapes a network is able to draw. More units give more capacity.",
    "chain rule": "When a change passes through several stages, each stage multiplies it by a number. "
    "The gradient is the product of those numbers.",
    "class": "One of the groups that a point can belong to, such as orange or blue.",
    "confusion matrix": "A table that counts, for each true class, how often each class was predicted.",
    "convex": "Shaped like one simple bowl. Between any two places on it, there is no hill.",
    "cross-entropy": "The usual loss for classes. It is near 0 when the network is sure of the right class, "
    "and large when it is sure of a wrong one.",
    "dead": "A ReLU unit is dead when it puts out 0 for every training point. No gradient then reaches it.",
    "decay": "Lowering the learning rate while training goes on.",
    "depth": "The number of hidden layers.",
    "diverge": "Training diverges when its steps are so long that the loss grows without limit.",
    "dot product": "Multiply two lists of numbers pair by pair, and add up the results.",
    "dropout": "Setting the outputs of some units to 0 during training, chosen at random each time.",
    "early stopping": "Keeping the weights from the step at which the validation loss was lowest.",
    "epoch": "One pass through all the training points.",
    "error": "How fast the loss grows when a unit’s weighted sum grows.",
    "feature": "A number that is worked out from the inputs, and that helps to find the answer.",
    "finite difference": "A check of a gradient: change the weight a little, "
    "and divide the change of the loss by the change of the weight.",
    "forward pass": "Working out the network’s answer, layer by layer, from the inputs to the output.",
    "gated unit": "A unit that multiplies its activation by a second weighted sum, called the gate.",
    "gradient": "How fast the loss grows when a weight grows. Training moves the weight the other way.",
    "gradient descent": "Training by many small steps. "
    "Each step subtracts the learning rate times the gradient from every weight.",
    "He": "Random start weights of a size that suits ReLU. They are named after Kaiming He.",
    "hidden layer": "A column of units between the inputs and the output.",
    "input": "A number that the network is told about each point, such as its position.",
    "inspector": "The card with tabs such as Unit, Output and Parameters. It looks inside the network.",
    "L1 penalty": "An addition to the loss that grows with the size of each weight. "
    "It pushes many weights almost to 0.",
    "L2 penalty": "An addition to the loss that grows with the square of each weight. "
    "It keeps the weights small.",
    "layer norm": "Shifting and scaling one layer’s weighted sums for one point, "
    "so that they have a normal size.",
    "learning rate": "The number that sets how long each step of training is.",
    "loss": "One number for how wrong the network’s answers are. Training tries to make it small.",
    "matrix": "A table of numbers. A layer’s weights form a matrix with one row for each unit.",
    "median": "The middle value of a sorted list. Half of the values lie below it.",
    "natural logarithm": "A function, written ln. It says which power of the number e (about 2.72) "
    "gives a number. So ln 1 is 0, and ln 2.72 is about 1.",
    "noise": "Random changes in the data, like the errors of a measurement. They cannot be predicted.",
    "noise floor": "The loss that the noise alone causes. On new points, no network can do better than this.",
    "optimizer": "The rule that turns gradients into changes of the weights.",
    "overfitting": "Learning the noise in the training points, so that the answers for new points get worse.",
    "parameter": "A weight or a bias: one of the numbers that training changes.",
    "pixel": "One of the small squares that make up a picture.",
    "PyTorch": "A widely used tool with which programmers build and train networks.",
    "R²": "A score for predicted numbers. "
    "1 is perfect, and 0 is no better than always answering the mean of the targets.",
    "regression": "Predicting a number, such as a price, and not a class.",
    "regularization": "Any change to training that is meant to reduce overfitting.",
    "ReLU": "The activation max(0, z). It turns a negative sum into 0, and keeps a positive sum as it is.",
    "saturated": "A unit is saturated when nearly every point falls on a flat end of its activation. "
    "It then learns slowly.",
    "seed": "The number that decides all random choices. The same seed gives the same run again.",
    "SGD": "Stochastic (random) gradient descent. Each step learns from a few points, chosen at random.",
    "sigmoid": "An S-shaped activation. It turns any sum into a number between 0 and 1, and 0 into 0.5.",
    "skip connection": "A path that adds a layer’s input to its output. It is also called residual.",
    "slope": "How steep a curve is at one place: how far it rises for each 1 that you go to the right.",
    "softmax": "A rule that turns one sum for each class into probabilities that add up to 1.",
    "squared bias": "How far the mean of many networks’ curves lies from the true curve. "
    "It has nothing to do with a unit’s bias.",
    "squared error": "The usual loss for numbers: (answer − target)², averaged over the points.",
    "standardise": "Shift and scale some numbers, so that their mean is 0 "
    "and their typical distance from it is 1.",
    "start weights": "The weights before the first step of training. They are usually random.",
    "step": "One update of all the weights, from one batch of points.",
    "tanh": "An S-shaped activation. It turns any sum into a number between −1 and 1.",
    "target": "The right answer for a point.",
    "test points": "Points that the network never learns from. They show whether it also works on new data.",
    "training points": "The points that the network learns from.",
    "underfitting": "Missing the pattern even in the training points, as a network that is too simple does.",
    "unit": "One artificial neuron. "
    "It multiplies its inputs by weights, adds them up with a bias, and applies the activation.",
    "validation": "A check on points that are kept out of training. It helps to choose when to stop, "
    "so that the test points stay unseen.",
    "variance": "How much the curves of several networks differ, when each learns from different points.",
    "weight": "The number by which a unit multiplies one of its inputs.",
    "weighted sum": "Each input times its weight, all added up, plus the bias. It is written z.",
    "width": "The number of units in a hidden layer.",
    "Xavier": "Random start weights of a size that suits tanh. They are named after Xavier Glorot.",
    "XOR": "“Exclusive or”: one or the other, but not both. In a plot, opposite corners share a class.",
}
