"""From risks to money: payoff, operating points, the choice of model and scenarios."""
