"""Arrays in, arrays out: the sweep, intervals, crossings and calibration."""
