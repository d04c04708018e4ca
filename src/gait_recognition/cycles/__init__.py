"""Finding gait cycles in a stream of skeletons."""
