"""From risks to money: the payoff, the policy, its forecast, and the scenarios round it."""
