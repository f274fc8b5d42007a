"""Networks in training, their history and their figures. Nothing here is changed in place."""
