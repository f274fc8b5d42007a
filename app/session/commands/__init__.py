"""Everything that can be done, as pure functions of the state. Each file is one kind of thing."""
