"""Today's customers: their risks, who is barred, what has drifted, and the list."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from analysis.campaign import drift
from analysis.campaign.call_list import ListFacts, draw_up, in_order
from analysis.campaign.loop import on_an_open_list
from analysis.campaign.opt_outs import among
from analysis.campaign.profile import traits
from analysis.customers.customers import CARRIED, Customers, Scored
from analysis.decision.action import Action
from analysis.decision.comparison import Comparison
from analysis.decision.policy import Plan, Policy
from analysis.decision.population import Population
from analysis.decision.sample import GainsTable, ScoredSample
from analysis.inputs import Inputs
from analysis.models.cross_prediction import OutOfFold
from analysis.models.final import FinalModel
from analysis.models.reasons import reasons, rhythm
from analysis.results import Results

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Today:
    inputs: Inputs
    rows: Customers
    """As read. `scored` has one row for each person."""
    model: FinalModel
    scored: Scored
    risk_as_before: np.ndarray
    """For a sample: by the models that scored the history."""
    action: Action
    barred: dict[str, np.ndarray]
    """By the field of `ListFacts` that counts them. Nobody is in two."""

    @classmethod
    def of(
        cls,
        history: Customers,
        current: Customers,
        blind: OutOfFold,
        compared: Comparison,
        action: Action,
        inputs: Inputs,
    ) -> Self:
        """Fit the chosen model again, and score them."""
        log.info("Ranking today's customers")
        settings, name, calibration = (
            inputs.settings,
            compared.choice.chosen,
            compared.chosen.calibration,
        )
        model = FinalModel.fit(name, blind, calibration, current, settings.seed)
        scored, as_before = model.today, model.risk_by_folds
        opted_out = inputs.opt_outs.barred if inputs.opt_outs else np.zeros(len(current), bool)
        refused = among(inputs.refusals, current) & ~opted_out
        opted_out, refused = current.per_unit(opted_out), current.per_unit(refused)
        waiting = on_an_open_list(inputs.earlier, scored.customers)
        barred = {
            "barred": opted_out,
            "refused": refused,
            "waiting": waiting & ~opted_out & ~refused,
        }
        return cls(inputs, current, model, scored, as_before, action, barred)

    @property
    def is_barred(self) -> np.ndarray:
        return np.logical_or.reduce(list(self.barred.values()))

    def sample(self, scored: Scored | None = None) -> ScoredSample:
        """With each one's payoff: of today's customers, or of some others."""
        return self.action.sample(scored or self.scored)

    def shifts(
        self, history: Customers, compared: Comparison, population: Population, policy: Policy
    ) -> tuple[drift.Shift, ...]:
        """Against the history or, if it has several periods, against the latest."""
        inputs, chosen, data = self.inputs, compared.chosen, self.inputs.settings.data

        def decide(some: Scored) -> tuple[np.ndarray, float]:
            theirs = self.sample(some).scaled_to(inputs.base)
            plan = policy.plan(replace(population, current=GainsTable(theirs), barred=None))
            listed = round(plan.listed * len(some.risk) / inputs.base)
            nobody = np.zeros(len(some.risk), bool)
            rows = in_order(some, theirs.payoff, nobody, listed, inputs.settings.period)
            return some.customers.key[rows], plan.totals.profit

        def some(customers: Customers) -> np.ndarray:
            """A random sample, since rows are in hash order."""
            return np.flatnonzero(customers.is_latest)[: drift.MOST_ROWS]

        rows = some(compared.customers)
        before = Scored(compared.customers.take(rows), chosen.score[rows], chosen.risk[rows])
        then, now = history.take(some(history)), self.rows.take(some(self.rows))
        return drift.Drift(then, now, self.model.score, decide).check(
            data.current, before, self.risk_as_before, data.accept_drift
        )

    def with_the_list(
        self, results: Results, plan: Plan, history: Customers, blind: OutOfFold
    ) -> tuple[Results, np.ndarray]:
        """And which of today's customers it acts on."""
        today, settings, opt_outs = self.scored, self.inputs.settings, self.inputs.opt_outs
        action, payoff = settings.rules.action, self.sample().payoff
        rows, table = draw_up(plan, today, payoff, self.is_barred, action, settings.period)
        listed = Scored(today.customers.take(rows), today.score[rows], today.risk[rows])
        leading = [rhythm(listed.customers)] if listed.customers.is_from_orders else []
        table = table.assign(**reasons(listed, self.model, blind, leading))
        is_listed, is_acted_on = np.zeros((2, len(today.risk)), dtype=bool)
        is_listed[rows[: round(plan.listed)]] = is_acted_on[rows[table["action"] == action]] = True
        facts = ListFacts(
            contacts=round(plan.totals.contacts),
            controls=round(plan.controls),
            reserves=len(rows) - round(plan.listed),
            barred_unknown=opt_outs.unknown if opt_outs else 0,
            **{name: int(each.sum()) for name, each in self.barred.items()},
        )
        found = replace(
            results,
            traits=traits(today.customers, is_listed),
            list_facts=facts,
            call_list=table,
            carried=listed.customers.under(CARRIED),
        )
        return found, is_acted_on
