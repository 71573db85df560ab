//! A team's steps. One brief reaches them all: the coordinator fixes the skeleton, workers fill it in side by side,
//! the supervisor holds the whole to the brief, and code lays it out.

pub(super) mod answer;
mod briefing;
mod budget;
pub(super) mod choice;
pub(super) mod compare;
mod cut;
mod draft;
pub(super) mod first_draft;
mod headings;
pub(super) mod inbox;
mod mend;
pub(super) mod outline;
pub(super) mod parts;
mod pick;
pub(super) mod planner;
mod prices;
mod recount;
mod sentences;
pub(super) mod supervise;

pub(super) use briefing::conditions;
pub(super) use recount::Costs;
