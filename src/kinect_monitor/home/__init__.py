"""A home's needs: publishing to Home Assistant over MQTT, and starting at boot. None of it needs ROS."""
