"""The gallery of enrolled people: collecting their walks, fitting a model to them, and testing it."""
