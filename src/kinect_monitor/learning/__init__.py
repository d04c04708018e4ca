"""Training and evaluating users' own posture and action models."""
