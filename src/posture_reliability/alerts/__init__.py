"""Alerts: falls, lying, held postures, and a sensor that is silent or blind."""
