"""How fast people walk and how quickly they rise from a chair. Start at `stage.MobilityMeter`."""
