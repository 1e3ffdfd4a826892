"""From risks to money: the action, the policy, its forecast, the scenarios and the backtest."""
