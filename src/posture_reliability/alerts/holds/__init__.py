"""`bad_posture`, `static_hold` and `long_sitting`: conditions that matter only when they last."""
