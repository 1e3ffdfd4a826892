"""The parts from which study.yml's settings are built: value types, kinds of study and phrases."""
