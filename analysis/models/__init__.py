"""The models: candidates, cross-prediction, the final fit, reasons and the cost of a lapse."""
