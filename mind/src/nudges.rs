//! When Ember may speak first: rarely, once about a thing, and only while the user is usually about.

use chrono::Timelike;
use ember_protocol::{Language, Nudge, Result};

use crate::Mind;

const MOST_A_DAY: u32 = 3;

/// Something that can't wait for the next brief.
#[derive(Debug, Clone, PartialEq)]
pub struct Urge {
    /// Names the thing by its ids and its day.
    pub key: String,
    pub nudge: Nudge,
    /// It is raised even after hard news, and after one "less of this".
    pub is_weighty: bool,
}

impl Mind {
    /// Whether Ember may speak first about anything now.
    pub fn may_speak(&self) -> Result<bool> {
        let (switches, now) = (&self.state().settings.get().background, self.now_in(Language::English));
        Ok(switches.enabled
            && switches.speak_first
            && self.is_usually_about(now.time.hour())
            && self.store().count_nudges(now.midnight(now.today()).fixed_offset())? < MOST_A_DAY)
    }

    /// Whether Ember is to speak of this now. If so, she never will again.
    pub fn raises(&self, urge: &Urge) -> Result<bool> {
        let is_welcome = match self.store().count_unwelcome(urge.nudge)? {
            0 => urge.is_weighty || !self.is_after_hard_news()?,
            1 => urge.is_weighty,
            _ => false,
        };
        Ok(is_welcome && self.may_speak()? && self.store().raise(&urge.key, Some(urge.nudge))?)
    }
}
