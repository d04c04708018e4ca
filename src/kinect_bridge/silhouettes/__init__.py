"""People in the depth image alone, in any light, with or without skeletons."""
