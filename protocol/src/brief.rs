//! What a team is to deliver. It is read once, and every step gets it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Language;

/// A request for a big job, as it was read and as the coordinator laid it out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Brief {
    pub title: String,
    pub language: Language,
    pub conditions: Vec<Condition>,
    /// The parts that were asked for, in order: "Day 1", "Monday", "Timeline". Without any, the coordinator names them.
    pub headings: Vec<String>,
    /// The request doesn't say how many parts there are.
    pub is_count_assumed: bool,
    /// What each of a series of parts holds, such as "Dinner". Sections have nothing here.
    pub lines: Vec<String>,
    /// Each part follows on from those before it, as the days of a trip do.
    pub is_in_sequence: bool,
    /// What code has worked out.
    pub figures: Vec<Amount>,
    /// The budget's split.
    pub shares: Vec<Amount>,
    /// The shares are what the parts' own prices add up to.
    pub is_priced: bool,
    /// A line for each part, which says what is in it.
    pub outline: Vec<String>,
    /// The label that each of a series of parts begins with, such as "**Ingredients:**".
    pub lead: String,
    /// The parts of the chosen draft, where that stands in place of an outline.
    pub drafts: Vec<Drafted>,
    /// What the pick of a comparison must have.
    pub needs: Vec<Threshold>,
    /// What decides the pick, where a figure does.
    pub ranking: Option<Ranking>,
}

/// A part of a first draft.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Drafted {
    pub heading: String,
    pub text: String,
}

/// Something that the work must keep to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    pub kind: ConditionKind,
    /// The user's own words.
    pub words: String,
    /// What is to be in each part, in one or in none, such as "Nap", or else what the work must allow for.
    pub thing: String,
    /// What may break it or may show that it is kept, which the supervisor looks for.
    pub suspects: Vec<String>,
}

/// How a condition is kept, and so how it is checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ConditionKind {
    /// Some things are in no part.
    Never,
    /// Something is in every part.
    Each,
    /// Something is in one part at least.
    Include,
    /// Something comes after the parts, such as a shopping list.
    Extra,
    /// No part goes over a figure.
    Limit,
    /// The money that there is.
    Budget,
    /// Any other: no part goes against it.
    Keep,
}

/// A figure with its name, both as they are to be written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Amount {
    pub name: String,
    pub value: String,
    /// How it came about, such as "3 × 62 + 40".
    pub working: String,
}

/// A bound on one point of a comparison.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Threshold {
    pub point: String,
    pub relation: Relation,
    /// Such as "7 years". It is empty for [`Relation::Holds`].
    pub bound: String,
}

/// How an item's value must stand to a bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Relation {
    Below,
    AtMost,
    AtLeast,
    Above,
    /// The point is a yes or a no, and must be a yes.
    Holds,
}

/// The point on which the best item is found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Ranking {
    pub point: String,
    pub is_lowest_best: bool,
}

impl Amount {
    /// Whether it is more than a number that was given.
    pub fn is_worked_out(&self) -> bool {
        self.working.contains(['+', '-', '×', '/'])
    }
}

impl Brief {
    /// The conditions of one kind.
    pub fn conditions_of(&self, kind: ConditionKind) -> impl Iterator<Item = &Condition> {
        self.conditions.iter().filter(move |condition| condition.kind == kind)
    }
}
