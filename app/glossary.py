"""The technical terms that the page explains, each in words that a newcomer knows."""

TERMS = {
    "accuracy": "The percentage of points that the network puts in the right class.",
    "activation": "The curve that a unit applies to its weighted sum. "
    "Without it, many layers could do no more than one.",
    "active": "A unit is active on a point when its weighted sum there is above 0.",
    "Adam": "An optimizer that gives each weight its own step length. "
    "Weights with small gradients still move.",
    "automatic differentiation": "A program notes each calculation, and then applies the chain rule to its "
    "notes, backwards, to find the gradients.",
    "backpropagation": "Finding every weight’s gradient by passing the error backwards, "
    "from the output to the inputs.",
    "basis function": "A formula that makes a feature from the inputs. "
    "The output is a weighted sum of such features.",
    "batch": "The training points that one step learns from. They are usually only a few.",
    "batch norm": "Shifting and scaling one unit’s weighted sums, so that over a batch their mean is 0 and "
    "their spread is 1.",
    "bias": "A number that a unit adds to its weighted sum. It is like a weight whose input is always 1.",
    "capacity": "How many different shapes a network is able to draw. Wider layers give more capacity.",
    "chain rule": "When a change passes through several stages, each stage multiplies it by a number. "
    "The gradient is the product of those numbers.",
    "class": "One of the groups that a point can belong to, such as orange or blue.",
    "confusion matrix": "A table that counts, for each true class, how often each class was predicted.",
    "convex": "Shaped like one simple bowl. Between any two places on it, there is no hill.",
    "cross-entropy": "The usual loss for classes. It is near 0 when the network is sure of the right class, "
    "and large when it is sure of a wrong one.",
    "dead": "A ReLU unit is dead when it puts out 0 for every training point. "
    "No gradient then passes through it.",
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
    "gradient": "How fast the loss grows when a weight grows. "
    "Gradient descent moves the weight the other way.",
    "gradient descent": "Training by many small steps. "
    "Each step subtracts the learning rate times the gradient from every weight.",
    "He": "Random start weights of a size that suits ReLU. They are named after Kaiming He.",
    "hidden layer": "A column of units between the inputs and the output.",
    "input": "A number that the network is told about each point, such as its position.",
    "inspector": "The card with tabs such as Unit, Output and Parameters. It looks inside the network.",
    "L1 penalty": "An addition to the loss that grows with the size of each weight. "
    "It pushes small and large weights towards 0 equally hard.",
    "L2 penalty": "An addition to the loss that grows with the square of each weight. "
    "The larger a weight is, the harder it is pushed towards 0.",
    "layer norm": "Shifting and scaling one layer’s weighted sums, so that for each point their mean is 0 "
    "and their spread is 1.",
    "learning rate": "The number that sets how long each step of training is.",
    "likelihood": "The probability that the network gives to the targets of all the points together.",
    "linear regression": "Predicting a number by one weighted sum of the inputs, with no hidden layer.",
    "logistic regression": "Predicting one of two classes by the sigmoid of one weighted sum, with no hidden "
    "layer.",
    "logit": "An output’s weighted sum, before the sigmoid or softmax turns it into a probability.",
    "loss": "One number for how wrong the network’s answers are. Training tries to make it small.",
    "matrix": "A table of numbers. A layer’s weights form a matrix with one row for each unit.",
    "median": "The middle value of a sorted list. Half of the values lie below it.",
    "natural logarithm": "A function, written ln. It says which power of the number e (about 2.72) "
    "gives a number. So ln 1 is 0, and ln 2.72 is about 1.",
    "noise": "Random changes in the data, like the errors of a measurement. They cannot be predicted.",
    "noise floor": "The loss that the noise alone causes. "
    "On average, no network can do better on new points.",
    "optimizer": "The rule that turns gradients into changes of the weights.",
    "overfitting": "Learning the noise in the training points, so that the answers for new points get worse.",
    "parameter": "One of the numbers that training changes, such as a weight or a bias.",
    "perceptron": "A unit that answers 1 if its weighted sum is above 0, and otherwise 0. "
    "A network of layers is also called a multilayer perceptron, or MLP.",
    "pixel": "One of the small squares that make up a picture.",
    "pre-activation": "Another word for a unit’s weighted sum: its value before the activation.",
    "PyTorch": "A widely used tool with which programmers build and train networks.",
    "R²": "A score for predicted numbers. "
    "1 is perfect, and 0 is no better than always answering the mean of the targets.",
    "regression": "Predicting a number, such as a price, and not a class.",
    "regularization": "Any change to training that is meant to reduce overfitting.",
    "ReLU": "The activation max(0, z). It turns a negative sum into 0, and keeps a positive sum as it is.",
    "saturated": "A unit is saturated when nearly every point falls on a flat end of its activation. "
    "Its slope is nearly 0 for those points.",
    "seed": "The number that decides all random choices. "
    "The same seed and the same settings give the same run again.",
    "SGD": "Stochastic (random) gradient descent. Each step learns from a few points, chosen at random.",
    "sigmoid": "An S-shaped activation. It turns any sum into a number between 0 and 1, and 0 into 0.5.",
    "skip connection": "A path that adds a layer’s input to its output. It is also called residual.",
    "slope": "How steep a curve is at one place: how far it rises for each 1 that you go to the right.",
    "softmax": "A rule that turns one sum for each class into probabilities that add up to 1.",
    "squared bias": "The squared distance from the mean of many networks’ curves to the true curve. "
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
    "variance": "How much the curves of several networks differ, when each has other training points and "
    "start weights.",
    "weight": "The number by which a unit multiplies one of its inputs.",
    "weighted sum": "Each input times its weight, all added up, plus the bias. It is written z.",
    "width": "The number of units in a hidden layer.",
    "Xavier": "Random start weights of a size that suits tanh. They are named after Xavier Glorot.",
    "XOR": "“Exclusive or”: one or the other, but not both. In a plot, opposite corners share a class.",
}
