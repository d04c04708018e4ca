"""Depth images of solid things, as a Kinect would measure them."""
