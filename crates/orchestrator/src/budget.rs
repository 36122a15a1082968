//! One budget for the run. Shares are allotted in lead order before a round, so work side by side cannot overspend.

use domain::{
    model::{Prompt, Role, Tokens},
    number::Unit,
    rules::{models::Price, standard::BudgetLimits},
    run::{ModelUsage, Stop, StopReason, Usage},
};
use rust_decimal::Decimal;

/// A call that its purse cannot cover is given a shorter reply, but none shorter than this.
const SHORTEST_REPLY: u32 = 2_000;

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

/// What one caller may spend on models, and has spent.
#[derive(Debug)]
pub struct Purse {
    role: Role,
    tokens: u64,
    usd: Decimal,
    spent: ModelUsage,
    /// The limit that refused a call.
    refused: Option<StopReason>,
}

impl Purse {
    /// The most that the call could use, if that is within the purse.
    pub fn reserve(&mut self, prompt: &mut Prompt, price: &Price) -> Option<Tokens> {
        // Figures and ids take more tokens than prose does.
        let input = (prompt.estimated_tokens() + prompt.schema.to_string().len() as u64 / 4) * 3 / 2;
        loop {
            let most = Tokens { input, cache_read: 0, cache_write: input, output: prompt.max_output_tokens.into() };
            let then = self.spent.plus(usage(most, price));
            let limit = match (then.tokens() <= self.tokens, then.usd <= self.usd) {
                (true, true) => return Some(most),
                (false, _) => StopReason::TokenBudget,
                (_, false) => StopReason::CostBudget,
            };
            if prompt.max_output_tokens / 2 < SHORTEST_REPLY {
                self.refused = Some(limit);
                return None;
            }
            prompt.max_output_tokens /= 2;
        }
    }

    pub fn charge(&mut self, tokens: Tokens, price: &Price) {
        self.spent = self.spent.plus(usage(tokens, price));
    }
}

fn usage(tokens: Tokens, price: &Price) -> ModelUsage {
    ModelUsage { calls: 1, input_tokens: tokens.input, output_tokens: tokens.output, usd: price.cost(tokens) }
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

    /// One of `ways` equal shares of what is left for `role`, once enough is held back to write and to check.
    pub fn share(&self, role: Role, ways: usize) -> Purse {
        let percent: u64 = match role {
            Role::Triage | Role::Orchestrator | Role::Specialist => 70,
            Role::Writer => 85,
            Role::Critic | Role::Auditor => 100,
        };
        let (spent, ways) = (self.usage.total(), ways.max(1) as u64);
        let tokens = (self.limits.tokens.saturating_mul(percent) / 100).saturating_sub(spent.tokens()) / ways;
        let usd =
            (self.limits.usd * Decimal::new(percent as i64, 2) - spent.usd).max(Decimal::ZERO) / Decimal::from(ways);
        Purse { role, tokens, usd, spent: ModelUsage::default(), refused: None }
    }

    /// Books what a purse spent.
    pub fn repay(&mut self, purse: Purse) {
        if purse.spent.calls > 0 {
            let total = self.usage.models.entry(purse.role.label().to_owned()).or_default();
            *total = total.plus(purse.spent);
        }
        if let Some(reason) = purse.refused {
            let limit = match reason {
                StopReason::TokenBudget => format!("{} tokens", Unit::Count.print(self.limits.tokens.into())),
                _ => Unit::dollars().print(self.limits.usd),
            };
            self.stop = Some(Stop { reason, detail: format!("the budget of {limit} ran out") });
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
