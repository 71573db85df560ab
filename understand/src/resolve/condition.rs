//! Errands that stand under a condition: look, and then act or don't.

use ember_language::words::{self, Topic};
use ember_protocol::{Task, ToolName};
use ember_tools::calendar::View;
use ember_tools::lists;

use super::{Halt, Resolved, Resolver, say, sentences};
use crate::errand::Quote;
use crate::{Errand, notation, prompt};

impl Resolver<'_> {
    pub async fn if_free(&mut self, time: &str) -> Vec<Result<Resolved, Halt>> {
        if self.times.parse(time).is_empty() && Topic::List.is_in(&self.turn.text) {
            // The condition is about something other than free time.
            return self.only_if(&self.turn.text).await.err().map(Err).into_iter().collect();
        }
        self.is_doubtful |= self.times.parse(time).is_empty() && !words::stems(time).is_empty();
        // "If I'm free then" is about the time of what it guards.
        let guarded =
            self.reading.errands.iter().filter(|errand| errand.has_consequences()).flat_map(notation::times).next();
        let on = self.times.checked(time).filled_from(&self.times.parse(&guarded.unwrap_or_default()));
        self.is_doubtful |= on.is_empty();
        self.holds = on.is_empty() || self.is_free(&on);
        if self.holds {
            return Vec::new();
        }
        vec![Ok(self.calendar(View::Free, None, &on)), Err(Halt::Say(sentences::left_undone(self.scene.language())))]
    }

    /// Looks, and has the model say whether a condition holds. What it can't tell is left to the user.
    pub async fn only_if(&mut self, condition: &str) -> Result<(), Halt> {
        if self.is_about_the_new_items(condition) {
            // Adding looks for itself, and says what was there.
            if let Some(looked) = self.looked.take() {
                self.tasks.retain(|task| !matches!(task, Task::Call { call, .. } if *call == looked.call));
            }
            return Ok(());
        }
        let lists =
            || Topic::List.is_in(condition).then(|| Resolved::new(ToolName::ListsShow, &lists::Show::default()));
        let looked = match self.looked.take().or_else(lists).filter(|_| self.host.reads_well()) {
            Some(call) => self.host.look(&call).await?.map(|found| (call, found)),
            None => None,
        };
        let Some((call, (found, labels))) = looked else {
            self.is_doubtful = true;
            return Ok(());
        };
        self.tasks.retain(|task| !matches!(task, Task::Call { call: made, .. } if *made == call.call));
        self.tasks.push(say(found.clone()));
        self.shown.join(&labels);
        let may_judge = !labels.private || self.host.may_see_private();
        match if may_judge { prompt::judge(condition, &found, &labels, self.host).await? } else { None } {
            Some(true) => {}
            Some(false) => {
                self.holds = false;
                return Err(Halt::Say(sentences::left_undone(self.scene.language())));
            }
            None => self.is_doubtful = true,
        }
        Ok(())
    }

    /// Whether all that a condition guards is to put the very things that it names on a list.
    fn is_about_the_new_items(&self, condition: &str) -> bool {
        let named = words::stems(condition);
        let is_named = |item: &Quote| words::stems(item).iter().all(|word| named.contains(word));
        let mut guarded = self.reading.errands.iter().filter(|errand| errand.has_consequences()).peekable();
        guarded.peek().is_some()
            && guarded.all(|errand| matches!(errand, Errand::AddItem(add) if add.items.iter().all(is_named)))
    }

    /// Whether the message may state a condition that the reading lost, and that matters: something was to be looked
    /// up, or a new event falls on a busy time.
    pub fn has_lost_condition(&self) -> bool {
        let is_read =
            self.reading.errands.iter().any(|errand| matches!(errand, Errand::IfFree(_) | Errand::OnlyIf { .. }));
        let busy = || self.things.all.iter().filter(|thing| thing.is_busy).filter_map(|thing| thing.time.as_ref());
        let mut planned = self.planned.iter().filter_map(|thing| thing.time.as_ref());
        let clashes = planned.any(|new| busy().any(|old| old.start < new.end && new.start < old.end));
        !is_read && (clashes || self.looked.is_some()) && Topic::Condition.is_in(&self.turn.text)
    }
}
