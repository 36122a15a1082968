//! One budget for the run. Shares are allotted in lead order before a round, so work side by side cannot overspend.

use domain::{
    rules::standard::BudgetLimits,
    run::{Stop, StopReason, Usage},
};

/// What one specialist may spend, and has spent.
#[derive(Clone, Debug, Default)]
pub struct Allowance {
    tool_calls: u64,
    /// Whether the run's budget, rather than the skill's own, set the limit.
    is_cut_short: bool,
    was_refused: bool,
    spent: Usage,
}

impl Allowance {
    /// Reserves one tool call before it is made.
    pub fn reserve_tool_call(&mut self) -> bool {
        let is_within = self.spent.tool_calls < self.tool_calls;
        self.spent.tool_calls += u64::from(is_within);
        self.was_refused |= !is_within;
        is_within
    }
}

#[derive(Debug)]
pub struct Budget {
    limits: BudgetLimits,
    /// Spent, or allotted and not yet settled.
    held_tool_calls: u64,
    usage: Usage,
    stop: Option<Stop>,
}

impl Budget {
    pub fn new(limits: &BudgetLimits) -> Self {
        Self { limits: limits.clone(), held_tool_calls: 0, usage: Usage::default(), stop: None }
    }

    /// As much of `wanted` as is left. `None` if nothing is, for now.
    pub fn allot(&mut self, wanted: u64) -> Option<Allowance> {
        let left = self.limits.tool_calls.saturating_sub(self.held_tool_calls);
        if left == 0 || (left < wanted && self.held_tool_calls > self.usage.tool_calls) {
            if self.held_tool_calls == self.usage.tool_calls {
                self.run_out();
            }
            return None;
        }
        let tool_calls = wanted.min(left);
        self.held_tool_calls += tool_calls;
        Some(Allowance { tool_calls, is_cut_short: left < wanted, ..Allowance::default() })
    }

    /// Books what was spent and frees the rest.
    pub fn settle(&mut self, allowance: Allowance) {
        self.held_tool_calls -= allowance.tool_calls - allowance.spent.tool_calls;
        self.usage.tool_calls += allowance.spent.tool_calls;
        if allowance.is_cut_short && allowance.was_refused {
            self.run_out();
        }
    }

    fn run_out(&mut self) {
        let detail = format!("the budget of {} tool calls ran out", self.limits.tool_calls);
        self.stop = Some(Stop { reason: StopReason::ToolBudget, detail });
    }

    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    /// Set once work was left undone for want of budget.
    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }
}
