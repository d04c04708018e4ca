"""From gait cycles to a name: features, the fitted model, and the check for strangers."""
